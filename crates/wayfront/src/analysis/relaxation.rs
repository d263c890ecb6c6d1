//! Leave-one-out analysis: one search per obstacle, key or item, in a copy of the query without it.

use super::routes::EarliestRoutes;
use crate::base::error::Error;
use crate::base::tick::Tick;
use crate::model::obstacle::Obstacle;
use crate::model::outcome::{Limit, Outcome};
use crate::model::place::Place;
use crate::model::trip::Trip;
use crate::rules::transition::Rules;
use crate::search::budget::{Progress, SearchBudget};
use crate::search::solver::Solver;
use crate::world::World;

/// The work of one trial that its own budget does not limit: copying the world, and reaching each cell once.
const WORK_PER_CELL: u64 = 64;
const WORK_PER_OBSTACLE_CELL: u64 = 256;

/// The result of a trip with one patrol, one gate or one patrol's sight removed: a leave-one-out relaxation.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Lift {
    /// The obstacle that is removed.
    pub hazard: Obstacle,
    /// The earliest arrival without it.
    pub arrival: Outcome<Tick>,
}

/// A place that is a key, an item to collect, or both. `Display` gives its name in messages.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Pickup {
    /// Its cells.
    pub place: Place,
    /// Whether it unlocks a gate.
    pub is_key: bool,
    /// Whether the trip must collect it.
    pub is_item: bool,
    /// The earliest arrival without it. If there is a route, this is set for each key that is not an item, and its gates
    /// stay locked. If there is none, it is set for each item, which the trip then need not collect.
    pub arrival_without: Option<Outcome<Tick>>,
}

impl Pickup {
    /// Returns whether the trip cannot be finished without it, or `None` if that is not known.
    pub fn is_required(&self) -> Option<bool> {
        match (self.is_item, &self.arrival_without) {
            (true, _) | (_, Some(Outcome::None(_))) => Some(true),
            (_, Some(Outcome::Found(_))) => Some(false),
            _ => None,
        }
    }
}

impl std::fmt::Display for Pickup {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        write!(f, "{} {}", if self.is_key { "key" } else { "item" }, self.place)
    }
}

impl Solver {
    /// Returns the lifts and the pickups of a trip whose earliest routes are `routes`.
    pub(super) fn run_trials(
        &self,
        rules: &Rules<'_>,
        routes: &Outcome<EarliestRoutes>,
    ) -> Result<(Vec<Lift>, Vec<Pickup>), Error> {
        let (&Rules { world, trip, .. }, is_unsolvable) = (rules, matches!(routes, Outcome::None(_)));
        let obstacles = if is_unsolvable { list_obstacles(world) } else { Vec::new() };
        let places = world.list_inventory_places(&trip.items)?;
        let (mut lifts, mut pickups) = (Vec::new(), Vec::new());
        let mut trials = Trials::new(self, world, obstacles.len() + places.len());
        for hazard in obstacles {
            lifts.push(Lift { arrival: trials.run(trip, || world.without(&hazard))?, hazard });
        }
        for (index, place) in places.into_iter().enumerate() {
            let is_same = |other: &Place| other.has_same_cells(place);
            let is_key = world.gates().iter().any(|gate| gate.key.as_ref().is_some_and(is_same));
            let is_item = trip.items.iter().any(is_same);
            let arrival_without = match routes {
                Outcome::None(_) if is_item => {
                    let items = trip.items.iter().filter(|item| !is_same(item)).cloned().collect();
                    Some(trials.run(&Trip { items, ..trip.clone() }, || world.clone())?)
                }
                Outcome::None(_) | Outcome::Undecided(Limit::Cancelled | Limit::Horizon(_)) => None,
                _ if is_item => None,
                Outcome::Found(routes) if !routes.pickup_windows()[index].is_on_every_route => {
                    Some(Outcome::Found(routes.arrival()))
                }
                _ => Some(trials.run(trip, || world.without_key(is_same))?),
            };
            pickups.push(Pickup { place: place.clone(), is_key, is_item, arrival_without });
        }
        Ok((lifts, pickups))
    }
}

fn list_obstacles(world: &World) -> Vec<Obstacle> {
    let patrols = (0..world.patrols().len()).map(|index| world.identify_patrol(index));
    let gates = (0..world.gates().len()).map(|index| world.identify_gate(index));
    let sighted_patrols = world.patrols().iter().enumerate().filter(|(_, patrol)| patrol.sight.is_some());
    patrols.chain(gates).chain(sighted_patrols.map(|(index, _)| world.identify_sight(index))).collect()
}

/// Searches that share one budget. Those that exceed it are undecided.
struct Trials<'a> {
    solver: Solver,
    budget: SearchBudget<'a>,
    work_per_trial: u64,
    limit_reached: Option<Limit>,
}

impl<'a> Trials<'a> {
    fn new(solver: &'a Solver, world: &World, trial_count: usize) -> Self {
        let work_per_trial = WORK_PER_CELL * world.layout().cell_count() as u64
            + WORK_PER_OBSTACLE_CELL * world.obstacle_cell_count() as u64;
        let budget = SearchBudget::new(&solver.settings, world);
        let affordable_count = (budget.work_limit / work_per_trial + 1).min(trial_count.max(1) as u64);
        Self { solver: solver.split_budget(1.0 / affordable_count as f64), budget, work_per_trial, limit_reached: None }
    }

    fn run(&mut self, trip: &Trip, create_world: impl FnOnce() -> World) -> Result<Outcome<Tick>, Error> {
        if let Some(limit) = self.limit_reached {
            return Ok(Outcome::Undecided(limit));
        }
        let arrival = self.solver.find_arrivals(&create_world(), trip)?.map(|legs| legs[trip.stops.len()]);
        let progress = Progress::at(trip, trip.starts[0].cell, 0, trip.depart);
        self.limit_reached = match arrival {
            Outcome::Undecided(Limit::Cancelled) => Some(Limit::Cancelled),
            _ => self.budget.charge_work(self.work_per_trial, 0, progress).err(),
        };
        Ok(arrival)
    }
}
