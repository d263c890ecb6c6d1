//! The operations that are timed, through the library and through the command.

use std::path::{Path, PathBuf};

use clap::ValueEnum;
use wayfront::draw::{Format, Scene};
use wayfront::formats::{read_paths, read_route};
use wayfront::generate::{Roads, Valley};
use wayfront::{Outcome, Planner, Scenario, Trip, TripSpec, check, check_plan};

use crate::Result;

// The files of a benchmark's directory.
pub(crate) const WORLD: &str = "world";
pub(crate) const TRIPS: &str = "trips.scen";
pub(crate) const PLAN: &str = "plan.paths";
pub(crate) const ROUTE: &str = "route.json";
pub(crate) const SIZE: &str = "size";

/// A job, ready to be repeated. It returns a number on which it and its peer must agree, such as the sum of arrivals.
pub type Work<'a> = Box<dyn FnMut() -> Result<u64> + 'a>;

/// An operation on a directory of inputs.
#[derive(Clone, Copy, Debug, PartialEq, Eq, ValueEnum)]
#[allow(missing_docs, reason = "`prepare` defines each")]
pub enum Job {
    Load,
    /// Parses a valley and solves three trips, keeping nothing.
    ThreeTrips,
    Solve,
    /// The cost from the start to every cell.
    DistanceField,
    Analyze,
    Check,
    CheckPlan,
    Batch,
    BatchOnTwoThreads,
    Fleet,
    Text,
    Gif,
    Png,
    Svg,
    Html,
    GenerateValley,
    GenerateRoads,
}

/// A directory's world and trips.
#[allow(missing_docs, reason = "the field names are descriptive")]
pub struct LoadedInput {
    pub directory: PathBuf,
    pub scenario: Scenario,
    pub trips: Vec<Trip>,
}

impl LoadedInput {
    /// Reads `directory`.
    pub fn new(directory: &Path) -> Result<Self> {
        let mut scenario = Scenario::load(directory.join(WORLD))?;
        if directory.join(TRIPS).exists() {
            scenario.load_trips(directory.join(TRIPS))?;
        }
        let trips = (0..scenario.trip_count()).filter_map(|row| scenario.trip_with(row, &TripSpec::default()).ok());
        Ok(Self { directory: directory.to_owned(), trips: trips.collect(), scenario })
    }

    pub(crate) fn read_text(&self) -> Result<String> {
        Ok(std::fs::read_to_string(self.directory.join(WORLD))?)
    }
}

/// No route counts as 0.
fn get_arrival(outcome: Outcome) -> Result<u64> {
    match outcome {
        Outcome::Found(route) => Ok(route.arrival()),
        Outcome::None(_) => Ok(0),
        Outcome::Undecided(limit) => Err(limit.to_string().into()),
    }
}

fn read_size(directory: &Path) -> Result<(u32, u32)> {
    let text = std::fs::read_to_string(directory.join(SIZE))?;
    let (width, height) = text.split_once('x').ok_or("invalid size: expected WIDTHxHEIGHT")?;
    Ok((width.parse()?, height.parse()?))
}

impl Job {
    /// Its name on a command line.
    pub fn name(self) -> String {
        self.to_possible_value().map(|value| value.get_name().to_owned()).unwrap_or_default()
    }

    /// The job through the library. Unless it is a parser's, the files are read beforehand.
    pub fn prepare(self, directory: &Path, mut planner: Planner) -> Result<Work<'_>> {
        match self {
            Self::Load => return Ok(Box::new(|| Ok(LoadedInput::new(directory)?.trips.len() as u64))),
            Self::GenerateValley | Self::GenerateRoads => {
                let (width, height) = read_size(directory)?;
                let (valley, roads) = (Valley::new(width, height), Roads::new(width, height));
                let generate = move || if self == Self::GenerateValley { valley.generate() } else { roads.generate() };
                return Ok(Box::new(move || Ok(generate()?.len() as u64)));
            }
            Self::ThreeTrips => {
                let text = std::fs::read(directory.join(WORLD))?;
                return Ok(Box::new(move || {
                    let valley = Scenario::parse(&text)?;
                    get_arrival(planner.clone().solve(&valley.world, &valley.trip()?.trips(3)?)?)
                }));
            }
            _ => {}
        }
        let LoadedInput { scenario: Scenario { world, kind, .. }, trips, .. } = LoadedInput::new(directory)?;
        Ok(match self {
            Self::Solve => Box::new(move || get_arrival(planner.solve(&world, &trips[0])?)),
            Self::DistanceField => Box::new(move || {
                let field = planner.distances_from(&world, trips[0].starts[0].cell, trips[0].agent, None)?;
                Ok(trips[0].goal.cells().filter_map(|cell| field.cost(cell)).sum())
            }),
            Self::Analyze => Box::new(move || {
                let routes = planner.analyze(&world, &trips[0])?.routes.found().ok_or("the routes were not counted")?;
                Ok(routes.cells().len() as u64)
            }),
            Self::Check => {
                let route = read_route(std::fs::read(directory.join(ROUTE))?, ROUTE)?;
                Box::new(move || Ok(check(&world, &trips[0], &route)?.is_legal().into()))
            }
            Self::CheckPlan => {
                let routes = read_paths(directory.join(PLAN))?;
                Box::new(move || Ok(check_plan(&world, &routes).len() as u64))
            }
            Self::Batch | Self::BatchOnTwoThreads => Box::new(move || {
                let answers = planner.batch(&world).threads(if self == Self::Batch { 1 } else { 2 }).solve(&trips);
                answers.into_iter().map(|answer| get_arrival(answer?)).sum()
            }),
            Self::Fleet => {
                Box::new(move || Ok(matches!(planner.fleet(&world, &trips, 0)?, wayfront::Fleet::Placed(_)).into()))
            }
            _ => {
                let outcome = planner.solve(&world, &trips[0])?;
                Box::new(move || {
                    let scene = Scene::new(&world, &kind).trip(&trips[0], &outcome);
                    let bytes = if self == Self::Text {
                        scene.text(false).len()
                    } else {
                        scene.render(Format::from_path(self.get_picture_name())?)?.len()
                    };
                    Ok(bytes as u64)
                })
            }
        })
    }

    fn get_picture_name(self) -> String {
        format!("picture.{}", self.name())
    }

    /// The arguments of the command that does the job in the directory, if one does.
    pub fn list_arguments(self, directory: &Path) -> Option<String> {
        let size = || std::fs::read_to_string(directory.join(SIZE)).unwrap_or_default();
        Some(match self {
            Self::Load | Self::DistanceField => return None,
            Self::ThreeTrips => format!("solve {WORLD} --trips 3 --json"),
            Self::Solve => format!("solve {WORLD} --json"),
            Self::Analyze => format!("analyze {WORLD} --json"),
            Self::Check => format!("check {WORLD} {ROUTE}"),
            Self::CheckPlan => format!("check {WORLD} --traffic {PLAN}"),
            Self::Batch => format!("batch {WORLD} {TRIPS} --json --threads 1"),
            Self::BatchOnTwoThreads => format!("batch {WORLD} {TRIPS} --json --threads 2"),
            Self::Fleet => format!("fleet {WORLD} {TRIPS} -o fleet.paths"),
            Self::Text => format!("show {WORLD}"),
            Self::Gif | Self::Png | Self::Svg | Self::Html => format!("show {WORLD} -o {}", self.get_picture_name()),
            Self::GenerateValley => format!("generate valley --size {} --seed 0", size()),
            Self::GenerateRoads => format!("generate roads --size {} --seed 0", size()),
        })
    }
}
