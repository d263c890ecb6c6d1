//! Block-based jumps on bit planes, 64 cells per step. Harabor and Grastien, "Improving Jump Point Search", ICAPS 2014.
//!
//! A word of a [`BitGrid`] is part of a column, so rows are scanned in a transposed copy.

use crate::grid::bit_grid::BitGrid;
use crate::grid::cell::Cell;
use crate::grid::direction::Direction;
use crate::grid::layout::STRIP_ROWS;

/// The floor and the forced jump points in one orientation.
#[derive(Clone, Copy)]
struct Plane<'a> {
    floor: &'a [u64],
    /// Empty if there are none.
    forced_points: &'a [u64],
    pitch: usize,
}

#[derive(Clone, Copy)]
pub(crate) struct Scanner<'a> {
    columns: Plane<'a>,
    rows: Plane<'a>,
    cuts_corners: bool,
}

impl<'a> Scanner<'a> {
    /// Takes each plane with its transpose. Every cell of `forced_points` is a jump point.
    pub fn new(floor: [&'a BitGrid; 2], forced_points: Option<&'a [BitGrid; 2]>, cuts_corners: bool) -> Self {
        let [columns, rows] = [0, 1].map(|index| Plane {
            floor: &floor[index].words,
            forced_points: forced_points.map_or(&[], |forced_points| &forced_points[index].words),
            pitch: floor[index].layout.pitch(),
        });
        Self { columns, rows, cuts_corners }
    }

    /// Returns the length of the straight run from `cell` toward `direction`, and `true` if it ends on a jump point
    /// rather than before a wall.
    #[inline(always)]
    pub fn jump(&self, cell: Cell, direction: Direction) -> (u32, bool) {
        self.scan::<true>(cell, direction)
    }

    /// Returns the number of moves from `cell` to the nearest wall toward `direction`.
    #[inline(always)]
    pub fn measure_clearance(&self, cell: Cell, direction: Direction) -> u32 {
        self.scan::<false>(cell, direction).0
    }

    #[inline(always)]
    fn scan<const JUMPS: bool>(&self, cell: Cell, direction: Direction) -> (u32, bool) {
        match direction {
            Direction::North => self.columns.scan::<false, JUMPS>(cell.x, cell.y, self.cuts_corners),
            Direction::South => self.columns.scan::<true, JUMPS>(cell.x, cell.y, self.cuts_corners),
            Direction::West => self.rows.scan::<false, JUMPS>(cell.y, cell.x, self.cuts_corners),
            _ => self.rows.scan::<true, JUMPS>(cell.y, cell.x, self.cuts_corners),
        }
    }

    /// Returns whether every cell of the row or column segment from `first` to `last` is floor and is not a forced jump point.
    #[inline]
    pub fn is_segment_clear(&self, first: Cell, last: Cell) -> bool {
        let (plane, line, ends) = match first.x == last.x {
            true => (&self.columns, first.x, [first.y, last.y]),
            false => (&self.rows, first.y, [first.x, last.x]),
        };
        let (low, high) = (ends[0].min(ends[1]) as usize, ends[0].max(ends[1]) as usize);
        (low / STRIP_ROWS..=high / STRIP_ROWS).all(|strip| {
            let (index, top) = (strip * plane.pitch + line as usize, strip * STRIP_ROWS);
            let mask = u64::MAX << low.saturating_sub(top) & u64::MAX >> (top + STRIP_ROWS - 1).saturating_sub(high);
            (!plane.floor[index] | plane.forced_points.get(index).unwrap_or(&0)) & mask == 0
        })
    }
}

impl Plane<'_> {
    /// Scans column `x` from row `y`, toward higher rows if `FORWARD`, to a wall or, if `JUMPS`, to a jump point.
    #[inline(always)]
    fn scan<const FORWARD: bool, const JUMPS: bool>(&self, x: u32, y: u32, cuts_corners: bool) -> (u32, bool) {
        const LAST_BIT: u32 = STRIP_ROWS as u32 - 1;
        let shift_ahead = |word: u64, count: u32| if FORWARD { word << count } else { word >> count };
        let shift_back = |word: u64, count: u32| if FORWARD { word >> count } else { word << count };
        let first_bit = if FORWARD { 1 } else { 1 << LAST_BIT };
        // The cells from the near end of the current word to the origin. It is negative after the first word.
        let mut origin = if FORWARD { y & LAST_BIT } else { !y & LAST_BIT };
        let mut index = y as usize / STRIP_ROWS * self.pitch + x as usize;
        let mut ahead = shift_ahead(!first_bit, origin);
        // A path that cuts corners turns one cell before a wall ends, so a wall that ends beside the origin is ignored.
        let mut ignored = if cuts_corners { shift_ahead(first_bit, origin) } else { 0 };
        let mut carries = [0; 2];
        let has_side = [x > 0, x as usize + 1 < self.pitch];
        while let Some(&floor) = self.floor.get(index) {
            let mut wall_ends = 0;
            for (side, side_index) in [index.wrapping_sub(1), index + 1].into_iter().enumerate() {
                let word = if JUMPS && has_side[side] { self.floor[side_index] | ignored } else { 0 };
                wall_ends |= word & !(shift_ahead(word, 1) | carries[side]);
                carries[side] = shift_back(word, LAST_BIT);
            }
            let forced_points = self.forced_points.get(index).filter(|_| JUMPS).unwrap_or(&0);
            let events = (wall_ends | !floor | forced_points) & ahead;
            if events != 0 {
                let offset = if FORWARD { events.trailing_zeros() } else { events.leading_zeros() };
                let (length, bit) = (offset.wrapping_sub(origin), shift_ahead(first_bit, offset));
                return match cuts_corners && wall_ends & bit != 0 {
                    true => (length - 1, true),
                    false => (length - u32::from(floor & bit == 0), floor & bit != 0),
                };
            }
            index = if FORWARD { index + self.pitch } else { index.wrapping_sub(self.pitch) };
            (origin, ahead, ignored) = (origin.wrapping_sub(STRIP_ROWS as u32), u64::MAX, 0);
        }
        (!origin, false)
    }
}
