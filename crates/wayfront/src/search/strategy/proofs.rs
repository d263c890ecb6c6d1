//! When to interrupt a search to try its [relaxations](super::relaxation), and when to explain its proof.

use super::engines::Engines;
use crate::model::features::{Features, features};
use crate::model::outcome::{Cause, Limit, Proof};
use crate::model::route::Route;
use crate::search::budget::SearchBudget;
use crate::search::failure::Failure;
use crate::search::query::Query;

/// The rules that a relaxation can drop one by one.
const RELAXABLE_FEATURES: Features = features!(PATROLS | GATES | KEYS | ITEMS);
/// The work that the first try of the relaxations may take, as a multiple of the search that was interrupted.
const RELAXATION_WORK_FACTOR: u64 = 8;

impl Engines {
    /// Most searches end long before a relaxation would repay itself, so the search runs first, until it stalls.
    pub(super) fn solve_with_relaxations(
        &mut self,
        query: Query<'_>,
        budget: &mut SearchBudget<'_>,
    ) -> Result<Route, Failure> {
        let (features, work_limit) = (query.features, budget.work_limit);
        let first_work =
            work_limit.min(query.tuning.work_before_relaxations + 8 * query.world.layout().cell_count() as u64);
        let is_dynamic = features.intersects(Features::DYNAMIC);
        budget.work_limit = if is_dynamic { first_work } else { work_limit };
        // A search through many inventories reaches new states for a long time, even if it has no route.
        let total_work =
            if is_dynamic && features.intersects(Features::KEYS | Features::ITEMS) { first_work } else { u64::MAX };
        let result = budget.limit_work(total_work, |budget| self.solve_directly(query, budget));
        budget.work_limit = work_limit;
        let Err(mut failure) = result else { return result };
        let mut engine = self.statistics.engine;
        match failure {
            Failure::Stopped(Limit::Cancelled)
            | Failure::Proved { cause: Cause::StartOccupied { .. } | Cause::GoalNeverFree { .. }, .. } => {
                return Err(failure);
            }
            Failure::Stopped(Limit::Horizon(_)) | Failure::Proved { .. } if !query.tuning.proves_static_failures => {
                return Err(failure);
            }
            Failure::Stopped(Limit::Memory) => self.release_memory(),
            _ => {}
        }
        let static_query = Query { needs_steps: false, ..query };
        if is_dynamic
            && let Err(proof) = self.solve_static(static_query, budget)
            && proof.is_conclusive()
        {
            (failure, engine) = (proof, self.statistics.engine);
        }
        for (is_last_try, work) in
            [(false, work_limit.min(RELAXATION_WORK_FACTOR * first_work)), (true, work_limit / 2)]
        {
            let Failure::Stopped(limit @ (Limit::Budget | Limit::Memory)) = failure else { break };
            if features.intersects(RELAXABLE_FEATURES)
                && let Some(result) = self.solve_relaxations(query, work, budget)?
            {
                return result.map_err(|proof| Failure::Explained(Box::new(proof)));
            }
            if !is_last_try && is_dynamic && limit == Limit::Budget && first_work < work_limit {
                match budget.limit_work(u64::MAX, |budget| self.solve_directly(query, budget)) {
                    Ok(route) => return Ok(route),
                    Err(final_failure) => (failure, engine) = (final_failure, self.statistics.engine),
                }
            }
        }
        // A loop that plans robots one by one meets many proofs, so among traffic alone the fixed part is small.
        let fixed_work = if features.intersects(RELAXABLE_FEATURES) { 2 * first_work } else { first_work / 8 };
        let failure = self.name_blockers(query, failure, fixed_work + 3 * budget.total_work, budget);
        self.statistics.engine = engine;
        Err(failure)
    }

    /// Adds to a proof the obstacles or the item that cause it, if that takes at most `work`.
    fn name_blockers(
        &mut self,
        query: Query<'_>,
        failure: Failure,
        work: u64,
        budget: &mut SearchBudget<'_>,
    ) -> Failure {
        let Failure::Proved { leg, cause } = &failure else { return failure };
        let suspects = match cause {
            Cause::WalledOff { .. } => Features::KEYS | Features::ITEMS,
            _ => RELAXABLE_FEATURES | Features::TRAFFIC,
        };
        if !query.tuning.names_blockers || !query.features.intersects(suspects) {
            return failure;
        }
        match self.solve_relaxations(query, work.min(budget.work_limit), budget) {
            Ok(Some(Err(proof)))
                if proof.target == query.trip.describe_target(*leg) && !matches!(cause, Cause::WalledOff { .. }) =>
            {
                Failure::Explained(Box::new(Proof { cause: cause.clone(), ..proof }))
            }
            Ok(Some(Err(proof))) => Failure::Explained(Box::new(proof)),
            _ => failure,
        }
    }
}
