//! Diagonal moves, cell costs and straight runs, with the crates `pathfinding` and `grid_pathfinding`.

use grid_pathfinding::PathingGrid;
use grid_util::grid::ValueGrid;
use grid_util::point::Point;
use pathfinding::prelude::{astar, dijkstra_all};
use wayfront::Agent;

use super::Grid;
use crate::{LoadedInput, Result, Work};

/// The durations of a straight and of a diagonal move in `grid_pathfinding`, which also cuts every corner.
pub const JPS_TICKS: (u32, u32) = (70, 99);

/// Jump point search, with its jump points and connected components computed beforehand. It returns only waypoints.
pub fn prepare_jps(input: &LoadedInput) -> Result<Work<'_>> {
    let (world, grid) = (&input.scenario.world, Grid::new(&input.scenario.world));
    let to_point = move |index: u32| Point::new((index % world.width()) as i32, (index / world.width()) as i32);
    let mut peer_grid = PathingGrid::new(world.width() as usize, world.height() as usize, false);
    (0..).zip(&grid.floor).for_each(|(index, is_floor)| peer_grid.grid.set_point(to_point(index), !is_floor));
    peer_grid.initialize();
    peer_grid.generate_components();
    Ok(Box::new(move || {
        let find_cost = |ends: Vec<u32>| {
            let waypoints = peer_grid.get_waypoints_single_goal(to_point(ends[0]), to_point(ends[1]), false)?;
            Some(waypoints.windows(2).map(|pair| peer_grid.heuristic(&pair[0], &pair[1]) as u64).sum::<u64>())
        };
        Ok(input.trips.iter().filter_map(|trip| find_cost(grid.list_waypoints(trip))).sum())
    }))
}

/// A* with the octile heuristic, without cutting corners.
pub fn prepare_octile(input: &LoadedInput) -> Result<Work<'_>> {
    let (grid, (straight, diagonal)) = (Grid::new(&input.scenario.world), Agent::OCTILE_TICKS);
    Ok(Box::new(move || {
        let list_moves = |&cell: &u32| {
            let (sides, is_floor) = (grid.list_neighbors(cell), |cell: u32| grid.floor[cell as usize]);
            (0..8).filter_map(move |index| {
                let (side, other_side) = (sides[index % 4], sides[(index + 1) % 4]);
                let (next, ticks) = if index < 4 { (side, straight) } else { (side + other_side - cell, diagonal) };
                (is_floor(next) && (index < 4 || is_floor(side) && is_floor(other_side))).then_some((next, ticks))
            })
        };
        let find_cost = |ends: Vec<u32>| {
            let heuristic = |&cell: &u32| {
                let (dx, dy) = grid.get_offsets(cell, ends[1]);
                straight * u64::from(dx.abs_diff(dy)) + diagonal * u64::from(dx.min(dy))
            };
            Some(astar(&ends[0], list_moves, heuristic, |&cell| cell == ends[1])?.1)
        };
        Ok(input.trips.iter().filter_map(|trip| find_cost(grid.list_waypoints(trip))).sum())
    }))
}

/// A map with costs, and the ends of its one trip.
struct Terrain {
    grid: Grid,
    costs: Vec<u8>,
    start: u32,
    goal: u32,
}

impl Terrain {
    fn new(input: &LoadedInput) -> Result<Self> {
        let (world, grid) = (&input.scenario.world, Grid::new(&input.scenario.world));
        let [start, goal] = grid.list_waypoints(&input.trips[0])[..] else { return Err("the trip has stops".into()) };
        let costs =
            (0..grid.floor.len() as u32).map(|index| world.cost((index % grid.width, index / grid.width)) as u8);
        Ok(Self { costs: costs.collect(), grid, start, goal })
    }

    fn list_moves(&self, cell: u32) -> impl Iterator<Item = (u32, u32)> {
        let neighbors = self.grid.list_neighbors(cell).into_iter().filter(|&next| self.grid.floor[next as usize]);
        neighbors.map(|next| (next, self.costs[next as usize].into()))
    }
}

/// A* with the Manhattan heuristic.
pub fn prepare_weighted(input: &LoadedInput) -> Result<Work<'_>> {
    let terrain = Terrain::new(input)?;
    Ok(Box::new(move || {
        let heuristic = |&cell: &u32| terrain.grid.get_distance(cell, terrain.goal);
        let found = astar(&terrain.start, |&cell| terrain.list_moves(cell), heuristic, |&cell| cell == terrain.goal);
        Ok(found.map_or(0, |(_, ticks)| ticks.into()))
    }))
}

/// Dijkstra's algorithm over the whole map. The answer is the cost of the goal.
pub fn prepare_distance_field(input: &LoadedInput) -> Result<Work<'_>> {
    let terrain = Terrain::new(input)?;
    Ok(Box::new(move || Ok(dijkstra_all(&terrain.start, |&cell| terrain.list_moves(cell))[&terrain.goal].1.into())))
}

/// A* over cell and axis, in which one edge is a whole run of `MIN` to `MAX` moves.
pub fn prepare_straight_runs<const MIN: usize, const MAX: usize>(input: &LoadedInput) -> Result<Work<'_>> {
    // A state is a cell index times 4, plus the axis of its next run, or 2 for either.
    let Terrain { grid, costs, start, goal } = Terrain::new(input)?;
    Ok(Box::new(move || {
        let (grid, costs) = (&grid, &costs);
        let list_moves = |&state: &u32| {
            (0..4).filter(move |exit| state % 4 != 1 - exit % 2).flat_map(move |exit| {
                let step = move |(cell, ticks): &mut (u32, u32), _| {
                    *cell =
                        Some(grid.list_neighbors(*cell)[exit as usize]).filter(|&next| grid.floor[next as usize])?;
                    *ticks += u32::from(costs[*cell as usize]);
                    Some((4 * *cell + 1 - exit % 2, *ticks))
                };
                (0..MAX).scan((state / 4, 0), step).skip(MIN - 1)
            })
        };
        let found =
            astar(&(4 * start + 2), list_moves, |state| grid.get_distance(state / 4, goal), |state| state / 4 == goal);
        Ok(found.map_or(0, |(_, ticks)| ticks.into()))
    }))
}
