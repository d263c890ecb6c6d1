//! Dijkstra's algorithm for a 4-connected map on which a heuristic prunes little.
//!
//! Every move into a cell costs the same, and cells are expanded in order of cost, so the first move into a cell is the
//! best. A cell's cost is replaced by 0 when it is reached, so that one byte tells both whether and at what cost a move
//! enters it. There are no labels to compare and no stale entries. The time is O(cells + cost).

use super::cell_graph::CellGraph;
use super::search::CHARGE_INTERVAL;
use crate::base::tick::Tick;
use crate::grid::cell::Cell;
use crate::grid::direction::Direction;
use crate::model::outcome::Limit;
use crate::search::budget::{Progress, SearchBudget};
use crate::world::World;

/// The work of one expansion.
const EXPANSION_WORK: u64 = 4;

/// The buffers that are reused between searches. They have a wall around the map, so that no move tests a bound.
#[derive(Default)]
pub(super) struct NodeWeightedSearch {
    /// The distance between two rows.
    stride: usize,
    /// The cost of each cell, or 0 if it is a wall or has been reached.
    open_costs: Vec<u8>,
    /// 1 more than the sum of the cell costs on a best path, or 0 if the cell has not been reached.
    labels: Vec<u32>,
    /// Nodes by label, modulo the length.
    buckets: Vec<Vec<u32>>,
    /// The nodes that one bucket reaches, with their costs.
    reached: Vec<(u32, u8)>,
}

impl NodeWeightedSearch {
    pub fn can_search(world: &World, graph: &CellGraph<'_>) -> bool {
        let fits_labels = u32::try_from(graph.max_cost * graph.layout.cell_count() as Tick + 1).is_ok();
        let has_byte_costs = world.costs().is_some() && graph.max_cost <= u8::MAX.into();
        has_byte_costs && fits_labels && !graph.has_diagonal_moves && !world.has_water()
    }

    /// Labels the cells in order of their cost from `sources`, until `target` is reached or no cell is left.
    pub fn run(
        &mut self,
        graph: &CellGraph<'_>,
        sources: impl Iterator<Item = Cell>,
        target: Option<Cell>,
        budget: &mut SearchBudget<'_>,
    ) -> Result<(), Limit> {
        self.reset(graph);
        for source in sources {
            let node = self.get_node(source);
            (self.open_costs[node], self.labels[node]) = (0, 1);
            self.buckets[1].push(node as u32);
        }
        // Node 0 is a wall, so it is never labelled.
        let (target, stride) = (target.map_or(0, |cell| self.get_node(cell)), self.stride as u32);
        let (open_costs, labels, buckets) = (&mut self.open_costs[..], &mut self.labels[..], &mut self.buckets[..]);
        let (mut label, mut open_count, mut uncharged_count, mask) = (1, buckets[1].len(), 0, buckets.len() - 1);
        while open_count > 0 && labels[target] == 0 {
            let (bucket, mut reached_count) = (&mut buckets[label as usize & mask], 0);
            self.reached.resize(self.reached.len().max(4 * bucket.len()), (0, 0));
            for &node in &*bucket {
                // Branchless, since the branches are unpredictable. The loads precede the stores that depend on them.
                let neighbors = [node - stride, node + 1, node + stride, node - 1];
                let costs = neighbors.map(|next| std::mem::take(&mut open_costs[next as usize]));
                let (reached, mut new_count) = (&mut self.reached[reached_count..][..4], 0);
                for (next, cost) in neighbors.into_iter().zip(costs) {
                    reached[new_count % 4] = (next, cost);
                    new_count += usize::from(cost != 0);
                }
                reached_count += new_count;
            }
            (open_count, uncharged_count) =
                (open_count + reached_count - bucket.len(), uncharged_count + bucket.len() as u64);
            budget.expanded_states += bucket.len() as u64;
            bucket.clear();
            for &(node, cost) in &self.reached[..reached_count] {
                labels[node as usize] = label + u32::from(cost);
                buckets[(label + u32::from(cost)) as usize & mask].push(node);
            }
            label += 1;
            if uncharged_count >= CHARGE_INTERVAL {
                let (work, bytes) = (std::mem::take(&mut uncharged_count) * EXPANSION_WORK, size_of_val(labels));
                budget.charge_work(work, bytes, Progress { tick: label.into(), leg: 0, distance: 0 })?;
                budget.record_progress();
            }
        }
        Ok(())
    }

    /// Returns the cells of a best path from a source to `target`, or `None` if it was not reached.
    pub fn find_path(&self, graph: &CellGraph<'_>, target: Cell) -> Option<Vec<Cell>> {
        let get_label = |cell| Tick::from(self.labels[self.get_node(cell)]);
        let find_parent = |&(cell, last_side): &(Cell, Direction)| {
            let (node, label) = (graph.get_node(cell), Some(get_label(cell)).filter(|&label| label > 1)?);
            let mut sides = graph.neighbor_masks.get(node as usize).iter_from(last_side);
            let side = sides.find(|&side| get_label(cell.step(side)) == label - graph.get_cost(node))?;
            Some((cell.step(side), side))
        };
        let last = (get_label(target) > 0).then_some((target, Direction::North))?;
        let mut path = Vec::from_iter(std::iter::successors(Some(last), find_parent).map(|(cell, _)| cell));
        path.reverse();
        Some(path)
    }

    /// Iterates over the rows of labels: 1 more than a cell's cost, or 0 if it was not reached.
    pub fn list_label_rows(&self) -> impl Iterator<Item = &[u32]> {
        self.labels[..self.labels.len() - self.stride].chunks_exact(self.stride).skip(1).map(|row| &row[1..])
    }

    fn get_node(&self, cell: Cell) -> usize {
        (cell.y as usize + 1) * self.stride + cell.x as usize + 1
    }

    fn reset(&mut self, graph: &CellGraph<'_>) {
        let (width, height) = (graph.layout.width as usize, graph.layout.height as usize);
        self.stride = width + 1;
        self.open_costs.clear();
        self.open_costs.resize(self.stride, 0);
        for y in 0..height {
            self.open_costs.push(0);
            self.open_costs.extend(graph.list_entry_costs(y * width..(y + 1) * width).map(|cost| cost as u8));
        }
        self.open_costs.resize(self.stride * (height + 2), 0);
        self.labels.clear();
        self.labels.resize(self.open_costs.len(), 0);
        self.buckets.resize_with((graph.max_cost as usize + 1).next_power_of_two(), Vec::new);
        self.buckets.iter_mut().for_each(Vec::clear);
    }
}
