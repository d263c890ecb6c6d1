//! PNG and PGM maps, and the ROS maps that name them.

use std::io::Cursor;

use image::{ImageFormat, Rgba, RgbaImage};
use wayfront::{Cell, Error, ErrorKind, LoadOptions, Scenario, World};

use crate::{assert_contains, create_directory, draw_walls, make_legend, make_spec, solve};

const ROS_YAML: &str = "# A comment.\nimage: a.pgm\nresolution: 0.05\norigin: [-1.0, 2, 0]\nnegate: 0\n\
                        occupied_thresh: 0.65\nfree_thresh: 0.25\n";

fn encode_pgm(width: usize, levels: &[u8]) -> Vec<u8> {
    [format!("P5\n# A comment.\n{width} {}\n255\n", levels.len() / width).as_bytes(), levels].concat()
}

fn load_ros(yaml: &str, image: &[u8], options: &LoadOptions) -> Result<Scenario, Error> {
    let directory = create_directory(&[("a.yaml", yaml)]);
    std::fs::write(directory.path().join("a.pgm"), image).unwrap();
    let scenario = Scenario::parse_with("map_file = 'a.yaml'", Some(&directory.path().join("a.toml")), options)?;
    assert_eq!(scenario.files(), ["a.toml", "a.yaml", "a.pgm"].map(|name| directory.path().join(name)));
    Ok(scenario)
}

fn parse_world(bytes: &[u8], options: &LoadOptions) -> World {
    Scenario::parse_with(bytes, None, options).unwrap().world
}

#[test]
fn a_png_is_composited_on_white() {
    let pixels = [
        [0, 0, 0, 255],
        [127, 127, 127, 255],
        [128, 128, 128, 255],
        [0, 0, 0, 0],
        [0, 0, 0, 200],
        [255, 0, 0, 255],
        [0, 255, 0, 255],
        [205, 205, 205, 255],
    ];
    let mut png = Cursor::new(Vec::new());
    RgbaImage::from_fn(8, 1, |x, _| Rgba(pixels[x as usize])).write_to(&mut png, ImageFormat::Png).unwrap();
    assert_eq!(draw_walls(&parse_world(png.get_ref(), &LoadOptions::default())), "##..##..");
    assert_contains(
        &Scenario::parse_named(&png.get_ref()[..40], "a.png").unwrap_err(),
        "a.png: cannot decode the image",
    );
}

#[test]
fn a_pgm_has_walls_where_it_is_dark_or_unknown() {
    let pgm = encode_pgm(5, &[0, 127, 128, 205, 254]);
    assert_eq!(draw_walls(&parse_world(&pgm, &LoadOptions::default())), "##.#.");
    assert_eq!(draw_walls(&parse_world(&pgm, &make_legend("254", "205"))), "##..#");
    assert_eq!(solve("P2\n3 3\n1\n0 1 0\n0 1 0\n0 1 0\n").arrival(), 2);
}

#[test]
fn a_large_image_is_refused_from_its_header() {
    assert_eq!(Scenario::parse("P5\n9000 9000\n255\n").unwrap_err().kind(), ErrorKind::LimitExceeded);
}

#[test]
fn inflation_matches_its_definition() {
    let levels: Vec<u8> = (0..40 * 70).map(|index| if index * 7919 % 211 == 0 { 0 } else { 255 }).collect();
    let pgm = encode_pgm(40, &levels);
    let cells = || (0..70).flat_map(|y| (0..40).map(move |x| Cell::new(x, y)));
    let walls: Vec<Cell> = cells().zip(&levels).filter(|&(_, &level)| level == 0).map(|(cell, _)| cell).collect();
    for radius in [0.0, 0.9, 1.0, 1.5, 3.0, 5.0, 1e300] {
        let mut options = LoadOptions::default();
        options.inflate = Some(radius);
        let world = parse_world(&pgm, &options);
        for cell in cells() {
            let is_near = |wall: &Cell| {
                f64::from(wall.x.abs_diff(cell.x).pow(2) + wall.y.abs_diff(cell.y).pow(2)) <= radius * radius
            };
            assert_eq!(world.is_floor(cell), !walls.iter().any(is_near), "{cell} at radius {radius}");
        }
    }
    assert_contains(&Scenario::parse("map = 'SE'\ninflate = 1").unwrap_err(), "`inflate` applies only to");
}

#[test]
fn a_ros_cell_is_floor_below_the_free_threshold() {
    let pgm = encode_pgm(6, &[0, 60, 191, 192, 205, 254]);
    for (from, to, expected) in
        [("", "", "###.#."), ("negate: 0", "negate: 1", "..####"), ("negate: 0", "negate: false\nmode: raw", ".#####")]
    {
        assert_eq!(
            draw_walls(&load_ros(&ROS_YAML.replacen(from, to, 1), &pgm, &LoadOptions::default()).unwrap().world),
            expected
        );
    }
}

#[test]
fn a_ros_map_is_measured_in_metres() {
    let mut options = LoadOptions::default();
    options.inflate = Some(0.15);
    let mut levels = [254; 12];
    levels[0] = 0;
    let scenario = load_ros(ROS_YAML, &encode_pgm(6, &levels), &options).unwrap();
    assert_eq!(draw_walls(&scenario.world), "####..\n###...");

    let frame = scenario.frame().unwrap();
    assert_eq!((frame.to_cell(-0.85, 2.0), frame.to_cell(-1.01, 2.0)), (Some(Cell::new(3, 1)), None));
    let (x, y) = frame.to_metres((4, 0));
    assert!((x + 0.775).hypot(y - 2.075) < 1e-12);
    assert_eq!(scenario.trip_with(0, &make_spec("-0.775m,2.075m", "", "5,1")).unwrap().starts[0].cell, Cell::new(4, 0));
    assert_contains(&scenario.trip_with(0, &make_spec("9m,9m", "", "5,1")).unwrap_err(), "off the map");

    let rotated =
        load_ros(&ROS_YAML.replace("2, 0]", "2, 1.5707963267948966]"), &encode_pgm(6, &levels), &options).unwrap();
    let (x, y) = rotated.frame().unwrap().to_metres((4, 0));
    assert!((x + 1.075).hypot(y - 2.225) < 1e-12);
    assert_eq!(rotated.frame().unwrap().to_cell(x, y), Some(Cell::new(4, 0)));
}

#[test]
fn errors_in_a_ros_map_name_their_key() {
    for (from, to, expected) in [
        ("a.pgm", "b.pgm", "a.yaml:2:1: cannot read the file"),
        ("0.05", "0", "a.yaml:3:1: invalid `resolution`"),
        ("negate: 0", "negate: 2", "a.yaml:5:1: invalid `negate`"),
        ("free_thresh: 0.25", "", "`free_thresh`"),
        ("2, 0]", "2, 0", "a.yaml: invalid ROS map"),
    ] {
        assert_contains(
            &load_ros(&ROS_YAML.replace(from, to), &encode_pgm(1, &[254]), &LoadOptions::default()).unwrap_err(),
            expected,
        );
    }
}
