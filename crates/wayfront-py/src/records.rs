//! Conversion of plain values to tuples and to the classes of `_records.py`.

use pyo3::call::PyCallArgs;
use pyo3::prelude::*;
use pyo3::sync::PyOnceLock;
use wayfront::report::ActionRun;
use wayfront::{Cell, Direction, Step};

pub type CellTuple = (i32, i32);

/// Signed, since an external route may step off the top or the left edge.
pub fn to_cell_tuple(cell: Cell) -> CellTuple {
    (cell.x.cast_signed(), cell.y.cast_signed())
}

pub fn create_step(py: Python<'_>, step: Step) -> PyResult<Bound<'_, PyAny>> {
    create_record(py, "Step", (step.tick, to_cell_tuple(step.cell)))
}

pub fn create_actions<'py>(py: Python<'py>, runs: &[ActionRun]) -> PyResult<Vec<Bound<'py, PyAny>>> {
    let get_fields = |it: &ActionRun| {
        (it.action, it.tick, it.duration, it.moves, to_cell_tuple(it.cell), it.heading.map(Direction::word), it.leg)
    };
    create_records(py, "Action", runs.iter().map(get_fields))
}

pub fn create_record<'py>(py: Python<'py>, name: &str, fields: impl PyCallArgs<'py>) -> PyResult<Bound<'py, PyAny>> {
    get_class(py, name)?.call1(fields)
}

/// A record of the class `name` for each of `items`.
pub fn create_records<'py, Fields: PyCallArgs<'py>>(
    py: Python<'py>,
    name: &str,
    items: impl IntoIterator<Item = Fields>,
) -> PyResult<Vec<Bound<'py, PyAny>>> {
    let class = get_class(py, name)?;
    items.into_iter().map(|fields| class.call1(fields)).collect()
}

pub fn get_class<'py>(py: Python<'py>, name: &str) -> PyResult<Bound<'py, PyAny>> {
    static MODULE: PyOnceLock<Py<PyModule>> = PyOnceLock::new();
    MODULE.get_or_try_init(py, || py.import("wayfront._records").map(Bound::unbind))?.bind(py).getattr(name)
}
