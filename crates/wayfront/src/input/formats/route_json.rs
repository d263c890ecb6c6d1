//! Routes and plans in JSON, as `solve --json` and `fleet --json` print them.

use std::path::Path;

use serde::Deserialize;
use serde::de::{DeserializeOwned, IgnoredAny};
use serde_json::Value;

use super::toml_errors::convert_serde_message;
use crate::base::error::Error;
use crate::base::tick::Tick;
use crate::grid::cell::Cell;
use crate::input::source::Source;
use crate::input::text::{first_char, quote, split_lines};
use crate::input::untagged::Untagged;
use crate::model::route::{Route, Step};
use crate::model::trip::Finish;

const ROUTE_HELP: &str =
    r#"a route is {"arrival": 1, "route": [{"tick": 0, "x": 1, "y": 0}, {"tick": 1, "x": 1, "y": 1}]}"#;
const PLAN_HELP: &str = r#"a plan is {"routes": [{"route": [{"tick": 0, "x": 1, "y": 0}], "finish": "stay"}]}"#;

/// A route, or a plan if it has `routes`. Another program may use the optional keys for its own purposes, so those are
/// read as any value.
#[derive(Deserialize)]
struct Document<Routes> {
    #[serde(default = "Option::default")]
    routes: Option<Routes>,
    route: Option<Vec<Object<JsonStep>>>,
    arrival: Option<Tick>,
    #[serde(default)]
    legs: Value,
    #[serde(default)]
    finish: Value,
    #[serde(default)]
    parks: Value,
    #[serde(default)]
    collected: Value,
    #[serde(default)]
    status: Value,
}

#[derive(Deserialize)]
struct JsonStep {
    tick: Tick,
    // Signed, since a step off the top or left edge is a violation for the validator to report, not invalid input.
    x: i32,
    y: i32,
}

/// A struct that is written with its keys. Serde would also accept a list, and misread `[x, y, tick]`.
#[derive(Deserialize)]
#[serde(try_from = "Untagged<IgnoredAny, T>")]
struct Object<T>(T);

impl<T> TryFrom<Untagged<IgnoredAny, T>> for Object<T> {
    type Error = &'static str;

    fn try_from(value: Untagged<IgnoredAny, T>) -> Result<Self, Self::Error> {
        if let Untagged::Table(table) = value { Ok(Self(table)) } else { Err("expected an object in { }") }
    }
}

impl<Routes> Document<Routes> {
    fn into_route(self) -> Result<Route, Error> {
        let Some(steps) = self.route else {
            let status =
                self.status.as_str().map_or(String::new(), |status| format!(": its status is {}", quote(status)));
            return Err(Error::new(format!("there is no route to check{status}")));
        };
        let convert =
            |Object(JsonStep { tick, x, y })| Step { tick, cell: Cell::new(x.cast_unsigned(), y.cast_unsigned()) };
        let mut route = Route::parking(steps.into_iter().map(convert).collect());
        if let Some(legs) = Vec::<Tick>::deserialize(&self.legs).ok().filter(|legs| !legs.is_empty()) {
            route.legs = legs;
        }
        if let Some(arrival) = self.arrival {
            route.legs.pop();
            route.legs.push(arrival);
        }
        route.finish = Finish::deserialize(&self.finish).unwrap_or(Finish::Stay);
        route.collected = Vec::deserialize(&self.collected).unwrap_or_default();
        route.parks = route.finish == Finish::Stay || self.parks == true;
        Ok(route)
    }

    /// As [`into_route`](Self::into_route), but an invalid `finish` is an error, since it decides whether the agent parks.
    fn into_agent_route(self) -> Result<Route, Error> {
        Option::<Finish>::deserialize(&self.finish).map_err(|error| convert_serde_message(&error.to_string()))?;
        self.into_route()
    }
}

/// Reads a route from JSON, written by any program. Errors call the text `name`.
///
/// Only `route` is required. Without `arrival` or `legs`, the route arrives with its last step. `finish` and `parks`
/// are kept, and other keys are ignored. The route is not validated: use [`check`](crate::check).
///
/// ```
/// let json = r#"{"arrival": 3, "route": [{"tick": 0, "x": 1, "y": 0}, {"tick": 3, "x": 1, "y": 1}]}"#;
/// let route = wayfront::formats::read_route(json, "route.json")?;
/// assert_eq!(route.cell_at(2), Some((1, 0).into()));
/// # Ok::<(), wayfront::Error>(())
/// ```
///
/// # Errors
/// If it is not JSON of that form, or has no `route`.
pub fn read_route(bytes: impl AsRef<[u8]>, name: impl AsRef<Path>) -> Result<Route, Error> {
    let source = Source::decode(bytes.as_ref(), name.as_ref().to_string_lossy())?;
    let first_line = split_lines(&source.text).next();
    if first_line.is_none_or(|line| !line.starts_with(['{', '['])) {
        let error = Error::new("the route is not JSON")
            .help("give a route as `wayfront solve --json` prints it, or a file of paths as traffic");
        return Err(match first_line {
            Some(line) => source.point(first_char(line), error),
            None => source.with_file_name(error),
        });
    }
    let document: Document<IgnoredAny> = parse_object(&source, ROUTE_HELP)?;
    let help = if document.routes.is_some() { "this is a plan: give it as traffic" } else { ROUTE_HELP };
    document.into_route().map_err(|error| source.with_file_name(error.help(help)))
}

/// Reads a JSON plan. A single route is a plan of one agent.
pub(super) fn parse_plan(source: &Source) -> Result<Vec<Route>, Error> {
    let mut document: Document<Vec<Object<Document<IgnoredAny>>>> = parse_object(source, PLAN_HELP)?;
    let convert_route = |(agent, Object(route)): (usize, Object<Document<IgnoredAny>>)| {
        route.into_agent_route().map_err(|error| error.with_prefix(format_args!("agent {agent}")))
    };
    let routes = match (document.status.as_str(), document.routes.take()) {
        (Some(status @ ("none" | "undecided")), _) => {
            Err(Error::new(format!("the file holds no complete plan: its status is {}", quote(status))))
        }
        (_, Some(routes)) if !routes.is_empty() => routes.into_iter().enumerate().map(convert_route).collect(),
        _ if document.route.is_some() => document.into_agent_route().map(|route| vec![route]),
        _ => Err(Error::new("the file holds no paths").help(PLAN_HELP)),
    };
    routes.map_err(|error| source.with_file_name(error))
}

fn parse_object<T: DeserializeOwned>(source: &Source, help: &str) -> Result<T, Error> {
    serde_json::from_str(&source.text).map(|Object(object)| object).map_err(|error| {
        let message = error.to_string();
        let cause = message.rsplit_once(" at line ").map_or(&*message, |(cause, _)| cause);
        let line_start: usize =
            source.text.split_inclusive('\n').take(error.line().saturating_sub(1)).map(str::len).sum();
        let end = line_start + error.column();
        source.point_at(
            end.saturating_sub(1).max(line_start)..end,
            convert_serde_message(cause).help(help).with_source(error),
        )
    })
}
