//! Any bytes as a scenario file, and as the rules of a valid map.
#![no_main]

use wayfront_fuzz::{SMALL_MAP, list_trips, parse_scenario};

libfuzzer_sys::fuzz_target!(|bytes: &[u8]| {
    parse_scenario(bytes).as_ref().map(list_trips);
    parse_scenario(&[format!("map = '''{SMALL_MAP}'''\n").as_bytes(), bytes].concat()).as_ref().map(list_trips);
});
