//! The choice of the agents that one iteration replans.
//!
//! Each heuristic is paired with each size to form an operator, and operators are sampled in proportion to their recent
//! gain per search. Ropke and Pisinger, "An Adaptive Large Neighborhood Search Heuristic for the Pickup and Delivery
//! Problem with Time Windows", Transportation Science 2006.

use crate::base::rng::SeededRng;
use crate::base::tick::Tick;
use crate::fleet::instance::{Instance, create_stationary_route};
use crate::fleet::tables::ReservationTable;
use crate::model::route::Step;

/// How a neighborhood grows from its first agent, which is a delayed one.
#[derive(Clone, Copy)]
enum Heuristic {
    /// By uniformly random agents.
    Random,
    /// By the agents that conflict with a member's solo route, delayed by less than the member is now.
    Blocking,
    /// By agents that a member follows closely.
    Following,
    /// By the last agents to visit a member's goal before it.
    GoalVisitors,
}

/// Each heuristic with each size of neighborhood.
const OPERATORS: [(Heuristic, usize); 17] = {
    let heuristics = [Heuristic::Random, Heuristic::Blocking, Heuristic::Following, Heuristic::GoalVisitors];
    let (mut operators, mut index) = ([(Heuristic::Random, 1); 17], 0);
    while index < 16 {
        operators[index] = (heuristics[index / 4], 2 << (index % 4));
        index += 1;
    }
    operators
};
/// The iterations between two updates of the weights.
const UPDATE_INTERVAL: u64 = 32;
/// The factor by which each update reduces the past gain and work.
const DECAY: f64 = 63.0 / 64.0;
/// Each operator is credited with this many searches at the mean rate, so that none is dropped for ever.
const PRIOR_SEARCHES: f64 = 64.0;

/// An index into [`OPERATORS`].
#[derive(Clone, Copy)]
pub(super) struct Operator(usize);

/// Exponentially decaying sums of each operator's gain and searches. Only exactly rounded arithmetic is used, so every
/// platform samples the same operators.
#[derive(Clone, Default)]
pub(super) struct OperatorWeights {
    gains: [f64; OPERATORS.len()],
    search_counts: [f64; OPERATORS.len()],
    cumulative_weights: [f64; OPERATORS.len()],
    pub record_count: u64,
}

impl OperatorWeights {
    pub fn new() -> Self {
        let mut weights = Self::default();
        weights.update();
        weights
    }

    pub fn sample(&self, rng: &mut SeededRng) -> Operator {
        let [partial_sums @ .., total] = &self.cumulative_weights;
        let target = total * f64::from(rng.next_bits()) / (1_u64 << 32) as f64;
        Operator(partial_sums.partition_point(|&sum| sum <= target))
    }

    pub fn record(&mut self, Operator(index): Operator, gain: Tick, search_count: u64) {
        self.gains[index] += gain as f64;
        self.search_counts[index] += search_count as f64;
        self.record_count += 1;
        if self.record_count.is_multiple_of(UPDATE_INTERVAL) {
            self.update();
        }
    }

    fn update(&mut self) {
        let mean_rate = (self.gains.iter().sum::<f64>() + 1.0) / (self.search_counts.iter().sum::<f64>() + 1.0);
        let mut total = 0.0;
        for (index, (_, size)) in OPERATORS.into_iter().enumerate() {
            let relative_rate =
                (self.gains[index] / mean_rate + PRIOR_SEARCHES) / (self.search_counts[index] + PRIOR_SEARCHES);
            total += relative_rate * relative_rate / size as f64;
            self.cumulative_weights[index] = total;
            self.gains[index] *= DECAY;
            self.search_counts[index] *= DECAY;
        }
    }
}

/// Samples neighborhoods from a `table` in which every agent has its route.
pub(super) struct NeighborhoodSampler<'a, T> {
    pub instance: &'a Instance,
    pub table: &'a T,
    pub rng: &'a mut SeededRng,
    pub iteration: u64,
}

impl<'a, T: ReservationTable> NeighborhoodSampler<'a, T> {
    /// Returns distinct agents in the order of replanning: a delayed one, and then the others in random order.
    pub fn sample(&mut self, Operator(index): Operator) -> Vec<usize> {
        let (heuristic, size) = OPERATORS[index];
        let (mut agents, mut candidates) = (Vec::with_capacity(size), Vec::new());
        agents.push(self.sample_delayed_agent());
        for _ in 0..2 * size {
            if agents.len() == size {
                break;
            }
            let member = agents[self.rng.sample_index(agents.len())];
            match heuristic {
                Heuristic::Random => candidates.push(self.rng.sample_index(self.instance.agent_count())),
                Heuristic::Blocking => self.list_blocking_agents(member, &mut candidates),
                Heuristic::Following => candidates.extend(self.sample_followed_agent(member)),
                Heuristic::GoalVisitors => self.list_goal_visitors(member, size, &mut candidates),
            }
            for agent in candidates.drain(..) {
                if agents.len() < size && !agents.contains(&agent) {
                    agents.push(agent);
                }
            }
        }
        self.rng.shuffle(&mut agents[1..]);
        agents
    }

    fn get_steps(&self, agent: usize) -> &'a [Step] {
        self.table.get_route(agent).map_or(&[], |route| route.steps())
    }

    fn get_delay(&self, agent: usize) -> Tick {
        let solo_arrival = self.instance.solo_routes[agent].arrival();
        self.table.get_route(agent).map_or(0, |route| route.arrival().saturating_sub(solo_arrival))
    }

    /// Returns the most delayed of some random agents, and samples 64 more while none is delayed. The tournament starts
    /// large, so that a brief refinement takes the worst delays, and shrinks to 2.
    fn sample_delayed_agent(&mut self) -> usize {
        let (mut best_delay, mut best_agent) = (0, 0);
        let round_count = (4 * self.instance.agent_count() as u64 / (16 + self.iteration)).max(2);
        for round in 1..round_count + 64 {
            let agent = self.rng.sample_index(self.instance.agent_count());
            if self.get_delay(agent) >= best_delay {
                (best_delay, best_agent) = (self.get_delay(agent), agent);
            }
            if best_delay > 0 && round >= round_count {
                break;
            }
        }
        best_agent
    }

    fn list_blocking_agents(&mut self, agent: usize, candidates: &mut Vec<usize>) {
        let delay = self.rng.sample_below(self.get_delay(agent).min(u32::MAX.into()) as u32);
        let conflicts = self.table.list_conflicts(&self.instance.solo_routes[agent], delay.into());
        candidates.extend(conflicts.filter_map(|conflict| conflict.agent).filter(|&other| other != agent));
        candidates.dedup();
        self.rng.shuffle(candidates);
    }

    fn list_goal_visitors(&mut self, agent: usize, max_count: usize, candidates: &mut Vec<usize>) {
        let Some(&Step { tick, cell }) = self.get_steps(agent).last() else { return };
        let route = create_stationary_route(cell, tick.saturating_sub(self.get_delay(agent)), tick);
        let conflicts = self.table.list_conflicts(&route, 0);
        candidates.extend(conflicts.filter_map(|conflict| conflict.agent).filter(|&other| other != agent));
        candidates.reverse();
        candidates.truncate(1 + self.rng.sample_index(max_count));
    }

    /// Tries a few random steps of `agent` for one whose cell another agent has occupied a tick or two before.
    fn sample_followed_agent(&mut self, agent: usize) -> Option<usize> {
        let steps = self.get_steps(agent);
        (0..8).find_map(|_| {
            let Step { tick, cell } = steps[self.rng.sample_index(steps.len())];
            let earlier_tick = tick.saturating_sub(1 + Tick::from(self.rng.sample_below(2)));
            self.table.find_occupant(cell, earlier_tick).filter(|&other| other != agent)
        })
    }
}
