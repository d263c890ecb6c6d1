//! Timing one job, and one job against another.

use std::hint::black_box;
use std::time::{Duration, Instant};

use nix::time::ClockId;

use crate::{Result, Work};

/// Repeats `work` for a fifth of a second, and returns its median time.
pub fn measure_seconds(mut work: Work<'_>) -> Result<f64> {
    measure_median(Duration::from_millis(200), &mut work)
}

/// Returns how many times as long `peer_work` takes as `own_work`. They alternate, so a change in the machine's speed
/// affects both.
pub fn measure_ratio(mut own_work: Work<'_>, mut peer_work: Work<'_>) -> Result<f64> {
    const ROUND_DURATION: Duration = Duration::from_millis(30);
    sample_median(15 * ROUND_DURATION, || {
        Ok(measure_median(ROUND_DURATION, &mut peer_work)? / measure_median(ROUND_DURATION, &mut own_work)?)
    })
}

/// Repeats `work` for `total_seconds` of CPU time, and returns the least CPU time of one run. Other processes affect it
/// far less than they affect wall time.
pub fn measure_cpu_seconds(total_seconds: f64, mut work: impl FnMut() -> Result<u64>) -> Result<f64> {
    // Reading this clock is a system call, so short runs are timed in groups.
    const MIN_GROUP_SECONDS: f64 = 1e-3;
    let (deadline, mut group_size, mut least_seconds) = (read_cpu_seconds() + total_seconds, 1, f64::INFINITY);
    while least_seconds.is_infinite() || read_cpu_seconds() < deadline {
        let start_seconds = read_cpu_seconds();
        (0..group_size).try_for_each(|_| work().map(|answer| _ = black_box(answer)))?;
        let seconds = read_cpu_seconds() - start_seconds;
        least_seconds = least_seconds.min(seconds / f64::from(group_size));
        group_size *= if seconds < MIN_GROUP_SECONDS { 2 } else { 1 };
    }
    Ok(least_seconds)
}

pub(crate) fn read_cpu_seconds() -> f64 {
    Duration::from(ClockId::CLOCK_PROCESS_CPUTIME_ID.now().expect("the process has a CPU clock")).as_secs_f64()
}

fn measure_median(time: Duration, work: &mut Work<'_>) -> Result<f64> {
    sample_median(time, || {
        let start = Instant::now();
        black_box(work()?);
        Ok(start.elapsed().as_secs_f64())
    })
}

/// Takes samples for `time`, or for up to five times as long to get three.
fn sample_median(time: Duration, mut sample: impl FnMut() -> Result<f64>) -> Result<f64> {
    let (start_time, mut samples) = (Instant::now(), vec![sample()?]);
    while start_time.elapsed() < if samples.len() < 3 { 5 * time } else { time } {
        samples.push(sample()?);
    }
    samples.sort_by(f64::total_cmp);
    Ok(samples[(samples.len() - 1) / 2])
}
