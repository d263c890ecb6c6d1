//! The data of jump point search: bit planes for a single query, and a graph with landmarks for many.

pub(crate) mod graph;
pub(crate) mod irregular;
pub(crate) mod landmarks;
pub(crate) mod metric;
pub(crate) mod scanner;
mod table;

use std::sync::{Arc, OnceLock};

use graph::{JumpGraph, MAX_LANDMARK_COUNT};
use irregular::IrregularCells;
use landmarks::GraphLandmarks;
use metric::JumpMetric;
use scanner::Scanner;

use crate::grid::bit_grid::BitGrid;

/// With more than one irregular cell per this many cells, jumps are too short to be worth their scans.
const MIN_CELLS_PER_IRREGULAR_CELL: usize = 64;
/// The limits on construction count every map as this many cells larger.
const MIN_CELL_COUNT: usize = 1 << 17;
/// The work per cell that construction should not exceed. One unit is an edge in one run of Dijkstra's algorithm.
const WORK_PER_CELL: usize = 14;
/// The work of a vertex in one run.
const VERTEX_WORK: usize = 4;
/// The work of building the graph and its reverse, in runs.
const FIXED_RUN_COUNT: usize = 4;

/// The index for many queries under one metric.
#[derive(Debug)]
pub(crate) struct JumpIndex {
    pub graph: JumpGraph,
    pub landmarks: GraphLandmarks,
}

impl JumpIndex {
    /// Takes O(cells) time and memory: a dense graph gets fewer landmarks, and a very dense one no index.
    fn new(floor: &BitGrid, forced_points: Option<&BitGrid>, metric: JumpMetric) -> Option<Self> {
        let cell_count = floor.layout.cell_count() + MIN_CELL_COUNT;
        let mut graph = JumpGraph::new(floor, forced_points, metric)?;
        let run_count = WORK_PER_CELL * cell_count / (graph.edges.len() + VERTEX_WORK * graph.vertices.len()).max(1);
        // A single landmark does not repay the reverse graph.
        let landmark_count = match run_count.saturating_sub(FIXED_RUN_COUNT) {
            1 => 0,
            count => count.min(MAX_LANDMARK_COUNT),
        };
        Some(Self { landmarks: GraphLandmarks::new(&mut graph, metric, landmark_count), graph })
    }
}

/// An append-only list, which threads read without a lock.
#[derive(Debug)]
struct IndexList {
    metric: JumpMetric,
    index: OnceLock<Option<JumpIndex>>,
    next: OnceLock<Box<IndexList>>,
}

/// Everything that jump point search derives from one version of a world.
#[derive(Debug)]
pub(crate) struct JumpData {
    transposed_floor: BitGrid,
    /// `None` if there are none, or too many.
    pub irregular_cells: Option<IrregularCells>,
    indexes: OnceLock<Box<IndexList>>,
}

impl JumpData {
    /// `irregular_indexes` lists row-major cell indexes, and may repeat them.
    pub fn new(floor: &BitGrid, irregular_indexes: impl Iterator<Item = usize>) -> Arc<Self> {
        let max_count = (floor.layout.cell_count() / MIN_CELLS_PER_IRREGULAR_CELL).max(64);
        let listed: Vec<usize> = irregular_indexes.take(max_count + 1).collect();
        let irregular_cells = (1..=max_count).contains(&listed.len()).then(|| {
            let mut cells = BitGrid::empty(floor.layout);
            let listed_cells = listed.into_iter().map(|index| floor.layout.cell_at(index));
            listed_cells.filter(|&cell| floor.contains(cell)).for_each(|cell| cells.insert(cell));
            IrregularCells::new(floor, cells)
        });
        Arc::new(Self { transposed_floor: floor.transpose(), irregular_cells, indexes: OnceLock::new() })
    }

    #[inline]
    pub fn get_forced_points(&self) -> Option<&[BitGrid; 2]> {
        self.irregular_cells.as_ref().map(|cells| &cells.forced_points)
    }

    #[inline]
    pub fn create_scanner<'a>(&'a self, floor: &'a BitGrid, metric: JumpMetric) -> Scanner<'a> {
        Scanner::new([floor, &self.transposed_floor], self.get_forced_points(), metric.cuts_corners())
    }

    /// Returns the index for `metric`, which the first call builds, or `None` if the map is past its limits.
    #[inline]
    pub fn get_index(&self, floor: &BitGrid, metric: JumpMetric) -> Option<&JumpIndex> {
        let mut link = &self.indexes;
        loop {
            let entry =
                link.get_or_init(|| Box::new(IndexList { metric, index: OnceLock::new(), next: OnceLock::new() }));
            if entry.metric == metric {
                let forced_points = self.get_forced_points().map(|[forced_points, _]| forced_points);
                return entry.index.get_or_init(|| JumpIndex::new(floor, forced_points, metric)).as_ref();
            }
            link = &entry.next;
        }
    }
}
