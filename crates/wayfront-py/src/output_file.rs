//! Writing files atomically.

use std::io::{self, Write};
use std::path::{Path, PathBuf};

use pyo3::exceptions::PyOSError;
use pyo3::prelude::*;
use wayfront::Error;
use wayfront::formats::AtomicFile;

use crate::errors::to_input_error;

/// Replaces the file at `path` with what `write_content` writes, without the GIL. It refuses any of `input_paths`.
///
/// An error of the operating system raises `OSError`, with `errno` and `filename`. Any other raises `InputError`.
pub fn write_file(
    py: Python<'_>,
    path: &Path,
    input_paths: &[PathBuf],
    write_content: impl FnOnce(&mut dyn Write) -> io::Result<()> + Send,
) -> PyResult<()> {
    let Err(error) = py.detach(|| AtomicFile::open(path, input_paths)?.write(write_content)) else { return Ok(()) };
    let Some(code) = error.raw_os_error() else {
        return Err(to_input_error(Error::new(format!("cannot write {}: {error}", path.display()))));
    };
    // The fourth argument is `winerror`, from which Python derives `errno` on Windows.
    let message = error.to_string().replace(&format!(" (os error {code})"), "");
    Err(PyOSError::new_err((code, message, path.as_os_str().to_owned(), cfg!(windows).then_some(code))))
}
