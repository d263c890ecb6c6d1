//! The jump point graph. Harabor, Uras, Stuckey and Koenig, "Regarding Jump Point Search and Subgoal Graphs", IJCAI 2019.
//!
//! A vertex is a jump point, and an edge is a canonical path to the next one. The edges are stored in compressed sparse
//! rows, grouped by their first move, so that a search reads only those that continue a canonical path.

use super::metric::JumpMetric;
use super::table::JumpTable;
use crate::base::memory::prefer_huge_pages;
use crate::base::tick::Tick;
use crate::grid::bit_grid::{BitGrid, iter_set_bits};
use crate::grid::cell::Cell;
use crate::grid::direction::{Direction, Directions};

/// The bits of a vertex id in [`Edge::target_and_exits`].
const VERTEX_BITS: u32 = 24;
pub(crate) const MAX_LANDMARK_COUNT: usize = 8;
/// The edges per vertex for which memory is reserved.
const TYPICAL_DEGREE: usize = 16;
/// A denser graph is abandoned. It arises among sparse, scattered walls, where a search needs few jumps anyway.
const MAX_MEAN_DEGREE: usize = 40;
/// The test of the mean degree counts this many vertices more, so that it spares small graphs.
const MIN_VERTEX_COUNT: usize = 2048;

#[derive(Clone, Copy, Debug, Default)]
pub(crate) struct Edge {
    target_and_exits: u32,
    diagonal_moves: u16,
    straight_moves: u16,
}

impl Edge {
    #[inline(always)]
    pub fn target(self) -> u32 {
        self.target_and_exits & ((1 << VERTEX_BITS) - 1)
    }

    #[inline(always)]
    pub fn compute_duration(self, metric: JumpMetric) -> Tick {
        metric.compute_duration(self.diagonal_moves.into(), self.straight_moves.into())
    }

    /// The directions in which a canonical path can leave the target.
    #[inline(always)]
    pub fn exits(self) -> Directions {
        Directions::from_byte((self.target_and_exits >> VERTEX_BITS) as u8)
    }
}

/// Everything that a search reads about one jump point, in one cache line.
#[derive(Clone, Copy, Debug, Default)]
#[repr(C, align(64))]
pub(crate) struct Vertex {
    /// Filled in by [`GraphLandmarks`](super::landmarks::GraphLandmarks).
    pub landmark_distances: [i32; MAX_LANDMARK_COUNT],
    coordinates: [u16; 2],
    first_edge: u32,
    /// By direction, clockwise from north: the end of its edges, counted from `first_edge`.
    edge_ends: [u16; 8],
    /// By heading.
    exits: [Directions; 8],
}

impl Vertex {
    #[inline(always)]
    pub fn cell(&self) -> Cell {
        Cell::new(self.coordinates[0].into(), self.coordinates[1].into())
    }
}

/// By direction set: the first and the last clockwise index of the shortest arc that contains it.
const COVERING_ARCS: [[u8; 2]; 256] = {
    let mut arcs = [[0, 7]; 256];
    let mut entry = 0;
    while entry < 256 * 64 {
        // The longest arcs come first, so that shorter ones replace them.
        let (bits, extent, first) = (entry / 64, 7 - entry / 8 % 8, entry % 8);
        let (mut uncovered, mut eighths) = (bits, 0);
        while eighths <= extent {
            uncovered &= !(1 << Direction::North.rotated(first + eighths) as usize);
            eighths += 1;
        }
        if uncovered == 0 {
            arcs[bits] = [first as u8, ((first + extent) % 8) as u8];
        }
        entry += 1;
    }
    arcs
};

#[derive(Debug)]
pub(crate) struct JumpGraph {
    pub table: JumpTable,
    /// For each 64 table positions: a bit for each vertex, and the id of the first. Ids are in row-major order.
    ranks: Vec<(u64, u32)>,
    pub vertices: Vec<Vertex>,
    pub edges: Vec<Edge>,
}

impl JumpGraph {
    /// Returns `None` if the map is too large for [`Edge`], or the graph is too dense.
    pub fn new(floor: &BitGrid, forced_points: Option<&BitGrid>, metric: JumpMetric) -> Option<Self> {
        let layout = floor.layout;
        if layout.cell_count() > 1 << VERTEX_BITS || layout.width.max(layout.height) > u16::MAX.into() {
            return None;
        }
        let mut ranks = vec![(0_u64, 0); JumpTable::count_positions(layout).div_ceil(64)];
        let table =
            JumpTable::new(floor, forced_points, metric, |position| ranks[position / 64].0 |= 1 << (position % 64));
        let mut vertices = Vec::with_capacity(ranks.iter().map(|(bits, _)| bits.count_ones() as usize).sum());
        prefer_huge_pages(vertices.spare_capacity_mut());
        let mut exit_cache = [None; 256];
        for (word, (bits, first_id)) in ranks.iter_mut().enumerate() {
            *first_id = vertices.len() as u32;
            vertices.extend(iter_set_bits(*bits).map(|bit| 64 * word + bit as usize).map(|position| {
                let (Cell { x, y }, exits) = (table.get_cell(position), table.find_exits(position, &mut exit_cache));
                Vertex { coordinates: [x as u16, y as u16], exits, ..Vertex::default() }
            }));
        }
        let mut edges = Vec::with_capacity(TYPICAL_DEGREE * vertices.len());
        prefer_huge_pages(edges.spare_capacity_mut());
        let mut graph = Self { table, ranks, vertices, edges: Vec::new() };
        for id in 0..graph.vertices.len() {
            let (cell, first_edge, mut edge_ends) = (graph.vertices[id].cell(), edges.len(), [0; 8]);
            for (eighths, end) in edge_ends.iter_mut().enumerate() {
                graph.scan(cell, Direction::North.rotated(eighths), |edge| edges.push(edge));
                *end = u16::try_from(edges.len() - first_edge).ok()?;
            }
            (graph.vertices[id].first_edge, graph.vertices[id].edge_ends) = (first_edge as u32, edge_ends);
            if edges.len() > MAX_MEAN_DEGREE * (id + MIN_VERTEX_COUNT) {
                return None;
            }
        }
        Some(Self { edges, ..graph })
    }

    /// Returns the vertex on `cell`, which must be a jump point.
    #[inline]
    pub fn get_vertex(&self, cell: Cell) -> u32 {
        self.get_vertex_at(self.table.get_position(cell))
    }

    #[inline(always)]
    fn get_vertex_at(&self, position: usize) -> u32 {
        let (bits, first_id) = self.ranks[position / 64];
        first_id + (bits & ((1 << (position % 64)) - 1)).count_ones()
    }

    /// Visits the edges that leave any floor `cell` toward `exit`.
    #[inline(always)]
    pub fn scan(&self, cell: Cell, exit: Direction, mut visit: impl FnMut(Edge)) {
        self.table.scan(
            self.table.get_position(cell),
            exit,
            #[inline(always)]
            |position, heading, diagonal_moves, straight_moves| {
                let target = self.get_vertex_at(position);
                let exits = self.vertices[target as usize].exits[heading as usize];
                visit(Edge {
                    target_and_exits: target | u32::from(exits.bits()) << VERTEX_BITS,
                    diagonal_moves: diagonal_moves as u16,
                    straight_moves: straight_moves as u16,
                });
            },
        );
    }

    /// Iterates over the edges of `vertex` toward every direction of the shortest arc that contains `exits`. One loop
    /// over them is predicted better than one per direction.
    #[inline(always)]
    pub fn list_edges(&self, vertex: u32, exits: Directions) -> impl Iterator<Item = Edge> + Clone {
        let (vertex, [first, last]) = (&self.vertices[vertex as usize], COVERING_ARCS[usize::from(exits.bits())]);
        let (edges, get_end) =
            (self.get_edges(vertex), |eighths: u8| usize::from(vertex.edge_ends[usize::from(eighths % 8)]));
        let start = if first == 0 { 0 } else { get_end(first - 1) };
        let end = get_end(last) + if last < first { edges.len() } else { 0 };
        (start..end).map(|index| edges[index.min(index.wrapping_sub(edges.len()))])
    }

    #[inline(always)]
    pub fn get_edges(&self, vertex: &Vertex) -> &[Edge] {
        &self.edges[vertex.first_edge as usize..][..vertex.edge_ends[7].into()]
    }
}
