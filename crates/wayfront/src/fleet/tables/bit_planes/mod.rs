//! The reservation table for plain fleets on small maps: three bit planes per tick, searched by bit-parallel BFS.
//!
//! It keeps no interval lists. Reservations never conflict, so inserting and removing a route both toggle its bits.
//!
//! Rows are interleaved over `strip_count` strips, each with one word per column: row `y` is bit `y / strip_count` of
//! strip `y % strip_count`. Every neighbor is therefore one shift of one word, whatever the height of the map.

mod search;

use std::sync::Arc;

use fearless_simd::Level;

use super::{Conflict, ReservationTable, SearchFailure};
use crate::base::rng::SeededRng;
use crate::base::tick::{NEVER, Tick};
use crate::fleet::instance::Instance;
use crate::grid::aligned_words::{AlignedWords, LINE_WORDS};
use crate::grid::cell::Cell;
use crate::grid::layout::GridLayout;
use crate::model::features::Features;
use crate::model::route::{Route, Step};

const SUPPORTED_FEATURES: Features = Features::STAY;
/// The memory of one table, which limits its last tick.
const MAX_BYTES: usize = 256 << 20;
/// The insertions between two attempts to drop unused ticks.
const TRIM_INTERVAL: u32 = 1 << 12;

/// The cells that are walls or are occupied at the tick.
const OCCUPIED: usize = 0;
/// The cells whose edge to the east is crossed, in either direction, on the way to the tick.
const EAST_EDGES: usize = 1;
const SOUTH_EDGES: usize = 2;
const PLANE_COUNT: usize = 3;

#[derive(Clone)]
pub(in crate::fleet) struct BitPlaneTable<'a> {
    instance: &'a Instance,
    layout: GridLayout,
    level: Level,
    strip_count: usize,
    /// The words from one strip to the next. A line of zeros separates them.
    pitch: usize,
    plane_len: usize,
    /// For each row, the index of its first word and its bit mask.
    rows: Vec<(usize, u64)>,
    /// It is later than every arrival, so its planes also stand for all later ticks.
    last_tick: usize,
    max_tick: usize,
    planes: AlignedWords,
    /// By tick and cell index, the agent that last reserved it. Valid only where [`OCCUPIED`] is set, and not by
    /// parking.
    occupants: Vec<u16>,
    /// By cell index, the tick from which an agent is parked there, or `u32::MAX`, and that agent.
    parked: Vec<(u32, u16)>,
    /// By cell index, the solo arrival of the agent that stays there, or `u32::MAX`. A later visit may delay that
    /// agent.
    parking_ticks: Vec<u32>,
    routes: Vec<Option<Arc<Route>>>,
    insertion_count: u32,
    /// One plane for each tick of the current search.
    frontiers: AlignedWords,
}

impl<'a> BitPlaneTable<'a> {
    /// Returns a table if it supports `instance`, has room for twice `makespan`, and has at most `max_plane_words`.
    pub fn new(instance: &'a Instance, makespan: Tick, max_plane_words: usize) -> Option<Self> {
        let layout = instance.world.layout();
        let (strip_count, pitch) =
            (layout.strip_count(), (layout.width as usize).next_multiple_of(LINE_WORDS) + LINE_WORDS);
        let plane_len = LINE_WORDS + strip_count * pitch;
        let max_tick =
            MAX_BYTES / ((PLANE_COUNT + 1) * size_of::<u64>() * plane_len + size_of::<u16>() * layout.cell_count());
        if !instance.features.is_subset_of(SUPPORTED_FEATURES)
            || instance.agent_count() > usize::from(u16::MAX)
            || plane_len > max_plane_words
            || 2 * makespan + 2 > max_tick as Tick
        {
            return None;
        }
        let rows = (0..layout.height as usize).map(|y| (LINE_WORDS + y % strip_count * pitch, 1 << (y / strip_count)));
        let mut table = Self {
            instance,
            layout,
            level: Level::new(),
            strip_count,
            pitch,
            plane_len,
            rows: rows.collect(),
            last_tick: 0,
            max_tick,
            planes: AlignedWords::zeroed(PLANE_COUNT * plane_len),
            occupants: Vec::new(),
            parked: vec![(u32::MAX, 0); layout.cell_count()],
            parking_ticks: vec![u32::MAX; layout.cell_count()],
            routes: vec![None; instance.agent_count()],
            insertion_count: 0,
            frontiers: AlignedWords::default(),
        };
        table.planes[..plane_len].fill(u64::MAX);
        for cell in (0..layout.cell_count())
            .map(|index| layout.cell_at(index))
            .filter(|&it| instance.world.floor().contains(it))
        {
            let (word, mask) = table.locate_cell(cell);
            table.planes[word] ^= mask;
        }
        for route in instance.solo_routes.iter().filter(|route| route.parks) {
            let Step { tick, cell } = route.steps[route.steps.len() - 1];
            table.parking_ticks[layout.cell_index(cell)] = tick as u32;
        }
        Some(table)
    }

    /// Returns the word index and bit mask of `cell` in the first plane of a tick.
    #[inline]
    fn locate_cell(&self, cell: Cell) -> (usize, u64) {
        let (first_word, mask) = self.rows[cell.y as usize];
        (first_word + cell.x as usize, mask)
    }

    /// As [`locate_cell`](Self::locate_cell), for the edge between two neighbors.
    #[inline]
    fn locate_edge(&self, source: Cell, target: Cell) -> (usize, u64) {
        let (word, mask) = self.locate_cell(Cell::new(source.x.min(target.x), source.y.min(target.y)));
        (word + self.plane_len * if source.y == target.y { EAST_EDGES } else { SOUTH_EDGES }, mask)
    }

    #[inline]
    fn get_tick_offset(&self, tick: Tick) -> usize {
        tick.min(self.last_tick as Tick) as usize * PLANE_COUNT * self.plane_len
    }

    #[inline]
    fn is_set(&self, (word, mask): (usize, u64), tick: Tick) -> bool {
        self.planes[self.get_tick_offset(tick) + word] & mask != 0
    }

    /// Toggles the bits of `route`, and records `agent` as its occupant if `IS_INSERTION`.
    fn toggle_route<const IS_INSERTION: bool>(&mut self, agent: u16, route: &Route) {
        let (tick_len, cell_count) = (PLANE_COUNT * self.plane_len, self.layout.cell_count());
        let mut planes = std::mem::take(&mut self.planes);
        let words = &mut planes[..];
        for (index, &Step { tick, cell }) in route.steps.iter().enumerate() {
            let next = route.steps.get(index + 1);
            let ((word, mask), cell_index) = (self.locate_cell(cell), self.layout.cell_index(cell));
            if next.is_none() && route.parks {
                (tick as usize..self.last_tick + 1).for_each(|tick| words[tick * tick_len + word] ^= mask);
                self.parked[cell_index] = (if IS_INSERTION { tick as u32 } else { u32::MAX }, agent);
                break;
            }
            for tick in tick as usize..next.map_or_else(|| route.arrival() + 1, |next| next.tick) as usize {
                words[tick * tick_len + word] ^= mask;
                if IS_INSERTION {
                    self.occupants[tick * cell_count + cell_index] = agent;
                }
            }
            if let Some(next) = next {
                let (word, mask) = self.locate_edge(cell, next.cell);
                words[next.tick as usize * tick_len + word] ^= mask;
            }
        }
        self.planes = planes;
    }

    /// Sets `last_tick`, which must be later than every arrival.
    fn resize(&mut self, last_tick: usize) {
        let tick_len = PLANE_COUNT * self.plane_len;
        self.planes.grow((last_tick + 1) * tick_len);
        for tick in self.last_tick..last_tick {
            self.planes.copy_within(tick * tick_len..(tick + 1) * tick_len, (tick + 1) * tick_len);
        }
        self.occupants.resize(self.occupants.len().max(last_tick * self.layout.cell_count()), 0);
        self.last_tick = last_tick;
    }
}

impl ReservationTable for BitPlaneTable<'_> {
    fn get_route(&self, agent: usize) -> Option<&Arc<Route>> {
        self.routes[agent].as_ref()
    }

    fn insert(&mut self, agent: usize, route: Arc<Route>) {
        self.insertion_count = (self.insertion_count + 1) % TRIM_INTERVAL;
        if self.insertion_count == 0 {
            // Parking writes every tick up to the last, and refinement shortens the plan.
            self.resize(self.routes.iter().flatten().map(|route| route.arrival() as usize + 1).max().unwrap_or(0));
        }
        if route.arrival() >= self.last_tick as Tick {
            self.resize(route.arrival() as usize + 1);
        }
        self.toggle_route::<true>(agent as u16, &route);
        self.routes[agent] = Some(route);
    }

    fn remove(&mut self, agent: usize) -> Option<Arc<Route>> {
        self.routes[agent].take().inspect(|route| self.toggle_route::<false>(agent as u16, route))
    }

    #[inline]
    fn find_occupant(&self, cell: Cell, tick: Tick) -> Option<usize> {
        self.is_set(self.locate_cell(cell), tick).then(|| {
            let cell_index = self.layout.cell_index(cell);
            usize::from(match self.parked[cell_index] {
                (first_tick, agent) if tick >= first_tick.into() => agent,
                _ => self.occupants[tick as usize * self.layout.cell_count() + cell_index],
            })
        })
    }

    fn find_free_tick(&self, cell: Cell) -> Tick {
        let (word, mask) = self.locate_cell(cell);
        let mut ticks = self.planes.chunks_exact(PLANE_COUNT * self.plane_len).take(self.last_tick + 1);
        match ticks.rposition(|planes| planes[word] & mask != 0) {
            Some(tick) if tick == self.last_tick => NEVER,
            last_occupied => last_occupied.map_or(0, |tick| tick as Tick + 1),
        }
    }

    fn list_conflicts(&self, route: &Route, delay: Tick) -> impl Iterator<Item = Conflict> {
        let (steps, arrival) = (route.steps(), route.arrival() + delay);
        let last_tick = if route.parks { arrival.max(self.last_tick as Tick) } else { arrival };
        let mut index = 0;
        (steps[0].tick + delay..last_tick + 1).filter_map(move |tick| {
            let source = steps[index].cell;
            index += usize::from(steps.get(index + 1).is_some_and(|next| next.tick + delay == tick));
            let cell = steps[index].cell;
            let find_swapping_agent = || {
                let is_swap = source != cell && self.is_set(self.locate_edge(source, cell), tick);
                is_swap.then(|| self.find_occupant(source, tick))?
            };
            self.find_occupant(cell, tick)
                .or_else(find_swapping_agent)
                .map(|agent| Conflict { agent: Some(agent), tick })
        })
    }

    fn search_route(
        &mut self,
        agent: usize,
        depart: Tick,
        max_arrival: Tick,
        rng: &mut SeededRng,
    ) -> Result<Route, SearchFailure> {
        self.search_frontiers(agent, depart, max_arrival, rng)
    }
}
