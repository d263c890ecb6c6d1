//! The distance metric of a uniform-cost grid, and the pruning rule of jump point search.
//!
//! Of the many equally short paths, only the canonical ones are followed: those that move diagonally as early as
//! possible. A canonical path changes direction only from a diagonal to one of its two components, or at a jump point,
//! where a wall forces a neighbor. Harabor and Grastien, "Online Graph Pruning for Pathfinding on Grid Maps", AAAI 2011.

use crate::base::tick::Tick;
use crate::grid::cell::Cell;
use crate::grid::direction::{Diagonal, Direction, Directions};
use crate::model::agent::Agent;

/// Move durations with `straight_ticks <= diagonal_ticks <= 2 * straight_ticks`.
///
/// A 4-connected grid is the case of [`Diagonal::Never`]: its diagonal move stands for two straight ones.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct JumpMetric {
    pub diagonal: Diagonal,
    pub straight_ticks: Tick,
    pub diagonal_ticks: Tick,
}

impl JumpMetric {
    /// Returns `None` for durations under which a canonical path can be longer than another.
    #[inline]
    pub fn new(agent: &Agent) -> Option<Self> {
        let (Agent { diagonal, straight_ticks, .. }, diagonal_ticks) =
            (*agent, agent.move_duration(Direction::NorthEast));
        let is_diagonal_useless = diagonal_ticks > 2 * straight_ticks && diagonal != Diagonal::Always;
        let metric = match diagonal == Diagonal::Never || is_diagonal_useless {
            true => Self { diagonal: Diagonal::Never, straight_ticks, diagonal_ticks: 2 * straight_ticks },
            false => Self { diagonal, straight_ticks, diagonal_ticks },
        };
        (straight_ticks..=2 * straight_ticks).contains(&metric.diagonal_ticks).then_some(metric)
    }

    #[inline(always)]
    pub fn compute_duration(self, diagonal_moves: u32, straight_moves: u32) -> Tick {
        Tick::from(diagonal_moves) * self.diagonal_ticks + Tick::from(straight_moves) * self.straight_ticks
    }

    /// Returns the duration of the shortest path from `source` to `target` on a map without walls.
    #[inline(always)]
    pub fn compute_distance(self, source: Cell, target: Cell) -> Tick {
        let (dx, dy) = (source.x.abs_diff(target.x), source.y.abs_diff(target.y));
        self.compute_duration(dx.min(dy), dx.abs_diff(dy))
    }

    #[inline(always)]
    pub fn cuts_corners(self) -> bool {
        matches!(self.diagonal, Diagonal::CornerCutting | Diagonal::Always)
    }

    /// The number of the two corners of a diagonal move that must be floor.
    #[inline(always)]
    pub fn required_corner_count(self) -> u8 {
        self.diagonal.required_corner_count().min(2)
    }

    /// A cell that is entered toward `heading` has a forced neighbor if it has floor at the returned angle, in eighths
    /// of a circle to either side, and a wall one eighth further.
    #[inline(always)]
    pub fn get_forced_angle(self, heading: Direction) -> Option<usize> {
        match (self.cuts_corners(), heading.is_diagonal()) {
            (false, true) => None,
            (true, false) => Some(1),
            _ => Some(2),
        }
    }

    /// Returns whether a cell that is entered toward `heading` has a forced neighbor on its right and on its left.
    #[inline(always)]
    pub fn find_forced_sides(self, heading: Direction, is_floor: impl Fn(Direction) -> bool) -> [bool; 2] {
        let Some(angle) = self.get_forced_angle(heading) else { return [false; 2] };
        [
            is_floor(heading.rotated(angle)) & !is_floor(heading.rotated(angle + 1)),
            is_floor(heading.rotated(8 - angle)) & !is_floor(heading.rotated(7 - angle)),
        ]
    }

    /// Returns the directions in which a canonical path can leave a cell that it entered toward `heading`.
    #[inline(always)]
    pub fn find_exits(self, heading: Direction, is_floor: impl Fn(Direction) -> bool) -> Directions {
        let mut exits = Directions::from(heading);
        for (side, is_forced) in [1, 7].into_iter().zip(self.find_forced_sides(heading, is_floor)) {
            if is_forced || heading.is_diagonal() {
                exits |= heading.rotated(side).into();
            }
            if is_forced && (heading.is_diagonal() || !self.cuts_corners()) {
                exits |= heading.rotated(2 * side % 8).into();
            }
        }
        exits
    }
}

/// Splits the canonical path from `source` to `target` into its diagonal and its straight run. Either may be empty.
#[inline(always)]
pub(crate) fn split_into_runs(source: Cell, target: Cell) -> [(Direction, u32); 2] {
    use Direction::*;
    let (dx, dy) = (source.x.abs_diff(target.x), source.y.abs_diff(target.y));
    let (is_east, is_south) = (usize::from(target.x > source.x), usize::from(target.y > source.y));
    let diagonal = [[NorthWest, NorthEast], [SouthWest, SouthEast]][is_south][is_east];
    let straight = [[North, South][is_south], [West, East][is_east]][usize::from(dx > dy)];
    [(diagonal, dx.min(dy)), (straight, dx.abs_diff(dy))]
}
