//! Vertex and edge conflicts between the agents of a plan, by one sweep over their moves in order of time.
//!
//! Each cell remembers the interval on it that ends last. An agent that moves every tick costs O(1) per move, and one
//! that has waited O(log agents).

use std::cmp::Reverse;
use std::collections::BinaryHeap;

use super::cell_interval::CellInterval;
use super::validator::Validator;
use super::verdict::{Rule, Violation};
use crate::base::limits::MAX_VIOLATIONS;
use crate::base::tick::{NEVER, Tick};
use crate::grid::cell::Cell;
use crate::grid::direction::{Diagonal, Direction, Turn};
use crate::model::route::{Route, Step};
use crate::world::World;

/// The interval on a cell that ends last so far: the tick after it, its agent, and its exit plus 1. A tuple of integers
/// is allocated as untouched zero pages, so a large map costs only the pages that the plan enters.
type Occupant = (Tick, u32, u8);

struct Cursor<I> {
    agent: usize,
    intervals: I,
    /// The cell that the agent leaves, and toward where, if that is a legal move.
    previous: Option<(Cell, Direction)>,
    current: CellInterval,
}

/// Appends the conflicts of `routes` to `violations`, up to [`MAX_VIOLATIONS`]. Cells off the map have none.
pub(super) fn find_conflicts(world: &World, routes: &[Route], violations: &mut Vec<Violation>) {
    let mut sweep = Sweep { world, routes, occupants: vec![(0, 0, 0); world.layout().cell_count()], violations };
    let create_cursor = |(agent, route)| {
        let mut intervals = CellInterval::list_in_plan(route);
        Some(Cursor { agent, previous: None, current: intervals.next()?, intervals })
    };
    let mut cursors: Vec<_> = routes.iter().enumerate().filter_map(create_cursor).collect();
    let mut waiting: BinaryHeap<_> =
        cursors.iter().enumerate().map(|(index, cursor)| Reverse((cursor.current.first, index))).collect();
    let (mut entering, mut tick) = (Vec::new(), 0);
    while sweep.violations.len() < MAX_VIOLATIONS {
        tick = match waiting.peek() {
            _ if !entering.is_empty() => tick + 1,
            Some(&Reverse((next_tick, _))) => next_tick,
            None => break,
        };
        while let Some(&Reverse((_, index))) = waiting.peek().filter(|Reverse((next_tick, _))| *next_tick <= tick) {
            waiting.pop();
            entering.push(index);
        }
        // Every edge is checked before any entry replaces the occupant that it is checked against.
        for cursor in entering.iter().map(|&index| &cursors[index]) {
            cursor.previous.into_iter().for_each(|(cell, exit)| sweep.check_edge(cursor.agent, cell, exit, tick));
        }
        entering.retain(|&index| {
            let cursor = &mut cursors[index];
            let exit = cursor.current.exit();
            sweep.enter(cursor.agent, cursor.current, exit);
            // A route that goes back in time is reported as a jump, and is not followed further.
            let Some(next) = cursor.intervals.next().filter(|next| next.first > tick) else { return false };
            (cursor.previous, cursor.current) = (exit.map(|exit| (cursor.current.cell, exit)), next);
            waiting.extend((next.first > tick + 1).then_some(Reverse((next.first, index))));
            next.first == tick + 1
        });
    }
    violations.truncate(MAX_VIOLATIONS);
}

struct Sweep<'a> {
    world: &'a World,
    routes: &'a [Route],
    occupants: Vec<Occupant>,
    violations: &'a mut Vec<Violation>,
}

impl Sweep<'_> {
    /// Checks the move of `agent` from `source` toward `exit` that ends at `tick`. Both agents of a conflict find it, and
    /// the first reports it.
    #[inline]
    fn check_edge(&mut self, agent: usize, source: Cell, exit: Direction, tick: Tick) {
        let (layout, cell) = (self.world.layout(), source.step(exit));
        let mut check_leaving = |other_source: Cell, expected_exit: Direction, rule, verb| {
            if layout.contains(other_source)
                && let (end, other, other_exit) = self.occupants[layout.cell_index(other_source)]
                && (end == tick) & (other_exit == expected_exit as u8 + 1)
                && agent < other as usize
            {
                let description = format_args!("{verb} agent {other}, from {source} to {cell}");
                self.report([agent, other as usize], rule, Step { tick, cell }, description);
            }
        };
        check_leaving(cell, exit.opposite(), Rule::Swap, "swaps places with");
        if exit.is_diagonal() {
            for (side, turn) in exit.components().into_iter().zip([Turn::Right, Turn::Left]) {
                check_leaving(source.step(side), exit.turned(turn), Rule::Crossing, "crosses");
            }
        }
    }

    #[inline]
    fn enter(
        &mut self,
        agent: usize,
        CellInterval { cell, first: tick, last, .. }: CellInterval,
        exit: Option<Direction>,
    ) {
        if !self.world.layout().contains(cell) {
            return;
        }
        let occupant = &mut self.occupants[self.world.layout().cell_index(cell)];
        let (end, other, _) = *occupant;
        if last >= end {
            *occupant = (last.saturating_add(1), agent as u32, exit.map_or(0, |exit| exit as u8 + 1));
        }
        if tick < end {
            let is_parked =
                end > NEVER && self.routes[other as usize].steps().last().is_some_and(|step| step.tick < tick);
            let description =
                format_args!("runs into agent {other}{} at {cell}", if is_parked { ", parked" } else { "" });
            self.report([agent, other as usize], Rule::Collision, Step { tick, cell }, description);
        }
    }

    #[cold]
    fn report(&mut self, agents: [usize; 2], rule: Rule, step: Step, description: std::fmt::Arguments<'_>) {
        let violation = Validator { world: self.world, agent: Some(agents[0]), diagonal: Diagonal::Always }
            .make_violation(rule, step, description);
        self.violations.push(Violation { agents: agents.into(), ..violation });
    }
}
