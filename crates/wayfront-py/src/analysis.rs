//! The `Analysis` class, and the `Survey` record.

use std::sync::{Arc, OnceLock};

use pyo3::prelude::*;
use pyo3::types::{PyInt, PyTuple};
use wayfront::draw::Scene;
use wayfront::report::{AnalysisAnswer, Report};
use wayfront::{Direction, EarliestRoutes, Outcome, Pickup, Scenario, Survey, Tick, Trap, Trip};

use crate::convert::extract_integer;
use crate::errors::{require_decided, require_found};
use crate::picture::{Drawable, Subject};
use crate::records::{self, CellTuple, to_cell_tuple};
use crate::route::Route;
use crate::shared_world::WorldVersion;

/// The properties of the set of earliest routes or, if it is empty, the obstacles that cause that.
///
/// It is true if there is a route and false if there is none; then its count is 0 and its lists are empty. If it is
/// undecided, reading any of those raises `UndecidedError`. Its picture shows one of the routes.
#[pyclass(module = "wayfront", frozen, extends = Drawable)]
pub struct Analysis(Arc<AnalysisData>);

struct AnalysisData {
    version: WorldVersion,
    trip: Trip,
    analysis: wayfront::Analysis,
    drawn_outcome: OnceLock<Outcome>,
}

type Window = (Tick, Tick);

impl Analysis {
    /// Creates the object for `analysis`, which was computed in `scenario`, the snapshot at `version`.
    pub fn wrap<'py>(
        py: Python<'py>,
        (scenario, version): (&Scenario, WorldVersion),
        trip: Trip,
        analysis: wayfront::Analysis,
    ) -> PyResult<Bound<'py, Self>> {
        let finish = trip.finish_in(&scenario.world);
        let data =
            Arc::new(AnalysisData { version, trip: trip.finish(finish), analysis, drawn_outcome: OnceLock::new() });
        Bound::new(py, (Self(data.clone()), Drawable(data)))
    }

    /// Returns a property of the earliest routes, or its default if there is no route.
    fn get_property<'a, T: Default>(&'a self, getter: impl FnOnce(&'a EarliestRoutes) -> T) -> PyResult<T> {
        Ok(require_decided(&self.0.analysis.routes)?.map(getter).unwrap_or_default())
    }

    fn report<T>(&self, write: impl FnOnce(AnalysisAnswer<'_>) -> T) -> T {
        let scenario = self.0.version.get_latest();
        write(AnalysisAnswer::new(&scenario.world, &scenario.kind, &self.0.trip, &self.0.analysis))
    }
}

impl Subject for AnalysisData {
    fn get_scenario(&self) -> PyResult<Arc<Scenario>> {
        self.version.restore()
    }

    fn add_to<'a>(&'a self, scene: Scene<'a>) -> Scene<'a> {
        let first = |routes: &EarliestRoutes| routes.iter().next().expect("a count of routes is at least 1");
        scene.trip(&self.trip, self.drawn_outcome.get_or_init(|| self.analysis.routes.as_ref().map(first)))
    }
}

#[pymethods]
impl Analysis {
    /// "found", "none" or "undecided".
    #[getter]
    fn status(&self) -> &'static str {
        self.0.analysis.routes.status()
    }

    /// Why the routes were not counted, or None if they were.
    #[getter]
    fn reason(&self) -> Option<String> {
        self.0.analysis.routes.reason()
    }

    /// The earliest arrival, which may be known even if the count is not. If not, this raises as `Outcome.route` does.
    #[getter]
    fn arrival(&self) -> PyResult<Tick> {
        self.0.analysis.arrival.map_or_else(|| require_found(&self.0.analysis.routes).map(EarliestRoutes::arrival), Ok)
    }

    /// The exact number of earliest routes. Two differ if they are on different cells at some tick.
    #[getter]
    fn count<'py>(&self, py: Python<'py>) -> PyResult<Bound<'py, PyAny>> {
        py.get_type::<PyInt>().call_method1("from_bytes", (self.get_property(|it| it.count().to_bytes_le())?, "little"))
    }

    /// Whether the count is 1.
    #[getter]
    fn unique(&self) -> PyResult<bool> {
        self.get_property(EarliestRoutes::is_unique)
    }

    /// The cells on any earliest route.
    #[getter]
    fn cells(&self) -> PyResult<Vec<CellTuple>> {
        self.get_property(|routes| routes.cells().iter().copied().map(to_cell_tuple).collect())
    }

    /// The first and the last `Step` of each segment that all earliest routes have in common.
    #[getter]
    fn shared<'py>(&self, py: Python<'py>) -> PyResult<Vec<(Bound<'py, PyAny>, Bound<'py, PyAny>)>> {
        let segments = self.get_property(EarliestRoutes::shared)?.iter();
        segments.map(|it| Ok((records::create_step(py, it.first)?, records::create_step(py, it.last)?))).collect()
    }

    /// For each stop, the first and the last tick at which an earliest route begins to serve it.
    #[getter]
    fn stop_windows(&self) -> PyResult<Vec<Window>> {
        self.get_property(|routes| routes.stop_windows().iter().map(|ticks| ticks.clone().into_inner()).collect())
    }

    /// For each gate, its name and the first and the last tick at which an earliest route is on it, or None.
    #[getter]
    fn gate_windows(&self) -> PyResult<Vec<(String, Option<Window>)>> {
        let gates = self.get_property(EarliestRoutes::gate_windows)?.iter();
        Ok(gates.map(|(gate, ticks)| (gate.to_string(), ticks.clone().map(|ticks| ticks.into_inner()))).collect())
    }

    /// If there is no route: a `Lift` for each patrol, gate and patrol's sight, with the result when it is removed.
    #[getter]
    fn lifts<'py>(&self, py: Python<'py>) -> PyResult<Vec<Bound<'py, PyAny>>> {
        let lifts = self.0.analysis.lifts.iter();
        records::create_records(
            py,
            "Lift",
            lifts.map(|it| (it.hazard.to_string(), it.arrival.status(), it.arrival.as_found())),
        )
    }

    /// A `Pickup` for each distinct item and key.
    #[getter]
    fn pickups<'py>(&self, py: Python<'py>) -> PyResult<Vec<Bound<'py, PyAny>>> {
        let windows = self.get_property(EarliestRoutes::pickup_windows)?;
        let get_fields = |(index, pickup): (usize, &Pickup)| {
            let window = windows.get(index);
            (
                pickup.to_string(),
                Vec::from_iter(pickup.place.cells().map(to_cell_tuple)),
                pickup.is_key,
                pickup.is_item,
                pickup.is_required(),
                pickup.arrival_without.clone().and_then(Outcome::found),
                window.and_then(|window| window.ticks.clone()).map(|ticks| ticks.into_inner()),
                window.is_some_and(|window| window.is_on_every_route),
                window.map_or(Vec::new(), |window| window.after.clone()),
            )
        };
        records::create_records(py, "Pickup", self.0.analysis.pickups.iter().enumerate().map(get_fields))
    }

    /// Returns the first `limit` earliest routes, in a fixed order.
    fn routes(&self, py: Python<'_>, #[pyo3(from_py_with = extract_integer)] limit: usize) -> PyResult<Vec<Route>> {
        let routes = require_decided(&self.0.analysis.routes)?.into_iter().flat_map(EarliestRoutes::iter);
        routes.take(limit).map(|route| py.check_signals().map(|()| Route::from(route))).collect()
    }

    /// Returns what `wayfront analyze --json` prints, without the survey.
    fn to_json(&self) -> String {
        self.report(|answer| answer.to_json())
    }

    fn __str__(&self) -> String {
        self.report(|answer| answer.to_string())
    }

    fn __bool__(&self) -> PyResult<bool> {
        self.get_property(|_| true)
    }

    fn __repr__(&self) -> String {
        format!("<Analysis: {}>", self.__str__().lines().next().unwrap_or_default())
    }
}

pub fn create_survey<'py>(py: Python<'py>, survey: &Outcome<Survey>) -> PyResult<Bound<'py, PyAny>> {
    let Survey { states, cells, lost_states, traps, timing, .. } = require_found(survey)?;
    let create_trap = |trap: &Trap| {
        let (heading, pickups) = (trap.heading.map(Direction::word), PyTuple::new(py, Vec::from_iter(trap.pickups()))?);
        records::create_record(py, "Trap", (to_cell_tuple(trap.cell), heading, trap.leg, trap.run_length, pickups))
    };
    let traps = traps.iter().map(create_trap).collect::<PyResult<Vec<_>>>()?;
    let deadlines = timing.iter().flat_map(|timing| &timing.deadlines);
    let deadlines = deadlines.map(|it| Ok((create_trap(&it.state)?, it.last_tick))).collect::<PyResult<Vec<_>>>()?;
    let sometimes_lost_states = timing.as_ref().map(|timing| timing.sometimes_lost_states);
    records::create_record(py, "Survey", (states, cells, lost_states, traps, sometimes_lost_states, deadlines))
}
