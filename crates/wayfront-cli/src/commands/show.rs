use std::io::{IsTerminal, stdout};
use std::path::PathBuf;

use wayfront::draw::{Format, Scene};
use wayfront::limits::LAST_TICK;
use wayfront::{Agent, DistanceField, Error, Place, Scenario, Tick, Trip};

use crate::exit::{CommandError, ExitStatus};
use crate::options::{SingleTripArgs, parse_keyword};
use crate::output_file::OutputFile;
use crate::{play, progress};

/// Draw the world and the route: as text, as an animation in the terminal, or to a file
#[derive(clap::Args)]
#[command(after_help = "\
Examples:
  wayfront show valley.txt --tick 5
  wayfront show valley.txt --trips 3 --play
  wayfront show vault.toml -o vault.html
  wayfront show floor.map --start 3,4 --distances from-start -o range.png
  wayfront show floor.map --traffic robots.paths -o fleet.gif")]
pub struct Args {
    #[command(flatten)]
    input: SingleTripArgs,
    /// Draw this tick rather than the whole route; an animation begins here
    #[arg(long, value_name = "TICK", help_heading = PICTURE, value_parser = clap::value_parser!(Tick).range(..=LAST_TICK))]
    tick: Option<Tick>,
    /// End an animation at this tick
    #[arg(long, value_name = "TICK", help_heading = PICTURE, value_parser = clap::value_parser!(Tick).range(..=LAST_TICK))]
    until: Option<Tick>,
    /// Draw the puzzle without solving it: the world, the start, the stops and the goal
    #[arg(long, help_heading = PICTURE)]
    no_route: bool,
    /// Draw a heat map of every cell's distance from the start or to the goal; the other end may be omitted
    #[arg(long, value_name = "END", help_heading = PICTURE)]
    distances: Option<FieldSource>,
    /// Limit the heat map to this many ticks, or with --octile to this length
    #[arg(long, value_name = "N", help_heading = PICTURE, requires = "distances")]
    max_distance: Option<Tick>,
    /// The pixels per cell of a GIF, PNG or SVG; by default the map fits a screen
    #[arg(long, value_name = "PIXELS", help_heading = PICTURE)]
    scale: Option<u32>,
    /// Add coordinates to a text picture; the other formats always have them
    #[arg(long, help_heading = PICTURE, conflicts_with = "play")]
    ruler: bool,
    /// Animate in the terminal: space pauses, the arrows step and change speed, q quits
    #[arg(long, help_heading = PICTURE, conflicts_with_all = ["output", "format"])]
    play: bool,
    /// Write a .gif, .png, .svg, .html or .txt file; `-` is standard output
    #[arg(short, long, value_name = "FILE", help_heading = PICTURE, default_value = "-")]
    output: PathBuf,
    /// The format, if the output's extension does not name it
    #[arg(long, help_heading = PICTURE, ignore_case = true)]
    #[arg(value_parser = parse_keyword::<Format>(Format::ALL.iter().map(|value| value.word())))]
    format: Option<Format>,
}

#[derive(Clone, Copy, PartialEq, clap::ValueEnum)]
enum FieldSource {
    FromStart,
    ToGoal,
}

const PICTURE: &str = "Picture";

impl Args {
    pub fn run(self) -> Result<ExitStatus, CommandError> {
        let scenario = self.input.load_world()?;
        let file = OutputFile::open(&self.output, scenario.files())?;
        let format = match self.format {
            Some(format) => format,
            None if file.is_stdout() => Format::Text,
            None => Format::from_path(&self.output)?,
        };
        let on_terminal = file.is_stdout() && stdout().is_terminal();
        self.validate(format, on_terminal)?;

        let trip = self.resolve_trip(&scenario)?;
        let is_solvable = |trip: &&Trip| !self.no_route && !trip.starts.is_empty() && trip.goal != Place::default();
        let solve = |trip| self.input.create_tracked_planner().solve(&scenario.world, trip);
        let outcome = trip.as_ref().filter(is_solvable).map(solve).transpose()?;
        let compute_field = |(trip, source)| self.compute_distances(&scenario, trip, source);
        let field = trip.as_ref().zip(self.distances).map(compute_field).transpose()?;
        progress::finish();

        let scene = Scene::new(&scenario.world, &scenario.kind).ruler(self.ruler);
        let scene = match (&trip, &outcome) {
            (Some(trip), Some(outcome)) => scene.trip(trip, outcome),
            (Some(trip), None) => scene.unsolved_trip(trip),
            (None, _) => scene,
        };
        let scene = field.iter().zip(&trip).fold(scene, |scene, (field, trip)| scene.distances(field, trip.agent));
        let scene = self.until.into_iter().fold(scene, Scene::until);
        let scene = self.scale.into_iter().fold(scene, Scene::scale);
        let use_color = on_terminal && std::env::var_os("NO_COLOR").is_none_or(|value| value.is_empty());
        let result = if self.play {
            play::play(&scene, self.tick, use_color)
                .map_err(|error| CommandError::from_write_error("to the terminal", error))
        } else {
            let scene = self.tick.into_iter().fold(scene, Scene::at);
            let picture =
                if format == Format::Text { scene.text(use_color).into_bytes() } else { scene.render(format)? };
            file.write(|out| out.write_all(&picture))
        };
        match result {
            Ok(()) | Err(CommandError::BrokenPipe) => {
                Ok(outcome.as_ref().map_or(ExitStatus::Success, ExitStatus::from_outcome))
            }
            Err(error) => Err(error),
        }
    }

    /// Returns the trip to draw, if there is one. For a heat map, the end that it does not use may be empty.
    fn resolve_trip(&self, scenario: &Scenario) -> Result<Option<Trip>, Error> {
        let is_requested = self.input.has_trip_options() || self.distances.is_some();
        if !is_requested && !scenario.states_trip() {
            return Ok(None);
        }
        match (self.input.resolve_trip(scenario), self.distances) {
            (Ok(trip), _) => Ok(Some(trip)),
            (Err(error), Some(source)) => self.resolve_one_end(scenario, source).map(Some).ok_or(error),
            // The world of a file with an incomplete trip can still be drawn.
            (Err(_), None) if self.no_route && !is_requested => Ok(None),
            (Err(error), None) => Err(error),
        }
    }

    /// Returns a trip with only the end `source`, if an option gives that end and none gives the other.
    fn resolve_one_end(&self, scenario: &Scenario, source: FieldSource) -> Option<Trip> {
        let mut spec = self.input.world.overrides();
        let place = spec.start.clone().xor(spec.goal.clone())?;
        let has_source = if source == FieldSource::FromStart { spec.start.is_some() } else { spec.goal.is_some() };
        (spec.start, spec.goal) = (Some(place.clone()), Some(place));
        let mut trip = scenario.trip_with(0, &spec).ok().filter(|_| has_source)?;
        match source {
            FieldSource::FromStart => trip.goal = Place::default(),
            FieldSource::ToGoal => trip.starts.clear(),
        }
        Some(trip)
    }

    fn compute_distances(&self, scenario: &Scenario, trip: &Trip, source: FieldSource) -> Result<DistanceField, Error> {
        let ticks_per_unit = if trip.agent.is_octile() { Agent::OCTILE_TICKS.0 } else { 1 };
        let max_cost = self.max_distance.map(|distance| distance.saturating_mul(ticks_per_unit));
        let planner = self.input.world.create_planner();
        match source {
            FieldSource::FromStart => {
                let starts: Place = trip.starts.iter().map(|start| start.cell).collect();
                planner.distances_from(&scenario.world, starts, trip.agent, max_cost)
            }
            FieldSource::ToGoal => planner.distances_to(&scenario.world, trip.goal.clone(), trip.agent, max_cost),
        }
    }

    fn validate(&self, format: Format, on_terminal: bool) -> Result<(), Error> {
        let is_animation = self.play || matches!(format, Format::Gif | Format::Html);
        let (cause, help) = match self.until {
            _ if self.play && !on_terminal => {
                ("--play needs a terminal", "-o with a .gif or .html file saves an animation")
            }
            _ if on_terminal && matches!(format, Format::Gif | Format::Png) => {
                ("a terminal cannot display GIF or PNG", "name a file with -o")
            }
            _ if self.scale.is_some() && matches!(format, Format::Text | Format::Html) => {
                ("--scale needs an image format", "add -o with a .png, .gif or .svg file")
            }
            Some(_) if !is_animation => ("--until needs an animation", "add --play, or -o with a .gif or .html file"),
            Some(until) if self.tick > Some(until) => ("--until is before --tick", "swap them"),
            _ => return Ok(()),
        };
        Err(Error::new(cause).help(help))
    }
}
