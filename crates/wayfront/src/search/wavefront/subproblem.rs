//! The input of one sweep.

use fearless_simd::Level;

use super::motion::Motion;
use super::tuning::WavefrontTuning;
use crate::base::tick::Tick;
use crate::grid::cell::Cell;
use crate::model::features::{Features, features};
use crate::model::place::Place;
use crate::model::trip::Trip;
use crate::rules::task::Inventory;
use crate::search::query::Query;
use crate::world::World;

/// The rules under which an earlier arrival on a cell that is never occupied dominates every later one.
const SPLIT_FEATURES: Features = features!(DYNAMIC | WAYPOINTS | EDGE_WEIGHTS | ONE_WAY_CELLS);

/// Consecutive legs of a trip that can be solved independently of the others.
#[derive(Clone, Copy)]
pub(super) struct Subproblem<'a> {
    pub level: Level,
    pub features: Features,
    pub tuning: &'a WavefrontTuning,
    pub world: &'a World,
    pub trip: &'a Trip,
    pub motion: &'a Motion<'a>,
    /// The cell on which it begins, or `None` for the trip's starts.
    pub source: Option<Cell>,
    pub depart: Tick,
    pub first_leg: usize,
    pub last_leg: usize,
}

/// The agent is on `cell` at `tick`, in a class of its [`Motion`].
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) struct TimedState {
    pub tick: Tick,
    pub cell: Cell,
    pub class: usize,
}

impl<'a> Subproblem<'a> {
    pub fn list_starts(self) -> impl Iterator<Item = TimedState> + 'a {
        let mut states =
            self.motion.automaton.as_ref().map(|automaton| (automaton, automaton.rules.list_start_states()));
        let starts = self.trip.starts.iter().filter(move |_| self.source.is_none()).map(move |start| {
            let class = states.as_mut().and_then(|(automaton, states)| automaton.find_class(states.next()?));
            (start.cell, class.unwrap_or(0))
        });
        starts.chain(self.source.map(|cell| (cell, 0))).map(move |(cell, class)| TimedState {
            tick: self.depart,
            cell,
            class,
        })
    }

    /// Returns the target of `leg`, unless that is the goal and `inventory` lacks an item.
    #[inline]
    pub fn find_target(&self, leg: usize, inventory: Inventory) -> Option<&'a Place> {
        let lacks_item = self.motion.pickups.as_ref().is_some_and(|pickups| pickups.task.items & !inventory != 0);
        (leg < self.trip.stops.len() || !lacks_item).then(|| self.trip.target(leg))
    }

    /// Returns whether an agent of `class` on `cell`, which is in the target of `leg`, can end that leg.
    #[inline]
    pub fn can_end_leg(&self, leg: usize, class: usize, cell: Cell) -> bool {
        self.motion.automaton.as_ref().is_none_or(|automaton| {
            let state = automaton.get_state(class, cell).with_leg(leg);
            self.trip
                .stops
                .get(leg)
                .map_or_else(|| automaton.rules.is_goal(state), |stop| stop.place.matches(cell, state.headings()))
        })
    }
}

/// Returns the cell that ends `leg`, if the agent can wait on it for ever. The trip can then be split there.
pub(super) fn find_split_waypoint(Query { world, trip, features, .. }: Query<'_>, leg: usize) -> Option<Cell> {
    trip.target(leg)
        .single_cell()
        .filter(|&cell| features.is_subset_of(SPLIT_FEATURES) && world.find_free_tick(cell) == 0)
}
