//! The result of validating a route or a plan.

use std::borrow::Cow;
use std::{fmt, io};

use serde::Serialize;
use serde_json::{Value, json};

use super::Report;
use super::json::{LazyArray, StatusJson, write_json};
use super::text::write_truncated_list;
use crate::base::error::Error;
use crate::base::limits::MAX_VIOLATIONS;
use crate::base::number_format::{format_count, format_thousands};
use crate::base::tick::Tick;
use crate::check::{Rule, Verdict, Violation, check_plan_with_diagonal, check_plan_with_trips};
use crate::model::agent::Agent;
use crate::model::route::Route;
use crate::model::trip::Trip;
use crate::world::World;

const TRANSPOSED_HINT: &str =
    "the plan would fit with its coordinates swapped: by-agent files list (row,column), and by-tick files (x,y)";

impl fmt::Display for Verdict {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Legal => write!(f, "Legal: the route breaks no rule"),
            Self::Illegal(violation) => write!(f, "Illegal: {violation}"),
        }
    }
}

impl Report for Verdict {
    fn write_json(&self, out: impl io::Write) -> io::Result<()> {
        match self {
            Self::Legal => write_json(out, StatusJson::new("legal", (), None)),
            Self::Illegal(violation) => write_json(out, StatusJson::new("illegal", convert_violation(violation), None)),
        }
    }
}

fn convert_violation(violation @ Violation { rule, tick, cell, agents, .. }: &Violation) -> Value {
    let mut json = json!({ "rule": rule, "tick": tick, "x": cell.x, "y": cell.y, "reason": violation.to_string() });
    if !agents.is_empty() {
        json["agents"] = json!(agents);
    }
    json
}

/// The result of validating a plan. Its text counts the violations by rule and lists the first 20.
#[derive(Clone)]
pub struct PlanVerdict<'a> {
    routes: &'a [Route],
    violations: Cow<'a, [Violation]>,
    /// The number of trips that were offered for pairing.
    trip_count: Option<usize>,
    fits_transposed: bool,
}

impl<'a> PlanVerdict<'a> {
    /// Creates the report of the `violations` of `routes`.
    pub fn new(routes: &'a [Route], violations: &'a [Violation]) -> Self {
        Self { routes, violations: violations.into(), trip_count: None, fits_transposed: false }
    }

    /// Validates `routes` against their `trips` or, without any, only for conflicts and the diagonal mode of `agent`.
    /// The report also says whether the plan would fit with its coordinates swapped.
    ///
    /// # Errors
    /// As for [`check_plan_with_trips`].
    pub fn check(world: &World, routes: &'a [Route], trips: Option<&[Trip]>, agent: Agent) -> Result<Self, Error> {
        let find_violations = |routes: &[Route]| match trips {
            Some(trips) => check_plan_with_trips(world, routes, trips),
            None => Ok(check_plan_with_diagonal(world, routes, agent.diagonal)),
        };
        let is_misplaced = |violation: &Violation| matches!(violation.rule, Rule::Wall | Rule::Start | Rule::Goal);
        let violations = find_violations(routes)?;
        let fits_transposed = violations.iter().any(is_misplaced)
            && !find_violations(&Vec::from_iter(routes.iter().map(transpose)))?.iter().any(is_misplaced);
        Ok(Self { routes, violations: violations.into(), trip_count: trips.map(<[_]>::len), fits_transposed })
    }

    /// Sets the total in "Paired with 5 of 9 trips", for a caller that resolved only the trips that it needed.
    #[must_use]
    pub fn trip_count(self, count: usize) -> Self {
        Self { trip_count: self.trip_count.map(|_| count), ..self }
    }

    /// The violations, in order of tick. The plan is legal if there are none.
    pub fn violations(&self) -> &[Violation] {
        &self.violations
    }
}

fn transpose(route: &Route) -> Route {
    let mut route = route.clone();
    route.steps.iter_mut().for_each(|step| step.cell = (step.cell.y, step.cell.x).into());
    route
}

/// The objectives of a plan: its sum of costs and its makespan.
#[derive(Serialize)]
pub(super) struct PlanCosts {
    pub agents: usize,
    pub sum_of_arrivals: u128,
    pub last_arrival: Tick,
}

impl PlanCosts {
    pub fn new(routes: &[Route]) -> Self {
        let arrivals = routes.iter().map(Route::arrival);
        let sum_of_arrivals = arrivals.clone().map(u128::from).sum();
        Self { agents: routes.len(), sum_of_arrivals, last_arrival: arrivals.max().unwrap_or(0) }
    }
}

impl fmt::Display for PlanVerdict<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let agents = format_count(self.routes.len(), "agent");
        if self.violations.is_empty() {
            let PlanCosts { sum_of_arrivals, last_arrival, .. } = PlanCosts::new(self.routes);
            writeln!(f, "Legal: no violation among {agents}")?;
            write!(f, "Sum of arrivals: {}\nLast arrival: tick {last_arrival}", format_thousands(sum_of_arrivals))?;
        } else {
            let count = |rule| self.violations.iter().filter(|violation| violation.rule == rule).count();
            let counts = Rule::ALL.iter().map(|&rule| (rule, count(rule))).filter(|&(_, count)| count > 0);
            let counts: Vec<_> = counts.map(|(rule, count)| format!("{rule}: {}", format_thousands(count))).collect();
            let at_least = if self.violations.len() == MAX_VIOLATIONS { "at least " } else { "" };
            let total = format_count(self.violations.len(), "violation");
            write!(f, "Illegal: {at_least}{total} among {agents} ({})", counts.join(", "))?;
            write_truncated_list(f, &self.violations)?;
        }
        if self.fits_transposed {
            write!(f, "\nHint: {TRANSPOSED_HINT}")?;
        }
        let Some(trip_count) = self.trip_count else { return Ok(()) };
        write!(f, "\nPaired with {} of {}", format_thousands(self.routes.len()), format_count(trip_count, "trip"))
    }
}

impl Report for PlanVerdict<'_> {
    fn write_json(&self, out: impl io::Write) -> io::Result<()> {
        let fields = PlanVerdictJson {
            costs: PlanCosts::new(self.routes),
            paired_trips: self.trip_count.map_or(0, |_| self.routes.len()),
            violations: LazyArray(|| self.violations.iter().map(convert_violation)),
        };
        let reason = self.violations.first().map(|first| match self.fits_transposed {
            true => format!("{first}; {TRANSPOSED_HINT}"),
            false => first.to_string(),
        });
        write_json(out, StatusJson::new(if reason.is_none() { "legal" } else { "illegal" }, fields, reason))
    }
}

#[derive(Serialize)]
struct PlanVerdictJson<T> {
    #[serde(flatten)]
    costs: PlanCosts,
    paired_trips: usize,
    violations: T,
}
