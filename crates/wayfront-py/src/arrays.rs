//! Construction of NumPy arrays. NumPy is slow to import, so it is loaded on first use.

use pyo3::exceptions::{PyMemoryError, PyValueError};
use pyo3::prelude::*;
use pyo3::sync::PyOnceLock;
use pyo3::types::PyByteArray;

/// The element type of an array.
pub trait Element: bytemuck::Pod {
    /// The NumPy type code.
    const DTYPE: &str;
}

/// A boolean, which must be 0 or 1.
impl Element for u8 {
    const DTYPE: &str = "?";
}

impl Element for i64 {
    const DTYPE: &str = "i8";
}

impl Element for f64 {
    const DTYPE: &str = "f8";
}

/// Creates a C-contiguous array of `shape`, whose zeroed elements `fill` overwrites in place.
pub fn create_array<'py, T: Element, const N: usize>(
    py: Python<'py>,
    shape: [usize; N],
    fill: impl FnOnce(&mut [T]),
) -> PyResult<Bound<'py, PyAny>> {
    static NDARRAY: PyOnceLock<Py<PyAny>> = PyOnceLock::new();
    let byte_count = shape.iter().try_fold(size_of::<T>(), |count, &length| count.checked_mul(length));
    let byte_count = byte_count.filter(|&count| isize::try_from(count).is_ok());
    let buffer = PyByteArray::new_with(
        py,
        byte_count.ok_or_else(|| PyMemoryError::new_err("the array is too large"))?,
        |bytes| {
            // Python aligns its allocations to 16 bytes, except for the shared empty buffer.
            fill(if bytes.is_empty() { &mut [] } else { bytemuck::cast_slice_mut(bytes) });
            Ok(())
        },
    )?;
    NDARRAY.import(py, "numpy", "ndarray")?.call1((shape, T::DTYPE, buffer))
}

/// Implements NumPy's `__array__(dtype, copy)` for an object whose array `create` builds on each call.
pub fn export_array<'py>(
    dtype: Option<Bound<'py, PyAny>>,
    copy: Option<bool>,
    create: impl FnOnce() -> PyResult<Bound<'py, PyAny>>,
) -> PyResult<Bound<'py, PyAny>> {
    if copy == Some(false) {
        return Err(PyValueError::new_err("`copy=False` is not supported: the array is built on request"));
    }
    dtype.into_iter().try_fold(create()?, |array, dtype| array.call_method1("astype", (dtype,)))
}
