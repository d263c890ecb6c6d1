//! The cost-to-go of each state without dynamic obstacles, by Dijkstra's algorithm in both directions, in O(states).
//!
//! The forward search finds which inventories and run lengths occur, and so the goal states. The backward search is then
//! confined to the states whose two distances sum to at most the duration of the trip.

use super::CHARGE_INTERVAL;
use crate::base::tick::{NEVER, Tick};
use crate::grid::rect::Rect;
use crate::model::agent::Metric;
use crate::model::outcome::Limit;
use crate::rules::state::State;
use crate::rules::transition::{Rules, Transition};
use crate::search::bucket_queue::BucketQueue;
use crate::search::budget::{Progress, SearchBudget};
use crate::search::state_map::PagedStateMap;

const EXPANSION_WORK: u64 = 64;

pub(super) struct CostToGo(PagedStateMap<Tick>);

impl CostToGo {
    /// Omits the states that no trip of at most `max_duration` ticks can pass.
    pub fn compute(rules: &Rules<'_>, max_duration: Tick, budget: &mut SearchBudget<'_>) -> Result<Self, Limit> {
        let (trip, metric) = (rules.trip, Metric::new(&rules.trip.agent));
        // For each leg, the bounding box of its target and a lower bound on the ticks from there on.
        let mut targets = Vec::from_iter(trip.targets().map(|target| (target.bounding_box(), 0)));
        for leg in (0..trip.stops.len()).rev() {
            let (next_target, remaining_ticks) = targets[leg + 1];
            targets[leg].1 = trip.dwell(leg) + metric.min_duration(targets[leg].0, next_target) + remaining_ticks;
        }
        let (mut forward, mut backward) = (Dijkstra::new(rules), Dijkstra::new(rules));
        let mut expand = |forward: &mut Dijkstra, state: State, elapsed: Tick| {
            if let Some(visit) = rules.list_visits(state).find(|visit| rules.is_goal(visit.state)) {
                // Only a move leads to a state in the table, and a start may share its entry with another heading.
                backward.relax_if(elapsed > 0, state, visit.dwell);
            }
            for exit in rules.legal_moves(state).iter() {
                for Transition { next, duration } in rules.list_transitions(state, exit) {
                    let (target, remaining_ticks) = targets[next.leg()];
                    let heuristic = metric.min_duration(Rect::from_cell(next.cell), target) + remaining_ticks;
                    forward.relax_if(elapsed + duration + heuristic <= max_duration, next, elapsed + duration);
                }
            }
        };
        rules.list_start_states().for_each(|start| expand(&mut forward, start, 0));
        forward.run(rules, 0, budget, expand)?;
        backward.run(rules, forward.costs.bytes(), budget, |backward, state, cost| {
            for next in rules.list_equivalents(state) {
                rules.for_each_predecessor_candidate(next, |previous| {
                    let elapsed = forward.costs.get(previous);
                    if elapsed + cost < max_duration
                        && let Some(duration) = rules.find_duration(previous, next)
                    {
                        backward.relax_if(elapsed + duration + cost <= max_duration, previous, duration + cost);
                    }
                });
            }
        })?;
        Ok(Self(backward.costs))
    }

    /// Returns the least ticks from entering `state` to the end of the trip, if it can end.
    #[inline(always)]
    pub fn get(&self, state: State) -> Option<Tick> {
        Some(self.0.get(state)).filter(|&ticks| ticks < NEVER)
    }

    pub fn bytes(&self) -> usize {
        self.0.bytes()
    }
}

struct Dijkstra {
    costs: PagedStateMap<Tick>,
    open_list: BucketQueue<State>,
}

impl Dijkstra {
    fn new(rules: &Rules<'_>) -> Self {
        let mut costs = PagedStateMap::new(NEVER);
        costs.reset(rules.heading_count());
        Self { costs, open_list: BucketQueue::default() }
    }

    #[inline(always)]
    fn relax_if(&mut self, is_within_bound: bool, state: State, cost: Tick) {
        if is_within_bound && cost < *self.costs.get_mut(state) {
            *self.costs.get_mut(state) = cost;
            self.open_list.push(cost, state);
        }
    }

    /// Calls `expand` once with each state and its final cost. Other tables take `other_bytes`.
    fn run(
        &mut self,
        rules: &Rules<'_>,
        other_bytes: usize,
        budget: &mut SearchBudget<'_>,
        mut expand: impl FnMut(&mut Self, State, Tick),
    ) -> Result<(), Limit> {
        let mut pop_count = 0;
        while let Some((cost, state)) = self.open_list.pop() {
            if self.costs.get(state) == cost {
                expand(self, state, cost);
            }
            pop_count += 1;
            if pop_count % CHARGE_INTERVAL == 0 {
                let bytes = other_bytes + self.costs.bytes() + self.open_list.bytes();
                let progress = Progress::at(rules.trip, state.cell, state.leg(), rules.trip.depart);
                budget.charge_work(CHARGE_INTERVAL * EXPANSION_WORK, bytes, progress)?;
                budget.record_progress();
            }
        }
        Ok(())
    }
}
