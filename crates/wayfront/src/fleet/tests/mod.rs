//! Property tests of each fleet algorithm, against a joint-state search, the checker and each other.

mod joint_oracle;

use std::sync::Arc;

use self::joint_oracle::{OracleTrip, Point, find_optimal_cost};
use super::instance::Instance;
use super::lacam::{self, Lacam};
use super::monitor::Monitor;
use super::outcome::{Fleet, Termination};
use super::tables::ReservationTable;
use super::tables::bit_planes::BitPlaneTable;
use super::tables::general::GeneralTable;
use crate::base::limits::LAST_TICK;
use crate::base::rng::SeededRng;
use crate::check::check_plan_with_trips;
use crate::grid::cell::Cell;
use crate::grid::direction::Diagonal;
use crate::model::agent::Agent;
use crate::model::features::Features;
use crate::model::route::Route;
use crate::model::trip::{Finish, Start, Trip};
use crate::planner::Planner;
use crate::search::solver::Solver;
use crate::testing::{Profile, Spec};
use crate::world::World;

/// Returns the instance, unless it is invalid or an agent has no route alone.
fn create_instance(world: &World, trips: &[Trip]) -> Option<Instance> {
    let mut instance = Instance::new(world, trips).ok()?;
    let failure = instance.solve_agents_alone(&mut Solver::default(), &mut Monitor::new(None, None)).unwrap();
    failure.is_none().then_some(instance)
}

fn run_lacam(instance: &Instance, budget: f64, seed: u64) -> Result<Vec<Route>, Termination> {
    let mut monitor = Monitor::new(None, None);
    Lacam::new(instance, budget, seed, &mut monitor)?.find_plan(&mut monitor)
}

#[track_caller]
fn assert_legal(instance: &Instance, routes: &[Route], seed: u64) {
    assert_eq!(routes.len(), instance.agent_count(), "seed {seed}");
    assert_eq!(check_plan_with_trips(&instance.world, routes, &instance.trips).unwrap(), [], "seed {seed}");
    for (route, trip) in routes.iter().zip(&instance.trips) {
        assert_eq!((route.steps()[0].tick, route.legs().len()), (trip.depart, trip.stops.len() + 1), "seed {seed}");
    }
}

/// Returns the floor cells of `world`, shuffled.
fn sample_cells(world: &World, rng: &mut SeededRng) -> Vec<Cell> {
    let layout = world.layout();
    let mut cells: Vec<_> = (0..layout.cell_count()).map(|index| layout.cell_at(index)).collect();
    cells.retain(|&cell| world.is_floor(cell));
    rng.shuffle(&mut cells);
    cells
}

fn generate_tiny_fleet(rng: &mut SeededRng) -> (World, Vec<Point>, Vec<OracleTrip>) {
    let (width, height) = [(3, 3), (4, 2), (5, 2), (4, 1)][rng.sample_index(4)];
    let world = World::from_fn(width, height, |cell| cell.y == 0 || rng.sample_below(2) == 0).unwrap();
    let floor: Vec<Point> = sample_cells(&world, rng).iter().map(|cell| (cell.x as i32, cell.y as i32)).collect();
    let [has_diagonals, has_schedule, has_turn_time, has_move_time] =
        [4, 2, 4, 4].map(|odds| rng.sample_below(odds) == 0);
    let generate_trip = |_| OracleTrip {
        start: floor[rng.sample_index(floor.len())],
        goal: floor[rng.sample_index(floor.len())],
        depart: if has_schedule { rng.sample_below(4).into() } else { 0 },
        leaves: has_schedule && rng.sample_below(2) == 0,
        has_diagonals,
        move_ticks: if has_move_time { (1 + rng.sample_below(2)).into() } else { 1 },
        turn_ticks: has_turn_time.into(),
    };
    let trips = (0..if has_turn_time { 2 } else { 3 }).map(generate_trip).collect();
    (world, floor, trips)
}

fn convert_trip(trip: &OracleTrip) -> Trip {
    let [start, goal] = [trip.start, trip.goal].map(|(x, y)| Cell::new(x as u32, y as u32));
    let diagonal = if trip.has_diagonals { Diagonal::Always } else { Diagonal::Never };
    let agent = Agent::default().diagonal(diagonal).straight_ticks(trip.move_ticks).turn_ticks(trip.turn_ticks);
    Trip::new(start, goal).agent(agent).depart(trip.depart).finish(if trip.leaves {
        Finish::Leave
    } else {
        Finish::Stay
    })
}

#[test]
fn tiny_fleets_agree_with_the_joint_state_search() {
    let (mut impossible_count, mut undelayed_count, mut proved_optimal_count) = (0, 0, 0);
    for seed in 0..1000 {
        let (world, floor, oracle_trips) = generate_tiny_fleet(&mut SeededRng::new(seed));
        let trips: Vec<_> = oracle_trips.iter().map(convert_trip).collect();
        let Some(instance) = create_instance(&world, &trips) else { continue };
        let fleet = Planner::new().fleet(&world, &trips, seed).unwrap();
        let Some(expected) = find_optimal_cost(&floor, &oracle_trips).map(u128::from) else {
            assert_eq!(run_lacam(&instance, 1.0, seed), Err(Termination::Exhausted), "seed {seed}");
            assert_eq!(fleet.status(), "none", "seed {seed}");
            impossible_count += 1;
            continue;
        };
        assert_legal(&instance, &run_lacam(&instance, 1.0, seed).expect("a plan exists"), seed);
        let plan = fleet.plan().expect("a plan exists");
        assert_legal(&instance, &plan.routes, seed);
        assert!(plan.lower_bound <= expected && expected <= plan.sum_of_arrivals(), "seed {seed}");
        if plan.is_optimal || expected == plan.lower_bound {
            assert_eq!(plan.sum_of_arrivals(), expected, "seed {seed}");
            *(if expected == plan.lower_bound { &mut undelayed_count } else { &mut proved_optimal_count }) += 1;
        }
    }
    let counts = [impossible_count, undelayed_count, proved_optimal_count];
    assert!(counts.iter().all(|&count| count >= 50), "{counts:?}");
}

/// Returns a random world with trips that differ in their ends, departures and behavior at the goal.
fn generate_mixed_fleet(seed: u64, profile: Profile) -> Option<Instance> {
    let (spec, mut rng) = (Spec::random(seed, profile), SeededRng::new(seed));
    let (world, template) = (spec.world(), spec.trip());
    let (starts, goals) = (sample_cells(&world, &mut rng), sample_cells(&world, &mut rng));
    let has_schedule = rng.sample_below(2) == 0;
    let create_trip = |(start, goal): (Cell, Cell)| {
        let starts = vec![Start { cell: start, ..template.starts[0] }];
        let finish = if rng.sample_below(3) == 0 { Finish::Leave } else { Finish::Stay };
        let depart = template.depart + if has_schedule { rng.sample_below(6).into() } else { 0 };
        Trip { starts, goal: goal.into(), ..template.clone() }.finish(finish).depart(depart)
    };
    let candidates: Vec<_> = starts.into_iter().zip(goals).take(12).map(create_trip).collect();
    let is_solvable = |trip: &Trip| create_instance(&world, std::slice::from_ref(trip)).is_some();
    let trips: Vec<_> =
        [template].into_iter().chain(candidates).filter(is_solvable).take(2 + seed as usize % 4).collect();
    create_instance(&world, &trips).filter(|_| trips.len() > 1)
}

#[test]
fn plans_are_legal_under_every_combination_of_rules() {
    let static_levels = Profile { blizzard_share: 0.0, patrols: 0, traffic: 0, ..Profile::LEVELS };
    let profiles =
        [Profile::MIXED, Profile::LEVELS, static_levels, Profile { gates: 0, ..static_levels }, Profile::STATIC];
    let (mut refined_features, mut lacam_features) = (Features::empty(), Features::empty());
    for seed in 0..1000 {
        let Some(instance) = generate_mixed_fleet(seed, profiles[seed as usize % profiles.len()]) else { continue };
        let (planner, mut initial) = (Planner::new().budget(0.002), None);
        let create_builder = || planner.fleet_builder(&instance.world, &instance.trips).seed(seed).threads(1);
        let fleet = create_builder().iterations(0).solve().unwrap();
        if instance.features.is_subset_of(lacam::SUPPORTED_FEATURES) {
            match run_lacam(&instance, 0.002, seed) {
                Ok(routes) => (initial, lacam_features) = (Some(routes), lacam_features | instance.features),
                Err(termination) => {
                    assert!(termination != Termination::Exhausted || fleet.plan().is_err(), "seed {seed}")
                }
            }
        }
        assert!(initial.is_none() || !matches!(fleet, Fleet::Impossible(_)), "seed {seed}");
        for routes in initial.into_iter().chain(fleet.plan().map(|plan| plan.routes.clone())) {
            assert_legal(&instance, &routes, seed);
            let cost = super::outcome::sum_arrivals(&routes);
            let refined = create_builder().initial(routes).iterations(24).solve().unwrap();
            let plan = refined.plan().unwrap();
            assert_legal(&instance, &plan.routes, seed);
            assert!((plan.lower_bound..=cost).contains(&plan.sum_of_arrivals()), "seed {seed}");
            refined_features |= if plan.iterations > 0 { instance.features } else { Features::empty() };
        }
    }
    assert_eq!(lacam_features, lacam::SUPPORTED_FEATURES);
    assert_eq!(refined_features, Features::all());
}

#[test]
fn bit_plane_table_agrees_with_the_general_one() {
    let (mut found_count, mut failure_count) = (0, 0);
    for (seed, (width, height)) in (0..).zip([(7, 7), (8, 9), (17, 5), (40, 4), (4, 64), (5, 65), (9, 130), (24, 24)]) {
        let mut rng = SeededRng::new(seed);
        let world =
            World::from_fn(width, height, |cell| cell.x % 2 == 0 || cell.y % 2 == 0 || rng.sample_below(2) == 0)
                .unwrap();
        let (starts, goals) = (sample_cells(&world, &mut rng), sample_cells(&world, &mut rng));
        let create_trip = |(&start, goal)| {
            let finish = if rng.sample_below(4) == 0 { Finish::Leave } else { Finish::Stay };
            Trip::new(start, goal).finish(finish).depart(rng.sample_below(3).into())
        };
        let trips: Vec<_> = starts[..starts.len() / 5].iter().zip(goals).map(create_trip).collect();
        let instance = create_instance(&world, &trips).unwrap();
        let mut actual = BitPlaneTable::new(&instance, 0, usize::MAX).unwrap();
        let mut expected = GeneralTable::new(&instance, &Solver::default());
        for _ in 0..600 {
            let agent = rng.sample_index(trips.len());
            assert_eq!(actual.remove(agent), expected.remove(agent));
            let (solo_route, delay) = (&instance.solo_routes[agent], rng.sample_below(24).into());
            let first_conflicts =
                [actual.list_conflicts(solo_route, delay).next(), expected.list_conflicts(solo_route, delay).next()];
            assert_eq!(first_conflicts[0].map(|it| it.tick), first_conflicts[1].map(|it| it.tick), "seed {seed}");

            let max_arrival = if delay < 12 { solo_route.arrival() + delay } else { LAST_TICK };
            let route = actual.search_route(agent, trips[agent].depart, max_arrival, &mut rng).ok();
            let expected_route = expected.search_route(agent, trips[agent].depart, max_arrival, &mut rng).ok();
            assert_eq!(route.as_ref().map(Route::arrival), expected_route.as_ref().map(Route::arrival), "seed {seed}");
            *(if route.is_some() { &mut found_count } else { &mut failure_count }) += 1;
            if let Some(route) = route.map(Arc::new) {
                assert!(world.find_invalid_move(route.steps(), false).is_none() && expected.is_conflict_free(&route));
                actual.insert(agent, Arc::clone(&route));
                expected.insert(agent, route);
            }
        }
    }
    assert!(found_count > 1000 && failure_count > 300, "{found_count} routes and {failure_count} failures");
}
