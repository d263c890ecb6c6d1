//! The state of each gate at a tick.

use super::label::Label;
use crate::base::tick::Tick;
use crate::draw::graphics::symbol::Symbol;
use crate::draw::scene::Scene;
use crate::grid::cell::Cell;
use crate::world::World;
use crate::world::obstacles::gate::Gate;

/// Lists the symbol of each gate cell at `tick`.
pub(crate) fn list_gate_symbols(scene: &Scene, tick: Tick) -> impl Iterator<Item = (Cell, Symbol)> {
    scene.world.gates().iter().enumerate().flat_map(move |(index, gate)| {
        let symbol = match scene.keys().get(index) {
            Some(key) if key.pickup_tick.is_none_or(|pickup_tick| tick < pickup_tick) => Symbol::LockedGate(key.style),
            _ if gate.is_closed(tick) => Symbol::ClosedGate,
            Some(key) => Symbol::UnlockedGate(key.style),
            None => Symbol::OpenGate,
        };
        gate.place.cells().map(move |cell| (cell, symbol))
    })
}

/// Lists the symbols that the gates can have, for the legend.
pub(crate) fn list_gate_samples(scene: &Scene) -> Vec<Symbol> {
    let mut samples = Vec::new();
    if let Some(key) = scene.keys().distinct.first() {
        samples.push(Symbol::LockedGate(key.style));
    }
    if let Some(key) = scene.keys().distinct.iter().find(|key| key.pickup_tick.is_some()) {
        samples.push(Symbol::UnlockedGate(key.style));
    }
    if scene.world.gates().iter().any(Gate::is_timed) {
        samples.extend([Symbol::ClosedGate, Symbol::OpenGate]);
    }
    samples
}

/// Labels each named gate, unless there are too many.
pub(crate) fn list_gate_labels(world: &World) -> impl Iterator<Item = Label> + '_ {
    let gates = world.gates().iter().filter(|_| world.gates().len() <= Label::MAX_NAMED_OBSTACLES);
    gates.filter_map(|gate| Some(Label::above(gate.place.cells().next()?, gate.name.as_ref()?)))
}
