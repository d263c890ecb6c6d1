//! Bit-parallel BFS on the time-expanded grid, around the reservations of a [`BitPlaneTable`].
//!
//! The frontier of a tick has each cell that the agent can be on, in the columns from which it can still arrive in
//! time. A search takes O(ticks × cells / 64), and breaks ties at random, which lets refinement leave a local optimum.

use std::ops::Range;

use fearless_simd::dispatch;
use fearless_simd::prelude::*;

use super::{BitPlaneTable, EAST_EDGES, OCCUPIED, PLANE_COUNT, SOUTH_EDGES};
use crate::base::rng::SeededRng;
use crate::base::tick::{NEVER, Tick};
use crate::fleet::instance::is_staying;
use crate::fleet::tables::{ReservationTable, SearchFailure};
use crate::grid::aligned_words::{AlignedWords, LINE_WORDS};
use crate::grid::cell::Cell;
use crate::grid::direction::Direction;
use crate::model::outcome::Limit;
use crate::model::route::{Route, Step};

/// The ticks between two tests for an empty or unchanged frontier.
const FAILURE_TEST_INTERVAL: usize = 8;
/// The largest area around a goal that is tested for being enclosed. A search for such a goal can fail early.
const MAX_ENCLOSURE_CELLS: usize = 10;

/// An area that no agent can enter after `closing_tick`.
struct Enclosure {
    cells: [Cell; MAX_ENCLOSURE_CELLS],
    len: usize,
    closing_tick: Tick,
}

impl BitPlaneTable<'_> {
    /// Implements [`ReservationTable::search_route`].
    pub(super) fn search_frontiers(
        &mut self,
        agent: usize,
        depart: Tick,
        max_arrival: Tick,
        rng: &mut SeededRng,
    ) -> Result<Route, SearchFailure> {
        let (trip, solo_route) = (&self.instance.trips[agent], &self.instance.solo_routes[agent]);
        let (start, goal) = (Step { tick: depart, cell: trip.starts[0].cell }, trip.goal.bounding_box().min);
        let min_arrival = if is_staying(trip) { self.find_free_tick(goal) } else { 0 };
        if self.is_set(self.locate_cell(start.cell), depart) {
            return Err(SearchFailure::EmptyFrontier);
        } else if min_arrival == NEVER {
            return Err(SearchFailure::Unreachable);
        }
        // Before the solo arrival, the goal's word of a frontier may be outside the written columns.
        let arrivals =
            min_arrival.max(solo_route.arrival() - trip.depart + depart)..max_arrival.min(self.max_tick as Tick) + 1;
        let mut frontiers = std::mem::take(&mut self.frontiers);
        let arrival = dispatch!(self.level, simd => self.expand_frontiers(simd, &mut frontiers, start, goal, arrivals));
        self.frontiers = frontiers;
        let mut route = Route::parking(self.reconstruct_path(start, Step { tick: arrival?, cell: goal }, rng));
        (route.finish, route.parks) = (solo_route.finish, solo_route.parks);
        Ok(route)
    }

    /// If parked agents and walls enclose `goal` in a small area, returns its cells and the tick at which it closes.
    fn find_enclosure(&self, goal: Cell) -> Option<Enclosure> {
        let mut enclosure = Enclosure { cells: [goal; MAX_ENCLOSURE_CELLS], len: 1, closing_tick: 0 };
        for index in 0..MAX_ENCLOSURE_CELLS {
            let Some(&cell) = enclosure.cells[..enclosure.len].get(index) else { break };
            for exit in self.instance.world.neighbor_masks().get(self.layout.cell_index(cell)).iter() {
                let (neighbor, (parking_tick, _)) =
                    (cell.step(exit), self.parked[self.layout.cell_index(cell.step(exit))]);
                if parking_tick != u32::MAX {
                    enclosure.closing_tick = enclosure.closing_tick.max(parking_tick.into());
                } else if !enclosure.cells[..enclosure.len].contains(&neighbor) {
                    *enclosure.cells.get_mut(enclosure.len)? = neighbor;
                    enclosure.len += 1;
                }
            }
        }
        Some(enclosure)
    }

    /// Fills `frontiers` from `start` until one contains `goal` within `arrivals`, and returns the tick of that one.
    #[inline(always)]
    fn expand_frontiers<S: Simd>(
        &self,
        simd: S,
        frontiers: &mut AlignedWords,
        start: Step,
        goal: Cell,
        arrivals: Range<Tick>,
    ) -> Result<Tick, SearchFailure> {
        let (plane_len, (goal_word, goal_mask)) = (self.plane_len, self.locate_cell(goal));
        let (start_word, start_mask) = self.locate_cell(start.cell);
        let enclosure = self.find_enclosure(goal);
        let closing_tick = enclosure.as_ref().map_or(NEVER, |enclosure| enclosure.closing_tick.max(start.tick));
        if closing_tick - start.tick + (MAX_ENCLOSURE_CELLS as Tick) < start.cell.distance(goal) {
            return Err(SearchFailure::Unreachable);
        }
        frontiers.grow(plane_len);
        frontiers[..plane_len].fill(0);
        frontiers[start_word] = start_mask;
        for (index, tick) in (start.tick..arrivals.end).enumerate() {
            if tick >= arrivals.start && frontiers[index * plane_len + goal_word] & goal_mask != 0 {
                return Ok(tick);
            }
            if tick == closing_tick {
                let mut bits = enclosure.iter().flat_map(|it| &it.cells[..it.len]).map(|&cell| self.locate_cell(cell));
                if bits.all(|(word, mask)| frontiers[index * plane_len + word] & mask == 0) {
                    return Err(SearchFailure::Unreachable);
                }
            }
            // Only these columns can be reached by the next tick, and can then reach the goal in time.
            let (moves, spare_moves) = (index as Tick + 1, (arrivals.end - tick).saturating_sub(2));
            let (start_x, goal_x) = (Tick::from(start.cell.x), Tick::from(goal.x));
            let first_x = start_x.saturating_sub(moves).max(goal_x.saturating_sub(spare_moves)) as usize;
            let last_x = (start_x + moves).min(goal_x + spare_moves).min(Tick::from(self.layout.width) - 1) as usize;
            let columns = first_x / LINE_WORDS * LINE_WORDS..(last_x / LINE_WORDS + 1) * LINE_WORDS;
            if first_x > last_x {
                break;
            }
            if frontiers.len() < (index + 2) * plane_len {
                frontiers.grow((index + 2) * plane_len);
            }
            let (current, next) = frontiers[index * plane_len..][..2 * plane_len].split_at_mut(plane_len);
            self.expand_frontier(simd, current, next, &self.planes[self.get_tick_offset(tick + 1)..], &columns);

            if index % FAILURE_TEST_INTERVAL == 2 {
                let mut windows = (0..self.strip_count).map(|strip| self.locate_columns(strip, &columns));
                if windows.clone().all(|words| next[words].iter().all(|&word| word == 0)) {
                    return Err(SearchFailure::EmptyFrontier);
                }
                let is_static = tick >= arrivals.start.max(self.last_tick as Tick);
                if is_static && windows.all(|words| next[words.clone()] == current[words]) {
                    return Err(SearchFailure::Unreachable);
                }
            }
        }
        Err(SearchFailure::Stopped(Limit::Horizon(arrivals.end - 1)))
    }

    #[inline(always)]
    fn locate_columns(&self, strip: usize, columns: &Range<usize>) -> Range<usize> {
        let first_word = LINE_WORDS + strip * self.pitch;
        first_word + columns.start..first_word + columns.end
    }

    /// Writes the `columns` of `next`, and zeros in a line and a word on each side, which the following tick may read.
    #[inline(always)]
    fn expand_frontier<S: Simd>(
        &self,
        simd: S,
        current: &[u64],
        next: &mut [u64],
        planes: &[u64],
        columns: &Range<usize>,
    ) {
        let (lanes, len, last_strip) = (S::u64s::LEN, columns.len(), self.strip_count - 1);
        for strip in 0..self.strip_count {
            let (north_strip, north_shift) = if strip == 0 { (last_strip, 1) } else { (strip - 1, 0) };
            let (south_strip, south_shift) = if strip == last_strip { (0, 1) } else { (strip + 1, 0) };
            let locate_strip = |strip| self.locate_columns(strip, columns).start;
            let (own, north, south) = (locate_strip(strip), locate_strip(north_strip), locate_strip(south_strip));
            let get_cells = |word: usize| &current[word..][..len];
            let get_plane = |plane: usize, word: usize| &planes[plane * self.plane_len + word..][..len];
            let (stay, occupied) = (get_cells(own), get_plane(OCCUPIED, own));
            let (from_west, west_edges) = (get_cells(own - 1), get_plane(EAST_EDGES, own - 1));
            let (from_east, east_edges) = (get_cells(own + 1), get_plane(EAST_EDGES, own));
            let (from_north, north_edges) = (get_cells(north), get_plane(SOUTH_EDGES, north));
            let (from_south, south_edges) = (get_cells(south), get_plane(SOUTH_EDGES, own));
            next[own - LINE_WORDS..][..LINE_WORDS].copy_from_slice(&[0; LINE_WORDS]);
            next[own + len..][..LINE_WORDS].copy_from_slice(&[0; LINE_WORDS]);
            next[own - LINE_WORDS - usize::from(columns.start > 0)] = 0;
            next[own + len + LINE_WORDS - usize::from(columns.end + LINE_WORDS == self.pitch)] = 0;
            let output = &mut next[own..][..len];
            for x in (0..len / lanes).map(|vector| vector * lanes) {
                macro_rules! load {
                    ($words:ident) => {
                        S::u64s::from_slice(simd, &$words[x..x + lanes])
                    };
                }
                let horizontal = load!(from_west) & !load!(west_edges) | load!(from_east) & !load!(east_edges);
                let vertical = (load!(from_north) & !load!(north_edges)) << north_shift
                    | (load!(from_south) >> south_shift) & !load!(south_edges);
                ((load!(stay) | horizontal | vertical) & !load!(occupied)).store_slice(&mut output[x..x + lanes]);
            }
        }
    }

    /// Returns the steps from `start` to `goal`, by walking back through the frontiers. It prefers a move toward
    /// `start` to a wait and that to a detour, and avoids the goals of other agents.
    fn reconstruct_path(&self, start: Step, goal: Step, rng: &mut SeededRng) -> Vec<Step> {
        let (mut steps, mut cell) = (Vec::with_capacity((goal.tick - start.tick) as usize + 1), goal.cell);
        let (frontiers, planes, plane_len) = (&self.frontiers[..], &self.planes[..], self.plane_len);
        // The order among equal options is fixed for the route, which keeps its segments straight.
        let random_bits = rng.next_bits();
        for tick in (start.tick + 1..goal.tick + 1).rev() {
            let frontier = &frontiers[(tick - 1 - start.tick) as usize * plane_len..][..plane_len];
            let edges = &planes[self.get_tick_offset(tick)..][..PLANE_COUNT * plane_len];
            // The least key wins. From its highest bit: a conflict, the penalties, a random value and the option.
            let compute_key = |option: u32, source: Cell, is_crossed: bool, penalty: u32| {
                let (word, mask) = self.locate_cell(source);
                let is_blocked = (frontier[word] & mask == 0) | is_crossed;
                let is_on_goal = Tick::from(self.parking_ticks[self.layout.cell_index(source)]) < tick;
                let tie_breaker = random_bits >> (4 * option) & 15;
                u32::from(is_blocked) << 31 | (penalty + u32::from(is_on_goal)) << 8 | tie_breaker << 3 | option
            };
            let mut best_key = compute_key(4, cell, false, 1);
            for exit in self.instance.world.neighbor_masks().get(self.layout.cell_index(cell)).iter() {
                let source = cell.step(exit);
                let (word, mask) = self.locate_edge(source, cell);
                let penalty = if source.distance(start.cell) < cell.distance(start.cell) { 0 } else { 2 };
                best_key = best_key.min(compute_key(exit as u32, source, edges[word] & mask != 0, penalty));
            }
            if let Some(&exit) = Direction::CARDINAL.get(best_key as usize % 8) {
                steps.push(Step { tick, cell });
                cell = cell.step(exit);
            }
        }
        steps.push(start);
        steps.reverse();
        steps
    }
}
