//! The graph whose nodes are cell indexes, for an agent whose heading does not matter.

use std::ops::Range;

use super::search::Graph;
use crate::base::tick::Tick;
use crate::grid::cell::Cell;
use crate::grid::direction::Direction;
use crate::grid::layout::GridLayout;
use crate::grid::neighbors::NeighborMasks;
use crate::model::agent::Agent;
use crate::model::features::{Features, features};
use crate::world::World;

#[derive(Clone, Copy)]
pub(crate) struct CellGraph<'a> {
    pub layout: GridLayout,
    pub neighbor_masks: &'a NeighborMasks,
    /// Empty if every cost is 1.
    costs: &'a [u16],
    pub max_cost: Tick,
    /// By direction: the wrapping offset of the node, and the duration on a cell of cost 1.
    pub moves: [(u32, Tick); 8],
    pub has_diagonal_moves: bool,
    /// Whether each edge stands for the move in the other direction, so that costs are *to* the sources.
    is_reversed: bool,
}

impl<'a> CellGraph<'a> {
    /// The rules that the graph represents exactly.
    pub const FEATURES: Features = features!(EDGE_WEIGHTS | NO_WAIT | STAY | MULTIPLE_STARTS | MULTI_CELL_TARGETS);

    pub fn new(world: &'a World, agent: &Agent) -> Self {
        let get_move = |direction: Direction| {
            let (dx, dy) = direction.offset();
            (world.width().wrapping_mul(dy.cast_unsigned()).wrapping_add_signed(dx), agent.move_duration(direction))
        };
        Self {
            layout: world.layout(),
            neighbor_masks: world.neighbor_masks_for(agent.diagonal),
            costs: world.costs().unwrap_or_default(),
            max_cost: world.max_cost().into(),
            moves: std::array::from_fn(|index| get_move(Direction::from_index(index))),
            has_diagonal_moves: agent.has_diagonal_moves(),
            is_reversed: false,
        }
    }

    pub fn reversed(self) -> Self {
        Self { is_reversed: true, ..self }
    }

    /// A move that is not in `exits` becomes a loop, which is cheaper than a branch.
    #[inline(always)]
    fn relax_moves(&self, node: u32, exits: u32, indexes: Range<usize>, relax: &mut impl FnMut(u32, Tick)) {
        for index in indexes {
            let (offset, duration) = self.moves[index];
            let target = node.wrapping_add(offset & (exits >> index & 1).wrapping_neg());
            relax(target, duration * self.get_cost(if self.is_reversed { node } else { target }));
        }
    }

    #[inline(always)]
    pub fn get_node(&self, cell: Cell) -> u32 {
        self.layout.cell_index(cell) as u32
    }

    #[inline(always)]
    pub fn get_cell(&self, node: u32) -> Cell {
        Cell::new(node % self.layout.width, node / self.layout.width)
    }

    /// Iterates over the cost of each of `nodes`, or 0 if no move enters it. The world must have costs.
    pub fn list_entry_costs(&self, nodes: Range<usize>) -> impl Iterator<Item = u16> {
        let has_neighbors = self.neighbor_masks.list(nodes.clone()).map(|exits| !exits.is_empty());
        self.costs[nodes].iter().zip(has_neighbors).map(|(cost, has_neighbor)| cost * u16::from(has_neighbor))
    }

    #[inline(always)]
    pub fn get_cost(&self, node: u32) -> Tick {
        self.costs.get(node as usize).map_or(1, |&cost| cost.into())
    }
}

impl Graph for CellGraph<'_> {
    fn node_count(&self) -> usize {
        self.layout.cell_count()
    }

    fn max_degree(&self) -> usize {
        if self.has_diagonal_moves { 8 } else { 4 }
    }

    fn weight_bounds(&self) -> (Tick, Tick) {
        let (straight, other) = (self.moves[0].1, self.moves[self.max_degree() - 1].1);
        (straight.min(other), straight.max(other) * self.max_cost)
    }

    #[inline(always)]
    fn for_each_edge(&self, node: u32, mut relax: impl FnMut(u32, Tick)) {
        let exits = u32::from(self.neighbor_masks.get(node as usize).bits());
        self.relax_moves(node, exits, 0..4, &mut relax);
        if self.has_diagonal_moves {
            self.relax_moves(node, exits, 4..8, &mut relax);
        }
    }
}
