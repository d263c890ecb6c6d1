//! The bounds that confine the forward pass to states from which the earliest arrival may still be met.

use super::cost_to_go::CostToGo;
use super::deadlines::Deadlines;
use super::reachability_planes::ReachabilityPlanes;
use crate::base::tick::Tick;
use crate::rules::state::State;
use crate::search::astar::AStar;

/// No method may exclude a state that is on an earliest route.
pub(super) trait Pruning {
    /// For an agent that enters `state` at `tick`, returns an upper bound on the ticks that it can still lose, or `None`
    /// if that tick and all later ones are too late.
    fn get_slack(&self, state: State, tick: Tick) -> Option<Tick>;

    /// Returns `false` only if no earliest route is in `state` at `tick`. One may be there at a later tick.
    #[inline]
    fn admits(&self, _state: State, _tick: Tick) -> bool {
        true
    }

    fn bytes(&self) -> usize;
}

/// In a static world the search has marked exactly the states on earliest routes.
impl Pruning for AStar {
    #[inline]
    fn get_slack(&self, state: State, tick: Tick) -> Option<Tick> {
        self.is_optimal(state, tick).then_some(0)
    }

    fn bytes(&self) -> usize {
        self.bytes()
    }
}

pub(super) struct DynamicPruning {
    pub arrival: Tick,
    pub planes: Option<ReachabilityPlanes>,
    pub deadlines: Deadlines,
    pub cost_to_go: CostToGo,
}

impl Pruning for DynamicPruning {
    #[inline]
    fn get_slack(&self, state: State, tick: Tick) -> Option<Tick> {
        let leg_slack = self.deadlines.get_slack(state.cell, state.leg(), tick)?;
        Some(self.arrival.checked_sub(tick + self.cost_to_go.get(state)?)?.min(leg_slack))
    }

    #[inline]
    fn admits(&self, state: State, tick: Tick) -> bool {
        self.planes.as_ref().is_none_or(|planes| planes.contains(state, tick))
    }

    fn bytes(&self) -> usize {
        self.cost_to_go.bytes() + self.planes.as_ref().map_or(0, ReachabilityPlanes::bytes)
    }
}
