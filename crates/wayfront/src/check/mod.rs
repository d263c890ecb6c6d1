//! Level 4: route and plan validation. It shares the world's occupancy lookups with the search, but not the transition
//! function, so each tests the other.
//!
//! A route is read as a series of intervals on cells, and each is compared with the occupancy as a whole. So a wait of
//! 10^12 ticks costs no more than a wait of one.

mod cell_interval;
mod conflicts;
mod plan;
mod route;
mod touched_places;
mod validator;
mod verdict;

pub use plan::{check_plan, check_plan_with_diagonal, check_plan_with_trips};
pub use route::check;
pub use verdict::{Rule, Verdict, Violation};
