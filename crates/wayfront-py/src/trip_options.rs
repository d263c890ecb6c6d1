//! Extraction of a [`TripSpec`] from keyword arguments.

use pyo3::exceptions::PyTypeError;
use pyo3::prelude::*;
use pyo3::types::PyDict;
use wayfront::{Agent, Cell, Error, Kind, Scenario, Trip, TripSpec};

use crate::convert::{extract_integer, extract_keywords, extract_place, extract_places, extract_stops, parse_keyword};
use crate::errors::{add_argument_note, create_type_error, to_input_error};
use crate::records::to_cell_tuple;

const OPTION_NAMES: &str = "start, goal, via, collect, heading, depart, finish, trips, diagonal, octile, straight_ticks, \
    diagonal_ticks, min_straight, max_straight, turn_ticks, turns, wait, row";

/// The index of one of a file's trips, and the options that override it.
#[derive(Clone, Default)]
pub struct Request {
    row: usize,
    pub spec: TripSpec,
}

impl Request {
    pub fn new(
        start: Option<&Bound<'_, PyAny>>,
        goal: Option<&Bound<'_, PyAny>>,
        options: Option<&Bound<'_, PyDict>>,
    ) -> PyResult<Self> {
        let mut request = Self::default();
        start.into_iter().try_for_each(|start| request.set_option("start", start))?;
        goal.into_iter().try_for_each(|goal| request.set_option("goal", goal))?;
        options.into_iter().try_for_each(|options| request.set_options(options))?;
        Ok(request)
    }

    fn set_options(&mut self, options: &Bound<'_, PyDict>) -> PyResult<()> {
        // Iterates over a list of the items, since extracting a value can run code that mutates the dict.
        options.items().iter().try_for_each(|item| {
            let (name, value): (Bound<'_, PyAny>, _) = item.extract()?;
            self.set_option(name.extract()?, &value)
        })
    }

    fn set_option(&mut self, name: &str, value: &Bound<'_, PyAny>) -> PyResult<()> {
        self.extract_option(name, value).map_err(|error| add_argument_note(value.py(), format_args!("'{name}'"), error))
    }

    fn extract_option(&mut self, name: &str, value: &Bound<'_, PyAny>) -> PyResult<()> {
        let spec = &mut self.spec;
        match name {
            _ if value.is_none() && OPTION_NAMES.split(", ").any(|known| known == name) => {}
            "start" => spec.start = Some(extract_place(value)?),
            "goal" => spec.goal = Some(extract_place(value)?),
            "via" => spec.via = Some(extract_stops(value)?),
            "collect" => spec.collect = Some(extract_places(value)?),
            "heading" => spec.heading = Some(parse_keyword(value.extract()?)?),
            "depart" => spec.depart = extract_integer(value)?,
            "finish" => spec.finish = Some(parse_keyword(value.extract()?)?),
            "trips" => spec.trips = extract_integer(value)?,
            "diagonal" => spec.agent.diagonal = Some(parse_keyword(value.extract()?)?),
            "octile" => spec.agent.octile = value.extract()?,
            "straight_ticks" => spec.agent.straight_ticks = extract_integer(value)?,
            "diagonal_ticks" => spec.agent.diagonal_ticks = extract_integer(value)?,
            "min_straight" => spec.agent.min_straight = extract_integer(value)?,
            "max_straight" => spec.agent.max_straight = extract_integer(value)?,
            "turn_ticks" => spec.agent.turn_ticks = extract_integer(value)?,
            "turns" => spec.agent.turns = Some(extract_keywords(value)?),
            "wait" => spec.agent.wait = value.extract()?,
            "row" => self.row = extract_integer(value)?,
            _ => return Err(PyTypeError::new_err(format!("a trip has no option '{name}'; it has {OPTION_NAMES}"))),
        }
        Ok(())
    }

    /// Returns this request, overridden by one `entry` of a batch or a fleet.
    fn with_entry(&self, entry: &Bound<'_, PyAny>) -> PyResult<Self> {
        let mut request = self.clone();
        if let Ok(options) = entry.cast::<PyDict>() {
            request.set_options(options)?;
        } else if entry.len().is_err() && !entry.is_none() {
            request.set_option("row", entry)?;
        } else {
            let create_error = |_| create_type_error("a pair (start, goal), a Trip or a row", entry);
            let [start, goal] = entry.extract().map_err(create_error)?;
            request.set_option("start", &start)?;
            request.set_option("goal", &goal)?;
        }
        Ok(request)
    }

    pub fn trip(&self, scenario: &Scenario) -> PyResult<Trip> {
        scenario.trip_with(self.row, &self.spec).map_err(to_input_error)
    }

    /// As [`trip`](Self::trip), but the goal may be a wall.
    pub fn trip_toward(&self, scenario: &Scenario) -> PyResult<Trip> {
        scenario.trip_toward(self.row, &self.spec).map_err(to_input_error)
    }

    /// Returns a trip for each of `entries`, or else for each row of the file.
    pub fn trips(&self, scenario: &Scenario, entries: Option<&Bound<'_, PyAny>>) -> PyResult<Vec<Trip>> {
        let resolve =
            |index, row, spec: &TripSpec| scenario.trip_with(row, spec).map_err(|it| add_trip_index(index, it));
        let Some(entries) = entries else {
            return (0..scenario.trip_count()).map(|row| resolve(row, row, &self.spec)).collect();
        };
        let resolve_entry = |(index, entry): (usize, PyResult<_>)| {
            let add_note = |error| add_argument_note(entries.py(), format_args!("trip {index}"), error);
            let Self { row, spec } = self.with_entry(&entry?).map_err(add_note)?;
            resolve(index, row, &spec)
        };
        entries.try_iter()?.enumerate().map(resolve_entry).collect()
    }
}

/// Returns the file's agent, changed by the movement `options`. Any other option raises `TypeError`.
pub fn extract_agent(scenario: &Scenario, options: Option<&Bound<'_, PyDict>>) -> PyResult<Agent> {
    let Request { row, mut spec } = Request::new(None, None, options)?;
    let agent = scenario.agent_with(&std::mem::take(&mut spec.agent));
    match row == 0 && spec == TripSpec::default() {
        true => Ok(agent),
        false => Err(PyTypeError::new_err("expected only movement options, such as `diagonal` or `turn_ticks`")),
    }
}

/// Prefixes `error` with the `index` of its trip, unless it has a location in a file.
pub fn add_trip_index(index: usize, error: Error) -> PyErr {
    to_input_error(error.in_file(format_args!("trip {index}")))
}

/// Returns the `Trip` dict of the file's trip `row`. Its `row` key stands for every option but the start and the goal.
pub fn create_trip_dict<'py>(py: Python<'py>, scenario: &Scenario, row: usize) -> PyResult<Bound<'py, PyDict>> {
    let mut spec = TripSpec::default();
    spec.trips = Some(1);
    let (trip, dict) = (scenario.trip_with(row, &spec).map_err(|error| add_trip_index(row, error))?, PyDict::new(py));
    let set_place = |key, cells: Vec<Cell>| match cells[..] {
        [] => dict.set_item(key, "any"),
        [cell] => dict.set_item(key, to_cell_tuple(cell)),
        _ => dict.set_item(key, Vec::from_iter(cells.into_iter().map(to_cell_tuple))),
    };
    // The ends of a trip on a road map include directions, which a cell would drop.
    if !matches!(scenario.kind, Kind::Roads(_)) {
        set_place("start", trip.starts.iter().map(|start| start.cell).collect())?;
        set_place("goal", trip.goal.cells().collect())?;
    }
    dict.set_item("row", row).map(|()| dict)
}
