//! Engine selection. It depends only on the query's [`Features`] and on [`Tuning`](super::tuning::Tuning), never on earlier queries.

mod dynamic;
mod engines;
mod optimistic;
mod preparation;
mod proofs;
mod relaxation;
mod space_time;
mod sparse;
mod static_map;
mod uniform;
mod weighted;

pub(crate) use engines::Engines;
pub(crate) use preparation::prepare_batch;

use super::budget::SearchBudget;
use super::failure::Failure;
use super::query::Query;
use crate::model::features::Features;
use crate::model::route::Route;

impl Engines {
    pub fn solve(&mut self, query: Query<'_>, budget: &mut SearchBudget<'_>) -> Result<Route, Failure> {
        self.statistics.attempts.clear();
        self.statistics.engine = None;
        if let Some(route) = self.solve_optimistically(query, budget)? {
            Ok(route)
        } else if query.features.intersects(Features::DYNAMIC | Features::KEYS | Features::ITEMS) {
            self.solve_with_relaxations(query, budget)
        } else {
            self.solve_static(query, budget)
        }
    }
}
