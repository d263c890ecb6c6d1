//! Prioritized planning with replanning. Silver, "Cooperative Pathfinding", AIIDE 2005.
//!
//! Agents are planned in order of their solo arrival, each around the reservations of the earlier ones. An agent can
//! park only after the last crossing of its goal, and in this order that crossing is usually past when it arrives.
//!
//! A blocked agent removes the reservations that conflict with its solo route, and their agents are planned again after
//! it. Each failure adds random perturbation, which breaks cycles of removals. It supports every rule, takes O(agents)
//! searches on a sparse map, and is incomplete.

use std::cmp::Reverse;
use std::sync::Arc;

use super::instance::{Instance, create_stationary_route, find_single_start};
use super::monitor::Monitor;
use super::outcome::{Termination, Unplaced};
use super::tables::{Conflict, ReservationTable, SearchFailure};
use crate::base::rng::SeededRng;
use crate::base::tick::Tick;
use crate::model::outcome::Limit;
use crate::model::route::Route;
use crate::search::budget::Settings;

/// The failures after which an agent is unplaced, at a budget of 1.
const MAX_FAILURES_PER_AGENT: f64 = 64.0;
/// The same once any agent is unplaced. The rest are planned only to list those that also fail.
const MAX_FAILURES_AFTER_UNPLACED: u32 = 4;
/// The failures that a search counts as if it exhausts its budget.
const BUDGET_FAILURE_WEIGHT: u32 = 16;
/// The exclusive bound on the agents or ticks of a perturbation.
const MAX_PERTURBATION: u32 = 8;
/// After more failures of an agent, those that it removes are planned again in random order.
const MAX_ORDERED_FAILURES: u32 = 2;
/// Progress is sampled this often in a window, which is one search per agent.
const SAMPLES_PER_WINDOW: usize = 16;
/// Planning has stalled if it would need more windows than this at the rate of the last one.
const MAX_REMAINING_WINDOWS: usize = 16;

#[derive(Clone, Copy, Default)]
struct AgentRecord {
    /// Whether its reservation is its route, not only its start.
    is_placed: bool,
    failure_count: u32,
}

pub(super) struct PrioritizedPlanner<'a, T> {
    pub table: T,
    /// In order of failure.
    pub unplaced: Vec<Unplaced>,
    pub search_count: u64,
    instance: &'a Instance,
    records: Vec<AgentRecord>,
    /// The agents still to plan, the next one last.
    pending_agents: Vec<usize>,
    failure_count: usize,
    min_pending_count: usize,
    /// `min_pending_count` and the fraction of the time limit, at regular numbers of searches.
    samples: Vec<(usize, f64)>,
    max_failures: u32,
    horizon: Tick,
    rng: SeededRng,
}

impl<'a, T: ReservationTable> PrioritizedPlanner<'a, T> {
    /// `table` must be empty.
    pub fn new(instance: &'a Instance, table: T, settings: &Settings, seed: u64) -> Self {
        let mut pending_agents: Vec<usize> = (0..instance.agent_count()).collect();
        pending_agents.sort_unstable_by_key(|&agent| Reverse((instance.solo_routes[agent].arrival(), agent)));
        let mut planner = Self {
            table,
            unplaced: Vec::new(),
            search_count: 0,
            instance,
            records: vec![AgentRecord::default(); instance.agent_count()],
            pending_agents,
            failure_count: 0,
            min_pending_count: usize::MAX,
            samples: Vec::new(),
            max_failures: (MAX_FAILURES_PER_AGENT * settings.budget_scale).ceil() as u32,
            horizon: settings.horizon,
            rng: SeededRng::new(seed),
        };
        (0..instance.agent_count()).for_each(|agent| planner.reserve_start(agent));
        planner
    }

    /// Plans the pending agents, and returns whether every agent is placed. If `stops_early`, it pauses once it is
    /// [stalled](Self::is_stalled), and a later call resumes.
    pub fn run(&mut self, stops_early: bool, monitor: &mut Monitor<'_>) -> Result<bool, Termination> {
        while !(stops_early && self.is_stalled(monitor))
            && let Some(agent) = self.pending_agents.pop()
        {
            self.plan_agent(agent, monitor)?;
            monitor.progress.placed_count = self.records.len() - self.pending_agents.len() - self.unplaced.len();
            monitor.report()?;
        }
        Ok(self.pending_agents.is_empty() && self.unplaced.is_empty())
    }

    /// Returns the route of each placed agent.
    pub fn list_partial_routes(&self) -> Vec<Option<Route>> {
        let get_route = |agent: usize| self.table.get_route(agent).filter(|_| self.records[agent].is_placed);
        (0..self.records.len()).map(|agent| get_route(agent).map(|route| Route::clone(route))).collect()
    }

    /// Returns whether another algorithm should take over.
    fn is_stalled(&mut self, monitor: &Monitor<'_>) -> bool {
        let agent_count = self.records.len();
        self.min_pending_count = self.min_pending_count.min(self.pending_agents.len());
        // Once failures are frequent, time is better spent on refining a worse plan. In the last quarter of the agents,
        // finishing is about as fast as starting again, so more failures are tolerated and the time is not projected.
        let tolerance = agent_count / (4 * self.min_pending_count + 1);
        let fails_often = monitor.has_time_limit() && self.failure_count > (4 + agent_count.isqrt()) * tolerance.max(1);
        let is_stalled = fails_often || !self.unplaced.is_empty();
        if is_stalled || self.search_count < (self.samples.len() * (agent_count / SAMPLES_PER_WINDOW).max(4)) as u64 {
            return is_stalled;
        }
        let (pending_count, time) = (self.min_pending_count, monitor.get_time_fraction());
        self.samples.push((pending_count, time));
        let get_sample = |age: usize| self.samples.iter().nth_back(age).copied();
        let has_little_progress = |(count, _)| (count - pending_count) * MAX_REMAINING_WINDOWS < count;
        // Later agents have longer routes and more traffic, so the recent rate is optimistic, and more so after
        // failures.
        let slowdown = 2.0 + self.failure_count as f64 / 2.0;
        let exceeds_time_limit = |(count, earlier_time): (usize, f64)| {
            slowdown * (time - earlier_time) * pending_count as f64 > (1.0 - time) * (count - pending_count + 1) as f64
        };
        get_sample(SAMPLES_PER_WINDOW).is_some_and(has_little_progress)
            || tolerance == 0 && get_sample(2).is_some_and(exceeds_time_limit)
    }

    /// Plans `agent`, removing others if necessary, or records it as unplaced.
    fn plan_agent(&mut self, agent: usize, monitor: &Monitor<'_>) -> Result<(), Termination> {
        self.table.remove(agent);
        let mut removed_agents = Vec::new();
        loop {
            self.search_count += 1;
            match self.table.find_route(self.instance, agent, self.horizon, &mut self.rng) {
                Ok(route) => {
                    let route = self.find_delayed_route(agent).unwrap_or(route);
                    self.table.insert(agent, route);
                    self.records[agent].is_placed = true;
                    break;
                }
                Err(failure) => {
                    monitor.signal.check()?;
                    if !self.remove_blocking_agents(agent, failure, &mut removed_agents) {
                        break self.record_unplaced(agent, failure);
                    }
                }
            }
        }
        // The blockers nearest to the goal were removed first, and must be planned before those that would enclose
        // them.
        removed_agents.reverse();
        if self.records[agent].failure_count > MAX_ORDERED_FAILURES {
            self.rng.shuffle(&mut removed_agents);
        }
        for other in removed_agents {
            if std::mem::take(&mut self.records[other].is_placed) {
                self.pending_agents.push(other);
            }
            self.reserve_start(other);
        }
        Ok(())
    }

    /// After failures, randomly returns a route that first waits on its start, so that an oncoming agent can pass.
    fn find_delayed_route(&mut self, agent: usize) -> Option<Arc<Route>> {
        let (trip, delay) = (&self.instance.trips[agent], Tick::from(self.sample_perturbation(agent)));
        if delay == 0 || !trip.agent.wait || self.rng.sample_below(2) == 0 {
            return None;
        }
        let mut route = self.table.search_route(agent, trip.depart + delay, self.horizon, &mut self.rng).ok()?;
        route.steps[0].tick = trip.depart;
        // A stop or an item on the start has been recorded at the delayed departure.
        let is_exact = route.legs.iter().chain(&route.collected).all(|&tick| tick > trip.depart + delay);
        (is_exact && self.table.is_conflict_free(&route)).then(|| Arc::new(route))
    }

    /// Removes the reservations of agents that block `agent` and appends them to `removed_agents`. Returns `false` if
    /// its `failure_count` exceeds `max_failures` or it removed none.
    fn remove_blocking_agents(
        &mut self,
        agent: usize,
        failure: SearchFailure,
        removed_agents: &mut Vec<usize>,
    ) -> bool {
        let previous_count = removed_agents.len();
        if previous_count == 0 {
            let is_costly = matches!(failure, SearchFailure::Stopped(Limit::Budget | Limit::Memory));
            let failure_count = &mut self.records[agent].failure_count;
            *failure_count = failure_count.saturating_add(if is_costly { BUDGET_FAILURE_WEIGHT } else { 1 });
            self.failure_count += 1;
            if *failure_count > self.max_failures {
                return false;
            }
            *removed_agents = self.sample_nearby_agents(agent, failure);
            removed_agents.iter().for_each(|&other| drop(self.table.remove(other)));
        }
        // Failed searches are the slow ones, so each doubles the number of removed agents.
        for _ in 0..previous_count.max(1) {
            let Some(blocker) = self.select_blocking_agent(agent, failure) else { break };
            self.table.remove(blocker);
            removed_agents.push(blocker);
        }
        removed_agents.len() > previous_count
    }

    /// Returns the likely cause of `failure` among the conflicts of the solo route of `agent`: the first if the
    /// frontier became empty, and otherwise the parked agent nearest to its goal.
    fn select_blocking_agent(&self, agent: usize, failure: SearchFailure) -> Option<usize> {
        let list_conflicts = || self.table.list_conflicts(&self.instance.solo_routes[agent], 0);
        let is_parked = |&Conflict { agent, tick }: &Conflict| {
            let route = agent.and_then(|other| self.table.get_route(other));
            failure != SearchFailure::EmptyFrontier && route.is_some_and(|route| route.parks && route.arrival() <= tick)
        };
        list_conflicts().filter(is_parked).last().or_else(|| list_conflicts().next())?.agent
    }

    /// Returns a random number of placed agents: those with the nearest starts if the frontier of `agent` became empty,
    /// and otherwise those with the nearest goals.
    fn sample_nearby_agents(&mut self, agent: usize, failure: SearchFailure) -> Vec<usize> {
        let count = self.sample_perturbation(agent) as usize;
        let get_end = |agent: usize| {
            let steps = self.instance.solo_routes[agent].steps();
            steps[if failure == SearchFailure::EmptyFrontier { 0 } else { steps.len() - 1 }].cell
        };
        let placed = (0..self.records.len()).filter(|&other| count > 0 && self.records[other].is_placed);
        let mut nearest: Vec<_> = placed.map(|other| (get_end(other).distance(get_end(agent)), other)).collect();
        nearest.sort_unstable();
        nearest.into_iter().take(count).map(|(_, other)| other).collect()
    }

    /// Returns a random integer below the `failure_count` of `agent` and below [`MAX_PERTURBATION`], or 0.
    fn sample_perturbation(&mut self, agent: usize) -> u32 {
        self.rng.sample_below(self.records[agent].failure_count.clamp(1, MAX_PERTURBATION))
    }

    /// Reserves the start of an unplanned `agent` until its solo route leaves it, and for longer after failures.
    fn reserve_start(&mut self, agent: usize) {
        let (trip, solo_route) = (&self.instance.trips[agent], &self.instance.solo_routes[agent]);
        let Some(cell) = find_single_start(trip) else { return };
        let extra_ticks = Tick::from(self.records[agent].failure_count.min(1) + self.sample_perturbation(agent));
        let last_tick = solo_route.steps.get(1).map_or(trip.depart, |step| step.tick - 1) + extra_ticks;
        let route = create_stationary_route(cell, trip.depart, last_tick);
        let end_tick = self.table.list_conflicts(&route, 0).next().map_or(last_tick + 1, |conflict| conflict.tick);
        if end_tick > trip.depart {
            self.table.insert(agent, Arc::new(create_stationary_route(cell, trip.depart, end_tick - 1)));
        }
    }

    fn record_unplaced(&mut self, agent: usize, failure: SearchFailure) {
        let cause = match failure {
            SearchFailure::EmptyFrontier => "no safe cell is left".to_owned(),
            SearchFailure::Unreachable => "it cannot finish its trip".to_owned(),
            SearchFailure::Stopped(limit) => limit.to_string(),
        };
        let blocked_by = self.select_blocking_agent(agent, failure);
        let blocker_text = blocked_by.map_or(String::new(), |blocker| format!(" by agent {blocker}"));
        self.unplaced.push(Unplaced { agent, blocked_by, reason: format!("is blocked{blocker_text}: {cause}") });
        self.max_failures = self.max_failures.min(MAX_FAILURES_AFTER_UNPLACED);
    }
}
