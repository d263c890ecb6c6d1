//! The mapping from cells to array indexes and bit positions.

use super::cell::Cell;

/// The rows that one word covers.
pub(crate) const STRIP_ROWS: usize = 64;
/// Strips are padded to a multiple of this many columns: a whole number of vectors on every CPU.
pub(crate) const TILE_COLUMNS: usize = 16;
/// The size of a map, and where each of its cells lies in a plane of bits.
///
/// The map is cut into strips of 64 rows. A strip has one word per column, with its top row in the lowest bit. So a move
/// north or south is a shift within a word, and a move east or west is a step to the next word.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[cfg_attr(feature = "snapshot", derive(serde::Serialize, serde::Deserialize))]
pub(crate) struct GridLayout {
    pub width: u32,
    pub height: u32,
}

impl GridLayout {
    /// The words in a strip.
    #[inline]
    pub fn pitch(self) -> usize {
        (self.width as usize).next_multiple_of(TILE_COLUMNS)
    }

    #[inline]
    pub fn strip_count(self) -> usize {
        (self.height as usize).div_ceil(STRIP_ROWS)
    }

    /// Returns, for each direction, the wrapping offset that a move adds to a cell index.
    #[inline]
    pub fn move_offsets(self) -> [usize; 4] {
        [(self.width as usize).wrapping_neg(), 1, self.width as usize, usize::MAX]
    }

    /// The words in a plane.
    #[inline]
    pub fn word_count(self) -> usize {
        self.pitch() * self.strip_count()
    }

    #[inline]
    pub fn cell_count(self) -> usize {
        self.width as usize * self.height as usize
    }

    #[inline]
    pub fn contains(self, cell: Cell) -> bool {
        cell.x < self.width && cell.y < self.height
    }

    /// Returns the row-major index of `cell`.
    #[inline]
    pub fn cell_index(self, cell: Cell) -> usize {
        cell.y as usize * self.width as usize + cell.x as usize
    }

    /// Returns the cell with row-major `index`.
    pub fn cell_at(self, index: usize) -> Cell {
        Cell::new((index % self.width as usize) as u32, (index / self.width as usize) as u32)
    }

    /// Returns the word index of `cell` in a bit plane, and its bit mask.
    #[inline]
    pub fn locate_bit(self, cell: Cell) -> (usize, u64) {
        (cell.y as usize / STRIP_ROWS * self.pitch() + cell.x as usize, 1 << (cell.y as usize % STRIP_ROWS))
    }
}
