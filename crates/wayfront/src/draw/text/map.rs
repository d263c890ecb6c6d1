//! The map of a scene as glyphs.

use super::glyph::Glyph;
use super::grid::GlyphGrid;
use super::window::Window;
use super::{road_map, route};
use crate::base::tick::Tick;
use crate::draw::content::activity::list_stationary_intervals;
use crate::draw::content::cell_symbols::{
    get_blizzard_symbol, get_extra_cost, get_terrain_symbol, get_turn_restriction_symbol, list_sight_symbols,
};
use crate::draw::content::gates::list_gate_symbols;
use crate::draw::content::marker::list_trip_markers;
use crate::draw::content::sprite::Sprite;
use crate::draw::graphics::color::Color;
use crate::draw::graphics::symbol::{KeyStyle, Patch, Symbol};
use crate::draw::scene::Scene;
use crate::grid::cell::Cell;
use crate::input::Kind;
use crate::model::route::{Route, Step};

const FLOOR: Glyph = Glyph('.', Color::GRAY);
/// The letters that stand for markers, gates and waits. With a trip, the map's own are hidden.
const RESERVED_LETTERS: &str = "SGXo";
/// The color of each digit of a heat map.
pub(super) const DIGIT_COLORS: [Color; 10] = [
    Color::GREEN,
    Color::GREEN,
    Color::SKY,
    Color::SKY,
    Color::YELLOW,
    Color::YELLOW,
    Color::VERMILION,
    Color::VERMILION,
    Color::PURPLE,
    Color::PURPLE,
];

/// Returns the width and height of a cell in characters.
pub(super) fn get_cell_pitch(scene: &Scene) -> (u32, u32) {
    if matches!(scene.kind, Kind::Roads(_)) { road_map::PITCH } else { (1, 1) }
}

/// A cell holds one character, so the overview of a trip omits moving objects.
pub(super) fn is_trip_overview(scene: &Scene) -> bool {
    scene.tick.is_none() && scene.trip.is_some()
}

/// Draws the part of the map around the agent that fits in `columns` × `rows` characters.
pub(super) fn draw_scene(scene: &Scene, columns: u32, rows: u32) -> GlyphGrid {
    let (world, tick, is_overview) = (scene.world, scene.first_tick(), is_trip_overview(scene));
    let mut grid =
        GlyphGrid::new(Window::centered_on(find_focus_cell(scene), world, get_cell_pitch(scene), columns, rows));
    let is_road_map = matches!(scene.kind, Kind::Roads(_));
    // One tick of a valley uses the puzzle's own notation, without the route or markers.
    let is_puzzle_style = !is_overview && matches!(scene.kind, Kind::Valley);
    draw_terrain(&mut grid, scene, scene.marked_trip.is_some() && !is_puzzle_style);
    let reached =
        scene.extent().into_iter().flat_map(|extent| extent.list_symbols(scene.tick, Patch::for_kind(scene.kind)));
    let reached: Vec<_> = reached.filter(|&(cell, _)| grid.get(cell).is_some()).collect();
    reached.iter().for_each(|&(cell, symbol)| grid.put_symbol(cell, symbol));
    for cell in grid.window.cells() {
        let blizzards = get_blizzard_symbol(world, cell, tick).filter(|_| !is_overview);
        match blizzards.or_else(|| get_turn_restriction_symbol(scene, cell)) {
            Some(Symbol::Crossing(crossing)) => road_map::draw_junction(&mut grid, cell, crossing),
            Some(symbol) => grid.put_symbol(cell, symbol),
            None => {}
        }
    }
    // A junction's turns cover its center.
    reached.iter().filter(|_| is_road_map).for_each(|&(cell, symbol)| grid.put_symbol(cell, symbol));
    match scene.route() {
        Some(route) if is_road_map => road_map::draw_route(&mut grid, list_steps_until(route, scene.tick)),
        Some(route) if !is_puzzle_style => {
            route::draw_route(&mut grid, list_steps_until(route, scene.tick), route.legs())
        }
        _ => {}
    }
    if !is_overview {
        list_sight_symbols(world, tick).for_each(|(cell, symbol)| grid.put_symbol(cell, symbol));
    }
    list_gate_symbols(scene, tick).for_each(|(cell, symbol)| draw_gate(&mut grid, cell, symbol));
    if is_overview {
        list_stationary_intervals(scene).for_each(|interval| grid.put_symbol(interval.cell, Symbol::Wait));
    }
    // On a road map the arrows in and out show the start and goal.
    if !is_road_map && !is_puzzle_style {
        let markers = list_trip_markers(scene)
            .into_iter()
            .filter(|marker| marker.visibility.contains(tick) && marker.symbol != Symbol::Collected);
        markers.for_each(|marker| grid.put_symbol(marker.cell, marker.symbol));
    }
    for sprite in Sprite::list_all(scene).iter().filter(|_| !is_overview) {
        let Some((cell, symbol)) = sprite.get_state(scene, tick) else { continue };
        match (symbol, scene.kind) {
            (Symbol::Agent, Kind::Valley) => grid.put_named(cell, (0, 0), Glyph('E', Color::WHITE), "expedition"),
            (symbol, _) => grid.put_symbol(cell, symbol),
        }
    }
    grid
}

/// Draws the walls, water, costs or distances, and the map's letters except those that markers use if `has_markers`.
fn draw_terrain(grid: &mut GlyphGrid, scene: &Scene, has_markers: bool) {
    let world = scene.world;
    for cell in grid.window.cells() {
        let band =
            scene.heat_map.and_then(|map| Some(map.get_distance(cell)? / map.compute_band_width(DIGIT_COLORS.len())));
        match (band, get_terrain_symbol(scene, cell).or_else(|| get_extra_cost(world, cell).map(Symbol::Cost))) {
            (Some(band), _) => {
                grid.put(cell, (0, 0), Glyph(char::from(b'0' + band as u8), DIGIT_COLORS[band as usize]))
            }
            (None, Some(symbol)) => grid.put_symbol(cell, symbol),
            (None, None) => grid.put(cell, (0, 0), FLOOR),
        }
    }
    for (&letter, place) in
        world.letters().iter().filter(|&(&letter, _)| !(has_markers && RESERVED_LETTERS.contains(letter)))
    {
        place
            .cells()
            .filter(|&cell| world.is_floor(cell))
            .for_each(|cell| grid.put_symbol(cell, Symbol::Letter(letter)));
    }
}

/// Draws a locked gate as its key's letter in upper case where possible, since text may have no color.
fn draw_gate(grid: &mut GlyphGrid, cell: Cell, symbol: Symbol) {
    if let Symbol::LockedGate(KeyStyle { tag: tag @ 'a'..='z', .. }) = symbol
        && !RESERVED_LETTERS.contains(tag.to_ascii_uppercase())
    {
        let glyph = Glyph(tag.to_ascii_uppercase(), Glyph::from_symbol(symbol).1);
        grid.put_named(cell, (0, 0), glyph, "gate locked by the lower-case key");
    } else {
        grid.put_symbol(cell, symbol);
    }
}

/// Returns the cell to keep in view: the agent's, or the first robot's.
fn find_focus_cell(scene: &Scene) -> Cell {
    let steps = scene.route().or_else(|| scene.robots().next()).map_or(&[][..], Route::steps);
    let entered = steps.partition_point(|step| step.tick <= scene.first_tick()).saturating_sub(1);
    let start = || Some(scene.marked_trip?.starts.first()?.cell);
    steps.get(entered).map(|step| step.cell).or_else(start).unwrap_or_default()
}

/// Returns the steps of `route` until `tick`, or with `None` all of them.
fn list_steps_until(route: &Route, tick: Option<Tick>) -> &[Step] {
    &route.steps()[..route.steps().partition_point(|step| tick.is_none_or(|tick| step.tick <= tick))]
}
