//! Places and stops as files and options state them, before they are resolved on a map.

use serde::de::{Error as _, IgnoredAny};
use serde::{Deserialize, Deserializer, Serialize, Serializer};

use super::letter_set::LetterSet;
use super::untagged::Untagged;
use crate::base::error::Error;
use crate::base::tick::Tick;
use crate::grid::cell::Cell;

/// An unresolved target set. It deserializes from a string, from `[x, y]`, or from a list of places.
///
/// ```
/// use wayfront::{Cell, PlaceSpec};
///
/// assert_eq!(PlaceSpec::from("3,4"), PlaceSpec::Cell(Cell::new(3, 4)));
/// assert_eq!(PlaceSpec::from("K"), PlaceSpec::Name("K".into()));
/// ```
#[derive(Clone, Debug, PartialEq, Eq, Deserialize)]
#[serde(try_from = "PlaceValue")]
#[non_exhaustive]
pub enum PlaceSpec {
    /// A name that the map defines, such as the letter `K` or the road segment `R10`.
    Name(String),
    /// One cell.
    Cell(Cell),
    /// The union of several places.
    AnyOf(Vec<PlaceSpec>),
}

/// A place at which the agent stays for `dwell` ticks.
#[derive(Clone, Debug, PartialEq, Eq, Deserialize, Serialize)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema), schemars(rename = "Stop"))]
#[serde(deny_unknown_fields)]
#[non_exhaustive]
pub struct StopSpec {
    /// The place.
    pub at: PlaceSpec,
    /// The service time in ticks. By default, 0.
    #[serde(default)]
    pub dwell: Tick,
}

impl PlaceSpec {
    /// Returns the letters that it refers to, also before the colon of a dwell.
    pub(super) fn list_letters(&self) -> LetterSet {
        match self {
            Self::Name(name) => {
                name.split(':').next().and_then(|name| name.trim().parse::<char>().ok()).into_iter().collect()
            }
            Self::Cell(_) => LetterSet::default(),
            Self::AnyOf(places) => places.iter().map(Self::list_letters).collect(),
        }
    }
}

impl StopSpec {
    /// Creates a stop at `place` with a service time of `dwell` ticks.
    pub fn new(place: impl Into<PlaceSpec>, dwell: Tick) -> Self {
        Self { at: place.into(), dwell }
    }
}

/// A stop with no dwell, or with the one that follows a colon in its name, as in `"K:5"`.
impl<T: Into<PlaceSpec>> From<T> for StopSpec {
    fn from(place: T) -> Self {
        Self::new(place, 0)
    }
}

/// Parses `3,4`, `[3, 4]` or `(3,4)` as a cell, and any other text as a name.
impl From<&str> for PlaceSpec {
    fn from(text: &str) -> Self {
        let parse_coordinate = |text: &str| text.trim().parse::<i32>().ok().map(i32::cast_unsigned);
        let pair = text.trim().trim_start_matches(['[', '(']).trim_end_matches([']', ')']).split_once(',');
        let cell = pair.and_then(|(x, y)| parse_coordinate(x).zip(parse_coordinate(y)));
        cell.map_or_else(|| Self::Name(text.trim().to_owned()), Self::from)
    }
}

impl From<Cell> for PlaceSpec {
    fn from(cell: Cell) -> Self {
        Self::Cell(cell)
    }
}

impl From<(u32, u32)> for PlaceSpec {
    fn from(cell: (u32, u32)) -> Self {
        Self::Cell(cell.into())
    }
}

impl<T: Into<Self>> FromIterator<T> for PlaceSpec {
    fn from_iter<I: IntoIterator<Item = T>>(places: I) -> Self {
        Self::AnyOf(places.into_iter().map(T::into).collect())
    }
}

impl Serialize for PlaceSpec {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        match self {
            Self::Name(name) => name.serialize(serializer),
            Self::Cell(cell) => [cell.x, cell.y].map(u32::cast_signed).serialize(serializer),
            Self::AnyOf(places) => places.serialize(serializer),
        }
    }
}

/// A place or a coordinate. Only the enclosing list decides which of the two is valid.
#[derive(Deserialize)]
#[serde(transparent)]
struct PlaceValue(Untagged<PlaceValue, IgnoredAny>);

impl TryFrom<PlaceValue> for PlaceSpec {
    type Error = Error;

    fn try_from(value: PlaceValue) -> Result<Self, Error> {
        convert_place(value.0)
    }
}

fn convert_place<Table>(value: Untagged<PlaceValue, Table>) -> Result<PlaceSpec, Error> {
    let convert_coordinate = |number: i64| {
        i32::try_from(number).map(i32::cast_unsigned).map_err(|_| Error::new(format!("{number} is off any map")))
    };
    match value {
        Untagged::Text(text) => Ok(text.as_str().into()),
        Untagged::List(elements) => match elements[..] {
            [PlaceValue(Untagged::Integer(x)), PlaceValue(Untagged::Integer(y))] => {
                Ok((convert_coordinate(x)?, convert_coordinate(y)?).into())
            }
            [] | [PlaceValue(Untagged::Integer(_)), ..] => Err(Error::new("expected a cell's two integers, [x, y]")),
            _ => elements.into_iter().map(PlaceSpec::try_from).collect(),
        },
        Untagged::Integer(number) => Err(Error::new(format!("the number {number} is not a place"))
            .help("a cell is [3, 4], and a list of places with one cell is [[3, 4]]")),
        Untagged::Table(_) => Err(Error::new("expected a place, not a table")
            .help("write a letter such as \"K\", a cell such as [3, 4], or a list of places")),
    }
}

/// A `Table` with a place and optional keys, which may be abbreviated to its place.
pub(super) struct PlaceOr<Table>(pub Table);

impl<'de, Table: Deserialize<'de> + From<PlaceSpec>> Deserialize<'de> for PlaceOr<Table> {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        match Untagged::deserialize(deserializer)? {
            Untagged::Table(table) => Ok(Self(table)),
            value => convert_place(value).map(|place| Self(place.into())).map_err(D::Error::custom),
        }
    }
}
