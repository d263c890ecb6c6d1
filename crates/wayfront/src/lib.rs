//! The earliest safe route across a grid where obstacles move and turns are restricted, or a proof that there is none.
//!
//! Build a [`World`] in code or load a [`Scenario`], state a [`Trip`], and ask a [`Planner`]. The [`Outcome`] is an
//! earliest [`Route`], a [`Proof`] that there is none at any tick, or the [`Limit`] that stopped the search.
//!
//! ```
//! use wayfront::{Planner, Scenario};
//!
//! // The example of Advent of Code 2022, day 24, by Eric Wastl.
//! let rows = [
//!     "#.######",
//!     "#>>.<^<#",
//!     "#.<..<<#",
//!     "#>v.><>#",
//!     "#<^v^^>#",
//!     "######.#",
//! ];
//! let valley = Scenario::parse(rows.join("\n"))?;
//! let there_and_back_and_there = valley.trip()?.trips(3)?;
//! let route = Planner::new().solve(&valley.world, &there_and_back_and_there)?.found().unwrap();
//! assert_eq!(route.legs(), [18, 41, 54]);
//! # Ok::<(), wayfront::Error>(())
//! ```
//!
//! | To | Use |
//! |---|---|
//! | add hazards and turn rules | [`Patrol`], [`Gate`], [`Junction`], [`World::add_blizzard`], [`Agent`] |
//! | plan among other agents | [`World::reserve`], [`World::release`], [`Planner::batch`], [`Planner::fleet`] |
//! | judge a route from anywhere | [`check`], [`check_plan`] |
//! | count and compare the earliest routes | [`Planner::analyze`] |
//! | read and write files | [`Scenario`], [`formats`] |
//! | put an answer in words or JSON | [`report`] |
//! | make puzzles | [`generate`] |
//!
//! The feature `draw` adds pictures (`draw-vector`: all but PNG and GIF), and `schema` the JSON Schema of scenario files.

mod analysis;
mod base;
mod batch;
mod check;
#[cfg(feature = "draw-vector")]
pub mod draw;
mod fleet;
pub mod generate;
mod grid;
mod input;
mod model;
mod planner;
pub mod report;
mod rules;
mod search;
#[cfg(test)]
mod testing;
mod world;

/// Readers and writers of plans and routes. [`Scenario`] reads every format that describes a world.
pub mod formats {
    #[cfg(feature = "atomic-file")]
    pub use crate::base::atomic_file::AtomicFile;
    #[cfg(feature = "schema")]
    pub use crate::input::scenario_schema;
    pub use crate::input::{PathFormat, read_input, read_paths, read_route};
    pub use crate::report::plan_writer::{write_paths, write_paths_with_trips};
}

pub use analysis::{
    Analysis, CommonSegment, Deadline, EarliestRoutes, Frontier, Lift, Pickup, PickupWindow, Survey, SurveyTiming, Trap,
};
pub use base::error::{Error, ErrorKind};
pub use base::limits;
pub use base::tick::Tick;
pub use batch::{Batch, BatchResult, BatchStats};
pub use check::{Rule, Verdict, Violation, check, check_plan, check_plan_with_diagonal, check_plan_with_trips};
pub use fleet::{Fleet, FleetBuilder, FleetProgress, Plan, Unplaced, Unsolved};
pub use grid::cell::Cell;
pub use grid::direction::{Diagonal, Direction, Turn};
pub use input::{AgentSpec, Kind, Legend, LoadOptions, MapFrame, PlaceSpec, RoadMap, Scenario, StopSpec, TripSpec};
pub use model::agent::Agent;
pub use model::obstacle::{AgentId, Handle, Obstacle};
pub use model::outcome::{Cause, Limit, Outcome, Proof};
pub use model::place::Place;
pub use model::route::{Route, Step};
pub use model::trip::{Finish, Start, Stop, Trip};
/// The type of a count of routes, which soon passes 2^64.
#[doc(no_inline)]
pub use num_bigint::BigUint;
pub use planner::Planner;
pub use rules::actions::{Action, ActionKind};
pub use search::budget::Progress;
pub use search::distance_field::DistanceField;
pub use search::nearest::{Approach, Nearest};
pub use search::statistics::{Attempt, Engine, Statistics};
pub use world::World;
pub use world::obstacles::gate::Gate;
pub use world::obstacles::patrol::{Patrol, Repeat};
pub use world::turn_restrictions::Junction;

#[cfg(doctest)]
#[doc = include_str!("../../../docs/rust.md")]
#[doc = include_str!("../../../docs/fleets.md")]
struct Manual;
