//! The explicit graph of every reachable state at every phase of the obstacles, and the nodes that lead to the goal.
//!
//! A phase is a tick reduced by the world's periodicity, so the graph is finite, and without obstacles it has one node
//! per state. One breadth-first search records the edges, and one backward search marks the live nodes, in O(edges).

use rustc_hash::FxHashMap;

use super::CHARGE_INTERVAL;
use crate::base::tick::{NEVER, Tick};
use crate::grid::cell::Cell;
use crate::model::features::Features;
use crate::model::outcome::Limit;
use crate::rules::state::State;
use crate::rules::transition::{Rules, Transition};
use crate::search::budget::{Progress, SearchBudget};
use crate::search::state_map::PagedStateMap;
use crate::world::occupancy::schedule::Periodicity;

const EXPANSION_WORK: u64 = 32;
/// The first edge of a node that is not reachable.
const UNREACHED: u32 = 0;
/// Terminates a list of edges.
const NO_EDGE: u32 = u32::MAX;

/// The node of state `s` at phase `p` has the index `s * phase_count + p`. Phase 0 is the tick of departure.
pub(super) struct StateGraph<'a> {
    rules: &'a Rules<'a>,
    /// `None` if the dynamic obstacles are ignored. Its pre-period is at least the tick of departure.
    periodicity: Option<Periodicity>,
    phase_count: usize,
    pub states: Vec<State>,
    /// 1-based indexes in `states`.
    state_numbers: PagedStateMap<u32>,
    /// The same for the start states that no move leads to, which `state_numbers` cannot distinguish.
    start_numbers: FxHashMap<State, u32>,
    /// For each node, the head of the linked list of its incoming edges.
    first_edges: Vec<u32>,
    /// The source of each edge, and the next edge with the same target. Index 0 is unused.
    edges: Vec<(u32, u32)>,
    /// The nodes that are reachable, in breadth-first order, until the search for live nodes.
    queue: Vec<u32>,
    is_live: Vec<bool>,
}

/// A state at one phase that the agent can reach.
#[derive(Clone, Copy)]
pub(super) struct ReachedNode {
    /// The first tick with that phase.
    pub tick: Tick,
    /// Whether the phase repeats.
    pub is_periodic: bool,
    /// Whether the goal is reachable from it.
    pub is_live: bool,
    index: usize,
}

impl<'a> StateGraph<'a> {
    /// Returns the number of distinct ticks from the departure on.
    pub fn count_phases(rules: &Rules<'_>) -> Tick {
        let Periodicity { preperiod, period } = rules.world.periodicity();
        preperiod.saturating_sub(rules.trip.depart) + period
    }

    pub fn build(rules: &'a Rules<'a>, includes_obstacles: bool, budget: &mut SearchBudget<'_>) -> Result<Self, Limit> {
        let (trip, mut state_numbers) = (rules.trip, PagedStateMap::new(0));
        state_numbers.reset(rules.heading_count());
        let mut graph = Self {
            rules,
            periodicity: includes_obstacles.then(|| rules.world.periodicity().with_preperiod(trip.depart)),
            phase_count: if includes_obstacles { Self::count_phases(rules) as usize } else { 1 },
            states: Vec::new(),
            state_numbers,
            start_numbers: FxHashMap::default(),
            first_edges: Vec::new(),
            edges: vec![(0, NO_EDGE)],
            queue: Vec::new(),
            is_live: Vec::new(),
        };
        for start in rules.list_start_states() {
            if graph.find_occupied_tick(start.cell, trip.depart) > trip.depart {
                graph.insert_node(start, trip.depart);
            }
        }
        let (mut goals, mut expansion_count) = (Vec::new(), 0);
        while let Some(&node) = graph.queue.get(expansion_count) {
            let (state, phase) = (graph.states[node as usize / graph.phase_count], node as usize % graph.phase_count);
            goals.extend(graph.expand_node(node, state, trip.depart + phase as Tick).then_some(node));
            expansion_count += 1;
            if (expansion_count as u64).is_multiple_of(CHARGE_INTERVAL) {
                if graph.edges.len().max(graph.first_edges.len()) >= super::route_dag::MAX_EDGES {
                    return Err(Limit::Memory);
                }
                let progress = Progress::at(trip, state.cell, state.leg(), trip.depart);
                budget.charge_work(CHARGE_INTERVAL * EXPANSION_WORK, graph.bytes(), progress)?;
                budget.record_progress();
            }
        }
        graph.mark_live_nodes(goals);
        Ok(graph)
    }

    /// Iterates over the reachable phases of the state with `state_index`, in order.
    pub fn list_nodes(&self, state_index: usize) -> impl DoubleEndedIterator<Item = ReachedNode> + Clone {
        (0..self.phase_count).filter_map(move |phase| {
            let (index, tick) = (state_index * self.phase_count + phase, self.rules.trip.depart + phase as Tick);
            let is_periodic = self.periodicity.is_none_or(|periodicity| tick >= periodicity.preperiod);
            let node = ReachedNode { tick, is_periodic, is_live: self.is_live[index], index };
            (self.first_edges[index] != UNREACHED).then_some(node)
        })
    }

    pub fn has_live_predecessor(&self, node: ReachedNode) -> bool {
        list_sources(&self.edges, self.first_edges[node.index]).any(|source| self.is_live[source as usize])
    }

    /// Adds the edges from `node`, at which the agent is in `state` at `tick`. Returns whether the trip can end there.
    #[inline]
    fn expand_node(&mut self, node: u32, state: State, tick: Tick) -> bool {
        let (rules, until) = (self.rules, self.find_occupied_tick(state.cell, tick));
        let can_finish = until == NEVER || !rules.features.contains(Features::STAY);
        for visit in rules.list_visits(state).take_while(|visit| tick + visit.dwell < until) {
            // No stop is left after a goal state, so it is the last visit.
            if can_finish && rules.is_goal(visit.state) {
                return true;
            }
            if visit.dwell == 0 && rules.trip.agent.wait && self.phase_count > 1 && tick + 1 < until {
                self.insert_edge(node, state, tick + 1);
            }
            for exit in rules.legal_moves(state).iter() {
                let Transition { next, duration } = rules.apply_move(visit.state, exit);
                let entry_tick = tick + visit.dwell + duration;
                let has_conflict = || {
                    !rules.world.is_free(next.cell, entry_tick)
                        || rules.world.has_edge_conflict(state.cell, entry_tick - 1, exit)
                };
                if self.periodicity.is_none() || entry_tick <= until && !has_conflict() {
                    self.insert_edge(node, next, entry_tick);
                }
            }
        }
        false
    }

    #[inline]
    fn find_occupied_tick(&self, cell: Cell, tick: Tick) -> Tick {
        self.periodicity.map_or(NEVER, |_| self.rules.world.find_next_interval(cell, tick).first)
    }

    #[inline]
    fn insert_edge(&mut self, source: u32, state: State, tick: Tick) {
        let target = self.insert_node(state, tick);
        let next_edge = std::mem::replace(&mut self.first_edges[target], self.edges.len() as u32);
        self.edges.push((source, next_edge));
    }

    #[inline]
    fn insert_node(&mut self, state: State, tick: Tick) -> usize {
        let rules = self.rules;
        // A stop without dwell is served on entry, so the states before and after it are one.
        let state = rules.list_visits(state).next().map_or(state, |visit| visit.state);
        let follows_move = state.first_move().is_none()
            && state.heading().is_some_and(|heading| rules.trip.agent.directions().contains(heading));
        let number = match follows_move || !rules.is_heading_dependent() {
            true => self.state_numbers.get_mut(state),
            false => self.start_numbers.entry(state).or_default(),
        };
        if *number == 0 {
            self.states.push(state);
            self.first_edges.resize(self.states.len() * self.phase_count, UNREACHED);
            *number = self.states.len() as u32;
        }
        let phase = self.periodicity.map_or(0, |periodicity| periodicity.canonicalize_tick(tick) - rules.trip.depart);
        let node = (*number as usize - 1) * self.phase_count + phase as usize;
        if self.first_edges[node] == UNREACHED {
            self.first_edges[node] = NO_EDGE;
            self.queue.push(node as u32);
        }
        node
    }

    fn mark_live_nodes(&mut self, mut pending: Vec<u32>) {
        (self.queue, self.is_live) = (Vec::new(), vec![false; self.first_edges.len()]);
        pending.iter().for_each(|&goal| self.is_live[goal as usize] = true);
        while let Some(node) = pending.pop() {
            let sources = list_sources(&self.edges, self.first_edges[node as usize]);
            pending.extend(sources.filter(|&source| !std::mem::replace(&mut self.is_live[source as usize], true)));
        }
    }

    fn bytes(&self) -> usize {
        let node_bytes = size_of_val(&self.first_edges[..]) + size_of_val(&self.queue[..]);
        node_bytes + size_of_val(&self.edges[..]) + size_of_val(&self.states[..]) + self.state_numbers.bytes()
    }
}

/// Iterates over the sources in the linked list of `edges` that begins at `first_edge`.
fn list_sources(edges: &[(u32, u32)], first_edge: u32) -> impl Iterator<Item = u32> {
    std::iter::successors(edges.get(first_edge as usize), |&&(_, next)| edges.get(next as usize)).map(|edge| edge.0)
}
