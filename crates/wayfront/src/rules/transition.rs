//! The transition function: which moves are legal from a state, where they lead, and how long they take.
//!
//! An agent that enters a cell makes one of its [visits](Rules::list_visits), and then one of its
//! [legal moves](Rules::legal_moves), which [takes](Rules::apply_move) the time of the turn and of the move. If it may
//! wait, it can do so at any point in between. It occupies the cell until the tick before it enters the next. Conflicts
//! with dynamic obstacles are the world's concern.

use std::sync::Arc;

use super::state::State;
use super::task::Task;
use crate::base::tick::Tick;
use crate::grid::cell::Cell;
use crate::grid::direction::{Direction, Directions};
use crate::grid::layout::GridLayout;
use crate::grid::neighbors::NeighborMasks;
use crate::model::agent::Agent;
use crate::model::features::Features;
use crate::model::trip::{Stop, Trip};
use crate::world::World;
use crate::world::turn_restrictions::TurnRestrictions;

/// The stops that an agent serves on its cell before it turns.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Visit {
    /// The state afterwards, which differs only in its leg.
    pub state: State,
    pub dwell: Tick,
}

#[derive(Clone, Copy, Debug)]
pub(crate) struct Transition {
    pub next: State,
    /// The least number of ticks until the agent is in `next`.
    pub duration: Tick,
}

/// The transition model of one trip in one world. Tables are copied here so that an inner loop follows few pointers.
#[derive(Clone)]
pub(crate) struct Rules<'a> {
    pub world: &'a World,
    pub trip: &'a Trip,
    pub features: Features,
    /// The keys and items, if there are any.
    pub task: Option<Arc<Task<'a>>>,
    layout: GridLayout,
    neighbor_masks: &'a NeighborMasks,
    turn_restrictions: Option<&'a TurnRestrictions>,
    costs: Option<&'a [u16]>,
    /// By [heading index](State::heading_index): the exits that the agent's own turns allow.
    allowed_exits: [Directions; 9],
    /// By heading index and exit: the duration of the turn, and of the move on a cell of cost 1.
    durations: [[Tick; 8]; 9],
    /// Whether a move depends on more than `durations`, or changes more than the cell and the heading.
    has_layered_moves: bool,
}

impl<'a> Rules<'a> {
    pub fn new(world: &'a World, trip: &'a Trip) -> Self {
        Self::with_features(world, trip, world.features(trip))
    }

    /// Returns the rules of a relaxation. It ignores the keys, items, costs and turn restrictions that `features` omits.
    pub fn with_features(world: &'a World, trip: &'a Trip, features: Features) -> Self {
        let agent = &trip.agent;
        let move_durations = std::array::from_fn(|exit| agent.move_duration(Direction::from_index(exit)));
        let (mut allowed_exits, mut durations) = ([Directions::ALL; 9], [move_durations; 9]);
        for &heading in Direction::ALL.iter().filter(|_| !agent.has_free_turns()) {
            let exits = agent.directions().iter();
            allowed_exits[heading as usize] =
                exits.clone().filter(|&exit| agent.turns[heading.turn_to(exit) as usize]).collect();
            exits.for_each(|exit| durations[heading as usize][exit as usize] += agent.turn_duration(heading, exit));
        }
        Self {
            world,
            trip,
            features,
            task: features
                .intersects(Features::KEYS | Features::ITEMS)
                .then(|| Arc::new(Task::new(world, trip, features))),
            layout: world.layout(),
            neighbor_masks: world.neighbor_masks_for(agent.diagonal),
            turn_restrictions: features.contains(Features::ONE_WAY_CELLS).then(|| world.turn_restrictions()),
            costs: world.costs().filter(|_| features.contains(Features::COSTS)),
            allowed_exits,
            durations,
            has_layered_moves: features
                .intersects(Features::COSTS | Features::RUN_LIMITS | Features::KEYS | Features::ITEMS),
        }
    }

    /// Whether two states that differ only in heading can have different futures.
    #[inline]
    pub fn is_heading_dependent(&self) -> bool {
        self.features.intersects(Features::HEADING_DEPENDENT)
    }

    /// The number of headings that duplicate detection must distinguish.
    pub fn heading_count(&self) -> usize {
        if self.is_heading_dependent() { self.trip.agent.directions().len() } else { 1 }
    }

    pub fn list_start_states(&self) -> impl Iterator<Item = State> + Clone + use<'a> {
        let task = self.task.clone();
        self.trip.starts.iter().map(move |&start| {
            State::from_start(start).with_inventory(task.as_ref().map_or(0, |task| task.granted_at(start.cell)))
        })
    }

    /// Returns whether `state` ends the trip. With [`Features::STAY`] its cell must also be free for ever.
    #[inline]
    pub fn is_goal(&self, state: State) -> bool {
        state.leg() == self.trip.stops.len()
            && state.first_move().is_none()
            && self.trip.goal.matches(state.cell, state.headings())
            && !self.must_continue_straight(state)
            && self.task.as_ref().is_none_or(|task| task.items & !state.inventory() == 0)
    }

    /// Iterates over the visits that `state` can make, shortest first. There is at least one.
    ///
    /// A stop without dwell is served on entry. One with a dwell may be skipped, to be served on a later entry.
    #[inline(always)]
    pub fn list_visits(&self, state: State) -> impl Iterator<Item = Visit> + use<'a> {
        Visits { stops: &self.trip.stops, next: Some(Visit { state, dwell: 0 }) }
    }

    /// The moves that the walls alone allow.
    #[inline(always)]
    pub fn neighbors(&self, cell: Cell) -> Directions {
        self.neighbor_masks.get(self.layout.cell_index(cell))
    }

    #[inline(always)]
    pub fn legal_moves(&self, state: State) -> Directions {
        let required = state.first_move().map_or(Directions::ALL, Directions::from);
        let exits = self.legal_moves_at(self.layout.cell_index(state.cell), state.heading()) & required;
        if self.has_layered_moves { self.restrict_by_layer(state, exits) } else { exits }
    }

    /// The legal moves of `state` on a cell with no wall or turn restriction around it.
    pub fn legal_moves_on_open_floor(&self, state: State) -> Directions {
        let required = state.first_move().map_or(self.trip.agent.directions(), Directions::from);
        self.restrict_by_layer(
            state,
            self.allowed_exits[state.heading_index()] & required & self.trip.agent.directions(),
        )
    }

    /// Removes from `exits` the moves that the run length or the inventory of `state` forbids.
    #[inline]
    fn restrict_by_layer(&self, state: State, mut exits: Directions) -> Directions {
        if self.must_continue_straight(state) {
            exits = exits & state.headings();
        } else if Some(state.run_length()) == self.trip.agent.max_straight {
            exits = exits - state.headings();
        }
        self.task.as_ref().map_or(exits, |task| exits - task.find_locked_exits(state.cell, state.inventory()))
    }

    #[inline]
    pub fn must_continue_straight(&self, state: State) -> bool {
        (1..self.trip.agent.min_straight).contains(&state.run_length())
    }

    /// The run length above which no rule distinguishes states, or 0 if none depends on it.
    #[inline]
    pub fn max_run_length(&self) -> u32 {
        let Agent { min_straight, max_straight, .. } = self.trip.agent;
        max_straight.unwrap_or(if min_straight > 1 { min_straight } else { 0 })
    }

    /// The moves that walls, turn restrictions and the agent's turns allow.
    #[inline(always)]
    pub fn legal_moves_at(&self, cell_index: usize, heading: Option<Direction>) -> Directions {
        let unrestricted = self.turn_restrictions.map_or(Directions::ALL, |table| table.exits(cell_index, heading));
        self.neighbor_masks.get(cell_index)
            & unrestricted
            & self.allowed_exits[heading.map_or(8, |heading| heading as usize)]
    }

    /// Returns the result of turning toward `exit` and moving. `exit` must be one of the [legal moves](Self::legal_moves).
    #[inline(always)]
    pub fn apply_move(&self, state: State, exit: Direction) -> Transition {
        let next = state.with_pose(state.cell.step(exit), exit);
        let transition = Transition { next, duration: self.durations[state.heading_index()][exit as usize] };
        if self.has_layered_moves { self.apply_layer_rules(state, exit, transition) } else { transition }
    }

    /// Adds the cost of the cell entered to `transition`, and updates its run length and inventory.
    #[inline]
    fn apply_layer_rules(
        &self,
        state: State,
        exit: Direction,
        Transition { mut next, mut duration }: Transition,
    ) -> Transition {
        if let Some(costs) = self.costs {
            duration += self.trip.agent.move_duration(exit) * Tick::from(costs[self.layout.cell_index(next.cell)] - 1);
        }
        if let Some(task) = &self.task {
            next = next.with_inventory(state.inventory() | task.granted_at(next.cell));
        }
        let run_length = if state.heading() == Some(exit) { state.run_length() + 1 } else { 1 };
        Transition { next: next.with_run_length(run_length.min(self.max_run_length())), duration }
    }

    /// Iterates over the transitions from `state` toward a legal `exit`, one per visit, with the dwell included.
    #[inline(always)]
    pub fn list_transitions(&self, state: State, exit: Direction) -> impl Iterator<Item = Transition> {
        self.list_visits(state).map(move |visit| {
            let Transition { next, duration } = self.apply_move(visit.state, exit);
            Transition { next, duration: visit.dwell + duration }
        })
    }

    /// Iterates over `start` and each later state, with its tick, of the path that goes straight to each of `corners`.
    pub fn follow_corners(&self, start: State, depart: Tick, corners: &[Cell]) -> impl Iterator<Item = (State, Tick)> {
        let mut corners = corners.iter().peekable();
        std::iter::successors(
            Some((start, depart)),
            #[inline(always)]
            move |&(state, tick)| {
                corners.next_if(|&&corner| corner == state.cell);
                let Transition { next, duration } =
                    self.apply_move(state, state.cell.direction_to_neighbor(**corners.peek()?));
                Some((next, tick + duration))
            },
        )
    }

    /// Returns the duration of the transition from `previous` to `next`, if there is one. `next` must have a heading.
    #[inline]
    pub fn find_duration(&self, previous: State, next: State) -> Option<Tick> {
        let exit = next.heading().filter(|&exit| self.legal_moves(previous).contains(exit))?;
        self.list_transitions(previous, exit).find(|transition| transition.next == next).map(|found| found.duration)
    }

    /// Iterates over the states with a heading that duplicate detection identifies with `state`.
    #[inline]
    pub fn list_equivalents(&self, state: State) -> impl Iterator<Item = State> + use<> {
        let headings = if self.is_heading_dependent() { state.headings() } else { self.trip.agent.directions() };
        let first = state.heading().unwrap_or(Direction::North);
        headings.iter_from(first).map(move |heading| state.with_pose(state.cell, heading))
    }

    /// Calls `visit` with a superset of the states, start states aside, that have a transition to `next`.
    /// [`find_duration`](Self::find_duration) confirms one, so the inverse repeats no rule.
    #[inline]
    pub fn for_each_predecessor_candidate(&self, next: State, mut visit: impl FnMut(State)) {
        let Some(exit) = next.heading() else { return };
        let cell = next.cell.step(exit.opposite());
        if !self.world.is_floor(cell) {
            return;
        }
        let previous = next.with_pose(cell, exit);
        if !self.has_layered_moves {
            return self.for_each_entry_state(previous, visit);
        }
        let run_lengths = match next.run_length() {
            0 => 0..=0,
            1 => self.trip.agent.min_straight..=self.max_run_length(),
            run_length => run_length - 1..=run_length,
        };
        // Each subset of the keys and items on the cell of `next` may have been new there.
        let granted = self.task.as_ref().map_or(0, |task| task.granted_at(next.cell));
        let subsets = std::iter::successors(Some(granted), |subset| Some(subset.checked_sub(1)? & granted));
        for inventory in subsets.map(|new| next.inventory() & !new) {
            for run_length in run_lengths.clone() {
                self.for_each_entry_state(previous.with_inventory(inventory).with_run_length(run_length), &mut visit);
            }
        }
    }

    /// Calls `visit` with each state in which an agent can enter the cell of `state` and be in its layer after a visit.
    #[inline]
    pub fn for_each_entry_state(&self, state: State, mut visit: impl FnMut(State)) {
        let (cell, leg) = (state.cell, state.leg());
        let served = self.trip.stops[..leg].iter().rev().take_while(|stop| stop.place.contains(cell));
        // If headings do not matter, any one stands for all.
        let sides = if self.is_heading_dependent() {
            self.neighbors(cell)
        } else {
            state.heading().unwrap_or(Direction::North).opposite().into()
        };
        for leg in leg - served.count()..=leg {
            sides.iter().for_each(|side| visit(state.with_leg(leg).with_pose(cell, side.opposite())));
        }
    }
}

/// A named iterator, because the equivalent closure is not inlined.
struct Visits<'a> {
    stops: &'a [Stop],
    next: Option<Visit>,
}

impl Iterator for Visits<'_> {
    type Item = Visit;

    #[inline(always)]
    fn next(&mut self) -> Option<Visit> {
        let Visit { mut state, dwell } = self.next.take()?;
        while let Some(stop) = self.stops.get(state.leg())
            && stop.place.matches(state.cell, state.headings())
        {
            let served = state.with_leg(state.leg() + 1);
            if stop.dwell > 0 {
                self.next = Some(Visit { state: served, dwell: dwell + stop.dwell });
                break;
            }
            state = served;
        }
        Some(Visit { state, dwell })
    }
}
