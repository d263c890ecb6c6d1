//! The flags of a [`TripSpec`].

use wayfront::{Diagonal, Direction, Finish, PlaceSpec, Tick, TripSpec, Turn};

use super::keyword::parse_keyword;

const TRIP: &str = "Trip (each overrides the file; a PLACE is X,Y, a letter, or a road map's segment)";
const MOVEMENT: &str = "Movement (each overrides the file)";

#[derive(clap::Args)]
pub struct TripArgs {
    /// Depart from here (repeatable: the best start is used)
    #[arg(long, value_name = "PLACE", help_heading = TRIP, allow_hyphen_values = true)]
    start: Vec<String>,
    /// End here (repeatable: any goal suffices); `any` is every floor cell
    #[arg(long, value_name = "PLACE", help_heading = TRIP, allow_hyphen_values = true)]
    goal: Vec<String>,
    /// Visit this waypoint (repeatable, in order); `K:5` dwells at K for 5 ticks
    #[arg(long, value_name = "PLACE", help_heading = TRIP, allow_hyphen_values = true)]
    via: Vec<String>,
    /// Touch one cell of this place at any time before finishing (repeatable, in any order)
    #[arg(long, value_name = "PLACE", help_heading = TRIP, allow_hyphen_values = true)]
    collect: Vec<String>,
    /// Face this direction at the start
    #[arg(long, value_name = "DIRECTION", help_heading = TRIP)]
    #[arg(value_parser = parse_keyword::<Direction>(Direction::ALL.iter().map(|value| value.word())))]
    heading: Option<Direction>,
    /// Be on the start at this tick
    #[arg(long, value_name = "TICK", help_heading = TRIP)]
    depart: Option<Tick>,
    /// Alternate between start and goal for N legs: 3 is there, back and there again
    #[arg(long, value_name = "N", help_heading = TRIP)]
    trips: Option<usize>,
    /// End on entering the goal, or once the agent can stay there for ever (the default among traffic)
    #[arg(long, value_name = "RULE", help_heading = TRIP)]
    #[arg(value_parser = parse_keyword::<Finish>(Finish::ALL.iter().map(|value| value.word())))]
    finish: Option<Finish>,

    /// Allow diagonal moves: with both, at least one, or neither of the two adjacent cells being floor
    #[arg(long, value_name = "MODE", help_heading = MOVEMENT)]
    #[arg(value_parser = parse_keyword::<Diagonal>(Diagonal::ALL.iter().map(|value| value.word())))]
    diagonal: Option<Diagonal>,
    /// Minimize Euclidean length over 8-connected moves without corner cutting, as the MovingAI benchmarks do
    #[arg(long, help_heading = MOVEMENT)]
    octile: bool,
    /// Take N ticks, times the cost of the cell entered, for a horizontal or vertical move [default: 1]
    #[arg(long, value_name = "N", help_heading = MOVEMENT)]
    straight_ticks: Option<Tick>,
    /// Take N ticks, times the cost of the cell entered, for a diagonal move [default: --straight-ticks]
    #[arg(long, value_name = "N", help_heading = MOVEMENT)]
    diagonal_ticks: Option<Tick>,
    /// Make at least N moves in one direction before turning or finishing
    #[arg(long, value_name = "N", help_heading = MOVEMENT)]
    min_straight: Option<u32>,
    /// Make at most N consecutive moves in one direction
    #[arg(long, value_name = "N", help_heading = MOVEMENT)]
    max_straight: Option<u32>,
    /// Take N ticks for each quarter turn
    #[arg(long, value_name = "N", help_heading = MOVEMENT)]
    turn_ticks: Option<Tick>,
    /// Allow only these turns, separated by commas
    #[arg(long, value_name = "TURNS", help_heading = MOVEMENT, value_delimiter = ',')]
    #[arg(value_parser = parse_keyword::<Turn>(Turn::ALL.iter().map(|value| value.word())))]
    turns: Option<Vec<Turn>>,
    /// Allow waiting, even if the file forbids it
    #[arg(long, help_heading = MOVEMENT, overrides_with = "no_wait")]
    wait: bool,
    /// Forbid waiting: stand still only to turn or to dwell
    #[arg(long, help_heading = MOVEMENT)]
    no_wait: bool,
}

impl TripArgs {
    pub fn to_spec(&self) -> TripSpec {
        let mut spec = TripSpec::default();
        spec.start = collect_places::<_, PlaceSpec>(&self.start);
        spec.goal = collect_places::<_, PlaceSpec>(&self.goal);
        spec.via = collect_places(&self.via);
        spec.collect = collect_places(&self.collect);
        spec.heading = self.heading;
        spec.depart = self.depart;
        spec.trips = self.trips;
        spec.finish = self.finish;
        spec.agent.turn_ticks = self.turn_ticks;
        spec.agent.turns.clone_from(&self.turns);
        spec.agent.wait = (self.wait || self.no_wait).then_some(self.wait);
        spec.agent.diagonal = self.diagonal;
        spec.agent.octile = self.octile.then_some(true);
        spec.agent.straight_ticks = self.straight_ticks;
        spec.agent.diagonal_ticks = self.diagonal_ticks;
        spec.agent.min_straight = self.min_straight;
        spec.agent.max_straight = self.max_straight;
        spec
    }
}

/// Returns `None` if the repeatable flag with these `values` is absent.
fn collect_places<T: FromIterator<P>, P: for<'a> From<&'a str>>(values: &[String]) -> Option<T> {
    (!values.is_empty()).then(|| values.iter().map(|value| P::from(value)).collect())
}
