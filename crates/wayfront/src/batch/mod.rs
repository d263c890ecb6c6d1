//! Many independent trips in one world, on all cores.

mod chunks;

use std::borrow::Cow;
use std::convert::Infallible;
use std::time::{Duration, Instant};

use crate::base::error::Error;
use crate::model::obstacle::AgentId;
use crate::model::outcome::Outcome;
use crate::model::route::Route;
use crate::model::trip::{Finish, Trip};
use crate::search::solver::Solver;
use crate::search::statistics::Engine;
use crate::search::strategy::prepare_batch;
use crate::world::World;

/// Solves many trips independently. The results are the same on any number of threads.
///
/// A batch that is large enough to repay it uses the index of [`World::prepare_for`]. Its arrivals are always those of
/// [`Planner::solve`](crate::Planner::solve), but a route may then be another that arrives as early.
///
/// ```
/// use wayfront::{Planner, Trip, World};
///
/// let world = World::new(5, 5)?;
/// let trips = [Trip::new((0, 0), (4, 4)), Trip::new((0, 0), (9, 9)), Trip::new((1, 1), (1, 2))];
/// let answers = Planner::new().batch(&world).solve(&trips);
/// assert_eq!(answers[0].clone()?.found().unwrap().arrival(), 8);
/// assert!(answers[1].is_err() && answers[2].is_ok());
/// # Ok::<(), wayfront::Error>(())
/// ```
#[derive(Clone, Copy)]
#[must_use]
pub struct Batch<'a> {
    solver: &'a Solver,
    world: &'a World,
    threads: usize,
    replan: bool,
}

/// The result of one trip (row) of a batch.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct BatchResult {
    /// The row's index in the batch, from 0.
    pub index: usize,
    /// The outcome, or the trip's validation error.
    pub answer: Result<Outcome, Error>,
    /// The trip that was solved. It is the default if the row has none.
    pub(crate) trip: Trip,
    /// The goal behavior that applied. It is unspecified if `answer` is an error.
    pub(crate) finish: Finish,
    solve_duration: Duration,
    has_own_path: bool,
    engine: Option<Engine>,
    expanded_states: u64,
}

/// The counts of a batch's rows by outcome.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub struct BatchStats {
    /// Rows with a route.
    pub found: usize,
    /// Rows proved to have none.
    pub none: usize,
    /// Rows whose search was stopped.
    pub undecided: usize,
    /// Rows whose trip is invalid.
    pub errors: usize,
    /// The error of the first invalid row.
    pub first_error: Option<Error>,
    /// Rows whose start and goal are those of the traffic agent with the same index. Such a trip conflicts with its own
    /// path, unless [`replan`](Batch::replan) is set.
    pub own_path_count: usize,
    /// The time spent searching and reconstructing routes, summed over the threads.
    pub solve_duration: Duration,
    /// The time spent building indexes before the first row.
    pub index_duration: Duration,
    /// The states that all searches expanded together.
    pub expanded_states: u64,
    /// The rows that each engine answered, in the order of [`Engine::ALL`].
    pub engine_counts: [usize; Engine::ALL.len()],
}

impl Solver {
    pub fn batch<'a>(&'a self, world: &'a World) -> Batch<'a> {
        Batch { solver: self, world, threads: usize::MAX, replan: false }
    }
}

impl Batch<'_> {
    /// Uses at most `threads` threads. The default is one per core. With 1, none is spawned.
    pub fn threads(self, threads: usize) -> Self {
        Self { threads, ..self }
    }

    /// Sets whether row `i` is solved without the world's `i`th traffic agent: for a plan and the trips it was made for.
    pub fn replan(self, replan: bool) -> Self {
        Self { replan, ..self }
    }

    /// Returns the result of each of `trips`, in order. An invalid trip fails only its own row.
    pub fn solve(self, trips: &[Trip]) -> Vec<Result<Outcome, Error>> {
        let mut answers = Vec::with_capacity(trips.len());
        let collect_chunk = |chunk: Vec<_>| {
            answers.extend(chunk);
            Ok::<_, Infallible>(())
        };
        let Ok(_) = self.stream(
            trips.len(),
            |index| Ok(trips[index].clone()),
            |chunk: &mut Vec<_>, row| chunk.push(row.answer),
            collect_chunk,
        );
        answers
    }

    /// Solves rows `0..count` in bounded memory. The threads build each row's `trip`, solve it, and `add` it to a chunk
    /// of consecutive rows, such as a buffer of text. The calling thread passes the chunks to `deliver`, in order. A chunk
    /// is about a millisecond's work, or one row. `trip` is also called beforehand for a few rows, to estimate the work.
    ///
    /// # Errors
    /// The first error of `deliver`, which ends the batch.
    pub fn stream<Chunk: Default + Send, E>(
        self,
        count: usize,
        trip: impl Fn(usize) -> Result<Trip, Error> + Sync,
        add: impl Fn(&mut Chunk, BatchResult) + Sync,
        mut deliver: impl FnMut(Chunk) -> Result<(), E>,
    ) -> Result<BatchStats, E> {
        let (start_time, mut solver) = (Instant::now(), self.solver.clone());
        solver.tuning.uses_index = prepare_batch(self.world, &solver.tuning, count, |index| trip(index).ok());
        // Among traffic many rows have a quick proof, and naming their blockers would take most of the batch's time.
        solver.tuning.names_blockers &= !self.world.has_traffic();
        self.world.prepare_traffic();
        let mut total = BatchStats { index_duration: start_time.elapsed(), ..BatchStats::default() };

        let agents: Vec<(AgentId, &Route)> = self.world.traffic().take(count).collect();
        let create_worker = || {
            let mut worker = Worker { solver: solver.clone(), world: Cow::Borrowed(self.world) };
            let (agents, trip, add) = (&agents, &trip, &add);
            move |(stats, chunk): &mut (BatchStats, Chunk), index| {
                let row = worker.solve_row(index, trip(index), agents.get(index).copied(), self.replan);
                stats.merge(BatchStats::from_result(&row));
                add(chunk, row);
            }
        };
        chunks::process_in_order(self.threads, count, create_worker, |(stats, chunk)| {
            total.merge(stats);
            deliver(chunk)
        })?;
        Ok(total)
    }
}

/// The per-thread state.
struct Worker<'a> {
    solver: Solver,
    /// Copied only once an agent has to be released.
    world: Cow<'a, World>,
}

impl Worker<'_> {
    fn solve_row(
        &mut self,
        index: usize,
        trip: Result<Trip, Error>,
        agent: Option<(AgentId, &Route)>,
        replan: bool,
    ) -> BatchResult {
        let trip = match trip {
            Ok(trip) => trip,
            Err(error) => {
                return BatchResult {
                    index,
                    answer: Err(error),
                    finish: Finish::Leave,
                    solve_duration: Duration::ZERO,
                    has_own_path: false,
                    trip: Trip::default(),
                    engine: None,
                    expanded_states: 0,
                };
            }
        };
        // Resolved first, since releasing the only agent would change the default.
        let finish = trip.finish_in(&self.world);
        let trip = if finish == Finish::Stay { trip.finish(finish) } else { trip };
        let released = agent.filter(|_| replan).and_then(|(id, _)| Some((id, self.world.to_mut().release(id)?)));
        let start_time = Instant::now();
        let answer = self.solver.solve(&self.world, &trip);
        let solve_duration = start_time.elapsed();
        if let Some((id, route)) = released {
            self.world.to_mut().restore(id, route);
        }
        let has_own_path = agent.is_some_and(|(_, route)| has_same_endpoints(route, &trip));
        let statistics = answer.is_ok().then_some(&self.solver.engines.statistics);
        let (engine, expanded_states) =
            statistics.map_or((None, 0), |statistics| (statistics.engine, statistics.expanded_states()));
        BatchResult { index, answer, trip, finish, solve_duration, has_own_path, engine, expanded_states }
    }
}

fn has_same_endpoints(route: &Route, trip: &Trip) -> bool {
    route.steps().first().is_some_and(|first| trip.starts.iter().any(|start| start.cell == first.cell))
        && route.steps().last().is_some_and(|last| trip.goal.contains(last.cell))
}

impl BatchStats {
    /// The total number of rows.
    pub fn row_count(&self) -> usize {
        self.found + self.none + self.undecided + self.errors
    }

    fn from_result(row: &BatchResult) -> Self {
        let mut stats = Self {
            own_path_count: row.has_own_path.into(),
            solve_duration: row.solve_duration,
            expanded_states: row.expanded_states,
            ..Self::default()
        };
        row.engine.into_iter().for_each(|engine| stats.engine_counts[engine as usize] = 1);
        match &row.answer {
            Ok(Outcome::Found(_)) => stats.found = 1,
            Ok(Outcome::None(_)) => stats.none = 1,
            Ok(Outcome::Undecided(_)) => stats.undecided = 1,
            Err(error) => (stats.errors, stats.first_error) = (1, Some(error.clone())),
        }
        stats
    }

    fn merge(&mut self, other: Self) {
        self.found += other.found;
        self.none += other.none;
        self.undecided += other.undecided;
        self.errors += other.errors;
        self.first_error = self.first_error.take().or(other.first_error);
        self.own_path_count += other.own_path_count;
        self.solve_duration += other.solve_duration;
        self.expanded_states += other.expanded_states;
        self.engine_counts.iter_mut().zip(other.engine_counts).for_each(|(count, other)| *count += other);
    }
}
