//! Turn restrictions, including one-way cells.

use crate::grid::direction::{Direction, Directions};
use crate::grid::layout::GridLayout;
use crate::model::features::Features;
use crate::model::place::Place;

/// A turn restriction: the directions in which its cells may be left. A move must satisfy every one that applies.
///
/// ```
/// use wayfront::{Direction, Junction, World};
///
/// let mut world = World::new(3, 3)?;
/// // No left turn for an agent that drives east into the middle.
/// world.add_junction(Junction::new((1, 1), &[Direction::East, Direction::South]).arriving(Direction::East))?;
/// # Ok::<(), wayfront::Error>(())
/// ```
#[derive(Clone, Debug)]
#[cfg_attr(feature = "snapshot", derive(serde::Serialize, serde::Deserialize))]
pub struct Junction {
    pub(crate) place: Place,
    pub(crate) arriving: Option<Direction>,
    pub(crate) exits: Directions,
}

impl Junction {
    /// Restricts the moves from every cell of `place` to `exits`.
    pub fn new(place: impl Into<Place>, exits: &[Direction]) -> Self {
        Self { place: place.into(), arriving: None, exits: exits.iter().copied().collect() }
    }

    pub(super) fn apply(&self, layout: GridLayout, table: &mut TurnRestrictions) {
        for cell in self.place.cells() {
            table.restrict(layout.cell_count(), layout.cell_index(cell), self.arriving, self.exits);
        }
    }

    /// Applies the restriction only to an agent with `heading`.
    #[must_use]
    pub fn arriving(self, heading: Direction) -> Self {
        Self { arriving: Some(heading), ..self }
    }
}

/// The banned exits of each cell and heading. Every method takes a row-major cell index.
#[derive(Clone, Debug, Default)]
#[cfg_attr(feature = "snapshot", derive(serde::Serialize, serde::Deserialize))]
pub(crate) struct TurnRestrictions {
    /// By side heading. They are apart so that a 4-connected search reads 4 bytes per cell. Empty without restrictions.
    cardinal_bans: Vec<[u8; 4]>,
    /// By diagonal heading, and last for an agent with no heading.
    other_bans: Vec<[u8; 5]>,
    /// The exits that are banned anywhere.
    banned_exits: Directions,
    /// The exits that are banned anywhere for only some headings.
    heading_dependent_exits: Directions,
}

impl TurnRestrictions {
    pub fn restrict(&mut self, cell_count: usize, cell_index: usize, arriving: Option<Direction>, exits: Directions) {
        if self.cardinal_bans.is_empty() {
            (self.cardinal_bans, self.other_bans) = (vec![[0; 4]; cell_count], vec![[0; 5]; cell_count]);
        }
        let (banned, cardinal, other) =
            (Directions::ALL - exits, &mut self.cardinal_bans[cell_index], &mut self.other_bans[cell_index]);
        match arriving {
            None => cardinal.iter_mut().chain(other).for_each(|bans| *bans |= banned.bits()),
            Some(heading) => {
                *if heading.is_diagonal() {
                    &mut other[heading as usize % 4]
                } else {
                    &mut cardinal[heading as usize]
                } |= banned.bits();
                self.heading_dependent_exits |= banned;
            }
        }
        self.banned_exits |= banned;
    }

    pub fn is_empty(&self) -> bool {
        self.banned_exits.is_empty()
    }

    /// Returns the features that the restrictions add for an agent that moves in `directions`.
    pub fn features(&self, directions: Directions) -> Features {
        let mut features = Features::empty();
        features.set(Features::ONE_WAY_CELLS, !(self.banned_exits & directions).is_empty());
        features.set(Features::TURN_RESTRICTIONS, !(self.heading_dependent_exits & directions).is_empty());
        features
    }

    /// Iterates over the cells that have a restriction.
    pub fn list_cells(&self) -> impl Iterator<Item = usize> {
        let bans = self.cardinal_bans.iter().zip(&self.other_bans).enumerate();
        bans.filter(|&(_, bans)| bans != (&[0; 4], &[0; 5])).map(|(cell_index, _)| cell_index)
    }

    /// Returns whether any of `cell_indexes` has a restriction. The table must not be empty.
    pub fn has_any(&self, cell_indexes: std::ops::Range<usize>) -> bool {
        let union = |bans: &[u8]| bans.iter().fold(0, |union, bans| union | bans);
        union(self.cardinal_bans[cell_indexes.clone()].as_flattened())
            | union(self.other_bans[cell_indexes].as_flattened())
            != 0
    }

    /// Returns the exits that all restrictions together allow an agent with `heading`.
    #[inline]
    pub fn exits(&self, cell_index: usize, heading: Option<Direction>) -> Directions {
        let bans = match heading.map_or(8, |heading| heading as usize) {
            index @ 0..4 => self.cardinal_bans.get(cell_index).map(|bans| bans[index]),
            index => self.other_bans.get(cell_index).map(|bans| bans[index - 4]),
        };
        Directions::from_byte(!bans.unwrap_or(0))
    }
}
