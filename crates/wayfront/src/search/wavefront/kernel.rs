//! One tick of the wavefront, in O(active tiles).
//!
//! With unit moves and one class, the next frontier is the union of the shifted frontier, masked by the free cells.
//!
//! Otherwise a move takes `d` ticks, for all but the last of which the agent stays on its source cell. It can leave at
//! tick `t` if it was in the frame of tick `t - d` and the cell has been free for `d - 1` ticks. The frames are a ring
//! buffer, and the free ticks of each cell a bit-sliced counter, so the time of a tick grows only with `log d`.

use fearless_simd::prelude::*;
use fearless_simd::{dispatch, u64x8};
use rustc_hash::FxHashMap;

use super::motion::{Automaton, PlaneLayout};
use super::program::Program;
use super::subproblem::Subproblem;
use super::tiled_frontier::{ObstacleBlock, TilePlan, TiledFrontier};
use crate::base::memory::prefetch;
use crate::base::tick::Tick;
use crate::grid::aligned_words::LINE_WORDS;
use crate::grid::direction::Direction;
use crate::grid::layout::TILE_COLUMNS;
use crate::grid::tile::{EMPTY_TILE, EPOCH_TICKS, Tile, TileVector, TileWords};
use crate::model::features::{Features, features};
use crate::world::obstacles::blizzard::BlizzardMasks;
use crate::world::occupancy::planes::{CARDINAL_BLOCK_WORDS, CARDINAL_PLANE_COUNT, TrafficBlock, get_block_plane};

/// The work of one tick of one frontier, apart from its tiles.
const TICK_WORK: u64 = 30;
/// The work of clearing or loading an obstacle block.
const BLOCK_WORK: usize = 200;
/// Fewer tiles stay in the first-level cache, in any order.
const MIN_SORTED_TILES: usize = 32;

/// What the kernel has derived from the query for each tile so far.
#[derive(Default)]
pub(super) struct Kernel {
    /// The default program first.
    programs: Vec<Program>,
    /// The index of each tile's program, and its cells that have a patrol or gate schedule.
    tile_data: FxHashMap<Tile, (u32, Option<Box<TileWords>>)>,
    /// For each of [`Program::ages`], the cells that have been free for that long.
    free_windows: Vec<TileWords>,
    /// The work of the epochs planned so far, which the caller resets.
    pub work: u64,
}

impl Kernel {
    pub fn reset(&mut self, automaton: Option<&Automaton<'_>>) {
        self.programs.clear();
        self.programs.extend(automaton.map(Program::compile_default));
        if !self.tile_data.is_empty() {
            self.tile_data = FxHashMap::default();
        }
        self.work = 0;
    }

    /// Prepares the selected tiles of `frontier` for the epoch that contains `tick`.
    pub fn plan_epoch(&mut self, subproblem: &Subproblem<'_>, frontier: &mut TiledFrontier, tick: Tick) {
        let (&Subproblem { world, motion, features, .. }, epoch) = (subproblem, tick / EPOCH_TICKS);
        let has_schedules = features.intersects(features!(PATROLS | GATES | SIGHT));
        let traffic = world.has_traffic().then(|| world.traffic_planes());
        let (mut block_start, mut work) = (0, 0);
        if frontier.tiles.len() >= MIN_SORTED_TILES {
            frontier.sort_tiles();
        }
        frontier.plans.clear();
        frontier.tiles.iter().filter_map(|&tile| traffic?.get_block(epoch, tile)).for_each(TrafficBlock::prefetch);
        for &tile in &frontier.tiles {
            let mut plan = TilePlan {
                floor: *world.floor().get_tile(tile),
                tile,
                slots: frontier.store.get_neighborhood(tile),
                block: ObstacleBlock::Empty,
                program: 0,
            };
            if let Some(pickups) = &motion.pickups {
                pickups.clear_locked_cells(tile, frontier.inventory, &mut plan.floor);
            }
            let mut scheduled_cells = None;
            if has_schedules || motion.automaton.is_some() {
                let (program, cells) = self.tile_data.entry(tile).or_insert_with(|| {
                    let program =
                        motion.automaton.as_ref().and_then(|automaton| Program::compile_tile(automaton, tile));
                    let index = if program.is_some() { self.programs.len() as u32 } else { 0 };
                    self.programs.extend(program);
                    (
                        index,
                        has_schedules
                            .then(|| world.find_scheduled_cells(tile))
                            .filter(|cells| *cells != EMPTY_TILE)
                            .map(Box::new),
                    )
                });
                (plan.program, scheduled_cells) = (*program, cells.as_deref());
                work += self
                    .programs
                    .get(*program as usize)
                    .map_or(0, |program| 3 * EPOCH_TICKS as usize * program.masks.len());
            }
            traffic.inspect(|traffic| traffic.clear_long_stays(epoch, tile, &mut plan.floor));
            let traffic_block = traffic.and_then(|traffic| traffic.get_block(epoch, tile));
            if let Some(bitmap) =
                traffic_block.filter(|_| scheduled_cells.is_none()).and_then(|block| traffic?.find_bitmap(block))
            {
                (plan.block, work) = (ObstacleBlock::Shared(bitmap.clone()), work + BLOCK_WORK);
            } else if traffic_block.is_some() || scheduled_cells.is_some() {
                let block_words = traffic_block.map_or(CARDINAL_BLOCK_WORDS, TrafficBlock::count_words);
                frontier.obstacle_blocks.grow(block_start + block_words);
                let block = &mut frontier.obstacle_blocks[block_start..][..block_words];
                block.fill(0);
                work += BLOCK_WORK + traffic_block.map_or(0, |traffic| traffic.draw(block));
                work += scheduled_cells.map_or(0, |&cells| world.draw_schedules(block, epoch, tile.list_cells(cells)));
                plan.block = ObstacleBlock::Drawn(
                    (block_start / TILE_COLUMNS) as u32..((block_start + block_words) / TILE_COLUMNS) as u32,
                );
                block_start += block_words;
            }
            frontier.plans.push(plan);
        }
        let tick_work = TICK_WORK + frontier.tiles.len() as u64 * motion.estimate_tile_work();
        self.work += work as u64 + EPOCH_TICKS * tick_work;
        frontier.is_stale = false;
        frontier.has_blocks = frontier.plans.iter().any(|plan| !matches!(plan.block, ObstacleBlock::Empty));
        frontier.entered_count = frontier.get_occupied_tiles().len();
    }

    /// Advances `frontier` from the tick before `tick`.
    #[inline]
    pub fn advance(&mut self, subproblem: &Subproblem<'_>, frontier: &mut TiledFrontier, tick: Tick) {
        let &Subproblem { level, world, trip, motion, .. } = subproblem;
        let blizzards = world.blizzards().map(|blizzards| blizzards.doubled().at(tick));
        let step = &Step { tick, blizzards, wait_mask: u64::from(trip.agent.wait).wrapping_neg() };
        match (&motion.automaton, motion.planes.corner_count > 0, frontier.has_blocks) {
            (Some(automaton), ..) => dispatch!(level, simd => self.advance_automaton(simd, automaton, frontier, step)),
            (None, true, _) => dispatch!(level, simd => advance_unit::<_, true, true>(simd, frontier, step)),
            (None, false, true) => dispatch!(level, simd => advance_unit::<_, false, true>(simd, frontier, step)),
            (None, false, false) => dispatch!(level, simd => advance_unit::<_, false, false>(simd, frontier, step)),
        }
    }

    #[inline(always)]
    fn advance_automaton<S: Simd>(
        &mut self,
        simd: S,
        automaton: &Automaton<'_>,
        frontier: &mut TiledFrontier,
        step: &Step<'_>,
    ) {
        let (layout, old_head) = (frontier.planes, frontier.head);
        frontier.head = if old_head + 1 == layout.frame_count { 0 } else { old_head + 1 };
        let (planes, blocks) = (frontier.store.planes_mut(), frontier.obstacle_blocks.as_chunks().0);
        for plan in &frontier.plans[..frontier.entered_count] {
            let own = &mut planes[plan.slots.get_center()..];
            find_departures(simd, &self.programs[plan.program as usize], layout, old_head, own, &mut self.free_windows);
        }
        let (old_frame, new_frame) = (layout.get_frame(old_head, 0), layout.get_frame(frontier.head, 0));
        let (first_edge, mut any_agent) = (layout.get_edge_planes().start, u64x8::splat(simd, 0));
        for plan_index in 0..frontier.plans.len() {
            let (plan, mut tile_agents) = (&frontier.plans[plan_index], u64x8::splat(simd, 0));
            let (slot, has_start) = (plan.slots.get_center(), self.programs[plan.program as usize].has_start);
            let tile = TileStep::<S, true>::new(simd, step, plan, blocks, layout);
            let free = tile.find_free_cells();
            for (index, class) in automaton.classes.iter().enumerate() {
                if class.edges.is_empty() && !has_start {
                    continue;
                }
                let mut cells = tile.find_waits(planes, old_frame + index);
                for edge in class.edges.clone() {
                    // Each arm shifts by a constant direction.
                    macro_rules! match_exit {
                        ($($exit:ident)*) => {
                            match automaton.edges[edge].exit {
                                $(Direction::$exit => tile.find_entries(planes, first_edge + edge, Direction::$exit),)*
                            }
                        };
                    }
                    cells = cells | match_exit!(North East South West NorthEast SouthEast SouthWest NorthWest);
                }
                (cells & free).store(&mut planes[slot + new_frame + index]);
                tile_agents |= (cells & free).fold();
            }
            any_agent |= tile_agents;
            if plan_index >= frontier.entered_count {
                if tile_agents.simd_eq(0).any_false() {
                    mark_entered(&mut frontier.tiles, &mut frontier.plans, &mut frontier.entered_count, plan_index);
                }
                // The counter may stay 0, since it only has to count the ticks after an agent's entry.
                continue;
            }
            // The top bit of the counter is sticky, so it saturates.
            if let [low_bits @ .., top_bit] = &mut planes[slot..][layout.get_counter_planes()] {
                let mut carry = free;
                for bit in low_bits {
                    let value = TileVector::load(simd, bit) & free;
                    (value ^ carry).store(bit);
                    carry = carry & value;
                }
                (TileVector::load(simd, top_bit) & free | carry).store(top_bit);
            }
        }
        frontier.is_empty = any_agent.simd_eq(0).all_true();
    }
}

/// Moves the tile at `index` among the first `entered_count`.
#[cold]
fn mark_entered(tiles: &mut [Tile], plans: &mut [TilePlan], entered_count: &mut usize, index: usize) {
    tiles.swap(index, *entered_count);
    plans.swap(index, *entered_count);
    *entered_count += 1;
}

/// Evaluates `program` on the planes `own` of one tile, and stores the result in its edge planes.
#[inline(always)]
fn find_departures<S: Simd>(
    simd: S,
    program: &Program,
    layout: PlaneLayout,
    head: usize,
    own: &mut [TileWords],
    free_windows: &mut Vec<TileWords>,
) {
    if free_windows.len() < program.ages.len() {
        free_windows.resize(program.ages.len(), EMPTY_TILE);
    }
    if let [low_bits @ .., top_bit] = &own[layout.get_counter_planes()] {
        for (&age, window) in program.ages.iter().zip(free_windows.iter_mut()) {
            // Compares the counter with `age`, from the lowest set bit of `age` up.
            let mut is_enough = TileVector::splat(simd, if age >> low_bits.len() == 0 { u64::MAX } else { 0 });
            for (index, bit) in low_bits.iter().enumerate().skip(age.trailing_zeros() as usize) {
                let bit = TileVector::load(simd, bit);
                is_enough = if age >> index & 1 == 1 { is_enough & bit } else { is_enough | bit };
            }
            (is_enough | TileVector::load(simd, top_bit)).store(window);
        }
    }
    let mut first_term = 0;
    for (plane, &end) in layout.get_edge_planes().zip(&program.term_ends) {
        let mut leaving = TileVector::splat(simd, 0);
        for term in &program.terms[first_term..end] {
            let mut cells = TileVector::load(simd, &own[layout.get_frame(head, term.age) + term.class]);
            if let Some(index) = term.mask_index {
                cells = cells & TileVector::load(simd, &program.masks[index]);
            }
            leaving = leaving | cells;
            if let Some(index) = term.window_index {
                leaving = leaving & TileVector::load(simd, &free_windows[index]);
            }
        }
        leaving.store(&mut own[plane]);
        first_term = end;
    }
}

#[inline(always)]
fn advance_unit<S: Simd, const DIAGONAL: bool, const HAS_BLOCKS: bool>(
    simd: S,
    frontier: &mut TiledFrontier,
    step: &Step<'_>,
) {
    let (source, layout) = (frontier.head, frontier.planes);
    frontier.head ^= 1;
    let (planes, blocks) = (frontier.store.planes_mut(), frontier.obstacle_blocks.as_chunks().0);
    let mut any_agent = u64x8::splat(simd, 0);
    // One loop for both steps would need more registers than AVX2 has.
    let step = &{ *step };
    for index in 0..frontier.plans.len() {
        let tile = TileStep::<S, HAS_BLOCKS>::new(simd, step, &frontier.plans[index], blocks, layout);
        let mut cells = tile.find_waits(planes, source);
        tile.prefetch_block();
        macro_rules! add_moves {
            ($($exit:ident)*) => { cells = cells $(| tile.find_entries(planes, source, Direction::$exit))* };
        }
        add_moves!(North South East West);
        if DIAGONAL {
            add_moves!(NorthEast SouthEast SouthWest NorthWest);
        }
        cells.store(&mut planes[tile.plan.slots.get_center() + (source ^ 1)]);
        if index >= frontier.entered_count && cells.fold().simd_eq(0).any_false() {
            mark_entered(&mut frontier.tiles, &mut frontier.plans, &mut frontier.entered_count, index);
        }
    }
    for plan in &frontier.plans[..frontier.entered_count] {
        let target = &mut planes[plan.slots.get_center() + (source ^ 1)];
        let cells = TileVector::load(simd, target)
            & TileStep::<S, HAS_BLOCKS>::new(simd, step, plan, blocks, layout).find_free_cells();
        cells.store(target);
        any_agent |= cells.fold();
    }
    frontier.is_empty = any_agent.simd_eq(0).all_true();
}

/// The inputs of one tick that all tiles share.
#[derive(Clone, Copy)]
struct Step<'a> {
    tick: Tick,
    blizzards: Option<BlizzardMasks<'a>>,
    /// All ones if the agent may wait.
    wait_mask: u64,
}

/// The inputs of one tick on one tile.
struct TileStep<'a, S, const HAS_BLOCKS: bool> {
    simd: S,
    step: &'a Step<'a>,
    plan: &'a TilePlan,
    /// The obstacle block. It has no planes if it is empty, and may lack those of diagonal moves.
    block: &'a [TileWords],
    /// The plane of the first corner mask.
    first_corner: usize,
}

impl<'a, S: Simd, const HAS_BLOCKS: bool> TileStep<'a, S, HAS_BLOCKS> {
    #[inline(always)]
    fn new(
        simd: S,
        step: &'a Step<'a>,
        plan: &'a TilePlan,
        drawn_blocks: &'a [TileWords],
        layout: PlaneLayout,
    ) -> Self {
        let first_corner = plan.slots.get_center() + layout.get_corner_planes().start;
        Self {
            simd,
            step,
            plan,
            block: if HAS_BLOCKS { plan.block.get_planes(drawn_blocks) } else { &[] },
            first_corner,
        }
    }

    /// Removes from `cells` those that the block bars to a move toward `entry`, or that are occupied if it is `None`.
    #[inline(always)]
    fn remove_blocked(&self, cells: TileVector<S>, entry: Option<Direction>) -> TileVector<S> {
        let blocked = self.block.get(get_block_plane(entry, self.step.tick));
        cells & !TileVector::load(self.simd, blocked.unwrap_or(&EMPTY_TILE))
    }

    /// Prefetches the planes of the next tick. Those of a shared block are seldom in the cache.
    #[inline(always)]
    fn prefetch_block(&self) {
        if HAS_BLOCKS && matches!(self.plan.block, ObstacleBlock::Shared(_)) {
            let planes = &self.block[get_block_plane(None, self.step.tick + 1)..][..CARDINAL_PLANE_COUNT];
            planes.as_flattened().chunks(LINE_WORDS).for_each(|line| prefetch(line.as_ptr()));
        }
    }

    #[inline(always)]
    fn find_free_cells(&self) -> TileVector<S> {
        let free = self.remove_blocked(TileVector::load(self.simd, &self.plan.floor), None);
        match &self.step.blizzards {
            Some(blizzards) => free & !blizzards.load_tile(self.simd, self.plan.tile),
            None => free,
        }
    }

    /// Returns the cells of the plane `source` on which the agent may stay.
    #[inline(always)]
    fn find_waits(&self, planes: &[TileWords], source: usize) -> TileVector<S> {
        TileVector::load(self.simd, &planes[self.plan.slots.get_center() + source])
            & TileVector::splat(self.simd, self.step.wait_mask)
    }

    /// Returns the cells that a move toward `exit` from a cell of the plane `source` enters without an edge conflict.
    #[inline(always)]
    fn find_entries(&self, planes: &[TileWords], source: usize, exit: Direction) -> TileVector<S> {
        let mut cells = self.plan.slots.shift(self.simd, planes, source, exit);
        if exit.is_diagonal() {
            cells = cells & TileVector::load(self.simd, &planes[self.first_corner + exit as usize % 4]);
        }
        self.remove_blocked(cells, Some(exit))
    }
}
