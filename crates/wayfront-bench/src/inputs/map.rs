//! Seeded maps of walls and floor.

use rand::RngExt;
use rand::seq::IndexedRandom;
use rand_chacha::ChaCha8Rng;

pub type Point = (usize, usize);

pub struct Map {
    pub rows: Vec<Vec<u8>>,
}

impl Map {
    pub fn from_fn(width: usize, height: usize, mut is_floor: impl FnMut(usize, usize) -> bool) -> Self {
        let mut cell =
            |x, y| if x > 0 && y > 0 && x < width - 1 && y < height - 1 && is_floor(x, y) { b'.' } else { b'#' };
        Self { rows: (0..height).map(|y| (0..width).map(|x| cell(x, y)).collect()).collect() }
    }

    /// A maze with corridors this wide, in which a share of the walls is then opened to make loops.
    pub fn generate_maze(side: usize, corridor: usize, loop_share: f64, rng: &mut ChaCha8Rng) -> Self {
        let (pitch, rooms) = (corridor + 1, (side - 1) / (corridor + 1));
        // The same maze with corridors one wide: rooms are at odd coordinates.
        let mut unit_maze = vec![vec![false; 2 * rooms + 1]; 2 * rooms + 1];
        let mut stack = vec![(1_usize, 1_usize)];
        unit_maze[1][1] = true;
        while let Some(&(x, y)) = stack.last() {
            let neighbors = [(x + 2, y), (x, y + 2), (x.wrapping_sub(2), y), (x, y.wrapping_sub(2))];
            let unvisited: Vec<_> =
                neighbors.into_iter().filter(|&(x, y)| x.max(y) < 2 * rooms && !unit_maze[y][x]).collect();
            match unvisited.choose(rng) {
                Some(&(to_x, to_y)) => {
                    (unit_maze[to_y][to_x], unit_maze[y.midpoint(to_y)][x.midpoint(to_x)]) = (true, true);
                    stack.push((to_x, to_y));
                }
                None => drop(stack.pop()),
            }
        }
        for (y, row) in unit_maze.iter_mut().enumerate() {
            row.iter_mut().skip(1 - y % 2).step_by(2).for_each(|wall| *wall |= rng.random_bool(loop_share));
        }
        let to_unit_coordinate = |index: usize| 2 * (index / pitch) + usize::from(!index.is_multiple_of(pitch));
        Self::from_fn(rooms * pitch + 1, rooms * pitch + 1, |x, y| {
            unit_maze[to_unit_coordinate(y)][to_unit_coordinate(x)]
        })
    }

    /// Buildings of many sizes, with a street along every edge of the map.
    pub fn generate_city(side: usize, rng: &mut ChaCha8Rng) -> Self {
        let mut map = Self::from_fn(side, side, |_, _| true);
        for _ in 0..side * side / 2500 {
            let long = rng.random_range(8..90.min(side / 2));
            let short = rng.random_range(8..28);
            let (width, height) = if rng.random() { (long, short) } else { (short, long) };
            let (x, y) = (rng.random_range(2..side - 2 - width), rng.random_range(2..side - 2 - height));
            map.rows[y..y + height].iter_mut().for_each(|row| row[x..x + width].fill(b'#'));
        }
        map
    }

    /// Shelves of 10 by 2 between aisles 2 wide, with open floor at both ends.
    pub fn generate_warehouse(width: usize, height: usize) -> Self {
        let margin = width / 7;
        Self::from_fn(width, height, |x, y| {
            !(margin..width - margin).contains(&x) || (x - margin) % 12 < 2 || (y - 1) % 4 < 2
        })
    }

    /// One corridor that winds over the whole map.
    pub fn generate_corridor(side: usize) -> Self {
        Self::from_fn(side, side, |x, y| y % 2 == 1 || x == if y % 4 == 2 { side - 2 } else { 1 })
    }

    pub fn size(&self) -> Point {
        (self.rows[0].len(), self.rows.len())
    }

    /// The cells that can be reached from the top left corner, nearest first.
    pub fn list_reachable_cells(&self) -> Vec<Point> {
        pathfinding::prelude::bfs_reach((1, 1), |&cell| self.list_neighbors(cell)).collect()
    }

    pub fn list_neighbors(&self, (x, y): Point) -> impl Iterator<Item = Point> {
        [(x + 1, y), (x, y + 1), (x - 1, y), (x, y - 1)].into_iter().filter(|&(x, y)| self.rows[y][x] != b'#')
    }

    pub fn format_text(&self) -> String {
        self.rows.iter().map(|row| String::from_utf8_lossy(row) + "\n").collect()
    }

    pub fn format_movingai(&self) -> String {
        let (width, height) = self.size();
        format!("type octile\nheight {height}\nwidth {width}\nmap\n{}", self.format_text().replace('#', "@"))
    }
}
