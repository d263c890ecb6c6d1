use crate::exit::{CommandError, ExitStatus};
use crate::output;

/// Print the JSON Schema of scenario files, for editors
#[derive(clap::Args)]
#[command(after_help = "Example:\n  wayfront schema > scenario.schema.json")]
pub struct Args {}

impl Args {
    pub fn run(self) -> Result<ExitStatus, CommandError> {
        output::print_to_stdout(format!("{}\n", wayfront::formats::scenario_schema().trim_end()).as_bytes())?;
        Ok(ExitStatus::Success)
    }
}
