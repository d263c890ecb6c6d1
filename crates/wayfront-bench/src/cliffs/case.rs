//! A query in memory, the rules that can be added to it, and its time.

use std::ops::ControlFlow;
use std::sync::{Arc, Mutex};

use rand::{RngExt, SeedableRng};
use rand_chacha::ChaCha8Rng;
use wayfront::{Agent, Cell, Direction, Gate, Junction, Outcome, Patrol, Planner, Repeat, Trip, World};

use crate::inputs::InputWriter;
use crate::timing::{measure_cpu_seconds, read_cpu_seconds};
use crate::{LoadedInput, Result};

/// A search is cancelled after this much CPU time.
const TIMEOUT_SECONDS: f64 = 1.0;
const SAMPLING_SECONDS: f64 = 0.02;

#[derive(Clone)]
pub struct Case {
    pub world: World,
    pub trips: Vec<Trip>,
    rng: ChaCha8Rng,
}

/// The time of a case, and what it answered with which engine.
#[derive(Clone)]
pub struct Measurement {
    pub seconds: f64,
    pub summary: String,
}

impl Case {
    /// Loads the input that `write` creates.
    pub fn generate(seed: u64, write: impl FnOnce(&mut InputWriter<'_>) -> Result<()>) -> Result<Self> {
        let directory = tempfile::tempdir()?;
        write(&mut InputWriter::new(directory.path(), seed))?;
        let LoadedInput { scenario, trips, .. } = LoadedInput::new(directory.path())?;
        Ok(Self { world: scenario.world, trips, rng: ChaCha8Rng::seed_from_u64(seed) })
    }

    pub fn measure(&self) -> Result<Measurement> {
        let deadline = Arc::new(Mutex::new(0.0));
        let shared_deadline = deadline.clone();
        let mut planner = Planner::new().on_progress(move |_| match shared_deadline.lock() {
            Ok(deadline) if read_cpu_seconds() < *deadline => ControlFlow::Continue(()),
            _ => ControlFlow::Break(()),
        });
        let solve = |planner: &mut Planner| -> Result<Vec<Outcome>> {
            *deadline.lock().map_err(|error| error.to_string())? = read_cpu_seconds() + TIMEOUT_SECONDS;
            Ok(match &self.trips[..] {
                [trip] => vec![planner.solve(&self.world, trip)?],
                trips => planner
                    .batch(&self.world)
                    .threads(1)
                    .solve(trips)
                    .into_iter()
                    .collect::<std::result::Result<_, _>>()?,
            })
        };
        let start_seconds = read_cpu_seconds();
        let outcomes = solve(&mut planner)?;
        let mut seconds = read_cpu_seconds() - start_seconds;
        if seconds < TIMEOUT_SECONDS / 4.0 {
            seconds = measure_cpu_seconds(SAMPLING_SECONDS, || Ok(solve(&mut planner)?.len() as u64))?;
        }
        let engine = planner.statistics().engine.map_or(String::new(), |engine| format!(" by {engine:?}"));
        let answer = match outcomes.iter().find(|outcome| outcome.as_found().is_none()) {
            Some(outcome) => outcome.status().to_owned(),
            None => outcomes.iter().filter_map(|it| Some(it.as_found()?.arrival())).sum::<u64>().to_string(),
        };
        Ok(Measurement { seconds, summary: answer + &engine })
    }

    /// Returns a random cell of the first trip's bounding box that is floor, has floor to its east, and is no start.
    pub fn sample_cell(&mut self) -> Result<Cell> {
        let (start, size) = (self.trips[0].starts[0].cell, Cell::new(self.world.width() - 1, self.world.height() - 1));
        let (min, max) = match self.trips[0].goal.cells().next().filter(|_| self.trips.len() == 1) {
            Some(goal) => (
                (start.x.min(goal.x), start.y.min(goal.y)),
                Cell::new(start.x.max(goal.x) + 8, start.y.max(goal.y) + 8),
            ),
            None => ((0, 0), size),
        };
        let cells =
            (0..1000).map(|_| Cell::new(self.rng.random_range(min.0..=max.x), self.rng.random_range(min.1..=max.y)));
        let is_start = |cell: Cell| {
            self.trips.iter().any(|trip| trip.starts[0].cell.y == cell.y && trip.starts[0].cell.x.abs_diff(cell.x) < 2)
        };
        let mut cells = cells.filter(|&cell| self.world.is_floor(cell) && self.world.is_floor((cell.x + 1, cell.y)));
        Ok(cells.find(|&cell| !is_start(cell)).ok_or("no floor cell was found")?)
    }

    /// Calls `change` with `count` random cells.
    pub fn change_cells(&mut self, count: u64, change: impl Fn(&mut Self, Cell) -> Result<()>) -> Result<()> {
        (0..count).try_for_each(|_| self.sample_cell().and_then(|cell| change(self, cell)))
    }

    pub fn change_trips(&mut self, change: impl Fn(Trip) -> Trip) -> Result<()> {
        self.trips = std::mem::take(&mut self.trips).into_iter().map(change).collect();
        Ok(())
    }

    pub fn change_agent(&mut self, change: impl Fn(Agent) -> Agent) -> Result<()> {
        self.change_trips(|trip| {
            let agent = change(trip.agent);
            trip.agent(agent)
        })
    }

    pub fn add_gates(&mut self, count: u64) -> Result<()> {
        self.change_cells(count, |case, cell| Ok(case.world.add_gate(Gate::at(cell).pattern("##....")).map(drop)?))
    }

    /// Adds patrols that alternate between two cells, and see as far as `sight_range` unless that is 0.
    pub fn add_patrols(&mut self, count: u64, sight_range: f64) -> Result<()> {
        self.change_cells(count, |case, cell| {
            let patrol = Patrol::default().corner(cell, 5).corner((cell.x + 1, cell.y), 5).repeat(Repeat::Bounce);
            let patrol = if sight_range > 0.0 { patrol.sight(sight_range, 90.0) } else { patrol };
            Ok(case.world.add_patrol(patrol).map(drop)?)
        })
    }

    pub fn add_junction(&mut self) -> Result<()> {
        let junction = Junction::new(self.sample_cell()?, &[Direction::East, Direction::West]);
        Ok(self.world.add_junction(junction.arriving(Direction::East)).map(drop)?)
    }

    pub fn add_locked_gate(&mut self) -> Result<()> {
        let gate = Gate::at(self.sample_cell()?).key(self.sample_cell()?);
        Ok(self.world.add_gate(gate).map(drop)?)
    }

    pub fn add_items(&mut self, count: u64) -> Result<()> {
        self.change_cells(count, |case, cell| case.change_trips(|trip| trip.collect(cell)))
    }

    /// Makes each trip serve its own start for `dwell` ticks before anything else.
    pub fn add_dwell(&mut self, dwell: u64) -> Result<()> {
        self.change_trips(|trip| {
            let start = trip.starts[0].cell;
            let mut trip = trip.dwell_at(start, dwell);
            trip.stops.rotate_right(1);
            trip
        })
    }

    /// Keeps `count` of the traffic agents, and delays them and the trips by `delay` ticks.
    pub fn reschedule_traffic(&mut self, count: usize, delay: u64) -> Result<()> {
        let agents = Vec::from_iter(self.world.traffic().map(|(agent, _)| agent));
        let routes = Vec::from_iter(agents.into_iter().filter_map(|agent| self.world.release(agent)));
        let routes = routes.into_iter().take(count).map(|route| route.delayed(delay));
        self.world.reserve_all(routes.collect::<std::result::Result<_, _>>()?)?;
        self.change_trips(|trip| trip.depart(delay))
    }
}
