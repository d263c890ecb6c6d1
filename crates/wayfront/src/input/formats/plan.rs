//! Multi-agent plans in any [`PathFormat`].

use std::path::Path;

use super::path_format::PathFormat;
use super::{path_reader, route_json};
use crate::base::error::Error;
use crate::base::limits::{MAX_AGENTS, MAX_TRAFFIC_STEPS, check_count};
use crate::grid::cell::Cell;
use crate::input::source::{Source, parse_file};
use crate::model::obstacle::AgentId;
use crate::model::route::{Route, Step};
use crate::world::World;

/// Reads a plan, and returns the route of each agent in order. The content determines the [`PathFormat`].
///
/// Jumps and steps into walls are kept, for [`check_plan`](crate::check_plan) to report.
///
/// # Errors
/// If the file cannot be read, is malformed, holds no path, says that its solver failed, or exceeds a
/// [limit](crate::limits).
pub fn read_paths(path: impl AsRef<Path>) -> Result<Vec<Route>, Error> {
    parse_file(path.as_ref(), |source| Ok(parse_plan(source, 0)?.0))
}

pub(in crate::input) struct ReservedPlan {
    pub agents: Vec<AgentId>,
    /// The first agent that moves diagonally, and the error for a trip that does not allow that.
    pub diagonal_move: Option<(AgentId, Error)>,
}

/// Adds the plan in `source` to the traffic of `world`.
pub(in crate::input) fn reserve_plan(source: &Source, world: &mut World) -> Result<ReservedPlan, Error> {
    let (routes, format) = parse_plan(source, world.traffic().map(|(_, route)| route.steps().len()).sum())?;
    let find_invalid_move = |allows_diagonal: bool| {
        let find_in_route =
            |(agent, route): (usize, &Route)| Some((agent, world.find_invalid_move(route.steps(), allows_diagonal)?));
        let (agent, (index, error)) = routes.iter().enumerate().find_map(find_in_route)?;
        Some((agent, point_at_step(source, agent, routes[agent].steps()[index], error)))
    };
    let diagonal_move = find_invalid_move(false);
    if let Some((_, error)) = diagonal_move.as_ref().and_then(|_| find_invalid_move(true)) {
        let swap_coordinates = |step: &Step| Step { cell: Cell::new(step.cell.y, step.cell.x), ..*step };
        let fits_swapped = |route: &Route| {
            world.find_invalid_move(&route.steps().iter().map(swap_coordinates).collect::<Vec<_>>(), true).is_none()
        };
        let order = if format == PathFormat::ByAgent { "(row,column), which is (y,x)" } else { "(x,y)" };
        let help = format!("every path would fit with its coordinates swapped: this format has {order}");
        return Err(if routes.iter().all(fits_swapped) { error.help(help) } else { error });
    }
    let agents = world.reserve_all(routes).map_err(|error| source.with_file_name(error))?;
    Ok(ReservedPlan { diagonal_move: diagonal_move.map(|(agent, error)| (agents[agent], error)), agents })
}

/// `step_count` steps have been read from other files, and count toward the limit.
fn parse_plan(source: &Source, step_count: usize) -> Result<(Vec<Route>, PathFormat), Error> {
    if !is_json(source) {
        return path_reader::parse_routes(source, step_count);
    }
    let routes = route_json::parse_plan(source)?;
    let step_count = step_count + routes.iter().map(|route| route.steps().len()).sum::<usize>();
    check_count("agents", routes.len(), MAX_AGENTS)
        .and(check_count("cells entered by traffic", step_count, MAX_TRAFFIC_STEPS))
        .map_err(|error| source.with_file_name(error))?;
    Ok((routes, PathFormat::Json))
}

fn point_at_step(source: &Source, agent: usize, step: Step, error: Error) -> Error {
    match path_reader::find_step_span(source, agent, step).filter(|_| !is_json(source)) {
        Some(span) => source.point_at(span, error),
        None => source.with_file_name(error.with_prefix(format_args!("agent {agent}"))),
    }
}

fn is_json(source: &Source) -> bool {
    source.text.trim_start().starts_with(['{', '['])
}
