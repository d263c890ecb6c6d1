//! Functions that the fuzz targets share.

use std::path::Path;

use wayfront::{Error, LoadOptions, Scenario, Trip, TripSpec};

/// A map for trips and paths.
pub const SMALL_MAP: &str = "S...\n.#..\n...E";

/// Text that contains one of these may name another file.
const FILE_KEYWORDS: [&[u8]; 11] =
    [b"file", b"traffic", b"image", b"source", b"template", b"ENTITY", b"&#", b"\\u", b"\\U", b"\\x", b"\\\n"];

/// Returns the value of `result`. An error is formatted, since that must not panic or emit control characters.
pub fn check_result<T>(result: Result<T, Error>) -> Option<T> {
    result.inspect_err(|error| assert!(!error.to_string().contains(|c: char| c.is_control() && c != '\n'))).ok()
}

/// Reads a world in any format.
pub fn parse_scenario(bytes: &[u8]) -> Option<Scenario> {
    parse_with_options(bytes, &LoadOptions::default())
}

/// Skips text that may name other files, so that a run opens none of them.
pub fn parse_with_options(bytes: &[u8], options: &LoadOptions) -> Option<Scenario> {
    if names_file(bytes) { None } else { check_result(Scenario::parse_with(bytes, None, options)) }
}

/// Returns whether `bytes`, in UTF-8 or UTF-16, may name another file.
pub fn names_file(bytes: &[u8]) -> bool {
    let text: Vec<u8> = bytes.iter().copied().filter(|&byte| byte != 0).collect();
    FILE_KEYWORDS.iter().any(|keyword| text.windows(keyword.len()).any(|window| window == *keyword))
}

/// Returns those of the first 8 trips of `scenario` that are valid.
pub fn list_trips(scenario: &Scenario) -> Vec<Trip> {
    let rows = 0..scenario.trip_count().min(8);
    rows.filter_map(|row| check_result(scenario.trip_with(row, &TripSpec::default()))).collect()
}

/// Passes `read` a temporary file that holds `bytes`.
pub fn with_temp_file<T>(bytes: &[u8], read: impl FnOnce(&Path) -> T) -> T {
    let file = tempfile::NamedTempFile::new().unwrap();
    std::fs::write(&file, bytes).unwrap();
    read(file.path())
}
