//! The tiles of embedded and external tilesets.

use std::collections::BTreeMap;
use std::path::Path;

use rustc_hash::FxHashMap;

use super::xml::{Element, Properties};
use crate::base::error::Error;
use crate::input::formats::context::MapContext;
use crate::input::legend::{Meaning, check_cost, parse_integer};

/// Removes the four flip and rotation flags from a global tile id.
pub(super) const TILE_ID_MASK: u32 = 0x0fff_ffff;

const WALL_PROPERTIES: [&str; 3] = ["wall", "solid", "collides"];

#[derive(Default)]
pub(super) struct Tilesets {
    /// The tiles that have a class or properties, by global id.
    pub tiles: FxHashMap<u32, Tile>,
    /// The `objectalignment` of each tileset, by its first global id.
    alignments: BTreeMap<u32, String>,
}

pub(super) struct Tile {
    pub class: Option<String>,
    pub properties: Properties,
    pub meaning: Option<Meaning>,
}

impl Tilesets {
    /// Reads the tilesets of `parent`, a map or a template in `directory`.
    pub fn read(parent: Element, directory: &Path, context: &mut MapContext) -> Result<Self, Error> {
        let mut tilesets = Self::default();
        for tileset in parent.find_children("tileset") {
            let first_id = tileset.require_number("firstgid")?;
            match tileset.get_attribute("source") {
                Some(path) => {
                    tileset.read_linked_file(&directory.join(path), context, |root, _| tilesets.add(first_id, root))?
                }
                None => tilesets.add(first_id, tileset)?,
            }
        }
        Ok(tilesets)
    }

    /// Returns the position of a tile object's origin in its rectangle, as fractions of the width and the height.
    pub fn find_anchor(&self, tile_id: u32) -> [f64; 2] {
        let alignment = self.alignments.range(..=tile_id).next_back().map_or("", |(_, alignment)| alignment);
        let alignment = if matches!(alignment, "" | "unspecified") { "bottomleft" } else { alignment };
        let find_fraction = |low: &str, high: &str| match (alignment.contains(low), alignment.contains(high)) {
            (true, _) => 0.0,
            (_, true) => 1.0,
            _ => 0.5,
        };
        [find_fraction("left", "right"), find_fraction("top", "bottom")]
    }

    fn add(&mut self, first_id: u32, tileset: Element) -> Result<(), Error> {
        self.alignments.insert(first_id, tileset.get_attribute("objectalignment").unwrap_or("").to_owned());
        for tile in tileset.find_children("tile") {
            let properties = tile.read_properties();
            let meaning = match properties.get("cost").map(ToString::to_string) {
                _ if has_wall_property(&properties) => Some(Meaning::Wall),
                Some(cost) => {
                    let cost = parse_integer(&cost).ok_or_else(|| Error::new("the tile's `cost` is not an integer"));
                    Some(Meaning::Cost(cost.and_then(check_cost).map_err(|error| tile.point(error))?))
                }
                None => None,
            };
            let id = first_id.saturating_add(tile.require_number("id")?);
            self.tiles.insert(id, Tile { class: tile.get_class().map(str::to_owned), properties, meaning });
        }
        Ok(())
    }
}

pub(super) fn has_wall_property(properties: &Properties) -> bool {
    let is_true = |value: &serde_json::Value| {
        *value == true || *value == 1 || value.as_str().is_some_and(|text| text.eq_ignore_ascii_case("true"))
    };
    properties
        .iter()
        .any(|(name, value)| WALL_PROPERTIES.iter().any(|known| known.eq_ignore_ascii_case(name)) && is_true(value))
}
