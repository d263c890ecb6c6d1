//! Routes as arrays of numbers, which cross the boundary in one copy and need no finalizer.
//!
//! The layout, which `web/src/route.ts` reads, is `flags, length, leg_count, item_count, step_count`, the legs, the ticks
//! of the items, and `tick, x, y` for each step. Several routes are concatenated.

use wasm_bindgen::prelude::*;
use wayfront::formats::{read_paths, read_route};
use wayfront::{Cell, Error, Finish, Route, Step, Tick};

use crate::host::Result;
use crate::options::{Options, convert_cell};

const STAYS_FLAG: u8 = 1;
const PARKS_FLAG: u8 = 2;

pub fn pack_routes<'a>(routes: impl IntoIterator<Item = &'a Route>) -> Vec<f64> {
    let mut numbers = Vec::new();
    for route in routes {
        let (legs, collected, steps) = (route.legs(), route.collected(), route.steps());
        let flags = u8::from(route.finish() == Finish::Stay) * STAYS_FLAG + u8::from(route.parks()) * PARKS_FLAG;
        let header = [flags.into(), route.length(), legs.len() as f64, collected.len() as f64, steps.len() as f64];
        numbers.reserve(header.len() + legs.len() + collected.len() + 3 * steps.len());
        numbers.extend(header);
        numbers.extend(legs.iter().chain(collected).map(|&tick| tick as f64));
        numbers.extend(steps.iter().flat_map(|&Step { tick, cell }| {
            [tick.cast_signed() as f64, cell.x.cast_signed().into(), cell.y.cast_signed().into()]
        }));
    }
    numbers
}

pub fn unpack_routes(mut numbers: &[f64]) -> Result<Vec<Route>, Error> {
    std::iter::from_fn(|| (!numbers.is_empty()).then(|| unpack_route(&mut numbers))).collect()
}

/// Removes the first route from `numbers`.
pub fn unpack_route(numbers: &mut &[f64]) -> Result<Route, Error> {
    let mut take = |count: f64| numbers.split_off(..count as usize).ok_or_else(|| Error::new("the route is truncated"));
    let header = take(5.0)?;
    let (flags, legs, collected, steps) = (header[0] as u8, take(header[2])?, take(header[3])?, take(3.0 * header[4])?);
    let convert_ticks = |ticks: &[f64]| ticks.iter().map(|&tick| tick as Tick).collect();
    let convert_step = |&[tick, x, y]: &[f64; 3]| Step {
        tick: tick as Tick,
        cell: Cell::new((x as i32).cast_unsigned(), (y as i32).cast_unsigned()),
    };
    let finish = if flags & STAYS_FLAG != 0 { Finish::Stay } else { Finish::Leave };
    let route = Route::with_legs(steps.as_chunks().0.iter().map(convert_step).collect(), convert_ticks(legs), finish)?;
    Ok(route.with_parks(flags & PARKS_FLAG != 0).with_collected(convert_ticks(collected)))
}

#[wasm_bindgen(js_name = parseRoute)]
pub fn parse_route(json: &str) -> Result<Vec<f64>> {
    Ok(pack_routes([&read_route(json, "<input>")?]))
}

#[wasm_bindgen(js_name = readPaths)]
pub fn read_plan(path: &str) -> Result<Vec<f64>> {
    Ok(pack_routes(&read_paths(path)?))
}

/// `coordinates` has the `x, y` of the agent at each tick.
#[wasm_bindgen(js_name = createRoute)]
pub fn create_route(coordinates: &[f64], options: &str) -> Result<Vec<f64>> {
    let mut options = Options::parse(options)?;
    let (depart, finish) = (options.take("depart")?.unwrap_or(0), options.take("finish")?);
    options.reject_unknown()?;
    let cells = coordinates.as_chunks().0.iter().map(|&[x, y]| convert_cell(x, y)).collect::<Result<Vec<_>, _>>()?;
    let last_tick = cells.len().saturating_sub(1) as Tick;
    let mut route = Route::from_cells(cells);
    if finish == Some(Finish::Leave) {
        route = Route::with_legs(route.steps().to_vec(), vec![last_tick], Finish::Leave)?;
    }
    Ok(pack_routes([&route.delayed(depart)?]))
}
