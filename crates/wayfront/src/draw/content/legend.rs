//! The legend of a picture.

use std::mem::discriminant;

use super::gates::list_gate_samples;
use super::static_layers::StaticLayers;
use crate::draw::graphics::color::Color;
use crate::draw::graphics::symbol::Symbol;
use crate::draw::graphics::tiling::Layer;
use crate::grid::direction::Direction;

/// Returns one named symbol for each kind in `layers` and in `extra`, the symbols that frames add.
pub(crate) fn build_legend(layers: &StaticLayers, extra: impl Iterator<Item = Symbol>) -> Vec<(Symbol, String)> {
    let (scene, world) = (layers.scene, layers.scene.world);
    let sprites = layers
        .sprites
        .iter()
        .rev()
        .map(|sprite| sprite.get_state(scene, scene.first_tick()).map_or(sprite.symbol, |(_, symbol)| symbol));
    let sight = world.patrols().iter().any(|patrol| patrol.sight.is_some()).then_some(Symbol::Sight);
    let markers = layers.markers.iter().map(|marker| marker.symbol);
    let water = layers.terrain[0].symbols().find(|&symbol| symbol == Symbol::Water);
    let blizzards =
        world.blizzards().into_iter().flat_map(|_| [Symbol::Blizzard(Direction::East), Symbol::Blizzards(2)]);
    let turn_restrictions = layers
        .annotations
        .iter()
        .flat_map(Layer::symbols)
        .filter(|symbol| !matches!(symbol, Symbol::Letter(_) | Symbol::Cost(_) | Symbol::Distance { .. }))
        .map(|symbol| if matches!(symbol, Symbol::Crossing(_)) { Symbol::Turn } else { symbol });
    let mut symbols: Vec<Symbol> = Vec::new();
    let obstacles = list_gate_samples(scene).into_iter().chain(blizzards);
    for symbol in
        sprites.chain(sight).chain(markers).chain(extra).chain(obstacles).chain(turn_restrictions).chain(water)
    {
        if symbols.iter().all(|known| discriminant(known) != discriminant(&symbol)) {
            symbols.push(symbol);
        }
    }
    let legs = layers.scene.route().map_or(0, |route| route.legs().len());
    let leg_name = |leg: usize| match legs {
        1 => "route".to_owned(),
        _ if leg + 3 < legs => format!("legs {}, {}...", leg + 1, leg + 4),
        _ => format!("leg {}", leg + 1),
    };
    let lines = (0..legs.min(3)).map(|leg| (Symbol::LineSample(Color::for_leg(leg)), leg_name(leg)));
    let entries = symbols.into_iter().map(|symbol| (symbol, symbol.name().to_owned()));
    lines.chain(entries).chain(layers.shading_legend.iter().cloned()).collect()
}
