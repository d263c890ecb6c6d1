//! Safe Interval Path Planning, with lazy edge evaluation. Phillips and Likhachev, "SIPP: Safe Interval Path Planning
//! for Dynamic Environments", ICRA 2011.
//!
//! It supports every rule. A node is a [`State`] with a safe interval of its cell. For an agent that may wait, the
//! earliest entry into an interval dominates every later one, so each is expanded once, however long it is.
//!
//! The open list holds unevaluated edges, and the occupancy is read only when one is popped. An edge is then requeued
//! for the next safe interval of its target. In a periodic world a node is dominated by one a whole number of periods
//! earlier, so the search terminates; [`period_skipping`](super::period_skipping) does the same before a late event.
//! Time and memory are O(states × safe intervals up to the end of the first period).

use std::collections::hash_map::Entry;

use rustc_hash::FxHashMap;

use super::bucket_queue::{BUCKET_COUNT, BucketQueue};
use super::budget::{EXPANSION_BATCH, Progress, SearchBudget};
use super::failure::Failure;
use super::heuristic::{Heuristic, LegTarget};
use super::period_skipping::QuietSpans;
use super::route_builder::{PathNode, RouteBuilder};
use super::state_map::PagedStateMap;
use super::wavefront::distances::LegDistances;
use crate::base::tick::{NEVER, Tick};
use crate::grid::direction::{Direction, Directions};
use crate::model::features::Features;
use crate::model::outcome::{Cause, Limit};
use crate::model::route::Route;
use crate::rules::state::State;
use crate::rules::transition::{Rules, Transition, Visit};
use crate::world::occupancy::schedule::Periodicity;

/// The work of one edge evaluation.
const EVALUATION_WORK: u64 = 64;
const NO_NODE: u32 = u32::MAX;
/// An edge that is delayed by more ticks than this keeps its place among ties. The first of those came the most direct
/// way, so the route waits instead of making a detour.
const SHORT_DELAY: Tick = 2;

#[derive(Clone, Copy)]
struct Node {
    state: State,
    /// The tick of entry.
    tick: Tick,
    /// The first tick after the safe interval, or [`NEVER`].
    safe_until: Tick,
    parent: u32,
}

/// The move from the node `parent`, after visits up to `leg`, that enters the neighbor toward `exit` at `tick`.
#[derive(Clone, Copy)]
struct LazyEdge {
    tick: Tick,
    h_value: Tick,
    parent: u32,
    leg: u16,
    exit: Direction,
}

/// The options of one search.
#[derive(Clone, Copy, Default)]
pub(crate) struct SippOptions<'a> {
    /// A lower bound on the arrival. Nodes with a smaller f-value tie, and are expanded greedily by h-value. That is
    /// fast when it succeeds and can be slow otherwise, so it suits a probe.
    pub min_arrival: Tick,
    /// The edge evaluations after which the search stops with [`Limit::Budget`].
    pub expansion_limit: Option<u64>,
    /// The static distances of each leg.
    pub distances: Option<&'a [LegDistances]>,
}

/// The buffers that are reused between searches.
#[derive(Default)]
pub(crate) struct Sipp {
    storage: Storage,
    targets: Vec<LegTarget>,
}

struct Storage {
    nodes: Vec<Node>,
    /// For each state, the best node in the safe interval that was reached first.
    first_nodes: PagedStateMap<u32>,
    /// The best node in each other safe interval, by index in `first_nodes` and interval key.
    other_nodes: FxHashMap<(usize, Tick), u32>,
    /// Keyed by f-value.
    open_list: BucketQueue<LazyEdge>,
    /// The edges whose f-value is at most `min_arrival`, keyed by h-value.
    greedy_list: BucketQueue<LazyEdge>,
}

impl Default for Storage {
    fn default() -> Self {
        let (nodes, other_nodes, open_list, greedy_list) = Default::default();
        Self { nodes, first_nodes: PagedStateMap::new(NO_NODE), other_nodes, open_list, greedy_list }
    }
}

impl Storage {
    fn reset(&mut self, heading_count: usize) {
        self.nodes.clear();
        self.first_nodes.reset(heading_count);
        if !self.other_nodes.is_empty() {
            // Clearing costs as much as the capacity, which one hard search would leave large for all later ones.
            let used_count = self.other_nodes.len();
            self.other_nodes.clear();
            self.other_nodes.shrink_to(used_count.max(1024));
        }
        self.open_list.clear();
        self.greedy_list.clear();
    }

    fn bytes(&self) -> usize {
        let queue_bytes = self.open_list.bytes() + self.greedy_list.bytes();
        size_of_val(&self.nodes[..]) + self.first_nodes.bytes() + 64 * self.other_nodes.len() + queue_bytes
    }
}

impl Sipp {
    pub fn solve(
        &mut self,
        rules: Rules<'_>,
        options: SippOptions<'_>,
        budget: &mut SearchBudget<'_>,
    ) -> Result<Route, Failure> {
        let periodicity = rules.world.periodicity();
        let mut quiet_spans = QuietSpans::new(rules.world, rules.trip, periodicity);
        loop {
            self.storage.reset(rules.heading_count());
            let search = Search {
                heuristic: Heuristic::new(&rules, &mut self.targets, options.distances, budget)?,
                storage: &mut self.storage,
                periodicity,
                quiet_spans: std::mem::take(&mut quiet_spans),
                may_wait: rules.trip.agent.wait,
                min_arrival: options.min_arrival,
                goal_node: None,
                furthest_leg: 0,
                extinction_tick: 0,
                rules: rules.clone(),
            };
            // If the route cannot spend the periods that were skipped, the search runs again and skips none.
            if let Some(route) = search.run(options.expansion_limit.unwrap_or(u64::MAX), budget)? {
                return Ok(route);
            }
        }
    }
}

struct Search<'a> {
    rules: Rules<'a>,
    heuristic: Heuristic<'a>,
    storage: &'a mut Storage,
    periodicity: Periodicity,
    quiet_spans: QuietSpans,
    may_wait: bool,
    min_arrival: Tick,
    /// The earliest arrival so far, and its node.
    goal_node: Option<(Tick, u32)>,
    furthest_leg: usize,
    /// The first tick at which no state found so far is safe, or [`NEVER`] if the agent can survive for ever.
    extinction_tick: Tick,
}

impl Search<'_> {
    fn run(mut self, expansion_limit: u64, budget: &mut SearchBudget<'_>) -> Result<Option<Route>, Failure> {
        let Rules { world, trip, .. } = self.rules;
        for state in self.rules.list_start_states() {
            let safe_until = world.find_next_interval(state.cell, trip.depart).first;
            if safe_until > trip.depart {
                self.expand(Node { state, tick: trip.depart, safe_until, parent: NO_NODE }, Directions::NONE);
            }
        }
        for _ in 0..expansion_limit {
            let greedy = self.storage.greedy_list.pop().map(|(_, edge)| (self.min_arrival, edge));
            let Some((f_value, edge)) = greedy.or_else(|| self.storage.open_list.pop()) else {
                return self.conclude(budget);
            };
            if self.goal_node.is_some_and(|(arrival, _)| arrival <= f_value) {
                return self.conclude(budget);
            }
            budget.check_horizon(f_value)?;
            self.evaluate_edge(edge, budget);
            if budget.count_expansion() {
                let cell = self.storage.nodes[edge.parent as usize].state.cell;
                let progress = Progress::at(trip, cell, edge.leg.into(), edge.tick);
                budget.charge_work(EXPANSION_BATCH * EVALUATION_WORK, self.storage.bytes(), progress)?;
            }
        }
        Err(Limit::Budget.into())
    }

    fn conclude(&mut self, budget: &SearchBudget<'_>) -> Result<Option<Route>, Failure> {
        let Some((arrival, goal_index)) = self.goal_node else {
            let cause = match (self.extinction_tick, self.periodicity) {
                (NEVER, Periodicity { preperiod, period }) => Cause::FixedPoint { preperiod, period },
                (tick, _) => Cause::NoSafeCell { tick },
            };
            return Err(Failure::Proved { leg: self.furthest_leg, cause });
        };
        budget.check_horizon(arrival)?;
        if self.quiet_spans.total_length() > 0 && self.close_skipped_gaps(goal_index).is_none() {
            return Ok(None);
        }
        let get_node = |index: u32| self.storage.nodes.get(index as usize);
        let path = std::iter::successors(get_node(goal_index), |node| get_node(node.parent));
        let mut builder = RouteBuilder::new(self.rules.trip, self.rules.features, budget.move_limit);
        builder.append_reversed(path.map(|node| PathNode::new(node.state, node.tick)), self.rules.trip.stops.len())?;
        Ok(Some(builder.build()))
    }

    /// Delays the ancestors of each lifted node on the path to `index`, back to one that can wait for it.
    fn close_skipped_gaps(&mut self, index: u32) -> Option<()> {
        let mut child = self.storage.nodes[index as usize];
        while let Some(node) = self.storage.nodes.get_mut(child.parent as usize) {
            let tick = self.quiet_spans.delay(node.tick, node.safe_until, child.tick)?;
            node.tick = (tick == node.tick || node.parent != NO_NODE).then_some(tick)?;
            child = *node;
        }
        Some(())
    }

    #[inline(always)]
    fn evaluate_edge(&mut self, edge: LazyEdge, budget: &mut SearchBudget<'_>) {
        let LazyEdge { tick, leg, exit, .. } = edge;
        if self.heuristic.is_pruned(leg.into(), tick + edge.h_value) {
            return;
        }
        let (world, parent) = (self.rules.world, self.storage.nodes[edge.parent as usize]);
        let state = self.rules.apply_move(parent.state.with_leg(leg.into()), exit).next;
        let state_index = self.storage.first_nodes.locate(state);
        if let Some(first) = self.storage.nodes.get(self.storage.first_nodes[state_index] as usize)
            && self.may_wait
            && (first.tick..first.safe_until).contains(&tick)
        {
            return self.requeue_edge(edge, parent, first.safe_until + 1);
        }
        let occupied = world.find_next_interval(state.cell, tick);
        let has_conflict =
            occupied.first > tick && world.has_exit_conflict(parent.state.cell, parent.safe_until, tick - 1, exit);
        // A crossing does not occupy the target, so the move can be retried one tick later.
        self.requeue_edge(edge, parent, if has_conflict { tick + 1 } else { occupied.last() + 1 });
        if occupied.first <= tick || has_conflict {
            return;
        }
        let node = Node { state, tick, safe_until: occupied.first, parent: edge.parent };
        if self.insert_if_not_dominated(state_index, node, budget) {
            // A parent that is safe for ever dominates every return to its state.
            let is_return_dominated = self.get_dominance_end(parent) == NEVER
                && !self.rules.is_heading_dependent()
                && parent.state.layer() == state.layer();
            self.expand(node, if is_return_dominated { exit.opposite().into() } else { Directions::NONE });
            if let Some(lifted_tick) =
                self.quiet_spans.lift(tick).filter(|_| node.safe_until - tick < self.periodicity.period)
            {
                self.extinction_tick = NEVER;
                self.push_edge(LazyEdge { tick: lifted_tick, ..edge }, true);
            }
        }
    }

    /// Pushes `edge` again for `tick`, if the agent can wait on `parent` until then and less than a period has passed.
    #[inline(always)]
    fn requeue_edge(&mut self, edge: LazyEdge, parent: Node, mut tick: Tick) {
        if tick > parent.safe_until || !self.may_wait {
            return;
        }
        let Periodicity { preperiod, period } = self.periodicity;
        let span = self.quiet_spans.find(tick);
        if tick > span.map_or(preperiod, |span| span.start) + period {
            let mut transitions = self.rules.list_transitions(parent.state, edge.exit);
            let transition = transitions.find(|transition| transition.next.leg() == usize::from(edge.leg));
            if transition.is_some_and(|transition| tick >= parent.tick + transition.duration + period) {
                let Some(span) = span else { return };
                tick = span.resume;
            }
        }
        self.push_edge(LazyEdge { tick, ..edge }, tick - edge.tick > SHORT_DELAY);
    }

    #[inline(always)]
    fn push_edge(&mut self, edge: LazyEdge, is_last_among_ties: bool) {
        let f_value = edge.tick + edge.h_value;
        if f_value <= self.min_arrival {
            self.storage.greedy_list.push(edge.h_value.min(BUCKET_COUNT as Tick - 1), edge);
        } else if is_last_among_ties {
            self.storage.open_list.push_last(f_value, edge);
        } else {
            self.storage.open_list.push(f_value, edge);
        }
    }

    /// Returns the first tick at which an entry into the state of `node` is no longer dominated by it.
    #[inline(always)]
    fn get_dominance_end(&self, node: Node) -> Tick {
        if self.may_wait { node.safe_until } else { node.tick + 1 }
    }

    /// Returns the duplicate-detection key of `node`: the last tick that it dominates, reduced modulo the period.
    #[inline(always)]
    fn compute_interval_key(&self, node: Node) -> Tick {
        match self.get_dominance_end(node) {
            NEVER => NEVER,
            end => self.get_periodicity_at(end - 1).canonicalize_tick(end - 1),
        }
    }

    /// Returns the periodicity of the quiet span of `tick`, or else that of the world.
    #[inline(always)]
    fn get_periodicity_at(&self, tick: Tick) -> Periodicity {
        self.quiet_spans
            .find(tick)
            .map_or(self.periodicity, |span| Periodicity { preperiod: span.start, ..self.periodicity })
    }

    /// Registers `node` as the next element of `nodes`, unless a known node dominates it.
    #[inline(always)]
    fn insert_if_not_dominated(&mut self, state_index: usize, node: Node, budget: &mut SearchBudget<'_>) -> bool {
        let (node_index, first_index) = (self.storage.nodes.len() as u32, self.storage.first_nodes[state_index]);
        if first_index == NO_NODE {
            budget.record_progress();
            self.storage.first_nodes[state_index] = node_index;
            return true;
        }
        let (key, end) = (self.compute_interval_key(node), self.get_dominance_end(node));
        let best_index = if self.compute_interval_key(self.storage.nodes[first_index as usize]) == key {
            &mut self.storage.first_nodes[state_index]
        } else {
            match self.storage.other_nodes.entry((state_index, key)) {
                Entry::Occupied(entry) => entry.into_mut(),
                Entry::Vacant(entry) => {
                    entry.insert(node_index);
                    return true;
                }
            }
        };
        let best = self.storage.nodes[*best_index as usize];
        // Equal keys mean that `shift` is a whole number of periods.
        let shift = end.checked_sub(if self.may_wait { best.safe_until } else { best.tick + 1 });
        let is_dominated = shift.is_some_and(|shift| {
            match self.quiet_spans.find(end - 1) {
                _ if shift == 0 => node.tick >= best.tick,
                // A node from before the span is never lifted, so it cannot stand for one that would be.
                Some(span) => best.tick >= span.start && node.tick >= best.tick + shift,
                None => node.tick >= best.tick.max(self.periodicity.preperiod) + shift,
            }
        });
        if !is_dominated {
            *best_index = node_index;
        } else if shift > Some(0) {
            self.extinction_tick = NEVER;
        }
        !is_dominated
    }

    #[inline(always)]
    fn expand(&mut self, node: Node, pruned_exits: Directions) {
        let node_index = self.storage.nodes.len() as u32;
        self.storage.nodes.push(node);
        self.extinction_tick = self.extinction_tick.max(self.get_dominance_end(node));
        if self.heuristic.may_be_on_target(node.state) {
            self.expand_with_visits(node_index);
        } else {
            self.push_moves(node_index, node.state, node.tick, node.safe_until, pruned_exits);
        }
    }

    #[inline(never)]
    fn expand_with_visits(&mut self, node_index: u32) {
        let node = self.storage.nodes[node_index as usize];
        if self.get_dominance_end(node) == NEVER {
            self.heuristic.record_safe_state(&self.rules, node.state, node.tick);
        }
        for Visit { state, dwell } in self.rules.list_visits(node.state) {
            let ready_tick = node.tick + dwell;
            self.extinction_tick = self.extinction_tick.max(node.safe_until.min(ready_tick + 1));
            if ready_tick >= node.safe_until {
                break;
            }
            self.furthest_leg = self.furthest_leg.max(state.leg());
            if self.rules.is_goal(state) && (node.safe_until == NEVER || !self.rules.features.contains(Features::STAY))
            {
                self.goal_node = self.goal_node.into_iter().chain([(ready_tick, node_index)]).min();
            }
            self.push_moves(node_index, state, ready_tick, node.safe_until, Directions::NONE);
        }
    }

    #[inline(always)]
    fn push_moves(&mut self, parent: u32, state: State, ready_tick: Tick, safe_until: Tick, pruned_exits: Directions) {
        // The straight move is pushed last, so that it is popped first.
        for exit in
            (self.rules.legal_moves(state) - pruned_exits).iter_until(state.heading().unwrap_or(Direction::East))
        {
            let Transition { next, duration } = self.rules.apply_move(state, exit);
            let tick = ready_tick + duration;
            self.extinction_tick = self.extinction_tick.max(tick.min(safe_until));
            if tick <= safe_until {
                let h_value = self.heuristic.estimate(next);
                self.push_edge(LazyEdge { tick, h_value, parent, leg: state.leg() as u16, exit }, false);
            }
        }
    }
}
