//! The periodic or one-off occupancy of patrols and gates.

use super::interval::{IntervalList, OccupiedInterval};
use crate::base::limits::LAST_TICK;
use crate::base::tick::{NEVER, Tick};
use crate::grid::direction::Direction;

/// The intervals in which one patrol or gate occupies one cell.
#[derive(Clone, Debug)]
pub(crate) struct Schedule {
    /// Sorted, disjoint and not empty. With a `cycle`, they are phases instead of ticks.
    pub intervals: Vec<OccupiedInterval>,
    pub cycle: Option<Cycle>,
}

/// Maps tick `t` to the phase `(t + offset) % period`.
#[derive(Clone, Copy, Debug)]
#[cfg_attr(feature = "snapshot", derive(serde::Serialize, serde::Deserialize))]
pub(crate) struct Cycle {
    pub period: Tick,
    pub offset: Tick,
}

impl Cycle {
    #[inline]
    pub fn phase(self, tick: Tick) -> Tick {
        (tick + self.offset) % self.period
    }
}

impl Schedule {
    /// Merges inclusive `ranges` of ticks, or of phases of `cycle`. Returns `None` if there are none.
    pub fn from_ranges(mut ranges: Vec<(Tick, Tick)>, mut cycle: Option<Cycle>) -> Option<Self> {
        ranges.sort_unstable();
        ranges.dedup_by(|next, previous| {
            let overlaps = next.0 <= previous.1 + 1;
            if overlaps {
                previous.1 = previous.1.max(next.1);
            }
            overlaps
        });
        // A cell that is occupied in every phase is occupied for ever, and adds nothing to the world's period.
        if cycle.take_if(|cycle| ranges == [(0, cycle.period - 1)]).is_some() {
            ranges[0].1 = NEVER;
        }
        let intervals: Vec<_> =
            ranges.into_iter().map(|(first, last)| OccupiedInterval::new(first, last, None)).collect();
        (!intervals.is_empty()).then_some(Self { intervals, cycle })
    }

    #[inline]
    fn as_list(&self) -> IntervalList<'_> {
        IntervalList { sorted: &self.intervals, is_nested: false }
    }

    /// Returns the first interval that ends at or after `tick`.
    #[inline]
    pub fn find_next(&self, tick: Tick) -> OccupiedInterval {
        let Some(cycle) = self.cycle else { return self.as_list().find_next(tick) };
        let phase = cycle.phase(tick);
        let (next, wrap) = match self.as_list().find_next(phase) {
            OccupiedInterval::NONE => (self.intervals[0], cycle.period),
            next => (next, 0),
        };
        OccupiedInterval::new(
            tick + (next.first + wrap).saturating_sub(phase),
            tick + next.last() + wrap - phase,
            next.exit(),
        )
    }

    /// Returns whether the obstacle is on the cell at `tick` and then leaves toward `exit`.
    pub fn is_leaving(&self, tick: Tick, exit: Direction) -> bool {
        self.as_list().find_leaving(self.cycle.map_or(tick, |cycle| cycle.phase(tick)), exit).is_some()
    }

    /// Returns the tick after the last interval, or [`NEVER`].
    pub fn find_free_tick(&self) -> Tick {
        if self.cycle.is_some() { NEVER } else { self.as_list().find_free_tick() }
    }
}

/// The occupancy at tick `t + period` equals that at `t` for every `t` from `preperiod` on.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Periodicity {
    pub preperiod: Tick,
    /// [`NEVER`] if it is longer than any route.
    pub period: Tick,
}

impl Periodicity {
    pub const STATIC: Self = Self { preperiod: 0, period: 1 };

    pub fn with_period(self, period: Tick) -> Self {
        let lcm = (self.period / num_integer::gcd(self.period, period)).saturating_mul(period);
        Self { period: if lcm > LAST_TICK { NEVER } else { lcm }, ..self }
    }

    pub fn with_preperiod(self, preperiod: Tick) -> Self {
        Self { preperiod: self.preperiod.max(preperiod), ..self }
    }

    pub fn with_schedule(self, schedule: &Schedule) -> Self {
        match schedule.cycle {
            Some(cycle) => self.with_period(cycle.period),
            None => self.with_preperiod(schedule.intervals.last().map_or(0, |interval| interval.preperiod())),
        }
    }

    /// Returns the first tick whose present and future occupancy equal those of `tick`.
    #[inline]
    pub fn canonicalize_tick(self, tick: Tick) -> Tick {
        if tick < self.preperiod + self.period { tick } else { self.preperiod + (tick - self.preperiod) % self.period }
    }
}
