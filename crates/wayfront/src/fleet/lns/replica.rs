//! One thread's copy of the plan, and the destroy and repair steps on it.

use std::sync::Arc;

use super::neighborhood::{NeighborhoodSampler, Operator, OperatorWeights};
use crate::base::rng::SeededRng;
use crate::base::tick::Tick;
use crate::fleet::instance::{Instance, is_staying};
use crate::fleet::tables::ReservationTable;
use crate::model::route::Route;

/// Routes by agent.
pub(super) type Assignment = Vec<(usize, Arc<Route>)>;

/// The result of one iteration.
pub(super) struct Proposal {
    pub operator: Operator,
    pub search_count: u64,
    /// The decrease in the sum of arrivals of the plan that it was made for.
    pub gain: Tick,
    /// The routes that it changes: none if the repair failed.
    pub changes: Assignment,
}

#[derive(Clone)]
pub(super) struct Replica<'a, T> {
    pub instance: &'a Instance,
    /// Between iterations it has the route of every agent.
    pub table: T,
    pub weights: OperatorWeights,
    pub cost: u128,
    pub horizon: Tick,
}

impl<T: ReservationTable> Replica<'_, T> {
    /// Replans one neighborhood, and keeps the result unless it costs more. Also returns the routes that it replaced.
    pub fn propose(&mut self, rng: &mut SeededRng) -> (Proposal, Assignment) {
        let operator = self.weights.sample(rng);
        let (instance, iteration) = (self.instance, self.weights.record_count);
        let agents = NeighborhoodSampler { instance, table: &self.table, rng, iteration }.sample(operator);
        let mut replaced = self.remove_routes(agents.iter().copied());
        let get_min_arrival = |(agent, route): &(usize, Arc<Route>)| self.get_min_arrival(*agent).min(route.arrival());
        let min_arrivals: Vec<Tick> = replaced.iter().map(get_min_arrival).collect();
        // The total delay that the new routes may have.
        let mut slack = sum_arrivals(&replaced) - min_arrivals.iter().sum::<Tick>();
        let mut proposal = Proposal { operator, search_count: 0, gain: 0, changes: Vec::with_capacity(agents.len()) };
        for (&agent, min_arrival) in agents.iter().zip(min_arrivals) {
            let max_arrival = (min_arrival + slack).min(self.horizon);
            proposal.search_count += 1;
            let Ok(route) = self.table.find_route(self.instance, agent, max_arrival, rng) else {
                self.remove_routes(proposal.changes.drain(..).map(|(agent, _)| agent));
                replaced.drain(..).for_each(|(agent, route)| self.table.insert(agent, route));
                return (proposal, replaced);
            };
            slack = slack + min_arrival - route.arrival();
            self.table.insert(agent, Arc::clone(&route));
            proposal.changes.push((agent, route));
        }
        proposal.gain = slack;
        self.cost -= u128::from(slack);
        let changed_pairs = proposal.changes.into_iter().zip(replaced).filter(|(new, old)| new != old);
        (proposal.changes, replaced) = changed_pairs.unzip();
        (proposal, replaced)
    }

    /// Makes `changes`, which were proposed for an earlier plan, unless they now conflict or cost more.
    pub fn apply(&mut self, changes: &Assignment) {
        let current_cost =
            changes.iter().filter_map(|(agent, _)| self.table.get_route(*agent)).map(|it| it.arrival()).sum();
        let Some(gain) = Tick::checked_sub(current_cost, sum_arrivals(changes)) else { return };
        let replaced = self.remove_routes(changes.iter().map(|(agent, _)| *agent));
        // The new routes do not conflict with each other.
        let is_legal = changes.iter().all(|(_, route)| self.table.is_conflict_free(route));
        let routes = if is_legal { changes } else { &replaced };
        routes.iter().for_each(|(agent, route)| self.table.insert(*agent, Arc::clone(route)));
        self.cost -= if is_legal { gain.into() } else { 0 };
    }

    /// Reverts the last proposal, given the routes that it `replaced`.
    pub fn revert(&mut self, replaced: Assignment) {
        let changes = self.remove_routes(replaced.iter().map(|(agent, _)| *agent));
        self.cost += u128::from(sum_arrivals(&replaced) - sum_arrivals(&changes));
        replaced.into_iter().for_each(|(agent, route)| self.table.insert(agent, route));
    }

    fn remove_routes(&mut self, agents: impl Iterator<Item = usize>) -> Assignment {
        agents.filter_map(|agent| Some((agent, self.table.remove(agent)?))).collect()
    }

    /// Returns a lower bound on the arrival of `agent`, which has no reservation.
    fn get_min_arrival(&self, agent: usize) -> Tick {
        let trip = &self.instance.trips[agent];
        let goal = trip.goal.single_cell().filter(|_| is_staying(trip));
        goal.map_or(0, |goal| self.table.find_free_tick(goal)).max(self.instance.solo_routes[agent].arrival())
    }
}

fn sum_arrivals(routes: &Assignment) -> Tick {
    routes.iter().map(|(_, route)| route.arrival()).sum()
}
