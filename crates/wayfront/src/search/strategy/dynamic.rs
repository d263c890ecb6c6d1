//! The strategy among dynamic obstacles.

use super::engines::Engines;
use crate::base::tick::{NEVER, Tick};
use crate::model::features::Features;
use crate::model::outcome::{Cause, Limit};
use crate::model::route::Route;
use crate::search::budget::SearchBudget;
use crate::search::failure::Failure;
use crate::search::query::Query;

impl Engines {
    /// Runs the engine that suits `query`, without any relaxation.
    pub(super) fn solve_directly(&mut self, query: Query<'_>, budget: &mut SearchBudget<'_>) -> Result<Route, Failure> {
        if !query.features.intersects(Features::DYNAMIC) {
            return self.solve_static(query, budget);
        }
        require_free_start(query)?;
        let min_arrival = find_goal_free_tick(query)?;
        if let Some(result) = self.solve_sparse(query, min_arrival, budget)
            && !matches!(result, Err(Failure::Stopped(Limit::Horizon(_))))
        {
            return result;
        }
        self.search_space_time(query, min_arrival, budget)
    }
}

fn require_free_start(Query { world, trip, .. }: Query<'_>) -> Result<(), Failure> {
    if trip.starts.iter().any(|start| world.is_free(start.cell, trip.depart)) {
        return Ok(());
    }
    let (cell, tick) = (trip.starts[0].cell, trip.depart);
    let prove = |obstacle| Err(Failure::Proved { leg: 0, cause: Cause::StartOccupied { cell, tick, obstacle } });
    world.hazard_at(cell, tick).map_or(Ok(()), prove)
}

/// Returns the first tick at which the occupancy of the goal lets the trip end.
fn find_goal_free_tick(Query { world, trip, features, .. }: Query<'_>) -> Result<Tick, Failure> {
    if !features.contains(Features::STAY) {
        return Ok(0);
    }
    let prove = |obstacle| Err(Failure::Proved { leg: trip.stops.len(), cause: Cause::GoalNeverFree { obstacle } });
    match trip.goal.cells().map(|cell| world.find_free_tick(cell)).min() {
        Some(NEVER) => trip.goal.cells().find_map(|cell| world.find_permanent_obstacle(cell)).map_or(Ok(0), prove),
        free_tick => Ok(free_tick.unwrap_or(0)),
    }
}
