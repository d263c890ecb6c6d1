//! Methods that change a world.

use pyo3::prelude::*;
use wayfront::{AgentId, Cell, Direction, Error, Gate, Junction, Patrol, Place, PlaceSpec, StopSpec, Tick};

use super::World;
use crate::convert::{
    self, extract_corners, extract_each, extract_integer, extract_keywords, extract_place, parse_keyword,
};
use crate::errors::to_input_error;
use crate::handle::Handle;
use crate::route::Route;

#[pymethods]
impl World {
    /// Makes `cell` a wall, or floor if `is_wall` is false. A cell that a gate, patrol or agent uses cannot be a wall.
    #[pyo3(signature = (cell, is_wall = true))]
    fn set_wall(&self, #[pyo3(from_py_with = convert::extract_cell)] cell: Cell, is_wall: bool) -> PyResult<()> {
        self.0.edit(|scenario| scenario.world.set_wall(cell, is_wall))
    }

    /// Sets the cost of entering `cell`, an integer from 1 to 65,535.
    fn set_cost(
        &self,
        #[pyo3(from_py_with = convert::extract_cell)] cell: Cell,
        #[pyo3(from_py_with = extract_integer)] cost: u32,
    ) -> PyResult<()> {
        self.0.edit(|scenario| scenario.world.set_cost(cell, cost))
    }

    /// Adds a guard that moves straight from corner to corner, one cell per tick, and returns its `Handle`.
    ///
    /// corners: cells, letters or `Corner`s.
    /// repeat: after the last corner it will "loop" to the first, "bounce" back, "park" or "vanish".
    /// offset: at tick t it is where it would be at t + `offset`.
    /// sight_range: it also occupies the cells that it sees within this distance.
    /// sight_angle: the width of its field of view in degrees, by default 90.
    #[pyo3(signature = (corners, *, repeat = "loop", offset = 0, sight_range = None, sight_angle = None, name = None))]
    fn add_patrol(
        &self,
        #[pyo3(from_py_with = extract_corners)] corners: Vec<(StopSpec, Option<Direction>)>,
        repeat: &str,
        #[pyo3(from_py_with = extract_integer)] offset: i64,
        sight_range: Option<f64>,
        sight_angle: Option<f64>,
        name: Option<String>,
    ) -> PyResult<Handle> {
        let patrol =
            name.into_iter().fold(Patrol::default().repeat(parse_keyword(repeat)?).offset(offset), Patrol::named);
        let mut patrol = match (sight_range, sight_angle) {
            (Some(range), angle) => patrol.sight(range, angle.unwrap_or(90.0)),
            (None, Some(_)) => return Err(to_input_error(Error::new("`sight_angle` needs a `sight_range`"))),
            (None, None) => patrol,
        };
        self.0.edit(|scenario| {
            let places =
                scenario.resolve_waypoint_places("the corner", corners.iter().map(|(corner, _)| &corner.at))?;
            for (place, (corner, facing)) in places.iter().zip(&corners) {
                patrol = facing.iter().copied().fold(patrol.corner_at(place, corner.dwell)?, Patrol::facing);
            }
            scenario.world.add_patrol(patrol).map(Handle)
        })
    }

    /// Adds a gate on every cell of `place`, and returns its `Handle`. It is open only when all its conditions allow.
    ///
    /// pattern: repeats from tick 0, with "#" for closed and "." for open.
    /// opens, closes: it is closed before the tick `opens`, and from the tick `closes` on.
    /// closed: it is closed in each range `(first, last)` of ticks, ends included.
    /// key: a place that the agent must have visited before it enters.
    #[pyo3(signature = (place, *, pattern = None, opens = None, closes = None, closed = None, key = None, name = None))]
    fn add_gate(
        &self,
        #[pyo3(from_py_with = extract_place)] place: PlaceSpec,
        pattern: Option<String>,
        #[pyo3(from_py_with = extract_integer)] opens: Option<Tick>,
        #[pyo3(from_py_with = extract_integer)] closes: Option<Tick>,
        closed: Option<&Bound<'_, PyAny>>,
        key: Option<&Bound<'_, PyAny>>,
        name: Option<String>,
    ) -> PyResult<Handle> {
        let closed = closed.map_or(Ok(Vec::new()), |ranges| extract_each(ranges, convert::extract_tick_range))?;
        let key = key.map(extract_place).transpose()?;
        self.0.edit(|scenario| {
            let gate = Gate::at(Place::any_of(scenario.resolve_rule_places("the gate", [&place])?));
            let gate = scenario.resolve_waypoint_places("the key", &key)?.into_iter().fold(gate, Gate::key);
            let gate = pattern.into_iter().fold(gate, Gate::pattern);
            let gate = opens.into_iter().fold(gate, Gate::opens);
            let gate = closes.into_iter().fold(gate, Gate::closes);
            let gate = closed.into_iter().fold(gate, |gate, [first, last]| gate.closed(first, last));
            scenario.world.add_gate(name.into_iter().fold(gate, Gate::named)).map(Handle)
        })
    }

    /// Adds a turn restriction, and returns its `Handle`: the cells of `place` can be left only toward `exits`.
    ///
    /// With `arriving`, it applies only to an agent with that heading.
    #[pyo3(signature = (place, *, exits, arriving = None))]
    fn add_junction(
        &self,
        #[pyo3(from_py_with = extract_place)] place: PlaceSpec,
        exits: &Bound<'_, PyAny>,
        arriving: Option<&str>,
    ) -> PyResult<Handle> {
        let (exits, arriving) = (extract_keywords(exits)?, arriving.map(parse_keyword).transpose()?);
        self.0.edit(|scenario| {
            let place = Place::any_of(scenario.resolve_rule_places("the junction", [&place])?);
            let junction = arriving.into_iter().fold(Junction::new(place, &exits), Junction::arriving);
            scenario.world.add_junction(junction).map(Handle)
        })
    }

    /// Removes the patrol, gate or junction whose `Handle` this world, or one that it was copied from, returned.
    fn remove(&self, handle: PyRef<'_, Handle>) -> PyResult<()> {
        let handle = handle.0;
        self.0.edit(|scenario| match scenario.world.remove(handle) {
            true => Ok(()),
            false => Err(Error::new(format!("the world has no patrol, gate or junction with handle {}", handle.0))),
        })
    }

    /// Adds a blizzard that is on `cell` at tick 0. It moves one cell per tick, and wraps around inside the border.
    fn add_blizzard(&self, #[pyo3(from_py_with = convert::extract_cell)] cell: Cell, direction: &str) -> PyResult<()> {
        let direction = parse_keyword(direction)?;
        self.0.edit(|scenario| scenario.world.add_blizzard(cell, direction))
    }

    /// Makes a `Route`, or a list of cells, traffic that later trips avoid. It returns the agent's id.
    ///
    /// The agent parks on its last cell for ever, unless its trip or its `Route` stated `finish="leave"`.
    fn reserve(&self, #[pyo3(from_py_with = Route::extract)] route: wayfront::Route) -> PyResult<usize> {
        Ok(self.0.reserve(route).map_err(to_input_error)?.0)
    }

    /// Reserves many routes, faster than one by one, and returns their ids. On an error none is reserved.
    fn reserve_all(&self, py: Python<'_>, routes: &Bound<'_, PyAny>) -> PyResult<Vec<usize>> {
        let routes = extract_each(routes, Route::extract)?;
        let agents = py.detach(|| self.0.reserve_all(routes)).map_err(to_input_error)?;
        Ok(agents.into_iter().map(|agent| agent.0).collect())
    }

    /// Takes the traffic agent with this id out of the world, and returns its route.
    fn release(&self, #[pyo3(from_py_with = extract_integer)] agent: usize) -> PyResult<Route> {
        let unknown = || Error::new(format!("there is no traffic agent {agent}"));
        self.0.edit(|scenario| scenario.world.release(AgentId(agent)).map(Route::from).ok_or_else(unknown))
    }
}
