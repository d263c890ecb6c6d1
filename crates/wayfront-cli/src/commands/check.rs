use std::path::{Path, PathBuf};

use wayfront::report::PlanVerdict;
use wayfront::{Error, Route, check, formats};

use crate::exit::{CommandError, ExitStatus};
use crate::options::SingleTripArgs;
use crate::output::{self, OutputFormat};

/// Validate a route and report its first violation, or list the violations of a multi-agent plan
#[derive(clap::Args)]
#[command(after_help = "\
Examples:
  wayfront check valley.txt route.json --trips 3
  wayfront solve level.toml --json | wayfront check level.toml -
  wayfront check floor.map --scen trips.scen --traffic robots.paths")]
pub struct Args {
    #[command(flatten)]
    input: SingleTripArgs,
    /// JSON with `route` and `arrival`, as `solve` writes it; `-` reads standard input. Without one, the traffic is
    /// validated as a plan
    route: Option<PathBuf>,
    /// Do not pair the plan's agents with the trips of --scen or of FILE
    #[arg(long, conflicts_with = "route")]
    conflicts_only: bool,
    /// Accepted, like --horizon and --budget, so that the options of `solve` can be reused
    #[arg(long, hide = true)]
    stats: bool,
    #[arg(long, hide = true)]
    nearest: bool,
    #[command(flatten)]
    output_format: OutputFormat,
}

impl Args {
    pub fn run(self) -> Result<ExitStatus, CommandError> {
        match &self.route {
            Some(path) => self.check_route(path),
            None => self.check_plan(),
        }
    }

    fn check_route(&self, path: &Path) -> Result<ExitStatus, CommandError> {
        let (scenario, trip) = self.input.load()?;
        let route = formats::read_input(path).and_then(|(bytes, name)| formats::read_route(bytes, name))?;
        let verdict = check(&scenario.world, &trip, &route)?;
        self.output_format
            .print_report(&verdict, if verdict.is_legal() { ExitStatus::Success } else { ExitStatus::Negative })
    }

    fn check_plan(&self) -> Result<ExitStatus, CommandError> {
        let mut scenario = self.input.load_without_traffic()?;
        let mut plan: Vec<Route> = Vec::new();
        for paths in &self.input.world.traffic {
            plan.extend(formats::read_paths(paths)?);
        }
        let is_paired = !self.conflicts_only && !plan.is_empty() && self.input.has_explicit_trips(&scenario);
        let trips = is_paired.then(|| self.input.resolve_trips(&scenario, plan.len())).transpose()?;
        if !is_paired {
            scenario.check_letters(&self.input.world.overrides())?;
            // The file's own traffic is part of an unpaired plan, and comes first.
            let agents: Vec<_> = scenario.world.traffic().map(|(agent, _)| agent).collect();
            plan.splice(..0, agents.into_iter().filter_map(|agent| scenario.world.release(agent)));
        }
        if plan.is_empty() {
            let help = "name a route after the file, or a plan with --traffic PATHS";
            return Err(Error::new("there is nothing to check").help(help).into());
        }
        if !is_paired && !self.conflicts_only {
            output::print_to_stderr(
                "note: no trips are paired, so starts, goals, stops, turns and waits are not checked",
            );
        }
        let agent = scenario.agent_with(&self.input.world.overrides().agent);
        let verdict = PlanVerdict::check(&scenario.world, &plan, trips.as_deref(), agent)?;
        let verdict = verdict.trip_count(scenario.trip_count());
        let exit = if verdict.violations().is_empty() { ExitStatus::Success } else { ExitStatus::Negative };
        self.output_format.print_report(&verdict, exit)
    }
}
