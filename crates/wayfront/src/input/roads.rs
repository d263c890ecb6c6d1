//! A grid of junctions with turn rules.

use crate::grid::bit_grid::BitGrid;
use crate::grid::cell::Cell;
use crate::grid::direction::{Direction, Directions};
use crate::grid::layout::GridLayout;
use crate::model::place::Place;
use crate::model::trip::Start;
use crate::world::World;

/// The letter of each side, in the order of [`Direction`].
const SIDE_LETTERS: [char; 4] = ['U', 'R', 'D', 'L'];

/// A car maze as its file states it. `Display` writes it back as text.
///
/// ```
/// use wayfront::{Kind, Route, Scenario};
///
/// let Kind::Roads(roads) = Scenario::parse("R: LR, D: LD\n:, R!: UR")?.kind else { unreachable!() };
/// assert_eq!(roads.segments(&Route::from_cells([(0, 0), (1, 0), (1, 1)])), ["R00", "D01"]);
/// # Ok::<(), wayfront::Error>(())
/// ```
#[derive(Clone, Debug, PartialEq, Eq)]
#[cfg_attr(feature = "snapshot", derive(serde::Serialize, serde::Deserialize))]
pub struct RoadMap {
    pub(crate) layout: GridLayout,
    /// In row-major order.
    pub(crate) crossings: Vec<Crossing>,
}

/// One junction of a road map. A side is identified by the direction that it faces.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash, PartialOrd, Ord)]
#[cfg_attr(feature = "snapshot", derive(serde::Serialize, serde::Deserialize))]
pub(crate) struct Crossing {
    /// The sides with an arrowhead.
    pub exits: Directions,
    /// The exits marked `!`.
    pub goals: Directions,
    /// Four bits a side: the sides that it is paired with.
    pairs: u16,
}

impl Crossing {
    /// Pairs two different sides, both ways.
    pub fn join(&mut self, a: Direction, b: Direction) {
        self.pairs |= 1 << (4 * a as u8 + b as u8) | 1 << (4 * b as u8 + a as u8);
    }

    /// The sides that `side` is paired with.
    pub fn joined_to(self, side: Direction) -> Directions {
        Directions::from_byte((self.pairs >> (4 * side as u8)) as u8) & Directions::CARDINAL
    }

    /// Each pair, once.
    pub fn pairs(self) -> impl Iterator<Item = (Direction, Direction)> {
        let from = move |a| self.joined_to(a).iter().filter(move |&b| a < b).map(move |b| (a, b));
        Direction::CARDINAL.into_iter().flat_map(from)
    }

    /// The sides by which a car that arrives with `heading` may leave.
    pub fn exits_for(self, heading: Direction) -> Directions {
        self.joined_to(heading.opposite()) & self.exits
    }
}

impl RoadMap {
    pub(crate) fn crossing(&self, cell: Cell) -> Crossing {
        self.crossings[self.layout.cell_index(cell)]
    }

    /// Returns a start for each side that faces off the map, is in a pair and is not a goal.
    pub(crate) fn list_entrances(&self) -> Vec<Start> {
        let GridLayout { width, height } = self.layout;
        let rows = (0..width).flat_map(|x| [(x, 0, Direction::North), (x, height - 1, Direction::South)]);
        let columns = (0..height).flat_map(|y| [(0, y, Direction::West), (width - 1, y, Direction::East)]);
        let make_start = |(x, y, side): (u32, u32, Direction)| {
            let crossing = self.crossing(Cell::new(x, y));
            let is_entrance = !crossing.joined_to(side).is_empty() && !crossing.goals.contains(side);
            is_entrance.then(|| Start { heading: Some(side.opposite()), ..Start::at((x, y)) })
        };
        rows.chain(columns).filter_map(make_start).collect()
    }

    /// Returns each `!` junction, with the headings from which that exit may be taken.
    pub(crate) fn find_goal(&self) -> Place {
        let width = self.layout.width;
        let marked = (0..).zip(&self.crossings).filter(|(_, crossing)| !crossing.goals.is_empty());
        let make_target = |(index, crossing): (u32, &Crossing)| {
            let headings = Directions::from_fn(|heading| !(crossing.exits_for(heading) & crossing.goals).is_empty());
            (Cell::new(index % width, index / width), headings)
        };
        Place::from_targets(marked.map(make_target).collect())
    }

    pub(crate) fn build_world(&self) -> World {
        let mut world = World::from_floor(BitGrid::from_fn(self.layout, |_| true));
        for (index, crossing) in self.crossings.iter().enumerate() {
            world.restrict_turns(index, None, crossing.exits);
            for heading in Direction::CARDINAL {
                world.restrict_turns(index, Some(heading), crossing.exits_for(heading));
            }
        }
        world
    }
}

pub(super) fn get_side_letter(side: Direction) -> char {
    SIDE_LETTERS[side as usize]
}

/// Returns the side that `letter` stands for, in either case.
#[inline]
pub(super) fn parse_side_letter(letter: u8) -> Option<Direction> {
    const SIDES: [Option<Direction>; 256] = {
        let (mut sides, mut index) = ([None; 256], 0);
        while index < SIDE_LETTERS.len() {
            sides[SIDE_LETTERS[index] as usize] = Some(Direction::CARDINAL[index]);
            sides[SIDE_LETTERS[index].to_ascii_lowercase() as usize] = Some(Direction::CARDINAL[index]);
            index += 1;
        }
        sides
    };
    SIDES[usize::from(letter)]
}
