//! The strategy on maps that are uniform apart from a few cells.

use super::engines::Engines;
use crate::model::features::Features;
use crate::model::route::Route;
use crate::search::budget::SearchBudget;
use crate::search::failure::Failure;
use crate::search::jps::{IRREGULAR_FEATURES, Jps};
use crate::search::query::Query;
use crate::search::statistics::Engine;
use crate::world::indexes::jumps::metric::JumpMetric;

impl Engines {
    /// Runs jump point search on exactly the features of `query`. Returns `None` if it is not the engine for them.
    #[inline]
    pub(super) fn try_jps(
        &mut self,
        query: Query<'_>,
        budget: &mut SearchBudget<'_>,
    ) -> Option<Result<Route, Failure>> {
        let (world, metric) = (query.world, select_metric(query)?);
        let uses_index =
            (query.tuning.uses_index || world.is_prepared()) && !query.features.contains(Features::TURN_TIME);
        let index = uses_index.then(|| world.jump_data().get_index(world.floor(), metric)).flatten();
        let engine = if index.is_some() { Engine::JumpGraph } else { Engine::Jps };
        Some(self.run_engine(engine, budget, |engines, budget| {
            engines.jps.get_or_insert_default().solve(query, metric, index, budget)
        }))
    }
}

/// Returns the metric of `query` if jump point search is the engine for it.
#[inline]
pub(super) fn select_metric(query: Query<'_>) -> Option<JumpMetric> {
    let Query { world, features, tuning, .. } = query;
    let is_plain = !features.intersects(IRREGULAR_FEATURES | Features::TURN_TIME);
    let is_selectable = match tuning.forced_engine {
        Some(Engine::Jps | Engine::JumpGraph) => true,
        Some(Engine::AStar) => false,
        Some(_) => is_plain,
        None if is_plain => true,
        None => {
            world.layout().word_count() >= tuning.small_map_words
                && (!features.contains(Features::TURN_TIME)
                    || world.floor().estimate_run_length() >= tuning.min_turning_run_length)
        }
    };
    is_selectable.then(|| Jps::find_metric(query))?
}
