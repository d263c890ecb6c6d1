//! The frontier of one layer, on the tiles that it occupies or can reach within an epoch.

use std::ops::Range;
use std::sync::Arc;

use super::motion::PlaneLayout;
use super::subproblem::Subproblem;
use super::tile_store::{EMPTY_SLOT, Neighborhood, TileStore, compute_corner_masks};
use crate::grid::aligned_words::AlignedWords;
use crate::grid::bit_grid::union_columns;
use crate::grid::cell::Cell;
use crate::grid::tile::{Tile, TileWords};
use crate::rules::task::Inventory;
use crate::world::occupancy::planes::Bitmap;

#[derive(Default)]
pub(super) struct TiledFrontier {
    pub store: TileStore,
    pub planes: PlaneLayout,
    pub inventory: Inventory,
    /// The frame of the current tick.
    pub head: usize,
    /// The tiles to sweep. Every other tile is empty, or saturated.
    pub tiles: Vec<Tile>,
    /// The kernel's input for each of `tiles` in the current epoch.
    pub plans: Vec<TilePlan>,
    /// The number of leading `plans` whose tiles may have agents. The others are still empty.
    pub entered_count: usize,
    /// The obstacle blocks that `plans` refer to.
    pub obstacle_blocks: AlignedWords,
    /// Whether any of `plans` has an obstacle block.
    pub has_blocks: bool,
    /// Whether the tiles must be selected and planned again before the next tick.
    pub is_stale: bool,
    /// Whether the current frame is empty.
    pub is_empty: bool,
    /// The rows that the frontier occupied in each of the first `tiles` when they were selected.
    occupied_rows: Vec<u64>,
}

#[derive(Clone)]
#[repr(C, align(64))]
pub(super) struct TilePlan {
    /// The floor, without the locked cells and those that traffic occupies throughout the epoch.
    pub floor: TileWords,
    pub tile: Tile,
    pub slots: Neighborhood,
    pub block: ObstacleBlock,
    pub program: u32,
}

#[derive(Clone)]
pub(super) enum ObstacleBlock {
    Empty,
    /// A range of planes in [`TiledFrontier::obstacle_blocks`].
    Drawn(Range<u32>),
    Shared(Arc<Bitmap>),
}

impl ObstacleBlock {
    #[inline(always)]
    pub fn get_planes<'a>(&'a self, drawn_blocks: &'a [TileWords]) -> &'a [TileWords] {
        match self {
            Self::Empty => &[],
            Self::Drawn(planes) => &drawn_blocks[planes.start as usize..planes.end as usize],
            Self::Shared(bitmap) => bitmap.words.as_chunks().0,
        }
    }
}

impl TiledFrontier {
    pub fn reset(&mut self, subproblem: &Subproblem<'_>, inventory: Inventory) {
        (self.planes, self.inventory) = (subproblem.motion.planes, inventory);
        self.store.reset(subproblem.world.layout(), self.planes.get_corner_planes().end);
        self.tiles.clear();
        self.plans.clear();
        self.occupied_rows.clear();
        (self.head, self.entered_count, self.is_stale, self.is_empty) = (0, 0, true, true);
    }

    pub fn count_bytes(&self) -> usize {
        self.store.count_bytes() + size_of_val(&self.plans[..]) + size_of_val(&self.obstacle_blocks[..])
    }

    #[inline]
    pub fn contains(&self, class: usize, cell: Cell) -> bool {
        self.store.contains(self.planes.get_frame(self.head, 0) + class, cell)
    }

    pub fn insert(&mut self, subproblem: &Subproblem<'_>, class: usize, cell: Cell) {
        let (tile, (column, mask)) = (Tile::from_cell(cell), Tile::locate_bit(cell));
        self.is_stale |= self.store.get_slot(tile) == EMPTY_SLOT;
        tile.for_each_reachable_neighbor(mask, subproblem.world.layout(), |neighbor, _| {
            self.is_stale |= self.store.get_slot(neighbor) == EMPTY_SLOT;
        });
        let plane = self.activate(subproblem, tile) + self.planes.get_frame(self.head, 0) + class;
        self.store.planes_mut()[plane][column] |= mask;
        (self.is_empty, self.entered_count) = (false, self.plans.len());
    }

    /// Returns the slot of `tile`, which is added to `tiles` if it has none.
    #[inline]
    pub fn activate(&mut self, subproblem: &Subproblem<'_>, tile: Tile) -> usize {
        if self.store.get_slot(tile) == EMPTY_SLOT {
            self.tiles.push(tile);
            let first_corner = self.store.allocate(tile) + self.planes.get_corner_planes().start;
            if self.planes.corner_count > 0 {
                let masks = compute_corner_masks(subproblem.world.floor(), tile, subproblem.trip.agent.diagonal);
                self.store.planes_mut()[first_corner..][..masks.len()].copy_from_slice(&masks);
            }
        }
        self.store.get_slot(tile)
    }

    /// Iterates over the planes of agents that the future depends on, by age and then by class.
    #[inline]
    pub fn list_agent_planes(&self) -> impl Iterator<Item = usize> + use<> {
        let (planes, head) = (self.planes, self.head);
        (0..planes.age_count)
            .map(move |age| planes.get_frame(head, age))
            .flat_map(move |frame| frame..frame + planes.class_count)
    }

    /// Returns the planes of `tile` that hold agents, in no particular order.
    #[inline]
    pub fn get_agent_planes(&mut self, tile: Tile) -> &mut [TileWords] {
        let PlaneLayout { frame_count, age_count, class_count, .. } = self.planes;
        let first_plane =
            self.store.get_slot(tile) + if age_count < frame_count { self.planes.get_frame(self.head, 0) } else { 0 };
        &mut self.store.planes_mut()[first_plane..][..age_count * class_count]
    }

    /// The tiles that the frontier occupied when they were selected.
    pub fn get_occupied_tiles(&self) -> &[Tile] {
        &self.tiles[..self.occupied_rows.len()]
    }

    /// Selects the tiles to sweep until the end of the epoch.
    ///
    /// `classify(frontier, tile, rows)` is called with the occupied rows of each current tile. An adjacent tile is
    /// added if `is_relevant(tile, rows)` accepts the rows of its floor that are in reach.
    #[inline]
    pub fn select_tiles(
        &mut self,
        subproblem: &Subproblem<'_>,
        mut classify: impl FnMut(&mut Self, Tile, u64) -> TileUse,
        is_relevant: impl Fn(Tile, u64) -> bool,
    ) {
        self.occupied_rows.clear();
        for index in 0..self.tiles.len() {
            let tile = self.tiles[index];
            let rows = union_columns(self.get_agent_planes(tile).as_flattened());
            match classify(self, tile, rows) {
                TileUse::Swept => {
                    self.tiles[self.occupied_rows.len()] = tile;
                    self.occupied_rows.push(rows);
                }
                TileUse::Freed => self.store.free(tile),
                TileUse::Constant => {}
            }
        }
        self.tiles.truncate(self.occupied_rows.len());
        let floor = subproblem.world.floor();
        for index in 0..self.occupied_rows.len() {
            self.tiles[index].for_each_reachable_neighbor(self.occupied_rows[index], floor.layout, |tile, rows| {
                if self.store.get_slot(tile) == EMPTY_SLOT {
                    let rows = rows & union_columns(floor.get_tile(tile));
                    if rows != 0 && is_relevant(tile, rows) {
                        self.activate(subproblem, tile);
                    }
                }
            });
        }
    }

    /// Sorts the occupied tiles and the others by strip, so that a tick reads the map's planes almost in order.
    pub fn sort_tiles(&mut self) {
        let (occupied, others) = self.tiles.split_at_mut(self.occupied_rows.len());
        [occupied, others]
            .into_iter()
            .for_each(|tiles| tiles.sort_by_key(|tile| u64::from(tile.y) << 32 | u64::from(tile.x)));
    }

    /// Stops sweeping the tiles that `is_relevant` rejects. Until the next selection, their neighbors read stale planes.
    #[inline]
    pub fn retain_tiles(&mut self, is_relevant: impl Fn(Tile) -> bool) {
        for index in (0..self.tiles.len()).rev() {
            if !is_relevant(self.tiles[index]) {
                self.store.free(self.tiles.remove(index));
                self.plans.remove(index);
                self.entered_count -= usize::from(index < self.entered_count);
            }
        }
        self.occupied_rows.clear();
    }

    /// Adds the first `plane_count` agent planes to `union`, and returns whether it grew.
    pub fn merge_into(&self, union: &mut TileStore, plane_count: usize) -> bool {
        let mut has_grown = false;
        for &tile in &self.tiles {
            let slot = self.store.get_slot(tile);
            for (index, plane) in self.list_agent_planes().take(plane_count).enumerate() {
                has_grown |= union.merge(tile, index, &self.store.planes()[slot + plane]);
            }
        }
        has_grown
    }

    pub fn is_subset_of(&self, other: &Self) -> bool {
        self.tiles.iter().all(|&tile| {
            let (planes, other_planes) = (
                &self.store.planes()[self.store.get_slot(tile)..],
                &other.store.planes()[other.store.get_slot(tile)..],
            );
            self.list_agent_planes().zip(other.list_agent_planes()).all(|(plane, other_plane)| {
                planes[plane].iter().zip(&other_planes[other_plane]).fold(0, |rows, (word, other)| rows | word & !other)
                    == 0
            })
        })
    }
}

/// What becomes of a tile when the tiles are selected.
pub(super) enum TileUse {
    Swept,
    Freed,
    /// It keeps its slot for its neighbors to read, but is no longer swept.
    Constant,
}

impl TileUse {
    #[inline]
    pub fn from_rows(occupied_rows: u64) -> Self {
        if occupied_rows == 0 { Self::Freed } else { Self::Swept }
    }
}
