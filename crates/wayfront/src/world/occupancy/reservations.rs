//! The reservation table: for each cell, the sorted intervals in which traffic agents occupy it.

use super::interval::{IntervalList, OccupiedInterval};
use crate::base::memory::prefetch;

/// All lists share one buffer, so a lookup is two reads. Owners are in a parallel buffer, which a search never reads.
#[derive(Clone, Debug, Default)]
pub(crate) struct ReservationTable {
    cell_count: usize,
    /// For each cell index, the offset and length of its list. Empty until the first insertion.
    lists: Vec<[u32; 2]>,
    /// For each cell index, the base-2 logarithm of its list's capacity, or 0 if the list cannot grow in place.
    capacity_logs: Vec<u8>,
    /// For each cell index, [`IntervalList::is_nested`]. Empty until some list is nested.
    nested_flags: Vec<bool>,
    intervals: Vec<OccupiedInterval>,
    owners: Vec<u32>,
}

impl ReservationTable {
    pub fn new(cell_count: usize) -> Self {
        Self { cell_count, ..Self::default() }
    }

    #[inline]
    fn get_range(&self, cell_index: usize) -> std::ops::Range<usize> {
        self.lists.get(cell_index).map_or(0..0, |&[offset, len]| offset as usize..offset as usize + len as usize)
    }

    #[inline]
    pub fn get(&self, cell_index: usize) -> IntervalList<'_> {
        let is_nested = self.nested_flags.get(cell_index) == Some(&true);
        IntervalList { sorted: &self.intervals[self.get_range(cell_index)], is_nested }
    }

    /// Prefetches the lists of `cell_indexes`, so that their cache misses overlap.
    pub fn prefetch_lists(&self, cell_indexes: impl Iterator<Item = usize>) {
        for list in cell_indexes.map(|index| &self.intervals[self.get_range(index)]) {
            // A fixed count has no branch to mispredict, and covers a list of four cache lines.
            for quarter in 0..4 {
                prefetch(list.as_ptr().wrapping_add(list.len() * (2 * quarter + 1) / 8));
            }
        }
    }

    /// Returns the owner of the interval at `list_index` in the list of `cell_index`.
    pub fn get_owner(&self, cell_index: usize, list_index: usize) -> u32 {
        self.owners[self.get_range(cell_index)][list_index]
    }

    fn allocate_lists(&mut self) {
        if self.lists.is_empty() {
            (self.lists, self.capacity_logs) = (vec![[0; 2]; self.cell_count], vec![0; self.cell_count]);
        }
    }

    /// Sets the nested flag of `cell_index` unless `intervals[range]` is sorted by first tick.
    fn update_nested_flag(&mut self, cell_index: usize, range: std::ops::Range<usize>) {
        if !self.intervals[range].is_sorted_by_key(|interval| interval.first) {
            self.nested_flags.resize(self.cell_count, false);
            self.nested_flags[cell_index] = true;
        }
    }

    pub fn insert(&mut self, cell_index: usize, interval: OccupiedInterval, owner: u32) {
        self.allocate_lists();
        let (range, capacity_log) = (self.get_range(cell_index), self.capacity_logs[cell_index]);
        if capacity_log == 0 || range.len() == 1 << capacity_log {
            let (offset, capacity) = (self.intervals.len(), (range.len() + 1).next_power_of_two().max(2));
            self.intervals.extend_from_within(range.clone());
            self.intervals.resize(offset + capacity, OccupiedInterval::NONE);
            self.owners.extend_from_within(range);
            self.owners.resize(offset + capacity, 0);
            (self.lists[cell_index][0], self.capacity_logs[cell_index]) = (offset as u32, capacity.ilog2() as u8);
        }
        let std::ops::Range { start, end } = self.get_range(cell_index);
        let index = start + self.intervals[start..end].partition_point(|other| *other < interval);
        if index < end {
            self.intervals.copy_within(index..end, index + 1);
            self.owners.copy_within(index..end, index + 1);
        }
        (self.intervals[index], self.owners[index]) = (interval, owner);
        self.lists[cell_index][1] += 1;
        self.update_nested_flag(cell_index, index.max(start + 1) - 1..end.min(index + 1) + 1);
    }

    pub fn remove(&mut self, cell_index: usize, interval: OccupiedInterval, owner: u32) {
        let std::ops::Range { start, end } = self.get_range(cell_index);
        let first_equal = start + self.intervals[start..end].partition_point(|other| *other < interval);
        if let Some(index) = (first_equal..end).find(|&index| self.owners[index] == owner) {
            self.intervals.copy_within(index + 1..end, index);
            self.owners.copy_within(index + 1..end, index);
            self.lists[cell_index][1] -= 1;
        }
    }

    /// Inserts `(cell index, interval, owner)` entries. An empty table is filled by a counting sort on the cell index.
    pub fn extend(&mut self, entries: impl Iterator<Item = (usize, OccupiedInterval, u32)> + Clone) {
        if !self.intervals.is_empty() {
            return entries.for_each(|(cell_index, interval, owner)| self.insert(cell_index, interval, owner));
        }
        self.allocate_lists();
        let mut used_cells = Vec::new();
        entries.clone().for_each(|(cell_index, ..)| {
            if self.lists[cell_index][1] == 0 {
                used_cells.push(cell_index as u32);
            }
            self.lists[cell_index][1] += 1;
        });
        // Adjacent cells then have adjacent lists.
        used_cells.sort_unstable();
        let mut total = 0;
        for &cell_index in &used_cells {
            total += std::mem::replace(&mut self.lists[cell_index as usize], [total, 0])[1];
        }
        (self.intervals, self.owners) = (vec![OccupiedInterval::NONE; total as usize], vec![0; total as usize]);
        entries.for_each(|(cell_index, interval, owner)| {
            let [offset, len] = &mut self.lists[cell_index];
            (self.intervals[(*offset + *len) as usize], self.owners[(*offset + *len) as usize]) = (interval, owner);
            *len += 1;
        });
        let mut pairs = Vec::new();
        for cell_index in used_cells.into_iter().map(|cell_index| cell_index as usize) {
            let range = self.get_range(cell_index);
            if range.len() > 1 {
                pairs.extend(range.clone().map(|index| (self.intervals[index], self.owners[index])));
                pairs.sort_unstable_by_key(|&(interval, _)| interval);
                for (index, pair) in range.clone().zip(pairs.drain(..)) {
                    (self.intervals[index], self.owners[index]) = pair;
                }
                self.update_nested_flag(cell_index, range);
            }
        }
    }
}
