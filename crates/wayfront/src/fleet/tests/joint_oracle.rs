//! The optimal sum of arrivals of a tiny fleet, by Dijkstra's algorithm over joint states, one tick at a time. It
//! states the rules again and shares no code with the planner.

use std::cmp::Reverse;
use std::collections::{BinaryHeap, HashSet};

use crate::base::tick::Tick;

pub type Point = (i32, i32);
/// Clockwise from north, in eighths.
const OFFSETS: [Point; 8] = [(0, -1), (1, -1), (1, 0), (1, 1), (0, 1), (-1, 1), (-1, 0), (-1, -1)];

#[derive(Clone, Copy, Debug)]
pub struct OracleTrip {
    pub start: Point,
    pub goal: Point,
    pub depart: Tick,
    pub leaves: bool,
    pub has_diagonals: bool,
    pub move_ticks: Tick,
    pub turn_ticks: Tick,
}

#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Hash)]
enum AgentState {
    Pending,
    Active { point: Point, heading: Option<usize>, idle_ticks: Tick },
    Parked(Point),
    Gone,
}

impl AgentState {
    fn get_point(self) -> Option<Point> {
        match self {
            Self::Active { point, .. } | Self::Parked(point) => Some(point),
            Self::Pending | Self::Gone => None,
        }
    }
}

/// Returns the states that an agent can be in at `tick`, if it was in `state` the tick before.
fn list_next_states(floor: &[Point], trip: &OracleTrip, state: AgentState, tick: Tick) -> Vec<AgentState> {
    let enter = |point, heading: Option<usize>| {
        let active = AgentState::Active { point, heading: heading.filter(|_| trip.turn_ticks > 0), idle_ticks: 0 };
        let can_park = point == trip.goal && !trip.leaves;
        [active].into_iter().chain(can_park.then_some(AgentState::Parked(point)))
    };
    match state {
        AgentState::Pending if tick == trip.depart => enter(trip.start, None).collect(),
        AgentState::Active { point, .. } if trip.leaves && point == trip.goal => vec![AgentState::Gone],
        AgentState::Active { point, heading, idle_ticks } => {
            let saturated_ticks = (idle_ticks + 1).min(trip.move_ticks + 2 * trip.turn_ticks - 1);
            let mut states = vec![AgentState::Active { point, heading, idle_ticks: saturated_ticks }];
            for exit in (0..8).step_by(if trip.has_diagonals { 1 } else { 2 }) {
                let eighths = heading.map_or(0, |heading| heading.abs_diff(exit).min(8 - heading.abs_diff(exit)));
                let target = (point.0 + OFFSETS[exit].0, point.1 + OFFSETS[exit].1);
                let duration = trip.move_ticks + (eighths as Tick * trip.turn_ticks).div_ceil(2);
                if floor.contains(&target) && idle_ticks + 1 >= duration {
                    states.extend(enter(target, Some(exit)));
                }
            }
            states
        }
        _ => vec![state],
    }
}

/// Returns whether two agents, each with its states before and after one tick, collide, swap or cross.
fn has_conflict(first: [AgentState; 2], second: [AgentState; 2]) -> bool {
    let sum_points = |states: [AgentState; 2]| {
        Some((states[0].get_point()?, states[1].get_point()?)).map(|(a, b)| (a.0 + b.0, a.1 + b.1))
    };
    first[1].get_point().is_some_and(|point| second[1].get_point() == Some(point))
        || sum_points(first).is_some_and(|sum| sum_points(second) == Some(sum))
}

/// Returns the least sum of arrivals, or `None` if there is no plan.
pub fn find_optimal_cost(floor: &[Point], trips: &[OracleTrip]) -> Option<Tick> {
    let last_departure = trips.iter().map(|trip| trip.depart).max()?;
    let mut open_list = BinaryHeap::from([Reverse((0, 0, vec![AgentState::Pending; trips.len()]))]);
    let mut closed = HashSet::new();
    while let Some(Reverse((cost, tick, states))) = open_list.pop() {
        if states.iter().all(|state| matches!(state, AgentState::Parked(_) | AgentState::Gone)) {
            return Some(cost);
        }
        if !closed.insert((tick, states.clone())) {
            continue;
        }
        let mut successors = vec![Vec::new()];
        for (trip, &state) in trips.iter().zip(&states) {
            let options = list_next_states(floor, trip, state, tick);
            let is_legal = |prefix: &[AgentState], next| {
                prefix.iter().zip(&states).all(|(&b, &a)| !has_conflict([a, b], [state, next]))
            };
            let pairs = successors.iter().flat_map(|prefix| options.iter().map(move |&next| (prefix, next)));
            successors = pairs
                .filter(|(prefix, next)| is_legal(prefix, *next))
                .map(|(prefix, next)| [&prefix[..], &[next]].concat())
                .collect();
        }
        for successor in successors {
            // An agent that has not arrived by `tick` adds 1 to its arrival.
            let is_travelling = |(trip, state): &(&OracleTrip, &AgentState)| match **state {
                AgentState::Active { point, .. } => !trip.leaves || point != trip.goal,
                state => state == AgentState::Pending,
            };
            let added_cost = trips.iter().zip(&successor).filter(is_travelling).count() as Tick;
            open_list.push(Reverse((cost + added_cost, (tick + 1).min(last_departure + 1), successor)));
        }
    }
    None
}
