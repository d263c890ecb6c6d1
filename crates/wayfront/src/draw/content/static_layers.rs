//! The content that all ticks of a scene share.

use rustc_hash::FxHashSet;

use super::cell_symbols::{get_terrain_symbol, get_turn_restriction_symbol};
use super::gates::list_gate_labels;
use super::label::Label;
use super::marker::{Marker, list_fleet_markers, list_trip_markers};
use super::polyline::Polyline;
use super::route_line::RouteLine;
use super::shading::Shading;
use super::sprite::Sprite;
use super::visibility::Group;
use crate::draw::graphics::color::Color;
use crate::draw::graphics::symbol::{Patch, Symbol};
use crate::draw::graphics::tiling::{Layer, Tiling};
use crate::draw::scene::Scene;
use crate::grid::cell::Cell;
use crate::input::Kind;

pub(crate) struct StaticLayers<'a> {
    pub scene: &'a Scene<'a>,
    pub tiling: Tiling,
    /// Walls, water, streets and the shades of costs or distances, below the frontier.
    pub terrain: [Layer; 2],
    pub shading_legend: Vec<(Symbol, String)>,
    /// Turn restrictions, road markings, numbers and map letters, above the frontier.
    pub annotations: Vec<Layer>,
    pub patrol_paths: Vec<Polyline>,
    /// The whole route of each robot.
    pub robot_routes: Vec<Polyline>,
    pub route_line: RouteLine,
    pub markers: Vec<Marker>,
    pub sprites: Vec<Sprite<'a>>,
    pub labels: Vec<Label>,
    /// The size of markers and sprites, in cells.
    pub marker_size: f32,
}

impl<'a> StaticLayers<'a> {
    pub fn new(scene: &'a Scene<'a>, tiling: Tiling) -> Self {
        let Scene { world, kind, .. } = *scene;
        let mut route_line = scene.route().map(|route| RouteLine::new(route, kind)).unwrap_or_default();
        let patrols = world.patrols().iter().map(|patrol| (&patrol.steps[..], Color::ORANGE));
        let robots = scene.robots().enumerate().map(|(index, route)| (route.steps(), Color::for_robot(index)));
        let letters = world.letters().iter().filter(|_| tiling.step == 1);
        let letters =
            letters.flat_map(|(&letter, place)| place.cells().map(move |cell| (cell, Symbol::Letter(letter))));
        let markers = [list_fleet_markers(scene), list_trip_markers(scene)].concat();
        // A gate or marker would only partly cover a letter.
        let gate_cells = world.gates().iter().flat_map(|gate| gate.place.cells());
        let covered_cells: FxHashSet<Cell> = gate_cells.chain(markers.iter().map(|marker| marker.cell)).collect();
        let shading = Shading::new(scene, tiling);
        Self {
            scene,
            tiling,
            terrain: [tiling.sample(world, |cell| get_terrain_symbol(scene, cell)), shading.shades],
            shading_legend: shading.legend,
            annotations: vec![
                shading.numbers,
                tiling.sample(world, |cell| get_turn_restriction_symbol(scene, cell)),
                tiling.gather(letters.filter(|(cell, _)| !covered_cells.contains(cell))),
            ],
            patrol_paths: Polyline::from_paths(Group::Hazards, patrols),
            robot_routes: Polyline::from_paths(Group::Route, robots),
            labels: list_gate_labels(world).chain(route_line.labels.drain(..)).collect(),
            route_line,
            markers,
            sprites: Sprite::list_all(scene),
            marker_size: if matches!(kind, Kind::Roads(_)) { 0.24 } else { 1.0 },
        }
    }

    /// Counts the sprites, gate cells and cells within sight range, which every frame processes.
    pub fn count_moving_items(&self) -> usize {
        let world = self.scene.world;
        let sights = world.patrols().iter().filter_map(|patrol| patrol.sight);
        let sight_areas =
            sights.map(|sight| (((2.0 * sight.range + 1.0).powi(2)) as usize).min(world.layout().cell_count()));
        self.sprites.len() + world.gates().iter().map(|gate| gate.place.cells().len()).chain(sight_areas).sum::<usize>()
    }

    /// Returns the cells that the agent ever reaches, if it has no route.
    pub fn build_extent_layer(&self) -> Option<Layer> {
        self.scene
            .extent()
            .map(|extent| self.tiling.gather(extent.list_symbols(None, Patch::for_kind(self.scene.kind))))
    }

    /// Describes the downsampling, if there is any.
    pub fn describe_downsampling(&self) -> Option<String> {
        (self.tiling.step > 1).then(|| format!("Downsampled: a tile covers {0} x {0} cells.", self.tiling.step))
    }
}
