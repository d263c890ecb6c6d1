//! Jump point search, with and without its index, against the oracle and the general engines.

use super::compare::create_small_world_planner;
use super::{Profile, assert_agrees, assert_coverage, for_each_world};
use crate::check;
use crate::grid::cell::Cell;
use crate::grid::direction::{Diagonal, Direction};
use crate::model::agent::Agent;
use crate::model::outcome::Outcome;
use crate::model::place::Place;
use crate::model::route::Route;
use crate::model::trip::Trip;
use crate::planner::Planner;
use crate::search::statistics::Engine;
use crate::world::World;
use crate::world::obstacles::gate::Gate;
use crate::world::obstacles::patrol::{Patrol, Repeat};
use crate::world::turn_restrictions::Junction;

const UNIFORM: Profile = Profile {
    diagonal: true,
    move_time: true,
    stops: 2,
    dwell: 2,
    no_wait: true,
    multi_cell_places: true,
    any_finish: true,
    ..Profile::PLAIN
};
const IRREGULAR: Profile =
    Profile { patrols: 3, gates: 3, junctions: 3, costs: true, sight: true, stops: 1, no_wait: false, ..UNIFORM };
const JUMP_ENGINES: [Engine; 2] = [Engine::Jps, Engine::JumpGraph];

fn create_planner(engine: Engine) -> Planner {
    let mut planner = Planner::new().force_engine(Some(engine));
    planner.solver.tuning.uses_index = engine == Engine::JumpGraph;
    planner
}

/// Asserts that `planner` finds the arrival of `expected`, by a legal route, and returns the engine that answered.
fn assert_same_arrival(planner: &mut Planner, world: &World, trip: &Trip, expected: &Outcome) -> Option<Engine> {
    let actual = planner.solve(world, trip).unwrap();
    let summarize = |outcome: &Outcome| (outcome.status(), outcome.as_found().map(Route::arrival));
    assert_eq!(summarize(&actual), summarize(expected), "{} for {trip:?}", planner.statistics());
    if let Some(route) = actual.as_found() {
        assert!(check(world, trip, route).unwrap().is_legal(), "{trip:?} {route:?}");
    }
    planner.statistics().engine
}

/// Every diagonal mode, at both ends of the supported ratios and between them.
fn list_agents() -> Vec<Agent> {
    let create_agent = |(&diagonal, (straight_ticks, diagonal_ticks))| {
        Agent::default().diagonal(diagonal).straight_ticks(straight_ticks).diagonal_ticks(diagonal_ticks)
    };
    let durations = [(1, 1), (1, 2), (2, 3), Agent::OCTILE_TICKS];
    Diagonal::ALL.iter().flat_map(|diagonal| durations.map(|ticks| (diagonal, ticks))).map(create_agent).collect()
}

/// Returns `count` floor cells that are spread over `world`.
fn sample_floor(world: &World, count: usize) -> Vec<Cell> {
    let floor: Vec<Cell> = world.floor().cells().collect();
    (0..count).map(|index| floor[(index * index * 7919 + index * 31) % floor.len()]).collect()
}

#[test]
fn agrees_with_the_oracle() {
    let turning = Profile { turns: true, diagonal: false, ..UNIFORM };
    for (profile, engines, min_share) in
        [(UNIFORM, &JUMP_ENGINES[..], 0.3), (IRREGULAR, &JUMP_ENGINES, 0.15), (turning, &[Engine::Jps], 0.2)]
    {
        for &engine in engines {
            let (mut planner, mut used_engine) = (create_planner(engine), Vec::new());
            for_each_world(profile.sized(&[2, 5, 9], &[1, 4, 8]), 800, |spec| {
                drop(assert_agrees(&mut planner, spec));
                used_engine.push(planner.statistics().engine == Some(engine));
            });
            assert_coverage("were answered by jumps", &used_engine, min_share);
        }
    }
}

/// The sizes cross the words of the bit planes and the longest run of the jump table.
#[test]
fn agrees_with_a_star_under_every_metric() {
    let (mut astar, mut planners) = (create_planner(Engine::AStar), JUMP_ENGINES.map(create_planner));
    for wall_share in [0.004, 0.08, 0.45] {
        let profile = Profile { wall_share, ..Profile::PLAIN };
        for profile in [profile.sized(&[1, 17, 64], &[63, 65, 140]), profile.sized(&[129, 290], &[2, 30])] {
            for_each_world(profile, 4, |spec| {
                let world = spec.world();
                let cells = sample_floor(&world, 8);
                for (agent, pair) in
                    list_agents().into_iter().flat_map(|agent| cells.chunks(2).map(move |pair| (agent, pair)))
                {
                    let trip = Trip::new(pair[0], pair[1]).agent(agent);
                    let expected = astar.solve(&world, &trip).unwrap();
                    for (planner, engine) in planners.iter_mut().zip(JUMP_ENGINES) {
                        assert_eq!(assert_same_arrival(planner, &world, &trip, &expected), Some(engine));
                    }
                }
            });
        }
    }
}

#[test]
fn agrees_with_a_star_when_turns_take_time() {
    let (mut astar, mut planner) = (create_planner(Engine::AStar), create_planner(Engine::Jps));
    for wall_share in [0.02, 0.2, 0.45] {
        for_each_world(Profile { wall_share, ..Profile::PLAIN }.sized(&[1, 7, 33, 70], &[2, 18, 66]), 30, |spec| {
            let world = spec.world();
            let cells = sample_floor(&world, 24);
            for (index, group) in cells.chunks(4).enumerate() {
                let agent = Agent::default().turn_ticks([1, 3, 1000][index % 3]).straight_ticks(1 + index as u64 % 2);
                let goal: Place = group[1..2 + index % 3].iter().copied().collect();
                let trip = Trip::new(group[0], goal).agent(agent);
                let with_stops = trip.clone().via(cells[index]).dwell_at(group[index % 4], 2).via(group[1]);
                for trip in [trip.clone().heading(Direction::CARDINAL[index % 4]), trip, with_stops] {
                    let expected = astar.solve(&world, &trip).unwrap();
                    assert_eq!(assert_same_arrival(&mut planner, &world, &trip, &expected), Some(Engine::Jps));
                }
            }
        });
    }
}

#[test]
fn agrees_with_sipp_among_irregular_cells() {
    let (mut sipp, mut planners, mut used_jumps) =
        (create_planner(Engine::Sipp), JUMP_ENGINES.map(create_planner), Vec::new());
    for_each_world(Profile { wall_share: 0.35, ..Profile::PLAIN }.sized(&[12, 30, 70], &[9, 20]), 60, |spec| {
        let mut world = spec.world();
        let cells = sample_floor(&world, 26);
        for group in cells[6..].chunks(4) {
            world.add_gate(Gate::at(group[0]).pattern("..###")).unwrap();
            world.set_cost(group[1], 3).unwrap();
            let exits = [Direction::North, Direction::West, Direction::SouthEast];
            world.add_junction(Junction::new(group[2], &exits).arriving(Direction::East)).unwrap();
            let lane = (0..5).map(|moves| group[3].advance(Direction::East, moves));
            let lane_end = lane.take_while(|&cell| world.is_floor(cell)).last().filter(|&end| end != group[3]);
            if let Some(end) = lane_end {
                world.add_patrol(Patrol::through([group[3], end]).repeat(Repeat::Bounce)).unwrap();
            }
        }
        for agent in list_agents().into_iter().filter(|agent| agent.straight_ticks < 10) {
            for pair in cells[..10].chunks(2) {
                let trip = Trip::new(pair[0], pair[1]).agent(agent);
                let expected = sipp.solve(&world, &trip).unwrap();
                for (planner, engine) in planners.iter_mut().zip(JUMP_ENGINES) {
                    used_jumps.push(assert_same_arrival(planner, &world, &trip, &expected) == Some(engine));
                }
            }
        }
    });
    assert_coverage("were answered by jumps", &used_jumps, 0.6);
}

#[test]
fn a_static_route_is_accepted_only_if_it_is_safe() {
    let (mut planner, mut used_jumps) = (create_small_world_planner(), Vec::new());
    planner.solver.tuning.min_cells_per_sparse_agent = 1;
    let profile = Profile { traffic: 3, patrols: 1, gates: 1, blizzard_share: 0.05, ..UNIFORM };
    for_each_world(profile, 1500, |spec| {
        let is_found = assert_agrees(&mut planner, spec).found().is_some();
        used_jumps.push(is_found && spec.world().has_traffic() && planner.statistics().engine == Some(Engine::Jps));
    });
    assert_coverage("accepted the static route among traffic", &used_jumps, 0.03);
}

#[test]
fn a_repaired_route_agrees_with_the_oracle() {
    let (mut planner, mut is_repaired) = (create_small_world_planner(), Vec::new());
    (planner.solver.tuning.min_cells_per_sparse_agent, planner.solver.tuning.min_cells_per_repair_agent) = (1, 1);
    let obstacles = Profile { traffic: 10, patrols: 1, gates: 1, blizzard_share: 0.02, ..Profile::PLAIN };
    let profile = Profile { depart: 5, any_finish: true, multi_cell_places: true, ..obstacles };
    for_each_world(profile.sized(&[4, 8, 13], &[3, 7, 10]), 1000, |spec| {
        let is_found = assert_agrees(&mut planner, spec).found().is_some();
        is_repaired.push(is_found && planner.statistics().engine == Some(Engine::RouteRepair));
    });
    assert_coverage("repaired the static route", &is_repaired, 0.15);
}

#[test]
fn a_4_connected_route_turns_once_if_it_can() {
    let world = World::from_fn(9, 5, |cell| cell != Cell::new(2, 2)).unwrap();
    let route = Planner::new().solve(&world, &Trip::new((0, 0), (8, 4))).unwrap().found().unwrap();
    assert_eq!((route.cell_at(8), route.arrival()), (Some(Cell::new(8, 0)), 12));
}

#[test]
fn only_prepare_and_large_batches_use_the_index_and_edits_drop_it() {
    let mut world = World::from_fn(200, 200, |cell| cell.x % 20 != 10 || cell.y % 50 == cell.x / 20).unwrap();
    let (mut planner, trip) = (Planner::new(), Trip::new((0, 199), (199, 100)));
    let count_indexed_rows = |world: &World, count| {
        let stats = Planner::new().batch(world).stream(count, |_| Ok(trip.clone()), |(), _| {}, Ok::<(), ()>).unwrap();
        stats.engine_counts[Engine::JumpGraph as usize]
    };
    let expected = planner.solve(&world, &trip).unwrap();
    assert_eq!([3, 300, 3].map(|count| count_indexed_rows(&world, count)), [0, 300, 0]);
    assert_eq!(planner.solve(&world, &trip).unwrap(), expected);
    assert_eq!(planner.statistics().engine, Some(Engine::Jps));

    let edits: [fn(&mut World); 4] = [
        |world| world.set_wall((10, 199), false).unwrap(),
        |world| world.set_cost((10, 199), 9).unwrap(),
        |world| _ = world.add_gate(Gate::at((10, 199)).opens(30)).unwrap(),
        |world| _ = world.add_junction(Junction::new((10, 199), &[Direction::West])).unwrap(),
    ];
    for edit in edits {
        world.prepare();
        edit(&mut world);
        let expected = create_planner(Engine::AStar).solve(&world, &trip).unwrap();
        assert_eq!(assert_same_arrival(&mut planner, &world, &trip, &expected), Some(Engine::Jps));
        world.prepare();
        assert_eq!(assert_same_arrival(&mut planner, &world, &trip, &expected), Some(Engine::JumpGraph));
    }
}
