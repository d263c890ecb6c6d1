//! Sets of the letters that name cells.

use std::ops::{BitOr, BitOrAssign};

/// A bit set of ASCII letters.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[cfg_attr(feature = "snapshot", derive(serde::Serialize, serde::Deserialize))]
pub(super) struct LetterSet(u64);

impl LetterSet {
    pub fn contains(self, letter: char) -> bool {
        self.0 & Self::from(letter).0 != 0
    }

    /// Returns the first letter, in ASCII order, that is not in `other`.
    pub fn find_first_not_in(self, other: Self) -> Option<char> {
        let bits = self.0 & !other.0;
        (bits != 0).then(|| char::from(b'A' + bits.trailing_zeros() as u8))
    }
}

/// The set is empty if `letter` is not an ASCII letter.
impl From<char> for LetterSet {
    fn from(letter: char) -> Self {
        Self(if letter.is_ascii_alphabetic() { 1 << (letter as u8 - b'A') } else { 0 })
    }
}

impl<T: Into<Self>> FromIterator<T> for LetterSet {
    fn from_iter<I: IntoIterator<Item = T>>(sets: I) -> Self {
        sets.into_iter().fold(Self::default(), |union, set| union | set.into())
    }
}

impl BitOr for LetterSet {
    type Output = Self;

    fn bitor(self, other: Self) -> Self {
        Self(self.0 | other.0)
    }
}

impl BitOrAssign for LetterSet {
    fn bitor_assign(&mut self, other: Self) {
        self.0 |= other.0;
    }
}
