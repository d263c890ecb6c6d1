//! Breadth-first search over cell and heading, for a static world in which every transition takes one tick.
//!
//! The queue is a list in order of time, and the first entry of each state is final: O(4 × cells). Expanding the
//! straight move first makes the first route to a state the one that goes straight where routes diverge.

use super::budget::{Progress, SearchBudget};
use super::failure::Failure;
use super::route_builder::{PathNode, RouteBuilder};
use crate::grid::direction::{Direction, Directions};
use crate::model::features::{Features, features};
use crate::model::outcome::Cause;
use crate::model::route::Route;
use crate::rules::transition::Rules;

/// The work of one expansion.
const EXPANSION_WORK: u64 = 8;
/// The fewest expansions between two charges to the budget.
const CHARGE_INTERVAL: usize = 1 << 14;
const NO_PARENT: u32 = u32::MAX;

#[derive(Clone, Copy)]
struct Node {
    /// The cell index, above two bits for the heading.
    pose: u32,
    parent: u32,
}

impl Node {
    #[inline(always)]
    fn cell_index(self) -> usize {
        self.pose as usize / 4
    }

    #[inline(always)]
    fn heading(self) -> Direction {
        Direction::from_index(self.pose as usize % 4)
    }
}

/// The buffers that are reused between searches.
#[derive(Default)]
pub(crate) struct Bfs {
    nodes: Vec<Node>,
    /// For each cell, four bits for the headings reached, below four for the goal's headings. Zero between searches.
    flags: Vec<u8>,
}

impl Bfs {
    pub const SUPPORTED_FEATURES: Features =
        features!(HEADING_CONSTRAINTS | ONE_WAY_CELLS | NO_WAIT | MULTIPLE_STARTS | MULTI_CELL_TARGETS | STAY);

    pub fn solve(&mut self, rules: &Rules<'_>, budget: &mut SearchBudget<'_>) -> Result<Route, Failure> {
        let (layout, goal) = (rules.world.layout(), &rules.trip.goal);
        if self.flags.len() < layout.cell_count() {
            self.flags = vec![0; layout.cell_count()];
        }
        goal.cells().for_each(|cell| {
            self.flags[layout.cell_index(cell)] = (goal.headings_at(cell) & Directions::CARDINAL).bits() << 4
        });
        let result = self.search(rules, budget);
        budget.expanded_states += self.nodes.len() as u64;
        goal.cells().for_each(|cell| self.flags[layout.cell_index(cell)] = 0);
        self.nodes.drain(..).for_each(|node| self.flags[node.cell_index()] = 0);
        result
    }

    fn search(&mut self, rules: &Rules<'_>, budget: &mut SearchBudget<'_>) -> Result<Route, Failure> {
        let (layout, trip) = (rules.world.layout(), rules.trip);
        let mut builder = RouteBuilder::new(trip, rules.features, budget.move_limit);
        budget.check_horizon(trip.depart)?;
        if let Some(start) = rules.list_start_states().find(|&start| rules.is_goal(start)) {
            builder.append(std::iter::once(PathNode::new(start, trip.depart)), 0)?;
            return Ok(builder.build());
        }
        let (offsets, Self { nodes, flags }) = (layout.move_offsets(), self);
        // Returns whether a successor is a goal state, which is then the last of `nodes`.
        let mut expand = |nodes: &mut Vec<Node>, cell_index: usize, exits: Directions, heading, parent| {
            for exit in exits.iter_from(heading) {
                let next_index = cell_index.wrapping_add(offsets[exit as usize]);
                let next_flags = flags[next_index] >> exit as u8;
                if next_flags & 1 == 0 {
                    flags[next_index] |= 1 << exit as u8;
                    nodes.push(Node { pose: 4 * next_index as u32 + exit as u32, parent });
                    if next_flags >> 4 & 1 == 1 {
                        return true;
                    }
                }
            }
            false
        };
        let mut is_found = rules.list_start_states().any(|start| {
            let heading = start.heading().unwrap_or(Direction::North);
            expand(nodes, layout.cell_index(start.cell), rules.legal_moves(start), heading, NO_PARENT)
        });
        let (mut tick, mut expanded_count, mut charged_count) = (trip.depart + 1, 0, 0);
        while !is_found {
            budget.check_horizon(tick)?;
            let Some(first) = nodes.get(expanded_count) else {
                return Err(Failure::Proved { leg: 0, cause: Cause::WalledOff { by_turns: true } });
            };
            if expanded_count - charged_count >= CHARGE_INTERVAL {
                let work =
                    (expanded_count - std::mem::replace(&mut charged_count, expanded_count)) as u64 * EXPANSION_WORK;
                let progress = Progress::at(trip, layout.cell_at(first.cell_index()), 0, tick);
                budget.charge_work(work, size_of_val(&nodes[..]), progress)?;
                budget.record_progress();
            }
            is_found = (std::mem::replace(&mut expanded_count, nodes.len())..nodes.len()).any(|index| {
                let (cell_index, heading) = (nodes[index].cell_index(), nodes[index].heading());
                expand(nodes, cell_index, rules.legal_moves_at(cell_index, Some(heading)), heading, index as u32)
            });
            tick += 1;
        }
        budget.check_horizon(tick)?;
        let end = PathNode { cell: layout.cell_at(nodes[nodes.len() - 1].cell_index()), tick, leg: 0 };
        let earlier =
            std::iter::successors(nodes.last(), |node| nodes.get(node.parent as usize)).scan(end, |path, node| {
                *path = PathNode { cell: path.cell.step(node.heading().opposite()), tick: path.tick - 1, leg: 0 };
                Some(*path)
            });
        builder.append_reversed(std::iter::once(end).chain(earlier), 0)?;
        Ok(builder.build())
    }
}
