//! The graph whose edges are whole straight runs, for an agent whose heading matters.
//!
//! A node is a cell and a heading at which the agent may turn or finish, so the run length is not part of the state.

use std::ops::RangeInclusive;

use super::cell_graph::CellGraph;
use super::search::Graph;
use crate::base::tick::Tick;
use crate::grid::direction::Direction;
use crate::model::agent::Agent;
use crate::model::features::{Features, features};
use crate::model::trip::Start;

/// The runs that may follow one heading in one direction.
#[derive(Clone)]
struct RunFamily {
    exit: Direction,
    turn_ticks: Tick,
    lengths: RangeInclusive<u32>,
}

pub(super) struct RunGraph<'a> {
    cells: CellGraph<'a>,
    /// The number of low bits of a node that are its heading's index.
    heading_bits: u32,
    /// By heading.
    families: Vec<Vec<RunFamily>>,
    agent: Agent,
}

impl<'a> RunGraph<'a> {
    pub const FEATURES: Features = CellGraph::FEATURES.union(features!(RUN_LIMITS | TURN_TIME | BANNED_TURNS));

    pub fn new(cells: CellGraph<'a>, mut agent: Agent) -> Self {
        agent.max_straight.take_if(|max| *max >= cells.layout.width.max(cells.layout.height));
        // An agent that can only turn left or right after a run has the same future for both headings of an axis.
        let is_axis_enough = agent.max_straight.is_some() && agent.turns == [true, true, false, true];
        let heading_bits = if cells.has_diagonal_moves { 3 } else { 2 - u32::from(is_axis_enough) };
        let list_after_run = |index| list_families(&agent, Some(Direction::from_index(index)), false);
        Self { cells, heading_bits, families: (0..1 << heading_bits).map(list_after_run).collect(), agent }
    }

    /// Calls `relax` with the end node and the duration of each first run from `start`.
    pub fn for_each_first_run(&self, start: Start, relax: impl FnMut(u32, Tick)) {
        self.for_each_run(self.cells.get_node(start.cell), &list_families(&self.agent, start.heading, true), relax);
    }

    #[inline(always)]
    fn for_each_run(&self, source: u32, families: &[RunFamily], mut relax: impl FnMut(u32, Tick)) {
        for RunFamily { exit, turn_ticks, lengths } in families {
            let ((offset, duration), heading) =
                (self.cells.moves[*exit as usize], *exit as u32 & !(!0 << self.heading_bits));
            let (mut cell_index, mut ticks) = (source, *turn_ticks);
            for length in 1..*lengths.end() + 1 {
                if !self.cells.neighbor_masks.get(cell_index as usize).contains(*exit) {
                    break;
                }
                cell_index = cell_index.wrapping_add(offset);
                ticks += duration * self.cells.get_cost(cell_index);
                if length >= *lengths.start() {
                    relax(cell_index << self.heading_bits | heading, ticks);
                }
            }
        }
    }
}

fn list_families(agent: &Agent, heading: Option<Direction>, is_departure: bool) -> Vec<RunFamily> {
    let get_family = |exit: Direction| {
        let lengths = match agent.max_straight {
            _ if is_departure || heading != Some(exit) => {
                agent.min_straight..=agent.max_straight.unwrap_or(agent.min_straight)
            }
            // Every length up to the maximum is an edge already.
            Some(_) => return None,
            None => 1..=1,
        };
        let is_allowed = heading.is_none_or(|heading| agent.turns[heading.turn_to(exit) as usize]);
        is_allowed.then(|| RunFamily {
            exit,
            turn_ticks: heading.map_or(0, |heading| agent.turn_duration(heading, exit)),
            lengths,
        })
    };
    agent.directions().iter().filter_map(get_family).collect()
}

impl Graph for RunGraph<'_> {
    fn node_count(&self) -> usize {
        self.cells.node_count() << self.heading_bits
    }

    fn max_degree(&self) -> usize {
        self.cells.max_degree() * (self.agent.max_straight.map_or(0, |max| max - self.agent.min_straight) as usize + 1)
    }

    fn weight_bounds(&self) -> (Tick, Tick) {
        let ((min_move, max_move), agent) = (self.cells.weight_bounds(), &self.agent);
        let max_length = Tick::from(agent.max_straight.unwrap_or(agent.min_straight));
        (min_move, max_length * max_move + agent.turn_duration(Direction::North, Direction::South))
    }

    #[inline(always)]
    fn get_cell_index(&self, node: u32) -> u32 {
        node >> self.heading_bits
    }

    #[inline(always)]
    fn for_each_edge(&self, node: u32, relax: impl FnMut(u32, Tick)) {
        self.for_each_run(
            node >> self.heading_bits,
            &self.families[(node & !(!0 << self.heading_bits)) as usize],
            relax,
        );
    }
}
