//! Deterministic work and memory limits, progress reports and cancellation.
//!
//! Work is counted, never timed, so that every machine gives the same outcome. One unit is about a nanosecond.

use std::ops::ControlFlow;
use std::sync::Arc;

use crate::base::limits::LAST_TICK;
use crate::base::tick::Tick;
use crate::grid::cell::Cell;
use crate::grid::rect::Rect;
use crate::model::outcome::Limit;
use crate::model::trip::Trip;
use crate::world::World;

/// The work without progress that a budget of 1 allows.
const DEFAULT_WORK_LIMIT: f64 = (1_u64 << 31) as f64;
/// The memory that a budget of 1 or less allows.
const DEFAULT_BYTE_LIMIT: f64 = (768_u64 << 20) as f64;
/// The moves in a route that a budget of 1 or less allows. Each takes 16 bytes.
const DEFAULT_MOVE_LIMIT: f64 = 40e6;
const WORK_BETWEEN_REPORTS: u64 = 1 << 22;
/// The expansions between two calls of [`SearchBudget::charge_work`].
pub(crate) const EXPANSION_BATCH: u64 = 256;

/// How far a search has come.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Progress {
    /// The tick that the search is expanding.
    pub tick: Tick,
    /// The furthest leg reached, from 0.
    pub leg: usize,
    /// The least Manhattan distance to that leg's target so far.
    pub distance: u64,
}

impl Progress {
    pub(crate) fn at(trip: &Trip, cell: Cell, leg: usize, tick: Tick) -> Self {
        Self { tick, leg, distance: trip.target(leg).bounding_box().distance(Rect::from_cell(cell)) }
    }
}

pub(crate) type ProgressCallback = Arc<dyn Fn(Progress) -> ControlFlow<()> + Send + Sync>;

/// The limits that a caller sets.
#[derive(Clone)]
pub(crate) struct Settings {
    pub horizon: Tick,
    pub budget_scale: f64,
    pub callback: Option<ProgressCallback>,
}

impl Default for Settings {
    fn default() -> Self {
        Self { horizon: LAST_TICK, budget_scale: 1.0, callback: None }
    }
}

pub(crate) struct SearchBudget<'a> {
    pub horizon: Tick,
    /// The `work_since_progress` at which the search stops.
    pub work_limit: u64,
    /// All work so far, with or without progress.
    pub total_work: u64,
    total_work_limit: u64,
    /// The most moves in a route.
    pub move_limit: usize,
    /// The states expanded so far, for [`Statistics`](crate::Statistics).
    pub expanded_states: u64,
    byte_limit: usize,
    work_since_progress: u64,
    work_since_report: u64,
    best_progress: Option<Progress>,
    callback: Option<&'a ProgressCallback>,
}

impl<'a> SearchBudget<'a> {
    pub fn new(settings: &'a Settings, world: &World) -> Self {
        let byte_limit = (DEFAULT_BYTE_LIMIT * settings.budget_scale.max(1.0)) as usize;
        Self {
            horizon: settings.horizon,
            work_limit: (DEFAULT_WORK_LIMIT * settings.budget_scale) as u64,
            move_limit: (DEFAULT_MOVE_LIMIT * settings.budget_scale.max(1.0)) as usize,
            total_work: 0,
            total_work_limit: u64::MAX,
            expanded_states: 0,
            // The planes of a map that is millions of cells wide and a few tall are mostly padding, and are large.
            byte_limit: byte_limit.saturating_sub(world.plane_bytes()).max(byte_limit / 4),
            work_since_progress: 0,
            work_since_report: 0,
            best_progress: None,
            callback: settings.callback.as_ref(),
        }
    }

    /// Resets `work_since_progress` to 0. Call it when the search reaches a state for the first time at any tick.
    #[inline]
    pub fn record_progress(&mut self) {
        self.work_since_progress = 0;
    }

    /// Calls `search`, which stops with [`Limit::Budget`] after `work`, whether or not that makes progress.
    pub fn limit_work<T>(&mut self, work: u64, search: impl FnOnce(&mut Self) -> T) -> T {
        let outer_limit = std::mem::replace(&mut self.total_work_limit, self.total_work.saturating_add(work));
        self.record_progress();
        let result = search(self);
        self.total_work_limit = outer_limit;
        result
    }

    /// Counts one expansion, and returns whether it completes an [`EXPANSION_BATCH`].
    #[inline(always)]
    pub fn count_expansion(&mut self) -> bool {
        self.expanded_states += 1;
        self.expanded_states.is_multiple_of(EXPANSION_BATCH)
    }

    /// Returns an error if `arrival` is past the horizon.
    #[inline(always)]
    pub fn check_horizon(&self, arrival: Tick) -> Result<(), Limit> {
        if arrival > self.horizon { Err(Limit::Horizon(self.horizon)) } else { Ok(()) }
    }

    /// Accounts for `work`, after which the search uses `bytes` of memory and has come to `progress`.
    pub fn charge_work(&mut self, work: u64, bytes: usize, progress: Progress) -> Result<(), Limit> {
        self.total_work += work;
        self.work_since_progress += work;
        self.work_since_report += work;
        let is_further = |best: &Progress| (best.leg, progress.distance) > (progress.leg, best.distance);
        let best = *self.best_progress.insert(self.best_progress.filter(is_further).unwrap_or(progress));
        if self.work_since_report >= WORK_BETWEEN_REPORTS {
            self.work_since_report = 0;
            if self.callback.is_some_and(|callback| callback(Progress { tick: progress.tick, ..best }).is_break()) {
                return Err(Limit::Cancelled);
            }
        }
        match (
            bytes > self.byte_limit,
            self.work_since_progress > self.work_limit || self.total_work > self.total_work_limit,
        ) {
            (true, _) => Err(Limit::Memory),
            (_, true) => Err(Limit::Budget),
            _ => Ok(()),
        }
    }
}
