//! Adding and removing traffic agents.

use super::World;
use crate::base::error::Error;
use crate::base::limits::{MAX_AGENTS, check_count};
use crate::model::obstacle::AgentId;
use crate::model::route::Route;

impl World {
    /// Reserves `route` as traffic that later trips must avoid, in time proportional to its length.
    ///
    /// The agent appears at its first step. It parks for ever on its last cell, unless its trip stated
    /// [`Finish::Leave`](crate::Finish::Leave): then it disappears after its arrival.
    ///
    /// ```
    /// use wayfront::{Planner, Trip, World};
    ///
    /// let (mut world, mut planner) = (World::new(3, 2)?, Planner::new());
    /// let first = planner.solve(&world, &Trip::new((2, 0), (1, 0)))?.found().unwrap();
    /// let parked = world.reserve(first)?;
    ///
    /// let trip = Trip::new((0, 0), (2, 0));
    /// assert_eq!(planner.solve(&world, &trip)?.found().unwrap().arrival(), 4);
    /// world.release(parked);
    /// assert_eq!(planner.solve(&world, &trip)?.found().unwrap().arrival(), 2);
    /// # Ok::<(), wayfront::Error>(())
    /// ```
    ///
    /// # Errors
    /// If the route is empty, jumps, leaves the floor or goes back in time, or if there are too many agents.
    pub fn reserve(&mut self, route: Route) -> Result<AgentId, Error> {
        check_count("traffic agents", self.traffic.routes.len() + 1, MAX_AGENTS)?;
        self.validate_path(&route)?;
        let id = AgentId(self.traffic.next_id);
        self.restore(id, route);
        Ok(id)
    }

    /// Reserves `routes`, faster than one by one, and returns their consecutive ids. On an error none is reserved.
    ///
    /// # Errors
    /// As for [`reserve`](Self::reserve).
    pub fn reserve_all(&mut self, routes: Vec<Route>) -> Result<Vec<AgentId>, Error> {
        check_count("traffic agents", self.traffic.routes.len() + routes.len(), MAX_AGENTS)?;
        routes.iter().try_for_each(|route| self.validate_path(route))?;
        let (layout, ids) = (self.layout(), self.traffic.next_id..self.traffic.next_id + routes.len());
        self.occupancy.reservations.extend(routes.iter().zip(ids.clone()).flat_map(|(route, id)| {
            route.intervals().map(move |(cell, interval)| (layout.cell_index(cell), interval, id as u32))
        }));
        self.traffic.planes.take();
        routes.into_iter().zip(ids.clone()).for_each(|(route, id)| self.traffic.insert(AgentId(id), route));
        Ok(ids.map(AgentId).collect())
    }

    /// Removes a traffic agent and returns its route.
    pub fn release(&mut self, agent: AgentId) -> Option<Route> {
        let (route, layout) = (self.traffic.remove(agent)?, self.layout());
        for (cell, interval) in route.intervals() {
            self.occupancy.reservations.remove(layout.cell_index(cell), interval, agent.0 as u32);
        }
        if let Some(planes) = self.traffic.planes.get_mut() {
            planes.remove_route(agent, &route);
        }
        Some(route)
    }

    /// Reserves a valid `route` under the unused id `agent`, which undoes a [`release`](Self::release).
    pub(crate) fn restore(&mut self, agent: AgentId, route: Route) {
        let layout = self.layout();
        for (cell, interval) in route.intervals() {
            self.occupancy.reservations.insert(layout.cell_index(cell), interval, agent.0 as u32);
        }
        if let Some(planes) = self.traffic.planes.get_mut() {
            planes.insert_route(agent, &route);
        }
        self.traffic.insert(agent, route);
    }

    /// Iterates over the traffic agents and their routes, by id.
    pub fn traffic(&self) -> impl ExactSizeIterator<Item = (AgentId, &Route)> + Clone {
        self.traffic.routes.iter().map(|(&id, route)| (id, route))
    }

    pub(crate) fn has_traffic(&self) -> bool {
        !self.traffic.routes.is_empty()
    }
}
