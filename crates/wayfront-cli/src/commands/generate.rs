use std::path::PathBuf;

use wayfront::generate::{Roads, Valley};

use crate::exit::{CommandError, ExitStatus};
use crate::output_file::OutputFile;

/// Make a puzzle that can be solved
#[derive(clap::Args)]
#[command(after_help = "\
Examples:
  wayfront generate valley --size 120x25 --seed 7 -o valley.txt
  wayfront generate roads --size 5x5 --unique --min-length 35 | wayfront show -")]
pub struct Args {
    #[command(subcommand)]
    puzzle: Puzzle,
    /// The same seed gives the same puzzle on every platform
    #[arg(long, value_name = "N", default_value_t, global = true)]
    seed: u64,
    /// Write the puzzle here; `-` is standard output
    #[arg(short, long, value_name = "FILE", default_value = "-", global = true)]
    output: PathBuf,
}

#[derive(clap::Subcommand)]
enum Puzzle {
    /// A valley of blizzards that can be crossed there, back and there again
    #[command(after_help = "Example:\n  wayfront generate valley --size 120x25 --seed 7 -o valley.txt")]
    Valley {
        /// The cells across and down, inside the border
        #[arg(long, value_name = "WxH", default_value = "120x25", value_parser = parse_size)]
        size: (u32, u32),
        /// The share of cells that begin with a blizzard, from 0 to 1
        #[arg(long, value_name = "SHARE", default_value_t = Valley::DEFAULT_DENSITY, allow_negative_numbers = true)]
        density: f64,
    },
    /// A car maze
    #[command(after_help = "Example:\n  wayfront generate roads --size 5x5 --unique --min-length 35")]
    Roads {
        /// The junctions across and down
        #[arg(long, value_name = "WxH", default_value = "5x5", value_parser = parse_size)]
        size: (u32, u32),
        /// Have exactly one shortest route
        #[arg(long)]
        unique: bool,
        /// Have no route of fewer segments
        #[arg(long, value_name = "N", default_value_t)]
        min_length: u64,
    },
}

impl Args {
    pub fn run(self) -> Result<ExitStatus, CommandError> {
        let file = OutputFile::open(&self.output, &[])?;
        let text = match self.puzzle {
            Puzzle::Valley { size: (width, height), density } => {
                Valley::new(width, height).density(density).seed(self.seed).generate()?
            }
            Puzzle::Roads { size: (width, height), unique, min_length } => {
                Roads::new(width, height).unique(unique).min_length(min_length).seed(self.seed).generate()?
            }
        };
        file.write(|out| out.write_all(text.as_bytes()))?;
        Ok(ExitStatus::Success)
    }
}

fn parse_size(text: &str) -> Result<(u32, u32), &'static str> {
    let sides = text.split_once(['x', 'X', '×']);
    sides
        .and_then(|(width, height)| Some((width.trim().parse().ok()?, height.trim().parse().ok()?)))
        .ok_or("expected a width and a height, such as 120x25")
}
