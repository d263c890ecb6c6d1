//! Reads the DAG of earliest routes off exact [`ReachabilityPlanes`], in one forward pass of O(edges).
//!
//! Every successor that is in the planes is on an earliest route, and each edge takes one tick. So this needs none of
//! the occupancy lookups, queues and backward pruning of the [general builder](super::dag_builder).

use super::reachability_planes::ReachabilityPlanes;
use super::route_dag::{MAX_EDGES, Node, RouteDag};
use crate::base::tick::Tick;
use crate::grid::direction::Directions;
use crate::model::features::{Features, features};
use crate::model::outcome::Limit;
use crate::rules::state::State;
use crate::rules::transition::Rules;
use crate::search::budget::SearchBudget;
use crate::search::state_map::PagedStateMap;

/// The rules under which the planes are exact.
pub(super) const SUPPORTED_FEATURES: Features =
    features!(BLIZZARDS | MULTIPLE_STARTS | STOPS | MULTI_CELL_TARGETS | STAY);
const NODE_WORK: u64 = 16;

pub(super) fn read_dag(
    rules: &Rules<'_>,
    arrival: Tick,
    planes: &ReachabilityPlanes,
    budget: &mut SearchBudget<'_>,
) -> Result<RouteDag, Limit> {
    let (depart, plane_bytes) = (rules.trip.depart, planes.bytes());
    let mut dag = RouteDag { nodes: vec![Node::source(depart)], offsets: vec![0], successors: Vec::new() };
    let node_indexes = &mut PagedStateMap::new(0);
    for start in rules.list_start_states().filter(|&start| planes.contains(start, depart)) {
        insert_node(rules, &mut dag.nodes, node_indexes, start, depart, 1);
    }
    dag.successors.extend(1..dag.nodes.len() as u32);
    for tick in depart + 1..=arrival {
        let level = dag.offsets.len()..dag.nodes.len();
        for index in level.clone() {
            let state = dag.nodes[index].state;
            let contains = planes.get_membership_test(state.leg(), tick);
            dag.offsets.push(dag.successors.len() as u32);
            if contains(state.cell) {
                let successor = insert_node(rules, &mut dag.nodes, node_indexes, state, tick, level.end);
                dag.successors.push(successor);
            }
            for exit in Directions::from_fn(|exit| contains(state.cell.step(exit))).iter() {
                let successor = insert_node(
                    rules,
                    &mut dag.nodes,
                    node_indexes,
                    rules.apply_move(state, exit).next,
                    tick,
                    level.end,
                );
                dag.successors.push(successor);
            }
        }
        if dag.successors.len() >= MAX_EDGES {
            return Err(Limit::Memory);
        }
        let progress = dag.nodes[level.start].progress(rules.trip);
        budget.charge_work(NODE_WORK * level.len() as u64, plane_bytes + dag.bytes(), progress)?;
    }
    dag.offsets.resize(dag.nodes.len() + 1, dag.successors.len() as u32);
    Ok(dag)
}

/// Returns the index of the node of `state` at `tick`, and creates it if needed. `node_indexes` has the last node of each
/// state, which is at `tick` if its index is at least `level_start`.
#[inline(always)]
fn insert_node(
    rules: &Rules<'_>,
    nodes: &mut Vec<Node>,
    node_indexes: &mut PagedStateMap<u32>,
    state: State,
    tick: Tick,
    level_start: usize,
) -> u32 {
    let state = rules.list_visits(state).next().map_or(state, |visit| visit.state);
    let index = node_indexes.get_mut(state);
    if (*index as usize) < level_start {
        *index = nodes.len() as u32;
        nodes.push(Node { tick, state });
    }
    *index
}
