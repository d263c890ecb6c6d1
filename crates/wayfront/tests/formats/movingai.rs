use wayfront::{Error, LoadOptions, Scenario, Trip, TripSpec};

use crate::{assert_contains, create_directory, get_error, list_encodings, make_spec, solve_with};

const MAP: &str = "type octile\nheight 2\nwidth 4\nmap\n.GSE\n@OTW\n";

fn load_trips(scen: impl AsRef<[u8]>) -> Result<Scenario, Error> {
    let (files, mut scenario) = (create_directory(&[]), Scenario::parse_named(MAP, "maps/a.map")?);
    std::fs::write(files.path().join("a.scen"), scen).unwrap();
    scenario.load_trips(files.path().join("a.scen")).map(|()| scenario)
}

#[test]
fn a_map_reads_the_same_however_it_is_saved() {
    for bytes in list_encodings(MAP)
        .into_iter()
        .chain(["Type octile\nWidth\t4\nHEIGHT 2\nMap\n....\n@@@@".into(), MAP.to_lowercase().into()])
    {
        let world = Scenario::parse(bytes).unwrap().world;
        assert_eq!((world.width(), world.height()), (4, 2));
        assert!((0..3).all(|x| world.is_floor((x, 0)) && !world.is_floor((x, 1))));
    }
}

#[test]
fn errors_in_a_map_are_located() {
    for (from, to, expected) in [
        ("", "", "the map has no start"),
        ("height 2", "height 2000000000", "too large"),
        ("height 2", "height 0", "has no cells"),
        ("height 2", "height two", ":2:8: `two` is not a number"),
        ("height 2", "height 3", ":6:1: the map has 2 rows, but its header says 3"),
        ("height 2", "height 1", ":6:1: the map has 2 rows"),
        ("width 4", "width 5", ":5:5: this row has 4 cells"),
        ("width 4\n", "", ":3:1: expected `width N`"),
        ("map\n", "", ":4:1: expected `map`"),
        ("map\n.GSE\n@OTW\n", "", "ends within the map's header"),
        ("octile", "octile-corner", ":1:6: unknown MovingAI map type `octile-corner`"),
        ("@O", "@#", ":6:2: '#' has no meaning"),
    ] {
        assert_contains(&get_error(&MAP.replacen(from, to, 1)), expected);
    }
}

#[test]
fn trips_read_the_same_however_they_are_saved() {
    let scen = "version 1\n0\ta.map\t4\t2\t1\t0\t3\t0\t2.0\n";
    for bytes in list_encodings(scen).into_iter().chain(["Version 1.0\n0 my maps/a.map 4 2 1 0 3 0 2,0".into()]) {
        assert_eq!(load_trips(bytes).unwrap().trip().unwrap(), Trip::new((1, 0), (3, 0)));
    }
}

#[test]
fn trips_need_state_neither_version_nor_size() {
    let scenario = load_trips("0\ta.map\t0\t0\t1\t0\t3\t0\t0.0").unwrap();
    assert_eq!((scenario.trip_count(), scenario.trip().unwrap()), (1, Trip::new((1, 0), (3, 0))));
}

#[test]
fn a_list_without_a_version_may_have_seven_columns() {
    assert_eq!(load_trips("0 my maps/a.map 1 0 3 0 2").unwrap().trip().unwrap(), Trip::new((1, 0), (3, 0)));
    assert_contains(&load_trips("version 1\n0 a.map 1 0 3 0 2").unwrap_err(), "fewer than nine fields");
}

#[test]
fn a_row_for_another_map_fails_alone() {
    let scenario = load_trips("0 b.map 4 2 0 0 3 0 3\n0 x/a.map 4 2 1 0 3 0 2\n0 b.map 4 2 0 0 3 0 3").unwrap();
    assert_contains(&scenario.trip().unwrap_err(), ":1:3: this trip is for the map `b.map`, not `a`");
    assert_eq!(scenario.trip_with(1, &TripSpec::default()).unwrap(), Trip::new((1, 0), (3, 0)));
    assert_contains(&load_trips("0 b.map 4 2 0 0 3 0 3\n0 c.map 4 2 0 0 3 0 3").unwrap_err(), "none for `maps/a.map`");
    assert!(load_trips("0 renamed.map 4 2 0 0 3 0 3").unwrap().trip().is_ok());
}

#[test]
fn a_trip_stays_on_water_or_on_land() {
    let lake = "type octile\nheight 3\nwidth 5\nmap\n.WWW.\n.WTW.\n.....\n";
    for text in [lake, &lake.to_lowercase()] {
        let get_arrival =
            |start, goal| solve_with(text, &LoadOptions::default(), &make_spec(start, "", goal)).arrival();
        assert_eq!([get_arrival("1,1", "3,1"), get_arrival("0,0", "4,0")], [4, 8]);
    }
}

#[test]
fn a_bad_row_fails_alone() {
    let rows = ["0 a 4 2 0 1 3 0 1", "0 a 4 2 0 0 3", "0 a 4 2 0 x 3 0 1", "0 a 9 9 0 0 3 0 1", "0 a 4 2 0 0 3 0 1"];
    let scenario = load_trips(format!("version 1\n{}", rows.join("\n"))).unwrap();
    let errors =
        [":2:9: the start [0, 1] is in a wall", ":3:1: this row has fewer", ":4:11: `x`", ":5:5: this trip is"];
    for (row, expected) in errors.into_iter().enumerate() {
        assert_contains(&scenario.trip_with(row, &TripSpec::default()).unwrap_err(), expected);
    }
    assert_eq!(scenario.trip_with(4, &TripSpec::default()).unwrap(), Trip::new((0, 0), (3, 0)));
    assert_eq!(scenario.trip_with(0, &make_spec("2,0", "", "")).unwrap(), Trip::new((2, 0), (3, 0)));
}

#[test]
fn the_wrong_file_is_refused_as_a_whole() {
    assert_contains(&load_trips("version 1\n0 b.map 32 32 0 0 1 0 1").unwrap_err(), "a map of 32 x 32, not 4 x 2");
    assert_contains(&load_trips(MAP).unwrap_err(), "a.scen:1:1: expected `version 1`");
    assert_contains(&load_trips("version 2").unwrap_err(), "expected `version 1`");
    assert_contains(&load_trips("").unwrap_err(), "no trips");
    assert_contains(&load_trips("version 1\n").unwrap_err(), "no trips");
}
