//! The result of reading a map in any format.

use std::collections::BTreeMap;

use super::letter_set::LetterSet;
use super::map_frame::MapFrame;
use super::roads::RoadMap;
use super::trip_spec::TripSpec;
use crate::grid::cell::Cell;
use crate::world::World;

/// The type of puzzle that a file holds, which selects the terms and pictures that suit it.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
#[cfg_attr(feature = "snapshot", derive(serde::Serialize, serde::Deserialize))]
pub enum Kind {
    /// A text map with blizzards.
    Valley,
    /// Any other map of walls and floor.
    Grid,
    /// A car maze.
    Roads(RoadMap),
}

/// Where a map came from, which decides its default start and goal, and the help of errors.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[cfg_attr(not(all(feature = "ros", feature = "tiled")), allow(dead_code))]
#[cfg_attr(feature = "snapshot", derive(serde::Serialize, serde::Deserialize))]
pub(super) enum MapFormat {
    Text,
    Numbers,
    Roads,
    MovingAi,
    Image,
    Ros,
    Tiled,
    /// The world was built from an array of numbers in code.
    Array,
    /// The world was built in code.
    #[default]
    Code,
}

/// What a map's file states besides its [`World`].
#[derive(Clone, Debug, Default)]
#[cfg_attr(feature = "snapshot", derive(serde::Serialize, serde::Deserialize))]
pub(super) struct MapMetadata {
    pub format: MapFormat,
    /// The options of every trip that does not set them.
    pub trip_defaults: TripSpec,
    /// The letters that may be walls or blizzards, and so must be referred to or declared.
    pub ambiguous_letters: LetterSet,
    /// The letters that the file's rules and trips refer to.
    pub referenced_letters: LetterSet,
    /// The letters that are keys or patrol corners.
    pub waypoint_letters: LetterSet,
    /// The cells of the named objects of a Tiled map.
    pub named_places: BTreeMap<String, Vec<Cell>>,
    pub frame: Option<MapFrame>,
}

pub(super) struct Map {
    pub world: World,
    pub kind: Kind,
    pub metadata: MapMetadata,
}

impl Map {
    /// The map is boxed because it is large, and is returned through several functions.
    #[inline]
    pub fn new(world: World, format: MapFormat) -> Box<Self> {
        Box::new(Self { world, kind: Kind::Grid, metadata: MapMetadata { format, ..MapMetadata::default() } })
    }

    pub fn from_roads(roads: RoadMap) -> Box<Self> {
        let mut map = Self::new(roads.build_world(), MapFormat::Roads);
        (map.kind, map.metadata.trip_defaults.agent.wait) = (Kind::Roads(roads), Some(false));
        map
    }
}
