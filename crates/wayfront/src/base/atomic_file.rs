//! Atomic replacement of an output file.

use std::fs::{self, File, OpenOptions};
use std::io::{self, BufWriter, Write};
use std::path::{Path, PathBuf};

use atomic_write_file::AtomicWriteFile;

/// Paths with these prefixes name an open file descriptor, which a rename would not affect.
const DESCRIPTOR_PREFIXES: [&str; 4] = ["/dev/stdout", "/dev/stderr", "/dev/fd", "/proc"];
const BUFFER_BYTES: usize = 1 << 16;

/// An output file that is replaced atomically. Open it before long work, so that an invalid path fails early.
///
/// A failed write or a termination signal leaves the old file unchanged, and no temporary file. Permissions are
/// preserved and symbolic links are followed. A device or a pipe is written directly.
///
/// ```
/// use wayfront::formats::AtomicFile;
///
/// let directory = tempfile::tempdir()?;
/// let path = directory.path().join("plan.txt");
/// AtomicFile::open(&path, &[])?.write(|out| out.write_all(b"new"))?;
/// assert!(AtomicFile::open(&path, &[path.clone()]).is_err());
/// # Ok::<(), std::io::Error>(())
/// ```
#[derive(Debug)]
pub struct AtomicFile(Target);

#[derive(Debug)]
enum Target {
    Stream(File),
    /// A regular file, or the path of a new one, with symbolic links resolved.
    Regular(PathBuf),
}

impl AtomicFile {
    /// Checks that `path` can be written, without changing it.
    ///
    /// # Errors
    /// [`io::ErrorKind::InvalidInput`] if `path` is the same file as one of `input_paths`, also through a symbolic or
    /// hard link. Otherwise the error of the operating system, if the file or its directory is not writable.
    pub fn open(path: &Path, input_paths: &[PathBuf]) -> io::Result<Self> {
        // The comparison opens both files, which would block on a named pipe.
        let is_same_file = |input: &&PathBuf| input.is_file() && same_file::is_same_file(path, input).unwrap_or(false);
        if let Some(input) = input_paths.iter().filter(|_| path.is_file()).find(is_same_file) {
            let cause = format!("it would overwrite the input file {}", input.display());
            return Err(io::Error::new(io::ErrorKind::InvalidInput, cause));
        }
        // This rejects what a plain write would: a directory, a read-only file, a cycle of links.
        match OpenOptions::new().append(true).open(path) {
            Ok(file) if !path.is_file() || DESCRIPTOR_PREFIXES.iter().any(|prefix| path.starts_with(prefix)) => {
                return Ok(Self(Target::Stream(file)));
            }
            Err(error) if error.kind() != io::ErrorKind::NotFound => return Err(error),
            _ => {}
        }
        // Unlike `canonicalize`, this also resolves a link to a file that does not exist yet.
        let mut target = path.to_owned();
        while let Ok(link) = fs::read_link(&target) {
            target.set_file_name(link);
        }
        defer_signals(|| AtomicWriteFile::open(&target)?.discard())?;
        Ok(Self(Target::Regular(target)))
    }

    /// Replaces the file's content with what `write_content` writes to a buffered writer.
    ///
    /// # Errors
    /// If `write_content` or the operating system fails.
    pub fn write(self, write_content: impl FnOnce(&mut dyn Write) -> io::Result<()>) -> io::Result<()> {
        let write_buffered = |file: &mut File| {
            let mut out = BufWriter::with_capacity(BUFFER_BYTES, file);
            write_content(&mut out).and_then(|()| out.flush())
        };
        match self.0 {
            Target::Stream(mut file) => write_buffered(&mut file),
            Target::Regular(path) => defer_signals(|| {
                let mut temp_file = AtomicWriteFile::open(path)?;
                write_buffered(temp_file.as_file_mut())?;
                temp_file.commit()
            }),
        }
    }
}

/// Runs `operation` with the termination signals blocked in this thread. On Linux the temporary file has no name until
/// it is complete (`O_TMPFILE`), which also covers `SIGKILL` and a signal that another thread receives.
fn defer_signals(operation: impl FnOnce() -> io::Result<()>) -> io::Result<()> {
    #[cfg(unix)]
    let previous_mask = {
        use nix::sys::signal::{SigSet, SigmaskHow, Signal};
        let signals = SigSet::from_iter([Signal::SIGHUP, Signal::SIGINT, Signal::SIGQUIT, Signal::SIGTERM]);
        signals.thread_swap_mask(SigmaskHow::SIG_BLOCK)?
    };
    let result = operation();
    #[cfg(unix)]
    previous_mask.thread_set_mask()?;
    result
}
