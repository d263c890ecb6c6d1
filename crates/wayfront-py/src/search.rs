//! Running a search without the GIL, and stopping it on Ctrl-C.

use std::ops::ControlFlow;
use std::sync::{Arc, Mutex, OnceLock, PoisonError};
use std::thread::{self, ThreadId};
use std::time::{Duration, Instant};

use pyo3::prelude::*;
use wayfront::{Error, Planner, Tick, Trip};

use crate::errors::to_input_error;

/// Checking for signals acquires the GIL, which a busy thread releases only after 5 ms, so the interval is long.
pub const POLL_INTERVAL: Duration = Duration::from_millis(50);

#[derive(Clone, Copy)]
pub struct SearchLimits {
    pub horizon: Option<Tick>,
    pub budget: f64,
}

impl SearchLimits {
    /// Raises if there is a `horizon` and `trip` is not measured in ticks.
    pub fn validate(self, trip: &Trip) -> PyResult<()> {
        if self.horizon.is_none() || !trip.agent.is_octile() {
            return Ok(());
        }
        let help = "use `diagonal=\"no-corner-cutting\"` with `straight_ticks` and `diagonal_ticks`";
        Err(to_input_error(Error::new("`octile` measures length, but `horizon` is in ticks").help(help)))
    }
}

/// Idle planners, which keep their allocations for the next search.
#[derive(Default)]
pub struct PlannerPool(Mutex<Vec<Planner>>);

impl PlannerPool {
    /// Runs `search` without the GIL. If a signal's handler raises meanwhile, the planner is cancelled and this raises.
    pub fn run<T: Send>(
        &self,
        py: Python<'_>,
        SearchLimits { horizon, budget }: SearchLimits,
        search: impl FnOnce(&mut Planner, &SignalMonitor) -> Result<T, Error> + Send,
    ) -> PyResult<T> {
        if budget.is_nan() || budget <= 0.0 {
            return Err(to_input_error(Error::new(format!(
                "invalid `budget` value {budget}: expected a number above 0"
            ))));
        }
        let lock_pool = || self.0.lock().unwrap_or_else(PoisonError::into_inner);
        let signals = Arc::new(SignalMonitor::new());
        let callback_signals = Arc::clone(&signals);
        let planner = lock_pool().pop().unwrap_or_default();
        let mut planner =
            planner.horizon(horizon.unwrap_or(Tick::MAX)).budget(budget).on_progress(move |_| callback_signals.poll());

        let answer = py.detach(|| search(&mut planner, &signals));
        if let Some(exception) = signals.exception.get() {
            return Err(exception.clone_ref(py));
        }
        lock_pool().push(planner);
        answer.map_err(to_input_error)
    }
}

/// Tells every thread of a search whether a signal's handler has raised.
pub struct SignalMonitor {
    /// No other thread of the search can run the handlers.
    caller: ThreadId,
    last_poll: Mutex<Instant>,
    exception: OnceLock<PyErr>,
}

impl SignalMonitor {
    fn new() -> Self {
        Self { caller: thread::current().id(), last_poll: Mutex::new(Instant::now()), exception: OnceLock::new() }
    }

    pub fn poll(&self) -> ControlFlow<()> {
        if thread::current().id() == self.caller
            && let Ok(mut last_poll) = self.last_poll.lock()
            && last_poll.elapsed() >= POLL_INTERVAL
        {
            if let Some(Err(exception)) = Python::try_attach(|py| py.check_signals()) {
                self.exception.get_or_init(|| exception);
            }
            *last_poll = Instant::now();
        }
        if self.exception.get().is_some() { ControlFlow::Break(()) } else { ControlFlow::Continue(()) }
    }
}
