//! The text and the JSON of an analysis.

use serde_json::{Value, json};
use wayfront::report::{AnalysisAnswer, Report};
use wayfront::{Planner, Scenario};

/// Returns the text and the JSON for `scenario`, with up to `list` routes.
fn analyze(scenario: &str, list: usize) -> (String, Value) {
    let scenario = Scenario::parse(scenario).unwrap();
    let (world, trip, mut planner) = (&scenario.world, scenario.trip().unwrap(), Planner::new());
    let analysis = planner.analyze(world, &trip).unwrap();
    let survey = world.is_static().then(|| planner.survey(world, &trip).unwrap());
    let answer = AnalysisAnswer::new(world, &scenario.kind, &trip, &analysis).survey(survey.as_ref()).list(list);
    (answer.to_string(), serde_json::from_str(&answer.to_json()).unwrap())
}

const CORRIDOR: &str = "map = '''\n#######\n#S.D.E#\n#######\n'''\n[[gate]]\nname = 'door'\nat = 'D'\n";

#[test]
fn reports_the_common_segments() {
    let (text, json) = analyze(&format!("{CORRIDOR}opens = 3"), 5);
    let expected = r#"2 earliest routes, arriving at tick 5
Together they pass 5 cells
All agree at:
  tick 0, at [1, 1]
  ticks 2–5, from [2, 1] to [5, 1]
Gates are passed at:
  gate "door": tick 3
Route 1, from [1, 1]:
  wait 1, east 4
Route 2, from [1, 1]:
  east 1, wait 1, east 3"#;
    assert_eq!(text, expected);
    assert_eq!([&json["routes"], &json["cells"], &json["unique"]], [&json!("2"), &json!(5), &json!(false)]);
    assert_eq!(json["shared"][1], json!({"first": {"tick": 2, "x": 2, "y": 1}, "last": {"tick": 5, "x": 5, "y": 1}}));
    assert_eq!(json["gates"], json!([{"kind": "gate", "index": 0, "name": "door", "window": [3, 3]}]));
    assert_eq!(json["list"].as_array().unwrap().len(), 2);
}

#[test]
fn names_the_gate_to_lift() {
    let (text, json) = analyze(&format!("{CORRIDOR}closes = 1"), 0);
    assert!(text.ends_with("would open a route:\n  gate \"door\": arrival at tick 4"), "{text}");
    assert_eq!(json["lifts"], json!([{"kind": "gate", "index": 0, "name": "door", "status": "found", "arrival": 4}]));

    let (text, _) = analyze(&format!("{CORRIDOR}closes = 1\n[[gate]]\nat = 'E'\ncloses = 1"), 0);
    assert!(text.ends_with("\nLifting any one patrol or gate would not open a route"), "{text}");
}

#[test]
fn reports_the_arrival_when_counting_exceeds_the_budget() {
    let (text, json) = analyze(&format!("{CORRIDOR}opens = 1000000000000"), 0);
    assert!(text.starts_with("Undecided: the earliest arrival is tick 1000000000002, but"), "{text}");
    assert_eq!([&json["status"], &json["arrival"]], [&json!("undecided"), &json!(1_000_000_000_002_u64)]);
}

#[test]
fn reports_traps() {
    let (text, json) = analyze("map = '''\n######\n#.aSE#\n######\n'''\n[[junction]]\nat = 'a'\nexits = ['west']", 0);
    assert!(text.starts_with("The earliest route is unique") && text.ends_with("on entering:\n  [2, 1]"), "{text}");
    let traps = json!([{"leg": 0, "x": 2, "y": 1, "heading": null}]);
    assert_eq!(json["survey"], json!({"states": 4, "cells": 4, "lost_states": 2, "traps": traps}));
}

#[test]
fn listing_stops_when_the_writer_fails() {
    let scenario = Scenario::parse(format!("{CORRIDOR}opens = 200")).unwrap();
    let trip = scenario.trip().unwrap();
    let analysis = Planner::new().analyze(&scenario.world, &trip).unwrap();
    let answer = AnalysisAnswer::new(&scenario.world, &scenario.kind, &trip, &analysis).list(usize::MAX);
    assert!(answer.write_json(&mut [0_u8; 4096][..]).is_err());
}

/// The key `k` opens the only door. The key `j` opens a shortcut, and the drop at `d` is one-way.
const LEVEL: &str = r#"map = '''
#########
#k.S.dDE#
#j#J###a#
#...#####
#########
'''
trip = { collect = ["a"] }
gate = [{ at = "D", key = "k" }, { at = "J", key = "j" }]
junction = [{ at = "d", exits = ["east"] }]"#;

#[test]
fn reports_required_keys_and_their_order() {
    let (text, json) = analyze(LEVEL, 0);
    let expected = "Keys and items:
  key k [1, 1]: required, taken at tick 2
  item a [7, 2]: required, taken at tick 9, after key k [1, 1]
  key j [1, 2]: optional, on no earliest route";
    assert!(text.contains(expected), "{text}");
    assert!(text.ends_with("on entering:\n  [5, 1], without item a [7, 2], key k [1, 1] and key j [1, 2]"), "{text}");
    let (item, key) = (&json["pickups"][0], &json["pickups"][1]);
    assert_eq!(
        [&item["after"], &item["window"], &key["without"]["status"]],
        [&json!([1]), &json!([9, 9]), &json!("none")]
    );
}

#[test]
fn names_the_sight_to_lift() {
    let patrol = "[[patrol]]\nname = 'camera'\nroute = [{ at = 'c', facing = 'north' }]\nsight_range = 2";
    let (text, json) = analyze(&format!("map = '''\n#####\n#S.E#\n##c##\n#####\n'''\n{patrol}"), 0);
    assert!(text.ends_with("\n  the sight of patrol \"camera\": arrival at tick 2"), "{text}");
    assert_eq!(
        json["lifts"][1],
        json!({"kind": "sight", "index": 0, "name": "camera", "status": "found", "arrival": 2})
    );
}
