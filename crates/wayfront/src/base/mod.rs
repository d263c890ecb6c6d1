//! Level 0: errors, limits and utilities that do not depend on the grid.

#[cfg(feature = "atomic-file")]
pub(crate) mod atomic_file;
pub(crate) mod error;
pub(crate) mod keyword;
pub mod limits;
pub(crate) mod memory;
pub(crate) mod number_format;
pub(crate) mod rng;
pub(crate) mod tick;
