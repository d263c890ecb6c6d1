//! The entry point of the search layer.

use super::budget::{SearchBudget, Settings};
use super::query::Query;
use super::strategy::Engines;
use super::tuning::Tuning;
use crate::base::error::Error;
use crate::base::tick::Tick;
use crate::model::outcome::Outcome;
use crate::model::trip::Trip;
use crate::world::World;

/// Limits, thresholds and engine buffers. A clone has the same limits and thresholds, and its own buffers.
#[derive(Default)]
pub(crate) struct Solver {
    pub settings: Settings,
    pub tuning: Tuning,
    pub engines: Engines,
}

impl Solver {
    pub fn solve(&mut self, world: &World, trip: &Trip) -> Result<Outcome, Error> {
        self.search(world, trip, true)
    }

    /// Returns only the legs of the earliest route.
    pub fn find_arrivals(&mut self, world: &World, trip: &Trip) -> Result<Outcome<Vec<Tick>>, Error> {
        Ok(self.search(world, trip, false)?.map(|route| route.legs))
    }

    /// Returns a clone for auxiliary queries, whose budget is `fraction` of this one's.
    pub fn split_budget(&self, fraction: f64) -> Self {
        let mut solver = self.clone();
        solver.settings.budget_scale *= fraction;
        solver.tuning.names_blockers = false;
        solver
    }

    fn search(&mut self, world: &World, trip: &Trip, needs_steps: bool) -> Result<Outcome, Error> {
        trip.validate(world)?;
        let query = Query { world, trip, features: world.features(trip), tuning: &self.tuning, needs_steps };
        let result = self.engines.solve(query, &mut SearchBudget::new(&self.settings, world));
        Ok(result.map_or_else(|failure| failure.into_outcome(trip), Outcome::Found))
    }
}

impl Clone for Solver {
    fn clone(&self) -> Self {
        Self { settings: self.settings.clone(), tuning: self.tuning.clone(), engines: Engines::default() }
    }
}
