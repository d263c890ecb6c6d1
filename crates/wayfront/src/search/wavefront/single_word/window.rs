//! The sweep of one leg in a moving window of columns, and the reconstruction of its path.

use std::hint::select_unpredictable;

use fearless_simd::prelude::*;

use super::masks::{ColumnMasks, Columns, LANE_COUNT, MAX_WINDOW_COLUMNS, Word};
use crate::base::tick::Tick;
use crate::grid::cell::Cell;
use crate::search::route_builder::PathNode;

/// The window moves after this many ticks, so that its leading vector is empty and the frontier cannot leave it.
const BATCH_TICKS: usize = LANE_COUNT;

#[derive(Clone, Copy)]
pub(super) struct Leg {
    pub index: usize,
    pub source: Cell,
    pub target: Cell,
    pub depart: Tick,
    pub last_tick: Tick,
}

pub(super) struct WindowSweep<'a, W> {
    masks: &'a ColumnMasks<W>,
    column_count: usize,
    /// The window at each tick from the departure on. It only grows, so that it is initialized once.
    log: Vec<W>,
    /// The first column of the window in each batch of ticks.
    first_columns: Vec<usize>,
    /// The entries into cells, latest first: the ticks since the departure, the column and the row.
    path: Vec<[u32; 3]>,
}

impl<'a, W: Word> WindowSweep<'a, W> {
    /// Allocates the log once, for the widest window and `max_leg_ticks`. The part that is not used is never touched.
    pub fn new(masks: &'a ColumnMasks<W>, max_leg_ticks: usize) -> Self {
        let log = Vec::with_capacity((max_leg_ticks + BATCH_TICKS) * MAX_WINDOW_COLUMNS);
        Self {
            masks,
            column_count: 0,
            log,
            first_columns: Vec::with_capacity(max_leg_ticks / BATCH_TICKS + 1),
            path: Vec::new(),
        }
    }

    /// Returns the words that the last run swept.
    pub fn count_words(&self) -> u64 {
        (self.first_columns.len() * BATCH_TICKS * self.column_count) as u64
    }

    /// Returns a lower bound on the arrival of `leg`, from a window of `N` vectors, unless it is after `leg.last_tick`.
    #[inline(always)]
    pub fn run<S: Simd, V: Columns<S, Element = W>, const N: usize>(&mut self, simd: S, leg: Leg) -> Option<Tick> {
        let &ColumnMasks { interior_width: width, interior_height: height, pitch, .. } = self.masks;
        let (vertical, east, west) = (&self.masks.vertical[..], &self.masks.east[..], &self.masks.west[..]);
        let (column_count, is_eastward) = (N * LANE_COUNT, leg.source.x <= leg.target.x);
        let (empty, full) = (V::splat(simd, W::default()), V::splat(simd, W::from_u64(u64::MAX)));
        // The window stops when it is centered on the target, or is at the border.
        let clamp = |first_column: usize, offset: usize| {
            first_column.saturating_sub(offset).min((width + 2).saturating_sub(column_count))
        };
        let final_column = clamp(leg.target.x as usize, column_count / 2);
        let mut first_column = match is_eastward {
            true => clamp(leg.source.x as usize, column_count - LANE_COUNT - 1).min(final_column),
            false => clamp(leg.source.x as usize, LANE_COUNT).max(final_column),
        };
        // The window, between two empty vectors that enter it when it moves.
        let mut padded = [[[W::default(); LANE_COUNT]; N]; 3];
        padded[1].as_flattened_mut()[leg.source.x as usize - first_column] = W::from_u64(1 << leg.source.y);
        let (mut offset, mut tick) = (column_count, leg.depart);
        let (mut column_phase, mut row_phase) =
            ((tick % width as Tick) as usize, (tick % height as Tick) as usize * pitch);
        self.column_count = column_count;
        self.first_columns.clear();
        while tick <= leg.last_tick {
            let log_range = self.first_columns.len() * BATCH_TICKS * column_count
                ..(self.first_columns.len() + 1) * BATCH_TICKS * column_count;
            if self.log.len() < log_range.end {
                self.log.resize(log_range.end, W::default());
            }
            self.first_columns.push(first_column);
            let (log, is_final) = (&mut self.log[log_range], first_column == final_column);
            let (west_edge, east_edge) = (
                if is_eastward || is_final { full } else { empty },
                if !is_eastward || is_final { full } else { empty },
            );
            let mut window = [empty; N];
            for (index, vector) in window.iter_mut().enumerate() {
                *vector = load_vector(simd, &padded.as_flattened().as_flattened()[offset..][..column_count], index);
            }
            for logged in log.chunks_exact_mut(column_count) {
                column_phase = if column_phase + 1 == width { 0 } else { column_phase + 1 };
                row_phase = if row_phase + pitch == height * pitch { 0 } else { row_phase + pitch };
                let east = &east[first_column + width - column_phase..][..column_count];
                let west = &west[first_column + column_phase..][..column_count];
                let vertical = &vertical[first_column + row_phase..][..column_count];
                let mut previous = west_edge;
                for index in 0..N {
                    let (current, next) = (window[index], if index + 1 < N { window[index + 1] } else { east_edge });
                    current.store_slice(&mut logged[index * LANE_COUNT..][..LANE_COUNT]);
                    let horizontal = load_vector::<S, V>(simd, east, index) | load_vector::<S, V>(simd, west, index);
                    let free = load_vector::<S, V>(simd, vertical, index) & !horizontal;
                    window[index] = ((current | current << 1 | current >> 1)
                        | (previous.slide::<7>(current) | current.slide::<1>(next)))
                        & free;
                    previous = current;
                }
            }
            let target_column = (leg.target.x as usize).wrapping_sub(first_column);
            if target_column < column_count {
                let has_target = |logged: &[W]| logged[target_column].into() >> leg.target.y & 1 == 1;
                if let Some(index) = log.chunks_exact(column_count).position(has_target) {
                    return Some(tick + index as Tick).filter(|&arrival| arrival <= leg.last_tick);
                }
            }
            for (vector, words) in window.iter().zip(&mut padded[1]) {
                vector.store_slice(words);
            }
            let occupied_lanes =
                !(if is_eastward { window[N - 1] } else { window[0] }).simd_eq(empty).to_bitmask() as u8;
            let next_column = match is_eastward {
                true => final_column.min(first_column + LANE_COUNT - occupied_lanes.leading_zeros() as usize),
                false => {
                    final_column.max(first_column.saturating_sub(LANE_COUNT - occupied_lanes.trailing_zeros() as usize))
                }
            };
            (offset, first_column, tick) =
                (column_count + next_column - first_column, next_column, tick + BATCH_TICKS as Tick);
        }
        None
    }

    /// Follows the log back from `arrival`, and returns whether that reaches the source without leaving the window.
    ///
    /// The choice of predecessor is unpredictable, so it has no branch. It prefers a wait, then a move from the side of
    /// the source.
    #[inline(always)]
    pub fn reconstruct_path<const STORES_PATH: bool>(&mut self, leg: Leg, arrival: Tick) -> bool {
        let (tick_count, column_count) = ((arrival - leg.depart) as usize, self.column_count);
        let (dx, is_from_north) = (if leg.source.x <= leg.target.x { -1 } else { 1 }, leg.source.y <= leg.target.y);
        let (mut x, mut row, mut node_count) = (leg.target.x as usize, 1_u64 << leg.target.y, 0);
        self.path.resize(if STORES_PATH { tick_count + 1 } else { 0 }, [0; 3]);
        for (tick, window) in self.log[..tick_count * column_count].chunks_exact(column_count).enumerate().rev() {
            let column = x.wrapping_sub(self.first_columns[tick / BATCH_TICKS]);
            let [own, near, far] =
                [0, dx, -dx].map(|dx| window.get(column.wrapping_add_signed(dx)).map_or(0, |&word| word.into()));
            let (near_row, far_row) = if is_from_north { (row >> 1, row << 1) } else { (row << 1, row >> 1) };
            if own & (row | near_row | far_row) | (near | far) & row == 0 {
                return false;
            }
            let (is_direct, is_near) = (own & (row | near_row) != 0, near & row != 0);
            let other_x = select_unpredictable(
                is_near,
                x.wrapping_add_signed(dx),
                select_unpredictable(far & row != 0, x.wrapping_add_signed(-dx), x),
            );
            let other_row = select_unpredictable((near | far) & row != 0, row, far_row);
            if STORES_PATH {
                self.path[node_count] = [tick as u32 + 1, x as u32, row.trailing_zeros()];
                node_count += usize::from(own & row == 0);
            }
            x = select_unpredictable(is_direct, x, other_x);
            row = select_unpredictable(is_direct, select_unpredictable(own & row != 0, row, near_row), other_row);
        }
        if STORES_PATH {
            self.path[node_count] = [0, leg.source.x, leg.source.y];
            self.path.truncate(node_count + 1);
        }
        true
    }

    /// Iterates over the stored path, earliest first.
    #[inline]
    pub fn list_path_nodes(&self, leg: Leg) -> impl Iterator<Item = PathNode> {
        self.path.iter().rev().map(move |&[ticks, x, y]| PathNode {
            cell: Cell::new(x, y),
            tick: leg.depart + Tick::from(ticks),
            leg: leg.index,
        })
    }
}

#[inline(always)]
fn load_vector<S: Simd, V: SimdBase<S>>(simd: S, words: &[V::Element], index: usize) -> V {
    V::from_slice(simd, &words[index * LANE_COUNT..][..LANE_COUNT])
}
