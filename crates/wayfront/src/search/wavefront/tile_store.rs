//! Sparse bit planes: only the allocated tiles take memory, so a search costs nothing for the rest of the map.

use fearless_simd::prelude::*;

use crate::grid::aligned_words::AlignedWords;
use crate::grid::bit_grid::BitGrid;
use crate::grid::cell::Cell;
use crate::grid::direction::{Diagonal, Direction};
use crate::grid::layout::{GridLayout, TILE_COLUMNS};
use crate::grid::tile::{EMPTY_TILE, Tile, TileVector, TileWords};

/// The slot of every unallocated tile. Its planes are empty.
pub(super) const EMPTY_SLOT: usize = 0;

/// A pool of slots with `plane_count` planes each. A slot is identified by the index of its first plane.
#[derive(Default)]
pub(super) struct TileStore {
    words: AlignedWords,
    plane_count: usize,
    /// The slot of each tile, row-major, with a margin of one tile on each side.
    directory: Vec<u32>,
    directory_width: usize,
    /// For each slot but the empty one, the index in `directory` of the tile that last had it.
    owners: Vec<u32>,
    free_slots: Vec<u32>,
}

impl TileStore {
    /// Frees every tile, in time proportional to their number.
    pub fn reset(&mut self, layout: GridLayout, plane_count: usize) {
        self.owners.drain(..).for_each(|index| self.directory[index as usize] = EMPTY_SLOT as u32);
        self.free_slots.clear();
        (self.plane_count, self.directory_width) = (plane_count, layout.pitch() / TILE_COLUMNS + 2);
        self.directory.resize(self.directory_width * (layout.strip_count() + 2), EMPTY_SLOT as u32);
        self.clear_slot(EMPTY_SLOT);
    }

    pub fn count_bytes(&self) -> usize {
        (self.owners.len() + 1) * self.plane_count * size_of::<TileWords>() + size_of_val(&self.directory[..])
    }

    /// Returns a dense index for `tile`, which must be on the map or adjacent to it.
    #[inline]
    pub fn get_index(&self, tile: Tile) -> usize {
        tile.y.wrapping_add(1) as usize * self.directory_width + tile.x.wrapping_add(1) as usize
    }

    /// The exclusive upper bound of [`get_index`](Self::get_index).
    pub fn count_indexes(&self) -> usize {
        self.directory.len()
    }

    #[inline]
    pub fn get_slot(&self, tile: Tile) -> usize {
        self.directory[self.get_index(tile)] as usize
    }

    #[inline]
    pub fn get_neighborhood(&self, tile: Tile) -> Neighborhood {
        let (index, width) = (self.get_index(tile), self.directory_width);
        let get_row = |center: usize| [self.directory[center - 1], self.directory[center], self.directory[center + 1]];
        Neighborhood([get_row(index - width), get_row(index), get_row(index + width)])
    }

    /// Returns the slot of `tile`, which is allocated with empty planes if it has none.
    #[inline]
    pub fn allocate(&mut self, tile: Tile) -> usize {
        let index = self.get_index(tile);
        if self.directory[index] as usize == EMPTY_SLOT {
            let slot = self.free_slots.pop().unwrap_or_else(|| {
                self.owners.push(0);
                (self.owners.len() * self.plane_count) as u32
            });
            (self.directory[index], self.owners[(slot / self.plane_count as u32) as usize - 1]) = (slot, index as u32);
            self.clear_slot(slot as usize);
        }
        self.directory[index] as usize
    }

    #[inline]
    pub fn free(&mut self, tile: Tile) {
        let index = self.get_index(tile);
        self.free_slots.push(std::mem::replace(&mut self.directory[index], EMPTY_SLOT as u32));
    }

    #[inline]
    fn clear_slot(&mut self, slot: usize) {
        let end = slot + self.plane_count;
        self.words.grow(end * TILE_COLUMNS);
        self.planes_mut()[slot..end].fill(EMPTY_TILE);
    }

    #[inline(always)]
    pub fn planes(&self) -> &[TileWords] {
        self.words.as_chunks().0
    }

    #[inline(always)]
    pub fn planes_mut(&mut self) -> &mut [TileWords] {
        self.words.as_chunks_mut().0
    }

    /// Returns whether `plane` contains `cell`, which must be on the map.
    #[inline]
    pub fn contains(&self, plane: usize, cell: Cell) -> bool {
        let (column, mask) = Tile::locate_bit(cell);
        self.planes()[self.get_slot(Tile::from_cell(cell)) + plane][column] & mask != 0
    }

    /// Adds `words` to `plane` of `tile`, and returns whether that set a new bit.
    #[inline]
    pub fn merge(&mut self, tile: Tile, plane: usize, words: &TileWords) -> bool {
        let (slot, mut new_rows) = (self.allocate(tile), 0);
        for (known, word) in self.planes_mut()[slot + plane].iter_mut().zip(words) {
            new_rows |= word & !*known;
            *known |= word;
        }
        new_rows != 0
    }
}

/// The slots of a tile and its eight neighbors, by row and column.
#[derive(Clone, Copy)]
pub(super) struct Neighborhood([[u32; 3]; 3]);

impl Neighborhood {
    #[inline(always)]
    pub fn get_center(&self) -> usize {
        self.0[1][1] as usize
    }

    /// Returns the cells of the center tile that a move toward `direction` reaches from a cell of `plane`.
    #[inline(always)]
    pub fn shift<S: Simd>(&self, simd: S, planes: &[TileWords], plane: usize, direction: Direction) -> TileVector<S> {
        let (dx, dy) = direction.offset();
        let center = self.shift_vertically(simd, planes, plane, 1, dy);
        match dx {
            0 => center,
            1 => center.shift_east(self.shift_vertically(simd, planes, plane, 0, dy)),
            _ => center.shift_west(self.shift_vertically(simd, planes, plane, 2, dy)),
        }
    }

    #[inline(always)]
    fn shift_vertically<S: Simd>(
        &self,
        simd: S,
        planes: &[TileWords],
        plane: usize,
        column: usize,
        dy: i32,
    ) -> TileVector<S> {
        let center = TileVector::load(simd, &planes[self.0[1][column] as usize + plane]);
        match dy {
            0 => center,
            1 => center.shift_south(TileVector::load(simd, &planes[self.0[0][column] as usize + plane])),
            _ => center.shift_north(TileVector::load(simd, &planes[self.0[2][column] as usize + plane])),
        }
    }
}

/// Returns, for each diagonal direction, the cells of `tile` that the corner rule lets a move in that direction enter.
pub(super) fn compute_corner_masks(floor: &BitGrid, tile: Tile, diagonal: Diagonal) -> [TileWords; 4] {
    let own = floor.get_tile(tile);
    let [north, east, south, west] = Direction::CARDINAL.map(|side| floor.get_tile(tile.step(side)));
    let mut masks = [EMPTY_TILE; 4];
    for x in 0..TILE_COLUMNS {
        // By direction: the cells that a move in it enters from floor.
        let sides = [
            own[x] >> 1 | south[x] << 63,
            if x > 0 { own[x - 1] } else { west[TILE_COLUMNS - 1] },
            own[x] << 1 | north[x] >> 63,
            if x + 1 < TILE_COLUMNS { own[x + 1] } else { east[0] },
        ];
        for (index, mask) in masks.iter_mut().enumerate() {
            let (left, right) = (sides[index], sides[(index + 1) % 4]);
            mask[x] = [u64::MAX, left | right, left & right, 0][usize::from(diagonal.required_corner_count())];
        }
    }
    masks
}
