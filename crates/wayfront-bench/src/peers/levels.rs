//! Levels with keys and items, with the `pathfinding` crate's A*. Distance tables are part of the timed work.

use std::collections::VecDeque;

use pathfinding::prelude::{astar, dfs_reach};
use wayfront::Cell;

use super::Grid;
use super::dynamic::OccupancyTable;
use crate::inputs::HEIST_PERIOD;
use crate::{LoadedInput, Result, Work};

const UNREACHABLE: u32 = u32::MAX / 4;

/// Keys and items as bits of an inventory.
struct Pickups {
    /// The cell of each bit.
    cells: Vec<u32>,
    item_mask: u32,
    /// For each cell, the bits that it grants, and those that it requires.
    granted: Vec<u32>,
    required: Vec<u32>,
}

impl Pickups {
    fn new(input: &LoadedInput, grid: &Grid) -> Result<Self> {
        let mut cells =
            Vec::from_iter(input.trips[0].items.iter().flat_map(|item| item.cells()).map(|cell| grid.get_index(cell)));
        let (item_mask, mut required) = ((1 << cells.len()) - 1, vec![0; grid.floor.len()]);
        let scenario: toml::Table = input.read_text()?.parse()?;
        for gate in scenario["gate"].as_array().into_iter().flatten() {
            let read_cell = |name: &str| gate[name].clone().try_into().map(|(x, y)| grid.get_index(Cell::new(x, y)));
            let (door, key) = (read_cell("at")?, read_cell("key")?);
            let bit = cells.iter().position(|&cell| cell == key).unwrap_or(cells.len());
            cells.extend((bit == cells.len()).then_some(key));
            required[door as usize] |= 1 << bit;
        }
        let mut granted = vec![0; grid.floor.len()];
        cells.iter().enumerate().for_each(|(bit, &cell)| granted[cell as usize] |= 1 << bit);
        Ok(Self { cells, item_mask, granted, required })
    }

    /// Returns, for each cell, its distance from `source` with all doors open, and the bits of the doors and pickups
    /// before it on a shortest path. A breadth-first search on arrays is several times as fast as the crate's.
    fn run_bfs(&self, grid: &Grid, source: u32, locked_mask: u32) -> Vec<(u32, u32)> {
        let (mut labels, mut queue) = (vec![(UNREACHABLE, 0); grid.floor.len()], VecDeque::from([source]));
        labels[source as usize].0 = 0;
        while let Some(cell) = queue.pop_front() {
            let (distance, passed) = labels[cell as usize];
            for next in grid.list_neighbors(cell).map(|next| next as usize) {
                if grid.floor[next] && labels[next].0 == UNREACHABLE && self.required[next] & locked_mask == 0 {
                    labels[next] = (distance + 1, passed | self.granted[cell as usize] | self.required[next]);
                    queue.push_back(next as u32);
                }
            }
        }
        labels
    }
}

fn iter_bits(mut mask: u32) -> impl Iterator<Item = usize> {
    std::iter::from_fn(move || (mask != 0).then(|| mask.trailing_zeros() as usize).inspect(|_| mask &= mask - 1))
}

/// A* over cell, phase and inventory. The heuristic is the Held–Karp tour of the items and the indispensable keys.
pub fn prepare_heist(input: &LoadedInput) -> Result<Work<'_>> {
    let table = OccupancyTable::from_obstacles(&input.scenario.world, 0, HEIST_PERIOD);
    let pickups = Pickups::new(input, &table.grid)?;
    let [start, goal] = table.grid.list_waypoints(&input.trips[0])[..] else { return Err("the trip has stops".into()) };
    Ok(Box::new(move || {
        let (grid, count) = (&table.grid, pickups.cells.len());
        let is_indispensable = |&bit: &usize| {
            pickups.item_mask >> bit & 1 == 1 || pickups.run_bfs(grid, start, 1 << bit)[goal as usize].0 == UNREACHABLE
        };
        let needed_mask = (0..count).filter(is_indispensable).fold(0, |mask, bit| mask | 1 << bit);
        let distances = Vec::from_iter(pickups.cells.iter().chain([&goal]).map(|&cell| pickups.run_bfs(grid, cell, 0)));
        // `tours[mask * count + bit]` is the length from that pickup through those of `mask` to the goal.
        let estimate = |tours: &[u32], cell: u32, mask: u32| {
            let via = |bit: usize| distances[bit][cell as usize].0 + tours[(mask as usize ^ 1 << bit) * count + bit];
            iter_bits(mask).map(via).min().unwrap_or(distances[count][cell as usize].0)
        };
        let mut tours = Vec::new();
        for index in 0..count << count {
            tours.push(estimate(&tours, pickups.cells[index % count], (index / count) as u32));
        }
        let list_moves = |&(cell, phase, inventory): &(u32, u32, u32)| {
            let (pickups, (next_phase, targets)) = (&pickups, table.list_safe_moves(cell, phase));
            let unlocked = targets.filter(move |&next| pickups.required[next as usize] & !inventory == 0);
            unlocked.map(move |next| ((next, next_phase, inventory | pickups.granted[next as usize]), 1))
        };
        let found = astar(
            &(start, 0, pickups.granted[start as usize]),
            list_moves,
            |&(cell, _, inventory)| estimate(&tours, cell, needed_mask & !inventory),
            |&(cell, _, inventory)| cell == goal && pickups.item_mask & !inventory == 0,
        );
        Ok(found.map_or(0, |(_, ticks)| ticks.into()))
    }))
}

/// A* over the last key and the inventory, on the graph of paths between keys. The maze must have no loops.
pub fn prepare_key_maze(input: &LoadedInput) -> Result<Work<'_>> {
    let grid = Grid::new(&input.scenario.world);
    let (pickups, start) = (Pickups::new(input, &grid)?, grid.get_index(input.trips[0].starts[0].cell));
    Ok(Box::new(move || {
        let list_edges = |&source: &u32| {
            let labels = pickups.run_bfs(&grid, source, 0);
            Vec::from_iter(pickups.cells.iter().chain([&start]).map(|&cell| labels[cell as usize]))
        };
        let edges = &Vec::from_iter(pickups.cells.iter().chain([&start]).map(list_edges));
        let list_moves = |&(source, missing): &(u32, u32)| {
            let open = iter_bits(missing).filter(move |&key| edges[source as usize][key].1 & missing == 0);
            open.map(move |key| ((key as u32, missing ^ 1 << key), edges[source as usize][key].0))
        };
        // In a tree, the cycle through some nodes in depth-first order is their shortest tour. A route omits its last edge.
        let list_neighbors =
            |&cell: &u32| grid.list_neighbors(cell).into_iter().filter(|&next| grid.floor[next as usize]);
        let keys = dfs_reach(start, list_neighbors).flat_map(|cell| iter_bits(pickups.granted[cell as usize]));
        let depth_first_order = Vec::from_iter(keys.chain([pickups.cells.len()]));
        let heuristic = |&(source, missing): &(u32, u32)| {
            let mut nodes = depth_first_order.iter().filter(|&&node| (missing | 1 << source) >> node & 1 == 1);
            let first = *nodes.next().unwrap_or(&0);
            let add_edge = |(length, last): (u32, usize), &node: &usize| (length + edges[last][node].0, node);
            let (length, last) = nodes.fold((0, first), add_edge);
            let farthest = iter_bits(missing).map(|key| edges[source as usize][key].0).max().unwrap_or(0);
            length + edges[first][last].0 - farthest
        };
        let found =
            astar(&(pickups.cells.len() as u32, pickups.item_mask), list_moves, heuristic, |state| state.1 == 0);
        Ok(found.map_or(0, |(_, ticks)| ticks.into()))
    }))
}
