//! Points and vectors in the plane.

use std::f32::consts::FRAC_1_SQRT_2;
use std::ops::{Add, Mul, Sub};

use serde::Serialize;

use crate::grid::cell::Cell;
use crate::grid::direction::Direction;

/// `x` to the right and `y` downward.
#[derive(Clone, Copy, Debug, PartialEq, Serialize)]
pub(crate) struct Point(pub f32, pub f32);

impl Point {
    pub const ZERO: Self = Self(0.0, 0.0);

    /// Returns the center of `cell`, in cells from the map's top left corner.
    pub fn center_of(cell: Cell) -> Self {
        Self(cell.x as f32 + 0.5, cell.y as f32 + 0.5)
    }

    /// Returns the vector with the component `ahead` along `direction`, and `right` perpendicular to it.
    pub fn toward(direction: Direction, ahead: f32, right: f32) -> Self {
        let (x, y) = direction.offset();
        let Self(x, y) = Self(x as f32, y as f32) * if direction.is_diagonal() { FRAC_1_SQRT_2 } else { 1.0 };
        Self(ahead * x - right * y, ahead * y + right * x)
    }

    pub fn dot(self, other: Self) -> f32 {
        self.0 * other.0 + self.1 * other.1
    }

    /// Samples the quadratic Bézier curve from `self` to `end` with the control point `corner`.
    pub fn sample_curve(self, corner: Self, end: Self) -> [Self; 5] {
        [0.0, 0.25, 0.5, 0.75, 1.0]
            .map(|t| self * ((1.0 - t) * (1.0 - t)) + corner * (2.0 * t * (1.0 - t)) + end * (t * t))
    }
}

impl Add for Point {
    type Output = Self;

    #[inline]
    fn add(self, other: Self) -> Self {
        Self(self.0 + other.0, self.1 + other.1)
    }
}

impl Sub for Point {
    type Output = Self;

    #[inline]
    fn sub(self, other: Self) -> Self {
        Self(self.0 - other.0, self.1 - other.1)
    }
}

impl Mul<f32> for Point {
    type Output = Self;

    #[inline]
    fn mul(self, factor: f32) -> Self {
        Self(self.0 * factor, self.1 * factor)
    }
}
