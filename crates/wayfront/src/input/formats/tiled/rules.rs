//! Converts objects to the trip, gates and patrols of a scenario. Their custom properties are the scenario's keys.

use serde::de::DeserializeOwned;
use serde_json::{Value, json};

use super::grid::TileGrid;
use super::layer::CellCounter;
use super::object::{Class, Object};
use super::shape::ShapeKind;
use super::xml::Properties;
use crate::base::error::{Error, find_nearest_word};
use crate::base::limits::{MAX_NAMED_CELLS, check_count};
use crate::grid::cell::Cell;
use crate::input::formats::toml_errors::convert_serde_message;
use crate::input::map::Map;
use crate::input::place_spec::{PlaceSpec, StopSpec};
use crate::input::rule_spec::RuleSpecs;
use crate::input::text::quote;
use crate::input::trip_spec::TripSpec;

const TRIP_KEYS: [&str; 4] = ["heading", "depart", "finish", "trips"];
const AGENT_KEYS: [&str; 9] = [
    "wait",
    "turn_ticks",
    "turns",
    "diagonal",
    "straight_ticks",
    "diagonal_ticks",
    "min_straight",
    "max_straight",
    "octile",
];
const GATE_KEYS: [&str; 5] = ["pattern", "opens", "closes", "closed", "key"];
const PATROL_KEYS: [&str; 6] = ["repeat", "offset", "sight_range", "sight_angle", "dwell", "facing"];

/// Adds `objects`, which are not walls, to `map`.
pub(super) fn add_objects(
    objects: &[&Object],
    grid: &TileGrid,
    counter: &mut CellCounter,
    map: &mut Map,
) -> Result<(), Error> {
    let mut places = Vec::new();
    let mut cell_count = 0;
    for &object in objects.iter().filter(|object| object.class != Class::Patrol) {
        let place =
            find_place(object, grid, counter, map, &mut cell_count).map_err(|error| object.element.point(error))?;
        if !object.name.is_empty() {
            map.metadata.named_places.entry(object.name.clone()).or_default().extend(&place);
        }
        places.push((object, place.into_iter().collect::<PlaceSpec>()));
    }
    let list_places = |class: Class| places.iter().filter(move |(object, _)| object.class == class);
    let unite_places = |class: Class| {
        Some(list_places(class).map(|(_, place)| place.clone()).collect::<Vec<_>>()).filter(|places| !places.is_empty())
    };

    let trip = &mut map.metadata.trip_defaults;
    (trip.start, trip.goal) =
        (unite_places(Class::Start).map(PlaceSpec::AnyOf), unite_places(Class::Goal).map(PlaceSpec::AnyOf));
    trip.collect = unite_places(Class::Collect);
    for (object, _) in list_places(Class::Start).chain(list_places(Class::Goal)) {
        *trip = trip.merge(&convert_trip_options(&object.properties).map_err(|error| object.element.point(error))?);
    }
    for (object, place) in list_places(Class::Stop) {
        let stop = select_keys(&object.properties, &["dwell"])
            .and_then(|keys| deserialize::<StopSpec>(keys, json!({ "at": place })));
        trip.via.get_or_insert_default().push(stop.map_err(|error| object.element.point(error))?);
    }

    for (object, place) in list_places(Class::Gate) {
        let added = convert_gate(object, place, list_places(Class::Key)).and_then(|rules| rules.add_to(map));
        added.map_err(|error| object.element.point(error))?;
    }
    for object in objects.iter().filter(|object| object.class == Class::Patrol) {
        let added = convert_patrol(object, grid, counter, map).and_then(|rules| rules.add_to(map));
        added.map_err(|error| object.element.point(error))?;
    }
    Ok(())
}

/// Returns the floor cells that `object` covers, and adds their number to `cell_count`.
fn find_place(
    object: &Object,
    grid: &TileGrid,
    counter: &mut CellCounter,
    map: &Map,
    cell_count: &mut usize,
) -> Result<Vec<Cell>, Error> {
    let cells = object.shape.list_tiles(counter)?.into_iter().map(|tile| grid.to_cell(tile));
    let floor_cells: Vec<_> = cells.clone().filter(|&cell| map.world.is_floor(cell)).collect();
    if floor_cells.is_empty() {
        cells.take(1).try_for_each(|cell| map.world.require_floor("the object's cell", cell))?;
    }
    *cell_count += floor_cells.len();
    check_count("cells of objects", *cell_count, MAX_NAMED_CELLS).map(|()| floor_cells)
}

fn convert_trip_options(properties: &Properties) -> Result<TripSpec, Error> {
    let mut agent = select_keys(properties, &[&TRIP_KEYS[..], &AGENT_KEYS].concat())?;
    agent.get_mut("turns").into_iter().for_each(|turns| *turns = split_list(turns.take()).into());
    let trip = TRIP_KEYS.iter().filter_map(|&key| agent.remove_entry(key)).collect();
    deserialize(trip, json!({ "agent": agent }))
}

fn convert_gate<'a>(
    gate: &Object,
    place: &PlaceSpec,
    keys: impl Iterator<Item = &'a (&'a Object<'a>, PlaceSpec)> + Clone,
) -> Result<RuleSpecs, Error> {
    let mut properties = select_keys(&gate.properties, &GATE_KEYS)?;
    if let Some(value) = properties.get_mut("key") {
        let name = value.as_str().map_or_else(|| value.to_string(), str::to_owned);
        let mut places: Vec<_> = keys.clone().filter(|(key, _)| key.name == name).map(|(_, place)| place).collect();
        if places.is_empty() {
            // A property of Tiled's type `object` holds an id.
            places.extend(keys.filter(|(key, _)| *value == key.id).map(|(_, place)| place));
        }
        if places.is_empty() {
            return Err(Error::new(format!("no object of class `key` is named {}", quote(&name))));
        }
        *value = json!(places);
    }
    let gate = deserialize(properties, json!({ "at": place, "name": get_name(gate) }))?;
    Ok(RuleSpecs { gates: vec![gate], ..RuleSpecs::default() })
}

/// `dwell` applies to every vertex. A stationary patrol turns to each direction of `facing` in order; on one that moves,
/// the directions are those of its vertices.
fn convert_patrol(patrol: &Object, grid: &TileGrid, counter: &mut CellCounter, map: &Map) -> Result<RuleSpecs, Error> {
    let mut properties = select_keys(&patrol.properties, &PATROL_KEYS)?;
    let (dwell, facings) = (
        properties.remove("dwell").unwrap_or(0.into()),
        properties.remove("facing").map(split_list).unwrap_or_default(),
    );
    let line = match patrol.shape.kind {
        ShapeKind::Polygon | ShapeKind::Polyline => {
            patrol.shape.trace_outline(counter, |tile| map.world.is_floor(grid.to_cell(tile)))?
        }
        ShapeKind::Rectangle | ShapeKind::Ellipse => match patrol.shape.list_tiles(counter)?[..] {
            [tile] => vec![(tile, true); facings.len().max(1)],
            _ => {
                return Err(
                    Error::new("this patrol covers an area").help("draw it as a polyline, a polygon or a point")
                );
            }
        },
    };
    let mut facings = facings.iter().cycle();
    let convert_corner = |(tile, is_vertex)| {
        let place = PlaceSpec::from(grid.to_cell(tile));
        if is_vertex { json!({ "at": place, "dwell": dwell, "facing": facings.next() }) } else { json!(place) }
    };
    let route: Value = line.into_iter().map(convert_corner).collect();
    properties
        .entry("repeat")
        .or_insert(if patrol.shape.kind == ShapeKind::Polyline { "bounce" } else { "loop" }.into());
    let patrol = deserialize(properties, json!({ "route": route, "name": get_name(patrol) }))?;
    Ok(RuleSpecs { patrols: vec![patrol], ..RuleSpecs::default() })
}

/// Returns the `properties` that are among `keys` and are not empty. The others belong to the game and are ignored,
/// unless they look like a misspelled key.
fn select_keys(properties: &Properties, keys: &[&str]) -> Result<Properties, Error> {
    let mut selected = Properties::new();
    for (name, value) in properties.iter().filter(|&(_, value)| value != "") {
        match find_nearest_word(name, keys.iter().copied()) {
            Some(key) if key.eq_ignore_ascii_case(name) => _ = selected.insert(key.to_owned(), value.clone()),
            Some(key) if strsim::damerau_levenshtein(&name.to_lowercase(), key) <= key.len().div_ceil(6) => {
                return Err(
                    Error::new(format!("unknown property {}", quote(name))).help(format!("did you mean `{key}`?"))
                );
            }
            _ => {}
        }
    }
    Ok(selected)
}

/// Deserializes `properties` together with the object `other_keys`.
fn deserialize<T: DeserializeOwned>(mut properties: Properties, other_keys: Value) -> Result<T, Error> {
    if let Value::Object(other_keys) = other_keys {
        properties.extend(other_keys);
    }
    serde_json::from_value(properties.into()).map_err(|error| convert_serde_message(&error.to_string()))
}

/// Splits a string at its commas, since Tiled has no list type.
fn split_list(value: Value) -> Vec<Value> {
    match value {
        Value::String(text) => text.split(',').map(|word| word.trim().into()).collect(),
        Value::Array(values) => values,
        other => vec![other],
    }
}

fn get_name<'a>(object: &'a Object) -> Option<&'a str> {
    Some(object.name.as_str()).filter(|name| !name.is_empty())
}
