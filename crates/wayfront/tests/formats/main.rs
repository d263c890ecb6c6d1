//! Every file format, through the public API.

mod detection;
mod examples;
#[cfg(feature = "ros")]
mod image;
mod legend;
mod manual;
mod movingai;
mod number_grid;
mod paths;
mod road_map;
mod rules;
mod scenario_file;
mod text_map;
#[cfg(feature = "tiled")]
mod tiled;

use std::path::{Path, PathBuf};

use wayfront::{Error, LoadOptions, Outcome, Planner, Route, Scenario, TripSpec, check};

/// A file of the repository.
fn get_repository_path(path: &str) -> PathBuf {
    Path::new(env!("CARGO_MANIFEST_DIR")).join("../..").join(path)
}

fn read_example(name: &str) -> String {
    std::fs::read_to_string(get_repository_path("examples").join(name)).unwrap()
}

/// Creates a temporary directory that holds `files`.
fn create_directory(files: &[(&str, &str)]) -> tempfile::TempDir {
    let create_directory = tempfile::tempdir().unwrap();
    files.iter().for_each(|(name, text)| std::fs::write(create_directory.path().join(name), text).unwrap());
    create_directory
}

/// Returns options with these places, each list separated by spaces. An empty list leaves the option unset.
fn make_spec(starts: &str, via: &str, goals: &str) -> TripSpec {
    let mut spec = TripSpec::default();
    [spec.start, spec.goal] = [starts, goals].map(|list| (!list.is_empty()).then(|| list.split(' ').collect()));
    spec.via = (!via.is_empty()).then(|| via.split(' ').map(Into::into).collect());
    spec
}

/// Returns options with these wall and floor symbols, if they are not empty.
fn make_legend(wall: &str, floor: &str) -> LoadOptions {
    let mut options = LoadOptions::default();
    [options.legend.wall, options.legend.floor] =
        [wall, floor].map(|symbols| (!symbols.is_empty()).then(|| symbols.into()).into_iter().collect());
    options
}

/// Returns the rows of `world`, with # for a wall and . for floor.
#[cfg(any(feature = "ros", feature = "tiled"))]
fn draw_walls(world: &wayfront::World) -> String {
    let draw_row = |y| (0..world.width()).map(|x| if world.is_floor((x, y)) { '.' } else { '#' }).collect::<String>();
    (0..world.height()).map(draw_row).collect::<Vec<_>>().join("\n")
}

/// Solves the first trip, and validates any route.
fn solve_and_check(scenario: &Scenario, options: &TripSpec) -> Outcome {
    let trip = scenario.trip_with(0, options).unwrap();
    let solve_and_check = Planner::new().solve(&scenario.world, &trip).unwrap();
    if let Outcome::Found(route) = &solve_and_check {
        assert!(check(&scenario.world, &trip, route).unwrap().is_legal());
    }
    solve_and_check
}

#[track_caller]
fn solve(text: impl AsRef<[u8]>) -> Route {
    solve_with(text, &LoadOptions::default(), &TripSpec::default())
}

#[track_caller]
fn solve_with(text: impl AsRef<[u8]>, options: &LoadOptions, spec: &TripSpec) -> Route {
    solve_and_check(&Scenario::parse_with(text, None, options).unwrap(), spec).found().unwrap()
}

/// Returns the error of `text`, or of its first trip.
#[track_caller]
fn get_error(text: &str) -> Error {
    Scenario::parse(text).and_then(|scenario| scenario.trip()).unwrap_err()
}

#[track_caller]
fn assert_contains(error: &Error, expected: &str) {
    assert!(error.to_string().contains(expected), "expected {expected:?} in:\n{error}");
}

/// Returns `text` as editors, shells and web pages save it.
fn list_encodings(text: &str) -> Vec<Vec<u8>> {
    let marked = format!("\u{feff}{}", text.replace('\n', "\r\n"));
    vec![
        text.trim_end().into(),
        text.replace('\n', "\r\n").into(),
        text.replace('\n', " \t\n").into(),
        format!("\n\n{}\n", text.replace('\n', "\n\n")).into(),
        text.lines().flat_map(|line| ["\t  ", line, "\n"]).collect::<String>().into(),
        marked.encode_utf16().flat_map(u16::to_le_bytes).collect(),
        marked.encode_utf16().flat_map(u16::to_be_bytes).collect(),
        marked.into(),
    ]
}
