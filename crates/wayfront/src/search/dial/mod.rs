//! The engine for weighted static maps: [`search`] on the [`cell_graph`], or on the [`run_graph`] if headings matter.

pub(crate) mod cell_graph;
pub(crate) mod landmarks;
mod node_weighted;
mod run_graph;
pub(crate) mod search;

use cell_graph::CellGraph;
use node_weighted::NodeWeightedSearch;
use run_graph::RunGraph;
use search::{DialSearch, Graph, NARROW_BATCH_SIZE, Termination, WIDE_BATCH_SIZE};

use super::budget::SearchBudget;
use super::failure::Failure;
use super::query::Query;
use super::route_builder::{PathNode, RouteBuilder};
use crate::base::tick::Tick;
use crate::grid::cell::Cell;
use crate::grid::rect::Rect;
use crate::model::agent::Metric;
use crate::model::features::{Features, features};
use crate::model::outcome::{Cause, Limit};
use crate::model::place::Place;
use crate::model::route::Route;
use crate::model::trip::{Start, Trip};
use crate::rules::state::State;
use crate::world::indexes::cost_landmarks::{CostLandmarks, LandmarkTarget};

/// The buffers that are reused between searches.
#[derive(Default)]
pub(crate) struct Dial {
    search: DialSearch<u32>,
    node_weighted: NodeWeightedSearch,
}

/// What one leg is to reach, and the data of its heuristic.
struct LegGoal<'a> {
    target: &'a Place,
    max_cost: Tick,
    metric: Metric,
    cells: CellGraph<'a>,
    landmarks: Option<(&'a CostLandmarks, LandmarkTarget)>,
}

/// Returns whether [`NodeWeightedSearch`] is likely to outperform A*: few cells cost 1, and the target is not near.
fn is_heuristic_weak(Query { world, tuning, .. }: Query<'_>, starts: &[Start], target: &Place) -> bool {
    let distance = Rect::from_cell(starts[0].cell).distance(target.bounding_box()) as usize;
    distance * distance * tuning.max_cells_per_squared_distance >= world.layout().cell_count()
        && 100 * world.costly_cell_count() >= tuning.min_costly_percent * world.floor().count()
}

/// A start, and the cells at which the path from it may change direction. The error is how the search ended instead.
type PathResult = Result<(Start, Vec<Cell>), Termination>;

impl Dial {
    pub fn can_solve(trip: &Trip, features: Features) -> bool {
        // Legs are independent if each stop is one cell, and nothing but the cell carries over.
        let has_independent_legs = trip.stops.iter().all(|stop| stop.place.single_cell().is_some());
        features.is_subset_of(RunGraph::FEATURES)
            || features.is_subset_of(CellGraph::FEATURES | features!(STOPS | DWELL)) && has_independent_legs
    }

    /// Returns `None` if a cost does not fit 32 bits, or the nodes do not fit the address space. `landmarks` must be for
    /// the trip's move durations.
    pub fn solve(
        &mut self,
        query: Query<'_>,
        landmarks: Option<&CostLandmarks>,
        budget: &mut SearchBudget<'_>,
    ) -> Result<Option<Route>, Failure> {
        let Query { world, trip, features, .. } = query;
        let (rules, cells, layout) = (query.create_rules(), CellGraph::new(world, &trip.agent), world.layout());
        let (mut builder, mut starts) = (RouteBuilder::new(trip, features, budget.move_limit), trip.starts.clone());
        for (leg, target) in trip.targets().enumerate() {
            let depart = builder.next_departure();
            budget.check_horizon(depart)?;
            let target_cells = target.cells().map(|cell| (layout.cell_index(cell), world.cost(cell).into()));
            let landmarks = landmarks.map(|landmarks| (landmarks, landmarks.summarize_target(target_cells)));
            let goal = LegGoal {
                target,
                max_cost: budget.horizon - depart,
                metric: Metric::new(&trip.agent),
                cells,
                landmarks,
            };
            let needs_runs = rules.is_heading_dependent() && !starts.iter().any(|start| target.contains(start.cell));
            let path = if needs_runs {
                let (graph, mut first_runs) = (RunGraph::new(cells, trip.agent), Vec::new());
                for &start in &starts {
                    graph.for_each_first_run(start, |node, cost| first_runs.push((node, cost, start)));
                }
                self.find_path(&graph, &first_runs, &goal, budget)?
            } else if let Some(cell) = target.single_cell()
                && goal.landmarks.is_none()
                && NodeWeightedSearch::can_search(world, &cells)
                && is_heuristic_weak(query, &starts, target)
            {
                self.node_weighted.run(&cells, starts.iter().map(|start| start.cell), Some(cell), budget)?;
                let corners = self.node_weighted.find_path(&cells, cell);
                corners.map(|corners| (Start::at(corners[0]), corners)).ok_or(Termination::Exhausted)
            } else {
                let sources: Vec<_> = starts.iter().map(|&start| (cells.get_node(start.cell), 0, start)).collect();
                self.find_path(&cells, &sources, &goal, budget)?
            };
            let (start, corners) = match path {
                Ok(path) => path,
                Err(Termination::Overflow) => return Ok(None),
                Err(Termination::MaxCost) => return Err(Limit::Horizon(budget.horizon).into()),
                Err(_) => {
                    let by_turns = features.intersects(Features::BANNED_TURNS | Features::RUN_LIMITS);
                    return Err(Failure::Proved { leg, cause: Cause::WalledOff { by_turns } });
                }
            };
            let states = rules.follow_corners(State::from_start(start).with_leg(leg), depart, &corners);
            builder.append(states.map(|(state, tick)| PathNode::new(state, tick)), leg)?;
            starts = vec![Start::at(corners[corners.len() - 1])];
        }
        let route = builder.build();
        budget.check_horizon(route.arrival())?;
        Ok(Some(route))
    }

    /// Each of `sources` is a node, its cost, and the start that it is reached from.
    fn find_path(
        &mut self,
        graph: &impl Graph,
        sources: &[(u32, Tick, Start)],
        goal: &LegGoal<'_>,
        budget: &mut SearchBudget<'_>,
    ) -> Result<PathResult, Limit> {
        let source_costs = sources.iter().map(|&(node, cost, _)| (node, cost));
        let get_cell = |node| goal.cells.get_cell(graph.get_cell_index(node));
        let is_goal = |node| goal.target.contains(get_cell(node));
        let termination = match &goal.landmarks {
            Some((landmarks, target)) => self.search.run::<NARROW_BATCH_SIZE>(
                graph,
                source_costs,
                #[inline(always)]
                |node| {
                    let cell_index = graph.get_cell_index(node);
                    landmarks.estimate(cell_index as usize, goal.cells.get_cost(cell_index), target)
                },
                is_goal,
                goal.max_cost,
                budget,
            ),
            None => self.search.run::<WIDE_BATCH_SIZE>(
                graph,
                source_costs,
                #[inline(always)]
                |node| goal.metric.min_duration(Rect::from_cell(get_cell(node)), goal.target.bounding_box()),
                is_goal,
                goal.max_cost,
                budget,
            ),
        }?;
        let Termination::Goal(goal_node) = termination else { return Ok(Err(termination)) };
        let nodes: Vec<_> = self.search.tree.list_ancestors(goal_node).collect();
        let source = sources.iter().filter(|(node, ..)| Some(node) == nodes.last()).min_by_key(|&&(_, cost, _)| cost);
        let corners = nodes.iter().rev().map(|&node| get_cell(node)).collect();
        Ok(source.map(|&(.., start)| (start, corners)).ok_or(termination))
    }
}
