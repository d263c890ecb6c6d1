//! ROS `map_server` maps: a YAML file that names an occupancy image.

use serde::Deserialize;
use serde_json::Value;

use super::context::MapContext;
use super::image::{GrayImage, UNKNOWN_LEVEL};
use super::toml_errors::convert_serde_message;
use crate::base::error::Error;
use crate::input::map::{Map, MapFormat};
use crate::input::map_frame::MapFrame;
use crate::input::source::Source;
use crate::input::text::split_lines;

/// `occupied_thresh` is not read: a cell that is not free is a wall, whether it is occupied or unknown.
#[derive(Deserialize)]
struct RosFile {
    image: String,
    resolution: f64,
    origin: [f64; 3],
    free_thresh: f64,
    /// A number or a boolean.
    #[serde(default)]
    negate: Value,
    #[serde(default)]
    mode: Mode,
}

#[derive(Clone, Copy, Default, Deserialize)]
#[serde(rename_all = "lowercase")]
enum Mode {
    /// Black is occupancy 1, and white 0. The two modes differ only in cells that are not free.
    #[default]
    #[serde(alias = "scale")]
    Trinary,
    /// The level is the occupancy in percent.
    Raw,
}

pub(super) fn parse(source: &Source, text: &str, context: &mut MapContext) -> Result<Box<Map>, Error> {
    let file: RosFile = serde_saphyr::from_str(text).map_err(|error| {
        let message = error.without_snippet().to_string();
        source.with_file_name(convert_serde_message(&message).with_prefix("invalid ROS map").with_source(error))
    })?;
    let point_at_key = |key: &str, error: Error| match split_lines(text).find(|line| line.starts_with(key)) {
        Some(line) => source.point(line, error),
        None => source.with_file_name(error),
    };
    let require = |key: &str, is_valid: bool, expected: &str| {
        if is_valid {
            Ok(())
        } else {
            Err(point_at_key(key, Error::new(format!("invalid `{key}`: expected {expected}"))))
        }
    };
    let is_negated = file.negate == true || file.negate.as_f64() == Some(1.0);
    require(
        "negate",
        is_negated || file.negate.is_null() || file.negate == false || file.negate.as_f64() == Some(0.0),
        "0 or 1",
    )?;
    require("resolution", file.resolution > 0.0 && file.resolution.is_finite(), "a positive number of metres")?;
    require("origin", file.origin.iter().all(|value| value.is_finite()), "[x, y, yaw]")?;
    require("free_thresh", (0.0..=1.0).contains(&file.free_thresh), "a number from 0 to 1")?;

    // ROS averages the color channels with equal weights.
    let image =
        context.read_file(&context.directory.join(&file.image)).and_then(|bytes| GrayImage::decode(&bytes, [1; 3]));
    let is_floor = |level: u8| {
        let occupancy = match file.mode {
            Mode::Trinary => f64::from(if is_negated { level } else { 255 - level }) / 255.0,
            Mode::Raw => f64::from(level) / 100.0,
        };
        occupancy < file.free_thresh && level != UNKNOWN_LEVEL
    };
    let world = image.map_err(|error| point_at_key("image", error))?.build_world(is_floor, file.resolution, context)?;
    let frame =
        MapFrame { resolution: file.resolution, origin: file.origin, width: world.width(), height: world.height() };
    let mut map = Map::new(world, MapFormat::Ros);
    map.metadata.frame = Some(frame);
    Ok(map)
}
