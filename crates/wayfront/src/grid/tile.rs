//! Tiles: blocks of 64 rows by 16 columns of a bit plane, as words and as SIMD vectors.

use std::ops::{BitAnd, BitOr, BitXor, Not, Range, Shl, Shr};

use fearless_simd::prelude::*;
use fearless_simd::u64x8;

use super::bit_grid::{BitGrid, iter_set_bits};
use super::cell::Cell;
use super::direction::Direction;
use super::layout::{GridLayout, STRIP_ROWS, TILE_COLUMNS};
use super::rect::Rect;
use crate::base::tick::Tick;

/// The length of an epoch. In that time an agent moves no further than into an adjacent tile.
pub(crate) const EPOCH_TICKS: Tick = TILE_COLUMNS as Tick;

/// One bit per cell of a tile: a word per column, with the top row in the lowest bit.
pub(crate) type TileWords = [u64; TILE_COLUMNS];
pub(crate) const EMPTY_TILE: TileWords = [0; TILE_COLUMNS];
pub(crate) const FULL_TILE: TileWords = [u64::MAX; TILE_COLUMNS];

/// The position of a tile, in units of tiles.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub(crate) struct Tile {
    pub x: u32,
    pub y: u32,
}

impl Tile {
    #[inline]
    pub fn from_cell(cell: Cell) -> Self {
        Self { x: cell.x / TILE_COLUMNS as u32, y: cell.y / STRIP_ROWS as u32 }
    }

    /// Returns the word index and the bit mask of `cell` within its tile.
    #[inline]
    pub fn locate_bit(cell: Cell) -> (usize, u64) {
        (cell.x as usize % TILE_COLUMNS, 1 << (cell.y as usize % STRIP_ROWS))
    }

    /// Returns the adjacent tile. Past the top or left edge a coordinate wraps.
    #[inline]
    pub fn step(self, direction: Direction) -> Self {
        let (dx, dy) = direction.offset();
        Self { x: self.x.wrapping_add_signed(dx), y: self.y.wrapping_add_signed(dy) }
    }

    #[inline]
    pub fn is_on_map(self, layout: GridLayout) -> bool {
        (self.x as usize) < layout.pitch() / TILE_COLUMNS && (self.y as usize) < layout.strip_count()
    }

    #[inline]
    pub fn bounding_box(self) -> Rect {
        let min = Cell::new(self.x * TILE_COLUMNS as u32, self.y * STRIP_ROWS as u32);
        Rect { min, max: Cell::new(min.x + TILE_COLUMNS as u32 - 1, min.y + STRIP_ROWS as u32 - 1) }
    }

    /// Iterates over the cells of this tile that are set in `words`.
    pub fn list_cells(self, words: TileWords) -> impl Iterator<Item = Cell> {
        let origin = self.bounding_box().min;
        (origin.x..).zip(words).flat_map(move |(x, word)| iter_set_bits(word).map(move |y| Cell::new(x, origin.y + y)))
    }

    /// Iterates over the cells of this tile whose cell index matches. `has_match` tests a range of cell indexes, so that
    /// most rows take one call.
    pub fn list_matching_cells(
        self,
        layout: GridLayout,
        has_match: impl Fn(Range<usize>) -> bool + Copy,
    ) -> impl Iterator<Item = Cell> {
        let Rect { min, max } = self.bounding_box();
        let end_x = layout.width.min(max.x + 1);
        let has_match = move |cell, count| has_match(layout.cell_index(cell)..layout.cell_index(cell) + count as usize);
        let rows =
            (min.y..layout.height.min(max.y + 1)).filter(move |&y| has_match(Cell::new(min.x, y), end_x - min.x));
        rows.flat_map(move |y| (min.x..end_x).map(move |x| Cell::new(x, y))).filter(move |&cell| has_match(cell, 1))
    }

    /// Calls `visit` with each adjacent tile that an agent on the `rows` of this one can reach within an epoch, and
    /// with the rows that it can reach there.
    #[inline]
    pub fn for_each_reachable_neighbor(self, rows: u64, layout: GridLayout, mut visit: impl FnMut(Self, u64)) {
        let mut reach = u128::from(rows) << 32;
        for shift in [1, 2, 4, 8, 1] {
            reach |= reach << shift | reach >> shift;
        }
        for (dy, rows) in [(-1, (reach as u64) << 32), (0, (reach >> 32) as u64), (1, (reach >> 96) as u64)] {
            for dx in -1..2 {
                let tile = Self { x: self.x.wrapping_add_signed(dx), y: self.y.wrapping_add_signed(dy) };
                if rows != 0 && tile != self && tile.is_on_map(layout) {
                    visit(tile, rows);
                }
            }
        }
    }
}

impl BitGrid {
    /// Returns the words of `tile`, which are empty if it is off the map.
    #[inline]
    pub fn get_tile(&self, tile: Tile) -> &TileWords {
        let index = tile.y as usize * (self.layout.pitch() / TILE_COLUMNS) + tile.x as usize;
        if tile.is_on_map(self.layout) { &self.words.as_chunks().0[index] } else { &EMPTY_TILE }
    }
}

/// [`TileWords`] in registers. Every user must be `#[inline(always)]` up to its `dispatch!`.
#[derive(Clone, Copy)]
pub(crate) struct TileVector<S: Simd>(u64x8<S>, u64x8<S>);

impl<S: Simd> TileVector<S> {
    #[inline(always)]
    pub fn splat(simd: S, column: u64) -> Self {
        Self(u64x8::splat(simd, column), u64x8::splat(simd, column))
    }

    #[inline(always)]
    pub fn load(simd: S, words: &TileWords) -> Self {
        Self(u64x8::from_slice(simd, &words[..8]), u64x8::from_slice(simd, &words[8..]))
    }

    #[inline(always)]
    pub fn store(self, words: &mut TileWords) {
        self.0.store_slice(&mut words[..8]);
        self.1.store_slice(&mut words[8..]);
    }

    /// Returns the union of the two halves, which takes half the registers and is empty only if the tile is.
    #[inline(always)]
    pub fn fold(self) -> u64x8<S> {
        self.0 | self.1
    }

    /// Moves every cell one row up. The bottom row comes from the tile `below`.
    #[inline(always)]
    pub fn shift_north(self, below: Self) -> Self {
        self >> 1 | below << 63
    }

    #[inline(always)]
    pub fn shift_south(self, above: Self) -> Self {
        self << 1 | above >> 63
    }

    #[inline(always)]
    pub fn shift_east(self, west: Self) -> Self {
        Self(west.1.slide::<7>(self.0), self.0.slide::<7>(self.1))
    }

    #[inline(always)]
    pub fn shift_west(self, east: Self) -> Self {
        Self(self.0.slide::<1>(self.1), self.1.slide::<1>(east.0))
    }
}

macro_rules! implement_operators {
    ($($name:ident $method:ident |$other:ident: $operand:ty| $left:expr, $right:expr;)*) => {$(
        impl<S: Simd> $name<$operand> for TileVector<S> {
            type Output = Self;

            #[inline(always)]
            fn $method(self, $other: $operand) -> Self {
                Self(self.0.$method($left), self.1.$method($right))
            }
        }
    )*};
}

implement_operators! {
    BitAnd bitand |other: Self| other.0, other.1;
    BitOr bitor |other: Self| other.0, other.1;
    BitXor bitxor |other: Self| other.0, other.1;
    Shl shl |count: u32| count, count;
    Shr shr |count: u32| count, count;
}

impl<S: Simd> Not for TileVector<S> {
    type Output = Self;

    #[inline(always)]
    fn not(self) -> Self {
        Self(!self.0, !self.1)
    }
}
