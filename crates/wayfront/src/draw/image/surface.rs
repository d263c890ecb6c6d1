//! The interface between the layout and the raster and vector back ends.

use crate::draw::graphics::color::Color;
use crate::draw::graphics::point::Point;
use crate::draw::graphics::primitive::Primitive;
use crate::draw::graphics::symbol::Symbol;

/// A drawing target. Positions are in pixels.
pub(crate) trait Surface {
    fn fill_rectangle(&mut self, x: u32, y: u32, width: u32, height: u32, color: Color);
    /// Draws `primitive` scaled by `scale` and translated to `origin`.
    fn draw_primitive(&mut self, primitive: &Primitive, origin: Point, scale: f32);
    /// Draws `symbol` in the square of side `size` whose top left corner is (`x`, `y`).
    fn draw_symbol(&mut self, symbol: Symbol, x: i32, y: i32, size: u32);
}
