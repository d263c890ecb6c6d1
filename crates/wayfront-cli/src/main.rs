//! The `wayfront` command. It parses options, calls the library and prints the result.

mod commands;
mod exit;
mod options;
mod output;
mod output_file;
mod play;
mod progress;
mod signals;

use std::process::ExitCode;

use clap::{CommandFactory, Parser};

use commands::Command;
use exit::{CommandError, ExitStatus};

/// The earliest safe route across a grid where obstacles move and turns are restricted.
#[derive(Parser)]
#[command(
    name = "wayfront",
    version,
    max_term_width = 100,
    after_help = "\
Example:
  wayfront solve valley.txt --trips 3

Exit status:
  0  a route was found, or is legal
  1  there is no route or plan at any tick, or the route is illegal
  2  bad input or usage
  3  undecided: stopped at a limit, or a fleet's rules have no complete search"
)]
struct Cli {
    #[command(subcommand)]
    command: Command,
}

fn main() -> ExitCode {
    let result = parse_arguments().command.run(Cli::command);
    progress::finish();
    let exit = match result {
        Ok(exit) => exit,
        Err(CommandError::BrokenPipe) => ExitStatus::Success,
        Err(CommandError::Error(error)) => {
            output::print_to_stderr(format_args!("error: {error}"));
            ExitStatus::InvalidInput
        }
    };
    ExitCode::from(exit as u8)
}

/// Parses the command line. A usage error quotes its argument, so control characters are escaped before it is printed.
fn parse_arguments() -> Cli {
    Cli::try_parse().unwrap_or_else(|error| {
        let escape = |c: char| if c.is_control() { c.escape_debug().to_string() } else { c.to_string() };
        let escaped = std::env::args_os().map(|arg| arg.to_string_lossy().chars().map(escape).collect::<String>());
        Cli::try_parse_from(escaped).err().unwrap_or(error).exit()
    })
}
