//! The coordinates along the top and left of a map.

use super::surface::Surface;
use crate::draw::graphics::color::Color;
use crate::draw::graphics::point::Point;
use crate::draw::graphics::primitive::Primitive;
use crate::world::World;

const FONT_SIZE: f32 = 11.0;
/// The gap between the numbers and the map, in pixels.
const GAP: f32 = 5.0;
/// The height of the top ruler, in pixels.
pub(crate) const RULER_HEIGHT: u32 = 16;

/// Returns the width of the left ruler, in pixels.
pub(crate) fn measure_ruler_width(world: &World) -> u32 {
    (measure_number(world.height() - 1) + GAP) as u32
}

/// Paints both rulers for a map whose top left corner is at `origin`, with `scale` pixels per cell.
pub(crate) fn paint_rulers(surface: &mut impl Surface, world: &World, origin: Point, scale: f32) {
    let mut paint = |number: u32, at| {
        let text = Primitive::Text { at, text: number.to_string(), size: FONT_SIZE, color: Color::DARK_GRAY };
        surface.draw_primitive(&text, origin, 1.0);
    };
    for x in (0..world.width()).step_by(select_interval((measure_number(world.width() - 1) + 8.0) / scale)) {
        paint(x, Point((x as f32 + 0.5) * scale, -GAP - FONT_SIZE / 2.0 + 1.0));
    }
    for y in (0..world.height()).step_by(select_interval((FONT_SIZE + 6.0) / scale)) {
        paint(y, Point(-GAP - measure_number(y) / 2.0, (y as f32 + 0.5) * scale));
    }
}

fn measure_number(number: u32) -> f32 {
    Primitive::measure_text(&number.to_string(), FONT_SIZE)
}

/// Returns 1, or else the smallest of 5, 10, 50, 100, ... that is at least `min_cell_count`.
fn select_interval(min_cell_count: f32) -> usize {
    let mut intervals = (0..9).flat_map(|exponent| [1, 5].map(|factor| factor * 10_usize.pow(exponent)));
    intervals.find(|&interval| interval as f32 >= min_cell_count).unwrap_or(usize::MAX)
}
