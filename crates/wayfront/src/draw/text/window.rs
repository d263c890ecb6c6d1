//! The part of the map that a text picture shows.

use crate::grid::cell::Cell;
use crate::world::World;

/// A rectangle of cells, each `pitch` characters wide and high.
#[derive(Clone, Copy)]
pub(super) struct Window {
    corner: Cell,
    width: u32,
    height: u32,
    pitch: (u32, u32),
}

impl Window {
    /// Returns the largest window around `focus` that fits in `columns` × `rows` characters.
    pub fn centered_on(focus: Cell, world: &World, pitch: (u32, u32), columns: u32, rows: u32) -> Self {
        let (width, height) = ((columns / pitch.0).min(world.width()), (rows / pitch.1).min(world.height()));
        let edge = |at: u32, shown: u32, all: u32| at.saturating_sub(shown / 2).min(all - shown);
        let corner = Cell::new(edge(focus.x, width, world.width()), edge(focus.y, height, world.height()));
        Self { corner, width, height, pitch }
    }

    pub fn cells(self) -> impl Iterator<Item = Cell> {
        let Cell { x, y } = self.corner;
        (y..y + self.height).flat_map(move |y| (x..x + self.width).map(move |x| Cell::new(x, y)))
    }

    /// Describes the window, if it omits cells.
    pub fn describe_clipping(self, world: &World) -> String {
        match (self.width, self.height) == (world.width(), world.height()) {
            true => String::new(),
            false => format!("Only {} x {} cells from {} are shown.", self.width, self.height, self.corner),
        }
    }

    /// Returns `rows` with the y coordinates on their left, and the x coordinates above them, written downward.
    pub fn add_rulers(self, rows: &str) -> String {
        let count_digits = |first: u32, count: u32| (first + count).saturating_sub(1).max(1).ilog10() + 1;
        let margin = count_digits(self.corner.y, self.height) as usize;
        let mut text = String::new();
        for unit in (0..count_digits(self.corner.x, self.width)).rev().map(|exponent| 10_u32.pow(exponent)) {
            let format_digit = |x: u32| {
                let digit = char::from_digit(x / unit % 10, 10).filter(|_| unit == 1 || x >= unit).unwrap_or(' ');
                format!("{digit:^0$}", self.pitch.0 as usize)
            };
            let digits: String = (self.corner.x..self.corner.x + self.width).map(format_digit).collect();
            text.extend([&" ".repeat(margin + 1), digits.trim_end(), "\n"]);
        }
        for (index, row) in (0..).zip(rows.lines()) {
            let is_center = index % self.pitch.1 == self.pitch.1 / 2;
            let number = if is_center { (self.corner.y + index / self.pitch.1).to_string() } else { String::new() };
            text.extend([format!("{number:>margin$} {row}").trim_end(), "\n"]);
        }
        text
    }

    pub fn columns(self) -> usize {
        (self.width * self.pitch.0) as usize
    }

    pub fn rows(self) -> usize {
        (self.height * self.pitch.1) as usize
    }

    /// Returns the index of the character at `offset` from the center of `cell`, if it is in the window.
    pub fn index(self, cell: Cell, offset: (i32, i32)) -> Option<usize> {
        let along = |at: u32, first: u32, pitch: u32, offset: i32| {
            usize::try_from(
                (i64::from(at) - i64::from(first)) * i64::from(pitch) + i64::from(pitch / 2) + i64::from(offset),
            )
        };
        let column = along(cell.x, self.corner.x, self.pitch.0, offset.0).ok()?;
        let row = along(cell.y, self.corner.y, self.pitch.1, offset.1).ok()?;
        (column < self.columns() && row < self.rows()).then(|| row * self.columns() + column)
    }
}
