//! Seeded random worlds, a brute-force oracle, and the property tests that compare the planner with it.
//!
//! `WAYFRONT_WORLDS=100000 cargo test -p wayfront --lib testing` tries that many worlds in each test, and
//! `WAYFRONT_SEED` sets the first seed. A failure prints its seed and its world.

mod compare;
mod engines;
mod jumps;
mod obstacles;
mod oracle;
mod properties;
mod random;
mod relaxations;
mod spec;
mod weighted;

pub(crate) use compare::{assert_agrees, assert_coverage, for_each_world, list_cells};
pub(crate) use engines::list_simd_levels as levels;
pub(crate) use oracle::{Answer, Oracle};
pub(crate) use random::Profile;
pub(crate) use spec::Spec;
