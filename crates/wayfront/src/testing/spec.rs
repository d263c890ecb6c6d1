//! A world and a trip as plain data, which both the real model and the oracle read.

use crate::base::tick::Tick;
use crate::grid::bit_grid::BitGrid;
use crate::grid::cell::Cell;
use crate::grid::direction::{Diagonal, Direction, Turn};
use crate::model::agent::Agent;
use crate::model::place::Place;
use crate::model::route::Route;
use crate::model::trip::{Finish, Start, Trip};
use crate::world::World;
use crate::world::obstacles::gate::Gate;
use crate::world::obstacles::patrol::{Patrol, Repeat};
use crate::world::turn_restrictions::Junction;

#[derive(Clone, Debug, Default)]
pub(crate) struct Spec {
    /// `#` is wall, `~` is water, `.` is land, and a digit is land with that cost.
    pub rows: Vec<String>,
    pub blizzards: Vec<(Cell, Direction)>,
    pub patrols: Vec<PatrolSpec>,
    pub gates: Vec<GateSpec>,
    pub junctions: Vec<JunctionSpec>,
    pub traffic: Vec<TrafficSpec>,
    pub starts: Vec<Start>,
    /// Each with its dwell.
    pub stops: Vec<(PlaceSpec, Tick)>,
    pub goal: PlaceSpec,
    pub depart: Tick,
    pub finish: Option<Finish>,
    pub no_wait: bool,
    pub turn_ticks: Tick,
    pub banned_turns: Vec<Turn>,
    pub diagonal: Diagonal,
    pub straight_ticks: Option<Tick>,
    pub diagonal_ticks: Option<Tick>,
    pub min_straight: Option<u32>,
    pub max_straight: Option<u32>,
    pub items: Vec<Vec<Cell>>,
    /// The goal is every floor cell, and `goal` lists them.
    pub is_goal_anywhere: bool,
}

/// Cells, each with the only heading that counts there, if there is one.
pub(crate) type PlaceSpec = Vec<(Cell, Option<Direction>)>;

#[derive(Clone, Debug)]
pub(crate) struct PatrolSpec {
    /// Each with its dwell.
    pub corners: Vec<(Cell, Tick)>,
    pub repeat: Repeat,
    pub offset: i64,
    /// One for each corner.
    pub facings: Vec<Option<Direction>>,
    /// The range and the angle in degrees.
    pub sight: Option<(u32, u32)>,
}

#[derive(Clone, Debug)]
pub(crate) struct GateSpec {
    pub cells: Vec<Cell>,
    pub pattern: Option<String>,
    pub opens: Tick,
    pub closes: Option<Tick>,
    pub closed: Vec<(Tick, Tick)>,
    pub key: Option<Vec<Cell>>,
}

#[derive(Clone, Debug)]
pub(crate) struct JunctionSpec {
    pub cell: Cell,
    pub arriving: Option<Direction>,
    pub exits: Vec<Direction>,
}

#[derive(Clone, Debug)]
pub(crate) struct TrafficSpec {
    pub appears: Tick,
    /// A cell a tick.
    pub cells: Vec<Cell>,
    pub finish: Finish,
}

/// The directions clockwise from north, each with its offset.
pub(super) const COMPASS: [(Direction, i32, i32); 8] = [
    (Direction::North, 0, -1),
    (Direction::NorthEast, 1, -1),
    (Direction::East, 1, 0),
    (Direction::SouthEast, 1, 1),
    (Direction::South, 0, 1),
    (Direction::SouthWest, -1, 1),
    (Direction::West, -1, 0),
    (Direction::NorthWest, -1, -1),
];

pub(super) fn get_compass_index(direction: Direction) -> usize {
    COMPASS.iter().position(|&(other, ..)| other == direction).unwrap()
}

/// Returns the neighbor, which may be off the map.
pub(super) fn get_neighbor(Cell { x, y }: Cell, direction: Direction) -> Cell {
    let (_, dx, dy) = COMPASS[get_compass_index(direction)];
    Cell::new(x.wrapping_add_signed(dx), y.wrapping_add_signed(dy))
}

/// The route that is on the first of `cells` at `depart`, and arrives with the last.
pub(super) fn build_route(cells: &[Cell], depart: Tick, finish: Finish) -> Route {
    let mut steps = Route::from_cells(cells.iter().copied()).steps;
    steps.iter_mut().for_each(|step| step.tick += depart);
    Route {
        steps,
        legs: vec![depart + cells.len() as Tick - 1],
        finish,
        parks: finish == Finish::Stay,
        collected: Vec::new(),
    }
}

impl TrafficSpec {
    pub fn route(&self) -> Route {
        build_route(&self.cells, self.appears, self.finish)
    }
}

impl Spec {
    pub fn width(&self) -> u32 {
        self.rows[0].len() as u32
    }

    pub fn height(&self) -> u32 {
        self.rows.len() as u32
    }

    pub fn is_floor(&self, cell: Cell) -> bool {
        self.get_symbol(cell) != b'#'
    }

    pub fn get_symbol(&self, cell: Cell) -> u8 {
        self.rows.get(cell.y as usize).and_then(|row| row.as_bytes().get(cell.x as usize).copied()).unwrap_or(b'#')
    }

    pub fn get_cost(&self, cell: Cell) -> u32 {
        char::from(self.get_symbol(cell)).to_digit(10).unwrap_or(1)
    }

    pub fn list_all_cells(&self) -> impl Iterator<Item = Cell> {
        (0..self.height()).flat_map(|y| (0..self.width()).map(move |x| Cell::new(x, y)))
    }

    pub fn world(&self) -> World {
        let mut world =
            World::from_fn(self.width(), self.height(), |cell| !b"#~".contains(&self.get_symbol(cell))).unwrap();
        if self.rows.iter().any(|row| row.contains('~')) {
            world.set_water(BitGrid::from_fn(world.layout(), |cell| self.get_symbol(cell) == b'~'));
        }
        self.list_all_cells().for_each(|cell| world.set_cost(cell, self.get_cost(cell)).unwrap());
        for &(cell, direction) in &self.blizzards {
            world.add_blizzard(cell, direction).unwrap();
        }
        for spec in &self.patrols {
            let mut patrol = Patrol::default();
            for (&(cell, dwell), facing) in spec.corners.iter().zip(&spec.facings) {
                patrol = facing.iter().copied().fold(patrol.corner(cell, dwell), Patrol::facing);
            }
            patrol =
                spec.sight.into_iter().fold(patrol, |patrol, (range, angle)| patrol.sight(range.into(), angle.into()));
            world.add_patrol(patrol.repeat(spec.repeat).offset(spec.offset)).unwrap();
        }
        for spec in &self.gates {
            let mut gate = Gate::at(spec.cells.iter().copied().collect::<Place>());
            gate = spec.key.iter().map(|key| key.iter().copied().collect::<Place>()).fold(gate, Gate::key);
            gate = (spec.opens > 0 || spec.key.is_none()).then_some(spec.opens).into_iter().fold(gate, Gate::opens);
            gate = spec.pattern.iter().fold(gate, Gate::pattern);
            gate = spec.closes.into_iter().fold(gate, Gate::closes);
            world.add_gate(spec.closed.iter().fold(gate, |gate, &(first, last)| gate.closed(first, last))).unwrap();
        }
        for spec in &self.junctions {
            let junction = spec.arriving.into_iter().fold(Junction::new(spec.cell, &spec.exits), Junction::arriving);
            world.add_junction(junction).unwrap();
        }
        world.reserve_all(self.traffic.iter().map(TrafficSpec::route).collect()).unwrap();
        world
    }

    pub fn trip(&self) -> Trip {
        let to_place = |&(cell, heading): &(Cell, Option<Direction>)| match heading {
            Some(heading) => Place::entered(cell, &[heading]),
            None => cell.into(),
        };
        let place = |spec: &PlaceSpec| Place::any_of(spec.iter().map(to_place));
        let turns: Vec<Turn> = Turn::ALL.iter().copied().filter(|turn| !self.banned_turns.contains(turn)).collect();
        let mut agent =
            Agent::default().wait(!self.no_wait).turn_ticks(self.turn_ticks).turns(&turns).diagonal(self.diagonal);
        agent = self.straight_ticks.into_iter().fold(agent, Agent::straight_ticks);
        agent = self.diagonal_ticks.into_iter().fold(agent, Agent::diagonal_ticks);
        agent = self.min_straight.into_iter().fold(agent, Agent::min_straight);
        agent = self.max_straight.into_iter().fold(agent, Agent::max_straight);
        let trip = Trip {
            starts: self.starts.clone(),
            stops: Vec::new(),
            goal: if self.is_goal_anywhere { Place::anywhere() } else { place(&self.goal) },
            items: self.items.iter().map(|cells| cells.iter().copied().collect()).collect(),
            depart: self.depart,
            finish: self.finish,
            agent,
        };
        self.stops.iter().fold(trip, |trip, (stop, dwell)| trip.dwell_at(place(stop), *dwell))
    }
}
