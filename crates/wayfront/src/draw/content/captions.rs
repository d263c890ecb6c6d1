//! The title and captions of a picture.

use super::activity::describe_activity;
use super::label;
use crate::base::number_format::{format_count, format_thousands};
use crate::base::tick::Tick;
use crate::draw::scene::Scene;
use crate::input::Kind;
use crate::model::outcome::Outcome;
use crate::model::route::Route;

pub(crate) fn describe_result(scene: &Scene) -> String {
    match scene.trip {
        Some((_, Outcome::Found(route))) if matches!(scene.kind, Kind::Roads(_)) => {
            format!("Shortest route: {}", format_count(route.steps().len().saturating_sub(1), "segment"))
        }
        Some((_, Outcome::Found(route))) if scene.is_octile() => {
            format!("Shortest route: length {:.2}", route.length())
        }
        Some((_, Outcome::Found(route))) => format!("Earliest arrival: tick {}", format_thousands(route.arrival())),
        Some((_, Outcome::None(proof))) => label::truncate_text(&format!("No route: {proof}"), 300),
        Some((_, Outcome::Undecided(limit))) => format!("Undecided: {limit}"),
        None => match scene.robots().map(Route::arrival).max() {
            Some(last) => {
                let robot_count = format_count(scene.robots().count(), "robot");
                format!("A fleet of {robot_count}: last arrival at tick {}", format_thousands(last))
            }
            None => format!("A map of {} x {}", scene.world.width(), scene.world.height()),
        },
    }
}

/// Gives the unit and range of the heat map, if there is one.
pub(crate) fn describe_heat_map(scene: &Scene) -> Option<String> {
    scene.heat_map.map(|heat_map| match heat_map.is_length {
        true => format!("Distances are lengths, up to {:.2}.", heat_map.max_distance),
        false => format!("Distances are in ticks, up to {}.", format_thousands(heat_map.max_distance as Tick)),
    })
}

/// Returns the caption of the overview. `subject` names what is drawn at the first tick, if anything is.
pub(crate) fn describe_overview(scene: &Scene, subject: Option<&str>) -> String {
    let legs =
        scene.route().map(Route::legs).filter(|legs| (2..=8).contains(&legs.len()) && !scene.is_octile()).map(|legs| {
            format!("The legs end at ticks {}.", legs.iter().map(format_thousands).collect::<Vec<_>>().join(", "))
        });
    let reach = scene.extent().map(|extent| match extent.explored_until {
        Some(tick) => format!("Shaded: the cells reached by tick {}.", format_thousands(tick)),
        None => "Shaded: the reachable cells.".to_owned(),
    });
    let snapshot =
        subject.map(|subject| format!("{subject} drawn as at tick {}.", format_thousands(scene.first_tick())));
    [legs, describe_heat_map(scene), reach, snapshot].into_iter().flatten().collect::<Vec<_>>().join(" ")
}

/// Returns the caption of the frame at `tick`.
pub(crate) fn describe_tick(scene: &Scene, tick: Tick) -> String {
    let activity = match (describe_activity(scene, tick), scene.robots().count()) {
        (Some(activity), _) => activity,
        (_, 0) => return format!("Tick {}", format_thousands(tick)),
        (_, robot_count) => {
            let arrived = scene.robots().filter(|route| route.arrival() <= tick).count();
            format!("{} of {} arrived", format_thousands(arrived), format_thousands(robot_count))
        }
    };
    match scene.route().filter(|_| scene.is_octile()) {
        Some(route) => {
            let move_count = route.steps().partition_point(|step| step.tick <= tick).saturating_sub(1);
            format!("Move {}: {activity}", format_thousands(move_count))
        }
        None => format!("Tick {}: {activity}", format_thousands(tick)),
    }
}
