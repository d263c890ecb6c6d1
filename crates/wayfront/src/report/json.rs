//! The JSON forms that several reports share. Serialization streams, so a report may be larger than memory.

use std::io::{self, Write};

use serde::{Serialize, Serializer};

use super::directions::{ActionRun, list_action_runs};
use crate::base::tick::Tick;
use crate::input::{Kind, MapFrame};
use crate::model::outcome::Outcome;
use crate::model::route::{Route, Step};
use crate::model::trip::{Finish, Trip};
use crate::world::World;

/// Writes `value` to `out` as compact JSON.
pub(super) fn write_json(out: impl Write, value: impl Serialize) -> io::Result<()> {
    Ok(value.serialize(&mut serde_json::Serializer::with_formatter(out, RawBytesFormatter))?)
}

/// Copies byte strings to the output as JSON text. `RawValue` would parse the text again.
struct RawBytesFormatter;

impl serde_json::ser::Formatter for RawBytesFormatter {
    fn write_byte_array<W: ?Sized + Write>(&mut self, out: &mut W, json: &[u8]) -> io::Result<()> {
        out.write_all(json)
    }
}

/// An array whose items the closure produces during serialization.
pub(super) struct LazyArray<F>(pub F);

impl<F: Fn() -> I, I: Iterator<Item: Serialize>> Serialize for LazyArray<F> {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        serializer.collect_seq(self.0())
    }
}

/// The shape of every result: a `status`, a `reason` unless it succeeded, and more `fields`.
#[derive(Serialize)]
pub(super) struct StatusJson<T> {
    status: &'static str,
    #[serde(skip_serializing_if = "Option::is_none")]
    reason: Option<String>,
    #[serde(flatten)]
    pub fields: T,
}

impl<T> StatusJson<T> {
    pub fn new(status: &'static str, fields: T, reason: Option<String>) -> Self {
        Self { status, reason, fields }
    }
}

/// Returns the JSON form of `outcome`, with the fields that `convert` gives for a found value.
pub(super) fn convert_outcome<'a, T, U>(
    outcome: &'a Outcome<T>,
    convert: impl Fn(&'a T) -> U,
) -> StatusJson<Option<U>> {
    StatusJson::new(outcome.status(), outcome.as_found().map(convert), outcome.reason())
}

#[derive(Serialize)]
pub(super) struct RouteJson {
    arrival: Tick,
    #[serde(skip_serializing_if = "Option::is_none")]
    length: Option<f64>,
    #[serde(skip_serializing_if = "std::ops::Not::not")]
    octile: bool,
    legs: Vec<Tick>,
    #[serde(skip_serializing_if = "Vec::is_empty")]
    collected: Vec<Tick>,
    #[serde(serialize_with = "serialize_raw")]
    route: Vec<u8>,
    #[serde(skip_serializing_if = "Option::is_none")]
    segments: Option<Vec<String>>,
    #[serde(skip_serializing_if = "Option::is_none")]
    metres: Option<Vec<[f64; 2]>>,
    finish: Finish,
    /// Present only if it differs from what `finish` implies.
    #[serde(skip_serializing_if = "std::ops::Not::not")]
    parks: bool,
    #[serde(skip_serializing_if = "Option::is_none")]
    actions: Option<Vec<ActionRun>>,
}

impl RouteJson {
    pub fn new(kind: &Kind, route: &Route) -> Self {
        let segments = if let Kind::Roads(roads) = kind { Some(roads.segments(route)) } else { None };
        Self {
            arrival: route.arrival(),
            length: None,
            octile: false,
            legs: route.legs().to_vec(),
            collected: route.collected().to_vec(),
            route: encode_steps(route.steps()),
            segments,
            metres: None,
            finish: route.finish(),
            parks: route.parks() && route.finish() == Finish::Leave,
            actions: None,
        }
    }

    /// As [`new`](Self::new), with the fields that depend on `trip`, and with `actions` if there is a `world`.
    pub fn from_trip(kind: &Kind, route: &Route, trip: &Trip, world: Option<&World>) -> Self {
        Self {
            length: trip.agent.has_diagonal_moves().then(|| route.length()),
            octile: trip.agent.is_octile(),
            actions: world.map(|world| list_action_runs(world, trip, route)),
            ..Self::new(kind, route)
        }
    }

    /// With a `frame`, adds the position of each step of `route`, rounded to micrometres.
    pub fn with_metres(self, frame: Option<&MapFrame>, route: &Route) -> Self {
        let round = |metres: f64| (metres * 1e6).round() / 1e6;
        let locate = |frame: &MapFrame, step: &Step| <[f64; 2]>::from(frame.to_metres(step.cell)).map(round);
        Self { metres: frame.map(|frame| route.steps().iter().map(|step| locate(frame, step)).collect()), ..self }
    }
}

fn serialize_raw<S: Serializer>(json: &[u8], serializer: S) -> Result<S::Ok, S::Error> {
    serializer.serialize_bytes(json)
}

/// Steps are nearly all of the output, so they bypass serde, which would scan each key for characters to escape.
fn encode_steps(steps: &[Step]) -> Vec<u8> {
    let (mut json, mut digits) = (Vec::with_capacity(32 * steps.len() + 2), itoa::Buffer::new());
    json.push(b'[');
    for &Step { tick, cell } in steps {
        json.extend_from_slice(b"{\"tick\":");
        json.extend_from_slice(digits.format(tick).as_bytes());
        json.extend_from_slice(b",\"x\":");
        json.extend_from_slice(digits.format(cell.x.cast_signed()).as_bytes());
        json.extend_from_slice(b",\"y\":");
        json.extend_from_slice(digits.format(cell.y.cast_signed()).as_bytes());
        json.extend_from_slice(b"},");
    }
    json.pop_if(|byte| *byte == b',');
    json.push(b']');
    json
}
