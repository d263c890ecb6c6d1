//! Keys and items as bit masks. A sweep has a frontier for each inventory, on which the locked cells are walls.

use rustc_hash::FxHashMap;

use crate::grid::cell::Cell;
use crate::grid::tile::{EMPTY_TILE, Tile, TileWords};
use crate::rules::task::{Inventory, Task};
use crate::search::query::Query;

pub(super) struct Pickups<'a> {
    pub task: Task<'a>,
    /// For each tile, the cells that need each set of keys.
    locks: FxHashMap<Tile, FxHashMap<Inventory, TileWords>>,
}

impl<'a> Pickups<'a> {
    /// Returns `None` if there are too many keys and items, or if a start is on a locked cell: an agent
    /// may wait there, so it is not a wall.
    pub fn new(Query { world, trip, features, tuning, .. }: Query<'a>) -> Option<Self> {
        let task = Task::new(world, trip, features);
        if task.places.len() > tuning.wavefront.max_pickup_count
            || trip.starts.iter().any(|start| task.required_at(start.cell) != 0)
        {
            return None;
        }
        let mut locks = FxHashMap::<_, FxHashMap<_, _>>::default();
        for cell in task.locked_places.iter().flat_map(|place| place.cells()) {
            let (masks, (column, mask)) = (locks.entry(Tile::from_cell(cell)).or_default(), Tile::locate_bit(cell));
            masks.entry(task.required_at(cell)).or_insert(EMPTY_TILE)[column] |= mask;
        }
        Some(Self { task, locks })
    }

    /// Clears in `floor` the cells of `tile` that need a key that `inventory` lacks.
    pub fn clear_locked_cells(&self, tile: Tile, inventory: Inventory, floor: &mut TileWords) {
        for (_, mask) in self.locks.get(&tile).into_iter().flatten().filter(|(keys, _)| *keys & !inventory != 0) {
            *floor = std::array::from_fn(|x| floor[x] & !mask[x]);
        }
    }

    /// Iterates over the cells of the keys and items that `inventory` lacks.
    pub fn list_missing_cells(&self, inventory: Inventory) -> impl Iterator<Item = Cell> {
        let places = self.task.places.iter().enumerate();
        places.filter(move |(bit, _)| inventory >> bit & 1 == 0).flat_map(|(_, place)| place.cells())
    }
}
