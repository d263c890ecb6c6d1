//! The handles of everything that can be removed from a world.

use super::turn_restrictions::{Junction, TurnRestrictions};
use crate::model::obstacle::Handle;

#[derive(Clone, Debug, Default)]
#[cfg_attr(feature = "snapshot", derive(serde::Serialize, serde::Deserialize))]
pub(super) struct Handles {
    next_handle: usize,
    /// Parallel to the world's patrols.
    pub patrols: Vec<Handle>,
    /// Parallel to the world's gates.
    pub gates: Vec<Handle>,
    pub junctions: Vec<(Handle, Junction)>,
    /// The map's own turn restrictions, from before the first of `junctions` was added.
    pub base_restrictions: TurnRestrictions,
}

impl Handles {
    pub fn allocate(&mut self) -> Handle {
        self.next_handle += 1;
        Handle(self.next_handle - 1)
    }
}
