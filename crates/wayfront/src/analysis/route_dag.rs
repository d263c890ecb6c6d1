//! The shortest-path DAG, which has exactly one path per earliest route: a multi-valued decision diagram (MDD).
//!
//! Nodes are in topological order, and successors are in compressed sparse rows. Dynamic programming counts the paths
//! with one big-integer addition per edge.

use num_bigint::BigUint;

use super::CHARGE_INTERVAL;
use crate::base::tick::{NEVER, Tick};
use crate::grid::cell::Cell;
use crate::model::outcome::Limit;
use crate::model::trip::Trip;
use crate::rules::state::State;
use crate::search::budget::{Progress, SearchBudget};

/// The node before departure, at which every path begins.
pub(super) const SOURCE: u32 = 0;
/// Whatever the budget, nodes and edges have 32-bit indexes.
pub(super) const MAX_EDGES: usize = 1 << 30;
const NO_SLOT: u32 = u32::MAX;
/// The work of one addition, besides one unit per word.
const ADDITION_WORK: u64 = 8;

/// The agent is in `state` at `tick`, and has been on its cell since the tick after the previous node.
#[derive(Clone, Copy, Debug)]
pub(super) struct Node {
    pub tick: Tick,
    pub state: State,
}

impl Node {
    pub fn source(depart: Tick) -> Self {
        Self { tick: depart.wrapping_sub(1), state: State::at(Cell::default()) }
    }

    /// The first tick on the cell of any node that follows.
    #[inline]
    pub fn next_tick(self) -> Tick {
        self.tick.wrapping_add(1)
    }

    pub fn progress(self, trip: &Trip) -> Progress {
        Progress::at(trip, self.state.cell, self.state.leg(), self.next_tick())
    }
}

/// Every node is on a path from the source to a sink.
#[derive(Clone, Debug)]
pub(super) struct RouteDag {
    /// Sorted by tick, which is a topological order.
    pub nodes: Vec<Node>,
    /// The successors of node `i` are `successors[offsets[i]..offsets[i + 1]]`.
    pub offsets: Vec<u32>,
    pub successors: Vec<u32>,
}

impl RouteDag {
    /// Keeps the nodes that lead to one at `arrival`. `nodes` and the targets of `edges` must be sorted by tick.
    pub fn new(mut nodes: Vec<Node>, mut edges: Vec<(u32, u32)>, arrival: Tick) -> Self {
        let mut is_live: Vec<bool> = nodes.iter().map(|node| node.tick == arrival).collect();
        edges.iter().rev().for_each(|&(from, to)| is_live[from as usize] |= is_live[to as usize]);
        edges.retain(|&(_, to)| is_live[to as usize]);

        let renumber =
            |live_count: &mut u32, &is_live| Some(std::mem::replace(live_count, *live_count + u32::from(is_live)));
        let new_indexes: Vec<u32> = is_live.iter().scan(0, renumber).collect();
        let mut is_live = is_live.into_iter();
        nodes.retain(|_| is_live.next() == Some(true));
        nodes.shrink_to_fit();

        // A counting sort: each offset starts at the end of its node's range, and is decremented as that fills.
        let (mut offsets, mut successors) = (vec![0_u32; nodes.len() + 1], vec![0; edges.len()]);
        edges.iter().for_each(|&(from, _)| offsets[new_indexes[from as usize] as usize] += 1);
        (1..offsets.len()).for_each(|node| offsets[node] += offsets[node - 1]);
        for (from, to) in edges {
            let offset = &mut offsets[new_indexes[from as usize] as usize];
            *offset -= 1;
            successors[*offset as usize] = new_indexes[to as usize];
        }
        // Waits come first, so that the first routes listed have few moves.
        for (cell, ends) in nodes.iter().map(|node| node.state.cell).zip(offsets.windows(2)) {
            successors[ends[0] as usize..ends[1] as usize].sort_by_key(|&next| nodes[next as usize].state.cell != cell);
        }
        Self { nodes, offsets, successors }
    }

    pub fn arrival(&self) -> Tick {
        self.nodes[self.nodes.len() - 1].tick
    }

    #[inline]
    pub fn successors(&self, node: u32) -> &[u32] {
        &self.successors[self.offsets[node as usize] as usize..self.offsets[node as usize + 1] as usize]
    }

    /// Calls `visit` with the source node and the target index of each edge.
    #[inline]
    pub fn for_each_edge(&self, mut visit: impl FnMut(Node, usize)) {
        for (index, &source) in (0..).zip(&self.nodes) {
            self.successors(index).iter().for_each(|&target| visit(source, target as usize));
        }
    }

    /// Returns, for each node, the first tick from which some path to it is on its cell.
    pub fn find_entry_ticks(&self) -> Vec<Tick> {
        let mut entry_ticks = vec![NEVER; self.nodes.len()];
        self.for_each_edge(|source, target| entry_ticks[target] = entry_ticks[target].min(source.next_tick()));
        entry_ticks
    }

    /// Iterates depth first over the paths, without [`SOURCE`], in memory proportional to one path.
    pub fn iter_paths<T>(&self, convert: impl Fn(&mut dyn Iterator<Item = Node>) -> T) -> impl Iterator<Item = T> {
        // Each entry is a node of the path, followed by its unvisited siblings.
        let mut branches = vec![self.successors(SOURCE)];
        std::iter::from_fn(move || {
            while let successors @ [_, ..] = self.successors(branches.last()?[0]) {
                branches.push(successors);
            }
            let path = convert(&mut branches.iter().map(|branch| self.nodes[branch[0] as usize]));
            while let Some(branch) = branches.pop() {
                if branch.len() > 1 {
                    branches.push(&branch[1..]);
                    break;
                }
            }
            Some(path)
        })
    }

    /// Returns the number of paths. Only the nodes of the current frontier hold a count, in slots that are reused.
    pub fn count_paths(&self, trip: &Trip, budget: &mut SearchBudget<'_>) -> Result<BigUint, Limit> {
        let (mut counts, mut free_slots, mut slots) =
            (vec![BigUint::from(1_u8)], Vec::new(), vec![NO_SLOT; self.nodes.len()]);
        slots[SOURCE as usize] = 0;
        let (mut total, mut work) = (BigUint::ZERO, 0);
        for (index, node) in (0..).zip(&self.nodes) {
            let (slot, successors) = (slots[index as usize], self.successors(index));
            let count = std::mem::take(&mut counts[slot as usize]);
            if successors.is_empty() {
                total += &count;
            }
            for &successor in successors {
                match &mut slots[successor as usize] {
                    slot @ &mut NO_SLOT => {
                        *slot = free_slots.pop().unwrap_or_else(|| {
                            counts.push(BigUint::ZERO);
                            counts.len() as u32 - 1
                        });
                        counts[*slot as usize].clone_from(&count);
                    }
                    slot => counts[*slot as usize] += &count,
                }
            }
            let word_count = count.bits() / 64;
            counts[slot as usize] = count;
            free_slots.push(slot);
            work += (ADDITION_WORK + word_count) * successors.len() as u64;
            if work >= CHARGE_INTERVAL * 64 {
                let bytes = self.bytes() + counts.len() * (size_of::<BigUint>() + 8 * word_count as usize);
                budget.charge_work(std::mem::take(&mut work), bytes, node.progress(trip))?;
            }
        }
        Ok(total)
    }

    pub fn bytes(&self) -> usize {
        size_of_val(&self.nodes[..]) + size_of_val(&self.offsets[..]) + size_of_val(&self.successors[..])
    }
}
