//! The strategy on weighted terrain and with keys or items, and the policy for the terrain's landmarks.

use std::sync::Arc;

use super::engines::Engines;
use crate::base::limits::LAST_TICK;
use crate::grid::cell::Cell;
use crate::model::agent::Agent;
use crate::model::features::{Features, features};
use crate::model::route::Route;
use crate::model::trip::Trip;
use crate::search::budget::SearchBudget;
use crate::search::dial::Dial;
use crate::search::dial::landmarks::build_cost_landmarks;
use crate::search::failure::Failure;
use crate::search::pickups::graph::PairSearch;
use crate::search::pickups::search::{PICKUP_FEATURES, solve_pickups};
use crate::search::query::Query;
use crate::search::statistics::Engine;
use crate::world::World;
use crate::world::indexes::cost_landmarks::CostLandmarks;
use crate::world::indexes::jumps::metric::JumpMetric;

/// The rules under which dense arrays repay their size. Under the others, A* has pruning rules that win.
const WEIGHTED_FEATURES: Features = features!(COSTS | RUN_LIMITS | DIAGONAL);
/// The rules under which jump point search finds the route between two pickups.
const PAIR_SEARCH_FEATURES: Features =
    features!(ITEMS | ANY_GOAL | DIAGONAL | MOVE_TIME | NO_WAIT | STAY | MULTIPLE_STARTS | MULTI_CELL_TARGETS);
/// A larger map has no landmarks: they take 16 bytes per cell.
const MAX_LANDMARK_CELLS: usize = 1 << 23;

impl Engines {
    /// Runs the pickup graph or Dial's algorithm on exactly the features of `query`. Returns `None` if neither applies.
    pub(super) fn try_weighted(
        &mut self,
        query: Query<'_>,
        budget: &mut SearchBudget<'_>,
    ) -> Option<Result<Route, Failure>> {
        let Query { world, trip, features, tuning, .. } = query;
        if tuning.forced_engine == Some(Engine::AStar) {
            return None;
        }
        if features.intersects(Features::KEYS | Features::ITEMS) && features.is_subset_of(PICKUP_FEATURES) {
            return self
                .run_engine(Engine::PickupGraph, budget, |engines, budget| engines.run_pickup_graph(query, budget))
                .transpose();
        }
        if !features.intersects(WEIGHTED_FEATURES) || !Dial::can_solve(trip, features) {
            return None;
        }
        let landmarks =
            (tuning.uses_index || world.is_prepared()).then(|| get_cost_landmarks(world, trip.agent)).flatten();
        self.run_engine(Engine::Dial, budget, |engines, budget| engines.dial.solve(query, landmarks.as_deref(), budget))
            .transpose()
    }

    fn run_pickup_graph(&mut self, query: Query<'_>, budget: &mut SearchBudget<'_>) -> Result<Option<Route>, Failure> {
        let Query { world, trip, features, tuning, .. } = query;
        let node_count =
            trip.starts.len() + trip.items.iter().chain([&trip.goal]).map(|place| place.cells().len()).sum::<usize>();
        let has_pair_search = features.is_subset_of(PAIR_SEARCH_FEATURES)
            && world.layout().word_count() >= tuning.small_map_words
            && node_count <= tuning.max_paired_nodes;
        let metric = has_pair_search.then(|| JumpMetric::new(&trip.agent)).flatten();
        let mut pair_search = metric.map(|metric| {
            move |source: Cell, target: Cell, budget: &mut SearchBudget<'_>| {
                let trip = &Trip::new(source, target).agent(trip.agent);
                let pair =
                    Query { trip, features: features & features!(DIAGONAL | MOVE_TIME), needs_steps: true, ..query };
                // The horizon is for the whole trip, whose route need not use this pair.
                let horizon = std::mem::replace(&mut budget.horizon, LAST_TICK);
                let result = self.jps.get_or_insert_default().solve(pair, metric, None, budget);
                budget.horizon = horizon;
                match result {
                    Ok(route) => Ok(Some(route)),
                    Err(Failure::Stopped(limit)) => Err(limit),
                    Err(_) => Ok(None),
                }
            }
        });
        solve_pickups(&query.create_rules(), pair_search.as_mut().map(|search| search as &mut PairSearch<'_>), budget)
    }
}

/// Returns whether a search for `trip` would use the cost landmarks.
pub(super) fn is_weighted(world: &World, trip: &Trip) -> bool {
    world.costs().is_some() && Dial::can_solve(trip, world.features(trip))
}

/// Returns the landmarks for the move durations of `agent`, which are built on first use.
pub(super) fn get_cost_landmarks(world: &World, agent: Agent) -> Option<Arc<CostLandmarks>> {
    world.costs().filter(|costs| costs.len() <= MAX_LANDMARK_CELLS)?;
    let Agent { diagonal, straight_ticks, diagonal_ticks, .. } = agent;
    let agent = Agent { diagonal, straight_ticks, diagonal_ticks, ..Agent::default() };
    let mut sets = world.cost_landmarks().lock().ok()?;
    if sets.iter().all(|landmarks| landmarks.agent != agent) {
        sets.push(Arc::new(build_cost_landmarks(world, agent)));
    }
    sets.iter().find(|landmarks| landmarks.agent == agent).cloned()
}
