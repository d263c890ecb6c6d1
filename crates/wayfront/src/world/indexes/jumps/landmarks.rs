//! The differential (ALT) heuristic on the jump point graph: exact distances from each vertex to a few landmarks.
//!
//! Each landmark takes one run of Dijkstra's algorithm on the reversed graph. No edge is shorter than a straight move, so
//! a bucket of that width needs no order, and a run takes O(edges + diameter).

use super::graph::{JumpGraph, MAX_LANDMARK_COUNT, Vertex};
use super::metric::{JumpMetric, split_into_runs};
use crate::base::memory::{prefer_huge_pages, prefetch};
use crate::base::tick::Tick;
use crate::grid::cell::Cell;
use crate::grid::direction::{Direction, Directions};

/// Distances saturate here, which keeps the heuristic consistent.
const MAX_DISTANCE: u32 = (1 << 30) - 1;
/// This differs from every distance by more than [`MAX_DISTANCE`].
const UNREACHABLE: u32 = i32::MAX as u32;
/// The vertices that are tried in search of a large connected component.
const MAX_SEED_COUNT: usize = 8;
const NO_ENTRY: u32 = u32::MAX;

/// The distances from one cell to each landmark. Unused lanes are 0.
#[derive(Clone, Copy, Debug, Default)]
#[repr(align(32))]
pub(crate) struct LandmarkDistances([i32; MAX_LANDMARK_COUNT]);

#[derive(Clone, Copy, Debug)]
struct Landmark {
    cell: Cell,
    /// The longest straight run that ends on `cell`.
    clearance: u32,
}

impl Landmark {
    fn new(graph: &JumpGraph, vertex: usize) -> Self {
        let cell = graph.vertices[vertex].cell();
        let clearances = Direction::CARDINAL.map(|direction| graph.table.measure_clearance(cell, direction));
        Self { cell, clearance: clearances.into_iter().fold(0, u32::max) }
    }

    /// Returns the distance from `source`, if its canonical path passes no jump point. No edge stands for such a path.
    #[inline(always)]
    fn find_direct_distance(self, graph: &JumpGraph, metric: JumpMetric, source: Cell) -> Option<u32> {
        let [_, (_, straight_moves)] = split_into_runs(source, self.cell);
        (straight_moves <= self.clearance && graph.table.is_directly_reachable(source, Directions::ALL, self.cell))
            .then(|| saturate(metric.compute_distance(source, self.cell)))
    }
}

#[derive(Debug)]
pub(crate) struct GraphLandmarks {
    /// The ticks in a unit of distance: the greatest common divisor of the move durations.
    unit: Tick,
    /// The metric in that unit.
    metric: JumpMetric,
    landmarks: Vec<Landmark>,
}

impl GraphLandmarks {
    /// Selects `landmark_count` landmarks by farthest-point sampling in a large connected component, and stores their
    /// distances in the vertices of `graph`.
    pub fn new(graph: &mut JumpGraph, metric: JumpMetric, landmark_count: usize) -> Self {
        let unit = num_integer::gcd(metric.straight_ticks, metric.diagonal_ticks);
        let (straight_ticks, diagonal_ticks) = (metric.straight_ticks / unit, metric.diagonal_ticks / unit);
        let (metric, vertex_count) = (JumpMetric { straight_ticks, diagonal_ticks, ..metric }, graph.vertices.len());
        let mut result = Self { unit, metric, landmarks: Vec::new() };
        if vertex_count == 0 || landmark_count == 0 {
            return result;
        }
        let mut dijkstra = ReverseDijkstra::new(graph, metric);
        let mut landmark = dijkstra.run_from_corner(graph);
        // By vertex: the distance to the nearest landmark.
        let mut nearest = dijkstra.distances.clone();
        for lane in 0..landmark_count {
            if lane > 0 {
                // The mask maps `UNREACHABLE` to 0.
                let farthest = (0..vertex_count).max_by_key(|&vertex| (nearest[vertex] + 1) & UNREACHABLE);
                landmark = Landmark::new(graph, farthest.unwrap_or(0));
                dijkstra.run(graph, landmark);
            }
            result.landmarks.push(landmark);
            for ((vertex, nearest), &distance) in graph.vertices.iter_mut().zip(&mut nearest).zip(&dijkstra.distances) {
                (vertex.landmark_distances[lane], *nearest) = (distance.cast_signed(), distance.min(*nearest));
            }
        }
        result
    }

    /// Returns the distances from any floor `cell`, through the jump points that it reaches directly.
    #[inline]
    pub fn compute_distances(&self, graph: &JumpGraph, cell: Cell) -> LandmarkDistances {
        let mut distances = [UNREACHABLE; MAX_LANDMARK_COUNT];
        for exit in Directions::ALL.iter() {
            graph.scan(
                cell,
                exit,
                #[inline(always)]
                |edge| {
                    let length = saturate(edge.compute_duration(self.metric));
                    let via = graph.vertices[edge.target() as usize].landmark_distances;
                    distances = std::array::from_fn(|lane| distances[lane].min(via[lane].cast_unsigned() + length));
                },
            );
        }
        let mut result = LandmarkDistances::default();
        for (lane, &landmark) in self.landmarks.iter().enumerate() {
            let direct = landmark.find_direct_distance(graph, self.metric, cell);
            let via = if distances[lane] == UNREACHABLE { UNREACHABLE } else { distances[lane].min(MAX_DISTANCE) };
            result.0[lane] = direct.unwrap_or(via).cast_signed();
        }
        result
    }

    /// Returns a lower bound on the ticks from `vertex` to the cell with `target` distances, or `None` if they are in
    /// different components.
    #[inline(always)]
    pub fn estimate(&self, vertex: &Vertex, target: &LandmarkDistances) -> Option<Tick> {
        let bound = vertex
            .landmark_distances
            .iter()
            .zip(&target.0)
            .fold(0, |bound, (source, target)| (source - target).abs().max(bound));
        (bound.cast_unsigned() <= MAX_DISTANCE).then(|| bound as Tick * self.unit)
    }
}

#[inline(always)]
fn saturate(distance: Tick) -> u32 {
    distance.min(MAX_DISTANCE.into()) as u32
}

struct ReverseDijkstra {
    metric: JumpMetric,
    /// By vertex. These are denser than the graph's, which a pass over all vertices would read.
    cells: Vec<Cell>,
    /// The edges into `vertex` begin at `edge_starts[vertex]`.
    edge_starts: Vec<u32>,
    /// The source and the length.
    edges: Vec<(u32, u32)>,
    /// By vertex: the result of the last run.
    distances: Vec<u32>,
    /// A ring of linked lists, which spans the longest edge.
    bucket_heads: Vec<u32>,
    /// The nodes of those lists: a vertex, its distance when it was pushed, and the next entry.
    entries: Vec<(u32, u32, u32)>,
    /// The sources and lengths of the edges that improve a distance in one expansion.
    improvements: Vec<(u32, u32)>,
}

impl ReverseDijkstra {
    fn new(graph: &JumpGraph, metric: JumpMetric) -> Self {
        let mut edge_starts = vec![0_u32; graph.vertices.len() + 1];
        graph.edges.iter().for_each(|edge| edge_starts[edge.target() as usize] += 1);
        let improvements = vec![(0, 0); edge_starts.iter().fold(0, |max, &degree| degree.max(max)) as usize];
        for vertex in 0..graph.vertices.len() {
            edge_starts[vertex + 1] += edge_starts[vertex];
        }
        let mut edges = vec![(0, 0); graph.edges.len()];
        prefer_huge_pages(&edges);
        for (source, vertex) in (0..).zip(&graph.vertices) {
            for edge in graph.get_edges(vertex) {
                let start = &mut edge_starts[edge.target() as usize];
                *start -= 1;
                edges[*start as usize] = (source, saturate(edge.compute_duration(metric)));
            }
        }
        let cells: Vec<Cell> = graph.vertices.iter().map(Vertex::cell).collect();
        // A move spans less than four buckets.
        let max_moves = cells.iter().fold(0, |max, cell| cell.x.max(cell.y).max(max)) as usize;
        let bucket_heads = vec![NO_ENTRY; (4 * max_moves + 2).next_power_of_two()];
        Self {
            metric,
            cells,
            edge_starts,
            edges,
            distances: Vec::new(),
            bucket_heads,
            entries: Vec::new(),
            improvements,
        }
    }

    /// Runs from the vertex nearest to the top left corner, or while its component is small, from the nearest one of
    /// another component. Returns the landmark of the last run, whose component is the largest that was found.
    fn run_from_corner(&mut self, graph: &JumpGraph) -> Landmark {
        let (mut candidates, mut best): (Vec<usize>, _) = ((0..self.cells.len()).collect(), (0, 0));
        for attempt in 0..MAX_SEED_COUNT {
            // Small pockets are common, so later attempts skip more of the corner.
            let rank =
                (candidates.len() * attempt * attempt / (MAX_SEED_COUNT * MAX_SEED_COUNT)).min(candidates.len() - 1);
            let seed = *candidates.select_nth_unstable_by_key(rank, |&id| (self.cells[id].x + self.cells[id].y, id)).1;
            let (landmark, candidate_count) = (Landmark::new(graph, seed), candidates.len());
            self.run(graph, landmark);
            candidates.retain(|&vertex| self.distances[vertex] == UNREACHABLE);
            best = best.max((candidate_count - candidates.len(), seed));
            if best.0 >= candidates.len() {
                if best.1 == seed {
                    return landmark;
                }
                break;
            }
        }
        let landmark = Landmark::new(graph, best.1);
        self.run(graph, landmark);
        landmark
    }

    /// Computes the distance from each vertex to `landmark`.
    fn run(&mut self, graph: &JumpGraph, landmark: Landmark) {
        let Self { metric, cells, edge_starts, edges, distances, bucket_heads, entries, improvements } = self;
        let (shift, mask) = (metric.straight_ticks.ilog2(), bucket_heads.len() - 1);
        let push = |entries: &mut Vec<_>, heads: &mut [u32], vertex: u32, distance: u32| {
            let next = std::mem::replace(&mut heads[(distance >> shift) as usize & mask], entries.len() as u32);
            entries.push((vertex, distance, next));
            prefetch(edges.as_ptr().wrapping_add(edge_starts[vertex as usize] as usize));
        };
        distances.clear();
        entries.clear();
        distances.extend((0..).zip(&*cells).map(|(vertex, &cell)| {
            let distance = landmark.find_direct_distance(graph, *metric, cell);
            distance.inspect(|&distance| push(entries, bucket_heads, vertex, distance)).unwrap_or(UNREACHABLE)
        }));
        let (mut bucket, mut popped_count) = (0, 0);
        while popped_count < entries.len() {
            let Some(&(vertex, distance, next)) = entries.get(bucket_heads[bucket] as usize) else {
                bucket = (bucket + 1) & mask;
                continue;
            };
            (bucket_heads[bucket], popped_count) = (next, popped_count + 1);
            if distances[vertex as usize] != distance {
                continue;
            }
            // Whether an edge improves a distance is unpredictable, so those that do are collected without a branch.
            let mut improvement_count = 0;
            for &(source, length) in
                &edges[edge_starts[vertex as usize] as usize..edge_starts[vertex as usize + 1] as usize]
            {
                let source_distance = (distance + length).min(MAX_DISTANCE);
                improvements[improvement_count] = (source, source_distance);
                improvement_count += usize::from(source_distance < distances[source as usize]);
            }
            for &(source, source_distance) in &improvements[..improvement_count] {
                distances[source as usize] = source_distance;
                push(entries, bucket_heads, source, source_distance);
            }
        }
    }
}
