//! A distance field in the units that a picture shows.

use crate::base::tick::Tick;
use crate::grid::cell::Cell;
use crate::model::agent::Agent;
use crate::search::distance_field::DistanceField;

#[derive(Clone, Copy, Debug)]
pub(crate) struct HeatMap<'a> {
    field: &'a DistanceField,
    /// An octile field is shown as lengths, and any other as ticks.
    pub is_length: bool,
    pub max_distance: f64,
}

impl<'a> HeatMap<'a> {
    pub fn new(field: &'a DistanceField, agent: Agent) -> Self {
        let heat_map = Self { field, is_length: agent.is_octile(), max_distance: 0.0 };
        Self { max_distance: heat_map.to_distance(field.costs().flatten().max().unwrap_or(0)), ..heat_map }
    }

    pub fn get_distance(self, cell: Cell) -> Option<f64> {
        self.field.cost(cell).map(|ticks| self.to_distance(ticks))
    }

    /// Returns the smallest whole width of `band_count` equal bands, from 0, that hold every distance.
    pub fn compute_band_width(self, band_count: usize) -> f64 {
        (self.max_distance / band_count as f64).floor() + 1.0
    }

    fn to_distance(self, ticks: Tick) -> f64 {
        ticks as f64 / if self.is_length { Agent::OCTILE_TICKS.0 as f64 } else { 1.0 }
    }
}
