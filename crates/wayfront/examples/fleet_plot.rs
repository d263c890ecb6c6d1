//! Plots the cost of a fleet's best plan against time, on one thread and on two, as SVG on standard output.
//!
//! Usage: `cargo run --release --example fleet_plot -- MAP SCEN AGENT_COUNT SECONDS > plot.svg`

use std::error::Error;
use std::ops::ControlFlow;
use std::path::Path;
use std::time::Duration;

use wayfront::{FleetProgress, Planner, Scenario, Trip, TripSpec, World};

/// The plot area, in pixels.
const LEFT: f64 = 64.0;
const RIGHT: f64 = 616.0;
const TOP: f64 = 40.0;
const BOTTOM: f64 = 300.0;
const SERIES: [(usize, &str, &str); 2] = [(1, "1 thread", "#0072b2"), (2, "2 threads", "#d55e00")];

/// Returns `(seconds, sum of arrivals / lower bound)` from the first plan on, each sample 2% later than the last.
fn measure_costs(
    world: &World,
    trips: &[Trip],
    threads: usize,
    limit: Duration,
) -> Result<Vec<(f64, f64)>, Box<dyn Error>> {
    let (planner, mut samples) = (Planner::new(), Vec::new());
    let record_sample = |progress: FleetProgress| {
        let seconds = progress.elapsed.as_secs_f64();
        if samples.last().is_none_or(|&(previous, _)| seconds > 1.02 * previous) {
            samples
                .extend(progress.sum_of_arrivals.map(|sum| (seconds, sum as f64 / progress.lower_bound.max(1) as f64)));
        }
        ControlFlow::Continue(())
    };
    let fleet =
        planner.fleet_builder(world, trips).threads(threads).time_limit(limit).on_progress(record_sample).solve()?;
    fleet.plan().map_err(|unsolved| unsolved.reason.clone())?;
    Ok(samples)
}

fn print_text(x: f64, y: f64, anchor: &str, color: &str, text: &str) {
    let text = text.replace('&', "&amp;").replace('<', "&lt;");
    println!(r#"<text x="{x:.0}" y="{y:.0}" text-anchor="{anchor}" fill="{color}">{text}</text>"#);
}

fn print_plot(title: &str, curves: &[Vec<(f64, f64)>], max_seconds: f64) {
    let first_seconds = curves.iter().flatten().map(|sample| sample.0).fold(max_seconds / 10.0, f64::min);
    let max_ratio = curves.iter().flatten().map(|sample| sample.1).fold(1.001, f64::max);
    let min_exponent = first_seconds.log10().floor();
    let get_x =
        |seconds: f64| LEFT + (RIGHT - LEFT) * (seconds.log10() - min_exponent) / (max_seconds.log10() - min_exponent);
    let get_y = |ratio: f64| BOTTOM - (BOTTOM - TOP) * (ratio - 1.0) / (max_ratio - 1.0);

    println!(
        r#"<svg xmlns="http://www.w3.org/2000/svg" viewBox="0 0 640 350" width="640" font-family="sans-serif" font-size="13">"#
    );
    println!(r#"<rect width="640" height="350" fill="white"/>"#);
    let list_round_numbers =
        |exponent: i32| (exponent..).flat_map(|exponent| [1.0, 2.0, 5.0].map(|it| it * 10_f64.powi(exponent)));
    for seconds in list_round_numbers(min_exponent as i32).take_while(|&seconds| seconds <= max_seconds) {
        println!(r##"<path d="M{:.0} {TOP}V{BOTTOM}" stroke="#ddd"/>"##, get_x(seconds));
        print_text(get_x(seconds), BOTTOM + 18.0, "middle", "black", &(seconds as f32).to_string());
    }
    let ratio_step = list_round_numbers(-4).find(|step| 8.0 * step > max_ratio - 1.0).unwrap_or(1.0);
    for ratio in (0..).map(|index| 1.0 + f64::from(index) * ratio_step).take_while(|&ratio| ratio <= max_ratio) {
        println!(r##"<path d="M{LEFT} {:.0}H{RIGHT}" stroke="#ddd"/>"##, get_y(ratio));
        print_text(LEFT - 8.0, get_y(ratio) + 4.0, "end", "black", &(ratio as f32).to_string());
    }
    for (index, (samples, (_, label, color))) in curves.iter().zip(SERIES).enumerate() {
        let points: Vec<_> =
            samples.iter().map(|&(seconds, ratio)| format!("{:.1},{:.1}", get_x(seconds), get_y(ratio))).collect();
        println!(r#"<polyline points="{}" fill="none" stroke="{color}" stroke-width="2"/>"#, points.join(" "));
        print_text(RIGHT - 8.0, TOP + 20.0 * (index + 1) as f64, "end", color, label);
    }
    print_text(LEFT, TOP - 16.0, "start", "black", title);
    print_text((LEFT + RIGHT) / 2.0, BOTTOM + 40.0, "middle", "black", "seconds");
    println!("</svg>");
}

fn main() -> Result<(), Box<dyn Error>> {
    let arguments: Vec<String> = std::env::args().skip(1).collect();
    let [map, scen, agent_count, seconds] = &arguments[..] else {
        return Err("expected the arguments MAP SCEN AGENT_COUNT SECONDS".into());
    };
    let mut scenario = Scenario::load(map)?;
    scenario.load_trips(scen)?;
    let trips = scenario.fleet_trips(agent_count.parse()?, &TripSpec::default())?;
    let limit = Duration::try_from_secs_f64(seconds.parse()?)?;
    let curves = SERIES.iter().map(|&(threads, ..)| measure_costs(&scenario.world, &trips, threads, limit));
    let name = Path::new(map).file_stem().unwrap_or_default().display();
    let title = format!("Sum of arrivals ÷ lower bound: {name}, {} agents", trips.len());
    print_plot(&title, &curves.collect::<Result<Vec<_>, _>>()?, limit.as_secs_f64());
    Ok(())
}
