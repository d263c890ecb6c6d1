//! Colors, primitives, symbols and tile layers, independent of any scene or output format.

pub(super) mod color;
pub(super) mod point;
pub(super) mod primitive;
pub(super) mod shapes;
pub(super) mod symbol;
pub(super) mod tiling;
