//! Sparse per-state storage: a page is allocated for each square of each layer that a search touches.

use std::ops::{Index, IndexMut};

use rustc_hash::FxHashMap;

use crate::rules::state::State;

/// A page covers a square of this many cells a side.
const PAGE_SIDE: u32 = 16;
const CACHE_SIZE: usize = 1024;

/// The top left cell of a page, and its layer.
type PageKey = (u64, u64);
const NO_PAGE: PageKey = (u64::MAX, 0);

/// A map from [`State`] to `T`. A reset costs as much as the last search did, whatever the size of the world.
pub(crate) struct PagedStateMap<T> {
    values: Vec<T>,
    default: T,
    /// A power of two. The values of one cell's headings are adjacent.
    heading_count: usize,
    page_offsets: FxHashMap<PageKey, usize>,
    /// A direct-mapped cache of `page_offsets`, so that nearly every lookup is one comparison.
    cache: Box<[(PageKey, usize); CACHE_SIZE]>,
}

#[inline(always)]
fn get_page_key(state: State) -> PageKey {
    let mask = u64::from(PAGE_SIDE - 1) << 32 | u64::from(PAGE_SIDE - 1);
    ((u64::from(state.cell.y) << 32 | u64::from(state.cell.x)) & !mask, state.layer())
}

#[inline(always)]
fn get_cache_index((corner, layer): PageKey) -> usize {
    ((corner ^ layer).wrapping_mul(0x9e37_79b9_7f4a_7c15) >> (64 - CACHE_SIZE.ilog2())) as usize
}

impl<T: Copy> PagedStateMap<T> {
    /// Creates a map that ignores headings, in which every state has the value `default`.
    pub fn new(default: T) -> Self {
        let cache = Box::new([(NO_PAGE, 0); CACHE_SIZE]);
        Self { values: Vec::new(), default, heading_count: 1, page_offsets: FxHashMap::default(), cache }
    }

    /// Resets every value to the default, and distinguishes `heading_count` headings from now on.
    pub fn reset(&mut self, heading_count: usize) {
        self.page_offsets.drain().for_each(|(key, _)| self.cache[get_cache_index(key)].0 = NO_PAGE);
        self.values.clear();
        self.heading_count = heading_count;
    }

    pub fn bytes(&self) -> usize {
        size_of_val(&self.values[..])
    }

    /// Returns the index of the value of `state`, and allocates its page if needed.
    #[inline(always)]
    pub fn locate(&mut self, state: State) -> usize {
        let key = get_page_key(state);
        let cache_index = get_cache_index(key);
        if self.cache[cache_index].0 != key {
            self.load_page(key);
        }
        self.cache[cache_index].1 + self.get_offset_in_page(state)
    }

    #[inline(always)]
    pub fn get_mut(&mut self, state: State) -> &mut T {
        let index = self.locate(state);
        &mut self.values[index]
    }

    /// Returns the value of `state` without allocating.
    #[inline]
    pub fn get(&self, state: State) -> T {
        let key = get_page_key(state);
        let (cached_key, cached_offset) = &self.cache[get_cache_index(key)];
        let offset = if *cached_key == key { Some(cached_offset) } else { self.page_offsets.get(&key) };
        offset.map_or(self.default, |offset| self.values[offset + self.get_offset_in_page(state)])
    }

    /// Returns the values of every heading of the cell and layer at `index`, indexed by direction.
    #[inline(always)]
    pub fn get_headings(&self, index: usize) -> &[T] {
        &self.values[index & !(self.heading_count - 1)..][..self.heading_count]
    }

    #[inline(always)]
    fn get_offset_in_page(&self, state: State) -> usize {
        let cell_offset = (state.cell.y % PAGE_SIDE * PAGE_SIDE + state.cell.x % PAGE_SIDE) as usize;
        cell_offset * self.heading_count + (state.heading_index() & (self.heading_count - 1))
    }

    #[cold]
    fn load_page(&mut self, key: PageKey) {
        let offset = *self.page_offsets.entry(key).or_insert_with(|| {
            let offset = self.values.len();
            self.values.resize(offset + (PAGE_SIDE * PAGE_SIDE) as usize * self.heading_count, self.default);
            offset
        });
        self.cache[get_cache_index(key)] = (key, offset);
    }
}

impl<T> Index<usize> for PagedStateMap<T> {
    type Output = T;

    #[inline(always)]
    fn index(&self, index: usize) -> &T {
        &self.values[index]
    }
}

impl<T> IndexMut<usize> for PagedStateMap<T> {
    #[inline(always)]
    fn index_mut(&mut self, index: usize) -> &mut T {
        &mut self.values[index]
    }
}
