//! Precomputed jump distances (JPS+). Harabor and Grastien, "Improving Jump Point Search", ICAPS 2014.
//!
//! The table has one byte per cell and direction. It is built in O(cells), by loops that the compiler vectorizes.

use std::ops::Range;

use super::metric::{JumpMetric, split_into_runs};
use crate::grid::aligned_words::AlignedWords;
use crate::grid::bit_grid::BitGrid;
use crate::grid::cell::Cell;
use crate::grid::direction::{Direction, Directions};
use crate::grid::layout::GridLayout;

/// Set in an entry whose run ends on a jump point, and not before a wall.
const JUMP_FLAG: u8 = 0x80;
/// The low bits of an entry: the length of its run, saturated.
const MAX_LENGTH: u8 = 0x7f;
/// During construction, an entry whose run continues with that of the next cell.
const CONTINUES: u8 = u8::MAX;

/// The rows of wall above and below the map, which keep the neighbors of every neighbor in bounds.
const BORDER_ROWS: usize = 3;
/// The cell is a jump point in every direction.
const FORCED_POINT: u8 = 2;

/// A position is a row-major index into the map with a border of walls.
#[derive(Debug)]
pub(crate) struct JumpTable {
    metric: JumpMetric,
    stride: usize,
    /// By direction: the wrapping offset that a move adds to a position.
    offsets: [usize; 8],
    /// By position: 1 for floor, with [`FORCED_POINT`].
    cells: Vec<u8>,
    /// Whether a diagonal run can end on a jump point, and not only on a turning point.
    has_diagonal_jump_points: bool,
    /// One plane of bytes per direction, each by position. A diagonal run also ends on a *turning point*, where a run
    /// along one of its components finds a jump point.
    entries: AlignedWords,
}

impl JumpTable {
    /// Builds the table, and calls `on_jump_point` at least once with the position of each jump point.
    pub fn new(
        floor: &BitGrid,
        forced_points: Option<&BitGrid>,
        metric: JumpMetric,
        mut on_jump_point: impl FnMut(usize),
    ) -> Self {
        let (width, height) = (floor.layout.width as usize, floor.layout.height as usize);
        let stride = width + 2;
        let offsets = std::array::from_fn(|index| {
            let (dx, dy) = Direction::from_index(index).offset();
            (dy as isize * stride as isize + dx as isize) as usize
        });
        let mut cells = vec![0; Self::count_positions(floor.layout)];
        for y in 0..height {
            floor.unpack_row(y, &mut cells[(y + BORDER_ROWS) * stride + 1..][..width]);
        }
        let (mut entries, plane_len) = (AlignedWords::dense(cells.len()), cells.len());
        let has_diagonal_jump_points = metric.cuts_corners() || forced_points.is_some();
        let mut table =
            Self { metric, stride, offsets, cells, has_diagonal_jump_points, entries: AlignedWords::default() };
        for cell in forced_points.iter().flat_map(|forced_points| forced_points.cells()) {
            let position = table.get_position(cell);
            table.cells[position] |= FORCED_POINT;
        }
        for direction in Directions::ALL.iter() {
            let bytes: &mut [u8] = bytemuck::cast_slice_mut(&mut entries);
            let (earlier_planes, later_planes) = bytes.split_at_mut(direction as usize * plane_len);
            let (plane, offset) = (&mut later_planes[..plane_len], offsets[direction as usize]);
            table.classify_moves(direction, plane);
            memchr::memchr_iter(JUMP_FLAG | 1, plane).for_each(|source| on_jump_point(source.wrapping_add(offset)));
            if direction.is_diagonal() {
                let components = direction.components().map(|side| &earlier_planes[side as usize * plane_len..]);
                table.mark_turning_points(direction, components, plane);
            }
            accumulate_runs(plane, offset.cast_signed());
        }
        Self { entries, ..table }
    }

    pub fn count_positions(layout: GridLayout) -> usize {
        (layout.width as usize + 2) * (layout.height as usize + 2 * BORDER_ROWS)
    }

    /// Returns the range of positions that contains the map.
    fn get_map_range(&self) -> Range<usize> {
        BORDER_ROWS * self.stride..self.cells.len() - BORDER_ROWS * self.stride
    }

    /// Writes to `plane` the entries of runs of at most one move, and [`CONTINUES`] for the others.
    fn classify_moves(&self, direction: Direction, plane: &mut [u8]) {
        let (range, metric) = (self.get_map_range(), self.metric);
        let get_cells = |offset: usize| &self.cells[range.start.wrapping_add(offset)..][..range.len()];
        let get_offset = |eighths: usize| self.offsets[direction.rotated(eighths) as usize];
        let [sources, targets, left, right] = [0, get_offset(0), get_offset(7), get_offset(1)].map(get_cells);
        let required_count = if direction.is_diagonal() { metric.required_corner_count() } else { 0 };
        let (angle, forced_mask) = metric.get_forced_angle(direction).map_or((0, 0), |angle| (angle, 1));
        let [right_floor, right_wall, left_floor, left_wall] = [angle, angle + 1, 8 - angle, 7 - angle]
            .map(|eighths| get_cells(get_offset(0).wrapping_add(get_offset(eighths))));
        let plane = &mut plane[range.clone()];
        for index in 0..range.len() {
            let is_legal =
                sources[index] & targets[index] & u8::from((left[index] & 1) + (right[index] & 1) >= required_count);
            let is_forced =
                (right_floor[index] & !right_wall[index] | left_floor[index] & !left_wall[index]) & forced_mask;
            let run = if is_forced | targets[index] & FORCED_POINT != 0 { JUMP_FLAG | 1 } else { CONTINUES };
            plane[index] = run & is_legal.wrapping_neg();
        }
    }

    /// Ends the diagonal runs of `plane` on their turning points, given the planes of its `components`.
    fn mark_turning_points(&self, direction: Direction, components: [&[u8]; 2], plane: &mut [u8]) {
        let range = self.get_map_range();
        let [left, right] = components.map(|plane| &plane[self.advance(range.start, direction, 1)..]);
        for ((entry, left), right) in plane[range].iter_mut().zip(left).zip(right) {
            *entry = if (*entry != 0) & ((left | right) & JUMP_FLAG != 0) { JUMP_FLAG | 1 } else { *entry };
        }
    }

    #[inline(always)]
    fn get_entry(&self, position: usize, direction: Direction) -> u8 {
        bytemuck::cast_slice(&self.entries)[direction as usize * self.cells.len() + position]
    }

    #[inline(always)]
    pub fn get_position(&self, cell: Cell) -> usize {
        (cell.y as usize + BORDER_ROWS) * self.stride + cell.x as usize + 1
    }

    pub fn get_cell(&self, position: usize) -> Cell {
        Cell::new((position % self.stride - 1) as u32, (position / self.stride - BORDER_ROWS) as u32)
    }

    #[inline(always)]
    fn advance(&self, position: usize, direction: Direction, length: u32) -> usize {
        position.wrapping_add(self.offsets[direction as usize].wrapping_mul(length as usize))
    }

    #[inline(always)]
    fn get_run_length(&self, position: usize, direction: Direction) -> u32 {
        let mut length = 0;
        loop {
            match self.get_entry(self.advance(position, direction, length), direction) & MAX_LENGTH {
                MAX_LENGTH => length += u32::from(MAX_LENGTH - 1),
                rest => return length + u32::from(rest),
            }
        }
    }

    /// Returns the end and the length of the run from `position`, unless it ends before a wall.
    #[inline(always)]
    fn jump(&self, position: usize, direction: Direction) -> Option<(usize, u32)> {
        (self.get_entry(position, direction) & JUMP_FLAG != 0).then(|| {
            let length = self.get_run_length(position, direction);
            (self.advance(position, direction, length), length)
        })
    }

    #[inline(always)]
    fn is_floor_beside(&self, position: usize, side: Direction) -> bool {
        self.cells[self.advance(position, side, 1)] != 0
    }

    /// Returns whether a diagonal run toward `heading` that ends on `position` has reached a jump point.
    #[inline(always)]
    fn is_diagonal_jump_point(&self, position: usize, heading: Direction) -> bool {
        self.has_diagonal_jump_points
            && (self.cells[position] & FORCED_POINT != 0
                || self.metric.find_forced_sides(heading, |side| self.is_floor_beside(position, side)) != [false; 2])
    }

    /// Returns, by heading, the directions in which a canonical path can leave `position`.
    pub fn find_exits(&self, position: usize, cache: &mut [Option<[Directions; 8]>; 256]) -> [Directions; 8] {
        let add_side = |bits, side| bits | u8::from(self.is_floor_beside(position, side)) << side as u8;
        let floor_sides = Directions::from_byte(Directions::ALL.iter().fold(0, add_side));
        *cache[usize::from(floor_sides.bits())].get_or_insert_with(|| {
            std::array::from_fn(|index| {
                self.metric.find_exits(Direction::from_index(index), |side| floor_sides.contains(side))
            })
        })
    }

    /// Returns the number of moves from `cell` to the nearest wall toward `direction`.
    pub fn measure_clearance(&self, cell: Cell, direction: Direction) -> u32 {
        let position = self.get_position(cell);
        (0..).take_while(|&length| self.is_floor_beside(self.advance(position, direction, length), direction)).count()
            as u32
    }

    /// Visits the first jump point of each canonical path that leaves `position` toward `exit`. `visit` takes its
    /// position, the last direction, and the numbers of diagonal and of straight moves.
    #[inline(always)]
    pub fn scan(&self, mut position: usize, exit: Direction, mut visit: impl FnMut(usize, Direction, u32, u32)) {
        if !exit.is_diagonal() {
            return self.jump(position, exit).into_iter().for_each(|(end, length)| visit(end, exit, 0, length));
        }
        let mut diagonal_moves = 0;
        while let Some((end, length)) = self.jump(position, exit) {
            (position, diagonal_moves) = (end, diagonal_moves + length);
            if self.is_diagonal_jump_point(position, exit) {
                return visit(position, exit, diagonal_moves, 0);
            }
            // At least one component finds a jump point. Which one is unpredictable, so it is selected without a branch.
            let get_flag = |side: Direction| (self.get_entry(position, side) / JUMP_FLAG) << side as u8;
            let [left, right] = exit.components();
            for side in Directions::from_byte(get_flag(left) | get_flag(right)).iter() {
                let length = self.get_run_length(position, side);
                visit(self.advance(position, side, length), side, diagonal_moves, length);
            }
        }
    }

    /// Returns whether the canonical path from `source` to `target` begins with one of `exits`, is legal, and passes
    /// no jump point.
    #[inline]
    pub fn is_directly_reachable(&self, source: Cell, exits: Directions, target: Cell) -> bool {
        let [(diagonal, mut diagonal_moves), (straight, straight_moves)] = split_into_runs(source, target);
        if !exits.contains(if diagonal_moves > 0 { diagonal } else { straight }) {
            return false;
        }
        let mut position = self.get_position(source);
        let turning_point = self.advance(position, diagonal, diagonal_moves);
        if self.get_run_length(turning_point, straight) < straight_moves {
            return false;
        }
        while diagonal_moves > 0 {
            let length = self.get_run_length(position, diagonal).min(diagonal_moves);
            (position, diagonal_moves) = (self.advance(position, diagonal, length), diagonal_moves - length);
            if length == 0 || diagonal_moves + straight_moves > 0 && self.is_diagonal_jump_point(position, diagonal) {
                return false;
            }
        }
        true
    }
}

/// Replaces each [`CONTINUES`] by the entry at `offset` from it, made one move longer.
fn accumulate_runs(entries: &mut [u8], offset: isize) {
    let resolve = |entry: &mut u8, next: u8| {
        let longer = next + u8::from(next & MAX_LENGTH != MAX_LENGTH);
        *entry = if *entry == CONTINUES { longer } else { *entry };
        *entry
    };
    let resolve_row = |next_row: &[u8], row: &mut [u8]| {
        row.iter_mut().zip(next_row).for_each(|(entry, &next)| _ = resolve(entry, next));
    };
    match offset {
        -1 => _ = entries.iter_mut().fold(0, |next, entry| resolve(entry, next)),
        1 => _ = entries.iter_mut().rfold(0, |next, entry| resolve(entry, next)),
        ..=0 => {
            _ = entries.chunks_exact_mut(offset.unsigned_abs()).reduce(|next, row| {
                resolve_row(next, row);
                row
            })
        }
        _ => {
            _ = entries.rchunks_exact_mut(offset.unsigned_abs()).reduce(|next, row| {
                resolve_row(next, row);
                row
            })
        }
    }
}
