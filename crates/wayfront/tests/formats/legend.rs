//! Legends, and the symbols that are ambiguous without one.

use wayfront::{Cell, LoadOptions, Scenario, TripSpec};

use crate::{assert_contains, create_directory, get_error, make_legend, make_spec, solve, solve_with};

const X_WALL: &str = "#######\n#S.X.E#\n#.....#\n#######";
const TREES: &str = "#######\n#S.T.E#\n#..T..#\n#.....#\n#######";

#[test]
fn a_letter_that_may_be_a_wall_is_an_error() {
    for (text, expected) in [
        (X_WALL, "the letter 'X' at [3, 1] is ambiguous"),
        (&X_WALL.replace('X', "x"), "--wall x or --floor x"),
        (TREES, "'T' at [3, 1] and 1 more"),
        ("#.###\n#>V.#\n###.#", "a blizzard is a lower-case v"),
        ("#####\n#Suv#\n#..E#\n#####", ":2:4: 'v' is ambiguous"),
        ("11111\n1S.E1\n11111", ":1:1: '1' is ambiguous"),
        ("Svu\n..E", ":1:2: 'v' is ambiguous"),
    ] {
        assert_contains(&get_error(text), expected);
        assert_contains(&get_error(text), "--floor");
    }
    assert_contains(&Scenario::parse(X_WALL).unwrap().check_letters(&TripSpec::default()).unwrap_err(), "--wall X");
}

#[test]
fn the_legend_resolves_an_ambiguous_letter() {
    let spec = TripSpec::default();
    assert_eq!(solve_with(X_WALL, &make_legend("X", ""), &spec).arrival(), 6);
    assert_eq!(solve_with(X_WALL, &make_legend("", "X"), &spec).arrival(), 4);
    assert_eq!(solve_with("Svu\n..E", &make_legend("", "v"), &make_spec("", "v", "")).legs(), [1, 3]);
}

#[test]
fn a_reference_resolves_an_ambiguous_letter() {
    assert_eq!(solve_with(TREES, &LoadOptions::default(), &make_spec("", "T:1", "")).arrival(), 5);
    assert_eq!(solve(format!("map = '''{TREES}'''")).arrival(), 4);

    let mut scenario = Scenario::parse(TREES).unwrap();
    scenario.resolve_rule_places("the gate", [&"T".into()]).unwrap();
    assert!(scenario.trip().is_ok());

    let directory = create_directory(&[("trees.txt", TREES)]);
    let load_trip = |rules: &str| {
        Scenario::parse_named(format!("map_file = 'trees.txt'\n{rules}"), directory.path().join("a.toml"))?.trip()
    };
    assert_contains(&load_trip("").unwrap_err(), "trees.txt: the letter 'T'");
    for rules in ["gate = [{ at = 'T', opens = 1 }]", "[[trip]]\n[[trip]]\ngoal = 'T'", "legend.floor = 'T'"] {
        assert!(load_trip(rules).is_ok(), "{rules}");
    }
}

#[test]
fn any_symbol_can_be_declared() {
    let spec = TripSpec::default();
    for (text, wall, floor) in [
        ("+-+-+\n|S|E|\n+ + +\n|   |\n+-+-+", "+-|", ""),
        ("=====\n=S=E=\n=,=,=\n=,,,=\n=====", "=", ","),
        (":::::\n:S:E:\n:.:.:\n:...:\n:::::", ":", ""),
        ("[[[[[\n[S[E[\n[0[0[\n[000[\n[[[[[", "[", ""),
        ("⬛⬛⬛⬛⬛\n⬛S⬛E⬛\n⬛⬜⬛⬜⬛\n⬛⬜⬜⬜⬛\n⬛⬛⬛⬛⬛", "⬛", "⬜"),
        (".....\n.S.E.\n.#.#.\n.###.\n.....", ".", "#"),
        ("00000\n0S0E0\n0 0 0\n0   0\n00000", "0", ""),
        ("11111\n1S1E1\n1 1 1\n1   1\n11111", "1", ""),
        ("S E\n. .\n...", " ", ""),
    ] {
        assert_eq!(solve_with(text, &make_legend(wall, floor), &spec).arrival(), 6, "{text}");
    }
}

#[test]
fn options_override_the_legend_of_a_scenario() {
    let text = "map = '''\nS*E\n-~-\n'''\n[legend]\nwall = '*'\nfloor = ['-']\ncost = { '~' = 7, E = 2 }";
    assert_eq!(solve(text).arrival(), 1 + 7 + 1 + 2);
    assert_eq!(solve_with(text, &make_legend("", "*"), &TripSpec::default()).arrival(), 1 + 2);
}

#[test]
fn a_legend_applies_to_a_movingai_map() {
    let mut options = make_legend("W", "T");
    options.legend.cost.insert("S".into(), 4);
    let world = Scenario::parse_with("type octile\nheight 1\nwidth 4\nmap\nWtS@", None, &options).unwrap().world;
    assert_eq!([0, 1, 2, 3].map(|x| world.is_floor((x, 0))), [false, true, true, false]);
    assert_eq!(world.cost(Cell::new(2, 0)), 4);
}

#[test]
fn an_invalid_legend_is_located() {
    for (legend, expected) in [
        ("wall = '*'\nfloor = '-*'", ":4:9: the legend makes a symbol of `-*` both wall and floor"),
        ("wall = ''", ":3:8: the legend has an empty string"),
        ("cost = { '~' = 0 }", ":3:16: invalid cost 0"),
        ("cost = { '~' = 65536 }", "from 1 to 65535"),
        ("walls = '*'", "did you mean `wall`?"),
    ] {
        assert_contains(&get_error(&format!("map = 'SE'\n[legend]\n{legend}")), expected);
    }
    assert_contains(&get_error("map = 'R!: LR'\nlegend.wall = 'R'"), "a road map");
}
