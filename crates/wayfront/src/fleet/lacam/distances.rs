//! The weighted distance from every vertex to the goal of each of 16 agents, computed at once in the lanes of a vector.
//!
//! It is a label-correcting search that sweeps the changed vertices alternately forward and backward. Vertices are in
//! row-major order, so a sweep extends a path until that reverses its vertical direction, and an open map takes only a
//! few. In a maze it does about as many relaxations as 16 breadth-first searches.

use super::graph::{StateGraph, Vertex};
use crate::base::memory::{prefer_huge_pages, prefetch};

/// Signed, because baseline x86-64 has a vector minimum only for signed 16-bit lanes.
pub(super) type Distance = i16;
/// The distance of a vertex from which no goal can be reached. Any other saturates just below it.
pub(super) const INFINITE: Distance = Distance::MAX;
pub(super) const LANE_COUNT: usize = 16;
type Lanes = [Distance; LANE_COUNT];
/// The labels of this many vertices fit the first-level cache.
const TRANSPOSE_BLOCK_LEN: usize = 512;

/// The distances of all agents, one table after another.
pub(super) struct DistanceTables {
    distances: Vec<Distance>,
    /// The number of `distances` that are in use.
    len: usize,
    /// The working buffer, by vertex.
    labels: Vec<Lanes>,
}

impl DistanceTables {
    /// `capacity` is the total length of the tables that will be appended.
    pub fn with_capacity(capacity: usize) -> Self {
        let distances = vec![0; capacity];
        prefer_huge_pages(&distances);
        Self { distances, len: 0, labels: Vec::new() }
    }

    #[inline]
    pub fn get(&self, table_offset: usize, vertex: Vertex) -> Distance {
        self.distances[table_offset + vertex as usize]
    }

    #[inline]
    pub fn prefetch(&self, table_offset: usize, vertex: Vertex) {
        prefetch(self.distances.as_ptr().wrapping_add(table_offset + vertex as usize));
    }

    /// Appends a table for each of at most [`LANE_COUNT`] sets of goals, and returns the offset of the first.
    /// `weights` has the positive cost of entering each vertex.
    pub fn append(
        &mut self,
        graph: &StateGraph,
        weights: &[u8],
        goal_sets: impl ExactSizeIterator<Item = impl Iterator<Item = Vertex>>,
    ) -> usize {
        let (offset, table_count) = (self.len, goal_sets.len());
        self.labels.clear();
        self.labels.resize(graph.states.len(), [INFINITE; LANE_COUNT]);
        let (labels, mut changed) = (&mut self.labels[..], vec![0_u64; graph.states.len().div_ceil(64)]);
        for (lane, goal) in goal_sets.enumerate().flat_map(|(lane, goals)| goals.map(move |goal| (lane, goal as usize)))
        {
            labels[goal][lane] = 0;
            changed[goal / 64] |= 1 << (goal % 64);
        }
        while changed.iter().any(|&word| word != 0) {
            (0..changed.len())
                .for_each(|word| relax_word(graph, weights, labels, &mut changed, word, u64::trailing_zeros));
            (0..changed.len())
                .rev()
                .for_each(|word| relax_word(graph, weights, labels, &mut changed, word, u64::ilog2));
        }
        for (block_index, block) in labels.chunks(TRANSPOSE_BLOCK_LEN).enumerate() {
            for lane in 0..table_count.min(LANE_COUNT) {
                let table = &mut self.distances[offset + lane * labels.len() + block_index * TRANSPOSE_BLOCK_LEN..];
                table.iter_mut().zip(block).for_each(|(distance, lanes)| *distance = lanes[lane]);
            }
        }
        self.len += table_count * labels.len();
        offset
    }
}

/// Relaxes the edges into each vertex of `changed[word]`, in the order of `select_bit`, until none is left.
#[inline]
fn relax_word(
    graph: &StateGraph,
    weights: &[u8],
    labels: &mut [Lanes],
    changed: &mut [u64],
    word: usize,
    select_bit: impl Fn(u64) -> u32,
) {
    while changed[word] != 0 {
        let bit = select_bit(changed[word]);
        changed[word] ^= 1 << bit;
        let vertex = 64 * word as Vertex + bit;
        let mut candidates = labels[vertex as usize];
        let weight = Distance::from(weights[vertex as usize]);
        candidates.iter_mut().for_each(|distance| *distance += if *distance < INFINITE - weight { weight } else { 0 });
        for &source in graph.get_predecessors(vertex) {
            let (known, mut difference) = (&mut labels[source as usize], 0);
            for lane in 0..LANE_COUNT {
                let minimum = known[lane].min(candidates[lane]);
                difference |= minimum ^ known[lane];
                known[lane] = minimum;
            }
            changed[source as usize / 64] |= u64::from(difference != 0) << (source % 64);
        }
    }
}
