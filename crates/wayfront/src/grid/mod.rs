//! Level 1: coordinates, directions and bit planes.

pub(crate) mod aligned_words;
pub(crate) mod bit_grid;
pub(crate) mod cell;
pub(crate) mod direction;
pub(crate) mod layout;
pub(crate) mod neighbors;
pub(crate) mod rect;
pub(crate) mod tile;
