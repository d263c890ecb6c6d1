//! A route as the sequence of actions that executes it.

use crate::base::tick::{NEVER, Tick};
use crate::grid::cell::Cell;
use crate::grid::direction::{Direction, Turn};
use crate::model::route::{Route, Step};
use crate::model::trip::Trip;
use crate::world::World;

/// One thing that an agent does, from `tick` to `tick + duration`.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Action {
    /// What it does.
    pub kind: ActionKind,
    /// The tick at which the action begins.
    pub tick: Tick,
    /// The number of ticks. Only a turn can take none.
    pub duration: Tick,
    /// The agent's cell when the action begins.
    pub cell: Cell,
    /// The agent's heading when the action ends, if it has one by then.
    pub heading: Option<Direction>,
}

/// The kind of an [`Action`].
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum ActionKind {
    /// Serves the stop with this index.
    Dwell(usize),
    /// Stays on its cell.
    Wait,
    /// Turns on its cell. Never [`Turn::Straight`].
    Turn(Turn),
    /// Moves one cell along its heading.
    Forward,
}

impl Route {
    /// Iterates over the actions of a legal route of `trip`. On each cell their order is dwell, wait, turn, forward.
    ///
    /// ```
    /// use wayfront::{ActionKind, Agent, Direction, Planner, Trip, Turn, World};
    ///
    /// let world = World::new(1, 2)?;
    /// let trip = Trip::new((0, 0), (0, 1)).heading(Direction::East).agent(Agent::default().turn_ticks(2));
    /// let route = Planner::new().solve(&world, &trip)?.found().unwrap();
    /// let actions: Vec<_> = route.actions(&world, &trip).map(|action| (action.kind, action.duration)).collect();
    /// assert_eq!(actions, [(ActionKind::Turn(Turn::Right), 2), (ActionKind::Forward, 1)]);
    /// # Ok::<(), wayfront::Error>(())
    /// ```
    pub fn actions<'a>(&'a self, world: &'a World, trip: &'a Trip) -> impl Iterator<Item = Action> + 'a {
        let first_exit = self.steps.get(1).and_then(|next| self.steps[0].cell.direction_to(next.cell));
        let starts = trip.starts.iter().filter(|start| self.steps.first().is_some_and(|step| step.cell == start.cell));
        let initial_turn =
            |heading: &Option<Direction>| heading.zip(first_exit).map(|(a, b)| trip.agent.turn_duration(a, b));
        let mut heading = starts.map(|start| start.heading).min_by_key(initial_turn).flatten();
        // A route from elsewhere may list only its arrival, and its dwells then appear as waits.
        let visit_ticks = if self.legs.len() == trip.stops.len() + 1 { &self.legs[..] } else { &[] };
        let mut visits = visit_ticks.iter().zip(&trip.stops).enumerate().peekable();
        let (mut step_index, mut pending) = (0, std::collections::VecDeque::new());
        std::iter::from_fn(move || {
            while pending.is_empty() {
                let (&Step { mut tick, cell }, next) = (self.steps.get(step_index)?, self.steps.get(step_index + 1));
                let end_tick = next.map_or(self.arrival(), |next| next.tick);
                let mut push = |kind, duration: Tick, reserved: Tick, heading| {
                    let duration = duration.min(end_tick.saturating_sub(tick + reserved));
                    if duration > 0 || matches!(kind, ActionKind::Turn(_)) {
                        pending.push_back(Action { kind, tick, duration, cell, heading });
                    }
                    tick += duration;
                };
                while let Some((index, (_, stop))) = visits.next_if(|&(_, (&visit_tick, _))| visit_tick < end_tick) {
                    push(ActionKind::Dwell(index), stop.dwell, 0, heading);
                }
                let exit = next.and_then(|next| cell.direction_to(next.cell));
                let move_ticks = next.map_or(0, |next| world.move_duration(&trip.agent, cell, next.cell));
                let turn = heading.zip(exit).filter(|(heading, exit)| heading != exit);
                let turn_ticks = turn.map_or(0, |(heading, exit)| trip.agent.turn_duration(heading, exit));
                push(ActionKind::Wait, NEVER, turn_ticks + move_ticks, heading);
                if let Some((heading, exit)) = turn {
                    push(ActionKind::Turn(heading.turn_to(exit)), turn_ticks, 1, Some(exit));
                }
                push(ActionKind::Forward, move_ticks, 0, exit);
                (heading, step_index) = (exit, step_index + 1);
            }
            pending.pop_front()
        })
    }
}
