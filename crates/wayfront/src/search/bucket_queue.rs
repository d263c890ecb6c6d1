//! The open list: a bucket queue with an overflow heap. Dial, "Algorithm 360: Shortest-Path Forest with Topological
//! Ordering", CACM 1969.
//!
//! Push and pop take O(1) for a key within [`BUCKET_COUNT`] of the minimum, and O(log n) for any other.

use std::cmp::Reverse;
use std::collections::BinaryHeap;

use crate::base::tick::Tick;

pub(super) const BUCKET_COUNT: usize = 4096;
const NO_SLOT: u32 = u32::MAX;

/// Equal keys pop last in, first out, so a search goes depth first among ties.
///
/// No key may be less than the last one popped, unless every key is less than [`BUCKET_COUNT`].
pub(crate) struct BucketQueue<T> {
    len: usize,
    min_key: Tick,
    /// For each bucket, the first slot of its list.
    heads: Box<[u32; BUCKET_COUNT]>,
    occupied: [u64; BUCKET_COUNT / 64],
    slots: Vec<(T, u32)>,
    free_list: u32,
    /// The key, the order of pushing, and the slot.
    overflow: BinaryHeap<Reverse<(Tick, u64, u32)>>,
    push_count: u64,
}

impl<T> Default for BucketQueue<T> {
    fn default() -> Self {
        let (heads, occupied) = (Box::new([NO_SLOT; BUCKET_COUNT]), [0; BUCKET_COUNT / 64]);
        Self {
            len: 0,
            min_key: 0,
            heads,
            occupied,
            slots: Vec::new(),
            free_list: NO_SLOT,
            overflow: BinaryHeap::new(),
            push_count: 0,
        }
    }
}

impl<T: Copy> BucketQueue<T> {
    pub fn clear(&mut self) {
        for (word, heads) in self.occupied.iter_mut().zip(self.heads.chunks_exact_mut(64)) {
            if std::mem::take(word) != 0 {
                heads.fill(NO_SLOT);
            }
        }
        self.slots.clear();
        self.overflow.clear();
        (self.len, self.min_key, self.free_list) = (0, 0, NO_SLOT);
    }

    pub fn bytes(&self) -> usize {
        size_of_val(&self.slots[..]) + size_of_val(self.overflow.as_slice())
    }

    #[inline(always)]
    pub fn push(&mut self, key: Tick, item: T) {
        self.min_key = self.min_key.min(key);
        if key - self.min_key >= BUCKET_COUNT as Tick {
            return self.push_last(key, item);
        }
        let bucket = key as usize % BUCKET_COUNT;
        self.heads[bucket] = self.store(item, self.heads[bucket]);
        self.occupied[bucket / 64] |= 1 << (bucket % 64);
    }

    /// Pushes `item` behind all that have its key.
    pub fn push_last(&mut self, key: Tick, item: T) {
        let slot = self.store(item, NO_SLOT);
        self.push_count += 1;
        self.overflow.push(Reverse((key, self.push_count, slot)));
    }

    #[inline(always)]
    pub fn pop(&mut self) -> Option<(Tick, T)> {
        self.len = self.len.checked_sub(1)?;
        let mut slot = self.heads[self.min_key as usize % BUCKET_COUNT];
        while slot == NO_SLOT {
            slot = self.advance()?;
        }
        let (item, next) = &mut self.slots[slot as usize];
        self.heads[self.min_key as usize % BUCKET_COUNT] = std::mem::replace(next, self.free_list);
        self.free_list = slot;
        Some((self.min_key, *item))
    }

    #[inline(always)]
    fn store(&mut self, item: T, next: u32) -> u32 {
        self.len += 1;
        match self.slots.get_mut(self.free_list as usize) {
            Some(slot) => {
                let (_, next_free) = std::mem::replace(slot, (item, next));
                std::mem::replace(&mut self.free_list, next_free)
            }
            None => {
                self.slots.push((item, next));
                self.slots.len() as u32 - 1
            }
        }
    }

    /// Advances `min_key` past an empty bucket, and returns the first slot of the next key.
    fn advance(&mut self) -> Option<u32> {
        let current = self.min_key as usize % BUCKET_COUNT;
        self.occupied[current / 64] &= !(1 << (current % 64));
        let ring_key = self
            .find_next_bucket(current)
            .map(|bucket| self.min_key + (bucket.wrapping_sub(current) % BUCKET_COUNT) as Tick);
        match self.overflow.peek() {
            Some(&Reverse((key, _, slot))) if ring_key.is_none_or(|ring_key| key < ring_key) => {
                self.overflow.pop();
                self.min_key = key;
                Some(slot)
            }
            _ => {
                self.min_key = ring_key?;
                Some(self.heads[self.min_key as usize % BUCKET_COUNT])
            }
        }
    }

    fn find_next_bucket(&self, current: usize) -> Option<usize> {
        match self.occupied[current / 64] >> (current % 64) {
            0 => (1..=BUCKET_COUNT / 64).map(|offset| (current / 64 + offset) % (BUCKET_COUNT / 64)).find_map(|word| {
                (self.occupied[word] != 0).then(|| word * 64 + self.occupied[word].trailing_zeros() as usize)
            }),
            rest => Some(current + rest.trailing_zeros() as usize),
        }
    }
}
