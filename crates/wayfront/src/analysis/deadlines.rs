//! An upper bound on the tick at which an earliest route begins to serve each stop.
//!
//! Dynamic obstacles make the static cost-to-go a weak bound. With it alone a state that is many legs behind is not
//! pruned, and counting is quadratic in the number of stops. From a stop on which the agent can wait for ever, arrival
//! is monotonic in departure, so bisection finds the deadline with O(log ticks) searches per stop.

use crate::base::tick::Tick;
use crate::grid::cell::Cell;
use crate::grid::rect::Rect;
use crate::model::agent::Metric;
use crate::model::features::{Features, features};
use crate::model::outcome::{Limit, Outcome};
use crate::model::trip::{Finish, Start, Trip};
use crate::rules::transition::Rules;
use crate::search::solver::Solver;
use crate::world::World;

/// The rules under which a trip that starts on a stop, with no heading, can do all that one passing through it can.
const BISECTION_FEATURES: Features =
    features!(DYNAMIC | WAYPOINTS | EDGE_WEIGHTS | ONE_WAY_CELLS | HEADING_CONSTRAINTS | TURN_TIME | ITEMS | ANY_GOAL);

pub(super) struct Deadlines {
    /// For each leg, the bounding box of its target and its deadline.
    legs: Vec<(Rect, Tick)>,
    metric: Metric,
}

impl Deadlines {
    /// `legs` are those of one earliest route.
    pub fn new(solver: &Solver, rules: &Rules<'_>, legs: &[Tick]) -> Result<Self, Limit> {
        let (&Rules { world, trip, .. }, can_bisect) = (rules, rules.features.is_subset_of(BISECTION_FEATURES));
        let mut solver = solver.split_budget(1.0 / legs.len() as f64);
        let mut deadlines: Vec<_> =
            legs.iter().enumerate().map(|(leg, &tick)| (trip.target(leg).bounding_box(), tick)).collect();
        let (mut last_leg, metric) = (trip.stops.len(), Metric::new(&trip.agent));
        for (leg, stop) in trip.stops.iter().enumerate().rev() {
            let ((next_target, next_deadline), feasible) = (deadlines[leg + 1], legs[leg] + stop.dwell);
            let mut latest = next_deadline - metric.min_duration(stop.place.bounding_box(), next_target);
            let is_safe = |&cell: &Cell| can_bisect && world.find_free_tick(cell) <= feasible;
            if let Some(cell) = stop.place.single_cell().filter(is_safe) {
                let subtrip = Trip {
                    starts: vec![Start::at(cell)],
                    stops: trip.stops[leg + 1..last_leg].to_vec(),
                    goal: trip.target(last_leg).clone(),
                    finish: Some(if last_leg < trip.stops.len() { Finish::Leave } else { trip.finish_in(world) }),
                    depart: feasible,
                    agent: trip.agent,
                    items: Vec::new(),
                };
                solver.settings.horizon = deadlines[last_leg].1;
                latest = find_latest_departure(&mut solver, world, subtrip, latest)?;
                last_leg = leg;
            }
            deadlines[leg].1 = latest - stop.dwell;
        }
        Ok(Self { legs: deadlines, metric })
    }

    /// Returns the most ticks that an agent on `cell` at `tick` can still lose on `leg`, or `None` if it is too late.
    #[inline]
    pub fn get_slack(&self, cell: Cell, leg: usize, tick: Tick) -> Option<Tick> {
        let (target, deadlines) = self.legs[leg];
        deadlines.checked_sub(tick + self.metric.min_duration(Rect::from_cell(cell), target))
    }
}

/// Bisects for the latest departure, up to `latest`, at which `subtrip` ends within the horizon, as it does at its own.
/// If a search is undecided, the result is only an upper bound.
fn find_latest_departure(
    solver: &mut Solver,
    world: &World,
    mut subtrip: Trip,
    mut latest: Tick,
) -> Result<Tick, Limit> {
    let mut feasible = subtrip.depart;
    while feasible < latest {
        subtrip.depart = (feasible + latest).div_ceil(2);
        match solver.find_arrivals(world, &subtrip) {
            Ok(Outcome::Found(_)) => feasible = subtrip.depart,
            Ok(Outcome::None(_) | Outcome::Undecided(Limit::Horizon(_))) => latest = subtrip.depart - 1,
            Ok(Outcome::Undecided(Limit::Cancelled)) => return Err(Limit::Cancelled),
            Ok(Outcome::Undecided(_)) | Err(_) => break,
        }
    }
    Ok(latest)
}
