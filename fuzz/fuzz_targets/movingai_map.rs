//! Any bytes after the first line of a MovingAI map.
#![no_main]

libfuzzer_sys::fuzz_target!(|bytes: &[u8]| {
    wayfront_fuzz::parse_scenario(&[b"type octile\n", bytes].concat());
});
