//! A layer's target as bit masks, so that a tick tests 64 of its cells at once and skips its inactive tiles.

use std::ops::Range;

use super::tile_store::EMPTY_SLOT;
use super::tiled_frontier::TiledFrontier;
use crate::grid::bit_grid::{BitGrid, iter_set_bits};
use crate::grid::cell::Cell;
use crate::grid::layout::TILE_COLUMNS;
use crate::grid::tile::{EMPTY_TILE, Tile, TileWords};

#[derive(Default)]
pub(super) struct TargetTiles {
    /// Sorted by tile. Each has the range of its non-empty columns.
    masks: Vec<(Tile, Range<usize>, TileWords)>,
}

impl TargetTiles {
    pub fn clear(&mut self) {
        self.masks.clear();
    }

    /// Sets the target to all of `floor`.
    pub fn fill(&mut self, floor: &BitGrid) {
        let (width, height) = ((floor.layout.pitch() / TILE_COLUMNS) as u32, floor.layout.strip_count() as u32);
        let tiles = (0..width).flat_map(|x| (0..height).map(move |y| Tile { x, y }));
        self.masks = tiles.map(|tile| (tile, 0..TILE_COLUMNS, *floor.get_tile(tile))).collect();
    }

    pub fn extend(&mut self, cells: impl Iterator<Item = Cell>) {
        for cell in cells {
            let (tile, (column, mask)) = (Tile::from_cell(cell), Tile::locate_bit(cell));
            // The cells of a place are sorted by column, so an insertion seldom moves more than one column of tiles.
            let index = self.find_index(tile).unwrap_or_else(|index| {
                self.masks.insert(index, (tile, column..column, EMPTY_TILE));
                index
            });
            let (_, columns, words) = &mut self.masks[index];
            *columns = columns.start.min(column)..columns.end.max(column + 1);
            words[column] |= mask;
        }
    }

    pub fn count_tiles(&self) -> usize {
        self.masks.len()
    }

    #[inline]
    pub fn contains_tile(&self, tile: Tile) -> bool {
        self.find_index(tile).is_ok()
    }

    #[inline]
    fn find_index(&self, tile: Tile) -> Result<usize, usize> {
        self.masks.binary_search_by_key(&tile, |mask| mask.0)
    }

    /// Appends to `hits` the cell and class of each agent of `frontier` that is on the target.
    #[inline]
    pub fn find_hits(&self, frontier: &TiledFrontier, hits: &mut Vec<(Cell, usize)>) {
        for (tile, columns, words) in &self.masks {
            let (slot, origin) = (frontier.store.get_slot(*tile), tile.bounding_box().min);
            if slot == EMPTY_SLOT {
                continue;
            }
            let frame = &frontier.store.planes()[slot + frontier.planes.get_frame(frontier.head, 0)..];
            for column in columns.clone() {
                for (class, plane) in frame[..frontier.planes.class_count].iter().enumerate() {
                    for row in iter_set_bits(plane[column] & words[column]) {
                        hits.push((Cell::new(origin.x + column as u32, origin.y + row), class));
                    }
                }
            }
        }
    }
}
