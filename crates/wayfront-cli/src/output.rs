//! Standard output and standard error. Unlike `println!`, nothing here panics on a closed pipe or a full disk.

use std::fmt::Display;
use std::io::{self, Write};

use wayfront::report::Report;

use crate::exit::{CommandError, ExitStatus};
use crate::progress;

/// Selects text or JSON output.
#[derive(Clone, Copy, clap::Args)]
pub struct OutputFormat {
    /// Print the result as JSON
    #[arg(long)]
    json: bool,
}

impl OutputFormat {
    /// Writes `report` and a newline to `out`.
    fn write(self, report: &impl Report, out: &mut impl Write) -> io::Result<()> {
        if self.json { report.write_json(&mut *out) } else { write!(out, "{report}") }?;
        out.write_all(b"\n")
    }

    /// Appends `report` and a newline to `text`.
    pub fn append_report(self, report: &impl Report, text: &mut Vec<u8>) {
        self.write(report, text).expect("writing to a `Vec` cannot fail");
    }

    /// Returns `report` and a newline.
    pub fn render_report(self, report: &impl Report) -> Vec<u8> {
        let mut text = Vec::new();
        self.append_report(report, &mut text);
        text
    }

    /// Prints `report` to standard output and returns `exit`, also if the pipe is closed.
    pub fn print_report(self, report: &impl Report, exit: ExitStatus) -> Result<ExitStatus, CommandError> {
        progress::finish();
        let mut out = io::BufWriter::with_capacity(1 << 16, io::stdout().lock());
        match self.write(report, &mut out).and_then(|()| out.flush()).map_err(convert_stdout_error) {
            Ok(()) | Err(CommandError::BrokenPipe) => Ok(exit),
            Err(error) => Err(error),
        }
    }
}

/// Writes `bytes` to standard output and flushes it.
pub fn print_to_stdout(bytes: &[u8]) -> Result<(), CommandError> {
    let mut out = io::stdout().lock();
    progress::suspend(|| out.write_all(bytes).and_then(|()| out.flush())).map_err(convert_stdout_error)
}

fn convert_stdout_error(error: io::Error) -> CommandError {
    CommandError::from_write_error("to standard output", error)
}

/// Writes a line to standard error. A write error is ignored, since it cannot be reported.
pub fn print_to_stderr(line: impl Display) {
    _ = progress::suspend(|| io::stderr().write_all(format!("{line}\n").as_bytes()));
}
