//! A* over [`State`], ignoring dynamic obstacles. Hart, Nilsson and Raphael, "A Formal Basis for the Heuristic
//! Determination of Minimum Cost Paths", IEEE SSC 1968.
//!
//! It supports every rule. It solves a static world, and in any other proves that a target is disconnected. The
//! heuristic is consistent, so a state is final when it is popped. Time and memory are O(reachable states).

use super::bucket_queue::BucketQueue;
use super::budget::{EXPANSION_BATCH, Progress, SearchBudget};
use super::failure::Failure;
use super::heuristic::{Heuristic, LegTarget};
use super::route_builder::{PathNode, RouteBuilder};
use super::state_map::PagedStateMap;
use crate::base::tick::{NEVER, Tick};
use crate::grid::direction::{Direction, Directions};
use crate::model::features::{Features, features};
use crate::model::outcome::Cause;
use crate::model::route::Route;
use crate::rules::state::State;
use crate::rules::transition::{Rules, Transition};

/// The work of one expansion.
const EXPANSION_WORK: u64 = 16;
/// The most states with a single successor that are expanded in a row without the open list.
const MAX_CORRIDOR_LENGTH: usize = 64;
/// Set in the g-value of a state that lies on an earliest route.
const OPTIMAL_FLAG: Tick = 1 << 63;
/// The rules under which a U-turn between stops never helps, and an earlier arrival on a cell dominates one with any
/// other heading once it has had time to turn around.
const HEADING_PRUNING_FEATURES: Features =
    features!(DYNAMIC | WAYPOINTS | EDGE_WEIGHTS | ONE_WAY_CELLS | TURN_TIME | NO_WAIT);
/// The rules under which only walls restrict the moves.
const WALLS_ONLY_FEATURES: Features = features!(DYNAMIC | WAYPOINTS | EDGE_WEIGHTS | TURN_TIME | NO_WAIT);

/// A state and the tick at which it is entered.
type Node = (State, Tick);

/// The buffers that are reused between searches.
pub(crate) struct AStar {
    g_values: PagedStateMap<Tick>,
    open_list: BucketQueue<Node>,
    targets: Vec<LegTarget>,
    /// The nodes from which the trip ends at the earliest arrival.
    goal_nodes: Vec<Node>,
}

impl Default for AStar {
    fn default() -> Self {
        Self {
            g_values: PagedStateMap::new(NEVER),
            open_list: BucketQueue::default(),
            targets: Vec::new(),
            goal_nodes: Vec::new(),
        }
    }
}

impl AStar {
    /// Returns the earliest arrival. With `includes_ties` it continues until every earliest route is known.
    pub fn find_arrival(
        &mut self,
        rules: &Rules<'_>,
        budget: &mut SearchBudget<'_>,
        includes_ties: bool,
    ) -> Result<Tick, Failure> {
        match (rules.is_heading_dependent(), rules.features.is_subset_of(WALLS_ONLY_FEATURES)) {
            (true, true) => Search::<true, true>::new(self, rules, budget)?.run(budget, includes_ties),
            (true, false) => Search::<true, false>::new(self, rules, budget)?.run(budget, includes_ties),
            (false, _) => Search::<false, false>::new(self, rules, budget)?.run(budget, includes_ties),
        }
    }

    pub fn solve(&mut self, rules: &Rules<'_>, budget: &mut SearchBudget<'_>) -> Result<Route, Failure> {
        self.find_arrival(rules, budget, rules.is_heading_dependent())?;
        let mut builder = RouteBuilder::new(rules.trip, rules.features, budget.move_limit);
        let to_path_node = |(state, tick)| PathNode::new(state, tick);
        if rules.is_heading_dependent() {
            self.mark_optimal_states(rules);
            builder.append(self.reconstruct_forward(rules).map(to_path_node), rules.trip.stops.len())?;
        } else {
            builder.append_reversed(self.reconstruct_backward(rules).map(to_path_node), rules.trip.stops.len())?;
        }
        Ok(builder.build())
    }

    /// The memory of the last search's states.
    pub fn bytes(&self) -> usize {
        self.g_values.bytes()
    }

    /// Flags every state that lies on an earliest route. Call it after a search that included ties.
    pub fn mark_optimal_states(&mut self, rules: &Rules<'_>) {
        let mut pending = self.goal_nodes.clone();
        while let Some((state, tick)) = pending.pop() {
            let g_value = self.g_values.get_mut(state);
            if *g_value == tick {
                *g_value |= OPTIMAL_FLAG;
                for next in rules.list_equivalents(state) {
                    self.for_each_parent(rules, (next, tick), |parent| pending.push(parent));
                }
            }
        }
    }

    /// Returns whether an earliest route enters `state` at `tick`. Requires [`Self::mark_optimal_states`].
    #[inline]
    pub fn is_optimal(&self, state: State, tick: Tick) -> bool {
        self.g_values.get(state) == tick | OPTIMAL_FLAG
    }

    /// Calls `visit` with each unflagged node that has a transition to `next` at exactly `next_tick`.
    #[inline]
    fn for_each_parent(&self, rules: &Rules<'_>, (next, next_tick): Node, mut visit: impl FnMut(Node)) {
        rules.for_each_predecessor_candidate(next, |state| {
            let tick = self.g_values.get(state);
            if tick < next_tick && rules.find_duration(state, next) == Some(next_tick - tick) {
                visit((state, tick));
            }
        });
    }

    /// Iterates over one earliest route from its end, continuing straight wherever the known g-values allow.
    fn reconstruct_backward(&self, rules: &Rules<'_>) -> impl Iterator<Item = Node> {
        std::iter::successors(self.goal_nodes.first().copied(), move |&(state, tick)| {
            rules.list_equivalents(state).find_map(|next| {
                let mut found = None;
                self.for_each_parent(rules, (next, tick), |parent| found = Some(parent));
                found
            })
        })
    }

    /// Iterates over the earliest route that goes straight wherever routes diverge. Requires the optimal flags.
    fn reconstruct_forward(&self, rules: &Rules<'_>) -> impl Iterator<Item = Node> {
        let find_successor = move |&(state, tick): &Node| {
            rules.legal_moves(state).iter_from(state.heading().unwrap_or(Direction::North)).find_map(|exit| {
                let successors = rules.list_transitions(state, exit).map(|step| (step.next, tick + step.duration));
                successors.filter(|&(next, next_tick)| self.is_optimal(next, next_tick)).last()
            })
        };
        let mut starts = rules.list_start_states().map(|state| (state, rules.trip.depart));
        let first = starts.find(|start| find_successor(start).is_some()).or(self.goal_nodes.first().copied());
        std::iter::successors(first, find_successor)
    }
}

/// One query, monomorphized on whether states have `HEADINGS` and whether `WALLS_ONLY` restrict the moves.
struct Search<'a, const HEADINGS: bool, const WALLS_ONLY: bool> {
    rules: Rules<'a>,
    heuristic: Heuristic<'a>,
    g_values: &'a mut PagedStateMap<Tick>,
    open_list: &'a mut BucketQueue<Node>,
    goal_nodes: &'a mut Vec<Node>,
    arrival: Tick,
    furthest_leg: usize,
    /// A state dominates any other heading on its cell that arrives more than this many ticks later.
    dominance_margin: Tick,
}

impl<'a, const HEADINGS: bool, const WALLS_ONLY: bool> Search<'a, HEADINGS, WALLS_ONLY> {
    fn new(
        AStar { g_values, open_list, targets, goal_nodes }: &'a mut AStar,
        rules: &Rules<'a>,
        budget: &mut SearchBudget<'_>,
    ) -> Result<Self, Failure> {
        g_values.reset(rules.heading_count());
        open_list.clear();
        goal_nodes.clear();
        let u_turn_ticks = rules.trip.agent.turn_duration(Direction::North, Direction::South);
        let dominance_margin = if rules.features.is_subset_of(HEADING_PRUNING_FEATURES) { u_turn_ticks } else { NEVER };
        let heuristic = Heuristic::new(rules, targets, None, budget)?;
        Ok(Self {
            rules: rules.clone(),
            heuristic,
            g_values,
            open_list,
            goal_nodes,
            arrival: NEVER,
            furthest_leg: 0,
            dominance_margin,
        })
    }

    fn run(mut self, budget: &mut SearchBudget<'_>, includes_ties: bool) -> Result<Tick, Failure> {
        let trip = self.rules.trip;
        if !HEADINGS {
            self.rules.list_start_states().for_each(|start| *self.g_values.get_mut(start) = trip.depart);
        }
        self.rules.list_start_states().for_each(|start| self.expand_with_visits(start, trip.depart));
        while let Some((f_value, (state, tick))) = self.open_list.pop() {
            if f_value >= self.arrival + Tick::from(includes_ties) {
                break;
            }
            budget.check_horizon(f_value)?;
            if *self.g_values.get_mut(state) < tick || self.heuristic.is_pruned(state.leg(), f_value) {
                continue;
            }
            if self.heuristic.may_be_on_target(state) {
                self.expand_with_visits(state, tick);
            } else {
                self.expand(state, self.list_useful_moves(state), tick);
            }
            if budget.count_expansion() {
                let bytes = self.g_values.bytes() + self.open_list.bytes();
                budget.charge_work(
                    EXPANSION_BATCH * EXPANSION_WORK,
                    bytes,
                    Progress::at(trip, state.cell, state.leg(), tick),
                )?;
                budget.record_progress();
            }
        }
        if self.arrival == NEVER {
            let by_turns = self
                .rules
                .features
                .intersects(Features::HEADING_CONSTRAINTS | Features::ONE_WAY_CELLS | Features::RUN_LIMITS);
            return Err(Failure::Proved { leg: self.furthest_leg, cause: Cause::WalledOff { by_turns } });
        }
        budget.check_horizon(self.arrival)?;
        Ok(self.arrival)
    }

    /// Returns the legal moves from a state that is on no target, without a U-turn where that cannot help.
    #[inline(always)]
    fn list_useful_moves(&self, state: State) -> Directions {
        let exits = if WALLS_ONLY { self.rules.neighbors(state.cell) } else { self.rules.legal_moves(state) };
        let u_turn = Directions::from(Direction::from_index(state.heading_index()).opposite());
        if WALLS_ONLY || self.dominance_margin < NEVER { exits - u_turn } else { exits }
    }

    #[inline(never)]
    fn expand_with_visits(&mut self, state: State, tick: Tick) {
        self.heuristic.record_safe_state(&self.rules, state, tick);
        for visit in self.rules.list_visits(state) {
            self.furthest_leg = self.furthest_leg.max(visit.state.leg());
            let ready_tick = tick + visit.dwell;
            if !self.rules.is_goal(visit.state) {
                self.expand(visit.state, self.rules.legal_moves(state), ready_tick);
            } else if ready_tick <= self.arrival {
                if ready_tick < std::mem::replace(&mut self.arrival, ready_tick) {
                    self.goal_nodes.clear();
                }
                self.goal_nodes.push((state, tick));
            }
        }
    }

    #[inline(always)]
    fn expand(&mut self, state: State, exits: Directions, tick: Tick) {
        // The straight move is pushed last, so that it is popped first.
        for exit in exits.iter_until(state.heading().unwrap_or(Direction::East)) {
            let Transition { next, duration } = self.rules.apply_move(state, exit);
            self.relax(next, tick + duration);
        }
    }

    /// Records `state` if `tick` improves it, and pushes it. A state with a single successor is expanded at once.
    #[inline(always)]
    fn relax(&mut self, mut state: State, mut tick: Tick) {
        for corridor_length in 0.. {
            let index = self.g_values.locate(state);
            if self.g_values[index] <= tick {
                return;
            }
            self.g_values[index] = tick;
            let other_headings = if HEADINGS { self.g_values.get_headings(index) } else { &[] };
            let dominates = |&other_tick: &Tick| other_tick + self.dominance_margin < tick;
            // Inside a corridor only the opposite heading can have been reached.
            if other_headings
                .get(Direction::from_index(state.heading_index()).opposite() as usize)
                .is_some_and(dominates)
            {
                return;
            }
            let exits = self.list_useful_moves(state);
            if exits.len() > 1 || corridor_length == MAX_CORRIDOR_LENGTH || self.heuristic.may_be_on_target(state) {
                if other_headings.iter().any(dominates) {
                    return;
                }
                break;
            }
            let Some(exit) = exits.first() else { return };
            let Transition { next, duration } = self.rules.apply_move(state, exit);
            (state, tick) = (next, tick + duration);
        }
        self.open_list.push(tick + self.heuristic.estimate(state), (state, tick));
    }
}
