//! PNG, GIF and SVG output.

#[cfg(feature = "draw")]
mod canvas;
#[cfg(feature = "draw")]
pub(super) mod gif;
mod layout;
#[cfg(feature = "draw")]
mod palette;
#[cfg(feature = "draw")]
pub(super) mod png;
mod ruler;
mod surface;
pub(super) mod svg;
