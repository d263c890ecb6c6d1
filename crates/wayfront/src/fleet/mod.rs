//! Level 6: multi-agent pathfinding (MAPF), with the sum of costs as the objective.
//!
//! Each agent is first planned alone, which gives the lower bound. [`strategy`] then finds a first plan by
//! [`prioritized`] planning or by [`lacam`], and improves it by [`cbs`] or [`lns`].

mod builder;
mod cbs;
mod instance;
mod lacam;
mod lns;
mod monitor;
mod outcome;
mod prioritized;
mod strategy;
mod tables;
#[cfg(test)]
mod tests;

pub use builder::FleetBuilder;
pub use monitor::FleetProgress;
pub use outcome::{Fleet, Plan, Unplaced, Unsolved};
