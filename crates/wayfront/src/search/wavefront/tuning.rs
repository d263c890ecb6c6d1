//! The thresholds of the wavefront, and of the choice between it and SIPP. None of them changes an arrival.

use crate::base::tick::Tick;

#[derive(Clone, Debug)]
pub(crate) struct WavefrontTuning {
    /// The most classes of a motion automaton.
    pub max_class_count: usize,
    /// The most planes of agents per tile: classes times the ticks of the longest move.
    pub max_plane_count: usize,
    /// The most keys and items. Each doubles the layers.
    pub max_pickup_count: usize,
    /// With slower moves and no blizzards, SIPP is faster for an agent that may wait, since its time ignores the ticks.
    pub max_move_ticks: Tick,

    /// On a wider map, the single-word kernel would seldom find its whole path inside its window.
    pub max_single_word_width: u32,
    /// The single-word kernel abandons a leg after this many ticks per column and row of the map.
    pub max_leg_ticks_factor: Tick,

    /// On fewer tiles, few are ever far enough behind the frontier to saturate.
    pub min_saturation_tiles: usize,
    /// Saturated legs are never retired, so each one costs time until the end.
    pub max_saturation_legs: usize,
    /// The lag of each saturation pass, per tick of the longest move.
    pub saturation_lags: [Tick; 3],
    /// A saturation pass is abandoned if it enters no new tile in this many ticks, per tick of the longest move.
    pub max_stalled_ticks: Tick,

    /// On fewer tiles, a sweep of the whole map is as fast as computing distances.
    pub min_distance_tiles: usize,
    /// The most legs for which distances are computed, and their memory.
    pub max_distance_legs: usize,
    pub max_distance_bytes: usize,
    /// With more cells than this per move of the trip, a probe without distances is tried first.
    pub max_distance_cells_per_move: u64,
    /// A probe's expansions per move of the trip. A probe that succeeds seldom needs more than 1.
    pub probe_expansions_per_move: f64,
    /// With more than one agent per this many cells, the delays are too long for distances to help.
    pub min_cells_per_agent: usize,
    /// The most expansions that a probe gets for the dwells of an agent that may not wait.
    pub max_dwell_probe_expansions: u64,

    /// On fewer tiles, the states within the cost bound cover most of them.
    pub min_bound_pruning_tiles: usize,
    /// The moves by which the first cost bound exceeds the lower bound on the arrival.
    pub bound_slack: Tick,
    /// With more ticks of dwell, skipping periods saves more than a cost bound.
    pub max_bounded_dwell: Tick,
    /// The least ticks between two tests for a repeating frontier.
    pub min_skip_ticks: Tick,

    /// The planes per tile and epoch that checkpoints take on average.
    pub checkpoint_planes_per_epoch: usize,
    /// A larger frontier has half as many checkpoints.
    pub max_dense_checkpoint_tiles: usize,
    /// Above this many bytes of history, alternate checkpoints are dropped.
    pub max_checkpoint_bytes: usize,
    /// A frontier of up to this many planes is cheaper to log at every tick than to recompute.
    pub max_logged_planes: usize,
    /// The same among traffic, whose obstacle blocks would be drawn again.
    pub max_logged_planes_among_traffic: usize,
    /// Above this many bytes of history, logging stops.
    pub max_log_bytes: usize,
}

impl WavefrontTuning {
    pub const DEFAULT: Self = Self {
        max_class_count: 256,
        max_plane_count: 2048,
        max_pickup_count: 12,
        max_move_ticks: 4,
        max_single_word_width: 4096,
        max_leg_ticks_factor: 4,
        min_saturation_tiles: 6,
        max_saturation_legs: 8,
        saturation_lags: [2, 48, 384],
        max_stalled_ticks: 512,
        min_distance_tiles: 5,
        max_distance_legs: 64,
        max_distance_bytes: 64 << 20,
        max_distance_cells_per_move: 2048,
        probe_expansions_per_move: 1.25,
        min_cells_per_agent: 40,
        max_dwell_probe_expansions: 1 << 22,
        min_bound_pruning_tiles: 5,
        bound_slack: 4,
        max_bounded_dwell: 1024,
        min_skip_ticks: 512,
        checkpoint_planes_per_epoch: 8,
        max_dense_checkpoint_tiles: 32,
        max_checkpoint_bytes: 64 << 20,
        max_logged_planes: 8,
        max_logged_planes_among_traffic: 64,
        max_log_bytes: 2 << 20,
    };

    /// Thresholds that small worlds cross.
    #[cfg(test)]
    pub const SMALL_WORLDS: Self = Self {
        min_saturation_tiles: 3,
        saturation_lags: [1, 4, 16],
        max_stalled_ticks: 64,
        min_distance_tiles: 0,
        max_distance_cells_per_move: 1,
        min_cells_per_agent: 1,
        min_bound_pruning_tiles: 0,
        bound_slack: 1,
        min_skip_ticks: 4,
        max_checkpoint_bytes: 16 << 10,
        max_logged_planes: 1,
        max_logged_planes_among_traffic: 4,
        max_log_bytes: 4 << 10,
        ..Self::DEFAULT
    };
}
