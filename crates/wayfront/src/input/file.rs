//! Reading files, within the size limit.

use std::fs::File;
use std::io::{self, Read};
use std::path::{Path, PathBuf};
use std::sync::OnceLock;

use crate::base::error::{Error, ErrorKind};
use crate::base::limits::MAX_FILE_BYTES;

pub(super) type FileReader = fn(&Path) -> io::Result<Vec<u8>>;

/// Replaces the file system on WebAssembly, which has none.
pub(super) static FILE_READER: OnceLock<FileReader> = OnceLock::new();

/// Returns the bytes of the file at `path`, or of standard input for `-`, and their name in errors.
#[doc(hidden)]
pub fn read_input(path: &Path) -> Result<(Vec<u8>, &Path), Error> {
    if path != Path::new("-") {
        return Ok((read_file(path)?, path));
    }
    let name = Path::new("<stdin>");
    Ok((read_to_end(io::stdin(), 0).map_err(|error| error.in_file(name.display()))?, name))
}

pub(super) fn read_file(path: &Path) -> Result<Vec<u8>, Error> {
    if let Some(read) = FILE_READER.get() {
        return read(path).map_err(|error| make_io_error(error).in_file(path.display()));
    }
    let opened = File::open(path).and_then(|file| Ok((file.metadata()?.len(), file))).map_err(make_io_error);
    opened.and_then(|(length, file)| read_to_end(file, length)).map_err(|error| error.in_file(path.display()))
}

/// Resolves `path` against the current directory, if there is one, so that it stays valid when that changes.
pub(super) fn make_absolute(path: &Path) -> PathBuf {
    std::path::absolute(path).unwrap_or_else(|_| path.to_owned())
}

fn read_to_end(reader: impl Read, expected_length: u64) -> Result<Vec<u8>, Error> {
    check_length(expected_length)?;
    // A pipe has no length to check, so the read itself is also bounded.
    let mut bytes = Vec::with_capacity(expected_length as usize);
    reader.take(MAX_FILE_BYTES + 1).read_to_end(&mut bytes).map_err(make_io_error)?;
    check_length(bytes.len() as u64).map(|()| bytes)
}

fn make_io_error(error: io::Error) -> Error {
    Error::new(format!("cannot read the file: {error}")).with_kind(ErrorKind::Io).with_source(error)
}

pub(super) fn check_length(byte_count: u64) -> Result<(), Error> {
    if byte_count > MAX_FILE_BYTES {
        let help = format!("the limit is {} MiB", MAX_FILE_BYTES >> 20);
        return Err(Error::new("the file is too large").with_kind(ErrorKind::LimitExceeded).help(help));
    }
    Ok(())
}
