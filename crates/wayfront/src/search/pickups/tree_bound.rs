//! A lower bound on a tour with precedence constraints, which is nearly exact in a maze.
//!
//! The targets are embedded in a tree whose distances are no greater than the map's, and equal them if the map has no
//! loops. Gromov, "Hyperbolic Groups", 1987. Each tree edge splits the targets in two, and a tour must cross it once for
//! every change of side along a chain of prerequisites. The bound is the weighted sum of those crossings. It is the
//! optimum of a relaxation, so it is consistent. One evaluation is O(targets) vector operations over the edges.

use super::graph::MAX_DISTANCE;
use crate::base::limits::MAX_KEYS_AND_ITEMS;
use crate::grid::bit_grid::iter_set_bits;
use crate::rules::task::Inventory;

/// A binary tree with a leaf for each of 32 places and the goal has this many edges.
const MAX_EDGE_COUNT: usize = 2 * MAX_KEYS_AND_ITEMS;

/// One byte per edge.
type EdgeVector = [u8; MAX_EDGE_COUNT];

pub(super) struct TreeBound {
    /// The places that a tour needs, each with its prerequisites, which come before it.
    places: Vec<(usize, Inventory)>,
    /// The index of the goal, unless the tour may end anywhere.
    goal: Option<usize>,
    /// For each target, 1 for each edge that it is below.
    sides: Vec<EdgeVector>,
    /// For each edge, twice its length, and the edge above it, or [`MAX_EDGE_COUNT`]. That comes later in the list.
    edges: Vec<(i32, usize)>,
    /// For each target, the edge above its leaf.
    leaf_edges: Vec<usize>,
}

impl TreeBound {
    /// `depths` are the distances of the targets from any one cell, and `get_distance` is symmetric.
    pub fn new(
        places: Vec<(usize, Inventory)>,
        goal: Option<usize>,
        mut depths: Vec<i32>,
        get_distance: impl Fn(usize, usize) -> i32,
    ) -> Self {
        let targets: Vec<usize> = places.iter().map(|&(place, _)| place).chain(goal).collect();
        let pairs = || targets.iter().enumerate().flat_map(|(index, &a)| targets[..index].iter().map(move |&b| (a, b)));
        // Distances between sets can break the triangle inequality, which would give an edge a negative length.
        while let Some((a, b)) =
            pairs().find(|&(a, b)| depths[a].abs_diff(depths[b]) > get_distance(a, b).cast_unsigned())
        {
            let limit = depths[a].min(depths[b]) + get_distance(a, b);
            (depths[a], depths[b]) = (depths[a].min(limit), depths[b].min(limit));
        }
        // Kruskal's algorithm joins the two subtrees whose paths from the root diverge deepest.
        let mut joins: Vec<_> = pairs().map(|(a, b)| (depths[a] + depths[b] - get_distance(a, b), a, b)).collect();
        joins.sort_unstable_by_key(|&join| std::cmp::Reverse(join));
        let (mut sides, mut edges, mut leaf_edges) =
            (vec![[0; MAX_EDGE_COUNT]; depths.len()], Vec::new(), vec![MAX_EDGE_COUNT; depths.len()]);
        // For each target, its subtree: its leaves, twice its depth, and the edges to its two children.
        let mut subtrees: Vec<(u64, i32, Option<[usize; 2]>)> =
            depths.iter().enumerate().map(|(target, depth)| (1_u64 << target, 2 * depth, None)).collect();
        for (depth, a, b) in joins {
            if subtrees[a].0 == subtrees[b].0 {
                continue;
            }
            let joined = (subtrees[a].0 | subtrees[b].0, depth, Some([edges.len(), edges.len() + 1]));
            for (leaves, child_depth, child_edges) in [subtrees[a], subtrees[b]] {
                let edge = edges.len();
                edges.push((child_depth - depth, MAX_EDGE_COUNT));
                match child_edges {
                    Some(child_edges) => child_edges.into_iter().for_each(|child| edges[child].1 = edge),
                    None => leaf_edges[leaves.trailing_zeros() as usize] = edge,
                }
                for target in iter_set_bits(leaves).map(|target| target as usize) {
                    (sides[target][edge], subtrees[target]) = (1, joined);
                }
            }
        }
        Self { places, goal, sides, edges, leaf_edges }
    }

    /// Iterates over the places that an agent with `inventory` needs and can collect next.
    pub fn list_next_places(&self, inventory: Inventory) -> impl Iterator<Item = usize> {
        self.places
            .iter()
            .filter(move |&&(place, keys)| inventory >> place & 1 == 0 && keys & !inventory == 0)
            .map(|&(place, _)| place)
    }

    /// Returns the bound for an agent on the needed place `source` with `inventory`.
    pub fn estimate(&self, source: usize, inventory: Inventory) -> i32 {
        let source_sides = self.sides[source];
        // For each place and edge, the fewest crossings after which the place is collected. Their parity is its side.
        let (mut crossings, mut totals) = ([[0; MAX_EDGE_COUNT]; MAX_KEYS_AND_ITEMS], [0; MAX_EDGE_COUNT]);
        let (mut remaining, mut prerequisites) = (0, 0);
        for &(place, keys) in self.places.iter().filter(|&&(place, _)| inventory >> place & 1 == 0) {
            let after_keys = iter_set_bits((keys & !inventory).into())
                .fold([0; MAX_EDGE_COUNT], |max, key| zip_with(max, crossings[key as usize], u8::max));
            let parities = zip_with(source_sides, self.sides[place], |a, b| a ^ b);
            crossings[place] = zip_with(after_keys, parities, |count, parity| count + ((count ^ parity) & 1));
            totals = zip_with(totals, crossings[place], u8::max);
            (remaining, prerequisites) = (remaining | 1 << place, prerequisites | keys);
        }
        // To end above an edge takes one more crossing if the agent is then below it, and the reverse.
        let (mut total, mut end_costs) = (0, [0; MAX_EDGE_COUNT + 1]);
        for (edge, &(length, parent)) in self.edges.iter().enumerate().rev() {
            let is_below = i64::from((totals[edge] ^ source_sides[edge]) & 1);
            total += i64::from(length) * (i64::from(totals[edge]) + is_below);
            end_costs[edge] = end_costs[parent] + i64::from(length) * (1 - 2 * is_below);
        }
        let last_places = iter_set_bits(u64::from(remaining & !prerequisites)).map(|place| place as usize);
        let get_end_cost = |target: usize| end_costs[self.leaf_edges[target]];
        let end_cost = self.goal.map(get_end_cost).or_else(|| last_places.map(get_end_cost).min());
        end_cost.map_or(0, |end_cost| ((total + end_cost + 1) / 2).min(MAX_DISTANCE.into()) as i32)
    }
}

#[inline(always)]
fn zip_with(a: EdgeVector, b: EdgeVector, combine: impl Fn(u8, u8) -> u8) -> EdgeVector {
    std::array::from_fn(|edge| combine(a[edge], b[edge]))
}
