//! The result of an engine that returns no route.

use crate::model::outcome::{Cause, Limit, Outcome, Proof};
use crate::model::trip::Trip;

#[derive(Debug)]
pub(crate) enum Failure {
    /// The target of `leg` is unreachable.
    Proved {
        leg: usize,
        cause: Cause,
    },
    /// As `Proved`, with the obstacles or the item that are responsible.
    Explained(Box<Proof>),
    Stopped(Limit),
}

impl From<Limit> for Failure {
    fn from(limit: Limit) -> Self {
        Self::Stopped(limit)
    }
}

impl Failure {
    /// Returns whether no other engine could change the outcome.
    pub fn is_conclusive(&self) -> bool {
        matches!(self, Self::Proved { .. } | Self::Explained(_) | Self::Stopped(Limit::Cancelled))
    }

    pub fn into_outcome<T>(self, trip: &Trip) -> Outcome<T> {
        match self {
            Self::Proved { leg, cause } => {
                Outcome::None(Proof { leg, cause, blockers: Vec::new(), target: trip.describe_target(leg) })
            }
            Self::Explained(proof) => Outcome::None(*proof),
            Self::Stopped(limit) => Outcome::Undecided(limit),
        }
    }
}
