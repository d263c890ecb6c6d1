use std::num::NonZeroUsize;
use std::time::{Duration, Instant};

use wayfront::report::RowAnswer;
use wayfront::{BatchStats, Engine};

use crate::exit::{CommandError, ExitStatus};
use crate::options::MultiTripArgs;
use crate::output::{self, OutputFormat};
use crate::progress;

/// Solve many trips independently and print one line for each, in input order
#[derive(clap::Args)]
#[command(after_help = "\
Examples:
  wayfront batch errands.toml
  wayfront batch floor.map trips.scen --traffic robots.paths --count 100 --json
  wayfront batch floor.map trips.scen --traffic plan-for-trips.paths --replan")]
pub struct Args {
    #[command(flatten)]
    input: MultiTripArgs,
    /// Use at most N threads [default: one per core]
    #[arg(long, value_name = "N")]
    threads: Option<NonZeroUsize>,
    /// Release traffic agent i while row i is solved, for a plan that was made for these trips
    #[arg(long)]
    replan: bool,
    /// Add each route's `actions` to its JSON
    #[arg(long, requires = "json")]
    actions: bool,
    /// Print on standard error the load time, the mean time per trip, the engines used and the states expanded
    #[arg(long)]
    stats: bool,
    #[command(flatten)]
    output_format: OutputFormat,
}

impl Args {
    pub fn run(self) -> Result<ExitStatus, CommandError> {
        let start_time = Instant::now();
        let (scenario, count) = self.input.load()?;
        let load_duration = start_time.elapsed();

        let (planner, overrides) = (self.input.world.create_planner(), self.input.world.overrides());
        let threads = self.threads.map_or(usize::MAX, usize::from);
        let report_progress = progress::track_count(count, "trips");
        let mut done = 0;
        let stats = planner.batch(&scenario.world).threads(threads).replan(self.replan).stream(
            count,
            |row| self.input.world.resolve_trip(&scenario, row, &overrides),
            |(rows, text): &mut (usize, Vec<u8>), row| {
                *rows += 1;
                let report = RowAnswer::new(&scenario.kind, &row).actions(self.actions.then_some(&scenario.world));
                self.output_format.append_report(&report.frame(scenario.frame()), text);
            },
            |(rows, text)| {
                done += rows;
                report_progress(done);
                output::print_to_stdout(&text)
            },
        )?;
        progress::finish();
        self.print_summary(&stats, load_duration + stats.index_duration);
        Ok(match stats {
            BatchStats { errors: 1.., .. } => ExitStatus::InvalidInput,
            BatchStats { undecided: 1.., .. } => ExitStatus::Undecided,
            _ => ExitStatus::Success,
        })
    }

    fn print_summary(&self, stats: &BatchStats, load_duration: Duration) {
        output::print_to_stderr(stats);
        stats.first_error.iter().for_each(|error| output::print_to_stderr(format_args!("error: {error}")));
        let solved_count = stats.row_count() - stats.errors;
        if !self.replan && stats.own_path_count > 0 {
            output::print_to_stderr(format_args!(
                "note: the traffic appears to be a plan for these trips, so {} of them conflict with their own path\n\
                 help: --replan releases agent i's path while row i is solved",
                stats.own_path_count
            ));
        } else if self.replan && stats.own_path_count == 0 && solved_count > 0 {
            output::print_to_stderr(
                "note: --replan is for a plan made for these trips, but no row has its agent's start and goal",
            );
        }
        if self.stats {
            let query_us = stats.solve_duration.as_secs_f64() * 1e6 / solved_count.max(1) as f64;
            output::print_to_stderr(format_args!("load_us={} query_us={query_us:.2}", load_duration.as_micros()));
            let counts = Engine::ALL.iter().zip(stats.engine_counts).filter(|&(_, count)| count > 0);
            let engines = Vec::from_iter(counts.map(|(engine, count)| format!("{engine}:{count}"))).join(",");
            output::print_to_stderr(format_args!("engines={engines} expanded_states={}", stats.expanded_states));
        }
    }
}
