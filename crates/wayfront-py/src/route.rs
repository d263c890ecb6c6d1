//! A route as a sequence of cells.

use pyo3::exceptions::{PyIndexError, PyValueError};
use pyo3::prelude::*;
use pyo3::types::{PyInt, PyList, PySlice, PyTuple, PyType};
use wayfront::formats::read_route;
use wayfront::{Cell, Finish, Step, Tick};

use crate::arrays::{create_array, export_array};
use crate::convert::{self, extract_integer, parse_keyword};
use crate::errors::to_input_error;
use crate::records::{self, CellTuple, to_cell_tuple};

/// A route with more elements than this is iterated lazily, so that a long wait takes no memory.
const MAX_EAGER_LENGTH: usize = 1 << 20;

/// The agent's cell `(x, y)` at each tick from `depart` to `arrival`, as a sequence.
///
/// `Route(cells)` is on the first of `cells` at tick `depart`, on the second a tick later, and so on. It arrives with
/// its last move and stays there, or with `finish="leave"` is gone after its last cell. `numpy.asarray(route)` has a row
/// `[x, y]` for each element. Only the moves are stored, so a long wait takes no memory. An octile route is measured in
/// length, so it has one element for each cell entered.
#[pyclass(module = "wayfront", frozen, sequence, eq, hash)]
#[derive(PartialEq, Hash)]
pub struct Route {
    route: wayfront::Route,
    is_octile: bool,
}

/// The steps, `legs`, `finish`, `parks`, `is_octile` and `collected`.
type PickleState = (Vec<(Tick, CellTuple)>, Vec<Tick>, String, bool, bool, Vec<Tick>);

impl From<wayfront::Route> for Route {
    fn from(route: wayfront::Route) -> Self {
        Self { route, is_octile: false }
    }
}

impl Route {
    pub fn with_octile(self, is_octile: bool) -> Self {
        Self { is_octile, ..self }
    }

    /// Extracts a `Route`, or a list or array of cells.
    pub fn extract(route: &Bound<'_, PyAny>) -> PyResult<wayfront::Route> {
        match route.cast::<Self>() {
            Ok(route) => Ok(route.get().route.clone()),
            Err(_) => convert::extract_cells(route).map(wayfront::Route::from_cells),
        }
    }

    pub fn wrap_all(routes: &[wayfront::Route]) -> Vec<Self> {
        routes.iter().cloned().map(Self::from).collect()
    }

    /// Returns the tick after the last element.
    fn get_end_tick(&self) -> Tick {
        if self.route.steps().is_empty() { 0 } else { self.arrival().saturating_add(1).max(self.depart()) }
    }

    /// Iterates over each cell entered, with its number of consecutive elements.
    fn iter_cell_runs(&self) -> impl Iterator<Item = (CellTuple, Tick)> {
        let (steps, mut tick, end_tick) = (self.route.steps(), self.depart(), self.get_end_tick());
        steps.iter().enumerate().map(move |(index, step)| {
            // An external route may have decreasing ticks, or steps after its arrival.
            let entry_tick = tick;
            tick = steps.get(index + 1).map_or(end_tick, |next| next.tick).clamp(entry_tick, end_tick);
            (to_cell_tuple(step.cell), if self.is_octile { 1 } else { tick - entry_tick })
        })
    }

    /// Returns all elements. A move changes one or two coordinates, so the unchanged `int` object is reused.
    fn create_list<'py>(&self, py: Python<'py>) -> PyResult<Bound<'py, PyList>> {
        let mut elements = Vec::with_capacity(self.__len__());
        let mut coordinates = [0, 0].map(|value| (value, PyInt::new(py, value)));
        for ((x, y), run_length) in self.iter_cell_runs() {
            for (coordinate, value) in coordinates.iter_mut().zip([x, y]).filter(|(it, value)| it.0 != *value) {
                *coordinate = (value, PyInt::new(py, value));
            }
            let cell = PyTuple::new(py, [&coordinates[0].1, &coordinates[1].1])?;
            elements.extend(std::iter::repeat_n(cell, run_length as usize));
        }
        PyList::new(py, elements)
    }

    fn create_index_range<'py>(&self, py: Python<'py>) -> PyResult<Bound<'py, PyAny>> {
        py.import("builtins")?.call_method1("range", (self.__len__(),))
    }

    /// Returns a lazy iterator over the elements at `indexes`.
    fn map_indexes<'py>(slf: &Bound<'py, Self>, indexes: Bound<'py, PyAny>) -> PyResult<Bound<'py, PyAny>> {
        slf.py().import("builtins")?.call_method1("map", (slf.getattr("__getitem__")?, indexes))
    }
}

#[pymethods]
impl Route {
    #[new]
    #[pyo3(signature = (cells, *, depart = 0, finish = "stay"))]
    fn new(
        #[pyo3(from_py_with = convert::extract_cells)] cells: Vec<Cell>,
        #[pyo3(from_py_with = extract_integer)] depart: Tick,
        finish: &str,
    ) -> PyResult<Self> {
        let last_tick = cells.len().saturating_sub(1) as Tick;
        let parking_route = wayfront::Route::from_cells(cells);
        let route = match parse_keyword(finish)? {
            Finish::Leave => wayfront::Route::with_legs(parking_route.steps().to_vec(), vec![last_tick], Finish::Leave),
            _ => Ok(parking_route),
        };
        route.and_then(|route| route.delayed(depart)).map(Self::from).map_err(to_input_error)
    }

    /// Parses the JSON that `to_json` and the command write.
    #[staticmethod]
    fn from_json(text: &str) -> PyResult<Self> {
        let is_octile = serde_json::from_str::<serde_json::Value>(text).is_ok_and(|json| json["octile"] == true);
        Ok(Self { route: read_route(text, "<input>").map_err(to_input_error)?, is_octile })
    }

    /// The tick of the first cell.
    #[getter]
    fn depart(&self) -> Tick {
        self.route.steps().first().map_or(0, |step| step.tick)
    }

    /// The tick at which the trip is over.
    #[getter]
    fn arrival(&self) -> Tick {
        self.route.arrival()
    }

    /// The tick at which each stop's visit begins, and last the arrival.
    #[getter]
    fn legs(&self) -> &[Tick] {
        self.route.legs()
    }

    /// The Euclidean length: 1 for each straight move, and the square root of 2 for each diagonal one.
    #[getter]
    fn length(&self) -> f64 {
        self.route.length()
    }

    /// For each place that its trip had to `collect`, the tick at which it is first touched.
    #[getter]
    fn collected(&self) -> &[Tick] {
        self.route.collected()
    }

    /// Whether the agent will "stay" on its last cell for ever, or "leave".
    #[getter]
    fn finish(&self) -> &'static str {
        self.route.finish().word()
    }

    /// Whether the agent stays on its last cell as traffic or in a plan: true unless `finish="leave"` was stated.
    #[getter]
    fn parks(&self) -> bool {
        self.route.parks()
    }

    /// A `Step` for each cell entered, the start first. Standing still shows as a gap in ticks.
    #[getter]
    fn steps<'py>(&self, py: Python<'py>) -> PyResult<Vec<Bound<'py, PyAny>>> {
        records::create_records(py, "Step", self.route.steps().iter().map(|step| (step.tick, to_cell_tuple(step.cell))))
    }

    /// An array with a row `[x, y]` for each cell entered, the start first, however long the agent is on it.
    #[getter]
    fn cells<'py>(&self, py: Python<'py>) -> PyResult<Bound<'py, PyAny>> {
        create_array(py, [self.route.steps().len(), 2], |values: &mut [i64]| {
            for (row, step) in values.as_chunks_mut().0.iter_mut().zip(self.route.steps()) {
                *row = <[i32; 2]>::from(to_cell_tuple(step.cell)).map(i64::from);
            }
        })
    }

    /// An array of the tick at which each of `cells` is entered.
    #[getter]
    fn ticks<'py>(&self, py: Python<'py>) -> PyResult<Bound<'py, PyAny>> {
        create_array(py, [self.route.steps().len()], |ticks: &mut [i64]| {
            ticks.iter_mut().zip(self.route.steps()).for_each(|(tick, step)| *tick = step.tick.cast_signed());
        })
    }

    /// The cell at `tick`, or None before the agent departs and after it leaves.
    fn at(&self, #[pyo3(from_py_with = extract_integer)] tick: Tick) -> Option<CellTuple> {
        self.route.cell_at(tick).map(to_cell_tuple)
    }

    /// The number of elements that equal the cell `value`.
    fn count(&self, value: &Bound<'_, PyAny>) -> Tick {
        let expected = convert::extract_cell(value).ok().map(to_cell_tuple);
        self.iter_cell_runs().filter(|&(cell, _)| Some(cell) == expected).map(|(_, run_length)| run_length).sum()
    }

    /// The first index, from `start` and before `stop`, of the cell `value`.
    #[pyo3(signature = (value, start = 0, stop = isize::MAX))]
    fn index(&self, value: &Bound<'_, PyAny>, start: isize, stop: isize) -> PyResult<Tick> {
        let expected = convert::extract_cell(value).ok().map(to_cell_tuple);
        let bounds = PySlice::new(value.py(), start, stop, 1).indices(self.__len__().try_into()?)?;
        let mut run_end: Tick = 0;
        let first_index = self.iter_cell_runs().find_map(|(cell, run_length)| {
            let index = run_end.max(bounds.start as Tick);
            run_end += run_length;
            (Some(cell) == expected && index < run_end.min(bounds.stop as Tick)).then_some(index)
        });
        first_index.ok_or_else(|| PyValueError::new_err(format!("{value} is not on the route")))
    }

    fn __len__(&self) -> usize {
        match self.is_octile {
            true => self.route.steps().len(),
            false => usize::try_from(self.get_end_tick() - self.depart()).unwrap_or(usize::MAX),
        }
    }

    fn __getitem__<'py>(slf: &Bound<'py, Self>, index: &Bound<'py, PyAny>) -> PyResult<Bound<'py, PyAny>> {
        let (py, route) = (slf.py(), slf.get());
        if index.is_instance_of::<PySlice>() {
            let indexes = route.create_index_range(py)?.get_item(index)?;
            return py.get_type::<PyList>().call1((Self::map_indexes(slf, indexes)?,));
        }
        let (index, length): (isize, _) = (index.extract()?, route.__len__());
        let index = if index < 0 { length } else { 0 }.checked_add_signed(index).filter(|&index| index < length);
        let index = index.ok_or_else(|| PyIndexError::new_err("route index out of range"))?;
        let tick = if route.is_octile { route.route.steps()[index].tick } else { route.depart() + index as Tick };
        route.at(tick).into_pyobject(py)
    }

    fn __iter__<'py>(slf: &Bound<'py, Self>) -> PyResult<Bound<'py, PyAny>> {
        match slf.get().__len__() {
            ..=MAX_EAGER_LENGTH => Ok(slf.get().create_list(slf.py())?.try_iter()?.into_any()),
            _ => Self::map_indexes(slf, slf.get().create_index_range(slf.py())?),
        }
    }

    fn __reversed__<'py>(slf: &Bound<'py, Self>) -> PyResult<Bound<'py, PyAny>> {
        Self::map_indexes(slf, slf.get().create_index_range(slf.py())?.call_method0("__reversed__")?)
    }

    fn __contains__(&self, value: &Bound<'_, PyAny>) -> bool {
        self.count(value) > 0
    }

    #[pyo3(signature = (dtype = None, copy = None))]
    fn __array__<'py>(
        &self,
        py: Python<'py>,
        dtype: Option<Bound<'py, PyAny>>,
        copy: Option<bool>,
    ) -> PyResult<Bound<'py, PyAny>> {
        let fill = |values: &mut [i64]| {
            let mut rows = values.as_chunks_mut().0.iter_mut();
            for ((x, y), run_length) in self.iter_cell_runs() {
                rows.by_ref().take(run_length as usize).for_each(|row| *row = [x.into(), y.into()]);
            }
        };
        export_array(dtype, copy, || create_array(py, [self.__len__(), 2], fill))
    }

    fn __reduce__<'py>(slf: &Bound<'py, Self>) -> PyResult<(Bound<'py, PyAny>, PickleState)> {
        let Self { route, is_octile } = slf.get();
        let steps = route.steps().iter().map(|step| (step.tick, to_cell_tuple(step.cell))).collect();
        let state = (
            steps,
            route.legs().to_vec(),
            route.finish().to_string(),
            route.parks(),
            *is_octile,
            route.collected().to_vec(),
        );
        Ok((slf.get_type().getattr("_from_parts")?, state))
    }

    /// Pickles of version 0.1 have only the first three arguments.
    #[classmethod]
    #[pyo3(signature = (steps, legs, finish, parks = false, is_octile = false, collected = Vec::new()))]
    fn _from_parts(
        _class: &Bound<'_, PyType>,
        steps: Vec<(Tick, Bound<'_, PyAny>)>,
        legs: Vec<Tick>,
        finish: &str,
        parks: bool,
        is_octile: bool,
        collected: Vec<Tick>,
    ) -> PyResult<Self> {
        let steps = steps.iter().map(|(tick, cell)| Ok(Step { tick: *tick, cell: convert::extract_cell(cell)? }));
        let route = wayfront::Route::with_legs(steps.collect::<PyResult<_>>()?, legs, parse_keyword(finish)?);
        Ok(Self { route: route.map_err(to_input_error)?.with_parks(parks).with_collected(collected), is_octile })
    }

    fn __repr__(&self) -> String {
        let ends = self.route.steps().first().zip(self.route.steps().last());
        ends.map_or("<Route with no cells>".to_owned(), |(first, last)| {
            let (from, to) = (to_cell_tuple(first.cell), to_cell_tuple(last.cell));
            if self.is_octile {
                return format!("<Route from {from:?} to {to:?} of length {:.3}>", self.length());
            }
            format!("<Route from {from:?} at tick {} to {to:?} at tick {}>", first.tick, self.arrival())
        })
    }
}
