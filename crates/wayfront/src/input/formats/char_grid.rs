//! Converts a rectangle of bytes to bit planes with SIMD.
//!
//! Text is row-major, but the words of a plane run down columns. So each byte lane of a vector takes one column, and
//! gathers one bit from each of 8 rows. Eight such vectors cover a strip of 64 rows, and transposing their bytes
//! gives one word per column.

use fearless_simd::prelude::*;

use crate::base::limits::MAX_CELLS;
use crate::grid::bit_grid::BitGrid;
use crate::grid::cell::Cell;
use crate::grid::layout::{GridLayout, STRIP_ROWS};
use crate::input::text::{LINE_ENDS, first_line};

/// The size of the widest vector, in bytes.
const MAX_LANES: usize = 64;

/// Rows of equal length, at equal distances.
pub(super) struct CharGrid<'a> {
    bytes: &'a [u8],
    /// The distance between the starts of two rows.
    stride: usize,
    pub layout: GridLayout,
}

/// The meaning of each byte in a format.
pub(super) struct Alphabet<const MARKS: usize> {
    pub walls: &'static [u8],
    pub floor: &'static [u8],
    /// Floor symbols that each get their own plane.
    pub marks: [u8; MARKS],
}

/// A plane is `None` if it would be empty.
pub(super) struct Planes<const MARKS: usize> {
    /// Every cell but the walls.
    pub floor: BitGrid,
    pub marks: [Option<BitGrid>; MARKS],
    /// The cells whose byte is not in the alphabet.
    pub others: Option<BitGrid>,
}

impl<'a> CharGrid<'a> {
    pub fn from_bytes(bytes: &'a [u8], layout: GridLayout) -> Self {
        Self { bytes, stride: layout.width as usize, layout }
    }

    /// Divides `text` into rows as long as its first, if they all end in LF or all in CRLF, within the size limit.
    ///
    /// It reads only the bytes between rows. Two short lines can thus pass for one row that contains a line end.
    pub fn split(text: &'a str) -> Option<Self> {
        let text = text.trim_start_matches(LINE_ENDS).trim_end();
        let (bytes, width) = (text.as_bytes(), first_line(text).len());
        let is_crlf = bytes[width..].starts_with(b"\r\n");
        let stride = width + 1 + usize::from(is_crlf);
        let height = bytes.len() / stride + 1;
        let ends_line = |row: &[u8]| row[stride - 1] == b'\n' && (!is_crlf || row[width] == b'\r');
        let is_valid = width > 0
            && bytes.len() % stride == width
            && (width * height) as u64 <= MAX_CELLS
            && bytes.chunks_exact(stride).all(ends_line);
        is_valid.then_some(Self { bytes, stride, layout: GridLayout { width: width as u32, height: height as u32 } })
    }

    pub fn get_byte(&self, cell: Cell) -> u8 {
        self.bytes[cell.y as usize * self.stride + cell.x as usize]
    }

    /// Call it inside `dispatch!`: the loop has no early exit, so that it is vectorized.
    #[inline(always)]
    pub fn has_digits(&self) -> bool {
        self.bytes.iter().fold(false, |has_digits, byte| has_digits | byte.is_ascii_digit())
    }

    /// Returns the value of each digit, and 1 for any other byte, in row-major order. Call it inside `dispatch!`.
    #[inline(always)]
    pub fn convert_digits(&self) -> Vec<u16> {
        let mut costs = vec![0; self.layout.cell_count()];
        for (costs, row) in costs.chunks_exact_mut(self.layout.width as usize).zip(self.bytes.chunks(self.stride)) {
            for (cost, &byte) in costs.iter_mut().zip(row) {
                *cost = u16::from(if byte.is_ascii_digit() { byte - b'0' } else { 1 });
            }
        }
        costs
    }

    /// Call it inside `dispatch!` with a constant alphabet, so that the loops over the alphabet are unrolled.
    #[inline(always)]
    pub fn build_planes<S: Simd, const MARKS: usize>(&self, simd: S, alphabet: &Alphabet<MARKS>) -> Planes<MARKS> {
        let (layout, zero) = (self.layout, S::u8s::splat(simd, 0));
        let mut planes = Planes { floor: BitGrid::empty(layout), marks: [const { None }; MARKS], others: None };
        for strip in 0..layout.strip_count() {
            let row_count = (layout.height as usize - strip * STRIP_ROWS).min(STRIP_ROWS);
            for column in (0..layout.width as usize).step_by(S::u8s::LEN) {
                let lane_count = (layout.width as usize - column).min(MAX_LANES) as u8;
                let on_map = S::u8s::from_fn(simd, |lane| lane as u8).simd_lt(lane_count);
                let (mut floor, mut others, mut marks) = ([zero; 8], [zero; 8], [[zero; 8]; MARKS]);
                let mut index = strip * STRIP_ROWS * self.stride + column;
                for band in 0..row_count.div_ceil(8) {
                    let (mut walls, mut known, mut marked) = (zero, zero, [zero; MARKS]);
                    let mut bit = on_map.select(S::u8s::splat(simd, 1), zero);
                    let first_bit = bit;
                    for _ in 0..(row_count - 8 * band).min(8) {
                        let bytes = self.load(simd, index);
                        index += self.stride;
                        walls |= select_matches::<S>(bytes, alphabet.walls, bit);
                        known |= select_matches::<S>(bytes, alphabet.floor, bit);
                        for (marked, mark) in marked.iter_mut().zip(alphabet.marks) {
                            *marked |= select_matches::<S>(bytes, &[mark], bit);
                        }
                        bit += bit;
                    }
                    for (marks, marked) in marks.iter_mut().zip(marked) {
                        marks[band] = marked;
                        known |= marked;
                    }
                    floor[band] = (bit - first_bit) ^ walls;
                    others[band] = floor[band] ^ known;
                }
                store::<S>(&floor, &mut planes.floor, strip, column);
                store_if_any::<S>(&others, &mut planes.others, layout, strip, column);
                for (marks, plane) in marks.iter().zip(&mut planes.marks) {
                    store_if_any::<S>(marks, plane, layout, strip, column);
                }
            }
        }
        planes
    }

    /// Loads the bytes from `index` on. They may extend past the end of the row or of the text.
    #[inline(always)]
    fn load<S: Simd>(&self, simd: S, index: usize) -> S::u8s {
        if let Some(bytes) = self.bytes.get(index..index + S::u8s::LEN) {
            return S::u8s::from_slice(simd, bytes);
        }
        S::u8s::from_slice(simd, &pad_tail(&self.bytes[index..])[..S::u8s::LEN])
    }
}

#[cold]
fn pad_tail(tail: &[u8]) -> [u8; MAX_LANES] {
    let mut bytes = [0; MAX_LANES];
    bytes[..tail.len()].copy_from_slice(tail);
    bytes
}

/// Returns `bit` in the lanes where `bytes` has one of `symbols`.
#[inline(always)]
fn select_matches<S: Simd>(bytes: S::u8s, symbols: &[u8], bit: S::u8s) -> S::u8s {
    let mut found = bytes.simd_eq(symbols[0]);
    for &byte in &symbols[1..] {
        found |= bytes.simd_eq(byte);
    }
    found.select(bit, S::u8s::splat(bytes.token(), 0))
}

/// Leaves the memory of an empty block untouched, and an empty plane unallocated.
#[inline(always)]
fn store_if_any<S: Simd>(
    bands: &[S::u8s; 8],
    plane: &mut Option<BitGrid>,
    layout: GridLayout,
    strip: usize,
    column: usize,
) {
    let [a, b, c, d, e, f, g, h] = *bands;
    if (a | b | c | d | e | f | g | h).simd_eq(0).any_false() {
        store::<S>(bands, plane.get_or_insert_with(|| BitGrid::empty(layout)), strip, column);
    }
}

/// Writes eight bands of 8 rows into a strip of `plane`, from `column` on.
#[inline(always)]
fn store<S: Simd>(bands: &[S::u8s; 8], plane: &mut BitGrid, strip: usize, column: usize) {
    let pitch = plane.layout.pitch();
    let words = &mut plane.words[strip * pitch..][column..pitch];
    let columns = shuffle::<S>(shuffle::<S>(shuffle::<S>(*bands)));
    for (index, columns) in columns.into_iter().enumerate() {
        if let Some(words) = words.get_mut(index * S::u64s::LEN..(index + 1) * S::u64s::LEN) {
            columns.bitcast::<S::u64s>().store_slice(words);
        }
    }
}

/// A perfect shuffle of all the bytes. Three of them bring together the bytes that had the same lane.
#[inline(always)]
fn shuffle<S: Simd>(vectors: [S::u8s; 8]) -> [S::u8s; 8] {
    let mut shuffled = vectors;
    for index in 0..4 {
        (shuffled[2 * index], shuffled[2 * index + 1]) = vectors[index].interleave(vectors[index + 4]);
    }
    shuffled
}
