//! The options shared by every command that loads a world.

mod keyword;
mod map;
mod trip;

use std::path::{Path, PathBuf};

pub use keyword::parse_keyword;
use map::MapArgs;
use trip::TripArgs;
use wayfront::formats::read_input;
use wayfront::{Error, Planner, Scenario, Tick, Trip, TripSpec};

use crate::{output, progress};

const SEARCH: &str = "Search";

/// The input files, and the overrides for their trips.
#[derive(clap::Args)]
#[command(allow_negative_numbers = true)]
pub struct WorldArgs {
    /// A map or a scenario in any supported format; `-` reads standard input
    file: PathBuf,

    /// Add the agents of a paths file as traffic (repeatable)
    #[arg(long, value_name = "PATHS")]
    pub traffic: Vec<PathBuf>,

    #[command(flatten)]
    trip: TripArgs,
    #[command(flatten)]
    map: MapArgs,

    /// Stop, undecided, if no route arrives by this tick
    #[arg(long, value_name = "TICK", help_heading = SEARCH)]
    horizon: Option<Tick>,
    /// Scale the work without progress after which a search stops; 1 is a few seconds per trip
    #[arg(long, value_name = "SCALE", help_heading = SEARCH, default_value = "1", value_parser = parse_budget)]
    budget: f64,
}

impl WorldArgs {
    /// Loads the file, with the trips of `scen` if there is one.
    fn load_without_traffic(&self, scen: Option<&Path>) -> Result<Scenario, Error> {
        let options = self.map.to_options();
        let mut scenario = if self.file == Path::new("-") {
            let (bytes, name) = read_input(&self.file)?;
            Scenario::parse_with(bytes, Some(name), &options)?
        } else {
            Scenario::load_with(&self.file, &options)?
        };
        scen.into_iter().try_for_each(|scen| scenario.load_trips(scen))?;
        Ok(scenario)
    }

    fn load(&self, scen: Option<&Path>) -> Result<Scenario, Error> {
        let mut scenario = self.load_without_traffic(scen)?;
        self.traffic.iter().try_for_each(|paths| scenario.load_traffic(paths).map(drop))?;
        Ok(scenario)
    }

    /// Returns the options that override the file's trips.
    pub fn overrides(&self) -> TripSpec {
        self.trip.to_spec()
    }

    /// Returns the trip in `row`, changed by `overrides`, if it is compatible with the search options.
    pub fn resolve_trip(&self, scenario: &Scenario, row: usize, overrides: &TripSpec) -> Result<Trip, Error> {
        let trip = scenario.trip_with(row, overrides)?;
        self.validate_trip(&trip).map(|()| trip)
    }

    /// Checks that `trip` is compatible with the search options.
    pub fn validate_trip(&self, trip: &Trip) -> Result<(), Error> {
        if self.horizon.is_some() && trip.agent.is_octile() {
            let help = "use --diagonal no-corner-cutting with --straight-ticks and --diagonal-ticks";
            return Err(Error::new("--octile measures length, but --horizon is in ticks").help(help));
        }
        Ok(())
    }

    /// Creates a planner with the horizon and the budget, and no progress display.
    pub fn create_planner(&self) -> Planner {
        self.horizon.into_iter().fold(Planner::new().budget(self.budget), Planner::horizon)
    }
}

/// The input of a command about one trip.
#[derive(clap::Args)]
pub struct SingleTripArgs {
    #[command(flatten)]
    pub world: WorldArgs,
    /// Take the trips from this MovingAI .scen file
    #[arg(long, value_name = "SCEN")]
    scen: Option<PathBuf>,
    /// Pick this trip, counted from 0, of a file that has several
    #[arg(long, value_name = "N")]
    row: Option<usize>,
}

impl SingleTripArgs {
    /// Loads the world and resolves its trip.
    pub fn load(&self) -> Result<(Scenario, Trip), Error> {
        let scenario = self.load_world()?;
        let trip = self.resolve_trip(&scenario)?;
        Ok((scenario, trip))
    }

    /// Loads the world with its traffic. The file need not state a trip.
    pub fn load_world(&self) -> Result<Scenario, Error> {
        self.world.load(self.scen.as_deref())
    }

    /// Loads the world and its trips, without the `--traffic` files.
    pub fn load_without_traffic(&self) -> Result<Scenario, Error> {
        self.world.load_without_traffic(self.scen.as_deref())
    }

    /// Whether a list of trips or an option states a trip. A start and a goal drawn on the map do not count.
    pub fn has_explicit_trips(&self, scenario: &Scenario) -> bool {
        let overrides = self.world.overrides();
        scenario.lists_trips() || overrides.start.is_some() || overrides.goal.is_some()
    }

    /// Returns up to `count` consecutive trips, from `--row`.
    pub fn resolve_trips(&self, scenario: &Scenario, count: usize) -> Result<Vec<Trip>, Error> {
        let (rows, overrides) = (self.row.unwrap_or(0)..scenario.trip_count(), self.world.overrides());
        rows.take(count).map(|row| scenario.trip_with(row, &overrides)).collect()
    }

    /// Whether any option picks or changes the trip.
    pub fn has_trip_options(&self) -> bool {
        self.scen.is_some() || self.row.is_some() || self.world.overrides() != TripSpec::default()
    }

    pub fn resolve_trip(&self, scenario: &Scenario) -> Result<Trip, Error> {
        self.resolve_trip_with(scenario, Scenario::trip_with)
    }

    /// Returns the trip that `resolve` builds from `--row` and the trip options.
    pub fn resolve_trip_with(
        &self,
        scenario: &Scenario,
        resolve: fn(&Scenario, usize, &TripSpec) -> Result<Trip, Error>,
    ) -> Result<Trip, Error> {
        let trip = resolve(scenario, self.row.unwrap_or(0), &self.world.overrides())?;
        self.world.validate_trip(&trip)?;
        if let (None, count @ 2..) = (self.row, scenario.trip_count()) {
            output::print_to_stderr(format_args!(
                "note: this is the first of {count} trips; --row picks one, and `batch` answers all"
            ));
        }
        Ok(trip)
    }

    /// Creates a planner with the horizon and the budget, which shows its progress on a terminal.
    pub fn create_tracked_planner(&self) -> Planner {
        progress::track_search(self.world.create_planner())
    }
}

/// The input of a command about many trips.
#[derive(clap::Args)]
pub struct MultiTripArgs {
    #[command(flatten)]
    pub world: WorldArgs,
    /// A MovingAI .scen file with the trips; without one, they are FILE's [[trip]] tables
    scen: Option<PathBuf>,
    /// Take only the first N trips
    #[arg(long, value_name = "N")]
    count: Option<usize>,
}

impl MultiTripArgs {
    /// Returns the scenario and the number of trips to solve.
    pub fn load(&self) -> Result<(Scenario, usize), Error> {
        let scenario = self.world.load(self.scen.as_deref())?;
        let trip_count = scenario.trip_count();
        if let Some(count) = self.count.filter(|&count| count > trip_count) {
            output::print_to_stderr(format_args!("note: --count is {count}, but the trips end after {trip_count}"));
        }
        Ok((scenario, self.count.map_or(trip_count, |count| count.min(trip_count))))
    }
}

fn parse_budget(text: &str) -> Result<f64, &'static str> {
    text.parse().ok().filter(|&scale| scale > 0.0).ok_or("expected a number above 0, such as 0.1 or 10")
}
