//! Assembles a [`Route`] from the path that an engine reconstructs.

use crate::base::tick::Tick;
use crate::grid::cell::Cell;
use crate::model::features::Features;
use crate::model::outcome::Limit;
use crate::model::place::Place;
use crate::model::route::{Route, Step};
use crate::model::trip::{Finish, Trip};
use crate::rules::state::State;

/// The agent enters `cell` at `tick`, on `leg`.
#[derive(Clone, Copy, Debug)]
pub(crate) struct PathNode {
    pub cell: Cell,
    pub tick: Tick,
    pub leg: usize,
}

impl PathNode {
    #[inline]
    pub fn new(state: State, tick: Tick) -> Self {
        Self { cell: state.cell, tick, leg: state.leg() }
    }
}

pub(crate) struct RouteBuilder<'a> {
    trip: &'a Trip,
    finish: Finish,
    move_limit: usize,
    steps: Vec<Step>,
    legs: Vec<Tick>,
}

impl<'a> RouteBuilder<'a> {
    pub fn new(trip: &'a Trip, features: Features, move_limit: usize) -> Self {
        let finish = if features.contains(Features::STAY) { Finish::Stay } else { Finish::Leave };
        Self { trip, finish, move_limit, steps: Vec::new(), legs: Vec::new() }
    }

    /// Appends `nodes`, earliest first. They begin on the last cell so far, and their last one ends `last_leg`.
    pub fn append(&mut self, nodes: impl Iterator<Item = PathNode>, last_leg: usize) -> Result<(), Limit> {
        self.extend(nodes, last_leg, |_| {})
    }

    /// As [`append`](Self::append), for `nodes` that come latest first.
    pub fn append_reversed(&mut self, nodes: impl Iterator<Item = PathNode>, last_leg: usize) -> Result<(), Limit> {
        self.extend(nodes, last_leg, <[Step]>::reverse)
    }

    fn extend(
        &mut self,
        mut nodes: impl Iterator<Item = PathNode>,
        last_leg: usize,
        reorder: fn(&mut [Step]),
    ) -> Result<(), Limit> {
        // The earliest node repeats the last step so far, whose tick of entry is the one to keep.
        let (shared_step, first_leg) = (self.steps.pop(), self.legs.len());
        let (first_index, capacity) = (self.steps.len(), self.move_limit.saturating_add(1) - self.steps.len());
        self.legs.resize(last_leg + 1, 0);
        self.steps.reserve_exact(nodes.size_hint().0.min(capacity));
        self.steps.extend(nodes.by_ref().take(capacity).map(|PathNode { cell, tick, leg }| {
            self.legs[leg] = self.legs[leg].max(tick);
            Step { tick, cell }
        }));
        reorder(&mut self.steps[first_index..]);
        shared_step.into_iter().for_each(|step| self.steps[first_index] = step);
        // A leg with no move ends when the dwell before it does.
        for leg in first_leg + 1..=last_leg {
            self.legs[leg] = self.legs[leg].max(self.legs[leg - 1] + self.trip.dwell(leg - 1));
        }
        nodes.next().map_or(Ok(()), |_| Err(Limit::Memory))
    }

    /// Makes room for `move_count` more moves, and returns the steps for the caller to extend. The caller then ends the
    /// leg with [`append_arrival`](Self::append_arrival).
    #[inline]
    pub fn reserve_moves(&mut self, move_count: usize) -> Result<&mut Vec<Step>, Limit> {
        if self.steps.len().saturating_sub(1) + move_count > self.move_limit {
            return Err(Limit::Memory);
        }
        self.steps.reserve(move_count + 1);
        Ok(&mut self.steps)
    }

    /// Ends the next leg at `tick`, and adds no step.
    pub fn append_arrival(&mut self, tick: Tick) {
        self.legs.push(tick);
    }

    /// The tick at which the next leg can begin to move.
    pub fn next_departure(&self) -> Tick {
        self.legs.last().map_or(self.trip.depart, |tick| tick + self.trip.dwell(self.legs.len() - 1))
    }

    pub fn build(self) -> Route {
        let Self { trip, steps, legs, finish, .. } = self;
        let find_first_tick = |item: &Place| Some(steps.iter().find(|step| item.contains(step.cell))?.tick);
        let collected = trip.items.iter().filter_map(find_first_tick).collect();
        Route { steps, legs, finish, parks: trip.finish != Some(Finish::Leave), collected }
    }
}
