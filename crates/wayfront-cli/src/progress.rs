//! The progress display: one line of standard error, shown only on a terminal and only after a delay.

use std::io::{IsTerminal, stderr};
use std::ops::ControlFlow;
use std::sync::OnceLock;
use std::time::Duration;

use indicatif::{HumanCount, ProgressBar, ProgressDrawTarget, ProgressStyle};
use wayfront::{FleetProgress, Planner, Progress};

use crate::signals;

/// A command that finishes within this time shows no progress.
const DISPLAY_DELAY: Duration = Duration::from_millis(300);
const REDRAW_INTERVAL: Duration = Duration::from_millis(100);

/// The process has at most one bar: the first that is created.
static PROGRESS_BAR: OnceLock<ProgressBar> = OnceLock::new();

fn create_bar(template: &str) -> Option<&'static ProgressBar> {
    let create = || {
        let style = ProgressStyle::with_template(template).expect("the templates in this file are valid");
        let bar = ProgressBar::hidden().with_style(style.progress_chars("=> "));
        let delayed_bar = bar.clone();
        std::thread::spawn(move || {
            std::thread::sleep(DISPLAY_DELAY);
            if !delayed_bar.is_finished() {
                signals::register_cleanup(finish);
                delayed_bar.set_draw_target(ProgressDrawTarget::stderr());
                delayed_bar.enable_steady_tick(REDRAW_INTERVAL);
            }
        });
        bar
    };
    stderr().is_terminal().then(|| PROGRESS_BAR.get_or_init(create))
}

/// Makes `planner` display its current tick, and the distance from its frontier to the target.
pub fn track_search(planner: Planner) -> Planner {
    let Some(bar) = create_bar("{spinner} searching for {elapsed}{wide_msg}") else { return planner };
    planner.on_progress(move |Progress { tick, leg, distance, .. }| {
        bar.set_message(format!(": tick {tick}, leg {}, distance to target {distance}", leg + 1));
        ControlFlow::Continue(())
    })
}

/// Displays a bar that counts `unit` up to `total`. Returns the callback that sets its position.
pub fn track_count(total: usize, unit: &'static str) -> impl Fn(usize) {
    let bar = create_bar("[{bar:30}] {human_pos} of {human_len} {msg}, {elapsed}").inspect(|bar| {
        bar.set_length(total as u64);
        bar.set_message(unit);
    });
    move |done| bar.iter().for_each(|bar| bar.set_position(done as u64))
}

/// Returns a callback that displays how many of `agent_count` agents are placed, and then the cost of the best plan.
pub fn track_fleet(agent_count: usize) -> impl FnMut(FleetProgress) {
    let (bar, mut next_update) = (create_bar("{spinner} {elapsed}{wide_msg}"), Duration::ZERO);
    move |FleetProgress { placed_count, sum_of_arrivals, lower_bound, elapsed, .. }| {
        let Some(bar) = bar.filter(|_| elapsed >= next_update) else { return };
        next_update = elapsed + REDRAW_INTERVAL;
        bar.set_message(match sum_of_arrivals {
            None => {
                format!(": placed {} of {} agents", HumanCount(placed_count as u64), HumanCount(agent_count as u64))
            }
            Some(sum) => {
                let (percent, sum) = (100.0 * (sum as f64 / lower_bound.max(1) as f64 - 1.0), HumanCount(sum as u64));
                format!(": sum of arrivals {sum}, {percent:.1}% above the lower bound; Ctrl-C keeps this plan")
            }
        });
    }
}

/// Hides the bar while `write` runs.
pub fn suspend<T>(write: impl FnOnce() -> T) -> T {
    match PROGRESS_BAR.get() {
        Some(bar) => bar.suspend(write),
        None => write(),
    }
}

/// Clears the bar permanently.
pub fn finish() {
    PROGRESS_BAR.get().into_iter().for_each(ProgressBar::finish_and_clear);
}
