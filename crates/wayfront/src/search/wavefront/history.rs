//! Copies of a frontier at past ticks, for path reconstruction.
//!
//! A *checkpoint* has every plane that the future depends on, so the ticks after it can be recomputed. A *log entry*
//! has only the current frame.

use std::ops::Range;

use super::subproblem::Subproblem;
use super::tiled_frontier::TiledFrontier;
use crate::base::tick::Tick;
use crate::grid::cell::Cell;
use crate::grid::tile::{Tile, TileWords};

/// A stack of snapshots, the latest on top.
#[derive(Default)]
pub(super) struct History {
    snapshots: Vec<Snapshot>,
    /// The last snapshot that was dropped. Its tiles and planes are intact until the next one is pushed.
    dropped: Option<Snapshot>,
    tiles: Vec<Tile>,
    planes: Vec<TileWords>,
}

#[derive(Clone)]
struct Snapshot {
    tick: Tick,
    /// Its range in [`History::tiles`], which consecutive log entries share.
    tiles: Range<usize>,
    first_plane: usize,
    planes_per_tile: usize,
    is_checkpoint: bool,
    /// The period with which the frontier recurs, and the last tick at which it does.
    recurrence: Option<(Tick, Tick)>,
}

impl History {
    pub fn clear(&mut self) {
        self.snapshots.clear();
        self.dropped = None;
        self.tiles.clear();
        self.planes.clear();
    }

    pub fn count_bytes(&self) -> usize {
        size_of_val(&self.snapshots[..]) + size_of_val(&self.tiles[..]) + size_of_val(&self.planes[..])
    }

    pub fn push_checkpoint(&mut self, tick: Tick, frontier: &TiledFrontier, tiles: &[Tile]) {
        let first_plane = self.free_dropped();
        for &tile in tiles {
            let own = &frontier.store.planes()[frontier.store.get_slot(tile)..];
            frontier.list_agent_planes().for_each(|plane| self.planes.push(own[plane]));
            self.planes.extend_from_slice(&own[frontier.planes.get_counter_planes()]);
        }
        let planes_per_tile = frontier.planes.age_count * frontier.planes.class_count + frontier.planes.counter_bits;
        let tiles = self.push_tiles(tiles);
        self.snapshots.push(Snapshot {
            tick,
            tiles,
            first_plane,
            planes_per_tile,
            is_checkpoint: true,
            recurrence: None,
        });
    }

    /// Records that the last checkpoint is also the frontier every `period` ticks, up to `last_tick`.
    pub fn set_recurrence(&mut self, period: Tick, last_tick: Tick) {
        self.snapshots.last_mut().into_iter().for_each(|snapshot| snapshot.recurrence = Some((period, last_tick)));
    }

    /// `frontier` must be planned.
    #[inline]
    pub fn push_log_entry(&mut self, tick: Tick, frontier: &TiledFrontier) {
        let (first_plane, planes_per_tile) = (self.free_dropped(), frontier.planes.class_count);
        let frame = &frontier.store.planes()[frontier.planes.get_frame(frontier.head, 0)..];
        let slots = frontier.plans[..frontier.entered_count].iter().map(|plan| plan.slots.get_center());
        match planes_per_tile {
            1 => self.planes.extend(slots.map(|slot| frame[slot])),
            _ => slots.for_each(|slot| self.planes.extend_from_slice(&frame[slot..][..planes_per_tile])),
        }
        let entered_tiles = &frontier.tiles[..frontier.entered_count];
        let tiles = match self.snapshots.last() {
            Some(last) if self.tiles[last.tiles.clone()] == *entered_tiles => last.tiles.clone(),
            _ => self.push_tiles(entered_tiles),
        };
        self.snapshots.push(Snapshot {
            tick,
            tiles,
            first_plane,
            planes_per_tile,
            is_checkpoint: false,
            recurrence: None,
        });
    }

    fn push_tiles(&mut self, tiles: &[Tile]) -> Range<usize> {
        self.tiles.extend_from_slice(tiles);
        self.tiles.len() - tiles.len()..self.tiles.len()
    }

    /// Frees the storage of the dropped snapshots, and returns the number of planes that remain.
    #[inline]
    fn free_dropped(&mut self) -> usize {
        if let Some(dropped) = self.dropped.take() {
            self.planes.truncate(dropped.first_plane);
            self.tiles.truncate(self.snapshots.last().map_or(0, |last| last.tiles.end));
        }
        self.planes.len()
    }

    #[inline]
    fn pop_while(&mut self, predicate: impl Fn(&Snapshot) -> bool) {
        while let Some(snapshot) = self.snapshots.pop_if(|snapshot| predicate(snapshot)) {
            self.dropped = Some(snapshot);
        }
    }

    /// Drops the snapshots after `tick`. If none is then at `tick`, also drops the log entries after the last
    /// checkpoint. Returns the last tick up to `tick` that the top snapshot stands for.
    #[inline]
    pub fn rewind(&mut self, tick: Tick) -> Option<Tick> {
        self.pop_while(|snapshot| snapshot.tick > tick);
        if self.snapshots.last()?.tick < tick {
            self.pop_while(|snapshot| !snapshot.is_checkpoint);
        }
        let top = self.snapshots.last()?;
        Some(
            top.tick
                + top.recurrence.map_or(0, |(period, last_tick)| (tick.min(last_tick) - top.tick) / period * period),
        )
    }

    /// Returns the first tick of the top snapshot, if it recurs.
    #[inline]
    pub fn get_recurrence_start(&self) -> Option<Tick> {
        self.snapshots.last().filter(|top| top.recurrence.is_some()).map(|top| top.tick)
    }

    /// Returns whether the top snapshot has an agent of `class` on `cell`.
    #[inline]
    pub fn contains(&self, class: usize, cell: Cell) -> bool {
        self.snapshots.last().is_some_and(|top| self.is_in_snapshot(top, class, cell))
    }

    /// Returns whether the last dropped snapshot is at `tick` and has an agent of `class` on `cell`.
    #[inline]
    pub fn is_in_dropped_snapshot(&self, tick: Tick, class: usize, cell: Cell) -> bool {
        self.dropped.as_ref().is_some_and(|dropped| dropped.tick == tick && self.is_in_snapshot(dropped, class, cell))
    }

    #[inline]
    fn is_in_snapshot(&self, snapshot: &Snapshot, class: usize, cell: Cell) -> bool {
        let (tile, (column, mask)) = (Tile::from_cell(cell), Tile::locate_bit(cell));
        let index = self.tiles[snapshot.tiles.clone()].iter().position(|&other| other == tile);
        index.is_some_and(|index| {
            self.planes[snapshot.first_plane + index * snapshot.planes_per_tile + class][column] & mask != 0
        })
    }

    /// Copies the tiles of the top checkpoint that `is_relevant` accepts into the empty `frontier`.
    pub fn restore(
        &self,
        subproblem: &Subproblem<'_>,
        frontier: &mut TiledFrontier,
        is_relevant: impl Fn(Tile) -> bool,
    ) {
        let Some(top) = self.snapshots.last() else { return };
        let tiles =
            self.tiles[top.tiles.clone()].iter().zip(self.planes[top.first_plane..].chunks_exact(top.planes_per_tile));
        for (&tile, planes) in tiles.filter(|(tile, _)| is_relevant(**tile)) {
            let slot = frontier.activate(subproblem, tile);
            for (index, plane) in frontier.list_agent_planes().chain(frontier.planes.get_counter_planes()).zip(planes) {
                frontier.store.planes_mut()[slot + index] = *plane;
            }
        }
    }

    /// Drops the log entries, and alternate checkpoints that do not recur.
    pub fn drop_alternate_checkpoints(&mut self) {
        let (mut tile_count, mut plane_count, mut is_kept) = (0, 0, true);
        self.snapshots.retain_mut(|snapshot| {
            is_kept ^= snapshot.is_checkpoint;
            if !snapshot.is_checkpoint || !is_kept && snapshot.recurrence.is_none() {
                return false;
            }
            let planes = snapshot.first_plane..snapshot.first_plane + snapshot.tiles.len() * snapshot.planes_per_tile;
            self.planes.copy_within(planes.clone(), plane_count);
            self.tiles.copy_within(snapshot.tiles.clone(), tile_count);
            (snapshot.first_plane, snapshot.tiles) = (plane_count, tile_count..tile_count + snapshot.tiles.len());
            (plane_count, tile_count) = (plane_count + planes.len(), snapshot.tiles.end);
            true
        });
        self.tiles.truncate(tile_count);
        self.planes.truncate(plane_count);
    }
}
