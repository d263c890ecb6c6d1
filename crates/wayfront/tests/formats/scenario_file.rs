use wayfront::{Agent, Direction, Finish, Kind, Place, Scenario, Trip, TripSpec, Turn};

use crate::{
    assert_contains, create_directory, get_error, list_encodings, make_spec, read_example, solve, solve_and_check,
};

/// A scenario whose `rest` begins on line 2.
fn prepend_map(rest: &str) -> String {
    format!("map = \"S.a\\nb#a\\n..E\"\n{rest}")
}

#[test]
fn it_reads_the_same_however_it_is_saved() {
    let vault = read_example("vault.toml");
    let more = [format!("##########\n#.#\n{vault}").into(), vault.replace("'''", "\"\"\"").into()];
    for bytes in list_encodings(&vault).into_iter().chain(more) {
        assert_eq!(solve(bytes), solve(&vault));
    }
}

#[test]
fn every_key_of_a_trip_is_read() {
    let text = prepend_map(
        r#"[trip]
        start = [0, 1]
        heading = "South"
        via = [[1, 0], { at = [[2, 0], [0, 2]], dwell = 4 }]
        goal = [1, 2]
        depart = 7
        finish = "stay"
        [agent]
        wait = false
        turn_ticks = 2
        turns = ["left", "straight"]"#,
    );
    let agent = Agent::default().wait(false).turn_ticks(2).turns(&[Turn::Left, Turn::Straight]);
    let trip = Trip::new((0, 1), (1, 2)).via((1, 0)).dwell_at(Place::from_iter([(2, 0), (0, 2)]), 4);
    let trip = trip.heading(Direction::South).depart(7).finish(Finish::Stay).agent(agent);
    assert_eq!(Scenario::parse(text).unwrap().trip().unwrap(), trip);
}

#[test]
fn a_trip_takes_what_it_lacks_from_the_map() {
    assert_eq!(solve(prepend_map("")).arrival(), 4);
    assert_eq!(solve(prepend_map("trip.goal = 'b'")).arrival(), 1);
    assert_eq!(solve(format!("trip.start = ['b', 'a']\n{}", prepend_map(""))).arrival(), 1);
}

#[test]
fn options_replace_only_what_they_name() {
    let scenario =
        Scenario::parse(prepend_map("[trip]\nstart = 'Q'\nvia = ['b']\nheading = 'west'\ndepart = 3")).unwrap();
    let trip = scenario.trip_with(0, &make_spec("1,0", "", "")).unwrap();
    assert_eq!((trip.starts[0].heading, trip.stops.len(), trip.depart), (Some(Direction::West), 1, 3));
}

#[test]
fn a_bad_trip_fails_alone() {
    let scenario = Scenario::parse(prepend_map("[[trip]]\n[[trip]]\ngoal = [1, 1]\n[[trip]]\ngoal = 'b'")).unwrap();
    let trips: Vec<_> = (0..scenario.trip_count()).map(|row| scenario.trip_with(row, &TripSpec::default())).collect();
    let [Ok(_), Err(error), Ok(_)] = &trips[..] else { panic!("{trips:?}") };
    assert_contains(error, ":4:8: the goal [1, 1] is in a wall");
}

#[test]
fn errors_are_located_with_a_fix() {
    for (rest, place, expected) in [
        ("[agent]\nturn_tick = 1", ":3:1:", "did you mean `turn_ticks`?"),
        ("[[patrols]]", ":2:3:", "did you mean `patrol`?"),
        ("[trip]\nzzz = 1", ":3:1:", "the keys here are: start, heading"),
        ("[[traffic]]\nfiles = 'a'", ":3:1:", "did you mean `file`?"),
        ("[trip]\nvia = [{ at = 'a', dwel = 5 }]", ":3:20:", "did you mean `dwell`?"),
        ("[trip]\nheading = 'eats'", ":3:11:", "did you mean `east`?"),
        ("[trip]\nvia = ['a',\n'Q']", ":4:1:", "the map's letters are"),
        ("[trip]\nvia = [1, 0]", ":3:7:", "[[3, 4]]"),
        ("[trip]\nvia = 'a'", ":3:7:", "a list in [ ]"),
        ("[trip]\ngoal = [1, 0, 0]", ":3:8:", "[x, y]"),
        ("[trip]\ngoal = ['a', [9, 0]]", ":3:14:", "off the 3 x 3 map"),
        ("[trip]\ngoal = { at = 'a' }", ":3:8:", "expected a place"),
        ("[trip]\ngoal = E", ":3:8:", "in quotes"),
        ("[trip]\ndepart = -1", ":3:10:", "non-negative integer"),
        ("[trip]\ndepart = 9999999999999", ":3:10:", "2^40"),
        ("[patrol]\nroute = ['S']", ":2:1:", "[[patrol]]"),
        ("[[patrol]]\nname = 'x'", ":2:1:", "missing key `route`"),
        ("[[patrol]]\nroute = []", ":3:9:", "no corner"),
        ("[[patrol]]\nroute = ['S', 'a']", ":3:15:", "is one cell"),
        ("[[patrol]]\nroute = ['S', 'E']", ":3:9:", "share no row or column"),
        ("[[gate]]\nat = 'a'\npattern = '#x'", ":4:11:", "'x' has no meaning"),
        ("[[gate]]\nat = 'a'\nclosed = [[1, 2], [9, 5]]", ":4:19:", "write [5, 9]"),
        ("[[gate]]\nat = 'a'\nclosed = [[1, 2, 3]]", ":4:11:", "two ticks"),
        ("[[junction]]\nat = [1, 1]\nexits = []", ":3:6:", "in a wall"),
        ("[[traffic]]\nfile = 'missing.paths'", ":3:8:", "cannot read"),
        ("map_file = 'other.txt'", ":2:12:", "two maps"),
    ] {
        let error = get_error(&prepend_map(rest));
        assert_contains(&error, place);
        assert_contains(&error, expected);
    }
    assert_contains(&get_error("[trip]\nstart = 'S'"), "has no map");
}

#[test]
fn damage_from_pasting_is_named() {
    for (text, place, expected) in [
        ("map = ‘‘‘\nS..E\n’’’", (1, 7), "curly quote"),
        ("map = 'SE'\ntrip.via = [“S”]", (2, 13), "curly quote"),
        ("map = 'SE'\n[trip]\n\u{a0}\u{a0}depart = 1", (3, 1), "no-break space"),
        ("map = 'SE'\ntrip.depart = 1\u{a0}", (2, 15), "no-break space"),
        ("map = 'S…E'", (1, 9), "three dots"),
        ("map = 'S\u{200b}E'", (1, 9), "invisible"),
        ("map = 'S&gt;E'", (1, 9), "HTML"),
        ("map = 'SE'\n```", (2, 1), "``` lines"),
    ] {
        let error = get_error(text);
        assert_contains(&error, expected);
        assert_eq!(error.position(), Some(place), "{error}");
    }
}

#[test]
fn a_newcomer_to_toml_is_told_the_fix() {
    assert_contains(&get_error("map = 'SE'\ntrip.heading = east"), "write a word in quotes");
    assert_contains(&get_error(r#"map_file = "C:\Users\a.map""#), "in single ones");
    assert_contains(&get_error(r#"map_file = "maps\a.map""#), "in single ones");
    assert_contains(&get_error("[trip]\nmap = 'SE'"), "before the first [table]");
}

#[test]
fn an_error_in_the_map_points_into_the_scenario() {
    assert_eq!(get_error("# Note\r\nmap = '''\r\n  S.\r\n  *E\r\n'''").position(), Some((4, 3)));
    assert_contains(&get_error(r#"map = "S.\n*E""#), "the map in <input>:2:1:");
}

#[test]
fn named_files_are_found_beside_the_scenario() {
    let files = create_directory(&[
        ("roads.txt", "R: LR, R!: LR"),
        ("roads.toml", "map_file = 'roads.txt'\n[trip]\nstart = 'R00'"),
        ("circle.toml", "map_file = 'circle.toml'"),
    ]);
    let scenario = Scenario::load(files.path().join("roads.toml")).unwrap();
    assert!(matches!(scenario.kind, Kind::Roads(_)));
    assert_eq!(scenario.trip().unwrap().agent, Agent::default().wait(false));
    assert_eq!(solve_and_check(&scenario, &TripSpec::default()).found().unwrap().arrival(), 1);
    assert_contains(&Scenario::load(files.path().join("circle.toml")).unwrap_err(), "a scenario, not a map");
}

#[test]
fn a_short_file_cannot_name_unbounded_cells() {
    let map = format!("{}\n", "a".repeat(256)).repeat(256);
    assert_contains(&get_error(&format!("map = '''\n{map}'''\ntrip.via = [{}]", "'a',".repeat(300))), "too many");
    assert_contains(&get_error(&prepend_map(&"#".repeat(1 << 24))), "too large");
}

#[test]
fn repeated_trips_and_fleets_cannot_name_unbounded_cells() {
    let text = format!("map = 'S{}'\n{}", "E".repeat(1 << 16), "[[trip]]\n".repeat(300));
    let (scenario, plain) = (Scenario::parse(text).unwrap(), TripSpec::default());
    assert_contains(&scenario.trip().unwrap().trips(300).unwrap_err(), "too many");
    assert_eq!(scenario.fleet_trips(2, &plain).unwrap(), vec![scenario.trip().unwrap(); 2]);
    assert_contains(&scenario.fleet_trips(300, &plain).unwrap_err(), "in a fleet are too many");
    assert_contains(&scenario.fleet_trips(100_001, &plain).unwrap_err(), "agents are too many");
}

#[cfg(feature = "schema")]
#[test]
fn the_shipped_schema_is_current() {
    let (path, schema) =
        (crate::get_repository_path("docs/scenario.schema.json"), wayfront::formats::scenario_schema());
    if std::env::var_os("UPDATE_SCHEMA").is_some() {
        std::fs::write(&path, &schema).unwrap();
    }
    assert!(std::fs::read_to_string(path).unwrap().lines().eq(schema.lines()), "run the test with UPDATE_SCHEMA=1");
}
