//! The reserved routes of other agents.

use std::collections::BTreeMap;
use std::collections::btree_map::Entry;
use std::sync::OnceLock;

use super::occupancy::planes::TrafficPlanes;
use crate::base::tick::Tick;
use crate::model::obstacle::AgentId;
use crate::model::route::Route;
use crate::model::trip::Finish;

#[derive(Clone, Debug, Default)]
pub(super) struct Traffic {
    pub routes: BTreeMap<AgentId, Route>,
    pub next_id: usize,
    /// The multiset of the routes' preperiods, so that the maximum is known after a removal.
    preperiod_counts: BTreeMap<Tick, usize>,
    pub planes: OnceLock<TrafficPlanes>,
}

impl Traffic {
    /// The tick from which no agent moves, appears or leaves.
    pub fn preperiod(&self) -> Tick {
        self.preperiod_counts.last_key_value().map_or(0, |(&tick, _)| tick)
    }

    pub fn insert(&mut self, id: AgentId, mut route: Route) {
        if route.parks {
            route.finish = Finish::Stay;
        }
        *self.preperiod_counts.entry(route.preperiod()).or_default() += 1;
        self.routes.insert(id, route);
        self.next_id = self.next_id.max(id.0 + 1);
    }

    pub fn remove(&mut self, id: AgentId) -> Option<Route> {
        let route = self.routes.remove(&id)?;
        if let Entry::Occupied(mut count) = self.preperiod_counts.entry(route.preperiod()) {
            *count.get_mut() -= 1;
            if *count.get() == 0 {
                count.remove();
            }
        }
        Some(route)
    }

    /// Returns the agent whose id has `low_bits` as its low 32 bits, which is what the reservation table stores.
    pub fn resolve_owner(&self, low_bits: u32) -> AgentId {
        let mut ids = (0..=self.next_id as u64 >> 32).map(|high_bits| (high_bits << 32 | u64::from(low_bits)) as usize);
        AgentId(ids.find(|&id| self.routes.contains_key(&AgentId(id))).unwrap_or_default())
    }
}

impl Route {
    /// The tick from which the route, as traffic, causes no further change.
    pub(super) fn preperiod(&self) -> Tick {
        if self.parks { self.steps.last().map_or(0, |step| step.tick) } else { self.arrival() + 1 }
    }
}
