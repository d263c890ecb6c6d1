//! Memoizes the next occupied interval of each cell, for a traversal whose tick never decreases.

use crate::base::tick::Tick;
use crate::grid::cell::Cell;
use crate::grid::direction::Direction;
use crate::rules::state::State;
use crate::search::state_map::PagedStateMap;
use crate::world::World;
use crate::world::occupancy::interval::OccupiedInterval;

pub(super) struct OccupancyCache<'a> {
    world: &'a World,
    /// The last result for each cell, which is valid until that interval ends. `None` in a static world.
    intervals: Option<PagedStateMap<OccupiedInterval>>,
}

impl<'a> OccupancyCache<'a> {
    pub fn new(world: &'a World) -> Self {
        Self { world, intervals: (!world.is_static()).then(|| PagedStateMap::new(OccupiedInterval::new(0, 0, None))) }
    }

    /// Returns the first interval of `cell` that ends after `now`. `now` must not decrease between calls.
    #[inline]
    pub fn find_next_interval(&mut self, cell: Cell, now: Tick) -> OccupiedInterval {
        let Some(intervals) = &mut self.intervals else { return OccupiedInterval::NONE };
        let interval = intervals.get_mut(State::at(cell));
        if interval.last() <= now {
            *interval = self.world.find_next_interval(cell, now + 1);
        }
        *interval
    }

    /// Returns whether the move from `cell`, which is free before `until`, conflicts with an obstacle's move.
    #[inline]
    pub fn has_edge_conflict(&self, cell: Cell, until: Tick, now: Tick, exit: Direction) -> bool {
        self.intervals.is_some() && self.world.has_exit_conflict(cell, until, now, exit)
    }

    pub fn bytes(&self) -> usize {
        self.intervals.as_ref().map_or(0, PagedStateMap::bytes)
    }
}
