//! The options of a query: its trip and its limits.

use serde_json::{Value, json};
use wayfront::{AgentSpec, Error, Planner, Scenario, Tick, Trip, TripSpec};

use crate::options::{Options, deserialize_value, parse_json};

#[derive(Clone, Default)]
pub struct Request {
    /// The index of the file's trip that `spec` overrides.
    pub row: usize,
    pub spec: TripSpec,
    pub limits: SearchLimits,
}

#[derive(Clone, Copy, Default, PartialEq)]
pub struct SearchLimits {
    horizon: Option<Tick>,
    budget: Option<f64>,
}

impl Request {
    /// The options of the motion model stand beside those of the trip, as in the command and in Python.
    pub fn new(mut options: Options) -> Result<Self, Error> {
        let (row, limits) = (options.take("row")?.unwrap_or(0), SearchLimits::take_from(&mut options)?);
        let agent = take_agent_spec(&mut options)?;
        let mut trip_keys = json!(TripSpec::default());
        trip_keys.as_object_mut().map(|keys| keys.remove("agent"));
        let mut spec: TripSpec = options.take_all(&trip_keys).deserialize()?;
        spec.agent = agent;
        options.reject_unknown().map(|()| Self { row, spec, limits })
    }

    pub fn resolve_trip(&self, scenario: &Scenario) -> Result<Trip, Error> {
        self.validate(scenario.trip_with(self.row, &self.spec)?)
    }

    /// Returns `trip`, unless the limits do not apply to it.
    pub fn validate(&self, trip: Trip) -> Result<Trip, Error> {
        if self.limits.horizon.is_some() && trip.agent.is_octile() {
            return Err(Error::new("`octile` measures length, but `horizon` is in ticks"));
        }
        Ok(trip)
    }
}

impl SearchLimits {
    pub fn take_from(options: &mut Options) -> Result<Self, Error> {
        match options.take("budget")? {
            Some(budget @ ..=0.0) => {
                Err(Error::new(format!("invalid `budget` value {budget}: expected a number above 0")))
            }
            budget => Ok(Self { horizon: options.take("horizon")?, budget }),
        }
    }

    pub fn apply_to(self, planner: Planner) -> Planner {
        planner.horizon(self.horizon.unwrap_or(Tick::MAX)).budget(self.budget.unwrap_or(1.0))
    }
}

pub fn take_agent_spec(options: &mut Options) -> Result<AgentSpec, Error> {
    options.take_all(&json!(AgentSpec::default())).deserialize()
}

/// Resolves each entry of the JSON list `trips`, with `defaults` for the options that it does not set.
pub fn resolve_trips(scenario: &Scenario, trips: &str, defaults: &Options) -> Result<Vec<Trip>, Error> {
    let resolve = |entry| {
        let mut options = defaults.clone();
        options.0.extend(Options::from_value(entry)?.0);
        Request::new(options)?.resolve_trip(scenario)
    };
    let entries = deserialize_value::<Vec<Value>>(parse_json(trips)?)?.into_iter().enumerate();
    entries.map(|(index, entry)| resolve(entry).map_err(|error| error.in_file(format_args!("trip {index}")))).collect()
}
