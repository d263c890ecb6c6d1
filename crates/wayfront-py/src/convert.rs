//! Conversion of Python arguments. An invalid type raises `TypeError`, and an invalid value `InputError`.

use std::str::FromStr;

use pyo3::exceptions::{PyOverflowError, PyTypeError, PyValueError};
use pyo3::prelude::*;
use pyo3::types::PyString;
use wayfront::{Cell, Direction, Error, PlaceSpec, StopSpec, Tick};

use crate::errors::{create_type_error, to_input_error};
use crate::records;

/// Extracts an integer, or an option or tuple of integers. An overflow is an `InputError`.
pub fn extract_integer<'py, T: FromPyObjectOwned<'py>>(value: &Bound<'py, PyAny>) -> PyResult<T> {
    value.extract::<T>().map_err(Into::into).map_err(|error: PyErr| {
        match error.is_instance_of::<PyOverflowError>(value.py()) {
            true => to_input_error(Error::new(format!("{value} is out of range"))),
            false => error,
        }
    })
}

/// Parses one of the library's keyword enums.
pub fn parse_keyword<T: FromStr<Err = Error>>(word: &str) -> PyResult<T> {
    word.parse().map_err(to_input_error)
}

/// Extracts one keyword or an iterable of them.
pub fn extract_keywords<T: FromStr<Err = Error>>(value: &Bound<'_, PyAny>) -> PyResult<Vec<T>> {
    let read = |value: &Bound<'_, PyAny>| parse_keyword(value.extract()?);
    if value.is_instance_of::<PyString>() { Ok(vec![read(value)?]) } else { extract_each(value, read) }
}

/// Extracts every item of an iterable with `read`.
pub fn extract_each<'py, T>(
    items: &Bound<'py, PyAny>,
    mut read: impl FnMut(&Bound<'py, PyAny>) -> PyResult<T>,
) -> PyResult<Vec<T>> {
    items.try_iter()?.map(|item| read(&item?)).collect()
}

/// A negative coordinate wraps round, so that the library reports it as off the map.
pub fn extract_cell(value: &Bound<'_, PyAny>) -> PyResult<Cell> {
    try_extract_cell(value)?.ok_or_else(|| create_type_error("a cell (x, y) of integers", value))
}

fn try_extract_cell(value: &Bound<'_, PyAny>) -> PyResult<Option<Cell>> {
    Ok(try_extract_pair::<i32>(value)?.map(|[x, y]| Cell::new(x.cast_unsigned(), y.cast_unsigned())))
}

/// The first and the last tick of a range.
pub fn extract_tick_range(value: &Bound<'_, PyAny>) -> PyResult<[Tick; 2]> {
    try_extract_pair(value)?.ok_or_else(|| create_type_error("a range (first, last) of ticks", value))
}

/// Returns `None` unless `value` is a sequence of two integers.
fn try_extract_pair<'py, T: FromPyObjectOwned<'py>>(value: &Bound<'py, PyAny>) -> PyResult<Option<[T; 2]>> {
    let py = value.py();
    match extract_integer(value) {
        Ok(pair) => Ok(Some(pair)),
        // A plain `ValueError` is a sequence of another length.
        Err(error)
            if error.is_instance_of::<PyTypeError>(py) || error.get_type(py).is(py.get_type::<PyValueError>()) =>
        {
            Ok(None)
        }
        Err(error) => Err(error),
    }
}

/// The cells of a list or an array.
pub fn extract_cells(value: &Bound<'_, PyAny>) -> PyResult<Vec<Cell>> {
    // An array would make a view of each row, and a scalar of each number.
    match value.getattr_opt(pyo3::intern!(value.py(), "tolist"))? {
        Some(to_list) => extract_each(&to_list.call0()?, extract_cell),
        None => extract_each(value, extract_cell),
    }
}

/// Extracts a cell, a name, or an iterable of those.
pub fn extract_place(place: &Bound<'_, PyAny>) -> PyResult<PlaceSpec> {
    if let Some(place) = try_extract_single_place(place)? {
        return Ok(place);
    }
    let create_error = || create_type_error("a cell (x, y) of integers, a name, or a list of those", place);
    let items = place.try_iter().map_err(|_| create_error())?;
    match extract_each(&items, |item| try_extract_single_place(item)?.ok_or_else(create_error))? {
        places if places.is_empty() => Err(to_input_error(Error::new("an empty list is not a place"))),
        places => Ok(PlaceSpec::AnyOf(places)),
    }
}

fn try_extract_single_place(value: &Bound<'_, PyAny>) -> PyResult<Option<PlaceSpec>> {
    match value.cast::<PyString>() {
        Ok(name) => Ok(Some(name.to_str()?.into())),
        Err(_) => Ok(try_extract_cell(value)?.map(PlaceSpec::from)),
    }
}

/// Extracts an iterable of places, or a single name or cell.
pub fn extract_places(places: &Bound<'_, PyAny>) -> PyResult<Vec<PlaceSpec>> {
    try_extract_single_place(places)?.map_or_else(|| extract_each(places, extract_place), |place| Ok(vec![place]))
}

/// Extracts an iterable of places and `Stop`s, or a single name, cell or `Stop`.
pub fn extract_stops(stops: &Bound<'_, PyAny>) -> PyResult<Vec<StopSpec>> {
    let is_single = stops.hasattr("place")? || try_extract_single_place(stops)?.is_some();
    if is_single { Ok(vec![extract_stop(stops)?]) } else { extract_each(stops, extract_stop) }
}

/// Extracts a patrol's corners: places, `Stop`s and `Corner`s. Each comes with its `facing`.
pub fn extract_corners(corners: &Bound<'_, PyAny>) -> PyResult<Vec<(StopSpec, Option<Direction>)>> {
    let is_single = corners.hasattr("place")? || try_extract_single_place(corners)?.is_some();
    if is_single { Ok(vec![extract_corner(corners)?]) } else { extract_each(corners, extract_corner) }
}

fn extract_corner(corner: &Bound<'_, PyAny>) -> PyResult<(StopSpec, Option<Direction>)> {
    if !corner.is_instance(&records::get_class(corner.py(), "Corner")?)? {
        return Ok((extract_stop(corner)?, None));
    }
    let facing = corner.getattr("facing")?.extract::<Option<&str>>()?.map(parse_keyword).transpose()?;
    Ok((extract_stop_fields(corner)?, facing))
}

fn extract_stop(stop: &Bound<'_, PyAny>) -> PyResult<StopSpec> {
    match stop.is_instance(&records::get_class(stop.py(), "Stop")?)? {
        true => extract_stop_fields(stop),
        false => extract_place(stop).map(StopSpec::from),
    }
}

fn extract_stop_fields(stop: &Bound<'_, PyAny>) -> PyResult<StopSpec> {
    Ok(StopSpec::new(extract_place(&stop.getattr("place")?)?, extract_integer(&stop.getattr("dwell")?)?))
}
