//! Jump points from the precomputed graph, with the landmark heuristic.

use std::cell::LazyCell;

use super::space::{JumpSpace, Label};
use crate::base::memory::prefetch;
use crate::base::tick::Tick;
use crate::grid::cell::Cell;
use crate::grid::direction::Directions;
use crate::world::indexes::jumps::JumpIndex;
use crate::world::indexes::jumps::landmarks::LandmarkDistances;
use crate::world::indexes::jumps::metric::JumpMetric;

struct IndexedSpace<'a, F> {
    index: &'a JumpIndex,
    metric: JumpMetric,
    goal: Cell,
    /// Not needed if the start reaches the goal directly.
    goal_distances: LazyCell<LandmarkDistances, F>,
}

pub(super) fn create_space(
    index: &JumpIndex,
    metric: JumpMetric,
    goal: Cell,
) -> impl JumpSpace<Vertex = u32, Slots = Vec<u32>> {
    let goal_distances = LazyCell::new(move || index.landmarks.compute_distances(&index.graph, goal));
    IndexedSpace { index, metric, goal, goal_distances }
}

impl<F: FnOnce() -> LandmarkDistances> JumpSpace for IndexedSpace<'_, F> {
    type Vertex = u32;
    type Slots = Vec<u32>;

    fn get_vertex(&self, cell: Cell) -> u32 {
        self.index.graph.get_vertex(cell)
    }

    #[inline(always)]
    fn get_cell(&self, vertex: u32) -> Cell {
        self.index.graph.vertices[vertex as usize].cell()
    }

    #[inline(always)]
    fn get_slot(slots: &mut Vec<u32>, vertex: u32) -> &mut u32 {
        &mut slots[vertex as usize]
    }

    #[inline(always)]
    fn estimate(&self, vertex: u32) -> Option<Tick> {
        let (graph, record) = (&self.index.graph, &self.index.graph.vertices[vertex as usize]);
        let edges = graph.get_edges(record).as_ptr_range();
        prefetch(edges.start);
        prefetch(edges.end);
        let bound = self.index.landmarks.estimate(record, &self.goal_distances)?;
        Some(bound.max(self.metric.compute_distance(record.cell(), self.goal)))
    }

    #[inline(always)]
    fn expand(&self, label: &Label<u32>, exits: Directions, mut relax: impl FnMut(u32, Tick, Directions)) -> bool {
        let graph = &self.index.graph;
        // A greater landmark bound proves that a wall is in the way.
        if label.h_value == self.metric.compute_distance(label.cell, self.goal)
            && graph.table.is_directly_reachable(label.cell, exits, self.goal)
        {
            return true;
        }
        match label.vertex {
            Some(vertex) => {
                // With the prefetch in `estimate`, this takes 40% off a search of a graph that exceeds the L2 cache.
                let edges = graph.list_edges(vertex, exits);
                edges.clone().for_each(|edge| prefetch(graph.vertices.as_ptr().wrapping_add(edge.target() as usize)));
                for edge in edges {
                    relax(edge.target(), edge.compute_duration(self.metric), edge.exits());
                }
            }
            None => {
                for exit in exits.iter() {
                    graph.scan(
                        label.cell,
                        exit,
                        #[inline(always)]
                        |edge| relax(edge.target(), edge.compute_duration(self.metric), edge.exits()),
                    );
                }
            }
        }
        false
    }
}
