//! The closest approach to an unreachable goal.

use std::{fmt, io};

use serde::Serialize;

use super::Report;
use super::answer::Answer;
use super::json::{RouteJson, StatusJson, write_json};
use crate::grid::cell::Cell;
use crate::input::Scenario;
use crate::model::outcome::Outcome;
use crate::model::place::Place;
use crate::model::trip::Trip;
use crate::search::nearest::Nearest;

/// The report of a [`Nearest`]. Its status is `none`, and its route is nested, so it cannot be read as a found route.
#[derive(Clone, Copy)]
pub struct NearestAnswer<'a> {
    scenario: &'a Scenario,
    trip: &'a Trip,
    nearest: &'a Nearest,
}

impl<'a> NearestAnswer<'a> {
    /// Creates the report of `nearest`, the closest that `trip` gets to its goal in `scenario`.
    pub fn new(scenario: &'a Scenario, trip: &'a Trip, nearest: &'a Nearest) -> Self {
        Self { scenario, trip, nearest }
    }

    fn format_reason(&self) -> String {
        let is_in_wall = !self.trip.goal.cells().any(|cell| self.scenario.world.is_floor(cell));
        format!("the goal {} is {}", self.trip.goal, if is_in_wall { "in a wall" } else { "never reached" })
    }
}

impl fmt::Display for NearestAnswer<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let (Nearest { cell, distance, route }, scenario) = (self.nearest, self.scenario);
        writeln!(f, "No route: {}\nNearest reachable cell: {cell}, at distance {distance:.3}", self.format_reason())?;
        let (trip, outcome) = (Trip { goal: Place::anywhere(), ..self.trip.clone() }, Outcome::Found(route.clone()));
        Answer::new(&scenario.world, &scenario.kind, &trip, &outcome).frame(scenario.frame()).fmt(f)
    }
}

impl Report for NearestAnswer<'_> {
    fn write_json(&self, out: impl io::Write) -> io::Result<()> {
        let (&Nearest { cell, distance, ref route }, scenario) = (self.nearest, self.scenario);
        let route_json = RouteJson::from_trip(&scenario.kind, route, self.trip, Some(&scenario.world));
        let nearest = NearestJson { cell, distance, route: route_json.with_metres(scenario.frame(), route) };
        write_json(out, StatusJson::new("none", NearestField { nearest }, Some(self.format_reason())))
    }
}

#[derive(Serialize)]
struct NearestField {
    nearest: NearestJson,
}

#[derive(Serialize)]
struct NearestJson {
    #[serde(flatten)]
    cell: Cell,
    distance: f64,
    #[serde(flatten)]
    route: RouteJson,
}
