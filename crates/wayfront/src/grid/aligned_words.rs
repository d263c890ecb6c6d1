//! A cache-line-aligned buffer for vector loads.

use std::ops::{Deref, DerefMut};

use crate::base::memory::{HUGE_PAGE, prefer_huge_pages};

/// The words in a cache line, which is also the widest vector.
pub(crate) const LINE_WORDS: usize = 8;

/// Zeroed words that begin on a cache line. A vector load that straddles two lines costs double.
///
/// It over-allocates rather than asking for alignment, so that the system can hand out untouched zero pages.
#[derive(Default)]
pub(crate) struct AlignedWords {
    buffer: Vec<u64>,
    start: usize,
}

impl AlignedWords {
    pub fn zeroed(len: usize) -> Self {
        Self::aligned(vec![0; len + LINE_WORDS], len, LINE_WORDS)
    }

    /// Allocates zeroed words that will all be written. A large buffer is put on huge pages, to reduce page faults.
    pub fn dense(len: usize) -> Self {
        const PAGE_WORDS: usize = HUGE_PAGE / size_of::<u64>();
        if len < PAGE_WORDS / 4 {
            return Self::zeroed(len);
        }
        let buffer = vec![0; len.next_multiple_of(PAGE_WORDS) + PAGE_WORDS];
        prefer_huge_pages(&buffer);
        Self::aligned(buffer, len, PAGE_WORDS)
    }

    fn aligned(mut buffer: Vec<u64>, len: usize, alignment_words: usize) -> Self {
        let start = buffer.as_ptr().addr().wrapping_neg() / size_of::<u64>() % alignment_words;
        buffer.resize(start + len, 0);
        Self { buffer, start }
    }

    /// Extends the buffer with zeros to at least `len` words, in amortized constant time per word.
    pub fn grow(&mut self, len: usize) {
        if self.start + len > self.buffer.capacity() {
            let mut grown = Self::dense(len.max(2 * self.len()));
            grown[..self.len()].copy_from_slice(self);
            *self = grown;
        } else if len > self.len() {
            self.buffer.resize(self.start + len, 0);
        }
    }
}

impl From<&[u64]> for AlignedWords {
    fn from(words: &[u64]) -> Self {
        let mut copy = Self::zeroed(words.len());
        copy.copy_from_slice(words);
        copy
    }
}

impl Clone for AlignedWords {
    fn clone(&self) -> Self {
        Self::from(&self[..])
    }
}

/// Omits the alignment padding, which depends on the address of the allocation.
impl std::fmt::Debug for AlignedWords {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        self[..].fmt(f)
    }
}

impl Deref for AlignedWords {
    type Target = [u64];

    #[inline]
    fn deref(&self) -> &[u64] {
        &self.buffer[self.start..]
    }
}

impl DerefMut for AlignedWords {
    #[inline]
    fn deref_mut(&mut self) -> &mut [u64] {
        &mut self.buffer[self.start..]
    }
}

#[cfg(feature = "snapshot")]
impl serde::Serialize for AlignedWords {
    fn serialize<S: serde::Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        self[..].serialize(serializer)
    }
}

#[cfg(feature = "snapshot")]
impl<'de> serde::Deserialize<'de> for AlignedWords {
    fn deserialize<D: serde::Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        Ok(Self::from(&Vec::<u64>::deserialize(deserializer)?[..]))
    }
}
