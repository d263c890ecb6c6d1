//! Level 9: results as text and as JSON, as the command prints them.
//!
//! ```
//! use wayfront::report::{Answer, Report};
//! use wayfront::{Kind, Planner, Trip, World};
//!
//! let (world, trip) = (World::new(2, 1)?, Trip::new((0, 0), (1, 0)));
//! let outcome = Planner::new().solve(&world, &trip)?;
//! let answer = Answer::new(&world, &Kind::Grid, &trip, &outcome);
//! assert!(answer.to_string().starts_with("Earliest arrival: tick 1"));
//! assert!(answer.to_json().starts_with(r#"{"status":"found","arrival":1,"#));
//! # Ok::<(), wayfront::Error>(())
//! ```

mod analysis;
mod answer;
mod batch;
mod directions;
mod fleet;
mod json;
mod nearest;
pub(crate) mod plan_writer;
mod text;
mod verdict;

use std::fmt::Display;
use std::io;

pub use analysis::AnalysisAnswer;
pub use answer::Answer;
pub use batch::RowAnswer;
pub use directions::{ActionRun, list_action_runs};
pub use fleet::FleetAnswer;
pub use nearest::NearestAnswer;
pub use verdict::PlanVerdict;

/// A printable result. `Display` gives the text form, with the result on the first line and no trailing newline.
pub trait Report: Display {
    /// Writes one JSON object, without newlines. It makes many small writes, so `out` should be buffered.
    ///
    /// # Errors
    /// If writing to `out` fails.
    fn write_json(&self, out: impl io::Write) -> io::Result<()>;

    /// Returns the JSON object as a string.
    fn to_json(&self) -> String {
        let mut out = Vec::new();
        self.write_json(&mut out).expect("writing to a `Vec` cannot fail");
        String::from_utf8(out).expect("JSON is UTF-8")
    }
}
