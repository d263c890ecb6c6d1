//! Routes and patrol paths as polylines.

use serde::Serialize;

use super::visibility::Group;
use crate::base::tick::Tick;
use crate::draw::graphics::color::Color;
use crate::draw::graphics::point::Point;
use crate::draw::graphics::primitive::Primitive;
use crate::model::route::Step;

/// The point limit for all polylines of one kind. Longer paths are decimated.
pub(crate) const MAX_POINT_COUNT: usize = 120_000;

/// A polyline in cell coordinates.
#[derive(Clone, Debug, Serialize)]
#[serde(rename_all = "camelCase")]
pub(crate) struct Polyline {
    pub group: Group,
    pub color: Color,
    pub width: f32,
    /// The minimum width in pixels.
    pub min_size: f32,
    pub points: Vec<Point>,
    /// The tick at which the agent reaches each point. Empty for a polyline that is always drawn in full.
    pub ticks: Vec<Tick>,
}

impl Polyline {
    /// Returns a thin polyline through the corners of each of `paths`.
    pub fn from_paths<'a>(group: Group, paths: impl Iterator<Item = (&'a [Step], Color)>) -> Vec<Self> {
        let corners = |steps: &[Step]| -> Vec<Step> {
            let turns = steps.windows(3).filter(|window| {
                window[0].cell.direction_to(window[1].cell) != window[1].cell.direction_to(window[2].cell)
            });
            steps.first().into_iter().chain(turns.map(|window| &window[1])).chain(steps.last()).copied().collect()
        };
        let paths: Vec<_> = paths.map(|(steps, color)| (corners(steps), color)).collect();
        let stride = paths.iter().map(|(corners, _)| corners.len()).sum::<usize>().div_ceil(MAX_POINT_COUNT);
        let simplify = |(corners, color): (Vec<Step>, Color)| {
            let points = decimate_steps(&corners, stride.max(1)).into_iter().map(|(point, _)| point).collect();
            Self { group, color, width: 0.09, min_size: 0.6, points, ticks: Vec::new() }
        };
        paths.into_iter().map(simplify).collect()
    }

    /// Returns the part traversed by `tick`, or with `None` all of it, at `scale` pixels per cell.
    pub fn to_primitive(&self, tick: Option<Tick>, scale: f32) -> Primitive {
        let remaining_count =
            tick.map_or(0, |tick| self.ticks.len() - self.ticks.partition_point(|&point_tick| point_tick <= tick));
        let traversed = &self.points[..self.points.len() - remaining_count];
        // A collinear vertex costs time and bytes, and shows as an artifact.
        let bends = traversed
            .windows(3)
            .filter(|window| !is_collinear(window[0], window[1], window[2]))
            .map(|window| &window[1]);
        let corners: Vec<Point> = traversed.first().into_iter().chain(bends).chain(traversed.last()).copied().collect();
        Primitive::line(corners, self.width.max(self.min_size / scale), self.color)
    }
}

/// Returns whether the three points continue in one horizontal or vertical direction.
fn is_collinear(from: Point, through: Point, to: Point) -> bool {
    let (Point(x, y), Point(next_x, next_y)) = (through - from, to - through);
    x == 0.0 && next_x == 0.0 && y * next_y > 0.0 || y == 0.0 && next_y == 0.0 && x * next_x > 0.0
}

pub(crate) fn decimate_steps(steps: &[Step], stride: usize) -> Vec<(Point, Tick)> {
    let retained = steps.iter().enumerate().filter(|(index, _)| index % stride == 0 || index + 1 == steps.len());
    retained.map(|(_, step)| (Point::center_of(step.cell), step.tick)).collect()
}
