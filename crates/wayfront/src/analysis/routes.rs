//! The public view of the set of earliest routes.

use std::fmt;
use std::ops::RangeInclusive;

use num_bigint::BigUint;

use super::route_dag::{RouteDag, SOURCE};
use super::windows::{
    CellWindows, CommonSegment, PickupWindow, find_common_segments, find_pickup_windows, find_stop_windows,
};
use crate::base::tick::Tick;
use crate::grid::cell::Cell;
use crate::model::features::Features;
use crate::model::obstacle::Obstacle;
use crate::model::outcome::Limit;
use crate::model::route::Route;
use crate::model::trip::Trip;
use crate::rules::transition::Rules;
use crate::search::budget::SearchBudget;
use crate::search::route_builder::{PathNode, RouteBuilder};

/// The set of routes with the earliest arrival. Two routes differ if they are on different cells at some tick.
///
/// ```
/// use wayfront::{Gate, Planner, Trip, World};
///
/// let mut world = World::new(4, 1)?;
/// world.add_gate(Gate::at((2, 0)).opens(4))?;
/// let routes = Planner::new().analyze(&world, &Trip::new((0, 0), (3, 0)))?.routes.found().unwrap();
/// assert!(!routes.is_unique());
/// // Every route enters the gate when it opens, and from there on they are identical.
/// assert_eq!(routes.gate_windows()[0].1, Some(4..=4));
/// assert_eq!(routes.shared().iter().map(|it| (it.first.tick, it.last.tick)).collect::<Vec<_>>(), [(0, 0), (3, 5)]);
/// # Ok::<(), wayfront::Error>(())
/// ```
#[derive(Clone)]
pub struct EarliestRoutes {
    dag: RouteDag,
    trip: Trip,
    features: Features,
    count: BigUint,
    cells: Vec<Cell>,
    shared: Vec<CommonSegment>,
    stop_windows: Vec<RangeInclusive<Tick>>,
    gate_windows: Vec<(Obstacle, Option<RangeInclusive<Tick>>)>,
    pickup_windows: Vec<PickupWindow>,
}

impl EarliestRoutes {
    pub(super) fn new(rules: &Rules<'_>, dag: RouteDag, budget: &mut SearchBudget<'_>) -> Result<Self, Limit> {
        let &Rules { world, trip, features, .. } = rules;
        let count = dag.count_paths(trip, budget)?;
        let (node_count, progress) = (dag.nodes.len(), dag.nodes[dag.nodes.len() - 1].progress(trip));
        let bytes = dag.bytes() + node_count * CellWindows::BYTES_PER_NODE;
        budget.charge_work(node_count as u64 * CellWindows::WORK_PER_NODE, bytes, progress)?;
        let entry_ticks = dag.find_entry_ticks();
        let cell_windows = CellWindows::new(&dag, &entry_ticks);
        let gates = world.gates().iter().enumerate();
        let gate_windows =
            gates.map(|(index, gate)| (world.identify_gate(index), cell_windows.find_window(&gate.place)));
        Ok(Self {
            trip: trip.clone(),
            features,
            count,
            cells: cell_windows.list_cells(),
            shared: find_common_segments(&dag, &entry_ticks),
            stop_windows: find_stop_windows(&dag, trip),
            gate_windows: gate_windows.collect(),
            pickup_windows: find_pickup_windows(&dag, rules.task.as_ref().map_or(0, |task| task.places.len())),
            dag,
        })
    }

    /// The tick at which every route ends.
    pub fn arrival(&self) -> Tick {
        self.dag.arrival()
    }

    /// The exact number of routes.
    pub fn count(&self) -> &BigUint {
        &self.count
    }

    /// Returns whether the count is 1.
    pub fn is_unique(&self) -> bool {
        self.count.bits() == 1
    }

    /// The cells that lie on any route, by column and then by row.
    pub fn cells(&self) -> &[Cell] {
        &self.cells
    }

    /// The segments that all routes have in common, in order.
    pub fn shared(&self) -> &[CommonSegment] {
        &self.shared
    }

    /// For each stop, the first and the last tick at which a route begins to serve it.
    pub fn stop_windows(&self) -> &[RangeInclusive<Tick>] {
        &self.stop_windows
    }

    /// For each gate, the first and the last tick at which a route is on it, or `None` if no route is.
    pub fn gate_windows(&self) -> &[(Obstacle, Option<RangeInclusive<Tick>>)] {
        &self.gate_windows
    }

    /// For each of [`Analysis::pickups`](crate::Analysis::pickups), when the routes take it, and after which others.
    pub fn pickup_windows(&self) -> &[PickupWindow] {
        &self.pickup_windows
    }

    /// Iterates lazily over the routes, each once, in a fixed order.
    pub fn iter(&self) -> impl Iterator<Item = Route> {
        self.dag.iter_paths(|nodes| {
            let path = nodes.scan(self.dag.nodes[SOURCE as usize], |last, node| {
                let previous = std::mem::replace(last, node);
                Some(PathNode::new(node.state.with_leg(previous.state.leg()), previous.next_tick()))
            });
            let mut builder = RouteBuilder::new(&self.trip, self.features, usize::MAX);
            // Without a move limit it cannot fail.
            _ = builder.append(path, self.trip.stops.len());
            let mut route = builder.build();
            // A wait is a node of the DAG, but not a step.
            route.steps.dedup_by_key(|step| step.cell);
            route
        })
    }
}

impl fmt::Debug for EarliestRoutes {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let mut fields = f.debug_struct("EarliestRoutes");
        fields.field("arrival", &self.arrival()).field("count", &self.count).finish_non_exhaustive()
    }
}
