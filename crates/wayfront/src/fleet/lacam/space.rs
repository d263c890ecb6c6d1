//! The joint state space of a fleet: its configurations, and each agent's options in one step.
//!
//! In a static world an agent that may wait can make any move later, so a step needs no duration: it is any set of
//! simultaneous moves, and [`schedule`](super::schedule) assigns the ticks afterwards. Only a departure has a fixed
//! tick. Until the last one, a step is therefore one tick, and a configuration has a [`Clock`].

use super::distances::{Distance, DistanceTables, INFINITE, LANE_COUNT};
use super::graph::{StateGraph, Vertex};
use crate::base::tick::Tick;
use crate::fleet::instance::{Instance, is_staying};
use crate::fleet::monitor::Monitor;
use crate::fleet::outcome::Termination;
use crate::model::features::Features;
use crate::model::outcome::Limit;
use crate::model::place::Place;
use crate::model::trip::Trip;
use crate::rules::state::State;
use crate::rules::transition::Rules;

/// The vertex of an agent before its departure.
pub(super) const PENDING: Vertex = Vertex::MAX;
/// The vertex of an agent that has left at its goal.
pub(super) const FINISHED: Vertex = Vertex::MAX - 1;
/// The occupant of an empty cell.
pub(super) const NO_AGENT: u32 = u32::MAX;
/// A trip is compared with at most this many others to find one whose graph it can share.
const MAX_SHARED_GRAPHS: usize = 64;
/// The distance that a move adds. A move onto an agent's goal adds 1 more, because pushing a parked agent aside delays
/// its arrival until then. That takes up to a fifth off the cost of a plan in a warehouse.
const MOVE_WEIGHT: u8 = 2;

#[derive(Clone, PartialEq, Eq, Hash)]
pub(super) struct Configuration {
    /// By agent.
    pub vertices: Box<[Vertex]>,
    pub clock: Option<Clock>,
}

#[derive(Clone, PartialEq, Eq, Hash)]
pub(super) struct Clock {
    /// The tick of the next step.
    pub tick: Tick,
    /// For each agent, the ticks from its last move until `tick`, saturated at [`JointSpace::max_duration`].
    pub idle_ticks: Box<[Tick]>,
}

/// What each step reads of an agent. It is small, so that a large fleet fits the cache.
#[derive(Clone, Copy)]
struct AgentTables {
    distance_offset: usize,
    graph_index: u32,
    is_staying: bool,
    /// The least and greatest vertex on which the trip can end.
    goal_bounds: [Vertex; 2],
}

/// Where an agent's trip can begin and end.
struct Endpoints {
    starts: Vec<Vertex>,
    /// The vertices on which the trip can end, sorted, each with the dwell that remains there.
    goals: Vec<(Vertex, Tick)>,
}

pub(super) struct JointSpace<'a> {
    pub instance: &'a Instance,
    /// The longest time that an agent must spend on a cell before it can leave it.
    pub max_duration: Tick,
    /// The distinct ticks of departure, ascending.
    departures: Vec<Tick>,
    graphs: Vec<StateGraph>,
    agents: Vec<AgentTables>,
    endpoints: Vec<Endpoints>,
    distances: DistanceTables,
}

impl<'a> JointSpace<'a> {
    pub fn new(instance: &'a Instance, byte_limit: usize, monitor: &mut Monitor<'_>) -> Result<Self, Termination> {
        let Instance { world, trips, .. } = instance;
        let mut departures: Vec<Tick> = trips.iter().map(|trip| trip.depart).collect();
        departures.sort_unstable();
        departures.dedup();
        let (groups, graph_indexes) = group_agents(instance, departures.len() > 1);
        let (mut graphs, mut free_bytes, mut distance_count) = (Vec::new(), byte_limit, 0);
        for &((_, has_headings), ref agents) in &groups {
            monitor.report()?;
            let all_rules = agents.iter().map(|&agent| Rules::new(world, &trips[agent]));
            let graph = StateGraph::new(all_rules, world.layout().cell_count(), has_headings, free_bytes);
            let graph = graph.map_err(Termination::Limit)?;
            let goal_set_count = agents.iter().filter(|&&agent| trips[agent].goal.single_cell().is_none()).count();
            let vertex_bytes = agents.len() * size_of::<Distance>() + goal_set_count * size_of::<(Vertex, Tick)>();
            let bytes = vertex_bytes.saturating_mul(graph.states.len()).saturating_add(graph.bytes());
            free_bytes = free_bytes.checked_sub(bytes).ok_or(Termination::Limit(Limit::Memory))?;
            // Building many graphs takes seconds, so it stops as soon as their mean size is far too large.
            if (byte_limit - free_bytes) / (graphs.len() + 1) > byte_limit / groups.len().div_ceil(4) {
                return Err(Termination::Limit(Limit::Memory));
            }
            distance_count += agents.len() * graph.states.len();
            graphs.push(graph);
        }

        let find_endpoints = |(trip, &index): (_, &usize)| Endpoints::new(&Rules::new(world, trip), &graphs[index]);
        let endpoints: Vec<_> = trips.iter().zip(&graph_indexes).map(find_endpoints).collect();
        let create_tables = |(agent, Endpoints { goals, .. }): (usize, &Endpoints)| AgentTables {
            distance_offset: 0,
            graph_index: graph_indexes[agent] as u32,
            is_staying: is_staying(&trips[agent]),
            goal_bounds: [goals.first(), goals.last()].map(|goal| goal.expect("the agent has a route alone").0),
        };
        let mut agents: Vec<_> = endpoints.iter().enumerate().map(create_tables).collect();
        let parking_cells: Place =
            trips.iter().filter(|trip| is_staying(trip)).filter_map(|trip| trip.goal.single_cell()).collect();
        let mut distances = DistanceTables::with_capacity(distance_count);
        for (graph, (_, mut group)) in graphs.iter().zip(groups) {
            let get_weight = |state: &State| MOVE_WEIGHT + u8::from(parking_cells.contains(state.cell));
            let weights: Vec<u8> = graph.states.iter().map(get_weight).collect();
            // The labels of nearby goals change together.
            group.sort_by_key(|&agent| endpoints[agent].goals.first().copied());
            for chunk in group.chunks(LANE_COUNT) {
                monitor.report()?;
                let goal_sets = chunk.iter().map(|&agent| endpoints[agent].goals.iter().map(|&(vertex, _)| vertex));
                let offsets = (distances.append(graph, &weights, goal_sets)..).step_by(graph.states.len());
                chunk.iter().zip(offsets).for_each(|(&agent, offset)| agents[agent].distance_offset = offset);
            }
        }
        let final_dwells = endpoints.iter().flat_map(|it| &it.goals).map(|(_, dwell)| dwell + 1);
        let max_duration = graphs.iter().map(|graph| graph.max_duration).chain(final_dwells).max().unwrap_or(1);
        Ok(Self { instance, max_duration, departures, graphs, agents, endpoints, distances })
    }

    /// Agents with the same index have the same transitions. Indexes are assigned in the order of agents.
    #[inline]
    pub fn get_graph_index(&self, agent: usize) -> usize {
        self.agents[agent].graph_index as usize
    }

    #[inline]
    pub fn get_graph(&self, agent: usize) -> &StateGraph {
        &self.graphs[self.get_graph_index(agent)]
    }

    #[inline]
    pub fn get_cell_index(&self, agent: usize, vertex: Vertex) -> u32 {
        self.get_graph(agent).get_cell_index(vertex)
    }

    /// Returns the distance from `vertex` to the goal of `agent`, or 0 if it is off the map.
    #[inline]
    pub fn get_distance(&self, agent: usize, vertex: Vertex) -> Distance {
        if vertex >= FINISHED { 0 } else { self.distances.get(self.agents[agent].distance_offset, vertex) }
    }

    /// Returns the distance that `agent`, which is on `vertex`, would have on another cell of the same layer.
    #[inline]
    pub fn get_distance_from_cell(&self, agent: usize, vertex: Vertex, cell_index: u32) -> Distance {
        let (graph, distance_offset) = (self.get_graph(agent), self.agents[agent].distance_offset);
        let vertices = graph.list_vertices_on(cell_index);
        if vertices.len() == 1 {
            return self.distances.get(distance_offset, vertices.start);
        }
        let is_same_layer =
            |&other: &Vertex| graph.states[other as usize].layer() == graph.states[vertex as usize].layer();
        vertices.filter(is_same_layer).map(|other| self.distances.get(distance_offset, other)).min().unwrap_or(INFINITE)
    }

    /// Prefetches the distances of the successors of `vertex`. In a large fleet each would be a cache miss.
    #[inline]
    pub fn prefetch_distances(&self, agent: usize, vertex: Vertex) {
        for (successor, _) in self.get_graph(agent).list_successors(vertex) {
            self.distances.prefetch(self.agents[agent].distance_offset, successor);
        }
    }

    /// Frees the distance tables, which are most of the memory. No distance may be read afterwards.
    pub fn release_distances(&mut self) {
        self.distances = DistanceTables::with_capacity(0);
    }

    /// Returns the dwell that remains if `agent` ends its trip on `vertex`, or `None` if it cannot end there.
    #[inline]
    pub fn find_final_dwell(&self, agent: usize, vertex: Vertex) -> Option<Tick> {
        let goals = &self.endpoints[agent].goals;
        goals.binary_search_by_key(&vertex, |&(goal, _)| goal).ok().map(|index| goals[index].1)
    }

    /// Returns whether `agent` needs no further step from `vertex`.
    #[inline]
    pub fn is_done(&self, agent: usize, vertex: Vertex) -> bool {
        let AgentTables { is_staying, goal_bounds: [first, last], .. } = self.agents[agent];
        let is_goal =
            (first..=last).contains(&vertex) && (first == last || self.find_final_dwell(agent, vertex).is_some());
        vertex == FINISHED || is_staying && is_goal
    }

    /// Appends to `options` the vertices that `agent` can be on after the step from `configuration`. There is at least
    /// one.
    #[inline]
    pub fn list_options(&self, configuration: &Configuration, agent: usize, options: &mut Vec<Vertex>) {
        let (vertex, clock) = (configuration.vertices[agent], configuration.clock.as_ref());
        let is_ready = |duration: &Tick| clock.is_none_or(|clock| clock.idle_ticks[agent] >= *duration);
        if vertex == PENDING && clock.is_some_and(|clock| clock.tick == self.instance.trips[agent].depart) {
            options.extend(&self.endpoints[agent].starts);
        } else if vertex >= FINISHED {
            options.push(vertex);
        } else if !self.agents[agent].is_staying
            && self.find_final_dwell(agent, vertex).is_some_and(|dwell| is_ready(&(dwell + 1)))
        {
            options.push(FINISHED);
        } else {
            let successors = self.get_graph(agent).list_successors(vertex);
            options.extend(successors.filter(|(_, duration)| is_ready(duration)).map(|(target, _)| target));
            options.push(vertex);
        }
    }

    pub fn create_root(&self) -> Configuration {
        let agent_count = self.agents.len();
        let clock = self.departures.first().map(|&tick| Clock { tick, idle_ticks: vec![0; agent_count].into() });
        Configuration { vertices: vec![PENDING; agent_count].into(), clock }
    }

    /// Returns the first departure at or after `tick`.
    pub fn find_departure(&self, tick: Tick) -> Option<Tick> {
        self.departures.get(self.departures.partition_point(|&departure| departure < tick)).copied()
    }

    /// Returns the configuration with `vertices` that follows `previous`, and whose own step is `tick_count` ticks
    /// later.
    pub fn create_successor(&self, previous: &Configuration, vertices: &[Vertex], tick_count: Tick) -> Configuration {
        let clock =
            previous.clock.as_ref().filter(|clock| self.find_departure(clock.tick + 1).is_some()).map(|clock| {
                let count_idle_ticks = |agent: usize| match vertices[agent] {
                    FINISHED | PENDING => 0,
                    vertex if vertex != previous.vertices[agent] => 1,
                    _ => (clock.idle_ticks[agent] + tick_count).min(self.max_duration),
                };
                Clock { tick: clock.tick + tick_count, idle_ticks: (0..vertices.len()).map(count_idle_ticks).collect() }
            });
        Configuration { vertices: vertices.into(), clock }
    }
}

impl Endpoints {
    fn new(rules: &Rules<'_>, graph: &StateGraph) -> Self {
        let layout = rules.world.layout();
        let list_vertices_on = |cell| graph.list_vertices_on(layout.cell_index(cell) as u32);
        let starts = rules
            .list_start_states()
            .filter_map(|state| list_vertices_on(state.cell).find(|&it| graph.represents(it, state)));
        let candidates = rules.trip.goal.single_cell().map_or(0..graph.states.len() as Vertex, list_vertices_on);
        let goals = candidates.filter_map(|vertex| {
            let mut visits = rules.list_visits(graph.states[vertex as usize]);
            Some((vertex, visits.find(|visit| rules.is_goal(visit.state))?.dwell))
        });
        Self { starts: starts.collect(), goals: goals.collect() }
    }
}

/// The part of a trip that its transitions depend on, and whether its graph needs headings.
type GraphKey = (Trip, bool);

/// Returns the agents that share each graph, and the index of each agent's graph.
fn group_agents(instance: &Instance, has_clock: bool) -> (Vec<(GraphKey, Vec<usize>)>, Vec<usize>) {
    // Turn time only affects durations, which matter to the search only while it has a clock.
    let heading_features =
        Features::HEADING_DEPENDENT - if has_clock { Features::empty() } else { Features::TURN_TIME };
    let mut groups: Vec<(GraphKey, Vec<usize>)> = Vec::new();
    let assign_group = |(agent, trip): (usize, &Trip)| {
        let Trip { starts, goal, depart, finish, .. } = Trip::default();
        let has_headings = instance.world.features(trip).intersects(heading_features);
        let key = (Trip { starts, goal, depart, finish, ..trip.clone() }, has_headings);
        let index = groups.iter().take(MAX_SHARED_GRAPHS).position(|(known, _)| *known == key).unwrap_or(groups.len());
        groups.extend((index == groups.len()).then(|| (key, Vec::new())));
        groups[index].1.push(agent);
        index
    };
    let graph_indexes = instance.trips.iter().enumerate().map(assign_group).collect();
    (groups, graph_indexes)
}
