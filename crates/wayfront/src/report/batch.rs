//! The rows of a batch, and its summary.

use std::{fmt, io};

use serde_json::json;

use super::Report;
use super::answer::AnswerJson;
use super::json::{RouteJson, convert_outcome, write_json};
use super::text::{format_octile_length, get_tick_unit};
use crate::base::number_format::{format_count, format_thousands};
use crate::batch::{BatchResult, BatchStats};
use crate::input::{Kind, MapFrame};
use crate::model::outcome::Outcome;
use crate::world::World;

/// The one-line report of a [`BatchResult`].
#[derive(Clone, Copy)]
pub struct RowAnswer<'a> {
    kind: &'a Kind,
    row: &'a BatchResult,
    action_world: Option<&'a World>,
    frame: Option<&'a MapFrame>,
}

impl<'a> RowAnswer<'a> {
    /// Creates the report of `row`, in the units of this `kind` of map.
    pub fn new(kind: &'a Kind, row: &'a BatchResult) -> Self {
        Self { kind, row, action_world: None, frame: None }
    }

    /// With the `world` of the batch, adds the route's `actions` to the JSON.
    #[must_use]
    pub fn actions(self, world: Option<&'a World>) -> Self {
        Self { action_world: world, ..self }
    }

    /// With the `frame` of a ROS map, adds the route in metres to the JSON.
    #[must_use]
    pub fn frame(self, frame: Option<&'a MapFrame>) -> Self {
        Self { frame, ..self }
    }
}

impl fmt::Display for RowAnswer<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "row {}: ", self.row.index)?;
        match &self.row.answer {
            Ok(Outcome::Found(route)) => {
                let moves = format_count(route.steps().len().saturating_sub(1), "move");
                if self.row.trip.agent.is_octile() {
                    return write!(f, "{} ({moves})", format_octile_length(route));
                }
                write!(f, "{} {} ({moves}, finish: {})", get_tick_unit(self.kind), route.arrival(), route.finish())
            }
            Ok(Outcome::None(proof)) => write!(f, "no route: {proof}"),
            Ok(Outcome::Undecided(limit)) => write!(f, "undecided: {limit}"),
            // The first line of an error has its location and its cause.
            Err(error) => write!(f, "error: {}", error.to_string().lines().next().unwrap_or_default()),
        }
    }
}

impl Report for RowAnswer<'_> {
    fn write_json(&self, out: impl io::Write) -> io::Result<()> {
        let row = self.row.index;
        let convert_route = |route| {
            RouteJson::from_trip(self.kind, route, &self.row.trip, self.action_world).with_metres(self.frame, route)
        };
        match &self.row.answer {
            Ok(outcome) => {
                write_json(out, AnswerJson::new(Some(row), convert_outcome(outcome, convert_route), self.row.finish))
            }
            Err(error) => write_json(out, json!({ "row": row, "status": "error", "reason": error.to_string() })),
        }
    }
}

impl fmt::Display for BatchStats {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{}: {} found", format_count(self.row_count(), "trip"), format_thousands(self.found))?;
        let others = [(self.none, "with no route"), (self.undecided, "undecided"), (self.errors, "in error")];
        others
            .iter()
            .filter(|(count, _)| *count > 0)
            .try_for_each(|(count, label)| write!(f, ", {} {label}", format_thousands(count)))
    }
}
