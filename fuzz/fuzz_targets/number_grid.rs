//! Any bytes after the start of a number grid, in each notation.
#![no_main]

use wayfront::LoadOptions;
use wayfront_fuzz::{list_trips, parse_with_options};

libfuzzer_sys::fuzz_target!(|bytes: &[u8]| {
    let mut options = LoadOptions::default();
    options.legend.wall.push("0".into());
    for prefix in ["", "1,2\n", "1 2\n", "[[1,"] {
        parse_with_options(&[prefix.as_bytes(), bytes].concat(), &options).as_ref().map(list_trips);
    }
});
