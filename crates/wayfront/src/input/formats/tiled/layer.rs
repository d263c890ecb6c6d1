//! The layers of a map, and the tiles of a tile layer in every encoding.

use std::io::Read;

use base64::Engine;

use super::tileset::{TILE_ID_MASK, has_wall_property};
use super::xml::Element;
use crate::base::error::Error;
use crate::base::limits::{MAX_TILED_CELLS, check_count, check_size};
use crate::input::text::quote;

const WALL_LAYER_NAMES: [&str; 6] = ["collision", "collisions", "wall", "walls", "obstacle", "obstacles"];

/// A layer or a group, with what it inherits from its enclosing groups.
#[derive(Clone, Copy)]
pub(super) struct Layer<'a> {
    pub element: Element<'a>,
    pub is_wall: bool,
    /// In pixels.
    pub offset: [f64; 2],
}

/// Counts the cells that layers and shapes cover, since a small file can describe a large number of them.
#[derive(Default)]
pub(super) struct CellCounter(usize);

impl CellCounter {
    pub fn add(&mut self, count: usize) -> Result<(), Error> {
        self.0 = self.0.saturating_add(count);
        check_count("cells in all layers and objects", self.0, MAX_TILED_CELLS)
    }
}

/// Lists the layers of `map` from the bottom up, each group before its members.
pub(super) fn list_layers<'a>(map: Element<'a>, wall_layer_names: &[String]) -> Result<Vec<Layer<'a>>, Error> {
    let (mut layers, mut stack) = (Vec::new(), vec![Layer { element: map, is_wall: false, offset: [0.0; 2] }]);
    while let Some(parent) = stack.pop() {
        for element in
            parent.element.children().rev().filter(|child| matches!(child.tag(), "layer" | "objectgroup" | "group"))
        {
            let mut layer = Layer { element, ..parent };
            let mut names = WALL_LAYER_NAMES.into_iter().chain(wall_layer_names.iter().map(String::as_str));
            layer.is_wall |= names.any(|name| layer.has_name(name)) || has_wall_property(&element.read_properties());
            layer.offset[0] += element.parse_number("offsetx")?.unwrap_or(0.0);
            layer.offset[1] += element.parse_number("offsety")?.unwrap_or(0.0);
            stack.push(layer);
        }
        layers.push(parent);
    }
    Ok(layers.split_off(1))
}

impl<'a> Layer<'a> {
    pub fn name(&self) -> &'a str {
        self.element.get_attribute("name").unwrap_or("")
    }

    pub fn has_name(&self, name: &str) -> bool {
        self.name().trim().to_lowercase() == name.trim().to_lowercase()
    }

    /// Calls `visit` with the position and the global id of each tile. The layer's offset is rounded to whole tiles.
    pub fn visit_tiles(
        &self,
        tile_size: [f64; 2],
        counter: &mut CellCounter,
        mut visit: impl FnMut([i64; 2], u32),
    ) -> Result<(), Error> {
        let shift = [0, 1].map(|axis| i64::from((self.offset[axis] / tile_size[axis]).round() as i32));
        for data in self.element.find_children("data") {
            // An infinite map divides its data into chunks, and an empty layer of one has none.
            let is_finite = data.find_children("chunk").next().is_none()
                && (data.children().next().is_some() || !data.text().trim().is_empty());
            let blocks = data
                .find_children("chunk")
                .map(|chunk| (chunk, chunk))
                .chain(is_finite.then_some((self.element, data)));
            for (block, content) in blocks {
                let [x, y] = [block.parse_number::<i32>("x")?, block.parse_number("y")?]
                    .map(|position| i64::from(position.unwrap_or(0)));
                let (width, height) = (block.require_number("width")?, block.require_number("height")?);
                check_size(width, height)
                    .and_then(|()| counter.add((width * height) as usize))
                    .map_err(|error| block.point(error))?;
                let ids =
                    decode_tiles(data, content, (width * height) as usize).map_err(|error| content.point(error))?;
                for (row_index, row) in (y + shift[1]..).zip(ids.chunks(width as usize)) {
                    let tiles = (x + shift[0]..).zip(row.iter().map(|id| id & TILE_ID_MASK));
                    tiles.filter(|&(_, id)| id != 0).for_each(|(column, id)| visit([column, row_index], id));
                }
            }
        }
        Ok(())
    }
}

/// Decodes the `count` tile ids of `content`, in the encoding that `data` states.
fn decode_tiles(data: Element, content: Element, count: usize) -> Result<Vec<u32>, Error> {
    let parse_id =
        |text: &str| text.trim().parse().map_err(|_| Error::new(format!("{} is not a tile id", quote(text.trim()))));
    let ids: Vec<u32> = match data.get_attribute("encoding") {
        None => content
            .find_children("tile")
            .map(|tile| parse_id(tile.get_attribute("gid").unwrap_or("0")))
            .collect::<Result<_, _>>()?,
        Some("csv") => {
            content.text().trim_end().split_terminator(',').take(count + 1).map(parse_id).collect::<Result<_, _>>()?
        }
        Some("base64") => {
            let bytes =
                decode_base64(content.text(), data.get_attribute("compression").unwrap_or(""), 4 * (count as u64 + 1))
                    .map_err(|error| Error::new(format!("cannot decode the layer's data: {error}")))?;
            bytes.as_chunks().0.iter().copied().map(u32::from_le_bytes).collect()
        }
        Some(other) => return Err(Error::unknown_word("a layer encoding", other, &["csv", "base64"])),
    };
    if ids.len() != count {
        let found = if ids.len() > count { "more".to_owned() } else { ids.len().to_string() };
        return Err(Error::new(format!("expected {count} tiles in the layer's data, but found {found}")));
    }
    Ok(ids)
}

/// Decodes and decompresses at most `max_length` bytes.
fn decode_base64(text: &str, compression: &str, max_length: u64) -> Result<Vec<u8>, Box<dyn std::error::Error>> {
    let compressed = base64::prelude::BASE64_STANDARD.decode(text.split_ascii_whitespace().collect::<String>())?;
    let reader: Box<dyn Read> = match compression {
        "" => Box::new(&compressed[..]),
        "zlib" => Box::new(flate2::read::ZlibDecoder::new(&compressed[..])),
        "gzip" => Box::new(flate2::read::GzDecoder::new(&compressed[..])),
        "zstd" => Box::new(ruzstd::decoding::StreamingDecoder::new(&compressed[..])?),
        other => return Err(format!("unknown compression {}", quote(other)).into()),
    };
    let mut bytes = Vec::new();
    reader.take(max_length).read_to_end(&mut bytes)?;
    Ok(bytes)
}
