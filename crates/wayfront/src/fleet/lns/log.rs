//! The replicated log that orders the proposals of all threads.
//!
//! Every replica applies the same entries in the same order, so all hold the same plan at the same log position.

use std::collections::VecDeque;
use std::sync::{Arc, Condvar, Mutex, MutexGuard, PoisonError};

pub(super) struct Log<T> {
    state: Mutex<LogState<T>>,
    entry_written: Condvar,
}

struct LogState<T> {
    /// The entries from `first_position` on. A gap is an entry that is not yet written.
    entries: VecDeque<Option<Arc<T>>>,
    first_position: u64,
    /// For each reader, the position of its next entry.
    cursors: Vec<u64>,
    waiting_count: usize,
    is_closed: bool,
}

impl<T> Log<T> {
    pub fn new(reader_count: usize) -> Self {
        let (entries, cursors) = (VecDeque::new(), vec![0; reader_count]);
        let state = LogState { entries, first_position: 0, cursors, waiting_count: 0, is_closed: false };
        Self { state: Mutex::new(state), entry_written: Condvar::new() }
    }

    fn lock(&self) -> MutexGuard<'_, LogState<T>> {
        self.state.lock().unwrap_or_else(PoisonError::into_inner)
    }

    /// Writes `entry` at `position`.
    pub fn write(&self, position: u64, entry: T) {
        let mut state = self.lock();
        let index = (position - state.first_position) as usize;
        if index >= state.entries.len() {
            state.entries.resize(index + 1, None);
        }
        state.entries[index] = Some(Arc::new(entry));
        if state.waiting_count > 0 {
            self.entry_written.notify_all();
        }
    }

    /// Appends `entry`. If `reader` has read all earlier entries, it skips this one too and `true` is returned.
    pub fn append(&self, reader: usize, entry: T) -> bool {
        let mut state = self.lock();
        let is_next = state.cursors[reader] == state.first_position + state.entries.len() as u64;
        state.cursors[reader] += u64::from(is_next);
        state.entries.push_back(Some(Arc::new(entry)));
        is_next
    }

    /// Returns the unread entries before `end`, waiting for them unless the log is closed. Without an `end`, it returns
    /// those that are written.
    pub fn read(&self, reader: usize, end: Option<u64>) -> Vec<Arc<T>> {
        let (mut state, mut entries) = (self.lock(), Vec::new());
        while end.is_none_or(|end| state.cursors[reader] < end) {
            if let Some(Some(entry)) = state.entries.get((state.cursors[reader] - state.first_position) as usize) {
                entries.push(Arc::clone(entry));
                state.cursors[reader] += 1;
            } else if end.is_none() || state.is_closed {
                break;
            } else {
                state.waiting_count += 1;
                state = self.entry_written.wait(state).unwrap_or_else(PoisonError::into_inner);
                state.waiting_count -= 1;
            }
        }
        let read_count = state.cursors.iter().min().map_or(0, |cursor| cursor - state.first_position);
        state.entries.drain(..read_count as usize);
        state.first_position += read_count;
        entries
    }

    /// Returns a guard that closes the log if its thread panics, so that no reader waits for that thread's entry.
    pub fn close_on_panic(&self) -> impl Drop {
        struct Guard<'a, T>(&'a Log<T>);
        impl<T> Drop for Guard<'_, T> {
            fn drop(&mut self) {
                if std::thread::panicking() {
                    self.0.lock().is_closed = true;
                    self.0.entry_written.notify_all();
                }
            }
        }
        Guard(self)
    }
}
