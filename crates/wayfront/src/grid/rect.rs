//! Axis-aligned rectangles of cells.

use super::cell::Cell;
use super::direction::Directions;

/// A rectangle of cells, both corners included.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[cfg_attr(feature = "snapshot", derive(serde::Serialize, serde::Deserialize))]
pub(crate) struct Rect {
    pub min: Cell,
    pub max: Cell,
}

impl Rect {
    pub const fn from_cell(cell: Cell) -> Self {
        Self { min: cell, max: cell }
    }

    /// Returns the smallest rectangle that contains `cells`.
    pub fn bounding_box(cells: impl Iterator<Item = Cell>) -> Self {
        let union = |a: Self, b: Self| Self {
            min: Cell::new(a.min.x.min(b.min.x), a.min.y.min(b.min.y)),
            max: Cell::new(a.max.x.max(b.max.x), a.max.y.max(b.max.y)),
        };
        cells.map(Self::from_cell).reduce(union).unwrap_or_default()
    }

    #[inline]
    pub fn contains(self, cell: Cell) -> bool {
        (cell.x.wrapping_sub(self.min.x) <= self.max.x - self.min.x)
            & (cell.y.wrapping_sub(self.min.y) <= self.max.y - self.min.y)
    }

    /// Returns the least difference in `x`, and in `y`, between a cell of `self` and a cell of `other`.
    #[inline]
    pub fn gaps(self, other: Self) -> (u64, u64) {
        let dx = self.min.x.saturating_sub(other.max.x) | other.min.x.saturating_sub(self.max.x);
        let dy = self.min.y.saturating_sub(other.max.y) | other.min.y.saturating_sub(self.max.y);
        (dx.into(), dy.into())
    }

    /// Returns the minimum Manhattan distance between a cell of `self` and a cell of `other`.
    #[inline]
    pub fn distance(self, other: Self) -> u64 {
        let (dx, dy) = self.gaps(other);
        dx + dy
    }

    /// Returns the side directions in which a move from `cell` reduces its distance to the rectangle.
    #[inline]
    pub fn directions_from(self, cell: Cell) -> Directions {
        let [north, east] = [cell.y > self.max.y, cell.x < self.min.x].map(u8::from);
        let [south, west] = [cell.y < self.min.y, cell.x > self.max.x].map(u8::from);
        Directions::from_byte(north | east << 1 | south << 2 | west << 3)
    }
}
