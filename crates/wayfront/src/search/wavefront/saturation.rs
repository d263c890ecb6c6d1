//! Tile saturation: an over-approximation that restricts the sweep to the leading edge of a large frontier.
//!
//! A tile far behind the leading edge is assumed to be reachable everywhere and for ever, and is no longer swept. That
//! only adds states, so the first arrival is a lower bound. If a path to it avoids every saturated tile, the path is
//! legal and therefore optimal. Otherwise reconstruction fails, and the sweep is repeated. A tick then takes time
//! proportional to the frontier's perimeter instead of its area.

use super::subproblem::Subproblem;
use super::target_tiles::TargetTiles;
use super::tiled_frontier::{TileUse, TiledFrontier};
use crate::base::tick::Tick;
use crate::grid::bit_grid::{BitGrid, union_columns};
use crate::grid::direction::Direction;
use crate::grid::layout::TILE_COLUMNS;
use crate::grid::tile::Tile;
use crate::model::features::{Features, features};

const SUPPORTED_FEATURES: Features =
    features!(DYNAMIC | WAYPOINTS | NO_WAIT | HEADING_DEPENDENT | ONE_WAY_CELLS | DIAGONAL | MOVE_TIME | COSTS)
        .union(features!(KEYS | ITEMS | ANY_GOAL));

#[derive(Clone, Copy, PartialEq, Eq)]
enum TileState {
    Unreached,
    /// The frontier has reached the tile, but not yet these rows of its floor.
    Entered(u64),
    /// It had reached every row by this tick.
    Traversed(Tick),
    Saturated,
}

#[derive(Default)]
pub(super) struct TileSaturation {
    /// The ticks after which a tile is saturated, once it and the tiles on either side are traversed.
    lag: Tick,
    /// The tick at which the frontier last entered a new tile.
    pub last_progress_tick: Tick,
    /// By [index](super::tile_store::TileStore::get_index).
    states: Vec<TileState>,
    /// The saturated tiles that a swept tile may still read.
    boundary: Vec<Tile>,
    /// The length of `boundary` when it was last filtered.
    last_boundary_count: usize,
}

impl TileSaturation {
    /// Returns the lag of each pass that is worth trying, smallest first.
    pub fn list_lags(subproblem: &Subproblem<'_>) -> impl Iterator<Item = Tick> + use<> {
        let &Subproblem { world, features, tuning, motion, first_leg, last_leg, .. } = subproblem;
        let is_applicable = features.is_subset_of(SUPPORTED_FEATURES)
            && features.contains(Features::BLIZZARDS)
            && last_leg - first_leg < tuning.max_saturation_legs
            && world.layout().word_count() / TILE_COLUMNS >= tuning.min_saturation_tiles;
        let age_count = motion.planes.age_count as Tick;
        tuning.saturation_lags.into_iter().filter(move |_| is_applicable).map(move |lag| lag * age_count)
    }

    pub fn reset(&mut self, frontier: &TiledFrontier, lag: Tick, tick: Tick) {
        (self.lag, self.last_progress_tick, self.last_boundary_count) = (lag, tick, 0);
        self.states.clear();
        self.states.resize(frontier.store.count_indexes(), TileState::Unreached);
        self.boundary.clear();
    }

    pub fn is_saturated(&self, frontier: &TiledFrontier, tile: Tile) -> bool {
        self.states[frontier.store.get_index(tile)] == TileState::Saturated
    }

    /// Selects the tiles of `frontier` at `tick`. A tile that was entered stays selected until it is saturated, since a
    /// saturated neighbor may add states to it. A tile of `target` is never saturated, so that every arrival is seen.
    pub fn select_tiles(
        &mut self,
        subproblem: &Subproblem<'_>,
        frontier: &mut TiledFrontier,
        target: &TargetTiles,
        tick: Tick,
    ) {
        let floor = subproblem.world.floor();
        frontier.select_tiles(
            subproblem,
            |frontier, tile, rows| match self.record_rows(floor, frontier.store.get_index(tile), tile, rows, tick) {
                TileState::Unreached => TileUse::Freed,
                TileState::Traversed(_) if !target.contains_tile(tile) => {
                    self.try_saturate(floor, frontier, tile, tick)
                }
                _ => TileUse::Swept,
            },
            |_, _| true,
        );
        if self.boundary.len() > 2 * self.last_boundary_count {
            self.free_interior_tiles(floor, frontier);
        }
    }

    fn free_interior_tiles(&mut self, floor: &BitGrid, frontier: &mut TiledFrontier) {
        let mut boundary = std::mem::take(&mut self.boundary);
        boundary.retain(|&tile| {
            let is_swept = |neighbor: Tile| !self.is_saturated(frontier, neighbor) && has_floor(floor, neighbor);
            let is_read = Direction::ALL.iter().any(|&side| is_swept(tile.step(side)));
            if !is_read {
                frontier.store.free(tile);
            }
            is_read
        });
        (self.last_boundary_count, self.boundary) = (boundary.len(), boundary);
    }

    /// Records that the frontier is on `rows` of `tile` at `tick`, and returns the tile's new state.
    #[inline]
    fn record_rows(&mut self, floor: &BitGrid, index: usize, tile: Tile, rows: u64, tick: Tick) -> TileState {
        let remaining_rows = match self.states[index] {
            TileState::Unreached if rows != 0 => {
                self.last_progress_tick = tick;
                union_columns(floor.get_tile(tile)) & !rows
            }
            TileState::Entered(remaining_rows) => remaining_rows & !rows,
            state => return state,
        };
        self.states[index] =
            if remaining_rows == 0 { TileState::Traversed(tick) } else { TileState::Entered(remaining_rows) };
        self.states[index]
    }

    #[inline]
    fn try_saturate(&mut self, floor: &BitGrid, frontier: &mut TiledFrontier, tile: Tile, tick: Tick) -> TileUse {
        let is_behind = |other: Tile| match self.states[frontier.store.get_index(other)] {
            // It is not swept, so the states that it would receive from `tile` would be lost.
            TileState::Unreached => !has_floor(floor, other),
            // A tile is tall enough to separate a saturated one from the leading edge.
            _ if other.y != tile.y => true,
            TileState::Entered(_) => false,
            TileState::Traversed(traversal_tick) => traversal_tick + self.lag <= tick,
            TileState::Saturated => true,
        };
        if !is_behind(tile) || !Direction::ALL.iter().all(|&side| is_behind(tile.step(side))) {
            return TileUse::Swept;
        }
        self.states[frontier.store.get_index(tile)] = TileState::Saturated;
        self.boundary.push(tile);
        // Neighbors read the edge planes, or with unit moves the frames.
        let (slot, layout) = (frontier.store.get_slot(tile), frontier.planes);
        let shared_planes = if layout.edge_count > 0 { layout.get_edge_planes() } else { 0..layout.frame_count };
        frontier.store.planes_mut()[slot..][shared_planes].fill(*floor.get_tile(tile));
        TileUse::Constant
    }
}

#[inline]
fn has_floor(floor: &BitGrid, tile: Tile) -> bool {
    union_columns(floor.get_tile(tile)) != 0
}
