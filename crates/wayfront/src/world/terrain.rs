//! The static map.

use crate::base::error::Error;
use crate::grid::bit_grid::BitGrid;
use crate::grid::cell::Cell;
use crate::grid::layout::GridLayout;

/// The medium and the cost of each cell.
#[derive(Clone, Debug)]
#[cfg_attr(feature = "snapshot", derive(serde::Serialize, serde::Deserialize))]
pub(crate) struct Terrain {
    /// The floor that is not water.
    pub land: BitGrid,
    pub water: Option<BitGrid>,
    /// Row-major, and at least 1. Empty if every cost is 1.
    costs: Vec<u16>,
    /// The number of `costs` above 1.
    pub costly_cell_count: usize,
    /// An upper bound on `costs`.
    pub max_cost: u16,
}

impl Terrain {
    pub fn new(land: BitGrid) -> Self {
        Self { land, water: None, costs: Vec::new(), costly_cell_count: 0, max_cost: 1 }
    }

    #[inline]
    pub fn is_water(&self, cell: Cell) -> bool {
        self.water.as_ref().is_some_and(|water| water.contains(cell))
    }

    #[inline(always)]
    pub fn is_floor(&self, cell: Cell) -> bool {
        self.land.contains(cell) || self.is_water(cell)
    }

    /// The row-major costs, unless all are 1.
    #[inline]
    pub fn costs(&self) -> Option<&[u16]> {
        (self.costly_cell_count > 0).then_some(&self.costs)
    }

    /// Replaces the row-major costs. A 0 is read as 1.
    pub fn set_costs(&mut self, mut costs: Vec<u16>) {
        costs.iter_mut().for_each(|cost| *cost = (*cost).max(1));
        self.costly_cell_count = costs.iter().map(|&cost| u32::from(cost > 1)).sum::<u32>() as usize;
        self.max_cost = costs.iter().copied().fold(1, u16::max);
        self.costs = costs;
    }

    pub fn set_cost(&mut self, cell: Cell, cost: u16) {
        self.costs.resize(self.land.layout.cell_count(), 1);
        self.max_cost = self.max_cost.max(cost);
        let old_cost = std::mem::replace(&mut self.costs[self.land.layout.cell_index(cell)], cost);
        self.costly_cell_count = self.costly_cell_count + usize::from(cost > 1) - usize::from(old_cost > 1);
    }

    /// Makes `cell` a wall, or makes a wall land.
    pub fn set_wall(&mut self, cell: Cell, is_wall: bool) {
        if is_wall {
            self.water.iter_mut().chain([&mut self.land]).for_each(|plane| plane.remove(cell));
        } else if !self.is_floor(cell) {
            self.land.insert(cell);
        }
    }

    /// Checks that `cell` is floor. `role` names it in the error.
    pub fn require_floor(&self, role: impl std::fmt::Display, cell: Cell) -> Result<(), Error> {
        if self.is_floor(cell) {
            return Ok(());
        }
        let layout @ GridLayout { width, height } = self.land.layout;
        let location =
            if layout.contains(cell) { "in a wall".into() } else { format!("off the {width} x {height} map") };
        Err(Error::new(format!("{role} {cell} is {location}"))
            .help("a cell is x (the column), then y (the row), from 0 at the top left, border included"))
    }
}
