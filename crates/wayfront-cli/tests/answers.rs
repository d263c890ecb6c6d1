//! What `solve`, `check`, `batch` and `fleet` print, and how they exit.

mod common;

use std::fs::File;

use common::{CommandOutput, ROOM, TestDirectory, format_scen};
use serde_json::json;

#[test]
fn each_outcome_has_its_status_and_exit() {
    let directory = TestDirectory::with_files(&[("room", ROOM), ("split", "S#E")]);
    for (line, exit, status) in [("room", 0, "found"), ("split", 1, "none"), ("room --horizon 2", 3, "undecided")] {
        let run = directory.run(&format!("solve {line} --json"));
        assert_eq!((run.exit_code, &run.parse_json()["status"], &*run.stderr), (exit, &json!(status), ""));
        assert_eq!(run.parse_json()["reason"].is_string(), exit != 0);
    }
    assert!(directory.run("solve split").stdout.starts_with("No route: "));
    assert!(directory.run("solve room --horizon 2").stdout.starts_with("Undecided: "));
}

#[test]
fn invalid_input_is_reported_on_stderr_only() {
    let directory = TestDirectory::with_files(&[("room", ROOM), ("stray", "S.?E"), ("route", "{\"route\": 3}")]);
    let cases = [
        ("solve stray --json", "stray:1:3"),
        ("solve missing", "missing"),
        ("solve room --budget 0", "above 0"),
        ("solve room --depart -1", "--depart"),
        ("solve room --heading nort", "north"),
        ("solve room --row 1", "no trip 1"),
        ("check room route", "route:1:"),
        ("check room", "nothing to check"),
        ("batch room --threads 0", "--threads"),
    ];
    for (line, expected_message) in cases {
        let run = directory.run(line);
        assert!(
            run.exit_code == 2 && run.stdout.is_empty() && run.stderr.contains(expected_message),
            "{line}: {run:?}"
        );
    }
}

#[test]
fn check_validates_stdin_route_with_given_options() {
    let directory = TestDirectory::with_files(&[("room", ROOM)]);
    let solved = CommandOutput::capture(
        directory.build_command("solve - --via 1,2:2 --json").stdin(File::open(directory.get_path("room")).unwrap()),
    );
    assert_eq!(solved.parse_json()["legs"], json!([1, 5]));
    directory.write("route", &solved.stdout);
    let check = |line| {
        CommandOutput::capture(directory.build_command(line).stdin(File::open(directory.get_path("route")).unwrap()))
    };
    assert_eq!(check("check room - --via 1,2:2 --horizon 9 --json").parse_json(), json!({"status": "legal"}));

    let illegal = check("check room - --no-wait --json");
    let reason = "at tick 2 the route stands still at [1, 2], but the agent may not wait";
    assert_eq!(
        illegal.parse_json(),
        json!({"status": "illegal", "rule": "wait", "tick": 2, "x": 1, "y": 2, "reason": reason})
    );
    assert_eq!(illegal.exit_code, 1);
}

#[test]
fn obstacle_names_are_escaped_in_json() {
    let level = "map = 'S.E'\n[[gate]]\nname = \"a\\\"b\\n\"\nat = 'S'\nopens = 5\n";
    let run = TestDirectory::with_files(&[("level", level)]).run("solve level --json");
    assert!(run.parse_json()["reason"].as_str().unwrap().contains(r#"gate "a\"b\n""#), "{run:?}");
}

#[test]
fn violation_list_is_truncated_in_text_and_complete_in_json() {
    let stacked_paths: String = (0..100).map(|agent| format!("Agent {agent}:(1,1)->\n")).collect();
    let directory = TestDirectory::with_files(&[("room", ROOM), ("pile", &stacked_paths)]);
    let text_output = directory.run("check room --traffic pile");
    assert_eq!((text_output.exit_code, text_output.stdout.lines().count()), (1, 22));
    assert!(text_output.stdout.starts_with("Illegal: 99 violations among 100 agents (collision: 99)\n"));
    assert_eq!(
        directory.run("check room --traffic pile --json").parse_json()["violations"][98]["agents"],
        json!([99, 0])
    );
}

#[test]
fn batch_continues_after_invalid_row() {
    let directory = TestDirectory::with_files(&[
        ("room", ROOM),
        ("trips", &format_scen(&[[1, 1, 3, 1], [0, 0, 1, 1], [1, 1, 3, 2]])),
    ]);
    let run = directory.run("batch room trips --json --stats");
    let rows: Vec<_> =
        run.parse_json_lines().iter().map(|row| json!([row["row"], row["status"], row["arrival"]])).collect();
    assert_eq!(json!(rows), json!([[0, "found", 2], [1, "error", null], [2, "found", 3]]));
    assert!(run.exit_code == 2 && run.stderr.contains("trips:3:") && run.stderr.contains(" query_us="), "{run:?}");
    assert_eq!(directory.run("batch room trips --count 1").exit_code, 0);
    assert_eq!(directory.run("batch room trips --count 1 --horizon 1").exit_code, 3);
    assert_eq!(directory.run("solve room --scen trips --row 2 --json").parse_json()["arrival"], 3);
}

#[test]
fn fleet_plan_is_valid_traffic_and_can_be_replanned() {
    let directory =
        TestDirectory::with_files(&[("room", ROOM), ("trips", &format_scen(&[[1, 1, 3, 1], [3, 1, 1, 1]]))]);
    for format in ["by-agent", "by-tick"] {
        let fleet = directory.run(&format!("fleet room trips -o plan --format {format} --json")).parse_json();
        assert_eq!(json!([fleet["sum_of_arrivals"], fleet["lower_bound"], fleet["gap"]]), json!([6, 4, 0.5]));
        assert_eq!(directory.run("check room --traffic plan --json").parse_json()["sum_of_arrivals"], 6);

        assert!(directory.run("batch room trips --traffic plan").stderr.contains("--replan"));
        let replanned = directory.run("batch room trips --traffic plan --replan");
        assert_eq!(replanned.stderr, "2 trips: 2 found\n");
    }
}

#[test]
fn fleet_refines_an_initial_plan_and_proves_that_there_is_none() {
    let trips = "version 1\n0 corridor 3 1 0 0 2 0 0\n0 corridor 3 1 2 0 0 0 0\n";
    let slow = "Agent 0:(0,0)->(0,0)->(0,1)->(0,2)->\n";
    let directory = TestDirectory::with_files(&[("corridor", "...\n"), ("trips", trips), ("slow", slow)]);
    let refined = directory.run("fleet corridor trips --count 1 --initial slow --time-limit 60 --json").parse_json();
    assert_eq!(json!([refined["sum_of_arrivals"], refined["optimal"]]), json!([2, true]));
    assert_eq!(directory.run("fleet corridor trips").exit_code, 1);
    for options in ["--initial slow -o slow", "--depart 1 -o plan", "--time-limit 0"] {
        assert_eq!(directory.run(&format!("fleet corridor trips --count 1 {options}")).exit_code, 2, "{options}");
    }
}

#[test]
fn every_command_has_an_example_in_its_help() {
    let directory = TestDirectory::with_files(&[]);
    let help = directory.run("--help").stdout;
    let listed = help.lines().skip_while(|line| *line != "Commands:").skip(1).take_while(|line| !line.is_empty());
    let names = listed.filter(|line| !line.starts_with("   ")).filter_map(|line| line.split_whitespace().next());
    let names: Vec<&str> = names.filter(|name| *name != "help").collect();
    assert!(names.contains(&"solve"));
    for name in names {
        assert!(directory.run(&format!("{name} --help")).stdout.contains(&format!("  wayfront {name}")), "{name}");
    }
    assert!(directory.run("completions bash").stdout.contains("--turn-ticks"));
    assert!(directory.run("schema").parse_json()["properties"]["patrol"].is_object());
}
