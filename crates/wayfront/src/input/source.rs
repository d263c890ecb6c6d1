//! The text of a file, and errors that point into it.

use std::borrow::Cow;
use std::ops::Range;
use std::path::Path;
use std::sync::OnceLock;

use super::file::{check_length, read_file};
use super::paste_errors;
use super::text::{EXCERPT_CHARS, LINE_ENDS, first_line, make_printable};
use crate::base::error::{Error, ErrorKind, Excerpt};

/// The name, in errors, of text that does not come from a file.
pub(super) const UNNAMED: &str = "<input>";

/// The distance in bytes between checkpoints, which bounds the time to locate one error.
const CHECKPOINT_INTERVAL: usize = 1024;

#[derive(Clone, Debug)]
#[cfg_attr(feature = "snapshot", derive(serde::Serialize, serde::Deserialize))]
pub(super) struct Source<'a> {
    pub name: Cow<'a, str>,
    pub text: Cow<'a, str>,
    /// The position of every [`CHECKPOINT_INTERVAL`]th byte. It is built for the first error.
    #[cfg_attr(feature = "snapshot", serde(skip))]
    checkpoints: OnceLock<Vec<Position>>,
}

/// A line and a column, both counted from 1.
#[derive(Clone, Copy, Debug)]
struct Position {
    line: usize,
    column: usize,
}

/// Returns the text, whether it is UTF-8, and whether it is malformed.
#[cfg(not(target_arch = "wasm32"))]
fn decode_text(bytes: &[u8]) -> (Cow<'_, str>, bool, bool) {
    let (text, encoding, is_malformed) = encoding_rs::UTF_8.decode(bytes);
    (text, encoding == encoding_rs::UTF_8, is_malformed)
}

/// `encoding_rs` links the tables of every legacy encoding, which would add 150 kB to a page's download.
#[cfg(target_arch = "wasm32")]
fn decode_text(bytes: &[u8]) -> (Cow<'_, str>, bool, bool) {
    let (convert_unit, units): (fn([u8; 2]) -> u16, _) = match bytes {
        [0xff, 0xfe, units @ ..] => (u16::from_le_bytes, units),
        [0xfe, 0xff, units @ ..] => (u16::from_be_bytes, units),
        [0xef, 0xbb, 0xbf, rest @ ..] | rest => {
            let text = String::from_utf8_lossy(rest);
            let is_malformed = matches!(text, Cow::Owned(_));
            return (text, true, is_malformed);
        }
    };
    let units = Vec::from_iter(units.as_chunks().0.iter().copied().map(convert_unit));
    (String::from_utf16_lossy(&units).into(), false, false)
}

impl<'a> Source<'a> {
    pub fn new(name: impl Into<Cow<'a, str>>, text: impl Into<Cow<'a, str>>) -> Self {
        Self { name: name.into(), text: text.into(), checkpoints: OnceLock::new() }
    }

    /// Decodes UTF-8, or UTF-16 with a byte order mark. Valid UTF-8 is not copied.
    pub fn decode(bytes: &'a [u8], name: Cow<'a, str>) -> Result<Self, Error> {
        check_length(bytes.len() as u64).map_err(|error| error.in_file(&name))?;
        let (text, is_utf8, is_malformed) = decode_text(bytes);
        if is_utf8 && (is_malformed || bytes[..bytes.len().min(128)].contains(&0)) {
            reject_binary_format(bytes).map_err(|error| error.in_file(&name))?;
        }
        Ok(Self::new(name, text))
    }

    pub fn to_owned(&self) -> Source<'static> {
        Source::new(self.name.to_string(), self.text.to_string())
    }

    /// Returns the byte range of `part`, a slice of the text.
    pub fn span(&self, part: &str) -> Range<usize> {
        let start = part.as_ptr().addr() - self.text.as_ptr().addr();
        start..start + part.len()
    }

    /// Attributes `error` to the file as a whole.
    pub fn with_file_name(&self, error: Error) -> Error {
        error.in_file(&self.name)
    }

    /// Points `error` at `part`, a slice of the text.
    pub fn point(&self, part: &str, error: Error) -> Error {
        self.point_at(self.span(part), error)
    }

    /// Points `error` at the part of `span` that is on its first line. If the text there has a
    /// [paste error](paste_errors), the fix for that becomes the help.
    #[cold]
    pub fn point_at(&self, span: Range<usize>, error: Error) -> Error {
        let text = &*self.text;
        let floor_boundary =
            |index: usize| (0..=index.min(text.len())).rfind(|&i| text.is_char_boundary(i)).unwrap_or(0);
        let start = floor_boundary(span.start);
        // A character has at most 4 bytes, so this window holds the marked text and what follows it.
        let rest = first_line(&text[start..floor_boundary(start + 2 * 4 * (EXCERPT_CHARS + 1))]);
        let (marked, after) = rest.split_at(floor_boundary(span.end).saturating_sub(start).min(rest.len()));
        let before = text[..start].chars().rev().take_while(|character| !LINE_ENDS.contains(character));

        let Position { line, column } = self.find_position(start);
        let excerpt = Excerpt {
            line,
            column,
            before: make_printable(before).chars().rev().collect(),
            marked: make_printable(marked.chars()),
            after: make_printable(after.chars()),
        };
        let mut characters = rest.char_indices().take(marked.chars().count().clamp(1, EXCERPT_CHARS));
        let fix = characters.find_map(|(index, _)| paste_errors::suggest_fix(&rest[index..]));
        fix.into_iter().fold(error, Error::help).with_excerpt(&self.name, excerpt)
    }

    fn find_position(&self, offset: usize) -> Position {
        let checkpoints = self.checkpoints.get_or_init(|| {
            let mut checkpoints = vec![Position { line: 1, column: 1 }];
            for index in 0..self.text.len() / CHECKPOINT_INTERVAL {
                checkpoints.push(self.advance(checkpoints[index], index, (index + 1) * CHECKPOINT_INTERVAL));
            }
            checkpoints
        });
        self.advance(checkpoints[offset / CHECKPOINT_INTERVAL], offset / CHECKPOINT_INTERVAL, offset)
    }

    /// Returns the position of byte `end`, given the `position` of the checkpoint at `checkpoint_index`.
    fn advance(&self, mut position: Position, checkpoint_index: usize, end: usize) -> Position {
        let (bytes, start) = (self.text.as_bytes(), checkpoint_index * CHECKPOINT_INTERVAL);
        let mut line_start = start;
        for index in memchr::memchr2_iter(b'\n', b'\r', &bytes[start..end]).map(|index| start + index) {
            position = Position { line: position.line + usize::from(!bytes[index..].starts_with(b"\r\n")), column: 1 };
            line_start = index + 1;
        }
        let is_char_start = |byte: &&u8| **byte & 0xc0 != 0x80;
        Position { column: position.column + bytes[line_start..end].iter().filter(is_char_start).count(), ..position }
    }
}

/// Returns an error that names the format of `bytes`, if it is a known binary one.
#[cold]
fn reject_binary_format(bytes: &[u8]) -> Result<(), Error> {
    let (extension, help) = match infer::get(bytes).map(|format| (format.extension(), format.matcher_type())) {
        _ if bytes.starts_with(b"\x93NUMPY") => ("npy", "save the array as CSV, or load it in Python"),
        None | Some((_, infer::MatcherType::Text)) => return Ok(()),
        Some(("gz", _)) => ("gzip", "decompress it first"),
        Some((extension, infer::MatcherType::Archive)) => (extension, "if it is an archive, extract it first"),
        Some((extension, infer::MatcherType::Image)) => (extension, "only a map can be an image, in PNG or PGM"),
        Some((extension, _)) => (extension, "export it as plain text or CSV"),
    };
    let cause = format!("this is a binary file in the {extension} format, which is not supported here");
    Err(Error::new(cause).with_kind(ErrorKind::UnsupportedFormat).help(help))
}

/// Reads the file at `path`, and passes its text to `parse`.
pub(super) fn parse_file<T>(path: &Path, parse: impl FnOnce(&Source) -> Result<T, Error>) -> Result<T, Error> {
    parse(&Source::decode(&read_file(path)?, path.to_string_lossy())?)
}
