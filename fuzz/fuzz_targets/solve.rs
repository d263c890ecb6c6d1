//! Parse, solve, check: every route that the planner finds is legal.
#![no_main]

use wayfront::{Outcome, Planner, check};
use wayfront_fuzz::{list_trips, parse_scenario};

libfuzzer_sys::fuzz_target!(|bytes: &[u8]| {
    let Some(scenario) = parse_scenario(bytes) else { return };
    // A small budget keeps a hard world from slowing the run.
    let mut planner = Planner::new().budget(0.001);
    for trip in list_trips(&scenario) {
        if let Outcome::Found(route) = planner.solve(&scenario.world, &trip).unwrap() {
            let verdict = check(&scenario.world, &trip, &route).unwrap();
            assert!(verdict.is_legal(), "{verdict:?}");
        }
    }
});
