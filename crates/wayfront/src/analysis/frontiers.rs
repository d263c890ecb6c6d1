//! The reachable set at each tick, by breadth-first search on the time-expanded graph.
//!
//! An entry is an agent within one safe interval of a cell, so waits, dwells and turns add none. Of the entries with one
//! state apart from its leg, the furthest leg dominates. Each tick takes time proportional to its entries.

use super::occupancy_cache::OccupancyCache;
use crate::base::error::Error;
use crate::base::tick::Tick;
use crate::grid::cell::Cell;
use crate::model::features::Features;
use crate::model::trip::Trip;
use crate::rules::state::State;
use crate::rules::transition::{Rules, Transition};
use crate::search::solver::Solver;
use crate::search::state_map::PagedStateMap;
use crate::world::World;

/// The cells on which the agent can be at one tick.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Frontier {
    /// The tick.
    pub tick: Tick,
    /// Each cell once, with the furthest leg on which the agent can be there.
    pub cells: Vec<(Cell, usize)>,
    /// The number of states expanded. A cell has one for each heading, run length and inventory.
    pub(crate) state_count: usize,
}

impl Solver {
    pub fn fronts<'a>(
        &self,
        world: &'a World,
        trip: &'a Trip,
    ) -> Result<impl Iterator<Item = Frontier> + use<'a>, Error> {
        trip.validate(world)?;
        let mut search = FrontierSearch::new(Rules::new(world, trip));
        Ok((trip.depart..=self.settings.horizon).map_while(move |tick| search.advance(tick)))
    }
}

/// The agent entered `state` at `since`, and its cell is free before `until`.
#[derive(Clone, Copy)]
struct Entry {
    state: State,
    since: Tick,
    until: Tick,
}

/// The entry with the furthest leg, of those with one state otherwise.
#[derive(Clone, Copy, Default)]
struct DominantEntry {
    leg: usize,
    since: Tick,
    /// It dominates the entries before this tick, unless their leg is further.
    until: Tick,
}

struct FrontierSearch<'a> {
    rules: Rules<'a>,
    occupancy: OccupancyCache<'a>,
    entries: Vec<Entry>,
    dominant_entries: PagedStateMap<DominantEntry>,
    /// For each cell, its index in the last frontier that had it.
    cell_indexes: PagedStateMap<u32>,
}

impl<'a> FrontierSearch<'a> {
    fn new(rules: Rules<'a>) -> Self {
        let (world, since) = (rules.world, rules.trip.depart);
        let enter = |state: State| Entry { state, since, until: world.find_next_interval(state.cell, since).first };
        let entries = rules.list_start_states().map(enter).filter(|entry| entry.until > since).collect();
        let (mut dominant_entries, cell_indexes) =
            (PagedStateMap::new(DominantEntry::default()), PagedStateMap::new(0));
        dominant_entries.reset(rules.heading_count());
        Self { rules, occupancy: OccupancyCache::new(world), entries, dominant_entries, cell_indexes }
    }

    /// Returns the frontier at `now`, and replaces the entries with those of the next tick.
    fn advance(&mut self, now: Tick) -> Option<Frontier> {
        let count = self.entries.len();
        let (entries, mut cells) = (std::mem::replace(&mut self.entries, Vec::with_capacity(count)), Vec::new());
        for entry in entries {
            // By `busy_until` the agent has had the time for every dwell, turn and move.
            let (mut leg, mut last_leg, mut busy_until, mut max_duration) = (0, 0, 0, 0);
            for visit in self.rules.list_visits(entry.state) {
                let ready_tick = entry.since + visit.dwell;
                if ready_tick <= now {
                    (leg, max_duration) =
                        (visit.state.leg(), self.expand(Entry { state: visit.state, since: ready_tick, ..entry }, now));
                }
                (last_leg, busy_until) = (visit.state.leg(), ready_tick + max_duration.max(1));
            }
            self.insert_cell(entry.state.cell, leg, &mut cells);
            // Removing a dominated entry keeps a trip with many stops as cheap as one with none.
            let dominant = *self.get_dominant_entry(entry.state);
            let is_dominated = entry.since > self.rules.trip.depart
                && dominant.leg > last_leg
                && dominant.since + max_duration <= now + 1;
            if now + 1 < entry.until && if self.rules.trip.agent.wait { !is_dominated } else { now + 1 < busy_until } {
                self.entries.push(entry);
            }
        }
        (count > 0).then_some(Frontier { tick: now, cells, state_count: count })
    }

    /// Makes each move that can end at `now + 1` if it begins at `since`. Returns the longest duration of any move.
    #[inline]
    fn expand(&mut self, Entry { state, since, until }: Entry, now: Tick) -> Tick {
        let (can_wait, mut max_duration) = (self.rules.trip.agent.wait, 0);
        for exit in self.rules.legal_moves(state).iter() {
            let Transition { next, duration } = self.rules.apply_move(state, exit);
            max_duration = max_duration.max(duration);
            if since + duration > now + 1 || since + duration <= now && !can_wait {
                continue;
            }
            let next_until = self.occupancy.find_next_interval(next.cell, now).first;
            if next_until <= now + 1 || self.occupancy.has_edge_conflict(state.cell, until, now, exit) {
                continue;
            }
            let dominant = self.get_dominant_entry(next);
            if dominant.until <= now + 1 || dominant.leg < next.leg() {
                let until = if can_wait { next_until } else { now + 2 };
                *dominant = DominantEntry { leg: next.leg(), since: now + 1, until };
                self.entries.push(Entry { state: next, since: now + 1, until: next_until });
            }
        }
        max_duration
    }

    #[inline]
    fn get_dominant_entry(&mut self, state: State) -> &mut DominantEntry {
        // A dwell ahead lets an agent stand that may not wait, and then a further leg does not dominate.
        let compares_legs = !self.rules.features.contains(Features::NO_WAIT | Features::DWELL);
        self.dominant_entries.get_mut(if compares_legs { state.with_leg(0) } else { state })
    }

    #[inline]
    fn insert_cell(&mut self, cell: Cell, leg: usize, cells: &mut Vec<(Cell, usize)>) {
        let index = self.cell_indexes.get_mut(State::at(cell));
        match cells.get_mut(*index as usize).filter(|(listed, _)| *listed == cell) {
            Some((_, furthest_leg)) => *furthest_leg = leg.max(*furthest_leg),
            None => {
                *index = cells.len() as u32;
                cells.push((cell, leg));
            }
        }
    }
}
