//! The labels and the open list of a search over jump points.

use super::space::{JumpSpace, Label, NO_LABEL};
use crate::base::tick::{NEVER, Tick};
use crate::grid::direction::Directions;
use crate::search::bucket_queue::BucketQueue;
use crate::world::indexes::jumps::metric::JumpMetric;

/// The base-2 logarithm of the buckets per straight move.
const BUCKET_RESOLUTION: u32 = 2;

pub(super) struct Frontier<'a, Space: JumpSpace> {
    pub labels: &'a mut Vec<Label<Space::Vertex>>,
    slots: &'a mut Space::Slots,
    pub open_list: &'a mut BucketQueue<u32>,
    /// The base-2 logarithm of the ticks per bucket.
    pub bucket_shift: u32,
    /// The earliest arrival so far, and the label from which it reaches the goal.
    pub best: (Tick, u32),
}

impl<'a, Space: JumpSpace> Frontier<'a, Space> {
    /// `slots` must be empty.
    pub fn new(
        labels: &'a mut Vec<Label<Space::Vertex>>,
        slots: &'a mut Space::Slots,
        open_list: &'a mut BucketQueue<u32>,
        metric: JumpMetric,
    ) -> Self {
        labels.clear();
        open_list.clear();
        let bucket_shift = metric.straight_ticks.ilog2().saturating_sub(BUCKET_RESOLUTION);
        Self { labels, slots, open_list, bucket_shift, best: (NEVER, NO_LABEL) }
    }

    #[inline(always)]
    pub fn push(&mut self, label: Label<Space::Vertex>) {
        self.open_list.push((label.tick + label.h_value) >> self.bucket_shift, self.labels.len() as u32);
        self.labels.push(label);
    }

    /// Returns the earliest known tick on `vertex`, or [`NEVER`].
    pub fn get_tick(&mut self, vertex: Space::Vertex) -> Tick {
        self.labels.get(*Space::get_slot(self.slots, vertex) as usize).map_or(NEVER, |label| label.tick)
    }

    /// Records that `vertex` is reached from the label `parent` at `tick`, by a path that can continue toward `exits`.
    #[inline(always)]
    pub fn relax(&mut self, space: &Space, vertex: Space::Vertex, tick: Tick, exits: Directions, parent: u32) {
        let (slot, label_count) = (Space::get_slot(self.slots, vertex), self.labels.len() as u32);
        let Some(label) = self.labels.get_mut(*slot as usize) else {
            let Some(h_value) = space.estimate(vertex) else { return };
            *slot = label_count;
            let (cell, vertex) = (space.get_cell(vertex), Some(vertex));
            return self.push(Label {
                vertex,
                cell,
                tick,
                h_value,
                parent,
                heading: None,
                exits,
                pending_exits: exits,
            });
        };
        if tick < label.tick {
            *label = Label { tick, parent, exits, pending_exits: exits, ..*label };
        } else if tick == label.tick && !(exits - label.exits).is_empty() {
            label.pending_exits |= exits - label.exits;
            label.exits |= exits;
        } else {
            return;
        }
        self.open_list.push((tick + label.h_value) >> self.bucket_shift, *slot);
    }
}
