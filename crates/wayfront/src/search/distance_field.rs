//! Distance fields: Dijkstra's algorithm from a set of cells over the whole static map.
//!
//! An agent whose state is only its cell is searched on the dense [`CellGraph`]. Any other goes through [`Rules`].

use super::bucket_queue::BucketQueue;
use super::budget::{EXPANSION_BATCH, Progress, SearchBudget, Settings};
use super::dial::cell_graph::CellGraph;
use super::dial::search::{DialSearch, PathTree};
use super::state_map::PagedStateMap;
use crate::base::error::Error;
use crate::base::limits::LAST_TICK;
use crate::base::tick::Tick;
use crate::grid::cell::Cell;
use crate::grid::layout::GridLayout;
use crate::model::agent::Agent;
use crate::model::features::Features;
use crate::model::outcome::Limit;
use crate::model::place::Place;
use crate::model::route::{Route, Step};
use crate::model::trip::Trip;
use crate::rules::state::State;
use crate::rules::transition::{Rules, Transition};
use crate::world::World;

/// The work of one expansion through [`Rules`].
const EXPANSION_WORK: u64 = 64;
const NO_NODE: u32 = u32::MAX;

/// For each cell, the least ticks from a set of cells or to it. Gates, patrols, blizzards and traffic are ignored.
///
/// ```
/// use wayfront::{Agent, Planner, World};
///
/// let world = World::from_costs(4, 1, vec![1, 1, 5, 1])?;
/// let range = Planner::new().distances_from(&world, (0, 0), Agent::default(), Some(6))?;
/// assert_eq!(range.costs().collect::<Vec<_>>(), [Some(0), Some(1), Some(6), None]);
/// assert_eq!(range.route((2, 0)).unwrap().steps().len(), 3);
/// # Ok::<(), wayfront::Error>(())
/// ```
#[derive(Clone, Debug)]
pub struct DistanceField {
    layout: GridLayout,
    max_cost: Tick,
    /// Whether the costs are to the set, as opposed to from it.
    is_reversed: bool,
    tree: Tree,
}

#[derive(Clone, Debug)]
enum Tree {
    /// Its nodes are cell indexes.
    Cells(PathTree<u64>),
    /// For each cell index, its best node or [`NO_NODE`]; and the cell, the cost and the parent of each node.
    States(Vec<u32>, Vec<(Cell, Tick, u32)>),
}

impl DistanceField {
    pub(crate) fn new(
        world: &World,
        place: &Place,
        agent: Agent,
        max_cost: Option<Tick>,
        is_reversed: bool,
        settings: &Settings,
    ) -> Result<Self, Error> {
        world.require_place("the cell", place)?;
        agent.validate()?;
        let (trip, max_cost) =
            (Trip::new(place.clone(), place.clone()).agent(agent), max_cost.unwrap_or(LAST_TICK).min(LAST_TICK));
        let (budget, ignored_features) = (&mut SearchBudget::new(settings, world), Features::DYNAMIC | Features::KEYS);
        let tree = if (world.features(&trip) - ignored_features).is_subset_of(CellGraph::FEATURES) {
            let (graph, mut search) = (CellGraph::new(world, &agent), DialSearch::default());
            let graph = if is_reversed { graph.reversed() } else { graph };
            search
                .flood(&graph, place.cells().map(|cell| graph.get_node(cell)), max_cost, budget)
                .map(|_| Tree::Cells(search.tree))
        } else {
            search_states(&Rules::new(&world.filter_obstacles(|_| false), &trip), max_cost, is_reversed, budget)
        };
        let tree = tree.map_err(|limit| Error::new(format!("the distance field is incomplete: {limit}")))?;
        Ok(Self { layout: world.layout(), max_cost, is_reversed, tree })
    }

    /// The number of columns.
    pub fn width(&self) -> u32 {
        self.layout.width
    }

    /// The number of rows.
    pub fn height(&self) -> u32 {
        self.layout.height
    }

    /// Returns the cost of `cell`, or `None` if it is a wall, unreachable or beyond the bound.
    pub fn cost(&self, cell: impl Into<Cell>) -> Option<Tick> {
        let cell = cell.into();
        self.layout.contains(cell).then(|| self.get_cost(self.layout.cell_index(cell)))?
    }

    /// Iterates over the [`cost`](Self::cost) of every cell, row by row.
    pub fn costs(&self) -> impl ExactSizeIterator<Item = Option<Tick>> + Clone {
        (0..self.layout.cell_count()).map(|cell_index| self.get_cost(cell_index))
    }

    /// Returns a route of that cost, from the set to `cell` or from `cell` to the set. It departs at tick 0.
    pub fn route(&self, cell: impl Into<Cell>) -> Option<Route> {
        let cell = cell.into();
        let (total_cost, cell_index) = (self.cost(cell)?, self.layout.cell_index(cell));
        let get_step = |cell, cost| Step { tick: if self.is_reversed { total_cost - cost } else { cost }, cell };
        let mut steps: Vec<Step> = match &self.tree {
            Tree::Cells(tree) => {
                let get_node_step =
                    |node: u32| Some(get_step(self.layout.cell_at(node as usize), tree.get_cost(node)?));
                tree.list_ancestors(cell_index as u32).filter_map(get_node_step).collect()
            }
            Tree::States(best_nodes, nodes) => {
                let path = std::iter::successors(nodes.get(best_nodes[cell_index] as usize), |node| {
                    nodes.get(node.2 as usize)
                });
                path.map(|&(cell, cost, _)| get_step(cell, cost)).collect()
            }
        };
        if !self.is_reversed {
            steps.reverse();
        }
        Some(Route::parking(steps))
    }

    #[inline]
    fn get_cost(&self, cell_index: usize) -> Option<Tick> {
        let cost = match &self.tree {
            Tree::Cells(tree) => tree.get_cost(cell_index as u32),
            Tree::States(best_nodes, nodes) => nodes.get(best_nodes[cell_index] as usize).map(|node| node.1),
        };
        cost.filter(|&cost| cost <= self.max_cost)
    }
}

/// Labels states in order of cost. A cell's cost is that of its first state in which a trip could end, or with
/// `is_reversed` begin.
fn search_states(
    rules: &Rules<'_>,
    max_cost: Tick,
    is_reversed: bool,
    budget: &mut SearchBudget<'_>,
) -> Result<Tree, Limit> {
    let (layout, mut open_list, mut is_closed) =
        (rules.world.layout(), BucketQueue::default(), PagedStateMap::new(false));
    is_closed.reset(rules.heading_count());
    let finished_run_lengths = rules.max_run_length().min(rules.trip.agent.min_straight)..=rules.max_run_length();
    for start in rules.list_start_states() {
        open_list.push(0, (start, NO_NODE));
        for run_length in finished_run_lengths.clone().filter(|_| is_reversed) {
            rules.for_each_entry_state(start.with_run_length(run_length), |goal| open_list.push(0, (goal, NO_NODE)));
        }
    }
    let (mut best_nodes, mut nodes) = (vec![NO_NODE; layout.cell_count()], Vec::new());
    while let Some((cost, (state, parent))) = open_list.pop().filter(|&(cost, _)| cost <= max_cost) {
        let (node, is_start) = (nodes.len() as u32, state.heading().is_none());
        let best_node = &mut best_nodes[layout.cell_index(state.cell)];
        let is_duplicate =
            if is_start { *best_node != NO_NODE } else { std::mem::replace(is_closed.get_mut(state), true) };
        if is_duplicate {
            continue;
        }
        nodes.push((state.cell, cost, parent));
        let is_endpoint = if is_reversed { is_start } else { !rules.must_continue_straight(state) };
        if is_endpoint {
            *best_node = node.min(*best_node);
        }
        let mut push = |neighbor, duration: Tick| open_list.push(cost + duration, (neighbor, node));
        if !is_reversed {
            let transitions = rules.legal_moves(state).iter().map(|exit| rules.apply_move(state, exit));
            transitions.for_each(|Transition { next, duration }| push(next, duration));
        } else if !is_start {
            for_each_predecessor(rules, state, push);
        }
        if budget.count_expansion() {
            let bytes = size_of_val(&nodes[..]) + is_closed.bytes() + open_list.bytes();
            budget.charge_work(
                EXPANSION_BATCH * EXPANSION_WORK,
                bytes,
                Progress::at(rules.trip, state.cell, 0, cost),
            )?;
            budget.record_progress();
        }
    }
    Ok(Tree::States(best_nodes, nodes))
}

/// Calls `visit` with each state that has a transition to `state`, and its duration. Any cell can be a start.
fn for_each_predecessor(rules: &Rules<'_>, state: State, mut visit: impl FnMut(State, Tick)) {
    for next in rules.list_equivalents(state) {
        let mut confirm =
            |previous| rules.find_duration(previous, next).into_iter().for_each(|duration| visit(previous, duration));
        rules.for_each_predecessor_candidate(next, &mut confirm);
        let source = next.heading().map(|heading| next.cell.step(heading.opposite()));
        source.filter(|&cell| rules.world.is_floor(cell)).map(State::at).into_iter().for_each(confirm);
    }
}
