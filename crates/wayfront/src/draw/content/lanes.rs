//! Lateral offsets that separate the passes of a route along one corridor.
//!
//! Each straight run of the route that shares an edge with another takes the first lane, counted from its own right,
//! that is free on all its edges: greedy interval coloring, in time linear in the route's length.

use rustc_hash::FxHashMap;

use crate::draw::graphics::symbol::Symbol;
use crate::grid::cell::Cell;
use crate::input::Kind;
use crate::model::route::Step;

/// More lanes would not be distinguishable within one cell.
const MAX_LANE_COUNT: usize = 4;

/// The geometry of a route's line, in cells.
pub(crate) struct Lanes {
    /// The offset of each move to the right of the cell centers.
    pub offsets: Vec<f32>,
    pub corner_radius: f32,
    pub line_width: f32,
}

#[derive(Default)]
struct EdgeUsage {
    pass_count: usize,
    /// A bit per lane, counted from the right when moving from the lesser cell to the greater.
    used_lanes: u8,
}

impl Lanes {
    pub fn assign(steps: &[Step], kind: &Kind) -> Self {
        let moves: Vec<[Cell; 2]> = steps.windows(2).map(|pair| [pair[0].cell, pair[1].cell]).collect();
        if matches!(kind, Kind::Roads(_)) {
            let corner_radius = Symbol::STREET_HALF_WIDTH + 0.04;
            return Self { offsets: vec![0.125; moves.len()], corner_radius, line_width: 0.05 };
        }
        let to_edge = |&[from, to]: &[Cell; 2]| (from.min(to), from.max(to));
        let mut usage: FxHashMap<(Cell, Cell), EdgeUsage> = FxHashMap::default();
        moves.iter().for_each(|cells| usage.entry(to_edge(cells)).or_default().pass_count += 1);
        let lane_count = usage.values().map(|edge| edge.pass_count).max().unwrap_or(0).clamp(2, MAX_LANE_COUNT);
        let spacing = (0.6 / (lane_count - 1) as f32).min(0.36);

        let mut offsets = Vec::with_capacity(moves.len());
        for run in moves.chunk_by(|one, next| one[0].direction_to(one[1]) == next[0].direction_to(next[1])) {
            let edges = || run.iter().map(|cells| &usage[&to_edge(cells)]);
            let used_lanes = edges().fold(0, |lanes, edge| lanes | edge.used_lanes);
            let to_bit = |lane: usize| 1 << if run[0][0] < run[0][1] { lane } else { lane_count - 1 - lane };
            let lane = (0..lane_count).find(|&lane| used_lanes & to_bit(lane) == 0).unwrap_or(0);
            let is_shared = edges().any(|edge| edge.pass_count > 1);
            let offset = if is_shared { ((lane_count - 1) as f32 / 2.0 - lane as f32) * spacing } else { 0.0 };
            offsets.resize(offsets.len() + run.len(), offset);
            run.iter().for_each(|cells| usage.entry(to_edge(cells)).or_default().used_lanes |= to_bit(lane));
        }
        Self { offsets, corner_radius: 0.4, line_width: (0.6 * spacing).min(0.16) }
    }
}
