//! The strategy without dynamic obstacles.

use super::engines::Engines;
use crate::model::features::Features;
use crate::model::outcome::Limit;
use crate::model::route::Route;
use crate::search::bfs::Bfs;
use crate::search::budget::SearchBudget;
use crate::search::failure::Failure;
use crate::search::query::Query;
use crate::search::statistics::Engine;

impl Engines {
    /// Solves `query` as if its world had no dynamic obstacles.
    pub(super) fn solve_static(&mut self, query: Query<'_>, budget: &mut SearchBudget<'_>) -> Result<Route, Failure> {
        let features = query.features - Features::DYNAMIC;
        let is_selectable =
            |supported| features.is_subset_of(supported) && query.tuning.forced_engine != Some(Engine::AStar);
        if let Some(result) = self.try_jps(Query { features, ..query }, budget) {
            return result;
        }
        if let Some(result) = self.try_weighted(Query { features, ..query }, budget) {
            return result;
        }
        let rules = query.create_rules();
        // Among turn restrictions the heuristic prunes too little to repay the open list.
        let result = if features.contains(Features::TURN_RESTRICTIONS) && is_selectable(Bfs::SUPPORTED_FEATURES) {
            self.run_engine(Engine::Bfs, budget, |engines, budget| engines.bfs.solve(&rules, budget))
        } else {
            self.run_engine(Engine::AStar, budget, |engines, budget| {
                engines.astar.get_or_insert_default().solve(&rules, budget)
            })
        };
        // If the headings take too much memory, the walls alone may still disconnect a target.
        let relaxed_features = features - Features::HEADING_DEPENDENT - Features::ONE_WAY_CELLS - Features::COSTS;
        if matches!(result, Err(Failure::Stopped(Limit::Memory))) {
            self.release_memory();
            let relaxed = Query { features: relaxed_features, needs_steps: false, ..query };
            if let Some(failure) = self.try_jps(relaxed, budget).and_then(Result::err).filter(Failure::is_conclusive) {
                return Err(failure);
            }
        }
        result
    }
}
