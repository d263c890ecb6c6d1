//! Optimistic search: solve without the rules that seldom matter, and validate the route against all of them.
//!
//! Dropping a rule that only forbids or delays moves gives a lower bound on the arrival, so a route of the relaxation
//! that is legal is optimal. One locked gate or one banned turn then does not send a query to a far slower engine.

use super::engines::Engines;
use super::space_time::has_dense_blizzards;
use super::sparse::{can_repair, has_few_agents};
use super::uniform::select_metric;
use crate::check::check;
use crate::model::agent::Agent;
use crate::model::features::{Features, features};
use crate::model::outcome::Limit;
use crate::model::route::Route;
use crate::search::budget::SearchBudget;
use crate::search::failure::Failure;
use crate::search::jps::TURNING_FEATURES;
use crate::search::query::Query;

const BANNED_TURNS: Features = features!(BANNED_TURNS | BANNED_STRAIGHT);
const CELL_RESTRICTIONS: Features = features!(ONE_WAY_CELLS | TURN_RESTRICTIONS);
/// The rules under which a wait can stand for a slow move, and no engine reads the costs.
const COST_FREE_FEATURES: Features = features!(BLIZZARDS | WAYPOINTS | DIAGONAL);

impl Engines {
    /// Returns `None` if no relaxation is worth trying, or none has a legal route.
    pub fn solve_optimistically(
        &mut self,
        query: Query<'_>,
        budget: &mut SearchBudget<'_>,
    ) -> Result<Option<Route>, Limit> {
        for dropped in list_relaxations(query) {
            let (agent, default) = (query.trip.agent, Agent::default());
            let Agent { turns, .. } = if dropped.intersects(BANNED_TURNS) { default } else { agent };
            let Agent { min_straight, max_straight, .. } =
                if dropped.contains(Features::RUN_LIMITS) { default } else { agent };
            let trip = &query.trip.clone().agent(Agent { turns, min_straight, max_straight, ..agent });
            let relaxed = Query { trip, features: query.features - dropped, needs_steps: true, ..query };
            match budget.limit_work(budget.work_limit / 4, |budget| self.solve_directly(relaxed, budget)) {
                Ok(route) if check(query.world, query.trip, &route).is_ok_and(|verdict| verdict.is_legal()) => {
                    return Ok(Some(route));
                }
                Ok(_) => {}
                Err(Failure::Stopped(Limit::Cancelled)) => return Err(Limit::Cancelled),
                // A tighter relaxation would fail too.
                Err(_) => break,
            }
        }
        budget.record_progress();
        Ok(None)
    }
}

/// Iterates over the sets of rules to drop, largest first.
pub(super) fn list_relaxations(query: Query<'_>) -> impl Iterator<Item = Features> + use<> {
    let restrictions = select_restrictions(query) & query.features;
    let has_obstacles = query.features.intersects(Features::DYNAMIC);
    let drops_obstacles = has_obstacles && has_few_agents(query) && !can_repair(query, restrictions);
    let sets = [(restrictions | Features::DYNAMIC, drops_obstacles), (restrictions, !restrictions.is_empty())];
    let is_useful =
        sets.iter().any(|set| set.1) && query.tuning.forced_engine.is_none() && select_metric(query).is_none();
    sets.into_iter().filter_map(move |(dropped, is_tried)| (is_useful && is_tried).then_some(dropped))
}

/// Returns the rules, apart from obstacles, whose removal makes the search much faster and may well change nothing.
#[inline]
fn select_restrictions(query @ Query { world, trip, features, tuning, .. }: Query<'_>) -> Features {
    let droppable = features!(KEYS | RUN_LIMITS | COSTS) | BANNED_TURNS | CELL_RESTRICTIONS;
    let is_large = world.layout().word_count() >= tuning.small_map_words;
    if !features.intersects(droppable)
        || !(is_large || has_dense_blizzards(query) || features.contains(Features::TRAFFIC))
    {
        return Features::empty();
    }
    let mut dropped = BANNED_TURNS;
    // Without locks, a tour of many items has many more orders.
    dropped.set(Features::KEYS, trip.items.len() <= tuning.max_unlocked_items);
    // A cheapest route across terrain turns at random, so it breaks any limit on its runs.
    dropped.set(Features::RUN_LIMITS, !features.contains(Features::COSTS));
    // On uniform floor jump point search takes a few restrictions itself, and many make a maze.
    dropped.set(CELL_RESTRICTIONS, features.intersects(Features::BLIZZARDS | Features::COSTS));
    // If the heading still matters without them, the same engine would only run twice. Jump point search is the exception.
    let remaining = features - dropped;
    if remaining.intersects(Features::HEADING_DEPENDENT) && !remaining.is_subset_of(TURNING_FEATURES) {
        dropped -= BANNED_TURNS | Features::RUN_LIMITS;
    }
    let has_few_costs = world.costly_cell_count() * tuning.min_cells_per_sparse_cost <= world.layout().cell_count();
    let is_cost_free = (features - dropped - Features::COSTS).is_subset_of(COST_FREE_FEATURES);
    dropped.set(Features::COSTS, features.contains(Features::BLIZZARDS) && has_few_costs && is_cost_free);
    dropped
}
