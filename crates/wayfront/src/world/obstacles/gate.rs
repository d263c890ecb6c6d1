//! Cells that open and close: doors, lasers, traffic lights.

use crate::base::error::Error;
use crate::base::limits::check_tick;
use crate::base::tick::{NEVER, Tick};
use crate::model::place::Place;
use crate::world::occupancy::schedule::{Cycle, Schedule};

/// Cells that are open only when every one of their conditions allows it.
///
/// ```
/// use wayfront::{Gate, Planner, Trip, World};
///
/// let mut world = World::new(3, 1)?;
/// world.add_gate(Gate::at((1, 0)).opens(30).pattern("###..").named("laser"))?;
/// let route = Planner::new().solve(&world, &Trip::new((0, 0), (2, 0)))?.found().unwrap();
/// assert_eq!(route.arrival(), 34);
/// # Ok::<(), wayfront::Error>(())
/// ```
#[derive(Clone, Debug)]
#[cfg_attr(feature = "snapshot", derive(serde::Serialize, serde::Deserialize))]
pub struct Gate {
    pub(crate) name: Option<String>,
    pub(crate) place: Place,
    pub(crate) key: Option<Place>,
    pattern: Option<String>,
    opens: Option<Tick>,
    closes: Option<Tick>,
    closed: Vec<(Tick, Tick)>,
}

impl Gate {
    /// Creates a gate on every cell of `place`. It needs at least one condition.
    pub fn at(place: impl Into<Place>) -> Self {
        Self {
            name: None,
            place: place.into(),
            key: None,
            pattern: None,
            opens: None,
            closes: None,
            closed: Vec::new(),
        }
    }

    /// Repeats `pattern` from tick 0, one character per tick: `#` is closed and `.` is open.
    #[must_use]
    pub fn pattern(self, pattern: impl Into<String>) -> Self {
        Self { pattern: Some(pattern.into()), ..self }
    }

    /// Closes the gate before `tick`.
    #[must_use]
    pub fn opens(self, tick: Tick) -> Self {
        Self { opens: Some(tick), ..self }
    }

    /// Closes the gate from `tick` on.
    #[must_use]
    pub fn closes(self, tick: Tick) -> Self {
        Self { closes: Some(tick), ..self }
    }

    /// Closes the gate from `first` to `last`, both included. It may be called many times.
    #[must_use]
    pub fn closed(mut self, first: Tick, last: Tick) -> Self {
        self.closed.push((first, last));
        self
    }

    /// Locks the gate: an agent can enter it only after it has been on a cell of `place`.
    #[must_use]
    pub fn key(self, place: impl Into<Place>) -> Self {
        Self { key: Some(place.into()), ..self }
    }

    /// Names the gate in messages and pictures.
    #[must_use]
    pub fn named(self, name: impl Into<String>) -> Self {
        Self { name: Some(name.into()), ..self }
    }

    /// Returns whether any condition depends on the tick.
    pub(crate) fn is_timed(&self) -> bool {
        self.pattern.is_some() || self.opens.or(self.closes).is_some() || !self.closed.is_empty()
    }

    /// The cells of the gate and of its key.
    pub(crate) fn cell_count(&self) -> usize {
        self.key.iter().chain([&self.place]).map(|place| place.cells().len()).sum()
    }

    pub(crate) fn validate(&self) -> Result<(), Error> {
        if !self.is_timed() && self.key.is_none() {
            return Err(Error::new("the gate has no condition, so it would always be open")
                .help("set `pattern`, `opens`, `closes`, `closed` or `key`"));
        }
        let help = "write # for a closed tick and . for an open one, such as \"###..\"";
        if let Some(pattern) = &self.pattern {
            if pattern.is_empty() {
                return Err(Error::new("the gate's pattern is empty").help(help));
            }
            if let Some(invalid) = pattern.chars().find(|c| !matches!(c, '#' | '.')) {
                return Err(Error::new(format!("{invalid:?} has no meaning in a gate's pattern")).help(help));
            }
        }
        if let Some((first, last)) = self.closed.iter().find(|(first, last)| first > last) {
            let cause = format!("the range [{first}, {last}] ends before it begins");
            return Err(Error::new(cause).help(format!("write [{last}, {first}]")));
        }
        let ends = self.closed.iter().map(|&(_, last)| last);
        ends.chain(self.closes).chain(self.opens).try_for_each(|tick| check_tick("a gate's tick", tick))
    }

    #[cfg(feature = "draw-vector")]
    pub(crate) fn is_closed(&self, tick: Tick) -> bool {
        self.opens.is_some_and(|opens| tick < opens)
            || self.closes.is_some_and(|closes| tick >= closes)
            || self.closed.iter().any(|&(first, last)| (first..=last).contains(&tick))
            || self
                .pattern
                .as_ref()
                .is_some_and(|ticks| ticks.as_bytes()[(tick % ticks.len() as Tick) as usize] == b'#')
    }

    /// Returns the schedules of the closed ticks: one for the one-off ranges, and one for the pattern.
    pub(crate) fn list_schedules(&self) -> impl Iterator<Item = Schedule> + use<> {
        let mut one_off_ranges = self.closed.clone();
        one_off_ranges.extend(self.opens.and_then(|opens| opens.checked_sub(1)).map(|last| (0, last)));
        one_off_ranges.extend(self.closes.map(|first| (first, NEVER)));
        let pattern = self.pattern.as_deref().unwrap_or(".");
        let phases = pattern.match_indices('#').map(|(phase, _)| (phase as Tick, phase as Tick)).collect();
        let cycle = Cycle { period: pattern.len() as Tick, offset: 0 };
        [Schedule::from_ranges(one_off_ranges, None), Schedule::from_ranges(phases, Some(cycle))].into_iter().flatten()
    }
}
