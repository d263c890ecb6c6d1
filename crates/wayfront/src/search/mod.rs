//! Level 5: the single-agent engines, and the strategy that selects among them.

pub(crate) mod astar;
pub(crate) mod bfs;
pub(crate) mod bucket_queue;
pub(crate) mod budget;
pub(crate) mod dial;
pub(crate) mod distance_field;
pub(crate) mod failure;
pub(crate) mod heuristic;
pub(crate) mod jps;
pub(crate) mod nearest;
pub(crate) mod period_skipping;
pub(crate) mod pickups;
pub(crate) mod query;
pub(crate) mod route_builder;
pub(crate) mod route_repair;
pub(crate) mod sipp;
pub(crate) mod solver;
pub(crate) mod state_map;
pub(crate) mod statistics;
pub(crate) mod strategy;
pub(crate) mod tuning;
pub(crate) mod wavefront;
