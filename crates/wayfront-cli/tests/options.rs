//! Each map, movement and level option reaches the library, and its result is reported.

mod common;

use common::TestDirectory;
use serde_json::{Value, json};

const FIELD: &str = "S...\n....\n...E\n";

fn solve(map: &str, options: &str) -> Value {
    TestDirectory::with_files(&[("map", map)]).run(&format!("solve map --json {options}")).parse_json()
}

#[test]
fn legend_options_override_symbols() {
    let map = "SX-E\n....\n";
    for (options, arrival) in [("--floor X-", 3), ("--wall X --wall -", 5), ("--cost X=2 --cost -=1", 4)] {
        assert_eq!(solve(map, options)["arrival"], arrival, "{options}");
    }
    let run = TestDirectory::with_files(&[("map", map)]).run("solve map --floor -");
    assert!(run.exit_code == 2 && run.stderr.contains("--wall"), "{run:?}");
    assert_eq!(solve("0,1,0\n0,0,0\n", "--wall 1 --start 0,0 --goal 2,0")["arrival"], 4);
}

#[test]
fn movement_options_change_the_arrival() {
    let cases = [
        ("", 5),
        ("--diagonal always", 3),
        ("--straight-ticks 2", 10),
        ("--diagonal always --straight-ticks 2 --diagonal-ticks 3", 8),
        ("--heading N --turn-ticks 10", 25),
        ("--heading east --max-straight 1 --turn-ticks 10", 45),
        ("--goal 1,0 --min-straight 2", 5),
        ("--goal 0,1 --start 1,1 --heading up --turns straight,right", 5),
    ];
    for (options, arrival) in cases {
        assert_eq!(solve(FIELD, options)["arrival"], arrival, "{options}");
    }
}

#[test]
fn last_wait_flag_overrides_the_file() {
    let level = "map = 'S.E'\n[agent]\nwait = false\n[[gate]]\nat = 'E'\nopens = 3\n";
    for (options, arrival) in [("", 4), ("--wait", 3), ("--no-wait --wait", 3), ("--wait --no-wait", 4)] {
        assert_eq!(solve(level, options)["arrival"], arrival, "{options}");
    }
}

#[test]
fn octile_route_is_reported_by_length() {
    assert_eq!(solve(FIELD, "--octile")["length"], 1.0 + 2.0 * std::f64::consts::SQRT_2);
    assert_eq!(solve(FIELD, "")["length"], Value::Null);
    let directory = TestDirectory::with_files(&[("field", FIELD), ("marsh", "S3E")]);
    for line in ["solve field --octile", "batch field --octile"] {
        let text = directory.run(line).stdout;
        assert!(text.contains("length 3.828 (3 moves)") && !text.contains("tick"), "{text}");
    }
    assert!(directory.run("solve marsh --octile").stdout.starts_with("Shortest route: cost 4.000, length 2.000"));
    for options in ["--horizon 5", "--turn-ticks 1", "--depart 1", "--via 1,1:2"] {
        let run = directory.run(&format!("solve field --octile {options}"));
        assert!(run.exit_code == 2 && run.stderr.contains("--diagonal"), "{options}: {run:?}");
    }
}

#[test]
fn items_are_reported_with_their_ticks() {
    let options = "--goal any --collect d --collect c";
    assert_eq!(solve("c.S...d", options)["collected"], json!([8, 2]));
    let text = TestDirectory::with_files(&[("map", "c.S...d")]).run(&format!("solve map {options}")).stdout;
    assert!(text.contains("to [6, 0] at tick 8\nCollects c [0, 0] at tick 2\nCollects d [6, 0] at tick 8\n"), "{text}");
}

#[test]
fn actions_distinguish_turns_waits_and_slow_moves() {
    let level = "map = 'S3E'\n[[gate]]\nat = 'E'\nopens = 20\n";
    let options = "--heading north --turn-ticks 2 --via 1,0:4";
    let answer = solve(level, options);
    let actions = answer["actions"].as_array().unwrap().iter().filter(|it| it["action"] != "wait");
    let actions: Vec<_> = actions.map(|it| json!([it["action"], it["duration"], it["heading"]])).collect();
    let expected =
        json!([["turn-right", 2, "east"], ["forward", 3, "east"], ["dwell", 4, "east"], ["forward", 1, "east"]]);
    assert_eq!(json!(actions), expected);

    let directory = TestDirectory::with_files(&[("level", level)]);
    assert!(directory.run(&format!("solve level {options}")).stdout.contains("(2 moves, 16 ticks standing)"));
    assert_eq!(directory.run(&format!("batch level {options} --json")).parse_json()["actions"], Value::Null);
    assert_eq!(
        directory.run(&format!("batch level {options} --json --actions")).parse_json()["actions"],
        answer["actions"]
    );
}

#[test]
fn statistics_go_to_stderr() {
    let directory = TestDirectory::with_files(&[("field", FIELD)]);
    for (command, expected_key) in [("solve", "\nengine="), ("batch", "\nengines=")] {
        let run = directory.run(&format!("{command} field --stats"));
        assert_eq!(run.stdout, directory.run(&format!("{command} field")).stdout);
        assert!(
            [" query_us=", expected_key, " expanded_states="].iter().all(|key| run.stderr.contains(key)),
            "{run:?}"
        );
    }
}

#[test]
fn nearest_cell_is_never_reported_as_found() {
    let directory = TestDirectory::with_files(&[("split", "S..#.E")]);
    for (options, expected_distance) in [("", 3.0), ("--goal 3,0", 1.0)] {
        let run = directory.run(&format!("solve split --nearest --json {options}"));
        let json = run.parse_json();
        assert_eq!((run.exit_code, &json["status"], &json["route"]), (1, &json!("none"), &Value::Null));
        assert_eq!(json!([json["nearest"]["x"], json["nearest"]["distance"]]), json!([2, expected_distance]));
    }
    assert_eq!(solve(FIELD, "--nearest"), solve(FIELD, ""));
    for options in ["--goal 9,0", "--start 3,0"] {
        assert_eq!(directory.run(&format!("solve split --nearest {options}")).exit_code, 2, "{options}");
    }
}

#[test]
fn ros_route_is_reported_in_metres() {
    let yaml =
        "image: map.pgm\nresolution: 0.5\norigin: [-1, 2, 0]\nnegate: 0\noccupied_thresh: 0.65\nfree_thresh: 0.196\n";
    let directory = TestDirectory::with_files(&[("map.yaml", yaml), ("map.pgm", "P2 4 1 255 255 255 255 0\n")]);
    let line = "solve map.yaml --start -0.9m,2.1m --goal 2,0";
    assert_eq!(
        directory.run(&format!("{line} --json")).parse_json()["metres"],
        json!([[-0.75, 2.25], [-0.25, 2.25], [0.25, 2.25]])
    );
    assert!(directory.run(line).stdout.contains("In the map frame: 1.000 m"));
    assert_eq!(directory.run(&format!("{line} --inflate 0.6")).exit_code, 2);
}
