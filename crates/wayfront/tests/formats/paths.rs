use wayfront::formats::{PathFormat, read_paths, read_route, write_paths};
use wayfront::{AgentId, Cell, Error, Finish, Route, Scenario, Step, check};

use crate::{assert_contains, create_directory, list_encodings};

const BY_AGENT: &str = "Agent 0:(0,1)->(0,1)->(0,2)->\nAgent 1:(1,3)->\n";
const BY_TICK: &str = "agents=2\nsolver=wayfront\nsolved=1\nsoc=2\nmakespan=2\nstarts=(1,0),(3,1),\ngoals=(2,0),(3,1),\n\
                       solution=\n0:(1,0),(3,1),\n1:(1,0),(3,1),\n2:(2,0),(3,1),\n";

fn plan() -> Vec<Route> {
    vec![Route::from_cells([(1, 0), (1, 0), (2, 0)]), Route::from_cells([(3, 1)])]
}

fn read(bytes: impl AsRef<[u8]>) -> Result<Vec<Route>, Error> {
    let file = tempfile::NamedTempFile::new().unwrap();
    std::fs::write(&file, bytes).unwrap();
    read_paths(&file)
}

fn load(text: &str) -> Result<Vec<AgentId>, Error> {
    let (files, mut scenario) = (create_directory(&[("a.paths", text)]), Scenario::parse("....\n#...")?);
    let loaded = scenario.load_traffic(files.path().join("a.paths"));
    assert_eq!(scenario.world.traffic().len(), loaded.as_ref().map_or(0, Vec::len));
    loaded
}

#[test]
fn both_formats_are_written_exactly() {
    for (format, expected) in [(PathFormat::ByAgent, BY_AGENT), (PathFormat::ByTick, BY_TICK)] {
        let mut text = Vec::new();
        write_paths(&plan(), format, &mut text).unwrap();
        assert_eq!(String::from_utf8(text).unwrap(), expected);
    }
}

#[test]
fn a_plan_too_long_to_write_is_refused_before_a_byte() {
    let (route, mut text) = (Route::new(vec![Step { tick: 0, cell: Cell::new(0, 0) }], u64::MAX), Vec::new());
    assert!(write_paths(&[route], PathFormat::ByTick, &mut text).is_err() && text.is_empty());
}

#[test]
fn both_formats_read_the_same_however_they_are_saved() {
    let loose = [
        "agent 0: (0, 1) -> (0, 1) -> (0, 2)\nAGENT 1 : ( 1,3 ) ->",
        "0:(1,0,X_PLUS),(3,1,Y_MINUS),\n1:(1,0,X_PLUS),(3,1,Y_PLUS)\n2: (2,0,X_PLUS), (3,1,X_MINUS),",
        "0:(1,0,),(3,1,),\n1:(1,0,),(3,1,),\n2:(2,0,),(3,1,),",
    ];
    for bytes in list_encodings(BY_AGENT).into_iter().chain(list_encodings(BY_TICK)).chain(loose.map(Vec::from)) {
        assert_eq!(read(bytes).unwrap(), plan());
    }
}

#[test]
fn malformed_files_are_located() {
    for (text, expected) in [
        ("", "holds no paths"),
        ("agents=3\nsolved=0\nsolution=\n", "found no plan"),
        ("solved=0\nsolution=\n0:(0,0),\n", ":1:1: the file says `solved=0`"),
        (r#"{"status": "undecided", "routes": [{"route": []}]}"#, "no complete plan"),
        (r#"{"routes": []}"#, "holds no paths"),
        (r#"{"routes": [{"route": [], "finish": "leav"}]}"#, "agent 0: `leav` is not a way to finish"),
        ("Agent 0:(0,0)->\nAgent 1:\n", ":2:1: this line has no cell"),
        ("Agent 0:(0,0)->(0,", ":1:16: the line ends within a cell"),
        ("Agent 0:(0,0)=>(0,1)", ":1:14: expected a cell"),
        ("Agent 0:(0,99999999999)", ":1:10: a cell is two integers"),
        ("Agent 0:(0,1,2)", ":1:14: only a facing"),
        ("Agent 0:(0,0)\n1:(0,0),", ":2:1: paths by agent and paths by tick are mixed"),
        ("0:(0,0),\n2:(0,0),", ":2:1: expected tick 1"),
        ("0:(0,0),(1,0),\n1:(0,0),", ":2:1: this tick has 1 agents"),
        ("Agent 0:(0,0)->\nAgent 1=(0,1)->", ":2:1: this line is not a path"),
        ("makespan=2\n0:(0,0),\n1:(0,1),", ":1:10: the plan ends at tick 1, before its makespan"),
        ("version 1", ":1:1: this line is not a path"),
        (&format!("0:{}", "(0,0),".repeat(100_001)), "too many"),
    ] {
        assert_contains(&read(text).unwrap_err(), expected);
    }
}

#[test]
fn traffic_must_walk_over_floor() {
    assert_eq!(load(BY_TICK).unwrap(), [AgentId(0), AgentId(1)]);
    let jump = "Agent 0:(0,0)->\nAgent 1:(0,1)->(0,1)->(0,3)->";
    assert_contains(&load(jump).unwrap_err(), "a.paths:2:23: at tick 2 the path jumps");
    assert_eq!(read(jump).unwrap()[1].steps().len(), 2);
    assert_contains(
        &load("0:(3,1),(0,0),\n1:(3,1),(0,1),").unwrap_err(),
        "a.paths:2:9: at tick 1 the path's cell [0, 1] is in",
    );
    assert_contains(&load("Agent 0:(2,0)->(3,0)->").unwrap_err(), "would fit with its coordinates swapped");
}

#[test]
fn a_route_is_read_from_any_program() {
    let json = r#"{"by": {"x": 1}, "legs": 2, "finish": 9, "status": 0, "route": [{"x": 1, "y": 0, "tick": 0, "note": 1}, {"tick": 2, "x": 2, "y": 0}]}"#;
    for bytes in list_encodings(json) {
        assert_eq!(read_route(bytes, "a.json").unwrap(), plan()[0]);
    }
}

#[test]
fn json_keeps_departure_legs_finish_and_parking() {
    let steps = r#""route": [{"tick": 5, "x": 1, "y": 0}, {"tick": 6, "x": 2, "y": 0}]"#;
    let keys = ["", r#", "finish": "leave""#, r#", "finish": "leave", "parks": true, "legs": [5, 8], "arrival": 8"#];
    let objects = keys.map(|keys| format!("{{{steps}{keys}}}"));
    let routes = read(format!(r#"{{"routes": [{}]}}"#, objects.join(","))).unwrap();
    let summaries: Vec<_> =
        routes.iter().map(|route| (route.cell_at(4), route.legs(), route.finish(), route.parks())).collect();
    assert_eq!(
        summaries,
        [
            (None, &[6][..], Finish::Stay, true),
            (None, &[6], Finish::Leave, false),
            (None, &[5, 8], Finish::Leave, true)
        ]
    );
    for (object, route) in objects.iter().zip(routes) {
        assert_eq!(read_route(object, "a.json").unwrap(), route);
        assert_eq!(read(object).unwrap(), [route]);
    }
    assert_eq!(load(&objects[0]).unwrap(), [AgentId(0)]);
    assert_contains(&load(&objects[0].replace("2,", "3,")).unwrap_err(), "a.paths: agent 0: at tick 6 the path jumps");
}

#[test]
fn a_step_off_the_top_is_a_broken_rule_not_bad_input() {
    let json = r#"{"arrival": 1, "route": [{"tick": 0, "x": 0, "y": 0}, {"tick": 1, "x": 0, "y": -1}]}"#;
    let scenario = Scenario::parse("SE").unwrap();
    let verdict = check(&scenario.world, &scenario.trip().unwrap(), &read_route(json, "a.json").unwrap()).unwrap();
    assert!(format!("{verdict:?}").contains("[0, -1]"), "{verdict:?}");
}

#[test]
fn malformed_routes_are_located() {
    for (json, expected) in [
        ("", "a.json: the route is not JSON"),
        ("Earliest arrival: tick 1", "a.json:1:1: the route is not JSON"),
        ("{“route”: []}", "curly quote"),
        ("[null, [], 3]", "an object"),
        (r#"{"status": "none", "reason": "walled off"}"#, "no route to check: its status is `none`"),
        ("{\"route\": [\n{\"tick\": -1, \"x\": 0, \"y\": 0}]}", "a.json:2:11:"),
        (r#"{"route": [{"tick": 0, "x": 0}]}"#, "missing key `y`"),
        (r#"{"route": [[0, 1, 2]]}"#, "an object"),
    ] {
        assert_contains(&read_route(json, "a.json").unwrap_err(), expected);
    }
}
