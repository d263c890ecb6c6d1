//! Queries about one agent.

use pyo3::prelude::*;
use pyo3::types::PyDict;
use wayfront::{Approach, PlaceSpec, Planner, Tick, Verdict};

use super::World;
use crate::analysis::{self, Analysis};
use crate::convert::{extract_integer, extract_place};
use crate::distance_field::DistanceField;
use crate::errors::{NoRouteError, UndecidedError, to_input_error};
use crate::outcome::Outcome;
use crate::records::{self, to_cell_tuple};
use crate::route::Route;
use crate::search::SearchLimits;
use crate::trip_options::{Request, extract_agent};
use crate::verdict;

#[pymethods]
impl World {
    /// Builds the indexes that speed up many later queries with these movement `options`. No arrival changes.
    ///
    /// Any edit but `reserve` and `release` drops them. `batch` decides for itself whether they pay off.
    #[pyo3(signature = (**options))]
    fn prepare(&self, py: Python<'_>, options: Option<&Bound<'_, PyDict>>) -> PyResult<()> {
        let scenario = self.0.get_snapshot();
        let agent = extract_agent(&scenario, options)?;
        py.detach(|| scenario.world.prepare_for(agent));
        Ok(())
    }

    /// Finds the earliest route. The result is a `Found`, a `NoRoute` or an `Undecided`.
    ///
    /// An omitted option keeps the file's value.
    ///
    /// start, goal: places. The goal "any" is every floor cell.
    /// via: places to visit in order. `Stop(place, dwell=5)` stands there for 5 ticks.
    /// collect: places to touch in any order.
    /// heading: the direction at the start, such as "north" or "southeast".
    /// depart: the tick at which the agent is on its start.
    /// finish: "leave" on touching the goal, or "stay" there for ever. The default is "stay" only among traffic.
    /// trips: 3 is there, back and there again.
    /// diagonal: "never", "no-corner-cutting", "corner-cutting" or "always".
    /// octile: minimizes Euclidean length over 8-connected moves without corner cutting.
    /// straight_ticks, diagonal_ticks: the duration of a move, which the cost of the cell entered multiplies.
    /// min_straight, max_straight: bounds on the number of consecutive moves in one direction.
    /// turn_ticks: the ticks that a quarter turn takes.
    /// turns: the allowed turns, of "straight", "left", "right" and "back".
    /// wait: whether the agent may stand still.
    /// row: which of the file's trips to begin from.
    /// horizon: the search is undecided if no route arrives by this tick.
    /// budget: scales the work without progress after which the search stops. 1 is worth a few seconds.
    #[pyo3(signature = (start = None, goal = None, *, horizon = None, budget = 1.0, **options))]
    fn solve<'py>(
        &self,
        py: Python<'py>,
        start: Option<&Bound<'py, PyAny>>,
        goal: Option<&Bound<'py, PyAny>>,
        #[pyo3(from_py_with = extract_integer)] horizon: Option<Tick>,
        budget: f64,
        options: Option<&Bound<'py, PyDict>>,
    ) -> PyResult<Bound<'py, PyAny>> {
        let ((scenario, version), limits) = (self.0.get_versioned_snapshot(), SearchLimits { horizon, budget });
        let trip = Request::new(start, goal, options)?.trip(&scenario)?;
        limits.validate(&trip)?;
        let (outcome, statistics) = self
            .0
            .planners
            .run(py, limits, |planner, _| Ok((planner.solve(&scenario.world, &trip)?, planner.statistics().clone())))?;
        Outcome::wrap(py, (&scenario, version), trip, outcome, Some(statistics))
    }

    /// Returns the `Nearest` that the agent can get to `goal`, which may be a wall. It takes the arguments of `solve`.
    ///
    /// If the trip cannot finish on any cell, or a limit is reached, this raises `NoRouteError` or `UndecidedError`.
    #[pyo3(signature = (start = None, goal = None, *, horizon = None, budget = 1.0, **options))]
    fn nearest<'py>(
        &self,
        py: Python<'py>,
        start: Option<&Bound<'py, PyAny>>,
        goal: Option<&Bound<'py, PyAny>>,
        #[pyo3(from_py_with = extract_integer)] horizon: Option<Tick>,
        budget: f64,
        options: Option<&Bound<'py, PyDict>>,
    ) -> PyResult<Bound<'py, PyAny>> {
        let (scenario, limits) = (self.0.get_snapshot(), SearchLimits { horizon, budget });
        let trip = Request::new(start, goal, options)?.trip_toward(&scenario)?;
        limits.validate(&trip)?;
        let (distance, route) =
            match self.0.planners.run(py, limits, |planner, _| planner.nearest(&scenario.world, &trip))? {
                Approach::Reached(route) => (0.0, route),
                Approach::Nearest(nearest) => (nearest.distance, nearest.route),
                Approach::None(proof) => return Err(NoRouteError::new_err(proof.to_string())),
                Approach::Undecided(limit) => return Err(UndecidedError::new_err(limit.to_string())),
            };
        let cell = route.cell_at(route.arrival()).map(to_cell_tuple);
        records::create_record(py, "Nearest", (cell, distance, Route::from(route).with_octile(trip.agent.is_octile())))
    }

    /// Returns the `DistanceField` of the cost from the closest cell of `place` to every cell.
    ///
    /// It takes the movement options of `solve`. With `max_cost`, it covers only that movement range.
    #[pyo3(signature = (place, *, max_cost = None, budget = 1.0, **options))]
    fn distances_from<'py>(
        &self,
        py: Python<'py>,
        #[pyo3(from_py_with = extract_place)] place: PlaceSpec,
        max_cost: Option<f64>,
        budget: f64,
        options: Option<&Bound<'_, PyDict>>,
    ) -> PyResult<Bound<'py, DistanceField>> {
        DistanceField::compute(py, (&self.0, Planner::distances_from), &place, (max_cost, budget), options)
    }

    /// As `distances_from`, for the cost from every cell to the closest cell of `place`.
    #[pyo3(signature = (place, *, max_cost = None, budget = 1.0, **options))]
    fn distances_to<'py>(
        &self,
        py: Python<'py>,
        #[pyo3(from_py_with = extract_place)] place: PlaceSpec,
        max_cost: Option<f64>,
        budget: f64,
        options: Option<&Bound<'_, PyDict>>,
    ) -> PyResult<Bound<'py, DistanceField>> {
        DistanceField::compute(py, (&self.0, Planner::distances_to), &place, (max_cost, budget), options)
    }

    /// Counts the earliest routes and finds what they share. It takes the arguments of `solve`.
    #[pyo3(signature = (start = None, goal = None, *, horizon = None, budget = 1.0, **options))]
    fn analyze<'py>(
        &self,
        py: Python<'py>,
        start: Option<&Bound<'py, PyAny>>,
        goal: Option<&Bound<'py, PyAny>>,
        #[pyo3(from_py_with = extract_integer)] horizon: Option<Tick>,
        budget: f64,
        options: Option<&Bound<'py, PyDict>>,
    ) -> PyResult<Bound<'py, Analysis>> {
        let ((scenario, version), limits) = (self.0.get_versioned_snapshot(), SearchLimits { horizon, budget });
        let trip = Request::new(start, goal, options)?.trip(&scenario)?;
        limits.validate(&trip)?;
        let found = self.0.planners.run(py, limits, |planner, _| planner.analyze(&scenario.world, &trip))?;
        Analysis::wrap(py, (&scenario, version), trip, found)
    }

    /// Returns the `Survey` of a trip, given as for `solve`. It ignores the dynamic obstacles unless `obstacles` is true.
    ///
    /// If the budget runs out, this raises `UndecidedError`.
    #[pyo3(signature = (start = None, goal = None, *, obstacles = false, budget = 1.0, **options))]
    fn survey<'py>(
        &self,
        py: Python<'py>,
        start: Option<&Bound<'py, PyAny>>,
        goal: Option<&Bound<'py, PyAny>>,
        obstacles: bool,
        budget: f64,
        options: Option<&Bound<'py, PyDict>>,
    ) -> PyResult<Bound<'py, PyAny>> {
        let (scenario, limits) = (self.0.get_snapshot(), SearchLimits { horizon: None, budget });
        let trip = Request::new(start, goal, options)?.trip(&scenario)?;
        let survey = if obstacles { wayfront::Planner::survey_with_obstacles } else { wayfront::Planner::survey };
        analysis::create_survey(
            py,
            &self.0.planners.run(py, limits, |planner, _| survey(planner, &scenario.world, &trip))?,
        )
    }

    /// Validates a `Route`, or a list of cells, and reports its first violation. It takes the trip as `solve` does.
    #[pyo3(signature = (route, start = None, goal = None, **options))]
    fn check<'py>(
        &self,
        py: Python<'py>,
        #[pyo3(from_py_with = Route::extract)] route: wayfront::Route,
        start: Option<&Bound<'py, PyAny>>,
        goal: Option<&Bound<'py, PyAny>>,
        options: Option<&Bound<'py, PyDict>>,
    ) -> PyResult<Bound<'py, PyAny>> {
        let scenario = self.0.get_snapshot();
        let trip = Request::new(start, goal, options)?.trip(&scenario)?;
        let verdict = py.detach(|| wayfront::check(&scenario.world, &trip, &route)).map_err(to_input_error)?;
        let violations = match &verdict {
            Verdict::Legal => &[],
            Verdict::Illegal(violation) => std::slice::from_ref(violation),
        };
        verdict::create_verdict(py, violations, &verdict)
    }
}
