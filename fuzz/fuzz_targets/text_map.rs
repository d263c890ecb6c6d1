//! A text map that is accepted has as many walls as its text has wall symbols.
#![no_main]

use wayfront_fuzz::{list_trips, parse_scenario};

libfuzzer_sys::fuzz_target!(|text: &str| {
    let Some(scenario) = parse_scenario(text.as_bytes()) else { return };
    list_trips(&scenario);
    if text.chars().all(|c| c.is_whitespace() || "#█.<>^vSEab".contains(c)) {
        let world = &scenario.world;
        let cells = (0..world.height()).flat_map(|y| (0..world.width()).map(move |x| (x, y)));
        let count_walls = |text: &str| text.matches(['#', '█']).count();
        // The first line of a grid with separators may be a title.
        let title = text.trim_start().split(['\n', '\r']).next().unwrap_or("");
        let wall_count = cells.filter(|&cell| !world.is_floor(cell)).count();
        assert!([count_walls(text), count_walls(text) - count_walls(title)].contains(&wall_count));
    }
});
