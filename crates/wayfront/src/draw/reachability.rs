//! The frontiers of a trip and their union, read from the planner under a work limit.

use super::graphics::symbol::{Patch, Symbol};
use crate::analysis::{Frontier, find_reachable_states};
use crate::base::tick::{NEVER, Tick};
use crate::grid::cell::Cell;
use crate::grid::direction::Direction;
use crate::model::outcome::{Limit, Outcome};
use crate::model::trip::Trip;
use crate::planner::Planner;
use crate::rules::state::State;
use crate::search::state_map::PagedStateMap;
use crate::world::World;

/// The limit on frontier cells and states over all ticks of one picture: about half a second of work.
const MAX_WORK: usize = 12_000_000;
/// The work of a tick, apart from its cells and states.
const WORK_PER_TICK: usize = 100;
/// The work of each state of a cell after its first. Those of different inventories are far apart in memory.
const WORK_PER_EXTRA_STATE: usize = 3;
/// No frontier is computed this many ticks after the departure.
pub(crate) const MAX_FRONTIER_TICKS: Tick = (MAX_WORK / WORK_PER_TICK) as Tick;
/// The state limit of the search that completes the [`Extent`] in a static world.
const MAX_STATIC_STATE_COUNT: usize = 4_000_000;
/// The ticks shown after the last new cell, in which the frontier is seen to stall or vanish.
const TRAILING_TICKS: Tick = 12;

/// Iterates over the non-empty frontiers, and then yields `None` once if [`MAX_WORK`] ended them early.
pub(crate) fn iter_frontiers<'a>(world: &'a World, trip: &'a Trip) -> impl Iterator<Item = Option<Frontier>> + use<'a> {
    // An invalid trip has no frontiers.
    Planner::new().fronts(world, trip).into_iter().flatten().scan(0, |work, frontier| {
        (*work <= MAX_WORK).then(|| {
            let extra_state_count = frontier.state_count.saturating_sub(frontier.cells.len());
            *work += WORK_PER_TICK + frontier.cells.len() + WORK_PER_EXTRA_STATE * extra_state_count;
            (*work <= MAX_WORK).then_some(frontier)
        })
    })
}

fn find_furthest_leg(cells: &[(Cell, usize)]) -> usize {
    cells.iter().map(|&(_, leg)| leg).max().unwrap_or(0)
}

/// Returns a symbol for each of `cells` that tells whether it is reached on the furthest leg.
pub(crate) fn list_reach_symbols(cells: &[(Cell, usize)], patch: Patch) -> impl Iterator<Item = (Cell, Symbol)> {
    let furthest_leg = find_furthest_leg(cells);
    let to_symbol = move |leg| if leg < furthest_leg { Symbol::Behind(patch) } else { Symbol::Reach(patch) };
    cells.iter().map(move |&(cell, leg)| (cell, to_symbol(leg)))
}

/// The cells that an agent without a route ever reaches.
#[derive(Debug)]
pub(crate) struct Extent {
    /// Each cell with its furthest leg, in the order of first arrival.
    cells: Vec<(Cell, usize)>,
    /// The first arrival at each of `cells`.
    ticks: Vec<Tick>,
    /// The last tick of an animation.
    pub last_tick: Tick,
    /// The last tick that was explored, if a later one may reach more cells.
    pub explored_until: Option<Tick>,
}

impl Extent {
    pub fn new(world: &World, trip: &Trip, outcome: &Outcome) -> Self {
        let periodicity = world.periodicity();
        let horizon = if let Outcome::Undecided(Limit::Horizon(tick)) = *outcome { tick } else { NEVER };
        let longest_dwell = trip.stops.iter().map(|stop| stop.dwell).max().unwrap_or(0);
        // No new cell may be reached during a period, turns, a dwell, or a loop that changes the heading.
        let max_cost = world.costs().and_then(|costs| costs.iter().max()).map_or(1, |&cost| Tick::from(cost));
        let slowest_move = [Direction::East, Direction::NorthEast].map(|exit| trip.agent.move_duration(exit));
        // In a static world the final search finds whatever a slow move reaches.
        let move_ticks =
            if world.is_static() { 0 } else { max_cost.saturating_mul(slowest_move[0].max(slowest_move[1])) };
        let stalls = [
            move_ticks,
            trip.agent.turn_ticks.saturating_mul(4),
            longest_dwell,
            periodicity.period,
            4 * TRAILING_TICKS,
        ];
        let max_stalled_ticks = stalls.into_iter().fold(0, Tick::saturating_add).saturating_mul(2);

        let (mut cells, mut ticks, mut indexes) =
            (Vec::<(Cell, usize)>::new(), Vec::new(), PagedStateMap::new(u32::MAX));
        // Returns whether the cell or the leg is new.
        let mut insert = |cell: Cell, leg: usize, tick: Tick| {
            let slot = indexes.locate(State::at(cell));
            if let Some((_, furthest_leg)) = cells.get_mut(indexes[slot] as usize) {
                return std::mem::replace(furthest_leg, leg.max(*furthest_leg)) < leg;
            }
            indexes[slot] = cells.len() as u32;
            cells.push((cell, leg));
            ticks.push(tick);
            true
        };
        let (mut progress_tick, mut explored_tick, mut is_complete) = (trip.depart, trip.depart, true);
        for frontier in iter_frontiers(world, trip) {
            let deadline = horizon.min(max_stalled_ticks.saturating_add(progress_tick.max(periodicity.preperiod)));
            let Some(frontier) = frontier.filter(|frontier| frontier.tick <= deadline) else {
                is_complete = false;
                break;
            };
            explored_tick = frontier.tick;
            for (cell, leg) in frontier.cells {
                if insert(cell, leg, explored_tick) {
                    progress_tick = explored_tick;
                }
            }
        }
        let last_tick = (progress_tick + TRAILING_TICKS).min(explored_tick + Tick::from(is_complete));
        if !is_complete && horizon == NEVER && world.is_static() {
            is_complete =
                find_reachable_states(world, trip, MAX_STATIC_STATE_COUNT, |cell, leg| _ = insert(cell, leg, NEVER));
        }
        Self { cells, ticks, last_tick, explored_until: (!is_complete).then_some(explored_tick) }
    }

    /// Lists the cells that are reached by `tick`, or with `None` all of them.
    pub fn list_symbols(&self, tick: Option<Tick>, patch: Patch) -> impl Iterator<Item = (Cell, Symbol)> {
        let count = self.ticks.partition_point(|&arrival| arrival <= tick.unwrap_or(NEVER));
        list_reach_symbols(&self.cells, patch).take(count)
    }
}
