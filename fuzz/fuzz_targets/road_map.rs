//! A road map that is accepted is written as it is read. The last line is tried as a place.
#![no_main]

use wayfront::{Kind, Scenario, TripSpec};
use wayfront_fuzz::{check_result, list_trips, parse_scenario};

libfuzzer_sys::fuzz_target!(|text: &str| {
    let (map, place) = text.rsplit_once('\n').unwrap_or((text, "R00"));
    let Some(scenario) = parse_scenario(map.as_bytes()) else { return };
    list_trips(&scenario);
    let (mut with_start, mut with_stop) = (TripSpec::default(), TripSpec::default());
    (with_start.start, with_stop.via) = (Some(place.into()), Some(vec![place.into()]));
    check_result(scenario.trip_with(0, &with_start));
    check_result(scenario.trip_with(0, &with_stop));
    if let Kind::Roads(roads) = &scenario.kind {
        assert_eq!(Scenario::parse(roads.to_string()).unwrap().kind, scenario.kind);
    }
});
