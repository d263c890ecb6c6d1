//! Occupancy lookups across every kind of dynamic obstacle.

use super::World;
use super::obstacles::gate::Gate;
use super::occupancy::interval::OccupiedInterval;
use super::occupancy::schedule::Periodicity;
use super::occupancy::table::Owner;
use crate::base::tick::{NEVER, Tick};
use crate::grid::cell::Cell;
use crate::grid::direction::{Direction, Turn};
use crate::model::obstacle::Obstacle;

impl World {
    /// Returns a dynamic obstacle (hazard) that occupies `cell` at `tick`, if any.
    pub fn hazard_at(&self, cell: impl Into<Cell>, tick: Tick) -> Option<Obstacle> {
        let (cell, tick) = (Some(cell.into()).filter(|&cell| self.layout().contains(cell))?, tick.min(NEVER - 1));
        if self.blizzards.as_ref().is_some_and(|blizzards| !blizzards.at(cell, tick).is_empty()) {
            return Some(Obstacle::Blizzard);
        }
        self.occupancy.find_occupant(self.layout().cell_index(cell), tick).map(|owner| self.identify_owner(owner))
    }

    /// Returns the obstacle that swaps cells with, or diagonally crosses, an agent that is on `cell` at `tick` and then
    /// moves toward `exit`.
    pub(crate) fn find_edge_conflict(&self, cell: Cell, tick: Tick, exit: Direction) -> Option<Obstacle> {
        self.find_edge_owner(cell, tick, exit).map(|owner| self.identify_owner(owner))
    }

    #[inline]
    pub(crate) fn has_edge_conflict(&self, cell: Cell, tick: Tick, exit: Direction) -> bool {
        self.find_edge_owner(cell, tick, exit).is_some()
    }

    /// As [`has_edge_conflict`](Self::has_edge_conflict), for a `cell` that is known to be free before `safe_until`.
    #[inline(always)]
    pub(crate) fn has_exit_conflict(&self, cell: Cell, safe_until: Tick, tick: Tick, exit: Direction) -> bool {
        // A swap needs an obstacle that enters `cell` at the next tick, but a diagonal crossing leaves it free.
        (safe_until == tick + 1 || exit.is_diagonal()) && self.has_edge_conflict(cell, tick, exit)
    }

    /// Returns whether such an edge conflict is a swap, as opposed to a crossing.
    pub(crate) fn has_swap(&self, cell: Cell, tick: Tick, exit: Direction) -> bool {
        self.occupancy.find_leaving(self.layout().cell_index(cell.step(exit)), tick, exit.opposite()).is_some()
    }

    #[inline]
    fn find_edge_owner(&self, cell: Cell, tick: Tick, exit: Direction) -> Option<Owner> {
        let find_leaving =
            |source: Cell, exit| self.occupancy.find_leaving(self.layout().cell_index(source), tick, exit);
        find_leaving(cell.step(exit), exit.opposite()).or_else(|| {
            let [left, right] = exit.is_diagonal().then(|| exit.components().map(|side| cell.step(side)))?;
            find_leaving(left, exit.turned(Turn::Right)).or_else(|| find_leaving(right, exit.turned(Turn::Left)))
        })
    }

    fn identify_owner(&self, owner: Owner) -> Obstacle {
        match owner {
            Owner::Gate(index) => self.identify_gate(index),
            Owner::Patrol(index) => self.identify_patrol(index),
            Owner::Sight(index) => self.identify_sight(index),
            Owner::Traffic(low_bits) => Obstacle::Traffic(self.traffic.resolve_owner(low_bits)),
        }
    }

    pub(crate) fn identify_patrol(&self, index: usize) -> Obstacle {
        Obstacle::Patrol { index, name: self.patrols[index].name.clone() }
    }

    pub(crate) fn identify_sight(&self, index: usize) -> Obstacle {
        Obstacle::Sight { index, name: self.patrols[index].name.clone() }
    }

    /// Returns the floor cells that the patrol with `index` sees at `tick`, apart from its own.
    #[cfg(feature = "draw-vector")]
    pub(crate) fn list_seen_cells(&self, index: usize, tick: Tick) -> Vec<Cell> {
        self.patrols[index].list_seen_cells(&self.terrain, tick)
    }

    pub(crate) fn identify_gate(&self, index: usize) -> Obstacle {
        Obstacle::Gate { index, name: self.gates[index].name.clone() }
    }

    /// Of the intervals of `cell` that end at or after `tick`, returns the one that begins first. It may contain `tick`.
    #[inline]
    pub(crate) fn find_next_interval(&self, cell: Cell, tick: Tick) -> OccupiedInterval {
        let next = self.occupancy.find_next_interval(self.layout().cell_index(cell), tick);
        let Some(blizzards) = &self.blizzards else { return next };
        let blizzard_tick = blizzards.find_next_tick(cell, tick);
        if next.first <= blizzard_tick { next } else { OccupiedInterval::new(blizzard_tick, blizzard_tick, None) }
    }

    /// Hints that the intervals of `cells` are about to be read.
    pub(crate) fn prefetch_intervals(&self, cells: impl Iterator<Item = Cell>) {
        self.occupancy.reservations.prefetch_lists(cells.map(|cell| self.layout().cell_index(cell)));
    }

    /// Returns whether no dynamic obstacle occupies `cell` at `tick`.
    pub(crate) fn is_free(&self, cell: Cell, tick: Tick) -> bool {
        self.occupancy.find_next_interval(self.layout().cell_index(cell), tick).first > tick
            && self.blizzards.as_ref().is_none_or(|blizzards| blizzards.at(cell, tick).is_empty())
    }

    /// Returns the tick from which `cell` is never occupied again, or [`NEVER`].
    pub(crate) fn find_free_tick(&self, cell: Cell) -> Tick {
        let has_blizzards = self.blizzards.as_ref().is_some_and(|blizzards| blizzards.is_ever_occupied(cell));
        if has_blizzards { NEVER } else { self.occupancy.find_free_tick(self.layout().cell_index(cell)) }
    }

    /// Returns an obstacle that occupies `cell` periodically or permanently.
    pub(crate) fn find_permanent_obstacle(&self, cell: Cell) -> Option<Obstacle> {
        let preperiod = self.periodicity().preperiod;
        self.hazard_at(cell, self.find_next_interval(cell, preperiod).first.max(preperiod))
    }

    /// Returns whether the world has no dynamic obstacles. A gate that only needs a key is not one.
    pub fn is_static(&self) -> bool {
        self.blizzards.is_none()
            && self.patrols.is_empty()
            && !self.gates.iter().any(Gate::is_timed)
            && !self.has_traffic()
    }

    /// Returns the tick after which traffic is static, and the sorted ticks at which a gate or a patrol changes a cell once.
    pub(crate) fn list_one_off_events(&self) -> (Tick, Vec<Tick>) {
        let intervals = self.occupancy.list_one_off_schedules().flat_map(|schedule| &schedule.intervals);
        let mut ticks: Vec<_> =
            intervals.flat_map(|interval| [interval.first, interval.last() + 1]).filter(|&tick| tick < NEVER).collect();
        ticks.sort_unstable();
        (self.traffic.preperiod(), ticks)
    }

    pub(crate) fn periodicity(&self) -> Periodicity {
        let periodicity = self.occupancy.periodicity.with_preperiod(self.traffic.preperiod());
        self.blizzards.iter().flat_map(|blizzards| blizzards.periods()).fold(periodicity, Periodicity::with_period)
    }
}
