//! `wayfront._core`, the compiled part of the Python package. It converts, and leaves all else to the library.
//!
//! The doc comments of its classes and functions are their docstrings, and `python/wayfront/_core.pyi` has their types.
//! Exceptions and plain records are written in Python, beside that file.

mod analysis;
mod arrays;
mod batch;
mod convert;
mod distance_field;
mod errors;
mod files;
mod fleet;
mod generate;
mod handle;
mod outcome;
mod output_file;
mod picture;
mod records;
mod route;
mod search;
mod shared_world;
mod terrain;
mod trip_options;
mod verdict;
mod world;

#[pyo3::pymodule]
mod _core {
    #[pymodule_export]
    use crate::{
        analysis::Analysis,
        distance_field::DistanceField,
        files::{load, parse, read_paths, write_paths},
        fleet::Fleet,
        generate::{roads, valley},
        handle::Handle,
        outcome::{Found, NoRoute, Outcome, Undecided},
        picture::Drawable,
        route::Route,
        world::World,
    };

    #[pymodule_export]
    const VERSION: &str = env!("CARGO_PKG_VERSION");
}
