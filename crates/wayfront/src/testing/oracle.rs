//! The reference implementation: every reachable state, tick by tick.
//!
//! It prunes nothing, skips no tick, and shares no code with the model or the planner.

use std::collections::{BTreeMap, BTreeSet};

use num_bigint::BigUint;

use super::obstacles::{ObstacleSnapshot, Obstacles};
use super::spec::{GateSpec, PlaceSpec, Spec, get_compass_index, get_neighbor};
use crate::base::tick::Tick;
use crate::grid::cell::Cell;
use crate::grid::direction::{Diagonal, Direction, Turn};
use crate::model::trip::Finish;

/// The search gives up after this many states, since a proof by cycle can take very long.
const MAX_STATE_COUNT: usize = 3_000_000;

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) struct State {
    pub cell: Cell,
    /// How many stops are behind it.
    pub leg: usize,
    heading: Option<Direction>,
    first_move: Option<Direction>,
    activity: Activity,
    run_length: u32,
    /// A bit for each item, and above those for each gate whose key has been touched.
    pub touched: u64,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
enum Activity {
    Idle,
    Dwelling { remaining: Tick },
    Moving { exit: Direction, remaining: Tick },
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Answer {
    Arrives(Tick),
    /// The end of this leg is never reached.
    Never {
        leg: usize,
    },
    /// The search gave up, having found no arrival up to this tick.
    NotBy(Tick),
}

pub(crate) struct Oracle<'a> {
    spec: &'a Spec,
    obstacles: Obstacles<'a>,
    exits: &'static [Direction],
    /// For each cell of the goal, the tick from which the trip can end there.
    min_arrivals: BTreeMap<Cell, Tick>,
}

impl<'a> Oracle<'a> {
    pub fn new(spec: &'a Spec) -> Self {
        let obstacles = Obstacles::new(spec);
        let stays = spec.finish.map_or(!spec.traffic.is_empty(), |finish| finish == Finish::Stay);
        let end = |&(cell, _): &(Cell, _)| Some((cell, if stays { obstacles.find_free_tick(cell)? } else { 0 }));
        let exits = if spec.diagonal == Diagonal::Never { &Direction::CARDINAL } else { Direction::ALL };
        Self { spec, exits, min_arrivals: spec.goal.iter().filter_map(end).collect(), obstacles }
    }

    /// Each tick from departure on, for ever, with its states in order.
    pub fn layers(&self) -> impl Iterator<Item = (Tick, Vec<State>)> {
        let next = |(tick, states): &(Tick, Vec<State>)| {
            Some((tick + 1, self.list_successors(states, &self.obstacles.at(tick + 1))))
        };
        std::iter::successors(Some((self.spec.depart, self.list_start_states())), next)
    }

    pub fn find_answer(&self) -> Answer {
        let (mut seen, mut work, mut leg) = (BTreeSet::new(), 0, 0);
        let Obstacles { preperiod, period, .. } = self.obstacles;
        let verdict = self.layers().find_map(|(tick, states)| {
            work += states.len();
            leg = states.iter().map(|state| state.leg).fold(leg, usize::max);
            if states.iter().any(|&state| self.has_arrived(state, tick)) {
                return Some(Answer::Arrives(tick));
            }
            let known = seen.len();
            let is_period_start = tick >= preperiod && (tick - preperiod) % period == 0;
            if is_period_start {
                seen.extend(states.iter().copied());
            }
            if states.is_empty() || is_period_start && seen.len() == known {
                return Some(Answer::Never { leg });
            }
            (work > MAX_STATE_COUNT).then_some(Answer::NotBy(tick))
        });
        verdict.unwrap()
    }

    /// Whether it is a legal route to be on each of `cells` in turn, from departure to arrival.
    pub fn allows(&self, cells: &[Cell]) -> bool {
        let (mut states, mut tick) = (self.list_start_states(), self.spec.depart);
        states.retain(|state| state.cell == cells[0]);
        for &cell in &cells[1..] {
            tick += 1;
            states = self.list_successors(&states, &self.obstacles.at(tick));
            states.retain(|state| state.cell == cell);
        }
        states.iter().any(|&state| self.has_arrived(state, tick))
    }

    /// How many routes end at `arrival`. One route may stand for many sequences of states, so it counts by the set of
    /// states that each route so far could be in.
    pub fn count_routes(&self, arrival: Tick) -> BigUint {
        let split = |states: Vec<State>, count: &BigUint, into: &mut BTreeMap<Vec<State>, BigUint>| {
            states.chunk_by(|a, b| a.cell == b.cell).for_each(|set| *into.entry(set.to_vec()).or_default() += count);
        };
        let mut counts = BTreeMap::new();
        split(self.list_start_states(), &BigUint::from(1_u8), &mut counts);
        for tick in self.spec.depart + 1..=arrival {
            let snapshot = self.obstacles.at(tick);
            for (states, count) in std::mem::take(&mut counts) {
                split(self.list_successors(&states, &snapshot), &count, &mut counts);
            }
        }
        counts.retain(|states, _| states.iter().any(|&state| self.has_arrived(state, arrival)));
        counts.into_values().sum()
    }

    /// For each tick from departure on, the cells of the routes that end at `arrival`.
    pub fn cells_by_tick(&self, arrival: Tick) -> Vec<BTreeSet<Cell>> {
        let mut layers: Vec<_> = self.layers().take_while(|&(tick, _)| tick <= arrival).collect();
        let mut later = Vec::new();
        for (tick, states) in layers.iter_mut().rev() {
            let snapshot = self.obstacles.at(*tick + 1);
            let leads_on =
                |state| self.list_successors(&[state], &snapshot).iter().any(|next| later.binary_search(next).is_ok());
            states.retain(|&state| if *tick == arrival { self.has_arrived(state, arrival) } else { leads_on(state) });
            later.clone_from(states);
        }
        layers.iter().map(|(_, states)| states.iter().map(|state| state.cell).collect()).collect()
    }

    fn list_start_states(&self) -> Vec<State> {
        let snapshot = self.obstacles.at(self.spec.depart);
        let free = self.spec.starts.iter().filter(|start| !snapshot.is_occupied(start.cell));
        let state = |start: &crate::Start| State {
            cell: start.cell,
            leg: 0,
            heading: start.heading,
            first_move: start.first_move,
            run_length: 0,
            touched: self.get_touched(start.cell),
            activity: Activity::Idle,
        };
        self.close_under_visits(free.map(state).collect())
    }

    /// The states that follow `states`, a tick later, at `snapshot`.
    fn list_successors(&self, states: &[State], snapshot: &ObstacleSnapshot) -> Vec<State> {
        let mut next = Vec::new();
        for &state in states {
            let mut advance = |activity| {
                let successor = match activity {
                    Activity::Idle => state,
                    Activity::Dwelling { remaining } => {
                        State { activity: Activity::Dwelling { remaining: remaining - 1 }, ..state }
                    }
                    Activity::Moving { exit, remaining: 0 } => State {
                        cell: get_neighbor(state.cell, exit),
                        leg: state.leg,
                        heading: Some(exit),
                        first_move: None,
                        run_length: self.cap_run_length(if state.heading == Some(exit) {
                            state.run_length + 1
                        } else {
                            1
                        }),
                        touched: state.touched | self.get_touched(get_neighbor(state.cell, exit)),
                        activity: Activity::Idle,
                    },
                    Activity::Moving { exit, remaining } => {
                        State { activity: Activity::Moving { exit, remaining: remaining - 1 }, ..state }
                    }
                };
                next.extend(snapshot.allows_move(state.cell, successor.cell).then_some(successor));
            };
            if state.activity != Activity::Idle || !self.spec.no_wait {
                advance(state.activity);
            }
            if state.activity == Activity::Idle {
                self.exits.iter().filter_map(|&exit| self.begin_move(state, exit)).for_each(advance);
            }
        }
        self.close_under_visits(next)
    }

    /// Adds what takes no time: to begin a visit, which is always a choice, and to end one.
    fn close_under_visits(&self, mut pending: Vec<State>) -> Vec<State> {
        let mut states = Vec::new();
        while let Some(state) = pending.pop() {
            if state.activity == (Activity::Dwelling { remaining: 0 }) {
                pending.push(State { leg: state.leg + 1, activity: Activity::Idle, ..state });
                continue;
            }
            states.push(state);
            if let Some((place, dwell)) = self.spec.stops.get(state.leg)
                && state.activity == Activity::Idle
                && is_at(state, place)
            {
                pending.push(State { activity: Activity::Dwelling { remaining: *dwell }, ..state });
            }
        }
        states.sort_unstable();
        states.dedup();
        states
    }

    /// Returns the turn and the move toward `exit`, if the agent may leave that way.
    fn begin_move(&self, state: State, exit: Direction) -> Option<Activity> {
        let (spec, target) = (self.spec, get_neighbor(state.cell, exit));
        let eighths =
            state.heading.map(|heading| (8 + get_compass_index(exit) - get_compass_index(heading)) as Tick % 8);
        let turn = eighths.map(|eighths| match eighths {
            0 => Turn::Straight,
            1..=3 => Turn::Right,
            4 => Turn::Back,
            _ => Turn::Left,
        });
        let (is_diagonal, is_straight) =
            (target.x != state.cell.x && target.y != state.cell.y, state.heading == Some(exit));
        let is_water = |cell| spec.get_symbol(cell) == b'~';
        let is_open = |corner| spec.is_floor(corner) && (is_water(state.cell) || !is_water(corner));
        let corners = [Cell::new(target.x, state.cell.y), Cell::new(state.cell.x, target.y)];
        let are_corners_open = || match spec.diagonal {
            Diagonal::Never => false,
            Diagonal::NoCornerCutting => corners.into_iter().all(is_open),
            Diagonal::CornerCutting => corners.into_iter().any(is_open),
            Diagonal::Always => true,
        };
        let is_unlocked = |(bit, gate): (usize, &GateSpec)| {
            gate.key.is_none() || !gate.cells.contains(&target) || state.touched >> bit & 1 == 1
        };
        let is_allowed = spec.is_floor(target)
            && is_water(target) == is_water(state.cell)
            && (!is_diagonal || are_corners_open())
            && state.first_move.is_none_or(|first| first == exit)
            && turn.is_none_or(|turn| !spec.banned_turns.contains(&turn))
            && if is_straight {
                spec.max_straight.is_none_or(|max| state.run_length < max)
            } else {
                !self.is_run_too_short(state)
            }
            && spec.junctions.iter().all(|rule| {
                rule.cell != state.cell
                    || rule.arriving.is_some() && rule.arriving != state.heading
                    || rule.exits.contains(&exit)
            })
            && (spec.items.len()..).zip(&spec.gates).all(is_unlocked);
        let turn_ticks = eighths.map_or(0, |eighths| (eighths.min(8 - eighths) * spec.turn_ticks).div_ceil(2));
        let move_ticks = spec.diagonal_ticks.filter(|_| is_diagonal).or(spec.straight_ticks).unwrap_or(1);
        is_allowed.then(|| Activity::Moving {
            exit,
            remaining: turn_ticks + move_ticks * Tick::from(spec.get_cost(target)) - 1,
        })
    }

    fn is_run_too_short(&self, state: State) -> bool {
        state.run_length > 0 && Some(state.run_length) < self.spec.min_straight
    }

    /// Keeps the state space finite.
    fn cap_run_length(&self, run_length: u32) -> u32 {
        run_length.min(self.spec.max_straight.or(self.spec.min_straight).unwrap_or(0))
    }

    fn get_touched(&self, cell: Cell) -> u64 {
        let places = self.spec.items.iter().map(Some).chain(self.spec.gates.iter().map(|gate| gate.key.as_ref()));
        places
            .enumerate()
            .filter(|(_, cells)| cells.is_some_and(|cells| cells.contains(&cell)))
            .map(|(bit, _)| 1 << bit)
            .sum()
    }

    fn has_arrived(&self, state: State, tick: Tick) -> bool {
        state.leg == self.spec.stops.len()
            && state.activity == Activity::Idle
            && state.first_move.is_none()
            && is_at(state, &self.spec.goal)
            && !self.is_run_too_short(state)
            && (0..self.spec.items.len()).all(|index| state.touched >> index & 1 == 1)
            && self.min_arrivals.get(&state.cell).is_some_and(|&from| from <= tick)
    }
}

fn is_at(state: State, place: &PlaceSpec) -> bool {
    let faces = |only: Option<Direction>| only.zip(state.heading).is_none_or(|(only, heading)| only == heading);
    place.iter().any(|&(cell, only)| cell == state.cell && faces(only))
}
