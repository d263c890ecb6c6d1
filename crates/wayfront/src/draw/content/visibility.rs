//! When a layer, marker, label or line is shown.

use serde::Serialize;

use crate::base::tick::Tick;

/// The checkbox of the replay page that hides an item.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
#[serde(rename_all = "lowercase")]
pub(crate) enum Group {
    /// Always visible.
    Map,
    /// Always visible: the agent and the robots.
    Agents,
    Hazards,
    Route,
    Reach,
    Extent,
}

/// The group of an item, and the ticks at which it exists.
#[derive(Clone, Copy, Debug, Serialize)]
pub(crate) struct Visibility {
    pub group: Group,
    pub from: Tick,
    /// Exclusive.
    pub until: Option<Tick>,
}

impl Visibility {
    pub const ALWAYS: Self = Self { group: Group::Map, from: 0, until: None };

    /// Returns the visibility of an annotation of the route that appears at tick `from`.
    pub fn on_route(from: Tick) -> Self {
        Self { group: Group::Route, from, until: None }
    }

    pub fn contains(self, tick: Tick) -> bool {
        self.from <= tick && self.until.is_none_or(|until| tick < until)
    }
}
