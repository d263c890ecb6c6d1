//! The free cells of a map of at most 64 rows, as one word per column, for every tick.

use std::ops::{BitAnd, BitOr, Not, Shl, Shr};

use fearless_simd::prelude::*;
use fearless_simd::{u32x8, u64x8};

use crate::world::World;
use crate::world::obstacles::blizzard::Blizzards;

/// The columns of a vector.
pub(super) const LANE_COUNT: usize = 8;
/// The columns of the widest window. On a narrower map it reads past the east border, which isolates what it finds.
pub(super) const MAX_WINDOW_COLUMNS: usize = 12 * LANE_COUNT;

/// A column of the map. With at most 32 rows, a vector takes half the registers.
pub(super) trait Word: Copy + Default + Into<u64> {
    fn from_u64(word: u64) -> Self;
}

impl Word for u32 {
    #[inline(always)]
    fn from_u64(word: u64) -> Self {
        word as Self
    }
}

impl Word for u64 {
    #[inline(always)]
    fn from_u64(word: u64) -> Self {
        word
    }
}

/// A vector of [`LANE_COUNT`] columns.
pub(super) trait Columns<S: Simd>:
    SimdBase<S>
    + BitAnd<Output = Self>
    + BitOr<Output = Self>
    + Not<Output = Self>
    + Shl<u32, Output = Self>
    + Shr<u32, Output = Self>
{
}

impl<S: Simd> Columns<S> for u32x8<S> {}
impl<S: Simd> Columns<S> for u64x8<S> {}

pub(super) struct ColumnMasks<W> {
    /// The size inside the border.
    pub interior_width: usize,
    pub interior_height: usize,
    /// The words per phase of `vertical`.
    pub pitch: usize,
    /// For each phase of the north and south blizzards, the floor that they leave free.
    pub vertical: Vec<W>,
    /// The east and the west blizzards, each concatenated with itself so that a cyclic shift is an offset.
    pub east: Vec<W>,
    pub west: Vec<W>,
}

impl<W: Word> ColumnMasks<W> {
    #[inline(always)]
    pub fn new<S: Simd, V: Columns<S, Element = W>>(simd: S, world: &World, blizzards: &Blizzards) -> Self {
        let (width, height) = (world.width() as usize - 2, world.height() - 2);
        let (pitch, [north, east, south, west]) = ((width + 2).next_multiple_of(LANE_COUNT), &blizzards.planes);
        let mut vertical = vec![W::default(); pitch * height as usize + MAX_WINDOW_COLUMNS];
        let interior_rows = V::splat(simd, W::from_u64(((1 << height) - 1) << 1));
        for x in (0..pitch).step_by(LANE_COUNT) {
            let (mut north, mut south) =
                (load_columns::<S, V>(simd, &north.words[x..]), load_columns::<S, V>(simd, &south.words[x..]));
            let floor = load_columns::<S, V>(simd, &world.floor().words[x..]);
            for phase in 0..height as usize {
                (floor & !(north | south)).store_slice(&mut vertical[phase * pitch + x..][..LANE_COUNT]);
                north = (north >> 1 | north << (height - 1)) & interior_rows;
                south = (south << 1 | south >> (height - 1)) & interior_rows;
            }
        }
        let (east, west) = (double_columns(&east.words[..=width]), double_columns(&west.words[..=width]));
        Self { interior_width: width, interior_height: height as usize, pitch, vertical, east, west }
    }
}

#[inline(always)]
fn load_columns<S: Simd, V: Columns<S, Element: Word>>(simd: S, words: &[u64]) -> V {
    let words = &words[..LANE_COUNT];
    V::from_fn(
        simd,
        #[inline(always)]
        |lane| Word::from_u64(words[lane]),
    )
}

/// Returns `columns`, then all but the first (the west border) again, then padding.
#[inline(always)]
fn double_columns<W: Word>(columns: &[u64]) -> Vec<W> {
    let mut doubled = vec![W::default(); 2 * columns.len() + MAX_WINDOW_COLUMNS];
    for (word, &column) in doubled.iter_mut().zip(columns) {
        *word = W::from_u64(column);
    }
    doubled.copy_within(1..columns.len(), columns.len());
    doubled
}
