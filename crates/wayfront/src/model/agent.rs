//! The motion model.

use crate::base::error::Error;
use crate::base::limits::{MAX_MOVE_TICKS, MAX_STRAIGHT_RUN, check_positive, check_tick};
use crate::base::tick::{NEVER, Tick};
use crate::grid::direction::{Diagonal, Direction, Directions, Turn};
use crate::grid::rect::Rect;

/// The motion model of an agent. By default it may wait, moves to a side neighbor in one tick, and makes any turn in no
/// time.
///
/// ```
/// use wayfront::{Agent, Diagonal, Planner, Trip, World};
///
/// let agent = Agent::default().diagonal(Diagonal::Always).straight_ticks(2).diagonal_ticks(3);
/// let route = Planner::new().solve(&World::new(4, 3)?, &Trip::new((0, 0), (3, 2)).agent(agent))?.found().unwrap();
/// assert_eq!(route.arrival(), 3 + 3 + 2);
/// # Ok::<(), wayfront::Error>(())
/// ```
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Agent {
    pub(crate) wait: bool,
    pub(crate) turn_ticks: Tick,
    /// Indexed by [`Turn`].
    pub(crate) turns: [bool; 4],
    pub(crate) diagonal: Diagonal,
    pub(crate) straight_ticks: Tick,
    /// `None` means `straight_ticks`.
    pub(crate) diagonal_ticks: Option<Tick>,
    pub(crate) min_straight: u32,
    pub(crate) max_straight: Option<u32>,
}

impl Default for Agent {
    fn default() -> Self {
        Self {
            wait: true,
            turn_ticks: 0,
            turns: [true; 4],
            diagonal: Diagonal::Never,
            straight_ticks: 1,
            diagonal_ticks: None,
            min_straight: 1,
            max_straight: None,
        }
    }
}

impl Agent {
    /// The durations of a straight and of a diagonal move under [`octile`](Self::octile). Their ratio is the square root
    /// of 2 to within 2e-9.
    pub const OCTILE_TICKS: (Tick, Tick) = (13_860, 19_601);

    /// Returns whether every turn is allowed and takes no time.
    #[inline]
    pub(crate) fn has_free_turns(&self) -> bool {
        self.turn_ticks == 0 && self.turns == [true; 4]
    }

    /// Returns the ticks that it takes to turn from `heading` toward `exit`.
    pub(crate) fn turn_duration(&self, heading: Direction, exit: Direction) -> Tick {
        let eighths = heading.eighths_to(exit) as u64;
        (eighths.min(8 - eighths) * self.turn_ticks).div_ceil(2)
    }

    /// Returns the ticks that a move toward `exit` takes on a cell of cost 1.
    #[inline]
    pub(crate) fn move_duration(&self, exit: Direction) -> Tick {
        self.diagonal_ticks.filter(|_| exit.is_diagonal()).unwrap_or(self.straight_ticks)
    }

    /// The directions in which the agent can move at all.
    pub(crate) fn directions(&self) -> Directions {
        if self.diagonal == Diagonal::Never { Directions::CARDINAL } else { Directions::ALL }
    }

    pub(crate) fn validate(&self) -> Result<(), Error> {
        check_tick("a turn time", self.turn_ticks)?;
        check_positive("straight_ticks", self.straight_ticks, MAX_MOVE_TICKS)?;
        check_positive("diagonal_ticks", self.diagonal_ticks.unwrap_or(1), MAX_MOVE_TICKS)?;
        let max_straight = self.max_straight.unwrap_or(MAX_STRAIGHT_RUN).into();
        check_positive("max_straight", max_straight, MAX_STRAIGHT_RUN.into())?;
        check_positive("min_straight", self.min_straight.into(), max_straight)
    }

    /// Sets whether the agent may wait. If `false`, it is stationary only to turn, to dwell, or after its arrival.
    #[must_use]
    pub fn wait(self, wait: bool) -> Self {
        Self { wait, ..self }
    }

    /// Sets the duration of a quarter turn, during which the agent occupies its cell.
    #[must_use]
    pub fn turn_ticks(self, turn_ticks: Tick) -> Self {
        Self { turn_ticks, ..self }
    }

    /// Restricts the agent to the `allowed` turns.
    #[must_use]
    pub fn turns(self, allowed: &[Turn]) -> Self {
        Self { turns: std::array::from_fn(|index| allowed.contains(&Turn::ALL[index])), ..self }
    }

    /// Sets which diagonal moves are allowed.
    #[must_use]
    pub fn diagonal(self, diagonal: Diagonal) -> Self {
        Self { diagonal, ..self }
    }

    /// Sets the duration of a horizontal or vertical move. The cost of the cell entered multiplies it.
    #[must_use]
    pub fn straight_ticks(self, straight_ticks: Tick) -> Self {
        Self { straight_ticks, ..self }
    }

    /// Sets the duration of a diagonal move, which by default is that of a straight one.
    #[must_use]
    pub fn diagonal_ticks(self, diagonal_ticks: Tick) -> Self {
        Self { diagonal_ticks: Some(diagonal_ticks), ..self }
    }

    /// Sets the fewest consecutive moves in one direction before the agent may turn or finish.
    #[must_use]
    pub fn min_straight(self, min_straight: u32) -> Self {
        Self { min_straight, ..self }
    }

    /// Sets the most consecutive moves in one direction.
    #[must_use]
    pub fn max_straight(self, max_straight: u32) -> Self {
        Self { max_straight: Some(max_straight), ..self }
    }

    /// Selects the octile metric of the MovingAI benchmarks: [`Diagonal::NoCornerCutting`] with [`Self::OCTILE_TICKS`].
    /// The earliest route is then the one of least [length](crate::Route::length).
    #[must_use]
    pub fn octile(self) -> Self {
        self.diagonal(Diagonal::NoCornerCutting)
            .straight_ticks(Self::OCTILE_TICKS.0)
            .diagonal_ticks(Self::OCTILE_TICKS.1)
    }

    /// Returns whether the agent may move diagonally at all.
    pub fn has_diagonal_moves(&self) -> bool {
        self.diagonal != Diagonal::Never
    }

    /// Returns whether the agent moves as [`octile`](Self::octile) sets.
    pub fn is_octile(&self) -> bool {
        self.octile() == *self
    }
}

/// A lower bound on an agent's travel time: its exact time on an empty map, without turns.
#[derive(Clone, Copy)]
pub(crate) struct Metric {
    /// The least ticks to advance by one cell along one axis.
    pub axis_ticks: Tick,
    /// The least ticks to advance by one cell along both.
    pub diagonal_ticks: Tick,
}

impl Metric {
    pub fn new(agent: &Agent) -> Self {
        let diagonal_ticks = if agent.has_diagonal_moves() { agent.move_duration(Direction::NorthEast) } else { NEVER };
        Self {
            axis_ticks: agent.straight_ticks.min(diagonal_ticks),
            diagonal_ticks: diagonal_ticks.min(2 * agent.straight_ticks),
        }
    }

    /// Returns the least ticks from a cell of `source` to a cell of `target`.
    #[inline(always)]
    pub fn min_duration(self, source: Rect, target: Rect) -> Tick {
        let (dx, dy) = source.gaps(target);
        self.axis_ticks * dx.abs_diff(dy) + self.diagonal_ticks * dx.min(dy)
    }
}
