//! Deserialization of a value that may have one of several types.
//!
//! Serde's untagged enums and `serde-untagged` both convert a nested error to text, which loses its position.

use std::fmt;
use std::marker::PhantomData;

use serde::de::value::{MapAccessDeserializer, SeqAccessDeserializer};
use serde::de::{self, Deserialize, Deserializer, MapAccess, SeqAccess, Visitor};

/// A value whose type selects the variant.
pub(super) enum Untagged<Element, Table> {
    Integer(i64),
    Text(String),
    List(Vec<Element>),
    Table(Table),
}

struct UntaggedVisitor<Element, Table>(PhantomData<(Element, Table)>);

impl<'de, Element: Deserialize<'de>, Table: Deserialize<'de>> Visitor<'de> for UntaggedVisitor<Element, Table> {
    type Value = Untagged<Element, Table>;

    fn expecting(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str("an integer, a string, a list or a table")
    }

    fn visit_i64<E: de::Error>(self, integer: i64) -> Result<Self::Value, E> {
        Ok(Untagged::Integer(integer))
    }

    fn visit_u64<E: de::Error>(self, integer: u64) -> Result<Self::Value, E> {
        integer.try_into().map(Untagged::Integer).map_err(E::custom)
    }

    fn visit_str<E: de::Error>(self, text: &str) -> Result<Self::Value, E> {
        Ok(Untagged::Text(text.to_owned()))
    }

    fn visit_seq<A: SeqAccess<'de>>(self, list: A) -> Result<Self::Value, A::Error> {
        Vec::deserialize(SeqAccessDeserializer::new(list)).map(Untagged::List)
    }

    fn visit_map<A: MapAccess<'de>>(self, table: A) -> Result<Self::Value, A::Error> {
        Table::deserialize(MapAccessDeserializer::new(table)).map(Untagged::Table)
    }
}

impl<'de, Element: Deserialize<'de>, Table: Deserialize<'de>> Deserialize<'de> for Untagged<Element, Table> {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        deserializer.deserialize_any(UntaggedVisitor(PhantomData))
    }
}
