//! Target sets.

use crate::grid::cell::Cell;
use crate::grid::direction::{Direction, Directions};
use crate::grid::rect::Rect;

/// A target set: one or more cells, each with the headings that match there. Reaching any one of them suffices.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
#[cfg_attr(feature = "snapshot", derive(serde::Serialize, serde::Deserialize))]
pub struct Place {
    /// Sorted by cell, without duplicates.
    targets: Vec<(Cell, Directions)>,
    bounding_box: Rect,
    letter: Option<char>,
    is_anywhere: bool,
}

impl Place {
    /// Returns the place that matches `cell` only when it is entered with one of `headings`.
    pub fn entered(cell: impl Into<Cell>, headings: &[Direction]) -> Self {
        Self::from_targets(vec![(cell.into(), headings.iter().copied().collect())])
    }

    /// Returns the goal that every floor cell matches. It lists no [`cells`](Self::cells).
    pub fn anywhere() -> Self {
        let bounding_box = Rect { min: Cell::new(0, 0), max: Cell::new(u32::MAX, u32::MAX) };
        Self { bounding_box, is_anywhere: true, ..Self::default() }
    }

    /// Returns whether this is [`anywhere`](Self::anywhere).
    pub fn is_anywhere(&self) -> bool {
        self.is_anywhere
    }

    /// Returns the union of `places`.
    pub fn any_of(places: impl IntoIterator<Item = Self>) -> Self {
        let mut places: Vec<Self> = places.into_iter().collect();
        match places.len() {
            1 => places.remove(0),
            _ if places.iter().any(Self::is_anywhere) => Self::anywhere(),
            _ => Self::from_targets(places.into_iter().flat_map(|place| place.targets).collect()),
        }
    }

    /// Iterates over the cells, by column and then by row.
    pub fn cells(&self) -> impl ExactSizeIterator<Item = Cell> + Clone + '_ {
        self.targets.iter().map(|&(cell, _)| cell)
    }

    pub(crate) fn from_targets(mut targets: Vec<(Cell, Directions)>) -> Self {
        targets.sort_unstable_by_key(|&(cell, _)| cell);
        targets.dedup_by(|next, previous| {
            if next.0 == previous.0 {
                previous.1 |= next.1;
            }
            next.0 == previous.0
        });
        Self { bounding_box: Rect::bounding_box(targets.iter().map(|&(cell, _)| cell)), targets, ..Self::default() }
    }

    /// Returns the part of the place whose cells satisfy `predicate`.
    pub(crate) fn filter_cells(&self, predicate: impl Fn(Cell) -> bool) -> Self {
        if self.cells().all(&predicate) {
            return self.clone();
        }
        Self::from_targets(self.targets.iter().copied().filter(|&(cell, _)| predicate(cell)).collect())
    }

    pub(crate) fn with_letter(self, letter: char) -> Self {
        Self { letter: Some(letter), ..self }
    }

    #[inline]
    pub(crate) fn contains(&self, cell: Cell) -> bool {
        self.matches(cell, Directions::ALL)
    }

    /// Returns whether both places list the same cells, whatever their letters and headings.
    pub(crate) fn has_same_cells(&self, other: &Self) -> bool {
        self.cells().eq(other.cells())
    }

    pub(crate) fn is_empty(&self) -> bool {
        self.targets.is_empty() && !self.is_anywhere
    }

    pub(crate) fn bounding_box(&self) -> Rect {
        self.bounding_box
    }

    pub(crate) fn single_cell(&self) -> Option<Cell> {
        (self.targets.len() == 1).then_some(self.bounding_box.min)
    }

    pub(crate) fn is_heading_dependent(&self) -> bool {
        self.targets.iter().any(|&(_, headings)| headings != Directions::ALL)
    }

    /// Returns the headings that match on `cell`: none if it is not in the place.
    #[inline]
    pub(crate) fn headings_at(&self, cell: Cell) -> Directions {
        if !self.bounding_box.contains(cell) {
            return Directions::NONE;
        }
        let elsewhere = if self.is_anywhere { Directions::ALL } else { Directions::NONE };
        self.targets.binary_search_by_key(&cell, |&(cell, _)| cell).map_or(elsewhere, |index| self.targets[index].1)
    }

    /// Returns whether `cell` matches with any of `headings`.
    #[inline]
    pub(crate) fn matches(&self, cell: Cell, headings: Directions) -> bool {
        !(self.headings_at(cell) & headings).is_empty()
    }
}

impl From<Cell> for Place {
    fn from(cell: Cell) -> Self {
        Self { targets: vec![(cell, Directions::ALL)], bounding_box: Rect::from_cell(cell), ..Self::default() }
    }
}

impl From<(u32, u32)> for Place {
    fn from(cell: (u32, u32)) -> Self {
        Cell::from(cell).into()
    }
}

impl<C: Into<Cell>> FromIterator<C> for Place {
    fn from_iter<I: IntoIterator<Item = C>>(cells: I) -> Self {
        Self::from_targets(cells.into_iter().map(|cell| (cell.into(), Directions::ALL)).collect())
    }
}

impl std::fmt::Display for Place {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        match (self.letter, &self.targets[..]) {
            (Some(letter), [(cell, _)]) => write!(f, "{letter} {cell}"),
            (Some(letter), _) => write!(f, "{letter}"),
            (None, []) if self.is_anywhere => write!(f, "\"any\""),
            (None, []) => write!(f, "nowhere"),
            (None, [(cell, _)]) => write!(f, "{cell}"),
            (None, [(cell, _), rest @ ..]) => write!(f, "{cell} (or {} more)", rest.len()),
        }
    }
}
