//! The functions of `wayfront.generate`.

use pyo3::prelude::*;
use wayfront::generate::{Roads, Valley};

use crate::convert::extract_integer;
use crate::errors::to_input_error;

/// The text of a valley of blizzards that can be crossed there, back and there again.
///
/// The size is that inside the border. `density` is the share of cells that begin with a blizzard, by default that of the
/// original puzzle. The same seed gives the same valley on every platform.
#[pyfunction]
#[pyo3(signature = (width, height, *, density = Valley::DEFAULT_DENSITY, seed = 0))]
pub fn valley(
    py: Python<'_>,
    #[pyo3(from_py_with = extract_integer)] width: u32,
    #[pyo3(from_py_with = extract_integer)] height: u32,
    density: f64,
    #[pyo3(from_py_with = extract_integer)] seed: u64,
) -> PyResult<String> {
    py.detach(|| Valley::new(width, height).density(density).seed(seed).generate()).map_err(to_input_error)
}

/// The text of a car maze that can be solved, with this many junctions across and down.
///
/// It has no route of fewer than `min_length` segments and, if `unique`, exactly one shortest route.
#[pyfunction]
#[pyo3(signature = (width, height, *, unique = false, min_length = 0, seed = 0))]
pub fn roads(
    py: Python<'_>,
    #[pyo3(from_py_with = extract_integer)] width: u32,
    #[pyo3(from_py_with = extract_integer)] height: u32,
    unique: bool,
    #[pyo3(from_py_with = extract_integer)] min_length: u64,
    #[pyo3(from_py_with = extract_integer)] seed: u64,
) -> PyResult<String> {
    let maze = Roads::new(width, height).unique(unique).min_length(min_length).seed(seed);
    py.detach(|| maze.generate()).map_err(to_input_error)
}
