//! Identifiers of dynamic obstacles.

use std::fmt;

/// A traffic agent. Agents are numbered from 0 in the order of their reservation, and no id is reused.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord)]
#[cfg_attr(feature = "snapshot", derive(serde::Serialize, serde::Deserialize))]
pub struct AgentId(pub usize);

/// Identifies a patrol, gate or turn restriction of a world, for [`World::remove`](crate::World::remove). No handle is
/// reused, and it is valid in a clone of its world.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord)]
#[cfg_attr(feature = "snapshot", derive(serde::Serialize, serde::Deserialize))]
pub struct Handle(pub usize);

/// Identifies a dynamic obstacle (hazard). `Display` gives its name in messages.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
#[allow(missing_docs, reason = "each variant's text names its fields")]
pub enum Obstacle {
    /// A blizzard.
    Blizzard,
    /// The patrol with this `index` in the order of adding, and its `name` if it has one.
    Patrol { index: usize, name: Option<String> },
    /// The field of view of the patrol with this `index` and `name`.
    Sight { index: usize, name: Option<String> },
    /// The gate with this `index` in the order of adding, and its `name` if it has one.
    Gate { index: usize, name: Option<String> },
    /// A traffic agent.
    Traffic(AgentId),
}

impl fmt::Display for Obstacle {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Blizzard => write!(f, "a blizzard"),
            Self::Patrol { name: Some(name), .. } => write!(f, "patrol {name:?}"),
            Self::Patrol { index, .. } => write!(f, "patrol {}", index + 1),
            Self::Sight { index, name } => {
                write!(f, "the sight of {}", Self::Patrol { index: *index, name: name.clone() })
            }
            Self::Gate { name: Some(name), .. } => write!(f, "gate {name:?}"),
            Self::Gate { index, .. } => write!(f, "gate {}", index + 1),
            Self::Traffic(agent) => write!(f, "traffic agent {}", agent.0),
        }
    }
}
