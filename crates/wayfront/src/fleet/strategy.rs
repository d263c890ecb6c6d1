//! Which algorithm runs when, and how much work each may do.

use std::sync::Arc;

use super::cbs;
use super::instance::Instance;
use super::lacam::{self, Lacam};
use super::lns::{Duration, Refinement};
use super::monitor::Monitor;
use super::outcome::{Fleet, Termination, Unsolved, sum_arrivals};
use super::prioritized::PrioritizedPlanner;
use super::tables::ReservationTable;
use super::tables::bit_planes::BitPlaneTable;
use super::tables::general::GeneralTable;
use crate::model::features::Features;
use crate::model::outcome::Limit;
use crate::model::route::Route;
use crate::search::solver::Solver;

/// On a larger map the general solver is faster than the bit-plane table, since it searches only near the direct route.
const MAX_PLANE_WORDS: usize = 1000;
/// The same for a plan more than 25% above the lower bound, in which few routes are direct.
const MAX_CONGESTED_PLANE_WORDS: usize = 4000;
/// The least searches of the default refinement, which lets it finish a small fleet.
const MIN_DEFAULT_SEARCHES: u64 = 128;
/// The same on a map of more than [`MAX_PLANE_WORDS`], where a search among traffic takes much longer.
const MIN_LARGE_MAP_SEARCHES: u64 = 16;
/// The searches of prioritized planning that the default refinement counts as one of its own. Most of those find the
/// solo route free or are short, while it searches in full traffic and undoes what fails.
const PRIORITIZED_SEARCHES_PER_SEARCH: u64 = 8;
/// The agent steps of LaCAM that take about as long as one search of the refinement.
const LACAM_WORK_PER_SEARCH: u64 = 256;
/// The work of conflict-based search at a budget of 1, if it only improves a plan. It takes some milliseconds.
const CBS_WORK: f64 = 250_000.0;
/// How much more work it may do if there is no plan, or if the caller has asked for refinement by time.
const CBS_EXTENDED_FACTOR: f64 = 16.0;

#[derive(Clone, Copy)]
pub(super) struct Options {
    pub seed: u64,
    pub iterations: Option<u64>,
    pub max_threads: usize,
}

pub(super) struct Strategy<'a> {
    instance: &'a Instance,
    solver: Solver,
    monitor: Monitor<'a>,
    options: Options,
    /// The work of the first plan, in single-agent searches.
    search_count: u64,
}

impl<'a> Strategy<'a> {
    pub fn new(instance: &'a Instance, mut solver: Solver, monitor: Monitor<'a>, options: Options) -> Self {
        // Every agent has a route alone, so a failed search needs no explanation.
        (solver.tuning.names_blockers, solver.tuning.proves_static_failures) = (false, false);
        Self { instance, solver, monitor, options, search_count: 0 }
    }

    pub fn run(mut self, initial: Option<Vec<Route>>) -> Fleet {
        let first_plan = match (initial, self.create_bit_plane_table(&self.instance.solo_routes)) {
            (Some(routes), _) => Ok((routes.into_iter().map(Arc::new).collect(), None)),
            (None, Some(table)) => self.find_first_plan(table).map(|(routes, _)| (routes, None)),
            (None, None) => self.find_first_plan(GeneralTable::new(self.instance, &self.solver)),
        };
        first_plan.map_or_else(|unsolved| unsolved, |(routes, table)| self.improve_plan(routes, table))
    }

    fn create_bit_plane_table(&self, routes: &[Arc<Route>]) -> Option<BitPlaneTable<'a>> {
        let is_congested = sum_arrivals(routes.iter().map(AsRef::as_ref)) > self.instance.lower_bound * 5 / 4;
        let max_words = if is_congested { MAX_CONGESTED_PLANE_WORDS } else { MAX_PLANE_WORDS };
        BitPlaneTable::new(self.instance, routes.iter().map(|route| route.arrival()).max().unwrap_or(0), max_words)
    }

    /// Prioritized planning gives far better plans on a sparse map, so it runs first. Once the map proves congested
    /// LaCAM takes over, if it supports the rules; and if that is stopped by a limit, prioritized planning resumes.
    /// Also returns `table` if it holds the plan.
    fn find_first_plan<T: ReservationTable>(&mut self, table: T) -> Result<(Vec<Arc<Route>>, Option<T>), Fleet> {
        let (instance, mut seed) = (self.instance, self.options.seed);
        let mut planner = PrioritizedPlanner::new(instance, table, &self.solver.settings, seed);
        let unsupported = instance.features - lacam::SUPPORTED_FEATURES;
        let mut result = self.run_prioritized(&mut planner, unsupported.is_empty());
        if let Ok(Some(routes)) = result {
            return Ok((routes, Some(planner.table)));
        }
        let mut lacam_termination = None;
        if unsupported.is_empty() && result == Ok(None) {
            result = match self.run_lacam() {
                Err(Termination::Limit(limit)) if limit != Limit::Cancelled => {
                    lacam_termination = Some(limit);
                    self.run_prioritized(&mut planner, false)
                }
                result => result.map(Some),
            };
        }
        if result == Ok(None) {
            result = match self.run_cbs(u128::MAX, CBS_EXTENDED_FACTOR) {
                Err(Termination::Limit(limit)) if limit != Limit::Cancelled => Ok(None),
                result => result.map(Some),
            };
        }
        let (partial_routes, unplaced) = match result {
            Ok(Some(routes)) => return Ok((routes, None)),
            _ => (planner.list_partial_routes(), std::mem::take(&mut planner.unplaced)),
        };
        while result == Ok(None) && self.monitor.has_time_limit() {
            seed = seed.wrapping_add(1);
            (0..instance.agent_count()).for_each(|agent| drop(planner.table.remove(agent)));
            planner = PrioritizedPlanner::new(instance, planner.table, &self.solver.settings, seed);
            result = self.run_prioritized(&mut planner, false);
        }
        let (variant, reason): (fn(Unsolved) -> Fleet, _) = match (result, lacam_termination) {
            (Ok(Some(routes)), _) => return Ok((routes, None)),
            (Err(proof @ Termination::Exhausted), _) => (Fleet::Impossible, proof.to_string()),
            (Err(termination), _) if unsupported.is_empty() => (Fleet::Undecided, termination.to_string()),
            (Err(termination), _) => (Fleet::Undecided, format!("{termination}; {}", explain_unsupported(unsupported))),
            (Ok(None), Some(limit)) => (Fleet::Undecided, limit.to_string()),
            (Ok(None), None) => (
                Fleet::Undecided,
                format!("prioritized planning found no plan, and {}", explain_unsupported(unsupported)),
            ),
        };
        Err(variant(Unsolved { reason, lower_bound: Some(instance.lower_bound), partial_routes, unplaced }))
    }

    fn run_prioritized<T: ReservationTable>(
        &mut self,
        planner: &mut PrioritizedPlanner<'_, T>,
        stops_early: bool,
    ) -> Result<Option<Vec<Arc<Route>>>, Termination> {
        let is_complete = planner.run(stops_early, &mut self.monitor)?;
        self.search_count += std::mem::take(&mut planner.search_count) / PRIORITIZED_SEARCHES_PER_SEARCH;
        Ok(is_complete.then(|| self.list_routes(&planner.table)))
    }

    fn run_lacam(&mut self) -> Result<Vec<Arc<Route>>, Termination> {
        let settings = &self.solver.settings;
        let mut lacam = Lacam::new(self.instance, settings.budget_scale, self.options.seed, &mut self.monitor)?;
        let routes = loop {
            match lacam.find_plan(&mut self.monitor) {
                Err(Termination::Limit(Limit::Memory)) if self.monitor.has_time_limit() => {}
                result => break result?,
            }
        };
        self.search_count += lacam.work / LACAM_WORK_PER_SEARCH;
        match routes.iter().all(|route| route.arrival() <= settings.horizon) {
            true => Ok(routes.into_iter().map(Arc::new).collect()),
            false => Err(Termination::Limit(Limit::Horizon(settings.horizon))),
        }
    }

    fn run_cbs(&mut self, upper_bound: u128, work_factor: f64) -> Result<Vec<Arc<Route>>, Termination> {
        if self.instance.agent_count() > cbs::MAX_AGENT_COUNT {
            return Err(Termination::Limit(Limit::Budget));
        }
        let work_limit = (CBS_WORK * work_factor * self.solver.settings.budget_scale) as u64;
        cbs::find_optimal_plan(self.instance, &mut self.solver, upper_bound, work_limit, &mut self.monitor)
    }

    /// Refines `routes`. For a few agents, conflict-based search first tries to find the optimum.
    fn improve_plan(&mut self, mut routes: Vec<Arc<Route>>, filled_table: Option<GeneralTable<'a>>) -> Fleet {
        let cost = sum_arrivals(routes.iter().map(AsRef::as_ref));
        (self.monitor.progress.placed_count, self.monitor.progress.sum_of_arrivals) = (routes.len(), Some(cost));
        let (mut is_optimal, mut iteration_count) = (cost == self.instance.lower_bound, 0);
        let is_large = self.instance.world.layout().word_count() > MAX_PLANE_WORDS;
        let min_searches = if is_large { MIN_LARGE_MAP_SEARCHES } else { MIN_DEFAULT_SEARCHES };
        let duration = match self.options.iterations {
            Some(count) => Duration::Iterations(count),
            None if self.monitor.has_time_limit() => Duration::Unlimited,
            None => Duration::Searches(self.search_count.max(min_searches)),
        };
        let should_refine = self.monitor.report().is_ok() && duration != Duration::Iterations(0);
        if should_refine && !is_optimal {
            match self.run_cbs(cost, if duration == Duration::Unlimited { CBS_EXTENDED_FACTOR } else { 1.0 }) {
                Ok(optimal_routes) => (routes, is_optimal) = (optimal_routes, true),
                Err(termination) => is_optimal = termination == Termination::Exhausted,
            }
        }
        if should_refine && !is_optimal {
            (routes, iteration_count) = match self.create_bit_plane_table(&routes) {
                Some(table) => self.refine_plan(table, routes, duration),
                None => {
                    let table = filled_table.unwrap_or_else(|| GeneralTable::new(self.instance, &self.solver));
                    self.refine_plan(table, routes, duration)
                }
            };
        }
        let routes = routes.into_iter().map(Arc::unwrap_or_clone).collect();
        Fleet::Placed(self.instance.create_plan(routes, is_optimal, iteration_count))
    }

    fn refine_plan(
        &mut self,
        mut table: impl ReservationTable,
        routes: Vec<Arc<Route>>,
        duration: Duration,
    ) -> (Vec<Arc<Route>>, u64) {
        for (agent, route) in routes.iter().enumerate() {
            if self.monitor.signal.check().is_err() {
                return (routes, 0);
            }
            if table.get_route(agent).is_none() {
                table.insert(agent, Arc::clone(route));
            }
        }
        drop(routes);
        let Options { seed, max_threads, .. } = self.options;
        let thread_count = max_threads.clamp(1, std::thread::available_parallelism().map_or(1, usize::from));
        let refinement = Refinement { duration, thread_count, seed, horizon: self.solver.settings.horizon };
        let (table, iteration_count) = refinement.run(self.instance, table, &mut self.monitor);
        (self.list_routes(&table), iteration_count)
    }

    fn list_routes(&self, table: &impl ReservationTable) -> Vec<Arc<Route>> {
        (0..self.instance.agent_count()).filter_map(|agent| table.get_route(agent).cloned()).collect()
    }
}

fn explain_unsupported(features: Features) -> String {
    let describe = |(name, feature): (&str, Features)| match feature {
        Features::NO_WAIT => "agents that cannot wait".to_owned(),
        Features::GATES => "timed gates".to_owned(),
        _ => name.to_lowercase().replace('_', " "),
    };
    let names: Vec<_> = features.iter_names().map(describe).collect();
    format!("the complete search does not support {}", names.join(" or "))
}
