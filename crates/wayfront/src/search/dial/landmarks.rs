//! Builds [`CostLandmarks`] by farthest-point sampling: one flood per landmark, and one to find the first.

use super::cell_graph::CellGraph;
use super::node_weighted::NodeWeightedSearch;
use super::search::{DialSearch, Graph};
use crate::base::memory::prefer_huge_pages;
use crate::base::tick::{NEVER, Tick};
use crate::model::agent::Agent;
use crate::search::budget::{SearchBudget, Settings};
use crate::world::World;
use crate::world::indexes::cost_landmarks::{COST_LANDMARK_COUNT, CostLandmarks};

/// The components that are tried for one that has at least half of the floor.
const MAX_SEED_COUNT: usize = 4;

/// The fastest search that applies to a graph.
enum Flood {
    NodeWeighted(NodeWeightedSearch),
    General(DialSearch<u64>),
}

impl Flood {
    /// Sets `values` to `convert` of the ticks from `source` to each node, which are 0 if it is unreachable.
    fn run<T>(
        &mut self,
        world: &World,
        graph: &CellGraph<'_>,
        source: u32,
        values: &mut Vec<T>,
        convert: impl Fn(Tick) -> T,
    ) {
        // A map that has landmarks is too small to exhaust the default budget.
        let settings = Settings::default();
        let budget = &mut SearchBudget::new(&settings, world);
        values.clear();
        match self {
            Self::NodeWeighted(search) => {
                _ = search.run(graph, std::iter::once(graph.get_cell(source)), None, budget);
                let convert_label = |label: &u32| convert(Tick::from(label.saturating_sub(1)) * graph.moves[0].1);
                search.list_label_rows().for_each(|row| values.extend(row.iter().map(convert_label)));
            }
            Self::General(search) => {
                _ = search.flood(graph, std::iter::once(source), NEVER, budget);
                values.extend(
                    (0..graph.node_count() as u32).map(|node| convert(search.tree.get_cost(node).unwrap_or(0))),
                );
            }
        }
    }
}

/// Returns the greatest of `values`, and its first index.
fn find_max<T: Copy + Default + Ord>(values: &[T]) -> (T, u32) {
    let max = values.iter().copied().fold(T::default(), T::max);
    (max, values.iter().position(|&value| value == max).unwrap_or(0) as u32)
}

pub(crate) fn build_cost_landmarks(world: &World, agent: Agent) -> CostLandmarks {
    let graph = CellGraph::new(world, &agent);
    let mut flood = match NodeWeightedSearch::can_search(world, &graph) {
        true => Flood::NodeWeighted(NodeWeightedSearch::default()),
        false => Flood::General(DialSearch::default()),
    };
    // The size of the largest component, and the ticks and the node that are farthest from its seed.
    let (floor_count, mut largest, mut seed_ticks) = (world.floor().count(), (0, (0, 0)), Vec::new());
    for seed in world.floor().cells().skip(floor_count / MAX_SEED_COUNT / 2).step_by(floor_count / MAX_SEED_COUNT + 1) {
        flood.run(world, &graph, graph.get_node(seed), &mut seed_ticks, |ticks| ticks);
        largest = largest.max((seed_ticks.iter().filter(|&&ticks| ticks > 0).count(), find_max(&seed_ticks)));
        if 2 * largest.0 >= floor_count {
            break;
        }
    }
    drop(seed_ticks);
    let (_, (radius, mut landmark)) = largest;
    let move_ticks = Some(graph.moves[0].1).filter(|&ticks| ticks == graph.moves[graph.max_degree() - 1].1);
    // With equal moves this bounds the diameter. Otherwise a cost may be clamped, which the forward bound allows.
    let max_ticks = 2 * radius + graph.weight_bounds().1;
    let unit_log = (max_ticks / CostLandmarks::MAX_UNITS as Tick + 1).next_power_of_two().ilog2();
    let convert_to_units = |ticks: Tick| (ticks >> unit_log).min(CostLandmarks::MAX_UNITS as Tick) as i16;
    let mut costs = vec![[0; COST_LANDMARK_COUNT]; graph.node_count()];
    prefer_huge_pages(&costs);
    let (mut column, mut nearest_costs) = (Vec::new(), vec![i16::MAX; costs.len()]);
    for index in (0..COST_LANDMARK_COUNT).filter(|_| radius > 0) {
        flood.run(world, &graph, landmark, &mut column, convert_to_units);
        costs.iter_mut().zip(&column).for_each(|(row, &cost)| row[index] = cost);
        nearest_costs.iter_mut().zip(&column).for_each(|(nearest, &cost)| *nearest = cost.min(*nearest));
        match find_max(&nearest_costs) {
            (0, _) => break,
            (_, farthest) => landmark = farthest,
        }
    }
    CostLandmarks { agent, unit_log, move_ticks, costs }
}
