use std::collections::{BTreeMap, BTreeSet};
use std::ops::ControlFlow;

use super::routes::EarliestRoutes;
use super::survey::Trap;
use crate::base::tick::Tick;
use crate::grid::cell::Cell;
use crate::input::Scenario;
use crate::model::agent::Agent;
use crate::model::obstacle::Obstacle;
use crate::model::outcome::{Limit, Outcome};
use crate::model::place::Place;
use crate::model::route::{Route, Step};
use crate::model::trip::{Start, Trip};
use crate::planner::Planner;
use crate::testing::{Answer, Oracle, Profile, Spec, assert_coverage, for_each_world, list_cells};
use crate::world::World;
use crate::world::obstacles::gate::Gate;
use crate::{BigUint, check};

/// So few cells that starts, stops and goals often coincide.
const TINY: Profile = Profile { gates: 1, patrols: 1, traffic: 1, dwell: 2, ..Profile::MIXED }.sized(&[2, 3], &[1, 2]);
const ROUND_TRIPS: Profile = Profile { stops: 5, dwell: 2, ..Profile::VALLEY };
/// Taller than one word of a bit plane.
const TALL_VALLEY: Profile = Profile { stops: 0, blizzard_share: 0.3, ..Profile::VALLEY }.sized(&[3, 5], &[62, 63, 70]);
const TINY_LEVELS: Profile =
    Profile { gates: 2, patrols: 1, traffic: 2, dwell: 2, ..Profile::LEVELS }.sized(&[2, 3, 4], &[2, 3]);
const STATIC_LEVELS: Profile = Profile { blizzard_share: 0.0, patrols: 0, gates: 0, traffic: 0, ..Profile::LEVELS };
/// Keys and items, with few other rules to make a trip unsolvable.
const LOCKS: Profile =
    Profile { gates: 3, keys: true, items: 3, patrols: 1, sight: true, junctions: 2, ..Profile::PLAIN };
/// Diagonal moves among traffic, so that crossings occur.
const CROSSINGS: Profile = Profile { diagonal: true, traffic: 6, ..Profile::PLAIN }.sized(&[3, 4, 5], &[3, 4]);
/// The rules under which the bit planes are exact.
const BLIZZARDS: Profile =
    Profile { blizzard_share: 0.5, stops: 2, multi_cell_places: true, any_finish: true, ..Profile::PLAIN };
/// Sets of routes up to this size are listed in full.
const MAX_LISTED_ROUTES: usize = 60;

#[test]
fn frontiers_equal_the_oracle_layers() {
    for (profile, case_count) in [(Profile::MIXED, 400), (Profile::LEVELS, 150), (TINY_LEVELS, 300), (CROSSINGS, 100)] {
        let mut is_nonempty = Vec::new();
        for_each_world(profile, case_count, |spec| {
            let (world, trip, oracle) = (spec.world(), spec.trip(), Oracle::new(spec));
            let mut frontiers = Planner::new().fronts(&world, &trip).unwrap();
            for (tick, states) in oracle.layers().take(30) {
                // States are sorted, so each cell's furthest leg comes last.
                let expected: BTreeMap<_, _> = states.iter().map(|state| (state.cell, state.leg)).collect();
                let mut cells =
                    frontiers.next().inspect(|it| assert_eq!(it.tick, tick)).map_or(Vec::new(), |it| it.cells);
                cells.sort_unstable();
                is_nonempty.push(!cells.is_empty());
                assert_eq!(cells, Vec::from_iter(expected), "at tick {tick}");
            }
        });
        assert_coverage("have a cell", &is_nonempty, 0.2);
    }
}

#[test]
fn earliest_routes_equal_the_oracle() {
    let mut planner = Planner::new();
    for (profile, case_count) in [
        (Profile::MIXED, 400),
        (Profile::STATIC, 400),
        (TINY, 1000),
        (ROUND_TRIPS, 60),
        (Profile::VALLEY, 30),
        (TALL_VALLEY, 4),
        (BLIZZARDS, 400),
        (Profile::MOVES, 150),
        (CROSSINGS, 200),
        (TINY_LEVELS, 600),
        (STATIC_LEVELS, 150),
        (LOCKS, 200),
    ] {
        let mut has_ties = Vec::new();
        for_each_world(profile, case_count, |spec| {
            let (analysis, oracle) = (planner.analyze(&spec.world(), &spec.trip()).unwrap(), Oracle::new(spec));
            has_ties.push(analysis.routes.as_found().is_some_and(|routes| !routes.is_unique()));
            match (analysis.routes, oracle.find_answer()) {
                (Outcome::Found(routes), Answer::Arrives(arrival)) => {
                    assert_eq!((routes.arrival(), analysis.arrival), (arrival, Some(arrival)));
                    assert_eq!(*routes.count(), oracle.count_routes(arrival));
                    assert_covered_cells(&routes, spec, &oracle.cells_by_tick(arrival));
                    assert_listed_routes(&routes, spec);
                }
                (Outcome::None(_), Answer::Never { .. }) | (_, Answer::NotBy(_)) => {}
                (routes, answer) => panic!("the analysis says {routes:?}, and the oracle {answer:?}"),
            }
        });
        assert_coverage("have several earliest routes", &has_ties, 0.01);
    }
}

fn assert_covered_cells(routes: &EarliestRoutes, spec: &Spec, cells_by_tick: &[BTreeSet<Cell>]) {
    let layers = || (spec.depart..).zip(cells_by_tick);
    assert_eq!(routes.cells(), Vec::from_iter(BTreeSet::from_iter(cells_by_tick.iter().flatten().copied())));

    let get_only_step = |(tick, cells): (Tick, &BTreeSet<Cell>)| {
        (cells.len() == 1).then(|| Step { tick, cell: *cells.first().unwrap() })
    };
    let common_steps: Vec<Step> = layers().filter_map(get_only_step).collect();
    let segments = common_steps.chunk_by(|a, b| a.tick + 1 == b.tick).map(|steps| (steps[0], steps[steps.len() - 1]));
    assert_eq!(Vec::from_iter(routes.shared().iter().map(|it| (it.first, it.last))), Vec::from_iter(segments));

    assert_eq!(routes.gate_windows().len(), spec.gates.len());
    for (gate, (_, window)) in spec.gates.iter().zip(routes.gate_windows()) {
        let ticks = || layers().filter(|(_, cells)| gate.cells.iter().any(|cell| cells.contains(cell))).map(|it| it.0);
        assert_eq!(*window, ticks().min().zip(ticks().max()).map(|(first, last)| first..=last));
    }
}

fn assert_listed_routes(routes: &EarliestRoutes, spec: &Spec) {
    let (world, trip, listed) = (spec.world(), spec.trip(), Vec::from_iter(routes.iter().take(MAX_LISTED_ROUTES)));
    assert!(listed.iter().all(|it| it.arrival() == routes.arrival() && check(&world, &trip, it).unwrap().is_legal()));
    let distinct = BTreeSet::from_iter(listed.iter().map(list_cells)).len();
    assert_eq!(
        (distinct, BigUint::from(distinct)),
        (listed.len(), routes.count().clone().min(MAX_LISTED_ROUTES.into()))
    );
    assert_eq!(routes.is_unique(), distinct == 1);
    if distinct < MAX_LISTED_ROUTES {
        assert_pickup_windows(routes, &listed, &world.list_inventory_places(&trip.items).unwrap());
    }
    for (leg, window) in routes.stop_windows().iter().enumerate().filter(|_| distinct < MAX_LISTED_ROUTES) {
        let ticks = || listed.iter().map(|route| route.legs()[leg]);
        assert_eq!(*window, ticks().min().unwrap()..=ticks().max().unwrap());
    }
}

/// `listed` must be all of `routes`.
fn assert_pickup_windows(routes: &EarliestRoutes, listed: &[Route], places: &[&Place]) {
    let find_tick =
        |route: &Route, index: usize| Some(route.steps().iter().find(|it| places[index].contains(it.cell))?.tick);
    assert_eq!(routes.pickup_windows().len(), places.len());
    for (index, window) in routes.pickup_windows().iter().enumerate() {
        let takers = Vec::from_iter(listed.iter().filter_map(|route| Some((route, find_tick(route, index)?))));
        let ticks = takers.iter().map(|&(_, tick)| tick);
        assert_eq!(window.ticks, ticks.clone().min().zip(ticks.max()).map(|(first, last)| first..=last));
        assert_eq!(window.is_on_every_route, takers.len() == listed.len());
        let is_earlier =
            |&other: &usize| takers.iter().all(|&(route, tick)| find_tick(route, other).is_some_and(|it| it < tick));
        assert_eq!(
            window.after,
            Vec::from_iter((0..places.len()).filter(|other| !takers.is_empty() && is_earlier(other)))
        );
    }
}

#[track_caller]
fn assert_arrival(arrival: &Outcome<Tick>, spec: &Spec) {
    match Oracle::new(spec).find_answer() {
        Answer::Arrives(expected) => assert_eq!(*arrival, Outcome::Found(expected)),
        Answer::Never { .. } => assert_eq!(arrival.status(), "none"),
        Answer::NotBy(_) => {}
    }
}

#[test]
fn each_lift_equals_the_oracle_without_its_obstacle() {
    let (mut opens_route, mut is_opening_sight) = (Vec::new(), Vec::new());
    for (profile, case_count) in [(Profile::MIXED, 150), (LOCKS, 200)] {
        for_each_world(profile, case_count, |spec| {
            let analysis = Planner::new().analyze(&spec.world(), &spec.trip()).unwrap();
            let sight_count = spec.patrols.iter().filter(|patrol| patrol.sight.is_some()).count();
            let obstacle_count = spec.patrols.len() + spec.gates.len() + sight_count;
            assert_eq!(analysis.lifts.len(), if analysis.routes.status() == "none" { obstacle_count } else { 0 });
            for lift in analysis.lifts {
                let (mut relaxed_spec, is_found) = (spec.clone(), lift.arrival.as_found().is_some());
                opens_route.push(is_found);
                is_opening_sight.push(is_found && matches!(lift.hazard, Obstacle::Sight { .. }));
                match lift.hazard {
                    Obstacle::Patrol { index, .. } => drop(relaxed_spec.patrols.remove(index)),
                    Obstacle::Gate { index, .. } => drop(relaxed_spec.gates.remove(index)),
                    Obstacle::Sight { index, .. } => relaxed_spec.patrols[index].sight = None,
                    other => panic!("{other} is lifted"),
                }
                assert_arrival(&lift.arrival, &relaxed_spec);
            }
        });
    }
    assert_coverage("open a route", &opens_route, 0.02);
    assert_coverage("open a route by removing a sight", &is_opening_sight, 0.002);
}

#[test]
fn each_arrival_without_a_pickup_equals_the_oracle() {
    let mut is_required_key = Vec::new();
    for_each_world(LOCKS, 600, |spec| {
        for pickup in Planner::new().analyze(&spec.world(), &spec.trip()).unwrap().pickups {
            let Some(arrival) = &pickup.arrival_without else { continue };
            let is_same =
                |cells: &Vec<Cell>| BTreeSet::from_iter(cells.iter().copied()).into_iter().eq(pickup.place.cells());
            let mut relaxed_spec = spec.clone();
            relaxed_spec.items.retain(|cells| !is_same(cells));
            let keys = relaxed_spec.gates.iter_mut().filter_map(|gate| gate.key.as_mut());
            keys.filter(|cells| !pickup.is_item && is_same(cells)).for_each(Vec::clear);
            assert_arrival(arrival, &relaxed_spec);
            is_required_key.push(!pickup.is_item && pickup.is_required() == Some(true));
        }
    });
    assert_coverage("are required keys", &is_required_key, 0.01);
}

fn is_unsolvable(spec: &Spec) -> bool {
    matches!(Oracle::new(spec).find_answer(), Answer::Never { .. })
}

/// Returns the rest of the trip of `spec` from `state` at `depart`. The agent must have no straight-run limits.
fn resume_trip(spec: &Spec, state: Trap, depart: Tick) -> Spec {
    let (world, trip) = (spec.world(), spec.trip());
    let places = world.list_inventory_places(&trip.items).unwrap();
    let is_taken = |cells: &Vec<Cell>| state.pickups().any(|index| *places[index] == cells.iter().copied().collect());
    let starts = vec![Start { heading: state.heading, ..Start::at(state.cell) }];
    let mut rest = Spec { starts, stops: spec.stops[state.leg..].to_vec(), depart, ..spec.clone() };
    rest.items.retain(|cells| !is_taken(cells));
    rest.gates.iter_mut().for_each(|gate| _ = gate.key.take_if(|cells| is_taken(cells)));
    rest
}

#[test]
fn surveys_agree_with_the_oracle() {
    let (mut has_traps, mut has_deadlines) = (Vec::new(), Vec::new());
    let timed = Profile { run_limits: false, headings: false, ..TINY_LEVELS };
    for (profile, case_count) in [(Profile::STATIC, 400), (STATIC_LEVELS, 200), (timed, 400), (LOCKS, 150)] {
        for_each_world(profile, case_count, |spec| {
            let world = spec.world();
            let survey = Planner::new().survey_with_obstacles(&world, &spec.trip()).unwrap().found().unwrap();
            assert_eq!(survey.timing.is_none(), world.is_static());
            assert_eq!(survey.lost_states == survey.states, is_unsolvable(spec));
            if is_unsolvable(spec) {
                let oracle = Oracle::new(spec);
                let states = oracle.layers().take(300).flat_map(|(_, states)| states);
                assert_eq!(survey.cells, BTreeSet::from_iter(states.map(|state| state.cell)).len());
            }
            has_traps.push(!survey.traps.is_empty());
            for &trap in survey.traps.iter().filter(|trap| world.is_static() && trap.run_length == 0).take(8) {
                assert!(is_unsolvable(&resume_trip(spec, trap, spec.depart)), "{trap:?}");
            }
            let deadlines = survey.timing.map_or(Vec::new(), |timing| timing.deadlines);
            has_deadlines.push(!deadlines.is_empty());
            for deadline in deadlines.iter().take(4) {
                assert!(!is_unsolvable(&resume_trip(spec, deadline.state, deadline.last_tick)), "{deadline:?}");
                // An agent that may wait is there one tick later, unless an obstacle is.
                if !spec.no_wait {
                    assert!(is_unsolvable(&resume_trip(spec, deadline.state, deadline.last_tick + 1)), "{deadline:?}");
                }
            }
        });
    }
    assert_coverage("have traps", &has_traps, 0.05);
    assert_coverage("have deadlines", &has_deadlines, 0.01);
}

const LONG_DURATION: Tick = 1_000_000_000_000;

/// Returns a corridor with a gate in column `x`, and the trip along it.
fn create_gated_corridor(x: u32, opens: Tick) -> (World, Trip) {
    let mut world = World::new(5, 1).unwrap();
    world.add_gate(Gate::at((x, 0)).opens(opens)).unwrap();
    (world, Trip::new((0, 0), (4, 0)))
}

#[test]
fn long_dwells_turns_and_forced_waits_take_one_step() {
    let (world, trip) = create_gated_corridor(1, LONG_DURATION);
    let trip = trip.dwell_at((3, 0), LONG_DURATION).via((2, 0)).agent(Agent::default().turn_ticks(LONG_DURATION));
    let routes = Planner::new().budget(0.001).analyze(&world, &trip).unwrap().routes.found().unwrap();
    assert_eq!((routes.arrival(), routes.is_unique()), (6 * LONG_DURATION + 5, true));
}

#[test]
fn a_long_free_wait_is_undecided_but_has_its_arrival() {
    let (world, trip) = create_gated_corridor(3, LONG_DURATION);
    let analysis = Planner::new().analyze(&world, &trip).unwrap();
    assert_eq!(analysis.arrival, Some(LONG_DURATION + 1));
    assert!(matches!(analysis.routes, Outcome::Undecided(Limit::Memory)));
}

#[test]
fn counting_obeys_the_budget_and_the_callback() {
    let (world, trip) = create_gated_corridor(3, 100_000);
    let limit = |mut planner: Planner| planner.analyze(&world, &trip).unwrap().routes.map(drop);
    assert_eq!(limit(Planner::new().budget(0.001)), Outcome::Undecided(Limit::Budget));
    assert_eq!(limit(Planner::new().on_progress(|_| ControlFlow::Break(()))), Outcome::Undecided(Limit::Cancelled));
}

#[test]
fn the_work_of_counting_grows_no_faster_than_the_stops() {
    let scenario = Scenario::parse("#.######\n#>>.<^<#\n#.<..<<#\n#>v.><>#\n#<^v^^>#\n######.#").unwrap();
    let trip = scenario.trip().unwrap().trips(500).unwrap();
    let analysis = Planner::new().budget(0.02).analyze(&scenario.world, &trip).unwrap();
    assert_eq!(analysis.routes.found().unwrap().stop_windows()[..2], [18..=24, 41..=41]);
}
