//! `check` on multi-agent plans.

mod common;

use common::{ROOM, TestDirectory, format_scen};
use serde_json::json;

const COMPLETE_PLAN: &str = "Agent 0:(1,1)->(1,2)->(1,3)->\n";

fn create_directory(plan: &str) -> TestDirectory {
    let trips = format_scen(&[[1, 1, 3, 1], [1, 2, 3, 2]]);
    TestDirectory::with_files(&[("room", ROOM), ("trips", &trips), ("plan", plan)])
}

#[test]
fn plan_is_paired_with_its_trips() {
    let directory = create_directory(COMPLETE_PLAN);
    assert!(directory.run("check room --scen trips --traffic plan").stdout.ends_with("Paired with 1 of 2 trips\n"));
    assert_eq!(directory.run("check room --scen trips --traffic plan --json").parse_json()["paired_trips"], 1);
    assert_eq!(directory.run("check room --scen trips --traffic plan --row 1").exit_code, 1);
    assert_eq!(directory.run("check room --traffic plan --start 1,1 --goal 3,2").exit_code, 1);
}

#[test]
fn plan_in_which_nobody_moves_is_illegal_unless_only_conflicts_count() {
    let directory = create_directory("Agent 0:(1,1)->\nAgent 1:(2,1)->\n");
    let verdict = directory.run("check room --scen trips --traffic plan --json").parse_json();
    let rules: Vec<_> = verdict["violations"].as_array().unwrap().iter().map(|it| &it["rule"]).collect();
    assert_eq!(rules, ["goal", "goal"]);
    let run = directory.run("check room --scen trips --traffic plan --conflicts-only --json");
    assert_eq!((run.exit_code, &run.parse_json()["paired_trips"]), (0, &json!(0)));
}

#[test]
fn plan_must_obey_the_turn_rules_of_the_scenario() {
    let level = "map = '''\nS.\n.E'''\n[agent]\nturn_ticks = 1\n[[trip]]\nheading = 'east'\n";
    let (instant, slow) = ("Agent 0:(0,0)->(0,1)->(1,1)->", "Agent 0:(0,0)->(0,1)->(0,1)->(1,1)->");
    let directory = TestDirectory::with_files(&[("level", level), ("instant", instant), ("slow", slow)]);
    assert_eq!(directory.run("check level --traffic instant --json").parse_json()["violations"][0]["rule"], "turn");
    assert_eq!(directory.run("check level --traffic slow").exit_code, 0);
}

#[test]
fn own_traffic_of_a_scenario_is_an_obstacle_and_is_not_paired() {
    let level = "map_file = 'room'\n[[trip]]\ngoal = [3, 1]\n[[traffic]]\nfile = 'own'\n";
    let directory = create_directory(COMPLETE_PLAN);
    directory.write("level", level);
    for (own_path, expected_status) in [("Agent 0:(2,1)->", "legal"), ("Agent 0:(1,2)->", "illegal")] {
        directory.write("own", own_path);
        let verdict = directory.run("check level --traffic plan --json").parse_json();
        assert_eq!((&verdict["status"], &verdict["paired_trips"]), (&json!(expected_status), &json!(1)));
    }
}

#[test]
fn more_agents_than_trips_is_an_error() {
    let directory = create_directory("Agent 0:(1,1)->\nAgent 1:(2,1)->\nAgent 2:(2,2)->\n");
    let run = directory.run("check room --scen trips --traffic plan");
    assert!(run.exit_code == 2 && run.stderr.contains("more agents (3)"), "{run:?}");
}

#[test]
fn unsolved_plan_is_never_legal() {
    let run = create_directory("agents=1\nsolved=0\nsolution=\n0:(1,1),\n").run("check room --traffic plan");
    assert!(run.exit_code == 2 && run.stderr.contains("solved"), "{run:?}");
}

#[test]
fn swapped_coordinates_are_named_only_if_they_would_fit() {
    let cases = [
        ("Agent 0:(1,1)->(2,1)->(3,1)->", "", true),
        ("Agent 0:(1,1)->(2,1)->(3,1)->", "--scen trips", true),
        ("Agent 0:(1,1)->(0,1)->", "", false),
    ];
    for (plan, options, expected_hint) in cases {
        let run = create_directory(plan).run(&format!("check room --traffic plan {options} --json"));
        let has_hint = run.parse_json()["reason"].as_str().unwrap().contains("swapped");
        assert_eq!((run.exit_code, has_hint), (1, expected_hint), "{run:?}");
    }
}

#[test]
fn json_plan_keeps_late_and_leaving_routes() {
    let directory = create_directory("");
    let solve = |options| directory.run(&format!("solve room --json {options}")).parse_json();
    for (finish, expected_status) in [("--finish leave", "legal"), ("", "illegal")] {
        directory.write("plan", &json!({ "routes": [solve(finish), solve("--depart 10")] }).to_string());
        assert_eq!(directory.run("check room --traffic plan --json").parse_json()["status"], expected_status);
    }
}
