//! The rules that depend only on the world.

use std::fmt;

use super::cell_interval::CellInterval;
use super::verdict::{Rule, Violation};
use crate::base::tick::{NEVER, Tick};
use crate::grid::cell::Cell;
use crate::grid::direction::{Diagonal, Direction};
use crate::model::route::Step;
use crate::world::World;

/// Each `check_` method returns the violation of one rule, for a single route or an agent of a plan.
#[derive(Clone, Copy)]
pub(super) struct Validator<'a> {
    pub world: &'a World,
    /// The route's index, if it is part of a plan.
    pub agent: Option<usize>,
    pub diagonal: Diagonal,
}

impl Validator<'_> {
    #[cold]
    pub fn make_violation(self, rule: Rule, Step { tick, cell }: Step, description: fmt::Arguments<'_>) -> Violation {
        let when = if matches!(rule, Rule::Swap | Rule::Crossing) {
            format!("ticks {}–{tick}", tick - 1)
        } else {
            format!("tick {tick}")
        };
        let who = self.agent.map_or("the route".to_owned(), |agent| format!("agent {agent}"));
        Violation {
            rule,
            tick,
            cell,
            agents: Vec::from_iter(self.agent),
            reason: format!("at {when} {who} {description}"),
        }
    }

    #[inline]
    pub fn check_wall(self, CellInterval { cell, first: tick, .. }: CellInterval) -> Option<Violation> {
        let location = if self.world.layout().contains(cell) { "in a wall" } else { "off the map" };
        (!self.world.is_floor(cell))
            .then(|| self.make_violation(Rule::Wall, Step { tick, cell }, format_args!("is {location} at {cell}")))
    }

    #[inline]
    pub fn check_jump(self, interval: CellInterval) -> Option<Violation> {
        let next = interval
            .next
            .filter(|_| interval.exit().is_none_or(|exit| exit.is_diagonal() && self.diagonal == Diagonal::Never))?;
        let (from, to) = (interval.cell, next.cell);
        Some(if next.tick > interval.first {
            self.make_violation(Rule::Jump, next, format_args!("jumps from {from} to {to}"))
        } else {
            let description =
                format_args!("enters {to}, which is no later than it entered {from}, at tick {}", interval.first);
            self.make_violation(Rule::Jump, next, description)
        })
    }

    /// Checks that the move that ends `interval` stays on its medium, and has enough open corners.
    #[inline]
    pub fn check_terrain(self, interval: CellInterval) -> Option<Violation> {
        let (world, cell, exit, next) = (self.world, interval.cell, interval.exit()?, interval.next?);
        let is_on_water = world.is_water(cell);
        if world.is_floor(cell) && world.is_floor(next.cell) && world.is_water(next.cell) != is_on_water {
            let description = format_args!("moves between land and water, from {cell} to {}", next.cell);
            return Some(self.make_violation(Rule::Wall, next, description));
        }
        let is_open = |corner: &Cell| world.is_floor(*corner) && (is_on_water || !world.is_water(*corner));
        let open_count = exit.components().map(|side| cell.step(side)).into_iter().filter(is_open).count() as u8;
        let is_cut = exit.is_diagonal()
            && self.diagonal != Diagonal::Never
            && open_count < self.diagonal.required_corner_count();
        let description =
            format_args!("cuts a corner from {cell} to {}, which `{}` does not allow", next.cell, self.diagonal);
        is_cut.then(|| self.make_violation(Rule::Corner, next, description))
    }

    /// Returns the first tick from `first` to `last` at which `cell` is occupied, and by what. The cell must be on the map.
    pub fn find_first_occupant(self, cell: Cell, first: Tick, last: Tick) -> Option<(Tick, String)> {
        // A world's ticks end long before `NEVER`, which would otherwise match `OccupiedInterval::NONE`.
        let tick = self.world.find_next_interval(cell, first.min(NEVER - 1)).first.max(first);
        let obstacle =
            || self.world.hazard_at(cell, tick).map_or("an obstacle".to_owned(), |obstacle| obstacle.to_string());
        (tick <= last && tick < NEVER).then(|| (tick, obstacle()))
    }

    /// Returns the first conflict with a dynamic obstacle in `interval`, which must be on floor, or on its exit.
    #[inline]
    pub fn check_obstacles(self, interval: CellInterval) -> Option<Violation> {
        let cell = interval.cell;
        if let Some((tick, obstacle)) = self.find_first_occupant(cell, interval.first, interval.last) {
            let verb = if tick == interval.first { "runs into" } else { "is hit by" };
            let description = format_args!("{verb} {obstacle} at {cell}");
            return Some(self.make_violation(Rule::Collision, Step { tick, cell }, description));
        }
        let next = interval.next.filter(|next| self.world.is_floor(next.cell) && next.tick < NEVER)?;
        let obstacle = self.world.find_edge_conflict(cell, interval.last, interval.exit()?)?;
        let is_swap = self.world.has_swap(cell, interval.last, interval.exit()?);
        let (rule, verb) = if is_swap { (Rule::Swap, "swaps places with") } else { (Rule::Crossing, "crosses") };
        Some(self.make_violation(rule, next, format_args!("{verb} {obstacle}, from {cell} to {}", next.cell)))
    }

    #[inline]
    pub fn check_junction(self, interval: CellInterval, heading: Option<Direction>) -> Option<Violation> {
        let (cell, exit, next) = (interval.cell, interval.exit()?, interval.next?);
        let allowed =
            self.world.turn_restrictions().exits(self.world.layout().cell_index(cell), heading).contains(exit);
        let description = format_args!("leaves {cell} to the {exit}, which the junction's rules forbid");
        (!allowed).then(|| self.make_violation(Rule::Junction, next, description))
    }
}
