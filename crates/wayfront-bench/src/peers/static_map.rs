//! Worlds without dynamic obstacles, with the `pathfinding` crate.

use std::collections::HashSet;

use pathfinding::prelude::{astar, astar_bag, bfs};

use super::Grid;
use crate::{LoadedInput, Result, Work};

/// The duration of a quarter turn in the turning mazes.
pub const TURN_TICKS: u32 = 1000;

/// A* for each leg of each trip.
pub fn prepare_plain(input: &LoadedInput) -> Result<Work<'_>> {
    let grid = Grid::new(&input.scenario.world);
    Ok(Box::new(move || {
        let moves = |&index: &u32| {
            grid.list_neighbors(index).into_iter().filter(|&to| grid.floor[to as usize]).map(|to| (to, 1))
        };
        let leg = |waypoints: &[u32]| {
            astar(&waypoints[0], moves, |&index| grid.get_distance(index, waypoints[1]), |&index| index == waypoints[1])
                .map_or(0, |(_, ticks)| ticks)
        };
        Ok(input
            .trips
            .iter()
            .map(|trip| grid.list_waypoints(trip).windows(2).map(leg).map(u64::from).sum::<u64>())
            .sum())
    }))
}

/// A cell, and a heading from 0 for north.
type State = (u32, u8);

/// A turn and a step are one move, and U-turns are pruned, which minimizes the states.
fn list_turning_moves(grid: &Grid, (index, heading): State) -> impl Iterator<Item = (State, u32)> + use<'_> {
    let step = move |(turn, ticks): (u8, u32)| {
        let exit = (heading + turn) % 4;
        let to = grid.list_neighbors(index)[usize::from(exit)];
        grid.floor[to as usize].then_some(((to, exit), ticks))
    };
    [(0, 1), (1, TURN_TICKS + 1), (3, TURN_TICKS + 1)].into_iter().filter_map(step)
}

/// A* over cell and heading, from a corner, facing east.
pub fn prepare_turning(input: &LoadedInput) -> Result<Work<'_>> {
    let grid = Grid::new(&input.scenario.world);
    let [start, goal] = grid.list_waypoints(&input.trips[0])[..] else { return Err("the trip has stops".into()) };
    Ok(Box::new(move || {
        let found = astar(
            &(start, 1),
            |&state| list_turning_moves(&grid, state),
            |&(index, _)| grid.get_distance(index, goal),
            |&(index, _)| index == goal,
        );
        Ok(found.map_or(0, |(_, ticks)| ticks.into()))
    }))
}

/// As [`prepare_turning`], with `astar_bag`, counting the cells on any earliest route.
pub fn prepare_turning_astar_bag(input: &LoadedInput) -> Result<Work<'_>> {
    let grid = Grid::new(&input.scenario.world);
    let [start, goal] = grid.list_waypoints(&input.trips[0])[..] else { return Err("the trip has stops".into()) };
    Ok(Box::new(move || {
        let found = astar_bag(
            &(start, 1),
            |&state| list_turning_moves(&grid, state),
            |&(index, _)| grid.get_distance(index, goal),
            |&(index, _)| index == goal,
        );
        let (routes, _) = found.ok_or("there is no route")?;
        Ok(routes.flatten().map(|(index, _)| index).collect::<HashSet<_>>().len() as u64)
    }))
}

/// Breadth-first search over junction and heading. It is faster than A* in these mazes.
pub fn prepare_roads(input: &LoadedInput) -> Result<Work<'_>> {
    let side = |letter: u8| b"URDL".iter().position(|&known| known == letter);
    // For each junction and heading, a bit for each exit that may be taken; and the same for the goal's exit.
    let (mut exits, mut is_goal) = (Vec::new(), Vec::new());
    for junction in input.read_text()?.lines().flat_map(|line| line.split(',')) {
        let (arrows, pairs) = junction.split_once(':').ok_or("invalid junction: expected a colon")?;
        let legal = arrows.bytes().filter_map(side).fold(0_u8, |legal, exit| legal | 1 << exit);
        let goal = arrows.find('!').and_then(|index| side(arrows.as_bytes()[index - 1])).map_or(0, |exit| 1 << exit);
        let mut by_heading = [0_u8; 4];
        for pair in pairs.split_whitespace() {
            let [a, b] = pair.bytes().filter_map(side).collect::<Vec<_>>()[..] else {
                return Err("invalid pair: expected two sides".into());
            };
            by_heading[(a + 2) % 4] |= 1 << b & legal;
            by_heading[(b + 2) % 4] |= 1 << a & legal;
        }
        is_goal.extend(by_heading.map(|exits| exits & goal != 0));
        exits.extend(by_heading);
    }
    let (width, height, start) =
        (input.scenario.world.width(), input.scenario.world.height(), input.trips[0].starts[0]);
    let start = 4 * (start.cell.y * width + start.cell.x) + start.heading.ok_or("the car has no heading")? as u32;
    Ok(Box::new(move || {
        let moves = |&state: &u32| {
            let (x, y, exits) = (state / 4 % width, state / 4 / width, exits[state as usize]);
            let neighbors = (0..4).zip([(x, y.wrapping_sub(1)), (x + 1, y), (x, y + 1), (x.wrapping_sub(1), y)]);
            let legal = neighbors.filter(move |&(exit, (x, y))| exits >> exit & 1 == 1 && x < width && y < height);
            legal.map(|(exit, (x, y))| 4 * (y * width + x) + exit)
        };
        Ok(bfs(&start, moves, |&state| is_goal[state as usize]).map_or(0, |states| states.len() as u64 - 1))
    }))
}
