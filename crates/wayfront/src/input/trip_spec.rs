//! The options of a trip, declared once for scenario files, the command and the language bindings.
//!
//! The comments on the fields are also the descriptions in the JSON Schema.

use serde::{Deserialize, Deserializer, Serialize};

use super::letter_set::LetterSet;
use super::place_spec::{PlaceOr, PlaceSpec, StopSpec};
use crate::base::tick::Tick;
use crate::grid::direction::{Diagonal, Direction, Turn};
use crate::model::agent::Agent;
use crate::model::trip::Finish;

/// The options of a trip. Each one that is not set is taken from the file, else from the map, else is the default.
///
/// ```
/// use wayfront::{Scenario, TripSpec};
///
/// let mut spec = TripSpec::default();
/// spec.goal = Some((0, 1).into());
/// spec.via = Some(vec!["K:5".into()]);
/// let trip = Scenario::parse("S.K\n..E")?.trip_with(0, &spec)?;
/// assert_eq!((trip.stops[0].dwell, trip.goal), (5, (0, 1).into()));
/// # Ok::<(), wayfront::Error>(())
/// ```
#[derive(Clone, Debug, Default, PartialEq, Eq, Deserialize, Serialize)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema), schemars(rename = "Trip", description = "A query."))]
#[serde(deny_unknown_fields, expecting = "a [trip] table")]
#[non_exhaustive]
pub struct TripSpec {
    /// Where the agent departs. By default, the map's start.
    pub start: Option<PlaceSpec>,
    /// The heading at the start. Without one, the first move is not a turn.
    pub heading: Option<Direction>,
    /// The waypoints, in order.
    #[serde(default, deserialize_with = "deserialize_stops")]
    #[cfg_attr(feature = "schema", schemars(with = "Option<Vec<PlaceOr<StopSpec>>>"))]
    pub via: Option<Vec<StopSpec>>,
    /// The places that the agent must each enter before it finishes, in any order.
    pub collect: Option<Vec<PlaceSpec>>,
    /// Where the trip ends: a place, or "any" for every floor cell. By default, the map's goal.
    pub goal: Option<PlaceSpec>,
    /// The tick at which the agent is on its start. By default, 0.
    pub depart: Option<Tick>,
    /// "leave" ends on entering the goal, "stay" once the agent can remain for ever. By default, "stay" among traffic.
    pub finish: Option<Finish>,
    /// The number of legs that alternate between start and goal: 3 is there, back and there again. By default, 1.
    pub trips: Option<usize>,
    /// The motion model of this trip.
    #[serde(default)]
    pub agent: AgentSpec,
}

/// The options of the motion model.
#[derive(Clone, Debug, Default, PartialEq, Eq, Deserialize, Serialize)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema), schemars(rename = "Agent"))]
#[serde(deny_unknown_fields, expecting = "an [agent] table")]
#[non_exhaustive]
pub struct AgentSpec {
    /// Whether the agent may wait. By default it may, except on a road map.
    pub wait: Option<bool>,
    /// The duration of a quarter turn. By default, 0.
    pub turn_ticks: Option<Tick>,
    /// The allowed turns. By default, all four.
    pub turns: Option<Vec<Turn>>,
    /// Which diagonal moves are allowed. By default, "never".
    pub diagonal: Option<Diagonal>,
    /// The duration of a horizontal or vertical move. By default, 1.
    pub straight_ticks: Option<Tick>,
    /// The duration of a diagonal move. By default, `straight_ticks`.
    pub diagonal_ticks: Option<Tick>,
    /// The fewest consecutive moves in one direction before the agent may turn or finish. By default, 1.
    pub min_straight: Option<u32>,
    /// The most consecutive moves in one direction. By default, unlimited.
    pub max_straight: Option<u32>,
    /// Whether to minimize the Euclidean length of 8-way moves that cut no corner, as the MovingAI benchmarks do.
    pub octile: Option<bool>,
}

impl TripSpec {
    /// Returns these options, with each one that is not set taken from `defaults`.
    #[must_use]
    pub fn merge(&self, defaults: &Self) -> Self {
        Self {
            start: self.start.as_ref().or(defaults.start.as_ref()).cloned(),
            heading: self.heading.or(defaults.heading),
            via: self.via.as_ref().or(defaults.via.as_ref()).cloned(),
            collect: self.collect.as_ref().or(defaults.collect.as_ref()).cloned(),
            goal: self.goal.as_ref().or(defaults.goal.as_ref()).cloned(),
            depart: self.depart.or(defaults.depart),
            finish: self.finish.or(defaults.finish),
            trips: self.trips.or(defaults.trips),
            agent: self.agent.merge(&defaults.agent),
        }
    }

    /// Returns the letters that the trip refers to.
    pub(super) fn list_letters(&self) -> LetterSet {
        self.list_waypoint_letters() | self.start.iter().chain(&self.goal).map(PlaceSpec::list_letters).collect()
    }

    pub(super) fn list_waypoint_letters(&self) -> LetterSet {
        let stops = self.via.iter().flatten().map(|stop| &stop.at);
        stops.chain(self.collect.iter().flatten()).map(PlaceSpec::list_letters).collect()
    }

    /// Returns whether the option named `key` is set. Only the options that an error's key path can name are known.
    pub(super) fn has_key(&self, key: &str) -> bool {
        match key {
            "start" => self.start.is_some(),
            "via" => self.via.is_some(),
            "collect" => self.collect.is_some(),
            "goal" => self.goal.is_some(),
            "depart" => self.depart.is_some(),
            "trips" => self.trips.is_some(),
            _ => false,
        }
    }
}

impl AgentSpec {
    /// Returns these options, with each one that is not set taken from `defaults`. `octile` stands for `diagonal` and
    /// the two move durations, so it replaces those of `defaults`, and any of those replaces it.
    #[must_use]
    pub fn merge(&self, defaults: &Self) -> Self {
        let inherits_metric = self.octile != Some(true);
        Self {
            wait: self.wait.or(defaults.wait),
            turn_ticks: self.turn_ticks.or(defaults.turn_ticks),
            turns: self.turns.as_ref().or(defaults.turns.as_ref()).cloned(),
            diagonal: self.diagonal.or(defaults.diagonal.filter(|_| inherits_metric)),
            straight_ticks: self.straight_ticks.or(defaults.straight_ticks.filter(|_| inherits_metric)),
            diagonal_ticks: self.diagonal_ticks.or(defaults.diagonal_ticks.filter(|_| inherits_metric)),
            min_straight: self.min_straight.or(defaults.min_straight),
            max_straight: self.max_straight.or(defaults.max_straight),
            octile: self.octile.or(defaults.octile.filter(|_| !self.sets_metric())),
        }
    }

    /// Builds the motion model, with the default of each option that is not set.
    pub fn to_agent(&self) -> Agent {
        let &Self {
            wait,
            turn_ticks,
            ref turns,
            diagonal,
            straight_ticks,
            diagonal_ticks,
            min_straight,
            max_straight,
            octile,
        } = self;
        let mut agent = if octile == Some(true) { Agent::default().octile() } else { Agent::default() };
        agent = wait.into_iter().fold(agent, Agent::wait);
        agent = turn_ticks.into_iter().fold(agent, Agent::turn_ticks);
        agent = turns.as_deref().into_iter().fold(agent, Agent::turns);
        agent = diagonal.into_iter().fold(agent, Agent::diagonal);
        agent = straight_ticks.into_iter().fold(agent, Agent::straight_ticks);
        agent = diagonal_ticks.into_iter().fold(agent, Agent::diagonal_ticks);
        agent = min_straight.into_iter().fold(agent, Agent::min_straight);
        max_straight.into_iter().fold(agent, Agent::max_straight)
    }

    fn sets_metric(&self) -> bool {
        self.diagonal.is_some() || self.straight_ticks.is_some() || self.diagonal_ticks.is_some()
    }
}

fn deserialize_stops<'de, D: Deserializer<'de>>(deserializer: D) -> Result<Option<Vec<StopSpec>>, D::Error> {
    let stops = Option::<Vec<PlaceOr<StopSpec>>>::deserialize(deserializer)?;
    Ok(stops.map(|stops| stops.into_iter().map(|PlaceOr(stop)| stop).collect()))
}
