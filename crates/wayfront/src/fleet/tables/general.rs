//! The reservation table for every rule: traffic in a copy of the world, searched by the general solver.

use std::borrow::Cow;
use std::sync::Arc;

use super::{Conflict, ReservationTable, SearchFailure};
use crate::base::rng::SeededRng;
use crate::base::tick::{NEVER, Tick};
use crate::fleet::instance::Instance;
use crate::grid::cell::Cell;
use crate::model::obstacle::{AgentId, Obstacle};
use crate::model::outcome::{Cause, Outcome, Proof};
use crate::model::route::Route;
use crate::search::solver::Solver;
use crate::world::World;

#[derive(Clone)]
pub(in crate::fleet) struct GeneralTable<'a> {
    instance: &'a Instance,
    solver: Solver,
    world: World,
    /// The traffic id of agent 0. Lower ids belong to the world's own traffic.
    first_id: usize,
    routes: Vec<Option<Arc<Route>>>,
}

impl<'a> GeneralTable<'a> {
    pub fn new(instance: &'a Instance, solver: &Solver) -> Self {
        let first_id = instance.world.traffic().last().map_or(0, |(id, _)| id.0 + 1);
        let routes = vec![None; instance.agent_count()];
        Self { instance, solver: solver.clone(), world: instance.world.clone(), first_id, routes }
    }

    fn identify_agent(&self, obstacle: &Obstacle) -> Option<usize> {
        if let Obstacle::Traffic(id) = obstacle { id.0.checked_sub(self.first_id) } else { None }
    }
}

impl ReservationTable for GeneralTable<'_> {
    fn get_route(&self, agent: usize) -> Option<&Arc<Route>> {
        self.routes[agent].as_ref()
    }

    fn insert(&mut self, agent: usize, route: Arc<Route>) {
        self.world.restore(AgentId(self.first_id + agent), Route::clone(&route));
        self.routes[agent] = Some(route);
    }

    fn remove(&mut self, agent: usize) -> Option<Arc<Route>> {
        self.world.release(AgentId(self.first_id + agent));
        self.routes[agent].take()
    }

    fn find_occupant(&self, cell: Cell, tick: Tick) -> Option<usize> {
        self.identify_agent(&self.world.hazard_at(cell, tick)?)
    }

    fn find_free_tick(&self, cell: Cell) -> Tick {
        self.world.find_free_tick(cell)
    }

    fn list_conflicts(&self, route: &Route, delay: Tick) -> impl Iterator<Item = Conflict> {
        route.intervals().flat_map(move |(cell, own)| {
            let last_tick = (own.last() + delay).min(NEVER - 1);
            let mut next_tick = own.first + delay;
            let vertex_conflicts = std::iter::from_fn(move || {
                let other = (next_tick <= last_tick).then(|| self.world.find_next_interval(cell, next_tick))?;
                let tick = Some(other.first.max(next_tick)).filter(|&tick| tick <= last_tick)?;
                let agent = self.find_occupant(cell, tick);
                // A periodic obstacle would conflict without end.
                next_tick = if agent.is_some() { other.last() + 1 } else { NEVER };
                Some(Conflict { agent, tick })
            });
            let obstacle = own.exit().and_then(|exit| self.world.find_edge_conflict(cell, last_tick, exit));
            let edge_conflict = obstacle.map(|it| Conflict { agent: self.identify_agent(&it), tick: last_tick + 1 });
            vertex_conflicts.chain(edge_conflict)
        })
    }

    fn search_route(
        &mut self,
        agent: usize,
        depart: Tick,
        max_arrival: Tick,
        _: &mut SeededRng,
    ) -> Result<Route, SearchFailure> {
        let mut trip = Cow::Borrowed(&self.instance.trips[agent]);
        if depart != trip.depart {
            trip.to_mut().depart = depart;
        }
        self.solver.settings.horizon = max_arrival;
        match self.solver.solve(&self.world, &trip).expect("the instance has validated its trips") {
            Outcome::Found(route) => Ok(route),
            Outcome::None(Proof { cause: Cause::NoSafeCell { .. } | Cause::StartOccupied { .. }, .. }) => {
                Err(SearchFailure::EmptyFrontier)
            }
            Outcome::None(_) => Err(SearchFailure::Unreachable),
            Outcome::Undecided(limit) => Err(SearchFailure::Stopped(limit)),
        }
    }
}
