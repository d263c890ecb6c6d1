//! One module per subcommand. Each has `Args`, whose doc comment is its help, and `Args::run`.

mod analyze;
mod batch;
mod check;
mod completions;
mod fleet;
mod generate;
mod schema;
mod show;
mod solve;

use crate::exit::{CommandError, ExitStatus};

#[derive(clap::Subcommand)]
pub enum Command {
    Solve(solve::Args),
    Check(check::Args),
    Analyze(analyze::Args),
    Show(show::Args),
    Batch(batch::Args),
    Fleet(fleet::Args),
    Generate(generate::Args),
    Schema(schema::Args),
    Completions(completions::Args),
}

impl Command {
    /// Runs the subcommand. `build_cli` returns the definition of the whole command line, for completions.
    pub fn run(self, build_cli: fn() -> clap::Command) -> Result<ExitStatus, CommandError> {
        match self {
            Self::Solve(args) => args.run(),
            Self::Check(args) => args.run(),
            Self::Analyze(args) => args.run(),
            Self::Show(args) => args.run(),
            Self::Batch(args) => args.run(),
            Self::Fleet(args) => args.run(),
            Self::Generate(args) => args.run(),
            Self::Schema(args) => args.run(),
            Self::Completions(args) => args.run(build_cli()),
        }
    }
}
