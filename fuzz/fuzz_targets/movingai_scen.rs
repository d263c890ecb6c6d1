//! Any bytes after the first line of a MovingAI list of trips.
#![no_main]

use wayfront_fuzz::{SMALL_MAP, check_result, list_trips, with_temp_file};

libfuzzer_sys::fuzz_target!(|bytes: &[u8]| {
    let mut scenario = wayfront::Scenario::parse(SMALL_MAP).unwrap();
    check_result(with_temp_file(&[b"version 1\n", bytes].concat(), |path| scenario.load_trips(path)));
    list_trips(&scenario);
});
