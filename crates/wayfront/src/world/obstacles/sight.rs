//! A patrol's field of view, by one exact line-of-sight test per cell of its cone: O(range³) per pose.

use crate::base::error::Error;
use crate::grid::cell::Cell;
use crate::grid::direction::Direction;
use crate::grid::layout::GridLayout;
use crate::grid::rect::Rect;
use crate::world::terrain::Terrain;

/// A cell on the edge of the cone is included despite rounding. Distinct cells within range differ by far more.
const TOLERANCE: f64 = 1e-9;

#[derive(Clone, Copy, Debug)]
#[cfg_attr(feature = "snapshot", derive(serde::Serialize, serde::Deserialize))]
pub(crate) struct Sight {
    pub range: f64,
    pub angle_degrees: f64,
}

impl Sight {
    pub fn validate(self) -> Result<(), Error> {
        let Self { range, angle_degrees } = self;
        if range.is_nan() || range < 0.0 {
            return Err(Error::new(format!("invalid `sight_range` value {range}: expected a number of at least 0")));
        }
        if !(0.0..=360.0).contains(&angle_degrees) {
            return Err(Error::new(format!(
                "invalid `sight_angle` value {angle_degrees}: expected degrees from 0 to 360"
            )));
        }
        Ok(())
    }

    /// Returns the cells of the map that can be within range of `eye`.
    pub fn get_bounding_box(self, layout: GridLayout, eye: Cell) -> Rect {
        let radius = self.range as u32;
        Rect {
            min: Cell::new(eye.x.saturating_sub(radius), eye.y.saturating_sub(radius)),
            max: Cell::new(
                eye.x.saturating_add(radius).min(layout.width - 1),
                eye.y.saturating_add(radius).min(layout.height - 1),
            ),
        }
    }

    /// Iterates over the floor cells that are seen from `eye`, apart from `eye`. With no `facing` it sees all around.
    pub fn list_cells(self, terrain: &Terrain, eye: Cell, facing: Option<Direction>) -> impl Iterator<Item = Cell> {
        let Rect { min, max } = self.get_bounding_box(terrain.land.layout, eye);
        let (facing_x, facing_y) = facing.map_or((0, 0), Direction::offset);
        let (sine, cosine) = (self.angle_degrees / 2.0).to_radians().sin_cos();
        let is_in_cone = move |cell: &Cell| {
            let (dx, dy) = (f64::from(cell.x) - f64::from(eye.x), f64::from(cell.y) - f64::from(eye.y));
            let along = dx * f64::from(facing_x) + dy * f64::from(facing_y);
            let across = (dx * f64::from(facing_y) - dy * f64::from(facing_x)).abs();
            // The sine of the half angle minus the cell's angle, which is also 0 straight behind a cone of no width.
            let is_within_angle = along * sine - across * cosine >= -TOLERANCE && (along >= 0.0 || cosine < 0.0);
            dx * dx + dy * dy <= self.range * self.range + TOLERANCE && is_within_angle
        };
        let cells = (min.y..=max.y).flat_map(move |y| (min.x..=max.x).map(move |x| Cell::new(x, y)));
        cells.filter(is_in_cone).filter(move |&cell| cell != eye && has_line_of_sight(terrain, eye, cell))
    }
}

/// Walks the cells that the segment between the centres of `cell` and `target` passes through.
fn has_line_of_sight(terrain: &Terrain, mut cell: Cell, target: Cell) -> bool {
    let (width, height) = (i64::from(cell.x.abs_diff(target.x)), i64::from(cell.y.abs_diff(target.y)));
    let horizontal = if target.x > cell.x { Direction::East } else { Direction::West };
    let vertical = if target.y > cell.y { Direction::South } else { Direction::North };
    // Negative while the next boundary that the segment crosses is between columns, and 0 at a corner.
    let mut error = height - width;
    while cell != target {
        if error == 0 && !terrain.is_floor(cell.step(horizontal)) && !terrain.is_floor(cell.step(vertical)) {
            return false;
        }
        let (crosses_column, crosses_row) = (error <= 0, error >= 0);
        if crosses_column {
            (cell, error) = (cell.step(horizontal), error + 2 * height);
        }
        if crosses_row {
            (cell, error) = (cell.step(vertical), error - 2 * width);
        }
        if !terrain.is_floor(cell) {
            return false;
        }
    }
    true
}
