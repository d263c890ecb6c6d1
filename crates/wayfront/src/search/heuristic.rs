//! The consistent heuristic of A* and SIPP, and the pruning of finished legs.
//!
//! The bound on a leg is the larger of the time on an empty map and the exact static
//! distance if it is known; plus the unavoidable turns. Later legs add their own bounds and dwells. With keys or
//! items, the [tour bound](super::pickups) applies if it is larger.

use super::budget::SearchBudget;
use super::failure::Failure;
use super::pickups::field::TourHeuristic;
use super::wavefront::distances::LegDistances;
use crate::base::tick::{NEVER, Tick};
use crate::grid::layout::GridLayout;
use crate::grid::rect::Rect;
use crate::model::agent::Metric;
use crate::model::features::{Features, features};
use crate::rules::state::State;
use crate::rules::transition::Rules;

/// Pruning a finished leg requires that every arrival on a stop can be replaced by an earlier one.
const LEG_PRUNING_FEATURES: Features = features!(
    DYNAMIC
        | EDGE_WEIGHTS
        | WAYPOINTS
        | ONE_WAY_CELLS
        | TURN_RESTRICTIONS
        | TURN_TIME
        | BANNED_TURNS
        | BANNED_STRAIGHT
        | NO_WAIT
        | FIRST_MOVE
);

/// The target of one leg.
#[derive(Clone, Copy)]
pub(super) struct LegTarget {
    bounding_box: Rect,
    /// A lower bound on the time from reaching the target to the end of the trip.
    remaining_ticks: Tick,
    /// For each exit, the earliest tick, dwell aside, at which an agent that is safe on the stop faces it.
    exit_ticks: [Tick; 8],
    /// A state of this leg with a greater f-value is dominated by one that waits on the stop.
    cutoff: Tick,
}

pub(super) struct Heuristic<'a> {
    layout: GridLayout,
    metric: Metric,
    /// 0 if diagonal moves make the turn table inapplicable.
    turn_ticks: Tick,
    distances: Option<&'a [LegDistances]>,
    targets: &'a mut [LegTarget],
    tour: Option<Box<TourHeuristic>>,
}

/// By heading and set of at most two perpendicular directions: the fewest quarter turns that face each of them.
const MIN_QUARTER_TURNS: [[u8; 16]; 4] = {
    let mut table = [[0; 16]; 4];
    let mut entry = 0;
    while entry < 64 {
        let (heading, required) = (entry / 16, entry % 16);
        let relative_to_heading = (required | required << 4) >> heading & 0b1111;
        table[heading][required] = match relative_to_heading {
            0b0000 | 0b0001 => 0,
            0b0010 | 0b1000 | 0b0011 | 0b1001 => 1,
            _ => 2,
        };
        entry += 1;
    }
    table
};

impl<'a> Heuristic<'a> {
    /// `targets` is a reusable buffer.
    pub fn new(
        rules: &Rules<'a>,
        targets: &'a mut Vec<LegTarget>,
        distances: Option<&'a [LegDistances]>,
        budget: &mut SearchBudget<'_>,
    ) -> Result<Self, Failure> {
        let (trip, layout) = (rules.trip, rules.world.layout());
        let metric = Metric::new(&trip.agent);
        targets.clear();
        targets.extend(trip.targets().map(|place| LegTarget {
            bounding_box: place.bounding_box(),
            remaining_ticks: 0,
            exit_ticks: [NEVER; 8],
            cutoff: NEVER,
        }));
        for leg in (0..trip.stops.len()).rev() {
            let (target, next) = (targets[leg], targets[leg + 1]);
            let ticks = metric.min_duration(target.bounding_box, next.bounding_box);
            let ticks =
                ticks.max(distances.map_or(0, |distances| distances[leg + 1].source_distance * metric.axis_ticks));
            targets[leg].remaining_ticks = trip.dwell(leg) + ticks + next.remaining_ticks;
        }
        let turn_ticks = if trip.agent.has_diagonal_moves() { 0 } else { trip.agent.turn_ticks };
        let tour = TourHeuristic::new(rules, budget)?.map(Box::new);
        Ok(Self { layout, metric, turn_ticks, distances, targets, tour })
    }

    /// Returns a lower bound on the time from `state`, which has a heading, to the end of the trip.
    #[inline(always)]
    pub fn estimate(&mut self, state: State) -> Tick {
        let target = &self.targets[state.leg()];
        let mut ticks = self.metric.min_duration(target.bounding_box, Rect::from_cell(state.cell));
        if let Some(distances) = self.distances {
            ticks = ticks.max(distances[state.leg()].get_distance(state.cell) * self.metric.axis_ticks);
        }
        if self.turn_ticks > 0 {
            let required = target.bounding_box.directions_from(state.cell);
            ticks +=
                self.turn_ticks * Tick::from(MIN_QUARTER_TURNS[state.heading_index() % 4][required.bits() as usize]);
        }
        let tour_ticks =
            self.tour.as_mut().map_or(0, |tour| tour.estimate(self.layout.cell_index(state.cell), state.inventory()));
        tour_ticks.max(ticks + target.remaining_ticks)
    }

    /// A fast test that is `true` for every state that can serve a stop or end the trip.
    #[inline(always)]
    pub fn may_be_on_target(&self, state: State) -> bool {
        self.targets[state.leg()].bounding_box.contains(state.cell)
    }

    /// Returns whether a state on `leg` with `f_value` is dominated by one that already waits on the leg's stop.
    #[inline(always)]
    pub fn is_pruned(&self, leg: usize, f_value: Tick) -> bool {
        f_value > self.targets[leg].cutoff
    }

    /// Records that `state` is reached at `tick`, and is safe for ever.
    ///
    /// Once such states can leave a stop by every exit, its leg is finished. Without this pruning, each leg of a long
    /// trip would go on to search the whole map.
    pub fn record_safe_state(&mut self, rules: &Rules<'_>, state: State, tick: Tick) {
        let is_on_stop =
            rules.trip.stops.get(state.leg()).is_some_and(|stop| stop.place.single_cell() == Some(state.cell));
        if is_on_stop && state.first_move().is_none() && rules.features.is_subset_of(LEG_PRUNING_FEATURES) {
            let target = &mut self.targets[state.leg()];
            for exit in rules.legal_moves(state).iter() {
                // The tick at which an agent that already faces `exit` would begin the same move.
                let aligned = rules.apply_move(state.with_pose(state.cell, exit), exit);
                let exit_tick = &mut target.exit_ticks[exit as usize];
                *exit_tick = (*exit_tick).min(tick + rules.apply_move(state, exit).duration - aligned.duration);
            }
            let exits = rules.legal_moves(State::at(state.cell)).iter();
            let last_tick = exits.map(|exit| target.exit_ticks[exit as usize]).fold(tick, Tick::max);
            target.cutoff = target.cutoff.min(last_tick + target.remaining_ticks);
        }
    }
}
