//! The search state, apart from time.

use super::task::Inventory;
use crate::base::limits::{MAX_KEYS_AND_ITEMS, MAX_STOPS, MAX_STRAIGHT_RUN};
use crate::grid::cell::Cell;
use crate::grid::direction::{Direction, Directions};
use crate::model::trip::Start;

/// An agent's cell, and everything else that its future moves depend on.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub(crate) struct State {
    pub cell: Cell,
    /// From the lowest bit: the heading (4 bits), the required first move (4 bits), and the [layer](Self::layer),
    /// which is the leg (10 bits), the run length (14 bits) and the inventory (32 bits).
    bits: u64,
}

const NO_HEADING: u64 = 1 << 3;
const FIRST_MOVE_SHIFT: u32 = 4;
const HAS_FIRST_MOVE: u64 = 1 << 7;
const LAYER_SHIFT: u32 = 8;
const LEG_MASK: u64 = 0x3ff << LAYER_SHIFT;
const RUN_SHIFT: u32 = 18;
const RUN_MASK: u64 = 0x3fff << RUN_SHIFT;
const INVENTORY_SHIFT: u32 = 32;
const _: () = assert!(MAX_STOPS as u64 <= LEG_MASK >> LAYER_SHIFT && MAX_STRAIGHT_RUN as u64 <= RUN_MASK >> RUN_SHIFT);
const _: () = assert!(MAX_KEYS_AND_ITEMS <= Inventory::BITS as usize);

impl State {
    /// Returns the state on `cell` with no heading, on the first leg.
    #[inline]
    pub fn at(cell: Cell) -> Self {
        Self { cell, bits: NO_HEADING }
    }

    /// Returns the state of `start`, with an empty inventory.
    pub fn from_start(Start { cell, heading, first_move }: Start) -> Self {
        let first_move = first_move.map_or(0, |exit| HAS_FIRST_MOVE | (exit as u64) << FIRST_MOVE_SHIFT);
        Self { cell, bits: heading.map_or(NO_HEADING, |heading| heading as u64) | first_move }
    }

    /// The direction of the last move. Only a start state can have none.
    #[inline(always)]
    pub fn heading(self) -> Option<Direction> {
        (self.bits & NO_HEADING == 0).then(|| Direction::from_index(self.bits as usize))
    }

    /// The heading as an index below 8, or 8 for none.
    #[inline(always)]
    pub fn heading_index(self) -> usize {
        (self.bits & 0xf).min(NO_HEADING) as usize
    }

    /// The headings that the state matches: all, if it has none.
    #[inline(always)]
    pub fn headings(self) -> Directions {
        self.heading().map_or(Directions::ALL, Directions::from)
    }

    /// The move that must come next. Only a start state can have one.
    #[inline(always)]
    pub fn first_move(self) -> Option<Direction> {
        (self.bits & HAS_FIRST_MOVE != 0).then(|| Direction::from_index((self.bits >> FIRST_MOVE_SHIFT) as usize))
    }

    /// The number of stops that have been visited.
    #[inline(always)]
    pub fn leg(self) -> usize {
        ((self.bits & LEG_MASK) >> LAYER_SHIFT) as usize
    }

    /// The number of consecutive moves along the heading. It stays 0 unless a rule depends on it.
    #[inline(always)]
    pub fn run_length(self) -> u32 {
        ((self.bits & RUN_MASK) >> RUN_SHIFT) as u32
    }

    /// The keys and items that the agent has touched.
    #[inline(always)]
    pub fn inventory(self) -> Inventory {
        (self.bits >> INVENTORY_SHIFT) as Inventory
    }

    /// Identifies everything but the cell, the heading and the first move. Each layer is one copy of the grid.
    #[inline(always)]
    pub fn layer(self) -> u64 {
        self.bits >> LAYER_SHIFT
    }

    #[inline(always)]
    pub fn with_leg(self, leg: usize) -> Self {
        Self { bits: self.bits & !LEG_MASK | (leg as u64) << LAYER_SHIFT, ..self }
    }

    #[inline(always)]
    pub fn with_run_length(self, run_length: u32) -> Self {
        Self { bits: self.bits & !RUN_MASK | u64::from(run_length) << RUN_SHIFT, ..self }
    }

    #[inline(always)]
    pub fn with_inventory(self, inventory: Inventory) -> Self {
        Self { bits: u64::from(self.bits as u32) | u64::from(inventory) << INVENTORY_SHIFT, ..self }
    }

    /// Returns the state of the same layer that has entered `cell` with `heading`.
    #[inline(always)]
    pub fn with_pose(self, cell: Cell, heading: Direction) -> Self {
        Self { cell, bits: self.layer() << LAYER_SHIFT | heading as u64 }
    }
}
