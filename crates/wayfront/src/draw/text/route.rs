//! A route in box-drawing characters.

use rustc_hash::FxHashMap;

use super::glyph::Glyph;
use super::grid::GlyphGrid;
use crate::base::tick::Tick;
use crate::draw::graphics::color::Color;
use crate::grid::cell::Cell;
use crate::grid::direction::{Direction, Directions};
use crate::model::route::Step;

/// Indexed by a bit for each side on which the line continues, clockwise from north.
const SINGLE_LINES: [char; 16] = [' ', '╵', '╶', '└', '╷', '│', '┌', '├', '╴', '┘', '─', '┴', '┐', '┤', '┬', '┼'];
const DOUBLE_LINES: [char; 16] = [' ', '║', '═', '╚', '║', '║', '╔', '╠', '═', '╝', '═', '╩', '╗', '╣', '╦', '╬'];
const TURN: char = '•';
const NAME: &str = "route";
const RETRACED_NAME: &str = "route, more than once";

/// The moves into and out of one cell.
#[derive(Default)]
struct Connections {
    directions: Directions,
    is_retraced: bool,
}

/// Draws `steps`, colored by their leg. `legs` has the tick at which each leg ends.
pub(super) fn draw_route(grid: &mut GlyphGrid, steps: &[Step], legs: &[Tick]) {
    grid.register_name(Glyph('═', Color::for_leg(0)), RETRACED_NAME);
    grid.register_name(Glyph('─', Color::for_leg(0)), NAME);
    let mut connections_by_cell: FxHashMap<Cell, Connections> = FxHashMap::default();
    for pair in steps.windows(2) {
        let color = Color::for_leg(legs.partition_point(|&arrival| arrival < pair[1].tick));
        for (cell, neighbor) in [(pair[0].cell, pair[1].cell), (pair[1].cell, pair[0].cell)] {
            let (Some(_), Some(direction)) = (grid.get(cell), cell.direction_to(neighbor)) else { continue };
            let connections = connections_by_cell.entry(cell).or_default();
            connections.is_retraced |= connections.directions.contains(direction);
            connections.directions |= direction.into();
            let name = if connections.is_retraced { RETRACED_NAME } else { NAME };
            grid.put_named(cell, (0, 0), Glyph(connections.select_character(), color), name);
        }
    }
}

impl Connections {
    fn select_character(&self) -> char {
        let sides = Direction::CARDINAL
            .iter()
            .rev()
            .fold(0, |bits, &side| 2 * bits + usize::from(self.directions.contains(side)));
        let has_diagonal = |end: Direction| self.directions.contains(end) || self.directions.contains(end.opposite());
        match (has_diagonal(Direction::NorthEast), has_diagonal(Direction::SouthEast)) {
            (true, true) if self.directions.len() > 2 => '╳',
            // Box drawing has no corner between a diagonal and another direction.
            (true, true) => TURN,
            (true, _) | (_, true) if sides != 0 => TURN,
            (true, _) => '╱',
            (_, true) => '╲',
            _ if self.is_retraced => DOUBLE_LINES[sides],
            _ => SINGLE_LINES[sides],
        }
    }
}
