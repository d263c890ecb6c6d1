//! What the benchmark table and the Criterion benchmarks share: seeded inputs, the jobs, and the peers.

mod cliffs;
mod inputs;
mod job;
mod peers;
mod rows;
mod timing;

pub use cliffs::{Pair, sweep_cliffs};
pub use job::{Job, LoadedInput, Work};
pub use rows::{Baseline, ROWS, Row, Size};
pub use timing::{measure_cpu_seconds, measure_ratio, measure_seconds};

/// A benchmark that fails has nothing to recover.
pub type Result<T> = std::result::Result<T, Box<dyn std::error::Error>>;
