//! A validated MAPF instance, with the earliest route of each agent alone.

use std::sync::Arc;

use rustc_hash::FxHashMap;

use super::monitor::Monitor;
use super::outcome::{Fleet, Plan, Unplaced, Unsolved, sum_arrivals};
use crate::base::error::Error;
use crate::base::limits::{MAX_AGENTS, check_count};
use crate::base::tick::Tick;
use crate::check::check_plan_with_trips;
use crate::grid::cell::Cell;
use crate::model::features::Features;
use crate::model::outcome::Outcome;
use crate::model::route::Route;
use crate::model::trip::{Finish, Trip};
use crate::search::solver::Solver;
use crate::search::strategy::prepare_batch;
use crate::world::World;

/// An agent is identified by the index of its trip.
pub(super) struct Instance {
    /// It contains no agent of the fleet.
    pub world: World,
    /// Each states its `finish`.
    pub trips: Vec<Trip>,
    /// The union of the features of the trips.
    pub features: Features,
    /// Empty until [`solve_agents_alone`](Self::solve_agents_alone) succeeds.
    pub solo_routes: Vec<Arc<Route>>,
    pub lower_bound: u128,
}

impl Instance {
    pub fn new(world: &World, trips: &[Trip]) -> Result<Self, Error> {
        check_count("agents", world.traffic().len() + trips.len(), MAX_AGENTS)?;
        let trips: Vec<_> = trips.iter().map(|trip| trip.clone().finish(trip.finish.unwrap_or(Finish::Stay))).collect();
        for (agent, trip) in trips.iter().enumerate() {
            trip.validate(world).map_err(|error| error.in_file(format_args!("agent {agent}")))?;
        }
        let starts = trips.iter().map(|trip| Some((find_single_start(trip)?, trip.depart)));
        require_distinct("start", starts, "give each its own start or its own `depart` tick")?;
        let goals = trips.iter().map(|trip| Some((trip.goal.single_cell().filter(|_| is_staying(trip))?, 0)));
        require_distinct("goal", goals, "give each its own goal, or set `finish` to `leave`")?;

        let features = trips.iter().fold(Features::empty(), |features, trip| features | world.features(trip));
        Ok(Self { world: world.clone(), trips, features, solo_routes: Vec::new(), lower_bound: 0 })
    }

    pub fn agent_count(&self) -> usize {
        self.trips.len()
    }

    /// Sets `solo_routes` and `lower_bound`. Returns the fleet's result instead if an agent gets no route.
    pub fn solve_agents_alone(
        &mut self,
        solver: &mut Solver,
        monitor: &mut Monitor<'_>,
    ) -> Result<Option<Fleet>, Error> {
        let (mut impossible, mut undecided, mut termination) = (Vec::new(), Vec::new(), None);
        // The later searches among traffic begin with the static route too.
        let get_trip = |index: usize| Some(self.trips[index / 2].clone());
        solver.tuning.uses_index = prepare_batch(&self.world, &solver.tuning, 2 * self.trips.len(), get_trip);
        for (agent, trip) in self.trips.iter().enumerate() {
            let outcome = solver.solve(&self.world, trip)?;
            termination = monitor.report().err();
            let describe = |reason| Unplaced { agent, blocked_by: None, reason };
            match outcome {
                Outcome::None(proof) => impossible.push(describe(format!("has no route even alone: {proof}"))),
                _ if termination.is_some() => {}
                Outcome::Undecided(limit) => undecided.push(describe(format!("is undecided even alone: {limit}"))),
                Outcome::Found(route) => {
                    monitor.progress.lower_bound += u128::from(route.arrival());
                    self.solo_routes.push(Arc::new(route));
                }
            }
            if termination.is_some() {
                break;
            }
        }
        self.lower_bound = monitor.progress.lower_bound;
        let variant = if impossible.is_empty() { Fleet::Undecided } else { Fleet::Impossible };
        let unplaced = [impossible, undecided].concat();
        let reason = unplaced.first().map(ToString::to_string).or(termination.map(|cause| cause.to_string()));
        let partial_routes = vec![None; self.agent_count()];
        Ok(reason.map(|reason| variant(Unsolved { reason, lower_bound: None, partial_routes, unplaced })))
    }

    /// Checks that `routes` are a legal plan, and gives each the `finish` of its trip, which a paths file cannot state.
    pub fn validate_plan(&self, mut routes: Vec<Route>, horizon: Tick) -> Result<Vec<Route>, Error> {
        if routes.len() != self.agent_count() {
            let (route_count, trip_count) = (routes.len(), self.agent_count());
            return Err(Error::new(format!("the initial plan has {route_count} routes for {trip_count} trips")));
        }
        if routes.iter().any(|route| route.arrival() > horizon) {
            return Err(Error::new(format!("the initial plan ends after the horizon, tick {horizon}")));
        }
        for (route, trip) in routes.iter_mut().zip(&self.trips) {
            (route.finish, route.parks) = (trip.finish_in(&self.world), is_staying(trip));
        }
        match check_plan_with_trips(&self.world, &routes, &self.trips)?.first() {
            Some(violation) => Err(Error::new(format!("the initial plan is illegal: {violation}"))),
            None => Ok(routes),
        }
    }

    pub fn create_plan(&self, routes: Vec<Route>, is_optimal: bool, iterations: u64) -> Plan {
        let is_optimal = is_optimal || sum_arrivals(&routes) == self.lower_bound;
        Plan { routes, lower_bound: self.lower_bound, is_optimal, iterations }
    }
}

/// Returns whether the agent of `trip`, which is from an [`Instance`], parks on its goal.
pub(super) fn is_staying(trip: &Trip) -> bool {
    trip.finish == Some(Finish::Stay)
}

/// Returns the start cell of `trip`, if it has only one.
pub(super) fn find_single_start(trip: &Trip) -> Option<Cell> {
    let cell = trip.starts.first()?.cell;
    trip.starts.iter().all(|start| start.cell == cell).then_some(cell)
}

/// Returns the route that occupies `cell` from tick `first` to tick `last`, and is absent otherwise.
pub(super) fn create_stationary_route(cell: Cell, first: Tick, last: Tick) -> Route {
    let mut route = Route::from_cells([cell]);
    (route.steps[0].tick, route.legs[0], route.finish, route.parks) = (first, last, Finish::Leave, false);
    route
}

fn require_distinct(role: &str, keys: impl Iterator<Item = Option<(Cell, Tick)>>, help: &str) -> Result<(), Error> {
    let mut owners = FxHashMap::default();
    for (agent, key) in keys.enumerate().filter_map(|(agent, key)| Some((agent, key?))) {
        if let Some(other) = owners.insert(key, agent) {
            let cause = format!("agents {other} and {agent} have the same {role}, {}", key.0);
            return Err(Error::new(cause).help(format!("{help}; or answer them as a batch")));
        }
    }
    Ok(())
}
