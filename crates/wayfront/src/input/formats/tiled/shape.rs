//! The geometry of objects, and the cells that it covers.

use super::layer::CellCounter;
use crate::base::error::Error;
use crate::base::limits::{MAX_OBSTACLE_CELLS, check_count};

/// A position in tiles, from the origin of the Tiled map.
pub(super) type Point = [f64; 2];

/// The column and row of a tile. They may be negative on an infinite map.
pub(super) type TilePosition = [i64; 2];

#[derive(Clone, Copy, Default, PartialEq, Eq)]
pub(super) enum ShapeKind {
    /// A point is a rectangle of size 0.
    #[default]
    Rectangle,
    Ellipse,
    Polygon,
    Polyline,
}

pub(super) struct Shape {
    pub kind: ShapeKind,
    /// Never empty. For a rectangle or an ellipse, the four corners of its box in order.
    pub vertices: Vec<Point>,
}

/// Returns the tile that contains `point`. The range of `i32` keeps all later arithmetic from overflowing.
pub(super) fn locate_tile(point: Point) -> TilePosition {
    point.map(|coordinate| i64::from(coordinate.floor() as i32))
}

impl Shape {
    /// Lists the tiles whose centers an area contains, or else the tile under its own center; or those along a polyline.
    pub fn list_tiles(&self, counter: &mut CellCounter) -> Result<Vec<TilePosition>, Error> {
        if self.kind == ShapeKind::Polyline {
            return Ok(self.trace_outline(counter, |_| true)?.into_iter().map(|(tile, _)| tile).collect());
        }
        let find_bound = |select: fn(f64, f64) -> f64| {
            [0, 1].map(|axis| self.vertices.iter().map(|vertex| vertex[axis]).fold(f64::NAN, select))
        };
        let (min, max) = (find_bound(f64::min), find_bound(f64::max));
        let ([left, top], [right, bottom]) = (locate_tile(min), locate_tile(max));
        counter.add([right - left + 1, bottom - top + 1].into_iter().fold(self.vertices.len(), |count, side| {
            count.saturating_mul(usize::try_from(side).unwrap_or(usize::MAX))
        }))?;
        let candidates = (top..=bottom).flat_map(|y| (left..=right).map(move |x| [x, y]));
        let tiles: Vec<_> = candidates.filter(|tile| self.contains(tile.map(|index| index as f64 + 0.5))).collect();
        Ok(if tiles.is_empty() { vec![locate_tile([0, 1].map(|axis| min[axis].midpoint(max[axis])))] } else { tiles })
    }

    /// Returns the 4-connected line through the vertices, and whether each of its tiles is a vertex. For a polygon it
    /// ends next to the first vertex. Where the line passes exactly through a corner, it prefers the side that `is_floor`.
    pub fn trace_outline(
        &self,
        counter: &mut CellCounter,
        is_floor: impl Fn(TilePosition) -> bool,
    ) -> Result<Vec<(TilePosition, bool)>, Error> {
        let mut tile = locate_tile(self.vertices[0]);
        let mut line = vec![(tile, true)];
        let closing_vertex = self.vertices.first().filter(|_| self.kind == ShapeKind::Polygon);
        for target in self.vertices[1..].iter().chain(closing_vertex).copied().map(locate_tile) {
            let (source, [dx, dy]) = (tile, [0, 1].map(|axis| target[axis] - tile[axis]));
            let length = usize::try_from(dx.abs() + dy.abs()).unwrap_or(usize::MAX);
            check_count("cells along a line", line.len().saturating_add(length), MAX_OBSTACLE_CELLS)?;
            counter.add(length)?;
            while tile != target {
                let (horizontal, vertical) = ([tile[0] + dx.signum(), tile[1]], [tile[0], tile[1] + dy.signum()]);
                // Compares the fractions of the segment at which it crosses the next column and the next row.
                let [column_crossing, row_crossing] =
                    [(0, dy), (1, dx)].map(|(axis, other)| (2 * (tile[axis] - source[axis]).abs() + 1) * other.abs());
                let is_horizontal =
                    column_crossing < row_crossing || column_crossing == row_crossing && is_floor(horizontal);
                tile = if is_horizontal { horizontal } else { vertical };
                line.push((tile, tile == target));
            }
        }
        if closing_vertex.is_some() && line.len() > 1 {
            line.pop();
        }
        Ok(line)
    }

    fn contains(&self, [x, y]: Point) -> bool {
        if let (ShapeKind::Ellipse, &[corner, right, _, down]) = (self.kind, &self.vertices[..]) {
            // The position along each side of the box, from -1 to 1.
            let project = |end: Point| {
                let [dx, dy] = [0, 1].map(|axis| end[axis] - corner[axis]);
                2.0 * ((x - corner[0]) * dx + (y - corner[1]) * dy) / (dx * dx + dy * dy) - 1.0
            };
            return project(right).hypot(project(down)) <= 1.0;
        }
        // The even-odd rule. It includes the top and left edges, so that adjacent rectangles share no cell.
        let edges = self.vertices.iter().zip(self.vertices.iter().cycle().skip(1));
        let crosses = |(a, b): &(&Point, &Point)| {
            (a[1] > y) != (b[1] > y) && x < a[0] + (y - a[1]) / (b[1] - a[1]) * (b[0] - a[0])
        };
        edges.filter(crosses).count() % 2 == 1
    }
}
