//! Keys and items: what each cell adds to an agent's inventory, and what it requires.

use crate::grid::cell::Cell;
use crate::grid::direction::Directions;
use crate::grid::layout::GridLayout;
use crate::model::features::Features;
use crate::model::place::Place;
use crate::model::trip::Trip;
use crate::world::World;

/// One bit for each of [`World::list_inventory_places`].
pub(crate) type Inventory = u32;

#[derive(Clone, Copy, Default)]
struct CellEffect {
    granted: Inventory,
    required: Inventory,
    /// The directions of the neighbors that require a key.
    locked_exits: Directions,
}

pub(crate) struct Task<'a> {
    /// The place of each inventory bit.
    pub places: Vec<&'a Place>,
    /// The bits that the goal requires.
    pub items: Inventory,
    /// The cells of each gate that needs a key.
    pub locked_places: Vec<&'a Place>,
    layout: GridLayout,
    /// For each cell, an index in `effects`, where 0 has no effect. Pages that a search does not read stay unmapped.
    effect_indexes: Vec<u32>,
    effects: Vec<CellEffect>,
}

impl<'a> Task<'a> {
    /// `trip` must be valid in `world`. No gate is locked unless `features` has keys.
    pub fn new(world: &'a World, trip: &'a Trip, features: Features) -> Self {
        let (layout, has_locks) = (world.layout(), features.contains(Features::KEYS));
        let mut places = world.list_inventory_places(&trip.items).unwrap_or_default();
        places.retain(|place| has_locks || trip.items.iter().any(|item| item.has_same_cells(place)));
        let (effect_indexes, effects) = (vec![0; layout.cell_count()], vec![CellEffect::default()]);
        let mut task =
            Self { places: places.clone(), items: 0, locked_places: Vec::new(), layout, effect_indexes, effects };
        task.items = trip.items.iter().fold(0, |items, item| items | task.find_bit(item));
        for (bit_index, place) in places.iter().enumerate() {
            place.cells().for_each(|cell| task.get_effect_mut(cell).granted |= 1 << bit_index);
        }
        for (gate, key) in
            world.gates().iter().filter(|_| has_locks).filter_map(|gate| Some((gate, gate.key.as_ref()?)))
        {
            task.locked_places.push(&gate.place);
            let key_bit = task.find_bit(key);
            for cell in gate.place.cells() {
                task.get_effect_mut(cell).required |= key_bit;
                for side in trip.agent.directions().iter().filter(|&side| layout.contains(cell.step(side))) {
                    task.get_effect_mut(cell.step(side)).locked_exits |= side.opposite().into();
                }
            }
        }
        task
    }

    /// Returns the inventory bit of a key or an item.
    pub fn find_bit(&self, place: &Place) -> Inventory {
        self.places.iter().position(|known| known.has_same_cells(place)).map_or(0, |index| 1 << index)
    }

    fn get_effect_mut(&mut self, cell: Cell) -> &mut CellEffect {
        let effect_index = &mut self.effect_indexes[self.layout.cell_index(cell)];
        if *effect_index == 0 {
            *effect_index = self.effects.len() as u32;
            self.effects.push(CellEffect::default());
        }
        &mut self.effects[*effect_index as usize]
    }

    #[inline]
    fn get_effect(&self, cell: Cell) -> &CellEffect {
        &self.effects[self.effect_indexes[self.layout.cell_index(cell)] as usize]
    }

    /// The keys and items that are on `cell`.
    #[inline]
    pub fn granted_at(&self, cell: Cell) -> Inventory {
        self.get_effect(cell).granted
    }

    /// The keys that an agent needs to enter `cell`.
    #[inline]
    pub fn required_at(&self, cell: Cell) -> Inventory {
        self.get_effect(cell).required
    }

    /// Returns the moves from `cell` that need a key that `inventory` lacks.
    #[inline]
    pub fn find_locked_exits(&self, cell: Cell, inventory: Inventory) -> Directions {
        let exits = self.get_effect(cell).locked_exits.iter();
        exits.filter(|&exit| self.required_at(cell.step(exit)) & !inventory != 0).collect()
    }
}
