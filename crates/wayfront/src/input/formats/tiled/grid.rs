//! The rectangle of tiles that becomes the world.

use super::shape::TilePosition;
use crate::base::error::Error;
use crate::grid::cell::Cell;
use crate::input::formats::cell_buffer::{CellBuffer, CellCode};

/// The tiles from `min` to `max`, both included.
#[derive(Clone, Copy)]
pub(super) struct TileGrid {
    pub min: TilePosition,
    pub max: TilePosition,
}

impl TileGrid {
    pub const EMPTY: Self = Self { min: [i32::MAX as i64; 2], max: [i32::MIN as i64; 2] };

    pub fn extend_to(&mut self, tile: TilePosition) {
        self.min = [0, 1].map(|axis| self.min[axis].min(tile[axis]));
        self.max = [0, 1].map(|axis| self.max[axis].max(tile[axis]));
    }

    /// A cell has the coordinates of its tile, unless the map has negative ones: then the smallest becomes 0.
    pub fn to_cell(self, tile: TilePosition) -> Cell {
        let [x, y] = [0, 1].map(|axis| (tile[axis] - self.min[axis].min(0)).clamp(-1, i32::MAX.into()) as u32);
        Cell::new(x, y)
    }

    /// Creates the cells: floor from `min` on, and walls above it and to its left.
    pub fn create_cells(self) -> Result<CellBuffer, Error> {
        let (first, last) = (self.to_cell(self.min), self.to_cell(self.max));
        let mut cells = CellBuffer::new(last.x.wrapping_add(1) as usize, last.y.wrapping_add(1) as usize)?;
        for y in 0..=last.y {
            (0..if y < first.y { last.x + 1 } else { first.x })
                .for_each(|x| cells.set(Cell::new(x, y), CellCode::WALL));
        }
        Ok(cells)
    }
}
