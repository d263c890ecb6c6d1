//! The three vector primitives that every back end draws.

use serde::Serialize;

use super::color::Color;
use super::point::Point;
use crate::grid::direction::Direction;

#[derive(Clone, Debug, Serialize)]
#[serde(tag = "shape", rename_all = "lowercase")]
pub(crate) enum Primitive {
    /// A polyline with round caps and joins, so a single point is a disc.
    Line { points: Vec<Point>, width: f32, color: Color },
    /// A convex polygon, with its vertices in clockwise order.
    Polygon { points: Vec<Point>, color: Color },
    /// One line of monospaced text, centered on `at`.
    Text { at: Point, text: String, size: f32, color: Color },
}

impl Primitive {
    /// The width of a character divided by the font size.
    pub const ADVANCE: f32 = 0.6;
    /// Text with a smaller font size in pixels is not drawn.
    pub const MIN_TEXT_SIZE: f32 = 7.5;

    /// Returns the width of `text` at the font size `size`.
    pub fn measure_text(text: &str, size: f32) -> f32 {
        text.chars().count() as f32 * size * Self::ADVANCE
    }

    pub fn line(points: impl Into<Vec<Point>>, width: f32, color: Color) -> Self {
        Self::Line { points: points.into(), width, color }
    }

    pub fn disc(diameter: f32, color: Color) -> Self {
        Self::line([Point::ZERO], diameter, color)
    }

    pub fn square(side: f32, color: Color) -> Self {
        Self::Polygon { points: Direction::CARDINAL.map(|to| Point::toward(to, side / 2.0, side / 2.0)).into(), color }
    }

    pub fn diamond(diagonal: f32, color: Color) -> Self {
        Self::Polygon { points: Direction::CARDINAL.map(|to| Point::toward(to, diagonal / 2.0, 0.0)).into(), color }
    }

    /// Returns a triangle centered on `at` that points toward `direction`.
    pub fn arrowhead(at: Point, direction: Direction, size: f32, color: Color) -> Self {
        let corners = [(0.5, 0.0), (-0.45, 0.5), (-0.45, -0.5)];
        Self::Polygon {
            points: corners.map(|(ahead, right)| at + Point::toward(direction, ahead, right) * size).into(),
            color,
        }
    }

    /// Returns `text` at a size that fits inside a symbol.
    pub fn fitted_text(text: impl ToString, color: Color) -> Self {
        let text = text.to_string();
        Self::Text { at: Point::ZERO, size: (1.05 / text.len() as f32).min(0.62), text, color }
    }
}
