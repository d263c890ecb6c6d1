//! Level 6: the set of earliest routes, reachability, and the causes of a trip without a route.
//!
//! The engines find the arrival, but store too little to count routes. Given the arrival, [`dag_builder`] expands the
//! states that can still meet it into a [`route_dag`], from which every property of the routes is computed.

mod cost_to_go;
mod dag_builder;
mod deadlines;
mod frontiers;
mod occupancy_cache;
mod plane_dag;
mod pruning;
#[cfg(feature = "draw-vector")]
mod reachability;
mod reachability_planes;
mod relaxation;
mod route_dag;
mod routes;
mod state_graph;
mod survey;
#[cfg(test)]
mod tests;
mod windows;

pub use frontiers::Frontier;
#[cfg(feature = "draw-vector")]
pub(crate) use reachability::find_reachable_states;
pub use relaxation::{Lift, Pickup};
pub use routes::EarliestRoutes;
pub use survey::{Deadline, Survey, SurveyTiming, Trap};
pub use windows::{CommonSegment, PickupWindow};

use crate::base::error::Error;
use crate::base::tick::Tick;
use crate::model::outcome::{Limit, Outcome};
use crate::model::trip::Trip;
use crate::rules::transition::Rules;
use crate::search::budget::SearchBudget;
use crate::search::failure::Failure;
use crate::search::solver::Solver;
use crate::world::World;
use cost_to_go::CostToGo;
use dag_builder::build_dag;
use deadlines::Deadlines;
use pruning::DynamicPruning;
use reachability_planes::ReachabilityPlanes;
use route_dag::RouteDag;

/// The expansions between two calls of [`SearchBudget::charge_work`].
const CHARGE_INTERVAL: u64 = 1024;
/// On more cells than this, the engines' buffers and the DAG do not both fit the memory limit.
const LARGE_MAP_CELLS: usize = 1 << 22;

/// The result of [`Planner::analyze`](crate::Planner::analyze).
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Analysis {
    /// The earliest arrival. It may be known even if counting the routes exceeded the budget.
    pub arrival: Option<Tick>,
    /// All the earliest routes.
    pub routes: Outcome<EarliestRoutes>,
    /// If there is no route: for each patrol, then each gate, then each patrol's sight, the result without it.
    pub lifts: Vec<Lift>,
    /// The distinct items of the trip, and then the other keys in the order of their gates.
    pub pickups: Vec<Pickup>,
}

impl Solver {
    pub(crate) fn analyze(&mut self, world: &World, trip: &Trip) -> Result<Analysis, Error> {
        trip.validate(world)?;
        let (rules, settings) = (&Rules::new(world, trip), self.settings.clone());
        let budget = &mut SearchBudget::new(&settings, world);
        let outcome = if world.is_static() {
            let astar = self.engines.astar.get_or_insert_default();
            match astar.find_arrival(rules, budget, true) {
                Ok(arrival) => {
                    astar.mark_optimal_states(rules);
                    Outcome::Found((arrival, build_dag(rules, arrival, &**astar, budget)))
                }
                // One route may need far less memory than all the ties.
                Err(Failure::Stopped(Limit::Memory)) => {
                    self.engines.release_memory();
                    self.find_arrivals(world, trip)?.map(|legs| (legs[trip.stops.len()], Err(Limit::Memory)))
                }
                // The strategy's proof names the locked gate.
                Err(Failure::Proved { .. }) if rules.task.is_some() => {
                    self.find_arrivals(world, trip)?.map(|legs| (legs[trip.stops.len()], Err(Limit::Budget)))
                }
                Err(failure) => failure.into_outcome(trip),
            }
        } else {
            let legs = self.find_arrivals(world, trip)?;
            if world.layout().cell_count() > LARGE_MAP_CELLS {
                self.engines.release_memory();
            }
            legs.map(|legs| (legs[trip.stops.len()], self.build_dynamic_dag(rules, &legs, budget)))
        };
        let arrival = outcome.as_found().map(|&(arrival, _)| arrival);
        let routes = outcome.and_then(|(_, dag)| {
            dag.and_then(|dag| EarliestRoutes::new(rules, dag, budget)).map_or_else(Outcome::Undecided, Outcome::Found)
        });
        let (lifts, pickups) = self.run_trials(rules, &routes)?;
        Ok(Analysis { arrival, routes, lifts, pickups })
    }

    /// `legs` are those of one earliest route.
    fn build_dynamic_dag(&self, rules: &Rules, legs: &[Tick], budget: &mut SearchBudget) -> Result<RouteDag, Limit> {
        let arrival = legs[legs.len() - 1];
        match ReachabilityPlanes::compute(rules, arrival, budget)? {
            Some(planes) if rules.features.is_subset_of(plane_dag::SUPPORTED_FEATURES) => {
                plane_dag::read_dag(rules, arrival, &planes, budget)
            }
            planes => {
                let deadlines = Deadlines::new(self, rules, legs)?;
                let cost_to_go = CostToGo::compute(rules, arrival - rules.trip.depart, budget)?;
                build_dag(rules, arrival, &DynamicPruning { arrival, planes, deadlines, cost_to_go }, budget)
            }
        }
    }
}
