//! The result of one search, as one of three classes.

use std::sync::Arc;

use pyo3::prelude::*;
use pyo3::types::PyString;
use wayfront::draw::Scene;
use wayfront::report::{Answer, Report, list_action_runs};
use wayfront::{Cell, Kind, Scenario, Statistics, Tick, Trip};

use crate::errors::{require_decided, require_found};
use crate::picture::{Drawable, Subject};
use crate::records;
use crate::route::Route;
use crate::shared_world::WorldVersion;

/// The result of a search: a `Found`, a `NoRoute` or an `Undecided`.
///
/// It is true if there is a route and false if there is none. If it is undecided, asking raises `UndecidedError`.
#[pyclass(module = "wayfront", frozen, subclass, extends = Drawable)]
pub struct Outcome(Arc<OutcomeData>);

struct OutcomeData {
    version: WorldVersion,
    trip: Trip,
    outcome: wayfront::Outcome,
    statistics: Option<Statistics>,
    /// The route's cells with a cost above 1. Its actions depend on them, and the world may be edited later.
    cell_costs: Vec<(Cell, u32)>,
}

/// There is a route, and none arrives sooner.
#[pyclass(module = "wayfront", frozen, extends = Outcome)]
pub struct Found;

/// There is no route at any tick. `reason` is the proof.
#[pyclass(module = "wayfront", frozen, extends = Outcome)]
pub struct NoRoute;

/// The search stopped at the limit that `reason` names. A route may still exist.
#[pyclass(module = "wayfront", frozen, extends = Outcome)]
pub struct Undecided;

impl Outcome {
    /// Creates the object for `outcome`, which was computed in `scenario`, the snapshot at `version`.
    pub fn wrap<'py>(
        py: Python<'py>,
        (scenario, version): (&Scenario, WorldVersion),
        trip: Trip,
        outcome: wayfront::Outcome,
        statistics: Option<Statistics>,
    ) -> PyResult<Bound<'py, PyAny>> {
        // The default `finish` depends on the traffic, which may change later.
        let finish = trip.finish_in(&scenario.world);
        let steps = outcome.as_found().map_or(&[][..], wayfront::Route::steps);
        let cell_costs = steps
            .iter()
            .map(|step| (step.cell, scenario.world.cost(step.cell)))
            .filter(|&(_, cost)| cost > 1)
            .collect();
        let base = |outcome| {
            let data = Arc::new(OutcomeData { version, trip: trip.finish(finish), outcome, statistics, cell_costs });
            PyClassInitializer::from(Drawable(data.clone())).add_subclass(Self(data))
        };
        Ok(match outcome {
            wayfront::Outcome::Found(_) => Bound::new(py, base(outcome).add_subclass(Found))?.into_any(),
            wayfront::Outcome::None(_) => Bound::new(py, base(outcome).add_subclass(NoRoute))?.into_any(),
            wayfront::Outcome::Undecided(_) => Bound::new(py, base(outcome).add_subclass(Undecided))?.into_any(),
        })
    }

    /// Returns a scenario in which the route's cells have the costs that the search saw.
    fn restore_costs(&self) -> Arc<Scenario> {
        let mut scenario = self.0.version.get_latest();
        let mut old_costs = self.0.cell_costs.iter().peekable();
        for step in self.0.outcome.as_found().map_or(&[][..], wayfront::Route::steps) {
            let cost = old_costs.next_if(|&&(cell, _)| cell == step.cell).map_or(1, |&(_, cost)| cost);
            if scenario.world.cost(step.cell) != cost {
                Arc::make_mut(&mut scenario).world.set_cost(step.cell, cost).expect("the cell had this cost");
            }
        }
        scenario
    }

    fn report<T>(&self, write: impl FnOnce(Answer<'_>) -> T) -> T {
        let scenario = self.restore_costs();
        write(Answer::new(&scenario.world, &scenario.kind, &self.0.trip, &self.0.outcome).frame(scenario.frame()))
    }
}

impl Subject for OutcomeData {
    fn get_scenario(&self) -> PyResult<Arc<Scenario>> {
        self.version.restore()
    }

    fn add_to<'a>(&'a self, scene: Scene<'a>) -> Scene<'a> {
        scene.trip(&self.trip, &self.outcome)
    }
}

#[pymethods]
impl Outcome {
    /// "found", "none" or "undecided".
    #[getter]
    fn status(&self) -> &'static str {
        self.0.outcome.status()
    }

    /// Why no route was found, or None if one was.
    #[getter]
    fn reason(&self) -> Option<String> {
        self.0.outcome.reason()
    }

    /// The earliest route. Without one, this raises `NoRouteError` or `UndecidedError`.
    #[getter]
    fn route(&self) -> PyResult<Route> {
        require_found(&self.0.outcome)
            .map(|route| Route::from(route.clone()).with_octile(self.0.trip.agent.is_octile()))
    }

    /// The tick at which the trip is over. It raises as `route` does.
    #[getter]
    fn arrival(&self) -> PyResult<Tick> {
        require_found(&self.0.outcome).map(wayfront::Route::arrival)
    }

    /// The tick at which each stop's visit begins, and last the arrival. It raises as `route` does.
    #[getter]
    fn legs(&self) -> PyResult<&[Tick]> {
        require_found(&self.0.outcome).map(wayfront::Route::legs)
    }

    /// The Euclidean length of the route. It raises as `route` does.
    #[getter]
    fn length(&self) -> PyResult<f64> {
        require_found(&self.0.outcome).map(wayfront::Route::length)
    }

    /// For each place of `collect`, the tick at which it is first touched. It raises as `route` does.
    #[getter]
    fn collected(&self) -> PyResult<&[Tick]> {
        require_found(&self.0.outcome).map(wayfront::Route::collected)
    }

    /// The segments driven along, such as "R10". Only a road map has any. It raises as `route` does.
    #[getter]
    fn segments(&self) -> PyResult<Vec<String>> {
        let route = require_found(&self.0.outcome)?;
        Ok(match &self.0.version.get_latest().kind {
            Kind::Roads(roads) => roads.segments(route),
            _ => Vec::new(),
        })
    }

    /// The `Action`s that execute the route, each with its heading. It raises as `route` does.
    #[getter]
    fn actions<'py>(&self, py: Python<'py>) -> PyResult<Vec<Bound<'py, PyAny>>> {
        let route = require_found(&self.0.outcome)?;
        records::create_actions(py, &list_action_runs(&self.restore_costs().world, &self.0.trip, route))
    }

    /// The `Statistics` of the search, or None for a result of `batch`.
    #[getter]
    fn stats<'py>(&self, py: Python<'py>) -> PyResult<Option<Bound<'py, PyAny>>> {
        let create_statistics = |statistics: &Statistics| {
            let attempts = Vec::from_iter(statistics.attempts.iter().map(|it| (it.engine.word(), it.expanded_states)));
            let engine = statistics.engine.map(|engine| engine.word());
            records::create_record(py, "Statistics", (engine, statistics.expanded_states(), attempts))
        };
        self.0.statistics.as_ref().map(create_statistics).transpose()
    }

    /// What `wayfront solve --json` prints.
    fn to_json(&self) -> String {
        self.report(|answer| answer.to_json())
    }

    fn __str__(&self) -> String {
        self.report(|answer| answer.to_string())
    }

    fn __bool__(&self) -> PyResult<bool> {
        Ok(require_decided(&self.0.outcome)?.is_some())
    }

    fn __repr__(slf: &Bound<'_, Self>) -> PyResult<String> {
        let (name, outcome) = (slf.get_type().name()?, slf.get());
        Ok(match outcome.reason() {
            Some(reason) => format!("{name}(reason={})", PyString::new(slf.py(), &reason).repr()?),
            None if outcome.0.trip.agent.is_octile() => format!("{name}(length={:.3})", outcome.length()?),
            None => format!("{name}(arrival={})", outcome.arrival()?),
        })
    }
}

#[pymethods]
impl Found {
    #[classattr]
    #[pyo3(name = "__match_args__")]
    const MATCH_ARGS: (&str,) = ("route",);
}

#[pymethods]
impl NoRoute {
    #[classattr]
    #[pyo3(name = "__match_args__")]
    const MATCH_ARGS: (&str,) = ("reason",);
}

#[pymethods]
impl Undecided {
    #[classattr]
    #[pyo3(name = "__match_args__")]
    const MATCH_ARGS: (&str,) = ("reason",);
}
