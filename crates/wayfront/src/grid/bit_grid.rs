//! A bit plane: one bit per cell, laid out for vector instructions.

use super::aligned_words::AlignedWords;
use super::cell::Cell;
use super::layout::{GridLayout, STRIP_ROWS};

/// A set of cells. Bits beyond the map's edge are always zero.
#[derive(Clone, Debug)]
#[cfg_attr(feature = "snapshot", derive(serde::Serialize, serde::Deserialize))]
pub(crate) struct BitGrid {
    pub layout: GridLayout,
    pub words: AlignedWords,
}

impl BitGrid {
    pub fn empty(layout: GridLayout) -> Self {
        Self { layout, words: AlignedWords::zeroed(layout.word_count()) }
    }

    pub fn from_fn(layout: GridLayout, mut predicate: impl FnMut(Cell) -> bool) -> Self {
        let mut grid = Self::empty(layout);
        for y in 0..layout.height {
            let strip = &mut grid.words[y as usize / STRIP_ROWS * layout.pitch()..];
            for (x, word) in (0..layout.width).zip(strip) {
                *word |= u64::from(predicate(Cell::new(x, y))) << (y as usize % STRIP_ROWS);
            }
        }
        grid
    }

    #[inline]
    pub fn contains(&self, cell: Cell) -> bool {
        let (word, mask) = self.layout.locate_bit(cell);
        self.layout.contains(cell) && self.words[word] & mask != 0
    }

    pub fn insert(&mut self, cell: Cell) {
        let (word, mask) = self.layout.locate_bit(cell);
        self.words[word] |= mask;
    }

    pub fn remove(&mut self, cell: Cell) {
        let (word, mask) = self.layout.locate_bit(cell);
        self.words[word] &= !mask;
    }

    #[inline]
    pub fn strip(&self, strip: usize) -> &[u64] {
        &self.words[strip * self.layout.pitch()..][..self.layout.pitch()]
    }

    /// Writes 1 or 0 to `row` for each cell of row `y`.
    #[inline]
    pub fn unpack_row(&self, y: usize, row: &mut [u8]) {
        let unpack = |(out, word): (&mut u8, &u64)| *out = (word >> (y % STRIP_ROWS)) as u8 & 1;
        row.iter_mut().zip(self.strip(y / STRIP_ROWS)).for_each(unpack);
    }

    /// Returns the grid with `x` and `y` exchanged.
    pub fn transpose(&self) -> Self {
        let mut result = Self::empty(GridLayout { width: self.layout.height, height: self.layout.width });
        let pitch = result.layout.pitch();
        for strip in 0..self.layout.strip_count() {
            for (result_strip, columns) in result.words.chunks_mut(pitch).zip(self.strip(strip).chunks(STRIP_ROWS)) {
                let mut block = [0; STRIP_ROWS];
                block[..columns.len()].copy_from_slice(columns);
                transpose_block(&mut block);
                result_strip[strip * STRIP_ROWS..].iter_mut().zip(block).for_each(|(out, word)| *out = word);
            }
        }
        result
    }

    pub fn count(&self) -> usize {
        self.words.iter().map(|word| word.count_ones() as usize).sum()
    }

    /// Returns the mean length of the vertical runs of set cells, in a sample of the words.
    pub fn estimate_run_length(&self) -> f64 {
        const SAMPLE_SIZE: usize = 128;
        let (mut cell_count, mut run_count) = (0, 0);
        for word in self.words.iter().step_by((self.words.len() / SAMPLE_SIZE) | 1) {
            (cell_count, run_count) = (cell_count + word.count_ones(), run_count + (word & !(word << 1)).count_ones());
        }
        f64::from(cell_count) / f64::from(run_count.max(1))
    }

    pub fn cells(&self) -> impl Iterator<Item = Cell> + '_ {
        let pitch = self.layout.pitch();
        self.words.iter().enumerate().flat_map(move |(index, &word)| {
            iter_set_bits(word)
                .map(move |bit| Cell::new((index % pitch) as u32, (index / pitch * STRIP_ROWS) as u32 + bit))
        })
    }
}

/// Transposes a square bit matrix by exchanging its off-diagonal blocks, halving their side in each pass.
fn transpose_block(block: &mut [u64; STRIP_ROWS]) {
    for side in [32, 16, 8, 4, 2, 1] {
        let low_halves = u64::MAX / ((1 << side) + 1);
        for (first, second) in block.chunks_exact_mut(2 * side).map(|pair| pair.split_at_mut(side)) {
            for (first, second) in first.iter_mut().zip(second) {
                let difference = (*first >> side ^ *second) & low_halves;
                (*first, *second) = (*first ^ difference << side, *second ^ difference);
            }
        }
    }
}

/// Iterates over the indexes of the set bits of `word`, lowest first.
#[inline]
pub(crate) fn iter_set_bits(mut word: u64) -> impl Iterator<Item = u32> {
    std::iter::from_fn(move || (word != 0).then(|| word.trailing_zeros()).inspect(|_| word &= word - 1))
}

/// Returns the bitwise OR of `columns`.
#[inline]
pub(crate) fn union_columns(columns: &[u64]) -> u64 {
    columns.iter().fold(0, |rows, column| rows | column)
}
