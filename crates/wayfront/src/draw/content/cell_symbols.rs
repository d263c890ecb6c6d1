//! The symbols of one cell of a world.

use crate::base::tick::Tick;
use crate::draw::graphics::symbol::{Symbol, list_street_sides};
use crate::draw::scene::Scene;
use crate::grid::cell::Cell;
use crate::grid::direction::Directions;
use crate::input::Kind;
use crate::world::World;

/// Returns the terrain symbol of `cell`, or `None` for land.
pub(crate) fn get_terrain_symbol(scene: &Scene, cell: Cell) -> Option<Symbol> {
    match scene.kind {
        Kind::Roads(roads) if roads.layout.contains(cell) => {
            Some(Symbol::Streets(list_street_sides(roads.crossing(cell))))
        }
        _ if scene.world.is_water(cell) => Some(Symbol::Water),
        _ => (!scene.world.is_floor(cell)).then_some(Symbol::Wall),
    }
}

/// Returns the cost of `cell`, if it is floor and costs more than 1.
pub(crate) fn get_extra_cost(world: &World, cell: Cell) -> Option<u32> {
    Some(world.cost(cell)).filter(|&cost| cost > 1 && world.is_floor(cell))
}

pub(crate) fn get_blizzard_symbol(world: &World, cell: Cell, tick: Tick) -> Option<Symbol> {
    let directions = world.blizzards()?.at(cell, tick);
    directions.first().map(|first| match directions.len() {
        1 => Symbol::Blizzard(first),
        count => Symbol::Blizzards(count as u8),
    })
}

/// Returns the symbol of the turn restriction on `cell`, if it has one.
pub(crate) fn get_turn_restriction_symbol(scene: &Scene, cell: Cell) -> Option<Symbol> {
    if let Kind::Roads(roads) = scene.kind {
        return roads.layout.contains(cell).then(|| Symbol::Crossing(roads.crossing(cell)));
    }
    let restrictions = Some(scene.world.turn_restrictions()).filter(|table| !table.is_empty())?;
    let directions = scene.marked_trip.map_or(Directions::CARDINAL, |trip| trip.agent.directions());
    let get_exits = |heading| restrictions.exits(scene.world.layout().cell_index(cell), heading);
    let mut bans = [Directions::NONE; 8];
    directions.iter().for_each(|heading| bans[heading as usize] = directions - get_exits(Some(heading)));
    let is_one_way = directions.iter().all(|heading| get_exits(Some(heading)) == get_exits(None));
    (bans != [Directions::NONE; 8])
        .then(|| if is_one_way { Symbol::OneWay(get_exits(None)) } else { Symbol::Bans(bans) })
}

/// Lists the cells that the patrols see at `tick`.
pub(crate) fn list_sight_symbols(world: &World, tick: Tick) -> impl Iterator<Item = (Cell, Symbol)> + '_ {
    (0..world.patrols().len())
        .flat_map(move |index| world.list_seen_cells(index, tick))
        .map(|cell| (cell, Symbol::Sight))
}
