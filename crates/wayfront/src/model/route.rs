//! A timed path.

use super::trip::Finish;
use crate::base::error::Error;
use crate::base::limits::check_tick;
use crate::base::tick::Tick;
use crate::grid::cell::Cell;

/// The agent enters `cell` at `tick`.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[cfg_attr(feature = "snapshot", derive(serde::Serialize, serde::Deserialize))]
pub struct Step {
    /// The tick of entry.
    pub tick: Tick,
    /// The cell entered.
    pub cell: Cell,
}

/// Where an agent is at every tick: the planner's answer, an input to [`check`](crate::check), or a traffic agent's
/// path.
///
/// It has one [`Step`] for each cell entered, the start included, so waiting appears as a gap in ticks.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
#[cfg_attr(feature = "snapshot", derive(serde::Serialize, serde::Deserialize))]
pub struct Route {
    pub(crate) steps: Vec<Step>,
    /// Never empty.
    pub(crate) legs: Vec<Tick>,
    pub(crate) finish: Finish,
    /// Whether it stays on its last cell as traffic or in a plan. Always `true` with [`Finish::Stay`].
    pub(crate) parks: bool,
    pub(crate) collected: Vec<Tick>,
}

impl Route {
    /// Builds a route without validating it. As traffic, it parks on its last cell.
    pub fn new(steps: Vec<Step>, arrival: Tick) -> Self {
        Self { steps, legs: vec![arrival], finish: Finish::Stay, parks: true, collected: Vec::new() }
    }

    /// Rebuilds a route from its [`steps`](Self::steps), [`legs`](Self::legs) and [`finish`](Self::finish).
    ///
    /// # Errors
    /// If there are no `legs`. Nothing else is verified.
    #[doc(hidden)]
    pub fn with_legs(steps: Vec<Step>, legs: Vec<Tick>, finish: Finish) -> Result<Self, Error> {
        if legs.is_empty() {
            Err(Error::new("the route has no arrival"))
        } else {
            Ok(Self { steps, legs, finish, parks: finish == Finish::Stay, collected: Vec::new() })
        }
    }

    /// Builds the route that is on the first of `cells` at tick 0, on the second at tick 1, and so on.
    ///
    /// ```
    /// let route = wayfront::Route::from_cells([(0, 0), (0, 0), (1, 0)]);
    /// assert_eq!((route.steps().len(), route.arrival()), (2, 2));
    /// ```
    pub fn from_cells(cells: impl IntoIterator<Item = impl Into<Cell>>) -> Self {
        let mut steps: Vec<Step> = (0..).zip(cells).map(|(tick, cell)| Step { tick, cell: cell.into() }).collect();
        steps.dedup_by_key(|step| step.cell);
        Self::parking(steps)
    }

    /// Returns the same route, `ticks` later.
    ///
    /// # Errors
    /// If `ticks` is past [`MAX_TICK`](crate::limits::MAX_TICK).
    pub fn delayed(mut self, ticks: Tick) -> Result<Self, Error> {
        check_tick("a delay", ticks)?;
        let all_ticks =
            self.steps.iter_mut().map(|step| &mut step.tick).chain(&mut self.legs).chain(&mut self.collected);
        all_ticks.for_each(|tick| *tick = tick.saturating_add(ticks));
        Ok(self)
    }

    /// Builds the route that arrives with its last step and parks there.
    pub(crate) fn parking(steps: Vec<Step>) -> Self {
        let arrival = steps.last().map_or(0, |step| step.tick);
        Self::new(steps, arrival)
    }

    /// Each cell entered, the start first.
    pub fn steps(&self) -> &[Step] {
        &self.steps
    }

    /// The tick at which each stop's visit begins, and last the arrival.
    pub fn legs(&self) -> &[Tick] {
        &self.legs
    }

    /// For each of the trip's [items](crate::Trip::collect), the tick at which it is first touched.
    pub fn collected(&self) -> &[Tick] {
        &self.collected
    }

    /// Sets [`collected`](Self::collected), for a route that is read back from its parts.
    #[doc(hidden)]
    #[must_use]
    pub fn with_collected(self, collected: Vec<Tick>) -> Self {
        Self { collected, ..self }
    }

    /// Returns the Euclidean length: 1 for each straight move, and the square root of 2 for each diagonal one.
    pub fn length(&self) -> f64 {
        let diagonal_count = self.count_diagonal_moves();
        (self.steps.len().saturating_sub(1) - diagonal_count) as f64 + diagonal_count as f64 * std::f64::consts::SQRT_2
    }

    pub(crate) fn count_diagonal_moves(&self) -> usize {
        self.steps
            .windows(2)
            .filter(|pair| (pair[0].cell.x != pair[1].cell.x) & (pair[0].cell.y != pair[1].cell.y))
            .count()
    }

    /// The tick at which the trip is over.
    pub fn arrival(&self) -> Tick {
        self.legs[self.legs.len() - 1]
    }

    /// Whether the agent stays on its last cell when the route is reserved, checked in a plan or written. It is `false`
    /// only if the trip stated [`Finish::Leave`], not if that was the default.
    pub fn parks(&self) -> bool {
        self.parks
    }

    /// Sets [`parks`](Self::parks) for a route that finishes with [`Finish::Leave`].
    #[doc(hidden)]
    #[must_use]
    pub fn with_parks(self, parks: bool) -> Self {
        Self { parks: parks || self.finish == Finish::Stay, ..self }
    }

    /// The goal behavior under which the arrival is the earliest.
    pub fn finish(&self) -> Finish {
        self.finish
    }

    /// Returns the agent's cell at `tick`, or `None` before it departs and after it leaves.
    pub fn cell_at(&self, tick: Tick) -> Option<Cell> {
        let index = self.steps.partition_point(|step| step.tick <= tick).checked_sub(1)?;
        (tick <= self.arrival() || self.finish == Finish::Stay).then(|| self.steps[index].cell)
    }
}
