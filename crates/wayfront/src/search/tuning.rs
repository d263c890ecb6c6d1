//! Every threshold that selects an engine or a pruning rule. None of them changes an arrival.

use super::statistics::Engine;
use super::wavefront::tuning::WavefrontTuning;
use crate::base::tick::Tick;

#[derive(Clone, Debug)]
pub(crate) struct Tuning {
    /// The engine to use whenever it supports the query. [`Statistics`](crate::Statistics) tell whether it did.
    pub forced_engine: Option<Engine>,
    /// The vector instructions to use instead of the widest available.
    pub simd_level: Option<fearless_simd::Level>,
    /// On a map of fewer words, a wavefront over all of it is as fast as a SIPP probe.
    pub small_map_words: usize,
    /// With more than one blizzard per this many cells, a probe rarely finds a free route.
    pub min_cells_per_blizzard: usize,
    /// The work, plus 8 per cell, after which a dynamic search is interrupted to try its relaxations.
    pub work_before_relaxations: u64,
    /// Whether a proof is followed by a search for the obstacles that cause it.
    pub names_blockers: bool,
    /// Whether a proof or the horizon among dynamic obstacles is followed by a static search, for a simpler proof.
    pub proves_static_failures: bool,
    /// Before a wait of this many ticks for a one-off event, only SIPP is used, because it skips whole periods.
    pub min_skipped_ticks: Tick,
    /// If this share of the floor costs more than 1, Dijkstra's algorithm outperforms A*, whose heuristic assumes a cost of 1.
    pub min_costly_percent: usize,
    /// It does not for a target so near that clearing its one byte per cell takes longer than the search.
    pub max_cells_per_squared_distance: usize,
    /// A batch builds landmarks for weighted terrain if its searches would otherwise flood the map this many times.
    pub floods_per_cost_index: usize,
    /// If the floor has shorter straight runs, as in a maze, jumps are too short to help an agent whose turns take time.
    pub min_turning_run_length: f64,
    /// Whether the static engines use their indexes in a world that is not prepared. A batch sets this.
    pub uses_index: bool,
    /// The cells of the jump point index that are built in the time that it saves per move of a trip's distance.
    pub index_cells_per_move: usize,
    /// With more than one moving obstacle per this many cells, the route of the static map is seldom safe.
    pub min_cells_per_sparse_agent: usize,
    /// With more than one per this many cells, it can seldom be repaired.
    pub min_cells_per_repair_agent: usize,
    /// A repair's expansions per move of the route.
    pub repair_expansions_per_move: u64,
    /// With more than one costly cell per this many cells, a route that ignores the costs is seldom legal.
    pub min_cells_per_sparse_cost: usize,
    /// The most items for which a route that ignores the locks is tried first.
    pub max_unlocked_items: usize,
    /// With more starts, items and goals, one flood from each is faster than a jump point search for each pair.
    pub max_paired_nodes: usize,
    pub wavefront: WavefrontTuning,
}

impl Default for Tuning {
    fn default() -> Self {
        Self {
            forced_engine: None,
            simd_level: None,
            small_map_words: 320,
            min_cells_per_blizzard: 64,
            work_before_relaxations: 1 << 22,
            names_blockers: true,
            proves_static_failures: true,
            min_skipped_ticks: 1 << 16,

            min_costly_percent: 75,
            max_cells_per_squared_distance: 256,
            floods_per_cost_index: 24,
            min_turning_run_length: 4.0,
            uses_index: false,
            index_cells_per_move: 5,
            min_cells_per_sparse_agent: 4096,
            min_cells_per_repair_agent: 96,
            repair_expansions_per_move: 3,
            min_cells_per_sparse_cost: 256,
            max_unlocked_items: 4,
            max_paired_nodes: 10,
            wavefront: WavefrontTuning::DEFAULT,
        }
    }
}

#[cfg(test)]
impl Tuning {
    /// Returns thresholds that small worlds cross, so that the oracle covers every code path.
    pub fn for_small_worlds() -> Self {
        Self {
            small_map_words: 0,
            min_turning_run_length: 0.0,
            wavefront: WavefrontTuning::SMALL_WORLDS,
            ..Self::default()
        }
    }
}
