//! A route as intervals on cells.

use crate::base::tick::{NEVER, Tick};
use crate::grid::cell::Cell;
use crate::grid::direction::Direction;
use crate::model::route::{Route, Step};

/// The ticks that an agent spends on one cell, and where it goes then.
#[derive(Clone, Copy)]
pub(super) struct CellInterval {
    pub cell: Cell,
    pub first: Tick,
    pub last: Tick,
    pub next: Option<Step>,
}

impl CellInterval {
    /// Iterates over the intervals of `steps`, of which the final one lasts until `end`. A step that repeats the cell before it, at a
    /// later tick, is read as a wait.
    pub fn list_along(mut steps: &[Step], end: Tick) -> impl Iterator<Item = Self> {
        std::iter::from_fn(move || {
            let &Step { tick: first, cell } = steps.first()?;
            let repeats = steps.windows(2).take_while(|pair| pair[1].cell == cell && pair[0].tick < pair[1].tick);
            steps = &steps[1 + repeats.count()..];
            let next = steps.first().copied();
            let last = next.map_or(end, |next| next.tick.saturating_sub(1));
            Some(Self { cell, first, last: last.max(first), next })
        })
    }

    /// Iterates over the intervals of an agent of a plan.
    pub fn list_in_plan(route: &Route) -> impl Iterator<Item = Self> {
        Self::list_along(route.steps(), if route.parks() { NEVER } else { route.arrival() })
    }

    /// Returns the move that ends the interval, unless it is the final one or ends in a jump.
    pub fn exit(self) -> Option<Direction> {
        let next = self.next.filter(|next| next.tick > self.first)?;
        // Relative to [1, 1], and wrapping, since -1 stands for a step off the top or left edge.
        let shift = |to: u32, from: u32| to.wrapping_sub(from).wrapping_add(1);
        let (origin, target) =
            (Cell::new(1, 1), Cell::new(shift(next.cell.x, self.cell.x), shift(next.cell.y, self.cell.y)));
        origin.is_adjacent(target).then(|| origin.direction_to_neighbor(target))
    }
}
