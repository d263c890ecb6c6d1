//! The kinds of dynamic obstacle, and how each becomes occupied intervals.

pub(crate) mod blizzard;
pub(crate) mod gate;
pub(crate) mod patrol;
pub(crate) mod sight;
pub(crate) mod trajectory;
