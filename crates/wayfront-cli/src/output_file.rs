//! The destination that `-o` names.

use std::io::{self, BufWriter, Write};
use std::path::{Path, PathBuf};

use wayfront::formats::AtomicFile;

use crate::exit::CommandError;
use crate::{progress, signals};

const STDOUT_PATHS: [&str; 4] = ["-", "/dev/stdout", "/dev/fd/1", "/proc/self/fd/1"];

/// Standard output or an [`AtomicFile`]. Open it before long work, so that an invalid path fails early.
pub struct OutputFile {
    path: PathBuf,
    /// `None` for standard output.
    file: Option<AtomicFile>,
}

impl OutputFile {
    /// Opens `path`, or standard output for `-`. It refuses any of `input_paths`, and the file on standard input.
    pub fn open(path: &Path, input_paths: &[PathBuf]) -> Result<Self, CommandError> {
        let is_stdout = STDOUT_PATHS.iter().any(|name| path == Path::new(name));
        let file = (!is_stdout).then(|| AtomicFile::open(path, &[input_paths, &["/dev/stdin".into()]].concat()));
        let file = file.transpose().map_err(|error| CommandError::from_write_error(path.display(), error))?;
        Ok(Self { path: path.to_owned(), file })
    }

    pub fn is_stdout(&self) -> bool {
        self.file.is_none()
    }

    /// Replaces the content with what `write_content` writes to a buffered writer.
    pub fn write(self, write_content: impl FnOnce(&mut dyn Write) -> io::Result<()>) -> Result<(), CommandError> {
        progress::finish();
        let result = match self.file {
            Some(file) => signals::defer_termination(|| file.write(write_content)),
            None => {
                let mut out = BufWriter::with_capacity(1 << 16, io::stdout().lock());
                write_content(&mut out).and_then(|()| out.flush())
            }
        };
        result.map_err(|error| CommandError::from_write_error(self.path.display(), error))
    }
}
