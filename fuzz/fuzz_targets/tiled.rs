//! Any bytes as a Tiled map, and as the content of a finite and of an infinite one.
#![no_main]

use wayfront_fuzz::{list_trips, parse_scenario};

libfuzzer_sys::fuzz_target!(|bytes: &[u8]| {
    parse_scenario(bytes).as_ref().map(list_trips);
    for size in [r#"width="4" height="3""#, r#"infinite="1""#] {
        let start = format!(r#"<map {size} tilewidth="100" tileheight="100"><group name="wall"/>"#);
        parse_scenario(&[start.as_bytes(), bytes, b"</map>"].concat()).as_ref().map(list_trips);
    }
});
