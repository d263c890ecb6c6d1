//! Bit-parallel breadth-first search on the time-expanded grid.
//!
//! Invariant: after tick `t`, the frontier is a bit plane of exactly the cells that the agent can occupy at `t`. One tick
//! is a few vector shifts and masks, so the time is O(ticks × cells / vector bits), whatever the number of obstacles.

mod bound_pruning;
pub(crate) mod distances;
mod fixed_point;
mod history;
mod kernel;
mod layer;
pub(crate) mod motion;
mod period_skipping;
mod pickups;
mod program;
mod reconstruction;
mod saturation;
mod single_word;
mod subproblem;
mod sweep;
mod target_tiles;
mod tile_store;
mod tiled_frontier;
pub(crate) mod tuning;

use fearless_simd::Level;

use self::bound_pruning::BoundPruning;
use self::distances::LegDistances;
use self::kernel::Kernel;
use self::layer::PruningMode;
use self::motion::Motion;
use self::reconstruction::{Reconstruction, ReconstructionBuffers};
use self::saturation::TileSaturation;
use self::subproblem::{Subproblem, find_split_waypoint};
use self::sweep::{Sweep, SweepBuffers};
use super::budget::SearchBudget;
use super::failure::Failure;
use super::query::Query;
use super::route_builder::RouteBuilder;
use crate::base::tick::Tick;
use crate::model::outcome::Limit;
use crate::model::route::Route;

/// The buffers that are reused between searches.
#[derive(Default)]
pub(crate) struct Wavefront {
    kernel: Kernel,
    sweep: SweepBuffers,
    reconstruction: ReconstructionBuffers,
}

#[derive(PartialEq, Eq)]
enum PassResult {
    Path,
    ArrivalWithoutPath,
    NoArrival,
}

impl Wavefront {
    /// Solves `query`, which cannot end before `min_arrival`. `distances` enable cost-bound pruning.
    pub fn solve(
        &mut self,
        query: Query<'_>,
        motion: &Motion<'_>,
        distances: Option<&[LegDistances]>,
        min_arrival: Tick,
        budget: &mut SearchBudget<'_>,
    ) -> Result<Route, Failure> {
        let Query { world, trip, features, tuning, .. } = query;
        let level = tuning.simd_level.unwrap_or_else(Level::new);
        if let Some(route) = single_word::solve(level, query, budget) {
            return Ok(route);
        }
        self.kernel.reset(motion.automaton.as_deref());
        let mut route = RouteBuilder::new(trip, features, budget.move_limit);
        let (mut source, mut first_leg) = (None, 0);
        loop {
            let split = (first_leg..trip.stops.len()).find_map(|leg| Some((leg, find_split_waypoint(query, leg)?)));
            let (last_leg, depart) = (split.map_or(trip.stops.len(), |(leg, _)| leg), route.next_departure());
            let subproblem = Subproblem {
                level,
                features,
                tuning: &tuning.wavefront,
                world,
                trip,
                motion,
                source,
                depart,
                first_leg,
                last_leg,
            };
            let result =
                self.solve_subproblem(&subproblem, distances, if split.is_some() { 0 } else { min_arrival }, budget);
            self.sweep.release_obstacle_blocks();
            self.reconstruction.window.plans.clear();
            result?;
            route.append(self.reconstruction.path.iter().rev().copied(), last_leg)?;
            let Some((leg, cell)) = split else { return Ok(route.build()) };
            (source, first_leg) = (Some(cell), leg + 1);
        }
    }

    /// Tries the pruned sweeps, which may fail, and then the exact one.
    fn solve_subproblem(
        &mut self,
        subproblem: &Subproblem<'_>,
        distances: Option<&[LegDistances]>,
        min_arrival: Tick,
        budget: &mut SearchBudget<'_>,
    ) -> Result<(), Failure> {
        for mut pruning in BoundPruning::list_passes(subproblem, distances, min_arrival) {
            pruning.deadline = pruning.deadline.min(budget.horizon);
            if self.run_pass(subproblem, PruningMode::Bound(pruning), budget)? == PassResult::Path {
                return Ok(());
            }
            budget.check_horizon(pruning.deadline + 1)?;
        }
        for lag in TileSaturation::list_lags(subproblem) {
            match self.run_pass(subproblem, PruningMode::Saturation { lag }, budget)? {
                PassResult::Path => return Ok(()),
                PassResult::ArrivalWithoutPath => {}
                // A longer lag adds fewer states, so it would not arrive either.
                PassResult::NoArrival => break,
            }
        }
        let has_path = self.run_pass(subproblem, PruningMode::Exact, budget)? == PassResult::Path;
        debug_assert!(has_path, "an exact sweep's last state must have a path");
        if has_path { Ok(()) } else { Err(Limit::Budget.into()) }
    }

    fn run_pass(
        &mut self,
        subproblem: &Subproblem<'_>,
        mode: PruningMode<'_>,
        budget: &mut SearchBudget<'_>,
    ) -> Result<PassResult, Failure> {
        let Some(end) = Sweep::new(subproblem, mode, &mut self.sweep, &mut self.kernel).run(budget)? else {
            return Ok(PassResult::NoArrival);
        };
        let reconstruction =
            Reconstruction { subproblem, buffers: &mut self.reconstruction, kernel: &mut self.kernel, budget };
        Ok(if reconstruction.run(&mut self.sweep.records, end)? {
            PassResult::Path
        } else {
            PassResult::ArrivalWithoutPath
        })
    }
}
