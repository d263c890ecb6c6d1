use std::io::Write;

use base64::prelude::{BASE64_STANDARD, Engine};
use flate2::write::{GzEncoder, ZlibEncoder};
use wayfront::{Agent, Cell, Direction, LoadOptions, Scenario, Trip, Turn};

use crate::{assert_contains, create_directory, draw_walls, get_error, make_legend, make_spec};

const OPEN_LAYER: &str = r#"<objectgroup name="Walls"/>"#;

/// Returns a map of 4 x 3 tiles of 10 pixels.
fn make_map(content: &str) -> String {
    format!(
        "<map orientation=\"orthogonal\" width=\"4\" height=\"3\" tilewidth=\"10\" tileheight=\"10\">\n{content}\n</map>"
    )
}

fn make_layer(name: &str, ids: &str) -> String {
    format!(r#"<layer name="{name}" width="4" height="3"><data encoding="csv">{ids}</data></layer>"#)
}

fn make_properties(pairs: &[(&str, &str)]) -> String {
    let properties = pairs.iter().map(|(name, value)| format!(r#"<property name="{name}" value="{value}"/>"#));
    format!("<properties>{}</properties>", properties.collect::<String>())
}

fn make_object_map(objects: &str) -> String {
    make_map(&format!("{OPEN_LAYER}<objectgroup>\n{objects}</objectgroup>"))
}

#[track_caller]
fn parse_walls(text: &str) -> String {
    draw_walls(&Scenario::parse(text).unwrap().world)
}

#[test]
fn every_encoding_gives_the_same_walls() {
    // The last id is an empty tile with a flip flag.
    let ids: [u32; 12] = [1, 0, 0, 0x8000_0002, 0, 0, 0xf000_0001, 0, 0, 0, 0, 0x8000_0000];
    let bytes: Vec<u8> = ids.iter().flat_map(|id| id.to_le_bytes()).collect();
    let (mut zlib, mut gzip) =
        (ZlibEncoder::new(Vec::new(), Default::default()), GzEncoder::new(Vec::new(), Default::default()));
    zlib.write_all(&bytes).and(gzip.write_all(&bytes)).unwrap();
    let zstd = ruzstd::encoding::compress_to_vec(&bytes[..], ruzstd::encoding::CompressionLevel::Fastest);
    let compressed = [("", bytes), ("zlib", zlib.finish().unwrap()), ("gzip", gzip.finish().unwrap()), ("zstd", zstd)];
    let base64 = compressed.map(|(name, bytes)| {
        format!("<data encoding=\"base64\" compression=\"{name}\">\n {}\n", BASE64_STANDARD.encode(bytes))
    });
    let csv = format!("<data encoding=\"csv\">\n{}\n", ids.map(|id| id.to_string()).join(",\n"));
    let xml = format!(
        "<data>{}",
        ids.map(|id| if id == 0 { "<tile/>".into() } else { format!("<tile gid=\"{id}\"/>") }).concat()
    );
    for data in base64.into_iter().chain([csv, xml]) {
        let map =
            make_map(&format!(r#"<layer name="COLLISION" width="4" height="3" visible="0">{data}</data></layer>"#));
        assert_eq!(parse_walls(&map), "#..#\n..#.\n....", "{data}");
    }
}

#[test]
fn walls_and_costs_come_from_layers_tiles_and_options() {
    let tileset = format!(
        r#"<tileset><tile id="0">{}</tile><tile id="1">{}</tile></tileset>"#,
        make_properties(&[("solid", "true")]),
        make_properties(&[("cost", "7")])
    );
    let layers = [
        r#"<tileset firstgid="5" source="tiles/a.tsx"/>"#.to_owned(),
        make_layer("Ground", "5,6,1,1, 1,1,1,1, 1,1,1,1"),
        make_layer("Rocks", "6,0,0,0, 9,0,0,0, 0,0,0,0"),
        format!(r#"<group name="Obstacles" offsetx="10">{}</group>"#, make_layer("Inner", "0,0,0,0, 0,0,0,0, 0,0,2,2")),
    ];
    let directory = create_directory(&[
        ("a.tmx", &make_map(&layers.concat())),
        ("a.toml", "map_file = 'a.tmx'\nwall_layer = 'rocks'"),
    ]);
    std::fs::create_dir(directory.path().join("tiles"))
        .and(std::fs::write(directory.path().join("tiles/a.tsx"), tileset))
        .unwrap();
    let load = |name, options: &LoadOptions| Scenario::load_with(directory.path().join(name), options).unwrap();

    let scenario = load("a.tmx", &LoadOptions::default());
    assert_eq!((draw_walls(&scenario.world).as_str(), scenario.world.cost((1, 0))), ("#...\n....\n...#", 7));
    assert_eq!(scenario.files()[1], directory.path().join("tiles/a.tsx"));
    assert_eq!(draw_walls(&load("a.toml", &LoadOptions::default()).world), "#...\n#...\n...#");
    assert_eq!(draw_walls(&load("a.tmx", &make_legend("9", "2")).world), "#...\n#...\n....");
}

#[test]
fn an_infinite_map_is_the_bounding_box_of_its_content() {
    let parse_chunk = |x: i32, y: i32| {
        let chunk = format!(r#"<chunk x="{x}" y="{y}" width="4" height="2">0,1,0,0, 0,0,1,0</chunk>"#);
        let start =
            format!(r#"<objectgroup><object type="start" x="{}" y="{}"/></objectgroup>"#, 10 * x + 35, 10 * y + 5);
        let layers = format!(
            r#"<layer name="wall"><data encoding="csv">{chunk}</data></layer><layer><data encoding="csv"/></layer>"#
        );
        let scenario = Scenario::parse(make_map(&(layers + &start)).replace("<map", r#"<map infinite="1""#)).unwrap();
        (draw_walls(&scenario.world), scenario.trip_with(0, &make_spec("", "", "any")).unwrap().starts[0].cell)
    };
    assert_eq!(parse_chunk(-16, -32), ("#..\n.#.".into(), Cell::new(2, 0)));
    assert_eq!(parse_chunk(0, 1), ("####\n##..\n#.#.".into(), Cell::new(3, 1)));
}

#[test]
fn a_shape_covers_the_cells_whose_centers_it_contains() {
    for (object, expected) in [
        (r#"x="6" y="4" width="20" height="12">"#, ".##.\n.##.\n...."),
        (r#"x="11" y="11" width="2" height="2">"#, "....\n.#..\n...."),
        (r#"x="30" y="20"><point/>"#, "....\n....\n...#"),
        (r#"x="10" y="0" width="30" height="10" rotation="90">"#, "#...\n#...\n#..."),
        (r#"x="0" y="10" width="10" height="10" gid="2147483649">"#, "#...\n....\n...."),
        (r#"x="0" y="0" width="40" height="30"><ellipse/>"#, ".##.\n####\n.##."),
        (r#"x="0" y="0"><polygon points="0,0 32,0 0,32"/>"#, "###.\n##..\n#..."),
        (r#"x="5" y="5"><polyline points="0,0 30,10"/>"#, "###.\n..##\n...."),
    ] {
        assert_eq!(
            parse_walls(&make_map(&format!(r#"<objectgroup name="wall"><object {object}</object></objectgroup>"#))),
            expected,
            "{object}"
        );
    }
}

#[test]
fn objects_become_the_trip() {
    let options = make_properties(&[
        ("heading", "east"),
        ("turns", "left, straight"),
        ("turn_ticks", "2"),
        ("sprite", "hero.png"),
    ]);
    let objects = format!(
        r#"<object id="1" class="Start" x="5" y="5">{options}</object>
        <object id="7" type="stop" x="15" y="5"/>
        <object id="2" type="stop" name="desk" x="25" y="5">{}</object>
        <object id="3" type="collect" x="5" y="25"/>
        <object id="4" template="goal.tx" x="20" y="20"/>
        <object id="5" type="lamp" x="999" y="999"/>"#,
        make_properties(&[("dwell", "4")])
    );
    let directory =
        create_directory(&[("goal.tx", r#"<template><object type="goal" width="20" height="10"/></template>"#)]);
    let scenario = Scenario::parse_named(make_object_map(&objects), directory.path().join("a.tmx")).unwrap();
    let agent = Agent::default().turn_ticks(2).turns(&[Turn::Left, Turn::Straight]);
    let expected = Trip::new((0, 0), wayfront::Place::from_iter([(2, 2), (3, 2)])).dwell_at((2, 0), 4).via((1, 0));
    assert_eq!(scenario.trip().unwrap(), expected.collect((0, 2)).heading(Direction::East).agent(agent));
    assert_eq!(scenario.trip_with(0, &make_spec("", "", "desk")).unwrap().goal, (2, 0).into());
}

#[test]
fn a_polyline_bounces_and_a_polygon_loops() {
    let list_cells = |shape: &str| {
        let world = Scenario::parse(make_object_map(&format!(r#"<object type="patrol" x="5" y="5">{shape}</object>"#)))
            .unwrap()
            .world;
        let find_patrol =
            |tick| (0..12).map(|index| (index % 4, index / 4)).find(|&cell| world.hazard_at(cell, tick).is_some());
        (0..7).filter_map(find_patrol).collect::<Vec<_>>()
    };
    assert_eq!(
        list_cells(r#"<polyline points="0,0 20,10"/>"#),
        [(0, 0), (1, 0), (1, 1), (2, 1), (1, 1), (1, 0), (0, 0)]
    );
    assert_eq!(
        list_cells(r#"<polygon points="0,0 20,0 20,10 0,10"/>"#),
        [(0, 0), (1, 0), (2, 0), (2, 1), (1, 1), (0, 1), (0, 0)]
    );
}

#[test]
fn a_point_patrol_with_facings_is_a_camera() {
    let properties =
        make_properties(&[("facing", "east, south"), ("dwell", "3"), ("sight_range", "2"), ("sight_angle", "0")]);
    let world =
        Scenario::parse(make_object_map(&format!(r#"<object type="patrol" x="5" y="5">{properties}</object>"#)))
            .unwrap()
            .world;
    assert_eq!([2, 3, 6].map(|tick| world.hazard_at((2, 0), tick).is_some()), [true, false, true]);
}

#[test]
fn errors_are_located() {
    let make_gate = |pairs| make_object_map(&format!(r#"<object type="gate">{}</object>"#, make_properties(pairs)));
    for (text, expected) in [
        (make_map(&make_layer("Rocks", "0")), "the layers are: `Rocks`"),
        (make_map(&make_layer("walls", "0,1")), "expected 12 tiles in the layer's data, but found 2"),
        (make_map(&make_layer("walls", "0,x")), "`x` is not a tile id"),
        (make_map("<layer>"), ":3:1: invalid XML"),
        (make_map(OPEN_LAYER).replace("orthogonal", "isometric"), "`isometric`"),
        (make_map(OPEN_LAYER).replace("\"4\"", "\"40000000\""), "too large"),
        (make_map(OPEN_LAYER).replace("\"10\"", "\"0\""), "`tilewidth`"),
        (make_map(r#"<tileset firstgid="1" source="missing.tsx"/>"#), ":2:1: cannot read the file"),
        (make_object_map(r#"<object type="start" x="-5"/>"#), ":3:1: the object's cell [-1, 0] is off the 4 x 3 map"),
        (make_object_map(r#"<object type="goal" width="1e9" height="1e9"/>"#), "too many"),
        (make_gate(&[]), ":3:1: the gate has no condition"),
        (make_gate(&[("key", "brass")]), "no object of class `key` is named `brass`"),
        (make_gate(&[("open", "3")]), "did you mean `opens`?"),
        (make_gate(&[("opens", "soon")]), "expected a non-negative integer"),
    ] {
        assert_contains(&get_error(&text), expected);
    }
}
