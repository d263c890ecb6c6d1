//! Assigns ticks to a sequence of configurations. Each move gets the earliest tick that its duration allows and that
//! keeps the order in which agents use each cell, so the routes have no conflict. Hönig et al., "Multi-Agent Path
//! Finding with Kinematic Constraints", ICAPS 2016.

use rustc_hash::FxHashMap;

use super::graph::{NO_CELL, Vertex};
use super::space::{FINISHED, JointSpace, PENDING};
use crate::base::tick::Tick;
use crate::grid::cell::Cell;
use crate::model::route::Route;
use crate::model::trip::Trip;
use crate::rules::state::State;
use crate::rules::transition::Rules;
use crate::search::route_builder::{PathNode, RouteBuilder};

const NO_MOVE: u32 = u32::MAX;

/// The change of one agent's vertex in one step.
#[derive(Clone, Copy)]
struct Move {
    agent: usize,
    /// The cell indexes, either of which may be [`NO_CELL`].
    source: u32,
    target: u32,
    /// The state afterwards, unless the agent leaves the map.
    state: Option<State>,
    tick: Tick,
    /// For a diagonal move, the top left cell of the 2 × 2 block that it crosses.
    block: Option<Cell>,
}

/// Returns the routes that follow `path`, which has every agent's vertex in each configuration.
pub(super) fn schedule_routes(space: &JointSpace<'_>, path: &[&[Vertex]]) -> Vec<Route> {
    let (world, trips) = (&space.instance.world, &space.instance.trips);
    // The rules of the first agent of each graph have the transitions of all.
    let mut graph_rules = Vec::new();
    for (agent, trip) in trips.iter().enumerate() {
        graph_rules.extend((space.get_graph_index(agent) == graph_rules.len()).then(|| Rules::new(world, trip)));
    }
    let mut move_counts = vec![0; trips.len()];
    for step in path.windows(2) {
        move_counts
            .iter_mut()
            .zip(step[0].iter().zip(step[1]))
            .for_each(|(count, (a, b))| *count += usize::from(a != b));
    }
    let mut entries: Vec<Vec<PathNode>> = move_counts.into_iter().map(Vec::with_capacity).collect();
    let mut last_entries: Vec<Option<(State, Tick)>> = vec![None; trips.len()];
    // By cell index: the tick at which it was last vacated, and the index in `moves` of the move into it.
    let mut vacated_ticks: Vec<Tick> = vec![0; world.layout().cell_count()];
    let mut entering_moves = vec![NO_MOVE; world.layout().cell_count()];
    let (mut moves, mut crossing_ticks) = (Vec::<Move>::new(), FxHashMap::default());
    for step in path.windows(2) {
        for agent in (0..trips.len()).filter(|&agent| step[0][agent] != step[1][agent]) {
            let rules = &graph_rules[space.get_graph_index(agent)];
            let mut next = create_move(space, rules, agent, [step[0][agent], step[1][agent]], last_entries[agent]);
            if next.target != NO_CELL {
                let crossing_tick = next.block.and_then(|block| crossing_ticks.get(&block)).map_or(0, |tick| tick + 1);
                next.tick = next.tick.max(vacated_ticks[next.target as usize]).max(crossing_tick);
                entering_moves[next.target as usize] = moves.len() as u32;
            }
            moves.push(next);
        }
        // An agent cannot enter a cell before the one that it follows in the same step has left.
        for mut leader in 0..moves.len() {
            while let Some(&follower) = entering_moves.get(moves[leader].source as usize)
                && moves.get(follower as usize).is_some_and(|follower| follower.tick < moves[leader].tick)
            {
                moves[follower as usize].tick = moves[leader].tick;
                leader = follower as usize;
            }
        }
        for Move { agent, source, target, state, tick, block } in moves.drain(..) {
            vacated_ticks.get_mut(source as usize).into_iter().for_each(|vacated_tick| *vacated_tick = tick);
            entering_moves.get_mut(target as usize).into_iter().for_each(|index| *index = NO_MOVE);
            crossing_ticks.extend(block.map(|block| (block, tick)));
            last_entries[agent] = state.map(|state| (state, tick));
            entries[agent].extend(state.map(|state| PathNode::new(state, tick)));
        }
    }
    let build_route = |(trip, nodes): (&Trip, Vec<PathNode>)| {
        let mut builder = RouteBuilder::new(trip, world.features(trip), usize::MAX);
        builder.append(nodes.into_iter(), trip.stops.len()).expect("the builder has no move limit");
        builder.build()
    };
    trips.iter().zip(entries).map(build_route).collect()
}

/// Returns the move between two vertices, at the earliest tick that the agent's `last_entry` allows.
fn create_move(
    space: &JointSpace<'_>,
    rules: &Rules<'_>,
    agent: usize,
    [source, target]: [Vertex; 2],
    last_entry: Option<(State, Tick)>,
) -> Move {
    let (graph, mut block) = (space.get_graph(agent), None);
    let (state, tick) = match (last_entry, target) {
        (Some((_, tick)), FINISHED | PENDING) => (None, tick + space.find_final_dwell(agent, source).unwrap_or(0) + 1),
        (Some((state, tick)), _) => {
            let (from, to) = (state.cell, graph.states[target as usize].cell);
            block = (from.x != to.x && from.y != to.y).then(|| Cell::new(from.x.min(to.x), from.y.min(to.y)));
            let mut transitions = rules.list_transitions(state, from.direction_to_neighbor(to));
            let transition =
                transitions.find(|it| graph.represents(target, it.next)).expect("each edge is a transition");
            (Some(transition.next), tick + transition.duration)
        }
        (None, _) => {
            let own_rules = Rules::new(rules.world, &space.instance.trips[agent]);
            (own_rules.list_start_states().find(|&state| graph.represents(target, state)), own_rules.trip.depart)
        }
    };
    let [source, target] = [source, target].map(|vertex| space.get_cell_index(agent, vertex));
    Move { agent, source, target, state, tick, block }
}
