//! Searches, validation and pictures.

use std::mem;
use std::time::Duration;

use serde_json::json;
use wasm_bindgen::prelude::*;
use wayfront::draw::Scene;
use wayfront::report::{AnalysisAnswer, Answer, FleetAnswer, PlanVerdict, Report};
use wayfront::{Approach, Error, FleetBuilder, Outcome, Route, Scenario, Trip, check};

use crate::host::Result;
use crate::options::{Options, convert_cell};
use crate::packed_route::{pack_routes, unpack_route, unpack_routes};
use crate::request::{Request, SearchLimits, resolve_trips, take_agent_spec};
use crate::world::World;

/// The state that queries reuse, on any world.
#[wasm_bindgen]
#[derive(Default)]
pub struct Planner {
    planner: wayfront::Planner,
    limits: SearchLimits,
    /// The options of `solve`. Consecutive calls often differ only in their endpoints, so these are parsed once.
    request: Request,
    /// The report of the last `solve` that found no route.
    failure: Vec<String>,
}

impl Planner {
    fn configure(&mut self, limits: SearchLimits) -> &mut wayfront::Planner {
        if mem::replace(&mut self.limits, limits) != limits {
            self.planner = limits.apply_to(mem::take(&mut self.planner));
        }
        &mut self.planner
    }

    fn begin_query(&mut self, scenario: &Scenario, options: Options) -> Result<(&mut wayfront::Planner, Trip), Error> {
        let request = Request::new(options)?;
        Ok((self.configure(request.limits), request.resolve_trip(scenario)?))
    }

    fn solve_request(&mut self, scenario: &Scenario) -> Result<Vec<f64>> {
        let trip = self.request.resolve_trip(scenario)?;
        let outcome = self.configure(self.request.limits).solve(&scenario.world, &trip)?;
        if outcome.as_found().is_none() {
            self.failure = format_report(&Answer::new(&scenario.world, &scenario.kind, &trip, &outcome));
        }
        Ok(pack_routes(outcome.as_found()))
    }
}

#[wasm_bindgen]
impl Planner {
    #[wasm_bindgen(constructor)]
    pub fn new() -> Self {
        Self::default()
    }

    #[wasm_bindgen(js_name = setRequest)]
    pub fn set_request(&mut self, options: &str) -> Result<()> {
        self.request = Request::new(Options::parse(options)?)?;
        Ok(())
    }

    /// Solves the request. Without a route, it returns no numbers, and `take_failure` has the report.
    pub fn solve(&mut self, world: &World) -> Result<Vec<f64>> {
        self.solve_request(&world.scenario)
    }

    /// As [`solve`](Self::solve), for a request that has no endpoints.
    #[wasm_bindgen(js_name = solveBetween)]
    pub fn solve_between(
        &mut self,
        world: &World,
        start_x: f64,
        start_y: f64,
        goal_x: f64,
        goal_y: f64,
    ) -> Result<Vec<f64>> {
        let (start, goal) = (convert_cell(start_x, start_y)?, convert_cell(goal_x, goal_y)?);
        (self.request.spec.start, self.request.spec.goal) = (Some(start.into()), Some(goal.into()));
        let route = self.solve_request(&world.scenario);
        (self.request.spec.start, self.request.spec.goal) = (None, None);
        route
    }

    #[wasm_bindgen(js_name = takeFailure)]
    pub fn take_failure(&mut self) -> Vec<String> {
        mem::take(&mut self.failure)
    }

    /// Returns the JSON of the `status`, the `reason` or `distance`, and the packed `route`.
    #[wasm_bindgen(js_name = findNearest)]
    pub fn find_nearest(&mut self, world: &World, options: &str) -> Result<String> {
        let request = Request::new(Options::parse(options)?)?;
        let trip = request.validate(world.scenario.trip_toward(request.row, &request.spec)?)?;
        let result = match self.configure(request.limits).nearest(&world.scenario.world, &trip)? {
            Approach::Reached(route) => json!({ "status": "found", "distance": 0, "route": pack_routes([&route]) }),
            Approach::Nearest(nearest) => {
                json!({ "status": "nearest", "distance": nearest.distance, "route": pack_routes([&nearest.route]) })
            }
            Approach::None(proof) => json!({ "status": "none", "reason": proof.to_string() }),
            Approach::Undecided(limit) => json!({ "status": "undecided", "reason": limit.to_string() }),
        };
        Ok(result.to_string())
    }

    pub fn analyze(&mut self, world: &World, options: &str) -> Result<Vec<String>> {
        let scenario = &world.scenario;
        let mut options = Options::parse(options)?;
        let (list, has_survey) = (options.take("list")?.unwrap_or(0), options.take("survey")?.unwrap_or(false));
        let (world, (planner, trip)) = (&scenario.world, self.begin_query(scenario, options)?);
        let analysis = planner.analyze(world, &trip)?;
        let survey = has_survey.then(|| planner.survey_with_obstacles(world, &trip)).transpose()?;
        Ok(format_report(
            &AnalysisAnswer::new(world, &scenario.kind, &trip, &analysis).survey(survey.as_ref()).list(list),
        ))
    }

    #[wasm_bindgen(js_name = planFleet)]
    pub fn plan_fleet(
        &mut self,
        world: &World,
        trips: &str,
        initial: Option<Vec<f64>>,
        options: &str,
    ) -> Result<Vec<String>> {
        let scenario = &world.scenario;
        let mut options = Options::parse(options)?;
        let (seed, iterations) = (options.take("seed")?.unwrap_or(0), options.take("iterations")?);
        let convert_seconds = |seconds| {
            Duration::try_from_secs_f64(seconds)
                .map_err(|error| Error::new(format!("invalid `time_limit` value {seconds}: {error}")))
        };
        let time_limit = options.take("time_limit")?.map(convert_seconds).transpose()?;
        let limits = SearchLimits::take_from(&mut options)?;
        let trips = resolve_trips(scenario, trips, &options)?;
        let mut builder = self.configure(limits).fleet_builder(&scenario.world, &trips).seed(seed);
        builder = iterations.into_iter().fold(builder, FleetBuilder::iterations);
        builder = time_limit.into_iter().fold(builder, FleetBuilder::time_limit);
        builder = initial.as_deref().map(unpack_routes).transpose()?.into_iter().fold(builder, FleetBuilder::initial);
        Ok(format_report(&FleetAnswer::new(&scenario.world, &scenario.kind, &trips, &builder.solve()?)))
    }

    /// Returns the status of the trip and its picture. With `routes`, it draws those instead. `format` may be "replay".
    pub fn draw(
        &mut self,
        world: &World,
        format: &str,
        routes: Option<Vec<f64>>,
        options: &str,
    ) -> Result<Vec<String>> {
        let scenario = &world.scenario;
        let mut options = Options::parse(options)?;
        let mut scene = Scene::new(&scenario.world, &scenario.kind);
        scene = options.take("tick")?.into_iter().fold(scene, Scene::at);
        scene = options.take("until")?.into_iter().fold(scene, Scene::until);
        scene = options.take("scale")?.into_iter().fold(scene, Scene::scale);
        scene = options.take("reachable_cells")?.into_iter().fold(scene, Scene::reachable_cells);
        let render = |status: &str, scene: Scene| {
            let picture = match format {
                "replay" => scene.replay_json()?,
                _ => String::from_utf8_lossy(&scene.render(format.parse()?)?).into_owned(),
            };
            Ok(vec![status.to_owned(), picture])
        };
        if routes.is_some() || options.0.is_empty() && !scenario.states_trip() {
            options.reject_unknown()?;
            return render("unsolved", scene.fleet(&unpack_routes(&routes.unwrap_or_default())?));
        }
        let (planner, trip) = self.begin_query(scenario, options)?;
        let outcome = planner.solve(&scenario.world, &trip)?;
        render(outcome.status(), scene.trip(&trip, &outcome))
    }
}

#[wasm_bindgen]
impl World {
    /// Returns the report of `route`, which `solve` found for `options`.
    #[wasm_bindgen(js_name = describeRoute)]
    pub fn describe_route(&self, route: &[f64], options: &str) -> Result<Vec<String>> {
        let (route, mut trip) = self.resolve_route(route, options)?;
        // The default depends on the traffic, which may have changed since the search.
        trip.finish = Some(route.finish());
        Ok(format_report(&Answer::new(&self.scenario.world, &self.scenario.kind, &trip, &Outcome::Found(route))))
    }

    #[wasm_bindgen(js_name = checkRoute)]
    pub fn check_route(&self, route: &[f64], options: &str) -> Result<Vec<String>> {
        let (route, trip) = self.resolve_route(route, options)?;
        Ok(format_report(&check(&self.scenario.world, &trip, &route)?))
    }

    #[wasm_bindgen(js_name = checkPlan)]
    pub fn check_plan(&self, routes: &[f64], trips: Option<String>, options: &str) -> Result<Vec<String>> {
        let (scenario, routes, mut options) = (&self.scenario, unpack_routes(routes)?, Options::parse(options)?);
        let trips = trips.map(|trips| resolve_trips(scenario, &trips, &options)).transpose()?;
        let agent =
            scenario.agent_with(&take_agent_spec(&mut options.take_all(&json!({ "diagonal": (), "octile": () })))?);
        if trips.is_none() {
            options
                .reject_unknown()
                .map_err(|error| error.help("without `trips`, only `diagonal` and `octile` apply"))?;
            scenario.check_letters(&Default::default())?;
        }
        Ok(format_report(&PlanVerdict::check(&scenario.world, &routes, trips.as_deref(), agent)?))
    }

    fn resolve_route(&self, mut route: &[f64], options: &str) -> Result<(Route, Trip), Error> {
        Ok((unpack_route(&mut route)?, Request::new(Options::parse(options)?)?.resolve_trip(&self.scenario)?))
    }
}

/// Returns the JSON and the text of `report`.
fn format_report(report: &impl Report) -> Vec<String> {
    vec![report.to_json(), report.to_string()]
}
