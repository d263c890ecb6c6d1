//! The ticks at which the earliest routes are on each cell, serve each stop, and take each key and item.
//!
//! Every node of the DAG is on an earliest route, so each result is one pass over its nodes or edges.

use std::ops::RangeInclusive;

use super::route_dag::RouteDag;
use crate::base::tick::{NEVER, Tick};
use crate::grid::bit_grid::iter_set_bits;
use crate::grid::cell::Cell;
use crate::model::place::Place;
use crate::model::route::Step;
use crate::model::trip::Trip;
use crate::rules::state::State;
use crate::rules::task::Inventory;
use crate::search::state_map::PagedStateMap;

/// A maximal range of ticks at each of which all earliest routes are on the same cell.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct CommonSegment {
    /// The first tick, and the cell at that tick.
    pub first: Step,
    /// The last tick, and the cell at that tick.
    pub last: Step,
}

/// When the earliest routes take one key or item.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct PickupWindow {
    /// The first and the last tick at which a route takes it, or `None` if no route does.
    pub ticks: Option<RangeInclusive<Tick>>,
    /// Whether every route takes it.
    pub is_on_every_route: bool,
    /// The indexes of the keys and items that every route that takes this one has taken at an earlier tick.
    pub after: Vec<usize>,
}

/// The range of ticks at which some route is on each cell.
pub(super) struct CellWindows {
    /// For each cell, its index in `windows`, or `u32::MAX`.
    indexes: PagedStateMap<u32>,
    windows: Vec<(Cell, Tick, Tick)>,
}

impl CellWindows {
    /// The cost of this module in the worst case, in which the routes are one straight line.
    pub const WORK_PER_NODE: u64 = 64;
    pub const BYTES_PER_NODE: usize = 128;

    /// `entry_ticks` are [those](RouteDag::find_entry_ticks) of `dag`.
    pub fn new(dag: &RouteDag, entry_ticks: &[Tick]) -> Self {
        let (mut indexes, mut windows) = (PagedStateMap::new(u32::MAX), Vec::<(Cell, Tick, Tick)>::new());
        for (node, &entry_tick) in dag.nodes.iter().zip(entry_ticks).skip(1) {
            let index = indexes.get_mut(State::at(node.state.cell));
            match windows.get_mut(*index as usize) {
                Some((_, first, last)) => (*first, *last) = (entry_tick.min(*first), node.tick),
                None => {
                    *index = windows.len() as u32;
                    windows.push((node.state.cell, entry_tick, node.tick));
                }
            }
        }
        Self { indexes, windows }
    }

    /// Returns the cells, by column and then by row.
    pub fn list_cells(&self) -> Vec<Cell> {
        // Integers sort twice as fast.
        let mut keys =
            Vec::from_iter(self.windows.iter().map(|(cell, ..)| u64::from(cell.x) << 32 | u64::from(cell.y)));
        keys.sort_unstable();
        keys.into_iter().map(|key| Cell::new((key >> 32) as u32, key as u32)).collect()
    }

    /// Returns the range from the first to the last tick at which some route is on `place`.
    pub fn find_window(&self, place: &Place) -> Option<RangeInclusive<Tick>> {
        let windows = place.cells().filter_map(|cell| self.windows.get(self.indexes.get(State::at(cell)) as usize));
        Some(windows.clone().map(|window| window.1).min()?..=windows.map(|window| window.2).max()?)
    }
}

/// Sweeps backward over the nodes, each of which covers its cell from its entry tick to its own tick.
pub(super) fn find_common_segments(dag: &RouteDag, entry_ticks: &[Tick]) -> Vec<CommonSegment> {
    // Of the nodes so far: the earliest entry, and the earliest entry on any other cell.
    let (mut earliest, mut other_entry_tick) = (Step { tick: NEVER, cell: Cell::default() }, NEVER);
    let mut segments = Vec::<CommonSegment>::new();
    for (pair, &entry_tick) in dag.nodes.windows(2).zip(&entry_ticks[1..]).rev() {
        let (previous, node) = (pair[0], pair[1]);
        if node.state.cell != earliest.cell {
            other_entry_tick = other_entry_tick.min(entry_tick.max(earliest.tick));
        }
        if entry_tick < earliest.tick {
            earliest = Step { tick: entry_tick, cell: node.state.cell };
        }
        let ticks = previous.next_tick()..node.next_tick().min(other_entry_tick);
        if !ticks.is_empty() {
            let [first, last] = [ticks.start, ticks.end - 1].map(|tick| Step { tick, ..earliest });
            match segments.last_mut() {
                Some(segment) if segment.first.tick == ticks.end => segment.first = first,
                _ => segments.push(CommonSegment { first, last }),
            }
        }
    }
    segments.reverse();
    segments
}

/// Returns, for each stop, the range of ticks at which the routes begin to serve it.
pub(super) fn find_stop_windows(dag: &RouteDag, trip: &Trip) -> Vec<RangeInclusive<Tick>> {
    let mut windows = vec![(NEVER, 0); trip.stops.len()];
    if !windows.is_empty() {
        dag.for_each_edge(|source, target| {
            let (mut tick, served) = (source.next_tick(), source.state.leg()..dag.nodes[target].state.leg());
            for ((first, last), stop) in windows[served.clone()].iter_mut().zip(&trip.stops[served]) {
                (*first, *last) = (tick.min(*first), tick.max(*last));
                tick += stop.dwell;
            }
        });
    }
    windows.into_iter().map(|(first, last)| first..=last).collect()
}

/// Returns the window of each of the first `count` bits of the inventory.
pub(super) fn find_pickup_windows(dag: &RouteDag, count: usize) -> Vec<PickupWindow> {
    let mut windows = vec![(NEVER, 0, Inventory::MAX); count];
    if count > 0 {
        dag.for_each_edge(|source, target| {
            let (tick, inventory) = (source.next_tick(), source.state.inventory());
            for bit in iter_set_bits((dag.nodes[target].state.inventory() & !inventory).into()) {
                let (first, last, earlier) = windows[bit as usize];
                windows[bit as usize] = (first.min(tick), last.max(tick), earlier & inventory);
            }
        });
    }
    let sinks = dag.nodes.iter().rev().take_while(|node| node.tick == dag.arrival());
    let always_taken = sinks.fold(Inventory::MAX, |common, node| common & node.state.inventory());
    let convert = |(bit, (first, last, earlier)): (usize, (Tick, Tick, Inventory))| PickupWindow {
        ticks: (first <= last).then_some(first..=last),
        is_on_every_route: always_taken >> bit & 1 == 1,
        after: (0..count).filter(|other| first <= last && earlier >> other & 1 == 1).collect(),
    };
    windows.into_iter().enumerate().map(convert).collect()
}
