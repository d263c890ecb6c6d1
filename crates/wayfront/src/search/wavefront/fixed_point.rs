//! Termination in a periodic world.
//!
//! The frontiers are sampled at ticks a whole number of periods apart. A tick maps a union of states to the union of
//! their successors, so once a sample adds no state to the union of the earlier ones, no later sample does.

use super::layer::LiveLayer;
use super::subproblem::Subproblem;
use crate::base::tick::Tick;
use crate::grid::tile::EPOCH_TICKS;
use crate::world::occupancy::schedule::Periodicity;

pub(super) struct FixedPointDetector {
    pub next_sample_tick: Tick,
    /// A whole number of periods, and at least an epoch.
    interval: Tick,
    last_growth_tick: Tick,
}

impl FixedPointDetector {
    /// Returns a detector that samples from `tick` on, with empty unions.
    pub fn new(subproblem: &Subproblem<'_>, Periodicity { preperiod, period }: Periodicity, tick: Tick) -> Self {
        // The frames of a slow move reach back this far, and must all be in the periodic part.
        let first_tick = tick.max(preperiod + subproblem.motion.planes.age_count as Tick - 1);
        Self {
            next_sample_tick: first_tick,
            interval: EPOCH_TICKS.next_multiple_of(period),
            last_growth_tick: first_tick,
        }
    }

    /// Samples the frontiers of `layers` at `next_sample_tick`, and returns whether they have reached a fixed point.
    pub fn sample_frontiers(&mut self, subproblem: &Subproblem<'_>, layers: &mut [LiveLayer]) -> bool {
        let tick = self.next_sample_tick;
        self.next_sample_tick += self.interval;
        if layers
            .iter_mut()
            .fold(false, |has_grown, layer| layer.frontier.merge_into(&mut layer.sampled, usize::MAX) | has_grown)
        {
            self.last_growth_tick = tick;
            return false;
        }
        if layers.iter().all(|layer| layer.pending_entries.is_empty()) {
            return true;
        }
        // An agent can miss samples while it dwells, for at most this long.
        let dwells = (subproblem.first_leg..layers[layers.len() - 1].layer.leg)
            .map(|leg| subproblem.trip.dwell(leg))
            .filter(|&dwell| dwell > 0);
        tick - self.last_growth_tick > dwells.fold(0, |sum: Tick, dwell| sum.saturating_add(dwell + self.interval))
    }
}
