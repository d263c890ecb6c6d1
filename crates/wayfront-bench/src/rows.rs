//! The benchmarks: a row for each feature and each degenerate map shape.

use std::path::Path;

use crate::inputs::{InputWriter, Map, format_point};
use crate::peers::{dynamic, levels, moves, static_map, valley};
use crate::{Job, LoadedInput, Result, Work};

/// How large an input is.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Size {
    /// As in the row's name.
    Normal,
    /// Ten times the cells, or the agents or stops if the name counts those.
    Tenfold,
}

impl Size {
    fn scale_count(self, normal: usize) -> usize {
        if self == Self::Normal { normal } else { 10 * normal }
    }

    fn scale_side(self, normal: usize) -> usize {
        (self.scale_count(normal * normal)).isqrt()
    }

    fn scale_sides(self, width: usize, height: usize) -> (usize, usize) {
        (self.scale_side(width), self.scale_side(height))
    }
}

type Peer = for<'a> fn(&'a LoadedInput) -> Result<Work<'a>>;

/// What a row's time is compared with.
#[derive(Clone, Copy)]
pub enum Baseline {
    /// Another library, whose answer must be the same.
    Peer(&'static str, Peer),
    /// Another of our jobs on the same input.
    Own(Job),
    /// Reading the files and counting their lines.
    Reading,
}

/// One benchmark.
#[allow(missing_docs, reason = "the field names are descriptive")]
pub struct Row {
    pub name: &'static str,
    pub job: Job,
    pub baselines: &'static [Baseline],
    /// Whether the baselines can take the tenfold input in reasonable time.
    pub has_tenfold_baselines: bool,
    /// Whether either engine can do the job.
    pub supports_both_engines: bool,
    /// Whether the row is in the manual's short table.
    pub is_headline: bool,
    pub(crate) write: fn(&mut InputWriter<'_>, Size) -> Result<()>,
}

impl Row {
    const fn new(
        name: &'static str,
        job: Job,
        baselines: &'static [Baseline],
        write: fn(&mut InputWriter<'_>, Size) -> Result<()>,
    ) -> Self {
        Self {
            name,
            job,
            baselines,
            has_tenfold_baselines: true,
            supports_both_engines: false,
            is_headline: false,
            write,
        }
    }

    const fn with_slow_baselines(self) -> Self {
        Self { has_tenfold_baselines: false, ..self }
    }

    const fn with_both_engines(self) -> Self {
        Self { supports_both_engines: true, ..self }
    }

    const fn with_headline(self) -> Self {
        Self { is_headline: true, ..self }
    }

    /// Writes the row's input into `directory`.
    pub fn write_input(&self, directory: &Path, size: Size, seed: u64) -> Result<()> {
        (self.write)(&mut InputWriter::new(directory, seed), size)
    }
}

const READING: &[Baseline] = &[Baseline::Reading];
const LOADING: &[Baseline] = &[Baseline::Own(Job::Load)];
const SOLVING: &[Baseline] = &[Baseline::Own(Job::Solve)];
const BATCH: &[Baseline] = &[Baseline::Own(Job::Batch)];
const A_STAR: &[Baseline] = &[Baseline::Peer("pathfinding", static_map::prepare_plain)];
const LEVEL: &[Baseline] = &[Baseline::Peer("pathfinding", dynamic::prepare_level)];
const TRAFFIC: &[Baseline] = &[Baseline::Peer("pathfinding", dynamic::prepare_traffic)];
const SWEEP: &[Baseline] = &[Baseline::Peer("whole sweep", valley::prepare_full_sweep)];
const VALLEY: &[Baseline] = &[
    Baseline::Peer("advent-of-code", valley::prepare_advent_of_code),
    Baseline::Peer("pathfinding", valley::prepare_pathfinding),
];

const JPS: &[Baseline] = &[Baseline::Peer("grid_pathfinding", moves::prepare_jps)];
const OCTILE: &[Baseline] = &[Baseline::Peer("pathfinding", moves::prepare_octile)];
const WEIGHTED: &[Baseline] = &[Baseline::Peer("pathfinding", moves::prepare_weighted)];
const DISTANCE_FIELD: &[Baseline] = &[Baseline::Peer("pathfinding", moves::prepare_distance_field)];
const SHORT_RUNS: &[Baseline] = &[Baseline::Peer("pathfinding", moves::prepare_straight_runs::<1, 3>)];
const LONG_RUNS: &[Baseline] = &[Baseline::Peer("pathfinding", moves::prepare_straight_runs::<4, 10>)];
const HEIST: &[Baseline] = &[Baseline::Peer("pathfinding", levels::prepare_heist)];
const KEY_MAZE: &[Baseline] = &[Baseline::Peer("pathfinding", levels::prepare_key_maze)];

const DENSE: f64 = 0.9;

fn write_dense_valley(writer: &mut InputWriter<'_>, size: Size) -> Result<()> {
    writer.write_valley(size.scale_sides(120, 25), DENSE)
}

fn write_valley_scenario(writer: &mut InputWriter<'_>, size: (usize, usize), tables: &str) -> Result<()> {
    writer.write_scenario(&writer.generate_valley(size, DENSE)?, tables)
}

fn write_level(writer: &mut InputWriter<'_>, size: Size, is_sealed: bool) -> Result<()> {
    writer.write_level(if size == Size::Normal { (3, 3) } else { (10, 9) }, is_sealed)
}

fn write_turning_maze(writer: &mut InputWriter<'_>, size: Size) -> Result<()> {
    let maze = Map::generate_maze(size.scale_side(141), 1, 0.1, &mut writer.rng);
    writer.write_farthest_trip(&maze, &format!("heading = \"east\"\n[agent]\nturn_ticks = {}", static_map::TURN_TICKS))
}

fn write_city_trips(writer: &mut InputWriter<'_>, side: usize, trips: usize) -> Result<()> {
    let city = Map::generate_city(side, &mut writer.rng);
    writer.write_trips(&city, trips)
}

fn write_city_traffic(writer: &mut InputWriter<'_>, trips: usize, agents: usize) -> Result<()> {
    let city = Map::generate_city(256, &mut writer.rng);
    writer.write_traffic(&city, trips, agents)
}

/// Writes trips under the rules of `grid_pathfinding`.
fn write_diagonal_trips(writer: &mut InputWriter<'_>, map: &Map) -> Result<()> {
    let (straight, diagonal) = moves::JPS_TICKS;
    let agent = format!("diagonal = \"always\"\nstraight_ticks = {straight}\ndiagonal_ticks = {diagonal}");
    writer.write_trips_with_agent(map, 100, &agent)
}

fn write_straight_runs(writer: &mut InputWriter<'_>, size: Size, (min, max): (u32, u32)) -> Result<()> {
    let agent = format!("min_straight = {min}\nmax_straight = {max}\nturns = [\"straight\", \"left\", \"right\"]");
    writer.write_terrain(size.scale_side(141), &agent)
}

/// Every benchmark.
pub const ROWS: &[Row] = &[
    Row::new("parse text map, 120×25", Job::Load, READING, write_dense_valley),
    Row::new("parse road map, 100×100", Job::Load, READING, |writer, size| writer.write_roads(size.scale_side(100))),
    Row::new("parse scenario, 9 rooms", Job::Load, READING, |writer, size| write_level(writer, size, false)),
    Row::new("parse MovingAI map, 256×256", Job::Load, READING, |writer, size| {
        write_city_trips(writer, size.scale_side(256), 1)
    }),
    Row::new("parse MovingAI scen, 1000 trips", Job::Load, READING, |writer, size| {
        write_city_trips(writer, 256, size.scale_count(1000))
    }),
    Row::new("parse and book paths, 100 agents", Job::Load, READING, |writer, size| {
        write_city_traffic(writer, 1, size.scale_count(100))
    }),
    Row::new("valley, 120×25", Job::ThreeTrips, VALLEY, write_dense_valley)
        .with_slow_baselines()
        .with_both_engines()
        .with_headline(),
    Row::new("large valley, 1000×1000", Job::ThreeTrips, SWEEP, |writer, size| {
        writer.write_valley(size.scale_sides(1000, 1000), DENSE)
    })
    .with_headline(),
    Row::new("tall valley, 25×2000", Job::ThreeTrips, SWEEP, |writer, size| {
        writer.write_valley((25, size.scale_count(2000)), DENSE)
    })
    .with_slow_baselines(),
    Row::new("wide valley, 2000×25", Job::ThreeTrips, SWEEP, |writer, size| {
        writer.write_valley((size.scale_count(2000), 25), DENSE)
    }),
    Row::new("nearly empty valley, 500×500", Job::ThreeTrips, SWEEP, |writer, size| {
        writer.write_valley(size.scale_sides(500, 500), 0.002)
    })
    .with_both_engines(),
    Row::new("late departure, valley 120×25", Job::Solve, LOADING, |writer, size| {
        write_valley_scenario(writer, size.scale_sides(120, 25), "[trip]\ndepart = 1_000_000_000_000")
    }),
    Row::new("near goal, valley 1000×1000", Job::Solve, LOADING, |writer, size| {
        write_valley_scenario(writer, size.scale_sides(1000, 1000), "[trip]\ngoal = [20, 20]")
    }),
    Row::new("stops in a valley, 120×25", Job::Solve, LOADING, |writer, size| {
        let (width, height) = size.scale_sides(120, 25);
        write_valley_scenario(
            writer,
            (width, height),
            &format!("[trip]\nvia = [{}, {}]", format_point((width - 9, 9)), format_point((9, height - 9))),
        )
    })
    .with_both_engines(),
    Row::new("turns in a valley, 120×25", Job::Solve, LOADING, |writer, size| {
        writer.write_scenario(&writer.generate_valley(size.scale_sides(120, 25), 0.5)?, "[agent]\nturn_ticks = 1")
    })
    .with_both_engines(),
    Row::new(
        "road map, 316×316",
        Job::Solve,
        &[Baseline::Peer("pathfinding", static_map::prepare_roads)],
        |writer, size| writer.write_roads(size.scale_side(316).next_multiple_of(4)),
    )
    .with_headline(),
    Row::new("patrols and gates, 9 rooms", Job::Solve, LEVEL, |writer, size| write_level(writer, size, false))
        .with_headline(),
    Row::new("no-route proof, 9 rooms", Job::Solve, LEVEL, |writer, size| write_level(writer, size, true))
        .with_slow_baselines(),
    Row::new(
        "turning maze, 141×141",
        Job::Solve,
        &[Baseline::Peer("pathfinding", static_map::prepare_turning)],
        write_turning_maze,
    )
    .with_headline(),
    Row::new("winding corridor, 301×301", Job::Solve, A_STAR, |writer, size| {
        writer.write_farthest_trip(&Map::generate_corridor(size.scale_side(301) | 1), "")
    }),
    Row::new("near goal, empty 2000×2000", Job::Solve, A_STAR, |writer, size| {
        writer.write_scenario(
            &Map::from_fn(size.scale_side(2000), size.scale_side(2000), |_, _| true).format_text(),
            "[trip]\nstart = [9, 9]\ngoal = [40, 30]",
        )
    }),
    Row::new("100 stops, city 256×256", Job::Solve, A_STAR, |writer, size| {
        let city = Map::generate_city(256, &mut writer.rng);
        writer.write_tour(&city, size.scale_count(100))
    }),
    Row::new("20 trips, maze 512×512", Job::Batch, A_STAR, |writer, size| {
        let maze = Map::generate_maze(size.scale_side(512), 8, 0.0, &mut writer.rng);
        writer.write_trips(&maze, 20)
    })
    .with_slow_baselines(),
    Row::new("20 trips, city 1024×1024", Job::Batch, A_STAR, |writer, size| {
        write_city_trips(writer, size.scale_side(1024), 20)
    })
    .with_slow_baselines()
    .with_headline(),
    Row::new("100 octile trips, maze 512×512", Job::Batch, OCTILE, |writer, size| {
        let maze = Map::generate_maze(size.scale_side(512), 8, 0.0, &mut writer.rng);
        writer.write_trips_with_agent(&maze, 100, "octile = true")
    })
    .with_slow_baselines(),
    Row::new("100 octile trips, city 1024×1024", Job::Batch, OCTILE, |writer, size| {
        let city = Map::generate_city(size.scale_side(1024), &mut writer.rng);
        writer.write_trips_with_agent(&city, 100, "octile = true")
    })
    .with_slow_baselines(),
    Row::new("100 8-connected trips, maze 512×512", Job::Batch, JPS, |writer, size| {
        let maze = Map::generate_maze(size.scale_side(512), 8, 0.0, &mut writer.rng);
        write_diagonal_trips(writer, &maze)
    })
    .with_headline(),
    Row::new("100 8-connected trips, city 1024×1024", Job::Batch, JPS, |writer, size| {
        let city = Map::generate_city(size.scale_side(1024), &mut writer.rng);
        write_diagonal_trips(writer, &city)
    })
    .with_headline(),
    Row::new("weighted terrain, 500×500", Job::Solve, WEIGHTED, |writer, size| {
        writer.write_terrain(size.scale_side(500), "")
    })
    .with_headline(),
    Row::new("straight runs of 1–3, terrain 141×141", Job::Solve, SHORT_RUNS, |writer, size| {
        write_straight_runs(writer, size, (1, 3))
    }),
    Row::new("straight runs of 4–10, terrain 141×141", Job::Solve, LONG_RUNS, |writer, size| {
        write_straight_runs(writer, size, (4, 10))
    })
    .with_headline(),
    Row::new("distance field, terrain 500×500", Job::DistanceField, DISTANCE_FIELD, |writer, size| {
        writer.write_terrain(size.scale_side(500), "")
    })
    .with_headline(),
    Row::new("level with sight, keys and items, 60×40", Job::Solve, HEIST, |writer, size| {
        writer.write_heist(size.scale_sides(60, 40), true)
    })
    .with_headline(),
    Row::new("no-route proof, level with sight, keys and items, 60×40", Job::Solve, HEIST, |writer, size| {
        writer.write_heist(size.scale_sides(60, 40), false)
    })
    .with_slow_baselines()
    .with_headline(),
    Row::new("26 keys and doors, maze 81×81", Job::Solve, KEY_MAZE, |writer, size| {
        writer.write_key_maze(size.scale_side(81) | 1)
    })
    .with_headline(),
    Row::new("100 trips among 100 agents, city 256×256", Job::Batch, TRAFFIC, |writer, size| {
        write_city_traffic(writer, 100, size.scale_count(100))
    })
    .with_slow_baselines()
    .with_both_engines()
    .with_headline(),
    Row::new("100 trips among 50 agents, warehouse 100×60", Job::Batch, TRAFFIC, |writer, size| {
        writer.write_traffic(&Map::generate_warehouse(100, 60), 100, size.scale_count(50))
    })
    .with_slow_baselines()
    .with_both_engines(),
    Row::new("batch of 1000 trips on two threads", Job::BatchOnTwoThreads, BATCH, |writer, size| {
        write_city_traffic(writer, size.scale_count(1000), 300)
    }),
    Row::new("fleet of 100 agents, city 256×256", Job::Fleet, BATCH, |writer, size| {
        write_city_trips(writer, 256, size.scale_count(100))
    }),
    Row::new("check a route, valley 120×25", Job::Check, SOLVING, |writer, size| {
        write_dense_valley(writer, size).and_then(|()| writer.write_route())
    }),
    Row::new("check a plan of 100 agents", Job::CheckPlan, READING, |writer, size| {
        let city = Map::generate_city(256, &mut writer.rng);
        writer.write_trips_and_plan(&city, 1, size.scale_count(100))
    }),
    Row::new(
        "analyze turning maze, 141×141",
        Job::Analyze,
        &[Baseline::Peer("pathfinding", static_map::prepare_turning_astar_bag)],
        write_turning_maze,
    )
    .with_slow_baselines(),
    Row::new("analyze valley, 120×25", Job::Analyze, SOLVING, write_dense_valley),
    Row::new("analyze level, 9 rooms", Job::Analyze, SOLVING, |writer, size| write_level(writer, size, false)),
    Row::new("analyze level with sight, keys and items, 60×40", Job::Analyze, SOLVING, |writer, size| {
        writer.write_heist(size.scale_sides(60, 40), true)
    }),
    Row::new("draw text, valley 120×25", Job::Text, SOLVING, write_dense_valley),
    Row::new("draw GIF, valley 120×25", Job::Gif, SOLVING, write_dense_valley),
    Row::new("draw PNG, valley 120×25", Job::Png, SOLVING, write_dense_valley),
    Row::new("draw SVG, valley 120×25", Job::Svg, SOLVING, write_dense_valley),
    Row::new("draw HTML, valley 120×25", Job::Html, SOLVING, write_dense_valley),
    Row::new("generate valley, 120×25", Job::GenerateValley, LOADING, |writer, size| {
        writer.write_size(size.scale_sides(120, 25)).and_then(|()| write_dense_valley(writer, size))
    }),
    Row::new("generate roads, 30×30", Job::GenerateRoads, LOADING, |writer, size| {
        writer.write_size(size.scale_sides(30, 30)).and_then(|()| writer.write_roads(size.scale_side(30)))
    }),
];
