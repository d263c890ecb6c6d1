//! Backward reachability from the goal on the time-expanded grid, 64 cells per word: one bit plane per leg and tick.
//!
//! It is a relaxation, so it holds a superset of the states on earliest routes. The agent may wait, or move to any
//! neighbor in one tick, and only walls and blizzards block it. In a plain valley it is exact, and the forward pass
//! then expands only states that are on a route. Time and memory are O(ticks × cells / 64).

use std::ops::Range;

use crate::base::tick::Tick;
use crate::grid::cell::Cell;
use crate::grid::layout::STRIP_ROWS;
use crate::model::features::{Features, features};
use crate::model::outcome::Limit;
use crate::rules::state::State;
use crate::rules::transition::Rules;
use crate::search::budget::{Progress, SearchBudget};
use crate::world::World;

/// The rules that the planes relax: those under which a route is on free land at each tick, and moves to a neighbor.
const SUPPORTED_FEATURES: Features = features!(
    DYNAMIC
        | WAYPOINTS
        | ONE_WAY_CELLS
        | HEADING_DEPENDENT
        | NO_WAIT
        | DIAGONAL
        | MOVE_TIME
        | COSTS
        | KEYS
        | ITEMS
        | ANY_GOAL
);
/// The most words in all planes: half of the default memory limit.
const MAX_WORDS: u64 = 48 << 20;
/// The work of computing one word.
const WORD_WORK: u64 = 2;

pub(super) struct ReachabilityPlanes {
    window: Window,
    legs: Vec<LegPlanes>,
}

/// The planes of one leg, from `last_tick` backward.
#[derive(Default)]
struct LegPlanes {
    last_tick: Tick,
    words: Vec<u64>,
}

impl LegPlanes {
    #[inline]
    fn get_plane(&self, tick: Tick, plane_len: usize) -> Option<&[u64]> {
        let offset = usize::try_from(self.last_tick.checked_sub(tick)?).ok()?.checked_mul(plane_len)?;
        self.words.get(offset..)?.get(..plane_len)
    }
}

impl ReachabilityPlanes {
    /// Returns `None` if there are no blizzards, a rule is not supported, or the planes would exceed [`MAX_WORDS`].
    pub fn compute(rules: &Rules<'_>, arrival: Tick, budget: &mut SearchBudget<'_>) -> Result<Option<Self>, Limit> {
        let (trip, window) = (rules.trip, Window::new(rules, arrival - rules.trip.depart));
        let plane_len = window.plane_len();
        let is_applicable =
            rules.features.contains(Features::BLIZZARDS) && rules.features.is_subset_of(SUPPORTED_FEATURES);
        if !is_applicable || (arrival - trip.depart).saturating_mul(plane_len as u64) > MAX_WORDS {
            return Ok(None);
        }
        let (first_ticks, mut legs, mut word_count) = (window.find_first_ticks(rules), Vec::<LegPlanes>::new(), 0);
        for (leg, &first_tick) in first_ticks.iter().enumerate().rev() {
            let must_stay = legs.is_empty() && rules.features.contains(Features::STAY);
            let cells =
                trip.target(leg).cells().filter(|&cell| !must_stay || rules.world.find_free_tick(cell) <= arrival);
            let target =
                if trip.target(leg).is_anywhere() { vec![u64::MAX; plane_len] } else { window.rasterize(cells) };
            // Its intersection with `target` is the set of cells on which the leg can end at `tick`.
            let get_continuation = |tick: Tick| match legs.last() {
                Some(next_leg) => next_leg.get_plane(tick + trip.dwell(leg), plane_len),
                None => (tick == arrival).then_some(&target[..]),
            };
            let can_end = |&tick: &Tick| get_continuation(tick).is_some_and(|plane| intersects(plane, &target));
            let upper_bound = legs.last().map_or(arrival, |next_leg| next_leg.last_tick);
            let last_tick = (first_tick..=upper_bound).rfind(can_end).unwrap_or(first_tick);
            let leg_word_count = (last_tick - first_tick + 1) * plane_len as u64;
            word_count += leg_word_count;
            if word_count > MAX_WORDS {
                return Ok(None);
            }
            let (mut words, empty) = (vec![0; leg_word_count as usize], vec![0; plane_len]);
            let mut later_plane = &empty[..];
            for (tick, plane) in (first_tick..=last_tick).rev().zip(words.chunks_exact_mut(plane_len)) {
                window.dilate_plane(rules, later_plane, plane);
                let ends = get_continuation(tick).unwrap_or_default().iter().zip(&target);
                plane.iter_mut().zip(ends).for_each(|(word, (continuation, target))| *word |= continuation & target);
                window.clear_occupied(rules.world, plane, tick);
                later_plane = plane;
                let progress = Progress::at(trip, trip.starts[0].cell, 0, trip.depart);
                budget.charge_work(WORD_WORK * plane_len as u64, 8 * word_count as usize, progress)?;
            }
            legs.push(LegPlanes { last_tick, words });
        }
        legs.reverse();
        Ok(Some(Self { window, legs }))
    }

    /// Returns `false` only if no earliest route is on the cell and leg of `state` at `tick`.
    #[inline]
    pub fn contains(&self, state: State, tick: Tick) -> bool {
        self.get_membership_test(state.leg(), tick)(state.cell)
    }

    /// Returns [`contains`](Self::contains) for the cells of one plane.
    #[inline(always)]
    pub fn get_membership_test(&self, leg: usize, tick: Tick) -> impl Fn(Cell) -> bool {
        let plane = self.legs[leg].get_plane(tick, self.window.plane_len()).unwrap_or_default();
        move |cell| {
            let Some((index, mask)) = self.window.locate_bit(cell) else { return false };
            plane.get(index).is_some_and(|word| word & mask != 0)
        }
    }

    pub fn bytes(&self) -> usize {
        self.legs.iter().map(|leg| size_of_val(&leg.words[..])).sum()
    }
}

/// The part of the map that the planes cover, in the layout of a [`BitGrid`](crate::grid::bit_grid::BitGrid).
struct Window {
    columns: Range<usize>,
    strips: Range<usize>,
}

impl Window {
    /// Covers every cell within `move_count` moves of the goal.
    fn new(rules: &Rules<'_>, move_count: u64) -> Self {
        let (goal, layout) = (rules.trip.goal.bounding_box(), rules.world.layout());
        let extend = |min: u32, max: u32, size: u32| {
            u64::from(min).saturating_sub(move_count) as usize
                ..(u64::from(max) + move_count + 1).min(size.into()) as usize
        };
        let (columns, rows) =
            (extend(goal.min.x, goal.max.x, layout.width), extend(goal.min.y, goal.max.y, layout.height));
        Self { columns, strips: rows.start / STRIP_ROWS..rows.end.div_ceil(STRIP_ROWS) }
    }

    #[inline]
    fn plane_len(&self) -> usize {
        self.columns.len() * self.strips.len()
    }

    /// Returns the word index and the bit mask of `cell`, if the window contains it.
    #[inline(always)]
    fn locate_bit(&self, cell: Cell) -> Option<(usize, u64)> {
        let (x, strip, row) = (cell.x as usize, cell.y as usize / STRIP_ROWS, cell.y as usize % STRIP_ROWS);
        (self.columns.contains(&x) && self.strips.contains(&strip))
            .then(|| ((strip - self.strips.start) * self.columns.len() + x - self.columns.start, 1 << row))
    }

    fn rasterize(&self, cells: impl Iterator<Item = Cell>) -> Vec<u64> {
        let mut plane = vec![0; self.plane_len()];
        cells.filter_map(|cell| self.locate_bit(cell)).for_each(|(index, mask)| plane[index] |= mask);
        plane
    }

    /// Returns, for each leg, a lower bound on its first tick, by forward reachability from the stop before it.
    fn find_first_ticks(&self, rules: &Rules<'_>) -> Vec<Tick> {
        let (trip, mut tick) = (rules.trip, rules.trip.depart);
        let (mut first_ticks, mut origin) = (vec![tick], self.rasterize(trip.starts.iter().map(|start| start.cell)));
        for stop in &trip.stops {
            let (target, mut plane, mut next_plane) =
                (self.rasterize(stop.place.cells()), origin.clone(), origin.clone());
            // An earliest route is in the planes at every tick, so this ends by the arrival.
            while !intersects(&plane, &target) {
                tick += 1;
                self.dilate_plane(rules, &plane, &mut next_plane);
                self.clear_occupied(rules.world, &mut next_plane, tick);
                plane
                    .iter_mut()
                    .zip(next_plane.iter().zip(&origin))
                    .for_each(|(word, (next, origin))| *word = next | origin);
            }
            (tick, origin) = (tick + stop.dwell, target);
            first_ticks.push(tick);
        }
        first_ticks
    }

    /// Sets `output` to the cells that are in `input` or next to a cell that is.
    fn dilate_plane(&self, rules: &Rules<'_>, input: &[u64], output: &mut [u64]) {
        let width = self.columns.len();
        output.iter_mut().zip(input).for_each(|(word, own)| *word = own | own << 1 | own >> 1);
        output[width..].iter_mut().zip(input).for_each(|(word, above)| *word |= above >> (STRIP_ROWS - 1));
        output.iter_mut().zip(&input[width..]).for_each(|(word, below)| *word |= below << (STRIP_ROWS - 1));
        let vertical = rules.features.contains(Features::DIAGONAL).then(|| output.to_vec());
        for (words, input) in output.chunks_mut(width).zip(vertical.as_deref().unwrap_or(input).chunks(width)) {
            words[1..].iter_mut().zip(input).for_each(|(word, west)| *word |= west);
            words.iter_mut().zip(&input[1..]).for_each(|(word, east)| *word |= east);
        }
    }

    /// Clears the cells of `plane` that are walls, or that a blizzard occupies at `tick`.
    fn clear_occupied(&self, world: &World, plane: &mut [u64], tick: Tick) {
        for (strip, words) in self.strips.clone().zip(plane.chunks_mut(self.columns.len())) {
            let floor = &world.floor().strip(strip)[self.columns.clone()];
            words.iter_mut().zip(floor).for_each(|(word, floor)| *word &= floor);
            if let Some(blizzards) = world.blizzards() {
                blizzards.doubled().at(tick).clear_cells(strip, self.columns.start, words);
            }
        }
    }
}

fn intersects(a: &[u64], b: &[u64]) -> bool {
    a.iter().zip(b).fold(0, |common, (a, b)| common | a & b) != 0
}
