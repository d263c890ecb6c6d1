//! The interface between the search and a source of jump points.

use crate::base::tick::Tick;
use crate::grid::cell::Cell;
use crate::grid::direction::{Direction, Directions};
use crate::model::route::Step;

pub(super) const NO_LABEL: u32 = u32::MAX;

/// The jump points of one map, as seen by a search for one goal.
pub(super) trait JumpSpace {
    type Vertex: Copy;
    /// A map from vertex to label index.
    type Slots;

    /// Returns the vertex on `cell`, which must be a jump point.
    fn get_vertex(&self, cell: Cell) -> Self::Vertex;
    fn get_cell(&self, vertex: Self::Vertex) -> Cell;
    /// Returns the label index of `vertex`, which is [`NO_LABEL`] at first.
    fn get_slot(slots: &mut Self::Slots, vertex: Self::Vertex) -> &mut u32;
    /// Returns a consistent lower bound on the ticks to the goal, or `None` if the goal is unreachable.
    fn estimate(&self, vertex: Self::Vertex) -> Option<Tick>;
    /// Calls `relax` with each successor of `label` toward `exits`, the ticks to it, and its own exits. Returns whether
    /// one of these canonical paths reaches the goal.
    fn expand(
        &self,
        label: &Label<Self::Vertex>,
        exits: Directions,
        relax: impl FnMut(Self::Vertex, Tick, Directions),
    ) -> bool;

    /// Returns the stops that remain after `label`, in a space that spans several legs.
    #[inline(always)]
    fn count_remaining_stops(&self, _label: &Label<Self::Vertex>) -> usize {
        0
    }

    /// Returns the step on which the path from `parent` to its successor on `child` turns, if that is not canonical.
    fn find_turn(&self, _parent: &Label<Self::Vertex>, _child: Cell) -> Option<Step> {
        None
    }
}

/// The best known path to a jump point.
#[derive(Clone, Copy)]
pub(super) struct Label<Vertex> {
    /// `None` for a start and for an irregular cell, which have no slot.
    pub vertex: Option<Vertex>,
    pub cell: Cell,
    pub tick: Tick,
    pub h_value: Tick,
    pub parent: u32,
    /// The heading, on a start or an irregular cell.
    pub heading: Option<Direction>,
    /// The exits of every path that arrives at `tick`.
    pub exits: Directions,
    /// Those of `exits` that are not yet expanded.
    pub pending_exits: Directions,
}

/// The start cells, the goal and the departure of one leg.
#[derive(Clone, Copy)]
pub(super) struct Leg<'a> {
    pub index: usize,
    /// Sorted. Each has a heading if that matters.
    pub starts: &'a [(Cell, Option<Direction>)],
    pub goal: Cell,
    pub depart: Tick,
    /// Only an earlier arrival is of interest.
    pub bound: Tick,
}
