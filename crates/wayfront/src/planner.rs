//! Level 7: the public facade of the search, analysis, batch and fleet layers.

use std::fmt;
use std::ops::ControlFlow;
use std::sync::Arc;

use crate::analysis::{Analysis, Frontier, Survey};
use crate::base::error::Error;
use crate::base::limits::LAST_TICK;
use crate::base::tick::Tick;
use crate::batch::Batch;
use crate::fleet::{Fleet, FleetBuilder};
use crate::model::agent::Agent;
use crate::model::outcome::Outcome;
use crate::model::place::Place;
use crate::model::trip::Trip;
use crate::search::budget::{Progress, Settings};
use crate::search::distance_field::DistanceField;
use crate::search::nearest::Approach;
use crate::search::solver::Solver;
use crate::search::statistics::Statistics;
use crate::world::World;

/// Finds earliest routes. Keep one per thread: it reuses its buffers between queries.
///
/// The answer depends only on the world, the trip and the planner's limits; not on the CPU, nor on earlier
/// queries. A clone has the same limits and callback, and its own buffers.
///
/// ```
/// use wayfront::{Gate, Outcome, Planner, Trip, World};
///
/// let mut world = World::new(5, 1)?;
/// world.add_gate(Gate::at((2, 0)).opens(1000))?;
/// let trip = Trip::new((0, 0), (4, 0));
///
/// match Planner::new().solve(&world, &trip)? {
///     Outcome::Found(route) => assert_eq!(route.arrival(), 1002),
///     Outcome::None(proof) => panic!("there is no route: {proof}"),
///     Outcome::Undecided(limit) => panic!("there may be one: {limit}"),
/// }
/// assert_eq!(Planner::new().horizon(500).solve(&world, &trip)?.status(), "undecided");
/// # Ok::<(), wayfront::Error>(())
/// ```
#[derive(Clone, Default)]
pub struct Planner {
    pub(crate) solver: Solver,
}

impl Planner {
    /// Creates a planner with no horizon and the default budget.
    pub fn new() -> Self {
        Self::default()
    }

    /// Stops each search, undecided, if no route arrives by `tick`.
    #[must_use]
    pub fn horizon(mut self, tick: Tick) -> Self {
        self.solver.settings.horizon = tick.min(LAST_TICK);
        self
    }

    /// Scales the work that a search may do without reaching a new state, which at 1 is a few seconds. Above 1 it also
    /// scales the memory limit, 768 MB, and the longest route, 40 million moves.
    #[must_use]
    pub fn budget(mut self, scale: f64) -> Self {
        self.solver.settings.budget_scale = scale;
        self
    }

    /// Calls `callback` after every few milliseconds of search. It cancels the search by returning `Break`.
    #[must_use]
    pub fn on_progress(mut self, callback: impl Fn(Progress) -> ControlFlow<()> + Send + Sync + 'static) -> Self {
        self.solver.settings.callback = Some(Arc::new(callback));
        self
    }

    /// Uses `engine` for every query that it supports.
    #[cfg(any(test, feature = "force-engine"))]
    #[doc(hidden)]
    #[must_use]
    pub fn force_engine(mut self, engine: Option<crate::search::statistics::Engine>) -> Self {
        self.solver.tuning.forced_engine = engine;
        self
    }

    /// Finds the earliest route, or proves that there is none.
    ///
    /// # Errors
    /// If the trip names a cell that is not floor, or exceeds a [limit](crate::limits).
    pub fn solve(&mut self, world: &World, trip: &Trip) -> Result<Outcome, Error> {
        self.solver.solve(world, trip)
    }

    /// Finds only the [legs](crate::Route::legs) of the earliest route, the arrival last. That is often faster.
    ///
    /// # Errors
    /// As for [`solve`](Self::solve).
    pub fn arrivals(&mut self, world: &World, trip: &Trip) -> Result<Outcome<Vec<Tick>>, Error> {
        self.solver.find_arrivals(world, trip)
    }

    /// Finds the route to the goal or, if it has none, to the reachable cell nearest to it. The goal may be a wall.
    ///
    /// ```
    /// use wayfront::{Approach, Cell, Planner, Trip, World};
    ///
    /// let world = World::from_fn(5, 1, |cell| cell.x != 3)?;
    /// let Approach::Nearest(nearest) = Planner::new().nearest(&world, &Trip::new((0, 0), (4, 0)))? else { panic!() };
    /// assert_eq!((nearest.cell, nearest.distance), (Cell::new(2, 0), 2.0));
    /// # Ok::<(), wayfront::Error>(())
    /// ```
    ///
    /// # Errors
    /// As for [`solve`](Self::solve), except for the cells of the goal.
    pub fn nearest(&mut self, world: &World, trip: &Trip) -> Result<Approach, Error> {
        self.solver.find_nearest(world, trip)
    }

    /// Computes the least ticks from any cell of `sources` to each cell, up to `max_cost` if there is one.
    ///
    /// # Errors
    /// If a source is not floor, `agent` is invalid, or the search is cancelled or exceeds the memory budget.
    pub fn distances_from(
        &self,
        world: &World,
        sources: impl Into<Place>,
        agent: Agent,
        max_cost: Option<Tick>,
    ) -> Result<DistanceField, Error> {
        DistanceField::new(world, &sources.into(), agent, max_cost, false, &self.solver.settings)
    }

    /// Computes the least ticks from each cell to any cell of `targets`, up to `max_cost` if there is one.
    ///
    /// # Errors
    /// As for [`distances_from`](Self::distances_from).
    pub fn distances_to(
        &self,
        world: &World,
        targets: impl Into<Place>,
        agent: Agent,
        max_cost: Option<Tick>,
    ) -> Result<DistanceField, Error> {
        DistanceField::new(world, &targets.into(), agent, max_cost, true, &self.solver.settings)
    }

    /// Which engines ran for the last query, and how many states each expanded.
    ///
    /// ```
    /// use wayfront::{Engine, Planner, Trip, World};
    ///
    /// let mut planner = Planner::new();
    /// let _ = planner.solve(&World::new(9, 9)?, &Trip::new((0, 0), (8, 8)))?;
    /// assert_eq!(planner.statistics().engine, Some(Engine::Jps));
    /// # Ok::<(), wayfront::Error>(())
    /// ```
    pub fn statistics(&self) -> &Statistics {
        &self.solver.engines.statistics
    }

    /// Counts the earliest routes and finds what they share or, if there is none, what stands in the way.
    ///
    /// Counting takes a step for each cell and tick at which the agent has a choice, and all of it is charged to the
    /// [budget](Self::budget).
    ///
    /// ```
    /// use wayfront::{Planner, Trip, World};
    ///
    /// let (world, trip) = (World::new(4, 3)?, Trip::new((0, 0), (3, 2)));
    /// let routes = Planner::new().analyze(&world, &trip)?.routes.found().unwrap();
    /// assert_eq!((routes.arrival(), routes.count().to_string(), routes.cells().len()), (5, "10".into(), 12));
    /// assert!(routes.iter().all(|route| route.steps().len() == 6));
    /// # Ok::<(), wayfront::Error>(())
    /// ```
    ///
    /// # Errors
    /// As for [`solve`](Self::solve).
    pub fn analyze(&mut self, world: &World, trip: &Trip) -> Result<Analysis, Error> {
        self.solver.analyze(world, trip)
    }

    /// Surveys the whole of a maze as if it had no hazards. The outcome is undecided only if the memory budget runs out
    /// or the hook cancels, and is never `None`.
    ///
    /// ```
    /// use wayfront::{Cell, Direction, Junction, Planner, Trip, World};
    ///
    /// // Whoever goes left cannot come back.
    /// let mut world = World::new(4, 1)?;
    /// world.add_junction(Junction::new((1, 0), &[Direction::West]))?;
    /// let survey = Planner::new().survey(&world, &Trip::new((2, 0), (3, 0)))?.found().unwrap();
    /// assert_eq!((survey.states, survey.lost_states, survey.traps[0].cell), (4, 2, Cell::new(1, 0)));
    /// # Ok::<(), wayfront::Error>(())
    /// ```
    ///
    /// # Errors
    /// As for [`solve`](Self::solve).
    pub fn survey(&self, world: &World, trip: &Trip) -> Result<Outcome<Survey>, Error> {
        self.solver.survey(world, trip, false)
    }

    /// As [`survey`](Self::survey), with the dynamic obstacles at every tick. If the states times the distinct ticks
    /// exceed the budget, 8 million by default, it ignores the obstacles, and [`Survey::timing`] is `None`.
    ///
    /// ```
    /// use wayfront::{Gate, Planner, Trip, World};
    ///
    /// let mut world = World::new(4, 1)?;
    /// world.add_gate(Gate::at((2, 0)).closes(10))?;
    /// let survey = Planner::new().survey_with_obstacles(&world, &Trip::new((0, 0), (3, 0)))?.found().unwrap();
    /// let deadlines = survey.timing.unwrap().deadlines;
    /// assert_eq!(Vec::from_iter(deadlines.iter().map(|it| (it.state.cell.x, it.last_tick))), [(1, 8), (0, 7)]);
    /// # Ok::<(), wayfront::Error>(())
    /// ```
    ///
    /// # Errors
    /// As for [`solve`](Self::solve).
    pub fn survey_with_obstacles(&self, world: &World, trip: &Trip) -> Result<Outcome<Survey>, Error> {
        self.solver.survey(world, trip, true)
    }

    /// The front at each tick from departure on. It spreads past the goal, and ends only at the horizon or when no
    /// safe cell is left. Each costs about as much as it has cells.
    ///
    /// ```
    /// use wayfront::{Planner, Trip, World};
    ///
    /// let (world, trip) = (World::new(3, 3)?, Trip::new((0, 0), (2, 2)));
    /// let sizes: Vec<_> = Planner::new().fronts(&world, &trip)?.take(6).map(|front| front.cells.len()).collect();
    /// assert_eq!(sizes, [1, 3, 6, 8, 9, 9]);
    /// # Ok::<(), wayfront::Error>(())
    /// ```
    ///
    /// # Errors
    /// As for [`solve`](Self::solve).
    pub fn fronts<'a>(
        &self,
        world: &'a World,
        trip: &'a Trip,
    ) -> Result<impl Iterator<Item = Frontier> + use<'a>, Error> {
        self.solver.fronts(world, trip)
    }

    /// Begins a batch of trips in `world`, each to be solved with this planner's settings.
    pub fn batch<'a>(&'a self, world: &'a World) -> Batch<'a> {
        self.solver.batch(world)
    }

    /// Plans one agent for each of `trips`, free of conflicts, and briefly reduces the sum of their arrivals. An agent
    /// stays on its goal unless its trip says [`Finish::Leave`](crate::Finish::Leave).
    ///
    /// The result is deterministic for `seed`. Without dynamic obstacles, and with agents that may wait, the search is
    /// complete: only the planner's limits make it [`Fleet::Undecided`].
    ///
    /// ```
    /// use wayfront::{Fleet, Planner, Trip, World, check_plan};
    ///
    /// let world = World::new(3, 2)?;
    /// let trips = [Trip::new((0, 0), (2, 0)), Trip::new((2, 0), (0, 0))];
    /// let Fleet::Placed(plan) = Planner::new().fleet(&world, &trips, 0)? else { panic!("there is room to pass") };
    /// assert_eq!(plan.routes.iter().map(|route| route.arrival()).sum::<u64>(), 6);
    /// assert_eq!(check_plan(&world, &plan.routes), []);
    /// # Ok::<(), wayfront::Error>(())
    /// ```
    ///
    /// # Errors
    /// As for [`FleetBuilder::solve`].
    pub fn fleet(&mut self, world: &World, trips: &[Trip], seed: u64) -> Result<Fleet, Error> {
        self.fleet_builder(world, trips).seed(seed).solve()
    }

    /// As [`fleet`](Self::fleet), with options: a time limit, an initial plan, threads and a progress callback.
    pub fn fleet_builder<'a>(&'a self, world: &'a World, trips: &'a [Trip]) -> FleetBuilder<'a> {
        FleetBuilder::new(&self.solver, world, trips)
    }
}

impl fmt::Debug for Planner {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let Settings { horizon, budget_scale, .. } = &self.solver.settings;
        f.debug_struct("Planner").field("horizon", horizon).field("budget", budget_scale).finish_non_exhaustive()
    }
}
