use wayfront::report::AnalysisAnswer;

use crate::exit::{CommandError, ExitStatus};
use crate::options::SingleTripArgs;
use crate::output::OutputFormat;

/// Count the earliest routes and report what they have in common, or which obstacle blocks the trip
#[derive(clap::Args)]
#[command(after_help = "\
Examples:
  wayfront analyze valley.txt --trips 3
  wayfront analyze roads.txt --list 4
  wayfront analyze maze.txt --heading east --turn-ticks 1000 --json")]
pub struct Args {
    #[command(flatten)]
    input: SingleTripArgs,
    /// List up to this many of the routes
    #[arg(long, value_name = "N")]
    list: Option<usize>,
    /// Find the dead-end states among dynamic obstacles too [default: only with keys or items]
    #[arg(long)]
    survey: bool,
    #[command(flatten)]
    output_format: OutputFormat,
}

impl Args {
    pub fn run(self) -> Result<ExitStatus, CommandError> {
        let (scenario, trip) = self.input.load()?;
        let world = &scenario.world;
        // Each has its own planner, so that the memory of the first search is freed before the second.
        let analysis = self.input.create_tracked_planner().analyze(world, &trip)?;
        let needs_survey = self.survey || world.is_static() || !analysis.pickups.is_empty();
        let survey = needs_survey
            .then(|| self.input.create_tracked_planner().survey_with_obstacles(world, &trip))
            .transpose()?;
        let answer = AnalysisAnswer::new(world, &scenario.kind, &trip, &analysis);
        self.output_format.print_report(
            &answer.survey(survey.as_ref()).list(self.list.unwrap_or(0)),
            ExitStatus::from_outcome(&analysis.routes),
        )
    }
}
