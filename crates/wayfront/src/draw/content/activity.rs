//! What the agent is doing at a tick, and why it waits.

use super::label;
use crate::base::number_format::{format_count, format_thousands};
use crate::base::tick::Tick;
use crate::draw::scene::Scene;
use crate::grid::cell::Cell;
use crate::model::obstacle::Obstacle;
use crate::rules::actions::{Action, ActionKind};

/// The number of steps searched for the cause of a wait.
const MAX_LOOKAHEAD_STEPS: usize = 2000;

/// Consecutive dwells, waits and turns on one cell.
pub(crate) struct StationaryInterval<'s> {
    pub cell: Cell,
    pub from: Tick,
    pub ticks: Tick,
    actions: &'s [Action],
}

impl StationaryInterval<'_> {
    pub fn describe(&self, scene: &Scene) -> String {
        let descriptions = self.actions.iter().filter_map(|action| describe_action(scene, action, action.tick));
        descriptions.collect::<Vec<_>>().join(", then ")
    }
}

pub(crate) fn list_stationary_intervals<'s>(scene: &'s Scene) -> impl Iterator<Item = StationaryInterval<'s>> {
    scene.stationary_actions().chunk_by(|one, next| one.tick + one.duration == next.tick).map(|actions| {
        let ticks = actions.iter().map(|action| action.duration).sum();
        StationaryInterval { cell: actions[0].cell, from: actions[0].tick, ticks, actions }
    })
}

/// Describes the agent's activity at `tick`, if the scene has a route.
pub(crate) fn describe_activity(scene: &Scene, tick: Tick) -> Option<String> {
    let (trip, route, actions) = (scene.marked_trip?, scene.route()?, scene.stationary_actions());
    let next_action = actions.get(actions.partition_point(|action| action.tick + action.duration <= tick));
    match next_action.filter(|action| action.tick <= tick) {
        Some(action) => describe_action(scene, action, tick),
        None if tick >= route.arrival() => Some("arrived".to_owned()),
        None if route.cell_at(tick).is_none() => Some("not yet departed".to_owned()),
        None => {
            let leg = route.legs().partition_point(|&arrival| arrival <= tick);
            let is_collecting =
                leg == trip.stops.len() && route.collected().iter().any(|&pickup_tick| tick < pickup_tick);
            let target = if is_collecting { "an item".to_owned() } else { trip.describe_target(leg) };
            Some(format!("on the way to {target}{}", describe_slow_move(scene, tick).unwrap_or_default()))
        }
    }
}

/// Describes the move in progress at `tick` if it takes several ticks, for which the agent stays on its source cell.
fn describe_slow_move(scene: &Scene, tick: Tick) -> Option<String> {
    let steps = scene.route().filter(|_| !scene.is_octile())?.steps();
    let index = steps.partition_point(|step| step.tick <= tick);
    let (source, target) = (steps.get(index.checked_sub(1)?)?.cell, steps.get(index)?.cell);
    let duration = scene.world.move_duration(&scene.marked_trip?.agent, source, target);
    (duration > 1).then(|| format!("; the move to {target} takes {}", format_count(duration, "tick")))
}

/// Describes `action` at `tick`, which is within it.
fn describe_action(scene: &Scene, action: &Action, tick: Tick) -> Option<String> {
    let duration = format_count(action.duration, "tick");
    Some(match action.kind {
        ActionKind::Dwell(stop) => format!("dwells {duration} at {}", scene.marked_trip?.describe_target(stop)),
        ActionKind::Turn(_) => format!("takes {duration} to turn {}", action.heading?),
        _ => format!("waits {duration}{}", explain_wait(scene, action, tick).unwrap_or_default()),
    })
}

/// Names the first conflict that the agent would have if it ended `wait` at `tick` and followed the rest of its route.
fn explain_wait(scene: &Scene, wait: &Action, tick: Tick) -> Option<String> {
    let (world, steps) = (scene.world, scene.route()?.steps());
    let shift = wait.tick + wait.duration - tick;
    let first_index = steps.partition_point(|step| step.tick <= tick).max(1);
    let (obstacle, cell, conflict_tick) = (first_index..steps.len()).take(MAX_LOOKAHEAD_STEPS).find_map(|index| {
        let (from, cell) = (steps[index - 1].cell, Some(steps[index].cell).filter(|&cell| world.is_floor(cell))?);
        let entry_tick = steps[index].tick.checked_sub(shift)?;
        let last_tick = steps.get(index + 1).map_or(entry_tick, |next| next.tick.saturating_sub(shift + 1));
        let occupied_tick = world.find_next_interval(cell, entry_tick).first.max(entry_tick);
        let edge_conflict = world.find_edge_conflict(from, entry_tick.checked_sub(1)?, from.direction_to(cell)?);
        edge_conflict.map(|obstacle| (obstacle, cell, entry_tick)).or_else(|| {
            Some((world.hazard_at(cell, occupied_tick).filter(|_| occupied_tick <= last_tick)?, cell, occupied_tick))
        })
    })?;
    let (name, conflict_tick) = (label::describe_obstacle(obstacle.clone()), format_thousands(conflict_tick));
    Some(match &obstacle {
        Obstacle::Gate { .. } if world.hazard_at(cell, tick).as_ref() == Some(&obstacle) => {
            format!(" for {name} at {cell} to open")
        }
        Obstacle::Gate { .. } => {
            format!(" because {name} would be closed at tick {conflict_tick}, before the agent is past {cell}")
        }
        _ => format!(" to avoid {name} on {cell} at tick {conflict_tick}"),
    })
}
