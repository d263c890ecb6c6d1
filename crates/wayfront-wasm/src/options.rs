//! Conversion of JavaScript's objects and numbers.

use serde::de::DeserializeOwned;
use serde_json::{Map, Value};
use wayfront::{Cell, Error};

/// An options object, with its keys in snake case as the library's specs have them.
#[derive(Clone, Default)]
pub struct Options(pub Map<String, Value>);

impl Options {
    pub fn parse(json: &str) -> Result<Self, Error> {
        Self::from_value(parse_json(json)?)
    }

    pub fn from_value(value: Value) -> Result<Self, Error> {
        let Value::Object(entries) = value else {
            return Err(Error::new(format!("expected an options object, found {value}")));
        };
        // `JSON.stringify` writes NaN as null, which would otherwise select the default.
        if let Some((key, _)) = entries.iter().find(|(_, value)| value.is_null()) {
            return Err(Error::new(format!("invalid `{key}` value: it is null, NaN or infinite")));
        }
        Ok(Self(entries.into_iter().map(|(key, value)| (convert_to_snake_case(&key), value)).collect()))
    }

    /// Removes the option `key`, and deserializes it.
    pub fn take<T: DeserializeOwned>(&mut self, key: &str) -> Result<Option<T>, Error> {
        let convert_error = |error| Error::new(format!("invalid `{key}` value: {error}"));
        self.0.remove(key).map(|value| serde_json::from_value(value).map_err(convert_error)).transpose()
    }

    /// Removes the options that are among the keys of `template`, and returns them.
    pub fn take_all(&mut self, template: &Value) -> Self {
        let keys = template.as_object().into_iter().flat_map(Map::keys);
        Self(keys.filter_map(|key| self.0.remove_entry(key)).collect())
    }

    /// Returns an error if an option has not been taken.
    pub fn reject_unknown(&self) -> Result<(), Error> {
        self.0.keys().next().map_or(Ok(()), |key| Err(Error::new(format!("unknown option `{key}`"))))
    }

    pub fn deserialize<T: DeserializeOwned>(self) -> Result<T, Error> {
        deserialize_value(Value::Object(self.0))
    }
}

pub fn parse_json(json: &str) -> Result<Value, Error> {
    serde_json::from_str(json).map_err(|error| Error::new(format!("invalid argument: {error}")))
}

pub fn deserialize_value<T: DeserializeOwned>(value: Value) -> Result<T, Error> {
    serde_path_to_error::deserialize(value).map_err(|error| match error.path().iter().len() {
        0 => Error::new(error.inner().to_string()),
        _ => Error::new(format!("invalid `{}` value: {}", error.path(), error.inner())),
    })
}

fn convert_to_snake_case(key: &str) -> String {
    let convert =
        |letter: char| letter.is_ascii_uppercase().then_some('_').into_iter().chain([letter.to_ascii_lowercase()]);
    key.chars().flat_map(convert).collect()
}

/// Converts the argument `name`. A parameter of an integer type would silently truncate and wrap it.
pub fn convert_integer<T: TryFrom<i64>>(name: &str, number: f64) -> Result<T, Error> {
    let problem = match T::try_from(number as i64) {
        Ok(integer) if number as i64 as f64 == number => return Ok(integer),
        Err(_) => "it is out of range",
        Ok(_) => "expected an integer",
    };
    Err(Error::new(format!("invalid `{name}` value {number}: {problem}")))
}

/// A negative coordinate wraps, so that the library reports it as off the map.
pub fn convert_cell(x: f64, y: f64) -> Result<Cell, Error> {
    Ok(Cell::new(convert_integer::<i32>("x", x)?.cast_unsigned(), convert_integer::<i32>("y", y)?.cast_unsigned()))
}
