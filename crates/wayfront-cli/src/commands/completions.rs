use clap_complete::Shell;

use crate::exit::{CommandError, ExitStatus};
use crate::output;

/// Print a shell's completions for this command
#[derive(clap::Args)]
#[command(after_help = "Example:\n  wayfront completions bash > ~/.local/share/bash-completion/completions/wayfront")]
pub struct Args {
    /// The shell to write them for
    #[arg(ignore_case = true)]
    shell: Shell,
}

impl Args {
    pub fn run(self, mut cli: clap::Command) -> Result<ExitStatus, CommandError> {
        let mut script = Vec::new();
        clap_complete::generate(self.shell, &mut cli, "wayfront", &mut script);
        output::print_to_stdout(&script)?;
        Ok(ExitStatus::Success)
    }
}
