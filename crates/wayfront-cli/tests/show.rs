//! The options of `show`.

mod common;

use common::{ROOM, TestDirectory};

const CORRIDOR: &str = "type octile\nheight 1\nwidth 5\nmap\n.....\n";

#[test]
fn no_route_keeps_the_start_and_goal() {
    let output =
        TestDirectory::with_files(&[("map", CORRIDOR)]).run("show map --start 0,0 --goal 3,0 --no-route --ruler");
    assert!(output.stdout.starts_with("  01234\n0 S..G.\n"), "{output:?}");
}

#[test]
fn a_heat_map_needs_only_its_own_end() {
    let directory = TestDirectory::with_files(&[("map", CORRIDOR)]);
    assert!(
        directory.run("show map --start 1,0 --distances from-start --max-distance 2").stdout.starts_with("1S12.\n")
    );
    assert!(directory.run("show map --goal 4,0 --distances to-goal --octile").stdout.starts_with("4321G\n"));
    assert_eq!(directory.run("show map --start 1,0 --distances to-goal").exit_code, 2);
}

#[test]
fn an_invalid_scale_leaves_the_output_file_unchanged() {
    let directory = TestDirectory::with_files(&[("room", ROOM), ("old.svg", "old"), ("old.txt", "old")]);
    for (name, scale, cause) in [("old.svg", 0, "invalid `scale` value 0"), ("old.txt", 9, "--scale needs an image")] {
        let output = directory.run(&format!("show room -o {name} --scale {scale}"));
        assert!(output.exit_code == 2 && output.stderr.contains(cause), "{output:?}");
        assert_eq!(directory.read(name), "old");
    }
}
