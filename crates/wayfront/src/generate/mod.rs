//! Generates solvable puzzles, as text that [`Scenario::parse`](crate::Scenario::parse) reads.
//!
//! The same settings give the same puzzle on every platform.
//!
//! ```
//! use wayfront::{Planner, Scenario, generate};
//!
//! let text = generate::Roads::new(5, 5).unique(true).min_length(35).seed(7).generate()?;
//! let maze = Scenario::parse(text)?;
//! let route = Planner::new().solve(&maze.world, &maze.trip()?)?.found().unwrap();
//! assert!(route.arrival() >= 35);
//! # Ok::<(), wayfront::Error>(())
//! ```

mod road_network;
mod roads;
mod valley;

pub use roads::Roads;
pub use valley::Valley;
