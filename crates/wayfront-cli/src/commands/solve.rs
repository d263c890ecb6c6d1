use std::time::Instant;

use wayfront::report::{Answer, NearestAnswer};
use wayfront::{Approach, Outcome, Scenario};

use crate::exit::{CommandError, ExitStatus};
use crate::options::SingleTripArgs;
use crate::output::{self, OutputFormat};

/// Find the earliest route, or prove that there is none
#[derive(clap::Args)]
#[command(after_help = "\
Examples:
  wayfront solve valley.txt --trips 3
  wayfront solve maze.txt --heading east --turn-ticks 1000 --json
  wayfront solve floor.map --start 5,16 --goal 31,24 --traffic robots.paths")]
pub struct Args {
    #[command(flatten)]
    input: SingleTripArgs,
    /// If the goal is in a wall or unreachable, also give the route to the nearest reachable cell; the exit status is 1
    #[arg(long)]
    nearest: bool,
    /// Print on standard error the engine that answered, every attempt, the states expanded and the times
    #[arg(long)]
    stats: bool,
    #[command(flatten)]
    output_format: OutputFormat,
}

impl Args {
    pub fn run(self) -> Result<ExitStatus, CommandError> {
        let start_time = Instant::now();
        let scenario = self.input.load_world()?;
        let trip = self
            .input
            .resolve_trip_with(&scenario, if self.nearest { Scenario::trip_toward } else { Scenario::trip_with })?;
        let (mut planner, load_duration) = (self.input.create_tracked_planner(), start_time.elapsed());
        let result = match self.nearest.then(|| planner.nearest(&scenario.world, &trip)).transpose()? {
            None => Ok(planner.solve(&scenario.world, &trip)?),
            Some(Approach::Reached(route)) => Ok(Outcome::Found(route)),
            Some(Approach::None(proof)) => Ok(Outcome::None(proof)),
            Some(Approach::Undecided(limit)) => Ok(Outcome::Undecided(limit)),
            Some(Approach::Nearest(nearest)) => Err(nearest),
        };
        if self.stats {
            let (load_us, query_us) = (load_duration.as_micros(), (start_time.elapsed() - load_duration).as_micros());
            output::print_to_stderr(format_args!("load_us={load_us} query_us={query_us}\n{}", planner.statistics()));
        }
        match result {
            Ok(outcome) => {
                let answer = Answer::new(&scenario.world, &scenario.kind, &trip, &outcome).frame(scenario.frame());
                self.output_format.print_report(&answer, ExitStatus::from_outcome(&outcome))
            }
            Err(nearest) => {
                self.output_format.print_report(&NearestAnswer::new(&scenario, &trip, &nearest), ExitStatus::Negative)
            }
        }
    }
}
