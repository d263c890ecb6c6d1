//! Cell coordinates.

use std::fmt;

use super::direction::Direction;

/// A square of the map, counted from 0 at the top left, border included.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash, PartialOrd, Ord, serde::Serialize)]
#[cfg_attr(feature = "snapshot", derive(serde::Deserialize))]
pub struct Cell {
    /// The column.
    pub x: u32,
    /// The row.
    pub y: u32,
}

impl Cell {
    /// Returns the cell in column `x` and row `y`.
    pub const fn new(x: u32, y: u32) -> Self {
        Self { x, y }
    }

    /// Returns the neighbor in `direction`. Past the top or left edge it wraps to a cell that is on no map.
    #[inline]
    pub(crate) fn step(self, direction: Direction) -> Self {
        // One 64-bit addition. Two 32-bit additions compile to vector code that takes three times as long.
        const ROW: i64 = 1 << 32;
        static OFFSETS: [i64; 8] = [-ROW, 1, ROW, -1, 1 - ROW, 1 + ROW, ROW - 1, -ROW - 1];
        let packed = (u64::from(self.y) << 32 | u64::from(self.x)).wrapping_add_signed(OFFSETS[direction as usize]);
        Self::new(packed as u32, (packed >> 32) as u32)
    }

    /// Returns the cell that is `move_count` moves away in `direction`.
    #[inline]
    pub(crate) fn advance(self, direction: Direction, move_count: u32) -> Self {
        let ((dx, dy), move_count) = (direction.offset(), move_count.cast_signed());
        Self::new(self.x.wrapping_add_signed(dx * move_count), self.y.wrapping_add_signed(dy * move_count))
    }

    /// Returns the Manhattan distance to `other`.
    pub(crate) fn distance(self, other: Self) -> u64 {
        u64::from(self.x.abs_diff(other.x)) + u64::from(self.y.abs_diff(other.y))
    }

    /// Returns whether `other` is one of the eight neighbors.
    #[inline]
    pub(crate) fn is_adjacent(self, other: Self) -> bool {
        self.x.abs_diff(other.x).max(self.y.abs_diff(other.y)) == 1
    }

    /// Returns the direction of `neighbor`, which must be another cell of the same row, column or diagonal.
    #[inline]
    pub(crate) fn direction_to_neighbor(self, neighbor: Self) -> Direction {
        // One nibble per sign of dx and dy, row by row from the northwest.
        const INDEXES: u64 = 0x5_2610_3407;
        let get_sign_index = |from: u32, to: u32| u32::from(to >= from) + u32::from(to > from);
        let entry = 3 * get_sign_index(self.y, neighbor.y) + get_sign_index(self.x, neighbor.x);
        Direction::from_index((INDEXES >> (4 * entry)) as usize)
    }

    /// Returns the direction of `other`, if it is another cell of the same row, column or diagonal.
    pub fn direction_to(self, other: Self) -> Option<Direction> {
        let (dx, dy) = (self.x.abs_diff(other.x), self.y.abs_diff(other.y));
        (self != other && (dx == 0 || dy == 0 || dx == dy)).then(|| self.direction_to_neighbor(other))
    }
}

impl From<(u32, u32)> for Cell {
    fn from((x, y): (u32, u32)) -> Self {
        Self { x, y }
    }
}

impl fmt::Display for Cell {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        // A coordinate past the top or left edge has wrapped, so it is printed as negative.
        write!(f, "[{}, {}]", self.x.cast_signed(), self.y.cast_signed())
    }
}
