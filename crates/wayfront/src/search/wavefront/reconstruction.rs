//! Path reconstruction from the stored frontiers.
//!
//! The frontiers between two checkpoints are recomputed, but only near the agent: its cell `n` ticks earlier is within
//! `n` cells of its current one. A gap of `n` ticks therefore takes O(n³) bit operations, whatever the map's size.

use super::history::History;
use super::kernel::Kernel;
use super::layer::{Entry, LayerRecord};
use super::motion::Automaton;
use super::subproblem::{Subproblem, TimedState};
use super::tiled_frontier::{TileUse, TiledFrontier};
use crate::base::tick::Tick;
use crate::grid::cell::Cell;
use crate::grid::direction::{Direction, Directions};
use crate::grid::rect::Rect;
use crate::grid::tile::{EPOCH_TICKS, Tile};
use crate::model::features::{Features, features};
use crate::model::outcome::Limit;
use crate::search::budget::{Progress, SearchBudget};
use crate::search::route_builder::PathNode;

/// A gap of up to this many ticks is logged at every tick. A longer one is first divided.
const MAX_LOGGED_GAP: Tick = 8 * EPOCH_TICKS;
const GAP_PART_COUNT: Tick = 16;

/// Iterates over the `sides` of `cell` in the order in which a predecessor is sought: toward `origin` first, and among
/// those `last_side` first, so that the route is direct and straight.
#[inline(always)]
fn list_sides(cell: Cell, origin: Rect, last_side: Direction, sides: Directions) -> impl Iterator<Item = Direction> {
    let direct = origin.directions_from(cell).bits();
    let direct = Directions::from_byte(direct | (direct & (direct >> 1 | direct << 3)) << 4) & sides;
    direct.iter_from(last_side).chain((sides - direct).iter_from(last_side))
}

/// The buffers that are reused between reconstructions.
#[derive(Default)]
pub(super) struct ReconstructionBuffers {
    /// Latest first.
    pub path: Vec<PathNode>,
    pub window: TiledFrontier,
    /// The duration, side and source class of each move that can end in the current state.
    candidates: Vec<(Tick, Direction, usize)>,
}

pub(super) struct Reconstruction<'a, 'b> {
    pub subproblem: &'a Subproblem<'a>,
    pub buffers: &'a mut ReconstructionBuffers,
    pub kernel: &'a mut Kernel,
    pub budget: &'a mut SearchBudget<'b>,
}

impl Reconstruction<'_, '_> {
    /// Fills the path that ends in `state`, in the layer of `records[record_index]`. Returns `false` if there is none,
    /// which only saturation can cause.
    pub fn run(
        mut self,
        records: &mut [LayerRecord],
        (mut record_index, mut state): (usize, TimedState),
    ) -> Result<bool, Limit> {
        let &Subproblem { trip, motion, depart, first_leg, last_leg, .. } = self.subproblem;
        // An agent that may not wait moves throughout any skipped periods.
        let moving_ticks = state.tick - depart - (first_leg..last_leg).map(|leg| trip.dwell(leg)).sum::<Tick>();
        if !trip.agent.wait && moving_ticks / motion.planes.age_count as Tick > self.budget.move_limit as Tick {
            return Err(Limit::Memory);
        }
        self.buffers.path.clear();
        self.budget.record_progress();
        loop {
            let record = &mut records[record_index];
            state = self.reconstruct_layer(record, state)?;
            let Some(entry) = list_entries_at(&record.entries, state.tick).find(|entry| entry.state == state) else {
                return Ok(false);
            };
            let (Some(source), leg) = (entry.source, record.layer.leg) else { break };
            if records[source].layer.leg < leg {
                state.tick -= trip.dwell(leg - 1);
            }
            record_index = source;
        }
        self.buffers.path.push(PathNode { cell: state.cell, tick: state.tick, leg: first_leg });
        Ok(true)
    }

    /// Follows the predecessors of `state` in the layer of `record`, and returns the first state that has none.
    fn reconstruct_layer(&mut self, record: &mut LayerRecord, mut state: TimedState) -> Result<TimedState, Limit> {
        let &Subproblem { world, trip, motion, .. } = self.subproblem;
        let (origin, mut last_side) =
            (Rect::bounding_box(record.entries.iter().map(|entry| entry.state.cell)), Direction::North);
        while state.tick > record.entries[0].state.tick {
            let is_stored = record.history.rewind(state.tick - 1) == Some(state.tick - 1);
            if let Some(first_tick) = self.find_long_wait(&record.history, state) {
                state.tick = first_tick;
                continue;
            }
            if !is_stored {
                self.load_frontier(record, state, state.tick - 1)?;
            }
            if trip.agent.wait && record.history.contains(state.class, state.cell) {
                state.tick -= 1;
                continue;
            }
            let mut sides = list_sides(state.cell, origin, last_side, trip.agent.directions());
            let previous = match &motion.automaton {
                Some(automaton) => self.find_slow_predecessor(automaton, record, state, sides)?,
                None => sides
                    .find(|&side| {
                        let corner_count = || {
                            side.components()
                                .into_iter()
                                .filter(|&part| world.floor().contains(state.cell.step(part)))
                                .count()
                        };
                        record.history.contains(0, state.cell.step(side))
                            && (!side.is_diagonal()
                                || corner_count() >= trip.agent.diagonal.required_corner_count().into())
                            && !self.has_edge_conflict(&record.history, state, 0, side)
                    })
                    .map(|side| TimedState { tick: state.tick - 1, cell: state.cell.step(side), class: 0 }),
            };
            let Some(previous) = previous else { break };
            if self.buffers.path.len() >= self.budget.move_limit {
                return Err(Limit::Memory);
            }
            self.buffers.path.push(PathNode { cell: state.cell, tick: state.tick, leg: record.layer.leg });
            (last_side, state) = (state.cell.direction_to_neighbor(previous.cell), previous);
        }
        Ok(state)
    }

    /// Returns the tick at which skipped periods begin, if the agent can wait on its cell from then until `state`.
    #[inline]
    fn find_long_wait(&self, history: &History, state: TimedState) -> Option<Tick> {
        history.get_recurrence_start().filter(|&first_tick| {
            self.subproblem.trip.agent.wait
                && history.contains(state.class, state.cell)
                && self.subproblem.world.find_next_interval(state.cell, first_tick).first > state.tick
        })
    }

    /// Returns whether a move of `class` from the `side` of `state` into it would swap with or cross an obstacle.
    #[inline]
    fn has_edge_conflict(&self, history: &History, state: TimedState, class: usize, side: Direction) -> bool {
        // A swap puts the obstacle on the source cell. The frontier is in the cache, and the reservation table is not.
        let source = state.cell.step(side);
        self.subproblem.features.intersects(features!(PATROLS | TRAFFIC))
            && (side.is_diagonal() || !history.is_in_dropped_snapshot(state.tick, class, source))
            && self.subproblem.world.has_edge_conflict(source, state.tick - 1, side.opposite())
    }

    /// Returns the latest state of the layer from which a turn and a move lead to `state`.
    fn find_slow_predecessor(
        &mut self,
        automaton: &Automaton<'_>,
        record: &mut LayerRecord,
        state: TimedState,
        sides: impl Iterator<Item = Direction>,
    ) -> Result<Option<TimedState>, Limit> {
        let &Subproblem { world, trip, .. } = self.subproblem;
        let edges = &automaton.edges[automaton.classes[state.class].edges.clone()];
        self.buffers.candidates.clear();
        for side in sides {
            if let Some(edge) = edges.iter().find(|edge| edge.exit == side.opposite()) {
                let move_ticks = trip.agent.move_duration(edge.exit) * Tick::from(world.cost(state.cell));
                self.buffers
                    .candidates
                    .extend(edge.sources.iter().map(|&(class, turn_ticks)| (turn_ticks + move_ticks, side, class)));
            }
        }
        // The history is a stack, so it is read in order of decreasing tick.
        self.buffers.candidates.sort_by_key(|&(duration, ..)| duration);
        for index in 0..self.buffers.candidates.len() {
            let (duration, side, class) = self.buffers.candidates[index];
            let Some(tick) = state.tick.checked_sub(duration).filter(|&tick| tick >= record.entries[0].state.tick)
            else {
                break;
            };
            let cell = state.cell.step(side);
            self.load_frontier(record, state, tick)?;
            if record.history.contains(class, cell)
                && automaton.rules.legal_moves(automaton.get_state(class, cell)).contains(side.opposite())
                && !self.has_edge_conflict(&record.history, state, class, side)
                && (tick + 1..state.tick).all(|tick| world.is_free(cell, tick))
            {
                return Ok(Some(TimedState { tick, cell, class }));
            }
        }
        Ok(None)
    }

    /// Puts the frontier of `tick` on top of the history, at least on the cells from which `state` is in reach.
    #[inline]
    fn load_frontier(&mut self, record: &mut LayerRecord, state: TimedState, tick: Tick) -> Result<(), Limit> {
        loop {
            match record.history.rewind(tick) {
                Some(stored_tick) if stored_tick == tick => return Ok(()),
                checkpoint_tick => self.recompute_gap(record, state, checkpoint_tick, tick),
            }
            let progress = Progress::at(self.subproblem.trip, state.cell, record.layer.leg, state.tick);
            self.budget.charge_work(
                std::mem::take(&mut self.kernel.work),
                record.history.count_bytes() + size_of_val(&self.buffers.path[..]),
                progress,
            )?;
        }
    }

    /// Sweeps from the top checkpoint, or from the layer's first entry, and stores frontiers up to `last_tick`.
    fn recompute_gap(
        &mut self,
        record: &mut LayerRecord,
        state: TimedState,
        checkpoint_tick: Option<Tick>,
        last_tick: Tick,
    ) {
        let (subproblem, window) = (self.subproblem, &mut self.buffers.window);
        let is_in_reach = |tile: Tile, tick: Tick| {
            let (dx, dy) = tile.bounding_box().gaps(Rect::from_cell(state.cell));
            (if subproblem.features.contains(Features::DIAGONAL) { dx.max(dy) } else { dx + dy }) <= state.tick - tick
        };
        let first_tick = checkpoint_tick.unwrap_or(record.entries[0].state.tick);
        let stride =
            if last_tick - first_tick <= MAX_LOGGED_GAP { 1 } else { (last_tick - first_tick) / GAP_PART_COUNT };
        window.reset(subproblem, record.layer.inventory);
        record.history.restore(subproblem, window, |tile| is_in_reach(tile, first_tick));
        let mut next_stored_tick = if checkpoint_tick.is_some() { first_tick + stride } else { first_tick };
        for tick in first_tick..=last_tick {
            if tick > first_tick {
                window.retain_tiles(|tile| is_in_reach(tile, tick - 1));
                self.kernel.advance(subproblem, window, tick);
            }
            list_entries_at(&record.entries, tick)
                .for_each(|Entry { state, .. }| window.insert(subproblem, state.class, state.cell));
            if window.is_stale || (tick + 1).is_multiple_of(EPOCH_TICKS) && tick < last_tick {
                window.select_tiles(
                    subproblem,
                    |_, _, rows| TileUse::from_rows(rows),
                    |tile, _| is_in_reach(tile, tick + 1),
                );
                self.kernel.plan_epoch(subproblem, window, tick + 1);
            }
            if tick == next_stored_tick {
                next_stored_tick += stride;
                match stride {
                    1 => record.history.push_log_entry(tick, window),
                    _ => record.history.push_checkpoint(tick, window, &window.tiles),
                }
            }
        }
    }
}

#[inline]
fn list_entries_at(entries: &[Entry], tick: Tick) -> impl Iterator<Item = &Entry> {
    entries[entries.partition_point(|entry| entry.state.tick < tick)..]
        .iter()
        .take_while(move |entry| entry.state.tick == tick)
}
