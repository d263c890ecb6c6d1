//! Occupied (collision) intervals.

use crate::base::tick::{NEVER, Tick};
use crate::grid::cell::Cell;
use crate::grid::direction::Direction;
use crate::model::route::{Route, Step};

/// The ticks from `first` to `last()`, both included, in which an obstacle occupies a cell.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) struct OccupiedInterval {
    /// The last tick, above four bits for the exit direction. It is the first field, so intervals sort by last tick.
    packed_end: u64,
    pub first: Tick,
}

impl OccupiedInterval {
    const NO_EXIT: u64 = 8;
    /// The sentinel for "no further interval".
    pub const NONE: Self = Self { packed_end: NEVER << 4 | Self::NO_EXIT, first: NEVER };

    pub fn new(first: Tick, last: Tick, exit: Option<Direction>) -> Self {
        Self { packed_end: last << 4 | exit.map_or(Self::NO_EXIT, |exit| exit as u64), first }
    }

    #[inline]
    pub fn last(self) -> Tick {
        self.packed_end >> 4
    }

    /// The direction in which the obstacle leaves after the last tick, if it can cause an edge conflict.
    #[inline]
    pub fn exit(self) -> Option<Direction> {
        (self.packed_end & Self::NO_EXIT == 0).then(|| Direction::from_index(self.packed_end as usize))
    }

    #[inline]
    pub fn min_by_first(self, other: Self) -> Self {
        if other.first < self.first { other } else { self }
    }

    /// The first tick from which the interval causes no further change.
    pub fn preperiod(self) -> Tick {
        if self.last() == NEVER { self.first } else { self.last() + 1 }
    }
}

/// Iterates over the interval that each of `steps` occupies. The final one ends at `last_tick`.
pub(crate) fn list_path_intervals(
    steps: &[Step],
    last_tick: Tick,
) -> impl Iterator<Item = (Cell, OccupiedInterval)> + Clone {
    (0..steps.len()).map(move |index| {
        let Step { tick, cell } = steps[index];
        let leaving = steps.get(index + 1).map(|next| (next.tick - 1, Some(cell.direction_to_neighbor(next.cell))));
        let (last, exit) = leaving.unwrap_or((last_tick, None));
        (cell, OccupiedInterval::new(tick, last, exit))
    })
}

impl Route {
    /// Iterates over the intervals that the route occupies as traffic.
    pub(crate) fn intervals(&self) -> impl Iterator<Item = (Cell, OccupiedInterval)> + Clone {
        list_path_intervals(&self.steps, if self.parks { NEVER } else { self.arrival() })
    }
}

/// The intervals of one cell, sorted by last tick.
#[derive(Clone, Copy, Debug)]
pub(crate) struct IntervalList<'a> {
    pub sorted: &'a [OccupiedInterval],
    /// Whether one interval contains another, as when traffic agents collide. The list is then not sorted by first tick.
    pub is_nested: bool,
}

impl IntervalList<'_> {
    /// Returns the index of the first interval that ends at or after `tick`.
    #[inline]
    fn find_index(self, tick: Tick) -> usize {
        self.sorted.partition_point(|interval| interval.last() < tick)
    }

    /// Of the intervals that end at or after `tick`, returns the one that begins first.
    #[inline]
    pub fn find_next(self, tick: Tick) -> OccupiedInterval {
        match &self.sorted[self.find_index(tick)..] {
            rest if self.is_nested => rest.iter().copied().fold(OccupiedInterval::NONE, OccupiedInterval::min_by_first),
            rest => rest.first().copied().unwrap_or(OccupiedInterval::NONE),
        }
    }

    /// Returns the index of an interval that contains `tick`.
    pub fn find_containing(self, tick: Tick) -> Option<usize> {
        let candidates = (self.find_index(tick)..self.sorted.len()).take(if self.is_nested { usize::MAX } else { 1 });
        candidates.into_iter().find(|&index| self.sorted[index].first <= tick)
    }

    /// Returns the index of an interval whose obstacle is on the cell at `tick` and then leaves toward `exit`.
    #[inline]
    pub fn find_leaving(self, tick: Tick, exit: Direction) -> Option<usize> {
        let ending = (self.find_index(tick)..self.sorted.len()).take_while(|&index| self.sorted[index].last() == tick);
        ending.into_iter().find(|&index| self.sorted[index].exit() == Some(exit))
    }

    /// Returns the tick after the last interval, or [`NEVER`].
    pub fn find_free_tick(self) -> Tick {
        self.sorted.last().map_or(0, |interval| (interval.last() + 1).min(NEVER))
    }
}
