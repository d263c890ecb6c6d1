//! Obstacles that move one cell per tick and wrap around inside the map's border.
//!
//! Nothing is simulated. All blizzards of one direction move together, so their bit plane at any tick is a
//! cyclic shift of the plane at tick 0.

use std::sync::OnceLock;

use fearless_simd::{Level, Simd, dispatch};

use crate::base::tick::{NEVER, Tick};
use crate::grid::aligned_words::AlignedWords;
use crate::grid::bit_grid::BitGrid;
use crate::grid::cell::Cell;
use crate::grid::direction::{Direction, Directions};
use crate::grid::layout::{GridLayout, STRIP_ROWS, TILE_COLUMNS};
use crate::grid::tile::{EMPTY_TILE, Tile, TileVector, TileWords};

#[derive(Clone, Debug)]
pub(crate) struct Blizzards {
    /// The blizzard cells at tick 0, indexed by [`Direction`]. None is on the border.
    pub planes: [BitGrid; 4],
    doubled: OnceLock<DoubledPlanes>,
    lanes: OnceLock<[Lanes; 4]>,
}

impl Blizzards {
    /// The map must be at least 3 × 3.
    pub fn new(planes: [BitGrid; 4]) -> Self {
        Self { planes, doubled: OnceLock::new(), lanes: OnceLock::new() }
    }

    pub fn insert(&mut self, cell: Cell, direction: Direction) {
        self.planes[direction as usize].insert(cell);
        (self.doubled, self.lanes) = Default::default();
    }

    pub fn is_interior(layout: GridLayout, cell: Cell) -> bool {
        cell.x > 0 && cell.y > 0 && cell.x < layout.width - 1 && cell.y < layout.height - 1
    }

    fn layout(&self) -> GridLayout {
        self.planes[0].layout
    }

    /// Returns the width and height inside the border.
    pub fn interior_size(&self) -> (u64, u64) {
        (u64::from(self.layout().width - 2), u64::from(self.layout().height - 2))
    }

    /// Iterates over the periods of the directions that have any blizzard.
    pub fn periods(&self) -> impl Iterator<Item = Tick> + '_ {
        let is_used = |direction: &Direction| self.planes[*direction as usize].words.iter().any(|&word| word != 0);
        Direction::CARDINAL
            .into_iter()
            .filter(is_used)
            .map(|direction| self.locate_in_lane(direction, Cell::new(1, 1)).length)
    }

    pub fn count_exceeds(&self, count: usize) -> bool {
        let mut seen = 0;
        self.planes.iter().flat_map(|plane| plane.words.iter()).any(|word| {
            seen += word.count_ones() as usize;
            seen > count
        })
    }

    /// Returns the directions of the blizzards on `cell` at `tick`.
    pub fn at(&self, cell: Cell, tick: Tick) -> Directions {
        if !Self::is_interior(self.layout(), cell) {
            return Directions::NONE;
        }
        let (width, height) = self.interior_size();
        let find_origin = |at: u32, by: u64, span: u64| ((u64::from(at - 1) + by) % span) as u32 + 1;
        Directions::from_fn(|direction| {
            self.planes[direction as usize].contains(match direction {
                Direction::North => Cell::new(cell.x, find_origin(cell.y, tick, height)),
                Direction::East => Cell::new(find_origin(cell.x, width - tick % width, width), cell.y),
                Direction::South => Cell::new(cell.x, find_origin(cell.y, height - tick % height, height)),
                _ => Cell::new(find_origin(cell.x, tick, width), cell.y),
            })
        })
    }

    /// Returns whether any blizzard moves along the row or column of `cell`.
    pub fn is_ever_occupied(&self, cell: Cell) -> bool {
        let (layout, [north, east, south, west]) = (self.layout(), &self.planes);
        let in_row = |plane: &BitGrid| {
            plane.strip(cell.y as usize / STRIP_ROWS).iter().any(|word| word & layout.locate_bit(cell).1 != 0)
        };
        let in_column =
            |plane: &BitGrid| (0..layout.strip_count()).any(|strip| plane.strip(strip)[cell.x as usize] != 0);
        Self::is_interior(layout, cell) && (in_column(north) || in_column(south) || in_row(east) || in_row(west))
    }

    /// Returns the first tick from `tick` on at which a blizzard is on `cell`, or [`NEVER`].
    pub fn find_next_tick(&self, cell: Cell, tick: Tick) -> Tick {
        if !Self::is_interior(self.layout(), cell) {
            return NEVER;
        }
        let lanes = self.lanes.get_or_init(|| Direction::CARDINAL.map(|direction| self.build_lanes(direction)));
        let wait = |direction: Direction| {
            let at = self.locate_in_lane(direction, cell);
            lanes[direction as usize].find_distance_to_next(at.lane, (at.position + tick) % at.length, at.length)
        };
        Direction::CARDINAL.into_iter().filter_map(wait).min().map_or(NEVER, |wait| tick + wait)
    }

    fn locate_in_lane(&self, direction: Direction, cell: Cell) -> LanePosition {
        let ((width, height), x, y) = (self.interior_size(), u64::from(cell.x - 1), u64::from(cell.y - 1));
        let (lane, position, length) = match direction {
            Direction::North => (x, y, height),
            Direction::East => (y, width - 1 - x, width),
            Direction::South => (x, height - 1 - y, height),
            _ => (y, x, width),
        };
        LanePosition { lane, position, length }
    }

    fn build_lanes(&self, direction: Direction) -> Lanes {
        let mut bits = vec![0; self.layout().cell_count().div_ceil(64)];
        for cell in self.planes[direction as usize].cells() {
            let at = self.locate_in_lane(direction, cell);
            let bit = at.lane * at.length + at.position;
            bits[(bit / 64) as usize] |= 1 << (bit % 64);
        }
        Lanes::new(bits)
    }

    pub fn doubled(&self) -> &DoubledPlanes {
        self.doubled.get_or_init(|| DoubledPlanes::new(self))
    }
}

/// A cell's coordinates for one blizzard direction. `position` increases against that direction, so the blizzard that
/// starts at `position + n` is on the cell at tick `n`.
struct LanePosition {
    lane: u64,
    position: u64,
    length: u64,
}

/// The rows or columns of one direction's plane, concatenated, so that the next blizzard is the next set bit.
#[derive(Clone, Debug)]
struct Lanes {
    bits: Vec<u64>,
    /// For each word, the first set bit in any later word. It bounds the scan of a long empty lane.
    next_set_bit: Vec<u32>,
}

impl Lanes {
    fn new(bits: Vec<u64>) -> Self {
        let mut next_set_bit = vec![u32::MAX; bits.len()];
        for (index, &word) in bits.iter().enumerate().skip(1).rev() {
            next_set_bit[index - 1] =
                if word == 0 { next_set_bit[index] } else { 64 * index as u32 + word.trailing_zeros() };
        }
        Self { bits, next_set_bit }
    }

    fn find_distance_to_next(&self, lane: u64, position: u64, length: u64) -> Option<u64> {
        let (start, here) = (lane * length, lane * length + position);
        let ahead = self.find_first_between(here, start + length).map(|bit| bit - here);
        ahead.or_else(|| self.find_first_between(start, here).map(|bit| bit + length - here))
    }

    fn find_first_between(&self, bit: u64, end: u64) -> Option<u64> {
        let first = match self.bits[(bit / 64) as usize] >> (bit % 64) {
            0 => self.next_set_bit[(bit / 64) as usize].into(),
            word => bit + u64::from(word.trailing_zeros()),
        };
        (first < end).then_some(first)
    }
}

/// Each plane concatenated with itself along its direction, so that a cyclic shift is an offset.
#[derive(Clone, Debug)]
pub(crate) struct DoubledPlanes {
    layout: GridLayout,
    /// By [`Direction`]. East and west have twice the usual pitch; north and south twice the strips, and one more.
    planes: [AlignedWords; 4],
    /// All ones for each column inside the border.
    interior_columns: AlignedWords,
}

/// A view of the doubled planes at one tick, by tile.
#[derive(Clone, Copy)]
pub(crate) struct BlizzardMasks<'a> {
    /// For north and south: two planes, with the right and the left shift that align them with a strip.
    vertical: [([&'a [TileWords]; 2], [u32; 2]); 2],
    horizontal: [&'a [TileWords]; 2],
    interior_columns: &'a [TileWords],
    height: u32,
}

impl BlizzardMasks<'_> {
    /// Returns the cells of `tile` that a blizzard occupies.
    #[inline(always)]
    pub fn load_tile<S: Simd>(&self, simd: S, tile: Tile) -> TileVector<S> {
        let (x, strip_start) = (tile.x as usize, tile.y as usize * self.interior_columns.len());
        let (mut horizontal, mut vertical) = (TileVector::splat(simd, 0), TileVector::splat(simd, 0));
        for side in 0..2 {
            let ([upper, lower], [right_shift, left_shift]) = self.vertical[side];
            vertical = vertical
                | TileVector::load(simd, &upper[strip_start + x]) >> right_shift
                | TileVector::load(simd, &lower[strip_start + x]) << left_shift;
            horizontal = horizontal | TileVector::load(simd, &self.horizontal[side][2 * strip_start + x]);
        }
        let interior_row_count = (self.height - 1 - tile.y * STRIP_ROWS as u32).min(STRIP_ROWS as u32);
        let interior_rows = !u64::MAX.unbounded_shl(interior_row_count) & !u64::from(tile.y == 0);
        horizontal & TileVector::load(simd, &self.interior_columns[x])
            | vertical & TileVector::splat(simd, interior_rows)
    }

    /// Clears the cells that a blizzard occupies in `words`, which are the columns of `strip` from `first_column` on.
    pub fn clear_cells(&self, strip: usize, first_column: usize, mut words: &mut [u64]) {
        let (mut tile, mut offset) =
            (Tile { x: (first_column / TILE_COLUMNS) as u32, y: strip as u32 }, first_column % TILE_COLUMNS);
        dispatch!(Level::new(), simd => while let Some(part) = words.split_off_mut(..words.len().min(TILE_COLUMNS - offset)).filter(|part| !part.is_empty()) {
            let mut occupied = EMPTY_TILE;
            self.load_tile(simd, tile).store(&mut occupied);
            part.iter_mut().zip(&occupied[offset..]).for_each(|(word, occupied)| *word &= !occupied);
            (tile.x, offset) = (tile.x + 1, 0);
        });
    }
}

impl DoubledPlanes {
    #[inline]
    pub fn at(&self, tick: Tick) -> BlizzardMasks<'_> {
        let (width, height) = (self.layout.width as usize - 2, self.layout.height as usize - 2);
        let (column_phase, row_phase) = ((tick % width as Tick) as usize, (tick % height as Tick) as usize);
        let ([north, east, south, west], pitch) = (&self.planes, self.layout.pitch());
        fn view(plane: &[u64], first_word: usize) -> &[TileWords] {
            plane[first_word..].as_chunks().0
        }
        // Without a shift both planes are the same strip, so that no shift is by a whole word.
        let align = |plane, row: usize| {
            let planes = [view(plane, row / STRIP_ROWS * pitch), view(plane, row.div_ceil(STRIP_ROWS) * pitch)];
            (planes, [(row % STRIP_ROWS) as u32, (row.wrapping_neg() % STRIP_ROWS) as u32])
        };
        BlizzardMasks {
            vertical: [align(north, row_phase), align(south, height - row_phase)],
            horizontal: [view(east, width - column_phase), view(west, column_phase)],
            interior_columns: view(&self.interior_columns, 0),
            height: self.layout.height,
        }
    }

    fn new(blizzards: &Blizzards) -> Self {
        let layout = blizzards.layout();
        let (pitch, width, height) = (layout.pitch(), layout.width as usize - 2, layout.height as usize - 2);
        let double_horizontally = |plane: &BitGrid| {
            let mut doubled = AlignedWords::zeroed(2 * layout.word_count());
            for (strip, out) in plane.words.chunks(pitch).zip(doubled.chunks_mut(2 * pitch)) {
                out[1..=width].copy_from_slice(&strip[1..=width]);
                out[width + 1..=2 * width].copy_from_slice(&strip[1..=width]);
            }
            doubled
        };
        let double_vertically = |plane: &BitGrid| {
            let mut doubled = AlignedWords::zeroed(2 * layout.word_count() + pitch);
            doubled[..layout.word_count()].copy_from_slice(&plane.words);
            let (skip, shift) = (height / STRIP_ROWS * pitch, height % STRIP_ROWS);
            doubled[skip..].iter_mut().zip(&*plane.words).for_each(|(out, word)| *out |= word << shift);
            let spill = |(out, word): (&mut u64, &u64)| *out |= word >> 1 >> (STRIP_ROWS - 1 - shift);
            doubled[skip + pitch..].iter_mut().zip(&*plane.words).for_each(spill);
            doubled
        };
        let [north, east, south, west] = &blizzards.planes;
        let mut interior_columns = AlignedWords::zeroed(pitch);
        interior_columns[1..=width].fill(u64::MAX);
        Self {
            layout,
            planes: [
                double_vertically(north),
                double_horizontally(east),
                double_vertically(south),
                double_horizontally(west),
            ],
            interior_columns,
        }
    }
}
