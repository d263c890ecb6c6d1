//! A road map in characters. A junction is a diamond with a side for each allowed turn:
//!
//! ```text
//!      ^
//!     ╱│╲
//! ───<─┼─>───
//!     ╲│╱
//!      v
//! ```

use super::glyph::{ARROWHEADS, ARROWS, Glyph};
use super::grid::GlyphGrid;
use crate::Direction::{self, East, North, South, West};
use crate::draw::graphics::color::Color;
use crate::draw::graphics::symbol::list_street_sides;
use crate::grid::cell::Cell;
use crate::input::roads::Crossing;
use crate::model::route::Step;

/// The width and height in characters of a junction with half of each street.
pub(super) const PITCH: (u32, u32) = (13, 6);

/// Returns the offset that is `distance` characters toward `side`.
fn get_offset(side: Direction, distance: i32) -> (i32, i32) {
    [(0, -distance), (distance, 0), (0, distance), (-distance, 0)][side as usize]
}

fn get_line_character(side: Direction) -> char {
    if matches!(side, North | South) { '│' } else { '─' }
}

/// Returns the distance from a junction's center to the midpoint of the street on `side`.
fn get_half_pitch(side: Direction) -> i32 {
    (if matches!(side, North | South) { PITCH.1 } else { PITCH.0 } / 2) as i32
}

/// Lists the offsets and characters that join two sides.
fn list_turn_characters(one: Direction, other: Direction) -> Vec<((i32, i32), char)> {
    if other == one.opposite() {
        return (-1..=1).map(|distance| (get_offset(one, distance), get_line_character(one))).collect();
    }
    let ((x, y), (dx, dy)) = (get_offset(one, 1), get_offset(other, 1));
    vec![((x + dx, y + dy), if x + dx == y + dy { '╱' } else { '╲' })]
}

pub(super) fn draw_junction(grid: &mut GlyphGrid, cell: Cell, crossing: Crossing) {
    for side in Direction::CARDINAL {
        if list_street_sides(crossing).contains(side) {
            (2..=get_half_pitch(side))
                .for_each(|at| grid.put(cell, get_offset(side, at), Glyph(get_line_character(side), Color::DARK_GRAY)));
        }
        if crossing.exits.contains(side) {
            grid.put_named(cell, get_offset(side, 2), Glyph(ARROWHEADS[side as usize], Color::WALL), "exit");
        }
        if crossing.goals.contains(side) {
            grid.put_named(cell, get_offset(side, 2), Glyph('!', Color::GREEN), "goal");
        }
    }
    grid.register_name(Glyph('╱', Color::WALL), "allowed turn");
    for (offset, character) in crossing.pairs().flat_map(|(one, other)| list_turn_characters(one, other)) {
        grid.put_named(cell, offset, Glyph(character, Color::WALL), "allowed turn");
    }
    if crossing.joined_to(North).contains(South) && crossing.joined_to(East).contains(West) {
        grid.put(cell, (0, 0), Glyph('┼', Color::WALL));
    }
}

/// Numbers each segment of `steps`, on the driver's right.
pub(super) fn draw_route(grid: &mut GlyphGrid, steps: &[Step]) {
    const NAME: &str = "route, numbered by segment";
    for (number, pair) in (1_u32..).zip(steps.windows(2)) {
        let Some(direction) = pair[0].cell.direction_to(pair[1].cell) else { continue };
        let (cell, arrow) = (pair[0].cell, ARROWS[direction as usize]);
        let label =
            if matches!(direction, East | South) { format!("{number}{arrow}") } else { format!("{arrow}{number}") };
        let (length, (x, y)) = (label.chars().count() as i32, get_offset(direction, get_half_pitch(direction)));
        let (x, y) = match direction {
            North => (x + 1, y),
            East => (x + 1 - length / 2, y + 1),
            South => (x - length, y),
            _ => (x - length / 2, y - 1),
        };
        grid.register_name(Glyph('→', Color::BLUE), NAME);
        for (x, character) in (x..).zip(label.chars()) {
            grid.put_named(cell, (x, y), Glyph(character, Color::BLUE), NAME);
        }
    }
}
