//! Symbols at fixed positions: starts, stops, goals, keys, items and waits.

use std::collections::BTreeMap;

use super::activity::StationaryInterval;
use super::label::Label;
use super::visibility::Visibility;
use crate::base::number_format::format_thousands;
use crate::base::tick::Tick;
use crate::draw::graphics::color::Color;
use crate::draw::graphics::point::Point;
use crate::draw::graphics::symbol::Symbol;
use crate::draw::scene::Scene;
use crate::grid::cell::Cell;
use crate::grid::direction::Direction;
use crate::input::Kind;
use crate::model::place::Place;
use crate::model::route::Route;

/// The limit on markers or labels of one kind. More would hide the map.
pub(crate) const MAX_MARKER_COUNT: usize = 5000;

#[derive(Clone, Copy)]
pub(crate) struct Marker {
    pub cell: Cell,
    /// The position of the symbol's center.
    pub at: Point,
    pub symbol: Symbol,
    pub visibility: Visibility,
}

impl Marker {
    /// On a road map the turns cover a cell's center, so a marker is beside the street, and the goal's is at its exit.
    fn new(kind: &Kind, cell: Cell, symbol: Symbol) -> Self {
        let mut at = Point::center_of(cell);
        if let Kind::Roads(roads) = kind {
            let has_exit = symbol == Symbol::Goal && roads.layout.contains(cell);
            let exit = has_exit.then(|| roads.crossing(cell).goals.first()).flatten();
            at = at + Point::toward(exit.unwrap_or(Direction::North), 0.35, -0.35);
        }
        Self { cell, at, symbol, visibility: Visibility::ALWAYS }
    }
}

/// Lists the goal of each robot.
pub(crate) fn list_fleet_markers(scene: &Scene) -> Vec<Marker> {
    let create_marker = |(index, route): (usize, &Route)| {
        Some(Marker::new(scene.kind, route.steps().last()?.cell, Symbol::AgentGoal(Color::for_robot(index))))
    };
    let shows_goals = scene.robots().count() <= MAX_MARKER_COUNT;
    scene.robots().enumerate().filter(|_| shows_goals).filter_map(create_marker).collect()
}

/// Lists the keys, the items, and the starts, stops and goal of the scene's trip. A stop on a start or the goal is omitted.
pub(crate) fn list_trip_markers(scene: &Scene) -> Vec<Marker> {
    let mut markers = list_collectible_markers(scene);
    let Some(trip) = scene.marked_trip else { return markers };
    let starts: Place = trip.starts.iter().map(|start| start.cell).collect();
    let stops = (1..).zip(&trip.stops).flat_map(|(number, stop)| list_cells(&stop.place, Symbol::Stop(number)));
    let is_endpoint = |cell| starts.contains(cell) || trip.goal.contains(cell);
    let stops = stops.take(MAX_MARKER_COUNT).filter(|&(cell, _)| !is_endpoint(cell));
    let symbols = list_cells(&starts, Symbol::Start).chain(stops).chain(list_cells(&trip.goal, Symbol::Goal));
    markers.extend(symbols.map(|(cell, symbol)| Marker::new(scene.kind, cell, symbol)));
    markers
}

/// Lists the keys and items, each until the route takes it, and then a marker on the cell where it did.
fn list_collectible_markers(scene: &Scene) -> Vec<Marker> {
    let keys = scene.keys().distinct.iter().map(|key| (&key.place, Symbol::Key(key.style), key.pickup_tick));
    let items = (1..=u8::MAX).zip(scene.marked_trip.into_iter().flat_map(|trip| &trip.items)).map(|(number, place)| {
        let pickup_tick = scene.route().and_then(|route| route.collected().get(usize::from(number) - 1));
        (place, Symbol::Item(number), pickup_tick.copied())
    });
    let mut markers = Vec::new();
    for (place, symbol, pickup_tick) in items.chain(keys) {
        let create_marker = |cell, symbol, visibility| Marker { visibility, ..Marker::new(scene.kind, cell, symbol) };
        let before = Visibility { until: pickup_tick, ..Visibility::ALWAYS };
        markers.extend(list_cells(place, symbol).map(|(cell, symbol)| create_marker(cell, symbol, before)));
        if let Some((from, cell)) = pickup_tick.and_then(|tick| Some((tick, scene.route()?.cell_at(tick)?))) {
            markers.push(create_marker(cell, Symbol::Collected, Visibility { from, ..Visibility::ALWAYS }));
        }
    }
    markers
}

fn list_cells(place: &Place, symbol: Symbol) -> impl Iterator<Item = (Cell, Symbol)> + '_ {
    place.cells().take(MAX_MARKER_COUNT).map(move |cell| (cell, symbol))
}

/// Returns one marker per cell of `intervals`, with a label of its total ticks. It is moved off any of `others`.
pub(crate) fn list_wait_markers(intervals: &[StationaryInterval], others: &[Marker]) -> (Vec<Marker>, Vec<Label>) {
    let mut totals: BTreeMap<Cell, (Tick, Tick)> = BTreeMap::new();
    for interval in intervals {
        totals.entry(interval.cell).or_insert((interval.from, 0)).1 += interval.ticks;
    }
    let create_marker = |(cell, (from, ticks)): (Cell, (Tick, Tick))| {
        let (center, visibility) = (Point::center_of(cell), Visibility::on_route(from));
        let at = if others.iter().any(|other| other.at == center) { center + Point(0.75, 0.0) } else { center };
        let text = format!("+{}", format_thousands(ticks));
        let label = Label { at: at + Point(0.5, 0.5), text, color: Color::DARK_GRAY, min_scale: 22.0, visibility };
        (Marker { cell, at, symbol: Symbol::Wait, visibility }, label)
    };
    totals.into_iter().map(create_marker).unzip()
}
