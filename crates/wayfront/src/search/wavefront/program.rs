//! The motion automaton, specialized for the turn restrictions and costs of one tile.

use std::cmp::Reverse;
use std::collections::BTreeMap;

use super::motion::Automaton;
use crate::base::tick::Tick;
use crate::grid::cell::Cell;
use crate::grid::direction::Direction;
use crate::grid::tile::{EMPTY_TILE, FULL_TILE, Tile, TileWords};
use crate::model::features::Features;
use crate::rules::transition::Rules;

/// For each edge of the automaton, the cells that an agent can leave along it, as a union of [`Term`]s.
#[derive(Default)]
pub(super) struct Program {
    /// Whether the tile has a start cell, and so can hold the classes that no edge leads to.
    pub has_start: bool,
    pub terms: Vec<Term>,
    /// For each edge, the end of its range in `terms`.
    pub term_ends: Vec<usize>,
    /// The distinct positive ages of `terms`.
    pub ages: Vec<usize>,
    pub masks: Vec<TileWords>,
}

/// The agents that were in `class` `age` ticks ago, on a cell of a mask that has been free ever since.
pub(super) struct Term {
    pub class: usize,
    pub age: usize,
    /// An index in [`Program::ages`], on the last of an edge's terms with this age. The terms are sorted by decreasing
    /// age, and a cell that has been free for longer has also been free for this long, so it can mask all terms so far.
    pub window_index: Option<usize>,
    /// An index in [`Program::masks`], or `None` for every cell.
    pub mask_index: Option<usize>,
}

impl Program {
    /// Returns the program of every tile without a start cell, a turn restriction or a cost.
    pub fn compile_default(automaton: &Automaton<'_>) -> Self {
        Self::compile(automaton, false, |_| vec![(1, FULL_TILE)], |_, _| FULL_TILE)
    }

    /// Returns the program of `tile`, or `None` if that is the default.
    pub fn compile_tile(automaton: &Automaton<'_>, tile: Tile) -> Option<Self> {
        let Rules { world, trip, features, .. } = automaton.rules;
        let (layout, restrictions, floor) = (world.layout(), world.turn_restrictions(), *world.floor().get_tile(tile));
        let has_restrictions =
            |cell_indexes| features.contains(Features::ONE_WAY_CELLS) && restrictions.has_any(cell_indexes);
        let restricted_cells: Vec<_> = tile.list_matching_cells(layout, has_restrictions).collect();
        let has_start = trip.starts.iter().any(|start| Tile::from_cell(start.cell) == tile);
        let list_costs = |exit: Direction| {
            let Some(costs) = world.costs() else { return vec![(1, FULL_TILE)] };
            let mut masks = BTreeMap::new();
            for cell in tile.list_cells(floor).filter(|cell| layout.contains(cell.step(exit))) {
                let (column, mask) = Tile::locate_bit(cell);
                masks.entry(Tick::from(costs[layout.cell_index(cell.step(exit))])).or_insert(EMPTY_TILE)[column] |=
                    mask;
            }
            masks.into_iter().collect()
        };
        let find_allowed_cells = |heading, exit| {
            let mut words = FULL_TILE;
            for &cell in &restricted_cells {
                let (exits, (column, mask)) =
                    (restrictions.exits(layout.cell_index(cell), heading), Tile::locate_bit(cell));
                words[column] &= !(mask * u64::from(!exits.contains(exit)));
            }
            words
        };
        (has_start || !restricted_cells.is_empty() || world.costs().is_some())
            .then(|| Self::compile(automaton, has_start, list_costs, find_allowed_cells))
    }

    /// `list_costs(exit)` partitions the cells by the cost of their neighbor toward `exit`.
    /// `find_allowed_cells(heading, exit)` returns those whose turn restrictions allow that move.
    fn compile(
        automaton: &Automaton<'_>,
        has_start: bool,
        list_costs: impl Fn(Direction) -> Vec<(Tick, TileWords)>,
        find_allowed_cells: impl Fn(Option<Direction>, Direction) -> TileWords,
    ) -> Self {
        let (mut program, mut costs_by_exit) = (Self { has_start, ..Self::default() }, [const { None }; 8]);
        for edge in &automaton.edges {
            let costs = costs_by_exit[edge.exit as usize].get_or_insert_with(|| list_costs(edge.exit));
            let move_ticks = automaton.rules.trip.agent.move_duration(edge.exit);
            for &(class, turn_ticks) in
                edge.sources.iter().filter(|&&(class, _)| has_start || !automaton.classes[class].edges.is_empty())
            {
                let allowed = find_allowed_cells(automaton.get_state(class, Cell::default()).heading(), edge.exit);
                for (cost, cells) in costs.iter() {
                    program.push_term(
                        class,
                        (turn_ticks + move_ticks * cost - 1) as usize,
                        std::array::from_fn(|x| allowed[x] & cells[x]),
                    );
                }
            }
            program.finish_edge();
        }
        program
    }

    fn push_term(&mut self, class: usize, age: usize, mask: TileWords) {
        let mask_index = (mask != FULL_TILE).then(|| {
            self.masks.push(mask);
            self.masks.len() - 1
        });
        self.terms.push(Term { class, age, window_index: None, mask_index });
    }

    fn finish_edge(&mut self) {
        let terms = &mut self.terms[self.term_ends.last().copied().unwrap_or(0)..];
        terms.sort_by_key(|term| Reverse(term.age));
        for term in terms.chunk_by_mut(|a, b| a.age == b.age).filter_map(<[Term]>::last_mut).filter(|term| term.age > 0)
        {
            let index = self.ages.iter().position(|&age| age == term.age);
            term.window_index = Some(index.unwrap_or(self.ages.len()));
            self.ages.extend(index.is_none().then_some(term.age));
        }
        self.term_ends.push(self.terms.len());
    }
}
