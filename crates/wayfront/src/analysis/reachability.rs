//! Reachability without dynamic obstacles, by breadth-first search in O(states).

use std::collections::VecDeque;

use crate::grid::cell::Cell;
use crate::model::trip::Trip;
use crate::rules::state::State;
use crate::rules::transition::Rules;
use crate::search::state_map::PagedStateMap;
use crate::world::World;

/// Calls `visit` with the cell and leg of each reachable state. Returns `false` if it stopped after `state_limit`.
pub(crate) fn find_reachable_states(
    world: &World,
    trip: &Trip,
    state_limit: usize,
    mut visit: impl FnMut(Cell, usize),
) -> bool {
    let (rules, mut is_reached) = (Rules::new(world, trip), PagedStateMap::new(false));
    is_reached.reset(rules.heading_count());
    let mut pending: VecDeque<State> = rules.list_start_states().collect();
    for _ in 0..state_limit {
        let Some(state) = pending.pop_front() else { break };
        let state = rules.list_visits(state).last().map_or(state, |visit| visit.state);
        visit(state.cell, state.leg());
        let successors = rules.legal_moves(state).iter().map(|exit| rules.apply_move(state, exit).next);
        pending.extend(successors.filter(|&next| !std::mem::replace(is_reached.get_mut(next), true)));
    }
    pending.is_empty()
}
