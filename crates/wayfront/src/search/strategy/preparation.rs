//! The policy for the indexes of the static engines: which one a trip uses, and when a batch repays it.

use super::optimistic::list_relaxations;
use super::sparse::can_repair;
use super::uniform::select_metric;
use super::weighted::{get_cost_landmarks, is_weighted};
use crate::model::agent::Agent;
use crate::model::features::Features;
use crate::model::trip::Trip;
use crate::search::jps::IRREGULAR_FEATURES;
use crate::search::query::Query;
use crate::search::tuning::Tuning;
use crate::world::World;
use crate::world::indexes::jumps::metric::JumpMetric;

/// The trips of a batch from which its work is extrapolated.
const SAMPLE_SIZE: usize = 16;
/// The fixed cost of a search, as a distance.
const MIN_DISTANCE: u64 = 16;

/// Returns the metric of the index that a search for `trip` would use.
fn find_index_metric(world: &World, trip: &Trip, tuning: &Tuning) -> Option<JumpMetric> {
    let query = Query { world, trip, features: world.features(trip), tuning, needs_steps: true };
    let dropped = list_relaxations(query).next().unwrap_or(Features::empty());
    let relaxed =
        query.features - dropped - if can_repair(query, dropped) { Features::DYNAMIC } else { Features::empty() };
    let metric = select_metric(query).or_else(|| select_metric(Query { features: relaxed, ..query }));
    metric.filter(|_| !query.features.contains(Features::TURN_TIME))
}

/// Builds the index for a batch of `trip_count` trips if that takes less time than it saves, and returns whether it did.
///
/// An index costs a constant per cell. Without it, jump point search takes time proportional to its distance, and a
/// weighted search to the square of that. `get_trip` is called for an evenly spaced sample.
pub(crate) fn prepare_batch(
    world: &World,
    tuning: &Tuning,
    trip_count: usize,
    get_trip: impl Fn(usize) -> Option<Trip>,
) -> bool {
    let (sample_size, mut moves, mut area, mut sample) = (trip_count.min(SAMPLE_SIZE), 0.0, 0.0, None);
    let trips = (0..sample_size).filter_map(|index| get_trip(index * (trip_count / sample_size)));
    for trip in trips.filter(|trip| trip.validate(world).is_ok()) {
        let metric = find_index_metric(world, &trip, tuning);
        if metric.is_none() || world.features(&trip).intersects(IRREGULAR_FEATURES) {
            world.neighbor_masks_for(trip.agent.diagonal);
        }
        if metric.is_some() || is_weighted(world, &trip) {
            sample = Some((metric, trip.agent));
            let mut source = trip.starts[0].cell;
            for target in trip.targets().map(|place| place.bounding_box().min) {
                let distance = (std::mem::replace(&mut source, target).distance(target) + MIN_DISTANCE) as f64;
                (moves, area) = (moves + distance, area + distance * distance);
            }
        }
    }
    // Extrapolates a sum over the sample to the batch, per cell of the map.
    let scale = trip_count as f64 / sample_size as f64 / world.layout().cell_count() as f64;
    match sample {
        Some((Some(metric), _)) => {
            moves * scale * tuning.index_cells_per_move as f64 >= 1.0
                && world.jump_data().get_index(world.floor(), metric).is_some()
        }
        Some((None, agent)) => {
            area * scale >= tuning.floods_per_cost_index as f64 && get_cost_landmarks(world, agent).is_some()
        }
        None => false,
    }
}

impl World {
    /// Prepares the world for many queries by an agent that moves as `agent` does.
    ///
    /// It builds the indexes that the first searches would otherwise build, and also a jump point graph, or landmarks on
    /// weighted terrain. That takes as long as about a hundred searches and makes each several times faster. No arrival changes,
    /// but a route may become another that arrives as early. An agent with other moves gets its own graph on its first
    /// query. An edit other than [`reserve`](Self::reserve) or [`release`](Self::release) drops the graphs.
    ///
    /// ```
    /// use wayfront::{Agent, Engine, Planner, Trip, World};
    ///
    /// let world = World::from_fn(64, 64, |cell| cell.x % 8 != 4 || cell.y % 16 == cell.x / 8)?;
    /// let (agent, mut planner) = (Agent::default().octile(), Planner::new());
    /// world.prepare_for(agent);
    /// let route = planner.solve(&world, &Trip::new((0, 0), (63, 63)).agent(agent))?.found();
    /// assert!(route.is_some() && planner.statistics().engine == Some(Engine::JumpGraph));
    /// # Ok::<(), wayfront::Error>(())
    /// ```
    pub fn prepare_for(&self, agent: Agent) {
        self.set_prepared();
        let trip = Trip::new((0, 0), (0, 0)).agent(agent);
        match agent.validate().ok().and_then(|()| find_index_metric(self, &trip, &Tuning::default())) {
            Some(metric) => _ = self.jump_data().get_index(self.floor(), metric),
            None if agent.validate().is_ok() && is_weighted(self, &trip) => _ = get_cost_landmarks(self, agent),
            None => _ = self.neighbor_masks_for(agent.diagonal),
        }
        self.prepare_traffic();
    }

    /// Calls [`prepare_for`](Self::prepare_for) with the default agent.
    pub fn prepare(&self) {
        self.prepare_for(Agent::default());
    }

    /// Builds the indexes that every search among traffic needs.
    pub(crate) fn prepare_traffic(&self) {
        if self.has_traffic() {
            self.traffic_planes();
        }
    }
}
