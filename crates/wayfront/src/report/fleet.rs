//! The result of multi-agent planning.

use std::{fmt, io};

use serde::Serialize;
use serde_json::{Value, json};

use super::Report;
use super::json::{LazyArray, RouteJson, StatusJson, write_json};
use super::text::write_truncated_list;
use super::verdict::PlanCosts;
use crate::base::number_format::{format_count, format_thousands};
use crate::fleet::{Fleet, Plan, Unplaced, Unsolved};
use crate::input::Kind;
use crate::model::features::Features;
use crate::model::route::Route;
use crate::model::trip::Trip;
use crate::world::World;

/// The report of a [`Fleet`]. In its JSON, the route of an agent whose heading matters also has its `actions`.
#[derive(Clone, Copy)]
pub struct FleetAnswer<'a> {
    world: &'a World,
    kind: &'a Kind,
    trips: &'a [Trip],
    fleet: &'a Fleet,
}

impl<'a> FleetAnswer<'a> {
    /// `fleet` must have been planned for `trips` in `world`.
    pub fn new(world: &'a World, kind: &'a Kind, trips: &'a [Trip], fleet: &'a Fleet) -> Self {
        Self { world, kind, trips, fleet }
    }

    fn convert_route(&self, route: &Route, trip: &Trip) -> RouteJson {
        // Otherwise the steps say everything, and the actions would double the output.
        let needs_actions = trip.starts.iter().any(|start| start.heading.is_some())
            || self.world.features(trip).intersects(Features::HEADING_DEPENDENT | Features::DWELL);
        RouteJson::from_trip(self.kind, route, trip, needs_actions.then_some(self.world))
    }
}

/// Returns the fraction by which the sum of arrivals of `plan` exceeds its lower bound.
fn compute_gap(plan: &Plan) -> f64 {
    plan.sum_of_arrivals().saturating_sub(plan.lower_bound) as f64 / plan.lower_bound.max(1) as f64
}

impl fmt::Display for Fleet {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Placed(plan) => write_plan(f, plan),
            Self::Impossible(unsolved) => write_unsolved(f, "No plan", unsolved),
            Self::Undecided(unsolved) => write_unsolved(f, "Undecided", unsolved),
        }
    }
}

fn write_plan(f: &mut fmt::Formatter<'_>, plan: &Plan) -> fmt::Result {
    let PlanCosts { sum_of_arrivals, last_arrival, .. } = PlanCosts::new(&plan.routes);
    let (sum, bound) = (format_thousands(sum_of_arrivals), format_thousands(plan.lower_bound));
    let (percent, suffix) = (100.0 * compute_gap(plan), if plan.is_optimal { ", which is optimal" } else { "" });
    writeln!(f, "Placed {}, free of collisions", format_count(plan.routes.len(), "agent"))?;
    writeln!(f, "Sum of arrivals: {sum} ({percent:.1}% above the lower bound, {bound}){suffix}")?;
    write!(f, "Last arrival: tick {last_arrival}")
}

fn write_unsolved(f: &mut fmt::Formatter<'_>, title: &str, unsolved: &Unsolved) -> fmt::Result {
    let Unsolved { reason, lower_bound, partial_routes, unplaced } = unsolved;
    write!(f, "{title}: {reason}")?;
    // Without a lower bound, the reason is that of the first unplaced agent.
    let Some(lower_bound) = lower_bound else { return write_truncated_list(f, unplaced.get(1..).unwrap_or_default()) };
    let (placed_count, total) = (partial_routes.iter().flatten().count(), format_count(partial_routes.len(), "agent"));
    write!(f, "\nLower bound on the sum of arrivals: {}", format_thousands(lower_bound))?;
    write!(f, "\nPartial plan, not executable: {} of {total}", format_thousands(placed_count))?;
    write_truncated_list(f, unplaced)
}

impl fmt::Display for FleetAnswer<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.fleet.fmt(f)
    }
}

impl Report for FleetAnswer<'_> {
    fn write_json(&self, out: impl io::Write) -> io::Result<()> {
        match self.fleet.plan() {
            Ok(plan @ &Plan { ref routes, lower_bound, is_optimal: optimal, iterations }) => {
                let (costs, gap) = (PlanCosts::new(routes), compute_gap(plan));
                let routes =
                    LazyArray(|| routes.iter().zip(self.trips).map(|(route, trip)| self.convert_route(route, trip)));
                let fields = PlanJson { costs, lower_bound, gap, optimal, iterations, routes };
                write_json(out, StatusJson::new(self.fleet.status(), fields, None))
            }
            Err(&Unsolved { ref reason, lower_bound, ref partial_routes, ref unplaced }) => {
                let convert = |(route, trip): (&Option<Route>, &Trip)| Some(self.convert_route(route.as_ref()?, trip));
                let partial_routes = LazyArray(|| partial_routes.iter().zip(self.trips).map(convert));
                let fields = UnsolvedJson {
                    lower_bound,
                    unplaced: unplaced.iter().map(convert_unplaced).collect(),
                    partial_routes,
                };
                write_json(out, StatusJson::new(self.fleet.status(), fields, Some(reason.clone())))
            }
        }
    }
}

fn convert_unplaced(unplaced: &Unplaced) -> Value {
    json!({ "agent": unplaced.agent, "blocked_by": unplaced.blocked_by, "reason": unplaced.to_string() })
}

#[derive(Serialize)]
struct PlanJson<T> {
    #[serde(flatten)]
    costs: PlanCosts,
    lower_bound: u128,
    gap: f64,
    optimal: bool,
    iterations: u64,
    routes: T,
}

/// It has no `routes`, so that no reader takes it for a plan.
#[derive(Serialize)]
struct UnsolvedJson<T> {
    lower_bound: Option<u128>,
    unplaced: Vec<Value>,
    partial_routes: T,
}
