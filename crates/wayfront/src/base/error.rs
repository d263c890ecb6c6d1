//! Errors in input: the position, the cause and a suggested fix.

use std::fmt;
use std::sync::Arc;

/// Input that cannot be used. It prints like a compiler's diagnostic: file, line and column, the cause, the line with
/// a caret, and a suggested fix. Control characters in any of them are escaped.
///
/// "No route" is not an error; it is an [`Outcome`](crate::Outcome).
#[derive(Clone)]
pub struct Error(Box<Details>);

/// The category of an [`Error`].
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum ErrorKind {
    /// The input is malformed, ambiguous or inconsistent.
    #[default]
    InvalidInput,
    /// A file cannot be read. The error's `source` is the [`std::io::Error`].
    Io,
    /// The input exceeds a [limit](crate::limits).
    LimitExceeded,
    /// The file has a format that is not read, or whose cargo feature is off.
    UnsupportedFormat,
}

#[derive(Clone, Default)]
struct Details {
    kind: ErrorKind,
    cause: String,
    help: Option<String>,
    file: Option<String>,
    excerpt: Option<Excerpt>,
    /// The keys and list indexes that lead to the invalid value in a document, outermost first.
    key_path: Vec<String>,
    source: Option<Arc<dyn std::error::Error + Send + Sync>>,
}

/// The part of a file's line that an error points at.
#[derive(Clone)]
pub(crate) struct Excerpt {
    pub line: usize,
    pub column: usize,
    pub before: String,
    pub marked: String,
    pub after: String,
}

impl Error {
    /// Creates an error of kind [`InvalidInput`](ErrorKind::InvalidInput).
    pub fn new(cause: impl Into<String>) -> Self {
        Self(Box::new(Details { cause: escape_controls(cause.into()), ..Details::default() }))
    }

    /// Sets the suggested fix.
    #[must_use]
    pub fn help(mut self, help: impl Into<String>) -> Self {
        self.0.help = Some(escape_controls(help.into()));
        self
    }

    /// Sets the name of the invalid file, unless it is already set.
    #[must_use]
    pub fn in_file(mut self, file: impl fmt::Display) -> Self {
        self.0.file.get_or_insert_with(|| escape_controls(file.to_string()));
        self
    }

    /// The category.
    pub fn kind(&self) -> ErrorKind {
        self.0.kind
    }

    /// The message, without the position and the help.
    pub fn cause(&self) -> &str {
        &self.0.cause
    }

    /// The line and column of the error, both counted from 1.
    pub fn position(&self) -> Option<(usize, usize)> {
        self.0.excerpt.as_ref().map(|excerpt| (excerpt.line, excerpt.column))
    }

    pub(crate) fn key_path(&self) -> &[String] {
        &self.0.key_path
    }

    pub(crate) fn without_key_path(mut self) -> Self {
        self.0.key_path.clear();
        self
    }

    /// Prepends `prefix`, which names a part of the file, to the cause.
    pub(crate) fn with_prefix(mut self, prefix: impl fmt::Display) -> Self {
        self.0.cause = escape_controls(format!("{prefix}: {}", self.0.cause));
        self
    }

    pub(crate) fn with_kind(mut self, kind: ErrorKind) -> Self {
        self.0.kind = kind;
        self
    }

    pub(crate) fn with_source(mut self, source: impl std::error::Error + Send + Sync + 'static) -> Self {
        self.0.source = Some(Arc::new(source));
        self
    }

    pub(crate) fn with_excerpt(mut self, file: &str, excerpt: Excerpt) -> Self {
        (self.0.file, self.0.excerpt) = (None, Some(excerpt));
        self.in_file(file)
    }

    /// Creates the error for a `word` that is none of the `choices`.
    pub(crate) fn unknown_word(what: &str, word: &str, choices: &[&str]) -> Self {
        let help = match find_nearest_word(word, choices.iter().copied()) {
            Some(nearest) => format!("did you mean `{nearest}`?"),
            None => format!("write one of: {}", choices.join(", ")),
        };
        Self::new(format!("`{}` is not {what}", word.escape_debug())).help(help)
    }
}

/// Returns whether `character` can move a terminal's cursor, start an escape sequence or reorder the text.
pub(crate) fn is_terminal_control(character: char) -> bool {
    character.is_control() || matches!(character, '\u{202a}'..='\u{202e}' | '\u{2066}'..='\u{2069}')
}

fn escape_controls(text: String) -> String {
    if !text.contains(is_terminal_control) {
        return text;
    }
    let escape = |character: char| {
        if is_terminal_control(character) { character.escape_default().to_string() } else { character.into() }
    };
    text.chars().map(escape).collect()
}

/// Records where in a document an error arose, as the error propagates outward.
pub(crate) trait KeyPath {
    /// Prepends `key`, a table's key or a list's index, to the key path of the error.
    fn under_key(self, key: impl ToString) -> Self;
}

impl KeyPath for Error {
    #[cold]
    fn under_key(mut self, key: impl ToString) -> Self {
        self.0.key_path.insert(0, key.to_string());
        self
    }
}

impl<T> KeyPath for Result<T, Error> {
    fn under_key(self, key: impl ToString) -> Self {
        self.map_err(|error| error.under_key(key))
    }
}

/// Applies `convert` to each of `items`. An error gets the item's index in its key path.
pub(crate) fn try_map_list<T, U>(
    items: impl IntoIterator<Item = T>,
    mut convert: impl FnMut(T) -> Result<U, Error>,
) -> Result<Vec<U>, Error> {
    items.into_iter().enumerate().map(|(index, item)| convert(item).under_key(index)).collect()
}

/// Returns the choice of which `word` is most likely a misspelling.
pub(crate) fn find_nearest_word<'a>(word: &str, choices: impl Iterator<Item = &'a str>) -> Option<&'a str> {
    let word: String = word.chars().take(64).flat_map(char::to_lowercase).collect();
    let scored = choices.map(|choice| (strsim::jaro(&word, choice), choice));
    scored.filter(|&(score, _)| score > 0.8).max_by(|a, b| a.0.total_cmp(&b.0)).map(|(_, choice)| choice)
}

impl fmt::Display for Error {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let Details { cause, help, file, excerpt, .. } = &*self.0;
        match (file, excerpt) {
            (Some(file), Some(Excerpt { line, column, before, marked, after })) => {
                let gutter = " ".repeat(line.to_string().len());
                let (indent, carets) = (" ".repeat(before.chars().count()), "^".repeat(marked.chars().count().max(1)));
                writeln!(f, "{file}:{line}:{column}: {cause}")?;
                write!(f, " {line} | {before}{marked}{after}\n {gutter} | {indent}{carets}")?;
            }
            (Some(file), None) => write!(f, "{file}: {cause}")?,
            (None, _) => f.write_str(cause)?,
        }
        help.iter().try_for_each(|help| write!(f, "\nhelp: {help}"))
    }
}

/// The same as `Display`, so that `unwrap` and `?` in `main` show the readable form.
impl fmt::Debug for Error {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        fmt::Display::fmt(self, f)
    }
}

/// Errors are equal if their messages are.
impl PartialEq for Error {
    fn eq(&self, other: &Self) -> bool {
        self.to_string() == other.to_string()
    }
}

impl Eq for Error {}

impl std::error::Error for Error {
    fn source(&self) -> Option<&(dyn std::error::Error + 'static)> {
        self.0.source.as_deref().map(|source| source as _)
    }
}

/// A snapshot keeps the cause, the help and the file name.
#[cfg(feature = "snapshot")]
impl serde::Serialize for Error {
    fn serialize<S: serde::Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        (&self.0.cause, &self.0.help, &self.0.file).serialize(serializer)
    }
}

#[cfg(feature = "snapshot")]
impl<'de> serde::Deserialize<'de> for Error {
    fn deserialize<D: serde::Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        let (cause, help, file) = serde::Deserialize::deserialize(deserializer)?;
        Ok(Self(Box::new(Details { cause, help, file, ..Details::default() })))
    }
}
