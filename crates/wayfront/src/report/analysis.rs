//! The properties of the set of earliest routes, or the obstacles that make it empty.

use std::ops::RangeInclusive;
use std::{fmt, io};

use serde::Serialize;
use serde_json::{Value, json};

use super::Report;
use super::directions::list_directions;
use super::json::{LazyArray, RouteJson, StatusJson, write_json};
use super::text::{get_direction_name, get_tick_unit, write_truncated_list, write_wrapped_list};
use crate::analysis::{Analysis, CommonSegment, Deadline, EarliestRoutes, Lift, Pickup, PickupWindow, Survey, Trap};
use crate::base::number_format::{format_count, format_thousands};
use crate::base::tick::{NEVER, Tick};
use crate::input::Kind;
use crate::model::agent::Agent;
use crate::model::obstacle::Obstacle;
use crate::model::outcome::Outcome;
use crate::model::route::{Route, Step};
use crate::model::trip::Trip;
use crate::world::World;

/// A count with more digits than this is rounded in the text form. The JSON has it in full.
const MAX_COUNT_DIGITS: usize = 30;
/// The most keys and items that one line of text names.
const MAX_JOINED_PICKUPS: usize = 4;

/// The report of an [`Analysis`], in the units of its [`Kind`] of map.
#[derive(Clone, Copy)]
pub struct AnalysisAnswer<'a> {
    world: &'a World,
    kind: &'a Kind,
    trip: &'a Trip,
    analysis: &'a Analysis,
    survey: Option<&'a Outcome<Survey>>,
    list: usize,
}

impl<'a> AnalysisAnswer<'a> {
    /// Creates the report of `analysis`, the result of analyzing `trip` in `world`.
    pub fn new(world: &'a World, kind: &'a Kind, trip: &'a Trip, analysis: &'a Analysis) -> Self {
        Self { world, kind, trip, analysis, survey: None, list: 0 }
    }

    /// Adds the survey of the maze, if there is one.
    #[must_use]
    pub fn survey(self, survey: Option<&'a Outcome<Survey>>) -> Self {
        Self { survey, ..self }
    }

    /// Adds up to `count` of the routes, which are enumerated during output.
    #[must_use]
    pub fn list(self, count: usize) -> Self {
        Self { list: count, ..self }
    }

    fn iter_listed_routes(&self) -> impl Iterator<Item = Route> {
        self.analysis.routes.as_found().into_iter().flat_map(EarliestRoutes::iter).take(self.list)
    }

    /// Returns "tick 4" or "ticks 4–9". An octile agent's ticks are distances: "length 4.41".
    fn format_ticks(&self, ticks: &RangeInclusive<Tick>) -> String {
        let (unit, [first, last]) = match (self.trip.agent.is_octile(), [*ticks.start(), *ticks.end()]) {
            (true, ends) => ("length", ends.map(|tick| format!("{:.2}", tick as f64 / Agent::OCTILE_TICKS.0 as f64))),
            (false, ends) => (get_tick_unit(self.kind), ends.map(|tick| tick.to_string())),
        };
        if first == last { format!("{unit} {first}") } else { format!("{unit}s {first}–{last}") }
    }

    fn format_tick(&self, tick: Tick) -> String {
        self.format_ticks(&(tick..=tick))
    }

    fn write_routes(&self, f: &mut fmt::Formatter<'_>, routes: &EarliestRoutes) -> fmt::Result {
        let (arrival, cells) = (self.format_tick(routes.arrival()), routes.cells().len());
        if routes.is_unique() {
            write!(
                f,
                "The earliest route is unique, arriving at {arrival}\nIt passes {}",
                format_count(cells, "cell")
            )?;
        } else {
            let count = format_route_count(routes.count().to_string());
            write!(
                f,
                "{count} earliest routes, arriving at {arrival}\nTogether they pass {}",
                format_count(cells, "cell")
            )?;
            let format_segment =
                |&CommonSegment { first, last }: &CommonSegment| match self.format_ticks(&(first.tick..=last.tick)) {
                    ticks if first == last => format!("{ticks}, at {}", first.cell),
                    ticks => format!("{ticks}, from {} to {}", first.cell, last.cell),
                };
            write_titled_list(f, "All agree at:", routes.shared().iter().map(format_segment))?;
        }
        let stops = routes.stop_windows().iter().enumerate();
        write_titled_list(
            f,
            "Stops are reached at:",
            stops.map(|(leg, at)| format!("{}: {}", self.trip.describe_target(leg), self.format_ticks(at))),
        )?;
        let gates = routes.gate_windows().iter().map(|(gate, window)| match window {
            Some(window) => format!("{gate}: {}", self.format_ticks(window)),
            None => format!("{gate}: never"),
        });
        write_titled_list(f, "Gates are passed at:", gates)
    }

    /// Lists the keys and items, in the order in which the earliest routes can first take them.
    fn write_pickups(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let (pickups, windows) = (&self.analysis.pickups, self.get_pickup_windows());
        let mut order = Vec::from_iter(0..pickups.len());
        order.sort_by_key(|&index| {
            windows.get(index).and_then(|it| it.ticks.clone()).map_or((NEVER, 0), |it| it.into_inner())
        });
        let describe = |index: usize| {
            let necessity = match (pickups[index].is_required(), &pickups[index].arrival_without) {
                (Some(true), _) => "required".to_owned(),
                (_, &Some(Outcome::Found(tick))) if Some(tick) == self.analysis.arrival => "optional".to_owned(),
                (_, &Some(Outcome::Found(tick))) => {
                    format!("optional (arrival at {} without it)", self.format_tick(tick))
                }
                _ => "possibly required".to_owned(),
            };
            let timing = windows.get(index).map(|window| self.describe_pickup_window(window));
            format!("{}: {necessity}{}", pickups[index], timing.unwrap_or_default())
        };
        write_titled_list(f, "Keys and items:", order.into_iter().map(describe))
    }

    fn get_pickup_windows(&self) -> &[PickupWindow] {
        self.analysis.routes.as_found().map_or(&[], EarliestRoutes::pickup_windows)
    }

    fn describe_pickup_window(&self, window: &PickupWindow) -> String {
        let Some(ticks) = &window.ticks else { return ", on no earliest route".to_owned() };
        // The transitive reduction of the order.
        let is_implied =
            |index| window.after.iter().any(|&other| self.get_pickup_windows()[other].after.contains(index));
        let predecessors = self.join_pickups(window.after.iter().filter(|index| !is_implied(index)).copied());
        let scope = if window.is_on_every_route { "" } else { " by some routes" };
        let order = if predecessors.is_empty() { predecessors } else { format!(", after {predecessors}") };
        format!(", taken{scope} at {}{order}", self.format_ticks(ticks))
    }

    /// Returns "key a, key b and item c".
    fn join_pickups(&self, indexes: impl Iterator<Item = usize>) -> String {
        let mut names =
            Vec::from_iter(indexes.filter_map(|index| self.analysis.pickups.get(index)).map(Pickup::to_string));
        if names.len() > MAX_JOINED_PICKUPS {
            let omitted_count = names.drain(MAX_JOINED_PICKUPS - 1..).count();
            names.push(format!("{omitted_count} more"));
        }
        match &names[..] {
            [first @ .., last] if !first.is_empty() => format!("{} and {last}", first.join(", ")),
            _ => names.concat(),
        }
    }

    fn write_lifts(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let Analysis { lifts, pickups, .. } = self.analysis;
        let items = pickups.iter().filter_map(|it| Some((format!("item {}", it.place), it.arrival_without.as_ref()?)));
        let trials = Vec::from_iter(lifts.iter().map(|lift| (lift.hazard.to_string(), &lift.arrival)).chain(items));
        let openings = trials.iter().filter_map(|(name, arrival)| Some((name, *arrival.as_found()?)));
        let openings = openings.map(|(name, tick)| format!("{name}: arrival at {}", self.format_tick(tick)));
        write_titled_list(f, "Lifting any one of these would open a route:", openings)?;
        let undecided =
            trials.iter().filter(|trial| matches!(trial.1, Outcome::Undecided(_))).map(|trial| trial.0.clone());
        write_titled_list(f, "Whether lifting one of these would open a route is undecided:", undecided)?;
        if !trials.is_empty() && trials.iter().all(|trial| matches!(trial.1, Outcome::None(_))) {
            let kinds = if self.trip.items.is_empty() { "patrol or gate" } else { "patrol, gate or item" };
            write!(f, "\nLifting any one {kinds} would not open a route")?;
        }
        Ok(())
    }

    fn write_survey(&self, f: &mut fmt::Formatter<'_>, survey: &Survey) -> fmt::Result {
        let is_exact = self.world.is_static() || survey.timing.is_some();
        let subject = if is_exact { "The agent" } else { "Ignoring moving obstacles and timed gates, the agent" };
        let (states, cells) = (format_count(survey.states, "state"), format_count(survey.cells, "cell"));
        write!(f, "\n{subject} can reach {states} on {cells}, ")?;
        let sometimes_lost_count = survey.timing.as_ref().map_or(0, |timing| timing.sometimes_lost_states);
        match survey.lost_states {
            0 if survey.states > 0 => f.write_str("and the goal from each of them")?,
            lost if lost == survey.states => f.write_str("and the goal from none of them")?,
            lost => write!(f, "and the goal is lost from {} of them", format_thousands(lost))?,
        }
        let traps =
            survey.traps.chunk_by(|a, b| Trap { inventory: b.inventory, ..*a } == *b).flat_map(list_maximal_traps);
        write_titled_list(
            f,
            "Traps, where the goal is lost on entering:",
            traps.map(|trap| self.describe_state(trap)),
        )?;
        if sometimes_lost_count > 0 {
            write!(f, "\nFrom {} the goal is lost at some ticks only", format_count(sometimes_lost_count, "state"))?;
        }
        let deadlines = survey.timing.iter().flat_map(|timing| &timing.deadlines);
        let describe =
            |it: &Deadline| format!("{}: after {}", self.describe_state(it.state), self.format_tick(it.last_tick));
        write_titled_list(f, "Deadlines, after which the goal is lost for good:", deadlines.map(describe))
    }

    fn describe_state(&self, state: Trap) -> String {
        let missing = self.join_pickups((0..self.analysis.pickups.len()).filter(|bit| state.inventory >> bit & 1 == 0));
        let details = [
            state.heading.map(|heading| format!(" heading {}", get_direction_name(self.kind, heading))),
            (state.run_length > 0).then(|| format!(" for {}", format_count(state.run_length as usize, "move"))),
            (!self.trip.stops.is_empty()).then(|| format!(", bound for {}", self.trip.describe_target(state.leg))),
            (!missing.is_empty()).then(|| format!(", without {missing}")),
        ];
        details.into_iter().flatten().fold(state.cell.to_string(), |text, detail| text + &detail)
    }

    fn write_listed_route(&self, f: &mut fmt::Formatter<'_>, number: usize, route: &Route) -> fmt::Result {
        write!(f, "\nRoute {number}, from {}:", route.steps()[0].cell)?;
        match self.kind {
            Kind::Roads(roads) => write_wrapped_list(f, roads.segment_names(route)),
            _ => list_directions(self.world, self.kind, self.trip, route)
                .iter()
                .try_for_each(|leg| write_wrapped_list(f, leg.iter())),
        }
    }
}

impl fmt::Display for AnalysisAnswer<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match (&self.analysis.routes, self.analysis.arrival) {
            (Outcome::Found(routes), _) => self.write_routes(f, routes)?,
            (Outcome::None(proof), _) => write!(f, "No route: {proof}")?,
            (Outcome::Undecided(limit), None) => write!(f, "Undecided: {limit}")?,
            (Outcome::Undecided(limit), Some(tick)) => {
                let arrival = self.format_tick(tick);
                write!(f, "Undecided: the earliest arrival is {arrival}, but the routes were not counted: {limit}")?;
            }
        }
        match (&self.analysis.routes, self.analysis.arrival) {
            (Outcome::None(_), _) => self.write_lifts(f)?,
            (_, Some(_)) => self.write_pickups(f)?,
            _ => {}
        }
        match self.survey {
            Some(Outcome::Found(survey)) => self.write_survey(f, survey)?,
            Some(Outcome::Undecided(limit)) => write!(f, "\nThe maze was not surveyed for traps: {limit}")?,
            _ => {}
        }
        (1..).zip(self.iter_listed_routes()).try_for_each(|(number, route)| self.write_listed_route(f, number, &route))
    }
}

impl Report for AnalysisAnswer<'_> {
    fn write_json(&self, out: impl io::Write) -> io::Result<()> {
        let Analysis { arrival, routes, lifts, pickups } = self.analysis;
        let mut summary = routes.as_found().map_or(json!({}), convert_routes);
        summary["finish"] = json!(self.trip.finish_in(self.world));
        arrival.iter().for_each(|arrival| summary["arrival"] = json!(arrival));
        self.survey.iter().for_each(|survey| summary["survey"] = convert_survey(survey));
        if matches!(routes, Outcome::None(_)) {
            summary["lifts"] = lifts.iter().map(convert_lift).collect();
        }
        if !pickups.is_empty() {
            let windows = self.get_pickup_windows();
            summary["pickups"] =
                pickups.iter().enumerate().map(|(index, it)| convert_pickup(it, windows.get(index))).collect();
        }
        let list = LazyArray(|| self.iter_listed_routes().map(|route| RouteJson::new(self.kind, &route)));
        let fields = AnalysisJson { summary, list: (self.list > 0).then_some(list) };
        write_json(out, StatusJson::new(routes.status(), fields, routes.reason()))
    }
}

/// Writes nothing if there are no `items`.
fn write_titled_list(f: &mut fmt::Formatter<'_>, title: &str, items: impl Iterator<Item = String>) -> fmt::Result {
    match &Vec::from_iter(items)[..] {
        [] => Ok(()),
        items => write!(f, "\n{title}").and_then(|()| write_truncated_list(f, items)),
    }
}

/// Returns those of `traps`, which differ only in inventory and are sorted, whose inventory no other's contains.
fn list_maximal_traps(traps: &[Trap]) -> Vec<Trap> {
    let mut maximal = Vec::<Trap>::new();
    for trap in traps.iter().rev() {
        if maximal.iter().all(|other| trap.inventory & !other.inventory != 0) {
            maximal.push(*trap);
        }
    }
    maximal
}

fn format_route_count(digits: String) -> String {
    match digits.len() {
        ..=MAX_COUNT_DIGITS => format_thousands(digits),
        length => format!("About {}.{} x 10^{}", &digits[..1], &digits[1..4], length - 1),
    }
}

#[derive(Serialize)]
struct AnalysisJson<T> {
    #[serde(flatten)]
    summary: Value,
    #[serde(skip_serializing_if = "Option::is_none")]
    list: Option<T>,
}

fn convert_routes(routes: &EarliestRoutes) -> Value {
    let convert_step = |Step { tick, cell }| json!({ "tick": tick, "x": cell.x, "y": cell.y });
    let shared =
        routes.shared().iter().map(|it| json!({ "first": convert_step(it.first), "last": convert_step(it.last) }));
    let gates = routes.gate_windows().iter();
    let gates = gates.map(|(gate, window)| convert_obstacle(gate, "window", json!(window.as_ref().map(convert_range))));
    json!({
        "routes": routes.count().to_string(), "unique": routes.is_unique(), "cells": routes.cells().len(),
        "shared": Value::from_iter(shared), "gates": Value::from_iter(gates),
        "stops": Value::from_iter(routes.stop_windows().iter().map(convert_range)),
    })
}

fn convert_range(ticks: &RangeInclusive<Tick>) -> [Tick; 2] {
    [*ticks.start(), *ticks.end()]
}

fn convert_lift(lift: &Lift) -> Value {
    add_arrival(convert_obstacle(&lift.hazard, "status", json!(lift.arrival.status())), &lift.arrival)
}

fn convert_pickup(pickup: &Pickup, window: Option<&PickupWindow>) -> Value {
    let mut json = json!({
        "name": pickup.to_string(), "cells": Value::from_iter(pickup.place.cells().map(|cell| [cell.x, cell.y])),
        "key": pickup.is_key, "item": pickup.is_item, "required": pickup.is_required(),
    });
    if let Some(arrival) = &pickup.arrival_without {
        json["without"] = add_arrival(json!({ "status": arrival.status() }), arrival);
    }
    if let Some(PickupWindow { ticks, is_on_every_route, after }) = window {
        json["window"] = json!(ticks.as_ref().map(convert_range));
        (json["every_route"], json["after"]) = (json!(is_on_every_route), json!(after));
    }
    json
}

/// Adds the key `arrival` or `reason` to `object`.
fn add_arrival(mut object: Value, arrival: &Outcome<Tick>) -> Value {
    match arrival {
        Outcome::Found(arrival) => object["arrival"] = json!(arrival),
        other => object["reason"] = json!(other.reason()),
    }
    object
}

/// Returns an object that identifies a patrol or gate, and has one more `key`.
fn convert_obstacle(obstacle: &Obstacle, key: &str, value: Value) -> Value {
    match obstacle {
        Obstacle::Patrol { index, name } => json!({ "kind": "patrol", "index": index, "name": name, key: value }),
        Obstacle::Sight { index, name } => json!({ "kind": "sight", "index": index, "name": name, key: value }),
        Obstacle::Gate { index, name } => json!({ "kind": "gate", "index": index, "name": name, key: value }),
        _ => json!({ key: value }),
    }
}

fn convert_survey(survey: &Outcome<Survey>) -> Value {
    survey.as_found().map_or_else(|| json!({ "reason": survey.reason() }), |survey| json!(survey))
}
