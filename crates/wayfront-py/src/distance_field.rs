//! The cost between a set of cells and every cell of a map.

use std::sync::Arc;

use pyo3::prelude::*;
use pyo3::types::PyDict;
use wayfront::draw::Scene;
use wayfront::{Agent, Cell, Error, Place, PlaceSpec, Planner, Scenario, Tick, World};

use crate::arrays::{create_array, export_array};
use crate::convert;
use crate::errors::to_input_error;
use crate::picture::{Drawable, Subject};
use crate::route::Route;
use crate::search::SearchLimits;
use crate::shared_world::{SharedWorld, WorldVersion};
use crate::trip_options::extract_agent;

/// The cost from or to a place for every cell, without dynamic obstacles. It is in ticks or, with `octile`, in length.
///
/// It keeps its values if the world is edited later. Its picture is a heat map.
#[pyclass(module = "wayfront", frozen, extends = Drawable)]
pub struct DistanceField(Arc<FieldData>);

struct FieldData {
    version: WorldVersion,
    field: wayfront::DistanceField,
    agent: Agent,
}

/// `Planner::distances_from` or `Planner::distances_to`.
type Search = fn(&Planner, &World, Place, Agent, Option<Tick>) -> Result<wayfront::DistanceField, Error>;

impl DistanceField {
    /// Runs `search` with the arguments of `World.distances_from`.
    pub fn compute<'py>(
        py: Python<'py>,
        (world, search): (&Arc<SharedWorld>, Search),
        place: &PlaceSpec,
        (max_cost, budget): (Option<f64>, f64),
        options: Option<&Bound<'_, PyDict>>,
    ) -> PyResult<Bound<'py, Self>> {
        let (scenario, version) = world.get_versioned_snapshot();
        let agent = extract_agent(&scenario, options)?;
        let max_ticks = match max_cost {
            // The tolerance covers the rounding of the diagonal move's duration.
            Some(cost @ 0.0..) if agent.is_octile() => {
                Some((cost * Agent::OCTILE_TICKS.0 as f64 * (1.0 + 1e-8)) as Tick)
            }
            Some(cost @ 0.0..) => Some(cost as Tick),
            Some(cost) => {
                return Err(to_input_error(Error::new(format!("invalid `max_cost` {cost}: expected 0 or more"))));
            }
            None => None,
        };
        let field = world.planners.run(py, SearchLimits { horizon: None, budget }, |planner, _| {
            let mut spec = wayfront::TripSpec::default();
            spec.start = Some(place.clone());
            scenario.check_letters(&spec)?;
            search(
                planner,
                &scenario.world,
                Place::any_of(scenario.resolve_places("the cell", [place])?),
                agent,
                max_ticks,
            )
        })?;
        let data = Arc::new(FieldData { version, field, agent });
        Bound::new(py, (Self(data.clone()), Drawable(data)))
    }

    /// Returns the function from ticks to the unit of the field.
    fn get_cost_converter(&self) -> impl Fn(Option<Tick>) -> f64 {
        let ticks_per_unit = self.0.agent.is_octile().then_some(Agent::OCTILE_TICKS.0 as f64);
        move |ticks| {
            let ticks = ticks.map_or(f64::INFINITY, |ticks| ticks.cast_signed() as f64);
            ticks_per_unit.map_or(ticks, |ticks_per_unit| ticks / ticks_per_unit)
        }
    }
}

impl Subject for FieldData {
    fn get_scenario(&self) -> PyResult<Arc<Scenario>> {
        self.version.restore()
    }

    fn add_to<'a>(&'a self, scene: Scene<'a>) -> Scene<'a> {
        scene.distances(&self.field, self.agent)
    }
}

#[pymethods]
impl DistanceField {
    /// A new array of floats in which `[y, x]` is the `cost` of a cell.
    #[getter]
    fn costs<'py>(&self, py: Python<'py>) -> PyResult<Bound<'py, PyAny>> {
        create_array(py, [self.0.field.height() as usize, self.0.field.width() as usize], |costs: &mut [f64]| {
            let convert_cost = self.get_cost_converter();
            costs.iter_mut().zip(self.0.field.costs()).for_each(|(cost, ticks)| *cost = convert_cost(ticks));
        })
    }

    /// The cost of `cell`, or `inf` if it is a wall, unreachable or beyond `max_cost`.
    fn cost(&self, #[pyo3(from_py_with = convert::extract_cell)] cell: Cell) -> f64 {
        self.get_cost_converter()(self.0.field.cost(cell))
    }

    /// A cheapest `Route` between the place and `cell`, or None if its `cost` is `inf`.
    fn route(&self, #[pyo3(from_py_with = convert::extract_cell)] cell: Cell) -> Option<Route> {
        self.0.field.route(cell).map(|route| Route::from(route).with_octile(self.0.agent.is_octile()))
    }

    #[pyo3(signature = (dtype = None, copy = None))]
    fn __array__<'py>(
        &self,
        py: Python<'py>,
        dtype: Option<Bound<'py, PyAny>>,
        copy: Option<bool>,
    ) -> PyResult<Bound<'py, PyAny>> {
        export_array(dtype, copy, || self.costs(py))
    }

    fn __repr__(&self) -> String {
        format!("<DistanceField of {} x {} cells>", self.0.field.width(), self.0.field.height())
    }
}
