//! The map contracted to its starts, goals, keys, items and locked gates.
//!
//! One flood per node, or one search per pair, finds the *segments* that join the nodes. A multi-criteria Dijkstra search
//! over those then finds the *hops* from each node to every other: the paths that are Pareto-optimal in cost and in required keys.

use std::cmp::Reverse;
use std::collections::BinaryHeap;
use std::ops::Range;

use rustc_hash::FxHashMap;

use crate::base::tick::{NEVER, Tick};
use crate::grid::cell::Cell;
use crate::model::outcome::Limit;
use crate::model::place::Place;
use crate::model::route::Route;
use crate::rules::task::{Inventory, Task};
use crate::rules::transition::Rules;
use crate::search::budget::SearchBudget;
use crate::search::dial::cell_graph::CellGraph;
use crate::search::dial::search::{DialSearch, Graph, Termination};

/// Past these sizes the graph is not built, and the general engines search without it.
const MAX_NODE_COUNT: usize = 256;
const MAX_FLOODED_CELLS: usize = 1 << 28;
const MAX_HOP_COUNT: usize = 1 << 18;
/// The clamped distance of the bounds, which also stands for "unreachable". No sum over a tree of 33 nodes overflows.
pub(super) const MAX_DISTANCE: i32 = 1 << 24;
const NO_HOP: u32 = u32::MAX;

/// Returns a shortest route between two cells, if there is one. It departs at tick 0, and its reverse is shortest too.
pub(crate) type PairSearch<'a> = dyn FnMut(Cell, Cell, &mut SearchBudget<'_>) -> Result<Option<Route>, Limit> + 'a;

pub(super) struct Node {
    pub cell: Cell,
    pub granted: Inventory,
    required: Inventory,
    pub is_goal: bool,
    segments: Vec<Segment>,
    /// The hops that begin here, in order of cost. Empty for a node that is only a gate.
    pub hops: Range<usize>,
}

struct Segment {
    target: usize,
    cost: Tick,
    /// The cells entered, in [`PickupGraph::segment_cells`], last first.
    cells: Range<usize>,
}

#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub(super) struct Hop {
    pub cost: Tick,
    pub target: u32,
    /// The keys of the gates on the path.
    pub required: Inventory,
    /// The keys and items on the path, before its target.
    pub passed: Inventory,
    /// The hop that is this one without its last segment.
    prefix: u32,
}

pub(super) struct PickupGraph {
    /// The distinct start cells come first.
    pub nodes: Vec<Node>,
    pub start_count: usize,
    pub hops: Vec<Hop>,
    segment_cells: Vec<Cell>,
}

/// A graph in which a path ends at the first node of the pickup graph that it enters.
struct SegmentGraph<'a> {
    cells: CellGraph<'a>,
    is_node: &'a [bool],
    source: u32,
}

impl Graph for SegmentGraph<'_> {
    fn node_count(&self) -> usize {
        self.cells.node_count()
    }

    fn max_degree(&self) -> usize {
        self.cells.max_degree()
    }

    fn weight_bounds(&self) -> (Tick, Tick) {
        self.cells.weight_bounds()
    }

    #[inline(always)]
    fn for_each_edge(&self, node: u32, relax: impl FnMut(u32, Tick)) {
        if !self.is_node[node as usize] || node == self.source {
            self.cells.for_each_edge(node, relax);
        }
    }
}

impl PickupGraph {
    /// Returns `None` if the graph would be too large. It ignores every rule but walls, move durations and keys.
    pub fn new(
        rules: &Rules<'_>,
        task: &Task<'_>,
        pair_search: Option<&mut PairSearch<'_>>,
        budget: &mut SearchBudget<'_>,
    ) -> Result<Option<Self>, Limit> {
        let (trip, cells) = (rules.trip, CellGraph::new(rules.world, &rules.trip.agent));
        let (mut nodes, mut known_cells) = (Vec::new(), FxHashMap::default());
        let other_cells = task
            .places
            .iter()
            .copied()
            .chain([&trip.goal])
            .chain(task.locked_places.iter().copied())
            .flat_map(Place::cells);
        let mut start_count = 0;
        for (index, cell) in trip.starts.iter().map(|start| start.cell).chain(other_cells).enumerate() {
            if known_cells.insert(cell, ()).is_none() {
                let (granted, required, is_goal) =
                    (task.granted_at(cell), task.required_at(cell), trip.goal.contains(cell));
                nodes.push(Node { cell, granted, required, is_goal, segments: Vec::new(), hops: 0..0 });
                start_count += usize::from(index < trip.starts.len());
            }
            if nodes.len() > MAX_NODE_COUNT || nodes.len() * cells.node_count() > MAX_FLOODED_CELLS {
                return Ok(None);
            }
        }
        let mut graph = Self { nodes, start_count, hops: Vec::new(), segment_cells: Vec::new() };
        match pair_search {
            Some(pair_search) => graph.join_pairs(pair_search, budget)?,
            None if graph.find_segments(cells, budget)? => {}
            None => return Ok(None),
        }
        for source in 0..graph.nodes.len() {
            if (source < start_count || graph.nodes[source].granted != 0) && !graph.find_hops(source) {
                return Ok(None);
            }
        }
        Ok(Some(graph))
    }

    fn join_pairs(&mut self, pair_search: &mut PairSearch<'_>, budget: &mut SearchBudget<'_>) -> Result<(), Limit> {
        for (first, second) in (0..self.nodes.len()).flat_map(|second| (0..second).map(move |first| (first, second))) {
            let Some(route) = pair_search(self.nodes[first].cell, self.nodes[second].cell, budget)? else { continue };
            let (cells, first_index) = (route.steps().iter().map(|step| step.cell), self.segment_cells.len());
            // Each segment lists its cells last first, and omits its source.
            self.segment_cells.extend(cells.clone().skip(1).rev().chain(cells.take(route.steps().len() - 1)));
            let (cost, middle_index) = (route.arrival(), first_index + route.steps().len() - 1);
            self.nodes[first].segments.push(Segment { target: second, cost, cells: first_index..middle_index });
            let cells = middle_index..self.segment_cells.len();
            self.nodes[second].segments.push(Segment { target: first, cost, cells });
        }
        Ok(())
    }

    /// Returns `false` if a cost overflows.
    fn find_segments(&mut self, cells: CellGraph<'_>, budget: &mut SearchBudget<'_>) -> Result<bool, Limit> {
        let cell_nodes: Vec<u32> = self.nodes.iter().map(|node| cells.get_node(node.cell)).collect();
        let (mut is_node, mut search) = (vec![false; cells.node_count()], DialSearch::<u32>::default());
        cell_nodes.iter().for_each(|&node| is_node[node as usize] = true);
        for (node, &source) in self.nodes.iter_mut().zip(&cell_nodes) {
            let graph = SegmentGraph { cells, is_node: &is_node, source };
            if search.flood(&graph, std::iter::once(source), NEVER, budget)? == Termination::Overflow {
                return Ok(false);
            }
            for (target, &end) in cell_nodes.iter().enumerate().filter(|&(_, &end)| end != source) {
                let Some(cost) = search.tree.get_cost(end) else { continue };
                let (first_index, path) = (self.segment_cells.len(), search.tree.list_ancestors(end));
                self.segment_cells.extend(path.take_while(|&step| step != source).map(|step| cells.get_cell(step)));
                node.segments.push(Segment { target, cost, cells: first_index..self.segment_cells.len() });
            }
        }
        Ok(true)
    }

    /// Returns `false` if there are too many hops.
    fn find_hops(&mut self, source: usize) -> bool {
        let first_index = self.hops.len();
        // For each node, the key sets of the hops to it so far. None of those costs more than a later one.
        let mut key_sets: Vec<Vec<Inventory>> = vec![Vec::new(); self.nodes.len()];
        // For each node, the cheapest hop to it that has been pushed, which prunes most of a clique's edges.
        let mut cheapest = vec![(NEVER, 0); self.nodes.len()];
        let mut open_list =
            BinaryHeap::from([Reverse(Hop { cost: 0, target: source as u32, required: 0, passed: 0, prefix: NO_HOP })]);
        while let Some(Reverse(hop)) = open_list.pop() {
            let (node, known_sets) = (&self.nodes[hop.target as usize], &mut key_sets[hop.target as usize]);
            if known_sets.iter().any(|keys| keys & !hop.required == 0) {
                continue;
            }
            known_sets.push(hop.required);
            for &Segment { target, cost, .. } in &node.segments {
                let (cost, required) = (hop.cost + cost, hop.required | self.nodes[target].required);
                if cheapest[target].0 > cost || cheapest[target].1 & !required != 0 {
                    cheapest[target] = cheapest[target].min((cost, required));
                    let (passed, prefix) = (hop.passed | node.granted, self.hops.len() as u32);
                    open_list.push(Reverse(Hop { cost, target: target as u32, required, passed, prefix }));
                }
            }
            self.hops.push(hop);
            if self.hops.len() + open_list.len() > MAX_HOP_COUNT {
                return false;
            }
        }
        self.nodes[source].hops = first_index..self.hops.len();
        true
    }

    /// Iterates over the cells that the hop with `index` enters, last first.
    pub fn list_cells_reversed(&self, index: usize) -> impl Iterator<Item = Cell> {
        let hops = std::iter::successors(self.hops.get(index), |hop| self.hops.get(hop.prefix as usize));
        let segments = hops.filter_map(|hop| {
            let source = &self.nodes[self.hops.get(hop.prefix as usize)?.target as usize];
            source.segments.iter().find(|segment| segment.target == hop.target as usize)
        });
        segments.flat_map(|segment| self.segment_cells[segment.cells.clone()].iter().copied())
    }

    /// Iterates over the hops that begin at the node with `index`.
    pub fn list_hops(&self, index: usize) -> impl Iterator<Item = (&Hop, &Node)> + Clone {
        self.hops[self.nodes[index].hops.clone()].iter().map(|hop| (hop, &self.nodes[hop.target as usize]))
    }
}
