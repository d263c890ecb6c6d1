//! Directions, turns and direction sets.

use std::ops::{BitAnd, BitOr, BitOrAssign, Sub};

use crate::base::keyword::keyword_enum;

keyword_enum! {
    /// The direction of a move or a heading.
    pub enum Direction is "a direction" {
        /// Up: toward row 0.
        North = "north" | "N" | "up",
        /// Right.
        East = "east" | "E" | "right",
        /// Down.
        South = "south" | "S" | "down",
        /// Left: toward column 0.
        West = "west" | "W" | "left",
        /// Up and right.
        NorthEast = "northeast" | "NE",
        /// Down and right.
        SouthEast = "southeast" | "SE",
        /// Down and left.
        SouthWest = "southwest" | "SW",
        /// Up and left.
        NorthWest = "northwest" | "NW",
    }
}

keyword_enum! {
    /// The direction of a move relative to the previous heading.
    pub enum Turn is "a turn" {
        /// No turn.
        Straight = "straight",
        /// One to three eighths, clockwise.
        Right = "right",
        /// Four eighths.
        Back = "back",
        /// One to three eighths, anticlockwise.
        Left = "left",
    }
}

keyword_enum! {
    /// Which diagonal moves an agent may make. The *corners* of a diagonal move are the two cells beside it.
    #[derive(Default)]
    pub enum Diagonal is "a diagonal mode" {
        /// None: the grid is 4-connected.
        #[default]
        Never = "never",
        /// Those whose corners are both floor.
        NoCornerCutting = "no-corner-cutting",
        /// Those with at least one corner that is floor.
        CornerCutting = "corner-cutting",
        /// All, even between two walls.
        Always = "always",
    }
}

impl Diagonal {
    /// The number of corners that must be floor. It is more than 2 if no diagonal move is allowed.
    #[inline]
    pub(crate) fn required_corner_count(self) -> u8 {
        3 - self as u8
    }
}

// The side directions have indexes 0 to 3, so that a 4-connected table has four entries. Index `4 + i` lies between
// `i` and the next side direction.
impl Direction {
    /// The four side directions, clockwise from north.
    pub const CARDINAL: [Self; 4] = [Self::North, Self::East, Self::South, Self::West];

    /// Returns the direction whose index is `index % 8`.
    #[inline]
    pub(crate) const fn from_index(index: usize) -> Self {
        match index % 8 {
            0 => Self::North,
            1 => Self::East,
            2 => Self::South,
            3 => Self::West,
            4 => Self::NorthEast,
            5 => Self::SouthEast,
            6 => Self::SouthWest,
            _ => Self::NorthWest,
        }
    }

    /// Returns whether a move in this direction changes both coordinates.
    #[inline]
    pub const fn is_diagonal(self) -> bool {
        self as u8 >= 4
    }

    /// The change in `x` and in `y` of one move.
    #[inline]
    pub const fn offset(self) -> (i32, i32) {
        [(0, -1), (1, 0), (0, 1), (-1, 0), (1, -1), (1, 1), (-1, 1), (-1, -1)][self as usize]
    }

    /// The two side directions that a diagonal direction combines, clockwise.
    #[inline]
    pub(crate) const fn components(self) -> [Self; 2] {
        [Self::from_index(self as usize % 4), Self::from_index((self as usize + 1) % 4)]
    }

    /// Returns the direction after as many clockwise quarters as the index of `turn`.
    #[inline]
    pub(crate) const fn turned(self, turn: Turn) -> Self {
        Self::from_index(self as usize & 4 | (self as usize + turn as usize) & 3)
    }

    /// Returns the direction after `eighths` of a circle, clockwise.
    #[inline]
    pub(crate) const fn rotated(self, eighths: usize) -> Self {
        let angle = Self::North.eighths_to(self) + eighths;
        Self::from_index(angle % 2 * 4 + angle / 2 % 4)
    }

    #[inline]
    pub(crate) const fn opposite(self) -> Self {
        Self::from_index(self as usize ^ 2)
    }

    /// Returns the clockwise angle to `next`, in eighths of a circle from 0 to 7.
    #[inline]
    pub(crate) const fn eighths_to(self, next: Self) -> usize {
        const EIGHTHS: [usize; 8] = [0, 2, 4, 6, 1, 3, 5, 7];
        (8 + EIGHTHS[next as usize] - EIGHTHS[self as usize]) % 8
    }

    #[inline]
    pub(crate) const fn turn_to(self, next: Self) -> Turn {
        match self.eighths_to(next) {
            0 => Turn::Straight,
            1..4 => Turn::Right,
            4 => Turn::Back,
            _ => Turn::Left,
        }
    }
}

/// A bit set of directions.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash, PartialOrd, Ord)]
#[cfg_attr(feature = "snapshot", derive(serde::Serialize, serde::Deserialize))]
pub(crate) struct Directions(u8);

impl Directions {
    pub const NONE: Self = Self(0);
    pub const CARDINAL: Self = Self(0x0f);
    pub const ALL: Self = Self(0xff);

    /// Builds the set from one bit per direction.
    #[inline]
    pub const fn from_byte(bits: u8) -> Self {
        Self(bits)
    }

    /// Builds the set of the side directions that satisfy `predicate`.
    #[inline]
    pub fn from_fn(mut predicate: impl FnMut(Direction) -> bool) -> Self {
        use Direction::*;
        Self(
            u8::from(predicate(North))
                | u8::from(predicate(East)) << 1
                | u8::from(predicate(South)) << 2
                | u8::from(predicate(West)) << 3,
        )
    }

    #[inline]
    pub const fn bits(self) -> u8 {
        self.0
    }

    #[inline]
    pub const fn contains(self, direction: Direction) -> bool {
        self.0 >> direction as u8 & 1 == 1
    }

    #[inline]
    pub const fn is_empty(self) -> bool {
        self.0 == 0
    }

    #[inline]
    pub const fn len(self) -> usize {
        // A table of nibbles, since the baseline x86 target has no instruction to count bits.
        const COUNTS: u64 = 0x4332_3221_3221_2110;
        ((COUNTS >> (4 * (self.0 & 15)) & 7) + (COUNTS >> (4 * (self.0 >> 4)) & 7)) as usize
    }

    #[inline]
    pub fn first(self) -> Option<Direction> {
        (!self.is_empty()).then(|| Direction::from_index(self.0.trailing_zeros() as usize))
    }

    #[inline]
    pub fn iter(mut self) -> impl Iterator<Item = Direction> + Clone {
        std::iter::from_fn(move || self.first().inspect(|_| self.0 &= self.0 - 1))
    }

    /// Iterates in the cyclic order of the indexes, starting at `first`. For side directions that is clockwise.
    #[inline]
    pub fn iter_from(self, first: Direction) -> impl Iterator<Item = Direction> {
        let rotated = Self(self.0.rotate_right(first as u32));
        rotated.iter().map(move |direction| Direction::from_index(direction as usize + first as usize))
    }

    /// Iterates in the same order, ending at `last`.
    #[inline]
    pub fn iter_until(self, last: Direction) -> impl Iterator<Item = Direction> {
        self.iter_from(Direction::from_index(last as usize + 1))
    }
}

impl From<Direction> for Directions {
    #[inline]
    fn from(direction: Direction) -> Self {
        Self(1 << direction as u8)
    }
}

impl FromIterator<Direction> for Directions {
    fn from_iter<I: IntoIterator<Item = Direction>>(directions: I) -> Self {
        directions.into_iter().fold(Self::NONE, |set, direction| set | direction.into())
    }
}

impl BitOr for Directions {
    type Output = Self;

    #[inline]
    fn bitor(self, other: Self) -> Self {
        Self(self.0 | other.0)
    }
}

impl BitOrAssign for Directions {
    #[inline]
    fn bitor_assign(&mut self, other: Self) {
        self.0 |= other.0;
    }
}

impl BitAnd for Directions {
    type Output = Self;

    #[inline]
    fn bitand(self, other: Self) -> Self {
        Self(self.0 & other.0)
    }
}

impl Sub for Directions {
    type Output = Self;

    #[inline]
    fn sub(self, other: Self) -> Self {
        Self(self.0 & !other.0)
    }
}
