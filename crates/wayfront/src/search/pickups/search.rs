//! A* over (node, inventory) on the [`PickupGraph`], with the [`TourBound`] as its heuristic.
//!
//! A successor is a hop to a key or an item that the agent lacks. A hop that passes another one is skipped, since the
//! search takes that one first. Time and memory are O(reachable inventories × nodes).

use std::collections::hash_map::Entry;

use rustc_hash::FxHashMap;

use super::graph::{Hop, Node, PairSearch, PickupGraph};
use super::tour::{TourBound, measure_node};
use crate::base::tick::Tick;
use crate::model::features::{Features, features};
use crate::model::outcome::Cause;
use crate::model::route::Route;
use crate::rules::state::State;
use crate::rules::task::Inventory;
use crate::rules::transition::Rules;
use crate::search::bucket_queue::BucketQueue;
use crate::search::budget::{EXPANSION_BATCH, Progress, SearchBudget};
use crate::search::dial::cell_graph::CellGraph;
use crate::search::failure::Failure;
use crate::search::route_builder::{PathNode, RouteBuilder};

pub(crate) const PICKUP_FEATURES: Features = CellGraph::FEATURES.union(features!(KEYS | ITEMS | ANY_GOAL));
/// The work of one expansion.
const EXPANSION_WORK: u64 = 512;

#[derive(Clone, Copy)]
struct SearchNode {
    graph_node: u32,
    inventory: Inventory,
    g_value: Tick,
    /// The index of the parent search node and of the hop from it.
    parent: Option<(u32, u32)>,
}

/// Returns `None` if the pickup graph would be too large. A `pair_search` requires that no gate is locked.
pub(crate) fn solve_pickups(
    rules: &Rules<'_>,
    pair_search: Option<&mut PairSearch<'_>>,
    budget: &mut SearchBudget<'_>,
) -> Result<Option<Route>, Failure> {
    let (trip, Some(task)) = (rules.trip, rules.task.as_deref()) else { return Ok(None) };
    let Some(graph) = PickupGraph::new(rules, task, pair_search, budget)? else { return Ok(None) };
    let walled_off = || Failure::Proved { leg: 0, cause: Cause::WalledOff { by_turns: false } };
    let mut bound = TourBound::new(&graph, task, &trip.goal).ok_or_else(walled_off)?;
    let distances: Vec<_> = (0..graph.nodes.len()).map(|index| measure_node(&graph, task, &trip.goal, index)).collect();
    // For each node, the hops that end on a pickup or a goal: the bits that they need, those that they grant, and their index.
    let list_successors = |node: &Node| {
        let hops = node.hops.clone().skip(1).map(|index| (graph.hops[index], index as u32));
        let hops = hops.map(|(hop, index)| (hop.required | hop.passed, &graph.nodes[hop.target as usize], index));
        hops.filter(|(_, target, _)| target.granted != 0 || target.is_goal)
            .map(|(needed, target, index)| (needed, target.granted, index))
            .collect()
    };
    let successors: Vec<Vec<(Inventory, Inventory, u32)>> = graph.nodes.iter().map(list_successors).collect();

    let (mut nodes, mut g_values, mut open_list) = (Vec::new(), FxHashMap::default(), BucketQueue::default());
    let mut generated: Vec<_> = (0..graph.start_count as u32)
        .map(|start| SearchNode {
            graph_node: start,
            inventory: graph.nodes[start as usize].granted,
            g_value: trip.depart,
            parent: None,
        })
        .collect();
    let mut f_value = 0;
    let goal_index = loop {
        for node in generated.drain(..) {
            match g_values.entry((node.graph_node, node.inventory)) {
                Entry::Occupied(known) if *known.get() <= node.g_value => continue,
                entry => _ = entry.insert_entry(node.g_value),
            }
            let Node { is_goal, granted, .. } = graph.nodes[node.graph_node as usize];
            let is_finished = is_goal && task.items & !node.inventory == 0;
            let h_value = if is_finished {
                0
            } else {
                bound.estimate_on_pickup(granted, &distances[node.graph_node as usize], node.inventory)
            };
            // The two forms of the bound are each admissible, but not consistent with each other.
            open_list.push((node.g_value + h_value).max(f_value), nodes.len() as u32);
            nodes.push(node);
        }
        let index;
        (f_value, index) = open_list.pop().ok_or_else(walled_off)?;
        budget.check_horizon(f_value)?;
        let SearchNode { graph_node, inventory, g_value, .. } = nodes[index as usize];
        let (cell, has_items) = (graph.nodes[graph_node as usize].cell, task.items & !inventory == 0);
        if has_items && graph.nodes[graph_node as usize].is_goal {
            break index;
        }
        if g_values[&(graph_node, inventory)] < g_value {
            continue;
        }
        for &(needed, granted, hop_index) in &successors[graph_node as usize] {
            if (needed & !inventory == 0) & (has_items | (granted & !inventory != 0))
                && let Hop { target, cost, .. } = graph.hops[hop_index as usize]
                && (granted & !inventory != 0 || graph.nodes[target as usize].is_goal)
            {
                generated.push(SearchNode {
                    graph_node: target,
                    inventory: inventory | granted,
                    g_value: g_value + cost,
                    parent: Some((index, hop_index)),
                });
            }
        }
        if budget.count_expansion() {
            let bytes = size_of_val(&nodes[..]) + 32 * g_values.len() + open_list.bytes() + bound.bytes();
            budget.charge_work(EXPANSION_BATCH * EXPANSION_WORK, bytes, Progress::at(trip, cell, 0, g_value))?;
        }
    };
    let (mut cells, mut node) = (Vec::new(), nodes[goal_index as usize]);
    while let Some((parent, hop_index)) = node.parent {
        cells.extend(graph.list_cells_reversed(hop_index as usize));
        node = nodes[parent as usize];
    }
    cells.reverse();
    let path = rules.follow_corners(State::at(graph.nodes[node.graph_node as usize].cell), trip.depart, &cells);
    let mut builder = RouteBuilder::new(trip, rules.features, budget.move_limit);
    builder.append(path.map(|(state, tick)| PathNode::new(state, tick)), 0)?;
    Ok(Some(builder.build()))
}
