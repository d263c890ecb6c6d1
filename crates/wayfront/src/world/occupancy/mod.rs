//! The occupancy index: the intervals in which each cell is occupied.

pub(crate) mod interval;
mod long_stays;
pub(crate) mod planes;
pub(crate) mod reservations;
pub(crate) mod schedule;
pub(crate) mod table;
