//! The JSON that the player reads. A symbol is encoded as one character, a key of `symbols`.

use std::collections::BTreeMap;

use serde::Serialize;

use super::symbol_table::{SymbolData, SymbolTable};
use crate::base::tick::Tick;
use crate::draw::content::activity::{StationaryInterval, list_stationary_intervals};
use crate::draw::content::animation::Animation;
use crate::draw::content::label::Label;
use crate::draw::content::legend::build_legend;
use crate::draw::content::marker::{MAX_MARKER_COUNT, Marker, list_wait_markers};
use crate::draw::content::polyline::Polyline;
use crate::draw::content::sprite::{Role, Sprite};
use crate::draw::content::static_layers::StaticLayers;
use crate::draw::content::visibility::{Group, Visibility};
use crate::draw::content::{captions, label};
use crate::draw::graphics::color::Color;
use crate::draw::graphics::point::Point;
use crate::draw::graphics::primitive::Primitive;
use crate::draw::graphics::symbol::Symbol;
use crate::draw::graphics::tiling::Layer;
use crate::draw::scene::Scene;
use crate::grid::cell::Cell;

const MAX_WAIT_COUNT: usize = 2000;

#[derive(Serialize)]
#[serde(rename_all = "camelCase")]
pub(super) struct ReplayData<'s> {
    title: String,
    subtitle: Option<String>,
    note: String,
    width: u32,
    height: u32,
    columns: u32,
    rows: u32,
    step: u32,
    marker_size: f32,
    floor: Color,
    frames: Vec<FrameData>,
    /// In drawing order.
    layers: Vec<LayerData>,
    /// The number of layers below the polylines.
    background_layer_count: usize,
    polylines: Vec<&'s Polyline>,
    arrowheads: &'s [Primitive],
    robot_routes: &'s [Polyline],
    markers: Vec<MarkerData>,
    labels: Vec<Label>,
    sprites: Vec<SpriteData>,
    places: Vec<PlaceData>,
    waits: Vec<WaitData>,
    legend: Vec<(char, String)>,
    symbols: BTreeMap<char, SymbolData>,
}

#[derive(Serialize)]
struct FrameData {
    tick: Tick,
    caption: String,
}

#[derive(Serialize)]
struct LayerData {
    group: Group,
    /// The encoded tiles, by the index of each frame in which they change. A layer begins empty.
    changes: BTreeMap<usize, String>,
}

#[derive(Serialize)]
struct MarkerData {
    at: Point,
    symbol: char,
    #[serde(flatten)]
    visibility: Visibility,
}

#[derive(Serialize)]
#[serde(rename_all = "camelCase")]
struct SpriteData {
    name: String,
    /// Positioned for a sprite on cell [0, 0].
    label: Option<Label>,
    group: Group,
    /// The index of its route in `robot_routes`.
    route_index: Option<usize>,
    /// Its row-major cell index in each frame, or -1 if it is absent, delta-encoded from -1.
    moves: Vec<i64>,
    /// Its symbol, by the index of each frame in which that changes.
    symbol_changes: BTreeMap<usize, char>,
}

/// A name in the description of some cells.
#[derive(Serialize)]
#[serde(rename_all = "camelCase")]
struct PlaceData {
    name: String,
    cell_indexes: Vec<usize>,
}

#[derive(Serialize)]
struct WaitData {
    cell: Cell,
    from: Tick,
    until: Tick,
    reason: String,
}

impl<'s> ReplayData<'s> {
    pub fn new(layers: &'s StaticLayers, animation: &Animation) -> Self {
        let StaticLayers { scene, tiling, .. } = *layers;
        let mut table = SymbolTable::new(tiling);
        let (frames, tile_layers, sprites) = encode_frames(layers, animation, &mut table);

        let span = scene.ticks();
        let overlaps_span =
            |wait: &StationaryInterval| wait.from <= *span.end() && wait.from + wait.ticks > *span.start();
        let intervals: Vec<_> = list_stationary_intervals(scene).filter(overlaps_span).take(MAX_WAIT_COUNT).collect();
        let (wait_markers, wait_labels) = list_wait_markers(&intervals, &layers.markers);
        let encode_wait = |interval: &StationaryInterval| {
            let StationaryInterval { cell, from, ticks, .. } = *interval;
            WaitData { cell, from, until: from + ticks, reason: interval.describe(scene) }
        };
        let mut note = animation.describe_omissions();
        if intervals.len() == MAX_WAIT_COUNT {
            note += &format!(" Only the first {MAX_WAIT_COUNT} waits are marked.");
        }

        let legend =
            build_legend(layers, animation.list_frontier_symbols().chain(intervals.first().map(|_| Symbol::Wait)));
        let encode_marker = |&Marker { at, symbol, visibility, .. }: &Marker| MarkerData {
            at,
            symbol: table.encode_symbol(symbol),
            visibility,
        };
        Self {
            title: captions::describe_result(scene),
            subtitle: captions::describe_heat_map(scene),
            note,
            width: scene.world.width(),
            height: scene.world.height(),
            columns: tiling.columns,
            rows: tiling.rows,
            step: tiling.step,
            marker_size: layers.marker_size,
            floor: Color::FLOOR,
            frames,
            background_layer_count: tile_layers.len() - 1,
            layers: tile_layers,
            polylines: layers.patrol_paths.iter().chain(&layers.route_line.legs).collect(),
            arrowheads: &layers.route_line.arrowheads,
            robot_routes: &layers.robot_routes,
            markers: wait_markers.iter().chain(&layers.markers).map(encode_marker).collect(),
            labels: layers.labels.iter().cloned().chain(wait_labels).collect(),
            sprites,
            places: list_places(layers),
            waits: intervals.iter().map(encode_wait).collect(),
            legend: legend.into_iter().map(|(symbol, name)| (table.encode_symbol(symbol), name)).collect(),
            symbols: table.into_definitions(),
        }
    }
}

fn encode_frames(
    layers: &StaticLayers,
    animation: &Animation,
    table: &mut SymbolTable,
) -> (Vec<FrameData>, Vec<LayerData>, Vec<SpriteData>) {
    let (scene, layout) = (layers.scene, layers.scene.world.layout());
    let create_layer = |group| LayerData { group, changes: BTreeMap::new() };
    let mut dynamic_layers = [Group::Reach, Group::Hazards, Group::Hazards, Group::Hazards].map(create_layer);
    let mut sprites: Vec<_> = layers.sprites.iter().map(|sprite| SpriteData::new(scene, sprite)).collect();
    let (mut frames, mut cell_indexes) = (Vec::new(), vec![-1; sprites.len()]);
    for (frame_index, frame) in animation.frames().enumerate() {
        for ((sprite, previous_index), state) in sprites.iter_mut().zip(&mut cell_indexes).zip(&frame.sprites) {
            let state = state.filter(|&(cell, _)| layout.contains(cell));
            let cell_index = state.map_or(-1, |(cell, _)| layout.cell_index(cell) as i64);
            sprite.moves.push(cell_index - std::mem::replace(previous_index, cell_index));
            if let Some((_, symbol)) = state {
                record_change(&mut sprite.symbol_changes, frame_index, table.encode_symbol(symbol));
            }
        }
        for (data, layer) in dynamic_layers.iter_mut().zip([&frame.reach, &frame.sight, &frame.blizzards, &frame.gates])
        {
            record_change(&mut data.changes, frame_index, table.encode_layer(layer));
        }
        frames.push(FrameData { tick: frame.tick.unwrap_or_default(), caption: frame.caption });
    }

    let mut encode_static = |group, layer: &Layer| {
        let mut data = create_layer(group);
        record_change(&mut data.changes, 0, table.encode_layer(layer));
        data
    };
    let [reach, sight, blizzards, gates] = dynamic_layers;
    let extent = layers.build_extent_layer().unwrap_or_default();
    let mut tile_layers: Vec<_> = layers.terrain.iter().map(|layer| encode_static(Group::Map, layer)).collect();
    tile_layers.extend([encode_static(Group::Extent, &extent), reach, sight]);
    tile_layers.extend(layers.annotations.iter().map(|layer| encode_static(Group::Map, layer)));
    tile_layers.extend([blizzards, gates]);
    (frames, tile_layers, sprites)
}

/// Appends `value` to `changes` if it differs from the latest one, which is initially the default.
fn record_change<T: PartialEq + Default>(changes: &mut BTreeMap<usize, T>, frame_index: usize, value: T) {
    if *changes.values().next_back().unwrap_or(&T::default()) != value {
        changes.insert(frame_index, value);
    }
}

impl SpriteData {
    fn new(scene: &Scene, sprite: &Sprite) -> Self {
        Self {
            name: sprite.describe(scene),
            label: sprite.create_label(scene, Cell::default()),
            group: if matches!(sprite.role, Role::Patrol(_) | Role::Traffic(..)) {
                Group::Hazards
            } else {
                Group::Agents
            },
            route_index: if let Role::Robot(index, _) = sprite.role { Some(index) } else { None },
            moves: Vec::new(),
            symbol_changes: BTreeMap::new(),
        }
    }
}

/// Lists the names of the markers and gates.
fn list_places(layers: &StaticLayers) -> Vec<PlaceData> {
    let (world, layout) = (layers.scene.world, layers.scene.world.layout());
    let markers = layers
        .markers
        .iter()
        .filter(|marker| layout.contains(marker.cell) && marker.symbol != Symbol::Collected)
        .filter_map(|marker| {
            Some(PlaceData { name: marker.symbol.describe()?, cell_indexes: vec![layout.cell_index(marker.cell)] })
        });
    let gates = world.gates().iter().enumerate().take(MAX_MARKER_COUNT).map(|(index, gate)| PlaceData {
        name: label::describe_obstacle(world.identify_gate(index)),
        cell_indexes: gate.place.cells().take(MAX_MARKER_COUNT).map(|cell| layout.cell_index(cell)).collect(),
    });
    markers.chain(gates).collect()
}
