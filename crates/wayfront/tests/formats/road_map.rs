use wayfront::{Kind, Scenario, TripSpec};

use crate::{assert_contains, get_error, list_encodings, make_spec, read_example, solve_and_check};

const PUBLISHED: &str = "R10 R11 D12 D22 R32 U23 U13 U03 R03 D04 L13 D13 R23 D24 D34 L43 L42 L41 L40 U30 U20 R20 D21 \
                         L30 D30 R40 R41 R42 R43 U34";

fn segments(text: impl AsRef<[u8]>, options: &TripSpec) -> String {
    let scenario = Scenario::parse(text).unwrap();
    let Kind::Roads(roads) = &scenario.kind else { panic!("not read as a road map") };
    roads.segments(&solve_and_check(&scenario, options).found().unwrap()).join(" ")
}

/// A street of `length` junctions, from west to east.
fn make_street(length: usize) -> String {
    "R: LR, ".repeat(length - 1) + "R!: LR"
}

#[test]
fn the_car_maze_gives_its_published_route() {
    assert_eq!(segments(read_example("car-maze.txt"), &TripSpec::default()), PUBLISHED);
    assert_eq!(segments(read_example("car-maze.txt"), &make_spec("R10 u00", "", "")), PUBLISHED);
    assert_eq!(segments(read_example("car-maze.txt"), &make_spec("U00", "", "")).split(' ').count(), 32);
}

#[test]
fn it_reads_the_same_however_it_is_pasted() {
    let maze = read_example("car-maze.txt");
    let margined: String = maze.lines().flat_map(|line| ["      |", line, "\n"]).collect();
    let pasted = [
        maze.to_lowercase(),
        maze.replace('\n', ",\n"),
        maze.replace(' ', "\u{a0}"),
        maze.replace(':', " :\t"),
        format!("# A comment, with a comma\n{maze}"),
        format!("\"\"\"{}\"\"\"", maze.trim()),
        format!("  val graphString = “”“|\n{margined}      |”“”.stripMargin\n"),
    ];
    for bytes in list_encodings(&maze).into_iter().chain(pasted.map(String::into_bytes)) {
        assert_eq!(Scenario::parse(bytes).unwrap().kind, Scenario::parse(&maze).unwrap().kind);
    }
}

#[test]
fn it_is_written_as_it_is_read() {
    for text in [&read_example("car-maze.txt"), ":, :\n: LR, U!D!:"] {
        let Kind::Roads(roads) = Scenario::parse(text).unwrap().kind else { panic!("not read as a road map") };
        assert_eq!(Scenario::parse(roads.to_string()).unwrap().kind, Kind::Roads(roads));
    }
}

#[test]
fn names_take_a_colon_past_ten_junctions() {
    assert_eq!(segments(make_street(10), &make_spec("R07", "", "")), "R07 R08");
    assert_eq!(segments(make_street(12), &make_spec("R0:9", "", "")), "R0:9 R0:10");
}

#[test]
fn a_segment_as_a_target_must_be_driven_along() {
    let maze = read_example("car-maze.txt");
    assert_eq!(segments(&maze, &make_spec("", "", "D22")), "R10 R11 D12 D22");
    assert!(segments(&maze, &make_spec("", "R00", "")).contains("U00 R00"));
    let dwell =
        |text: &str, via| Scenario::parse(text).unwrap().trip_with(0, &make_spec("", via, "")).unwrap().stops[0].dwell;
    assert_eq!([dwell(&maze, "R10:5"), dwell(&make_street(12), "R0:5"), dwell(&make_street(12), "R0:5:7")], [5, 0, 7]);
}

#[test]
fn errors_are_located() {
    for (text, expected) in [
        ("R: LR, R! LR", ":1:8: this junction has no colon"),
        ("R: LR, X!: LR", ":1:8: `X` is not a side"),
        ("R: LR, R!: Lé", ":1:13: `é` is not a side"),
        ("R: LL", ":1:4: `LL` is not a pair of two different sides"),
        ("R: LRU", ":1:4: `LRU` is not a pair"),
        ("!R: LR", ":1:1: `!` must follow"),
        ("R: LR!", ":1:4: `!` belongs after an exit"),
        ("R: LR R!: LR", ":1:7: a comma is missing"),
        ("R: LR, R!: LR\n:", ":2:2: this row has 1 junctions"),
        ("R!: LR\n:, :", ":2:4: this row has 2 junctions"),
        ("R: LR, R: LR", "write ! after the exit"),
        ("R:, R!:", "no start"),
    ] {
        assert_contains(&get_error(text), expected);
    }
    let scenario = Scenario::parse(make_street(3)).unwrap();
    for (start, expected) in [("R02", "is off the map"), ("L00", "has no exit L"), ("R123", "is not a place")] {
        assert_contains(&scenario.trip_with(0, &make_spec(start, "", "")).unwrap_err(), expected);
    }
}
