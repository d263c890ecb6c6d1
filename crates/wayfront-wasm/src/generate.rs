//! Puzzle generators.

use wasm_bindgen::prelude::*;
use wayfront::generate::{Roads, Valley};

use crate::host::Result;
use crate::options::{Options, convert_integer};

#[wasm_bindgen(js_name = generateValley)]
pub fn generate_valley(width: f64, height: f64, options: &str) -> Result<String> {
    let mut options = Options::parse(options)?;
    let mut valley = Valley::new(convert_integer("width", width)?, convert_integer("height", height)?);
    valley = options.take("density")?.into_iter().fold(valley, Valley::density);
    valley = options.take("seed")?.into_iter().fold(valley, Valley::seed);
    options.reject_unknown()?;
    Ok(valley.generate()?)
}

#[wasm_bindgen(js_name = generateRoads)]
pub fn generate_roads(width: f64, height: f64, options: &str) -> Result<String> {
    let mut options = Options::parse(options)?;
    let mut roads = Roads::new(convert_integer("width", width)?, convert_integer("height", height)?);
    roads = options.take("unique")?.into_iter().fold(roads, Roads::unique);
    roads = options.take("min_length")?.into_iter().fold(roads, Roads::min_length);
    roads = options.take("seed")?.into_iter().fold(roads, Roads::seed);
    options.reject_unknown()?;
    Ok(roads.generate()?)
}
