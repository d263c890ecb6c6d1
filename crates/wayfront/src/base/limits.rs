//! The largest inputs that are accepted. A larger one is refused before memory is allocated for it.

use super::error::{Error, ErrorKind};
use super::tick::Tick;

/// The most cells in a map, whatever its shape: 8192 × 8192.
pub const MAX_CELLS: u64 = 1 << 26;
/// The largest tick or duration in a world or a trip.
pub const MAX_TICK: Tick = 1 << 40;
/// The last tick of any route. It exceeds [`MAX_TICK`] because durations add up, and is exact as an `f64` in JSON.
pub const LAST_TICK: Tick = 1 << 52;
/// The most stops on a trip.
pub const MAX_STOPS: usize = 1000;
/// The largest `straight_ticks` or `diagonal_ticks`. Times [`MAX_COST`], it is below [`MAX_TICK`].
pub const MAX_MOVE_TICKS: Tick = 1 << 24;
/// The largest cost of a cell.
pub const MAX_COST: u32 = u16::MAX as u32;
/// The largest `min_straight` or `max_straight`.
pub const MAX_STRAIGHT_RUN: u32 = 10_000;
/// The most distinct places that are keys of a world's gates or items of a trip.
pub const MAX_KEYS_AND_ITEMS: usize = 32;
/// The most trips in a `.scen` file.
pub const MAX_TRIPS: usize = 10_000_000;
/// The most traffic agents in a world, and the most agents in a fleet.
pub const MAX_AGENTS: usize = 100_000;
/// The most cells that the agents read from files may enter in total. Waiting enters none.
pub const MAX_TRAFFIC_STEPS: usize = 25_000_000;
/// The most violations that are listed for a plan.
pub const MAX_VIOLATIONS: usize = 1_000_000;
/// The most cells that the patrols and gates of a world may cover, counting a cell each time it is passed.
pub const MAX_OBSTACLE_CELLS: usize = 1 << 21;
/// The most cells that letters may mark on a map, or stand for in one trip, one fleet or one file's rules.
pub const MAX_NAMED_CELLS: usize = 1 << 24;
/// The most cells that the layers and objects of a Tiled map may cover in total.
pub const MAX_TILED_CELLS: usize = 1 << 28;
/// The largest file that is read.
pub const MAX_FILE_BYTES: u64 = 1 << 29;
/// The largest scenario file. A map that is larger than this goes in a `map_file`.
pub const MAX_SCENARIO_BYTES: usize = 1 << 24;

/// Checks a map's size, for a caller that would otherwise allocate memory for it first.
///
/// # Errors
/// If it has no cells, or more than [`MAX_CELLS`].
pub fn check_size(width: u64, height: u64) -> Result<(), Error> {
    match width.saturating_mul(height) {
        0 => Err(Error::new(format!("a map of {width} x {height} has no cells"))),
        1..=MAX_CELLS => Ok(()),
        _ => Err(create_error(format!("a map of {width} x {height} is too large"))
            .help("the limit is 8192 x 8192 cells, in any shape")),
    }
}

pub(crate) fn check_tick(what: &str, tick: Tick) -> Result<(), Error> {
    if tick > MAX_TICK {
        return Err(
            create_error(format!("{what} of {tick} is too large")).help(format!("the limit is {MAX_TICK} (2^40)"))
        );
    }
    Ok(())
}

pub(crate) fn check_count(what: &str, count: usize, limit: usize) -> Result<(), Error> {
    if count > limit {
        return Err(create_error(format!("{count} {what} are too many")).help(format!("the limit is {limit}")));
    }
    Ok(())
}

/// Returns the error for input that exceeds `limit` before all of it has been counted.
pub(crate) fn make_limit_error(what: &str, limit: usize) -> Error {
    create_error(format!("there are too many {what}")).help(format!("the limit is {limit}"))
}

fn create_error(cause: String) -> Error {
    Error::new(cause).with_kind(ErrorKind::LimitExceeded)
}

/// Checks that the option `name` has a `value` from 1 to `max`.
pub(crate) fn check_positive(name: &str, value: u64, max: u64) -> Result<(), Error> {
    if !(1..=max).contains(&value) {
        return Err(Error::new(format!("invalid `{name}` value {value}: expected an integer from 1 to {max}")));
    }
    Ok(())
}
