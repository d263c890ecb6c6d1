//! The traffic agents that stand on one tile for whole epochs. They are masks of the floor, not bits of each tick.

use std::ops::Range;
use std::sync::OnceLock;

use rustc_hash::FxHashMap;

use crate::base::tick::Tick;
use crate::grid::cell::Cell;
use crate::grid::tile::{EMPTY_TILE, Tile, TileWords};

/// An agent that occupies `cell` throughout `epochs`.
#[derive(Clone, Debug, PartialEq, Eq)]
pub(super) struct LongStay {
    pub epochs: Range<Tick>,
    pub cell: Cell,
}

#[derive(Clone, Debug, Default)]
pub(super) struct LongStays {
    stays: Vec<LongStay>,
    /// The sorted epochs at which a stay begins or ends, and the occupied cells from each on. An edit drops it.
    timeline: OnceLock<(Vec<Tick>, Vec<TileWords>)>,
}

impl LongStays {
    pub fn insert(&mut self, stay: LongStay) {
        self.stays.push(stay);
        self.timeline.take();
    }

    pub fn remove(&mut self, stay: &LongStay) {
        if let Some(index) = self.stays.iter().position(|other| other == stay) {
            self.stays.swap_remove(index);
            self.timeline.take();
        }
    }

    /// Returns the cells that are occupied throughout `epoch`.
    #[inline]
    pub fn get_cells(&self, epoch: Tick) -> &TileWords {
        let (epochs, cells) = self.timeline.get_or_init(|| self.build_timeline());
        epochs.partition_point(|&first| first <= epoch).checked_sub(1).map_or(&EMPTY_TILE, |index| &cells[index])
    }

    fn build_timeline(&self) -> (Vec<Tick>, Vec<TileWords>) {
        let list_events = |&LongStay { ref epochs, cell }| [(epochs.start, cell, 1), (epochs.end, cell, -1)];
        let mut events = Vec::from_iter(self.stays.iter().flat_map(list_events));
        events.sort_unstable_by_key(|&(epoch, ..)| epoch);
        // Agents of a plan that has collisions can share a cell.
        let (mut agent_counts, mut occupied) = (FxHashMap::<Cell, i32>::default(), EMPTY_TILE);
        let apply_events = |group: &[(Tick, Cell, i32)]| {
            for &(_, cell, change) in group {
                let (count, (column, mask)) = (agent_counts.entry(cell).or_default(), Tile::locate_bit(cell));
                *count += change;
                occupied[column] = occupied[column] & !mask | (mask * u64::from(*count > 0));
            }
            (group[0].0, occupied)
        };
        events.chunk_by(|a, b| a.0 == b.0).map(apply_events).unzip()
    }
}
