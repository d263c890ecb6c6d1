//! The cells on which moves are not uniform: those of gates, patrols, turn restrictions and costs above 1.
//!
//! These cells and their neighbors are *forced jump points*, which end a scan from any direction. So no jump enters an
//! irregular cell, and a search can apply the full transition function there and jump everywhere else.

use std::collections::hash_map::Entry;

use rustc_hash::FxHashMap;

use crate::grid::bit_grid::BitGrid;
use crate::grid::cell::Cell;
use crate::grid::direction::Directions;

#[derive(Debug)]
pub(crate) struct IrregularCells {
    /// The forced jump points, and their transpose.
    pub forced_points: [BitGrid; 2],
    cells: BitGrid,
    /// The 8-connected components of `cells`.
    clusters: Vec<Vec<Cell>>,
    cluster_indexes: FxHashMap<Cell, usize>,
}

impl IrregularCells {
    pub fn new(floor: &BitGrid, cells: BitGrid) -> Self {
        let mut forced_points = cells.clone();
        let (mut clusters, mut cluster_indexes) = (Vec::new(), FxHashMap::default());
        for seed in cells.cells() {
            let (mut cluster, mut stack) = (Vec::new(), vec![seed]);
            while let Some(cell) = stack.pop() {
                if !cells.contains(cell) {
                    forced_points.insert(cell);
                } else if let Entry::Vacant(entry) = cluster_indexes.entry(cell) {
                    entry.insert(clusters.len());
                    cluster.push(cell);
                    stack.extend(
                        Directions::ALL.iter().map(|side| cell.step(side)).filter(|&next| floor.contains(next)),
                    );
                }
            }
            clusters.extend((!cluster.is_empty()).then_some(cluster));
        }
        let transposed_forced_points = forced_points.transpose();
        Self { forced_points: [forced_points, transposed_forced_points], cells, clusters, cluster_indexes }
    }

    pub fn len(&self) -> usize {
        self.cluster_indexes.len()
    }

    #[inline]
    pub fn contains(&self, cell: Cell) -> bool {
        self.cells.contains(cell)
    }

    /// Returns the index and the cells of the cluster of `cell`, if it is irregular.
    #[inline]
    pub fn find_cluster(&self, cell: Cell) -> Option<(usize, &[Cell])> {
        self.cluster_indexes.get(&cell).map(|&index| (index, &self.clusters[index][..]))
    }
}
