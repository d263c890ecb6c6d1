//! A* over dense arrays with a ring of buckets. Dial, "Algorithm 360: Shortest-Path Forest with Topological Ordering",
//! CACM 1969; with buckets wider than 1 it is Meyer and Sanders, "Δ-stepping", Journal of Algorithms 2003.
//!
//! Whether an edge improves its target is unpredictable, so nodes are expanded in batches without that branch: one loop
//! relaxes every edge and compacts the improvements, and a second pushes those. A node is expanded again if it improves,
//! so the result is exact in any order of expansion. With a bucket width of 1 the time is O(edges + cost).

use std::ops::Range;

use crate::base::tick::{NEVER, Tick};
use crate::model::outcome::Limit;
use crate::search::budget::{Progress, SearchBudget};

/// The nodes that are taken from a bucket at once, last in first, so that ties are followed depth first.
pub(super) const WIDE_BATCH_SIZE: usize = 24;
/// The same under a strong heuristic, where a wider batch would follow many ties that lead to the same goal.
pub(super) const NARROW_BATCH_SIZE: usize = 6;
const MAX_BUCKET_COUNT: Tick = 1 << 13;
/// The work of one expansion, and the expansions between two charges to the budget.
const EXPANSION_WORK: u64 = 8;
pub(super) const CHARGE_INTERVAL: u64 = 1 << 14;

/// A graph whose nodes are numbered densely.
pub(crate) trait Graph {
    fn node_count(&self) -> usize;
    fn max_degree(&self) -> usize;
    /// Bounds on the weight of an edge.
    fn weight_bounds(&self) -> (Tick, Tick);
    #[inline(always)]
    fn get_cell_index(&self, node: u32) -> u32 {
        node
    }
    /// Calls `relax` with the target and the weight of each edge. It may add loops, which is cheaper than a branch.
    fn for_each_edge(&self, node: u32, relax: impl FnMut(u32, Tick));
}

/// Stores `MAX - g`, so that zeroed memory is unreached. The narrow type is faster, and the wide one cannot overflow.
pub(crate) trait Label: Copy + Default + Ord + Into<u64> {
    const MAX: u64;
    fn truncate(value: u64) -> Self;
}

impl Label for u32 {
    const MAX: u64 = u32::MAX as u64;

    #[inline(always)]
    fn truncate(value: u64) -> Self {
        value as Self
    }
}

impl Label for u64 {
    const MAX: u64 = NEVER;

    #[inline(always)]
    fn truncate(value: u64) -> Self {
        value
    }
}

/// How a search ended.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Termination {
    /// This node is a goal of least cost.
    Goal(u32),
    /// Every reachable node is labelled.
    Exhausted,
    /// Every node within `max_cost` is labelled, and there are others.
    MaxCost,
    /// A cost did not fit the label type.
    Overflow,
}

/// The labels of the last search.
#[derive(Clone, Debug, Default)]
pub(crate) struct PathTree<L> {
    labels: Vec<L>,
    /// A source is its own parent.
    parents: Vec<u32>,
}

impl<L: Label> PathTree<L> {
    #[inline]
    pub fn get_cost(&self, node: u32) -> Option<Tick> {
        Some(self.labels[node as usize].into()).filter(|&label| label != 0).map(|label| L::MAX - label)
    }

    /// Iterates over the path from a reached `node` back to its source.
    pub fn list_ancestors(&self, node: u32) -> impl Iterator<Item = u32> {
        std::iter::successors(Some(node), |&node| Some(self.parents[node as usize]).filter(|&parent| parent != node))
    }
}

/// The buffers that are reused between searches.
#[derive(Default)]
pub(crate) struct DialSearch<L> {
    pub tree: PathTree<L>,
    /// The labels outside this range are unreached.
    dirty_range: Range<usize>,
    buckets: Vec<Vec<(u32, L)>>,
    /// The node, the label, the parent and the h-value of each improvement in a batch.
    improvements: Vec<(u32, L, u32, Tick)>,
}

impl<L: Label> DialSearch<L> {
    /// Searches from `sources`, each a node and its cost, to the nearest node that `is_goal`. That is tested only where
    /// the admissible heuristic `estimate` is 0.
    #[inline]
    pub fn run<const BATCH_SIZE: usize>(
        &mut self,
        graph: &impl Graph,
        sources: impl Iterator<Item = (u32, Tick)>,
        estimate: impl Fn(u32) -> Tick,
        is_goal: impl Fn(u32) -> bool,
        max_cost: Tick,
        budget: &mut SearchBudget<'_>,
    ) -> Result<Termination, Limit> {
        let (min_weight, max_weight) = graph.weight_bounds();
        // The arrays are allocated in full, however little of them is touched, which a 32-bit target may not address.
        let max_node_count = usize::MAX / 4 / (size_of::<L>() + size_of::<u32>());
        if max_weight >= L::MAX / 2 || graph.node_count() > max_node_count {
            return Ok(Termination::Overflow);
        }
        // An edge raises the f-value by at most its own weight plus that of its reverse.
        let shift = (min_weight / 2).max(4 * max_weight / MAX_BUCKET_COUNT).max(1).ilog2();
        let bucket_count = (((2 * max_weight) >> shift) as usize + 2).next_power_of_two();
        self.reset(graph.node_count(), bucket_count);
        let Self { tree: PathTree { labels, parents }, dirty_range, buckets, improvements } = self;
        let (labels, parents, buckets) = (&mut labels[..], &mut parents[..], &mut buckets[..bucket_count]);

        improvements.clear();
        let mut key = NEVER;
        for (node, cost) in sources {
            let label = L::truncate(L::MAX.saturating_sub(cost).max(1));
            if label > labels[node as usize] {
                (labels[node as usize], key) = (label, key.min((cost + estimate(node)) >> shift));
                improvements.push((node, label, node, 0));
            }
        }
        let mut improvement_count = improvements.len();
        improvements.resize(improvement_count.max(BATCH_SIZE * graph.max_degree() + 1), Default::default());
        let (improvements, mut batch) = (&mut improvements[..], [(0, L::default()); BATCH_SIZE]);
        let (mut min_node, mut max_node, mut min_label) = (u32::MAX, 0, L::truncate(L::MAX));
        let (mut open_count, mut best, mut is_truncated) = (0, (NEVER, 0), false);
        let mut next_charge = budget.expanded_states + CHARGE_INTERVAL;
        let result = loop {
            // The estimates come first, so that their loads do not wait for the stores of the pushes.
            improvements[..improvement_count].iter_mut().for_each(|(node, .., h_value)| *h_value = estimate(*node));
            for &(node, label, parent, h_value) in &improvements[..improvement_count] {
                parents[node as usize] = parent;
                (min_node, max_node, min_label) = (min_node.min(node), max_node.max(node), min_label.min(label));
                let g_value = L::MAX - label.into();
                if g_value + h_value > max_cost {
                    is_truncated = true;
                    continue;
                }
                if h_value == 0 && g_value < best.0 && is_goal(node) {
                    best = (g_value, node);
                }
                // A key beyond the ring wraps, and is only expanded early. An inconsistent one is raised to `key`.
                buckets[key.max((g_value + h_value) >> shift) as usize & (bucket_count - 1)].push((node, label));
                open_count += 1;
            }
            if min_label.into() <= max_weight {
                break Ok(Termination::Overflow);
            }
            while open_count > 0 && buckets[key as usize & (bucket_count - 1)].is_empty() {
                key += 1;
            }
            if open_count == 0 || best.0 <= key << shift {
                let unreached = if is_truncated { Termination::MaxCost } else { Termination::Exhausted };
                break Ok(if best.0 < NEVER { Termination::Goal(best.1) } else { unreached });
            }

            let (bucket, mut batch_len) = (&mut buckets[key as usize & (bucket_count - 1)], 0);
            let remaining_len = bucket.len().saturating_sub(BATCH_SIZE);
            open_count -= bucket.len() - remaining_len;
            for &(node, label) in &bucket[remaining_len..] {
                batch[batch_len] = (node, label);
                batch_len += usize::from(labels[node as usize] == label);
            }
            bucket.truncate(remaining_len);

            improvement_count = 0;
            for &(parent, parent_label) in &batch[..batch_len] {
                graph.for_each_edge(
                    parent,
                    #[inline(always)]
                    |node, weight| {
                        let (old_label, label) = (labels[node as usize], L::truncate(parent_label.into() - weight));
                        (labels[node as usize], improvements[improvement_count]) =
                            (old_label.max(label), (node, label, parent, 0));
                        improvement_count += usize::from(label > old_label);
                    },
                );
            }
            budget.expanded_states += batch_len as u64;
            if budget.expanded_states >= next_charge {
                next_charge += CHARGE_INTERVAL;
                let bytes = (max_node - min_node) as usize * (size_of::<L>() + size_of::<u32>());
                let progress = Progress { tick: key << shift, leg: 0, distance: estimate(batch[0].0) / min_weight };
                if let Err(limit) = budget.charge_work(CHARGE_INTERVAL * EXPANSION_WORK, bytes, progress) {
                    (min_node, max_node) = (0, labels.len() as u32 - 1);
                    break Err(limit);
                }
                budget.record_progress();
            }
        };
        *dirty_range = min_node.min(max_node) as usize..max_node as usize + 1;
        if open_count > 0 {
            buckets.iter_mut().for_each(Vec::clear);
        }
        result
    }

    fn reset(&mut self, node_count: usize, bucket_count: usize) {
        if self.tree.labels.len() < node_count {
            self.tree = PathTree { labels: vec![L::default(); node_count], parents: vec![0; node_count] };
        } else {
            self.tree.labels[self.dirty_range.clone()].fill(L::default());
        }
        self.buckets.resize_with(bucket_count.max(self.buckets.len()), Vec::new);
    }

    /// Labels every node within `max_cost` of `sources`.
    pub fn flood(
        &mut self,
        graph: &impl Graph,
        sources: impl Iterator<Item = u32>,
        max_cost: Tick,
        budget: &mut SearchBudget<'_>,
    ) -> Result<Termination, Limit> {
        self.run::<WIDE_BATCH_SIZE>(graph, sources.map(|node| (node, 0)), |_| 0, |_| false, max_cost, budget)
    }
}
