//! Skips the whole periods in which the frontiers only repeat, up to the next one-off event or the end of a dwell.
//!
//! The repetition is found by Brent's cycle detection ("An improved Monte Carlo factorization algorithm", 1980): the
//! frontiers are compared with a saved copy every world period, and the copy is replaced at doubling intervals.

use super::layer::{Layer, LiveLayer};
use super::subproblem::Subproblem;
use crate::base::tick::{NEVER, Tick};
use crate::grid::tile::{EMPTY_TILE, EPOCH_TICKS, Tile, TileWords};

/// The non-empty planes of all frontiers, in a canonical order: layer, tile, plane.
type Fingerprint = Vec<(Layer, Tile, usize, TileWords)>;

pub(super) struct PeriodSkipper {
    pub next_check_tick: Tick,
    /// A whole number of periods, and at least an epoch.
    interval: Tick,
    saved: Fingerprint,
    saved_tick: Tick,
    /// The number of times that a layer had received a new state when the copy was saved.
    saved_entry_count: Option<usize>,
    /// The ticks after `saved_tick` at which the copy is replaced.
    max_period: Tick,
}

impl PeriodSkipper {
    pub fn new(subproblem: &Subproblem<'_>, period: Tick) -> Self {
        let interval = subproblem.tuning.min_skip_ticks.max(EPOCH_TICKS).next_multiple_of(period);
        let next_check_tick = subproblem.depart + subproblem.tuning.min_skip_ticks;
        Self { next_check_tick, interval, saved: Vec::new(), saved_tick: 0, saved_entry_count: None, max_period: 0 }
    }

    /// Call it at `next_check_tick`. Returns the period with which the frontiers of `layers` recur, and the last tick up to
    /// `horizon` at which they do, if that skips any.
    pub fn find_skip(
        &mut self,
        subproblem: &Subproblem<'_>,
        layers: &[LiveLayer],
        entry_count: usize,
        horizon: Tick,
    ) -> Option<(Tick, Tick)> {
        let tick = self.next_check_tick;
        self.next_check_tick += self.interval;
        let find_next_event = |tick: Tick| {
            subproblem.world.find_next_event(tick.saturating_sub(subproblem.motion.planes.age_count as Tick))
        };
        let pending_ticks =
            layers.iter().filter_map(|layer| layer.pending_entries.front()).map(|entry| entry.state.tick);
        let end_tick = pending_ticks.fold(find_next_event(tick), Tick::min);
        if end_tick == NEVER || end_tick <= tick + 2 * self.interval {
            self.saved_entry_count = None;
            return None;
        }
        let (current, period) = (compute_fingerprint(layers), tick - self.saved_tick);
        let is_comparable = self.saved_entry_count == Some(entry_count) && find_next_event(self.saved_tick) > tick;
        if is_comparable && current == self.saved {
            let last_tick = tick + ((end_tick - 1).min(horizon) - tick) / period * period;
            (self.next_check_tick, self.saved_entry_count) = (last_tick + self.interval, None);
            return (last_tick > tick).then_some((period, last_tick));
        }
        if !is_comparable || period >= self.max_period {
            self.max_period = if is_comparable { 2 * period } else { self.interval };
            (self.saved, self.saved_tick, self.saved_entry_count) = (current, tick, Some(entry_count));
        }
        None
    }
}

fn compute_fingerprint(layers: &[LiveLayer]) -> Fingerprint {
    let mut fingerprint = Vec::new();
    for LiveLayer { layer, frontier, .. } in layers {
        let mut tiles = frontier.tiles.clone();
        tiles.sort_unstable();
        for tile in tiles {
            let planes = frontier
                .list_agent_planes()
                .map(|plane| frontier.store.planes()[frontier.store.get_slot(tile) + plane]);
            fingerprint.extend(
                planes
                    .enumerate()
                    .filter(|(_, words)| *words != EMPTY_TILE)
                    .map(|(index, words)| (*layer, tile, index, words)),
            );
        }
    }
    fingerprint
}
