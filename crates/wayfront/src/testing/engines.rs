//! Each engine by itself, at every level of vector instructions that this CPU has.

use fearless_simd::Level;
#[cfg(target_arch = "x86_64")]
use fearless_simd::Simd;

use super::compare::{assert_coverage, create_small_world_planner};
use super::{Profile, Spec, assert_agrees, for_each_world};
use crate::check;
use crate::grid::cell::Cell;
use crate::grid::direction::Direction;
use crate::model::agent::Agent;
use crate::model::outcome::{Cause, Outcome};
use crate::model::route::Route;
use crate::model::trip::Trip;
use crate::planner::Planner;
use crate::search::statistics::Engine;
use crate::world::World;
use crate::world::obstacles::gate::Gate;

/// The widest first.
pub(crate) fn list_simd_levels() -> Vec<Level> {
    let best = Level::new();
    let mut list_simd_levels = vec![best];
    #[cfg(target_arch = "x86_64")]
    list_simd_levels.extend([best.as_avx2().map(Simd::level), best.as_sse4_2().map(Simd::level)].into_iter().flatten());
    list_simd_levels.push(Level::fallback());
    list_simd_levels
}

fn create_planner(engine: Engine, level: Level) -> Planner {
    let mut planner = create_small_world_planner().force_engine(Some(engine));
    planner.solver.tuning.simd_level = Some(level);
    planner
}

fn has_run(planner: &Planner, engine: Engine) -> bool {
    planner.statistics().attempts.iter().any(|attempt| attempt.engine == engine)
}

/// Asserts that `engine` finds the arrival of `expected`, with a legal route.
fn assert_same_arrival(engine: Engine, world: &World, trip: &Trip, expected: &Outcome) {
    let actual = create_planner(engine, Level::new()).solve(world, trip).unwrap();
    let summarize = |outcome: &Outcome| (outcome.status(), outcome.as_found().map(Route::arrival));
    assert_eq!(summarize(&actual), summarize(expected));
    for route in [&actual, expected].into_iter().filter_map(Outcome::as_found) {
        assert!(check(world, trip, route).unwrap().is_legal(), "{route:?}");
    }
}

fn assert_engines_agree(profile: Profile, case_count: u64) {
    assert_engines_agree_after(profile, case_count, |_| {});
}

/// Holds the wavefront, at every SIMD level, and SIPP to the oracle on random worlds that `edit` has changed.
fn assert_engines_agree_after(profile: Profile, case_count: u64, edit: impl Fn(&mut Spec)) {
    let mut planners: Vec<_> =
        list_simd_levels().into_iter().map(|level| create_planner(Engine::Wavefront, level)).collect();
    let mut used_wavefront = Vec::new();
    for_each_world(profile, case_count, |spec| {
        let mut spec = spec.clone();
        edit(&mut spec);
        let (world, trip) = (spec.world(), spec.trip());
        let outcome = assert_agrees(&mut planners[0], &spec);
        used_wavefront.push(has_run(&planners[0], Engine::Wavefront));
        for planner in &mut planners[1..] {
            assert_eq!(planner.solve(&world, &trip).unwrap(), outcome);
        }
        assert_same_arrival(Engine::Sipp, &world, &trip, &outcome);
    });
    assert_coverage("ran the wavefront", &used_wavefront, 0.3);
}

/// The rules of the kernel for unit moves.
const UNIT_RULES: Profile =
    Profile { turns: false, headings: false, junctions: 0, diagonal: true, sight: true, ..Profile::MIXED };
/// Every rule that the wavefront supports.
const ALL_RULES: Profile = Profile { water: false, sight: true, ..Profile::MOVES };

#[test]
fn on_small_worlds_with_mixed_rules() {
    for (profile, case_count) in [(UNIT_RULES, 800), (Profile::MIXED, 800), (ALL_RULES, 800)] {
        assert_engines_agree(profile.sized(&[3, 5, 8], &[3, 4, 6]), case_count);
        assert_engines_agree(Profile { patrols: 0, gates: 0, traffic: 8, ..profile }, case_count / 2);
    }
    assert_engines_agree(Profile { turns: true, diagonal: true, ..Profile::CROWDED }, 80);
}

#[test]
fn across_tiles_and_strips() {
    for rules in [UNIT_RULES, ALL_RULES] {
        let long = Profile { wall_share: 0.05, stops: 2, ..rules };
        assert_engines_agree(long.sized(&[15, 17, 34, 50], &[4, 6]), 30);
        assert_engines_agree(long.sized(&[4, 6], &[62, 66, 130]), 20);
        let dense_traffic = Profile { blizzard_share: 0.0, patrols: 0, gates: 0, traffic: 150, ..long };
        assert_engines_agree(dense_traffic.sized(&[3, 18], &[66]), 12);
    }
}

#[test]
fn in_valleys_with_slow_moves_and_turns() {
    let valley =
        Profile { turns: true, no_wait: true, diagonal: true, junctions: 5, blizzard_share: 0.3, ..Profile::VALLEY };
    assert_engines_agree(valley.sized(&[15, 33, 70], &[2, 4]), 30);
    assert_engines_agree(valley.sized(&[2, 4], &[63, 127]), 10);
    let sparse = Profile { blizzard_share: 0.08, ..valley }.sized(&[6, 20], &[3, 5]);
    assert_engines_agree_after(sparse, 100, |spec| spec.turn_ticks *= 5);
}

#[test]
fn with_keys_and_items() {
    for rules in [UNIT_RULES, ALL_RULES] {
        let level = Profile { keys: true, items: 3, stops: 2, blizzard_share: 0.15, ..rules };
        assert_engines_agree(level.sized(&[3, 5, 8], &[3, 4, 6]), 500);
        assert_engines_agree(Profile { wall_share: 0.05, patrols: 0, ..level }.sized(&[17, 50], &[3, 4]), 25);
    }
    let valley = Profile { keys: true, gates: 2, items: 2, blizzard_share: 0.3, ..Profile::VALLEY };
    assert_engines_agree(valley.sized(&[70, 100], &[2, 4]), 15);
}

#[test]
fn a_move_into_a_locked_gate_does_not_delay_extinction() {
    let mut world = World::from_costs(4, 1, vec![1, 9, 1, 1]).unwrap();
    world.add_gate(Gate::at((1, 0)).key((3, 0))).unwrap();
    world.add_gate(Gate::at((2, 0)).pattern(".#")).unwrap();
    let (trip, level) = (Trip::new((0, 0), (3, 0)).agent(Agent::default().wait(false)), Level::new());
    let [by_wavefront, by_sipp] = [Engine::Wavefront, Engine::Sipp].map(|engine| {
        let mut planner = create_planner(engine, level);
        planner.solver.tuning.proves_static_failures = false;
        planner.solve(&world, &trip).unwrap()
    });
    let Outcome::None(proof) = by_wavefront else { panic!("{by_wavefront:?}") };
    assert_eq!((proof.cause, by_sipp.status()), (Cause::NoSafeCell { tick: 1 }, "none"));
}

#[test]
fn with_long_dwells_and_late_events() {
    let profile = Profile { blizzard_share: 0.1, stops: 2, ..Profile::MIXED }.sized(&[3, 4, 6], &[3, 4]);
    assert_engines_agree_after(profile, 400, |spec| {
        spec.gates.iter_mut().for_each(|gate| gate.opens *= 23);
        spec.stops.iter_mut().for_each(|(_, dwell)| *dwell *= 41);
        spec.traffic.iter_mut().for_each(|agent| agent.appears *= 37);
    });
}

#[test]
fn whole_periods_of_waiting_are_skipped() {
    const LATE_TICK: u64 = 1_000_000_000_000;
    let mut world =
        World::from_fn(9, 5, |cell| cell.y % 4 != 0 && cell.x % 8 != 0 || cell.x == 1 + cell.y / 4 * 6).unwrap();
    world.add_blizzard((3, 2), Direction::East).unwrap();
    world.add_gate(Gate::at((7, 4)).opens(LATE_TICK)).unwrap();
    let mut planner = create_planner(Engine::Wavefront, Level::new());
    let trip = Trip::new((1, 0), (7, 4));
    for (trip, expected_arrival) in [
        (trip.clone(), LATE_TICK),
        (trip.dwell_at((7, 4), LATE_TICK).agent(Agent::default().turn_ticks(1)), 2 * LATE_TICK),
    ] {
        let route = planner.solve(&world, &trip).unwrap().found().unwrap();
        assert_eq!((route.arrival(), planner.statistics().engine), (expected_arrival, Some(Engine::Wavefront)));
        assert!(check(&world, &trip, &route).unwrap().is_legal());
    }
}

#[test]
fn a_long_dwell_does_not_prevent_a_proof() {
    let mut world = World::from_fn(7, 4, |cell| cell.y != 2).unwrap();
    world.add_blizzard((3, 1), Direction::East).unwrap();
    let mut planner = create_planner(Engine::Wavefront, Level::new());
    let trip = Trip::new((0, 0), (6, 3)).dwell_at((6, 0), 1 << 40).agent(Agent::default().turn_ticks(1));
    assert_eq!(planner.solve(&world, &trip).unwrap().status(), "none");
    // The sweep ends by itself within a few periods, long before its budget would interrupt it.
    assert!(has_run(&planner, Engine::Wavefront) && planner.statistics().expanded_states() < 100_000);
}

#[test]
fn with_targets_of_many_tiles() {
    let profile = Profile { blizzard_share: 0.4, ..Profile::VALLEY }.sized(&[40], &[66]);
    assert_engines_agree_after(profile, 4, |spec| {
        let list_column = |x| (1..=66).map(move |y| (Cell::new(x, y), None));
        spec.stops = vec![(list_column(15).chain(list_column(16)).filter(|(cell, _)| cell.y > 55).collect(), 1)];
        spec.goal = list_column(40).collect();
    });
}

/// The traffic planes are updated in place, also where agents collide and where a block has a bitmap.
#[test]
fn after_reserve_and_release() {
    let profile = Profile { traffic: 200, diagonal: true, ..Profile::CROWDED }.sized(&[16, 20], &[40]);
    for_each_world(profile, 12, |spec| {
        let (mut world, trip, mut planner) =
            (spec.world(), spec.trip(), create_planner(Engine::Wavefront, Level::new()));
        let mut agents: Vec<_> = world.traffic().map(|(agent, _)| agent).collect();
        while agents.len() > 1 {
            assert_same_arrival(Engine::Sipp, &world, &trip, &planner.solve(&world, &trip).unwrap());
            let routes: Vec<_> = agents.drain(..agents.len() / 2).filter_map(|agent| world.release(agent)).collect();
            agents.extend(routes.into_iter().skip(1).step_by(2).map(|route| world.reserve(route).unwrap()));
        }
    });
}

#[test]
fn in_valleys_at_the_edges_of_lanes_and_words() {
    const WITH_BORDER: &[u32] = &[29, 30, 31, 61, 62, 63, 125, 126, 127];
    for edges in [Profile::EDGES, WITH_BORDER] {
        assert_engines_agree(Profile::VALLEY.sized(edges, &[1, 2, 4]), 20);
        assert_engines_agree(Profile::VALLEY.sized(&[1, 2, 4], edges), 20);
    }
    assert_engines_agree(Profile::VALLEY.sized(&[31, 33], &[30, 33]), 4);
}

/// These are too large for the oracle, but not for the other engine.
#[test]
fn in_valleys_large_enough_to_saturate() {
    let walled = Profile { wall_share: 0.2, blizzard_share: 0.3, ..Profile::VALLEY };
    for profile in [Profile::VALLEY, walled, Profile { turns: true, diagonal: true, wall_share: 0.0, ..walled }] {
        for profile in [profile.sized(&[170], &[170]), profile.sized(&[700], &[7]), profile.sized(&[20], &[1000])] {
            for_each_world(Profile { stops: 1, ..profile }, 2, |spec| {
                let (world, trip) = (spec.world(), spec.trip());
                assert_same_arrival(Engine::Sipp, &world, &trip, &Planner::new().solve(&world, &trip).unwrap());
            });
        }
    }
}

/// The frontier passes the door long before it opens, and could take the detour.
#[test]
fn saturation_keeps_a_route_that_opens_behind_the_frontier() {
    for (wall, door) in [62, 63, 64, 65].into_iter().flat_map(|wall| [15, 16, 40].map(|door| (wall, door))) {
        for (start, goal) in [(1, 128), (128, 1)] {
            let mut world = World::from_fn(600, 130, |cell| cell.y != wall || [door, 599].contains(&cell.x)).unwrap();
            world.add_blizzard((300, 100), Direction::East).unwrap();
            world.add_gate(Gate::at((door, wall)).opens(400)).unwrap();
            let outcome =
                create_planner(Engine::Wavefront, Level::new()).solve(&world, &Trip::new((0, start), (door, goal)));
            assert_eq!(outcome.unwrap().found().unwrap().arrival(), 400 + u64::from(wall.abs_diff(goal)));
        }
    }
}

#[test]
fn jps_is_optimal() {
    let mut planner = Planner::new();
    for wall_share in [0.03, 0.2, 0.45] {
        let profile = Profile { wall_share, stops: 2, dwell: 2, ..Profile::PLAIN };
        for_each_world(profile.sized(&[2, 7, 20], &[3, 9, 20]), 100, |spec| drop(assert_agrees(&mut planner, spec)));
        // Larger maps are held to plain A*.
        for_each_world(profile.sized(&[1, 16, 50, 130], &[63, 64, 65, 200]), 40, |spec| {
            let (world, trip) = (spec.world(), spec.trip());
            assert_same_arrival(Engine::AStar, &world, &trip, &planner.solve(&world, &trip).unwrap());
            assert!(has_run(&planner, Engine::Jps));
        });
    }
}

#[test]
fn breadth_first_and_a_star_break_ties_alike() {
    let mut planner = Planner::new();
    let profile = Profile { junctions: 30, stops: 0, wall_share: 0.1, ..Profile::STATIC };
    let (mut astar, mut used_bfs) = (create_planner(Engine::AStar, Level::new()), Vec::new());
    for_each_world(profile, 1500, |spec| {
        let route = assert_agrees(&mut planner, spec).found();
        used_bfs.push(has_run(&planner, Engine::Bfs));
        if has_run(&planner, Engine::Bfs) {
            assert_eq!(route, astar.solve(&spec.world(), &spec.trip()).unwrap().found());
        }
    });
    assert_coverage("ran the BFS", &used_bfs, 0.08);
}
