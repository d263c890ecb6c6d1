//! The identifier of a removable rule.

use pyo3::prelude::*;

/// Identifies a patrol, gate or junction for `World.remove`. It is also valid in copies of its world.
#[pyclass(module = "wayfront", frozen, eq, hash)]
#[derive(PartialEq, Hash)]
pub struct Handle(pub wayfront::Handle);

#[pymethods]
impl Handle {
    #[new]
    fn new(id: usize) -> Self {
        Self(wayfront::Handle(id))
    }

    fn __getnewargs__(&self) -> (usize,) {
        (self.0.0,)
    }

    fn __repr__(&self) -> String {
        format!("Handle({})", self.0.0)
    }
}
