//! Conflict-based search, for fleets of a few agents. Sharon, Stern, Felner and Sturtevant, "Conflict-Based Search for
//! Optimal Multi-Agent Pathfinding", Artificial Intelligence 2015.
//!
//! A node has a set of constraints, each of which bans one agent from one cell at one tick, and the earliest route of
//! each agent under them. Every legal plan satisfies the constraints of some open node, so the first node without a
//! conflict, in order of cost, is optimal. It supports every rule. The tree can be exponential, so the work is limited.

use std::cmp::Reverse;
use std::collections::BinaryHeap;
use std::sync::Arc;

use super::instance::{Instance, create_stationary_route};
use super::monitor::Monitor;
use super::outcome::{Termination, sum_arrivals};
use crate::base::tick::Tick;
use crate::model::outcome::{Limit, Outcome};
use crate::model::route::{Route, Step};
use crate::search::solver::Solver;
use crate::world::World;

/// With more agents, the search seldom ends within its budget.
pub(super) const MAX_AGENT_COUNT: usize = 12;
/// The work of a node is this plus the steps of its routes.
const NODE_WORK: u64 = 32;

struct Node {
    routes: Vec<Arc<Route>>,
    /// The parent's index, and the agent and step that this node bans.
    constraint: Option<(usize, usize, Step)>,
}

/// Returns an optimal plan, or [`Termination::Exhausted`] if none has a sum of arrivals below `upper_bound`.
pub(super) fn find_optimal_plan(
    instance: &Instance,
    solver: &mut Solver,
    upper_bound: u128,
    work_limit: u64,
    monitor: &mut Monitor<'_>,
) -> Result<Vec<Arc<Route>>, Termination> {
    let (mut world, mut work) = (instance.world.clone(), 0);
    let mut nodes = vec![Node { routes: instance.solo_routes.clone(), constraint: None }];
    // By cost, then fewest conflicting pairs, then newest.
    let mut open_list = BinaryHeap::from([(Reverse((instance.lower_bound, 0)), 0)]);
    while let Some((_, parent)) = open_list.pop() {
        monitor.report()?;
        let Some(conflict) = list_conflicts(&nodes[parent].routes).min_by_key(|conflict| conflict.tick) else {
            return Ok(nodes.swap_remove(parent).routes);
        };
        // Every legal plan omits at least one of the steps that make up the conflict.
        let ticks = conflict.tick - Tick::from(conflict.is_edge)..=conflict.tick;
        for (agent, tick) in conflict.agents.into_iter().flat_map(|agent| ticks.clone().map(move |tick| (agent, tick)))
        {
            let mut routes = nodes[parent].routes.clone();
            work += NODE_WORK + routes.iter().map(|route| route.steps.len() as u64).sum::<u64>();
            if work > work_limit {
                return Err(Termination::Limit(Limit::Budget));
            }
            let cell = routes[agent].cell_at(tick).expect("an agent is present during its conflict");
            let constraint = Some((parent, agent, Step { tick, cell }));
            let ancestors = std::iter::successors(constraint, |&(parent, ..)| nodes[parent].constraint);
            let banned_steps = ancestors.filter(|&(_, other, _)| other == agent).map(|(.., step)| step);
            match solve_with_constraints(instance, solver, &mut world, agent, banned_steps) {
                Outcome::Found(route) => routes[agent] = Arc::new(route),
                Outcome::None(_) => continue,
                Outcome::Undecided(limit) => return monitor.report().and(Err(Termination::Limit(limit))),
            }
            let cost = sum_arrivals(routes.iter().map(AsRef::as_ref));
            if cost < upper_bound {
                open_list.push((Reverse((cost, list_conflicts(&routes).count())), nodes.len()));
                nodes.push(Node { routes, constraint });
            }
        }
    }
    Err(Termination::Exhausted)
}

/// Solves the trip of `agent` with `banned_steps` reserved in `world`, and then releases them.
fn solve_with_constraints(
    instance: &Instance,
    solver: &mut Solver,
    world: &mut World,
    agent: usize,
    banned_steps: impl Iterator<Item = Step>,
) -> Outcome {
    let routes = banned_steps.map(|Step { tick, cell }| create_stationary_route(cell, tick, tick));
    let Ok(ids) = routes.map(|route| world.reserve(route)).collect::<Result<Vec<_>, _>>() else {
        return Outcome::Undecided(Limit::Memory);
    };
    let outcome = solver.solve(world, &instance.trips[agent]).expect("the instance has validated its trips");
    ids.into_iter().for_each(|id| drop(world.release(id)));
    outcome
}

struct Conflict {
    agents: [usize; 2],
    tick: Tick,
    /// Whether the agents swap cells or cross on the way to `tick`, rather than share a cell.
    is_edge: bool,
}

/// Iterates over the first conflict of each pair of `routes` that has one.
fn list_conflicts(routes: &[Arc<Route>]) -> impl Iterator<Item = Conflict> {
    let pairs = (0..routes.len()).flat_map(|second| (0..second).map(move |first| [first, second]));
    pairs.filter_map(|agents| {
        let [first, second] = agents.map(|agent| &*routes[agent]);
        let classify = |&Step { tick, .. }: &Step| {
            let (first_cell, second_cell) = (first.cell_at(tick)?, second.cell_at(tick)?);
            // Two moves swap or cross exactly if they have the same midpoint.
            let get_midpoint = |route: &Route| {
                let (source, target) = (route.cell_at(tick.checked_sub(1)?)?, route.cell_at(tick)?);
                Some((source.x + target.x, source.y + target.y))
            };
            let is_edge = first_cell != second_cell;
            let has_conflict = !is_edge
                || first_cell.distance(second_cell) <= 2
                    && get_midpoint(first).is_some_and(|midpoint| get_midpoint(second) == Some(midpoint));
            has_conflict.then_some(Conflict { agents, tick, is_edge })
        };
        [first, second].into_iter().filter_map(|route| route.steps.iter().find_map(classify)).min_by_key(|it| it.tick)
    })
}
