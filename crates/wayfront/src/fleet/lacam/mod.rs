//! The complete solver: lazy constraints addition search. Okumura, "LaCAM: Search-Based Algorithm for Quick Multi-Agent
//! Pathfinding", AAAI 2023.
//!
//! It is a depth-first search over the configurations of the whole fleet. A configuration has exponentially many
//! successors, so each visit generates one, by [PIBT](pibt) under the next set of constraints. The last sets fix the
//! move of every agent, so every successor is generated in the end, and an empty stack proves that no plan exists. A
//! visit takes O(agents), and the distance tables O(agents × states).

mod corridors;
mod distances;
mod graph;
mod pibt;
mod schedule;
mod space;

use std::cmp::Reverse;
use std::rc::Rc;

use rustc_hash::FxHashMap;

use self::graph::Vertex;
use self::pibt::Pibt;
use self::space::{Configuration, JointSpace, PENDING};
use super::instance::Instance;
use super::monitor::Monitor;
use super::outcome::Termination;
use crate::base::rng::SeededRng;
use crate::model::features::{Features, features};
use crate::model::outcome::Limit;
use crate::model::route::Route;

/// Every rule under which the legality of a move does not depend on its tick.
pub(super) const SUPPORTED_FEATURES: Features =
    features!(HEADING_DEPENDENT | ONE_WAY_CELLS | WAYPOINTS | EDGE_WEIGHTS | KEYS | ITEMS | ANY_GOAL);
/// The memory of the graphs and distance tables, at a budget of 1 or less.
const SPACE_BYTE_LIMIT: f64 = (1_u64 << 30) as f64;
/// The memory of the search tree, at a budget of 1 or less.
const TREE_BYTE_LIMIT: f64 = (384_u64 << 20) as f64;
/// The work of a visit is this plus the number of agents. One unit is roughly 50 ns.
const VISIT_WORK: u64 = 4;
/// The work that a budget of 1 allows.
const DEFAULT_WORK_LIMIT: f64 = (1_u64 << 26) as f64;
/// One in this many unproductive visits resumes the search at the root, which escapes a dead end.
const RESTART_INTERVAL: u32 = 1024;

struct Node {
    configuration: Rc<Configuration>,
    parent: usize,
    /// The agents by descending priority, which is the number of steps since each was done.
    order: Box<[u32]>,
    done_count: usize,
    /// The next set of constraints fixes the moves of this many agents of `order`.
    constraint_count: usize,
    /// Its moves, as a mixed-radix number whose digits index those agents' options.
    constraint_index: u64,
    /// If every agent on the map is done, the ticks to the next departure. The first visit skips them.
    skipped_ticks: u64,
}

pub(super) struct Lacam<'a> {
    /// The work so far, in agent steps.
    pub work: u64,
    pibt: Pibt<'a>,
    /// The order among agents of equal priority.
    initial_order: Box<[u32]>,
    budget_scale: f64,
    constraints: Vec<Vertex>,
    options: Vec<Vertex>,
}

impl<'a> Lacam<'a> {
    pub fn new(
        instance: &'a Instance,
        budget_scale: f64,
        seed: u64,
        monitor: &mut Monitor<'_>,
    ) -> Result<Self, Termination> {
        let space = JointSpace::new(instance, (SPACE_BYTE_LIMIT * budget_scale.max(1.0)) as usize, monitor)?;
        let mut initial_order: Box<[u32]> = (0..instance.agent_count() as u32).collect();
        initial_order.sort_by_key(|&agent| Reverse(instance.solo_routes[agent as usize].steps().len()));
        let pibt = Pibt::new(space, SeededRng::new(seed));
        Ok(Self { work: 0, pibt, initial_order, budget_scale, constraints: Vec::new(), options: Vec::new() })
    }

    /// Searches from the root, with no limit on work if there is a time limit. It may be called again only after an
    /// error, and then breaks ties differently.
    pub fn find_plan(&mut self, monitor: &mut Monitor<'_>) -> Result<Vec<Route>, Termination> {
        let agent_count = self.initial_order.len();
        let work_limit =
            if monitor.has_time_limit() { u64::MAX } else { (DEFAULT_WORK_LIMIT * self.budget_scale) as u64 };
        let (mut free_bytes, root) =
            ((TREE_BYTE_LIMIT * self.budget_scale.max(1.0)) as usize, self.pibt.space.create_root());
        let mut nodes = vec![self.create_node(root, 0, &self.initial_order)];
        let (mut node_indexes, mut stack) = (FxHashMap::default(), vec![0]);
        while let Some(&index) = stack.last() {
            monitor.progress.placed_count = nodes[index].done_count;
            monitor.report()?;
            if nodes[index].done_count == agent_count {
                let ancestors = std::iter::successors(Some(index), |&index| (index > 0).then(|| nodes[index].parent));
                let mut path: Vec<_> = ancestors.map(|index| &nodes[index].configuration.vertices[..]).collect();
                path.reverse();
                self.pibt.space.release_distances();
                return Ok(schedule::schedule_routes(&self.pibt.space, &path));
            } else if nodes[index].constraint_count > agent_count {
                stack.pop();
                continue;
            } else if self.work > work_limit {
                return Err(Termination::Limit(Limit::Budget));
            }
            self.work += VISIT_WORK + agent_count as u64;
            let successor = self.generate_successor(&mut nodes[index]);
            let known_index = successor.as_ref().and_then(|successor| node_indexes.get(successor).copied());
            let mut bytes = size_of::<usize>();
            match successor {
                Some(successor) if known_index.is_none() => {
                    bytes += 2 * size_of::<Node>() + agent_count * if successor.clock.is_some() { 16 } else { 8 };
                    let node = self.create_node(successor, index, &nodes[index].order);
                    node_indexes.insert(Rc::clone(&node.configuration), nodes.len());
                    stack.push(nodes.len());
                    nodes.push(node);
                }
                _ if self.pibt.rng.sample_below(RESTART_INTERVAL) == 0 => stack.push(0),
                Some(_) => stack.extend(known_index.filter(|&known_index| known_index != index)),
                // A blocked departure usually has its cause in an earlier step.
                None if nodes[index].configuration.clock.is_some() && self.pibt.rng.sample_below(2) == 0 => {
                    let ancestors = std::iter::successors(Some(index), |&index| Some(nodes[index].parent));
                    stack.extend(ancestors.skip(1).nth(self.pibt.rng.next_bits().trailing_zeros() as usize));
                }
                None => bytes = 0,
            }
            free_bytes = free_bytes.checked_sub(bytes).ok_or(Termination::Limit(Limit::Memory))?;
        }
        Err(Termination::Exhausted)
    }

    fn create_node(&self, configuration: Configuration, parent: usize, parent_order: &[u32]) -> Node {
        let (space, vertices) = (&self.pibt.space, &configuration.vertices);
        let done_flags: Vec<bool> = (0..vertices.len()).map(|agent| space.is_done(agent, vertices[agent])).collect();
        let mut order = Vec::with_capacity(vertices.len());
        order.extend(parent_order.iter().filter(|&&agent| !done_flags[agent as usize]));
        let done_count = vertices.len() - order.len();
        let is_idle = order.iter().all(|&agent| vertices[agent as usize] == PENDING);
        order.extend(self.initial_order.iter().filter(|&&agent| done_flags[agent as usize]));
        let clock = configuration.clock.as_ref().filter(|_| is_idle);
        let skipped_ticks = clock.and_then(|clock| Some(space.find_departure(clock.tick)? - clock.tick)).unwrap_or(0);
        let (configuration, order) = (Rc::new(configuration), order.into());
        Node { configuration, parent, order, done_count, constraint_count: 0, constraint_index: 0, skipped_ticks }
    }

    /// Generates the successor of `node` under its next set of constraints, if PIBT finds one, and advances the set.
    fn generate_successor(&mut self, node: &mut Node) -> Option<Configuration> {
        let (configuration, space) = (&*node.configuration, &self.pibt.space);
        if node.skipped_ticks > 0 {
            return Some(space.create_successor(
                configuration,
                &configuration.vertices,
                std::mem::take(&mut node.skipped_ticks),
            ));
        }
        // Options are rotated by a value that is fixed for the node, so that no direction is always tried first.
        let (mut digits, mut is_last, rotation) = (node.constraint_index, true, node.parent as u64);
        self.constraints.clear();
        for &agent in &node.order[..node.constraint_count] {
            self.options.clear();
            space.list_options(configuration, agent as usize, &mut self.options);
            let radix = self.options.len() as u64;
            self.constraints.push(self.options[((digits + rotation) % radix) as usize]);
            (is_last, digits) = (is_last && digits % radix == radix - 1, digits / radix);
        }
        node.constraint_count += usize::from(is_last);
        node.constraint_index = if is_last { 0 } else { node.constraint_index + 1 };
        let is_legal = self.pibt.generate_step(configuration, &node.order, &self.constraints);
        is_legal.then(|| self.pibt.space.create_successor(configuration, &self.pibt.next_vertices, 1))
    }
}
