use wayfront::{Cell, Direction, Finish, Kind, LoadOptions, Scenario, TripSpec};

use crate::{assert_contains, get_error, list_encodings, make_spec, read_example, solve, solve_and_check, solve_with};

#[test]
fn a_valley_reads_the_same_however_it_is_saved() {
    let valley = read_example("valley.txt");
    let more = [valley.replace('\n', "\r").into(), valley.replace('\n', "\u{a0}\n\u{a0}").into()];
    for bytes in list_encodings(&valley).into_iter().chain(more) {
        assert_eq!(solve(bytes), solve(&valley));
    }
}

#[test]
fn every_layout_gives_the_same_maze() {
    let dotted = "#########\n#S..#..E#\n##.##.###\n#.......#\n#########\n";
    let expected = solve(dotted);
    assert_eq!(expected.arrival(), 10);
    let spaced = dotted.replace('.', " ");
    let join_with_spaces = |text: &str| text.chars().flat_map(|c| [c, ' ']).collect::<String>().replace("\n ", "\n");
    let mut texts = vec![
        spaced.replace('#', "█"),
        spaced.replace(' ', "\u{a0}"),
        dotted.replace('\n', "\n    "),
        dotted.replace('E', "G"),
        dotted.to_lowercase(),
        dotted.replace('S', "A").replace('E', "B"),
    ];
    for maze in [dotted, &spaced] {
        texts.extend([maze.to_owned(), format!("```text\n{maze}```\n"), join_with_spaces(maze)]);
        let titles = ["Level 1", "5 9", "Maze 1234\n", "Map 2", "Solution:", "Level 3: the vault, again"];
        texts.extend(titles.map(|title| format!("{title}\n{maze}")));
    }
    for text in texts {
        assert_eq!(solve(&text), expected, "{text}");
        assert_eq!(solve(format!("map = '''\n{}'''", text.replace('\n', "\r\n"))), expected, "{text}");
    }
    for bytes in list_encodings(&spaced) {
        assert_eq!(solve(bytes), expected);
    }
}

#[test]
fn leading_and_trimmed_spaces_are_floor() {
    for (text, size, arrival) in [
        ("####\n#S #\n##\n#E\n####", (4, 5), 4),
        ("   # B\n   #\n  A", (4, 3), 5),
        ("S # E\n     \n# # #", (5, 3), 6),
        ("S\n # #\n   E", (4, 3), 5),
    ] {
        let world = Scenario::parse(text).unwrap().world;
        assert_eq!((world.width(), world.height()), size, "{text}");
        assert_eq!(solve(text).arrival(), arrival, "{text}");
    }
}

#[test]
fn an_endpoint_letter_has_a_priority_and_may_be_a_stop() {
    let arrivals = ["S.G.E", "S.e.G", "S.g.e", "s.S.E", "AB.sg"].map(|text| solve(text).arrival());
    assert_eq!(arrivals, [4, 4, 4, 2, 1]);
    let (text, options) = ("#.###\n#..G#\n#.###", LoadOptions::default());
    assert_eq!(solve(text).arrival(), 3);
    assert_eq!(solve_with(text, &options, &make_spec("", "G", "")).legs(), [3, 6]);
    assert_eq!(solve(format!("map = '''{text}'''\npatrol = [{{ route = ['G'] }}]")).arrival(), 2);
    assert_contains(&get_error("A.S.B"), "no goal");
}

#[test]
fn only_a_map_with_blizzards_is_a_valley() {
    assert_eq!(Scenario::parse("#.#\n#v#\n#.#").unwrap().kind, Kind::Valley);
    assert_eq!(Scenario::parse("#.#\n#V#\n#.#").unwrap().kind, Kind::Grid);
}

#[test]
fn letters_come_before_gaps_and_any_gap_will_do() {
    assert_eq!(solve("#.###.#\n#.....#\n####.##").steps()[0].cell, Cell::new(5, 0));
    assert_eq!(solve("#.###.#\n#S...E#\n#.#####").arrival(), 4);
}

#[test]
fn a_gap_that_is_one_end_is_not_the_other() {
    assert_contains(&get_error("#E#\n#.#\n#.#"), "no start");
    assert_contains(&get_error("#.#\n#.#\n#S#"), "no goal");
}

#[test]
fn a_missing_end_matters_only_if_nothing_replaces_it() {
    let scenario = Scenario::parse_named("####\n#..#\n####", "shut.txt").unwrap();
    assert_contains(&scenario.trip().unwrap_err(), "shut.txt: the map has no start");
    assert_eq!(solve_and_check(&scenario, &make_spec("1,1", "", "2,1")).found().unwrap().arrival(), 1);
}

#[test]
fn errors_are_located() {
    for (text, expected) in [
        ("", "the map is empty"),
        (" \n\n", "the map is empty"),
        ("#.##\n#..\n##.#", ":2:4: this row has 3 cells"),
        ("  #.##\r\n\r\n  #...#\r\n\r\n  ##.#", ":3:7: this row has 5 cells"),
        ("####\n#S.#\n  #.E#\n  ####", ":3:3: this row is indented by 2"),
        ("  ####\n #SE#\n #..#", ":2:2: this row is indented by 1"),
        ("###\n#S#\n\n###\n#E#", ":4:1: a second map"),
        ("```\n###\n#S#\n```\n```\n#E#\n```", ":6:1: a second map"),
        ("#####\n#S\t E#\n#####", ":2:3: '\\t' has no meaning"),
        ("S.#..\n..#..\n.....", "--goal"),
        ("S...\n##..", "--goal"),
        ("#.##\r#*.#\r##.#", ":2:2: '*' has no meaning"),
        ("#.###\n#.\n.#\n###.#", ":2:3: this row has 2 cells"),
        ("#.##\n# .#\n##.#", ":2:2: ' ' has no meaning"),
        ("#.##\n#é.#\n##.#", ":2:2: 'é' has no meaning"),
        ("#.##\n#..>\n##.#", ":2:4: the blizzard '>' is on the map's border"),
        ("#v##\n#..#\n##.#", ":1:2: the blizzard"),
        ("S\0.\0E\0", "save the file as UTF-8"),
        ("version 1\n0 a.map 1 1 0 0 0 0 0", "a MovingAI list of trips, not a map"),
        ("Agent 0:(0,0)->", "a file of paths, not a map"),
        ("{\"route\": []}", "JSON, not a map"),
    ] {
        assert_contains(&get_error(text), expected);
    }
}

#[test]
fn an_excerpt_is_short_and_cannot_drive_the_terminal() {
    let message = get_error(&format!("{0}\x1b[2J\t{0}", ".".repeat(5000))).to_string();
    assert!(message.contains(":1:5001:") && message.len() < 500, "{message}");
    assert!(!message.contains(['\x1b', '\t']));
}

#[test]
fn a_map_past_the_limit_is_refused() {
    assert_contains(&get_error(&format!("{}\n", ".".repeat(8193)).repeat(8192)), "8193 x 8192 is too large");
}

#[test]
fn a_file_past_the_limit_is_refused_unread() {
    let file = tempfile::NamedTempFile::new().unwrap();
    file.as_file().set_len(wayfront::limits::MAX_FILE_BYTES + 1).unwrap();
    assert_contains(&Scenario::load(file.path()).unwrap_err(), "too large");
    assert_contains(&Scenario::load("missing.txt").unwrap_err(), "missing.txt: cannot read");
}

#[test]
fn options_replace_each_part_of_the_trip() {
    let scenario = Scenario::parse("S.K\n#.E").unwrap();
    let mut options = make_spec("(1,0) E", "K:5", "[1,1] S");
    (options.heading, options.depart, options.finish) = (Some(Direction::West), Some(10), Some(Finish::Stay));
    options.agent.turn_ticks = Some(100);
    let route = solve_and_check(&scenario, &options).found().unwrap();
    assert_eq!((route.legs(), route.finish()), (&[111, 218][..], Finish::Stay));
}

#[test]
fn bad_options_are_explained() {
    let scenario = Scenario::parse("S.K\n#.E").unwrap();
    let mut repeated = make_spec("", "K", "");
    repeated.trips = Some(3);
    for (options, expected) in [
        (make_spec("0,1", "", ""), "the start [0, 1] is in a wall"),
        (make_spec("", "", "-1,0"), "the goal [-1, 0] is off the 3 x 2 map"),
        (make_spec("", "Q", ""), "the map's letters are E, K, S"),
        (make_spec("", "K:soon", ""), "`soon` is not a number of ticks"),
        (make_spec("", "K:9999999999999", ""), "too large"),
        (make_spec("R10", "", ""), "the start `R10` is not a place"),
        (repeated, "cannot be combined with stops"),
    ] {
        assert_contains(&scenario.trip_with(0, &options).unwrap_err(), expected);
    }
    assert_contains(&scenario.trip_with(1, &TripSpec::default()).unwrap_err(), "there is no trip 1");
}
