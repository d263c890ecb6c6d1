//! A batch that Ctrl-C can stop.

use std::sync::mpsc::{self, RecvTimeoutError};
use std::thread;

use wayfront::{Batch, BatchResult, Error, Outcome, Trip};

use crate::search::{POLL_INTERVAL, SignalMonitor};

/// Returns the outcomes of `trips`, truncated if a signal handler raises.
///
/// The thread that runs a batch blocks until the next row is solved, which may take seconds. So another thread runs
/// it, and this one polls for signals.
pub fn solve_batch(batch: Batch<'_>, trips: &[Trip], signals: &SignalMonitor) -> Vec<Result<Outcome, Error>> {
    let mut results = Vec::with_capacity(trips.len());
    thread::scope(|scope| {
        let (sender, receiver) = mpsc::channel();
        let add = |chunk: &mut Vec<_>, row: BatchResult| chunk.push(row.answer);
        scope.spawn(move || batch.stream(trips.len(), |row| Ok(trips[row].clone()), add, |chunk| sender.send(chunk)));
        while signals.poll().is_continue() {
            match receiver.recv_timeout(POLL_INTERVAL) {
                Ok(chunk) => results.extend(chunk),
                Err(RecvTimeoutError::Timeout) => {}
                Err(RecvTimeoutError::Disconnected) => break,
            }
        }
    });
    results
}
