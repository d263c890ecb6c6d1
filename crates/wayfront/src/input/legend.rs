//! Options that change how a map is read.

use std::collections::BTreeMap;

use rustc_hash::FxHashMap;
use serde::de::{Error as _, IgnoredAny};
use serde::{Deserialize, Deserializer};

use super::text::quote;
use super::untagged::Untagged;
use crate::base::error::{Error, KeyPath};

/// Options for [`Scenario::load_with`](crate::Scenario::load_with). They override those of a scenario file.
///
/// ```
/// use wayfront::{LoadOptions, Scenario};
///
/// let mut options = LoadOptions::default();
/// options.legend.wall.push("X".into());
/// assert!(!Scenario::parse_with("SXE\n...", None, &options)?.world.is_floor((1, 0)));
/// # Ok::<(), wayfront::Error>(())
/// ```
#[derive(Clone, Debug, Default, PartialEq, Deserialize)]
#[serde(default, deny_unknown_fields)]
#[non_exhaustive]
pub struct LoadOptions {
    /// The meaning of the map's symbols.
    pub legend: Legend,
    /// The layers of a Tiled map whose tiles are walls.
    #[serde(deserialize_with = "deserialize_strings")]
    pub wall_layer: Vec<String>,
    /// The radius by which the walls grow: in metres on a ROS map, and in pixels on an image.
    pub inflate: Option<f64>,
}

/// The meaning of symbols, in place of the one that the map's format gives them. In a text map a string lists symbols.
/// In a number grid, an image or a Tiled map it is one number.
#[derive(Clone, Debug, Default, PartialEq, Eq, Deserialize)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
#[serde(default, deny_unknown_fields, expecting = "a [legend] table")]
#[non_exhaustive]
pub struct Legend {
    /// The symbols that are walls.
    #[serde(deserialize_with = "deserialize_strings")]
    #[cfg_attr(feature = "schema", schemars(with = "Strings"))]
    pub wall: Vec<String>,
    /// The symbols that are floor of cost 1. A letter keeps its name.
    #[serde(deserialize_with = "deserialize_strings")]
    #[cfg_attr(feature = "schema", schemars(with = "Strings"))]
    pub floor: Vec<String>,
    /// The symbols that are floor, with the cost of each: from 1 to 65,535.
    pub cost: BTreeMap<String, u32>,
}

/// A string or an integer, or a list of those.
pub(super) struct Strings(Vec<String>);

impl<'de> Deserialize<'de> for Strings {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        match Untagged::<Self, IgnoredAny>::deserialize(deserializer)? {
            Untagged::Integer(number) => Ok(Self(vec![number.to_string()])),
            Untagged::Text(text) => Ok(Self(vec![text])),
            Untagged::List(lists) => Ok(Self(lists.into_iter().flat_map(|list| list.0).collect())),
            Untagged::Table(_) => Err(D::Error::custom("expected a string or a list of strings")),
        }
    }
}

pub(super) fn deserialize_strings<'de, D: Deserializer<'de>>(deserializer: D) -> Result<Vec<String>, D::Error> {
    Strings::deserialize(deserializer).map(|strings| strings.0)
}

/// A value of one cell in a map's file. A digit is a `Number`.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(super) enum Symbol {
    Number(i64),
    Char(char),
}

impl From<char> for Symbol {
    fn from(character: char) -> Self {
        character.to_digit(10).map_or(Self::Char(character), |digit| Self::Number(digit.into()))
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Meaning {
    Wall,
    Floor,
    Cost(u16),
}

/// How a legend's string is divided into symbols.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum SymbolSyntax {
    Characters,
    /// A string with a digit is one integer.
    Numbers,
}

/// The symbols that the legends declare.
#[derive(Default)]
pub(super) struct SymbolTable(FxHashMap<Symbol, Meaning>);

impl SymbolTable {
    /// Declares the symbols of `legend`, in place of earlier declarations of the same symbols.
    pub fn add_legend(&mut self, legend: &Legend, syntax: SymbolSyntax) -> Result<(), Error> {
        let mut meanings = FxHashMap::default();
        let mut declare = |text: &str, meaning: Meaning| {
            for symbol in split_symbols(text, syntax)? {
                if meanings.insert(symbol, meaning) == Some(Meaning::Wall) && meaning != Meaning::Wall {
                    return Err(Error::new(format!(
                        "the legend makes a symbol of {} both wall and floor",
                        quote(text)
                    )));
                }
            }
            Ok(())
        };
        legend.wall.iter().try_for_each(|text| declare(text, Meaning::Wall)).under_key("wall")?;
        legend.floor.iter().try_for_each(|text| declare(text, Meaning::Floor)).under_key("floor")?;
        for (text, &cost) in &legend.cost {
            let declared = check_cost(cost.into()).and_then(|cost| declare(text, Meaning::Cost(cost)));
            declared.under_key(text).under_key("cost")?;
        }
        self.0.extend(meanings);
        Ok(())
    }

    pub fn get(&self, symbol: impl Into<Symbol>) -> Option<Meaning> {
        self.0.get(&symbol.into()).copied()
    }

    pub fn has_wall(&self) -> bool {
        self.0.values().any(|&meaning| meaning == Meaning::Wall)
    }
}

fn split_symbols(text: &str, syntax: SymbolSyntax) -> Result<Vec<Symbol>, Error> {
    if text.is_empty() {
        return Err(Error::new("the legend has an empty string, which names no symbol"));
    }
    if syntax == SymbolSyntax::Characters || !text.contains(|character: char| character.is_ascii_digit()) {
        return Ok(text.chars().map(Symbol::from).collect());
    }
    let number = parse_integer(text.trim()).ok_or_else(|| {
        Error::new(format!("the legend's {} is not an integer", quote(text)))
            .help("the cells of this map are numbers: give each number separately, as in --wall 1 --wall 2")
    })?;
    Ok(vec![Symbol::Number(number)])
}

/// Parses an integer, also in floating-point notation such as `1.0` or `1.000e+00`.
pub(super) fn parse_integer(text: &str) -> Option<i64> {
    let parse_float = || text.parse::<f64>().ok().filter(|number| number.fract() == 0.0).map(|number| number as i64);
    text.parse().ok().or_else(parse_float)
}

pub(super) fn check_cost(cost: i64) -> Result<u16, Error> {
    let make_error = || Error::new(format!("invalid cost {cost}: expected an integer from 1 to {}", u16::MAX));
    u16::try_from(cost).ok().filter(|&cost| cost > 0).ok_or_else(make_error)
}
