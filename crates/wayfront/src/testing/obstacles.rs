//! The obstacles of a [`Spec`] at each tick, by direct simulation.

use num_integer::lcm;

use super::spec::{GateSpec, PatrolSpec, Spec, get_compass_index, get_neighbor};
use crate::base::tick::Tick;
use crate::grid::cell::Cell;
use crate::grid::direction::Direction;
use crate::model::trip::Finish;
use crate::world::obstacles::patrol::Repeat;

pub(super) struct Obstacles<'a> {
    spec: &'a Spec,
    /// For each patrol, its cell and facing at each tick of one period.
    trajectories: Vec<Vec<(Cell, Option<Direction>)>>,
    /// Every one-off event is over by this tick.
    pub preperiod: Tick,
    pub period: Tick,
}

/// The obstacles at one tick.
pub(super) struct ObstacleSnapshot {
    width: u32,
    occupied: Vec<bool>,
    /// The moves by which patrols and traffic came to where they are.
    moves: Vec<(Cell, Cell)>,
}

impl ObstacleSnapshot {
    pub fn is_occupied(&self, cell: Cell) -> bool {
        self.occupied[(cell.y * self.width + cell.x) as usize]
    }

    /// Whether an agent that was on `from` a tick ago can be on `to` now.
    pub fn allows_move(&self, from: Cell, to: Cell) -> bool {
        let swaps = self.is_occupied(from) && self.moves.contains(&(to, from));
        let corners = (Cell::new(from.x, to.y), Cell::new(to.x, from.y));
        let crosses =
            from.x != to.x && from.y != to.y && self.moves.iter().any(|&(a, b)| (a, b) == corners || (b, a) == corners);
        !self.is_occupied(to) && !swaps && !crosses
    }
}

impl<'a> Obstacles<'a> {
    pub fn new(spec: &'a Spec) -> Self {
        let trajectories: Vec<_> = spec.patrols.iter().map(expand_trajectory).collect();
        let (mut preperiod, mut period) = (spec.depart, 1);
        for (_, direction) in &spec.blizzards {
            let side =
                if matches!(direction, Direction::East | Direction::West) { spec.width() } else { spec.height() };
            period = lcm(period, Tick::from(side - 2));
        }
        for (patrol, trajectory) in spec.patrols.iter().zip(&trajectories) {
            match patrol.repeat {
                Repeat::Loop | Repeat::Bounce => period = lcm(period, trajectory.len() as Tick),
                _ => preperiod = preperiod.max(trajectory.len() as Tick + patrol.offset.unsigned_abs()),
            }
        }
        for gate in &spec.gates {
            period = lcm(period, gate.pattern.as_ref().map_or(1, String::len) as Tick);
            let changes = gate.closed.iter().map(|&(_, last)| last + 1).chain(gate.closes).chain([gate.opens]);
            preperiod = changes.fold(preperiod, Tick::max);
        }
        preperiod =
            spec.traffic.iter().map(|agent| agent.appears + agent.cells.len() as Tick).fold(preperiod, Tick::max);
        Self { spec, trajectories, preperiod, period }
    }

    pub fn at(&self, tick: Tick) -> ObstacleSnapshot {
        let (spec, width) = (self.spec, self.spec.width());
        let mut occupied = vec![false; (width * spec.height()) as usize];
        let gates = spec.gates.iter().filter(|gate| is_closed(gate, tick)).flat_map(|gate| gate.cells.iter().copied());
        let blizzards = spec.blizzards.iter().map(|&(cell, direction)| self.locate_blizzard(cell, direction, tick));
        let views =
            spec.patrols.iter().zip(self.list_patrol_poses(tick)).filter_map(|(patrol, pose)| patrol.sight.zip(pose));
        let seen =
            views.flat_map(|(sight, pose)| spec.list_all_cells().filter(move |&cell| is_seen(spec, sight, pose, cell)));
        for cell in gates.chain(seen).chain(blizzards).chain(self.list_moving_obstacles(tick).flatten()) {
            occupied[(cell.y * width + cell.x) as usize] = true;
        }
        let moves = self
            .list_moving_obstacles(tick.saturating_sub(1))
            .zip(self.list_moving_obstacles(tick))
            .filter_map(|(from, to)| from.zip(to));
        ObstacleSnapshot { width, occupied, moves: moves.collect() }
    }

    /// The tick from which `cell` is never held again, if there is one.
    pub fn find_free_tick(&self, cell: Cell) -> Option<Tick> {
        let is_occupied = |tick: &Tick| self.at(*tick).is_occupied(cell);
        let recurs = (self.preperiod..self.preperiod + self.period).any(|tick| is_occupied(&tick));
        (!recurs).then(|| (0..self.preperiod).rfind(is_occupied).map_or(0, |last| last + 1))
    }

    fn locate_blizzard(&self, Cell { x, y }: Cell, direction: Direction, tick: Tick) -> Cell {
        let wrap = |at: u32, by: i64, side: u32| (i64::from(at) - 1 + by).rem_euclid(i64::from(side) - 2) as u32 + 1;
        let (width, height, tick) = (self.spec.width(), self.spec.height(), tick as i64);
        match direction {
            Direction::North => Cell::new(x, wrap(y, -tick, height)),
            Direction::East => Cell::new(wrap(x, tick, width), y),
            Direction::South => Cell::new(x, wrap(y, tick, height)),
            _ => Cell::new(wrap(x, -tick, width), y),
        }
    }

    fn list_patrol_poses(&self, tick: Tick) -> impl Iterator<Item = Option<(Cell, Option<Direction>)>> {
        self.spec.patrols.iter().zip(&self.trajectories).map(move |(patrol, trajectory)| {
            let (time, length) = (tick as i64 + patrol.offset, trajectory.len() as i64);
            let index = match patrol.repeat {
                Repeat::Loop | Repeat::Bounce => time.rem_euclid(length),
                Repeat::Park => time.clamp(0, length - 1),
                Repeat::Vanish => time.max(0),
            };
            trajectory.get(index as usize).copied()
        })
    }

    /// Iterates over the cell of each patrol and traffic agent, if it is on the map.
    fn list_moving_obstacles(&self, tick: Tick) -> impl Iterator<Item = Option<Cell>> {
        self.list_patrol_poses(tick).map(|pose| Some(pose?.0)).chain(self.spec.traffic.iter().map(move |agent| {
            let parked = agent.cells.last().filter(|_| agent.finish == Finish::Stay);
            agent.cells.get(tick.checked_sub(agent.appears)? as usize).or(parked).copied()
        }))
    }
}

fn is_closed(gate: &GateSpec, tick: Tick) -> bool {
    tick < gate.opens
        || gate.closes.is_some_and(|closes| closes <= tick)
        || gate.closed.iter().any(|&(first, last)| first <= tick && tick <= last)
        || gate.pattern.as_ref().is_some_and(|pattern| pattern.as_bytes()[tick as usize % pattern.len()] == b'#')
}

fn is_seen(spec: &Spec, (range, angle): (u32, u32), (eye, facing): (Cell, Option<Direction>), cell: Cell) -> bool {
    let (dx, dy) = (f64::from(cell.x) - f64::from(eye.x), f64::from(cell.y) - f64::from(eye.y));
    let get_deviation =
        |facing| (dx.atan2(-dy).to_degrees() - 45.0 * get_compass_index(facing) as f64).rem_euclid(360.0);
    let is_outside_cone = |deviation: f64| deviation.min(360.0 - deviation) > f64::from(angle) / 2.0 + 1e-6;
    if dx * dx + dy * dy > f64::from(range * range) || facing.map(get_deviation).is_some_and(is_outside_cone) {
        return false;
    }
    // The samples are so dense that one falls inside every cell that the segment enters, and none on a boundary.
    let sample_count = 8 * (dx.abs().max(1.0) * dy.abs().max(1.0)) as u32;
    let get_sample = |index: u32| {
        let share = (f64::from(index) + 0.5) / f64::from(sample_count);
        Cell::new((f64::from(eye.x) + 0.5 + share * dx) as u32, (f64::from(eye.y) + 0.5 + share * dy) as u32)
    };
    (1..sample_count)
        .map(|index| (get_sample(index - 1), get_sample(index)))
        .all(|(a, b)| spec.is_floor(b) && (spec.is_floor(Cell::new(a.x, b.y)) || spec.is_floor(Cell::new(b.x, a.y))))
}

fn expand_trajectory(patrol: &PatrolSpec) -> Vec<(Cell, Option<Direction>)> {
    let mut corners: Vec<_> = patrol.corners.iter().copied().zip(patrol.facings.iter().copied()).collect();
    let (first, repeats) = (patrol.corners[0].0, matches!(patrol.repeat, Repeat::Loop | Repeat::Bounce));
    if patrol.repeat == Repeat::Bounce {
        corners.extend(corners.clone().into_iter().skip(1).rev().skip(1));
    }
    if repeats {
        corners.push(((first, 0), None));
    }
    let step_toward = |from: u32, to: u32| from + u32::from(from < to) - u32::from(from > to);
    let (mut trajectory, mut cell, mut facing, mut first_facing) = (vec![(first, None)], first, None, None);
    for ((corner, dwell), corner_facing) in corners {
        while cell != corner {
            let next = Cell::new(step_toward(cell.x, corner.x), step_toward(cell.y, corner.y));
            (facing, cell) = (Direction::CARDINAL.into_iter().find(|&exit| get_neighbor(cell, exit) == next), next);
            first_facing = first_facing.or(facing);
            trajectory.push((cell, facing));
        }
        facing = corner_facing.or(facing);
        first_facing = first_facing.or(facing);
        trajectory.pop();
        trajectory.extend((0..=dwell).map(|_| (cell, facing)));
    }
    // The tick at which it is back on its first corner belongs to the next period.
    if repeats && trajectory.len() > 1 {
        trajectory.pop();
    }
    trajectory.into_iter().map(|(cell, known)| (cell, known.or(if repeats { facing } else { first_facing }))).collect()
}
