//! The engines' reusable buffers, and the record of their runs.

use crate::search::astar::AStar;
use crate::search::bfs::Bfs;
use crate::search::budget::SearchBudget;
use crate::search::dial::Dial;
use crate::search::jps::Jps;
use crate::search::route_repair::RouteRepair;
use crate::search::sipp::Sipp;
use crate::search::statistics::{Attempt, Engine, Statistics};
use crate::search::wavefront::Wavefront;
use crate::search::wavefront::distances::TripDistances;

/// Each engine is allocated on first use.
#[derive(Default)]
pub(crate) struct Engines {
    pub statistics: Statistics,
    pub(super) bfs: Bfs,
    pub(super) jps: Option<Box<Jps>>,
    pub(super) dial: Dial,
    pub astar: Option<Box<AStar>>,
    pub(super) route_repair: RouteRepair,
    pub(super) sipp: Option<Box<Sipp>>,
    pub(super) wavefront: Option<Box<Wavefront>>,
    pub(super) trip_distances: TripDistances,
}

impl Engines {
    /// Frees every buffer, to make room for another engine.
    pub fn release_memory(&mut self) {
        *self = Self { statistics: std::mem::take(&mut self.statistics), ..Self::default() };
    }

    /// Calls `run`, and records it in the statistics as a run of `engine`.
    pub fn run_engine<T>(
        &mut self,
        engine: Engine,
        budget: &mut SearchBudget<'_>,
        run: impl FnOnce(&mut Self, &mut SearchBudget<'_>) -> T,
    ) -> T {
        budget.expanded_states = 0;
        let result = run(self, budget);
        self.statistics.attempts.push(Attempt { engine, expanded_states: budget.expanded_states });
        self.statistics.engine = Some(engine);
        result
    }
}
