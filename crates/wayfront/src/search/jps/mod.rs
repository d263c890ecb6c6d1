//! Jump point search on uniform-cost grids, 4-connected or in any diagonal mode. Harabor and Grastien, "Online Graph
//! Pruning for Pathfinding on Grid Maps", AAAI 2011.
//!
//! One [A* search](search) runs over jump points that are either [scanned for](online) or read from an
//! [index](indexed), or over those of an agent whose [turns take time](turning). A few [irregular cells](irregular) do
//! not stop it from being exact. It expands O(jump points) labels.

mod frontier;
mod indexed;
mod irregular;
mod online;
mod path;
mod search;
mod space;
mod turning;

use frontier::Frontier;
use irregular::IrregularMoves;
use online::OnlineSpace;
use search::Search;
use space::{JumpSpace, Label, Leg, NO_LABEL};
use turning::TurningSpace;

use super::bucket_queue::BucketQueue;
use super::budget::SearchBudget;
use super::failure::Failure;
use super::query::Query;
use super::route_builder::RouteBuilder;
use super::state_map::PagedStateMap;
use crate::base::tick::{NEVER, Tick};
use crate::grid::cell::Cell;
use crate::grid::direction::{Diagonal, Direction};
use crate::model::features::{Features, features};
use crate::model::outcome::{Cause, Limit};
use crate::model::route::{Route, Step};
use crate::rules::state::State;
use crate::world::indexes::jumps::JumpIndex;
use crate::world::indexes::jumps::metric::JumpMetric;

/// The features of a uniform-cost map.
const UNIFORM_FEATURES: Features = features!(WAYPOINTS | NO_WAIT | DIAGONAL | MOVE_TIME | DIAGONAL_START);
/// The features that combine with turns that take time. Such a search has no index.
pub(crate) const TURNING_FEATURES: Features = features!(TURN_TIME | WAYPOINTS | NO_WAIT | MOVE_TIME);
/// The features that are confined to irregular cells.
pub(crate) const IRREGULAR_FEATURES: Features =
    features!(ONE_WAY_CELLS | TURN_RESTRICTIONS | COSTS | GATES | PATROLS | SIGHT);

/// With turns that take time, each leg may search the whole map. A* prunes finished legs, so it takes longer trips.
const MAX_TURNING_STOPS: usize = 8;
/// The most cells of a goal that are searched for one by one.
const MAX_GOAL_CELLS: usize = 16;

/// The buffers that are reused between searches.
#[derive(Default)]
pub(crate) struct Jps {
    starts: Vec<(Cell, Option<Direction>)>,
    shared: SharedBuffers,
    online_labels: Vec<Label<Cell>>,
    turning_labels: Vec<Label<State>>,
    online_slots: Option<PagedStateMap<u32>>,
    indexed_labels: Vec<Label<u32>>,
    /// By vertex. All are [`NO_LABEL`] between searches.
    indexed_slots: Vec<u32>,
}

#[derive(Default)]
struct SharedBuffers {
    open_list: BucketQueue<u32>,
    /// The result of the last search, start first.
    jump_points: Vec<Step>,
}

impl Jps {
    /// Returns the metric of `query` if this engine supports its features, and `None` otherwise.
    #[inline]
    pub fn find_metric(query: Query<'_>) -> Option<JumpMetric> {
        let Query { world, trip, features, .. } = query;
        let metric = JumpMetric::new(&trip.agent)?;
        let has_supported_targets = || {
            trip.stops.iter().all(|stop| stop.place.single_cell().is_some())
                && (trip.goal.cells().len() <= MAX_GOAL_CELLS || is_reversible(query))
        };
        let has_supported_irregular_cells = || {
            !(features.contains(Features::NO_WAIT) && features.intersects(Features::DYNAMIC))
                // A diagonal move that is slower than two straight ones can still be the way past an irregular cell.
                && (metric.diagonal == Diagonal::Never) != trip.agent.has_diagonal_moves()
                && world.jump_data().irregular_cells.as_ref().is_some_and(|cells| {
                    trip.stops.iter().all(|stop| !cells.contains(stop.place.bounding_box().min))
                })
        };
        let is_supported = (features.is_subset_of(UNIFORM_FEATURES | IRREGULAR_FEATURES)
            || features.is_subset_of(TURNING_FEATURES) && trip.stops.len() <= MAX_TURNING_STOPS)
            && (!features.contains(Features::MULTI_CELL_TARGETS) || has_supported_targets())
            && (!features.intersects(IRREGULAR_FEATURES) || has_supported_irregular_cells());
        is_supported.then_some(metric)
    }

    /// Solves the legs one by one, since an earlier arrival on a stop is never worse unless turns take time.
    ///
    /// Among dynamic obstacles it proves only that walls block the way, and otherwise stops with [`Limit::Budget`].
    pub fn solve(
        &mut self,
        query: Query<'_>,
        metric: JumpMetric,
        index: Option<&JumpIndex>,
        budget: &mut SearchBudget<'_>,
    ) -> Result<Route, Failure> {
        let Query { world, trip, .. } = query;
        let mut builder = RouteBuilder::new(trip, query.features, budget.move_limit);
        let first_leg = if query.features.contains(Features::TURN_TIME) { trip.stops.len() } else { 0 };
        for leg_index in first_leg..=trip.stops.len() {
            self.starts.clear();
            match leg_index.checked_sub(1).filter(|_| leg_index > first_leg) {
                Some(stop) => self.starts.push((trip.target(stop).bounding_box().min, None)),
                None => self.starts.extend(trip.starts.iter().map(|start| (start.cell, start.heading))),
            }
            self.starts.sort_unstable();
            let (target, depart) = (trip.target(leg_index), builder.next_departure());
            let leg = Leg { index: leg_index, starts: &[], goal: target.bounding_box().min, depart, bound: NEVER };
            let is_reversed = target.single_cell().is_none() && is_reversible(query);
            let arrival = if is_reversed {
                let goal = self.starts[0].0;
                self.starts.splice(.., target.cells().map(|cell| (cell, None)));
                self.search_leg(query, metric, index, Leg { goal, ..leg }, budget)
            } else if target.single_cell().is_some() {
                self.search_leg(query, metric, index, leg, budget)
            } else {
                self.search_each_goal_cell(query, metric, index, leg, budget)
            }?;
            if query.needs_steps {
                let (jump_points, scanner) =
                    (&self.shared.jump_points, world.jump_data().create_scanner(world.floor(), metric));
                let steps = builder.reserve_moves(path::count_moves(jump_points, metric))?;
                let (shared_step, first_index) = (steps.pop(), steps.len());
                path::append_steps(steps, jump_points, metric, &scanner);
                if is_reversed {
                    steps[first_index..].reverse();
                    steps[first_index..].iter_mut().for_each(|step| step.tick = depart + (arrival - step.tick));
                }
                steps[first_index] = shared_step.unwrap_or(steps[first_index]);
            }
            let mut jump_points = self.shared.jump_points.iter().peekable();
            for stop in &trip.stops[..first_leg] {
                while jump_points.next_if(|step| !stop.place.contains(step.cell)).is_some() {}
                builder
                    .append_arrival(jump_points.peek().map_or(arrival, |step| step.tick).max(builder.next_departure()));
            }
            builder.append_arrival(arrival);
        }
        Ok(builder.build())
    }

    /// Returns the earliest arrival on any cell of the goal. Each search is bounded by the best arrival so far.
    fn search_each_goal_cell(
        &mut self,
        query: Query<'_>,
        metric: JumpMetric,
        index: Option<&JumpIndex>,
        mut leg: Leg<'_>,
        budget: &mut SearchBudget<'_>,
    ) -> Result<Tick, Failure> {
        let (mut goals, mut failure): (Vec<Cell>, _) = (query.trip.goal.cells().collect(), None);
        goals.sort_by_key(|&goal| metric.compute_distance(self.starts[0].0, goal));
        for goal in goals {
            match self.search_leg(query, metric, index, Leg { goal, ..leg }, budget) {
                Ok(arrival) => leg.bound = arrival,
                Err(proof @ Failure::Proved { .. }) => failure = failure.or(Some(proof)),
                Err(limit @ Failure::Stopped(Limit::Horizon(_))) => failure = Some(limit),
                Err(limit) => return Err(limit),
            }
        }
        failure.filter(|_| leg.bound == NEVER).map_or(Ok(leg.bound), Err)
    }

    /// Returns the arrival of `leg` from `self.starts`, or its bound if that is no later.
    fn search_leg(
        &mut self,
        query: Query<'_>,
        metric: JumpMetric,
        index: Option<&JumpIndex>,
        leg: Leg<'_>,
        budget: &mut SearchBudget<'_>,
    ) -> Result<Tick, Failure> {
        let (leg, shared) = (Leg { starts: &self.starts, ..leg }, &mut self.shared);
        let Some(index) = index else {
            let (floor, data, goal) = (query.world.floor(), query.world.jump_data(), leg.goal);
            let scanner = data.create_scanner(floor, metric);
            let slots = self.online_slots.get_or_insert_with(|| PagedStateMap::new(NO_LABEL));
            if query.features.contains(Features::TURN_TIME) {
                slots.reset(Direction::CARDINAL.len());
                let space = TurningSpace::new(scanner, query.trip, goal);
                let frontier = Frontier::new(&mut self.turning_labels, slots, &mut shared.open_list, metric);
                return run_search(
                    query,
                    Search { space: &space, metric, leg, frontier },
                    &mut shared.jump_points,
                    budget,
                );
            }
            slots.reset(1);
            let space = OnlineSpace {
                floor,
                forced_points: data.get_forced_points().map(|[forced_points, _]| forced_points),
                scanner,
                metric,
                goal,
            };
            let frontier = Frontier::new(&mut self.online_labels, slots, &mut shared.open_list, metric);
            return run_search(query, Search { space: &space, metric, leg, frontier }, &mut shared.jump_points, budget);
        };
        let (labels, slots) = (&mut self.indexed_labels, &mut self.indexed_slots);
        slots.resize(slots.len().max(index.graph.vertices.len()), NO_LABEL);
        let space = indexed::create_space(index, metric, leg.goal);
        let frontier = Frontier::new(labels, slots, &mut shared.open_list, metric);
        let result =
            run_search(query, Search { space: &space, metric, leg, frontier }, &mut shared.jump_points, budget);
        labels.iter().filter_map(|label| label.vertex).for_each(|vertex| slots[vertex as usize] = NO_LABEL);
        result
    }
}

/// Returns whether the last leg can be searched from all cells of the goal at once, toward its one start.
fn is_reversible(Query { trip, features, .. }: Query<'_>) -> bool {
    features.is_subset_of(UNIFORM_FEATURES) && (trip.starts.len() == 1 || !trip.stops.is_empty())
}

/// Runs `search`, and returns the arrival. If that improves on the bound of the leg, its path replaces `jump_points`.
fn run_search<Space: JumpSpace>(
    query: Query<'_>,
    mut search: Search<'_, Space>,
    jump_points: &mut Vec<Step>,
    budget: &mut SearchBudget<'_>,
) -> Result<Tick, Failure> {
    let Query { world, features, .. } = query;
    let irregular_cells = features.intersects(IRREGULAR_FEATURES).then(|| world.jump_data().irregular_cells.as_ref());
    let mut irregular = irregular_cells.flatten().map(|cells| IrregularMoves::new(query, cells));
    search.run(irregular.as_mut(), budget)?;
    let (Frontier { labels, best: (arrival, last_label), .. }, leg) = (search.frontier, search.leg);
    if arrival == NEVER {
        let cause = Cause::WalledOff { by_turns: features.contains(Features::ONE_WAY_CELLS) };
        let remaining_stops = labels.iter().map(|label| search.space.count_remaining_stops(label)).min();
        return Err(match irregular.is_some_and(|irregular| irregular.has_conflicts) {
            true => Limit::Budget.into(),
            false => Failure::Proved { leg: leg.index - remaining_stops.unwrap_or(0), cause },
        });
    }
    if arrival == leg.bound {
        return Ok(arrival);
    }
    let path = std::iter::successors(labels.get(last_label as usize), |label| labels.get(label.parent as usize));
    jump_points.clear();
    jump_points.push(Step { tick: arrival, cell: leg.goal });
    for label in path {
        let child = jump_points[jump_points.len() - 1].cell;
        jump_points.extend(search.space.find_turn(label, child));
        jump_points.push(Step { tick: label.tick, cell: label.cell });
    }
    jump_points.reverse();
    Ok(arrival)
}
