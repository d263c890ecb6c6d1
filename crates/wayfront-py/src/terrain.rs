//! Conversion of walls and costs from and to arrays.

use pyo3::prelude::*;
use pyo3::pybacked::PyBackedBytes;
use wayfront::{Cell, World};

use crate::arrays::{Element, create_array};
use crate::convert::extract_integer;
use crate::errors::to_input_error;

/// Builds a world from the arguments of `World.from_array`.
pub fn build_world(
    py: Python<'_>,
    walls: Option<&Bound<'_, PyAny>>,
    costs: Option<&Bound<'_, PyAny>>,
) -> PyResult<World> {
    let module = py.import("wayfront._arrays")?;
    let (walls, costs): (Bound<'_, PyAny>, Bound<'_, PyAny>) =
        module.call_method1("convert_grids", (walls, costs))?.extract()?;
    let (height, width): (u32, u32) = extract_integer(&walls.getattr("shape")?)?;
    // A broadcast array takes no memory until it is encoded, so the size is checked first.
    wayfront::limits::check_size(width.into(), height.into()).map_err(to_input_error)?;
    let bytes: PyBackedBytes = module.call_method1("encode_costs", (walls, costs))?.extract()?;
    py.detach(|| World::from_costs(width, height, bytemuck::pod_collect_to_vec(&bytes))).map_err(to_input_error)
}

pub fn create_wall_array<'py>(py: Python<'py>, world: &World) -> PyResult<Bound<'py, PyAny>> {
    create_cell_array(py, world, |cell| u8::from(!world.is_floor(cell)))
}

pub fn create_cost_array<'py>(py: Python<'py>, world: &World) -> PyResult<Bound<'py, PyAny>> {
    create_cell_array(py, world, |cell| if world.is_floor(cell) { world.cost(cell).into() } else { f64::INFINITY })
}

/// Creates an array of `get_value` for each cell. It is read-only, since a write could not change the world.
fn create_cell_array<'py, T: Element>(
    py: Python<'py>,
    world: &World,
    get_value: impl Fn(Cell) -> T,
) -> PyResult<Bound<'py, PyAny>> {
    let array = create_array(py, [world.height() as usize, world.width() as usize], |values: &mut [T]| {
        for (y, row) in (0..).zip(values.chunks_exact_mut(world.width() as usize)) {
            (0..).zip(row).for_each(|(x, value)| *value = get_value(Cell::new(x, y)));
        }
    })?;
    array.call_method1("setflags", (false,)).map(|_| array)
}
