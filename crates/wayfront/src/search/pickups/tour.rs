//! A consistent lower bound on the time to collect the remaining items and reach the goal.
//!
//! Its *targets* are the places of the inventory bits and, last, the goal. Distances between them ignore locks. With few
//! places the bound is the optimal tour that respects which keys make which places reachable, by dynamic programming in
//! O(2^n × n²). With more it is the 1-tree bound over the places that every route needs, in O(n²) per inventory, with
//! node potentials that are optimized once. Held and Karp, "A Dynamic Programming Approach to Sequencing Problems", 1962,
//! and "The Traveling-Salesman Problem and Minimum Spanning Trees", 1970. The [`TreeBound`] replaces that if it is
//! higher at the start, as in a maze.

use rustc_hash::FxHashMap;

use super::graph::{MAX_DISTANCE, Node, PickupGraph};
use super::tree_bound::TreeBound;
use crate::base::limits::MAX_KEYS_AND_ITEMS;
use crate::base::tick::Tick;
use crate::grid::bit_grid::iter_set_bits;
use crate::model::place::Place;
use crate::rules::task::{Inventory, Task};

const MAX_EXACT_PLACE_COUNT: usize = 10;
const POTENTIAL_ITERATIONS: i32 = 60;

pub(super) struct TourBound {
    /// The number of places, which is also the index of the goal.
    place_count: usize,
    items: Inventory,
    /// The items, and the keys without which one of them or the goal is unreachable.
    needed: Inventory,
    /// For each target, the alternative sets of keys that make it reachable from a start.
    key_sets: Vec<Vec<Inventory>>,
    /// For each place, a row of its distance to each target.
    distances: Vec<i32>,
    potentials: Vec<i32>,
    tree: Option<TreeBound>,
    /// For each inventory, a row with the bound after each target, if the agent goes there next.
    rows: Vec<i32>,
    row_offsets: FxHashMap<Inventory, usize>,
    /// The last inventory looked up, and the offset of its row.
    last_lookup: Option<(Inventory, usize)>,
}

/// Iterates over the indexes of the targets that are on `node`.
fn list_targets(node: &Node, place_count: usize) -> impl Iterator<Item = usize> {
    iter_set_bits(node.granted.into()).map(|index| index as usize).chain(node.is_goal.then_some(place_count))
}

/// Returns the distance from the node with `index` to each target.
pub(super) fn measure_node(graph: &PickupGraph, task: &Task<'_>, goal: &Place, index: usize) -> Vec<i32> {
    let mut distances = vec![MAX_DISTANCE; task.places.len() + 1];
    for (hop, node) in graph.list_hops(index) {
        for target in list_targets(node, task.places.len()) {
            distances[target] = hop.cost.min(distances[target] as Tick) as i32;
        }
    }
    distances[task.places.len()] *= i32::from(!goal.is_anywhere());
    distances
}

impl TourBound {
    /// Returns `None` if an item or the goal is unreachable.
    pub fn new(graph: &PickupGraph, task: &Task<'_>, goal: &Place) -> Option<Self> {
        let place_count = task.places.len();
        let mut key_sets = vec![Vec::new(); place_count + 1];
        for (hop, node) in (0..graph.start_count).flat_map(|start| graph.list_hops(start)) {
            list_targets(node, place_count).for_each(|target| key_sets[target].push(hop.required));
        }
        let mut distances = vec![MAX_DISTANCE; place_count * (place_count + 1)];
        for (index, node) in graph.nodes.iter().enumerate().filter(|(_, node)| node.granted != 0) {
            let node_distances = measure_node(graph, task, goal, index);
            for place in iter_set_bits(node.granted.into()) {
                let row = &mut distances[place as usize * (place_count + 1)..];
                row.iter_mut().zip(&node_distances).for_each(|(known, &distance)| *known = distance.min(*known));
            }
        }
        let (potentials, (rows, row_offsets)) = (vec![0; place_count], Default::default());
        let mut bound = Self {
            place_count,
            items: task.items,
            needed: task.items,
            key_sets,
            distances,
            potentials,
            tree: None,
            rows,
            row_offsets,
            last_lookup: None,
        };
        if !bound.is_feasible_without(0) {
            return None;
        }
        bound.needed |=
            (0..place_count).map(|place| 1 << place).filter(|&bit| !bound.is_feasible_without(bit)).sum::<Inventory>();
        if place_count > MAX_EXACT_PLACE_COUNT {
            let start_distances = measure_node(graph, task, goal, 0);
            let (one_tree_value, tree) =
                (bound.optimize_potentials(&start_distances), bound.build_tree(start_distances.clone(), goal));
            let tree_value =
                tree.list_next_places(0).map(|place| start_distances[place] + tree.estimate(place, 1 << place)).min();
            bound.tree = (tree_value >= Some(one_tree_value)).then_some(tree);
        }
        Some(bound)
    }

    /// Returns the bound for an agent with `inventory`, given its `distances` to the targets.
    #[inline]
    pub fn estimate(&mut self, distances: &[i32], inventory: Inventory) -> Tick {
        let offset = match self.last_lookup {
            Some((last_inventory, offset)) if last_inventory == inventory => offset,
            _ => self.find_row(inventory),
        };
        self.last_lookup = Some((inventory, offset));
        min_sum(distances, &self.rows[offset..]).max(0) as Tick
    }

    /// As [`estimate`](Self::estimate), for an agent on a cell that grants `granted`. It stores no row if it can.
    pub fn estimate_on_pickup(&mut self, granted: Inventory, distances: &[i32], inventory: Inventory) -> Tick {
        match (&self.tree, granted & self.needed) {
            (Some(tree), places @ 1..) if places.is_power_of_two() => {
                tree.estimate(places.trailing_zeros() as usize, inventory) as Tick
            }
            _ => self.estimate(distances, inventory),
        }
    }

    pub fn bytes(&self) -> usize {
        size_of_val(&self.rows[..]) + 32 * self.row_offsets.len()
    }

    fn is_reachable(&self, target: usize, inventory: Inventory) -> bool {
        self.key_sets[target].iter().any(|keys| keys & !inventory == 0)
    }

    fn is_feasible_without(&self, excluded: Inventory) -> bool {
        let grow = |&inventory: &Inventory| {
            let reachable: Inventory = (0..self.place_count)
                .filter(|&place| self.is_reachable(place, inventory))
                .map(|place| 1 << place)
                .sum();
            Some(reachable & !excluded).filter(|&grown| grown != inventory)
        };
        let inventory = std::iter::successors(Some(0), grow).last().unwrap_or(0);
        self.items & !inventory == 0 && self.is_reachable(self.place_count, inventory)
    }

    fn build_tree(&self, depths: Vec<i32>, goal: &Place) -> TreeBound {
        let get_prerequisites =
            |place: usize| self.key_sets[place].iter().fold(self.needed, |common, keys| common & keys);
        let (mut places, mut listed) = (Vec::new(), 0);
        while let Some(place) = iter_set_bits((self.needed & !listed).into())
            .map(|place| place as usize)
            .find(|&place| get_prerequisites(place) & !listed == 0)
        {
            places.push((place, get_prerequisites(place)));
            listed |= 1 << place;
        }
        TreeBound::new(places, (!goal.is_anywhere()).then_some(self.place_count), depths, |a, b| {
            self.get_symmetric_distance(a, b)
        })
    }

    /// At most one of `a` and `b` may be the goal, which is never left.
    #[inline]
    fn get_symmetric_distance(&self, a: usize, b: usize) -> i32 {
        let get_distance = |from: usize, to: usize| {
            self.distances.get(from * (self.place_count + 1) + to).map_or(MAX_DISTANCE, |&distance| distance)
        };
        get_distance(a, b).min(get_distance(b, a))
    }

    fn get_distances(&self, place: usize) -> &[i32] {
        &self.distances[place * (self.place_count + 1)..][..self.place_count + 1]
    }

    /// Returns the offset of the row of `inventory`, which is computed on first use.
    fn find_row(&mut self, inventory: Inventory) -> usize {
        if let Some(&offset) = self.row_offsets.get(&inventory) {
            return offset;
        }
        let (mut row, goal) = ([MAX_DISTANCE; MAX_KEYS_AND_ITEMS + 1], self.place_count);
        if goal <= MAX_EXACT_PLACE_COUNT {
            for (place, bound) in row[..goal].iter_mut().enumerate() {
                if inventory >> place & 1 == 0 && self.is_reachable(place, inventory) {
                    let offset = self.find_row(inventory | 1 << place);
                    *bound = min_sum(self.get_distances(place), &self.rows[offset..]);
                }
            }
            row[goal] *= i32::from(self.items & !inventory != 0 || !self.is_reachable(goal, inventory));
        } else if let Some(tree) = &self.tree {
            tree.list_next_places(inventory)
                .for_each(|place| row[place] = tree.estimate(place, inventory | 1 << place));
            row[goal] *= i32::from(self.needed & !inventory != 0);
        } else {
            let remaining = self.needed & !inventory;
            let one_tree = self.compute_one_tree(remaining, |_| {});
            iter_set_bits(remaining.into())
                .for_each(|place| row[place as usize] = one_tree + self.potentials[place as usize]);
            row[goal] *= i32::from(remaining != 0);
        }
        self.row_offsets.insert(inventory, self.rows.len());
        self.rows.extend(&row[..=goal]);
        self.rows.len() - goal - 1
    }

    /// Returns the 1-tree bound on a path through `places` to the goal, without the edge into its first place. It calls
    /// `count_edge_end` for both ends of each edge of the tree, by Prim's algorithm.
    fn compute_one_tree(&self, places: Inventory, mut count_edge_end: impl FnMut(usize)) -> i32 {
        let list_places = || iter_set_bits(places.into()).map(|place| place as usize);
        let to_goal =
            list_places().map(|place| (self.get_distances(place)[self.place_count] + self.potentials[place], place));
        let Some((mut total, mut newest)) = to_goal.min() else { return 0 };
        count_edge_end(newest);
        // Each place outside the tree: the weight of its lightest edge into the tree, its index, and that edge's other end.
        let (mut outside, mut outside_count) = ([(i32::MAX, 0, 0); MAX_KEYS_AND_ITEMS], 0);
        for place in list_places().filter(|&place| place != newest) {
            (outside[outside_count].1, outside_count) = (place, outside_count + 1);
        }
        while outside_count > 0 {
            let mut lightest = (i32::MAX, 0);
            for (index, (weight, place, neighbor)) in outside[..outside_count].iter_mut().enumerate() {
                let new_weight =
                    self.get_symmetric_distance(newest, *place) + self.potentials[newest] + self.potentials[*place];
                (*weight, *neighbor) = if new_weight < *weight { (new_weight, newest) } else { (*weight, *neighbor) };
                lightest = if *weight < lightest.0 { (*weight, index) } else { lightest };
            }
            let (weight, place, neighbor) = outside[lightest.1];
            [place, neighbor].into_iter().for_each(&mut count_edge_end);
            (total, newest, outside_count) = (total + weight, place, outside_count - 1);
            outside[lightest.1] = outside[outside_count];
        }
        total - 2 * list_places().map(|place| self.potentials[place]).sum::<i32>()
    }

    /// Raises the bound from `start_distances` by subgradient ascent: a place of degree above 2 becomes more expensive.
    /// Returns that bound.
    fn optimize_potentials(&mut self, start_distances: &[i32]) -> i32 {
        let places: Vec<usize> = iter_set_bits(self.needed.into()).map(|place| place as usize).collect();
        let (mut best_bound, mut best_potentials) = (0, self.potentials.clone());
        for iteration in 0..POTENTIAL_ITERATIONS {
            let Some((first_edge, first)) =
                places.iter().map(|&place| (start_distances[place] + self.potentials[place], place)).min()
            else {
                break;
            };
            let mut degrees = [0; MAX_KEYS_AND_ITEMS];
            degrees[first] = 1;
            let bound = first_edge + self.compute_one_tree(self.needed, |place| degrees[place] += 1);
            if bound > best_bound {
                (best_bound, best_potentials) = (bound, self.potentials.clone());
            }
            let step = (best_bound / places.len() as i32 / 4 * (POTENTIAL_ITERATIONS - iteration)
                / POTENTIAL_ITERATIONS)
                .max(1);
            for &place in &places {
                let limit = MAX_DISTANCE / 2;
                self.potentials[place] = (self.potentials[place] + step * (degrees[place] - 2)).clamp(-limit, limit);
            }
        }
        self.potentials = best_potentials;
        best_bound
    }
}

#[inline]
fn min_sum(distances: &[i32], row: &[i32]) -> i32 {
    distances.iter().zip(row).fold(MAX_DISTANCE, |min, (distance, rest)| min.min(distance + rest))
}
