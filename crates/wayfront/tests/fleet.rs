//! The public behavior of fleets. Every plan is validated by the checker, which shares no code with the planner.

use std::ops::ControlFlow;
use std::time::Duration;

use serde_json::{Value, json};
use wayfront::report::{FleetAnswer, Report};
use wayfront::{
    Agent, Cell, Direction, Finish, Fleet, FleetProgress, Gate, Kind, Place, Plan, Planner, Route, Scenario, Trip,
    World, check_plan_with_trips,
};

fn parse_world(map: &str) -> World {
    Scenario::parse(map).unwrap().world
}

#[track_caller]
fn expect_legal_plan(world: &World, trips: &[Trip], fleet: Fleet) -> Plan {
    let Fleet::Placed(plan) = fleet else { panic!("{fleet}") };
    assert_eq!(plan.routes.len(), trips.len());
    assert_eq!(check_plan_with_trips(world, &plan.routes, trips).unwrap(), []);
    assert!(plan.lower_bound <= plan.sum_of_arrivals());
    plan
}

#[track_caller]
fn solve_and_check(world: &World, trips: &[Trip], seed: u64) -> Plan {
    expect_legal_plan(world, trips, Planner::new().fleet(world, trips, seed).unwrap())
}

/// Returns a 12 × 12 room with 120 floor cells, and trips between two permutations of them.
fn create_instance(agent_count: usize, agent: Agent) -> (World, Vec<Trip>) {
    let world = World::from_fn(12, 12, |cell| cell.x % 3 != 1 || cell.y % 2 != 1).unwrap();
    let cells: Vec<_> =
        (0..144).map(|index| Cell::new(index % 12, index / 12)).filter(|&it| world.is_floor(it)).collect();
    let create_trip = |index: usize| Trip::new(cells[index * 37 % 120], cells[(index * 71 + 50) % 120]).agent(agent);
    (world, (0..agent_count).map(create_trip).collect())
}

fn convert_to_json(world: &World, trips: &[Trip]) -> Value {
    let fleet = Planner::new().budget(0.01).fleet(world, trips, 0).unwrap();
    serde_json::from_str(&FleetAnswer::new(world, &Kind::Grid, trips, &fleet).to_json()).unwrap()
}

#[test]
fn dense_fleets_are_placed_deterministically() {
    for (agent_count, turn_ticks) in [(40, 0), (90, 0), (70, 1)] {
        let (world, trips) = create_instance(agent_count, Agent::default().turn_ticks(turn_ticks));
        assert_eq!(solve_and_check(&world, &trips, 1), solve_and_check(&world, &trips, 1));
        assert_ne!(solve_and_check(&world, &trips, 1), solve_and_check(&world, &trips, 2));
    }
}

#[test]
fn iterations_give_the_same_plan_on_any_number_of_threads() {
    for agent in [Agent::default(), Agent::default().turn_ticks(1)] {
        let (world, trips) = create_instance(40, agent);
        let [first, one_thread, two_threads] = [(0, 1), (400, 1), (400, 2)].map(|(iterations, threads)| {
            let fleet = Planner::new().fleet_builder(&world, &trips).iterations(iterations).threads(threads).solve();
            expect_legal_plan(&world, &trips, fleet.unwrap())
        });
        assert_eq!((&one_thread, first.iterations, one_thread.iterations), (&two_threads, 0, 400));
        assert!(one_thread.sum_of_arrivals() < first.sum_of_arrivals());
    }
}

#[test]
fn cancelled_refinement_returns_the_best_plan() {
    let ((world, trips), planner, mut sums) = (create_instance(60, Agent::default()), Planner::new(), Vec::new());
    let record_sum = |progress: FleetProgress| {
        sums.extend(progress.sum_of_arrivals);
        if sums.len() < 2000 { ControlFlow::Continue(()) } else { ControlFlow::Break(()) }
    };
    let fleet =
        planner.fleet_builder(&world, &trips).time_limit(Duration::MAX).threads(2).on_progress(record_sum).solve();
    sums.push(expect_legal_plan(&world, &trips, fleet.unwrap()).sum_of_arrivals());
    assert!(sums.is_sorted_by(|a, b| a >= b) && sums[2000] < sums[0], "{sums:?}");
}

#[test]
fn stop_before_the_first_plan_is_undecided() {
    let ((world, trips), planner) = (create_instance(10, Agent::default()), Planner::new());
    let cancel =
        |it: FleetProgress| if it.placed_count == 5 { ControlFlow::Break(()) } else { ControlFlow::Continue(()) };
    let Ok(Fleet::Undecided(unsolved)) = planner.fleet_builder(&world, &trips).on_progress(cancel).solve() else {
        panic!()
    };
    assert_eq!((&*unsolved.reason, unsolved.partial_routes.iter().flatten().count()), ("the search was cancelled", 5));
    let fleet = planner.fleet_builder(&world, &trips).time_limit(Duration::ZERO).solve().unwrap();
    assert_eq!(fleet.to_string(), "Undecided: the time limit passed before a plan was found");
}

#[test]
fn initial_plan_is_validated_and_refined() {
    let (world, trips, planner) = (World::new(3, 1).unwrap(), [Trip::new((0, 0), (1, 0))], Planner::new());
    let refine = |routes| planner.fleet_builder(&world, &trips).initial(routes).solve();
    let plan = expect_legal_plan(&world, &trips, refine(vec![Route::from_cells([(0, 0), (0, 0), (1, 0)])]).unwrap());
    assert_eq!((plan.sum_of_arrivals(), plan.is_optimal), (1, true));
    assert!(refine(vec![Route::from_cells([(0, 0)])]).unwrap_err().cause().starts_with("the initial plan is illegal"));
    assert!(refine(Vec::new()).unwrap_err().cause().starts_with("the initial plan has 0 routes"));
}

#[test]
fn agents_in_single_file_do_not_wait() {
    let trips: Vec<_> = (0..20).map(|x| Trip::new((x, 0), (x + 3, 0))).collect();
    assert_eq!(solve_and_check(&World::new(23, 1).unwrap(), &trips, 0).sum_of_arrivals(), 60);
}

#[test]
fn two_agents_pass_at_a_bay_optimally() {
    let world = parse_world("#########\n#.......#\n####.####\n#########");
    let plan = solve_and_check(&world, &[Trip::new((1, 1), (7, 1)), Trip::new((7, 1), (1, 1))], 0);
    assert_eq!((plan.sum_of_arrivals(), plan.lower_bound, plan.is_optimal), (15, 12, true));
}

#[test]
fn agents_share_a_start_and_an_exit_at_distant_ticks() {
    let trips = [0, 1, 1 << 30].map(|tick| Trip::new((0, 0), (3, 0)).depart(tick).finish(Finish::Leave));
    let plan = solve_and_check(&World::new(4, 1).unwrap(), &trips, 0);
    assert_eq!(plan.routes.iter().map(Route::arrival).collect::<Vec<_>>(), [3, 4, (1 << 30) + 3]);
}

#[test]
fn agents_are_assigned_distinct_cells_of_a_target_set() {
    let (west, east): (Place, Place) = ((0..2).map(|y| (0, y)).collect(), (0..2).map(|y| (3, y)).collect());
    let (world, trips) = (World::new(4, 2).unwrap(), vec![Trip::new(west, east); 3]);
    assert_eq!(solve_and_check(&world, &trips[..2], 0).sum_of_arrivals(), 6);
    assert_eq!(Planner::new().fleet(&world, &trips, 0).unwrap().status(), "none");
}

#[test]
fn plan_does_not_pass_the_horizon() {
    let (world, trips) = (World::new(3, 2).unwrap(), [Trip::new((0, 0), (2, 0)), Trip::new((2, 0), (0, 0))]);
    let get_status = |horizon| Planner::new().horizon(horizon).fleet(&world, &trips, 0).unwrap().status();
    assert_eq!((get_status(3), get_status(4)), ("undecided", "found"));
}

#[test]
fn json_without_a_plan_has_the_reason_the_bound_and_the_partial_plan() {
    let (mut world, trips) = (World::new(4, 1).unwrap(), [Trip::new((0, 0), (3, 0)), Trip::new((3, 0), (0, 0))]);
    let impossible = convert_to_json(&world, &trips);
    assert_eq!(
        json!([impossible["status"], impossible["lower_bound"], impossible["routes"]]),
        json!(["none", 6, null])
    );
    assert_eq!(impossible["partial_routes"].as_array().unwrap().iter().filter(|route| route.is_null()).count(), 1);

    world.add_gate(Gate::at((1, 0)).closed(90, 91)).unwrap();
    let undecided = convert_to_json(&world, &trips);
    assert_eq!(
        undecided["reason"],
        "prioritized planning found no plan, and the complete search does not support timed gates"
    );
    assert_eq!(json!([undecided["status"], undecided["unplaced"].as_array().unwrap().len()]), json!(["undecided", 1]));

    let walled_off = convert_to_json(&World::from_fn(4, 1, |cell| cell.x != 2).unwrap(), &trips[..1]);
    assert_eq!(json!([walled_off["status"], walled_off["lower_bound"]]), json!(["none", null]));
    assert!(walled_off["reason"].as_str().unwrap().starts_with("agent 0 has no route even alone: the goal [3, 0]"));
}

#[test]
fn json_distinguishes_a_turn_from_a_wait() {
    let trip = Trip::new((0, 0), (1, 0)).heading(Direction::North).agent(Agent::default().turn_ticks(1));
    let action = &convert_to_json(&World::new(2, 1).unwrap(), &[trip])["routes"][0]["actions"][0];
    assert_eq!(json!([action["action"], action["heading"]]), json!(["turn-right", "east"]));
}

#[test]
fn shared_ends_and_invalid_trips_are_errors() {
    let (world, first) = (World::new(3, 3).unwrap(), Trip::new((0, 0), (2, 2)));
    let get_error = |second| Planner::new().fleet(&world, &[first.clone(), second], 0).unwrap_err().to_string();
    assert!(get_error(Trip::new((0, 0), (1, 1))).starts_with("agents 0 and 1 have the same start, [0, 0]"));
    assert!(get_error(Trip::new((1, 1), (2, 2))).starts_with("agents 0 and 1 have the same goal, [2, 2]"));
    assert!(get_error(Trip::new((1, 1), (7, 7))).starts_with("agent 1: the goal [7, 7] is off"));
}

#[test]
fn empty_fleet_is_placed() {
    assert!(solve_and_check(&World::new(1, 1).unwrap(), &[], 0).is_optimal);
}
