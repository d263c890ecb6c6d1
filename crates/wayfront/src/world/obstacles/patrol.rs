//! Obstacles that follow a fixed polyline.

use super::sight::Sight;
use crate::base::error::Error;
use crate::base::keyword::keyword_enum;
use crate::base::tick::Tick;
use crate::grid::cell::Cell;
use crate::grid::direction::Direction;
use crate::model::place::Place;

keyword_enum! {
    /// What a patrol does after its last corner.
    #[derive(Default)]
    pub enum Repeat is "a way to repeat" {
        /// Continues to the first corner, and repeats.
        #[default]
        Loop = "loop",
        /// Returns through its corners in reverse order, and repeats.
        Bounce = "bounce",
        /// Stays there for ever.
        Park = "park",
        /// Disappears.
        Vanish = "vanish",
    }
}

/// A guard that walks straight from corner to corner, one cell per tick. The agent may not swap cells with it.
///
/// ```
/// use wayfront::{Patrol, Repeat, World};
///
/// let mut world = World::new(5, 1)?;
/// world.add_patrol(Patrol::through([(0, 0)]).corner((4, 0), 3).repeat(Repeat::Bounce).named("guard"))?;
/// assert_eq!(world.hazard_at((4, 0), 7).unwrap().to_string(), r#"patrol "guard""#);
/// # Ok::<(), wayfront::Error>(())
/// ```
#[derive(Clone, Debug, Default)]
pub struct Patrol {
    pub(super) name: Option<String>,
    pub(super) corners: Vec<Corner>,
    pub(super) repeat: Repeat,
    pub(super) offset: i64,
    pub(super) sight: Option<Sight>,
}

#[derive(Clone, Copy, Debug)]
pub(super) struct Corner {
    pub cell: Cell,
    pub dwell: Tick,
    pub facing: Option<Direction>,
}

impl Patrol {
    /// Creates a patrol that is on the first of `corners` at tick 0, and loops.
    pub fn through(corners: impl IntoIterator<Item = impl Into<Cell>>) -> Self {
        corners.into_iter().fold(Self::default(), |patrol, cell| patrol.corner(cell, 0))
    }

    /// Adds a corner on which it stands for `dwell` extra ticks each time it passes.
    #[must_use]
    pub fn corner(mut self, cell: impl Into<Cell>, dwell: Tick) -> Self {
        self.corners.push(Corner { cell: cell.into(), dwell, facing: None });
        self
    }

    /// As [`corner`](Self::corner), for a place such as a letter of the map.
    ///
    /// # Errors
    /// Unless `place` is one cell.
    pub fn corner_at(self, place: &Place, dwell: Tick) -> Result<Self, Error> {
        let cell = place.single_cell().ok_or_else(|| {
            Error::new(format!("a patrol's corner is one cell, but this is {}", place.cells().len()))
                .help("give the corner a letter of its own, or write its [x, y]")
        })?;
        Ok(self.corner(cell, dwell))
    }

    /// Turns the patrol toward `direction` on the corner that was added last, until its next move or facing.
    #[must_use]
    pub fn facing(mut self, direction: Direction) -> Self {
        self.corners.last_mut().into_iter().for_each(|corner| corner.facing = Some(direction));
        self
    }

    /// Makes the patrol occupy every cell that it sees: within Euclidean distance `range`, within a cone of
    /// `angle_degrees` around its facing, and not behind a wall.
    ///
    /// ```
    /// use wayfront::{Direction, Patrol, World};
    ///
    /// let mut world = World::new(5, 5)?;
    /// let camera = Patrol::default().corner((2, 2), 3).facing(Direction::North).corner((2, 2), 3).facing(Direction::East);
    /// world.add_patrol(camera.sight(2.0, 90.0))?;
    /// assert!(world.hazard_at((2, 0), 2).is_some() && world.hazard_at((2, 0), 3).is_none());
    /// # Ok::<(), wayfront::Error>(())
    /// ```
    #[must_use]
    pub fn sight(self, range: f64, angle_degrees: f64) -> Self {
        Self { sight: Some(Sight { range, angle_degrees }), ..self }
    }

    /// Sets what it does after its last corner.
    #[must_use]
    pub fn repeat(self, repeat: Repeat) -> Self {
        Self { repeat, ..self }
    }

    /// Puts it, at tick `t`, where it would be at `t + offset`. If it does not repeat, a negative offset keeps it on
    /// its first corner for that much longer.
    #[must_use]
    pub fn offset(self, offset: i64) -> Self {
        Self { offset, ..self }
    }

    /// Names the patrol in messages and pictures.
    #[must_use]
    pub fn named(self, name: impl Into<String>) -> Self {
        Self { name: Some(name.into()), ..self }
    }
}
