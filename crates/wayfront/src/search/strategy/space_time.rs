//! The choice between SIPP and the wavefront.
//!
//! Among few obstacles a direct route is often free, and SIPP with an exact heuristic finds it in time proportional to
//! its length. Among dense obstacles SIPP can be a hundred times slower than the wavefront. So a query goes through
//! these steps, until one of them answers:
//!
//! 1. On a large map, a SIPP probe: a search with a limit on its expansions.
//! 2. The static distances to each target, and a probe with them as its heuristic. Dense obstacles skip this step.
//! 3. The wavefront or, where obstacles are few and the agent may wait, SIPP.

use super::engines::Engines;
use crate::base::tick::Tick;
use crate::grid::layout::TILE_COLUMNS;
use crate::grid::rect::Rect;
use crate::model::features::{Features, features};
use crate::model::place::Place;
use crate::model::route::Route;
use crate::search::budget::SearchBudget;
use crate::search::failure::Failure;
use crate::search::period_skipping::QuietSpans;
use crate::search::query::Query;
use crate::search::sipp::SippOptions;
use crate::search::statistics::Engine;
use crate::search::wavefront::distances::LegDistances;
use crate::search::wavefront::motion::Motion;

/// Added to the moves of a trip when a probe's limit is computed, for the detours of a short one.
const EXTRA_PROBE_MOVES: u64 = 16;

impl Engines {
    pub(super) fn search_space_time(
        &mut self,
        query: Query<'_>,
        min_arrival: Tick,
        budget: &mut SearchBudget<'_>,
    ) -> Result<Route, Failure> {
        let Query { world, features, tuning, .. } = query;
        let motion = select_motion(query);
        let options = SippOptions {
            min_arrival,
            expansion_limit: Some(compute_first_probe_limit(query, motion.as_ref())),
            distances: None,
        };
        if let Some(result) = self.probe(query, motion.as_ref(), options, budget) {
            return result;
        }
        let is_dense = features.contains(Features::BLIZZARDS)
            || world.traffic().len() * tuning.wavefront.min_cells_per_agent > world.layout().cell_count();
        let needs_distances = world.layout().word_count() / TILE_COLUMNS >= tuning.wavefront.min_distance_tiles
            && !(motion.is_some() && is_dense);
        let mut buffers = std::mem::take(&mut self.trip_distances);
        let distances = needs_distances.then(|| buffers.compute(query)).flatten();
        let limit = distances
            .map_or(0, |distances| compute_second_probe_limit(query, motion.is_some(), distances, min_arrival));
        let options = SippOptions { min_arrival, expansion_limit: Some(limit), distances };
        let result = self.probe(query, motion.as_ref(), options, budget).unwrap_or_else(|| match &motion {
            Some(motion) => self.run_engine(Engine::Wavefront, budget, |engines, budget| {
                engines.wavefront.get_or_insert_default().solve(query, motion, distances, min_arrival, budget)
            }),
            None => self.run_sipp(Engine::Sipp, query, SippOptions { distances, ..SippOptions::default() }, budget),
        });
        self.trip_distances = buffers;
        result
    }

    /// Runs SIPP with an expansion limit. Returns `None` if that is 0 or is reached, or if the wavefront is forced.
    fn probe(
        &mut self,
        query: Query<'_>,
        motion: Option<&Motion<'_>>,
        options: SippOptions<'_>,
        budget: &mut SearchBudget<'_>,
    ) -> Option<Result<Route, Failure>> {
        let is_skipped = motion.is_some() && query.tuning.forced_engine == Some(Engine::Wavefront);
        let limit = options.expansion_limit.filter(|&limit| limit > 0 && !is_skipped)?;
        let result = self.run_sipp(Engine::SippProbe, query, options, budget);
        (budget.expanded_states < limit).then_some(result)
    }

    fn run_sipp(
        &mut self,
        engine: Engine,
        query: Query<'_>,
        options: SippOptions<'_>,
        budget: &mut SearchBudget<'_>,
    ) -> Result<Route, Failure> {
        self.run_engine(engine, budget, |engines, budget| {
            engines.sipp.get_or_insert_default().solve(query.create_rules(), options, budget)
        })
    }
}

/// Returns the motion of `query` if the wavefront is to solve it.
fn select_motion(query: Query<'_>) -> Option<Motion<'_>> {
    match query.tuning.forced_engine {
        Some(Engine::Sipp) => None,
        Some(Engine::Wavefront) => Motion::new(query),
        // SIPP's tour bound skips most inventories, which repays its slower expansions except among dense blizzards.
        _ if query.features.intersects(features!(KEYS | ITEMS)) && !has_dense_blizzards(query) => None,
        // Under these rules SIPP has many nodes per cell.
        _ if query.features.intersects(features!(BLIZZARDS | NO_WAIT)) => Motion::new(query),
        _ if query.features.contains(Features::TRAFFIC) && !has_long_quiet_spans(query) => {
            Motion::new(query).filter(|motion| motion.max_move_ticks <= query.tuning.wavefront.max_move_ticks)
        }
        _ => None,
    }
}

pub(super) fn has_dense_blizzards(Query { world, tuning, .. }: Query<'_>) -> bool {
    let max_sparse_count = world.layout().cell_count() / tuning.min_cells_per_blizzard;
    world.blizzards().is_some_and(|blizzards| blizzards.count_exceeds(max_sparse_count))
}

/// Returns whether a late gate event leaves so many whole periods to skip that SIPP is faster than the wavefront.
fn has_long_quiet_spans(Query { world, trip, features, tuning, .. }: Query<'_>) -> bool {
    features.contains(Features::GATES)
        && QuietSpans::new(world, trip, world.periodicity()).total_length() >= tuning.min_skipped_ticks
}

/// Returns the expansion limit of the probe without distances: about half the time of the step after it.
fn compute_first_probe_limit(
    query @ Query { world, trip, features, tuning, .. }: Query<'_>,
    motion: Option<&Motion<'_>>,
) -> u64 {
    let add_leg = |(moves, source): (u64, Rect), target: Rect| (moves + source.distance(target), target);
    let (moves, _) = trip
        .targets()
        .map(Place::bounding_box)
        .fold((EXTRA_PROBE_MOVES, Rect::from_cell(trip.starts[0].cell)), add_leg);
    let (layout, cell_count) = (world.layout(), world.layout().cell_count());
    // The wavefront simulates each tick of the dwells of an agent that may not wait.
    let dwell: Tick = trip.stops.iter().filter(|_| features.contains(Features::NO_WAIT)).map(|stop| stop.dwell).sum();
    let limit = match world.blizzards().filter(|_| motion.is_some()) {
        Some(_) if layout.word_count() < tuning.small_map_words || has_dense_blizzards(query) => 0,
        // With saturation, a tick sweeps the perimeter of the frontier.
        Some(_) => moves * (96 + layout.word_count().isqrt() as u64) / 48,
        None if (cell_count as u64).min(2 * moves * moves) > tuning.wavefront.max_distance_cells_per_move * moves => {
            (tuning.wavefront.probe_expansions_per_move * moves as f64) as u64
        }
        None => 0,
    };
    limit + dwell.saturating_sub(tuning.wavefront.max_bounded_dwell).min(tuning.wavefront.max_dwell_probe_expansions)
}

/// Returns the expansion limit of the probe with `distances`.
fn compute_second_probe_limit(
    Query { world, trip, tuning, .. }: Query<'_>,
    has_wavefront: bool,
    distances: &[LegDistances],
    min_arrival: Tick,
) -> u64 {
    let moves: u64 = distances.iter().map(|leg| leg.source_distance).sum();
    // If the goal is free only after it could be reached, both other searches expand every state until then.
    let idle_ticks = min_arrival.saturating_sub(trip.depart + moves);
    let max_limit = 2 * world.layout().cell_count() as u64;
    match has_wavefront {
        true => {
            let tick_count = EXTRA_PROBE_MOVES + moves + idle_ticks.saturating_mul(4).min(max_limit);
            (tuning.wavefront.probe_expansions_per_move * tick_count as f64) as u64
        }
        false => max_limit * u64::from(idle_ticks > 0),
    }
}
