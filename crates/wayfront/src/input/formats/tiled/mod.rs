//! Orthogonal Tiled maps (`.tmx`): tiles become walls and costs, and objects become the trip, gates and patrols.
//!
//! This reads the XML tree rather than using the `tiled` crate, which lacks the XML layer encoding, panics on a layer
//! with too few tiles, decompresses without a limit, and reports no positions.

mod grid;
mod layer;
mod object;
mod rules;
mod shape;
mod tileset;
mod xml;

use std::num::NonZeroU32;

use grid::TileGrid;
use layer::{CellCounter, Layer, list_layers};
use object::{Class, Object, list_objects};
use shape::{ShapeKind, locate_tile};
use tileset::Tilesets;
use xml::{Element, parse_xml};

use super::cell_buffer::CellCode;
use super::context::MapContext;
use crate::base::error::{Error, ErrorKind};
use crate::input::legend::{Meaning, Symbol, SymbolSyntax};
use crate::input::map::{Map, MapFormat};
use crate::input::source::Source;
use crate::input::text::quote;

/// The most layer names that an error lists.
const MAX_LISTED_LAYERS: usize = 32;

pub(super) fn parse(source: &Source, text: &str, context: &mut MapContext) -> Result<Box<Map>, Error> {
    parse_xml(source, text, |root| read_map(root, context))
}

fn read_map(root: Element, context: &mut MapContext) -> Result<Box<Map>, Error> {
    let orientation = root.get_attribute("orientation").unwrap_or("orthogonal");
    if orientation != "orthogonal" {
        let error =
            Error::new(format!("the map's orientation is {}, but only `orthogonal` is supported", quote(orientation)));
        return Err(root.point(error.with_kind(ErrorKind::UnsupportedFormat)));
    }
    let tile_size = [root.require_number::<NonZeroU32>("tilewidth")?, root.require_number("tileheight")?]
        .map(|side| f64::from(side.get()));
    let table = context.build_symbol_table(SymbolSyntax::Numbers)?;
    let layers = list_layers(root, context.get_wall_layers())?;
    let tilesets = Tilesets::read(root, context.directory, context)?;
    let objects = list_objects(&layers, &tilesets, tile_size, context)?;
    let (walls, others): (Vec<&Object>, _) = objects.iter().partition(|object| object.class == Class::Wall);
    let has_other_walls = table.has_wall()
        || !walls.is_empty()
        || tilesets.tiles.values().any(|tile| tile.meaning == Some(Meaning::Wall));
    check_wall_layers(&layers, context.get_wall_layers(), has_other_walls).map_err(|error| root.point(error))?;

    let grid = measure_grid(root, &layers, &objects, tile_size)?;
    let (mut cells, mut counter) = (grid.create_cells().map_err(|error| root.point(error))?, CellCounter::default());
    // A wall in any layer is final. Among costs, the highest layer wins.
    let mut set_tile = |tile, code: CellCode| {
        let cell = grid.to_cell(tile);
        if cells.layout().contains(cell) && !cells.is_wall(cell) {
            cells.set(cell, code);
        }
    };
    for layer in &layers {
        layer.visit_tiles(tile_size, &mut counter, |tile, id| {
            let meaning = table.get(Symbol::Number(id.into())).or(layer.is_wall.then_some(Meaning::Wall));
            meaning
                .or_else(|| tilesets.tiles.get(&id)?.meaning)
                .into_iter()
                .for_each(|meaning| set_tile(tile, meaning.into()));
        })?;
    }
    for wall in walls {
        let tiles = wall.shape.list_tiles(&mut counter).map_err(|error| wall.element.point(error))?;
        tiles.into_iter().for_each(|tile| set_tile(tile, CellCode::WALL));
    }
    let mut map = Map::new(cells.build_world(), MapFormat::Tiled);
    rules::add_objects(&others, &grid, &mut counter, &mut map).map(|()| map)
}

/// Checks that each of `names` is a layer, and that the map has a source of walls.
fn check_wall_layers(layers: &[Layer], names: &[String], has_other_walls: bool) -> Result<(), Error> {
    let cause = match names.iter().find(|name| !layers.iter().any(|layer| layer.has_name(name))) {
        Some(name) => format!("the map has no layer {}", quote(name)),
        None if has_other_walls || layers.iter().any(|layer| layer.is_wall) => return Ok(()),
        None => "the map has no wall layer, and no tile with a `wall`, `solid` or `collides` property".to_owned(),
    };
    let names: Vec<String> = layers.iter().take(MAX_LISTED_LAYERS).map(|layer| quote(layer.name())).collect();
    Err(Error::new(cause).help(format!("pass --wall-layer or set `wall_layer`; the layers are: {}", names.join(", "))))
}

/// Returns the stated size of a finite map, or the bounding box of the tiles and objects of an infinite one.
fn measure_grid(root: Element, layers: &[Layer], objects: &[Object], tile_size: [f64; 2]) -> Result<TileGrid, Error> {
    if root.get_attribute("infinite") != Some("1") {
        let size: [u32; 2] = [root.require_number("width")?, root.require_number("height")?];
        return Ok(TileGrid { min: [0; 2], max: size.map(|side| i64::from(side) - 1) });
    }
    let (mut grid, mut counter) = (TileGrid::EMPTY, CellCounter::default());
    layers.iter().try_for_each(|layer| layer.visit_tiles(tile_size, &mut counter, |tile, _| grid.extend_to(tile)))?;
    for object in objects {
        let tiles = match (object.class, object.shape.kind) {
            (Class::Patrol, ShapeKind::Polygon) => object.shape.vertices.iter().copied().map(locate_tile).collect(),
            _ => object.shape.list_tiles(&mut counter).map_err(|error| object.element.point(error))?,
        };
        tiles.into_iter().for_each(|tile| grid.extend_to(tile));
    }
    Ok(grid)
}
