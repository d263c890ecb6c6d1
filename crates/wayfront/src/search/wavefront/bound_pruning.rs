//! Cost-bound pruning: drops the states whose tick plus heuristic exceeds a deadline.
//!
//! Among traffic the arrival is seldom far above its lower bound, so only a thin band of the frontier remains. The
//! heuristic is admissible, so the first arrival by the deadline is optimal. If there is none, the sweep is repeated with
//! a geometrically larger slack, as in Korf, "Depth-first iterative-deepening", 1985.

use super::distances::LegDistances;
use super::motion::Automaton;
use super::subproblem::Subproblem;
use super::tiled_frontier::{TileUse, TiledFrontier};
use crate::base::tick::Tick;
use crate::grid::bit_grid::union_columns;
use crate::grid::direction::Direction;
use crate::grid::layout::TILE_COLUMNS;
use crate::model::agent::Metric;
use crate::model::features::{Features, features};
use crate::rules::state::State;
use crate::rules::transition::Transition;

const SUPPORTED_FEATURES: Features =
    features!(DYNAMIC | WAYPOINTS | NO_WAIT | HEADING_DEPENDENT | ONE_WAY_CELLS | DIAGONAL | MOVE_TIME | COSTS);
/// The first slack allows for the quarter turns of one detour around an obstacle.
const TURNS_PER_DETOUR: Tick = 4;

#[derive(Clone, Copy)]
pub(super) struct BoundPruning<'a> {
    pub deadline: Tick,
    distances: &'a [LegDistances],
    min_move_ticks: Tick,
}

impl<'a> BoundPruning<'a> {
    /// Returns the passes that are worth trying on a `subproblem` that cannot end before `min_arrival`.
    pub fn list_passes(
        subproblem: &Subproblem<'_>,
        distances: Option<&'a [LegDistances]>,
        min_arrival: Tick,
    ) -> impl Iterator<Item = Self> + use<'a> {
        let &Subproblem { world, trip, features, tuning, depart, first_leg, .. } = subproblem;
        let is_applicable = features.is_subset_of(SUPPORTED_FEATURES)
            && world.layout().word_count() / TILE_COLUMNS >= tuning.min_bound_pruning_tiles;
        let passes = distances.filter(|_| is_applicable).map(|distances| {
            let pruning = Self { deadline: 0, distances, min_move_ticks: Metric::new(&trip.agent).axis_ticks };
            let static_ticks = distances[first_leg].source_distance * pruning.min_move_ticks
                + pruning.count_later_ticks(subproblem, first_leg);
            let move_count: u64 =
                distances[first_leg..=subproblem.last_leg].iter().map(|leg| leg.source_distance).sum();
            let first_slack = min_arrival.saturating_sub(depart + static_ticks)
                + tuning.bound_slack * pruning.min_move_ticks
                + TURNS_PER_DETOUR * trip.agent.turn_ticks
                + pruning.estimate_extra_ticks(subproblem);
            // With more slack, a pass prunes too little. A long wait is left to the exact sweep, which can skip it.
            let max_slack = (move_count / 2 + 4 * tuning.bound_slack) * subproblem.motion.planes.age_count as Tick;
            let is_short = static_ticks <= move_count * pruning.min_move_ticks + tuning.max_bounded_dwell;
            let slacks = std::iter::successors(Some(first_slack), |slack| Some(3 * slack))
                .take_while(move |&slack| is_short && slack <= max_slack);
            slacks.map(move |slack| Self { deadline: depart + static_ticks + slack, ..pruning })
        });
        passes.into_iter().flatten()
    }

    /// Returns the ticks for turns and slow moves, which the distances omit, on a path that descends them and runs
    /// straight where it can.
    fn estimate_extra_ticks(&self, subproblem: &Subproblem<'_>) -> Tick {
        let Some(Automaton { rules, .. }) = subproblem.motion.automaton.as_deref() else { return 0 };
        let (mut state, mut ticks) = (State::at(subproblem.source.unwrap_or(subproblem.trip.starts[0].cell)), 0);
        for distances in &self.distances[subproblem.first_leg..=subproblem.last_leg] {
            for distance in (0..distances.get_distance(state.cell)).rev() {
                let mut exits = rules.neighbors(state.cell).iter_from(state.heading().unwrap_or(Direction::North));
                let Some(exit) = exits.find(|&exit| distances.get_distance(state.cell.step(exit)) == distance) else {
                    break;
                };
                let Transition { next, duration } = rules.apply_move(state, exit);
                (state, ticks) = (next, ticks + duration - self.min_move_ticks);
            }
        }
        ticks
    }

    /// Returns a lower bound on the ticks from the end of `leg` to the end of the subproblem.
    fn count_later_ticks(&self, subproblem: &Subproblem<'_>, leg: usize) -> Tick {
        (leg..subproblem.last_leg)
            .map(|leg| subproblem.trip.dwell(leg) + self.distances[leg + 1].source_distance * self.min_move_ticks)
            .sum()
    }

    /// Prunes the `frontier` of `leg` at `tick`, and selects its tiles.
    pub fn select_tiles(&self, subproblem: &Subproblem<'_>, frontier: &mut TiledFrontier, leg: usize, tick: Tick) {
        // It rounds up, since the agent may be about to complete a move.
        let max_distance = self
            .deadline
            .checked_sub(tick + self.count_later_ticks(subproblem, leg))
            .map(|ticks| ticks.div_ceil(self.min_move_ticks));
        let Some(max_distance) = max_distance else {
            return frontier.select_tiles(subproblem, |_, _, _| TileUse::Freed, |_, _| false);
        };
        let find_cells = |tile| self.distances[leg].find_cells_within(tile, max_distance);
        for index in 0..frontier.tiles.len() {
            let (tile, mask) = (frontier.tiles[index], find_cells(frontier.tiles[index]));
            frontier
                .get_agent_planes(tile)
                .iter_mut()
                .for_each(|plane| *plane = std::array::from_fn(|x| plane[x] & mask[x]));
        }
        frontier.select_tiles(
            subproblem,
            |_, _, rows| TileUse::from_rows(rows),
            |tile, rows| rows & union_columns(&find_cells(tile)) != 0,
        );
    }
}
