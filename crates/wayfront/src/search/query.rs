//! The input of an engine.

use super::tuning::Tuning;
use crate::model::features::Features;
use crate::model::trip::Trip;
use crate::rules::transition::Rules;
use crate::world::World;

/// A validated trip in its world, with the planner's thresholds.
#[derive(Clone, Copy)]
pub(crate) struct Query<'a> {
    pub world: &'a World,
    pub trip: &'a Trip,
    /// The rules to obey: those of the trip in the world, or fewer for a relaxation.
    pub features: Features,
    pub tuning: &'a Tuning,
    /// If `false`, an engine may return a route that has only its legs.
    pub needs_steps: bool,
}

impl<'a> Query<'a> {
    pub fn create_rules(self) -> Rules<'a> {
        Rules::with_features(self.world, self.trip, self.features)
    }
}
