//! The result of a query: a route, a proof that there is none, or the limit that stopped the search.

use std::fmt;

use super::obstacle::Obstacle;
use super::route::Route;
use crate::base::number_format::format_thousands;
use crate::base::tick::Tick;
use crate::grid::cell::Cell;

/// The result of a search.
#[derive(Clone, Debug, PartialEq, Eq)]
#[must_use]
pub enum Outcome<T = Route> {
    /// There is a route, and none arrives sooner.
    Found(T),
    /// There is no route at any tick.
    None(Proof),
    /// The search was stopped. A route may still exist.
    Undecided(Limit),
}

/// A proof that there is no route. `Display` gives its reason.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Proof {
    /// The index of a stop that is never reached. The goal, and any item, comes after the stops.
    pub leg: usize,
    /// Why it is unreachable.
    pub cause: Cause,
    /// Obstacles that leave no route even without all the others, if some were found within a small share of the budget.
    pub blockers: Vec<Obstacle>,
    pub(crate) target: String,
}

/// The argument of a [`Proof`].
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
#[allow(missing_docs, reason = "each variant's text names its fields")]
pub enum Cause {
    /// Every start is occupied at the `tick` of departure; the first, `cell`, by `obstacle`.
    StartOccupied { cell: Cell, tick: Tick, obstacle: Obstacle },
    /// Walls, with turn and junction rules if `by_turns`, disconnect the target even without dynamic obstacles.
    WalledOff { by_turns: bool },
    /// The proof's [`blockers`](Proof::blockers) leave no route.
    Blocked,
    /// The set of reachable states is empty at `tick`.
    NoSafeCell { tick: Tick },
    /// The agent must stay on the goal, but `obstacle` occupies it periodically or permanently.
    GoalNeverFree { obstacle: Obstacle },
    /// From tick `since` the world repeats every `period` ticks, and a whole period reached no new state.
    FixedPoint { preperiod: Tick, period: Tick },
}

/// What stopped a search before it had an answer.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Limit {
    /// No route arrives by this tick, and later ones were not tried.
    Horizon(Tick),
    /// The search exceeded its budget of work without progress.
    Budget,
    /// The search needed more memory than its budget allows.
    Memory,
    /// The progress callback returned `Break`.
    Cancelled,
}

impl<T> Outcome<T> {
    /// Returns the answer, if one was found.
    pub fn found(self) -> Option<T> {
        match self {
            Self::Found(answer) => Some(answer),
            _ => None,
        }
    }

    /// Returns a reference to the answer, if one was found.
    pub fn as_found(&self) -> Option<&T> {
        match self {
            Self::Found(answer) => Some(answer),
            _ => None,
        }
    }

    /// Converts from `&Outcome<T>` to `Outcome<&T>`.
    pub fn as_ref(&self) -> Outcome<&T> {
        match self {
            Self::Found(answer) => Outcome::Found(answer),
            Self::None(proof) => Outcome::None(proof.clone()),
            Self::Undecided(limit) => Outcome::Undecided(*limit),
        }
    }

    /// Applies `convert` to a found answer, and keeps the other outcomes.
    pub fn map<U>(self, convert: impl FnOnce(T) -> U) -> Outcome<U> {
        self.and_then(|answer| Outcome::Found(convert(answer)))
    }

    pub(crate) fn and_then<U>(self, next: impl FnOnce(T) -> Outcome<U>) -> Outcome<U> {
        match self {
            Self::Found(answer) => next(answer),
            Self::None(proof) => Outcome::None(proof),
            Self::Undecided(limit) => Outcome::Undecided(limit),
        }
    }

    /// Returns `"found"`, `"none"` or `"undecided"`.
    pub fn status(&self) -> &'static str {
        match self {
            Self::Found(_) => "found",
            Self::None(_) => "none",
            Self::Undecided(_) => "undecided",
        }
    }

    /// Returns the text of the proof or the limit, or `None` if an answer was found.
    pub fn reason(&self) -> Option<String> {
        match self {
            Self::Found(_) => None,
            Self::None(proof) => Some(proof.to_string()),
            Self::Undecided(limit) => Some(limit.to_string()),
        }
    }
}

impl fmt::Display for Proof {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{} is never reached: ", self.target)?;
        let blockers = format_list(self.blockers.iter().map(|obstacle| match obstacle {
            Obstacle::Blizzard => "the blizzards".to_owned(),
            _ => obstacle.to_string(),
        }));
        match &self.cause {
            Cause::StartOccupied { cell, tick, obstacle } => {
                write!(f, "{obstacle} holds the start {cell} at tick {tick}")?
            }
            Cause::GoalNeverFree { obstacle } => write!(f, "it is never free for good, because of {obstacle}")?,
            Cause::Blocked | Cause::WalledOff { .. } | Cause::FixedPoint { period: 1, .. } if !blockers.is_empty() => {
                return write!(f, "the way is blocked by {blockers}");
            }
            Cause::WalledOff { by_turns: false } => write!(f, "it is walled off")?,
            Cause::WalledOff { by_turns: true } => write!(f, "it is cut off by walls and the rules on turning")?,
            Cause::NoSafeCell { tick } => write!(f, "no safe cell is left at tick {tick}")?,
            Cause::Blocked | Cause::FixedPoint { preperiod: 0, period: 1 } => write!(f, "no way ever opens")?,
            Cause::FixedPoint { preperiod, period: 1 } => {
                write!(f, "no way opens before tick {preperiod}, and nothing changes from then on")?
            }
            Cause::FixedPoint { period, .. } => {
                write!(f, "nothing new in a full {}-tick cycle", format_thousands(period))?
            }
        }
        if blockers.is_empty() { Ok(()) } else { write!(f, "; the way is blocked by {blockers}") }
    }
}

/// Joins `names` as in "a, b and c", and counts those past the first few.
fn format_list(names: impl ExactSizeIterator<Item = String>) -> String {
    const MAX_NAME_COUNT: usize = 6;
    let omitted_count = names.len().saturating_sub(MAX_NAME_COUNT);
    let mut names: Vec<_> = names.take(MAX_NAME_COUNT).collect();
    names.extend((omitted_count > 0).then(|| format!("{omitted_count} more")));
    match names.pop() {
        Some(last) if !names.is_empty() => format!("{} and {last}", names.join(", ")),
        last => last.unwrap_or_default(),
    }
}

impl fmt::Display for Limit {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Horizon(tick) => {
                write!(f, "the search stopped at the horizon, tick {tick}; a later arrival may exist")
            }
            Self::Budget => write!(f, "the search used up its budget of work; a larger budget may settle it"),
            Self::Memory => write!(f, "the search used up its budget of memory; a larger budget may settle it"),
            Self::Cancelled => write!(f, "the search was cancelled"),
        }
    }
}
