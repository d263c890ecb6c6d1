//! Proofs on relaxations, which also name the obstacles that block a trip.
//!
//! A trip that has no route without some obstacles, or without its other items, has none with them, and the smaller
//! problem has a shorter period and fewer inventories. The obstacles are chosen by counterexample-guided refinement
//! (Clarke et al., CAV 2000): solve without any, add those that the route conflicts with, and repeat. An obstacle that
//! blocks the trip alone conflicts with every route, so it is found in the first round.

use super::engines::Engines;
use crate::base::tick::NEVER;
use crate::model::features::Features;
use crate::model::obstacle::Obstacle;
use crate::model::outcome::{Cause, Limit, Outcome, Proof};
use crate::model::place::Place;
use crate::model::route::Route;
use crate::model::trip::{Finish, Start, Trip};
use crate::search::budget::SearchBudget;
use crate::search::failure::Failure;
use crate::search::query::Query;
use crate::search::statistics::Engine;
use crate::search::tuning::Tuning;
use crate::world::occupancy::interval::list_path_intervals;

/// The work of copying a world: a fixed part, and a part per cell of its patrols and gates and per traffic agent.
const COPY_WORK: u64 = 4096;
const COPY_WORK_PER_OBSTACLE_CELL: u64 = 64;
const COPY_WORK_PER_AGENT: u64 = 16;

/// What refinement found out about one trip.
enum Refinement {
    /// The earliest route of a relaxation, which is legal in the whole world.
    Found(Route),
    Blocked(Proof),
    Unknown,
}

impl Engines {
    /// Tries to settle `query` on relaxations, with at most `work` in all. Returns `None` if that fails.
    pub fn solve_relaxations(
        &mut self,
        query: Query<'_>,
        work: u64,
        budget: &mut SearchBudget<'_>,
    ) -> Result<Option<Result<Route, Proof>>, Limit> {
        let (trip, end_work) = (query.trip, budget.total_work.saturating_add(work));
        let subtrips = trip.items.iter().map(|item| (Some(item), relax_to_item(trip, item)));
        let without_items = (!trip.items.is_empty()).then(|| (None, Trip { items: Vec::new(), ..trip.clone() }));
        for (item, subtrip) in subtrips.chain(without_items) {
            let subquery = Query { trip: &subtrip, features: query.world.features(&subtrip), ..query };
            let unrefined_proof = match self.solve_within(subquery, end_work, budget)? {
                Refinement::Found(_) => continue,
                Refinement::Blocked(proof) => Some(proof),
                Refinement::Unknown => None,
            };
            let proof = match self.refine(subquery, end_work, budget)? {
                Refinement::Blocked(proof) => Some(proof),
                _ => unrefined_proof,
            };
            if let Some(proof) = proof {
                let (leg, target) = item
                    .map_or((proof.leg, proof.target.clone()), |item| (trip.stops.len(), format!("the item {item}")));
                let cause =
                    if matches!(proof.cause, Cause::WalledOff { .. }) { proof.cause.clone() } else { Cause::Blocked };
                return Ok(Some(Err(Proof { leg, target, cause, ..proof })));
            }
        }
        Ok(match self.refine(query, end_work, budget)? {
            Refinement::Found(route) => Some(Ok(route)),
            Refinement::Blocked(proof) => Some(Err(proof)),
            Refinement::Unknown => None,
        })
    }

    fn refine(&mut self, query: Query<'_>, end_work: u64, budget: &mut SearchBudget<'_>) -> Result<Refinement, Limit> {
        let mut solve_with = |kept: &[Obstacle]| self.solve_with_only(query, kept, end_work, budget);
        let mut kept = Vec::new();
        let mut proof = 'refinement: loop {
            let route = match solve_with(&kept)? {
                Refinement::Found(route) => route,
                Refinement::Blocked(proof) => break proof,
                Refinement::Unknown => return Ok(Refinement::Unknown),
            };
            let conflicts = list_conflicts(query, &route);
            if conflicts.is_empty() {
                return Ok(Refinement::Found(route));
            }
            // Together they may have a period that is too long to exhaust, so each is tried first by itself.
            for obstacle in conflicts.iter().filter(|_| conflicts.len() > 1) {
                kept.push(obstacle.clone());
                if let Refinement::Blocked(proof) = solve_with(&kept)? {
                    break 'refinement proof;
                }
                kept.pop();
            }
            kept.extend(conflicts);
        };
        for index in (0..kept.len()).rev().filter(|_| kept.len() > 1).collect::<Vec<_>>() {
            let obstacle = kept.remove(index);
            match solve_with(&kept)? {
                Refinement::Blocked(smaller_proof) => proof = smaller_proof,
                _ => kept.insert(index, obstacle),
            }
        }
        // The cause that a relaxation gives is about the relaxation's own ticks and obstacles.
        let cause = if kept.is_empty() { proof.cause.clone() } else { Cause::Blocked };
        Ok(Refinement::Blocked(Proof { cause, blockers: kept, ..proof }))
    }

    fn solve_with_only(
        &mut self,
        query: Query<'_>,
        kept: &[Obstacle],
        end_work: u64,
        budget: &mut SearchBudget<'_>,
    ) -> Result<Refinement, Limit> {
        let Query { world, trip, features, .. } = query;
        budget.total_work += COPY_WORK
            + 2 * world.layout().cell_count() as u64
            + COPY_WORK_PER_OBSTACLE_CELL * world.obstacle_cell_count() as u64
            + COPY_WORK_PER_AGENT * world.traffic().len() as u64;
        if budget.total_work >= end_work {
            return Ok(Refinement::Unknown);
        }
        let is_kept = |obstacle: &Obstacle| match *obstacle {
            Obstacle::Patrol { index, .. } if kept.contains(&world.identify_sight(index)) => true,
            _ => kept.contains(obstacle),
        };
        let relaxed_world = world.filter_obstacles(is_kept);
        // Without traffic the default finish would change.
        let trip = &if features.contains(Features::STAY) { trip.clone().finish(Finish::Stay) } else { trip.clone() };
        let features = relaxed_world.features(trip);
        // Among so few agents, SIPP is done before the wavefront's traffic planes are built.
        let is_sparse =
            features.contains(Features::TRAFFIC) && !features.intersects(Features::BLIZZARDS | Features::NO_WAIT);
        let tuning = &Tuning {
            forced_engine: is_sparse.then_some(Engine::Sipp).or(query.tuning.forced_engine),
            ..query.tuning.clone()
        };
        self.solve_within(Query { world: &relaxed_world, trip, features, tuning, ..query }, end_work, budget)
    }

    /// Solves `query` with a share of the work that is left before `end_work`, so that one search cannot use all of it.
    fn solve_within(
        &mut self,
        query: Query<'_>,
        end_work: u64,
        budget: &mut SearchBudget<'_>,
    ) -> Result<Refinement, Limit> {
        let work = end_work.saturating_sub(budget.total_work) / 3;
        match budget.limit_work(work, |budget| self.solve_directly(Query { needs_steps: true, ..query }, budget)) {
            Ok(route) => Ok(Refinement::Found(route)),
            Err(Failure::Stopped(Limit::Cancelled)) => Err(Limit::Cancelled),
            Err(failure) => Ok(match failure.into_outcome::<()>(query.trip) {
                Outcome::None(proof) => Refinement::Blocked(proof),
                _ => Refinement::Unknown,
            }),
        }
    }
}

/// Returns a trip that has a route if `trip` can touch `item`.
fn relax_to_item(trip: &Trip, item: &Place) -> Trip {
    // A dwell lets an agent stand that may not wait, and an item can be touched before a run or a first move is complete.
    let agent = trip.agent.wait(trip.agent.wait || trip.stops.iter().any(|stop| stop.dwell > 0)).min_straight(1);
    let starts = trip.starts.iter().map(|&start| Start { first_move: None, ..start }).collect();
    Trip {
        starts,
        goal: item.cells().collect(),
        depart: trip.depart,
        finish: Some(Finish::Leave),
        agent,
        ..Trip::default()
    }
}

/// Returns the distinct obstacles that `route` conflicts with, gates first. If some of them occupy a cell of it for ever,
/// it returns only those, since they are the likely blockers and add no period.
fn list_conflicts(Query { world, features, .. }: Query<'_>, route: &Route) -> Vec<Obstacle> {
    let mut conflicts = Vec::new();
    for (index, gate) in world.gates().iter().enumerate() {
        let Some(key) = &gate.key else { continue };
        let before_key = route.steps.windows(2).take_while(|pair| !key.contains(pair[0].cell));
        conflicts.extend(
            before_key.into_iter().any(|pair| gate.place.contains(pair[1].cell)).then(|| world.identify_gate(index)),
        );
    }
    let mut permanent_conflicts = conflicts.clone();
    let last_tick = if features.contains(Features::STAY) { NEVER } else { route.arrival() };
    for (cell, interval) in list_path_intervals(&route.steps, last_tick) {
        let occupied = world.find_next_interval(cell, interval.first);
        let tick = occupied.first.max(interval.first);
        let occupant = (tick <= interval.last() && tick < NEVER).then(|| world.hazard_at(cell, tick)).flatten();
        permanent_conflicts.extend(
            occupant.clone().filter(|obstacle| occupied.last() == NEVER && !permanent_conflicts.contains(obstacle)),
        );
        let conflict = occupant.or_else(|| world.find_edge_conflict(cell, interval.last(), interval.exit()?));
        conflicts.extend(conflict.filter(|obstacle| !conflicts.contains(obstacle)));
    }
    conflicts.sort_by_key(|obstacle| !matches!(obstacle, Obstacle::Gate { .. }));
    if permanent_conflicts.is_empty() { conflicts } else { permanent_conflicts }
}
