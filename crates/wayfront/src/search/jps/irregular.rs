//! Single moves onto and off [irregular cells](IrregularCells), by the full transition function.
//!
//! Among gates and patrols this makes the search a sparse form of [SIPP](crate::search::sipp): an irregular cell has a
//! label per safe interval, evaluated lazily, and every other cell is always safe and has one.

use std::cell::OnceCell;

use rustc_hash::FxHashMap;

use super::frontier::Frontier;
use super::space::{JumpSpace, Label, Leg};
use crate::base::tick::{NEVER, Tick};
use crate::grid::cell::Cell;
use crate::grid::direction::{Direction, Directions};
use crate::model::features::Features;
use crate::model::outcome::Limit;
use crate::rules::state::State;
use crate::rules::transition::{Rules, Transition};
use crate::search::query::Query;
use crate::world::indexes::jumps::irregular::IrregularCells;

/// After this many entries per irregular cell, the search gives way to an engine that detects periodicity.
const MAX_ENTRIES_PER_CELL: usize = 256;

pub(super) struct IrregularMoves<'a> {
    query: Query<'a>,
    cells: &'a IrregularCells,
    /// Most searches reach no forced jump point, and never need this.
    rules: OnceCell<Rules<'a>>,
    /// The earliest entry, by cell, heading and end of the safe interval.
    entry_ticks: FxHashMap<(Cell, Option<Direction>, Tick), Tick>,
    /// By cluster: how many of its cells have a label on every regular neighbor, and the latest tick of those labels.
    surrounded_cells: FxHashMap<usize, (usize, Tick)>,
    /// Whether a dynamic obstacle has restricted any move.
    pub has_conflicts: bool,
}

impl<'a> IrregularMoves<'a> {
    /// Dynamic obstacles count only if they are among the features of `query`.
    pub fn new(query: Query<'a>, cells: &'a IrregularCells) -> Self {
        let (rules, entry_ticks, surrounded_cells) = Default::default();
        Self { query, cells, rules, entry_ticks, surrounded_cells, has_conflicts: false }
    }

    #[inline(always)]
    pub fn is_forced_point(&self, cell: Cell) -> bool {
        self.cells.forced_points[0].contains(cell)
    }

    fn get_rules(&self) -> &Rules<'a> {
        self.rules.get_or_init(|| self.query.create_rules())
    }

    /// Makes the moves from the forced jump point of label `index` that involve an irregular cell, and returns the exits that
    /// remain for jumps, or `None` on an irregular cell.
    #[inline(never)]
    pub fn expand<Space: JumpSpace>(
        &mut self,
        space: &Space,
        frontier: &mut Frontier<'_, Space>,
        index: u32,
        exits: Directions,
        leg: Leg<'_>,
    ) -> Result<Option<Directions>, Limit> {
        let label = frontier.labels[index as usize];
        if !self.cells.contains(label.cell) {
            let irregular_sides =
                Directions::ALL.iter().filter(|&side| self.cells.contains(label.cell.step(side))).collect();
            self.push_moves(space, frontier, index, irregular_sides, NEVER);
            return Ok(Some(self.find_jump_exits(exits, irregular_sides)));
        }
        if self.is_cluster_bypassed(space, frontier, label, leg.goal) {
            return Ok(None);
        }
        let Some(safe_until) = self.evaluate_entry(frontier, label) else { return Ok(None) };
        let heading = label.heading.filter(|_| self.get_rules().is_heading_dependent());
        let entry_tick = self.entry_ticks.entry((label.cell, heading, safe_until)).or_insert(NEVER);
        if label.tick < *entry_tick {
            *entry_tick = label.tick;
            if label.cell == leg.goal && (safe_until == NEVER || !self.query.features.contains(Features::STAY)) {
                frontier.best = (label.tick, index);
            }
            self.push_moves(space, frontier, index, Directions::ALL, safe_until);
        }
        if self.entry_ticks.len() > MAX_ENTRIES_PER_CELL * self.cells.len() { Err(Limit::Budget) } else { Ok(None) }
    }

    /// Adjusts the canonical `exits` of a regular cell whose neighbors toward `irregular_sides` are irregular.
    fn find_jump_exits(&self, exits: Directions, irregular_sides: Directions) -> Directions {
        let mut result = exits;
        // An irregular cell forces neighbors as a wall does. Every heading of the label is among its exits.
        for (heading, side) in exits.iter().flat_map(|heading| [(heading, 1), (heading, 7)]) {
            if [2, 3].into_iter().any(|eighths| irregular_sides.contains(heading.rotated(eighths * side))) {
                result |= Directions::from(heading.rotated(side)) | heading.rotated(2 * side).into();
            }
        }
        // On a 4-connected grid a diagonal move passes through one of its corners.
        if !self.query.trip.agent.has_diagonal_moves() {
            let corners = (irregular_sides & Directions::CARDINAL).iter();
            result = result - corners.flat_map(|corner| [corner.rotated(1), corner.rotated(7)]).collect();
        }
        result - irregular_sides
    }

    /// Returns the first tick after the safe interval that `label` enters, or `None` for a conflict. Pushes the same
    /// move for the next safe interval, if the agent can wait until then.
    fn evaluate_entry<Space: JumpSpace>(
        &mut self,
        frontier: &mut Frontier<'_, Space>,
        label: Label<Space::Vertex>,
    ) -> Option<Tick> {
        let Query { world, features, .. } = self.query;
        if !features.intersects(Features::DYNAMIC) {
            return Some(NEVER);
        }
        let occupied = world.find_next_interval(label.cell, label.tick);
        self.has_conflicts |= occupied.first != NEVER;
        if let Some((&parent, exit)) = frontier.labels.get(label.parent as usize).zip(label.heading) {
            let tick = occupied.last().saturating_add(1);
            if tick < NEVER && tick <= world.find_next_interval(parent.cell, parent.tick).first {
                frontier.push(Label { tick, pending_exits: Directions::ALL, ..label });
            }
            if world.has_edge_conflict(parent.cell, label.tick - 1, exit) {
                return None;
            }
        }
        Some(occupied.first).filter(|&safe_until| safe_until > label.tick)
    }

    /// Returns whether every regular neighbor of the cluster of `label` is reached no later than `label`. Without this
    /// dominance test, each periodic obstacle would be crossed once per period until the search ends.
    fn is_cluster_bypassed<Space: JumpSpace>(
        &mut self,
        space: &Space,
        frontier: &mut Frontier<'_, Space>,
        label: Label<Space::Vertex>,
        goal: Cell,
    ) -> bool {
        let Some((cluster, cells)) = self.cells.find_cluster(label.cell) else { return false };
        if self.cells.find_cluster(goal).is_some_and(|(goal_cluster, _)| goal_cluster == cluster) {
            return false;
        }
        let (mut count, mut last_tick) = self.surrounded_cells.get(&cluster).copied().unwrap_or_default();
        for &cell in &cells[count..] {
            let neighbors = self.get_rules().neighbors(cell).iter().map(|side| cell.step(side));
            let ticks = neighbors
                .filter(|&next| !self.cells.contains(next))
                .map(|next| frontier.get_tick(space.get_vertex(next)));
            match ticks.fold(last_tick, Tick::max) {
                NEVER => break,
                tick => (count, last_tick) = (count + 1, tick),
            }
        }
        self.surrounded_cells.insert(cluster, (count, last_tick));
        count == cells.len() && last_tick <= label.tick
    }

    /// Makes the legal moves toward `exits` that leave the cell of label `parent` before `safe_until`.
    fn push_moves<Space: JumpSpace>(
        &self,
        space: &Space,
        frontier: &mut Frontier<'_, Space>,
        parent: u32,
        exits: Directions,
        safe_until: Tick,
    ) {
        let (rules, label) = (self.get_rules(), frontier.labels[parent as usize]);
        let state = State::at(label.cell);
        let state = label.heading.map_or(state, |heading| state.with_pose(label.cell, heading));
        for exit in (rules.legal_moves(state) & exits).iter() {
            let Transition { next: State { cell, .. }, duration } = rules.apply_move(state, exit);
            let (vertex, tick, exits) = (space.get_vertex(cell), label.tick + duration, Directions::ALL);
            if tick > safe_until {
                continue;
            }
            if !self.cells.contains(cell) {
                frontier.relax(space, vertex, tick, exits, parent);
            } else if let Some(h_value) = space.estimate(vertex) {
                let heading = Some(exit);
                frontier.push(Label {
                    vertex: None,
                    cell,
                    tick,
                    h_value,
                    parent,
                    heading,
                    exits,
                    pending_exits: exits,
                });
            }
        }
    }
}
