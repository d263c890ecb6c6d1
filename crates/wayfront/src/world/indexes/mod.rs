//! Search indexes that are derived from the terrain and built on first use.

pub(crate) mod cost_landmarks;
pub(crate) mod jumps;

use std::sync::{Arc, Mutex, OnceLock};

use jumps::JumpData;

use super::indexes::cost_landmarks::CostLandmarks;
use super::terrain::Terrain;
use crate::grid::direction::Diagonal;
use crate::grid::neighbors::NeighborMasks;

#[derive(Clone, Debug, Default)]
pub(super) struct Indexes {
    /// By diagonal mode.
    neighbor_masks: [OnceLock<NeighborMasks>; 4],
    pub cost_landmarks: Arc<Mutex<Vec<Arc<CostLandmarks>>>>,
    /// Shared between clones, which then build each jump point graph once.
    pub jump_data: OnceLock<Arc<JumpData>>,
    /// Set if every query is to use the jump point graph. That a batch has built one changes no later route.
    pub is_prepared: OnceLock<()>,
}

impl Indexes {
    /// Drops every index, after a change of the terrain.
    pub fn clear(&mut self) {
        *self = Self::default();
    }

    pub fn neighbor_masks(&self, terrain: &Terrain, diagonal: Diagonal) -> &NeighborMasks {
        self.neighbor_masks[diagonal as usize]
            .get_or_init(|| NeighborMasks::new(&terrain.land, terrain.water.as_ref(), diagonal))
    }

    /// Drops the indexes that depend on the gates, patrols and turn restrictions.
    pub fn clear_jump_data(&mut self) {
        (self.jump_data, self.is_prepared) = Default::default();
    }
}
