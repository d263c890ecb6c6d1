//! The content of one tick.

use super::captions;
use super::cell_symbols::{get_blizzard_symbol, list_sight_symbols};
use super::gates::list_gate_symbols;
use super::static_layers::StaticLayers;
use crate::base::tick::Tick;
use crate::draw::graphics::symbol::{Patch, Symbol};
use crate::draw::graphics::tiling::{Layer, Tiling};
use crate::draw::reachability::{MAX_FRONTIER_TICKS, iter_frontiers, list_reach_symbols};
use crate::draw::scene::Scene;
use crate::grid::cell::Cell;

pub(crate) struct Frame {
    /// `None` for the overview of the whole route.
    pub tick: Option<Tick>,
    pub caption: String,
    pub reach: Layer,
    pub sight: Layer,
    pub blizzards: Layer,
    pub gates: Layer,
    /// The cell and symbol of each sprite that is present.
    pub sprites: Vec<Option<(Cell, Symbol)>>,
}

impl Frame {
    /// Builds the frame of `tick`. `reach` is `None` if the frontier was not computed.
    pub fn new(layers: &StaticLayers, tick: Tick, reach: Option<Layer>) -> Self {
        let StaticLayers { scene, tiling, .. } = *layers;
        let world = scene.world;
        let blizzards = world.blizzards().map(|_| tiling.sample(world, |at| get_blizzard_symbol(world, at, tick)));
        Self {
            tick: Some(tick),
            caption: Self::build_caption(scene, tick, reach.is_some()),
            reach: reach.unwrap_or_default(),
            sight: tiling.gather(list_sight_symbols(world, tick)),
            blizzards: blizzards.unwrap_or_default(),
            gates: tiling.gather(list_gate_symbols(scene, tick)),
            sprites: layers.sprites.iter().map(|sprite| sprite.get_state(scene, tick)).collect(),
        }
    }

    /// Builds the frame of a still image: the scene's tick if it has one, or else the overview.
    pub fn for_still_image(layers: &StaticLayers) -> Self {
        let scene = layers.scene;
        if let Some(tick) = scene.tick {
            return Self::new(layers, tick, build_frontier_layers(scene, layers.tiling, &[tick]).remove(0));
        }
        let mut frame = Self::new(layers, scene.first_tick(), layers.build_extent_layer());
        if scene.route().is_some() {
            // The agent would hide its start.
            frame.sprites.pop();
        }
        let subject = (!scene.world.is_static()).then_some("What moves is");
        Self { tick: None, caption: captions::describe_overview(scene, subject), ..frame }
    }

    pub fn build_caption(scene: &Scene, tick: Tick, has_reach: bool) -> String {
        captions::describe_tick(scene, tick) + if has_reach { "" } else { " (reachable cells not computed)" }
    }
}

/// Returns the frontier at each of `ticks`, which increase; `None` for those past the work limit.
pub(crate) fn build_frontier_layers(scene: &Scene, tiling: Tiling, ticks: &[Tick]) -> Vec<Option<Layer>> {
    let Some((trip, _)) = scene.trip.filter(|_| scene.shows_reachable_cells && !scene.is_octile()) else {
        return vec![Some(Layer::default()); ticks.len()];
    };
    let mut frontiers = iter_frontiers(scene.world, trip).peekable();
    let build_layer = |&tick: &Tick| {
        if tick.saturating_sub(trip.depart) > MAX_FRONTIER_TICKS {
            return None;
        }
        while frontiers.next_if(|next| next.as_ref().is_some_and(|frontier| frontier.tick < tick)).is_some() {}
        match frontiers.peek() {
            Some(None) => None,
            Some(Some(next)) if next.tick == tick => {
                Some(tiling.gather(list_reach_symbols(&next.cells, Patch::for_kind(scene.kind))))
            }
            _ => Some(Layer::default()),
        }
    };
    ticks.iter().map(build_layer).collect()
}
