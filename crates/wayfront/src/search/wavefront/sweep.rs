//! Advances the frontiers of a subproblem's layers in lockstep, until one reaches the last target or none can.

use super::fixed_point::FixedPointDetector;
use super::kernel::Kernel;
use super::layer::{Entry, Layer, LayerRecord, LiveLayer, PruningMode};
use super::period_skipping::PeriodSkipper;
use super::subproblem::{Subproblem, TimedState};
use crate::base::tick::{NEVER, Tick};
use crate::grid::cell::Cell;
use crate::grid::layout::TILE_COLUMNS;
use crate::grid::tile::EPOCH_TICKS;
use crate::model::features::Features;
use crate::model::outcome::{Cause, Limit};
use crate::search::budget::{Progress, SearchBudget};
use crate::search::failure::Failure;
use crate::world::occupancy::schedule::Periodicity;

/// The work, in one tick, of testing a tile of a target and of handling an agent on it.
const TARGET_TILE_WORK: usize = 4;
const TARGET_HIT_WORK: usize = 30;
const EPOCHS_PER_PROGRESS_TEST: Tick = 4;

/// The buffers that are reused between sweeps.
#[derive(Default)]
pub(super) struct SweepBuffers {
    /// The started layers that are not retired, in order.
    live_layers: Vec<LiveLayer>,
    spare_layers: Vec<LiveLayer>,
    hits: Vec<(Cell, usize)>,
    /// One for each layer that has been started, and spare ones after them.
    pub records: Vec<LayerRecord>,
}

impl SweepBuffers {
    /// Drops the references to the world's obstacle blocks, which a change of the traffic would otherwise copy.
    pub fn release_obstacle_blocks(&mut self) {
        self.live_layers.iter_mut().chain(&mut self.spare_layers).for_each(|layer| layer.frontier.plans.clear());
    }
}

pub(super) struct Sweep<'a> {
    subproblem: &'a Subproblem<'a>,
    mode: PruningMode<'a>,
    buffers: &'a mut SweepBuffers,
    kernel: &'a mut Kernel,
    tick: Tick,
    /// The least ticks between two checkpoints.
    checkpoint_interval: Tick,
    /// The most planes per tick that are logged.
    max_logged_planes: usize,
    /// Until this tick an agent that may not wait survives outside the frontiers: it is dwelling, turning or moving.
    extinction_tick: Tick,
    dwell_count: usize,
    record_count: usize,
}

impl<'a> Sweep<'a> {
    pub fn new(
        subproblem: &'a Subproblem<'a>,
        mode: PruningMode<'a>,
        buffers: &'a mut SweepBuffers,
        kernel: &'a mut Kernel,
    ) -> Self {
        let &Subproblem { world, tuning, motion, depart, .. } = subproblem;
        buffers.spare_layers.extend(buffers.live_layers.drain(..).rev());
        let epochs_per_checkpoint =
            (motion.planes.age_count * motion.planes.class_count).div_ceil(tuning.checkpoint_planes_per_epoch);
        let checkpoint_interval = EPOCH_TICKS * epochs_per_checkpoint as Tick;
        let max_logged_planes =
            if world.has_traffic() { tuning.max_logged_planes_among_traffic } else { tuning.max_logged_planes };
        let mut sweep = Self {
            subproblem,
            mode,
            buffers,
            kernel,
            tick: depart,
            checkpoint_interval,
            max_logged_planes,
            extinction_tick: 0,
            dwell_count: 0,
            record_count: 0,
        };
        sweep.find_or_start_layer(Layer { leg: subproblem.first_leg, inventory: 0 });
        let starts = subproblem.list_starts().filter(|start| world.is_free(start.cell, depart));
        sweep.buffers.live_layers[0].pending_entries.extend(starts.map(|state| Entry { state, source: None }));
        sweep
    }

    /// Returns the first state that ends the subproblem, after the index of its record, or `None` if a sweep that is
    /// not exact finds none.
    pub fn run(mut self, budget: &mut SearchBudget<'_>) -> Result<Option<(usize, TimedState)>, Failure> {
        let (subproblem, is_exact) = (self.subproblem, matches!(self.mode, PruningMode::Exact));
        let periodicity =
            if is_exact { subproblem.world.periodicity() } else { Periodicity { preperiod: NEVER, period: NEVER } };
        let mut detector = FixedPointDetector::new(subproblem, periodicity, self.tick);
        let mut skipper = PeriodSkipper::new(subproblem, periodicity.period);
        let deadline = if let PruningMode::Bound(pruning) = self.mode { pruning.deadline } else { NEVER };
        while self.tick <= deadline {
            budget.check_horizon(self.tick)?;
            if let Some(end) = self.visit_targets() {
                self.charge_work(budget)
                    .or_else(|limit| if limit == Limit::Cancelled { Err(limit) } else { Ok(()) })?;
                return Ok(Some(end));
            }
            if self.is_extinct() {
                return if is_exact { Err(self.build_proof(Cause::NoSafeCell { tick: self.tick })) } else { Ok(None) };
            }
            if self.tick == detector.next_sample_tick
                && detector.sample_frontiers(subproblem, &mut self.buffers.live_layers)
            {
                let Periodicity { preperiod, period } = periodicity;
                return Err(self.build_proof(Cause::FixedPoint { preperiod, period }));
            }
            let has_skipped =
                is_exact && self.tick == skipper.next_check_tick && self.skip_periods(&mut skipper, budget.horizon);
            if has_skipped {
                detector = FixedPointDetector::new(subproblem, periodicity, self.tick + 1);
            }
            let ends_epoch = (self.tick + 1).is_multiple_of(EPOCH_TICKS);
            self.prepare_tick(ends_epoch, has_skipped);
            if ends_epoch && !self.finish_epoch(budget)? {
                break;
            }
            self.tick += 1;
            for layer in &mut self.buffers.live_layers {
                self.kernel.advance(subproblem, &mut layer.frontier, self.tick);
                budget.expanded_states +=
                    (layer.frontier.tiles.len() * TILE_COLUMNS * layer.frontier.planes.class_count) as u64;
            }
        }
        Ok(None)
    }

    /// Returns the index of `layer` among the live layers. It is started if it is not among them.
    fn find_or_start_layer(&mut self, layer: Layer) -> usize {
        let SweepBuffers { live_layers, spare_layers, records, .. } = &mut *self.buffers;
        live_layers.binary_search_by_key(&layer, |live_layer| live_layer.layer).unwrap_or_else(|index| {
            let mut live_layer = spare_layers.pop().unwrap_or_default();
            live_layer.reset(self.subproblem, self.mode, layer, self.tick);
            live_layer.record_index = self.record_count;
            live_layers.insert(index, live_layer);
            records.resize_with(records.len().max(self.record_count + 1), LayerRecord::default);
            let record = &mut records[self.record_count];
            record.history.clear();
            record.entries.clear();
            (record.layer, record.last_checkpoint_tick) = (layer, self.tick);
            self.record_count += 1;
            index
        })
    }

    /// Passes an agent of the live layer `source_index` to `layer`, in `state`.
    fn seed_layer(&mut self, source_index: usize, layer: Layer, state: TimedState) {
        let (index, source) = (self.find_or_start_layer(layer), &self.buffers.live_layers[source_index]);
        let (entry, is_pickup) = (Entry { state, source: Some(source.record_index) }, source.layer.leg == layer.leg);
        let pending_entries = &mut self.buffers.live_layers[index].pending_entries;
        // A pickup is at the current tick. It precedes a stop of that tick, since its agent has served the stop earlier.
        if is_pickup { pending_entries.push_front(entry) } else { pending_entries.push_back(entry) }
    }

    fn get_last_leg(&self) -> usize {
        self.buffers.live_layers[self.buffers.live_layers.len() - 1].layer.leg
    }

    fn get_records(&mut self) -> &mut [LayerRecord] {
        &mut self.buffers.records[..self.record_count]
    }

    /// Passes the agents on each stop, key and item to their next layer. Returns the record index and the state that
    /// end the subproblem, if there is one.
    #[inline]
    fn visit_targets(&mut self) -> Option<(usize, TimedState)> {
        let (subproblem, tick, mut index) = (self.subproblem, self.tick, 0);
        while let Some(live_layer) = self.buffers.live_layers.get_mut(index) {
            let (Layer { leg, inventory }, record_index) = (live_layer.layer, live_layer.record_index);
            let entries = &mut self.buffers.records[record_index].entries;
            live_layer.insert_pending_entries(subproblem, self.mode, tick, entries);
            self.buffers.hits.clear();
            live_layer.target.find_hits(&live_layer.frontier, &mut self.buffers.hits);
            self.kernel.work +=
                (live_layer.target.count_tiles() * TARGET_TILE_WORK + self.buffers.hits.len() * TARGET_HIT_WORK) as u64;
            for hit_index in 0..self.buffers.hits.len() {
                let (cell, class) = self.buffers.hits[hit_index];
                let state = TimedState { tick, cell, class };
                if let Some(pickups) = &subproblem.motion.pickups
                    && let new_bits @ 1.. = pickups.task.granted_at(cell) & !inventory
                {
                    // The agent also stays in this layer, where it is dominated and so changes no arrival.
                    self.seed_layer(index, Layer { leg, inventory: inventory | new_bits }, state);
                } else if !subproblem.can_end_leg(leg, class, cell) {
                    continue;
                } else if leg < subproblem.last_leg {
                    self.seed_next_leg(index, cell, class);
                } else if !subproblem.features.contains(Features::STAY) || subproblem.world.find_free_tick(cell) <= tick
                {
                    return Some((record_index, state));
                }
            }
            index += 1;
        }
        None
    }

    /// Lets an agent of the live layer `index` begin its dwell on the stop `cell`, if it can finish it.
    fn seed_next_leg(&mut self, index: usize, cell: Cell, class: usize) {
        let (&Subproblem { world, trip, .. }, live_layer) = (self.subproblem, &mut self.buffers.live_layers[index]);
        let Layer { leg, inventory } = live_layer.layer;
        let end_tick = self.tick + trip.dwell(leg);
        if end_tick > self.tick {
            // An agent that may wait is dominated by one that began earlier in the same safe interval.
            if live_layer.dwell_intervals.get(&(cell, class)).is_some_and(|&safe_until| self.tick < safe_until) {
                return;
            }
            let safe_until = world.find_next_interval(cell, self.tick).first;
            if trip.agent.wait {
                live_layer.dwell_intervals.insert((cell, class), safe_until);
            }
            self.extinction_tick = self.extinction_tick.max(safe_until.min(end_tick));
            if safe_until <= end_tick {
                return;
            }
            self.dwell_count += 1;
        }
        self.seed_layer(index, Layer { leg: leg + 1, inventory }, TimedState { tick: end_tick, cell, class });
    }

    #[inline]
    fn is_extinct(&mut self) -> bool {
        let layers = &self.buffers.live_layers;
        if self.tick < self.extinction_tick
            || !layers.iter().all(|layer| layer.frontier.is_empty && layer.pending_entries.is_empty())
        {
            return false;
        }
        if !self.subproblem.trip.agent.wait {
            self.extinction_tick =
                layers.iter().map(|layer| layer.find_extinction_tick(self.subproblem, self.tick)).max().unwrap_or(0);
        }
        self.extinction_tick <= self.tick
    }

    /// Advances `tick` by whole periods if the frontiers repeat, and returns whether it did.
    fn skip_periods(&mut self, skipper: &mut PeriodSkipper, horizon: Tick) -> bool {
        let entry_count =
            self.dwell_count + self.get_records().iter().map(|record| record.entries.len()).sum::<usize>();
        let Some((period, last_tick)) =
            skipper.find_skip(self.subproblem, &self.buffers.live_layers, entry_count, horizon)
        else {
            return false;
        };
        for live_layer in &mut self.buffers.live_layers {
            let history = &mut self.buffers.records[live_layer.record_index].history;
            history.push_checkpoint(self.tick, &live_layer.frontier, &live_layer.frontier.tiles);
            history.set_recurrence(period, last_tick);
            live_layer.clear_samples(self.subproblem);
        }
        self.tick = last_tick;
        true
    }

    /// Selects and plans the tiles of the next tick where necessary, and stores the frontiers for path reconstruction.
    #[inline]
    fn prepare_tick(&mut self, ends_epoch: bool, has_skipped: bool) {
        let (subproblem, tick) = (self.subproblem, self.tick);
        for live_layer in &mut self.buffers.live_layers {
            if ends_epoch || has_skipped || live_layer.frontier.is_stale {
                live_layer.select_tiles(subproblem, self.mode, tick);
                self.kernel.plan_epoch(subproblem, &mut live_layer.frontier, tick + 1);
            }
            let (frontier, record) = (&live_layer.frontier, &mut self.buffers.records[live_layer.record_index]);
            // The time to recompute a gap does not depend on the size of the frontier, but that of a checkpoint does.
            let interval = self.checkpoint_interval
                * if frontier.tiles.len() > subproblem.tuning.max_dense_checkpoint_tiles { 2 } else { 1 };
            if ends_epoch && tick >= record.last_checkpoint_tick + interval {
                record.history.push_checkpoint(tick, frontier, frontier.get_occupied_tiles());
                record.last_checkpoint_tick = tick;
            } else if frontier.tiles.len() * frontier.planes.class_count <= self.max_logged_planes {
                record.history.push_log_entry(tick, frontier);
            }
        }
    }

    /// Limits the memory, retires layers and charges the work. Returns `false` if a saturation pass has stalled.
    fn finish_epoch(&mut self, budget: &mut SearchBudget<'_>) -> Result<bool, Limit> {
        let &Subproblem { tuning, motion, depart, .. } = self.subproblem;
        let history_bytes: usize = self.get_records().iter().map(|record| record.history.count_bytes()).sum();
        if history_bytes > tuning.max_log_bytes {
            self.max_logged_planes = 0;
        }
        if history_bytes > tuning.max_checkpoint_bytes {
            self.get_records().iter_mut().for_each(|record| record.history.drop_alternate_checkpoints());
            self.checkpoint_interval = (2 * self.checkpoint_interval).min(self.tick - depart + EPOCH_TICKS);
        }
        let SweepBuffers { live_layers, spare_layers, .. } = &mut *self.buffers;
        if let PruningMode::Saturation { .. } = self.mode {
            let last_progress_tick =
                live_layers.iter().map(|layer| layer.saturation.last_progress_tick).max().unwrap_or(0);
            if self.tick - last_progress_tick > tuning.max_stalled_ticks * motion.planes.age_count as Tick {
                return Ok(false);
            }
        } else {
            let mut index = 0;
            while index < live_layers.len() {
                match can_retire(live_layers, index) {
                    true => spare_layers.push(live_layers.remove(index)),
                    false => index += 1,
                }
            }
        }
        // A sweep that is not exact has its own limit.
        let merge_frontier = |has_grown, layer: &mut LiveLayer| {
            layer.frontier.merge_into(&mut layer.seen, motion.planes.class_count) | has_grown
        };
        let tests_progress = ((self.tick - depart) / EPOCH_TICKS + 1).is_multiple_of(EPOCHS_PER_PROGRESS_TEST);
        if !matches!(self.mode, PruningMode::Exact)
            || tests_progress && live_layers.iter_mut().fold(false, merge_frontier)
        {
            budget.record_progress();
        }
        self.charge_work(budget).map(|()| true)
    }

    fn charge_work(&mut self, budget: &mut SearchBudget<'_>) -> Result<(), Limit> {
        let (Subproblem { world, trip, .. }, leg) = (self.subproblem, self.get_last_leg());
        let record_bytes: usize = self
            .get_records()
            .iter()
            .map(|record| record.history.count_bytes() + size_of_val(&record.entries[..]))
            .sum();
        let layers = &self.buffers.live_layers;
        let work = std::mem::take(&mut self.kernel.work);
        let leading_tiles = layers[layers.len() - 1].frontier.tiles.iter();
        let distance = leading_tiles.map(|tile| tile.bounding_box().distance(trip.target(leg).bounding_box())).min();
        let progress =
            Progress { tick: self.tick, leg, distance: distance.unwrap_or(u64::from(world.width() + world.height())) };
        budget.charge_work(work, record_bytes + layers.iter().map(LiveLayer::count_bytes).sum::<usize>(), progress)
    }

    fn build_proof(&self, cause: Cause) -> Failure {
        Failure::Proved { leg: self.get_last_leg(), cause }
    }
}

/// Returns whether no layer can seed `layers[index]` again, and one that dominates it has all its states.
fn can_retire(layers: &[LiveLayer], index: usize) -> bool {
    let LiveLayer { layer, frontier, pending_entries, .. } = &layers[index];
    pending_entries.is_empty()
        && !layers[..index].iter().any(|other| layer.dominates(other.layer))
        && (layers[index + 1..].iter().find(|other| other.layer.dominates(*layer)))
            .is_some_and(|other| frontier.is_subset_of(&other.frontier))
}
