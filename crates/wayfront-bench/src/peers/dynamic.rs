//! Worlds with dynamic obstacles, with the `pathfinding` crate's A* over cell, leg and tick modulo the period.

use pathfinding::prelude::astar;
use wayfront::{Finish, Obstacle, World};

use super::Grid;
use crate::{LoadedInput, Result, Work};

const FREE: u16 = 0;
/// An obstacle with which the agent cannot swap cells. Each other one has a number of its own.
const ANONYMOUS: u16 = 1;

/// The obstacle on each cell at each tick, up to the end of the first period.
pub(super) struct OccupancyTable {
    pub grid: Grid,
    /// The tick that follows the last one in the table.
    preperiod: u32,
    occupants: Vec<Vec<u16>>,
}

impl OccupancyTable {
    pub fn from_obstacles(world: &World, preperiod: u32, period: u32) -> Self {
        let grid = Grid::new(world);
        let get_occupant =
            |index: u32, tick: u32| match world.hazard_at((index % grid.width, index / grid.width), tick.into()) {
                None => FREE,
                Some(Obstacle::Patrol { index, .. }) => ANONYMOUS + 1 + index as u16,
                Some(_) => ANONYMOUS,
            };
        let occupants = (0..preperiod + period)
            .map(|tick| (0..grid.floor.len() as u32).map(|index| get_occupant(index, tick)).collect())
            .collect();
        Self { grid, preperiod, occupants }
    }

    fn from_traffic(world: &World) -> Self {
        let (grid, preperiod) =
            (Grid::new(world), world.traffic().map(|(_, route)| route.arrival()).max().unwrap_or(0));
        let mut occupants = vec![vec![FREE; grid.floor.len()]; preperiod as usize + 1];
        for (number, (_, route)) in (ANONYMOUS + 1..).zip(world.traffic()) {
            for (tick, occupants) in (0..).zip(&mut occupants) {
                route.cell_at(tick).into_iter().for_each(|cell| occupants[grid.get_index(cell) as usize] = number);
            }
        }
        Self { grid, preperiod: preperiod as u32, occupants }
    }

    /// Returns the tick after `tick`, and the cells on which an agent from `index` can be then.
    #[inline]
    pub fn list_safe_moves(&self, index: u32, tick: u32) -> (u32, impl Iterator<Item = u32>) {
        let next_tick = if tick as usize + 1 == self.occupants.len() { self.preperiod } else { tick + 1 };
        let (before, after) = (&self.occupants[tick as usize], &self.occupants[next_tick as usize]);
        let is_safe = move |&to: &u32| {
            let swaps = after[index as usize] > ANONYMOUS && after[index as usize] == before[to as usize];
            self.grid.floor[to as usize] && after[to as usize] == FREE && !swaps
        };
        (next_tick, self.grid.list_neighbors(index).into_iter().chain([index]).filter(is_safe))
    }

    fn find_arrival(&self, waypoints: &[u32], finish: Finish) -> u64 {
        let (grid, last) = (&self.grid, waypoints.len() - 1);
        let remaining_distances: Vec<u32> = (0..=last)
            .map(|leg| waypoints[leg..].windows(2).map(|pair| grid.get_distance(pair[0], pair[1])).sum())
            .collect();
        let last_occupied = self.occupants.iter().rposition(|occupants| occupants[waypoints[last] as usize] != FREE);
        let free_from = last_occupied.filter(|_| finish == Finish::Stay).map_or(0, |tick| tick as u32 + 1);
        let moves = |&(index, tick, leg): &(u32, u32, u32)| {
            let (next_tick, targets) = self.list_safe_moves(index, tick);
            let is_stop = move |to| (leg as usize) < last && to == waypoints[leg as usize];
            targets.map(move |to| ((to, next_tick, leg + u32::from(is_stop(to))), 1))
        };
        let heuristic = |&(index, tick, leg): &(u32, u32, u32)| {
            (grid.get_distance(index, waypoints[leg as usize]) + remaining_distances[leg as usize])
                .max(free_from.saturating_sub(tick))
        };
        let is_goal = |&(index, tick, leg): &(u32, u32, u32)| {
            leg as usize == last && index == waypoints[last] && tick >= free_from
        };
        astar(&(waypoints[0], 0, 1), moves, heuristic, is_goal).map_or(0, |(_, ticks)| ticks.into())
    }

    fn prepare(self, input: &LoadedInput) -> Work<'_> {
        let world = &input.scenario.world;
        Box::new(move || {
            Ok(input
                .trips
                .iter()
                .map(|trip| self.find_arrival(&self.grid.list_waypoints(trip), trip.finish_in(world)))
                .sum())
        })
    }
}

/// A level whose door opens at tick 30, and which then repeats every 1,260.
pub fn prepare_level(input: &LoadedInput) -> Result<Work<'_>> {
    Ok(OccupancyTable::from_obstacles(&input.scenario.world, 30, 1260).prepare(input))
}

pub fn prepare_traffic(input: &LoadedInput) -> Result<Work<'_>> {
    Ok(OccupancyTable::from_traffic(&input.scenario.world).prepare(input))
}
