//! Queries about many trips.

use pyo3::prelude::*;
use pyo3::types::PyDict;
use wayfront::report::PlanVerdict;
use wayfront::{Error, Tick};

use super::World;
use crate::convert::{extract_each, extract_integer};
use crate::errors::to_input_error;
use crate::fleet::{Fleet, FleetOptions};
use crate::outcome::Outcome;
use crate::route::Route;
use crate::search::SearchLimits;
use crate::trip_options::{Request, add_trip_index};
use crate::{batch, verdict};

#[pymethods]
impl World {
    /// Solves each of `trips` independently, on all cores or at most `threads`.
    ///
    /// A trip is a pair `(start, goal)`, a `Trip`, or the row of one of the file's trips; by default they are all of the
    /// file's. The options of `solve` apply to each trip that does not set them. With `replan`, the nth trip is solved
    /// without the nth traffic agent.
    #[pyo3(signature = (trips = None, *, threads = None, replan = false, horizon = None, budget = 1.0, **options))]
    fn batch<'py>(
        &self,
        py: Python<'py>,
        trips: Option<&Bound<'py, PyAny>>,
        #[pyo3(from_py_with = extract_integer)] threads: Option<usize>,
        replan: bool,
        #[pyo3(from_py_with = extract_integer)] horizon: Option<Tick>,
        budget: f64,
        options: Option<&Bound<'py, PyDict>>,
    ) -> PyResult<Vec<Bound<'py, PyAny>>> {
        let (scenario, version) = self.0.get_versioned_snapshot();
        let trips = Request::new(None, None, options)?.trips(&scenario, trips)?;
        let limits = SearchLimits { horizon, budget };
        trips.iter().try_for_each(|trip| limits.validate(trip))?;
        let results = self.0.planners.run(py, limits, |planner, signals| {
            let batch = planner.batch(&scenario.world).threads(threads.unwrap_or(usize::MAX)).replan(replan);
            Ok(batch::solve_batch(batch, &trips, signals))
        })?;
        let rows = trips.into_iter().zip(results).enumerate();
        rows.map(|(row, (trip, answer))| {
            Outcome::wrap(py, (&scenario, version.clone()), trip, answer.map_err(|it| add_trip_index(row, it))?, None)
        })
        .collect()
    }

    /// Plans an agent for each of `trips`, so that none collides with another. It takes them as `batch` does.
    ///
    /// Each stays on its goal unless its `finish` is "leave". The world is not changed. By default the first plan is
    /// refined briefly, and the result depends only on `seed`.
    ///
    /// time_limit: bounds the whole run, in seconds, and refines until then unless the plan is optimal.
    /// iterations: refines this many times, deterministically. With either option, Ctrl-C returns the best plan so far.
    /// initial: the routes of a legal plan to refine.
    /// threads: the most threads for refinement. The default is one per core.
    /// on_progress: called with the seconds elapsed and the best sum of arrivals, about 20 times a second.
    #[pyo3(signature = (
        trips = None, *, seed = 0, time_limit = None, iterations = None, initial = None, threads = None, on_progress = None,
        horizon = None, budget = 1.0, **options
    ))]
    fn fleet<'py>(
        &self,
        py: Python<'py>,
        trips: Option<&Bound<'py, PyAny>>,
        #[pyo3(from_py_with = extract_integer)] seed: u64,
        time_limit: Option<f64>,
        #[pyo3(from_py_with = extract_integer)] iterations: Option<u64>,
        initial: Option<&Bound<'py, PyAny>>,
        #[pyo3(from_py_with = extract_integer)] threads: Option<usize>,
        on_progress: Option<Py<PyAny>>,
        #[pyo3(from_py_with = extract_integer)] horizon: Option<Tick>,
        budget: f64,
        options: Option<&Bound<'py, PyDict>>,
    ) -> PyResult<Bound<'py, Fleet>> {
        let scenario = self.0.get_snapshot();
        let trips = Request::new(None, None, options)?.trips(&scenario, trips)?;
        let initial = initial.map(|routes| extract_each(routes, Route::extract)).transpose()?;
        let options = FleetOptions { seed, time_limit, iterations, initial, threads, on_progress };
        Fleet::solve(py, &self.0.planners, scenario, trips, SearchLimits { horizon, budget }, options)
    }

    /// Lists the violations of a multi-agent plan: jumps, walls, and conflicts between its agents or with obstacles.
    ///
    /// With `trips`, as `batch` takes them, it also validates each route against every rule of its trip. The world's
    /// traffic is an obstacle, so check a plan before you reserve it.
    #[pyo3(signature = (routes, trips = None, **options))]
    fn check_plan<'py>(
        &self,
        py: Python<'py>,
        routes: &Bound<'py, PyAny>,
        trips: Option<&Bound<'py, PyAny>>,
        options: Option<&Bound<'py, PyDict>>,
    ) -> PyResult<Bound<'py, PyAny>> {
        let (routes, scenario) = (extract_each(routes, Route::extract)?, self.0.get_snapshot());
        let request = Request::new(None, None, options)?;
        let is_paired = trips.is_some();
        let is_trip_option = |name: Bound<'_, PyAny>| !matches!(name.extract(), Ok("diagonal" | "octile"));
        if !is_paired && options.is_some_and(|options| options.keys().iter().any(is_trip_option)) {
            return Err(to_input_error(Error::new("without `trips`, only `diagonal` and `octile` apply to a plan")));
        }
        let trips = is_paired.then(|| request.trips(&scenario, trips)).transpose()?;
        if !is_paired {
            scenario.check_letters(&request.spec).map_err(to_input_error)?;
        }
        let verdict = py.detach(|| {
            PlanVerdict::check(&scenario.world, &routes, trips.as_deref(), scenario.agent_with(&request.spec.agent))
        });
        let verdict = verdict.map_err(to_input_error)?;
        verdict::create_verdict(py, verdict.violations(), &verdict)
    }
}
