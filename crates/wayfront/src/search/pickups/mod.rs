//! Search with keys and items, whose inventories multiply the states by up to 2^32.
//!
//! The [`graph`] contracts the map to the cells at which an inventory matters. On a static map, [`search`] solves the
//! trip on that graph. Under any other rule, the [`tour`] bound guides the general engines through the [`field`]s.

pub(crate) mod field;
pub(crate) mod graph;
pub(crate) mod search;
mod tour;
mod tree_bound;
