use std::num::NonZeroUsize;
use std::ops::ControlFlow;
use std::path::PathBuf;
use std::time::{Duration, Instant};

use wayfront::formats::{PathFormat, read_paths, write_paths_with_trips};
use wayfront::report::FleetAnswer;
use wayfront::{Error, Finish, Fleet, FleetProgress, Scenario, Trip};

use crate::exit::{CommandError, ExitStatus};
use crate::options::{MultiTripArgs, parse_keyword};
use crate::output::{self, OutputFormat};
use crate::output_file::OutputFile;
use crate::progress;
use crate::signals::InterruptGuard;

const REFINEMENT: &str = "Refinement";

/// Plan many agents together, free of collisions
#[derive(clap::Args)]
#[command(after_help = "\
Ctrl-C during refinement returns the best plan so far.

Examples:
  wayfront fleet floor.map trips.scen --count 100 -o robots.paths
  wayfront fleet floor.map trips.scen --initial robots.paths --count 100 --time-limit 5 -o better.paths
  wayfront fleet errands.toml --seed 7 -o plan.json")]
pub struct Args {
    #[command(flatten)]
    input: MultiTripArgs,
    /// Write the plan here, only if every agent is placed; with `-` the summary goes to standard error
    #[arg(short, long, value_name = "PATHS")]
    output: Option<PathBuf>,
    /// The format of the plan [default: json if PATHS ends in .json, else by-agent]
    #[arg(long, requires = "output", ignore_case = true)]
    #[arg(value_parser = parse_keyword::<PathFormat>(PathFormat::ALL.iter().map(|value| value.word())))]
    format: Option<PathFormat>,
    /// Seed every random choice
    #[arg(long, value_name = "N", default_value_t)]
    seed: u64,
    #[command(flatten)]
    output_format: OutputFormat,

    /// Bound the whole run, and refine the plan until then unless it is optimal
    #[arg(long, value_name = "SECONDS", help_heading = REFINEMENT, value_parser = parse_seconds)]
    time_limit: Option<Duration>,
    /// Refine for N iterations, deterministically [default: briefly]
    #[arg(long, value_name = "N", help_heading = REFINEMENT)]
    iterations: Option<u64>,
    /// Refine this plan, which must be legal, instead of finding a first one
    #[arg(long, value_name = "PATHS", help_heading = REFINEMENT)]
    initial: Option<PathBuf>,
    /// Use at most N threads [default: one per core]
    #[arg(long, value_name = "N", help_heading = REFINEMENT)]
    threads: Option<NonZeroUsize>,
}

impl Args {
    pub fn run(self) -> Result<ExitStatus, CommandError> {
        let start_time = Instant::now();
        let (scenario, count) = self.input.load()?;
        let trips = scenario.fleet_trips(count, &self.input.world.overrides())?;
        trips.iter().try_for_each(|trip| self.input.world.validate_trip(trip))?;
        let output = self.open_output(&scenario, &trips)?;
        let fleet = self.solve_fleet(&scenario, &trips, start_time)?;
        progress::finish();

        let plan_has_stdout = output.as_ref().is_some_and(|(file, _)| file.is_stdout());
        if let (Ok(plan), Some((file, format))) = (fleet.plan(), output) {
            file.write(|out| write_paths_with_trips(&scenario.world, &plan.routes, &trips, format, out))?;
        }
        let exit = match fleet {
            Fleet::Placed(_) => ExitStatus::Success,
            Fleet::Impossible(_) => ExitStatus::Negative,
            _ => ExitStatus::Undecided,
        };
        let answer = FleetAnswer::new(&scenario.world, &scenario.kind, &trips, &fleet);
        if plan_has_stdout {
            output::print_to_stderr(String::from_utf8_lossy(&self.output_format.render_report(&answer)).trim_end());
            return Ok(exit);
        }
        self.output_format.print_report(&answer, exit)
    }

    /// Opens the output before the search, so that a path or a format that cannot hold the plan wastes no time.
    fn open_output(
        &self,
        scenario: &Scenario,
        trips: &[Trip],
    ) -> Result<Option<(OutputFile, PathFormat)>, CommandError> {
        let Some(path) = &self.output else { return Ok(None) };
        let format = self.format.unwrap_or_else(|| PathFormat::from_path(path));
        let scheduled_agent = trips.iter().position(|trip| trip.depart > 0 || trip.finish == Some(Finish::Leave));
        if let Some(agent) = scheduled_agent.filter(|_| format != PathFormat::Json) {
            let cause =
                format!("agent {agent} departs after tick 0 or leaves, which the `{format}` format cannot represent");
            return Err(Error::new(cause).help("use --format json").into());
        }
        Ok(Some((OutputFile::open(path, &[scenario.files(), self.initial.as_slice()].concat())?, format)))
    }

    fn solve_fleet(&self, scenario: &Scenario, trips: &[Trip], start_time: Instant) -> Result<Fleet, Error> {
        let (planner, mut display_progress) = (self.input.world.create_planner(), progress::track_fleet(trips.len()));
        let mut interrupt_guard = None;
        let on_progress = |progress: FleetProgress| {
            display_progress(progress);
            let has_plan = progress.sum_of_arrivals.is_some();
            match has_plan && interrupt_guard.get_or_insert_with(InterruptGuard::new).is_interrupted() {
                true => ControlFlow::Break(()),
                false => ControlFlow::Continue(()),
            }
        };
        let mut builder = planner.fleet_builder(&scenario.world, trips).seed(self.seed).on_progress(on_progress);
        if let Some(path) = &self.initial {
            builder = builder.initial(read_paths(path)?);
        }
        if let Some(count) = self.iterations {
            builder = builder.iterations(count);
        }
        if let Some(limit) = self.time_limit {
            builder = builder.time_limit(limit.saturating_sub(start_time.elapsed()));
        }
        builder.threads(self.threads.map_or(usize::MAX, usize::from)).solve()
    }
}

fn parse_seconds(text: &str) -> Result<Duration, &'static str> {
    let duration = text.parse().ok().and_then(|seconds| Duration::try_from_secs_f64(seconds).ok());
    duration.filter(|duration| !duration.is_zero()).ok_or("expected a number of seconds above 0, such as 0.5 or 60")
}
