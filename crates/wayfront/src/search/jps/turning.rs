//! Jump points for a 4-connected agent whose turns take time.
//!
//! A segment between two turns can be shifted back along the previous segment, at no cost, until a wall stops it or the
//! previous segment vanishes. So some earliest path has a wall beside each such segment, on the side that it came from.
//! A straight scan therefore turns only where the clearance to one side grows, or onto the line of its target.
//!
//! The heading on a stop affects the next leg, so one search covers all legs.

use super::space::{JumpSpace, Label};
use crate::base::tick::Tick;
use crate::grid::cell::Cell;
use crate::grid::direction::{Direction, Directions, Turn};
use crate::grid::rect::Rect;
use crate::model::agent::Agent;
use crate::model::route::Step;
use crate::model::trip::Trip;
use crate::rules::state::State;
use crate::search::state_map::PagedStateMap;
use crate::world::indexes::jumps::scanner::Scanner;

/// A scan is suspended at each multiple of this coordinate, where it merges with the other scans of its line.
const SUSPEND_INTERVAL: u32 = 16;

pub(super) struct TurningSpace<'a> {
    scanner: Scanner<'a>,
    trip: &'a Trip,
    /// By leg: its target, and a lower bound on the ticks from there to the end of the trip.
    targets: Vec<(Cell, Tick)>,
}

impl<'a> TurningSpace<'a> {
    pub fn new(scanner: Scanner<'a>, trip: &'a Trip, goal: Cell) -> Self {
        let mut targets = vec![(goal, 0); trip.stops.len() + 1];
        for (leg, stop) in trip.stops.iter().enumerate().rev() {
            let (cell, (next_cell, ticks)) = (stop.place.bounding_box().min, targets[leg + 1]);
            targets[leg] = (cell, stop.dwell + cell.distance(next_cell) * trip.agent.straight_ticks + ticks);
        }
        Self { scanner, trip, targets }
    }

    /// Returns the state of `label` unless a leg begins on its cell, in which case it can leave in any direction.
    fn get_scan_state(&self, label: &Label<State>) -> Option<State> {
        label.vertex.filter(|state| state.leg() == 0 || self.targets[state.leg() - 1].0 != state.cell)
    }

    #[inline(always)]
    fn scan(&self, state: State, heading: Direction, relax: &mut impl FnMut(State, Tick, Directions)) {
        let (Agent { straight_ticks, turn_ticks, .. }, (target, _)) = (self.trip.agent, self.targets[state.leg()]);
        let (mut cell, sides) = (state.cell, [heading.turned(Turn::Left), heading.turned(Turn::Right)]);
        let get_coordinate = |cell: Cell| if heading.offset().0 == 0 { cell.y } else { cell.x };
        let measure_sides =
            |cell| [self.scanner.measure_clearance(cell, sides[0]), self.scanner.measure_clearance(cell, sides[1])];
        let mut previous_clearances = measure_sides(cell.step(heading.opposite()));
        for moves in 0..=Tick::from(self.scanner.measure_clearance(cell, heading)) {
            if cell == target || moves > 0 && get_coordinate(cell).is_multiple_of(SUSPEND_INTERVAL) {
                return relax(state.with_pose(cell, heading), moves * straight_ticks, Directions::ALL);
            }
            let clearances = measure_sides(cell);
            for (index, side) in sides.into_iter().enumerate() {
                let mut length = previous_clearances[index] + 1;
                if get_coordinate(cell) == get_coordinate(target) && cell.direction_to_neighbor(target) == side {
                    length = length.min(cell.distance(target) as u32);
                }
                if length <= clearances[index] {
                    let ticks = (moves + Tick::from(length)) * straight_ticks + turn_ticks;
                    relax(state.with_pose(cell.advance(side, length), side), ticks, Directions::ALL);
                }
            }
            (cell, previous_clearances) = (cell.step(heading), clearances);
        }
    }
}

impl JumpSpace for TurningSpace<'_> {
    type Vertex = State;
    type Slots = PagedStateMap<u32>;

    fn get_vertex(&self, cell: Cell) -> State {
        State::at(cell)
    }

    #[inline(always)]
    fn get_cell(&self, state: State) -> Cell {
        state.cell
    }

    #[inline(always)]
    fn get_slot(slots: &mut Self::Slots, state: State) -> &mut u32 {
        slots.get_mut(state)
    }

    #[inline(always)]
    fn estimate(&self, state: State) -> Option<Tick> {
        let (Agent { straight_ticks, turn_ticks, .. }, (target, ticks)) = (self.trip.agent, self.targets[state.leg()]);
        let required = Rect::from_cell(target).directions_from(state.cell) - state.headings();
        let turn_count = Tick::from(!required.is_empty()) + Tick::from(required.contains(state.heading()?.opposite()));
        Some(state.cell.distance(target) * straight_ticks + turn_count * turn_ticks + ticks)
    }

    #[inline(always)]
    fn expand(&self, label: &Label<State>, _: Directions, mut relax: impl FnMut(State, Tick, Directions)) -> bool {
        let (cell, agent) = (label.cell, &self.trip.agent);
        let (state, heading) = label.vertex.map_or((State::at(cell), label.heading), |state| (state, state.heading()));
        let get_turn_ticks = |exit| heading.map_or(0, |heading| agent.turn_duration(heading, exit));
        if cell == self.targets[state.leg()].0 {
            // An agent with no heading yet may leave the stop with any.
            for heading in heading.map_or(Directions::CARDINAL, Directions::from).iter() {
                relax(
                    state.with_leg(state.leg() + 1).with_pose(cell, heading),
                    self.trip.dwell(state.leg()),
                    Directions::ALL,
                );
            }
            return false;
        }
        // Each direction is a constant here, so that its scan is compiled without branches on it.
        match self.get_scan_state(label).and_then(State::heading) {
            Some(Direction::North) => self.scan(state, Direction::North, &mut relax),
            Some(Direction::East) => self.scan(state, Direction::East, &mut relax),
            Some(Direction::South) => self.scan(state, Direction::South, &mut relax),
            Some(_) => self.scan(state, Direction::West, &mut relax),
            None => {
                for exit in Directions::from_fn(|exit| self.scanner.measure_clearance(cell, exit) > 0).iter() {
                    relax(
                        state.with_pose(cell.step(exit), exit),
                        get_turn_ticks(exit) + agent.straight_ticks,
                        Directions::ALL,
                    );
                }
            }
        }
        false
    }

    #[inline(always)]
    fn count_remaining_stops(&self, label: &Label<State>) -> usize {
        self.trip.stops.len() - label.vertex.map_or(0, State::leg)
    }

    fn find_turn(&self, parent: &Label<State>, child: Cell) -> Option<Step> {
        let (cell, heading) = (parent.cell, self.get_scan_state(parent)?.heading()?);
        let moves = if heading.offset().0 == 0 { cell.y.abs_diff(child.y) } else { cell.x.abs_diff(child.x) };
        let tick = parent.tick + Tick::from(moves) * self.trip.agent.straight_ticks;
        Some(Step { tick, cell: cell.advance(heading, moves) })
    }
}
