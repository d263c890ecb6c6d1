//! The options of multi-agent planning.

use std::ops::ControlFlow;
use std::time::Duration;

use super::instance::Instance;
use super::monitor::{FleetCallback, FleetProgress, Monitor};
use super::outcome::Fleet;
use super::strategy::{Options, Strategy};
use crate::base::error::Error;
use crate::model::route::Route;
use crate::model::trip::Trip;
use crate::search::solver::Solver;
use crate::world::World;

/// The options of [`Planner::fleet_builder`](crate::Planner::fleet_builder).
///
/// ```
/// use std::time::Duration;
/// use wayfront::{Fleet, Planner, Trip, World};
///
/// let world = World::new(3, 2)?;
/// let trips = [Trip::new((0, 0), (2, 0)), Trip::new((2, 0), (0, 0))];
/// let fleet = Planner::new().fleet_builder(&world, &trips).time_limit(Duration::from_secs(5)).solve()?;
/// let Fleet::Placed(plan) = fleet else { panic!("there is room to pass") };
/// assert_eq!((plan.sum_of_arrivals(), plan.lower_bound, plan.is_optimal), (6, 4, true));
/// # Ok::<(), wayfront::Error>(())
/// ```
#[must_use]
pub struct FleetBuilder<'a> {
    solver: &'a Solver,
    world: &'a World,
    trips: &'a [Trip],
    options: Options,
    time_limit: Option<Duration>,
    initial: Option<Vec<Route>>,
    callback: Option<FleetCallback<'a>>,
}

impl<'a> FleetBuilder<'a> {
    pub(crate) fn new(solver: &'a Solver, world: &'a World, trips: &'a [Trip]) -> Self {
        let options = Options { seed: 0, iterations: None, max_threads: usize::MAX };
        Self { solver, world, trips, options, time_limit: None, initial: None, callback: None }
    }

    /// Seeds every random choice. The default is 0.
    pub fn seed(mut self, seed: u64) -> Self {
        self.options.seed = seed;
        self
    }

    /// Refines the first plan for `count` iterations, deterministically. 0 returns the first plan.
    pub fn iterations(mut self, count: u64) -> Self {
        self.options.iterations = Some(count);
        self
    }

    /// Bounds the whole run, and refines until then unless the plan is optimal or the [`iterations`](Self::iterations)
    /// end first. The result depends on the speed of the machine.
    pub fn time_limit(self, limit: Duration) -> Self {
        Self { time_limit: Some(limit), ..self }
    }

    /// Refines `routes`, one for each trip, instead of finding a first plan.
    pub fn initial(self, routes: Vec<Route>) -> Self {
        Self { initial: Some(routes), ..self }
    }

    /// Refines on at most `count` threads. The default, and the most, is one per core. Without a time limit, the plan
    /// is the same for any number.
    pub fn threads(mut self, count: usize) -> Self {
        self.options.max_threads = count;
        self
    }

    /// Calls `callback` on the calling thread after each step of the search, which can be every few microseconds. If
    /// it returns `Break`, the result is the best plan so far, or [`Fleet::Undecided`] if there is none.
    pub fn on_progress(self, callback: impl FnMut(FleetProgress) -> ControlFlow<()> + 'a) -> Self {
        Self { callback: Some(Box::new(callback)), ..self }
    }

    /// Plans the fleet.
    ///
    /// # Errors
    /// If a trip is invalid, two depart from the same cell at the same tick, two stay on the same cell, there are too
    /// many, or the [`initial`](Self::initial) plan is illegal.
    pub fn solve(self) -> Result<Fleet, Error> {
        let mut monitor = Monitor::new(self.time_limit, self.callback);
        let mut solver = monitor.attach_solver(self.solver);
        let mut instance = Instance::new(self.world, self.trips)?;
        let initial = self.initial.map(|routes| instance.validate_plan(routes, solver.settings.horizon)).transpose()?;
        match (instance.solve_agents_alone(&mut solver, &mut monitor)?, initial) {
            (Some(_), Some(routes)) => Ok(Fleet::Placed(instance.create_plan(routes, false, 0))),
            (Some(unsolved), None) => Ok(unsolved),
            (None, initial) => Ok(Strategy::new(&instance, solver, monitor, self.options).run(initial)),
        }
    }
}
