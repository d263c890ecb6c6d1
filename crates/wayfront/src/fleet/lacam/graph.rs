//! An agent's state space as an explicit graph.

use std::ops::Range;

use rustc_hash::FxHashMap;

use crate::base::tick::Tick;
use crate::grid::direction::Direction;
use crate::model::outcome::Limit;
use crate::rules::state::State;
use crate::rules::transition::{Rules, Transition};

/// An index into [`StateGraph::states`].
pub(super) type Vertex = u32;
/// The cell index of an agent that is off the map.
pub(super) const NO_CELL: u32 = u32::MAX;
/// The approximate memory of one state while a graph is built.
const BYTES_PER_STATE: usize = 256;

/// The states that some agents can reach. Adjacency lists have one length, and are padded with the vertex itself.
pub(super) struct StateGraph {
    /// Sorted by cell index.
    pub states: Vec<State>,
    cell_indexes: Vec<u32>,
    /// The longest duration of a transition.
    pub max_duration: Tick,
    has_headings: bool,
    /// For each cell index, the first vertex on that cell or a later one.
    first_vertices: Vec<Vertex>,
    successors: AdjacencyLists,
    predecessors: AdjacencyLists,
    /// Parallel to `successors`.
    durations: Vec<Tick>,
}

struct AdjacencyLists {
    degree: usize,
    vertices: Vec<Vertex>,
}

impl AdjacencyLists {
    /// Returns the lists, and the slot of each of `edges`.
    fn new(vertex_count: usize, edges: impl Iterator<Item = (Vertex, Vertex)> + Clone) -> (Self, Vec<usize>) {
        let mut counts = vec![0; vertex_count];
        let take_rank = |(source, _): (Vertex, Vertex)| {
            counts[source as usize] += 1;
            counts[source as usize] - 1
        };
        let mut slots: Vec<usize> = edges.clone().map(take_rank).collect();
        let degree = counts.into_iter().max().unwrap_or(0);
        let mut vertices: Vec<_> = (0..vertex_count as Vertex).flat_map(|it| std::iter::repeat_n(it, degree)).collect();
        for ((source, target), slot) in edges.zip(&mut slots) {
            *slot += source as usize * degree;
            vertices[*slot] = target;
        }
        (Self { degree, vertices }, slots)
    }

    #[inline]
    fn get_range(&self, vertex: Vertex) -> Range<usize> {
        vertex as usize * self.degree..(vertex as usize + 1) * self.degree
    }
}

impl StateGraph {
    /// Explores from the starts of each of `all_rules`, which must have the same transitions. Unless `has_headings`,
    /// states that differ only in heading are one vertex.
    pub fn new<'a>(
        all_rules: impl Iterator<Item = Rules<'a>>,
        cell_count: usize,
        has_headings: bool,
        byte_limit: usize,
    ) -> Result<Self, Limit> {
        let (mut ids, mut states, mut edges) = (FxHashMap::default(), Vec::new(), Vec::new());
        for rules in all_rules {
            let mut next_id = states.len();
            let mut intern = |state: State, states: &mut Vec<(u32, State)>| {
                let state = canonicalize_state(state, has_headings);
                *ids.entry(state).or_insert_with(|| {
                    states.push((rules.world.layout().cell_index(state.cell) as u32, state));
                    states.len() - 1
                })
            };
            rules.list_start_states().for_each(|state| _ = intern(state, &mut states));
            while let Some(&(_, state)) = states.get(next_id) {
                for exit in rules.legal_moves(state).iter() {
                    for Transition { next, duration } in rules.list_transitions(state, exit) {
                        edges.push((next_id as Vertex, intern(next, &mut states) as Vertex, duration));
                    }
                }
                next_id += 1;
                if states.len() > byte_limit / BYTES_PER_STATE {
                    return Err(Limit::Memory);
                }
            }
        }
        states.sort_unstable();
        let mut vertices = vec![0; states.len()];
        (0..).zip(&states).for_each(|(vertex, (_, state))| vertices[ids[state]] = vertex);
        let pairs = edges.iter().map(|&(source, target, _)| (vertices[source as usize], vertices[target as usize]));
        let (successors, slots) = AdjacencyLists::new(states.len(), pairs.clone());
        let (predecessors, _) = AdjacencyLists::new(states.len(), pairs.map(|(source, target)| (target, source)));
        let mut durations = vec![0; successors.vertices.len()];
        slots.into_iter().zip(&edges).for_each(|(slot, &(.., duration))| durations[slot] = duration);

        let (cell_indexes, states): (Vec<u32>, Vec<State>) = states.into_iter().unzip();
        let mut first_vertices = Vec::with_capacity(cell_count + 1);
        for (vertex, &cell_index) in (0..).zip(cell_indexes.iter().chain([&(cell_count as u32)])) {
            first_vertices.resize(cell_index as usize + 1, vertex);
        }
        let max_duration = durations.iter().copied().max().unwrap_or(0);
        Ok(Self {
            states,
            cell_indexes,
            max_duration,
            has_headings,
            first_vertices,
            successors,
            predecessors,
            durations,
        })
    }

    pub fn bytes(&self) -> usize {
        let indexes =
            [&self.cell_indexes, &self.first_vertices, &self.successors.vertices, &self.predecessors.vertices];
        let index_bytes: usize = indexes.into_iter().map(|list| size_of_val(&list[..])).sum();
        size_of_val(&self.states[..]) + size_of_val(&self.durations[..]) + index_bytes
    }

    /// Returns [`NO_CELL`] for an index that is no vertex.
    #[inline]
    pub fn get_cell_index(&self, vertex: Vertex) -> u32 {
        self.cell_indexes.get(vertex as usize).copied().unwrap_or(NO_CELL)
    }

    /// Iterates over the targets of the transitions from `vertex`, with their durations.
    #[inline]
    pub fn list_successors(&self, vertex: Vertex) -> impl Iterator<Item = (Vertex, &Tick)> {
        let range = self.successors.get_range(vertex);
        let targets = self.successors.vertices[range.clone()].iter().copied();
        targets.zip(&self.durations[range]).take_while(move |&(target, _)| target != vertex)
    }

    /// Returns the sources of the transitions to `vertex`, padded with `vertex` itself.
    #[inline]
    pub fn get_predecessors(&self, vertex: Vertex) -> &[Vertex] {
        &self.predecessors.vertices[self.predecessors.get_range(vertex)]
    }

    #[inline]
    pub fn list_vertices_on(&self, cell_index: u32) -> Range<Vertex> {
        self.first_vertices[cell_index as usize]..self.first_vertices[cell_index as usize + 1]
    }

    pub fn represents(&self, vertex: Vertex, state: State) -> bool {
        self.states[vertex as usize] == canonicalize_state(state, self.has_headings)
    }
}

fn canonicalize_state(state: State, has_headings: bool) -> State {
    if has_headings { state } else { state.with_pose(state.cell, Direction::North) }
}
