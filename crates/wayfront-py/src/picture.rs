//! The base class that draws worlds and results.

use std::path::PathBuf;
use std::sync::Arc;

use pyo3::prelude::*;
use wayfront::draw::{Format, Scene};
use wayfront::{Scenario, Tick};

use crate::convert::{extract_integer, parse_keyword};
use crate::errors::to_input_error;
use crate::output_file::write_file;
use crate::records;

/// A world or a result. A notebook shows it as its picture.
#[pyclass(module = "wayfront", frozen, subclass)]
pub struct Drawable(pub Arc<dyn Subject>);

/// The content that a subclass of `Drawable` draws.
pub trait Subject: Send + Sync {
    /// Returns the scenario to draw.
    fn get_scenario(&self) -> PyResult<Arc<Scenario>>;

    /// Returns whether it is a world rather than a result.
    fn is_world(&self) -> bool {
        false
    }

    /// Adds the result to the `scene` of that scenario.
    fn add_to<'a>(&'a self, scene: Scene<'a>) -> Scene<'a> {
        scene
    }
}

/// The keyword arguments of `draw` and `save`.
#[derive(Default)]
struct PictureOptions {
    tick: Option<Tick>,
    until: Option<Tick>,
    scale: Option<u32>,
    ruler: bool,
}

fn render_picture(drawable: &Bound<'_, Drawable>, format: Format, options: PictureOptions) -> PyResult<Vec<u8>> {
    let subject = &drawable.get().0;
    let scenario = subject.get_scenario()?;
    drawable.py().detach(|| {
        // A world with traffic is drawn as a fleet.
        let is_puzzle = subject.is_world() && scenario.states_trip() && scenario.world.traffic().next().is_none();
        let trip = is_puzzle.then(|| scenario.trip().ok()).flatten();
        let scene = trip.iter().fold(Scene::new(&scenario.world, &scenario.kind), Scene::unsolved_trip);
        let scene = subject.add_to(scene).ruler(options.ruler);
        let scene = options.tick.into_iter().fold(scene, Scene::at);
        let scene = options.until.into_iter().fold(scene, Scene::until);
        options.scale.into_iter().fold(scene, Scene::scale).render(format).map_err(to_input_error)
    })
}

#[pymethods]
impl Drawable {
    /// A `Picture` in "png", "svg", "txt", or as an animation in "gif" or "html".
    ///
    /// A still picture shows the whole route, or only `tick`. An animation runs from `tick` to `until`. `scale` is the
    /// pixels per cell of an image, and `ruler` adds coordinates to text. A result is drawn in the world that it was
    /// computed in. If that has been edited since, other than by `reserve`, this raises `InputError`.
    #[pyo3(signature = (format = "png", *, tick = None, until = None, scale = None, ruler = false))]
    fn draw<'py>(
        slf: &Bound<'py, Self>,
        format: &str,
        #[pyo3(from_py_with = extract_integer)] tick: Option<Tick>,
        #[pyo3(from_py_with = extract_integer)] until: Option<Tick>,
        #[pyo3(from_py_with = extract_integer)] scale: Option<u32>,
        ruler: bool,
    ) -> PyResult<Bound<'py, PyAny>> {
        let format: Format = parse_keyword(format)?;
        records::create_record(
            slf.py(),
            "Picture",
            (format.word(), render_picture(slf, format, PictureOptions { tick, until, scale, ruler })?),
        )
    }

    /// Writes the picture that `draw` makes, in the format that the extension of `path` names.
    #[pyo3(signature = (path, *, tick = None, until = None, scale = None, ruler = false))]
    fn save(
        slf: &Bound<'_, Self>,
        path: PathBuf,
        #[pyo3(from_py_with = extract_integer)] tick: Option<Tick>,
        #[pyo3(from_py_with = extract_integer)] until: Option<Tick>,
        #[pyo3(from_py_with = extract_integer)] scale: Option<u32>,
        ruler: bool,
    ) -> PyResult<()> {
        let format = Format::from_path(&path).map_err(to_input_error)?;
        let picture = render_picture(slf, format, PictureOptions { tick, until, scale, ruler })?;
        write_file(slf.py(), &path, slf.get().0.get_scenario()?.files(), |out| out.write_all(&picture))
    }

    /// Returns `None` for a result whose world was edited, so that a notebook shows its text instead.
    fn _repr_png_(slf: &Bound<'_, Self>) -> PyResult<Option<Vec<u8>>> {
        slf.get().0.get_scenario().ok().map(|_| render_picture(slf, Format::Png, PictureOptions::default())).transpose()
    }
}
