//! Errors in a TOML document: those of the parser, and those that are found later and have a key path.

use std::ops::Range;
use std::sync::OnceLock;

use rustc_hash::FxHashMap;
use toml::de::DeValue;

use crate::base::error::{Error, find_nearest_word};
use crate::input::paste_errors::CURLY_QUOTES;
use crate::input::source::Source;
use crate::input::text::{first_char, quote, split_lines};

/// Finds the position of a key path. The document is parsed again for the first error, so valid values store no span.
#[derive(Clone, Debug, Default)]
pub(in crate::input) struct KeyLocator(OnceLock<SpanTree>);

/// The byte range of a value, and of its children by key or index.
#[derive(Clone, Debug, Default)]
struct SpanTree {
    span: Range<usize>,
    children: FxHashMap<String, SpanTree>,
}

impl SpanTree {
    fn new(span: Range<usize>, value: &DeValue) -> Self {
        let build =
            |key: &dyn ToString, child: &toml::Spanned<_>| (key.to_string(), Self::new(child.span(), child.get_ref()));
        let children = match value {
            DeValue::Table(table) => table.iter().map(|(key, child)| build(key.get_ref(), child)).collect(),
            DeValue::Array(array) => array.iter().enumerate().map(|(index, child)| build(&index, child)).collect(),
            _ => FxHashMap::default(),
        };
        Self { span, children }
    }
}

impl KeyLocator {
    /// Points `error` at the value that its key path names, unless it already has a position in another file.
    ///
    /// It skips keys that an abbreviation omits: the index of a single `[trip]`, or the `at` of a plain stop.
    pub fn locate(&self, source: &Source, error: Error) -> Error {
        if error.position().is_some() || error.key_path().is_empty() {
            return source.with_file_name(error);
        }
        let root = self.0.get_or_init(|| {
            let document = toml::de::DeTable::parse(&source.text).map(toml::Spanned::into_inner).unwrap_or_default();
            SpanTree::new(0..0, &DeValue::Table(document))
        });
        let node = error.key_path().iter().fold(root, |node, key| node.children.get(key).unwrap_or(node));
        source.point_at(node.span.clone(), error)
    }
}

pub(super) fn convert_toml_error(source: &Source, error: &toml::de::Error) -> Error {
    // A curly quote opens no string, so the parser may fail only several lines later.
    let pairs = split_lines(&source.text).filter(|line| !line.starts_with('#')).filter_map(|line| line.split_once('='));
    if let Some(value) = pairs.map(|(_, value)| value.trim_start()).find(|value| value.starts_with(CURLY_QUOTES)) {
        return source.point(first_char(value), Error::new("a string must be in straight quotes"));
    }
    if let Some(fence) = split_lines(&source.text).find(|line| line.starts_with("```")) {
        return source.point(fence, Error::new("this line is not TOML"));
    }
    let message = error.message().trim_end();
    let converted = if message.starts_with("invalid type: map, expected a sequence") {
        Error::new("expected a list here, not one table")
            .help("a table that may repeat takes double brackets: [[patrol]]")
    } else if message.starts_with("string values must be quoted") {
        Error::new("this is not a number, a boolean or a quoted string").help("write a word in quotes: \"east\"")
    } else if message.contains("unicode value") || message.contains("escape") {
        Error::new(message).help(r"a backslash is special in double quotes: write 'maps\floor.map' in single ones")
    } else {
        convert_serde_message(message)
    };
    match error.span() {
        Some(span) => source.point_at(span, converted),
        None => source.with_file_name(converted),
    }
}

/// Replaces the Rust terms in a deserializer's `message`, and suggests a correction for an unknown key.
pub(super) fn convert_serde_message(message: &str) -> Error {
    if let Some((key, known)) =
        message.strip_prefix("unknown field `").and_then(|rest| rest.rsplit_once("`, expected "))
    {
        let known_keys: Vec<&str> = known.split('`').skip(1).step_by(2).collect();
        let help = match find_nearest_word(key, known_keys.iter().copied()) {
            _ if matches!(key, "map" | "map_file" | "wall_layer" | "inflate") => {
                "move it up, before the first [table]".to_owned()
            }
            Some(nearest) => format!("did you mean `{nearest}`?"),
            None => format!("the keys here are: {}", known_keys.join(", ")),
        };
        return Error::new(format!("unknown key {}", quote(key))).help(help);
    }
    let message = match message.rsplit_once("expected ") {
        Some((start, "u16" | "u32" | "u64" | "usize")) => format!("{start}expected a non-negative integer"),
        Some((start, "i32" | "i64")) => format!("{start}expected an integer"),
        Some((start, "f64")) => format!("{start}expected a number"),
        _ => message.replace("a sequence", "a list in [ ]").replace("missing field", "missing key"),
    };
    message.split_once("\nhelp: ").map_or_else(|| Error::new(&message), |(cause, help)| Error::new(cause).help(help))
}
