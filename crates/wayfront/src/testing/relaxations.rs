//! Proofs on relaxations, named blockers and skipped periods.

use super::compare::{assert_agrees, assert_coverage, create_small_world_planner, for_each_world};
use super::random::Profile;
use super::spec::GateSpec;
use crate::grid::direction::Turn;
use crate::model::agent::Agent;
use crate::model::outcome::Outcome;
use crate::model::route::Route;
use crate::model::trip::Trip;
use crate::planner::Planner;
use crate::search::budget::{SearchBudget, Settings};
use crate::search::period_skipping::QuietSpans;
use crate::search::query::Query;
use crate::search::statistics::Engine;
use crate::search::strategy::Engines;
use crate::world::World;

fn solve_text(text: &str) -> Outcome {
    let scenario = crate::input::Scenario::parse(text).unwrap();
    Planner::new().solve(&scenario.world, &scenario.trip().unwrap()).unwrap()
}

#[test]
fn a_relaxation_that_needs_the_same_engine_is_not_tried() {
    let world = World::from_costs(150, 150, (0..150 * 150).map(|index| 1 + index % 7).collect()).unwrap();
    let agent = Agent::default().turns(&[Turn::Straight, Turn::Left, Turn::Right]).max_straight(3);
    let mut planner = Planner::new();
    assert!(planner.solve(&world, &Trip::new((0, 0), (149, 149)).agent(agent)).unwrap().found().is_some());
    assert_eq!(Vec::from_iter(planner.statistics().attempts.iter().map(|attempt| attempt.engine)), [Engine::Dial]);
}

#[test]
fn optimistic_routes_agree_with_the_oracle() {
    let sparse = Profile { wall_share: 0.1, blizzard_share: 0.0, traffic: 1, patrols: 1, stops: 1, ..Profile::LEVELS };
    let valley = Profile { keys: true, gates: 1, junctions: 2, costs: true, run_limits: true, ..Profile::VALLEY };
    let items = Profile { items: 4, diagonal: true, move_time: true, multi_cell_places: true, ..Profile::PLAIN };
    for profile in [sparse, valley.sized(&[5, 9], &[3, 4]), Profile { keys: true, gates: 2, ..items }] {
        let (mut planner, mut is_accepted) = (create_small_world_planner(), Vec::new());
        (planner.solver.tuning.min_cells_per_sparse_agent, planner.solver.tuning.min_cells_per_sparse_cost) = (1, 1);
        for_each_world(profile, 600, |spec| {
            let (world, trip, tuning) = (&spec.world(), &spec.trip(), &planner.solver.tuning.clone());
            let query = Query { world, trip, features: world.features(trip), tuning, needs_steps: true };
            let settings = Settings::default();
            let optimistic = Engines::default().solve_optimistically(query, &mut SearchBudget::new(&settings, world));
            let outcome = assert_agrees(&mut planner, spec);
            is_accepted
                .push(optimistic.unwrap().inspect(|route| assert_eq!(Some(route), outcome.as_found())).is_some());
        });
        assert_coverage("accepted the route of a relaxation", &is_accepted, 0.02);
    }
}

#[test]
fn relaxations_agree_with_the_oracle() {
    let (mut planner, mut has_blockers) = (Planner::new(), Vec::new());
    for_each_world(Profile::LEVELS, 600, |spec| {
        let (world, trip, solver) = (&spec.world(), &spec.trip(), &mut planner.solver);
        let expected = solver.solve(world, trip).unwrap();
        let query = Query { world, trip, features: world.features(trip), tuning: &solver.tuning, needs_steps: true };
        let actual = solver.engines.solve_relaxations(query, u64::MAX, &mut SearchBudget::new(&solver.settings, world));
        let actual = actual.unwrap().expect("the work is unlimited");
        assert_eq!(actual.as_ref().ok().map(Route::arrival), expected.as_found().map(Route::arrival));
        assert!(actual.as_ref().ok().is_none_or(|route| crate::check::check(world, trip, route).unwrap().is_legal()));
        has_blockers.push(actual.is_err_and(|proof| !proof.blockers.is_empty()));
    });
    assert_coverage("name a blocker", &has_blockers, 0.1);
}

#[test]
fn skipping_periods_agrees_with_the_oracle() {
    let (mut planner, mut has_skipped) = (Planner::new().force_engine(Some(Engine::Sipp)), Vec::new());
    let profile = Profile {
        blizzard_share: 0.1,
        patrols: 1,
        traffic: 1,
        junctions: 1,
        stops: 1,
        no_wait: false,
        ..Profile::MOVES
    };
    for_each_world(profile.sized(&[2, 4, 5, 6], &[1, 2, 4]), 1000, |spec| {
        let mut spec = spec.clone();
        let door = GateSpec {
            cells: vec![spec.goal[0].0],
            pattern: None,
            opens: 150 + spec.depart,
            closes: None,
            closed: Vec::new(),
            key: None,
        };
        spec.gates.iter_mut().for_each(|gate| gate.opens *= 9);
        spec.gates.push(door);
        let is_found = assert_agrees(&mut planner, &spec).found().is_some();
        let world = spec.world();
        has_skipped.push(is_found && QuietSpans::new(&world, &spec.trip(), world.periodicity()).total_length() > 0);
    });
    assert_coverage("skip periods on a route", &has_skipped, 0.05);
}

#[test]
fn a_wait_of_a_trillion_ticks_beside_a_laser_is_skipped() {
    let text = "map = 'S.L.D.E'\ngate = [{ at = 'L', pattern = '#.' }, { at = 'D', opens = 1_000_000_000_000 }]";
    assert_eq!(solve_text(text).found().unwrap().arrival(), 1_000_000_000_002);
}

#[test]
fn a_door_that_closes_early_is_named_among_guards_with_a_long_period() {
    let guards = [("a", 11), ("b", 13), ("c", 17), ("d", 19), ("f", 23)].map(|(corner, dwell)| {
        format!("{{ route = [{{ at = '{corner}', dwell = {dwell} }}, 'z'], repeat = 'bounce' }}")
    });
    let rows =
        "S...................\n.a..b..c..d..f.....z\n....................\n###################D\nE...................";
    let text = format!(
        "map = '''\n{rows}\n'''\ngate = [{{ name = 'door', at = 'D', closes = 5 }}]\npatrol = [{}]",
        guards.join(", ")
    );
    let reason = solve_text(&text).reason().unwrap();
    assert_eq!(reason, "the goal E [0, 4] is never reached: the way is blocked by gate \"door\"");
}

#[test]
fn a_proof_names_the_item_and_the_lock() {
    let text = "map = 'SEDAK'\ntrip.collect = ['A']\ngate = [{ name = 'vault', at = 'D', key = 'K' }]";
    assert_eq!(
        solve_text(text).reason().unwrap(),
        "the item A [3, 0] is never reached: the way is blocked by gate \"vault\""
    );
}
