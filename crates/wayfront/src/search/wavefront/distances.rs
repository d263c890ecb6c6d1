//! Exact move counts to each target of a trip, by a bit-parallel breadth-first search that ignores dynamic obstacles.
//!
//! They are the heuristic of SIPP and of cost-bound pruning. Each search stops after the epoch in which it reaches the
//! start of its leg, and sweeps only the tiles on its perimeter. The distances are bit-sliced. Their low four bits are a
//! Gray code, so that a step updates only one plane. A search of radius `r` takes O(r × perimeter tiles).

use fearless_simd::prelude::*;
use fearless_simd::{Level, dispatch};

use super::tile_store::{EMPTY_SLOT, Neighborhood, TileStore, compute_corner_masks};
use crate::grid::bit_grid::{BitGrid, iter_set_bits};
use crate::grid::cell::Cell;
use crate::grid::direction::{Diagonal, Direction};
use crate::grid::tile::{EMPTY_TILE, EPOCH_TICKS, FULL_TILE, Tile, TileVector, TileWords};
use crate::model::features::{Features, features};
use crate::model::place::Place;
use crate::search::query::Query;

/// The rules that the search relaxes.
const SUPPORTED_FEATURES: Features = features!(
    DYNAMIC | WAYPOINTS | NO_WAIT | HEADING_DEPENDENT | ONE_WAY_CELLS | DIAGONAL | MOVE_TIME | COSTS | KEYS | ITEMS
);

// The planes of a tile. A distance `d` is stored as `d + DISTANCE_OFFSET`, so that an epoch shares its high bits.
/// The visited cells, and after it the same one step earlier.
const VISITED: usize = 0;
const VISITED_BEFORE_EPOCH: usize = 2;
const FLOOR: usize = 3;
const LOW_BITS: usize = 4;
const HIGH_BITS: usize = LOW_BITS + 4;
const HIGH_BIT_COUNT: usize = 12;
const CORNERS: usize = HIGH_BITS + HIGH_BIT_COUNT;
const DISTANCE_OFFSET: u64 = EPOCH_TICKS - 1;

/// The distances of every leg, and the buffers that are reused between queries.
#[derive(Default)]
pub(crate) struct TripDistances {
    legs: Vec<LegDistances>,
    plans: Vec<(Tile, Neighborhood)>,
    /// The tiles of the next epoch, and for each tile index whether it is among them.
    selected: Vec<Tile>,
    is_selected: Vec<bool>,
}

/// Lower bounds on the moves from each cell to the target of one leg.
#[derive(Default)]
pub(crate) struct LegDistances {
    store: TileStore,
    epoch_count: u64,
    /// The least distance from a cell on which the leg can begin.
    pub source_distance: u64,
}

impl TripDistances {
    /// Returns the distances of each leg, or `None` if they would be inadmissible or too many.
    pub fn compute(&mut self, query: Query<'_>) -> Option<&[LegDistances]> {
        let (Query { world, trip, features, tuning, .. }, leg_count) = (query, query.trip.stops.len() + 1);
        if !features.is_subset_of(SUPPORTED_FEATURES) || leg_count > tuning.wavefront.max_distance_legs {
            return None;
        }
        self.legs.resize_with(self.legs.len().max(leg_count), LegDistances::default);
        let (level, max_bytes) =
            (tuning.simd_level.unwrap_or_else(Level::new), tuning.wavefront.max_distance_bytes / leg_count);
        for leg in 0..leg_count {
            let stop_cells = leg.checked_sub(1).into_iter().flat_map(|stop| trip.target(stop).cells());
            let sources = trip.starts.iter().filter(|_| leg == 0).map(|start| start.cell).chain(stop_cells);
            let mut search = Search {
                floor: world.floor(),
                diagonal: trip.agent.diagonal,
                distances: &mut self.legs[leg],
                plans: &mut self.plans,
                selected: &mut self.selected,
                is_selected: &mut self.is_selected,
            };
            search.insert_target(trip.target(leg));
            while !sources.clone().any(|cell| search.distances.store.contains(VISITED, cell))
                && search.distances.epoch_count + 1 < 1 << HIGH_BIT_COUNT
                && search.distances.store.count_bytes() <= max_bytes
                && match trip.agent.has_diagonal_moves() {
                    true => dispatch!(level, simd => search.run_epoch::<_, true>(simd)),
                    false => dispatch!(level, simd => search.run_epoch::<_, false>(simd)),
                }
            {}
            self.legs[leg].source_distance = sources.map(|cell| self.legs[leg].get_distance(cell)).min().unwrap_or(0);
        }
        Some(&self.legs[..leg_count])
    }
}

impl LegDistances {
    /// Every greater distance is unknown.
    #[inline]
    fn get_radius(&self) -> u64 {
        self.epoch_count * EPOCH_TICKS
    }

    #[inline]
    fn count_high_bits(&self) -> usize {
        (u64::BITS - self.epoch_count.leading_zeros()) as usize
    }

    /// Returns the exact distance of `cell`, or one more than the radius. That is a consistent heuristic.
    #[inline(always)]
    pub fn get_distance(&self, cell: Cell) -> u64 {
        let planes =
            &self.store.planes()[self.store.get_slot(Tile::from_cell(cell))..][..HIGH_BITS + self.count_high_bits()];
        let get_bit = |plane: &TileWords| plane[Tile::locate_bit(cell).0] >> (cell.y % u64::BITS) & 1;
        if get_bit(&planes[VISITED]) == 0 {
            return self.get_radius() + 1;
        }
        let mut code = 0;
        for index in (LOW_BITS..planes.len()).rev() {
            code = 2 * code + get_bit(&planes[index]);
        }
        let gray = code % EPOCH_TICKS;
        (code ^ gray >> 1 ^ gray >> 2 ^ gray >> 3) - DISTANCE_OFFSET
    }

    /// Returns the cells of `tile` whose [distance](Self::get_distance) is at most `max_distance`.
    pub(super) fn find_cells_within(&self, tile: Tile, max_distance: u64) -> TileWords {
        if max_distance > self.get_radius() {
            return FULL_TILE;
        }
        let (planes, limit) = (&self.store.planes()[self.store.get_slot(tile)..], max_distance + DISTANCE_OFFSET);
        let (mut less, mut equal, mut bits) = (EMPTY_TILE, planes[VISITED], EMPTY_TILE);
        for index in (0..4 + self.count_high_bits()).rev() {
            let (limit_bit, gray_mask) = ((limit >> index & 1).wrapping_neg(), u64::from(index < 3).wrapping_neg());
            for (x, word) in planes[LOW_BITS + index].iter().enumerate() {
                bits[x] = bits[x] & gray_mask ^ word;
                less[x] |= equal[x] & limit_bit & !bits[x];
                equal[x] &= !(bits[x] ^ limit_bit);
            }
        }
        std::array::from_fn(|x| less[x] | equal[x])
    }
}

struct Search<'a> {
    floor: &'a BitGrid,
    diagonal: Diagonal,
    distances: &'a mut LegDistances,
    plans: &'a mut Vec<(Tile, Neighborhood)>,
    selected: &'a mut Vec<Tile>,
    is_selected: &'a mut Vec<bool>,
}

impl Search<'_> {
    fn insert_target(&mut self, target: &Place) {
        self.distances.store.reset(self.floor.layout, CORNERS + if self.diagonal == Diagonal::Never { 0 } else { 4 });
        self.distances.epoch_count = 0;
        self.is_selected.resize(self.distances.store.count_indexes(), false);
        for cell in target.cells() {
            let (slot, (column, mask)) = (self.select_tile(Tile::from_cell(cell)), Tile::locate_bit(cell));
            // The Gray code of `DISTANCE_OFFSET` has only its top bit set.
            for plane in [VISITED, VISITED_BEFORE_EPOCH, LOW_BITS + 3] {
                self.distances.store.planes_mut()[slot + plane][column] |= mask;
            }
        }
        self.plan_selected_tiles();
    }

    #[inline]
    fn select_tile(&mut self, tile: Tile) -> usize {
        let store = &mut self.distances.store;
        if !std::mem::replace(&mut self.is_selected[store.get_index(tile)], true) {
            self.selected.push(tile);
        }
        let (is_new, slot) = (store.get_slot(tile) == EMPTY_SLOT, store.allocate(tile));
        if is_new {
            store.planes_mut()[slot + FLOOR] = *self.floor.get_tile(tile);
        }
        if is_new && self.diagonal != Diagonal::Never {
            store.planes_mut()[slot + CORNERS..][..4].copy_from_slice(&compute_corner_masks(
                self.floor,
                tile,
                self.diagonal,
            ));
        }
        slot
    }

    #[inline]
    fn plan_selected_tiles(&mut self) {
        self.plans.clear();
        for tile in self.selected.drain(..) {
            self.is_selected[self.distances.store.get_index(tile)] = false;
            self.plans.push((tile, self.distances.store.get_neighborhood(tile)));
        }
    }

    /// Extends the radius by one epoch. Returns `false` if the search is exhausted.
    #[inline(always)]
    fn run_epoch<S: Simd, const DIAGONAL: bool>(&mut self, simd: S) -> bool {
        for index in 0..self.plans.len() {
            let (tile, slots) = self.plans[index];
            let own = &self.distances.store.planes()[slots.get_center()..];
            let new_rows = find_remaining_rows(&own[VISITED], &own[VISITED + 1]);
            if new_rows != 0 {
                self.select_tile(tile);
                tile.for_each_reachable_neighbor(
                    new_rows,
                    self.floor.layout,
                    #[inline(always)]
                    |tile, rows| {
                        let store = &self.distances.store;
                        if !self.is_selected[store.get_index(tile)]
                            && rows
                                & find_remaining_rows(self.floor.get_tile(tile), &store.planes()[store.get_slot(tile)])
                                != 0
                        {
                            self.select_tile(tile);
                        }
                    },
                );
            }
        }
        self.plan_selected_tiles();
        self.distances.epoch_count += 1;
        let (epoch, planes) = (self.distances.epoch_count, self.distances.store.planes_mut());
        for step in 0..EPOCH_TICKS as usize {
            let (source, gray_plane) = (VISITED + step % 2, LOW_BITS + ((step + 1) | 8).trailing_zeros() as usize);
            for (_, slots) in self.plans.iter() {
                let slot = slots.get_center();
                let mut visited = TileVector::load(simd, &planes[slot + source]);
                visited = visited
                    | slots.shift(simd, planes, source, Direction::North)
                    | slots.shift(simd, planes, source, Direction::South);
                visited = visited
                    | slots.shift(simd, planes, source, Direction::East)
                    | slots.shift(simd, planes, source, Direction::West);
                if DIAGONAL {
                    macro_rules! add_moves {
                        ($($exit:ident)*) => {
                            visited = visited $(| slots.shift(simd, planes, source, Direction::$exit)
                                & TileVector::load(simd, &planes[slot + CORNERS + Direction::$exit as usize % 4]))*
                        };
                    }
                    add_moves!(NorthEast SouthEast SouthWest NorthWest);
                }
                let own = &mut planes[slot..][..HIGH_BITS];
                visited = visited & TileVector::load(simd, &own[FLOOR]);
                visited.store(&mut own[source ^ 1]);
                // The flips of a whole epoch cancel, so a cell keeps those from its own step on: its Gray code.
                (TileVector::load(simd, &own[gray_plane]) ^ visited).store(&mut own[gray_plane]);
            }
        }
        for (_, slots) in self.plans.iter() {
            let own = &mut planes[slots.get_center()..];
            let visited = TileVector::load(simd, &own[VISITED]);
            let new_cells = visited ^ TileVector::load(simd, &own[VISITED_BEFORE_EPOCH]);
            visited.store(&mut own[VISITED_BEFORE_EPOCH]);
            for bit in iter_set_bits(epoch) {
                let plane = &mut own[HIGH_BITS + bit as usize];
                (TileVector::load(simd, plane) | new_cells).store(plane);
            }
        }
        !self.plans.is_empty()
    }
}

/// Returns the rows in which `cells` has a cell that is not in `removed`.
#[inline(always)]
fn find_remaining_rows(cells: &TileWords, removed: &TileWords) -> u64 {
    let mut rows = 0;
    for x in 0..cells.len() {
        rows |= cells[x] & !removed[x];
    }
    rows
}
