//! The results of validation.

use std::fmt;

use crate::base::keyword::keyword_enum;
use crate::base::tick::Tick;
use crate::grid::cell::Cell;

/// The result of [`check`](crate::check).
#[derive(Clone, Debug, PartialEq, Eq)]
#[must_use]
pub enum Verdict {
    /// It breaks no rule. A sooner route may exist.
    Legal,
    /// The first rule that it breaks.
    Illegal(Violation),
}

impl Verdict {
    /// Whether the route breaks no rule.
    pub fn is_legal(&self) -> bool {
        *self == Self::Legal
    }
}

/// A broken rule. It prints as a sentence: `at ticks 57–58 the route swaps places with patrol "vault" …`.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Violation {
    /// The rule that is broken.
    pub rule: Rule,
    /// The first tick at which the agent is where it may not be.
    pub tick: Tick,
    /// The agent's cell at `tick`.
    pub cell: Cell,
    /// In a plan, the indexes of the one or two routes involved. Empty for a single route.
    pub agents: Vec<usize>,
    pub(super) reason: String,
}

impl fmt::Display for Violation {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&self.reason)
    }
}

keyword_enum! {
    /// The kinds of rule that a route can break.
    pub enum Rule is "a rule" {
        /// Its start cell, departure tick or first move differs from the trip's.
        Start = "start",
        /// It is on a wall or off the map, or moves between land and water.
        Wall = "wall",
        /// It moves to a cell that is not a neighbor, or backward in time.
        Jump = "jump",
        /// It moves diagonally past corners that its diagonal mode does not allow.
        Corner = "corner",
        /// It enters a cell sooner than the move's duration allows.
        Duration = "duration",
        /// A vertex conflict: it shares a cell with an obstacle or another agent.
        Collision = "collision",
        /// An edge conflict: it swaps cells with a patrol or another agent.
        Swap = "swap",
        /// Its diagonal move crosses another agent's.
        Crossing = "crossing",
        /// It makes a banned turn, or turns too fast.
        Turn = "turn",
        /// It leaves a cell against a junction rule.
        Junction = "junction",
        /// It breaks `min_straight` or `max_straight`.
        Straight = "straight",
        /// It enters a gate without its key.
        Key = "key",
        /// It ends without one of its items.
        Collect = "collect",
        /// It waits, and the agent may not.
        Wait = "wait",
        /// It misses a stop, or cuts a dwell short.
        Stop = "stop",
        /// It does not end on the goal.
        Goal = "goal",
        /// It cannot remain on the goal for ever.
        Stay = "stay",
    }
}
