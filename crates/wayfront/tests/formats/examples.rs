use wayfront::formats::read_paths;
use wayfront::{Scenario, TripSpec, check_plan};

use crate::{get_repository_path, read_example, solve, solve_and_check};

fn load(name: &str) -> Scenario {
    Scenario::load(get_repository_path("examples").join(name)).unwrap()
}

#[test]
fn each_example_has_its_answer() {
    let answers =
        [("valley.txt", 18), ("car-maze.txt", 30), ("vault.toml", 104), ("no-left-turn.toml", 95), ("errand.toml", 84)];
    for (name, arrival) in answers {
        assert_eq!(solve_and_check(&load(name), &TripSpec::default()).found().unwrap().arrival(), arrival, "{name}");
    }
}

#[test]
fn every_patrol_of_the_heist_delays_the_arrival() {
    let text = read_example("heist.toml");
    let tables: Vec<&str> = text.split("[[patrol]]").collect();
    let solve_without =
        |index: usize| solve([&tables[..index], &tables[index + 1..]].concat().join("[[patrol]]")).arrival();
    assert_eq!((solve(&text).arrival(), solve(tables[0]).arrival()), (221, 147));
    assert_eq!([1, 2, 3, 4].map(solve_without), [194, 194, 181, 159]);
}

#[cfg(feature = "tiled")]
#[test]
fn the_heist_is_the_same_in_tiled() {
    assert_eq!(solve(read_example("heist.tmx")), solve(read_example("heist.toml")));
}

#[test]
fn the_warehouse_plan_serves_the_warehouse_trips() {
    let mut scenario = load("warehouse.map");
    scenario.load_trips(get_repository_path("examples/warehouse.scen")).unwrap();
    let routes = read_paths(get_repository_path("examples/warehouse.paths")).unwrap();
    assert_eq!((routes.len(), check_plan(&scenario.world, &routes).len()), (scenario.trip_count(), 0));
    for (row, route) in routes.iter().enumerate() {
        let trip = scenario.trip_with(row, &TripSpec::default()).unwrap();
        assert_eq!(route.cell_at(0), Some(trip.starts[0].cell));
        assert_eq!(route.cell_at(route.arrival()), trip.goal.cells().next());
    }
}
