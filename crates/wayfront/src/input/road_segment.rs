//! The names of road segments, such as `R10`: a direction, then the row and column of the upper or left end.

use super::roads::{RoadMap, get_side_letter, parse_side_letter};
use super::text::quote;
use crate::base::error::Error;
use crate::grid::cell::Cell;
use crate::grid::direction::Direction;
use crate::grid::layout::GridLayout;
use crate::model::route::Route;
use crate::model::trip::Start;

pub(super) const SEGMENT_HELP: &str =
    "a segment is its direction, then the row and column of its upper or left end: R10, or R12:7 past ten";

/// A move from one junction to its neighbor.
#[derive(Clone, Copy)]
pub(super) struct Segment {
    pub from: Cell,
    pub direction: Direction,
    /// Whether the junction `from` has an exit in `direction`.
    is_exit: bool,
}

impl Segment {
    /// Returns the start whose first move is this segment.
    pub fn to_start(self) -> Result<Start, Error> {
        let (side, Cell { x, y }) = (get_side_letter(self.direction), self.from);
        if !self.is_exit {
            let cause = format!("the car cannot start there: the junction in row {y}, column {x} has no exit {side}");
            return Err(Error::new(cause).help(SEGMENT_HELP));
        }
        Ok(Start { first_move: Some(self.direction), ..Start::at(self.from) })
    }
}

impl RoadMap {
    /// Returns the name of each segment that `route` drives along, such as `R10`.
    pub fn segments(&self, route: &Route) -> Vec<String> {
        self.segment_names(route).collect()
    }

    pub(crate) fn segment_names(&self, route: &Route) -> impl Iterator<Item = String> {
        let format_name = |from: Cell, to: Cell| {
            let (side, Cell { x, y }) = (get_side_letter(from.direction_to(to)?), from.min(to));
            let separator = if self.layout.width.max(self.layout.height) > 10 { ":" } else { "" };
            // A route on a large map has millions of segments, for which `format!` takes longer than the search.
            let [row, column] = &mut [itoa::Buffer::new(); 2];
            Some([side.encode_utf8(&mut [0]), row.format(y), separator, column.format(x)].concat())
        };
        route.steps().windows(2).filter_map(move |pair| format_name(pair[0].cell, pair[1].cell))
    }

    /// Returns the segment called `name`, or `None` if `name` does not have the syntax of a segment.
    pub(super) fn parse_segment(&self, name: &str) -> Option<Result<Segment, Error>> {
        let (direction, position) = (parse_side_letter(*name.as_bytes().first()?)?, &name[1..]);
        let (row, column) =
            position.split_once(':').or(position.split_at_checked(1).filter(|_| position.len() == 2))?;
        let near = Cell::new(column.parse().ok()?, row.parse().ok()?);
        let is_forward = matches!(direction, Direction::East | Direction::South);
        let far = near.step(if is_forward { direction } else { direction.opposite() });
        if !self.layout.contains(near) || !self.layout.contains(far) {
            let GridLayout { width, height } = self.layout;
            let cause = format!("the segment {} is off the map of {height} rows and {width} columns", quote(name));
            return Some(Err(Error::new(cause).help(SEGMENT_HELP)));
        }
        let from = if is_forward { near } else { far };
        Some(Ok(Segment { from, direction, is_exit: self.crossing(from).exits.contains(direction) }))
    }
}
