//! The JSON Schema of scenario files. Tables derive theirs; the values that have several forms are written here.

use std::borrow::Cow;

use schemars::generate::SchemaSettings;
use schemars::transform::RecursiveTransform;
use schemars::{JsonSchema, Schema, SchemaGenerator, json_schema};
use serde_json::Value;

use super::scenario_file::{ScenarioFile, TripTables};
use crate::input::legend::Strings;
use crate::input::place_spec::{PlaceOr, PlaceSpec, StopSpec};
use crate::input::rule_spec::CornerSpec;
use crate::input::trip_spec::TripSpec;

/// Returns the JSON Schema of scenario files, with which an editor can complete and check them.
pub fn scenario_schema() -> String {
    // The TOML extensions of editors support draft 7.
    let generator = SchemaSettings::draft07().with_transform(RecursiveTransform(forbid_null)).into_generator();
    format!("{:#}\n", generator.into_root_schema_for::<ScenarioFile>().as_value())
}

/// Removes `null` from the schema of an optional key, since TOML has no such value, and Rust's number formats.
fn forbid_null(schema: &mut Schema) {
    schema.remove("default");
    schema.remove("format");
    if let Some(Value::Array(types)) = schema.get("type")
        && let [only, null] = &types[..]
        && null == "null"
    {
        schema.insert("type".into(), only.clone());
    }
    if let Some(Value::Array(choices)) = schema.get_mut("anyOf") {
        choices.retain(|choice| choice["type"] != "null");
    }
}

macro_rules! impl_schema {
    ($type:ty as $name:literal, |$generator:pat_param| $schema:tt) => {
        impl JsonSchema for $type {
            fn schema_name() -> Cow<'static, str> {
                $name.into()
            }

            fn json_schema($generator: &mut SchemaGenerator) -> Schema {
                json_schema!($schema)
            }
        }
    };
}

impl_schema!(PlaceSpec as "Place", |generator| {
    "anyOf": [
        { "description": "A letter, a road segment, the name of a Tiled object, or metres on a ROS map.", "type": "string" },
        {
            "description": "A cell: [x, y], from 0 at the top left.",
            "type": "array", "items": { "type": "integer", "minimum": 0 }, "minItems": 2, "maxItems": 2,
        },
        {
            "description": "The cells of all these places.",
            "type": "array", "items": generator.subschema_for::<PlaceSpec>(), "minItems": 1,
        },
    ]
});

impl_schema!(PlaceOr<StopSpec> as "PlaceOrStop", |generator| {
    "anyOf": [generator.subschema_for::<PlaceSpec>(), generator.subschema_for::<StopSpec>()]
});

impl_schema!(PlaceOr<CornerSpec> as "PlaceOrCorner", |generator| {
    "anyOf": [generator.subschema_for::<PlaceSpec>(), generator.subschema_for::<CornerSpec>()]
});

impl_schema!(Strings as "Strings", |_| {
    "type": ["string", "integer", "array"], "items": { "type": ["string", "integer"] }
});

impl_schema!(TripTables as "Trips", |generator| {
    "anyOf": [generator.subschema_for::<TripSpec>(), generator.subschema_for::<Vec<TripSpec>>()]
});
