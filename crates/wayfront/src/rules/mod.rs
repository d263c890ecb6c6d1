//! Level 4: the state space that every search explores.

pub(crate) mod actions;
pub(crate) mod state;
pub(crate) mod task;
pub(crate) mod transition;
