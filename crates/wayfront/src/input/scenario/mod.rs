//! A world and its trips, from a file of any format.

mod endpoints;
mod load;
mod trips;

use std::path::PathBuf;

use super::file::{FILE_READER, FileReader};
use super::formats::movingai_scen::ScenFile;
use super::formats::toml_errors::KeyLocator;
use super::map::{Kind, Map, MapFormat, MapMetadata};
use super::map_frame::MapFrame;
use super::rule_spec::RuleSpec;
use super::source::Source;
use super::trip_spec::TripSpec;
use crate::base::error::Error;
use crate::model::obstacle::{AgentId, Handle};
use crate::world::World;

/// What a file describes: a world, and the trips to plan in it. The file's content determines its format.
///
/// ```
/// use wayfront::{Planner, Scenario};
///
/// let scenario = Scenario::parse("map = 'S...E'\n[[gate]]\nat = [2, 0]\nopens = 10")?;
/// let route = Planner::new().solve(&scenario.world, &scenario.trip()?)?.found().unwrap();
/// assert_eq!(route.arrival(), 12);
/// # Ok::<(), wayfront::Error>(())
/// ```
#[derive(Clone, Debug)]
#[cfg_attr(feature = "snapshot", derive(serde::Serialize, serde::Deserialize))]
pub struct Scenario {
    /// The map, with its dynamic obstacles and turn restrictions.
    pub world: World,
    /// The type of puzzle.
    pub kind: Kind,
    metadata: MapMetadata,
    trips: TripList,
    /// The path of the file that holds the map, if there is one.
    map_name: Option<String>,
    files: Vec<PathBuf>,
    /// A traffic agent from a file that moves diagonally, and the error for a trip that does not allow that.
    diagonal_traffic: Option<(AgentId, Error)>,
}

/// The trips that a file lists. Each is resolved on request, so an invalid one fails alone.
#[derive(Clone, Debug)]
#[cfg_attr(feature = "snapshot", derive(serde::Serialize, serde::Deserialize))]
enum TripList {
    /// The only trip is the map's default.
    None,
    Tables {
        specs: Vec<TripSpec>,
        source: Source<'static>,
        #[cfg_attr(feature = "snapshot", serde(skip))]
        locator: KeyLocator,
    },
    Scen(ScenFile),
}

impl Scenario {
    #[inline]
    fn from_map(Map { world, kind, metadata }: Map) -> Self {
        Self { world, kind, metadata, trips: TripList::None, map_name: None, files: Vec::new(), diagonal_traffic: None }
    }

    /// The conversion between cells and metres, if this is a ROS map.
    pub fn frame(&self) -> Option<&MapFrame> {
        self.metadata.frame.as_ref()
    }

    /// As `From<World>`, for a world whose walls come from an array. Errors then suggest that it may be inverted.
    #[doc(hidden)]
    pub fn from_array(world: World) -> Self {
        Self::from_map(*Map::new(world, MapFormat::Array))
    }

    /// Adds a patrol, gate or junction as a scenario file states it, and returns its handle.
    #[doc(hidden)]
    pub fn insert_rule(&mut self, rule: &RuleSpec) -> Result<Handle, Error> {
        rule.insert_into(&mut self.world, &self.kind, &mut self.metadata)
    }

    /// Makes the process read every file through `read`. Only the first call has an effect.
    #[doc(hidden)]
    pub fn set_file_reader(read: FileReader) {
        FILE_READER.get_or_init(|| read);
    }
}

/// A world built in code. It states no trip, so [`trip_with`](Scenario::trip_with) needs a start and a goal.
impl From<World> for Scenario {
    fn from(world: World) -> Self {
        Self::from_map(*Map::new(world, MapFormat::Code))
    }
}
