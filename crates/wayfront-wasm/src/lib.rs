//! The compiled part of the npm package. Its only caller is `web/src`, which has the public API.
//!
//! Options arrive as JSON and are deserialized into the library's specs. Routes cross the boundary as arrays of numbers,
//! and the other results as the JSON of the library's reports.

mod distance_field;
mod generate;
mod host;
mod options;
mod packed_route;
mod queries;
mod request;
mod world;
