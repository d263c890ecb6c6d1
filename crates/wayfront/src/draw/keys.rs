//! The distinct keys of a world's gates, and when a route takes each.

use super::graphics::color::Color;
use super::graphics::symbol::KeyStyle;
use crate::base::tick::Tick;
use crate::model::place::Place;
use crate::model::route::Step;
use crate::world::World;

#[derive(Debug)]
pub(crate) struct Key {
    pub place: Place,
    pub style: KeyStyle,
    /// The first tick at which the route is on `place`.
    pub pickup_tick: Option<Tick>,
}

#[derive(Debug)]
pub(crate) struct Keys {
    pub distinct: Vec<Key>,
    /// An index into `distinct` for each gate that has a key.
    indexes_by_gate: Vec<Option<usize>>,
}

impl Keys {
    pub fn new(world: &World, steps: &[Step]) -> Self {
        let mut unused_tags =
            ('a'..='z').chain('1'..='9').chain('A'..='Z').filter(|tag| !world.letters().contains_key(tag));
        let mut distinct: Vec<Key> = Vec::new();
        let mut register_key = |place: &Place| {
            distinct.iter().position(|key| key.place.has_same_cells(place)).unwrap_or_else(|| {
                let letter =
                    world.letters().iter().find(|(_, other)| other.has_same_cells(place)).map(|(&letter, _)| letter);
                let tag = letter.or_else(|| unused_tags.next()).unwrap_or(' ');
                let pickup_tick = steps.iter().find(|step| place.contains(step.cell)).map(|step| step.tick);
                distinct.push(Key {
                    place: place.clone(),
                    style: KeyStyle { color: Color::for_key(distinct.len()), tag },
                    pickup_tick,
                });
                distinct.len() - 1
            })
        };
        let indexes_by_gate = world.gates().iter().map(|gate| gate.key.as_ref().map(&mut register_key)).collect();
        Self { distinct, indexes_by_gate }
    }

    /// Returns the key of the gate with `gate_index`, if it has one.
    pub fn get(&self, gate_index: usize) -> Option<&Key> {
        self.indexes_by_gate[gate_index].map(|index| &self.distinct[index])
    }
}
