//! Dial's algorithm, the pickup graph, distance fields and the nearest cell, against the oracle and against A*.

use super::compare::{assert_agrees, assert_coverage, for_each_world};
use super::random::Profile;
use super::spec::{GateSpec, Spec};
use crate::base::tick::Tick;
use crate::check::check;
use crate::grid::cell::Cell;
use crate::model::agent::Agent;
use crate::model::place::Place;
use crate::model::trip::Trip;
use crate::planner::Planner;
use crate::rules::transition::Rules;
use crate::search::bucket_queue::BucketQueue;
use crate::search::nearest::Approach;
use crate::search::statistics::Engine;
use crate::world::World;

const WEIGHTED: Profile =
    Profile { diagonal: true, move_time: true, costs: true, water: true, multi_cell_places: true, ..Profile::PLAIN };
const RUNS: Profile = Profile { run_limits: true, turns: true, ..WEIGHTED };
const PICKUPS: Profile = Profile { gates: 5, keys: true, items: 4, ..WEIGHTED };

fn get_arrival(planner: &mut Planner, world: &World, trip: &Trip) -> Option<Tick> {
    let route = planner.solve(world, trip).unwrap().found()?;
    assert!(check(world, trip, &route).unwrap().is_legal(), "{route:?}");
    Some(route.arrival())
}

/// Keeps only the gates' keys, so that the world is static.
fn keep_only_keys(spec: &Spec) -> Spec {
    let gates = spec.gates.iter().filter(|gate| gate.key.is_some()).cloned();
    let untimed = gates.map(|gate| GateSpec { pattern: None, opens: 0, closes: None, closed: Vec::new(), ..gate });
    Spec { gates: untimed.collect(), ..spec.clone() }
}

#[test]
fn dial_and_the_pickup_graph_agree_with_the_oracle() {
    for (profile, engine) in [
        (Profile { stops: 2, dwell: 2, ..WEIGHTED }, Engine::Dial),
        (RUNS, Engine::Dial),
        (PICKUPS, Engine::PickupGraph),
    ] {
        let (mut planner, mut has_run) = (Planner::new(), Vec::new());
        for_each_world(profile, 600, |spec| {
            planner.solver.tuning.uses_index = has_run.len() % 2 == 0;
            planner.solver.tuning.min_costly_percent = 25 * (has_run.len() % 3);
            drop(assert_agrees(&mut planner, &keep_only_keys(spec)));
            has_run.push(planner.statistics().engine == Some(engine));
        });
        assert_coverage(&format!("ran {engine}"), &has_run, 0.15);
    }
}

#[test]
fn dial_agrees_with_a_star_on_larger_maps_and_costs() {
    let (mut astar, mut planner, mut has_run) =
        (Planner::new().force_engine(Some(Engine::AStar)), Planner::new(), Vec::new());
    for profile in [WEIGHTED, RUNS] {
        for_each_world(profile.sized(&[25, 60], &[30, 45]), 30, |spec| {
            let (mut world, mut trip) = (spec.world(), spec.trip());
            let scale = [1, 1, 30, 7000][has_run.len() % 4];
            spec.list_all_cells()
                .filter(|&cell| spec.get_cost(cell) > 2)
                .for_each(|cell| world.set_cost(cell, scale * spec.get_cost(cell)).unwrap());
            if has_run.len() % 3 == 0 {
                trip.agent = trip.agent.octile();
            }
            let expected = get_arrival(&mut astar, &world, &trip);
            for uses_index in [false, true] {
                planner.solver.tuning.uses_index = uses_index;
                assert_eq!(get_arrival(&mut planner, &world, &trip), expected);
            }
            has_run.push(planner.statistics().engine == Some(Engine::Dial));
        });
    }
    assert_coverage("ran Dial's algorithm", &has_run, 0.3);
}

/// The oracle tracks every inventory, so the map is tiny where the 1-tree bound needs many places.
#[test]
fn the_one_tree_bound_agrees_with_the_oracle() {
    let (mut planner, mut is_found) = (Planner::new(), Vec::new());
    for_each_world(
        Profile { gates: 2, keys: true, costs: true, wall_share: 0.3, ..Profile::PLAIN }.sized(&[5, 6], &[4]),
        24,
        |spec| {
            let cells: Vec<_> = spec.list_all_cells().filter(|&cell| spec.is_floor(cell)).collect();
            let spec = Spec {
                items: cells.iter().rev().take(11).map(|&cell| vec![cell]).collect(),
                turn_ticks: is_found.len() as Tick % 2,
                ..keep_only_keys(spec)
            };
            is_found.push(assert_agrees(&mut planner, &spec).found().is_some());
        },
    );
    assert_coverage("have a route", &is_found, 0.3);
}

/// The oracle is too slow for this many places, so a search without a heuristic is the reference.
#[test]
fn the_tree_bound_agrees_with_dijkstra_in_mazes_with_doors() {
    let (mut planner, mut is_found) = (Planner::new(), Vec::new());
    for_each_world(
        Profile { gates: 6, keys: true, costs: true, wall_share: 0.45, ..Profile::PLAIN }.sized(&[5, 7, 14], &[2, 6]),
        150,
        |spec| {
            let mut spec = keep_only_keys(spec);
            let field = planner.distances_from(&spec.world(), spec.starts[0].cell, Agent::default(), None).unwrap();
            let cells: Vec<_> = spec.list_all_cells().filter(|&cell| field.cost(cell).is_some()).collect();
            let keys = spec.gates.iter().filter_map(|gate| gate.key.clone());
            spec.items = keys
                .chain(cells.iter().step_by(cells.len() / 11 + 1).chain(&cells).map(|&cell| vec![cell]))
                .take(12)
                .collect();
            spec.is_goal_anywhere = is_found.len() % 2 == 0;
            let (world, trip) = (spec.world(), spec.trip());
            let expected = find_arrival_by_dijkstra(&Rules::new(&world, &trip));
            assert_eq!(get_arrival(&mut planner, &world, &trip), expected);
            assert_eq!(get_arrival(&mut Planner::new().force_engine(Some(Engine::AStar)), &world, &trip), expected);
            is_found.push(expected.is_some());
        },
    );
    assert_coverage("have a route", &is_found, 0.3);
}

fn find_arrival_by_dijkstra(rules: &Rules<'_>) -> Option<Tick> {
    let (mut open_list, mut closed) = (BucketQueue::default(), rustc_hash::FxHashSet::default());
    rules.list_start_states().for_each(|start| open_list.push(rules.trip.depart, start));
    while let Some((tick, state)) = open_list.pop() {
        if rules.is_goal(state) {
            return Some(tick);
        }
        if closed.insert((state.cell, state.inventory())) {
            let transitions = rules.legal_moves(state).iter().map(|exit| rules.apply_move(state, exit));
            transitions.for_each(|transition| open_list.push(tick + transition.duration, transition.next));
        }
    }
    None
}

#[test]
fn a_distance_field_has_the_arrival_of_every_cell() {
    let (mut planner, mut is_reached) = (Planner::new(), Vec::new());
    for profile in [WEIGHTED, Profile { junctions: 4, headings: true, ..RUNS }] {
        for_each_world(profile, 120, |spec| {
            let (world, trip) = (spec.world(), spec.trip());
            let (place, agent, max_cost) =
                (trip.goal.cells().collect::<Place>(), trip.agent, Some(9).filter(|_| is_reached.len() % 2 == 0));
            let fields = [
                planner.distances_from(&world, place.clone(), agent, max_cost),
                planner.distances_to(&world, place.clone(), agent, max_cost),
            ]
            .map(Result::unwrap);
            for cell in spec.list_all_cells().filter(|&cell| spec.is_floor(cell)) {
                for (field, trip) in fields.iter().zip([Trip::new(place.clone(), cell), Trip::new(cell, place.clone())])
                {
                    let trip = trip.agent(agent);
                    let expected =
                        get_arrival(&mut planner, &world, &trip).filter(|&cost| max_cost.is_none_or(|max| cost <= max));
                    assert_eq!(
                        (field.cost(cell), field.route(cell).map(|route| route.arrival())),
                        (expected, expected),
                        "{cell}"
                    );
                    assert!(
                        field.route(cell).is_none_or(|route| check(&world, &trip, &route).unwrap().is_legal()),
                        "{cell}"
                    );
                    is_reached.push(expected.is_some());
                }
            }
        });
    }
    assert_coverage("reach their cell", &is_reached, 0.3);
}

#[test]
fn the_nearest_cell_is_the_best_of_all_goals() {
    let (mut planner, mut is_nearest) = (Planner::new(), Vec::new());
    for_each_world(Profile { stops: 1, ..Profile::MOVES }, 200, |spec| {
        let (world, goal) = (spec.world(), Cell::new(spec.width() / 2, spec.height() - 1));
        let trip = Trip { goal: goal.into(), ..spec.trip() };
        let measure = |cell: Cell| {
            let arrival = get_arrival(&mut planner, &world, &Trip { goal: cell.into(), ..trip.clone() })?;
            Some((cell.x.abs_diff(goal.x).pow(2) + cell.y.abs_diff(goal.y).pow(2), arrival))
        };
        let expected = spec.list_all_cells().filter(|&cell| spec.is_floor(cell)).filter_map(measure).min();
        let actual = match planner.nearest(&world, &trip).unwrap() {
            Approach::Reached(route) => Some((0, route.arrival())),
            Approach::Nearest(nearest) => {
                Some((nearest.distance.powi(2).round() as u32, nearest.route.arrival())).filter(|found| found.0 > 0)
            }
            Approach::None(_) => None,
            Approach::Undecided(limit) => panic!("{limit}"),
        };
        assert_eq!(actual, expected);
        is_nearest.push(expected.is_some_and(|(distance, _)| distance > 0));
    });
    assert_coverage("end beside their goal", &is_nearest, 0.1);
}
