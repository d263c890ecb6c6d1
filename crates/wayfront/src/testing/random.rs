//! Random worlds and trips: the same for the same seed and profile.

use rand::seq::IndexedRandom;
use rand::{RngExt, SeedableRng};
use rand_chacha::ChaCha8Rng;

use super::spec::{GateSpec, JunctionSpec, PatrolSpec, PlaceSpec, Spec, TrafficSpec, get_neighbor};
use crate::base::tick::Tick;
use crate::grid::cell::Cell;
use crate::grid::direction::{Diagonal, Direction, Turn};
use crate::model::trip::{Finish, Start};
use crate::world::obstacles::patrol::Repeat;

/// Which rules to mix. A count or a share is the most that a world has, and a flag allows a rule in some worlds.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Profile {
    /// One of each is drawn. A valley's border comes on top.
    pub widths: &'static [u32],
    pub heights: &'static [u32],
    /// A wall round the map, with the start in its top row and the goal in its bottom row. Stops are trips to and fro.
    pub valley: bool,
    pub wall_share: f64,
    pub blizzard_share: f64,
    pub patrols: usize,
    pub gates: usize,
    pub traffic: usize,
    pub junctions: usize,
    pub stops: usize,
    pub dwell: Tick,
    pub depart: Tick,
    /// Turn time, banned turns, and a heading at the start.
    pub turns: bool,
    /// All else that makes the heading matter: first moves, and junctions and places for one heading.
    pub headings: bool,
    pub no_wait: bool,
    /// Several starts, and places of several cells.
    pub multi_cell_places: bool,
    /// A finish other than the world's default.
    pub any_finish: bool,
    /// Diagonal moves, for the agent and for traffic.
    pub diagonal: bool,
    /// Moves of more than one tick.
    pub move_time: bool,
    pub costs: bool,
    pub water: bool,
    pub run_limits: bool,
    /// Keys on some of the gates.
    pub keys: bool,
    /// Items to collect, sometimes with the goal anywhere.
    pub items: usize,
    pub sight: bool,
}

impl Profile {
    /// Every rule of unit-cost 4-connected trips at once, on maps so small that they all meet.
    pub const MIXED: Self = Self {
        widths: &[1, 2, 3, 4, 5, 6, 7, 8],
        heights: &[1, 2, 3, 4, 5, 6],
        valley: false,
        wall_share: 0.25,
        blizzard_share: 0.3,
        patrols: 3,
        gates: 3,
        traffic: 3,
        junctions: 5,
        stops: 3,
        dwell: 4,
        depart: 12,
        turns: true,
        headings: true,
        no_wait: true,
        multi_cell_places: true,
        any_finish: true,
        diagonal: false,
        move_time: false,
        costs: false,
        water: false,
        run_limits: false,
        keys: false,
        items: 0,
        sight: false,
    };
    /// `MIXED` with every rule of movement.
    pub const MOVES: Self =
        Self { diagonal: true, move_time: true, costs: true, water: true, run_limits: true, ..Self::MIXED };
    /// `MOVES` with keys, items and sight: every rule.
    pub const LEVELS: Self = Self { keys: true, items: 3, sight: true, stops: 1, ..Self::MOVES };
    /// Every rule but obstacles.
    pub const STATIC: Self = Self { blizzard_share: 0.0, patrols: 0, gates: 0, traffic: 0, ..Self::MIXED };
    /// One start, one goal, walls, and an agent that moves freely.
    pub const PLAIN: Self = Self {
        junctions: 0,
        stops: 0,
        dwell: 0,
        turns: false,
        headings: false,
        no_wait: false,
        multi_cell_places: false,
        any_finish: false,
        ..Self::STATIC
    };
    pub const VALLEY: Self =
        Self { valley: true, wall_share: 0.0, blizzard_share: 0.8, stops: 2, depart: 300, ..Self::PLAIN };
    pub const CROWDED: Self = Self { traffic: 40, any_finish: true, ..Self::PLAIN }.sized(&[6, 11, 18], &[5, 9, 17]);

    /// The sizes round the edges of lanes and words.
    pub const EDGES: &'static [u32] = &[1, 31, 32, 33, 63, 64, 65, 127, 128, 129];

    pub const fn sized(self, widths: &'static [u32], heights: &'static [u32]) -> Self {
        Self { widths, heights, ..self }
    }
}

impl Spec {
    pub fn random(seed: u64, profile: Profile) -> Self {
        let rng = ChaCha8Rng::seed_from_u64(seed);
        let mut generator = CaseGenerator { rng, profile, spec: Self::default(), floor: Vec::new() };
        generator.generate_floor();
        generator.add_motion_rules();
        generator.add_obstacles();
        generator.add_trip();
        generator.spec
    }
}

struct CaseGenerator {
    rng: ChaCha8Rng,
    profile: Profile,
    spec: Spec,
    /// In reading order.
    floor: Vec<Cell>,
}

impl CaseGenerator {
    fn choose<T: Copy>(&mut self, choices: &[T]) -> T {
        *choices.choose(&mut self.rng).unwrap()
    }

    fn cell(&mut self) -> Cell {
        *self.floor.choose(&mut self.rng).unwrap()
    }

    fn sample_if<T>(&mut self, allowed: bool, probability: f64, make: impl FnOnce(&mut Self) -> T) -> Option<T> {
        (allowed && self.rng.random_bool(probability)).then(|| make(self))
    }

    fn heading(&mut self, probability: f64) -> Option<Direction> {
        self.sample_if(self.profile.headings, probability, |generator| generator.choose(generator.directions()))
    }

    /// Often 0, so that each rule is also tried without each other one.
    fn sample_up_to(&mut self, max: u64) -> u64 {
        self.sample_if(max > 0, 0.6, |generator| generator.rng.random_range(1..=max)).unwrap_or(0)
    }

    fn sample_list<T>(&mut self, min_count: usize, max: usize, mut make: impl FnMut(&mut Self) -> T) -> Vec<T> {
        (0..min_count + self.sample_up_to((max - min_count) as u64) as usize).map(|_| make(self)).collect()
    }

    fn generate_floor(&mut self) {
        let Profile { widths, heights, valley, wall_share, .. } = self.profile;
        let border = u32::from(valley);
        let (width, height) = (self.choose(widths) + 2 * border, self.choose(heights) + 2 * border);
        let walls = self.rng.random_range(0.0..=wall_share);
        let gaps = [0, height - 1].map(|y| Cell::new(self.rng.random_range(border..width - border), y));
        for y in 0..height {
            let mut row = String::new();
            for cell in (0..width).map(|x| Cell::new(x, y)) {
                let is_inside = (border..width - border).contains(&cell.x) && (border..height - border).contains(&y);
                let is_floor = gaps.contains(&cell) || is_inside && !self.rng.random_bool(walls);
                row.push(if is_floor { '.' } else { '#' });
                self.floor.extend(is_floor.then_some(cell));
            }
            self.spec.rows.push(row);
        }
    }

    fn directions(&self) -> &'static [Direction] {
        if self.spec.diagonal == Diagonal::Never { &Direction::CARDINAL } else { Direction::ALL }
    }

    fn add_motion_rules(&mut self) {
        let Profile { diagonal, move_time, costs, water, run_limits, .. } = self.profile;
        self.spec.diagonal =
            self.sample_if(diagonal, 0.9, |generator| generator.choose(Diagonal::ALL)).unwrap_or_default();
        self.spec.straight_ticks = self.sample_if(move_time, 0.3, |generator| generator.rng.random_range(1..=3));
        self.spec.diagonal_ticks = self.sample_if(move_time, 0.4, |generator| generator.rng.random_range(1..=5));
        self.spec.min_straight = self.sample_if(run_limits, 0.15, |generator| generator.rng.random_range(1..=3));
        self.spec.max_straight = self.sample_if(run_limits, 0.25, |generator| {
            generator.spec.min_straight.unwrap_or(1) + generator.sample_up_to(3) as u32
        });
        for (is_allowed, probability, symbols) in [(costs, 0.4, &["2", "3", "9"][..]), (water, 0.1, &["~"])] {
            let Some(share) = self.sample_if(is_allowed, probability, |generator| generator.rng.random_range(0.0..1.0))
            else {
                continue;
            };
            for Cell { x, y } in self.floor.clone() {
                if let Some(symbol) = self.sample_if(true, share, |generator| generator.choose(symbols)) {
                    self.spec.rows[y as usize].replace_range(x as usize..=x as usize, symbol);
                }
            }
        }
    }

    fn add_obstacles(&mut self) {
        let Profile { valley, blizzard_share, patrols, gates, traffic, .. } = self.profile;
        if valley || self.rng.random_bool(0.4) {
            let share = self.rng.random_range(0.0..=blizzard_share);
            for y in 1..self.spec.height() - 1 {
                for x in 1..self.spec.width() - 1 {
                    let blizzard = self
                        .sample_if(true, share, |generator| (Cell::new(x, y), generator.choose(&Direction::CARDINAL)));
                    self.spec.blizzards.extend(blizzard);
                }
            }
        }
        self.spec.patrols = self.sample_list(0, patrols, Self::patrol);
        self.spec.gates = self.sample_list(0, gates, Self::gate);
        self.spec.traffic = self.sample_list(traffic / 8, traffic, Self::traffic_agent);
    }

    /// Where a straight walk of up to `length` moves ends.
    fn walk(&mut self, from: Cell, length: u32, directions: &[Direction]) -> Cell {
        let direction = self.choose(directions);
        let step = |&cell: &Cell| Some(get_neighbor(cell, direction)).filter(|&next| self.spec.is_floor(next));
        std::iter::successors(Some(from), step).take(length as usize + 1).last().unwrap()
    }

    fn patrol(&mut self) -> PatrolSpec {
        let (mut cell, mut repeat) = (self.cell(), self.choose(Repeat::ALL));
        let corners = self.sample_list(1, 4, |generator| {
            let length = generator.rng.random_range(1..=5);
            cell = generator.walk(cell, length, &Direction::CARDINAL);
            (cell, generator.sample_up_to(3))
        });
        let first = corners[0].0;
        let between = |a: u32, b: u32| a.min(b)..=a.max(b);
        let is_clear =
            between(first.x, cell.x).all(|x| between(first.y, cell.y).all(|y| self.spec.is_floor((x, y).into())));
        if repeat == Repeat::Loop && !(is_clear && (first.x == cell.x || first.y == cell.y)) {
            repeat = Repeat::Bounce;
        }
        let sight = self.sample_if(self.profile.sight, 0.5, |generator| {
            (generator.rng.random_range(0..=4), generator.choose(&[0, 60, 90, 90, 180, 270, 360]))
        });
        let mut facings: Vec<_> = corners
            .iter()
            .map(|_| self.sample_if(sight.is_some(), 0.4, |generator| generator.choose(Direction::ALL)))
            .collect();
        if corners.iter().all(|&(corner, _)| corner == first) && sight.is_some_and(|(_, angle)| angle < 360) {
            facings[0].get_or_insert(Direction::East);
        }
        PatrolSpec { corners, repeat, facings, sight, offset: self.sample_up_to(15) as i64 * self.choose(&[1, -1]) }
    }

    fn gate(&mut self) -> GateSpec {
        let key = self.sample_if(self.profile.keys, 0.6, |generator| generator.sample_list(1, 2, Self::cell));
        let cells = self.sample_list(1, 3, Self::cell);
        if key.is_some() && self.rng.random_bool(0.7) {
            return GateSpec { cells, key, pattern: None, opens: 0, closes: None, closed: Vec::new() };
        }
        GateSpec {
            cells,
            key,
            pattern: self.sample_if(true, 0.5, |generator| {
                generator.sample_list(2, 6, |generator| generator.choose(&["#", "."])).concat()
            }),
            opens: self.sample_up_to(25),
            closes: self.sample_if(true, 0.2, |generator| generator.rng.random_range(0..40)),
            closed: self.sample_list(0, 2, |generator| {
                let first = generator.rng.random_range(0..30);
                (first, first + generator.sample_up_to(8))
            }),
        }
    }

    fn traffic_agent(&mut self) -> TrafficSpec {
        let (mut cell, longest) = (self.cell(), 2 * (self.spec.width() + self.spec.height()));
        let cells = (0..self.rng.random_range(1..=longest)).map(|_| {
            let length = self.choose(&[0, 1, 1, 1, 1]);
            cell = self.walk(cell, length, self.directions());
            cell
        });
        TrafficSpec {
            cells: cells.collect(),
            appears: self.sample_if(true, 0.2, |generator| generator.sample_up_to(10)).unwrap_or(0),
            finish: self.choose(&[Finish::Stay, Finish::Stay, Finish::Leave]),
        }
    }

    fn add_trip(&mut self) {
        let Profile { valley, junctions, stops, dwell, depart, headings, no_wait, any_finish, .. } = self.profile;
        // Otherwise hardly any world of a mixed profile would be free of every rule on heading.
        if headings && self.rng.random_bool(0.3) {
            (self.profile.turns, self.profile.headings) = (false, false);
        }
        self.spec.junctions = self.sample_list(0, junctions, |generator| JunctionSpec {
            cell: generator.cell(),
            arriving: generator.heading(0.6),
            exits: generator.directions().iter().copied().filter(|_| generator.rng.random_bool(0.65)).collect(),
        });
        let gaps = [self.floor[0], self.floor[self.floor.len() - 1]];
        let mut legs = 0;
        let mut place = |generator: &mut Self| {
            legs += 1;
            if valley { vec![(gaps[legs % 2], None)] } else { generator.place() }
        };
        self.spec.stops = self.sample_list(0, stops, |generator| (place(generator), generator.sample_up_to(dwell)));
        self.spec.goal = place(self);
        let mut cell = if valley { gaps[0] } else { self.cell() };
        self.spec.starts = self.sample_list(1, if self.profile.multi_cell_places { 3 } else { 1 }, |generator| {
            let heading = generator.sample_if(generator.profile.turns, 0.5, |generator| {
                generator.choose(if generator.profile.diagonal { Direction::ALL } else { &Direction::CARDINAL })
            });
            let start = Start { cell, heading, first_move: generator.heading(0.1) };
            cell = generator.sample_if(true, 0.6, Self::cell).unwrap_or(cell);
            start
        });
        self.spec.items = self.sample_list(0, self.profile.items, |generator| generator.sample_list(1, 2, Self::cell));
        if self.profile.items > 0 && self.rng.random_bool(0.2) {
            (self.spec.is_goal_anywhere, self.spec.goal) =
                (true, self.floor.iter().map(|&cell| (cell, None)).collect());
        }
        self.spec.depart = self.sample_up_to(depart);
        self.spec.finish = self.sample_if(any_finish, 0.6, |generator| generator.choose(Finish::ALL));
        self.spec.no_wait = no_wait && self.rng.random_bool(0.3);
        if self.profile.turns {
            self.spec.turn_ticks = self.sample_up_to(3);
            self.spec.banned_turns = Turn::ALL.iter().copied().filter(|_| self.rng.random_bool(0.12)).collect();
        }
    }

    fn place(&mut self) -> PlaceSpec {
        let max = if self.profile.multi_cell_places { 3 } else { 1 };
        self.sample_list(1, max, |generator| (generator.cell(), generator.heading(0.12)))
    }
}
