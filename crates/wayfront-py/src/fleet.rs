//! Multi-agent planning and its result.

use std::ops::ControlFlow;
use std::path::PathBuf;
use std::sync::Arc;
use std::time::Duration;

use pyo3::exceptions::PyKeyboardInterrupt;
use pyo3::prelude::*;
use wayfront::draw::Scene;
use wayfront::formats::{PathFormat, write_paths_with_trips};
use wayfront::report::{FleetAnswer, Report, list_action_runs};
use wayfront::{Error, FleetProgress, Plan, Scenario, Trip};

use crate::convert::parse_keyword;
use crate::errors::{NoRouteError, UndecidedError, to_input_error};
use crate::output_file::write_file;
use crate::picture::{Drawable, Subject};
use crate::records;
use crate::route::Route;
use crate::search::{POLL_INTERVAL, PlannerPool, SearchLimits};

/// The keyword arguments of `World.fleet` that are not trip options or search limits.
pub struct FleetOptions {
    pub seed: u64,
    pub time_limit: Option<f64>,
    pub iterations: Option<u64>,
    pub initial: Option<Vec<wayfront::Route>>,
    pub threads: Option<usize>,
    pub on_progress: Option<Py<PyAny>>,
}

/// A plan for many agents, free of collisions, or why there is none.
///
/// It is true if there is a plan and false if none exists. If it is undecided, asking raises `UndecidedError`.
#[pyclass(module = "wayfront", frozen, extends = Drawable)]
pub struct Fleet(Arc<FleetData>);

struct FleetData {
    /// The snapshot that it was planned in.
    scenario: Arc<Scenario>,
    trips: Vec<Trip>,
    fleet: wayfront::Fleet,
}

impl Fleet {
    /// Plans `trips` in `scenario`, without the GIL.
    pub fn solve<'py>(
        py: Python<'py>,
        planners: &PlannerPool,
        scenario: Arc<Scenario>,
        trips: Vec<Trip>,
        limits: SearchLimits,
        FleetOptions { seed, time_limit, iterations, initial, threads, on_progress }: FleetOptions,
    ) -> PyResult<Bound<'py, Self>> {
        trips.iter().try_for_each(|trip| limits.validate(trip))?;
        let time_limit = time_limit.map(convert_time_limit).transpose()?;
        let (mut fleet, mut callback_result, mut next_report) = (None, Ok(()), Duration::ZERO);
        let search_result = planners.run(py, limits, |planner, signals| {
            let report_progress = |FleetProgress { elapsed, sum_of_arrivals, .. }| {
                if let Some((callback, sum)) = on_progress
                    .as_ref()
                    .zip(sum_of_arrivals)
                    .filter(|_| elapsed >= next_report && callback_result.is_ok())
                {
                    next_report = elapsed + POLL_INTERVAL;
                    callback_result = Python::attach(|py| callback.call1(py, (elapsed.as_secs_f64(), sum)).map(drop));
                }
                if callback_result.is_ok() { signals.poll() } else { ControlFlow::Break(()) }
            };
            let mut builder = planner.fleet_builder(&scenario.world, &trips).seed(seed).on_progress(report_progress);
            builder = initial.into_iter().fold(builder, |builder, routes| builder.initial(routes));
            builder = iterations.into_iter().fold(builder, |builder, count| builder.iterations(count));
            builder = time_limit.into_iter().fold(builder, |builder, limit| builder.time_limit(limit));
            builder.threads(threads.unwrap_or(usize::MAX)).solve().map(|result| fleet = Some(result))
        });
        // Ctrl-C ends a refinement that was asked for, and raises anywhere else.
        let keeps_plan =
            (time_limit.is_some() || iterations.is_some()) && matches!(fleet, Some(wayfront::Fleet::Placed(_)));
        search_result.and(callback_result).or_else(|error| {
            match keeps_plan && error.is_instance_of::<PyKeyboardInterrupt>(py) {
                true => Ok(()),
                false => Err(error),
            }
        })?;
        let data = Arc::new(FleetData { scenario, trips, fleet: fleet.expect("the search has returned a result") });
        Bound::new(py, (Self(data.clone()), Drawable(data)))
    }

    /// Returns the plan, or raises `NoRouteError` or `UndecidedError`.
    fn require_plan(&self) -> PyResult<&Plan> {
        self.0.fleet.plan().map_err(|unsolved| match self.0.fleet {
            wayfront::Fleet::Impossible(_) => NoRouteError::new_err(unsolved.reason.clone()),
            _ => UndecidedError::new_err(unsolved.reason.clone()),
        })
    }
}

fn convert_time_limit(seconds: f64) -> PyResult<Duration> {
    Duration::try_from_secs_f64(seconds).ok().filter(|limit| !limit.is_zero()).ok_or_else(|| {
        to_input_error(Error::new(format!(
            "invalid `time_limit` value {seconds}: expected a number of seconds above 0"
        )))
    })
}

impl Subject for FleetData {
    fn get_scenario(&self) -> PyResult<Arc<Scenario>> {
        Ok(Arc::clone(&self.scenario))
    }

    fn add_to<'a>(&'a self, scene: Scene<'a>) -> Scene<'a> {
        scene.fleet(self.fleet.plan().map_or(&[], |plan| &plan.routes))
    }
}

#[pymethods]
impl Fleet {
    /// "found", "none" or "undecided".
    #[getter]
    fn status(&self) -> &'static str {
        self.0.fleet.status()
    }

    /// Why there is no plan, or None if there is one.
    #[getter]
    fn reason(&self) -> Option<&str> {
        self.0.fleet.plan().err().map(|unsolved| &*unsolved.reason)
    }

    /// A route for each trip, in order. Without a plan, this raises `NoRouteError` or `UndecidedError`.
    #[getter]
    fn routes(&self) -> PyResult<Vec<Route>> {
        Ok(Route::wrap_all(&self.require_plan()?.routes))
    }

    /// For each agent, the list of `Action`s that executes its route. It raises as `routes` does.
    #[getter]
    fn actions<'py>(&self, py: Python<'py>) -> PyResult<Vec<Vec<Bound<'py, PyAny>>>> {
        let pairs = self.0.trips.iter().zip(&self.require_plan()?.routes);
        pairs
            .map(|(trip, route)| records::create_actions(py, &list_action_runs(&self.0.scenario.world, trip, route)))
            .collect()
    }

    /// The sum of costs of the plan. It raises as `routes` does.
    #[getter]
    fn sum_of_arrivals(&self) -> PyResult<u128> {
        self.require_plan().map(Plan::sum_of_arrivals)
    }

    /// Whether it is proved that no plan has a smaller sum of arrivals. It raises as `routes` does.
    #[getter]
    fn optimal(&self) -> PyResult<bool> {
        Ok(self.require_plan()?.is_optimal)
    }

    /// The iterations of refinement that were run. It raises as `routes` does.
    #[getter]
    fn iterations(&self) -> PyResult<u64> {
        Ok(self.require_plan()?.iterations)
    }

    /// The sum of the arrivals if each agent were alone, or None if an agent got no route even alone.
    #[getter]
    fn lower_bound(&self) -> Option<u128> {
        self.0.fleet.plan().map_or_else(|unsolved| unsolved.lower_bound, |plan| Some(plan.lower_bound))
    }

    /// Without a plan, each trip's route or None. They are not safe to execute. Empty if there is a plan.
    #[getter]
    fn partial_routes(&self) -> Vec<Option<Route>> {
        let routes = self.0.fleet.plan().err().into_iter().flat_map(|unsolved| &unsolved.partial_routes);
        routes.map(|route| route.clone().map(Route::from)).collect()
    }

    /// An `Unplaced` for each agent that was tried and got no route.
    #[getter]
    fn unplaced<'py>(&self, py: Python<'py>) -> PyResult<Vec<Bound<'py, PyAny>>> {
        let agents = self.0.fleet.plan().err().into_iter().flat_map(|unsolved| &unsolved.unplaced);
        records::create_records(py, "Unplaced", agents.map(|it| (it.agent, it.blocked_by, it.to_string())))
    }

    /// Writes the plan as `wayfront.write_paths` does, and with facings or actions if its trips have headings.
    #[pyo3(signature = (path, *, format = None))]
    fn write_paths(&self, py: Python<'_>, path: PathBuf, format: Option<&str>) -> PyResult<()> {
        let (FleetData { scenario, trips, .. }, routes) = (&*self.0, &self.require_plan()?.routes);
        let format = format.map_or_else(|| Ok(PathFormat::from_path(&path)), parse_keyword)?;
        write_file(py, &path, scenario.files(), |out| {
            write_paths_with_trips(&scenario.world, routes, trips, format, out)
        })
    }

    /// What `wayfront fleet --json` prints.
    fn to_json(&self) -> String {
        let FleetData { scenario, trips, fleet } = &*self.0;
        FleetAnswer::new(&scenario.world, &scenario.kind, trips, fleet).to_json()
    }

    fn __str__(&self) -> String {
        self.0.fleet.to_string()
    }

    fn __bool__(&self) -> PyResult<bool> {
        if matches!(self.0.fleet, wayfront::Fleet::Impossible(_)) {
            Ok(false)
        } else {
            self.require_plan().map(|_| true)
        }
    }

    fn __repr__(&self) -> String {
        format!("<Fleet: {}>", self.__str__().lines().next().unwrap_or_default())
    }
}
