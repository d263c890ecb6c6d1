//! Checks that places, trips and paths are valid in a world.

use super::World;
use crate::base::error::Error;
use crate::base::limits::{LAST_TICK, MAX_KEYS_AND_ITEMS, MAX_STOPS, check_count, check_tick, make_limit_error};
use crate::grid::cell::Cell;
use crate::model::place::Place;
use crate::model::route::{Route, Step};
use crate::model::trip::{Finish, Trip};

impl World {
    pub(crate) fn require_floor(&self, role: impl std::fmt::Display, cell: Cell) -> Result<(), Error> {
        self.terrain.require_floor(role, cell)
    }

    pub(crate) fn require_place(&self, role: &str, place: &Place) -> Result<(), Error> {
        if place.cells().len() == 0 {
            return Err(Error::new(format!("{role} has no cell")));
        }
        place.cells().try_for_each(|cell| self.require_floor(role, cell))
    }

    pub(super) fn validate_path(&self, route: &Route) -> Result<(), Error> {
        let last = route.steps.last().ok_or_else(|| Error::new("the path is empty"))?;
        if !(last.tick..=LAST_TICK).contains(&route.arrival()) {
            return Err(Error::new(format!("the path arrives at tick {}, out of range", route.arrival())));
        }
        self.find_invalid_move(&route.steps, true).map_or(Ok(()), |(_, error)| Err(error))
    }

    /// Returns the index of the first of `steps` that is not on floor or is no move from its predecessor, with the error.
    pub(crate) fn find_invalid_move(&self, steps: &[Step], allows_diagonal: bool) -> Option<(usize, Error)> {
        let is_neighbor =
            |from: Cell, to: Cell| if allows_diagonal { from.is_adjacent(to) } else { from.distance(to) == 1 };
        let is_move = |from: Step, to: Step| from.tick < to.tick && is_neighbor(from.cell, to.cell);
        let index =
            (0..steps.len()).find(|&i| !self.is_floor(steps[i].cell) || i > 0 && !is_move(steps[i - 1], steps[i]))?;
        let Step { tick, cell } = steps[index];
        let error =
            self.require_floor(format_args!("at tick {tick} the path's cell"), cell).err().unwrap_or_else(|| {
                Error::new(format!("at tick {tick} the path jumps from {} to {cell}", steps[index - 1].cell)).help(
                    "in one tick an agent waits or moves to a neighbor; a diagonal move needs the `diagonal` option",
                )
            });
        Some((index, error))
    }

    /// Returns the distinct places among `items` and the keys of the gates. Each is one bit of an agent's inventory.
    pub(crate) fn list_inventory_places<'a>(&'a self, items: &'a [Place]) -> Result<Vec<&'a Place>, Error> {
        let mut places: Vec<&Place> = Vec::new();
        for place in items.iter().chain(self.gates.iter().filter_map(|gate| gate.key.as_ref())) {
            if !places.iter().any(|known| known.has_same_cells(place)) {
                places.push(place);
            }
            if places.len() > MAX_KEYS_AND_ITEMS {
                return Err(make_limit_error("distinct keys and items", MAX_KEYS_AND_ITEMS));
            }
        }
        Ok(places)
    }
}

impl Trip {
    /// Returns the goal behavior that applies in `world`.
    pub fn finish_in(&self, world: &World) -> Finish {
        self.finish.unwrap_or(if world.has_traffic() { Finish::Stay } else { Finish::Leave })
    }

    /// Checks that the trip is within the limits, and that its cells are floor in `world`.
    pub(crate) fn validate(&self, world: &World) -> Result<(), Error> {
        check_count("stops", self.stops.len(), MAX_STOPS)?;
        check_tick("a departure", self.depart)?;
        self.agent.validate()?;
        self.items.iter().try_for_each(|item| world.require_place("the item", item))?;
        if !self.items.is_empty() {
            world.list_inventory_places(&self.items)?;
        }
        if self.starts.is_empty() {
            return Err(Error::new("the trip has no start"));
        }
        self.starts.iter().try_for_each(|start| world.require_floor("the start", start.cell))?;
        for stop in &self.stops {
            check_tick("a dwell", stop.dwell)?;
            world.require_place("the stop", &stop.place)?;
        }
        if self.goal.is_anywhere() { Ok(()) } else { world.require_place("the goal", &self.goal) }
    }
}
