//! Files that are not maps, and properties of every error.

use std::error::Error as _;

use wayfront::{ErrorKind, Scenario};

use crate::{assert_contains, create_directory, get_error, solve};

#[test]
fn an_unsupported_format_is_named() {
    let tar = [&b"a.map"[..], &[0; 252], b"ustar\0"].concat();
    for (bytes, expected) in [
        (&b"\x1f\x8b\x08\0\0\0\0\0"[..], "gzip"),
        (b"PK\x03\x04\x14\0\0\0", "zip"),
        (&tar, "tar"),
        (b"\xff\xd8\xff\xe0\0\x10JFIF", "jpg"),
        (b"\x93NUMPY\x01\0", "npy"),
        (b"agents:\n  - start: [0, 0]\n", "YAML"),
        (b"---\nmap: a.txt\n", "YAML"),
        (br#"{"__header__": {"fileType": "LDtk Project JSON"}}"#, "LDtk"),
        (br#"{"tilewidth": 16}"#, "Tiled JSON"),
        (b"<?xml version=\"1.0\"?>\n<svg/>", "XML"),
    ] {
        let error = Scenario::parse(bytes).unwrap_err();
        assert_contains(&error, expected);
        assert_eq!(error.kind(), ErrorKind::UnsupportedFormat, "{error}");
    }
}

#[test]
fn comments_with_numbers_are_not_a_number_grid() {
    let comments = "# Version 1, 2, 3\n".repeat(100);
    assert_eq!(solve(format!("{comments}map = 'S.E'")).arrival(), 2);
    assert_eq!(solve("# 1, 2\nR: LR, R!: LR\n# 3, 4").arrival(), 1);
}

#[test]
fn a_title_with_a_colon_is_not_yaml() {
    assert_eq!(solve("Maze:\n  S.E\n  #..").arrival(), 2);
}

#[test]
fn a_file_name_is_not_a_map() {
    for name in ["floor.map", "warehouse.map", "a.txt", "maps/level-1.tmx", "SE.MAP", "map.txt", "levels.maze"] {
        assert_contains(&get_error(name), "is a file name, not a map");
        assert_contains(&get_error(&format!("map = '{name}'")), "write `map_file`");
    }
    assert_eq!(["S.a.E", "SE.ab", "SE..abc"].map(|text| solve(text).arrival()), [4, 1, 1]);
}

#[test]
fn control_characters_in_a_file_name_are_escaped() {
    let message = Scenario::load("a\x1b[2J\n\u{202e}.txt").unwrap_err().to_string();
    assert!(message.starts_with(r"a\u{1b}[2J\n\u{202e}.txt: cannot read"), "{message}");
    assert!(!Scenario::parse_named("S*E", "\x1b[2J").unwrap_err().to_string().contains('\x1b'));
}

#[test]
fn an_error_has_a_kind_and_a_source() {
    let error = Scenario::parse("map_file = 'missing.txt'").unwrap_err();
    let source = error.source().and_then(|source| source.downcast_ref::<std::io::Error>());
    assert_eq!((error.kind(), source.map(std::io::Error::kind)), (ErrorKind::Io, Some(std::io::ErrorKind::NotFound)));
    assert_eq!(get_error("type octile\nheight 9000\nwidth 9000\nmap").kind(), ErrorKind::LimitExceeded);
    assert_eq!(get_error("S*E").kind(), ErrorKind::InvalidInput);
}

#[test]
fn every_error_of_a_long_file_has_its_position() {
    for (separator, get_position) in [("\r\n", (|row| (row + 2, 11)) as fn(_) -> _), (" ", |row| (1, 32 + 17 * row))] {
        let trips = vec!["{ start = 'é' },"; 2000].join(separator);
        let scenario = Scenario::parse(format!("trip = [            {separator}{trips}]\nmap = 'SE'")).unwrap();
        for row in 0..scenario.trip_count() {
            assert_eq!(
                scenario.trip_with(row, &wayfront::TripSpec::default()).unwrap_err().position(),
                Some(get_position(row))
            );
        }
    }
}

#[test]
fn a_scenario_lists_the_files_that_it_read() {
    let files = [
        ("a.toml", "map_file = 'a.txt'\ntraffic = [{ file = 'a.paths' }]"),
        ("a.txt", "S.E"),
        ("a.paths", "Agent 0:(0,1)->"),
        ("a.scen", "0 a.txt 3 1 0 0 2 0 2"),
    ];
    let directory = create_directory(&files);
    let paths = files.map(|(name, _)| directory.path().join(name));
    let mut scenario = Scenario::load(&paths[0]).unwrap();
    scenario.load_trips(&paths[3]).unwrap();
    assert_eq!(scenario.files(), paths);
}
