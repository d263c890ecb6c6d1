//! Levels with keys, doors and items.

use std::collections::HashSet;
use std::fmt::Write;

use pathfinding::prelude::{build_path, dijkstra_all};
use rand::RngExt;
use rand::seq::{IndexedRandom, SliceRandom};

use super::map::Point;
use super::{InputWriter, Map, format_point};
use crate::Result;

/// The least common multiple of the periods of a heist's guards.
pub const HEIST_PERIOD: u32 = 120;

impl InputWriter<'_> {
    /// Writes 4 × 3 rooms, with a locked door from each column to the next, 5 items, 5 walking guards, and a camera on
    /// the corridor to the exit. Unless `is_solvable`, the camera never looks away for long enough.
    pub fn write_heist(&mut self, (width, height): Point, is_solvable: bool) -> Result<()> {
        let (room_width, room_height) = (width / 4, height / 3);
        let mut map = Map::from_fn(width, height, |x, y| {
            (x % room_width > 0 || x > 3 * room_width) && (y % room_height > 0 || y > 2 * room_height)
        });
        let mut tables = String::new();
        let mut sample_cell = |column: usize| {
            let y = self.rng.random_range(0..3) * room_height + self.rng.random_range(1..room_height - 2);
            (column * room_width + self.rng.random_range(1..room_width - 1), y)
        };
        for column in 0..4 {
            (1..3).for_each(|row| map.rows[row * room_height][sample_cell(column).0] = b'.');
            if column < 3 {
                let door = ((column + 1) * room_width, sample_cell(column).1);
                map.rows[door.1][door.0] = b'.';
                writeln!(tables, "[[gate]]\nat = {}\nkey = {}", format_point(door), format_point(sample_cell(column)))?;
            }
        }
        let items = [0, 1, 2, 2, 3].map(|column| format_point(sample_cell(column))).join(", ");
        // Periods of 20, 24 and 30 ticks.
        let circuits = [(6, 4), (7, 5), (9, 6)].into_iter().cycle();
        for ((column, row), (dx, dy)) in [(0, 1), (1, 0), (1, 2), (2, 1), (3, 1)].into_iter().zip(circuits) {
            let (x, y) = (column * room_width + (room_width - dx) / 2, row * room_height + (room_height - dy) / 2);
            let corners = [(x, y), (x + dx, y), (x + dx, y + dy), (x, y + dy)].map(format_point).join(", ");
            writeln!(
                tables,
                "[[patrol]]\nroute = [{corners}]\noffset = {}\nsight_range = 5",
                self.rng.random_range(0..20)
            )?;
        }
        map.rows[height - 3][width - 6..].fill(b'#');
        let (camera, goal) = (format_point((width - 2, height - 2)), format_point((width - 3, height - 2)));
        let (watching, averted) = if is_solvable { (5, 5) } else { (7, 3) };
        let corners = [(watching, "west"), (averted, "east")]
            .map(|(dwell, facing)| format!("{{ at = {camera}, dwell = {dwell}, facing = \"{facing}\" }}"));
        writeln!(tables, "[[patrol]]\nroute = [{}]\nsight_range = 4", corners.join(", "))?;
        self.write_scenario(
            &map.format_text(),
            &format!("[trip]\nstart = [1, 1]\ngoal = {goal}\ncollect = [{items}]\n{tables}"),
        )
    }

    /// Writes a maze without loops, in which an agent in the center must collect 26 keys, each of which opens one door.
    pub fn write_key_maze(&mut self, side: usize) -> Result<()> {
        let (map, start) = (Map::generate_maze(side, 1, 0.0, &mut self.rng), ((side / 2) | 1, (side / 2) | 1));
        let parents = dijkstra_all(&start, |&cell| map.list_neighbors(cell).map(|neighbor| (neighbor, 1)));
        let floor = map.list_reachable_cells();
        let is_dead_end = |&&cell: &&Point| cell != start && map.list_neighbors(cell).count() == 1;
        let mut keys = Vec::from_iter(floor.iter().filter(is_dead_end).copied());
        keys.shuffle(&mut self.rng);
        keys.truncate(26);
        // No door is on the path to its own key or an earlier one, so the keys can be collected in this order.
        let (mut used_cells, mut tables) = (HashSet::new(), String::new());
        for (index, key) in keys.iter().enumerate() {
            used_cells.extend(build_path(key, &parents));
            let list_unused = |cells: Vec<Point>| {
                Vec::from_iter(cells.into_iter().filter(|cell| !used_cells.contains(cell) && !keys.contains(cell)))
            };
            let guarded_path = keys[index + 1..].choose(&mut self.rng).map(|later_key| build_path(later_key, &parents));
            let candidates = guarded_path.map(list_unused).filter(|cells| !cells.is_empty());
            let candidates = candidates.unwrap_or_else(|| list_unused(floor.clone()));
            let door = *candidates.choose(&mut self.rng).ok_or("the maze has no cell left for a door")?;
            writeln!(tables, "[[gate]]\nat = {}\nkey = {}", format_point(door), format_point(*key))?;
        }
        let (start, items) = (format_point(start), Vec::from_iter(keys.into_iter().map(format_point)).join(", "));
        self.write_scenario(
            &map.format_text(),
            &format!("[trip]\nstart = {start}\ngoal = \"any\"\ncollect = [{items}]\n{tables}"),
        )
    }
}
