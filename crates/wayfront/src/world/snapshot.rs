//! Serialization of a whole world, for the Python package's pickles.
//!
//! The layout follows the private fields, so only the same version can read it, and it is not validated. Both directions
//! name every field of [`World`], so a new one does not compile until it is stored or declared as derived.

use serde::{Deserialize, Deserializer, Serialize, Serializer};

use super::World;
use super::indexes::Indexes;
use super::obstacles::blizzard::Blizzards;
use super::occupancy::table::OccupancyTable;
use super::terrain::Terrain;
use super::traffic::Traffic;
use crate::grid::bit_grid::BitGrid;
use crate::model::obstacle::AgentId;
use crate::model::route::Route;

impl Serialize for World {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        let Self {
            terrain,
            letters,
            turn_restrictions,
            handles,
            blizzards,
            patrols,
            gates,
            obstacle_cell_count,
            traffic,
            occupancy: _,
            indexes: _,
        } = self;
        let blizzard_planes = blizzards.as_ref().map(|blizzards| &blizzards.planes);
        let rules = (letters, turn_restrictions, handles, patrols, gates, obstacle_cell_count);
        (terrain, blizzard_planes, Vec::from_iter(self.traffic()), traffic.next_id, rules).serialize(serializer)
    }
}

impl<'de> Deserialize<'de> for World {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        type Snapshot<Rules> = (Terrain, Option<[BitGrid; 4]>, Vec<(AgentId, Route)>, usize, Rules);
        let (terrain, blizzard_planes, routes, next_id, rules) = Snapshot::deserialize(deserializer)?;
        let (letters, turn_restrictions, handles, patrols, gates, obstacle_cell_count) = rules;
        let mut world = Self {
            occupancy: OccupancyTable::new(terrain.land.layout.cell_count()),
            indexes: Indexes::default(),
            traffic: Traffic::default(),
            blizzards: blizzard_planes.map(Blizzards::new),
            terrain,
            letters,
            turn_restrictions,
            handles,
            patrols,
            gates,
            obstacle_cell_count,
        };
        world.rebuild_schedules();
        routes.into_iter().for_each(|(agent, route)| world.restore(agent, route));
        world.traffic.next_id = next_id;
        Ok(world)
    }
}
