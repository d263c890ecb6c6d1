//! Validation of a multi-agent plan.

use super::cell_interval::CellInterval;
use super::conflicts::find_conflicts;
use super::route::find_trip_violation;
use super::validator::Validator;
use super::verdict::{Rule, Violation};
use crate::base::error::Error;
use crate::base::limits::MAX_VIOLATIONS;
use crate::grid::direction::Diagonal;
use crate::model::route::{Route, Step};
use crate::model::trip::{Finish, Trip};
use crate::world::World;

/// Lists the violations of a multi-agent plan, by tick: collisions (with parked agents too), swaps, jumps, wall hits,
/// broken turn restrictions, and each agent's first conflict with the world's own obstacles. A legal plan has none.
///
/// Agents are numbered by their index in `routes`, which must not also be reserved in `world`. Each step reports at most
/// one vertex and one edge conflict, so the list is linear in the plan. The check stops at [`MAX_VIOLATIONS`], and
/// those need not be the earliest.
///
/// ```
/// use wayfront::{Route, World, check_plan};
///
/// let plan = [Route::from_cells([(0, 0), (1, 0)]), Route::from_cells([(1, 0), (0, 0)])];
/// let violations = check_plan(&World::new(2, 1)?, &plan);
/// assert_eq!(violations[0].to_string(), "at ticks 0–1 agent 0 swaps places with agent 1, from [0, 0] to [1, 0]");
/// # Ok::<(), wayfront::Error>(())
/// ```
pub fn check_plan(world: &World, routes: &[Route]) -> Vec<Violation> {
    check_plan_with_diagonal(world, routes, Diagonal::Never)
}

/// As [`check_plan`], for agents that may make the `diagonal` moves. Two of those must not cross.
pub fn check_plan_with_diagonal(world: &World, routes: &[Route], diagonal: Diagonal) -> Vec<Violation> {
    list_violations(world, routes, |_| diagonal)
}

fn list_violations(world: &World, routes: &[Route], get_diagonal: impl Fn(usize) -> Diagonal) -> Vec<Violation> {
    let world_violations = routes.iter().enumerate().flat_map(|(agent, route)| {
        list_world_violations(Validator { world, agent: Some(agent), diagonal: get_diagonal(agent) }, route)
    });
    let mut violations: Vec<_> = world_violations.take(MAX_VIOLATIONS).collect();
    find_conflicts(world, routes, &mut violations);
    sort_violations(violations)
}

/// As [`check_plan`], and also lists the first rule of `trips[i]` that `routes[i]` breaks. A trip that states no
/// `finish` must stay on its goal. Further trips are ignored.
///
/// # Errors
/// If there are more routes than trips, or a trip does not fit the world.
pub fn check_plan_with_trips(world: &World, routes: &[Route], trips: &[Trip]) -> Result<Vec<Violation>, Error> {
    if routes.len() > trips.len() {
        let cause = format!("the plan has more agents ({}) than there are trips ({})", routes.len(), trips.len());
        return Err(Error::new(cause).help("give the trips that the plan was made for, or check only its conflicts"));
    }
    let mut violations = list_violations(world, routes, |agent| trips[agent].agent.diagonal);
    for (agent, (route, trip)) in routes.iter().zip(trips).enumerate() {
        trip.validate(world).map_err(|error| error.in_file(format_args!("agent {agent}")))?;
        let (&first, &last) = route
            .steps()
            .first()
            .zip(route.steps().last())
            .ok_or_else(|| Error::new(format!("the route of agent {agent} is empty")))?;
        let validator = Validator { world, agent: Some(agent), diagonal: trip.agent.diagonal };
        let is_listed = |rule| matches!(rule, Rule::Wall | Rule::Jump | Rule::Collision | Rule::Swap);
        let violation =
            find_trip_violation(validator, trip, route, first).filter(|violation| !is_listed(violation.rule));
        let check_parking = || {
            let description = format_args!("leaves the map from {}, but its trip stays on the goal", last.cell);
            (!route.parks() && trip.finish != Some(Finish::Leave))
                .then(|| validator.make_violation(Rule::Stay, Step { tick: route.arrival(), ..last }, description))
        };
        violations.extend(violation.or_else(check_parking).filter(|_| violations.len() < MAX_VIOLATIONS));
    }
    Ok(sort_violations(violations))
}

fn sort_violations(mut violations: Vec<Violation>) -> Vec<Violation> {
    violations.sort_by(|a, b| (a.tick, &a.agents).cmp(&(b.tick, &b.agents)));
    violations.dedup();
    violations
}

/// Iterates over the violations that `route` has without the other agents.
fn list_world_violations(validator: Validator<'_>, route: &Route) -> impl Iterator<Item = Violation> {
    let (world, mut heading) = (validator.world, None);
    let has_restrictions = !world.turn_restrictions().is_empty();
    let move_violations = CellInterval::list_in_plan(route).filter_map(move |interval| {
        let arriving = std::mem::replace(&mut heading, interval.exit());
        let is_on_land =
            |exit| world.floor().contains(interval.cell) && world.floor().contains(interval.cell.step(exit));
        let is_plain_move = !has_restrictions && heading.is_some_and(|exit| !exit.is_diagonal() && is_on_land(exit));
        (!is_plain_move).then_some((interval, arriving))
    });
    let move_violations = move_violations.flat_map(move |(interval, arriving)| {
        let junction = world.is_floor(interval.cell).then(|| validator.check_junction(interval, arriving)).flatten();
        [validator.check_wall(interval), validator.check_jump(interval), validator.check_terrain(interval), junction]
            .into_iter()
            .flatten()
    });
    let mut on_floor = CellInterval::list_in_plan(route)
        .take_while(|_| !world.is_static())
        .filter(|interval| world.is_floor(interval.cell));
    move_violations.chain(on_floor.find_map(|interval| validator.check_obstacles(interval)))
}
