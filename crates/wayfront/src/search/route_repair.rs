//! Route repair: a depth-first search for a safe variant of a shortest static route.
//!
//! The static route is cut into *monotone segments*, whose moves are in at most two perpendicular directions. Any order
//! of a segment's moves has the same length, so a variant that avoids the dynamic obstacles meets the lower bound on the
//! arrival and is optimal. The search stays as near to the static route as it can, and takes O(moves). It proves nothing.

use rustc_hash::FxHashSet;

use super::budget::SearchBudget;
use super::query::Query;
use super::route_builder::{PathNode, RouteBuilder};
use crate::base::tick::{NEVER, Tick};
use crate::grid::cell::Cell;
use crate::grid::direction::Direction;
use crate::model::features::{Features, features};
use crate::model::route::{Route, Step};

/// Added to the moves of a route when its expansion limit is computed, for the detours of a short one.
const EXTRA_MOVES: u64 = 16;

#[derive(Clone, Copy)]
struct Node {
    cell: Cell,
    /// The tick of entry.
    tick: Tick,
    /// The first tick after the safe interval, or [`NEVER`].
    safe_until: Tick,
    /// The number of moves from the cell that have been tried.
    tried_count: usize,
}

/// The buffers that are reused between searches.
#[derive(Default)]
pub(crate) struct RouteRepair {
    /// For each step of the static route, the last cell of the segment that its next move is in.
    segment_ends: Vec<Cell>,
    /// The path so far. It has a node for each step of the static route.
    stack: Vec<Node>,
    dead_ends: FxHashSet<Cell>,
}

impl RouteRepair {
    pub const SUPPORTED_FEATURES: Features = features!(DYNAMIC | STAY | MULTIPLE_STARTS | MULTI_CELL_TARGETS);

    /// Returns a safe variant of the static route `steps` that arrives at `arrival`, which must be a lower bound and no
    /// earlier than the last step. A wait comes as early as it can.
    pub fn find_variant(
        &mut self,
        Query { world, trip, features, tuning, .. }: Query<'_>,
        steps: &[Step],
        arrival: Tick,
        budget: &mut SearchBudget<'_>,
    ) -> Option<Route> {
        world.prefetch_intervals(steps.iter().map(|step| step.cell));
        self.split_into_segments(steps);
        self.dead_ends.clear();
        self.stack.clear();
        let create_node = |cell, tick| {
            let safe_until = world.find_next_interval(cell, tick).first;
            (safe_until > tick).then_some(Node { cell, tick, safe_until, tried_count: 0 })
        };
        self.stack.push(create_node(steps[0].cell, trip.depart)?);
        let expansion_limit = tuning.repair_expansions_per_move * (steps.len() as u64 + EXTRA_MOVES);
        while self.stack.len() < steps.len() {
            let index = self.stack.len().checked_sub(1).filter(|_| budget.expanded_states < expansion_limit)?;
            let node = &mut self.stack[index];
            let exits = list_exits(node.cell, self.segment_ends[index], steps[index + 1].cell);
            let remaining_moves = (steps.len() - index - 2) as Tick;
            // Each exit is tried as late as possible, and then at once.
            let ticks = [node.safe_until.min(arrival - remaining_moves), node.tick + 1];
            let Some(exit) = exits.get(node.tried_count / 2).copied().flatten() else {
                self.dead_ends.insert(node.cell);
                self.stack.pop();
                continue;
            };
            let (cell, tick) = (node.cell.step(exit), ticks[node.tried_count % 2]);
            node.tried_count += 1 + usize::from(ticks[0] == ticks[1]);
            if world.floor().contains(cell) && !self.dead_ends.contains(&cell) {
                budget.expanded_states += 1;
                let has_conflict = world.has_exit_conflict(node.cell, node.safe_until, tick - 1, exit);
                let must_stay = remaining_moves == 0 && features.contains(Features::STAY);
                let next = create_node(cell, tick).filter(|next| !must_stay || next.safe_until == NEVER);
                self.stack.extend(next.filter(|_| !has_conflict));
            }
        }
        // A route without moves has not been tested on its goal.
        self.stack.last().filter(|last| last.safe_until == NEVER || !features.contains(Features::STAY))?;
        let mut builder = RouteBuilder::new(trip, features, budget.move_limit);
        builder.append(self.stack.iter().map(|&Node { cell, tick, .. }| PathNode { cell, tick, leg: 0 }), 0).ok()?;
        Some(builder.build())
    }

    fn split_into_segments(&mut self, steps: &[Step]) {
        self.segment_ends.clear();
        for (index, pair) in steps.windows(2).enumerate() {
            let first_index = self.segment_ends.len();
            if steps[first_index].cell.distance(pair[1].cell) <= (index - first_index) as u64 {
                self.segment_ends.resize(index, pair[0].cell);
            }
        }
        self.segment_ends.resize(steps.len(), steps[steps.len() - 1].cell);
    }
}

/// Returns the moves from `cell` toward `segment_end`, which is another cell. One that is also toward `guide` is first.
#[inline(always)]
fn list_exits(cell: Cell, segment_end: Cell, guide: Cell) -> [Option<Direction>; 2] {
    let (is_east, is_south) = (segment_end.x > cell.x, segment_end.y > cell.y);
    let horizontal = (segment_end.x != cell.x).then_some(if is_east { Direction::East } else { Direction::West });
    let vertical = (segment_end.y != cell.y).then_some(if is_south { Direction::South } else { Direction::North });
    let is_guide_ahead = if is_east { guide.x > cell.x } else { guide.x < cell.x };
    if horizontal.is_some() && (is_guide_ahead || vertical.is_none()) {
        [horizontal, vertical]
    } else {
        [vertical, horizontal]
    }
}
