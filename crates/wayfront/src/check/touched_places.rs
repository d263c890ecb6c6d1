//! The keys and items that a route has touched so far.

use rustc_hash::FxHashMap;

use crate::grid::cell::Cell;
use crate::model::place::Place;
use crate::model::trip::Trip;
use crate::world::World;

pub(super) struct TouchedPlaces<'a> {
    /// The keys and items that are still to be touched.
    missing: Vec<&'a Place>,
    /// For each cell, the index and the key of each locked gate on it.
    locks: FxHashMap<Cell, Vec<(usize, &'a Place)>>,
}

impl<'a> TouchedPlaces<'a> {
    pub fn new(world: &'a World, trip: &'a Trip) -> Self {
        let mut locks: FxHashMap<_, Vec<_>> = FxHashMap::default();
        for (index, gate) in world.gates().iter().enumerate() {
            for (key, cell) in gate.key.iter().flat_map(|key| gate.place.cells().map(move |cell| (key, cell))) {
                locks.entry(cell).or_default().push((index, key));
            }
        }
        Self { missing: world.list_inventory_places(&trip.items).unwrap_or_default(), locks }
    }

    pub fn touch(&mut self, cell: Cell) {
        self.missing.retain(|place| !place.contains(cell));
    }

    pub fn contains(&self, place: &Place) -> bool {
        !self.missing.iter().any(|missing| missing.has_same_cells(place))
    }

    /// Returns the index and the key of a gate on `cell` whose key is missing.
    pub fn find_locked_gate(&self, cell: Cell) -> Option<(usize, &'a Place)> {
        self.locks.get(&cell)?.iter().copied().find(|(_, key)| !self.contains(key))
    }
}
