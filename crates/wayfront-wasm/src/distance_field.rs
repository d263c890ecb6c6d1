//! Distance fields.

use wasm_bindgen::prelude::*;
use wayfront::Planner;

use crate::host::Result;
use crate::options::{Options, convert_cell};
use crate::packed_route::pack_routes;
use crate::request::take_agent_spec;
use crate::world::World;

#[wasm_bindgen]
pub struct DistanceField(wayfront::DistanceField);

#[wasm_bindgen]
impl DistanceField {
    #[wasm_bindgen(constructor)]
    pub fn new(world: &World, place: &str, is_reversed: bool, options: &str) -> Result<Self> {
        let mut options = Options::parse(options)?;
        let (agent, max_cost) = (world.scenario.agent_with(&take_agent_spec(&mut options)?), options.take("max_cost")?);
        options.reject_unknown()?;
        let (place, world) = (world.resolve_place(place)?, &world.scenario.world);
        let compute = if is_reversed { Planner::distances_to } else { Planner::distances_from };
        Ok(Self(compute(&Planner::new(), world, place, agent, max_cost)?))
    }

    #[wasm_bindgen(js_name = listCosts)]
    pub fn list_costs(&self) -> Vec<f64> {
        self.0.costs().map(|cost| cost.map_or(f64::INFINITY, |cost| cost as f64)).collect()
    }

    #[wasm_bindgen(js_name = findRoute)]
    pub fn find_route(&self, x: f64, y: f64) -> Result<Vec<f64>> {
        Ok(pack_routes(&self.0.route(convert_cell(x, y)?)))
    }
}
