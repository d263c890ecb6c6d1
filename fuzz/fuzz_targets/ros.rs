//! Any bytes after the `image` key of a ROS map.
#![no_main]

use wayfront::{Scenario, TripSpec};
use wayfront_fuzz::{check_result, names_file, with_temp_file};

libfuzzer_sys::fuzz_target!(|bytes: &[u8]| {
    if names_file(bytes) {
        return;
    }
    let parse =
        |path: &std::path::Path| Scenario::parse([format!("image: '{}'\n", path.display()).as_bytes(), bytes].concat());
    let Some(scenario) = check_result(with_temp_file(b"P5 2 2 255 \xfe\xfe\xcd\x00", parse)) else { return };
    let mut spec = TripSpec::default();
    (spec.start, spec.goal) = (Some("0m,0m".into()), Some("0.1m,0.1m".into()));
    check_result(scenario.trip_with(0, &spec));
});
