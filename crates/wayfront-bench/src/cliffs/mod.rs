//! The search for performance cliffs: pairs of nearly equal queries whose times differ by a large factor.
//!
//! One sweep adds each rule to each benchmark input. The other grows one parameter at a time by steps of at most a
//! half, over a range that contains the thresholds on it, so it crosses each of them without depending on its value.

mod case;

use case::{Case, Measurement};
use wayfront::{Diagonal, Finish, Gate, Place, Turn};

use crate::inputs::{InputWriter, Map};
use crate::{Job, ROWS, Result, Size};

/// The most trips of a batch that are timed.
const MAX_TRIPS: usize = 20;

/// Two nearly equal queries: without a rule and with it, or the faster and the slower of two values.
#[allow(missing_docs, reason = "the field names are descriptive")]
pub struct Pair {
    pub name: String,
    pub seconds: [f64; 2],
    /// The sum of the arrivals or the status of each, and its engine.
    pub summaries: [String; 2],
}

impl Pair {
    fn new(name: String, before: &Measurement, after: &Measurement) -> Self {
        Self {
            name,
            seconds: [before.seconds, after.seconds],
            summaries: [before.summary.clone(), after.summary.clone()],
        }
    }

    /// Returns whether exactly one query has no route. A proof visits every state, so it is a different job.
    pub fn changes_solvability(&self) -> bool {
        self.summaries[0].starts_with("none") != self.summaries[1].starts_with("none")
    }

    /// Returns the second time divided by the first.
    pub fn get_slowdown(&self) -> f64 {
        self.seconds[1] / self.seconds[0]
    }
}

type Change = fn(&mut Case) -> Result<()>;

const RULES: &[(&str, Change)] = &[
    ("no waiting", |case| case.change_agent(|agent| agent.wait(false))),
    ("turn_ticks 1", |case| case.change_agent(|agent| agent.turn_ticks(1))),
    ("no U-turns", |case| case.change_agent(|agent| agent.turns(&[Turn::Straight, Turn::Left, Turn::Right]))),
    ("diagonal moves", |case| case.change_agent(|agent| agent.diagonal(Diagonal::NoCornerCutting))),
    ("diagonal moves of 3 ticks", |case| {
        case.change_agent(|agent| agent.diagonal(Diagonal::CornerCutting).straight_ticks(2).diagonal_ticks(3))
    }),
    ("straight_ticks 2", |case| case.change_agent(|agent| agent.straight_ticks(2))),
    ("min_straight 2", |case| case.change_agent(|agent| agent.min_straight(2))),
    ("max_straight 10", |case| case.change_agent(|agent| agent.max_straight(10))),
    ("finish stay", |case| case.change_trips(|trip| trip.finish(Finish::Stay))),
    ("a dwell", |case| case.add_dwell(3)),
    ("a cell of cost 2", |case| case.change_cells(1, |case, cell| Ok(case.world.set_cost(cell, 2)?))),
    ("a junction", Case::add_junction),
    ("10 gates", |case| case.add_gates(10)),
    ("3 patrols", |case| case.add_patrols(3, 0.0)),
    ("a patrol with sight", |case| case.add_patrols(1, 4.0)),
    ("a locked gate", Case::add_locked_gate),
    ("an item", |case| case.add_items(1)),
];

/// A family of queries with one integer parameter.
struct Series {
    name: &'static str,
    range: (u64, u64),
    source: Source,
}

enum Source {
    /// Writes a new input for each value.
    Generated(fn(&mut InputWriter<'_>, usize) -> Result<()>),
    /// Changes a copy of one input for each value.
    Changed(fn(&mut InputWriter<'_>) -> Result<()>, fn(&mut Case, u64) -> Result<()>),
}

fn write_valley(writer: &mut InputWriter<'_>) -> Result<()> {
    writer.write_valley((120, 25), 0.5)
}

fn write_city(writer: &mut InputWriter<'_>, side: usize, trip_count: usize, agent_count: usize) -> Result<()> {
    let city = Map::generate_city(side, &mut writer.rng);
    if agent_count == 0 {
        writer.write_trips(&city, trip_count)
    } else {
        writer.write_traffic(&city, trip_count, agent_count)
    }
}

const fn generated(
    name: &'static str,
    range: (u64, u64),
    write: fn(&mut InputWriter<'_>, usize) -> Result<()>,
) -> Series {
    Series { name, range, source: Source::Generated(write) }
}

const fn in_valley(name: &'static str, range: (u64, u64), change: fn(&mut Case, u64) -> Result<()>) -> Series {
    Series { name, range, source: Source::Changed(write_valley, change) }
}

const fn in_city(name: &'static str, range: (u64, u64), change: fn(&mut Case, u64) -> Result<()>) -> Series {
    Series { name, range, source: Source::Changed(|writer| write_city(writer, 256, MAX_TRIPS, 0), change) }
}

const fn in_traffic(name: &'static str, range: (u64, u64), change: fn(&mut Case, u64) -> Result<()>) -> Series {
    Series { name, range, source: Source::Changed(|writer| write_city(writer, 256, MAX_TRIPS, 300), change) }
}

const SERIES: &[Series] = &[
    generated("valley width", (16, 7000), |writer, width| writer.write_valley((width, 25), 0.9)),
    generated("valley height", (8, 700), |writer, height| writer.write_valley((120, height), 0.9)),
    generated("valley side", (30, 800), |writer, side| writer.write_valley((side, side), 0.9)),
    generated("valley cells per blizzard", (2, 1000), |writer, count| {
        writer.write_valley((300, 300), 1.0 / count as f64)
    }),
    generated("city side", (64, 1600), |writer, side| write_city(writer, side, MAX_TRIPS, 0)),
    generated("city side among 50 agents", (64, 1100), |writer, side| write_city(writer, side, MAX_TRIPS, 50)),
    generated("city batch size", (1, 1000), |writer, count| write_city(writer, 512, count, 0)),
    in_valley("valley turn_ticks", (1, 1000), |case, ticks| case.change_agent(|agent| agent.turn_ticks(ticks))),
    in_valley("valley straight_ticks", (1, 30), |case, ticks| case.change_agent(|agent| agent.straight_ticks(ticks))),
    in_valley("valley max_straight", (1, 150), |case, count| {
        case.change_agent(|agent| agent.max_straight(count as u32))
    }),
    in_valley("valley dwell", (1, 1_000_000), Case::add_dwell),
    in_valley("valley dwell without waiting", (1, 100_000), |case, dwell| {
        case.change_agent(|agent| agent.wait(false)).and_then(|()| case.add_dwell(dwell))
    }),
    in_valley("valley stops", (1, 64), |case, count| {
        case.change_cells(count, |case, cell| case.change_trips(|trip| trip.via(cell)))
    }),
    in_valley("valley items", (1, 6), Case::add_items),
    in_valley("valley goal cells", (1, 1600), |case, count| {
        let goal = Place::from_iter((0..count as u32).map(|index| (120 - index / 25, 25 - index % 25)));
        case.trips[0].goal = goal;
        Ok(())
    }),
    in_valley("valley gates", (1, 1600), Case::add_gates),
    in_city("city gates", (1, 3000), Case::add_gates),
    in_city("city patrols", (1, 1000), |case, count| case.add_patrols(count, 0.0)),
    in_city("city cost of 100 cells", (1, 65_535), |case, cost| {
        case.change_cells(100, |case, cell| Ok(case.world.set_cost(cell, cost as u32)?))
    }),
    in_city("city turn_ticks", (1, 10_000), |case, ticks| case.change_agent(|agent| agent.turn_ticks(ticks))),
    in_traffic("traffic agents", (1, 300), |case, count| case.reschedule_traffic(count as usize, 0)),
    in_traffic("traffic delay", (1, 1_000_000), |case, delay| case.reschedule_traffic(usize::MAX, delay)),
    in_traffic("traffic turn_ticks", (1, 1000), |case, ticks| case.change_agent(|agent| agent.turn_ticks(ticks))),
    Series {
        name: "no-route proof, period of a gate",
        range: (2, 1000),
        source: Source::Changed(
            |writer| writer.write_level((3, 3), true),
            |case, period| {
                let gate = Gate::at(case.sample_cell()?).pattern(format!("{:.<1$}", "#", period as usize));
                Ok(case.world.add_gate(gate).map(drop)?)
            },
        ),
    },
];

/// Calls `report` with each pair whose name contains `filter`.
pub fn sweep_cliffs(seed: u64, filter: &str, mut report: impl FnMut(Pair)) -> Result<()> {
    for row in ROWS.iter().filter(|row| matches!(row.job, Job::Solve | Job::Batch | Job::ThreeTrips)) {
        let rules = RULES.iter().map(|(rule, change)| (format!("{} + {rule}", row.name), change));
        let rules = Vec::from_iter(rules.filter(|(name, _)| name.contains(filter)));
        if rules.is_empty() {
            continue;
        }
        let mut base = Case::generate(seed, |writer| (row.write)(writer, Size::Normal))?;
        base.trips.truncate(MAX_TRIPS);
        let before = base.measure()?;
        for (name, change) in rules {
            let mut case = base.clone();
            match change(&mut case).and_then(|()| case.measure()) {
                Ok(after) => report(Pair::new(name, &before, &after)),
                // A rule can contradict an input's own, or exceed a limit.
                Err(error) => eprintln!("{name} is skipped: {error}"),
            }
        }
    }
    SERIES.iter().filter(|series| series.name.contains(filter)).try_for_each(|series| series.sweep(seed, &mut report))
}

impl Series {
    fn sweep(&self, seed: u64, report: &mut impl FnMut(Pair)) -> Result<()> {
        let base = match self.source {
            Source::Generated(_) => None,
            Source::Changed(write, _) => Some(Case::generate(seed, write)?),
        };
        let mut previous: Option<(u64, Measurement)> = None;
        let values = std::iter::successors(Some(self.range.0), |value| Some(value + (value / 2).max(1)));
        for value in values.take_while(|&value| value <= self.range.1) {
            let case = match self.source {
                Source::Generated(write) => Case::generate(seed, |writer| write(writer, value as usize))?,
                Source::Changed(_, change) => {
                    let mut case = base.clone().ok_or("the series has no input")?;
                    change(&mut case, value)?;
                    case
                }
            };
            let current = (value, case.measure()?);
            if let Some(previous) = &previous {
                let [fast, slow] =
                    if previous.1.seconds < current.1.seconds { [previous, &current] } else { [&current, previous] };
                report(Pair::new(format!("{}: {} to {}", self.name, fast.0, slow.0), &fast.1, &slow.1));
                if [fast, slow].iter().all(|(_, measurement)| measurement.summary.starts_with("undecided")) {
                    break;
                }
            }
            previous = Some(current);
        }
        Ok(())
    }
}
