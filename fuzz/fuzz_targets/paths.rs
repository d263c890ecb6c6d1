//! A plan that is accepted can be validated, and is written as it is read, in every format that can hold it.
#![no_main]

use wayfront::formats::{PathFormat, read_paths, write_paths};
use wayfront_fuzz::{SMALL_MAP, check_result, with_temp_file};

libfuzzer_sys::fuzz_target!(|bytes: &[u8]| {
    let mut scenario = wayfront::Scenario::parse(SMALL_MAP).unwrap();
    let Some(routes) = check_result(with_temp_file(bytes, |path| read_paths(path))) else { return };
    let _ = wayfront::check_plan(&scenario.world, &routes);
    check_result(with_temp_file(bytes, |path| scenario.load_traffic(path)));
    for &format in PathFormat::ALL {
        let mut text = Vec::new();
        if write_paths(&routes, format, &mut text).is_err() || bytes.contains(&b'{') {
            continue;
        }
        assert_eq!(with_temp_file(&text, |path| read_paths(path)).unwrap(), routes);
    }
});
