//! Pictures of worlds, routes and fleets: text, GIF, PNG, SVG and a web page.
//!
//! The feature `draw-vector` has text, SVG and the replay page, and no dependencies. `draw` adds PNG and GIF.
//!
//! ```
//! use wayfront::draw::{Format, Scene};
//! use wayfront::{Planner, Scenario};
//!
//! let maze = Scenario::parse("#####\n#S#E#\n#...#\n#####")?;
//! let trip = maze.trip()?;
//! let outcome = Planner::new().solve(&maze.world, &trip)?;
//!
//! let scene = Scene::new(&maze.world, &maze.kind).trip(&trip, &outcome);
//! assert!(scene.text(false).contains("#└─┘#"));
//! assert!(scene.render(Format::Gif)?.starts_with(b"GIF89a"));
//! # Ok::<(), wayfront::Error>(())
//! ```

// `content` converts a `Scene` to the symbols of `graphics`. `image`, `replay` and `text` are the back ends, and `render`
// selects one.
mod content;
mod graphics;
mod heat_map;
mod image;
mod keys;
mod reachability;
mod render;
mod replay;
mod scene;
mod text;

pub use render::Format;
pub use scene::Scene;
