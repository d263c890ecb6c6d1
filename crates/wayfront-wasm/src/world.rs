//! Construction, inspection and editing of a world.

use std::path::Path;

use serde_json::{Value, json};
use wasm_bindgen::prelude::*;
use wayfront::limits::check_size;
use wayfront::{AgentId, Cell, Error, Handle, Kind, LoadOptions, Obstacle, Place, PlaceSpec, Scenario, TripSpec};

use crate::host::Result;
use crate::options::{Options, convert_cell, convert_integer, deserialize_value, parse_json};
use crate::packed_route::{pack_routes, unpack_routes};
use crate::request::take_agent_spec;

#[wasm_bindgen]
pub struct World {
    pub(crate) scenario: Scenario,
}

impl World {
    pub(crate) fn resolve_place(&self, json: &str) -> Result<Place, Error> {
        let spec: PlaceSpec = deserialize_value(parse_json(json)?)?;
        self.scenario.resolve_places("the place", [&spec]).map(Place::any_of)
    }

    fn find_obstacle(&self, x: f64, y: f64, tick: f64) -> Result<Option<Obstacle>, Error> {
        Ok(self.scenario.world.hazard_at(convert_cell(x, y)?, convert_integer("tick", tick)?))
    }
}

#[wasm_bindgen]
impl World {
    #[wasm_bindgen(constructor)]
    pub fn new(width: f64, height: f64) -> Result<Self> {
        let world = wayfront::World::new(convert_integer("width", width)?, convert_integer("height", height)?)?;
        Ok(Self { scenario: world.into() })
    }

    /// `costs` is row-major, with infinity for a wall.
    #[wasm_bindgen(js_name = fromCosts)]
    pub fn from_costs(width: f64, height: f64, costs: &[f64]) -> Result<Self> {
        let (width, height): (u32, u32) = (convert_integer("width", width)?, convert_integer("height", height)?);
        check_size(width.into(), height.into())?;
        let convert_cost = |(index, &cost): (usize, &f64)| match cost as u16 {
            _ if cost == f64::INFINITY => Ok(0),
            integer @ 1.. if f64::from(integer) == cost => Ok(integer),
            _ => Err(Error::new(format!("invalid cost {cost} at index {index}: expected an integer from 1 to 65535"))
                .help("a wall is `Infinity` in `costs`, or not zero in `walls`")),
        };
        let costs = costs.iter().enumerate().map(convert_cost).collect::<Result<_, _>>()?;
        Ok(Self { scenario: Scenario::from_array(wayfront::World::from_costs(width, height, costs)?) })
    }

    /// Reads `bytes` or, without them, the file at the option `path`.
    pub fn load(bytes: Option<Vec<u8>>, options: &str) -> Result<Self> {
        let mut options = Options::parse(options)?;
        let (path, scen): (Option<String>, Option<String>) = (options.take("path")?, options.take("scen")?);
        let traffic: Vec<String> = options.take("traffic")?.unwrap_or_default();
        let legend = options.take_all(&json!({ "wall": (), "floor": (), "cost": () })).deserialize()?;
        let mut load_options: LoadOptions = options.deserialize()?;
        load_options.legend = legend;
        let mut scenario = match bytes {
            Some(bytes) => Scenario::parse_with(bytes, path.as_deref().map(Path::new), &load_options)?,
            None => Scenario::load_with(path.unwrap_or_default(), &load_options)?,
        };
        scen.iter().try_for_each(|path| scenario.load_trips(path))?;
        traffic.iter().try_for_each(|path| scenario.load_traffic(path).map(drop))?;
        Ok(Self { scenario })
    }

    pub fn copy(&self) -> Self {
        Self { scenario: self.scenario.clone() }
    }

    #[wasm_bindgen(getter)]
    pub fn width(&self) -> u32 {
        self.scenario.world.width()
    }

    #[wasm_bindgen(getter)]
    pub fn height(&self) -> u32 {
        self.scenario.world.height()
    }

    #[wasm_bindgen(getter, js_name = tripCount)]
    pub fn trip_count(&self) -> usize {
        self.scenario.trip_count()
    }

    /// Returns the costs as [`from_costs`](Self::from_costs) takes them.
    #[wasm_bindgen(js_name = listCosts)]
    pub fn list_costs(&self) -> Vec<f64> {
        let world = &self.scenario.world;
        let cells = (0..world.height()).flat_map(|y| (0..world.width()).map(move |x| Cell::new(x, y)));
        cells.map(|cell| if world.is_floor(cell) { world.cost(cell).into() } else { f64::INFINITY }).collect()
    }

    /// Returns the JSON of each trip's `start`, `goal` and `row`.
    #[wasm_bindgen(js_name = listTrips)]
    pub fn list_trips(&self) -> Result<String> {
        let (scenario, mut one_way) = (&self.scenario, TripSpec::default());
        one_way.trips = Some(1);
        let convert_cells = |cells: Vec<Cell>| match cells[..] {
            [] => PlaceSpec::from("any"),
            [cell] => cell.into(),
            _ => cells.into_iter().collect(),
        };
        let convert_trip = |row| {
            let trip = scenario.trip_with(row, &one_way)?;
            let starts = trip.starts.iter().map(|start| start.cell).collect();
            Ok(match scenario.kind {
                // The endpoints on a road map include directions, which a cell would drop.
                Kind::Roads(_) => json!({ "row": row }),
                _ => {
                    json!({ "start": convert_cells(starts), "goal": convert_cells(trip.goal.cells().collect()), "row": row })
                }
            })
        };
        let row_count = if scenario.states_trip() { scenario.trip_count() } else { 0 };
        Ok((0..row_count).map(convert_trip).collect::<Result<Value, Error>>()?.to_string())
    }

    /// Returns `x, y` for each cell of `place`.
    #[wasm_bindgen(js_name = listCells)]
    pub fn list_cells(&self, place: &str) -> Result<Vec<u32>> {
        Ok(self.resolve_place(place)?.cells().flat_map(|cell| [cell.x, cell.y]).collect())
    }

    #[wasm_bindgen(js_name = findHazard)]
    pub fn find_hazard(&self, x: f64, y: f64, tick: f64) -> Result<Option<String>> {
        Ok(self.find_obstacle(x, y, tick)?.map(|obstacle| obstacle.to_string()))
    }

    #[wasm_bindgen(js_name = findAgent)]
    pub fn find_agent(&self, x: f64, y: f64, tick: f64) -> Result<Option<usize>> {
        Ok(if let Some(Obstacle::Traffic(agent)) = self.find_obstacle(x, y, tick)? { Some(agent.0) } else { None })
    }

    #[wasm_bindgen(js_name = setWall)]
    pub fn set_wall(&mut self, x: f64, y: f64, is_wall: bool) -> Result<()> {
        Ok(self.scenario.world.set_wall(convert_cell(x, y)?, is_wall)?)
    }

    #[wasm_bindgen(js_name = setCost)]
    pub fn set_cost(&mut self, x: f64, y: f64, cost: f64) -> Result<()> {
        Ok(self.scenario.world.set_cost(convert_cell(x, y)?, convert_integer("cost", cost)?)?)
    }

    #[wasm_bindgen(js_name = addBlizzard)]
    pub fn add_blizzard(&mut self, x: f64, y: f64, direction: &str) -> Result<()> {
        Ok(self.scenario.world.add_blizzard(convert_cell(x, y)?, direction.parse()?)?)
    }

    /// `table` is the name of the rule's table in a scenario file.
    #[wasm_bindgen(js_name = addRule)]
    pub fn add_rule(&mut self, table: &str, options: &str) -> Result<usize> {
        Ok(self.scenario.insert_rule(&deserialize_value(json!({ table: Options::parse(options)?.0 }))?)?.0)
    }

    #[wasm_bindgen(js_name = removeRule)]
    pub fn remove_rule(&mut self, handle: f64) -> Result<()> {
        match self.scenario.world.remove(Handle(convert_integer("handle", handle)?)) {
            true => Ok(()),
            false => Err(Error::new(format!("the world has no patrol, gate or junction with handle {handle}")).into()),
        }
    }

    #[wasm_bindgen(js_name = reserveAll)]
    pub fn reserve_all(&mut self, routes: &[f64]) -> Result<Vec<usize>> {
        let (world, mut routes) = (&mut self.scenario.world, unpack_routes(routes)?);
        let agents =
            if routes.len() == 1 { vec![world.reserve(routes.remove(0))?] } else { world.reserve_all(routes)? };
        Ok(agents.into_iter().map(|agent| agent.0).collect())
    }

    pub fn release(&mut self, agent: f64) -> Result<Vec<f64>> {
        let route = self.scenario.world.release(AgentId(convert_integer("agent", agent)?));
        Ok(pack_routes([&route.ok_or_else(|| Error::new(format!("there is no traffic agent {agent}")))?]))
    }

    #[wasm_bindgen(js_name = listAgents)]
    pub fn list_agents(&self) -> Vec<usize> {
        self.scenario.world.traffic().map(|(agent, _)| agent.0).collect()
    }

    #[wasm_bindgen(js_name = listTraffic)]
    pub fn list_traffic(&self) -> Vec<f64> {
        pack_routes(self.scenario.world.traffic().map(|(_, route)| route))
    }

    pub fn prepare(&self, options: &str) -> Result<()> {
        let mut options = Options::parse(options)?;
        let agent = self.scenario.agent_with(&take_agent_spec(&mut options)?);
        options.reject_unknown()?;
        self.scenario.world.prepare_for(agent);
        Ok(())
    }
}
