//! Three lines of wall, floor and cost symbols, then a map in any format.
#![no_main]

use wayfront::LoadOptions;
use wayfront_fuzz::{list_trips, parse_with_options};

libfuzzer_sys::fuzz_target!(|text: &str| {
    let [wall, floor, costly, map] = text.splitn(4, '\n').collect::<Vec<_>>()[..] else { return };
    let split_values = |line: &str| line.split_terminator('\t').map(str::to_owned).collect::<Vec<_>>();
    let mut options = LoadOptions::default();
    (options.legend.wall, options.legend.floor) = (split_values(wall), split_values(floor));
    options.legend.cost = split_values(costly).into_iter().zip(2..).collect();
    parse_with_options(map.as_bytes(), &options).as_ref().map(list_trips);
});
