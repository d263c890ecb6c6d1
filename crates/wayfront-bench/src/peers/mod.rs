//! The same jobs done with other libraries, as well as we can. Their lookup tables are built before timing.

pub mod dynamic;
pub mod levels;
pub mod moves;
pub mod static_map;
pub mod valley;

use wayfront::{Cell, Place, Trip, World};

/// The floor, with cells by row-major index. Every map here has a border of wall, so a step never leaves it.
struct Grid {
    width: u32,
    floor: Vec<bool>,
}

impl Grid {
    fn new(world: &World) -> Self {
        let width = world.width();
        Self {
            width,
            floor: (0..width * world.height()).map(|index| world.is_floor((index % width, index / width))).collect(),
        }
    }

    fn get_index(&self, cell: Cell) -> u32 {
        cell.y * self.width + cell.x
    }

    /// North, east, south and west.
    fn list_neighbors(&self, index: u32) -> [u32; 4] {
        [index - self.width, index + 1, index + self.width, index - 1]
    }

    fn get_offsets(&self, a: u32, b: u32) -> (u32, u32) {
        ((a % self.width).abs_diff(b % self.width), (a / self.width).abs_diff(b / self.width))
    }

    fn get_distance(&self, a: u32, b: u32) -> u32 {
        let (dx, dy) = self.get_offsets(a, b);
        dx + dy
    }

    /// The start, the stops and the goal.
    fn list_waypoints(&self, trip: &Trip) -> Vec<u32> {
        let places = trip.stops.iter().map(|stop| &stop.place).chain([&trip.goal]).flat_map(Place::cells);
        [trip.starts[0].cell].into_iter().chain(places).map(|cell| self.get_index(cell)).collect()
    }
}
