//! The search state of one layer: a copy of the grid for one leg and one inventory.

use std::collections::VecDeque;

use rustc_hash::FxHashMap;

use super::bound_pruning::BoundPruning;
use super::history::History;
use super::saturation::TileSaturation;
use super::subproblem::{Subproblem, TimedState};
use super::target_tiles::TargetTiles;
use super::tile_store::TileStore;
use super::tiled_frontier::{TileUse, TiledFrontier};
use crate::base::tick::{NEVER, Tick};
use crate::grid::cell::Cell;
use crate::grid::direction::Directions;
use crate::grid::tile::Tile;
use crate::model::features::Features;
use crate::rules::task::Inventory;

/// How a sweep restricts its frontiers. Only an exact sweep proves anything when it finds no path.
#[derive(Clone, Copy)]
pub(super) enum PruningMode<'a> {
    Exact,
    Saturation { lag: Tick },
    Bound(BoundPruning<'a>),
}

/// An agent only passes to a layer that dominates its own, and so comes later in this order.
#[derive(Clone, Copy, Default, PartialEq, Eq, PartialOrd, Ord)]
pub(super) struct Layer {
    pub leg: usize,
    pub inventory: Inventory,
}

impl Layer {
    pub fn dominates(self, other: Self) -> bool {
        self.leg >= other.leg && other.inventory & !self.inventory == 0
    }
}

/// A state in which an agent passes to a layer.
#[derive(Clone, Copy)]
pub(super) struct Entry {
    pub state: TimedState,
    /// The index of the record of its previous layer, or `None` for a start.
    pub source: Option<usize>,
}

/// A layer that is being swept.
#[derive(Default)]
pub(super) struct LiveLayer {
    pub layer: Layer,
    /// The index of its [`LayerRecord`].
    pub record_index: usize,
    pub frontier: TiledFrontier,
    /// The cells on which an agent may pass to another layer or end the subproblem.
    pub target: TargetTiles,
    pub saturation: TileSaturation,
    /// The entries that are not yet in the frontier, in order of tick. A later one is at the end of a dwell.
    pub pending_entries: VecDeque<Entry>,
    /// For a cell and class on this leg's stop, the end of the safe interval in which an agent has begun its dwell.
    pub dwell_intervals: FxHashMap<(Cell, usize), Tick>,
    /// The union of the frontiers at the tests for progress.
    pub seen: TileStore,
    /// The union of the frontiers at each sample of the fixed-point detector.
    pub sampled: TileStore,
}

/// What path reconstruction needs of a layer.
#[derive(Default)]
pub(super) struct LayerRecord {
    pub layer: Layer,
    pub history: History,
    /// The entries whose states came from no earlier state of this layer, in order of tick.
    pub entries: Vec<Entry>,
    pub last_checkpoint_tick: Tick,
}

impl LiveLayer {
    pub fn reset(&mut self, subproblem: &Subproblem<'_>, mode: PruningMode<'_>, layer: Layer, tick: Tick) {
        let &Subproblem { world, trip, features, motion, .. } = subproblem;
        self.layer = layer;
        self.frontier.reset(subproblem, layer.inventory);
        self.target.clear();
        let must_stay = layer.leg == trip.stops.len() && features.contains(Features::STAY);
        match subproblem.find_target(layer.leg, layer.inventory) {
            Some(place) if place.is_anywhere() => self.target.fill(world.floor()),
            Some(place) => {
                self.target.extend(place.cells().filter(|&cell| !must_stay || world.find_free_tick(cell) < NEVER))
            }
            None => {}
        }
        self.target.extend(motion.pickups.iter().flat_map(|pickups| pickups.list_missing_cells(layer.inventory)));
        self.pending_entries.clear();
        self.dwell_intervals.clear();
        match mode {
            PruningMode::Exact => {
                self.seen.reset(subproblem.world.layout(), subproblem.motion.planes.class_count);
                self.clear_samples(subproblem);
            }
            PruningMode::Saturation { lag } => self.saturation.reset(&self.frontier, lag, tick),
            PruningMode::Bound(_) => {}
        }
    }

    pub fn clear_samples(&mut self, subproblem: &Subproblem<'_>) {
        let planes = subproblem.motion.planes;
        self.sampled.reset(subproblem.world.layout(), planes.age_count * planes.class_count);
    }

    pub fn count_bytes(&self) -> usize {
        self.frontier.count_bytes()
            + self.seen.count_bytes()
            + self.sampled.count_bytes()
            + self.pending_entries.len() * size_of::<Entry>()
    }

    /// Moves the pending entries of `tick` into the frontier, and appends the new ones to `entries`.
    #[inline]
    pub fn insert_pending_entries(
        &mut self,
        subproblem: &Subproblem<'_>,
        mode: PruningMode<'_>,
        tick: Tick,
        entries: &mut Vec<Entry>,
    ) {
        while let Some(&entry @ Entry { state, .. }) = self.pending_entries.front()
            && state.tick == tick
        {
            self.pending_entries.pop_front();
            let is_saturated = matches!(mode, PruningMode::Saturation { .. })
                && self.saturation.is_saturated(&self.frontier, Tile::from_cell(state.cell));
            if !is_saturated && !self.frontier.contains(state.class, state.cell) {
                self.frontier.insert(subproblem, state.class, state.cell);
                entries.push(entry);
            }
        }
    }

    pub fn select_tiles(&mut self, subproblem: &Subproblem<'_>, mode: PruningMode<'_>, tick: Tick) {
        match mode {
            PruningMode::Exact => {
                self.frontier.select_tiles(subproblem, |_, _, rows| TileUse::from_rows(rows), |_, _| true)
            }
            PruningMode::Saturation { .. } => {
                self.saturation.select_tiles(subproblem, &mut self.frontier, &self.target, tick)
            }
            PruningMode::Bound(pruning) => pruning.select_tiles(subproblem, &mut self.frontier, self.layer.leg, tick),
        }
    }

    /// Returns the first tick at which no agent that entered its cell by `tick` is still turning or moving on it.
    pub fn find_extinction_tick(&self, subproblem: &Subproblem<'_>, tick: Tick) -> Tick {
        let (Some(automaton), frontier) = (&subproblem.motion.automaton, &self.frontier) else { return 0 };
        let (rules, class_count, mut extinction_tick) = (&automaton.rules, frontier.planes.class_count, 0);
        for &tile in &frontier.tiles {
            for (index, plane) in frontier.list_agent_planes().enumerate() {
                for cell in tile.list_cells(frontier.store.planes()[frontier.store.get_slot(tile) + plane]) {
                    let (state, entry_tick) =
                        (automaton.get_state(index % class_count, cell), tick - (index / class_count) as Tick);
                    let pickups = subproblem.motion.pickups.as_ref();
                    let locked =
                        pickups.map_or(Directions::NONE, |it| it.task.find_locked_exits(cell, frontier.inventory));
                    let longest = (rules.legal_moves(state) - locked)
                        .iter()
                        .map(|exit| rules.apply_move(state, exit).duration)
                        .max();
                    let safe_until = subproblem.world.find_next_interval(cell, entry_tick).first;
                    extinction_tick = extinction_tick.max(safe_until.min(entry_tick + longest.unwrap_or(0)));
                }
            }
        }
        extinction_tick
    }
}
