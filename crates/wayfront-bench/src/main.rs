//! Prints the benchmark table: each feature through each interface, at a normal size and at ten times that.
//!
//! Every cell is measured in a process of its own, so that its peak memory is its own too. `--headline`,
//! `--engines` and `--cliffs` print other tables.

use std::path::{Path, PathBuf};
use std::process::{Command, Stdio};
use std::time::{SystemTime, UNIX_EPOCH};

use clap::Parser;
use nix::sys::resource::{UsageWho, getrusage};
use wayfront::{Engine, Planner};
use wayfront_bench::{
    Baseline, Job, LoadedInput, Pair, ROWS, Result, Row, Size, Work, measure_cpu_seconds, measure_ratio,
    measure_seconds, sweep_cliffs,
};

#[derive(Parser)]
struct Options {
    /// Measure only the rows whose names contain this
    #[arg(default_value = "")]
    filter: String,
    /// The seed of the inputs [default: a fresh one]
    #[arg(long)]
    seed: Option<u64>,
    /// The wayfront command to time
    #[arg(long)]
    command: Option<PathBuf>,
    /// A Python that can import wayfront
    #[arg(long)]
    python: Option<PathBuf>,
    /// Compare the planner's choice of engine with each engine alone instead
    #[arg(long, group = "mode")]
    engines: bool,
    /// Print the manual's short table: the main jobs, each beside its fastest peer
    #[arg(long, group = "mode")]
    headline: bool,
    /// Add each rule to each input, grow each parameter, and print the steps that are more than RATIO times slower
    #[arg(long, group = "mode", value_name = "RATIO", num_args = 0..=1, require_equals = true, default_missing_value = "4")]
    cliffs: Option<f64>,
    /// Time this one job in the current directory, and print seconds and peak kilobytes
    #[arg(long, hide = true)]
    measure: Option<Job>,
}

fn main() -> Result<()> {
    let options = Options::parse();
    if let Some(job) = options.measure {
        return print_measurement(job, options.command.as_deref());
    }
    let seed = options.seed.unwrap_or(SystemTime::now().duration_since(UNIX_EPOCH)?.as_secs() % 100_000);
    if options.headline {
        return print_headline_table(seed, &options.filter);
    }
    if let Some(min_slowdown) = options.cliffs {
        return print_cliffs(seed, &options.filter, min_slowdown);
    }
    let columns = if options.engines {
        "Planner | SIPP | Wavefront | Planner ÷ better"
    } else {
        "Library | MB | Command | MB | Python | The library is"
    };
    println!("Seed {seed}\n\n| Job | {columns} |\n|---{}|", "|--:".repeat(columns.split('|').count()));
    for row in
        ROWS.iter().filter(|row| row.name.contains(&options.filter) && (row.supports_both_engines || !options.engines))
    {
        for size in [Size::Normal, Size::Tenfold] {
            let directory = tempfile::tempdir()?;
            row.write_input(directory.path(), size, seed)?;
            let cells = if options.engines {
                measure_engines(row.job, directory.path())?
            } else {
                measure_interfaces(row, size, directory.path(), &options)?
            };
            println!("| {} | {} |", if size == Size::Normal { row.name } else { "· × 10" }, cells.join(" | "));
        }
    }
    Ok(())
}

/// Each time is the least CPU time of one run, over rounds in which the two sides alternate. A slow peer runs once.
fn print_headline_table(seed: u64, filter: &str) -> Result<()> {
    const ROUND_COUNT: usize = 3;
    const ROUND_SECONDS: f64 = 0.05;
    println!("Seed {seed}\n\n| Job | wayfront | Fastest peer | Its time | Speed-up |\n|---|--:|---|--:|--:|");
    for row in ROWS.iter().filter(|row| row.name.contains(filter) && (row.is_headline || !filter.is_empty())) {
        let directory = tempfile::tempdir()?;
        row.write_input(directory.path(), Size::Normal, seed)?;
        let (input, mut own_work) =
            (LoadedInput::new(directory.path())?, row.job.prepare(directory.path(), Planner::new())?);
        let (mut own_seconds, mut fastest_peer) = (f64::INFINITY, (String::new(), f64::INFINITY));
        for &baseline in row.baselines {
            let (name, mut peer_work) = prepare_baseline(baseline, &input, own_work()?)?;
            for _ in 0..ROUND_COUNT {
                own_seconds = own_seconds.min(measure_cpu_seconds(ROUND_SECONDS, &mut own_work)?);
                let seconds = measure_cpu_seconds(ROUND_SECONDS, &mut peer_work)?;
                fastest_peer = if seconds < fastest_peer.1 { (name.clone(), seconds) } else { fastest_peer };
                if seconds > 10.0 * ROUND_SECONDS {
                    break;
                }
            }
        }
        let (name, peer_seconds) = fastest_peer;
        let [own_time, peer_time] = [own_seconds, peer_seconds].map(format_duration);
        println!("| {} | {own_time} | {name} | {peer_time} | {} |", row.name, format_ratio(peer_seconds / own_seconds));
    }
    Ok(())
}

fn print_cliffs(seed: u64, filter: &str, min_slowdown: f64) -> Result<()> {
    println!("Seed {seed}\n\n| Change | Before | Answer | After | Answer | Slowdown |\n|---|--:|---|--:|---|--:|");
    let mut slowdowns = Vec::new();
    let mut omitted_count = 0;
    sweep_cliffs(seed, filter, |pair| {
        if pair.changes_solvability() {
            omitted_count += 1;
            return;
        }
        let (slowdown, Pair { name, seconds, summaries: [first, second] }) = (pair.get_slowdown(), pair);
        if slowdown > min_slowdown {
            let [before, after] = seconds.map(format_duration);
            println!("| {name} | {before} | {first} | {after} | {second} | {} |", format_ratio(slowdown));
        }
        slowdowns.push(slowdown);
    })?;
    let (count, cliff_count) = (slowdowns.len(), slowdowns.iter().filter(|&&it| it > min_slowdown).count());
    let mean = (slowdowns.iter().map(|slowdown| slowdown.ln()).sum::<f64>() / count.max(1) as f64).exp();
    println!(
        "\n{cliff_count} of {count} pairs are above {min_slowdown}×. The geometric mean of all is {}.",
        format_ratio(mean)
    );
    println!(
        "{omitted_count} more are omitted, because one of their queries has a proof of no route and the other has not."
    );
    Ok(())
}

fn print_measurement(job: Job, command: Option<&Path>) -> Result<()> {
    let directory = Path::new(".");
    let (seconds, kilobytes) = match command.zip(job.list_arguments(directory)) {
        Some((command, arguments)) => {
            let run = || match Command::new(command)
                .args(arguments.split(' '))
                .stdout(Stdio::null())
                .stderr(Stdio::null())
                .status()?
                .code()
            {
                Some(0 | 1) => Ok(0),
                status => Err(format!("`wayfront {arguments}` ended with {status:?}").into()),
            };
            (measure_seconds(Box::new(run))?, getrusage(UsageWho::RUSAGE_CHILDREN)?.max_rss().to_string())
        }
        None => {
            let seconds = measure_seconds(job.prepare(directory, Planner::new())?)?;
            // `getrusage` would count the parent's memory as this process's.
            let status = std::fs::read_to_string("/proc/self/status")?;
            (seconds, status.split_whitespace().skip_while(|&word| word != "VmHWM:").nth(1).unwrap_or("0").to_owned())
        }
    };
    println!("{seconds} {kilobytes}");
    Ok(())
}

/// Returns the numbers that `command` prints when it is run in `directory`.
fn run_measurement(command: &mut Command, directory: &Path) -> Result<Vec<f64>> {
    let output = command.current_dir(directory).stderr(Stdio::inherit()).output()?;
    if !output.status.success() {
        return Err(format!("{command:?} failed").into());
    }
    String::from_utf8(output.stdout)?.split_whitespace().map(|measurement| Ok(measurement.parse()?)).collect()
}

fn measure_interfaces(row: &Row, size: Size, directory: &Path, options: &Options) -> Result<Vec<String>> {
    let (exe, name) = (std::env::current_exe()?, row.job.name());
    let time_and_memory =
        |measurements: &[f64]| [format_duration(measurements[0]), format!("{:.0}", measurements[1] / 1024.0)];
    let mut cells =
        time_and_memory(&run_measurement(Command::new(&exe).args(["--measure", &name]), directory)?).to_vec();
    cells.extend(match options.command.as_ref().filter(|_| row.job.list_arguments(directory).is_some()) {
        Some(command) => time_and_memory(&run_measurement(
            Command::new(&exe).args(["--measure", &name, "--command"]).arg(std::path::absolute(command)?),
            directory,
        )?),
        None => Default::default(),
    });
    cells.push(match &options.python {
        Some(python) => format_duration(
            run_measurement(
                Command::new(std::path::absolute(python)?).args(["-c", include_str!("job.py"), &name]),
                directory,
            )?[0],
        ),
        None => String::new(),
    });
    let baselines = row.baselines.iter().filter(|_| size == Size::Normal || row.has_tenfold_baselines);
    let compared = baselines.map(|&baseline| compare_with_baseline(row.job, baseline, directory));
    cells.push(compared.collect::<Result<Vec<_>>>()?.join(", "));
    Ok(cells)
}

/// Returns the name and the work of `baseline`. A peer must answer `expected`.
fn prepare_baseline(baseline: Baseline, input: &LoadedInput, expected: u64) -> Result<(String, Work<'_>)> {
    Ok(match baseline {
        Baseline::Peer(name, peer) => (name.to_owned(), require_answer(name, peer(input)?, expected)),
        Baseline::Own(job) => (format!("its {}", job.name()), job.prepare(&input.directory, Planner::new())?),
        Baseline::Reading => {
            let count_lines = || {
                let files = std::fs::read_dir(&input.directory)?;
                files.map(|file| Ok(std::fs::read_to_string(file?.path())?.lines().count() as u64)).sum()
            };
            ("counting lines".to_owned(), Box::new(count_lines))
        }
    })
}

fn compare_with_baseline(job: Job, baseline: Baseline, directory: &Path) -> Result<String> {
    let (input, mut own_work) = (LoadedInput::new(directory)?, job.prepare(directory, Planner::new())?);
    let (name, peer_work) = prepare_baseline(baseline, &input, own_work()?)?;
    Ok(match measure_ratio(own_work, peer_work)? {
        faster @ 1.05.. => format!("{} faster than {name}", format_ratio(faster)),
        0.95.. => format!("as fast as {name}"),
        slower => format!("{} slower than {name}", format_ratio(slower.recip())),
    })
}

/// Returns `peer_work`, changed to fail unless it answers `expected`.
fn require_answer<'a>(name: &'a str, mut peer_work: Work<'a>, expected: u64) -> Work<'a> {
    Box::new(move || match peer_work()? {
        answer if answer == expected => Ok(answer),
        answer => Err(format!("wayfront answers {expected}, and {name} {answer}").into()),
    })
}

fn measure_engines(job: Job, directory: &Path) -> Result<Vec<String>> {
    let work = |engine| job.prepare(directory, Planner::new().force_engine(engine));
    // An engine may run out of budget on a job that does not suit it.
    let times = [None, Some(Engine::Sipp), Some(Engine::Wavefront)]
        .map(|engine| work(engine).and_then(measure_seconds).unwrap_or(f64::INFINITY));
    let better = if times[1] < times[2] { Some(Engine::Sipp) } else { Some(Engine::Wavefront) };
    let times =
        times.map(|seconds| if seconds.is_finite() { format_duration(seconds) } else { "undecided".to_owned() });
    Ok(times.into_iter().chain([format_ratio(measure_ratio(work(better)?, work(None)?)?)]).collect())
}

fn format_duration(seconds: f64) -> String {
    match seconds {
        ..1e-3 => format!("{} µs", format_significant(seconds * 1e6, 3)),
        ..1.0 => format!("{} ms", format_significant(seconds * 1e3, 3)),
        _ => format!("{} s", format_significant(seconds, 3)),
    }
}

fn format_ratio(ratio: f64) -> String {
    format!("{}×", format_significant(ratio, 2))
}

fn format_significant(number: f64, digits: i32) -> String {
    format!("{number:.*}", (digits - 1 - number.log10().floor() as i32).max(0) as usize)
}
