//! Resolves a scenario's trips. Each option comes from the caller, else from the file's list of trips, else from the map.

use super::{Scenario, TripList};
use crate::base::error::{Error, KeyPath, try_map_list};
use crate::base::limits::{MAX_AGENTS, MAX_NAMED_CELLS, MAX_STOPS, check_count, check_tick};
use crate::input::place_resolver::PlaceResolver;
use crate::input::place_spec::PlaceSpec;
use crate::input::trip_spec::{AgentSpec, TripSpec};
use crate::model::agent::Agent;
use crate::model::place::Place;
use crate::model::trip::Trip;
use crate::world::World;

impl Scenario {
    /// Returns the first trip, as the file states it.
    ///
    /// # Errors
    /// As for [`trip_with`](Self::trip_with).
    pub fn trip(&self) -> Result<Trip, Error> {
        self.trip_with(0, &TripSpec::default())
    }

    /// The number of trips. A plain map has one.
    pub fn trip_count(&self) -> usize {
        match &self.trips {
            TripList::None => 1,
            TripList::Tables { specs, .. } => specs.len(),
            TripList::Scen(scen) => scen.row_count(),
        }
    }

    /// Returns the trip in `row`, counted from 0, with the options that `overrides` sets replaced.
    ///
    /// # Errors
    /// If there is no such row, or the trip has no start or no goal, names a place that is not floor, or exceeds a
    /// [limit](crate::limits). An option that is replaced is not validated.
    pub fn trip_with(&self, row: usize, overrides: &TripSpec) -> Result<Trip, Error> {
        self.resolve_row(row, overrides, false)
    }

    /// As [`trip_with`](Self::trip_with), for [`Planner::nearest`](crate::Planner::nearest): the goal may be a wall.
    ///
    /// # Errors
    /// As for [`trip_with`](Self::trip_with).
    pub fn trip_toward(&self, row: usize, overrides: &TripSpec) -> Result<Trip, Error> {
        self.resolve_row(row, overrides, true)
    }

    fn resolve_row(&self, row: usize, overrides: &TripSpec, allows_wall_goal: bool) -> Result<Trip, Error> {
        if row >= self.trip_count() {
            let help = format!("the trips are numbered from 0 to {}", self.trip_count() - 1);
            return Err(Error::new(format!("there is no trip {row}")).help(help));
        }
        let defaults = &self.metadata.trip_defaults;
        let spec = match &self.trips {
            TripList::None => overrides.merge(defaults),
            TripList::Tables { specs, .. } => overrides.merge(&specs[row]).merge(defaults),
            TripList::Scen(scen) => overrides.merge(&scen.parse_row(row)?).merge(defaults),
        };
        self.resolve_trip(&spec, allows_wall_goal).map_err(|error| match &self.trips {
            _ if error.key_path().first().is_none_or(|key| overrides.has_key(key)) => error,
            TripList::None => error,
            TripList::Tables { source, locator, .. } => locator.locate(source, error.under_key(row).under_key("trip")),
            TripList::Scen(scen) => scen.locate(row, error),
        })
    }

    /// Returns the file's `[agent]`, with the options that `overrides` sets replaced.
    pub fn agent_with(&self, overrides: &AgentSpec) -> Agent {
        overrides.merge(&self.metadata.trip_defaults.agent).to_agent()
    }

    /// Returns whether the trips come from a `.scen` file or from trip tables, not from the map alone.
    #[doc(hidden)]
    pub fn lists_trips(&self) -> bool {
        !matches!(self.trips, TripList::None)
    }

    /// Returns whether the file lists a trip, or marks a start or a goal.
    #[doc(hidden)]
    pub fn states_trip(&self) -> bool {
        let spec = &self.metadata.trip_defaults;
        self.lists_trips()
            || spec.start.is_some()
            || spec.goal.is_some()
            || self.find_default_starts(spec).is_ok()
            || self.find_default_goal(spec).is_ok()
    }

    /// Returns the first `count` trips for a [fleet](crate::Planner::fleet), or an error if they exceed its limits.
    #[doc(hidden)]
    pub fn fleet_trips(&self, count: usize, overrides: &TripSpec) -> Result<Vec<Trip>, Error> {
        check_count("agents", count, MAX_AGENTS)?;
        let mut cell_count = 0;
        let resolve_row = |row| {
            let trip = self.trip_with(row, overrides)?;
            cell_count +=
                trip.starts.len() + trip.targets().chain(&trip.items).map(|place| place.cells().len()).sum::<usize>();
            check_count("cells of starts, stops and goals in a fleet", cell_count, MAX_NAMED_CELLS).map(|()| trip)
        };
        (0..count).map(resolve_row).collect()
    }

    /// Resolves each of `specs` on the map. `role` names them in errors, such as "the gate".
    #[doc(hidden)]
    pub fn resolve_places<'a>(
        &self,
        role: &str,
        specs: impl IntoIterator<Item = &'a PlaceSpec>,
    ) -> Result<Vec<Place>, Error> {
        let mut resolver = PlaceResolver::new(&self.world, &self.kind, &self.metadata);
        try_map_list(specs, |spec| resolver.resolve_place(role, spec))
    }

    /// As [`resolve_places`](Self::resolve_places), for a rule that is being added: its letters are no longer ambiguous.
    #[doc(hidden)]
    pub fn resolve_rule_places<'a>(
        &mut self,
        role: &str,
        specs: impl IntoIterator<Item = &'a PlaceSpec>,
    ) -> Result<Vec<Place>, Error> {
        let specs: Vec<_> = specs.into_iter().collect();
        let places = self.resolve_places(role, specs.iter().copied())?;
        self.metadata.referenced_letters |= specs.into_iter().map(PlaceSpec::list_letters).collect();
        Ok(places)
    }

    /// As [`resolve_rule_places`](Self::resolve_rule_places), for keys and patrol corners, which are not endpoints.
    #[doc(hidden)]
    pub fn resolve_waypoint_places<'a>(
        &mut self,
        role: &str,
        specs: impl IntoIterator<Item = &'a PlaceSpec>,
    ) -> Result<Vec<Place>, Error> {
        let specs: Vec<_> = specs.into_iter().collect();
        let places = self.resolve_rule_places(role, specs.iter().copied())?;
        self.metadata.waypoint_letters |= specs.into_iter().map(PlaceSpec::list_letters).collect();
        Ok(places)
    }

    fn resolve_trip(&self, spec: &TripSpec, allows_wall_goal: bool) -> Result<Trip, Error> {
        let TripSpec { start, heading, via, collect, goal, depart, finish, trips, agent } = spec;
        self.check_letters(spec)?;
        let mut resolver = PlaceResolver::new(&self.world, &self.kind, &self.metadata);
        let mut trip =
            Trip { depart: depart.unwrap_or(0), finish: *finish, agent: agent.to_agent(), ..Trip::default() };
        check_tick("a departure", trip.depart).under_key("depart")?;
        if let Some(via) = via {
            check_count("stops", via.len(), MAX_STOPS).under_key("via")?;
            trip.stops = try_map_list(via, |stop| resolver.resolve_stop("the stop", stop)).under_key("via")?;
        }
        let items = try_map_list(collect.iter().flatten(), |item| resolver.resolve_place("the item", item));
        trip = items.under_key("collect")?.into_iter().fold(trip, Trip::collect);
        trip.starts = match start {
            Some(start) => resolver.resolve_starts(start).under_key("start")?,
            None => self.find_default_starts(spec)?,
        };
        resolver.allows_walls = allows_wall_goal;
        trip.goal = match goal {
            Some(goal) => resolver.resolve_goal(goal).under_key("goal")?,
            None => self.find_default_goal(spec)?,
        };
        trip = heading.iter().copied().fold(trip, Trip::heading);
        trip = trips.iter().copied().try_fold(trip, Trip::trips).under_key("trips")?;
        if agent.octile == Some(true) {
            check_octile(&trip, &self.world)?;
        }
        if let Some((id, error)) = self.diagonal_traffic.as_ref().filter(|_| !trip.agent.has_diagonal_moves())
            && self.world.traffic().any(|(other_id, _)| other_id == *id)
        {
            return Err(error.clone());
        }
        // `Planner::nearest` validates the rest of a trip whose goal may be a wall.
        if allows_wall_goal { Ok(trip) } else { trip.validate(&self.world).map(|()| trip) }
    }
}

/// Rejects whatever is measured in ticks, since an octile move lasts thousands of them.
fn check_octile(trip: &Trip, world: &World) -> Result<(), Error> {
    let conflicts = [
        (!trip.agent.is_octile(), "another `diagonal`, `straight_ticks` or `diagonal_ticks`"),
        (trip.agent.turn_ticks > 0, "`turn_ticks`"),
        (trip.depart > 0, "`depart`"),
        (trip.stops.iter().any(|stop| stop.dwell > 0), "a `dwell`"),
        (!world.is_static(), "dynamic obstacles"),
    ];
    conflicts.iter().find(|(is_present, _)| *is_present).map_or(Ok(()), |(_, conflict)| {
        Err(Error::new(format!("`octile` measures length, not ticks, so it cannot be combined with {conflict}"))
            .help("use --diagonal no-corner-cutting, with --straight-ticks and --diagonal-ticks for the durations"))
    })
}
