//! The result of multi-agent planning.

use std::fmt;

use crate::model::outcome::Limit;
use crate::model::route::Route;

/// The result of multi-agent planning.
#[derive(Clone, Debug, PartialEq, Eq)]
#[must_use]
#[non_exhaustive]
pub enum Fleet {
    /// Every agent has a route.
    Placed(Plan),
    /// No plan exists: an agent has no route alone, or the joint search is exhausted.
    Impossible(Unsolved),
    /// The search was stopped. A plan may still exist.
    Undecided(Unsolved),
}

/// Routes that conflict neither with each other nor with the world's obstacles.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Plan {
    /// One for each trip, in order.
    pub routes: Vec<Route>,
    /// The sum of the arrivals if each agent were alone. No plan has a smaller sum.
    pub lower_bound: u128,
    /// Whether it is proved that no plan has a smaller sum of arrivals.
    pub is_optimal: bool,
    /// The iterations of refinement that were run.
    pub iterations: u64,
}

/// Why there is no plan, and what was found instead.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Unsolved {
    /// The proof, or the limit that stopped the search.
    pub reason: String,
    /// As for a [`Plan`], if every agent has a route alone.
    pub lower_bound: Option<u128>,
    /// For each trip, its route if it got one. **This is not a plan:** the routes do not conflict with each other, but
    /// may cross the start of an agent that has none.
    pub partial_routes: Vec<Option<Route>>,
    /// The agents that were tried and got no route.
    pub unplaced: Vec<Unplaced>,
}

/// An agent that has no route. `Display` gives the cause.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Unplaced {
    /// The index of its trip.
    pub agent: usize,
    /// An agent that blocks it, unless it has no route even alone.
    pub blocked_by: Option<usize>,
    pub(super) reason: String,
}

/// Why a fleet algorithm ended without a plan.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Termination {
    /// Every joint state was searched.
    Exhausted,
    TimeLimit,
    Limit(Limit),
}

impl Fleet {
    /// Returns `"found"`, `"none"` or `"undecided"`.
    pub fn status(&self) -> &'static str {
        match self {
            Self::Placed(_) => "found",
            Self::Impossible(_) => "none",
            Self::Undecided(_) => "undecided",
        }
    }

    /// Returns the plan, or why there is none.
    ///
    /// # Errors
    /// Unless it is [`Placed`](Self::Placed).
    pub fn plan(&self) -> Result<&Plan, &Unsolved> {
        match self {
            Self::Placed(plan) => Ok(plan),
            Self::Impossible(unsolved) | Self::Undecided(unsolved) => Err(unsolved),
        }
    }
}

impl Plan {
    /// The sum of costs, which refinement minimizes.
    pub fn sum_of_arrivals(&self) -> u128 {
        sum_arrivals(&self.routes)
    }
}

pub(super) fn sum_arrivals<'a>(routes: impl IntoIterator<Item = &'a Route>) -> u128 {
    routes.into_iter().map(|route| u128::from(route.arrival())).sum()
}

impl fmt::Display for Unplaced {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "agent {} {}", self.agent, self.reason)
    }
}

impl fmt::Display for Termination {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Exhausted => write!(f, "no sequence of joint moves brings every agent to its goal"),
            Self::TimeLimit => write!(f, "the time limit passed before a plan was found"),
            Self::Limit(limit) => limit.fmt(f),
        }
    }
}
