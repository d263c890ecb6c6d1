//! Validation of one route against its trip.

use super::cell_interval::CellInterval;
use super::touched_places::TouchedPlaces;
use super::validator::Validator;
use super::verdict::{Rule, Verdict, Violation};
use crate::base::error::Error;
use crate::base::limits::LAST_TICK;
use crate::base::tick::{NEVER, Tick};
use crate::grid::cell::Cell;
use crate::grid::direction::{Direction, Directions, Turn};
use crate::model::agent::Agent;
use crate::model::route::{Route, Step};
use crate::model::trip::{Finish, Start, Trip};
use crate::world::World;

/// Validates `route` as an answer to `trip`, and names the first rule that it breaks. A legal route need not be the
/// earliest. Only its steps and its arrival are read: the trip says how it must finish.
///
/// ```
/// use wayfront::{Route, Trip, Verdict, World, check};
///
/// let (world, trip) = (World::new(3, 1)?, Trip::new((0, 0), (2, 0)));
/// assert!(check(&world, &trip, &Route::from_cells([(0, 0), (1, 0), (2, 0)]))?.is_legal());
///
/// let Verdict::Illegal(violation) = check(&world, &trip, &Route::from_cells([(0, 0), (2, 0)]))? else { panic!() };
/// assert_eq!(violation.to_string(), "at tick 1 the route jumps from [0, 0] to [2, 0]");
/// # Ok::<(), wayfront::Error>(())
/// ```
///
/// # Errors
/// If the trip does not fit the world, or the route is empty or runs past [`LAST_TICK`].
pub fn check(world: &World, trip: &Trip, route: &Route) -> Result<Verdict, Error> {
    trip.validate(world)?;
    let &first =
        route.steps().first().ok_or_else(|| Error::new("the route is empty").help("list its start, at least"))?;
    if let Some(tick) = route.steps().iter().map(|step| step.tick).chain([route.arrival()]).find(|&t| t > LAST_TICK) {
        return Err(
            Error::new(format!("the route's tick {tick} is too large")).help(format!("the limit is {LAST_TICK}"))
        );
    }
    Ok(find_trip_violation(Validator { world, agent: None, diagonal: trip.agent.diagonal }, trip, route, first)
        .map_or(Verdict::Legal, Verdict::Illegal))
}

/// Returns the first rule of `trip` that `route` breaks. `first` is the route's first step.
pub(super) fn find_trip_violation(
    validator: Validator<'_>,
    trip: &Trip,
    route: &Route,
    first: Step,
) -> Option<Violation> {
    let start_violation = |description| validator.make_violation(Rule::Start, first, description);
    let (cell, depart) = (first.cell, trip.depart);
    if first.tick != depart {
        let description = format_args!("begins at {cell}, but the trip departs at tick {depart}");
        return Some(start_violation(description));
    }

    // Starts on one cell may differ in heading. Any may apply, so the one that gets furthest decides.
    let mut starts: Vec<Start> = trip.starts.iter().copied().filter(|start| start.cell == cell).collect();
    starts.sort_unstable();
    starts.dedup();
    let mut violations = Vec::new();
    for Start { heading, first_move, .. } in starts {
        let inventory = TouchedPlaces::new(validator.world, trip);
        violations.push(
            RouteValidator { validator, trip, heading, first_move, leg: 0, run_length: 0, inventory }
                .check_route(route)?,
        );
    }
    let furthest = violations.into_iter().max_by_key(|violation| (violation.tick, violation.rule != Rule::Start));
    let not_a_start = format_args!("begins at {cell}, which is not a start");
    Some(furthest.unwrap_or_else(|| start_violation(not_a_start)))
}

/// The state of the agent along a route.
struct RouteValidator<'a> {
    validator: Validator<'a>,
    trip: &'a Trip,
    heading: Option<Direction>,
    /// A move that it has yet to make, before any other.
    first_move: Option<Direction>,
    /// How many stops it has visited.
    leg: usize,
    /// The consecutive moves along `heading`.
    run_length: u32,
    inventory: TouchedPlaces<'a>,
}

impl RouteValidator<'_> {
    fn check_route(mut self, route: &Route) -> Option<Violation> {
        let is_parking = self.validator.agent.is_some() && route.parks();
        CellInterval::list_along(route.steps(), route.arrival())
            .find_map(|interval| self.check_interval(interval, is_parking))
            .or_else(|| {
                let &end = route.steps().last()?;
                self.check_finish(end, route.arrival())
            })
    }

    /// Validates one interval and the move that ends it.
    fn check_interval(&mut self, interval: CellInterval, is_parking: bool) -> Option<Violation> {
        let (validator, exit) = (self.validator, interval.exit());
        if let Some(wall) = validator.check_wall(interval) {
            return Some(wall);
        }
        let turn = self.heading.zip(exit).map(|(heading, exit)| heading.turn_to(exit));
        let turn_ticks =
            self.heading.zip(exit).map_or(0, |(heading, exit)| self.trip.agent.turn_duration(heading, exit));
        let move_ticks = exit
            .map_or(1, |exit| validator.world.move_duration(&self.trip.agent, interval.cell, interval.cell.step(exit)));
        self.inventory.touch(interval.cell);
        // A plan's file need not list the ticks of a dwell on the cell where its agent parks.
        let is_parked = is_parking && interval.next.is_none();
        let stationary_ticks = if is_parked {
            NEVER
        } else {
            (interval.last - interval.first).saturating_sub(turn_ticks + move_ticks - 1)
        };
        let wait_ticks = self.serve_stops(interval.cell, stationary_ticks) * Tick::from(!is_parked);
        // Moving ten results through an array would take most of the time.
        let mut earliest: Option<Violation> = None;
        let mut record = |violation: Option<Violation>| {
            if let Some(violation) = violation
                && earliest.as_ref().is_none_or(|earliest| violation.tick < earliest.tick)
            {
                earliest = Some(violation);
            }
        };
        record(validator.check_jump(interval));
        record(self.check_wait(interval, wait_ticks));
        record(self.check_first_move(interval));
        record(turn.and_then(|turn| self.check_turn(interval, turn, turn_ticks)));
        record(validator.check_terrain(interval));
        record(self.check_duration(interval, turn_ticks + move_ticks));
        record(self.check_run_length(interval));
        record(self.check_key(interval));
        record(validator.check_junction(interval, self.heading));
        record(validator.check_obstacles(interval));
        if exit.is_some() {
            self.run_length = if exit == self.heading { self.run_length + 1 } else { 1 };
            (self.heading, self.first_move) = (exit, None);
        }
        earliest
    }

    /// Spends `stationary_ticks` ticks on the next stops that `cell` serves, and returns the ticks left over.
    ///
    /// Visiting as many as fit is never worse than putting one off. And an agent that may not wait has no choice, since
    /// only one number of dwells can add up to the time that it stood.
    fn serve_stops(&mut self, cell: Cell, mut stationary_ticks: Tick) -> Tick {
        while let Some(stop) = self.trip.stops.get(self.leg)
            && stop.dwell <= stationary_ticks
            && stop.place.matches(cell, self.headings())
        {
            stationary_ticks -= stop.dwell;
            self.leg += 1;
        }
        stationary_ticks
    }

    fn headings(&self) -> Directions {
        self.heading.map_or(Directions::ALL, Directions::from)
    }

    fn check_wait(&self, CellInterval { cell, last, .. }: CellInterval, wait_ticks: Tick) -> Option<Violation> {
        (wait_ticks > 0 && !self.trip.agent.wait).then(|| {
            let description = format_args!("stands still at {cell}, but the agent may not wait");
            self.validator.make_violation(Rule::Wait, Step { tick: last - wait_ticks + 1, cell }, description)
        })
    }

    fn check_first_move(&self, interval: CellInterval) -> Option<Violation> {
        let (required, exit, next) = (self.first_move?, interval.exit()?, interval.next?);
        let description = format_args!("leaves {} to the {exit}, but its first move must be {required}", interval.cell);
        (exit != required).then(|| self.validator.make_violation(Rule::Start, next, description))
    }

    fn check_turn(&self, interval: CellInterval, turn: Turn, turn_ticks: Tick) -> Option<Violation> {
        let (cell, next, stationary_ticks) = (interval.cell, interval.next?, interval.last - interval.first);
        let verb = if turn == Turn::Straight { "goes" } else { "turns" };
        if !self.trip.agent.turns[turn as usize] {
            let description = format_args!("{verb} {turn} out of {cell}, which the agent may not do");
            return Some(self.validator.make_violation(Rule::Turn, next, description));
        }
        let description = format_args!(
            "turns {turn} out of {cell} too soon: it stands for {stationary_ticks}, and the turn takes {turn_ticks}"
        );
        (stationary_ticks < turn_ticks).then(|| self.validator.make_violation(Rule::Turn, next, description))
    }

    fn check_duration(&self, interval: CellInterval, required: Tick) -> Option<Violation> {
        let next = interval.exit().and(interval.next).filter(|next| self.validator.world.is_floor(next.cell))?;
        let actual = next.tick - interval.first;
        let description =
            format_args!("enters {} too soon: after {actual} of the {required} ticks that the move takes", next.cell);
        (actual < required).then(|| self.validator.make_violation(Rule::Duration, next, description))
    }

    fn check_run_length(&self, interval: CellInterval) -> Option<Violation> {
        let (Agent { min_straight, max_straight, .. }, run_length) = (self.trip.agent, self.run_length);
        let (cell, is_straight, next) = (interval.cell, Some(interval.exit()?) == self.heading, interval.next?);
        if is_straight && Some(run_length) == max_straight {
            let description = format_args!("goes straight out of {cell}, past `max_straight` {run_length}");
            return Some(self.validator.make_violation(Rule::Straight, next, description));
        }
        let description =
            format_args!("turns out of {cell} after a run of {run_length}, below `min_straight` {min_straight}");
        (!is_straight && (1..min_straight).contains(&run_length))
            .then(|| self.validator.make_violation(Rule::Straight, next, description))
    }

    fn check_key(&self, interval: CellInterval) -> Option<Violation> {
        let next = interval.next?;
        let (gate_index, key) = self.inventory.find_locked_gate(next.cell)?;
        let gate = self.validator.world.identify_gate(gate_index);
        Some(self.validator.make_violation(
            Rule::Key,
            next,
            format_args!("enters {gate} at {} without its key {key}", next.cell),
        ))
    }

    /// Checks that the trip is over at `arrival`, for a route whose last step is `end`.
    fn check_finish(&self, end: Step, arrival: Tick) -> Option<Violation> {
        let (validator, trip, cell) = (self.validator, self.trip, end.cell);
        let at_arrival =
            |rule, description| Some(validator.make_violation(rule, Step { tick: arrival, cell }, description));
        if arrival < end.tick {
            let description = format_args!("is still moving, into {cell}, but claims to arrive at tick {arrival}");
            return Some(validator.make_violation(Rule::Goal, end, description));
        }
        let target = trip.describe_target(self.leg);
        if let Some(stop) = trip.stops.get(self.leg) {
            let dwell = if stop.dwell > 0 { format!(" for its dwell of {}", stop.dwell) } else { String::new() };
            return at_arrival(Rule::Stop, format_args!("ends at {cell} without having visited {target}{dwell}"));
        }
        if trip.goal.headings_at(cell).is_empty() {
            return at_arrival(Rule::Goal, format_args!("ends at {cell}, which is not {target}"));
        }
        if let Some(heading) = self.heading.filter(|&heading| !trip.goal.matches(cell, heading.into())) {
            return at_arrival(
                Rule::Goal,
                format_args!("ends at {cell} heading {heading}, which the goal does not allow"),
            );
        }
        if let Some(item) = self.trip.items.iter().find(|item| !self.inventory.contains(item)) {
            return at_arrival(Rule::Collect, format_args!("ends at {cell} without having collected {item}"));
        }
        let (run_length, min_straight) = (self.run_length, trip.agent.min_straight);
        if (1..min_straight).contains(&run_length) {
            return at_arrival(
                Rule::Straight,
                format_args!("ends at {cell} after a run of {run_length}, below `min_straight` {min_straight}"),
            );
        }
        if let Some(required) = self.first_move {
            return at_arrival(Rule::Start, format_args!("ends at {cell} before its first move, {required}"));
        }
        // In a plan, the conflicts of a parked agent are collisions.
        let stays = validator.agent.is_none() && trip.finish_in(validator.world) == Finish::Stay;
        let (tick, obstacle) = stays.then(|| validator.find_first_occupant(cell, arrival, NEVER))??;
        let description =
            format_args!("is hit by {obstacle} at {cell}, where it must stay for ever from tick {arrival}");
        Some(validator.make_violation(Rule::Stay, Step { tick, cell }, description))
    }
}
