//! The files of each benchmark, made from a seed.

mod levels;
mod map;

use std::fmt::Write;
use std::path::Path;

pub use levels::HEIST_PERIOD;
pub use map::Map;
use map::Point;
use rand::seq::{IndexedRandom, SliceRandom};
use rand::{RngExt, SeedableRng};
use rand_chacha::ChaCha8Rng;
use wayfront::formats::{PathFormat, write_paths};
use wayfront::generate::{Roads, Valley};
use wayfront::report::{Answer, Report};
use wayfront::{Fleet, Planner};

use crate::job::{PLAN, ROUTE, SIZE, TRIPS, WORLD};
use crate::{LoadedInput, Result};

/// Writes one benchmark's files into a directory.
pub struct InputWriter<'a> {
    directory: &'a Path,
    seed: u64,
    pub rng: ChaCha8Rng,
}

pub fn format_point((x, y): Point) -> String {
    format!("[{x}, {y}]")
}

impl<'a> InputWriter<'a> {
    pub fn new(directory: &'a Path, seed: u64) -> Self {
        Self { directory, seed, rng: ChaCha8Rng::seed_from_u64(seed) }
    }

    fn write(&self, name: &str, text: impl AsRef<[u8]>) -> Result<()> {
        Ok(std::fs::write(self.directory.join(name), text)?)
    }

    pub fn write_world(&self, text: &str) -> Result<()> {
        self.write(WORLD, text)
    }

    /// A scenario on `map`, with these tables.
    pub fn write_scenario(&self, map: &str, tables: &str) -> Result<()> {
        self.write("map", map)?;
        self.write_world(&format!("map_file = \"map\"\n{tables}\n"))
    }

    pub fn generate_valley(&self, (width, height): Point, density: f64) -> Result<String> {
        Ok(Valley::new(width as u32, height as u32).density(density).seed(self.seed).generate()?)
    }

    pub fn write_valley(&self, size: Point, density: f64) -> Result<()> {
        self.write_world(&self.generate_valley(size, density)?)
    }

    pub fn write_roads(&self, side: usize) -> Result<()> {
        self.write_world(&Roads::new(side as u32, side as u32).seed(self.seed).generate()?)
    }

    pub fn write_size(&self, (width, height): Point) -> Result<()> {
        self.write(SIZE, format!("{width}x{height}"))
    }

    /// A trip from the top left corner of `map` to the cell farthest from it, with more keys and tables after it.
    pub fn write_farthest_trip(&self, map: &Map, extra_toml: &str) -> Result<()> {
        let goal = map.list_reachable_cells().pop().ok_or("the map has no floor")?;
        self.write_scenario(
            &map.format_text(),
            &format!("[trip]\nstart = [1, 1]\ngoal = {}\n{extra_toml}", format_point(goal)),
        )
    }

    /// Writes a square of random costs from 1 to 9, and a trip between opposite corners with this `agent` table.
    pub fn write_terrain(&mut self, side: usize, agent: &str) -> Result<()> {
        let mut map = Map::from_fn(side + 2, side + 2, |_, _| true);
        map.rows
            .iter_mut()
            .flatten()
            .filter(|symbol| **symbol == b'.')
            .for_each(|it| *it = self.rng.random_range(b'1'..=b'9'));
        self.write_farthest_trip(&map, &format!("[agent]\n{agent}"))
    }

    /// As `write_trips`, with this `agent` table.
    pub fn write_trips_with_agent(&mut self, map: &Map, count: usize, agent: &str) -> Result<()> {
        self.write_trips(map, count)?;
        self.write_scenario(&map.format_movingai(), &format!("[agent]\n{agent}"))
    }

    pub fn write_tour(&mut self, map: &Map, stops: usize) -> Result<()> {
        let floor = map.list_reachable_cells();
        let via: Vec<String> = floor.sample(&mut self.rng, stops).copied().map(format_point).collect();
        self.write_farthest_trip(map, &format!("via = [{}]", via.join(", ")))
    }

    /// Rooms with a guard in every other one, a door that opens late, and a key behind a laser. If `is_sealed`,
    /// the laser is never off for long enough.
    pub fn write_level(&mut self, (column_count, row_count): Point, is_sealed: bool) -> Result<()> {
        const ROOM: Point = (13, 9);
        let mut map =
            Map::from_fn(column_count * ROOM.0 + 1, row_count * ROOM.1 + 1, |x, y| x % ROOM.0 > 0 && y % ROOM.1 > 0);
        let mut tables = String::new();
        for (column, row) in (0..row_count).flat_map(|row| (0..column_count).map(move |column| (column, row))) {
            let (x, y) = (column * ROOM.0, row * ROOM.1);
            map.rows[y + self.rng.random_range(1..ROOM.1)][x] = if column > 0 { b'.' } else { b'#' };
            map.rows[y][x + self.rng.random_range(1..ROOM.0)] = if row > 0 { b'.' } else { b'#' };
            if (column + row) % 2 == 1 {
                // Periods of 18, 20 and 28 ticks: with the laser's 5, the level repeats every 1,260.
                let (width, height) = [(6, 3), (6, 4), (9, 5)][(column + 2 * row) / 2 % 3];
                let corners = [(0, 0), (width, 0), (width, height), (0, height)]
                    .map(|(dx, dy)| format_point((x + 2 + dx, y + 2 + dy)));
                writeln!(
                    tables,
                    "[[patrol]]\nroute = [{}]\noffset = {}",
                    corners.join(", "),
                    self.rng.random_range(0..18)
                )?;
            }
        }
        let (width, height) = map.size();
        map.rows.iter_mut().for_each(|row| row.extend(b"####"));
        map.rows[1][width - 1..width + 2].copy_from_slice(b"LLK");
        map.rows[height - 2][width - 1..width + 1].copy_from_slice(b"DE");
        map.rows[1][1] = b'S';
        let laser = if is_sealed { "####." } else { "###.." };
        writeln!(tables, "[[gate]]\nat = \"L\"\npattern = \"{laser}\"\n[[gate]]\nat = \"D\"\nopens = 30")?;
        self.write_world(&format!(
            "map = '''\n{}'''\n[trip]\nstart = \"S\"\nvia = [\"K\"]\ngoal = \"E\"\n{tables}",
            map.format_text()
        ))
    }

    /// `map` in MovingAI's format, and trips between random cells, no two of which share a start or a goal.
    pub fn write_trips(&mut self, map: &Map, count: usize) -> Result<()> {
        self.write_world(&map.format_movingai())?;
        let endpoints = self.sample_endpoints(map, count);
        self.write_scen(map, &endpoints)
    }

    /// As `write_trips`, with the plan of a fleet of `agents` beside it.
    pub fn write_trips_and_plan(&mut self, map: &Map, count: usize, agents: usize) -> Result<()> {
        self.write_world(&map.format_movingai())?;
        let endpoints = self.sample_endpoints(map, agents + count);
        self.write_scen(map, &endpoints[count..])?;
        let fleet = LoadedInput::new(self.directory)?;
        let Fleet::Placed(plan) = Planner::new().fleet(&fleet.scenario.world, &fleet.trips, self.seed)? else {
            return Err("the fleet that makes the traffic was not placed".into());
        };
        let mut paths = Vec::new();
        write_paths(&plan.routes, PathFormat::ByAgent, &mut paths)?;
        self.write(PLAN, paths)?;
        self.write_scen(map, &endpoints[..count])
    }

    /// As `write_trips_and_plan`, with the plan as the world's traffic.
    pub fn write_traffic(&mut self, map: &Map, count: usize, agents: usize) -> Result<()> {
        self.write_trips_and_plan(map, count, agents)?;
        self.write_scenario(&map.format_movingai(), &format!("[[traffic]]\nfile = \"{PLAN}\""))
    }

    fn sample_endpoints(&mut self, map: &Map, count: usize) -> Vec<(Point, Point)> {
        let (mut starts, mut goals) = (map.list_reachable_cells(), map.list_reachable_cells());
        starts.shuffle(&mut self.rng);
        goals.shuffle(&mut self.rng);
        starts.into_iter().zip(goals).take(count).collect()
    }

    fn write_scen(&self, map: &Map, endpoints: &[(Point, Point)]) -> Result<()> {
        let ((width, height), mut scen) = (map.size(), "version 1\n".to_owned());
        for ((x, y), (to_x, to_y)) in endpoints {
            writeln!(scen, "0\tmap\t{width}\t{height}\t{x}\t{y}\t{to_x}\t{to_y}\t0")?;
        }
        self.write(TRIPS, scen)
    }

    /// Adds the answer to the world's trip, as `check` reads it.
    pub fn write_route(&self) -> Result<()> {
        let LoadedInput { scenario, trips, .. } = LoadedInput::new(self.directory)?;
        let outcome = Planner::new().solve(&scenario.world, &trips[0])?;
        self.write(ROUTE, Answer::new(&scenario.world, &scenario.kind, &trips[0], &outcome).to_json())
    }
}
