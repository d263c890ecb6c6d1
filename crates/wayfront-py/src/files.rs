//! Reading and writing files.

use std::collections::BTreeMap;
use std::path::PathBuf;

use pyo3::exceptions::PyTypeError;
use pyo3::prelude::*;
use pyo3::types::{PyBytes, PyDict, PyMapping, PyString};
use wayfront::formats::PathFormat;
use wayfront::{LoadOptions, Scenario, formats};

use crate::convert::{extract_each, extract_integer, parse_keyword};
use crate::errors::{add_argument_note, create_type_error, to_input_error};
use crate::output_file::write_file;
use crate::route::Route;
use crate::world::World;

const OPTION_NAMES: &str = "wall, floor, cost, wall_layer, inflate";

/// Loads a map or a TOML scenario. The file's content determines its format.
///
/// scen: a MovingAI .scen file, whose trips replace the file's own.
/// traffic: one or more plan files.
/// wall, floor: symbols to read as wall or as floor. In a number grid, a number or a list of numbers.
/// cost: a dict from a symbol to the cost of entering its cells.
/// wall_layer: one or more names of Tiled layers whose tiles are walls.
/// inflate: grows the walls by this radius: in metres on a ROS map, in cells on an image.
#[pyfunction]
#[pyo3(signature = (path, *, scen = None, traffic = None, **options))]
pub fn load<'py>(
    py: Python<'py>,
    path: PathBuf,
    scen: Option<PathBuf>,
    traffic: Option<&Bound<'py, PyAny>>,
    options: Option<&Bound<'py, PyDict>>,
) -> PyResult<Bound<'py, World>> {
    let options = extract_load_options(options)?;
    let traffic: Vec<PathBuf> = match traffic {
        Some(paths) => {
            paths.extract().map(|path| vec![path]).or_else(|_| extract_each(paths, |path| path.extract()))?
        }
        None => Vec::new(),
    };
    let scenario = py.detach(|| {
        let mut scenario = Scenario::load_with(path, &options)?;
        scen.into_iter().try_for_each(|scen| scenario.load_trips(scen))?;
        traffic.into_iter().try_for_each(|paths| scenario.load_traffic(paths).map(drop))?;
        Ok(scenario)
    });
    World::wrap(py, scenario.map_err(to_input_error)?)
}

/// Parses a string or bytes, with the map options of `load`. Paths in it are relative to the current directory.
#[pyfunction]
#[pyo3(signature = (text, **options))]
pub fn parse<'py>(
    py: Python<'py>,
    text: &Bound<'py, PyAny>,
    options: Option<&Bound<'py, PyDict>>,
) -> PyResult<Bound<'py, World>> {
    let options = extract_load_options(options)?;
    let bytes = match text.cast::<PyBytes>() {
        Ok(bytes) => bytes.as_bytes(),
        Err(_) => text.extract::<&str>().map_err(|_| create_type_error("str or bytes", text))?.as_bytes(),
    };
    World::wrap(py, py.detach(|| Scenario::parse_with(bytes, None, &options)).map_err(to_input_error)?)
}

/// Reads the routes of a plan file: by agent, by tick or JSON.
#[pyfunction]
pub fn read_paths(py: Python<'_>, path: PathBuf) -> PyResult<Vec<Route>> {
    Ok(py.detach(|| formats::read_paths(path)).map_err(to_input_error)?.into_iter().map(Route::from).collect())
}

/// Writes a plan file atomically: "by-agent" as MAPF-LNS2 does, "by-tick" as mapf-visualizer reads, or "json".
///
/// The default `format` is "json" if `path` ends in .json, else "by-agent". Only "json" holds a route that departs after
/// tick 0 or leaves the map; the other formats raise `InputError` for one.
#[pyfunction]
#[pyo3(signature = (path, routes, *, format = None))]
pub fn write_paths(py: Python<'_>, path: PathBuf, routes: &Bound<'_, PyAny>, format: Option<&str>) -> PyResult<()> {
    let routes = extract_each(routes, Route::extract)?;
    let format = format.map_or_else(|| Ok(PathFormat::from_path(&path)), parse_keyword)?;
    write_file(py, &path, &[], |out| formats::write_paths(&routes, format, out))
}

fn extract_load_options(keywords: Option<&Bound<'_, PyDict>>) -> PyResult<LoadOptions> {
    let mut options = LoadOptions::default();
    for item in keywords.into_iter().flat_map(|keywords| keywords.items()) {
        let (name, value): (String, Bound<'_, PyAny>) = item.extract()?;
        set_load_option(&mut options, &name, &value)
            .map_err(|error| add_argument_note(value.py(), format_args!("'{name}'"), error))?;
    }
    Ok(options)
}

fn set_load_option(options: &mut LoadOptions, name: &str, value: &Bound<'_, PyAny>) -> PyResult<()> {
    match name {
        _ if value.is_none() && OPTION_NAMES.split(", ").any(|known| known == name) => {}
        "wall" => options.legend.wall = extract_symbol_list(value)?,
        "floor" => options.legend.floor = extract_symbol_list(value)?,
        "cost" => options.legend.cost = extract_symbol_costs(value)?,
        "wall_layer" => options.wall_layer = extract_symbol_list(value)?,
        "inflate" => options.inflate = value.extract()?,
        _ => return Err(PyTypeError::new_err(format!("a map has no option '{name}'; it has {OPTION_NAMES}"))),
    }
    Ok(())
}

/// Extracts a string, or an integer as its decimal digits.
fn extract_symbol(value: &Bound<'_, PyAny>) -> PyResult<String> {
    let symbol = value.extract().or_else(|_| value.extract::<i64>().map(|number| number.to_string()));
    symbol.map_err(|_| create_type_error("a string or an integer", value))
}

fn extract_symbol_list(value: &Bound<'_, PyAny>) -> PyResult<Vec<String>> {
    match value.is_instance_of::<PyString>() || value.try_iter().is_err() {
        true => Ok(vec![extract_symbol(value)?]),
        false => extract_each(value, extract_symbol),
    }
}

fn extract_symbol_costs(costs: &Bound<'_, PyAny>) -> PyResult<BTreeMap<String, u32>> {
    let extract_item =
        |item: Bound<'_, PyAny>| Ok((extract_symbol(&item.get_item(0)?)?, extract_integer(&item.get_item(1)?)?));
    costs.cast::<PyMapping>()?.items()?.iter().map(extract_item).collect()
}
