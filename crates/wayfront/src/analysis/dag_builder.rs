//! Builds the DAG of earliest routes by a forward pass over the time-expanded graph, in O(edges).
//!
//! Routes differ only in their cell at each tick, so each must be exactly one path. The actions on a cell therefore
//! have a canonical order: dwells, the turn and all but the last tick of the move are one edge, however long they take,
//! and waits come last. The agent serves as many stops as its time on the cell allows, which dominates serving fewer.

use std::cmp::Reverse;

use rustc_hash::FxHashMap;

use super::CHARGE_INTERVAL;
use super::occupancy_cache::OccupancyCache;
use super::pruning::Pruning;
use super::route_dag::{MAX_EDGES, Node, RouteDag, SOURCE};
use crate::base::tick::{NEVER, Tick};
use crate::grid::direction::{Direction, Directions};
use crate::model::features::{Features, features};
use crate::model::outcome::Limit;
use crate::rules::state::State;
use crate::rules::transition::{Rules, Visit};
use crate::search::bucket_queue::BucketQueue;
use crate::search::budget::SearchBudget;

const EDGE_WORK: u64 = 64;
/// The rules under which the state after a move does not depend on the heading before it, so that nodes need none.
const HEADING_MERGE_FEATURES: Features = features!(
    DYNAMIC
        | WAYPOINTS
        | EDGE_WEIGHTS
        | ONE_WAY_CELLS
        | HEADING_CONSTRAINTS
        | TURN_TIME
        | NO_WAIT
        | KEYS
        | ITEMS
        | ANY_GOAL
);
/// The rules under which every move takes one tick.
const UNIT_DURATION_FEATURES: Features = features!(
    DYNAMIC
        | WAYPOINTS
        | DIAGONAL
        | ONE_WAY_CELLS
        | HEADING_CONSTRAINTS
        | RUN_LIMITS
        | NO_WAIT
        | KEYS
        | ITEMS
        | ANY_GOAL
);

/// Identifies a node among those of one tick: an agent that can be on a neighbor at the next tick.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
struct NodeKey {
    state: State,
    /// The last tick at which it may leave, or [`NEVER`]. Staying longer is illegal, or serves a further stop.
    latest_departure: Tick,
    /// Empty at the end of the trip.
    exits: Directions,
}

struct DagBuilder<'a, P> {
    rules: &'a Rules<'a>,
    arrival: Tick,
    pruning: &'a P,
    occupancy: OccupancyCache<'a>,
    /// The target and the source of each edge, by the tick of its target.
    pending_edges: BucketQueue<(NodeKey, u32)>,
    /// Every tick up to this one is certain to have a node.
    last_certain_tick: Tick,
    /// A buffer of visits, each with the tick of the node that it leads to.
    candidates: Vec<(Tick, Visit)>,
}

/// Returns the DAG of the routes that end at `arrival`, which must be the earliest.
pub(super) fn build_dag(
    rules: &Rules<'_>,
    arrival: Tick,
    pruning: &impl Pruning,
    budget: &mut SearchBudget<'_>,
) -> Result<RouteDag, Limit> {
    let (occupancy, pending_edges, candidates) = (OccupancyCache::new(rules.world), BucketQueue::default(), Vec::new());
    let mut builder =
        DagBuilder { rules, arrival, pruning, occupancy, pending_edges, last_certain_tick: 0, candidates };
    let (depart, mut starts) = (rules.trip.depart, Vec::from_iter(rules.list_start_states()));
    starts.sort_unstable();
    for states in starts.chunk_by(|a, b| a.cell == b.cell) {
        builder.enter_cell(SOURCE, states, depart, rules.world.find_next_interval(states[0].cell, depart).first);
    }
    let (mut nodes, mut edges) = (vec![Node::source(depart)], Vec::new());
    let (mut now, mut node_indexes, pruning_bytes) = (0, FxHashMap::default(), pruning.bytes());
    while let Some((tick, (key, source))) = builder.pending_edges.pop() {
        if tick != std::mem::replace(&mut now, tick) {
            // Clearing takes time proportional to the capacity, which one wide tick would leave large.
            node_indexes.shrink_to(4 * node_indexes.len().max(64));
            node_indexes.clear();
        }
        let target = *node_indexes.entry(key).or_insert_with(|| {
            builder.expand_node(nodes.len() as u32, key, now);
            nodes.push(Node { tick, state: key.state });
            nodes.len() as u32 - 1
        });
        edges.push((source, target));
        if (edges.len() as u64).is_multiple_of(CHARGE_INTERVAL) {
            // Counting the nodes that are certain to follow rejects a wait that exceeds the memory limit at once.
            let node_count = nodes.len() as u64 + builder.last_certain_tick.saturating_sub(now);
            let table_bytes = pruning_bytes + builder.occupancy.bytes() + builder.pending_edges.bytes();
            let bytes = node_count * size_of::<Node>() as u64 + (size_of_val(&edges[..]) + table_bytes) as u64;
            let bytes = usize::try_from(bytes).ok().filter(|_| edges.len() < MAX_EDGES).ok_or(Limit::Memory)?;
            budget.charge_work(CHARGE_INTERVAL * EDGE_WORK, bytes, nodes[target as usize].progress(rules.trip))?;
        }
    }
    Ok(RouteDag::new(nodes, edges, arrival))
}

impl<P: Pruning> DagBuilder<'_, P> {
    /// Queues the edges from the node `source`: a move toward each exit, and a wait until some exit may be free.
    #[inline]
    fn expand_node(&mut self, source: u32, key: NodeKey, now: Tick) {
        let until = self.occupancy.find_next_interval(key.state.cell, now).first;
        let mut next_attempt = NEVER;
        for exit in key.exits.iter() {
            let next = self.rules.apply_move(key.state, exit).next;
            let Some(slack) = self.pruning.get_slack(next, now + 1) else { continue };
            let last_attempt = (now + slack).min(key.latest_departure).min(until - 1);
            if !self.pruning.admits(next, now + 1) {
                next_attempt = if now < last_attempt { now + 1 } else { next_attempt };
                continue;
            }
            let interval = self.occupancy.find_next_interval(next.cell, now);
            let is_occupied = interval.first <= now + 1;
            if !is_occupied && !self.occupancy.has_edge_conflict(key.state.cell, until, now, exit) {
                self.enter_cell(source, &[next], now + 1, interval.first);
            }
            let retry = if is_occupied { interval.last() } else { now + 1 };
            if retry <= last_attempt {
                next_attempt = next_attempt.min(retry);
                self.last_certain_tick = self.last_certain_tick.max(last_attempt.min(interval.first.saturating_sub(1)));
            }
        }
        if next_attempt < NEVER && self.pruning.admits(key.state, next_attempt) {
            self.pending_edges.push(next_attempt, (key, source));
        }
    }

    /// Queues the edges of an agent that enters a cell at `tick` in any of `states`. The cell is free before `until`.
    #[inline]
    fn enter_cell(&mut self, source: u32, states: &[State], tick: Tick, until: Tick) {
        let rules = self.rules;
        let is_safe = if rules.features.contains(Features::STAY) { until == NEVER } else { until > self.arrival };
        if is_safe && rules.trip.goal.bounding_box().contains(states[0].cell) {
            let mut visits = states.iter().flat_map(|&state| rules.list_visits(state));
            if let Some(Visit { state, .. }) =
                visits.find(|it| tick + it.dwell == self.arrival && rules.is_goal(it.state))
            {
                let key = NodeKey { state, latest_departure: 0, exits: Directions::NONE };
                self.pending_edges.push(self.arrival, (key, source));
            }
        }
        let mut remaining = states.iter().fold(Directions::NONE, |exits, &state| exits | rules.legal_moves(state));
        while let Some(exit) = remaining.first() {
            // One node serves for several exits of equal duration. With turn time most exits are pruned, so each is alone.
            let get_duration = |state, exit| rules.apply_move(state, exit).duration;
            let exits = match *states {
                [_] if rules.features.is_subset_of(UNIT_DURATION_FEATURES) => remaining,
                [state] if !rules.features.contains(Features::TURN_TIME) => {
                    remaining.iter().filter(|&it| get_duration(state, it) == get_duration(state, exit)).collect()
                }
                _ => Directions::from(exit),
            };
            remaining = remaining - exits;
            for &state in states.iter().filter(|&&state| states.len() == 1 || rules.legal_moves(state).contains(exit)) {
                let ready_tick = tick + get_duration(state, exit) - 1;
                self.candidates.extend(rules.list_visits(state).map(|visit| (ready_tick + visit.dwell, visit)));
            }
            if states.len() > 1 {
                self.deduplicate_candidates();
            }
            self.push_candidates(source, exits, tick, until);
        }
    }

    /// Sorts the candidates of several starts on one cell, and removes each whose routes another also has.
    fn deduplicate_candidates(&mut self) {
        self.candidates.sort_unstable_by_key(|&(tick, visit)| (tick, Reverse(visit.state.leg())));
        match self.rules.trip.agent.wait {
            true => self.candidates.dedup_by(|later, kept| later.1.state.leg() <= kept.1.state.leg()),
            // Candidates with different dwells ahead of them are stationary for different totals, so share no route.
            false => self.candidates.dedup_by_key(|&mut (tick, visit)| (tick, visit.dwell)),
        }
    }

    /// Drains the candidates, which are sorted by tick, and queues an edge for each that can still arrive in time.
    #[inline]
    fn push_candidates(&mut self, source: u32, exits: Directions, entry_tick: Tick, until: Tick) {
        let (rules, mut tick_limit) = (self.rules, NEVER);
        while let Some((tick, Visit { mut state, .. })) = self.candidates.pop() {
            let has_slack = |exit| self.pruning.get_slack(rules.apply_move(state, exit).next, tick + 1).is_some();
            // A node of all the exits at the entry tick has the slack that admitted the entry.
            let is_entry = tick == entry_tick && rules.features.is_subset_of(UNIT_DURATION_FEATURES);
            if tick < until.min(self.arrival) && (is_entry || exits.iter().any(has_slack)) {
                if rules.features.is_subset_of(HEADING_MERGE_FEATURES) {
                    state = state.with_pose(state.cell, Direction::North);
                }
                let latest_departure = if rules.trip.agent.wait { tick_limit } else { tick };
                self.pending_edges.push(tick, (NodeKey { state, latest_departure, exits }, source));
                tick_limit = tick.saturating_sub(1);
            }
        }
    }
}
