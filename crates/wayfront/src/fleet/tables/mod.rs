//! Reservation tables: the routes of the planned agents, and the single-agent search around them.

pub(super) mod bit_planes;
pub(super) mod general;

use std::sync::Arc;

use super::instance::Instance;
use crate::base::rng::SeededRng;
use crate::base::tick::Tick;
use crate::grid::cell::Cell;
use crate::model::outcome::Limit;
use crate::model::route::Route;

/// A vertex or edge conflict of a route with a reservation.
#[derive(Clone, Copy)]
pub(super) struct Conflict {
    /// The owner of the reservation, or `None` for one of the world's own obstacles.
    pub agent: Option<usize>,
    pub tick: Tick,
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum SearchFailure {
    /// The set of reachable states became empty.
    EmptyFrontier,
    /// The agent can survive, but not finish its trip.
    Unreachable,
    Stopped(Limit),
}

/// Each agent has at most one reservation, and reservations never conflict.
pub(super) trait ReservationTable: Clone + Send {
    /// Returns the reservation of `agent`.
    fn get_route(&self, agent: usize) -> Option<&Arc<Route>>;

    /// Reserves `route`, which has no conflict, for `agent`, which has no reservation.
    fn insert(&mut self, agent: usize, route: Arc<Route>);

    fn remove(&mut self, agent: usize) -> Option<Arc<Route>>;

    /// Returns the agent on `cell`, which must be floor, at `tick`.
    fn find_occupant(&self, cell: Cell, tick: Tick) -> Option<usize>;

    /// Returns the tick from which `cell` is never occupied again, or [`NEVER`](crate::base::tick::NEVER).
    fn find_free_tick(&self, cell: Cell) -> Tick;

    /// Iterates over the conflicts that `route` has if it is `delay` ticks later, earliest first.
    fn list_conflicts(&self, route: &Route, delay: Tick) -> impl Iterator<Item = Conflict>;

    /// Returns an earliest route without conflicts for `agent`, which has no reservation, if it departs at `depart` and
    /// can arrive by `max_arrival`. `rng` may break ties.
    fn search_route(
        &mut self,
        agent: usize,
        depart: Tick,
        max_arrival: Tick,
        rng: &mut SeededRng,
    ) -> Result<Route, SearchFailure>;

    /// As [`search_route`](Self::search_route) at the trip's own departure, without a search if the solo route is free.
    fn find_route(
        &mut self,
        instance: &Instance,
        agent: usize,
        max_arrival: Tick,
        rng: &mut SeededRng,
    ) -> Result<Arc<Route>, SearchFailure> {
        let solo_route = &instance.solo_routes[agent];
        if solo_route.arrival() <= max_arrival && self.is_conflict_free(solo_route) {
            return Ok(Arc::clone(solo_route));
        }
        self.search_route(agent, instance.trips[agent].depart, max_arrival, rng).map(Arc::new)
    }

    fn is_conflict_free(&self, route: &Route) -> bool {
        self.list_conflicts(route, 0).next().is_none()
    }
}
