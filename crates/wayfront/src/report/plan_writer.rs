//! Writers of multi-agent plans.

use std::io::{self, BufWriter, Write};

use serde::Serialize;

use super::json::{LazyArray, RouteJson, write_json};
use crate::base::limits::MAX_FILE_BYTES;
use crate::base::tick::Tick;
use crate::grid::cell::Cell;
use crate::grid::direction::Direction;
use crate::input::{Kind, PathFormat};
use crate::model::route::Route;
use crate::model::trip::Trip;
use crate::rules::actions::ActionKind;
use crate::world::World;

/// The minimum size of a cell with its separator: `(0,0),`.
const MIN_CELL_BYTES: u64 = 6;

/// Writes a plan to `out`, buffered.
///
/// ```
/// use wayfront::Route;
/// use wayfront::formats::{PathFormat, write_paths};
///
/// let mut text = Vec::new();
/// write_paths(&[Route::from_cells([(5, 0), (5, 0), (6, 0)])], PathFormat::ByAgent, &mut text)?;
/// assert_eq!(text, b"Agent 0:(0,5)->(0,5)->(0,6)->\n");
/// # Ok::<(), std::io::Error>(())
/// ```
///
/// # Errors
/// If `out` fails. Also, before anything is written, if a route is empty or `format` cannot represent the plan. Only
/// [`PathFormat::Json`] holds a route that departs after tick 0, leaves the map, or has too many ticks to list.
pub fn write_paths(routes: &[Route], format: PathFormat, out: impl Write) -> io::Result<()> {
    write_plan(routes, None, format, out)
}

/// As [`write_paths`], where `routes[i]` is a route of `trips[i]` in `world`. If a trip has a heading or a turn time,
/// JSON also has the `actions` of each route, and a by-tick file of side moves has facings such as `(1,0,X_PLUS)`.
///
/// # Errors
/// As for [`write_paths`].
pub fn write_paths_with_trips(
    world: &World,
    routes: &[Route],
    trips: &[Trip],
    format: PathFormat,
    out: impl Write,
) -> io::Result<()> {
    let has_heading =
        |trip: &Trip| trip.agent.turn_ticks > 0 || trip.starts.iter().any(|start| start.heading.is_some());
    let has_headings = trips.len() >= routes.len() && trips.iter().any(has_heading);
    write_plan(routes, has_headings.then_some((world, trips)), format, out)
}

fn write_plan(
    routes: &[Route],
    context: Option<(&World, &[Trip])>,
    format: PathFormat,
    out: impl Write,
) -> io::Result<()> {
    validate_plan(routes, format).map_err(|cause| io::Error::new(io::ErrorKind::InvalidInput, cause))?;
    let mut out = BufWriter::with_capacity(1 << 16, out);
    match format {
        PathFormat::ByAgent => write_by_agent(routes, &mut out)?,
        PathFormat::ByTick => {
            let list_all_facings = |(world, trips): (_, &[Trip])| {
                routes.iter().zip(trips).map(|(route, trip)| list_facings(world, trip, route)).collect()
            };
            write_by_tick(routes, context.and_then(list_all_facings), &mut out)?;
        }
        PathFormat::Json => {
            let convert_route = |(index, route)| match context {
                Some((world, trips)) => RouteJson::from_trip(&Kind::Grid, route, &trips[index], Some(world)),
                None => RouteJson::new(&Kind::Grid, route),
            };
            write_json(&mut out, PlanJson { routes: LazyArray(|| routes.iter().enumerate().map(convert_route)) })?;
            writeln!(out)?;
        }
    }
    out.flush()
}

#[derive(Serialize)]
struct PlanJson<T> {
    routes: T,
}

fn validate_plan(routes: &[Route], format: PathFormat) -> Result<(), String> {
    if let Some(agent) = routes.iter().position(|route| route.steps().is_empty()) {
        return Err(format!("the route of agent {agent} is empty"));
    }
    if format == PathFormat::Json {
        return Ok(());
    }
    let refuse = |cause| Err(format!("{cause}, which the `{format}` format cannot represent; use the `json` format"));
    for (agent, route) in routes.iter().enumerate() {
        match route.steps()[0].tick {
            0 if route.parks() => {}
            0 => return refuse(format!("agent {agent} leaves the map")),
            tick => return refuse(format!("agent {agent} departs at tick {tick}")),
        }
    }
    let makespan = compute_makespan(routes);
    let last_ticks = routes.iter().map(|route| if format == PathFormat::ByTick { makespan } else { route.arrival() });
    let cell_count: u128 = last_ticks.map(|tick| u128::from(tick) + 1).sum();
    if cell_count > (MAX_FILE_BYTES / MIN_CELL_BYTES).into() {
        return refuse(format!("the plan lasts {makespan} ticks"));
    }
    Ok(())
}

fn compute_makespan(routes: &[Route]) -> Tick {
    routes.iter().map(Route::arrival).max().unwrap_or(0)
}

fn write_by_agent(routes: &[Route], out: &mut impl Write) -> io::Result<()> {
    for (agent, route) in routes.iter().enumerate() {
        write!(out, "Agent {agent}:")?;
        let mut cells = iter_cells(route).take(route.arrival() as usize + 1);
        cells.try_for_each(|cell| write_pair(cell.y, cell.x, ")->", out))?;
        writeln!(out)?;
    }
    Ok(())
}

/// Each tick from which an agent has a new facing, with the text that ends its cells from then on.
type Facings = Vec<(Tick, &'static str)>;

/// Returns `None` if the agent ever has a diagonal heading, for which the format has no name.
fn list_facings(world: &World, trip: &Trip, route: &Route) -> Option<Facings> {
    let changes = route.actions(world, trip).filter_map(|action| match action.kind {
        ActionKind::Turn(_) => Some((action.tick + action.duration, action.heading?)),
        _ => Some((action.tick, action.heading?)),
    });
    let mut changes = changes.peekable();
    let start = trip.starts.iter().find(|start| start.cell == route.steps()[0].cell);
    let initial = start.and_then(|start| start.heading).or(changes.peek().map(|&(_, heading)| heading));
    let convert_change = |(tick, heading)| {
        let index = Direction::CARDINAL.iter().position(|&direction| direction == heading)?;
        Some((tick, [",Y_MINUS),", ",X_PLUS),", ",Y_PLUS),", ",X_MINUS),"][index]))
    };
    std::iter::once((0, initial.unwrap_or(Direction::North))).chain(changes).map(convert_change).collect()
}

fn write_by_tick(routes: &[Route], facings: Option<Vec<Facings>>, out: &mut impl Write) -> io::Result<()> {
    let (sum_of_costs, makespan) = (routes.iter().map(Route::arrival).sum::<Tick>(), compute_makespan(routes));
    writeln!(out, "agents={}\nsolver=wayfront\nsolved=1\nsoc={sum_of_costs}\nmakespan={makespan}", routes.len())?;
    write!(out, "starts=")?;
    write_row(routes.iter().filter_map(|route| Some(route.steps().first()?.cell)), out)?;
    write!(out, "goals=")?;
    write_row(routes.iter().filter_map(|route| Some(route.steps().last()?.cell)), out)?;
    writeln!(out, "solution=")?;
    let facings = facings.unwrap_or_else(|| vec![vec![(0, "),")]; routes.len()]);
    let mut agents: Vec<_> = routes
        .iter()
        .zip(&facings)
        .map(|(route, it)| iter_cells(route).zip(iter_by_tick(it, |&change| change)))
        .collect();
    for tick in 0..=makespan {
        write!(out, "{tick}:")?;
        let mut poses = agents.iter_mut().filter_map(Iterator::next);
        poses.try_for_each(|(cell, suffix)| write_pair(cell.x, cell.y, suffix, out))?;
        writeln!(out)?;
    }
    Ok(())
}

/// mapf-visualizer needs the comma after the last cell too.
fn write_row(mut cells: impl Iterator<Item = Cell>, out: &mut impl Write) -> io::Result<()> {
    cells.try_for_each(|cell| write_pair(cell.x, cell.y, "),", out))?;
    writeln!(out)
}

#[inline]
fn write_pair(first: u32, second: u32, suffix: &str, out: &mut impl Write) -> io::Result<()> {
    let mut digits = itoa::Buffer::new();
    out.write_all(b"(")?;
    out.write_all(digits.format(first.cast_signed()).as_bytes())?;
    out.write_all(b",")?;
    out.write_all(digits.format(second.cast_signed()).as_bytes())?;
    out.write_all(suffix.as_bytes())
}

fn iter_cells(route: &Route) -> impl Iterator<Item = Cell> {
    iter_by_tick(route.steps(), |step| (step.tick, step.cell))
}

/// Iterates without end over the value at each tick from 0. `changes` is sorted by tick and not empty.
fn iter_by_tick<C, T>(mut changes: &[C], get_tick_and_value: impl Fn(&C) -> (Tick, T)) -> impl Iterator<Item = T> {
    (0..).map(move |tick: Tick| {
        while changes.get(1).is_some_and(|next| get_tick_and_value(next).0 <= tick) {
            changes = &changes[1..];
        }
        get_tick_and_value(&changes[0]).1
    })
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::model::agent::Agent;
    use crate::model::route::Step;

    #[test]
    fn facing_changes_when_the_turn_ends() {
        let world = World::new(2, 2).unwrap();
        let trip = Trip::new((0, 0), (1, 1)).heading(Direction::North).agent(Agent::default().turn_ticks(1));
        let steps = [(0, 0, 0), (2, 1, 0), (5, 1, 1)].map(|(tick, x, y)| Step { tick, cell: Cell::new(x, y) });
        let mut text = Vec::new();
        write_paths_with_trips(&world, &[Route::new(steps.into(), 5)], &[trip], PathFormat::ByTick, &mut text).unwrap();
        let expected =
            "0:(0,0,Y_MINUS),\n1:(0,0,X_PLUS),\n2:(1,0,X_PLUS),\n3:(1,0,X_PLUS),\n4:(1,0,Y_PLUS),\n5:(1,1,Y_PLUS),\n";
        assert_eq!(String::from_utf8(text).unwrap().split_once("solution=\n").unwrap().1, expected);
    }
}
