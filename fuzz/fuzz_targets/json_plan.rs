//! A JSON plan that is accepted can be validated, and is written as it is read.
#![no_main]

use wayfront::formats::{PathFormat, read_paths, write_paths};
use wayfront_fuzz::{SMALL_MAP, check_result, with_temp_file};

libfuzzer_sys::fuzz_target!(|bytes: &[u8]| {
    let (json, mut scenario) =
        ([br#"{"routes":["#, bytes, b"]}"].concat(), wayfront::Scenario::parse(SMALL_MAP).unwrap());
    let Some(routes) = check_result(with_temp_file(&json, |path| read_paths(path))) else { return };
    let _ = wayfront::check_plan(&scenario.world, &routes);
    check_result(with_temp_file(&json, |path| scenario.load_traffic(path)));
    let mut text = Vec::new();
    if write_paths(&routes, PathFormat::Json, &mut text).is_ok() {
        assert_eq!(with_temp_file(&text, |path| read_paths(path)).unwrap(), routes);
    }
});
