//! Generated puzzles, verified by the planner.

use wayfront::generate::{Roads, Valley};
use wayfront::{Kind, Planner, Scenario};

fn count_blizzards(text: &str) -> usize {
    text.matches(['^', '>', 'v', '<']).count()
}

/// Returns the length and the number of a maze's shortest routes.
fn count_shortest_routes(text: &str) -> (u64, String) {
    let maze = Scenario::parse(text).unwrap();
    assert!(matches!(maze.kind, Kind::Roads(_)), "{text}");
    let trip = maze.trip().unwrap();
    assert_eq!(trip.starts.len(), 1, "{text}");
    let analysis = Planner::new().analyze(&maze.world, &trip).unwrap();
    let routes = analysis.routes.found().expect(text);
    (routes.arrival(), routes.count().to_string())
}

#[test]
fn valleys_of_any_shape_and_density_allow_three_trips() {
    for (width, height) in [(1, 1), (1, 9), (9, 1), (2, 2), (3, 40), (6, 4), (12, 12), (70, 5), (40, 66)] {
        for (seed, density) in (0..).zip([0.0, 0.5, 0.9, 0.9, 1.0, 1.0, 1.0]) {
            let text = Valley::new(width, height).density(density).seed(seed).generate().unwrap();
            let valley = Scenario::parse(&text).unwrap();
            assert_eq!((valley.world.width(), valley.world.height()), (width + 2, height + 2));
            let trip = valley.trip().unwrap().trips(3).unwrap();
            assert_eq!(Planner::new().solve(&valley.world, &trip).unwrap().status(), "found", "{text}");
        }
    }
}

#[test]
fn a_valley_keeps_its_density() {
    for density in [0.0, 0.3, 0.9, 1.0] {
        let fraction = count_blizzards(&Valley::new(120, 25).density(density).generate().unwrap()) as f64 / 3000.0;
        assert!((fraction - density).abs() < 0.03, "{fraction} for {density}");
    }
}

#[test]
fn unique_mazes_have_one_long_solution() {
    for seed in 0..100 {
        let (length, count) =
            count_shortest_routes(&Roads::new(5, 5).unique(true).min_length(35).seed(seed).generate().unwrap());
        assert!(length >= 35 && count == "1", "seed {seed}: {count} of {length}");
    }
}

#[test]
fn mazes_of_any_shape_meet_their_length() {
    for (width, height, min_length) in
        [(1, 1, 0), (1, 6, 3), (6, 1, 5), (2, 2, 3), (5, 5, 58), (3, 20, 80), (60, 40, 2400)]
    {
        for seed in 0..4 {
            let maze = Roads::new(width, height).min_length(min_length).seed(seed);
            assert!(count_shortest_routes(&maze.generate().unwrap()).0 >= min_length);
            assert_eq!(count_shortest_routes(&maze.unique(true).generate().unwrap()).1, "1");
        }
    }
}

#[test]
fn a_seed_always_gives_the_same_puzzle() {
    let valley = "#.########\n#<^..>.<<#\n#><v<<<.<#\n#>.<.^<<.#\n#>^<.vvv>#\n########.#\n";
    assert_eq!(Valley::new(8, 4).seed(7).generate().unwrap(), valley);
    let maze = "RD: RD DL, RDL: RD RL, DL: DL\nUR: UR, RD!L: UL RD RL, UL: UL\n";
    assert_eq!(Roads::new(3, 2).seed(7).generate().unwrap(), maze);
    assert_ne!(Valley::new(8, 4).seed(8).generate().unwrap(), valley);
    assert_ne!(Roads::new(3, 2).seed(8).generate().unwrap(), maze);
}

#[test]
fn impossible_requests_are_refused() {
    let get_cause = |result: Result<String, wayfront::Error>| result.unwrap_err().cause().to_owned();
    assert_eq!(get_cause(Valley::new(0, 4).generate()), "a map of 0 x 4 has no cells");
    assert_eq!(get_cause(Valley::new(8191, 8191).generate()), "a map of 8193 x 8193 is too large");
    assert_eq!(get_cause(Valley::new(4, 4).density(f64::NAN).generate()), "a density of NaN is not between 0 and 1");
    assert_eq!(get_cause(Roads::new(5, 5).min_length(81).generate()), "no 5 x 5 maze has a route of 81 segments");
    assert!(get_cause(Roads::new(u32::MAX, u32::MAX).generate()).contains("too large"));
}
