//! One reader for each file format.

mod cell_buffer;
mod char_grid;
pub(super) mod context;
mod detect;
#[cfg(feature = "image")]
mod image;
#[cfg(feature = "image")]
mod inflation;
pub(super) mod map_reader;
mod movingai_map;
pub(super) mod movingai_scen;
mod number_grid;
pub(super) mod path_format;
mod path_reader;
pub(super) mod plan;
mod road_map;
#[cfg(feature = "ros")]
mod ros;
pub(super) mod route_json;
pub(super) mod scenario_file;
#[cfg(feature = "schema")]
pub(super) mod schema;
mod text_layout;
mod text_map;
#[cfg(feature = "tiled")]
mod tiled;
pub(super) mod toml_errors;
