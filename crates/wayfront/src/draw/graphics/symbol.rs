//! The symbols that a cell can show. They differ in shape as well as in color.

use super::color::Color;
use crate::base::number_format::format_thousands;
use crate::grid::direction::{Direction, Directions};
use crate::input::Kind;
use crate::input::roads::Crossing;

/// The shape of a shaded cell.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub(crate) enum Patch {
    Tile,
    /// On a road map only the junction is shaded, not the blocks around it.
    Disc,
}

impl Patch {
    pub fn for_kind(kind: &Kind) -> Self {
        if matches!(kind, Kind::Roads(_)) { Self::Disc } else { Self::Tile }
    }
}

/// What matches a key with its gates.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub(crate) struct KeyStyle {
    pub color: Color,
    pub tag: char,
}

/// If two symbols fall on one tile of a layer, the later variant is kept.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub(crate) enum Symbol {
    /// A flat fill from a color ramp.
    Shade(Color),
    Water,
    Wall,
    /// The road surface on these sides of a junction.
    Streets(Directions),
    /// Reachable, but only on an earlier leg than other cells.
    Behind(Patch),
    /// Reachable on the furthest leg.
    Reach(Patch),
    /// A cell that a patrol sees.
    Sight,
    Blizzard(Direction),
    Blizzards(u8),
    /// A cell with these exits for every heading.
    OneWay(Directions),
    /// The banned exits, by heading.
    Bans([Directions; 8]),
    /// A junction of a road map.
    Crossing(Crossing),
    /// A letter of the map.
    Letter(char),
    Cost(u32),
    /// A value of a distance field.
    Distance {
        tenths: u32,
    },
    UnlockedGate(KeyStyle),
    OpenGate,
    ClosedGate,
    LockedGate(KeyStyle),
    Key(KeyStyle),
    /// The item with this number, counted from 1.
    Item(u8),
    /// The cell of a key or item that the agent has taken.
    Collected,
    Start,
    Stop(u16),
    Goal,
    /// The agent is stationary here.
    Wait,
    /// The end of a robot's route.
    AgentGoal(Color),
    Traffic,
    /// A patrol with its facing, if it has one.
    Patrol(Option<Direction>),
    Robot(Color),
    Agent,
    /// A sample of a line, for the legend.
    LineSample(Color),
    /// A sample of a road map's markings, for the legend.
    Turn,
}

impl Symbol {
    /// Half the width of a street, in cells. Turns begin at this distance from a junction's center.
    pub const STREET_HALF_WIDTH: f32 = 0.2;

    /// The symbol's name in the legend.
    pub fn name(self) -> &'static str {
        match self {
            Self::Shade(_) => "shade",
            Self::Water => "water",
            Self::Wall => "wall",
            Self::Sight => "seen by a patrol",
            Self::Cost(_) => "cost",
            Self::Distance { .. } => "distance",
            Self::Streets(_) => "street",
            Self::Behind(_) => "reachable on an earlier leg",
            Self::Reach(_) => "reachable",
            Self::Blizzard(_) => "blizzard",
            Self::Blizzards(_) => "several blizzards",
            Self::OneWay(_) => "one way",
            Self::Bans(_) => "banned turn",
            Self::Crossing(_) | Self::Turn => "allowed turn, and exit",
            Self::OpenGate => "open gate",
            Self::ClosedGate => "closed gate",
            Self::UnlockedGate(_) => "unlocked gate",
            Self::LockedGate(_) => "locked gate",
            Self::Key(_) => "key",
            Self::Item(_) => "item",
            Self::Collected => "collected",
            Self::Start => "start",
            Self::Stop(_) => "stop",
            Self::Goal => "goal",
            Self::Wait => "wait",
            Self::Letter(_) => "letter",
            Self::AgentGoal(_) => "robot's goal",
            Self::Traffic => "traffic",
            Self::Patrol(_) => "patrol",
            Self::Robot(_) => "robot",
            Self::Agent => "agent",
            Self::LineSample(_) => "route",
        }
    }

    /// Returns the symbol's name with its value, for the description of a cell.
    pub fn describe(self) -> Option<String> {
        match self {
            Self::Letter(letter) => Some(format!("letter {letter}")),
            Self::Stop(number) => Some(format!("stop {number}")),
            Self::Shade(_) => None,
            Self::Cost(cost) => Some(format!("cost {}", format_thousands(cost))),
            Self::Distance { tenths } => Some(format!("distance {}", f64::from(tenths) / 10.0)),
            Self::Item(number) => Some(format!("item {number}")),
            Self::Key(style) => Some(format!("key {}", style.tag)),
            Self::LockedGate(style) => Some(format!("locked until key {}", style.tag)),
            _ => Some(self.name().to_owned()),
        }
    }

    /// The minimum tile size in pixels for the primitives. A smaller tile gets the [`flat_color`](Self::flat_color).
    pub fn min_detail_size(self) -> f32 {
        match self {
            Self::Shade(_)
            | Self::Water
            | Self::Wall
            | Self::Sight
            | Self::Behind(Patch::Tile)
            | Self::Reach(Patch::Tile) => f32::MAX,
            Self::Streets(_) | Self::Crossing(_) => 16.0,
            Self::Behind(_) | Self::Reach(_) | Self::Blizzard(_) | Self::Blizzards(_) => 9.0,
            Self::OneWay(_)
            | Self::Bans(_)
            | Self::UnlockedGate(_)
            | Self::OpenGate
            | Self::ClosedGate
            | Self::LockedGate(_) => 8.0,
            Self::Letter(_) | Self::Cost(_) | Self::Distance { .. } => 15.0,
            _ => 0.0,
        }
    }

    /// The fill of a tile that is too small for the primitives. `None` is transparent.
    pub fn flat_color(self) -> Option<Color> {
        match self {
            Self::Shade(color) | Self::LockedGate(KeyStyle { color, .. }) => Some(color),
            Self::Water => Some(Color::WATER),
            Self::Wall => Some(Color::WALL),
            Self::Sight => Some(Color::SIGHT),
            Self::Behind(_) => Some(Color::CREAM),
            Self::Reach(_) => Some(Color::YELLOW),
            Self::Streets(_) | Self::Blizzard(_) | Self::Blizzards(_) => Some(Color::LIGHT_GRAY),
            Self::OneWay(_) | Self::Bans(_) => Some(Color::GRAY),
            Self::ClosedGate => Some(Color::VERMILION),
            _ => None,
        }
    }

    /// The minimum size in pixels, which keeps a marker visible on a large map.
    pub fn min_size(self) -> f32 {
        match self {
            Self::Agent | Self::Start | Self::Goal | Self::Stop(_) => 17.0,
            Self::Patrol(_) | Self::Key(_) | Self::Item(_) => 10.0,
            Self::Wait => 7.0,
            _ => 5.0,
        }
    }
}

/// Returns the sides of a junction that have a street.
pub(crate) fn list_street_sides(crossing: Crossing) -> Directions {
    crossing.exits | Directions::from_fn(|side| !crossing.joined_to(side).is_empty())
}
