//! The exit status, and the errors that end a command early.

use std::fmt::Display;
use std::io;

use wayfront::{Error, Outcome};

/// The exit status.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum ExitStatus {
    Success = 0,
    /// There is no route, or the route is illegal.
    Negative = 1,
    InvalidInput = 2,
    Undecided = 3,
}

impl ExitStatus {
    pub fn from_outcome<T>(outcome: &Outcome<T>) -> Self {
        match outcome {
            Outcome::Found(_) => Self::Success,
            Outcome::None(_) => Self::Negative,
            Outcome::Undecided(_) => Self::Undecided,
        }
    }
}

/// An error that ends a command before its output is complete.
#[derive(Debug)]
pub enum CommandError {
    Error(Error),
    /// The reader closed the pipe, as `head` does. It is not reported.
    BrokenPipe,
}

impl CommandError {
    /// Converts an `error` that occurred while writing to `target`.
    pub fn from_write_error(target: impl Display, error: io::Error) -> Self {
        match error.kind() {
            io::ErrorKind::BrokenPipe => Self::BrokenPipe,
            _ => Error::new(format!("cannot write {target}: {error}")).into(),
        }
    }
}

impl From<Error> for CommandError {
    fn from(error: Error) -> Self {
        Self::Error(error)
    }
}
