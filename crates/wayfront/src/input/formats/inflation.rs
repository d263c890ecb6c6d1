//! Wall inflation: morphological dilation by a Euclidean disk, so that a round robot can be planned as a point.
//!
//! The first pass finds each cell's vertical distance to a wall. A cell at vertical distance `d` then covers
//! `sqrt(radius² - d²)` cells on each side in its row. The time is O(cells), whatever the radius.

use super::cell_buffer::{CellBuffer, CellCode};
use crate::grid::cell::Cell;

/// Makes a wall of every cell whose center is within `radius` cells of the center of a wall.
pub(super) fn inflate_walls(cells: &mut CellBuffer, radius: f64) {
    let layout = cells.layout();
    let width = layout.width as usize;
    let mut distances = Vec::with_capacity(layout.cell_count());
    for y in 0..layout.height {
        distances.extend((0..layout.width).map(|x| if cells.is_wall(Cell::new(x, y)) { 0 } else { u32::MAX }));
    }
    for index in width..distances.len() {
        distances[index] = distances[index].min(distances[index - width].saturating_add(1));
    }
    for index in (width..distances.len()).rev() {
        distances[index - width] = distances[index - width].min(distances[index].saturating_add(1));
    }

    // The tolerance keeps a radius such as 0.15 / 0.05 from falling just below an integer.
    let squared_radius = (radius.min(f64::from(layout.width + layout.height)) + 1e-9).powi(2);
    let squared_half_widths = (0..layout.height).map(|distance| squared_radius - f64::from(distance).powi(2));
    let spans: Vec<u32> =
        squared_half_widths.take_while(|&square| square >= 0.0).map(|square| square.sqrt() as u32 + 1).collect();
    for (y, row) in (0..).zip(distances.chunks(width)) {
        let mut sweep = |remaining: u32, x: u32| {
            let remaining = remaining.max(spans.get(row[x as usize] as usize).copied().unwrap_or(0));
            if remaining > 0 {
                cells.set(Cell::new(x, y), CellCode::WALL);
            }
            remaining.saturating_sub(1)
        };
        (0..layout.width).fold(0, &mut sweep);
        (0..layout.width).rev().fold(0, &mut sweep);
    }
}
