//! Expands a sequence of jump points into the steps of a route.

use crate::base::tick::Tick;
use crate::grid::cell::Cell;
use crate::grid::direction::{Diagonal, Direction};
use crate::model::route::Step;
use crate::world::indexes::jumps::metric::{JumpMetric, split_into_runs};
use crate::world::indexes::jumps::scanner::Scanner;

/// Returns the number of moves through `jump_points`.
pub(super) fn count_moves(jump_points: &[Step], metric: JumpMetric) -> usize {
    let count_segment = |pair: &[Step]| {
        let (dx, dy) = (pair[0].cell.x.abs_diff(pair[1].cell.x), pair[0].cell.y.abs_diff(pair[1].cell.y));
        (if metric.diagonal == Diagonal::Never { dx + dy } else { dx.max(dy) }) as usize
    };
    jump_points.windows(2).map(count_segment).sum()
}

/// Appends every step through `jump_points`. Any wait is spent at the beginning of its segment.
pub(super) fn append_steps(steps: &mut Vec<Step>, jump_points: &[Step], metric: JumpMetric, scanner: &Scanner<'_>) {
    let single_turn = find_single_turn(jump_points[0], jump_points[jump_points.len() - 1], metric, scanner);
    let jump_points = single_turn.as_ref().map_or(jump_points, |path| path);
    steps.push(jump_points[0]);
    let mut writer = StepWriter { steps, last: jump_points[0], heading: Direction::East, metric, scanner };
    for &Step { tick, cell } in &jump_points[1..] {
        let [(diagonal, diagonal_moves), (straight, straight_moves)] = split_into_runs(writer.last.cell, cell);
        writer.last.tick = tick - metric.compute_duration(diagonal_moves, straight_moves);
        match metric.diagonal {
            Diagonal::Never if diagonal_moves == 0 => {}
            Diagonal::Never => writer.append_staircase(diagonal, diagonal_moves),
            _ => writer.append_run(diagonal, diagonal_moves, metric.diagonal_ticks),
        }
        writer.append_run(straight, straight_moves, metric.straight_ticks);
    }
}

/// Returns a 4-connected path from `first` to `last` with at most one turn, if there is one of the same duration.
fn find_single_turn(first: Step, last: Step, metric: JumpMetric, scanner: &Scanner<'_>) -> Option<[Step; 3]> {
    if metric.diagonal != Diagonal::Never || last.tick - first.tick != metric.compute_distance(first.cell, last.cell) {
        return None;
    }
    let corners = [Cell::new(last.cell.x, first.cell.y), Cell::new(first.cell.x, last.cell.y)];
    let is_clear =
        |&corner: &Cell| scanner.is_segment_clear(first.cell, corner) && scanner.is_segment_clear(corner, last.cell);
    let cell = corners.into_iter().find(is_clear)?;
    Some([first, Step { tick: first.tick + metric.compute_distance(first.cell, cell), cell }, last])
}

struct StepWriter<'a> {
    steps: &'a mut Vec<Step>,
    last: Step,
    heading: Direction,
    metric: JumpMetric,
    scanner: &'a Scanner<'a>,
}

impl StepWriter<'_> {
    #[inline(always)]
    fn append_run(&mut self, direction: Direction, move_count: u32, move_ticks: Tick) {
        let mut last = self.last;
        self.steps.extend((0..move_count).map(|_| {
            last = Step { tick: last.tick + move_ticks, cell: last.cell.step(direction) };
            last
        }));
        (self.last, self.heading) = (last, if move_count > 0 { direction } else { self.heading });
    }

    /// Replaces `length` diagonal moves by straight ones, with few turns: by two sides of their square if those are
    /// clear, and otherwise each half in the same way.
    fn append_staircase(&mut self, diagonal: Direction, length: u32) {
        let (source, [left, right]) = (self.last.cell, diagonal.components());
        let orders =
            if self.heading == right { [[right, left], [left, right]] } else { [[left, right], [right, left]] };
        let is_clear = |[first, second]: &[Direction; 2]| {
            let corner: Cell = source.advance(*first, length);
            self.scanner.is_segment_clear(source.step(*first), corner)
                && self.scanner.is_segment_clear(corner, corner.advance(*second, length - 1))
        };
        match orders.into_iter().find(|order| length == 1 || is_clear(order)) {
            Some(order) => order.into_iter().for_each(|side| self.append_run(side, length, self.metric.straight_ticks)),
            None => {
                [length / 2, length - length / 2].into_iter().for_each(|half| self.append_staircase(diagonal, half))
            }
        }
    }
}
