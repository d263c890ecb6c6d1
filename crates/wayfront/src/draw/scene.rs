//! The input of every picture.

use std::ops::RangeInclusive;
use std::sync::{Arc, OnceLock};

use super::heat_map::HeatMap;
use super::keys::Keys;
use super::reachability::Extent;
use crate::base::limits::LAST_TICK;
use crate::base::tick::Tick;
use crate::input::Kind;
use crate::model::agent::Agent;
use crate::model::outcome::Outcome;
use crate::model::route::Route;
use crate::model::trip::Trip;
use crate::rules::actions::{Action, ActionKind};
use crate::search::distance_field::DistanceField;
use crate::world::World;

/// The maximum number of ticks of a period that are shown for a world without agents.
const MAX_PERIOD_TICKS: Tick = 300;

/// A world to draw, optionally with a trip and its outcome, or with a fleet.
///
/// Text, PNG and SVG show the whole route, or one tick if [`at`](Self::at) names it. GIF and HTML show the
/// [`ticks`](Self::ticks) in turn. A picture that would be too large leaves out cells or ticks, and says so.
///
/// See the [module](super) for an example.
#[derive(Clone, Debug)]
pub struct Scene<'a> {
    pub(super) world: &'a World,
    pub(super) kind: &'a Kind,
    pub(super) trip: Option<(&'a Trip, &'a Outcome)>,
    /// The trip whose start, stops and goal are marked. It may be unsolved.
    pub(super) marked_trip: Option<&'a Trip>,
    fleet: &'a [Route],
    pub(super) tick: Option<Tick>,
    until: Option<Tick>,
    pub(super) heat_map: Option<HeatMap<'a>>,
    pub(super) scale: Option<u32>,
    pub(super) has_text_ruler: bool,
    pub(super) shows_reachable_cells: bool,
    cache: Arc<Cache>,
}

/// Values derived from the trip and its outcome, shared by the clones of a scene.
#[derive(Debug, Default)]
struct Cache {
    extent: OnceLock<Extent>,
    keys: OnceLock<Keys>,
    stationary_actions: OnceLock<Vec<Action>>,
}

impl<'a> Scene<'a> {
    /// Creates a scene of `world`. Until a trip is added, its traffic is drawn as a fleet.
    pub fn new(world: &'a World, kind: &'a Kind) -> Self {
        Self {
            world,
            kind,
            trip: None,
            marked_trip: None,
            fleet: &[],
            tick: None,
            until: None,
            heat_map: None,
            scale: None,
            has_text_ruler: false,
            shows_reachable_cells: true,
            cache: Arc::default(),
        }
    }

    /// Adds `trip` and its `outcome`. Without a route, the picture shows the reachable cells.
    #[must_use]
    pub fn trip(self, trip: &'a Trip, outcome: &'a Outcome) -> Self {
        Self { trip: Some((trip, outcome)), marked_trip: Some(trip), cache: Arc::default(), ..self }
    }

    /// Marks the start, stops and goal of `trip` without an outcome, as in a printed puzzle.
    #[must_use]
    pub fn unsolved_trip(self, trip: &'a Trip) -> Self {
        Self { trip: None, marked_trip: Some(trip), cache: Arc::default(), ..self }
    }

    /// Adds the routes of a fleet that is not yet the world's traffic.
    #[must_use]
    pub fn fleet(self, routes: &'a [Route]) -> Self {
        Self { fleet: routes, ..self }
    }

    /// Adds `field` as a heat map, in place of the shades of costs and of reachable cells. `agent` is the one that it was
    /// computed for: the distances of an [octile](Agent::octile) agent are shown as lengths.
    #[must_use]
    pub fn distances(self, field: &'a DistanceField, agent: Agent) -> Self {
        Self { heat_map: Some(HeatMap::new(field, agent)), shows_reachable_cells: false, ..self }
    }

    /// Sets the tick of a still picture, and the first tick of an animation.
    #[must_use]
    pub fn at(self, tick: Tick) -> Self {
        Self { tick: Some(tick.min(LAST_TICK)), ..self }
    }

    /// Sets the last tick of an animation.
    #[must_use]
    pub fn until(self, tick: Tick) -> Self {
        Self { until: Some(tick.min(LAST_TICK)), ..self }
    }

    /// Sets the pixels per cell of a PNG, GIF or SVG. By default the map is fitted to a screen.
    #[must_use]
    pub fn scale(self, scale: u32) -> Self {
        Self { scale: Some(scale), ..self }
    }

    /// Sets whether text has a coordinate ruler. The default is `false`. The other formats always have one.
    #[must_use]
    pub fn ruler(self, has_text_ruler: bool) -> Self {
        Self { has_text_ruler, ..self }
    }

    /// Sets whether the cells that the agent can reach are shaded. The default is `true`. Computing them takes up to
    /// about half a second, which an editor may not have.
    #[must_use]
    pub fn reachable_cells(self, shows_reachable_cells: bool) -> Self {
        Self { shows_reachable_cells, ..self }
    }

    /// Returns the ticks of an animation. By default it ends at the last arrival; without a route, when no new cell is
    /// reached; and without agents, after one period of the dynamic obstacles.
    pub fn ticks(&self) -> RangeInclusive<Tick> {
        let first = self.first_tick();
        let last_arrival = || self.route().map(Route::arrival).or_else(|| self.robots().map(Route::arrival).max());
        let last = self.until.or_else(|| Some(self.extent()?.last_tick)).or_else(last_arrival).unwrap_or_else(|| {
            let periodicity = self.world.periodicity();
            first.max(periodicity.preperiod) + periodicity.period.min(MAX_PERIOD_TICKS) - 1
        });
        first..=last.max(first)
    }

    /// Returns the ticks by which a player should step: 1 among dynamic obstacles, and otherwise the duration of the agent's
    /// straight move.
    pub fn tick_step(&self) -> Tick {
        self.marked_trip.filter(|_| self.world.is_static()).map_or(1, |trip| trip.agent.straight_ticks.max(1))
    }

    pub(super) fn first_tick(&self) -> Tick {
        self.tick.unwrap_or(self.marked_trip.map_or(0, |trip| trip.depart.min(LAST_TICK)))
    }

    pub(super) fn route(&self) -> Option<&'a Route> {
        match self.trip {
            Some((_, Outcome::Found(route))) => Some(route),
            _ => None,
        }
    }

    pub(super) fn keys(&self) -> &Keys {
        self.cache.keys.get_or_init(|| Keys::new(self.world, self.route().map_or(&[], Route::steps)))
    }

    /// Returns whether the trip is measured by its length, so that its ticks mean nothing to a reader.
    pub(super) fn is_octile(&self) -> bool {
        self.marked_trip.is_some_and(|trip| trip.agent.is_octile())
    }

    /// Returns the dwells, waits and turns of the route that take time.
    pub(super) fn stationary_actions(&self) -> &[Action] {
        self.cache.stationary_actions.get_or_init(|| {
            let actions = self
                .route()
                .zip(self.marked_trip)
                .into_iter()
                .flat_map(|(route, trip)| route.actions(self.world, trip));
            actions.filter(|action| action.kind != ActionKind::Forward && action.duration > 0).collect()
        })
    }

    /// Returns the reachable cells, if the scene has a trip but no route.
    pub(super) fn extent(&self) -> Option<&Extent> {
        let (trip, outcome) = self.trip.filter(|_| self.route().is_none() && self.shows_reachable_cells)?;
        Some(self.cache.extent.get_or_init(|| Extent::new(self.world, trip, outcome)))
    }

    /// Returns whether the world's traffic is drawn as a fleet rather than as obstacles.
    pub(super) fn traffic_is_fleet(&self) -> bool {
        self.marked_trip.is_none() && self.fleet.is_empty()
    }

    /// The routes of the fleet.
    pub(super) fn robots(&self) -> impl Iterator<Item = &'a Route> + Clone + use<'a> {
        let traffic = self.traffic_is_fleet().then(|| self.world.traffic()).into_iter().flatten();
        self.fleet.iter().chain(traffic.map(|(_, route)| route))
    }
}
