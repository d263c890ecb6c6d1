//! A* over jump points, for one leg.
//!
//! The open list is a bucket queue whose buckets are a fraction of a move wide. A label that improves after its
//! expansion is expanded again, and the search ends only when no bucket can hold a better route, so it is exact.

use super::frontier::Frontier;
use super::irregular::IrregularMoves;
use super::space::{JumpSpace, Label, Leg, NO_LABEL};
use crate::base::tick::NEVER;
use crate::grid::direction::Directions;
use crate::model::outcome::Limit;
use crate::search::budget::{EXPANSION_BATCH, Progress, SearchBudget};
use crate::world::indexes::jumps::metric::JumpMetric;

/// The work of one expansion.
const EXPANSION_WORK: u64 = 256;

pub(super) struct Search<'a, Space: JumpSpace> {
    pub space: &'a Space,
    pub metric: JumpMetric,
    pub leg: Leg<'a>,
    pub frontier: Frontier<'a, Space>,
}

impl<Space: JumpSpace> Search<'_, Space> {
    /// Searches until `frontier.best` is optimal. It is the bound of the leg if no route arrives earlier.
    pub fn run(
        &mut self,
        mut irregular: Option<&mut IrregularMoves<'_>>,
        budget: &mut SearchBudget<'_>,
    ) -> Result<(), Limit> {
        let Self { space, metric, leg, ref mut frontier } = *self;
        frontier.best = (leg.bound, NO_LABEL);
        for &(cell, heading) in leg.starts {
            let (tick, h_value, exits) = (leg.depart, metric.compute_distance(cell, leg.goal), Directions::ALL);
            frontier.push(Label {
                vertex: None,
                cell,
                tick,
                h_value,
                parent: NO_LABEL,
                heading,
                exits,
                pending_exits: exits,
            });
        }
        while let Some((bucket, index)) = frontier.open_list.pop() {
            let min_arrival = bucket << frontier.bucket_shift;
            if min_arrival >= frontier.best.0 {
                break;
            }
            budget.check_horizon(min_arrival)?;
            let mut exits = std::mem::take(&mut frontier.labels[index as usize].pending_exits);
            let mut label = frontier.labels[index as usize];
            if exits.is_empty() || label.tick + label.h_value >= frontier.best.0 {
                continue;
            }
            if budget.count_expansion() {
                let progress = Progress { tick: label.tick, leg: leg.index, distance: label.cell.distance(leg.goal) };
                let bytes = 2 * size_of_val(&frontier.labels[..]) + frontier.open_list.bytes();
                budget.charge_work(EXPANSION_BATCH * EXPANSION_WORK, bytes, progress)?;
                budget.record_progress();
            }
            if let Some(irregular) = &mut irregular
                && irregular.is_forced_point(label.cell)
            {
                let Some(jump_exits) = irregular.expand(space, frontier, index, exits, leg)? else { continue };
                // The edges of a vertex are visited by arcs, which could include the irregular exits.
                (exits, label.vertex) = (jump_exits, None);
            } else if label.parent == NO_LABEL && leg.starts.len() > 1 {
                // A path through another start is dominated by the path that begins there.
                let is_start = |cell| leg.starts.binary_search_by_key(&cell, |&(cell, _)| cell).is_ok();
                exits = exits.iter().filter(|&exit| !is_start(label.cell.step(exit))).collect();
            }
            if label.cell == leg.goal && space.count_remaining_stops(&label) == 0
                || space.expand(
                    &label,
                    exits,
                    #[inline(always)]
                    |vertex, ticks, exits| frontier.relax(space, vertex, label.tick + ticks, exits, index),
                )
            {
                frontier.best = frontier.best.min((label.tick + metric.compute_distance(label.cell, leg.goal), index));
            }
        }
        if frontier.best.0 == NEVER { Ok(()) } else { budget.check_horizon(frontier.best.0) }
    }
}
