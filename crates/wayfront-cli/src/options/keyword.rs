//! The value parser for the library's keyword enums.

use std::ffi::OsStr;
use std::str::FromStr;

use clap::builder::{PossibleValue, PossibleValuesParser, TypedValueParser};

/// Parses a keyword or one of its aliases, and lists `keywords` in the help and in completions.
pub fn parse_keyword<T>(keywords: impl IntoIterator<Item = &'static str>) -> impl TypedValueParser<Value = T>
where
    T: FromStr<Err = wayfront::Error> + Clone + Send + Sync + 'static,
{
    KeywordParser { keywords: PossibleValuesParser::new(keywords), parse: T::from_str }
}

#[derive(Clone)]
struct KeywordParser<T> {
    keywords: PossibleValuesParser,
    parse: fn(&str) -> Result<T, wayfront::Error>,
}

impl<T: Clone + Send + Sync + 'static> TypedValueParser for KeywordParser<T> {
    type Value = T;

    fn parse_ref(&self, command: &clap::Command, arg: Option<&clap::Arg>, value: &OsStr) -> Result<T, clap::Error> {
        self.parse.parse_ref(command, arg, value)
    }

    fn possible_values(&self) -> Option<Box<dyn Iterator<Item = PossibleValue> + '_>> {
        self.keywords.possible_values()
    }
}
