//! A road network built by randomized depth-first search, with each segment's distance from the entrance.
//!
//! Invariant: no change shortens the distance of an existing segment. That can be tested at the junctions that the
//! change touches, in constant time, so distances never need a search.

use crate::base::rng::SeededRng;
use crate::grid::cell::Cell;
use crate::grid::direction::{Direction, Directions};
use crate::grid::layout::GridLayout;
use crate::input::RoadMap;
use crate::input::roads::Crossing;

/// The distance of a segment that does not exist.
const ABSENT: u32 = u32::MAX;

/// A side of a junction.
pub(super) type Side = (Cell, Direction);

/// A junction, with the distances of its segments.
#[derive(Clone, Copy)]
struct Node {
    /// The distance of the incoming segment, by side.
    entering: [u32; 4],
    /// The distance of the outgoing segment, by side.
    leaving: [u32; 4],
    /// The sides that an allowed turn connects to, by side.
    joined: [Directions; 4],
}

impl Node {
    const EMPTY: Self = Self { entering: [ABSENT; 4], leaving: [ABSENT; 4], joined: [Directions::NONE; 4] };

    fn with_pair(mut self, one: Direction, other: Direction) -> Self {
        self.joined[one as usize] |= other.into();
        self.joined[other as usize] |= one.into();
        self
    }

    fn exits(&self) -> Directions {
        Directions::from_fn(|side| self.leaving[side as usize] != ABSENT)
    }

    /// Returns the sides that connect to `exit` and have a smaller distance.
    fn list_predecessors(&self, exit: Direction) -> Directions {
        let is_predecessor = |side: Direction| self.entering[side as usize] < self.leaving[exit as usize];
        self.joined[exit as usize] & Directions::from_fn(is_predecessor)
    }

    /// Returns whether every exit's distance is correct and, unless `allows_ties`, has one predecessor.
    fn is_consistent(&self, allows_ties: bool) -> bool {
        self.exits().iter().all(|exit| {
            let predecessors = self.list_predecessors(exit);
            let is_shortest = |side: Direction| self.entering[side as usize] + 1 == self.leaving[exit as usize];
            predecessors.len() == 1 || allows_ties && predecessors.iter().all(is_shortest)
        })
    }
}

pub(super) struct RoadNetwork {
    layout: GridLayout,
    nodes: Vec<Node>,
    entrance: Side,
}

/// The end of a route: the car enters by `side` and leaves the map by `exit`.
#[derive(Clone, Copy)]
pub(super) struct Goal {
    side: Side,
    exit: Direction,
}

impl RoadNetwork {
    pub fn new(layout: GridLayout, entrance: Side) -> Self {
        Self { layout, nodes: vec![Node::EMPTY; layout.cell_count()], entrance }
    }

    fn get_node(&self, cell: Cell) -> &Node {
        &self.nodes[self.layout.cell_index(cell)]
    }

    /// Adds the segment that leaves `cell` by `exit` after entering by `from`, if the invariant allows it.
    fn extend(&mut self, (cell, from): Side, exit: Direction) -> Option<Side> {
        let next = cell.step(exit);
        if exit == from || !self.layout.contains(next) || self.get_node(cell).leaving[exit as usize] != ABSENT {
            return None;
        }
        let (mut source, mut target) = (self.get_node(cell).with_pair(from, exit), *self.get_node(next));
        let distance = source.entering[from as usize] + 1;
        (source.leaving[exit as usize], target.entering[exit.opposite() as usize]) = (distance, distance);
        (source.is_consistent(false) && target.is_consistent(false)).then(|| {
            self.nodes[self.layout.cell_index(cell)] = source;
            self.nodes[self.layout.cell_index(next)] = target;
            (next, exit.opposite())
        })
    }

    /// Clears the network, replays the moves of `prefix`, and extends depth first until no segment can be added.
    pub fn regrow(&mut self, prefix: &[Direction], rng: &mut SeededRng) {
        self.nodes.fill(Node::EMPTY);
        self.nodes[self.layout.cell_index(self.entrance.0)].entering[self.entrance.1 as usize] = 0;
        let mut stack = vec![self.entrance];
        for &exit in prefix {
            stack.extend(self.extend(stack[stack.len() - 1], exit));
        }
        while let Some(side) = stack.pop() {
            if let Some(next) = shuffle_directions(rng).into_iter().find_map(|exit| self.extend(side, exit)) {
                stack.extend([side, next]);
            }
        }
    }

    /// Returns the border exit that is farthest from the entrance.
    pub fn find_farthest_goal(&self) -> Goal {
        let GridLayout { width, height } = self.layout;
        let columns = (0..width).flat_map(|x| [((x, 0), Direction::North), ((x, height - 1), Direction::South)]);
        let rows = (0..height).flat_map(|y| [((0, y), Direction::West), ((width - 1, y), Direction::East)]);
        let border_exits = columns.chain(rows).map(|(cell, exit)| (Cell::from(cell), exit));
        let goals = border_exits
            .filter(|&border_exit| border_exit != self.entrance)
            .flat_map(|(cell, exit)| Direction::CARDINAL.map(|side| Goal { side: (cell, side), exit }));
        let distance = |&Goal { side: (cell, side), .. }: &Goal| self.get_node(cell).entering[side as usize];
        goals.filter(|goal| distance(goal) != ABSENT).max_by_key(distance).expect("the entrance is on the edge")
    }

    /// Returns the moves of a shortest route to `goal`.
    pub fn reconstruct_path(&self, goal: Goal) -> Vec<Direction> {
        let previous = |&(cell, side): &Side| {
            let before = cell.step(side);
            Some((before, self.get_node(before).list_predecessors(side.opposite()).first()?))
        };
        let (mut moves, mut side) = (Vec::new(), goal.side);
        while side != self.entrance {
            moves.push(side.1.opposite());
            side = previous(&side).expect("every segment grew from another");
        }
        moves.reverse();
        moves
    }

    /// Adds turns that shorten no distance, so that they lead only to segments that were already reachable.
    pub fn add_decoys(&mut self, allows_ties: bool, rng: &mut SeededRng) {
        for node in &mut self.nodes {
            let exits = node.exits();
            for side in shuffle_directions(rng) {
                // Avoid dead ends, which reveal a wrong turn at once.
                let min_exit_count = 1 + rng.sample_below(2) as usize;
                for exit in shuffle_directions(rng).into_iter().filter(|&exit| exit != side) {
                    let has_too_few_exits = (node.joined[side as usize] & exits).len() < min_exit_count;
                    let is_drivable = node.entering[side as usize] != ABSENT && exits.contains(exit);
                    if has_too_few_exits && is_drivable && node.with_pair(side, exit).is_consistent(allows_ties) {
                        *node = node.with_pair(side, exit);
                    }
                }
            }
        }
    }

    /// Converts the network to a road map whose exit is the goal.
    pub fn into_road_map(self, Goal { side: (cell, from), exit }: Goal) -> RoadMap {
        let to_crossing = |node: &Node| {
            let mut crossing = Crossing::default();
            crossing.exits = node.exits();
            for side in Direction::CARDINAL {
                node.joined[side as usize].iter().for_each(|other| crossing.join(side, other));
            }
            crossing
        };
        let mut crossings: Vec<Crossing> = self.nodes.iter().map(to_crossing).collect();
        let last = &mut crossings[self.layout.cell_index(cell)];
        last.join(from, exit);
        (last.exits, last.goals) = (last.exits | exit.into(), exit.into());
        RoadMap { layout: self.layout, crossings }
    }
}

fn shuffle_directions(rng: &mut SeededRng) -> [Direction; 4] {
    let (mut directions, permutation) = (Direction::CARDINAL, rng.sample_below(24) as usize);
    directions.swap(3, permutation / 6);
    directions.swap(2, permutation / 2 % 3);
    directions.swap(1, permutation % 2);
    directions
}
