//! Seeded random numbers that are identical on every platform.
//!
//! Only the ChaCha8 stream comes from a library. Its sampling algorithms may change between versions, so those are here.

use rand_chacha::ChaCha8Rng;
use rand_chacha::rand_core::{Rng, SeedableRng};

pub(crate) struct SeededRng(ChaCha8Rng);

impl SeededRng {
    pub fn new(seed: u64) -> Self {
        Self(ChaCha8Rng::seed_from_u64(seed))
    }

    /// Returns one of 2^64 independent generators for `seed`.
    pub fn with_stream(seed: u64, stream: u64) -> Self {
        let mut rng = Self::new(seed);
        rng.0.set_stream(stream);
        rng
    }

    #[inline]
    pub fn next_bits(&mut self) -> u32 {
        self.0.next_u32()
    }

    /// Returns an integer in `0..bound`, by multiply-shift reduction.
    pub fn sample_below(&mut self, bound: u32) -> u32 {
        ((u64::from(self.next_bits()) * u64::from(bound)) >> 32) as u32
    }

    /// Returns an index in `0..len`. `len` must be less than 2^32.
    pub fn sample_index(&mut self, len: usize) -> usize {
        self.sample_below(len as u32) as usize
    }

    /// Applies a Fisher-Yates shuffle to `items`.
    pub fn shuffle<T>(&mut self, items: &mut [T]) {
        (1..items.len()).rev().for_each(|last| items.swap(last, self.sample_index(last + 1)));
    }
}
