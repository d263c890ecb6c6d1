//! The reachable cell that is nearest to a goal.
//!
//! Whether some cell within a radius of the goal is reachable is monotone in the radius, so it is found by exponential
//! and binary search. Each test is an ordinary query, so every rule applies. A static flood gives the candidates.

use super::distance_field::DistanceField;
use super::solver::Solver;
use crate::base::error::Error;
use crate::grid::cell::Cell;
use crate::model::agent::Agent;
use crate::model::outcome::{Limit, Outcome, Proof};
use crate::model::place::Place;
use crate::model::route::Route;
use crate::model::trip::Trip;
use crate::world::World;

/// The result of [`Planner::nearest`](crate::Planner::nearest).
#[derive(Clone, Debug, PartialEq)]
#[must_use]
pub enum Approach {
    /// The goal itself is reachable, by this earliest route.
    Reached(Route),
    /// The goal is not reachable, and this is as close as the agent can finish.
    Nearest(Nearest),
    /// The trip cannot finish on any cell.
    None(Proof),
    /// A search was stopped.
    Undecided(Limit),
}

/// A route that does **not** reach its goal.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct Nearest {
    /// The cell on which the route ends.
    pub cell: Cell,
    /// The Euclidean distance from `cell` to the goal.
    pub distance: f64,
    /// The earliest route to any cell at that distance.
    pub route: Route,
}

impl Solver {
    pub(crate) fn find_nearest(&mut self, world: &World, trip: &Trip) -> Result<Approach, Error> {
        let floor_goal = trip.goal.filter_cells(|cell| world.is_floor(cell));
        if trip.goal.is_anywhere() || !floor_goal.is_empty() {
            match self.solve(world, &Trip { goal: floor_goal, ..trip.clone() })? {
                Outcome::Found(route) => return Ok(Approach::Reached(route)),
                Outcome::Undecided(limit) => return Ok(Approach::Undecided(limit)),
                Outcome::None(proof) if trip.goal.is_anywhere() => return Ok(Approach::None(proof)),
                Outcome::None(_) => {}
            }
        }
        if trip.goal.is_empty() {
            return Err(Error::new("the goal has no cell"));
        }
        Trip { goal: Place::anywhere(), ..trip.clone() }.validate(world)?;
        let get_squared_distance = |cell: Cell| {
            let square = |a: u32, b: u32| u64::from(a.abs_diff(b)).pow(2);
            trip.goal
                .cells()
                .map(|goal| square(goal.x, cell.x).saturating_add(square(goal.y, cell.y)))
                .min()
                .unwrap_or(0)
        };
        let (starts, agent) =
            (trip.starts.iter().map(|start| start.cell).collect(), Agent::default().diagonal(trip.agent.diagonal));
        let field = DistanceField::new(world, &starts, agent, None, false, &self.settings)?;
        let reached_cells = field
            .costs()
            .enumerate()
            .filter(|(_, cost)| cost.is_some())
            .map(|(index, _)| world.layout().cell_at(index));
        let candidates: Vec<(u64, Cell)> = reached_cells.map(|cell| (get_squared_distance(cell), cell)).collect();

        // No cell is reachable at a squared distance below `lower_bound`.
        let (mut lower_bound, mut step, mut best, mut last_proof) = (0, 0, None::<(u64, Cell, Route)>, None);
        while let Some(least) =
            candidates.iter().map(|&(distance, _)| distance).filter(|&distance| distance >= lower_bound).min()
        {
            let radius = match &best {
                Some((distance, ..)) if *distance <= least => break,
                Some((distance, ..)) => least.midpoint(*distance),
                None => least.saturating_add(step),
            };
            let goal = candidates
                .iter()
                .filter(|(distance, _)| (least..=radius).contains(distance))
                .map(|&(_, cell)| cell)
                .collect();
            match self.solve(world, &Trip { goal, ..trip.clone() })? {
                Outcome::Found(route) => {
                    best = route.cell_at(route.arrival()).map(|cell| (get_squared_distance(cell), cell, route))
                }
                Outcome::Undecided(limit) => return Ok(Approach::Undecided(limit)),
                Outcome::None(proof) if radius == u64::MAX => return Ok(Approach::None(proof)),
                Outcome::None(proof) => {
                    (lower_bound, step, last_proof) = (radius + 1, step.saturating_mul(8).max(16), Some(proof))
                }
            }
        }
        match (best, last_proof) {
            (Some((distance, cell, route)), _) => {
                Ok(Approach::Nearest(Nearest { cell, distance: (distance as f64).sqrt(), route }))
            }
            (None, proof) => proof.map(Approach::None).ok_or_else(|| Error::new("the trip has no start")),
        }
    }
}
