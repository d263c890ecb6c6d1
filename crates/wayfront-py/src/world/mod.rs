//! The `World` class, with its constructors and properties.

#![allow(clippy::too_many_arguments, reason = "they are Python's keyword arguments")]

mod edit;
mod multi_agent;
mod single_agent;

use std::collections::BTreeMap;
use std::sync::Arc;

use pyo3::prelude::*;
use pyo3::types::{PyDict, PyType};
use wayfront::{Cell, Error, MapFrame, Obstacle, Place, PlaceSpec, Scenario, Tick};

use crate::convert::{self, extract_integer, extract_place};
use crate::errors::to_input_error;
use crate::picture::{Drawable, Subject};
use crate::records::{CellTuple, to_cell_tuple};
use crate::route::Route;
use crate::shared_world::SharedWorld;
use crate::terrain;
use crate::trip_options::create_trip_dict;

/// The package's version, and the serialized scenario.
type PickleState = (&'static str, Vec<u8>);

/// A map with its dynamic obstacles, turn restrictions and traffic. `World(width, height)` is all floor.
///
/// A cell is `(x, y)`: the column, then the row, from 0 at the top left. A place is a cell, a letter of the map, a road
/// segment such as "R10", or a list of those, any of which suffices.
#[pyclass(module = "wayfront", frozen, extends = Drawable)]
pub struct World(Arc<SharedWorld>);

impl World {
    pub fn wrap(py: Python<'_>, scenario: impl Into<Arc<Scenario>>) -> PyResult<Bound<'_, Self>> {
        Bound::new(py, Self::create_initializer(scenario.into()))
    }

    fn create_initializer(scenario: Arc<Scenario>) -> PyClassInitializer<Self> {
        let world = SharedWorld::new(scenario);
        PyClassInitializer::from(Drawable(world.clone())).add_subclass(Self(world))
    }
}

fn require_frame(scenario: &Scenario) -> PyResult<&MapFrame> {
    scenario.frame().ok_or_else(|| to_input_error(Error::new("the world has no metres: it is not a ROS map")))
}

impl Subject for SharedWorld {
    fn get_scenario(&self) -> PyResult<Arc<Scenario>> {
        Ok(self.get_snapshot())
    }

    fn is_world(&self) -> bool {
        true
    }
}

#[pymethods]
impl World {
    #[new]
    fn new(
        #[pyo3(from_py_with = extract_integer)] width: u32,
        #[pyo3(from_py_with = extract_integer)] height: u32,
    ) -> PyResult<PyClassInitializer<Self>> {
        Ok(Self::create_initializer(Arc::new(wayfront::World::new(width, height).map_err(to_input_error)?.into())))
    }

    /// Builds a world from arrays, or lists of rows, that are indexed `[y, x]`. Give either or both.
    ///
    /// walls: true or not zero for a wall.
    /// costs: the cost of entering each cell, an integer from 1 to 65,535, or `inf` for a wall.
    #[staticmethod]
    #[pyo3(signature = (*, walls = None, costs = None))]
    fn from_array<'py>(
        py: Python<'py>,
        walls: Option<&Bound<'py, PyAny>>,
        costs: Option<&Bound<'py, PyAny>>,
    ) -> PyResult<Bound<'py, Self>> {
        Self::wrap(py, Scenario::from_array(terrain::build_world(py, walls, costs)?))
    }

    /// An independent copy of this world.
    fn copy<'py>(&self, py: Python<'py>) -> PyResult<Bound<'py, Self>> {
        Self::wrap(py, self.0.get_snapshot())
    }

    fn __copy__<'py>(&self, py: Python<'py>) -> PyResult<Bound<'py, Self>> {
        self.copy(py)
    }

    #[pyo3(signature = (memo, /))]
    fn __deepcopy__<'py>(&self, memo: &Bound<'py, PyAny>) -> PyResult<Bound<'py, Self>> {
        self.copy(memo.py())
    }

    fn __reduce__<'py>(slf: &Bound<'py, Self>) -> PyResult<(Bound<'py, PyAny>, PickleState)> {
        let scenario = slf.get().0.get_snapshot();
        let bytes = slf.py().detach(|| rmp_serde::to_vec_named(&*scenario));
        let bytes = bytes.map_err(|error| to_input_error(Error::new(format!("cannot pickle the world: {error}"))))?;
        Ok((slf.get_type().getattr("_from_snapshot")?, (env!("CARGO_PKG_VERSION"), bytes)))
    }

    #[classmethod]
    fn _from_snapshot<'py>(class: &Bound<'py, PyType>, version: &str, bytes: &[u8]) -> PyResult<Bound<'py, Self>> {
        let scenario = match version {
            env!("CARGO_PKG_VERSION") => {
                class.py().detach(|| rmp_serde::from_slice(bytes)).map_err(|it| it.to_string())
            }
            _ => Err(format!("it needs wayfront {version}")),
        };
        let convert_error = |cause| to_input_error(Error::new(format!("cannot unpickle the world: {cause}")));
        Self::wrap(class.py(), Arc::<Scenario>::new(scenario.map_err(convert_error)?))
    }

    /// The number of columns.
    #[getter]
    fn width(&self) -> u32 {
        self.0.get_snapshot().world.width()
    }

    /// The number of rows.
    #[getter]
    fn height(&self) -> u32 {
        self.0.get_snapshot().world.height()
    }

    /// A read-only array in which `[y, x]` is true for a wall.
    #[getter]
    fn walls<'py>(&self, py: Python<'py>) -> PyResult<Bound<'py, PyAny>> {
        terrain::create_wall_array(py, &self.0.get_snapshot().world)
    }

    /// A read-only array of floats in which `[y, x]` is the cost of entering a cell, or `inf` for a wall.
    #[getter]
    fn costs<'py>(&self, py: Python<'py>) -> PyResult<Bound<'py, PyAny>> {
        terrain::create_cost_array(py, &self.0.get_snapshot().world)
    }

    /// A new list of the file's trips. Each is a `Trip` with its `start`, its `goal` and, for its other options, its `row`.
    #[getter]
    fn trips<'py>(&self, py: Python<'py>) -> PyResult<Vec<Bound<'py, PyDict>>> {
        let scenario = self.0.get_snapshot();
        let trip_count = if scenario.states_trip() { scenario.trip_count() } else { 0 };
        (0..trip_count).map(|row| create_trip_dict(py, &scenario, row)).collect()
    }

    /// How many trips the file states. A plain map has one.
    #[getter]
    fn trip_count(&self) -> usize {
        self.0.get_snapshot().trip_count()
    }

    /// A new dict of the traffic's routes, by id.
    #[getter]
    fn traffic(&self) -> BTreeMap<usize, Route> {
        self.0.get_snapshot().world.traffic().map(|(id, route)| (id.0, Route::from(route.clone()))).collect()
    }

    /// The cells of `place`.
    fn cells(&self, #[pyo3(from_py_with = extract_place)] place: PlaceSpec) -> PyResult<Vec<CellTuple>> {
        let places = self.0.get_snapshot().resolve_places("the place", [&place]).map_err(to_input_error)?;
        Ok(places.iter().flat_map(Place::cells).map(to_cell_tuple).collect())
    }

    /// On a ROS map, the position `(x, y)` in metres of the centre of `cell`.
    fn to_metres(&self, #[pyo3(from_py_with = convert::extract_cell)] cell: Cell) -> PyResult<(f64, f64)> {
        let (x, y) = to_cell_tuple(cell);
        let scenario = self.0.get_snapshot();
        let (frame, world) = (require_frame(&scenario)?, &scenario.world);
        match cell.x < world.width() && cell.y < world.height() {
            true => Ok(frame.to_metres(cell)),
            false => Err(to_input_error(Error::new(format!("the cell [{x}, {y}] is off the map")))),
        }
    }

    /// On a ROS map, the cell that contains `position`, which is `(x, y)` in metres.
    fn to_cell(&self, position: [f64; 2]) -> PyResult<CellTuple> {
        let cell = require_frame(&self.0.get_snapshot())?.to_cell(position[0], position[1]).map(to_cell_tuple);
        cell.ok_or_else(|| to_input_error(Error::new(format!("the position {position:?} is off the map"))))
    }

    /// The name of a dynamic obstacle that is on `cell` at `tick`, or None.
    fn hazard_at(
        &self,
        #[pyo3(from_py_with = convert::extract_cell)] cell: Cell,
        #[pyo3(from_py_with = extract_integer)] tick: Tick,
    ) -> Option<String> {
        self.0.get_snapshot().world.hazard_at(cell, tick).map(|obstacle| obstacle.to_string())
    }

    /// The id of the traffic agent that is on `cell` at `tick`, or None.
    fn agent_at(
        &self,
        #[pyo3(from_py_with = convert::extract_cell)] cell: Cell,
        #[pyo3(from_py_with = extract_integer)] tick: Tick,
    ) -> Option<usize> {
        if let Obstacle::Traffic(agent) = self.0.get_snapshot().world.hazard_at(cell, tick)? {
            Some(agent.0)
        } else {
            None
        }
    }

    fn __repr__(&self) -> String {
        format!("<World of {} x {} cells>", self.width(), self.height())
    }
}
