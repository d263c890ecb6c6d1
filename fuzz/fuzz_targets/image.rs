//! Any bytes as an image, with walls inflated by a radius that depends on their length.
#![no_main]

use wayfront::LoadOptions;
use wayfront_fuzz::{list_trips, parse_with_options};

libfuzzer_sys::fuzz_target!(|bytes: &[u8]| {
    let mut options = LoadOptions::default();
    options.inflate = Some((bytes.len() % 8) as f64 / 2.0);
    parse_with_options(bytes, &options).as_ref().map(list_trips);
});
