//! The [`TourBound`] of any cell, from one reversed flood per place.

use super::graph::{MAX_DISTANCE, PickupGraph};
use super::tour::TourBound;
use crate::base::tick::{NEVER, Tick};
use crate::model::outcome::Cause;
use crate::rules::task::Inventory;
use crate::rules::transition::Rules;
use crate::search::budget::SearchBudget;
use crate::search::dial::cell_graph::CellGraph;
use crate::search::dial::search::{DialSearch, Termination};
use crate::search::failure::Failure;

/// With more cells times targets, the general engines search without this heuristic.
const MAX_ENTRY_COUNT: usize = 1 << 26;

pub(crate) struct TourHeuristic {
    bound: TourBound,
    target_count: usize,
    /// For each cell index, a row of its distance to each target.
    distances: Vec<i32>,
}

impl TourHeuristic {
    /// Returns `None` if the trip has no keys or items, or is too large. Fails if locks or walls leave it no route.
    pub fn new(rules: &Rules<'_>, budget: &mut SearchBudget<'_>) -> Result<Option<Self>, Failure> {
        let cell_count = rules.world.layout().cell_count();
        let Some(task) = rules.task.as_deref().filter(|task| cell_count * (task.places.len() + 1) <= MAX_ENTRY_COUNT)
        else {
            return Ok(None);
        };
        let Some(graph) = PickupGraph::new(rules, task, None, budget)? else { return Ok(None) };
        let (goal, leg) = (&rules.trip.goal, rules.trip.stops.len());
        let bound = TourBound::new(&graph, task, goal)
            .ok_or(Failure::Proved { leg, cause: Cause::WalledOff { by_turns: false } })?;
        let (cells, mut search) =
            (CellGraph::new(rules.world, &rules.trip.agent).reversed(), DialSearch::<u32>::default());
        let target_count = task.places.len() + 1;
        let mut distances = vec![0; cell_count * target_count];
        for (target, place) in
            task.places.iter().copied().chain([goal]).enumerate().filter(|(_, place)| !place.is_anywhere())
        {
            let sources = place.cells().map(|cell| cells.get_node(cell));
            if search.flood(&cells, sources, MAX_DISTANCE as Tick, budget)? == Termination::Overflow {
                return Ok(None);
            }
            for (node, distance) in (0..).zip(distances[target..].iter_mut().step_by(target_count)) {
                *distance = search.tree.get_cost(node).unwrap_or(NEVER).min(MAX_DISTANCE as Tick) as i32;
            }
        }
        Ok(Some(Self { bound, target_count, distances }))
    }

    #[inline]
    pub fn estimate(&mut self, cell_index: usize, inventory: Inventory) -> Tick {
        self.bound.estimate(&self.distances[cell_index * self.target_count..][..self.target_count], inventory)
    }
}
