//! Passes a file to the reader of its format.

use std::borrow::Cow;

use fearless_simd::Level;

use super::context::MapContext;
use super::detect::{Format, detect_format, is_file_name, is_image};
use super::{movingai_map, number_grid, road_map, text_map};
use crate::base::error::{Error, ErrorKind};
use crate::input::legend::SymbolSyntax;
use crate::input::map::{Map, MapFormat};
use crate::input::source::Source;
use crate::input::text::{quote, split_lines};

/// The content of a file that describes a world.
pub(in crate::input) enum Content<'a> {
    Map(Box<Map>),
    /// The text of a scenario file.
    Scenario(Source<'a>),
}

/// Evaluates `$call` if `$feature` is on, and is otherwise the error that the file `$name` needs it.
macro_rules! call_reader {
    ($feature:literal, $what:literal, $name:expr, $call:expr) => {{
        #[cfg(feature = $feature)]
        let map = $call;
        #[cfg(not(feature = $feature))]
        let map: Result<Box<Map>, Error> =
            Err(Error::new(concat!("this is ", $what, ", which this build does not support"))
                .help(concat!("enable the cargo feature `", $feature, "`"))
                .with_kind(ErrorKind::UnsupportedFormat)
                .in_file($name));
        map
    }};
}

/// Reads the `bytes` of the file called `name`.
#[inline]
pub(in crate::input) fn parse_bytes<'a>(
    bytes: &'a [u8],
    name: Cow<'a, str>,
    context: &mut MapContext,
) -> Result<Content<'a>, Error> {
    if is_image(bytes) {
        let map = call_reader!("image", "an image", &name, super::image::parse(bytes, &name, context))?;
        return context.check_options(map.metadata.format).map(|()| Content::Map(map));
    }
    let source = Source::decode(bytes, name)?;
    Ok(parse_text(&source, &source.text, context)?.map_or(Content::Scenario(source), Content::Map))
}

/// Reads `text`, a slice of `source`, as a map. It returns `None` for a scenario file.
#[inline]
pub(in crate::input) fn parse_text(
    source: &Source,
    text: &str,
    context: &mut MapContext,
) -> Result<Option<Box<Map>>, Error> {
    // No other format is a valid text map, so trying that one first saves it the cost of detection.
    let mut map =
        if context.has_legend() { None } else { text_map::parse_plain(text, Level::new(), context.is_inline) };
    if map.is_none() {
        map = parse_detected_format(source, text, context)?;
    }
    map.iter().try_for_each(|map| context.check_options(map.metadata.format)).map(|()| map)
}

fn parse_detected_format(source: &Source, text: &str, context: &mut MapContext) -> Result<Option<Box<Map>>, Error> {
    let make_error = |what: &str, help: &str| source.with_file_name(Error::new(format!("this is {what}")).help(help));
    let reject = |what: &str, help: &str| Err(make_error(what, help).with_kind(ErrorKind::UnsupportedFormat));
    // An invalid legend is reported by the reader, which knows the syntax of its symbols.
    let map = match detect_format(text, &context.build_symbol_table(SymbolSyntax::Characters).unwrap_or_default()) {
        Format::Scenario => return Ok(None),
        Format::TextMap if is_file_name(text.trim()) => {
            let help = if context.is_inline {
                "write `map_file` in place of `map`"
            } else {
                "use `load` to read a file, or `map_file` in a scenario"
            };
            Err(source
                .point(text.trim(), Error::new(format!("{} is a file name, not a map", quote(text.trim()))).help(help)))
        }
        Format::TextMap => text_map::parse(source, text, context),
        Format::NumberGrid(separator) => number_grid::parse(source, text, separator, context),
        Format::RoadMap => road_map::parse(source, text).map(Map::from_roads),
        Format::MovingAiMap => {
            movingai_map::parse(source, text, context).map(|world| Map::new(world, MapFormat::MovingAi))
        }
        Format::MovingAiScen => {
            Err(make_error("a MovingAI list of trips, not a map", "give the .map first, and this file after it"))
        }
        Format::Paths => {
            Err(make_error("a file of paths, not a map", "give the map first, and this file as its traffic"))
        }
        Format::Json if text.contains("\"LDtk Project JSON\"") || text.contains("\"layerInstances\"") => {
            reject("an LDtk file, which is not supported", "export the level for Tiled, or its IntGrid layer as CSV")
        }
        Format::Json if text.contains("\"tilewidth\"") => {
            reject("a Tiled JSON file, which is not supported", "save the map as .tmx")
        }
        Format::Json => Err(make_error(
            "JSON, not a map",
            "a map in JSON is an array of arrays; give a route or a plan after the map",
        )),
        Format::Yaml if split_lines(text).any(|line| line.starts_with("image:")) => {
            call_reader!("ros", "a ROS map", &source.name, super::ros::parse(source, text, context))
        }
        Format::Yaml => reject("YAML, but not a ROS map", "a ROS map has the key `image`; write a scenario in TOML"),
        Format::Xml if text.split("<map").skip(1).any(|rest| rest.starts_with(char::is_whitespace)) => {
            call_reader!("tiled", "a Tiled map", &source.name, super::tiled::parse(source, text, context))
        }
        Format::Xml => reject("XML, but not a Tiled map", "the root element of a Tiled map is <map>"),
    };
    map.map(Some)
}
