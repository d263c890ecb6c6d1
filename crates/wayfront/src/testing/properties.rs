//! What must hold of the planner and the checker in every world.

use rand::seq::IndexedRandom;
use rand::{RngExt, SeedableRng};
use rand_chacha::ChaCha8Rng;

use super::compare::{assert_coverage, create_small_world_planner, list_cells};
use super::obstacles::Obstacles;
use super::spec::{build_route, get_neighbor};
use super::{Answer, Oracle, Profile, Spec, assert_agrees, for_each_world};
use crate::check;
use crate::grid::cell::Cell;
use crate::grid::direction::Direction;
use crate::model::outcome::{Limit, Outcome};
use crate::model::trip::Finish;
use crate::planner::Planner;
use crate::search::budget::SearchBudget;
use crate::search::query::Query;
use crate::search::solver::Solver;
use crate::search::statistics::Engine;
use crate::world::obstacles::gate::Gate;
use crate::world::obstacles::patrol::Patrol;
use crate::world::turn_restrictions::Junction;

/// Compares with the oracle under the shipped thresholds and under those that small worlds cross.
fn assert_profile_agrees(profile: Profile, case_count: u64) {
    let (mut planners, mut is_found) = ([Planner::new(), create_small_world_planner()], Vec::new());
    for_each_world(profile, case_count, |spec| {
        let planner = &mut planners[is_found.len() % 2];
        is_found.push(assert_agrees(planner, spec).found().is_some());
    });
    assert_coverage("have a route", &is_found, 0.15);
}

#[test]
fn agrees_on_mid_size_worlds_with_the_shipped_thresholds() {
    let (mut planner, mut engines) = (Planner::new(), std::collections::BTreeSet::new());
    let traffic = Profile { traffic: 60, wall_share: 0.15, depart: 0, ..Profile::PLAIN };
    let valley = Profile { blizzard_share: 0.3, stops: 0, depart: 0, ..Profile::VALLEY };
    for profile in [traffic.sized(&[330], &[6]), traffic.sized(&[40], &[40]), valley.sized(&[330], &[3])] {
        for_each_world(profile, 4, |spec| {
            drop(assert_agrees(&mut planner, spec));
            engines.extend(planner.statistics().attempts.iter().map(|attempt| attempt.engine));
        });
    }
    assert!(engines.contains(&Engine::SippProbe) && engines.contains(&Engine::Wavefront), "{engines:?}");
}

#[test]
fn a_route_longer_than_the_move_limit_is_undecided() {
    let (mut solver, mut is_found) = (Solver::default(), Vec::new());
    for profile in [Profile::PLAIN, Profile::CROWDED, Profile::MIXED] {
        for_each_world(Profile { stops: 2, ..profile }, 100, |spec| {
            let (world, trip) = (&spec.world(), &spec.trip());
            let route = solver.solve(world, trip).unwrap().found();
            is_found.push(route.is_some());
            let Some(route) = route else { return };
            let mut solve_within = |move_limit| {
                let mut budget = SearchBudget::new(&solver.settings, world);
                budget.move_limit = move_limit;
                let query =
                    Query { world, trip, features: world.features(trip), tuning: &solver.tuning, needs_steps: true };
                solver.engines.solve(query, &mut budget).map_err(|failure| failure.into_outcome::<()>(trip))
            };
            let move_count = route.steps().len() - 1;
            assert_eq!(solve_within(move_count), Ok(route));
            assert!(move_count == 0 || solve_within(move_count - 1) == Err(Outcome::Undecided(Limit::Memory)));
        });
    }
    assert_coverage("have a route", &is_found, 0.3);
}

#[test]
fn agrees_in_static_worlds() {
    assert_profile_agrees(Profile::STATIC, 1500);
}

#[test]
fn agrees_across_the_pages_of_the_state_map() {
    assert_profile_agrees(Profile::STATIC.sized(&[15, 18, 35], &[3, 17]), 40);
}

#[test]
fn agrees_with_every_rule_mixed() {
    assert_profile_agrees(Profile::MIXED, 1500);
}

#[test]
fn agrees_with_every_rule_of_movement() {
    assert_profile_agrees(Profile::MOVES, 1000);
    assert_profile_agrees(Profile { blizzard_share: 0.0, patrols: 0, gates: 0, traffic: 0, ..Profile::MOVES }, 1000);
    assert_profile_agrees(Profile { diagonal: true, ..Profile::CROWDED }, 40);
}

#[test]
fn agrees_with_every_rule_of_levels_and_movement() {
    assert_profile_agrees(Profile::LEVELS, 1000);
}

#[test]
fn agrees_with_keys_items_and_sight() {
    let keys_and_items = Profile { gates: 4, keys: true, items: 4, ..Profile::PLAIN };
    assert_profile_agrees(keys_and_items, 500);
    assert_profile_agrees(Profile { patrols: 2, sight: true, ..keys_and_items }.sized(&[7, 10], &[6, 8]), 100);
}

#[test]
fn occupancy_equals_the_simulation() {
    for_each_world(Profile { sight: true, ..Profile::MIXED }, 300, |spec| {
        let (world, obstacles) = (spec.world(), Obstacles::new(spec));
        for (tick, snapshot) in (0..40).map(|tick| (tick, obstacles.at(tick))) {
            for cell in world.floor().cells() {
                assert_eq!(world.hazard_at(cell, tick).is_some(), snapshot.is_occupied(cell), "{cell} at tick {tick}");
            }
        }
    });
}

#[test]
fn an_edited_world_equals_a_rebuilt_one() {
    let (mut planner, mut is_found) = (Planner::new(), Vec::new());
    for_each_world(Profile { water: false, ..Profile::LEVELS }, 400, |spec| {
        let (mut world, trip) = (spec.world(), spec.trip());
        let (expected, cell) = (planner.solve(&world, &trip).unwrap(), trip.starts[0].cell);
        let handles = [
            world.add_gate(Gate::at(cell).pattern(".#")),
            world.add_patrol(Patrol::through([cell])),
            world.add_junction(Junction::new(cell, &[]).arriving(Direction::North)),
        ];
        for cell in spec.list_all_cells() {
            world.set_cost(cell, 7).unwrap();
            // It is refused on a cell that an obstacle uses.
            _ = world.set_wall(cell, spec.is_floor(cell));
        }
        world.prepare();
        for cell in spec.list_all_cells() {
            world.set_cost(cell, spec.get_cost(cell)).unwrap();
            world.set_wall(cell, !spec.is_floor(cell)).unwrap();
        }
        for handle in handles.map(Result::unwrap) {
            assert!(world.remove(handle) && !world.remove(handle));
        }
        assert_eq!(planner.solve(&world, &trip).unwrap(), expected);
        is_found.push(expected.found().is_some());
    });
    assert_coverage("have a route", &is_found, 0.15);
}

#[test]
fn agrees_in_crowded_traffic() {
    assert_profile_agrees(Profile::CROWDED, 100);
    assert_profile_agrees(Profile { traffic: 16, ..Profile::STATIC }.sized(&[6, 9], &[5, 8]), 100);
}

#[test]
fn each_leg_of_a_valley_is_the_earliest_possible() {
    let mut planner = Planner::new();
    for_each_world(Profile::VALLEY, 300, |spec| {
        let Outcome::Found(route) = assert_agrees(&mut planner, spec) else { return };
        for (leg, (stop, _)) in spec.stops.iter().enumerate() {
            let shorter = Spec { stops: spec.stops[..leg].to_vec(), goal: stop.clone(), ..spec.clone() };
            assert_eq!(Oracle::new(&shorter).find_answer(), Answer::Arrives(route.legs()[leg]));
        }
    });
}

#[test]
fn agrees_in_valleys_at_the_edges_of_words() {
    assert_profile_agrees(Profile::VALLEY.sized(Profile::EDGES, &[1, 2, 4]), 12);
    assert_profile_agrees(Profile::VALLEY.sized(&[1, 2, 4], Profile::EDGES), 12);
}

#[test]
fn the_mixed_worlds_have_every_outcome() {
    let answers = (0..200).map(|seed| Oracle::new(&Spec::random(seed, Profile::MIXED)).find_answer());
    let found = answers.filter(|answer| matches!(answer, Answer::Arrives(_))).count();
    assert!((60..160).contains(&found), "{found} of 200 have a route");
}

#[test]
fn a_reused_planner_answers_as_a_fresh_one() {
    let mut reused = Planner::new();
    for profile in [Profile::MIXED, Profile::CROWDED, Profile::VALLEY, Profile::STATIC] {
        for_each_world(profile, 400, |spec| {
            let (world, trip) = (spec.world(), spec.trip());
            let fresh = Planner::new().solve(&world, &trip).unwrap();
            world.prepare();
            assert_eq!(reused.solve(&world, &trip).unwrap(), fresh);
        });
    }
}

#[test]
fn reserving_and_releasing_equals_rebuilding() {
    let mut planner = Planner::new();
    for profile in [Profile::CROWDED, Profile::MIXED] {
        for_each_world(profile, 200, |spec| {
            let (mut expected, trip) = (Spec { traffic: Vec::new(), ..spec.clone() }, spec.trip());
            let (mut world, mut agents) = (expected.world(), Vec::new());
            for (number, agent) in spec.traffic.iter().enumerate() {
                agents.push(world.reserve(agent.route()).unwrap());
                expected.traffic.push(agent.clone());
                if number % 3 == 1 {
                    let removed_index = number * 7 % agents.len();
                    assert_eq!(
                        world.release(agents.remove(removed_index)),
                        Some(expected.traffic.remove(removed_index).route())
                    );
                }
                // A proof names agents by number, and those differ.
                let [changed, rebuilt] = [&world, &expected.world()].map(|world| planner.solve(world, &trip).unwrap());
                assert_eq!((changed.status(), changed.found()), (rebuilt.status(), rebuilt.found()));
            }
        });
    }
}

#[test]
fn horizons_are_exact() {
    for profile in [Profile::MIXED, Profile::CROWDED, Profile::VALLEY, Profile::STATIC] {
        for_each_world(profile, 400, |spec| {
            let (world, trip) = (spec.world(), spec.trip());
            let Some(route) = Planner::new().solve(&world, &trip).unwrap().found() else { return };
            let within = |horizon| Planner::new().horizon(horizon).solve(&world, &trip).unwrap();
            assert_eq!(within(route.arrival()).found().map(|route| route.arrival()), Some(route.arrival()));
            for horizon in [1, 5].into_iter().filter_map(|short| route.arrival().checked_sub(short)) {
                assert_eq!(within(horizon), Outcome::Undecided(Limit::Horizon(horizon)));
            }
        });
    }
}

/// Makes a small change of the kind that might still be legal.
fn mutate(cells: &mut Vec<Cell>, rng: &mut ChaCha8Rng) {
    let at = rng.random_range(0..cells.len());
    let (cell, neighbor) = (cells[at], get_neighbor(cells[at], *Direction::ALL.choose(rng).unwrap()));
    match rng.random_range(0..5) {
        0 => cells.insert(at, cell),
        1 if cells.len() > 1 => drop(cells.remove(at)),
        2 => cells[at] = neighbor,
        3 => cells.truncate(at + 1),
        _ => drop(cells.splice(at..at, [cell, neighbor])),
    }
}

#[test]
fn check_agrees_with_the_oracle() {
    let mut planner = Planner::new();
    for_each_world(Profile::LEVELS, 900, |spec| {
        let (world, trip, oracle) = (spec.world(), spec.trip(), Oracle::new(spec));
        // A route that ignores the obstacles is a good source of collisions and swaps.
        let static_world = Spec { rows: spec.rows.clone(), ..Spec::default() }.world();
        let mut rng = ChaCha8Rng::seed_from_u64(0);
        for route in
            [&world, &static_world].into_iter().filter_map(|world| planner.solve(world, &trip).unwrap().found())
        {
            for changes in (0..16).map(|attempt| attempt % 4) {
                let mut cells = list_cells(&route);
                (0..changes).for_each(|_| mutate(&mut cells, &mut rng));
                let verdict = check(&world, &trip, &build_route(&cells, spec.depart, Finish::Stay)).unwrap();
                assert_eq!(verdict.is_legal(), oracle.allows(&cells), "{verdict:?} for {cells:?}");
            }
        }
    });
}

#[test]
fn the_oracle_counts_the_routes_across_a_room() {
    let spec = Spec {
        rows: vec!["....".into(); 3],
        starts: vec![crate::Start::at((0, 0))],
        goal: vec![(Cell::new(3, 2), None)],
        ..Spec::default()
    };
    let oracle = Oracle::new(&spec);
    assert_eq!((oracle.find_answer(), oracle.count_routes(5)), (Answer::Arrives(5), 10_u8.into()));
    assert_eq!(oracle.cells_by_tick(5).iter().map(|cells| cells.len()).collect::<Vec<_>>(), [1, 2, 3, 3, 2, 1]);
}
