//! Jump points that are found during the search, by scanning bit planes.

use super::space::{JumpSpace, Label};
use crate::base::tick::Tick;
use crate::grid::bit_grid::BitGrid;
use crate::grid::cell::Cell;
use crate::grid::direction::{Direction, Directions};
use crate::rules::state::State;
use crate::search::state_map::PagedStateMap;
use crate::world::indexes::jumps::metric::{JumpMetric, split_into_runs};
use crate::world::indexes::jumps::scanner::Scanner;

/// A diagonal scan is suspended in the open list once it has raised the f-value by this many straight moves.
const MAX_DETOUR_MOVES: Tick = 16;

pub(super) struct OnlineSpace<'a> {
    pub floor: &'a BitGrid,
    pub forced_points: Option<&'a BitGrid>,
    pub scanner: Scanner<'a>,
    pub metric: JumpMetric,
    pub goal: Cell,
}

impl OnlineSpace<'_> {
    #[inline(always)]
    fn is_forced_point(&self, cell: Cell) -> bool {
        self.forced_points.is_some_and(|forced_points| forced_points.contains(cell))
    }

    #[inline(always)]
    fn find_exits(&self, cell: Cell, heading: Direction) -> Directions {
        self.metric.find_exits(heading, |side| self.floor.contains(cell.step(side)))
    }

    /// Returns the next cell of a diagonal run, and whether it is a jump point.
    #[inline(always)]
    fn step_diagonally(&self, cell: Cell, exit: Direction) -> Option<(Cell, bool)> {
        let next = cell.step(exit);
        let [left, right] = exit.components().map(|side| u8::from(self.floor.contains(cell.step(side))));
        (self.floor.contains(next) && left + right >= self.metric.required_corner_count()).then(|| {
            let forced_sides = self.metric.find_forced_sides(exit, |side| self.floor.contains(next.step(side)));
            (next, forced_sides != [false; 2] || self.is_forced_point(next))
        })
    }

    /// Returns whether the canonical path from `source` to the goal begins with one of `exits`, is legal, and passes no
    /// jump point.
    #[inline(always)]
    fn is_directly_reachable(&self, source: Cell, exits: Directions) -> bool {
        let [(diagonal, diagonal_moves), (straight, straight_moves)] = split_into_runs(source, self.goal);
        let turning_point = source.advance(diagonal, diagonal_moves);
        exits.contains(if diagonal_moves > 0 { diagonal } else { straight })
            && self.scanner.jump(turning_point, straight).0 >= straight_moves
            && (0..diagonal_moves).all(|moves| {
                let step = self.step_diagonally(source.advance(diagonal, moves), diagonal);
                step.is_some_and(|(next, is_jump_point)| !is_jump_point || next == self.goal)
            })
    }

    #[inline(always)]
    fn scan_straight(&self, cell: Cell, ticks: Tick, exit: Direction, relax: &mut impl FnMut(Cell, Tick, Directions)) {
        if let (length, true) = self.scanner.jump(cell, exit) {
            let end = cell.advance(exit, length);
            relax(end, ticks + self.metric.compute_duration(0, length), self.find_exits(end, exit));
        }
    }

    #[inline(always)]
    fn scan_diagonal(&self, label: &Label<Cell>, exit: Direction, relax: &mut impl FnMut(Cell, Tick, Directions)) {
        let (mut cell, mut ticks) = (label.cell, 0);
        let max_ticks = label.h_value + MAX_DETOUR_MOVES * self.metric.straight_ticks;
        while let Some((next, is_jump_point)) = self.step_diagonally(cell, exit) {
            (cell, ticks) = (next, ticks + self.metric.diagonal_ticks);
            if is_jump_point || ticks + self.metric.compute_distance(cell, self.goal) > max_ticks {
                return relax(cell, ticks, self.find_exits(cell, exit));
            }
            self.scan_straight(cell, ticks, exit.rotated(7), relax);
            self.scan_straight(cell, ticks, exit.rotated(1), relax);
        }
    }
}

impl JumpSpace for OnlineSpace<'_> {
    type Vertex = Cell;
    type Slots = PagedStateMap<u32>;

    fn get_vertex(&self, cell: Cell) -> Cell {
        cell
    }

    #[inline(always)]
    fn get_cell(&self, vertex: Cell) -> Cell {
        vertex
    }

    #[inline(always)]
    fn get_slot(slots: &mut Self::Slots, vertex: Cell) -> &mut u32 {
        slots.get_mut(State::at(vertex))
    }

    #[inline(always)]
    fn estimate(&self, vertex: Cell) -> Option<Tick> {
        Some(self.metric.compute_distance(vertex, self.goal))
    }

    #[inline(always)]
    fn expand(&self, label: &Label<Cell>, exits: Directions, mut relax: impl FnMut(Cell, Tick, Directions)) -> bool {
        if self.is_directly_reachable(label.cell, exits) {
            return true;
        }
        // Each direction is a constant here, so that its scan is compiled without branches on it.
        macro_rules! scan {
            ($($straight:ident $diagonal:ident),*) => {$(
                if exits.contains(Direction::$straight) {
                    self.scan_straight(label.cell, 0, Direction::$straight, &mut relax);
                }
                if exits.contains(Direction::$diagonal) {
                    self.scan_diagonal(label, Direction::$diagonal, &mut relax);
                }
            )*};
        }
        scan!(North NorthEast, East SouthEast, South SouthWest, West NorthWest);
        false
    }
}
