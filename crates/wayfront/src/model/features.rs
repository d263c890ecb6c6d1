//! The rules that a query uses, as a bit set.
//!
//! Each engine and each pruning rule declares the set that it supports, and applies only to a subset of it. A new rule
//! therefore goes to the general engines until a fast path opts in.

use super::agent::Agent;
use super::place::Place;
use super::trip::{Start, Stop, Trip};
use crate::grid::direction::{Diagonal, Direction, Turn};

bitflags::bitflags! {
    #[derive(Clone, Copy, Debug, PartialEq, Eq)]
    pub(crate) struct Features: u32 {
        const BLIZZARDS = 1;
        const PATROLS = 1 << 1;
        /// Gates whose conditions depend on the tick.
        const GATES = 1 << 2;
        const TRAFFIC = 1 << 3;
        /// Turn restrictions that apply to every heading.
        const ONE_WAY_CELLS = 1 << 4;
        /// Turn restrictions that depend on the heading.
        const TURN_RESTRICTIONS = 1 << 5;
        const TURN_TIME = 1 << 6;
        /// The agent may not turn left, right or back.
        const BANNED_TURNS = 1 << 7;
        const BANNED_STRAIGHT = 1 << 8;
        const NO_WAIT = 1 << 9;
        const FIRST_MOVE = 1 << 10;
        const MULTIPLE_STARTS = 1 << 11;
        const STOPS = 1 << 12;
        const DWELL = 1 << 13;
        /// A stop or the goal has several cells.
        const MULTI_CELL_TARGETS = 1 << 14;
        /// A stop or the goal matches only some headings.
        const TARGET_HEADINGS = 1 << 15;
        /// The trip finishes with [`Finish::Stay`](crate::Finish::Stay).
        const STAY = 1 << 16;
        const DIAGONAL = 1 << 17;
        /// A move takes more than one tick even on a cell of cost 1.
        const MOVE_TIME = 1 << 18;
        /// Some cell costs more than 1.
        const COSTS = 1 << 19;
        /// `min_straight` or `max_straight`.
        const RUN_LIMITS = 1 << 20;
        /// A start or a target is on water. A trip on land sees water as wall, which needs no feature.
        const WATER = 1 << 21;
        /// Gates that need a key.
        const KEYS = 1 << 22;
        /// Places to collect in any order.
        const ITEMS = 1 << 23;
        /// Patrols that occupy the cells that they see.
        const SIGHT = 1 << 24;
        /// A target is [`Place::anywhere`], which lists no cells.
        const ANY_GOAL = 1 << 25;
        /// An agent without diagonal moves starts with a diagonal heading.
        const DIAGONAL_START = 1 << 26;
    }
}

/// Builds a constant [`Features`] set: `features!(STOPS | DWELL)`.
macro_rules! features {
    ($($name:ident)|+) => { Features::empty()$(.union(Features::$name))+ };
}
pub(crate) use features;

impl Features {
    pub const DYNAMIC: Self = features!(BLIZZARDS | PATROLS | GATES | TRAFFIC | SIGHT);
    /// The rules under which a detour can be the only way to change heading.
    pub const HEADING_CONSTRAINTS: Self =
        features!(TURN_RESTRICTIONS | BANNED_TURNS | BANNED_STRAIGHT | FIRST_MOVE | TARGET_HEADINGS);
    /// The rules under which the heading is part of the search state.
    pub const HEADING_DEPENDENT: Self = features!(HEADING_CONSTRAINTS | TURN_TIME | RUN_LIMITS);
    /// The rules that only change which cells are adjacent, and how long a move between them takes.
    pub const EDGE_WEIGHTS: Self = features!(DIAGONAL | MOVE_TIME | COSTS | WATER);
    /// The rules that only say where a trip starts, stops and ends.
    pub const WAYPOINTS: Self = features!(MULTIPLE_STARTS | STOPS | DWELL | MULTI_CELL_TARGETS | STAY);

    #[inline]
    pub fn is_subset_of(self, supported: Self) -> bool {
        supported.contains(self)
    }

    /// Returns the features of `trip` alone. Every field is named, so that a new one does not compile until it is here.
    pub fn from_trip(trip: &Trip) -> Self {
        let Trip { starts, stops, goal: _, items, depart: _, finish: _, agent } = trip;
        let Agent { wait, turn_ticks, turns, diagonal, straight_ticks, diagonal_ticks, min_straight, max_straight } =
            *agent;
        let mut features = Self::empty();
        features.set(Self::NO_WAIT, !wait);
        features.set(Self::TURN_TIME, turn_ticks > 0);
        features.set(Self::BANNED_STRAIGHT, !turns[Turn::Straight as usize]);
        features.set(Self::BANNED_TURNS, turns[Turn::Right as usize..].contains(&false));
        features.set(Self::DIAGONAL, diagonal != Diagonal::Never);
        let has_diagonal_start = starts.iter().any(|start| start.heading.is_some_and(Direction::is_diagonal));
        features.set(Self::DIAGONAL_START, diagonal == Diagonal::Never && has_diagonal_start);
        features.set(Self::MOVE_TIME, straight_ticks > 1 || diagonal != Diagonal::Never && diagonal_ticks > Some(1));
        features.set(Self::RUN_LIMITS, min_straight > 1 || max_straight.is_some());
        features.set(Self::ITEMS, !items.is_empty());
        features.set(Self::ANY_GOAL, trip.targets().any(Place::is_anywhere));
        features.set(Self::MULTIPLE_STARTS, starts.len() > 1);
        features
            .set(Self::FIRST_MOVE, starts.iter().any(|Start { cell: _, heading: _, first_move }| first_move.is_some()));
        features.set(Self::STOPS, !stops.is_empty());
        features.set(Self::DWELL, stops.iter().any(|Stop { place: _, dwell }| *dwell > 0));
        features.set(Self::MULTI_CELL_TARGETS, trip.targets().any(|target| target.single_cell().is_none()));
        features.set(Self::TARGET_HEADINGS, trip.targets().any(Place::is_heading_dependent));
        features
    }
}
