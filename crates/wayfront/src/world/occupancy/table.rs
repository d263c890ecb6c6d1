//! The occupancy of each cell by patrols, gates and traffic, with the owner of each interval.

use super::interval::OccupiedInterval;
use super::reservations::ReservationTable;
use super::schedule::{Periodicity, Schedule};
use crate::base::tick::Tick;
use crate::grid::direction::Direction;

/// The obstacle that an interval belongs to. Where several overlap, lookups report the least.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) enum Owner {
    Gate(usize),
    Patrol(usize),
    Sight(usize),
    /// The low 32 bits of an agent id.
    Traffic(u32),
}

/// Every method takes a row-major cell index.
#[derive(Clone, Debug)]
pub(crate) struct OccupancyTable {
    pub reservations: ReservationTable,
    /// The periodicity of `schedules`.
    pub periodicity: Periodicity,
    cell_count: usize,
    schedules: Vec<(Schedule, Owner)>,
    /// For each cell, the 1-based index in `nodes` of the head of its linked list, or 0. Empty without schedules.
    heads: Vec<u32>,
    /// An index in `schedules`, which all cells of a gate share, and the 1-based index of the next node.
    nodes: Vec<(u32, u32)>,
}

impl OccupancyTable {
    pub fn new(cell_count: usize) -> Self {
        let (reservations, periodicity) = (ReservationTable::new(cell_count), Periodicity::STATIC);
        Self { reservations, periodicity, cell_count, schedules: Vec::new(), heads: Vec::new(), nodes: Vec::new() }
    }

    pub fn insert_schedule(&mut self, schedule: Schedule, owner: Owner, cell_indexes: impl Iterator<Item = usize>) {
        if self.heads.is_empty() {
            self.heads = vec![0; self.cell_count];
        }
        for cell_index in cell_indexes {
            self.nodes.push((self.schedules.len() as u32, self.heads[cell_index]));
            self.heads[cell_index] = self.nodes.len() as u32;
        }
        self.periodicity = self.periodicity.with_schedule(&schedule);
        self.schedules.push((schedule, owner));
    }

    /// Iterates over the cells that a patrol or gate ever occupies.
    pub fn list_scheduled_cells(&self) -> impl Iterator<Item = usize> {
        self.heads.iter().enumerate().filter(|&(_, &head)| head != 0).map(|(cell_index, _)| cell_index)
    }

    pub fn clear_schedules(&mut self) {
        *self = Self { reservations: std::mem::take(&mut self.reservations), ..Self::new(self.cell_count) };
    }

    /// Returns whether any of `cell_indexes` has a schedule.
    pub fn has_schedules(&self, cell_indexes: std::ops::Range<usize>) -> bool {
        self.heads.get(cell_indexes).is_some_and(|heads| heads.iter().fold(0, |union, head| union | head) != 0)
    }

    pub fn list_one_off_schedules(&self) -> impl Iterator<Item = &Schedule> {
        self.schedules.iter().map(|(schedule, _)| schedule).filter(|schedule| schedule.cycle.is_none())
    }

    #[inline]
    pub fn list_schedules(&self, cell_index: usize) -> impl Iterator<Item = &(Schedule, Owner)> {
        let get_node = |index: u32| self.nodes.get((index as usize).wrapping_sub(1));
        let head = self.heads.get(cell_index).and_then(|&head| get_node(head));
        std::iter::successors(head, move |&&(_, next)| get_node(next))
            .map(|&(index, _)| &self.schedules[index as usize])
    }

    /// Of the intervals that end at or after `tick`, returns the one that begins first.
    #[inline]
    pub fn find_next_interval(&self, cell_index: usize, tick: Tick) -> OccupiedInterval {
        let scheduled = self.list_schedules(cell_index).map(|(schedule, _)| schedule.find_next(tick));
        scheduled.fold(self.reservations.get(cell_index).find_next(tick), OccupiedInterval::min_by_first)
    }

    /// Returns an obstacle that occupies the cell at `tick`.
    pub fn find_occupant(&self, cell_index: usize, tick: Tick) -> Option<Owner> {
        let reserved = self.reservations.get(cell_index).find_containing(tick);
        self.find_owner(cell_index, reserved, |schedule| schedule.find_next(tick).first <= tick)
    }

    /// Returns an obstacle that occupies the cell at `tick` and then leaves toward `exit`.
    #[inline]
    pub fn find_leaving(&self, cell_index: usize, tick: Tick, exit: Direction) -> Option<Owner> {
        let reserved = self.reservations.get(cell_index).find_leaving(tick, exit);
        self.find_owner(cell_index, reserved, |schedule| schedule.is_leaving(tick, exit))
    }

    #[inline]
    fn find_owner(
        &self,
        cell_index: usize,
        reserved: Option<usize>,
        test: impl Fn(&Schedule) -> bool,
    ) -> Option<Owner> {
        let scheduled = self.list_schedules(cell_index).filter(|(schedule, _)| test(schedule)).map(|&(_, owner)| owner);
        scheduled.min().or_else(|| Some(Owner::Traffic(self.reservations.get_owner(cell_index, reserved?))))
    }

    /// Returns the tick from which the cell is never occupied again, or [`NEVER`].
    pub fn find_free_tick(&self, cell_index: usize) -> Tick {
        let scheduled = self.list_schedules(cell_index).map(|(schedule, _)| schedule.find_free_tick());
        scheduled.fold(self.reservations.get(cell_index).find_free_tick(), Tick::max)
    }
}
