//! A single-agent query.

use super::agent::Agent;
use super::place::Place;
use crate::base::error::Error;
use crate::base::keyword::keyword_enum;
use crate::base::limits::{MAX_NAMED_CELLS, MAX_STOPS, check_count, check_positive};
use crate::base::tick::Tick;
use crate::grid::cell::Cell;
use crate::grid::direction::Direction;

/// A single-agent query: starts, ordered waypoints (stops), a goal and a motion model.
///
/// ```
/// use wayfront::{Agent, Direction, Planner, Trip, World};
///
/// let world = World::new(4, 3)?;
/// let trip = Trip::new((0, 0), (0, 2))
///     .heading(Direction::East)
///     .dwell_at((3, 0), 5)
///     .agent(Agent::default().turn_ticks(1));
/// let route = Planner::new().solve(&world, &trip)?.found().unwrap();
/// assert_eq!(route.legs(), [3, 15]);
/// # Ok::<(), wayfront::Error>(())
/// ```
#[derive(Clone, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub struct Trip {
    /// The alternative start states. The search takes the best.
    pub starts: Vec<Start>,
    /// The places to visit on the way, in order.
    pub stops: Vec<Stop>,
    /// The target of the last leg.
    pub goal: Place,
    /// The places to touch, in any order and independently of the stops, before the trip ends.
    pub items: Vec<Place>,
    /// The tick at which the agent is on its start.
    pub depart: Tick,
    /// The behavior at the goal. `None` means [`Finish::Stay`] among traffic and [`Finish::Leave`] elsewhere.
    pub finish: Option<Finish>,
    /// The motion model.
    pub agent: Agent,
}

/// A start state of a trip.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
#[non_exhaustive]
pub struct Start {
    /// The agent's cell at departure.
    pub cell: Cell,
    /// The initial heading. With `None`, the first move is not a turn.
    pub heading: Option<Direction>,
    /// The required direction of the first move, if any.
    pub first_move: Option<Direction>,
}

/// A waypoint.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Stop {
    /// The target set.
    pub place: Place,
    /// The service time: the agent stays on the stop for `dwell` ticks, and turns only afterwards.
    pub dwell: Tick,
}

keyword_enum! {
    /// The behavior at the goal.
    pub enum Finish is "a way to finish" {
        /// Disappear at the target: the trip ends on entering the goal.
        Leave = "leave",
        /// Stay at the target: the trip ends at the first tick from which the agent can remain on the goal for ever.
        Stay = "stay",
    }
}

impl Trip {
    /// Builds a trip from any cell of `start` to any cell of `goal`, at tick 0.
    pub fn new(start: impl Into<Place>, goal: impl Into<Place>) -> Self {
        Self { starts: start.into().cells().map(Start::at).collect(), goal: goal.into(), ..Self::default() }
    }

    /// Sets the heading at every start.
    #[must_use]
    pub fn heading(mut self, heading: Direction) -> Self {
        self.starts.iter_mut().for_each(|start| start.heading = Some(heading));
        self
    }

    /// Adds a stop that only has to be touched.
    #[must_use]
    pub fn via(self, place: impl Into<Place>) -> Self {
        self.dwell_at(place, 0)
    }

    /// Adds a stop at which the agent stands for `dwell` ticks.
    #[must_use]
    pub fn dwell_at(mut self, place: impl Into<Place>, dwell: Tick) -> Self {
        self.stops.push(Stop { place: place.into(), dwell });
        self
    }

    /// Adds an item: the agent must touch one cell of `place` at any point before it finishes.
    ///
    /// ```
    /// use wayfront::{Place, Planner, Trip, World};
    ///
    /// let trip = Trip::new((2, 0), Place::anywhere()).collect((6, 0)).collect((1, 0));
    /// let route = Planner::new().solve(&World::new(7, 1)?, &trip)?.found().unwrap();
    /// assert_eq!(route.collected(), [6, 1]);
    /// # Ok::<(), wayfront::Error>(())
    /// ```
    #[must_use]
    pub fn collect(mut self, place: impl Into<Place>) -> Self {
        self.items.push(place.into());
        self
    }

    /// Sets the tick of departure.
    #[must_use]
    pub fn depart(self, depart: Tick) -> Self {
        Self { depart, ..self }
    }

    /// Sets the behavior at the goal.
    #[must_use]
    pub fn finish(self, finish: Finish) -> Self {
        Self { finish: Some(finish), ..self }
    }

    /// Sets the motion model.
    #[must_use]
    pub fn agent(self, agent: Agent) -> Self {
        Self { agent, ..self }
    }

    /// Alternates between goal and start for `count` legs: 3 is there, back, and there again. An even number ends at the start.
    ///
    /// # Errors
    /// If `count` is 0, or more than 1 on a trip that has stops, or passes a [limit](crate::limits).
    pub fn trips(mut self, count: usize) -> Result<Self, Error> {
        check_positive("trips", count as u64, MAX_STOPS as u64 + 1)?;
        if count > 1 && !self.stops.is_empty() {
            let help = "list every place as a stop instead, the goal and the start among them";
            return Err(Error::new("several trips cannot be combined with stops").help(help));
        }
        let repeated = (count - 1) * self.goal.cells().len().max(self.starts.len());
        check_count("cells of starts and goals, counted for each trip,", repeated, MAX_NAMED_CELLS)?;
        let mut other_end: Place = self.starts.iter().map(|start| start.cell).collect();
        for _ in 1..count {
            self.stops.push(Stop { place: self.goal.clone(), dwell: 0 });
            std::mem::swap(&mut self.goal, &mut other_end);
        }
        Ok(self)
    }

    /// Returns the target of `leg`: a stop, or the goal for the last leg.
    pub(crate) fn target(&self, leg: usize) -> &Place {
        self.stops.get(leg).map_or(&self.goal, |stop| &stop.place)
    }

    /// Iterates over the target of each leg.
    pub(crate) fn targets(&self) -> impl Iterator<Item = &Place> + Clone {
        self.stops.iter().map(|stop| &stop.place).chain([&self.goal])
    }

    /// Returns the dwell at the end of `leg`.
    pub(crate) fn dwell(&self, leg: usize) -> Tick {
        self.stops.get(leg).map_or(0, |stop| stop.dwell)
    }

    /// Returns the name of the target of `leg` in messages.
    pub(crate) fn describe_target(&self, leg: usize) -> String {
        let role = if leg < self.stops.len() { format!("stop {}", leg + 1) } else { "the goal".to_owned() };
        format!("{role} {}", self.target(leg))
    }
}

impl Start {
    /// Returns a start on `cell` with no heading.
    pub fn at(cell: impl Into<Cell>) -> Self {
        Self { cell: cell.into(), heading: None, first_move: None }
    }
}
