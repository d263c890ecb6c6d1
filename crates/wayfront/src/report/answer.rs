//! The outcome of one search.

use std::{fmt, io};

use serde::Serialize;

use super::Report;
use super::directions::{format_directions, list_action_runs};
use super::json::{RouteJson, StatusJson, convert_outcome, write_json};
use super::text::{format_octile_length, get_tick_unit, write_wrapped_list};
use crate::base::number_format::format_count;
use crate::base::tick::Tick;
use crate::input::{Kind, MapFrame, RoadMap};
use crate::model::outcome::Outcome;
use crate::model::route::Route;
use crate::model::trip::{Finish, Trip};
use crate::world::World;

/// The report of an [`Outcome`], in the units of its [`Kind`] of map: minutes in a valley, segments on a road map.
#[derive(Clone, Copy)]
pub struct Answer<'a> {
    world: &'a World,
    kind: &'a Kind,
    trip: &'a Trip,
    outcome: &'a Outcome,
    frame: Option<&'a MapFrame>,
}

impl<'a> Answer<'a> {
    /// Creates the report of `outcome`, the result of solving `trip` in `world`.
    pub fn new(world: &'a World, kind: &'a Kind, trip: &'a Trip, outcome: &'a Outcome) -> Self {
        Self { world, kind, trip, outcome, frame: None }
    }

    /// With the `frame` of a ROS map, also reports the route in metres.
    #[must_use]
    pub fn frame(self, frame: Option<&'a MapFrame>) -> Self {
        Self { frame, ..self }
    }

    fn write_segments(&self, f: &mut fmt::Formatter<'_>, route: &Route, roads: &RoadMap) -> fmt::Result {
        let segments = route.steps().len().saturating_sub(1) as u64;
        write!(f, "Shortest route: {}", format_count(segments, "segment"))?;
        if route.arrival() != segments {
            write!(f, ", arriving at tick {}", route.arrival())?;
        }
        write_wrapped_list(f, roads.segment_names(route))?;
        let mut stops = route.legs().iter().enumerate().take(self.trip.stops.len());
        stops.try_for_each(|(leg, tick)| write!(f, "\nReaches {} at tick {tick}", self.trip.describe_target(leg)))
    }

    fn write_legs(&self, f: &mut fmt::Formatter<'_>, route: &Route) -> fmt::Result {
        let (unit, trip) = (get_tick_unit(self.kind), self.trip);
        let moves = format_count(route.steps().len().saturating_sub(1), "move");
        let runs = list_action_runs(self.world, trip, route);
        if trip.agent.is_octile() {
            write!(f, "Shortest route: {} ({moves})", format_octile_length(route))?;
        } else {
            write!(f, "Earliest arrival: {unit} {} ({moves}", route.arrival())?;
            if trip.agent.has_diagonal_moves() {
                write!(f, ", length {:.3}", route.length())?;
            }
            match runs.iter().filter(|run| run.moves == 0).map(|run| run.duration).sum::<Tick>() {
                0 => write!(f, ")")?,
                stationary_ticks => write!(f, ", {} standing)", format_count(stationary_ticks, unit))?,
            }
        }
        let Some((start, end)) = route.steps().first().zip(route.steps().last()) else { return Ok(()) };
        let format_time = |tick| if trip.agent.is_octile() { String::new() } else { format!(" at {unit} {tick}") };
        write!(f, "\nFrom {}{}", start.cell, format_time(trip.depart))?;
        for (leg, directions) in format_directions(self.kind, route, &runs).iter().enumerate() {
            write_wrapped_list(f, directions.iter())?;
            let target = if trip.target(leg).is_anywhere() { end.cell.to_string() } else { trip.describe_target(leg) };
            write!(f, "\nto {target}{}", format_time(route.legs()[leg]))?;
        }
        if let Some(frame) = self.frame {
            let [from, to] = [start, end].map(|step| frame.to_metres(step.cell));
            write!(f, "\nIn the map frame: {:.3} m, from {from:.3?} to {to:.3?}", route.length() * frame.resolution)?;
        }
        let mut items: Vec<_> = route.collected().iter().zip(&trip.items).collect();
        items.sort_by_key(|&(tick, _)| tick);
        items.iter().try_for_each(|&(&tick, item)| write!(f, "\nCollects {item}{}", format_time(tick)))
    }
}

impl fmt::Display for Answer<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match (self.outcome, self.kind) {
            (Outcome::Found(route), Kind::Roads(roads)) => self.write_segments(f, route, roads)?,
            (Outcome::Found(route), _) => self.write_legs(f, route)?,
            (Outcome::None(proof), _) => write!(f, "No route: {proof}")?,
            (Outcome::Undecided(limit), _) => write!(f, "Undecided: {limit}")?,
        }
        // An octile trip has no dynamic obstacles, so both rules give the same result.
        if self.trip.agent.is_octile() {
            return Ok(());
        }
        f.write_str(match self.trip.finish_in(self.world) {
            Finish::Leave => "\nFinish: leave (the trip ends on touching the goal)",
            Finish::Stay => "\nFinish: stay (the trip ends once the agent can remain on the goal for ever)",
        })
    }
}

impl Report for Answer<'_> {
    fn write_json(&self, out: impl io::Write) -> io::Result<()> {
        let convert_route =
            |route| RouteJson::from_trip(self.kind, route, self.trip, Some(self.world)).with_metres(self.frame, route);
        write_json(
            out,
            AnswerJson::new(None, convert_outcome(self.outcome, convert_route), self.trip.finish_in(self.world)),
        )
    }
}

#[derive(Serialize)]
pub(super) struct AnswerJson {
    #[serde(skip_serializing_if = "Option::is_none")]
    row: Option<usize>,
    #[serde(flatten)]
    outcome: StatusJson<Option<RouteJson>>,
    /// Absent beside a route, which has its own.
    #[serde(skip_serializing_if = "Option::is_none")]
    finish: Option<Finish>,
}

impl AnswerJson {
    pub fn new(row: Option<usize>, outcome: StatusJson<Option<RouteJson>>, finish: Finish) -> Self {
        Self { row, finish: outcome.fields.is_none().then_some(finish), outcome }
    }
}
