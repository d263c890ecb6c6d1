//! An agent's transition function as a finite automaton, whose states are the bit planes of a frontier.
//!
//! A *class* is a search state without its cell, leg and inventory: a heading, a run length and a required first move. The classes
//! and the moves between them are enumerated from [`Rules`], so that no rule is repeated here.

use std::ops::Range;

use super::pickups::Pickups;
use crate::base::tick::Tick;
use crate::grid::cell::Cell;
use crate::grid::direction::Direction;
use crate::model::features::{Features, features};
use crate::rules::state::State;
use crate::rules::transition::Rules;
use crate::search::query::Query;

/// The rules under which there is one class, every move takes one tick, and only walls and locks restrict moves.
const UNIT_FEATURES: Features = features!(DYNAMIC | WAYPOINTS | NO_WAIT | DIAGONAL | KEYS | ITEMS | ANY_GOAL);
const SUPPORTED_FEATURES: Features =
    UNIT_FEATURES.union(features!(HEADING_DEPENDENT | ONE_WAY_CELLS | MOVE_TIME | COSTS));

pub(crate) struct Motion<'a> {
    /// The ticks of the longest move, without its turn.
    pub max_move_ticks: Tick,
    pub(super) planes: PlaneLayout,
    /// `None` under [`UNIT_FEATURES`].
    pub(super) automaton: Option<Box<Automaton<'a>>>,
    /// `None` without keys and items.
    pub(super) pickups: Option<Box<Pickups<'a>>>,
}

/// The planes of one tile of a frontier, in this order.
#[derive(Clone, Copy, Default)]
pub(super) struct PlaneLayout {
    pub class_count: usize,
    /// The length of a ring buffer of frames, one per tick, each with a plane per class.
    pub frame_count: usize,
    /// The latest frames that the future depends on: as many as the longest move has ticks.
    pub age_count: usize,
    /// The planes of a bit-sliced counter of the consecutive ticks for which each cell has been free.
    pub counter_bits: usize,
    /// One plane per [`Edge`], of the cells that an agent leaves along it in the current tick.
    pub edge_count: usize,
    /// With diagonal moves, the four corner masks.
    pub corner_count: usize,
}

impl PlaneLayout {
    #[inline(always)]
    pub fn get_counter_planes(self) -> Range<usize> {
        let start = self.frame_count * self.class_count;
        start..start + self.counter_bits
    }

    #[inline(always)]
    pub fn get_edge_planes(self) -> Range<usize> {
        self.get_counter_planes().end..self.get_counter_planes().end + self.edge_count
    }

    #[inline(always)]
    pub fn get_corner_planes(self) -> Range<usize> {
        self.get_edge_planes().end..self.get_edge_planes().end + self.corner_count
    }

    /// Returns the first plane of the frame that is `age` ticks older than the frame `head`.
    #[inline(always)]
    pub fn get_frame(self, head: usize, age: usize) -> usize {
        (if head >= age { head - age } else { head + self.frame_count - age }) * self.class_count
    }
}

pub(super) struct Automaton<'a> {
    pub rules: Rules<'a>,
    pub classes: Vec<Class>,
    /// Sorted by target class.
    pub edges: Vec<Edge>,
}

pub(super) struct Class {
    state: State,
    /// The edges that lead to the class. Without any, it occurs only on a start cell.
    pub edges: Range<usize>,
}

/// The moves toward `exit` that end in the class `target`.
pub(super) struct Edge {
    pub exit: Direction,
    target: usize,
    /// Each source class, with the duration of its turn.
    pub sources: Vec<(usize, Tick)>,
}

impl<'a> Motion<'a> {
    /// Returns `None` if the wavefront does not support `query`, or would need too many planes for it.
    pub fn new(query @ Query { world, trip, features, tuning, .. }: Query<'a>) -> Option<Self> {
        let (agent, tuning) = (&trip.agent, &tuning.wavefront);
        if !features.is_subset_of(SUPPORTED_FEATURES) {
            return None;
        }
        let pickups = match features.intersects(Features::KEYS | Features::ITEMS) {
            true => Some(Box::new(Pickups::new(query)?)),
            false => None,
        };
        let corner_count = if agent.has_diagonal_moves() { 4 } else { 0 };
        let unit = PlaneLayout { class_count: 1, frame_count: 2, age_count: 1, corner_count, ..PlaneLayout::default() };
        if features.is_subset_of(UNIT_FEATURES) {
            return Some(Self { max_move_ticks: 1, planes: unit, automaton: None, pickups });
        }
        let automaton = Automaton::new(
            Rules::with_features(world, trip, features - features!(KEYS | ITEMS)),
            tuning.max_class_count,
        )?;
        let max_cost = world.costs().map_or(1, |costs| costs.iter().fold(1, |max, &cost| cost.max(max)));
        let get_move_ticks = |edge: &Edge| agent.move_duration(edge.exit) * Tick::from(max_cost);
        let durations = automaton
            .edges
            .iter()
            .flat_map(|edge| edge.sources.iter().map(|(_, turn_ticks)| turn_ticks + get_move_ticks(edge)));
        let (age_count, class_count) = (usize::try_from(durations.max().unwrap_or(1)).ok()?, automaton.classes.len());
        (age_count.saturating_mul(class_count) <= tuning.max_plane_count).then(|| {
            let counter_bits = if age_count > 1 { (age_count - 1).next_power_of_two().ilog2() as usize + 1 } else { 0 };
            let edge_count = automaton.edges.len();
            let planes =
                PlaneLayout { class_count, frame_count: age_count, age_count, counter_bits, edge_count, corner_count };
            Self {
                max_move_ticks: automaton.edges.iter().map(get_move_ticks).max().unwrap_or(1),
                planes,
                automaton: Some(Box::new(automaton)),
                pickups,
            }
        })
    }

    /// Returns the work of one tick on one tile, without costs.
    pub fn estimate_tile_work(&self) -> u64 {
        let source_count: usize =
            self.automaton.iter().flat_map(|automaton| &automaton.edges).map(|edge| edge.sources.len()).sum();
        let PlaneLayout { counter_bits, edge_count, corner_count, .. } = self.planes;
        (14 + 4 * corner_count + 2 * source_count + 6 * (edge_count + counter_bits)) as u64
    }
}

impl<'a> Automaton<'a> {
    /// Enumerates the classes that are reachable from the start states, unless there are more than `max_class_count`.
    fn new(rules: Rules<'a>, max_class_count: usize) -> Option<Self> {
        let mut automaton = Self { rules, classes: Vec::new(), edges: Vec::new() };
        for state in automaton.rules.list_start_states() {
            automaton.insert_class(state);
        }
        // Each move is applied so that it ends on this cell, whose cost is known.
        let (world, trip, mut source) = (automaton.rules.world, automaton.rules.trip, 0);
        let cell = trip.starts[0].cell;
        while source < automaton.classes.len() {
            for exit in automaton.rules.legal_moves_on_open_floor(automaton.get_state(source, cell)).iter() {
                let transition =
                    automaton.rules.apply_move(automaton.get_state(source, cell.step(exit.opposite())), exit);
                let turn_ticks = transition.duration - trip.agent.move_duration(exit) * Tick::from(world.cost(cell));
                let target = automaton.insert_class(transition.next);
                match automaton.edges.iter_mut().find(|edge| (edge.exit, edge.target) == (exit, target)) {
                    Some(edge) => edge.sources.push((source, turn_ticks)),
                    None => automaton.edges.push(Edge { exit, target, sources: vec![(source, turn_ticks)] }),
                }
            }
            source += 1;
            if automaton.classes.len() > max_class_count {
                return None;
            }
        }
        automaton.edges.sort_by_key(|edge| edge.target);
        for (index, class) in automaton.classes.iter_mut().enumerate() {
            let find_first_edge = |target| automaton.edges.partition_point(|edge| edge.target < target);
            class.edges = find_first_edge(index)..find_first_edge(index + 1);
        }
        Some(automaton)
    }

    fn insert_class(&mut self, state: State) -> usize {
        self.find_class(state).unwrap_or_else(|| {
            let state = if self.rules.is_heading_dependent() { state } else { State::at(state.cell) };
            self.classes.push(Class { state, edges: 0..0 });
            self.classes.len() - 1
        })
    }

    pub fn find_class(&self, state: State) -> Option<usize> {
        (0..self.classes.len())
            .find(|&class| !self.rules.is_heading_dependent() || self.get_state(class, state.cell) == state)
    }

    /// Returns the state of `class` on `cell`, on the first leg.
    #[inline]
    pub fn get_state(&self, class: usize, cell: Cell) -> State {
        let mut state = self.classes[class].state;
        state.cell = cell;
        state
    }
}
