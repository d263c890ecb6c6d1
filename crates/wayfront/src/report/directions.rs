//! Run-length encoded actions, and their text form: "east 3, wait 2, south 1".

use serde::Serialize;

use super::text::get_direction_name;
use crate::base::tick::Tick;
use crate::grid::cell::Cell;
use crate::grid::direction::{Direction, Turn};
use crate::input::Kind;
use crate::model::route::Route;
use crate::model::trip::Trip;
use crate::rules::actions::ActionKind;
use crate::world::World;

/// One [`Action`](crate::Action), or consecutive forward moves of one leg. It is an element of `actions` in JSON.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
#[non_exhaustive]
pub struct ActionRun {
    /// `forward`, `turn-left`, `turn-right`, `turn-back`, `wait` or `dwell`.
    pub action: &'static str,
    /// The tick at which the run begins.
    pub tick: Tick,
    /// Its total number of ticks.
    pub duration: Tick,
    /// The number of cells that it advances.
    pub moves: u64,
    /// The agent's cell when the run begins.
    #[serde(flatten)]
    pub cell: Cell,
    /// The agent's heading when the run ends, if it has one by then.
    pub heading: Option<Direction>,
    /// The index of its leg. A stop's dwell begins the leg after it.
    pub leg: usize,
}

/// Returns the [actions](Route::actions) of a legal `route` of `trip`, with consecutive forward moves merged.
pub fn list_action_runs(world: &World, trip: &Trip, route: &Route) -> Vec<ActionRun> {
    let (mut runs, stop_ticks) = (Vec::<ActionRun>::new(), &route.legs()[..route.legs().len() - 1]);
    for next in route.actions(world, trip) {
        let action = match next.kind {
            ActionKind::Forward => "forward",
            ActionKind::Turn(Turn::Left) => "turn-left",
            ActionKind::Turn(Turn::Right) => "turn-right",
            ActionKind::Turn(_) => "turn-back",
            ActionKind::Wait => "wait",
            ActionKind::Dwell(_) => "dwell",
        };
        let (leg, moves) =
            (stop_ticks.partition_point(|&tick| tick <= next.tick), u64::from(next.kind == ActionKind::Forward));
        match runs.last_mut() {
            Some(run) if moves > 0 && (run.action, run.leg) == (action, leg) => {
                (run.duration, run.moves) = (run.duration + next.duration, run.moves + moves);
            }
            _ => runs.push(ActionRun {
                action,
                tick: next.tick,
                duration: next.duration,
                moves,
                cell: next.cell,
                heading: next.heading,
                leg,
            }),
        }
    }
    runs
}

/// Returns the directions of each leg of `route`.
pub(super) fn list_directions(world: &World, kind: &Kind, trip: &Trip, route: &Route) -> Vec<Vec<String>> {
    format_directions(kind, route, &list_action_runs(world, trip, route))
}

/// As [`list_directions`], from the `runs` of `route`.
pub(super) fn format_directions(kind: &Kind, route: &Route, runs: &[ActionRun]) -> Vec<Vec<String>> {
    let mut legs = vec![Vec::new(); route.legs().len()];
    for run in runs.iter().filter(|run| run.duration > 0) {
        legs[run.leg].push(match run.heading.filter(|_| run.moves > 0) {
            Some(heading) => format!("{} {}", get_direction_name(kind, heading), run.moves),
            None => format!("{} {}", run.action.split('-').next().unwrap_or_default(), run.duration),
        });
    }
    legs
}
