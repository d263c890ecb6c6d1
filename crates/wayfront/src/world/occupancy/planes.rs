//! Traffic, patrols and gates as bit planes, for the wavefront.
//!
//! An *obstacle block* covers one tile for one epoch. For each tick it has a plane of the occupied cells and, for each
//! direction, a plane of the cells that a move in that direction cannot enter, because of a swap or a crossing.
//!
//! Traffic is stored as the list of set bits of each non-empty block, so memory is proportional to the length of the
//! routes, whatever the map's size and the ticks. A crowded block also caches its bitmap. That is the choice of
//! container in Chambi et al., "Better bitmap performance with Roaring bitmaps", 2016.

use std::ops::Range;
use std::sync::{Arc, OnceLock};

use rustc_hash::FxHashMap;

use super::interval::OccupiedInterval;
use super::long_stays::{LongStay, LongStays};
use crate::base::memory::prefetch;
use crate::base::tick::{NEVER, Tick};
use crate::grid::aligned_words::{AlignedWords, LINE_WORDS};
use crate::grid::cell::Cell;
use crate::grid::direction::{Direction, Turn};
use crate::grid::layout::{STRIP_ROWS, TILE_COLUMNS};
use crate::grid::tile::{EPOCH_TICKS, Tile, TileWords};
use crate::model::obstacle::AgentId;
use crate::model::route::Route;

/// Above this many bits, a block's bitmap is worth its memory, which is then at most six times that of the list.
const MAX_SPARSE_BITS: usize = 768;
/// With at most this many blocks, the bitmaps of all of them fit in the cache.
const MAX_SMALL_BLOCK_COUNT: usize = 128;
const WORDS_PER_PLANE: usize = EPOCH_TICKS as usize * TILE_COLUMNS;
/// The planes of one tick, without those of diagonal moves.
pub(crate) const CARDINAL_PLANE_COUNT: usize = 5;
/// The words of a block without the planes of diagonal moves, and with them.
pub(crate) const CARDINAL_BLOCK_WORDS: usize = CARDINAL_PLANE_COUNT * WORDS_PER_PLANE;
const DIAGONAL_BLOCK_WORDS: usize = 9 * WORDS_PER_PLANE;
/// A stay of at least this many whole epochs is stored as a [`LongStay`].
const MIN_LONG_STAY_EPOCHS: Tick = 2;

/// Returns the index, in an obstacle block, of the plane of `tick` for moves toward `entry`, or for occupancy if `None`.
#[inline(always)]
pub(crate) fn get_block_plane(entry: Option<Direction>, tick: Tick) -> usize {
    // The planes of one tick are adjacent, so a sweep reads a block in order. Those of diagonal moves come last.
    let phase = (tick % EPOCH_TICKS) as usize;
    match entry {
        Some(entry) if entry.is_diagonal() => CARDINAL_BLOCK_WORDS / TILE_COLUMNS + 4 * phase + entry as usize % 4,
        _ => CARDINAL_PLANE_COUNT * phase + entry.map_or(0, |entry| entry as usize + 1),
    }
}

/// Calls `visit(tick, cell, bit_index)` for each bit that `interval` on `cell` sets, apart from the occupancy in `skipped`.
#[inline(always)]
fn for_each_bit(cell: Cell, interval: OccupiedInterval, skipped: Range<Tick>, mut visit: impl FnMut(Tick, Cell, u32)) {
    let mut visit = |entry, tick, cell: Cell| {
        let word = get_block_plane(entry, tick) * TILE_COLUMNS + cell.x as usize % TILE_COLUMNS;
        visit(tick, cell, (word * STRIP_ROWS + cell.y as usize % STRIP_ROWS) as u32);
    };
    let end = interval.last() + 1;
    for ticks in [interval.first..skipped.start.min(end), skipped.end..end] {
        for tick in ticks {
            visit(None, tick, cell);
        }
    }
    if let Some(exit) = interval.exit() {
        visit(Some(exit.opposite()), end, cell);
        if exit.is_diagonal() {
            let [left, right] = exit.components();
            visit(Some(exit.turned(Turn::Left)), end, cell.step(left));
            visit(Some(exit.turned(Turn::Right)), end, cell.step(right));
        }
    }
}

#[inline(always)]
fn set_bit(block: &mut [u64], bit_index: u32) {
    block[bit_index as usize / 64] |= 1 << (bit_index % 64);
}

/// Adds to `block` the part of `interval` that lies in `epoch`. The obstacle on `cell` must not move diagonally.
#[inline]
pub(crate) fn draw_interval(block: &mut [u64], epoch: Tick, cell: Cell, interval: OccupiedInterval) {
    let (first_tick, end_tick) = (epoch * EPOCH_TICKS, (epoch + 1) * EPOCH_TICKS);
    let exit = interval.exit().filter(|_| interval.last() + 1 < end_tick);
    let clipped = OccupiedInterval::new(interval.first.max(first_tick), interval.last().min(end_tick - 1), exit);
    for_each_bit(cell, clipped, end_tick..end_tick, |_, _, bit_index| set_bit(block, bit_index));
}

/// The epoch and the tile of a block.
type BlockKey = (Tick, Tile);

#[derive(Clone, Debug, Default)]
pub(crate) struct TrafficPlanes {
    blocks: FxHashMap<BlockKey, TrafficBlock>,
    long_stays: FxHashMap<Tile, LongStays>,
}

#[derive(Clone, Debug, Default)]
pub(crate) struct TrafficBlock {
    bit_indexes: Vec<u32>,
    /// The owner and the length of each consecutive part of `bit_indexes`.
    parts: Vec<(AgentId, usize)>,
    has_diagonal_moves: bool,
    bitmap: OnceLock<Arc<Bitmap>>,
}

/// An obstacle block that searches read in place.
#[derive(Clone, Debug)]
pub(crate) struct Bitmap {
    pub words: AlignedWords,
    /// Whether colliding agents set the same bit, so that clearing one agent's bits would be wrong.
    has_duplicates: bool,
}

impl Bitmap {
    fn insert(&mut self, bit_indexes: &[u32]) {
        let (words, mut duplicates) = (&mut self.words[..], 0);
        for &bit_index in bit_indexes {
            duplicates |= words[bit_index as usize / 64] >> (bit_index % 64);
            set_bit(words, bit_index);
        }
        self.has_duplicates |= duplicates & 1 == 1;
    }
}

impl TrafficBlock {
    pub fn count_words(&self) -> usize {
        if self.has_diagonal_moves { DIAGONAL_BLOCK_WORDS } else { CARDINAL_BLOCK_WORDS }
    }

    #[inline]
    fn get_bitmap(&self) -> &Arc<Bitmap> {
        self.bitmap.get_or_init(|| {
            let mut bitmap = Bitmap { words: AlignedWords::zeroed(self.count_words()), has_duplicates: false };
            bitmap.insert(&self.bit_indexes);
            Arc::new(bitmap)
        })
    }

    /// Prefetches the list that [`draw`](Self::draw) reads, which is seldom in the cache.
    #[inline]
    pub fn prefetch(&self) {
        if self.bitmap.get().is_none() {
            self.bit_indexes.chunks(2 * LINE_WORDS).for_each(|line| prefetch(line.as_ptr()));
        }
    }

    /// Adds the traffic to `block`, which has [`count_words`](Self::count_words) words. Returns the work.
    pub fn draw(&self, block: &mut [u64]) -> usize {
        self.bit_indexes.iter().for_each(|&bit_index| set_bit(block, bit_index));
        self.bit_indexes.len()
    }

    fn insert_part(&mut self, owner: AgentId, bit_indexes: &[u32]) {
        self.bit_indexes.extend_from_slice(bit_indexes);
        self.parts.push((owner, bit_indexes.len()));
        self.has_diagonal_moves |= bit_indexes.iter().any(|&bit_index| bit_index as usize / 64 >= CARDINAL_BLOCK_WORDS);
        let word_count = self.count_words();
        if let Some(bitmap) = self.bitmap.get_mut().map(Arc::make_mut) {
            bitmap.words.grow(word_count);
            bitmap.insert(bit_indexes);
        }
    }

    /// Removes the first part of `owner`.
    fn remove_part(&mut self, owner: AgentId) {
        let Some(index) = self.parts.iter().position(|part| part.0 == owner) else { return };
        let start: usize = self.parts[..index].iter().map(|part| part.1).sum();
        let removed = self.bit_indexes.drain(start..start + self.parts.remove(index).1);
        match self.bitmap.get_mut().map(Arc::make_mut) {
            Some(Bitmap { words, has_duplicates: false }) => {
                removed.for_each(|bit_index| words[bit_index as usize / 64] &= !(1 << (bit_index % 64)));
            }
            _ => self.bitmap = OnceLock::new(),
        }
    }
}

impl TrafficPlanes {
    pub fn new<'a>(routes: impl Iterator<Item = (AgentId, &'a Route)>) -> Self {
        let mut planes = Self::default();
        routes.for_each(|(owner, route)| planes.insert_route(owner, route));
        planes
    }

    pub fn insert_route(&mut self, owner: AgentId, route: &Route) {
        split_route(
            route,
            |key, bit_indexes| self.blocks.entry(key).or_default().insert_part(owner, bit_indexes),
            |stay| self.long_stays.entry(Tile::from_cell(stay.cell)).or_default().insert(stay),
        );
    }

    pub fn remove_route(&mut self, owner: AgentId, route: &Route) {
        let remove_part = |key, _: &[u32]| {
            if let Some(block) = self.blocks.get_mut(&key) {
                block.remove_part(owner);
                if block.parts.is_empty() {
                    self.blocks.remove(&key);
                }
            }
        };
        split_route(route, remove_part, |stay| {
            self.long_stays.entry(Tile::from_cell(stay.cell)).or_default().remove(&stay);
        });
    }

    #[inline]
    pub fn get_block(&self, epoch: Tick, tile: Tile) -> Option<&TrafficBlock> {
        self.blocks.get(&(epoch, tile))
    }

    /// Returns the bitmap of `block`, if that is worth its memory.
    #[inline]
    pub fn find_bitmap<'a>(&self, block: &'a TrafficBlock) -> Option<&'a Arc<Bitmap>> {
        (block.bit_indexes.len() > MAX_SPARSE_BITS || self.blocks.len() <= MAX_SMALL_BLOCK_COUNT)
            .then(|| block.get_bitmap())
    }

    /// Clears in `floor` the cells of `tile` that a long stay occupies throughout `epoch`.
    #[inline]
    pub fn clear_long_stays(&self, epoch: Tick, tile: Tile, floor: &mut TileWords) {
        if let Some(stays) = self.long_stays.get(&tile) {
            let occupied = stays.get_cells(epoch);
            *floor = std::array::from_fn(|x| floor[x] & !occupied[x]);
        }
    }
}

/// Splits `route` into parts that each lie in one block, and long stays.
#[inline(always)]
fn split_route(route: &Route, mut visit_part: impl FnMut(BlockKey, &[u32]), mut visit_stay: impl FnMut(LongStay)) {
    let (mut key, mut part, mut length) = (BlockKey::default(), [0; 4 * EPOCH_TICKS as usize + 4], 0);
    for (cell, interval) in route.intervals() {
        let end = interval.last() + 1;
        let (epochs, mut skipped) = (interval.first.div_ceil(EPOCH_TICKS)..end / EPOCH_TICKS, end..end);
        if epochs.start + MIN_LONG_STAY_EPOCHS <= epochs.end {
            // A parked agent's last tick is never reached, so its last partial epoch is dropped.
            skipped = epochs.start * EPOCH_TICKS..if interval.last() == NEVER { end } else { epochs.end * EPOCH_TICKS };
            visit_stay(LongStay { epochs, cell });
        }
        for_each_bit(
            cell,
            interval,
            skipped,
            #[inline(always)]
            |tick, cell, bit_index| {
                let next_key = (tick / EPOCH_TICKS, Tile::from_cell(cell));
                if length > 0 && next_key != key {
                    visit_part(key, &part[..std::mem::take(&mut length)]);
                }
                (key, part[length]) = (next_key, bit_index);
                length += 1;
            },
        );
    }
    if length > 0 {
        visit_part(key, &part[..length]);
    }
}
