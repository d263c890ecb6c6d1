//! Conversion between cells and the metres of a ROS map.

use crate::grid::cell::Cell;

/// The position of a ROS map in its world frame, in which y points up.
#[derive(Clone, Copy, Debug, PartialEq, serde::Serialize, serde::Deserialize)]
#[non_exhaustive]
pub struct MapFrame {
    /// The side of a cell, in metres.
    pub resolution: f64,
    /// The x and y of the map's bottom left corner in metres, and its counterclockwise rotation in radians.
    pub origin: [f64; 3],
    pub(super) width: u32,
    pub(super) height: u32,
}

impl MapFrame {
    /// Returns the position of the center of `cell`.
    pub fn to_metres(&self, cell: impl Into<Cell>) -> (f64, f64) {
        let (cell, [origin_x, origin_y, yaw]) = (cell.into(), self.origin);
        let right = (f64::from(cell.x) + 0.5) * self.resolution;
        let up = (f64::from(self.height) - f64::from(cell.y) - 0.5) * self.resolution;
        let (sin, cos) = yaw.sin_cos();
        (origin_x + right * cos - up * sin, origin_y + right * sin + up * cos)
    }

    /// Returns the cell that contains the position, or `None` if it is off the map.
    pub fn to_cell(&self, x: f64, y: f64) -> Option<Cell> {
        let (dx, dy, (sin, cos)) = (x - self.origin[0], y - self.origin[1], self.origin[2].sin_cos());
        // The tolerance keeps a position on a cell's edge in that cell, although 0.15 / 0.05 is just below 3.
        let find_index = |metres: f64, count: u32| {
            let index = (metres / self.resolution + 1e-9).floor();
            (0.0..f64::from(count)).contains(&index).then_some(index as u32)
        };
        let (column, row) =
            (find_index(dx * cos + dy * sin, self.width)?, find_index(dy * cos - dx * sin, self.height)?);
        Some(Cell::new(column, self.height - 1 - row))
    }
}

/// Parses a position such as `1.5m,-2m`.
pub(super) fn parse_metres(text: &str) -> Option<(f64, f64)> {
    let parse_length = |text: &str| text.trim().strip_suffix('m')?.trim_end().parse().ok();
    text.split_once(',').and_then(|(x, y)| parse_length(x).zip(parse_length(y)))
}
