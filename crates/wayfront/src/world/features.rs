//! The classification of a query by the rules that it uses.

use super::World;
use super::obstacles::gate::Gate;
use crate::model::features::Features;
use crate::model::place::Place;
use crate::model::trip::{Finish, Trip};

impl World {
    /// Returns the rules that `trip` uses here. Every field is named, so that a new one does not compile until it is
    /// classified.
    pub(crate) fn features(&self, trip: &Trip) -> Features {
        let Self {
            terrain,
            handles: _,
            turn_restrictions,
            blizzards,
            patrols,
            gates,
            traffic,
            letters: _,
            obstacle_cell_count: _,
            occupancy: _,
            indexes: _,
        } = self;
        let mut features = Features::from_trip(trip) | turn_restrictions.features(trip.agent.directions());
        features.set(Features::COSTS, terrain.costs().is_some());
        let mut endpoints = trip.starts.iter().map(|start| start.cell).chain(trip.targets().flat_map(Place::cells));
        features.set(
            Features::WATER,
            terrain.water.as_ref().is_some_and(|water| endpoints.any(|cell| water.contains(cell))),
        );
        features.set(Features::BLIZZARDS, blizzards.is_some());
        features.set(Features::PATROLS, !patrols.is_empty());
        features.set(Features::GATES, gates.iter().any(Gate::is_timed));
        features.set(Features::KEYS, gates.iter().any(|gate| gate.key.is_some()));
        features.set(Features::SIGHT, patrols.iter().any(|patrol| patrol.sight.is_some()));
        features.set(Features::TRAFFIC, !traffic.routes.is_empty());
        features.set(Features::STAY, trip.finish_in(self) == Finish::Stay);
        features
    }
}
