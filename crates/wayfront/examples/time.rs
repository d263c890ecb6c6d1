//! Times a valley: `cargo run --release --example time FILE`.
//!
//! It prints the three trips' legs, and the median time to parse the text and solve them, without and with the route.
//! Nothing is kept between repeats.

use std::hint::black_box;
use std::time::{Duration, Instant};

use wayfront::{Error, Planner, Scenario, Trip};

fn main() -> Result<(), Box<dyn std::error::Error>> {
    let text = std::fs::read(std::env::args_os().nth(1).ok_or("usage: time FILE")?)?;
    let find_legs = || {
        let (valley, trip) = parse_three_trips(&text)?;
        Planner::new().arrivals(&valley.world, &trip)
    };
    let find_route = || {
        let (valley, trip) = parse_three_trips(&text)?;
        Planner::new().solve(&valley.world, &trip)
    };
    let ticks: Vec<String> = find_legs()?.found().ok_or("no route was found")?.iter().map(u64::to_string).collect();
    println!(
        "legs={} arrival_us={:.2} route_us={:.2}",
        ticks.join(","),
        measure_median_us(find_legs),
        measure_median_us(find_route)
    );
    Ok(())
}

fn parse_three_trips(text: &[u8]) -> Result<(Scenario, Trip), Error> {
    let valley = Scenario::parse(black_box(text))?;
    let trip = valley.trip()?.trips(3)?;
    Ok((valley, trip))
}

fn measure_median_us<T>(job: impl Fn() -> T) -> f64 {
    let (start_time, mut times) = (Instant::now(), Vec::new());
    while times.len() < 3 || start_time.elapsed() < Duration::from_millis(100) {
        let start = Instant::now();
        drop(black_box(job()));
        times.push(start.elapsed());
    }
    times.sort_unstable();
    times[times.len() / 2].as_secs_f64() * 1e6
}
