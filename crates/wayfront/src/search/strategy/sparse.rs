//! The strategy among few dynamic obstacles.
//!
//! Jump point search takes a few gates and patrols exactly. Among other obstacles it finds the static route, whose
//! arrival is a lower bound: so if that route can be repaired without a delay, the result is optimal.

use super::engines::Engines;
use crate::base::tick::Tick;
use crate::model::features::Features;
use crate::model::outcome::Limit;
use crate::model::route::Route;
use crate::search::budget::SearchBudget;
use crate::search::failure::Failure;
use crate::search::query::Query;
use crate::search::route_repair::RouteRepair;
use crate::search::statistics::Engine;

impl Engines {
    /// Returns `None` if `query` needs a general engine.
    pub(super) fn solve_sparse(
        &mut self,
        query: Query<'_>,
        min_arrival: Tick,
        budget: &mut SearchBudget<'_>,
    ) -> Option<Result<Route, Failure>> {
        let result = self.try_jps(query, budget).or_else(|| self.try_repair(query, min_arrival, budget));
        result.filter(|result| !matches!(result, Err(Failure::Stopped(Limit::Budget | Limit::Memory))))
    }

    fn try_repair(
        &mut self,
        query: Query<'_>,
        min_arrival: Tick,
        budget: &mut SearchBudget<'_>,
    ) -> Option<Result<Route, Failure>> {
        let relaxed = Query { features: query.features - Features::DYNAMIC, needs_steps: true, ..query };
        let route = match can_repair(query, Features::empty()).then(|| self.try_jps(relaxed, budget))?? {
            Ok(route) => route,
            failure => return Some(failure),
        };
        let arrival = Some(route.arrival().max(min_arrival)).filter(|&tick| tick <= budget.horizon)?;
        self.run_engine(Engine::RouteRepair, budget, |engines, budget| {
            engines.route_repair.find_variant(query, &route.steps, arrival, budget).map(Ok)
        })
    }
}

/// Returns whether the static route has a fair chance to be safe.
pub(super) fn has_few_agents(query @ Query { world, tuning, .. }: Query<'_>) -> bool {
    world.layout().word_count() >= tuning.small_map_words && is_sparser_than(query, tuning.min_cells_per_sparse_agent)
}

/// Returns whether the static route has a fair chance to be repaired, once the rules in `dropped` are ignored.
pub(super) fn can_repair(query @ Query { features, tuning, .. }: Query<'_>, dropped: Features) -> bool {
    tuning.forced_engine.is_none()
        && (features - dropped).is_subset_of(RouteRepair::SUPPORTED_FEATURES)
        && (features.contains(Features::TRAFFIC) && is_sparser_than(query, tuning.min_cells_per_repair_agent)
            || has_few_agents(query))
}

fn is_sparser_than(Query { world, tuning, .. }: Query<'_>, cells_per_agent: usize) -> bool {
    let cell_count = world.layout().cell_count();
    let max_blizzard_count = cell_count / tuning.min_cells_per_sparse_agent;
    world.traffic().len() + world.patrols().len() <= cell_count / cells_per_agent
        && !world.blizzards().is_some_and(|blizzards| blizzards.count_exceeds(max_blizzard_count))
}
