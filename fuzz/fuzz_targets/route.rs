//! A route that is accepted can be validated.
#![no_main]

use wayfront_fuzz::check_result;

libfuzzer_sys::fuzz_target!(|bytes: &[u8]| {
    let Some(route) = check_result(wayfront::formats::read_route(bytes, "route.json")) else { return };
    let scenario = wayfront::Scenario::parse(include_str!("../../examples/valley.txt")).unwrap();
    let _ = check_result(wayfront::check(&scenario.world, &scenario.trip().unwrap(), &route));
});
