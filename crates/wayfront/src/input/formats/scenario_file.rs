//! Scenario files: a map, its rules and its trips, in TOML. The comments are also the descriptions in the JSON Schema.

use serde::de::Error as _;
use serde::{Deserialize, Deserializer};
use toml::Spanned;

use super::toml_errors::convert_toml_error;
use crate::base::error::{Error, ErrorKind};
use crate::base::limits::MAX_SCENARIO_BYTES;
use crate::input::legend::{Legend, LoadOptions, deserialize_strings};
use crate::input::rule_spec::{GateSpec, JunctionSpec, PatrolSpec, TerrainSpec};
use crate::input::source::Source;
use crate::input::trip_spec::{AgentSpec, TripSpec};
use crate::input::untagged::Untagged;

/// A map, its dynamic obstacles and rules, and the trips to plan on it.
#[derive(Deserialize)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema), schemars(title = "wayfront scenario"))]
#[serde(deny_unknown_fields)]
pub(in crate::input) struct ScenarioFile {
    /// The map: # is wall, . is floor, digits are costs, <>^v are blizzards and letters name cells. Or another format.
    #[cfg_attr(feature = "schema", schemars(with = "Option<String>"))]
    pub map: Option<Spanned<String>>,
    /// The file that holds the map, relative to this one. Set this or `map`.
    pub map_file: Option<String>,
    /// The meaning of the map's symbols.
    #[serde(default)]
    legend: Legend,
    /// The layers of a Tiled map whose tiles are walls, besides those named collision, wall or obstacle.
    #[serde(default, deserialize_with = "deserialize_strings")]
    #[cfg_attr(feature = "schema", schemars(with = "crate::input::legend::Strings"))]
    wall_layer: Vec<String>,
    /// The radius by which the walls grow: in metres on a ROS map, and in pixels on an image.
    inflate: Option<f64>,
    /// The trip to plan. Several make a batch or a fleet.
    #[serde(default)]
    pub trip: TripTables,
    /// The motion model of every trip.
    #[serde(default)]
    pub agent: AgentSpec,
    /// Guards that follow a fixed route.
    #[serde(default)]
    pub patrol: Vec<PatrolSpec>,
    /// Cells that open and close.
    #[serde(default)]
    pub gate: Vec<GateSpec>,
    /// One-way cells and turn restrictions.
    #[serde(default)]
    pub junction: Vec<JunctionSpec>,
    /// Cell costs.
    #[serde(default)]
    pub terrain: Vec<TerrainSpec>,
    /// Other agents, whose paths are known.
    #[serde(default)]
    pub traffic: Vec<TrafficTable>,
}

/// Agents whose paths are known.
#[derive(Deserialize)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema), schemars(rename = "Traffic"))]
#[serde(deny_unknown_fields, expecting = "a [[traffic]] table")]
pub(in crate::input) struct TrafficTable {
    /// The file that holds their plan, relative to this one.
    pub file: String,
}

/// One `[trip]` table, or several `[[trip]]` tables.
#[derive(Default)]
pub(in crate::input) struct TripTables(pub Vec<TripSpec>);

impl<'de> Deserialize<'de> for TripTables {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        match Untagged::deserialize(deserializer)? {
            Untagged::Table(trip) => Ok(Self(vec![trip])),
            Untagged::List(trips) => Ok(Self(trips)),
            _ => Err(D::Error::custom("expected a [trip] table, or several [[trip]] tables")),
        }
    }
}

impl ScenarioFile {
    pub fn get_load_options(&self) -> LoadOptions {
        LoadOptions { legend: self.legend.clone(), wall_layer: self.wall_layer.clone(), inflate: self.inflate }
    }

    pub fn parse(source: &Source) -> Result<Self, Error> {
        if source.text.len() > MAX_SCENARIO_BYTES {
            let help = format!("the limit is {} MiB: move the map to a `map_file`", MAX_SCENARIO_BYTES >> 20);
            let error = Error::new("the scenario file is too large").with_kind(ErrorKind::LimitExceeded);
            return Err(source.with_file_name(error.help(help)));
        }
        toml::from_str(&source.text).map_err(|error| convert_toml_error(source, &error))
    }
}
