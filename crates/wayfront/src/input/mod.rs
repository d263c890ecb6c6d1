//! Level 8: readers of maps, scenarios and plans.
//!
//! The `*_spec` modules hold options as users state them, `formats` parses files into those and into maps, and
//! `scenario` combines the two.

mod file;
mod formats;
mod legend;
mod letter_set;
mod map;
mod map_frame;
mod paste_errors;
mod place_resolver;
mod place_spec;
mod road_segment;
pub(crate) mod roads;
mod rule_spec;
mod scenario;
mod source;
mod text;
mod trip_spec;
mod untagged;

pub use file::read_input;
pub use formats::path_format::PathFormat;
pub use formats::plan::read_paths;
pub use formats::route_json::read_route;
#[cfg(feature = "schema")]
pub use formats::schema::scenario_schema;
pub use legend::{Legend, LoadOptions};
pub use map::Kind;
pub use map_frame::MapFrame;
pub use place_spec::{PlaceSpec, StopSpec};
pub use roads::RoadMap;
pub use scenario::Scenario;
pub use trip_spec::{AgentSpec, TripSpec};
