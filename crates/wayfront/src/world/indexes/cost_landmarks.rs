//! Landmark (ALT) lower bounds on weighted terrain: the cost from each of a few landmarks to every cell.
//!
//! The forward bound is `cost(v, t) >= cost(landmark, t) - cost(landmark, v)`. If every move takes the same time, a path
//! and its reverse differ only by the costs of their end cells, so the same table gives the backward bound
//! `cost(v, t) >= cost(v, landmark) - cost(t, landmark)`. It takes 16 bytes per cell, which is one vector.

use crate::base::tick::Tick;
use crate::model::agent::Agent;

pub(crate) const COST_LANDMARK_COUNT: usize = 8;

/// The cost from each landmark, in [units](CostLandmarks::unit_log), rounded down. It is 0 on an unreachable cell.
pub(crate) type LandmarkCosts = [i16; COST_LANDMARK_COUNT];

#[derive(Debug)]
pub(crate) struct CostLandmarks {
    /// The agent whose move durations the costs are for.
    pub agent: Agent,
    /// The base-2 logarithm of the ticks per unit.
    pub unit_log: u32,
    /// The duration of every move on a cell of cost 1, or `None` if it depends on the direction.
    pub move_ticks: Option<Tick>,
    /// By cell index.
    pub costs: Vec<LandmarkCosts>,
}

/// What the bounds need to know of a target set.
pub(crate) struct LandmarkTarget {
    /// The least cost from each landmark to the set.
    min_costs: LandmarkCosts,
    /// The greatest cost from the set to each landmark, without the cost of entering the landmark.
    max_return_costs: LandmarkCosts,
}

impl CostLandmarks {
    /// The greatest stored value. A sum or difference of two does not overflow.
    pub const MAX_UNITS: i16 = i16::MAX / 2;

    /// `cells` are the index and the cost of each cell of the target.
    pub fn summarize_target(&self, cells: impl Iterator<Item = (usize, Tick)>) -> LandmarkTarget {
        let initial_return_cost = if self.move_ticks.is_some() { -Self::MAX_UNITS } else { Self::MAX_UNITS };
        let (mut min_costs, mut max_return_costs) = ([Self::MAX_UNITS; _], [initial_return_cost; _]);
        for (cell_index, cell_cost) in cells {
            let (costs, entry_cost) = (self.costs[cell_index], self.get_entry_cost(cell_cost));
            min_costs = std::array::from_fn(|i| costs[i].min(min_costs[i]));
            max_return_costs = std::array::from_fn(|i| (costs[i] - entry_cost).max(max_return_costs[i]));
        }
        LandmarkTarget { min_costs, max_return_costs }
    }

    #[inline(always)]
    fn get_entry_cost(&self, cell_cost: Tick) -> i16 {
        ((cell_cost * self.move_ticks.unwrap_or(0)) >> self.unit_log) as i16
    }

    /// Returns a lower bound on the ticks from the cell with `cell_index` and `cell_cost` to `target`. It is consistent
    /// up to the rounding to units.
    #[inline(always)]
    pub fn estimate(&self, cell_index: usize, cell_cost: Tick, target: &LandmarkTarget) -> Tick {
        let (costs, entry_cost) = (&self.costs[cell_index], self.get_entry_cost(cell_cost));
        let mut units = 0;
        for ((cost, min_cost), max_return_cost) in costs.iter().zip(target.min_costs).zip(target.max_return_costs) {
            units = units.max((min_cost - cost).max(cost - entry_cost - max_return_cost));
        }
        // Each of the two subtracted terms was rounded down by less than a unit.
        ((units as Tick) << self.unit_log).saturating_sub(2 * ((1 << self.unit_log) - 1))
    }
}
