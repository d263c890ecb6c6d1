//! Reachability analysis: the dead-end states, and those through which the agent enters them.
//!
//! A state is a dead end (lost) if it is reachable from a start and the goal is not reachable from it.

use serde::{Serialize, Serializer};

use super::state_graph::StateGraph;
use crate::base::error::Error;
use crate::base::tick::Tick;
use crate::grid::bit_grid::iter_set_bits;
use crate::grid::cell::Cell;
use crate::grid::direction::Direction;
use crate::model::outcome::{Limit, Outcome};
use crate::model::trip::Trip;
use crate::rules::state::State;
use crate::rules::task::Inventory;
use crate::rules::transition::Rules;
use crate::search::budget::SearchBudget;
use crate::search::solver::Solver;
use crate::search::state_map::PagedStateMap;
use crate::world::World;

/// The work of one state at one phase. The default budget allows 8 million.
const PHASE_WORK: u64 = 256;

/// The reachable states of a trip. A state is a cell and a leg, with the heading, the run length and the keys and items
/// where a rule depends on them.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize)]
#[non_exhaustive]
pub struct Survey {
    /// The number of states that the agent can reach before its trip is over.
    pub states: usize,
    /// The number of cells that those are on.
    pub cells: usize,
    /// The number of those states from which the goal is unreachable, whenever the agent is in them.
    pub lost_states: usize,
    /// The lost states that the agent can enter by one move while the goal is still reachable, in order.
    pub traps: Vec<Trap>,
    /// What depends on the tick, or `None` if the survey ignored the dynamic obstacles or there are none.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub timing: Option<SurveyTiming>,
}

/// The part of a [`Survey`] that depends on the tick.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize)]
#[non_exhaustive]
pub struct SurveyTiming {
    /// The number of states from which the goal is reachable at some of the ticks at which the agent can be in them, and
    /// not at others.
    pub sometimes_lost_states: usize,
    /// Those of them that are lost for good after some tick, latest first.
    pub deadlines: Vec<Deadline>,
}

/// A state that is lost after some tick, although the agent can still be in it.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
#[non_exhaustive]
pub struct Deadline {
    /// The state.
    #[serde(flatten)]
    pub state: Trap,
    /// The last tick at which the agent can be in it and still reach the goal.
    pub last_tick: Tick,
}

/// A state in which the agent can lose the goal.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize)]
#[non_exhaustive]
pub struct Trap {
    /// The number of stops that have been served.
    pub leg: usize,
    /// The cell.
    #[serde(flatten)]
    pub cell: Cell,
    /// The direction of the last move, if a rule depends on it.
    pub heading: Option<Direction>,
    /// The number of consecutive moves in that direction, or 0 if no rule depends on it.
    #[serde(skip_serializing_if = "is_zero")]
    pub run_length: u32,
    #[serde(rename = "pickups", skip_serializing_if = "is_zero", serialize_with = "serialize_inventory")]
    pub(crate) inventory: Inventory,
}

impl Trap {
    fn new(rules: &Rules<'_>, state: State) -> Self {
        let heading = state.heading().filter(|_| rules.is_heading_dependent());
        Self {
            leg: state.leg(),
            cell: state.cell,
            heading,
            run_length: state.run_length(),
            inventory: state.inventory(),
        }
    }

    /// Iterates over the keys and items that the agent has, as indexes in [`Analysis::pickups`](crate::Analysis::pickups).
    pub fn pickups(&self) -> impl Iterator<Item = usize> + use<> {
        iter_set_bits(self.inventory.into()).map(|bit| bit as usize)
    }
}

fn is_zero(value: &u32) -> bool {
    *value == 0
}

fn serialize_inventory<S: Serializer>(inventory: &Inventory, serializer: S) -> Result<S::Ok, S::Error> {
    serializer.collect_seq(iter_set_bits((*inventory).into()))
}

impl Solver {
    pub fn survey(&self, world: &World, trip: &Trip, includes_obstacles: bool) -> Result<Outcome<Survey>, Error> {
        trip.validate(world)?;
        let (rules, budget) = (&Rules::new(world, trip), &mut SearchBudget::new(&self.settings, world));
        let survey = compute_survey(rules, false, budget).and_then(|survey| {
            // The static survey bounds the number of states, so a graph that is too large is never begun.
            let work = StateGraph::count_phases(rules).saturating_mul(survey.states as u64 * PHASE_WORK);
            let adds_obstacles = includes_obstacles && !world.is_static() && work <= budget.work_limit;
            if adds_obstacles { compute_survey(rules, true, budget) } else { Ok(survey) }
        });
        Ok(survey.map_or_else(Outcome::Undecided, Outcome::Found))
    }
}

fn compute_survey(rules: &Rules<'_>, includes_obstacles: bool, budget: &mut SearchBudget<'_>) -> Result<Survey, Limit> {
    let graph = StateGraph::build(rules, includes_obstacles, budget)?;
    let (mut survey, mut timing) =
        (Survey { states: graph.states.len(), ..Survey::default() }, SurveyTiming::default());
    let mut is_cell_counted = PagedStateMap::new(false);
    for (index, &state) in graph.states.iter().enumerate() {
        survey.cells += usize::from(!std::mem::replace(is_cell_counted.get_mut(State::at(state.cell)), true));
        let mut dead_nodes = graph.list_nodes(index).filter(|node| !node.is_live);
        match graph.list_nodes(index).rfind(|node| node.is_live) {
            None => {
                survey.lost_states += 1;
                survey
                    .traps
                    .extend(dead_nodes.any(|node| graph.has_live_predecessor(node)).then(|| Trap::new(rules, state)));
            }
            Some(last_live) => {
                let Some(last_dead) = dead_nodes.next_back() else { continue };
                timing.sometimes_lost_states += 1;
                if !last_live.is_periodic && last_dead.tick > last_live.tick {
                    timing.deadlines.push(Deadline { state: Trap::new(rules, state), last_tick: last_live.tick });
                }
            }
        }
    }
    survey.traps.sort_unstable();
    timing.deadlines.sort_unstable_by_key(|deadline| (std::cmp::Reverse(deadline.last_tick), deadline.state));
    Ok(Survey { timing: includes_obstacles.then_some(timing), ..survey })
}
