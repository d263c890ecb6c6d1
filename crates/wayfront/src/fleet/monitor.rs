//! The time limit, cancellation and progress reports of a fleet.

use std::ops::ControlFlow;
use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering};
use std::time::Duration;

use web_time::Instant;

use super::outcome::Termination;
use crate::model::outcome::Limit;
use crate::search::solver::Solver;

/// How far the planning of a fleet has come.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub struct FleetProgress {
    /// The agents that have reached their goals in the plan under construction.
    pub placed_count: usize,
    /// The sum of arrivals of the best plan, once there is one.
    pub sum_of_arrivals: Option<u128>,
    /// The sum of the arrivals of the agents that have been planned alone so far.
    pub lower_bound: u128,
    /// The time since planning began.
    pub elapsed: Duration,
}

pub(super) type FleetCallback<'a> = Box<dyn FnMut(FleetProgress) -> ControlFlow<()> + 'a>;

/// The conditions that stop every thread.
pub(super) struct StopSignal {
    start_time: Instant,
    time_limit: Option<Duration>,
    is_cancelled: AtomicBool,
}

impl StopSignal {
    pub fn check(&self) -> Result<(), Termination> {
        if self.is_cancelled.load(Ordering::Relaxed) {
            Err(Termination::Limit(Limit::Cancelled))
        } else if self.time_limit.is_some_and(|limit| self.start_time.elapsed() >= limit) {
            Err(Termination::TimeLimit)
        } else {
            Ok(())
        }
    }

    fn cancel_on_break(&self, flow: ControlFlow<()>) {
        if flow.is_break() {
            self.is_cancelled.store(true, Ordering::Relaxed);
        }
    }
}

/// Reports progress from the calling thread.
pub(super) struct Monitor<'a> {
    pub progress: FleetProgress,
    pub signal: Arc<StopSignal>,
    callback: Option<FleetCallback<'a>>,
}

impl<'a> Monitor<'a> {
    pub fn new(time_limit: Option<Duration>, callback: Option<FleetCallback<'a>>) -> Self {
        let signal = StopSignal { start_time: Instant::now(), time_limit, is_cancelled: AtomicBool::new(false) };
        Self { progress: FleetProgress::default(), signal: Arc::new(signal), callback }
    }

    pub fn has_time_limit(&self) -> bool {
        self.signal.time_limit.is_some()
    }

    /// Returns the fraction of the time limit that has passed, or 0 if there is none.
    pub fn get_time_fraction(&self) -> f64 {
        self.signal.time_limit.map_or(0.0, |limit| self.signal.start_time.elapsed().div_duration_f64(limit))
    }

    /// Passes `progress` to the callback, and returns an error if planning must stop.
    pub fn report(&mut self) -> Result<(), Termination> {
        if let Some(callback) = &mut self.callback {
            self.progress.elapsed = self.signal.start_time.elapsed();
            self.signal.cancel_on_break(callback(self.progress));
        }
        self.signal.check()
    }

    /// Returns a clone of `solver` whose searches obey the signal, and set it if the callback of `solver` cancels.
    pub fn attach_solver(&self, solver: &Solver) -> Solver {
        let (mut solver, signal) = (solver.clone(), Arc::clone(&self.signal));
        let callback = solver.settings.callback.take();
        solver.settings.callback = Some(Arc::new(move |progress| {
            callback.iter().for_each(|callback| signal.cancel_on_break(callback(progress)));
            if signal.check().is_ok() { ControlFlow::Continue(()) } else { ControlFlow::Break(()) }
        }));
        solver
    }
}
