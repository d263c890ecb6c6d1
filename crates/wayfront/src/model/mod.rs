//! Level 2: queries and results as plain values.

pub(crate) mod agent;
pub(crate) mod features;
pub(crate) mod obstacle;
pub(crate) mod outcome;
pub(crate) mod place;
pub(crate) mod route;
pub(crate) mod trip;
