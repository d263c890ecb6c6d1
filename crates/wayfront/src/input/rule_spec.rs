//! Patrols, gates, junctions and terrain as files state them. The comments are also the descriptions in the JSON Schema.

use serde::Deserialize;

use super::letter_set::LetterSet;
use super::map::{Kind, Map, MapMetadata};
use super::place_resolver::PlaceResolver;
use super::place_spec::{PlaceOr, PlaceSpec, StopSpec};
use crate::base::error::{Error, KeyPath, try_map_list};
use crate::base::tick::Tick;
use crate::grid::direction::Direction;
use crate::model::obstacle::Handle;
use crate::model::place::Place;
use crate::world::World;
use crate::world::obstacles::gate::Gate;
use crate::world::obstacles::patrol::{Patrol, Repeat};
use crate::world::turn_restrictions::Junction;

/// In degrees.
const DEFAULT_SIGHT_ANGLE: f64 = 90.0;

/// A guard that moves straight from corner to corner, one cell per tick.
#[derive(Deserialize)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema), schemars(rename = "Patrol"))]
#[serde(deny_unknown_fields, expecting = "a [[patrol]] table")]
pub(super) struct PatrolSpec {
    /// Its name in messages and pictures.
    name: Option<String>,
    /// Its corners, one cell each, joined by straight lines over floor. It is on the first at tick 0.
    route: Vec<PlaceOr<CornerSpec>>,
    /// What it does after its last corner. By default, "loop".
    repeat: Option<Repeat>,
    /// At tick t it is where it would be at t + offset.
    #[serde(default)]
    offset: i64,
    /// It also occupies every cell that it sees within this Euclidean distance.
    sight_range: Option<f64>,
    /// The width of its field of view, from 0 to 360 degrees. By default, 90.
    sight_angle: Option<f64>,
}

/// A corner of a patrol's route.
#[derive(Deserialize)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema), schemars(rename = "Corner"))]
#[serde(deny_unknown_fields)]
pub(super) struct CornerSpec {
    /// Its cell.
    at: PlaceSpec,
    /// The ticks for which the patrol stands there. By default, 0.
    #[serde(default)]
    dwell: Tick,
    /// The direction that the patrol faces there. By default, that of its last move.
    facing: Option<Direction>,
}

impl From<PlaceSpec> for CornerSpec {
    fn from(at: PlaceSpec) -> Self {
        Self { at, dwell: 0, facing: None }
    }
}

/// Cells that are open only when every condition allows it.
#[derive(Deserialize)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema), schemars(rename = "Gate"))]
#[serde(deny_unknown_fields, expecting = "a [[gate]] table")]
pub(super) struct GateSpec {
    /// Its name in messages and pictures.
    name: Option<String>,
    /// The cells that it closes.
    at: PlaceSpec,
    /// One character per tick, repeated from tick 0: # is closed and . is open.
    #[cfg_attr(feature = "schema", schemars(regex(pattern = "^[#.]+$")))]
    pattern: Option<String>,
    /// It is closed before this tick.
    opens: Option<Tick>,
    /// It is closed from this tick on.
    closes: Option<Tick>,
    /// It is closed in these ranges of ticks, both ends included.
    #[serde(default)]
    #[cfg_attr(feature = "schema", schemars(with = "Vec<[Tick; 2]>"))]
    closed: Vec<Vec<Tick>>,
    /// An agent can enter it only after it has been on a cell of this place.
    key: Option<PlaceSpec>,
}

/// A turn restriction. Every restriction that applies must allow a move.
#[derive(Deserialize)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema), schemars(rename = "Junction"))]
#[serde(deny_unknown_fields, expecting = "a [[junction]] table")]
pub(super) struct JunctionSpec {
    /// The cells to which it applies.
    at: PlaceSpec,
    /// It applies only to an agent with this heading.
    arriving: Option<Direction>,
    /// The directions in which the cells may be left.
    exits: Vec<Direction>,
}

/// The cost of cells, which multiplies the duration of a move into them.
#[derive(Deserialize)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema), schemars(rename = "Terrain"))]
#[serde(deny_unknown_fields, expecting = "a [[terrain]] table")]
pub(super) struct TerrainSpec {
    /// The cells.
    at: PlaceSpec,
    /// From 1 to 65,535. It replaces any earlier cost.
    cost: u32,
}

/// The rules of one file.
#[derive(Default)]
pub(super) struct RuleSpecs {
    pub patrols: Vec<PatrolSpec>,
    pub gates: Vec<GateSpec>,
    pub junctions: Vec<JunctionSpec>,
    pub terrain: Vec<TerrainSpec>,
}

impl RuleSpecs {
    /// Adds the rules to the world of `map`. The key path of an error begins with the table and its index.
    pub fn add_to(&self, map: &mut Map) -> Result<(), Error> {
        let others = self
            .gates
            .iter()
            .map(|gate| &gate.at)
            .chain(self.junctions.iter().map(|junction| &junction.at))
            .chain(self.terrain.iter().map(|terrain| &terrain.at));
        let keys = self.gates.iter().map(GateSpec::list_key_letters);
        map.metadata.waypoint_letters |= self.patrols.iter().map(PatrolSpec::list_letters).chain(keys).collect();
        map.metadata.referenced_letters |=
            map.metadata.waypoint_letters | others.map(PlaceSpec::list_letters).collect();

        let mut resolver = PlaceResolver::new(&map.world, &map.kind, &map.metadata);
        let patrols = try_map_list(&self.patrols, |spec| spec.resolve(&mut resolver)).under_key("patrol")?;
        let gates = try_map_list(&self.gates, |spec| spec.resolve(&mut resolver)).under_key("gate")?;
        let junctions = try_map_list(&self.junctions, |spec| spec.resolve(&mut resolver)).under_key("junction")?;
        let terrain =
            try_map_list(&self.terrain, |spec| resolver.resolve_place("the terrain", &spec.at).under_key("at"))
                .under_key("terrain")?;

        let world = &mut map.world;
        try_map_list(terrain.iter().zip(&self.terrain), |(place, spec)| {
            place.cells().try_for_each(|cell| world.set_cost(cell, spec.cost)).under_key("cost")
        })
        .under_key("terrain")?;
        try_map_list(patrols, |patrol| world.add_patrol(patrol).under_key("route")).under_key("patrol")?;
        try_map_list(gates, |gate| world.add_gate(gate).under_key("at")).under_key("gate")?;
        try_map_list(junctions, |junction| world.add_junction(junction)).under_key("junction").map(drop)
    }
}

/// One rule for an existing world. It deserializes from a table whose only key is `patrol`, `gate` or `junction`.
#[derive(Deserialize)]
#[serde(transparent)]
pub struct RuleSpec(RuleVariant);

#[derive(Deserialize)]
#[serde(rename_all = "lowercase")]
enum RuleVariant {
    Patrol(PatrolSpec),
    Gate(GateSpec),
    Junction(JunctionSpec),
}

impl RuleSpec {
    pub(super) fn insert_into(
        &self,
        world: &mut World,
        kind: &Kind,
        metadata: &mut MapMetadata,
    ) -> Result<Handle, Error> {
        let mut resolver = PlaceResolver::new(world, kind, metadata);
        let (handle, waypoint_letters, other_letters) = match &self.0 {
            RuleVariant::Patrol(spec) => {
                let patrol = spec.resolve(&mut resolver)?;
                (world.add_patrol(patrol)?, spec.list_letters(), LetterSet::default())
            }
            RuleVariant::Gate(spec) => {
                let gate = spec.resolve(&mut resolver)?;
                (world.add_gate(gate)?, spec.list_key_letters(), spec.at.list_letters())
            }
            RuleVariant::Junction(spec) => {
                let junction = spec.resolve(&mut resolver)?;
                (world.add_junction(junction)?, LetterSet::default(), spec.at.list_letters())
            }
        };
        metadata.waypoint_letters |= waypoint_letters;
        metadata.referenced_letters |= waypoint_letters | other_letters;
        Ok(handle)
    }
}

impl PatrolSpec {
    fn list_letters(&self) -> LetterSet {
        self.route.iter().map(|PlaceOr(corner)| corner.at.list_letters()).collect()
    }

    fn resolve(&self, resolver: &mut PlaceResolver) -> Result<Patrol, Error> {
        let mut patrol = Patrol::default().repeat(self.repeat.unwrap_or_default()).offset(self.offset);
        for (index, PlaceOr(corner)) in self.route.iter().enumerate() {
            let stop = resolver.resolve_stop("the patrol's corner", &StopSpec::new(corner.at.clone(), corner.dwell));
            patrol =
                stop.and_then(|stop| patrol.corner_at(&stop.place, stop.dwell)).under_key(index).under_key("route")?;
            patrol = corner.facing.into_iter().fold(patrol, Patrol::facing);
        }
        match (self.sight_range, self.sight_angle) {
            (Some(range), angle) => patrol = patrol.sight(range, angle.unwrap_or(DEFAULT_SIGHT_ANGLE)),
            (None, Some(_)) => {
                return Err(Error::new("`sight_angle` has no effect without `sight_range`").under_key("sight_angle"));
            }
            (None, None) => {}
        }
        Ok(self.name.iter().fold(patrol, Patrol::named))
    }
}

impl GateSpec {
    fn list_key_letters(&self) -> LetterSet {
        self.key.iter().map(PlaceSpec::list_letters).collect()
    }

    fn resolve(&self, resolver: &mut PlaceResolver) -> Result<Gate, Error> {
        let mut gate = Gate::at(resolver.resolve_place("the gate", &self.at).under_key("at")?);
        // Each condition is also validated alone, so that an error points at its key.
        let create_probe = || Gate::at(Place::default());
        if let Some(pattern) = &self.pattern {
            create_probe().pattern(pattern).validate().under_key("pattern")?;
            gate = gate.pattern(pattern);
        }
        let ranges = try_map_list(&self.closed, |range| match range[..] {
            [first, last] => create_probe().closed(first, last).validate().map(|()| (first, last)),
            _ => Err(Error::new("a range is two ticks").help("write the first and the last, such as [40, 49]")),
        });
        gate = ranges.under_key("closed")?.into_iter().fold(gate, |gate, (first, last)| gate.closed(first, last));
        if let Some(key) = &self.key {
            gate = gate.key(resolver.resolve_place("the key", key).under_key("key")?);
        }
        gate = self.opens.into_iter().fold(gate, Gate::opens);
        gate = self.closes.into_iter().fold(gate, Gate::closes);
        Ok(self.name.iter().fold(gate, Gate::named))
    }
}

impl JunctionSpec {
    fn resolve(&self, resolver: &mut PlaceResolver) -> Result<Junction, Error> {
        let place = resolver.resolve_place("the junction", &self.at).under_key("at")?;
        Ok(self.arriving.into_iter().fold(Junction::new(place, &self.exits), Junction::arriving))
    }
}
