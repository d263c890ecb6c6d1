//! Skipping whole periods of a long wait for a one-off event.
//!
//! Between two one-off events the world is periodic, so SIPP can treat a long *quiet span* like the periodic tail, and
//! explore each safe interval once per phase. It then *lifts* each node by whole periods to the end of the span. That
//! over-approximates the reachable states, so a proof stays valid. A route is real, and so optimal, if the skipped
//! periods can be spent on an earlier cell of it that is safe throughout the span, which nearly always holds.

use crate::base::tick::Tick;
use crate::model::trip::Trip;
use crate::world::World;
use crate::world::occupancy::schedule::Periodicity;

/// A shorter span is searched in full.
const MIN_PERIOD_COUNT: Tick = 8;
/// The periods before an event that are searched in full: one to hold the lifted nodes, and two for their intervals.
const MARGIN_PERIOD_COUNT: Tick = 3;

/// The ticks from `start` to before `resume`, and some periods after, have no one-off event.
#[derive(Clone, Copy)]
pub(super) struct QuietSpan {
    pub start: Tick,
    pub resume: Tick,
}

#[derive(Default)]
pub(crate) struct QuietSpans {
    period: Tick,
    spans: Vec<QuietSpan>,
}

impl QuietSpans {
    pub fn new(world: &World, trip: &Trip, Periodicity { preperiod, period }: Periodicity) -> Self {
        let (mut spans, min_length) = (Vec::new(), period.saturating_mul(MIN_PERIOD_COUNT));
        // An agent that may not wait cannot spend the skipped periods. With a period of 1 there is nothing to skip.
        if trip.agent.wait && period > 1 && preperiod.saturating_sub(trip.depart) >= min_length {
            let (traffic_end, events) = world.list_one_off_events();
            let mut start = trip.depart.max(traffic_end);
            for tick in events {
                if tick.saturating_sub(start) >= min_length {
                    spans.push(QuietSpan { start, resume: tick - MARGIN_PERIOD_COUNT * period });
                }
                start = start.max(tick);
            }
        }
        Self { period, spans }
    }

    /// The ticks that can be skipped.
    pub fn total_length(&self) -> Tick {
        self.spans.iter().map(|span| span.resume - span.start).sum()
    }

    #[inline(always)]
    pub(super) fn find(&self, tick: Tick) -> Option<QuietSpan> {
        self.spans
            .get(self.spans.partition_point(|span| span.resume <= tick))
            .copied()
            .filter(|span| span.start <= tick)
    }

    /// Returns the first tick at or after the end of the span of `tick` that has the same phase.
    #[inline(always)]
    pub(super) fn lift(&self, tick: Tick) -> Option<Tick> {
        self.find(tick).map(|span| tick + (span.resume - tick).next_multiple_of(self.period))
    }

    /// Returns the tick at which to enter a node, entered at `tick` in the search and safe before `safe_until`, so that
    /// its child can be entered at `child_tick`. Returns `None` if the node cannot be delayed.
    pub(super) fn delay(&self, tick: Tick, safe_until: Tick, child_tick: Tick) -> Option<Tick> {
        match child_tick.saturating_sub(safe_until) {
            0 => Some(tick),
            excess => self.find(tick).map(|_| tick + excess.next_multiple_of(self.period)),
        }
    }
}
