//! Priority inheritance with backtracking (PIBT), which generates one step of the whole fleet in O(agents). Okumura,
//! Machida, Défago and Tamura, "Priority Inheritance with Backtracking for Iterative Multi-agent Path Finding",
//! Artificial Intelligence 2022.
//!
//! In order of priority, each agent claims its best free option. The agent on that cell inherits the priority and must
//! move, and if it cannot, the first tries its next option. A pushed agent breaks ties by hindering the fewest
//! neighbors: Okumura and Nagai, "Lightweight and Effective Preference Construction in PIBT for Large-Scale Multi-Agent
//! Pathfinding", SoCS 2025.

use super::corridors::Corridors;
use super::distances::INFINITE;
use super::graph::{NO_CELL, Vertex};
use super::space::{Configuration, JointSpace, NO_AGENT, PENDING};
use crate::base::rng::SeededRng;
use crate::fleet::instance::find_single_start;
use crate::model::features::Features;

/// The next vertex of an agent that has none yet.
const UNASSIGNED: Vertex = Vertex::MAX - 2;
/// A longer chain of inheritance counts as blocked, which bounds the call stack.
const MAX_DEPTH: u32 = 512;
/// From its highest bit, a sort key has the option's rank, its hindrance, whether its cell is occupied, a random value
/// and its vertex.
const RANK_SHIFT: u32 = 44;
const HINDRANCE_SHIFT: u32 = 40;

#[derive(Clone, Copy)]
struct CellUse {
    next_occupant: u32,
    /// Whether an agent departs from the cell so soon that one that enters it now may be unable to leave in time.
    is_held: bool,
}

const UNUSED: CellUse = CellUse { next_occupant: NO_AGENT, is_held: false };

pub(super) struct Pibt<'a> {
    pub space: JointSpace<'a>,
    pub rng: SeededRng,
    /// By agent: the result of a successful [`generate_step`](Self::generate_step).
    pub next_vertices: Vec<Vertex>,
    /// By agent.
    cells: Vec<u32>,
    next_cells: Vec<u32>,
    /// By cell index.
    occupants: Vec<u32>,
    cell_uses: Vec<CellUse>,
    /// The cells whose `cell_uses` differ from [`UNUSED`].
    used_cells: Vec<u32>,
    /// The options of the agents on the call stack, as sort keys.
    candidates: Vec<u64>,
    options: Vec<Vertex>,
    has_diagonals: bool,
}

impl<'a> Pibt<'a> {
    pub fn new(space: JointSpace<'a>, rng: SeededRng) -> Self {
        let (agent_count, cell_count) = (space.instance.agent_count(), space.instance.world.layout().cell_count());
        Self {
            rng,
            next_vertices: vec![UNASSIGNED; agent_count],
            cells: vec![NO_CELL; agent_count],
            next_cells: vec![NO_CELL; agent_count],
            occupants: vec![NO_AGENT; cell_count],
            cell_uses: vec![UNUSED; cell_count],
            used_cells: Vec::new(),
            candidates: Vec::new(),
            options: Vec::new(),
            has_diagonals: space.instance.features.contains(Features::DIAGONAL),
            space,
        }
    }

    /// Fills `next_vertices` with a legal step from `configuration` in which the first agents of `order` go to
    /// `constraints`. Returns `false` if it finds none.
    pub fn generate_step(&mut self, configuration: &Configuration, order: &[u32], constraints: &[Vertex]) -> bool {
        self.load_configuration(configuration);
        let mut agents = order.iter().map(|&agent| agent as usize);
        let are_compatible = constraints.iter().zip(&mut agents).all(|(&vertex, agent)| self.try_claim(agent, vertex));
        // An agent that departs has no option to stay, so it chooses first.
        let pending_agents =
            agents.clone().filter(|&it| configuration.clock.is_some() && configuration.vertices[it] == PENDING);
        are_compatible
            && pending_agents
                .chain(agents)
                .all(|it| self.next_vertices[it] != UNASSIGNED || self.plan_agent(configuration, it, 0))
    }

    fn load_configuration(&mut self, configuration: &Configuration) {
        self.used_cells.drain(..).for_each(|cell| self.cell_uses[cell as usize] = UNUSED);
        self.cells.iter().filter(|&&cell| cell != NO_CELL).for_each(|&cell| self.occupants[cell as usize] = NO_AGENT);
        self.next_vertices.fill(UNASSIGNED);
        self.next_cells.fill(NO_CELL);
        for (agent, &vertex) in configuration.vertices.iter().enumerate() {
            let cell = self.space.get_cell_index(agent, vertex);
            if std::mem::replace(&mut self.cells[agent], cell) != cell && cell != NO_CELL {
                self.space.prefetch_distances(agent, vertex);
            }
            if let Some(occupant) = self.occupants.get_mut(self.cells[agent] as usize) {
                *occupant = agent as u32;
            } else if let Some(clock) = &configuration.clock
                && let trip = &self.space.instance.trips[agent]
                && (clock.tick + 1..clock.tick + self.space.max_duration).contains(&trip.depart)
                && let Some(start) = find_single_start(trip)
            {
                let cell = self.space.instance.world.layout().cell_index(start);
                self.cell_uses[cell].is_held = true;
                self.used_cells.push(cell as u32);
            }
        }
    }

    /// Assigns `vertex` to `agent`, unless that conflicts with an earlier assignment.
    #[inline]
    fn try_claim(&mut self, agent: usize, vertex: Vertex) -> bool {
        let (source, target) = (self.cells[agent], self.space.get_cell_index(agent, vertex));
        if target != NO_CELL {
            let is_move = source != target && source != NO_CELL;
            if self.cell_uses[target as usize].next_occupant != NO_AGENT
                || is_move && (self.has_move(target, source) || self.has_diagonals && self.has_crossing(source, target))
            {
                return false;
            }
        }
        self.assign(agent, vertex, target);
        true
    }

    #[inline]
    fn assign(&mut self, agent: usize, vertex: Vertex, cell: u32) {
        (self.next_vertices[agent], self.next_cells[agent]) = (vertex, cell);
        if let Some(cell_use) = self.cell_uses.get_mut(cell as usize) {
            cell_use.next_occupant = agent as u32;
            self.used_cells.push(cell);
        }
    }

    /// Returns whether an agent is assigned the move from cell `source` to cell `target`.
    #[inline]
    fn has_move(&self, source: u32, target: u32) -> bool {
        self.next_cells.get(self.occupants[source as usize] as usize) == Some(&target)
    }

    fn has_crossing(&self, source: u32, target: u32) -> bool {
        let width = self.space.instance.world.width();
        let first_corner = source - source % width + target % width;
        let second_corner = source + target - first_corner;
        let is_diagonal = first_corner != source && first_corner != target;
        is_diagonal && (self.has_move(first_corner, second_corner) || self.has_move(second_corner, first_corner))
    }

    /// Assigns `agent` its best possible option. If it has none, it is left on its cell and `false` is returned.
    fn plan_agent(&mut self, configuration: &Configuration, agent: usize, depth: u32) -> bool {
        let (first_index, vertex, cell) = (self.candidates.len(), configuration.vertices[agent], self.cells[agent]);
        // Most agents of a large fleet are parked most of the time.
        if depth == 0
            && configuration.clock.is_none()
            && self.space.is_done(agent, vertex)
            && self.try_claim(agent, vertex)
        {
            return true;
        }
        self.push_candidates(configuration, agent, depth);
        let best_cell =
            self.candidates.get(first_index).map_or(NO_CELL, |&key| self.space.get_cell_index(agent, key as Vertex));
        let corridors = Corridors { space: &self.space, vertices: &configuration.vertices, occupants: &self.occupants };
        let is_unassigned = |other: usize| self.next_vertices[other] == UNASSIGNED;
        let partner = corridors.find_swap_partner(agent, cell, best_cell, is_unassigned);
        // Applied always, the rule can repeat a cycle of retreats.
        let partner = partner.filter(|_| self.rng.sample_below(4) > 0);
        if partner.is_some() {
            self.candidates[first_index..].reverse();
        }
        let chosen_index = (first_index..self.candidates.len()).find(|&index| {
            self.try_claim(agent, self.candidates[index] as Vertex) && {
                let occupant = self.occupants.get(self.next_cells[agent] as usize).map_or(NO_AGENT, |&it| it) as usize;
                self.next_vertices.get(occupant) != Some(&UNASSIGNED)
                    || self.plan_agent(configuration, occupant, depth + 1)
            }
        });
        self.candidates.truncate(first_index);
        match (chosen_index, partner) {
            (None, _) => self.assign(agent, vertex, cell),
            (Some(index), Some(partner)) if index == first_index => self.pull_agent(configuration, partner, cell),
            _ => {}
        }
        chosen_index.is_some()
    }

    /// Appends the options of `agent` from which it can reach its goal to `candidates`, best first.
    fn push_candidates(&mut self, configuration: &Configuration, agent: usize, depth: u32) {
        let first_index = self.candidates.len();
        self.options.clear();
        if depth < MAX_DEPTH {
            self.space.list_options(configuration, agent, &mut self.options);
        }
        let (mut random_bits, graph) = (self.rng.next_bits(), self.space.get_graph(agent));
        for &option in &self.options {
            let (cell, distance) = (graph.get_cell_index(option) as usize, self.space.get_distance(agent, option));
            let is_held = configuration.clock.is_some() && self.cell_uses.get(cell).is_some_and(|it| it.is_held);
            let is_occupied = self.occupants.get(cell).is_some_and(|&occupant| occupant != NO_AGENT);
            random_bits = random_bits.rotate_left(7);
            let rank = u64::from(is_held) << 15 | distance as u64;
            let tie_breaker = u64::from(is_occupied) << 7 | u64::from(random_bits & 0x7f);
            if distance != INFINITE {
                self.candidates.push(rank << RANK_SHIFT | tie_breaker << 32 | u64::from(option));
            }
        }
        let mut candidates = std::mem::take(&mut self.candidates);
        let own = &mut candidates[first_index..];
        own.sort_unstable();
        // Hindrance reads the tables of other agents, so it is computed only for the first tie of a pushed agent.
        if let Some(tie) =
            own.chunk_by_mut(|a, b| a >> RANK_SHIFT == b >> RANK_SHIFT).find(|tie| depth > 0 && tie.len() > 1)
        {
            self.add_hindrance(configuration, agent, tie);
            tie.sort_unstable();
        }
        self.candidates = candidates;
    }

    /// Adds to each of `keys` the number of neighbors of `agent` that are nearer to their goals on the key's cell.
    fn add_hindrance(&self, configuration: &Configuration, agent: usize, keys: &mut [u64]) {
        let graph = self.space.get_graph(agent);
        for &option in self.options.iter().take(8) {
            let other = self.occupants[graph.get_cell_index(option) as usize] as usize;
            let Some(&vertex) = configuration.vertices.get(other).filter(|_| other != agent) else { continue };
            let distance = self.space.get_distance(other, vertex);
            for key in keys.iter_mut().filter(|_| distance > 0) {
                let is_hindered =
                    self.space.get_distance_from_cell(other, vertex, graph.get_cell_index(*key as Vertex)) < distance;
                *key += u64::from(is_hindered) << HINDRANCE_SHIFT;
            }
        }
    }

    /// Moves `partner` to `cell`, if it is unassigned and can.
    fn pull_agent(&mut self, configuration: &Configuration, partner: usize, cell: u32) {
        self.options.clear();
        self.space.list_options(configuration, partner, &mut self.options);
        if let Some(&vertex) = self.options.iter().rfind(|&&option| self.space.get_cell_index(partner, option) == cell)
            && self.next_vertices[partner] == UNASSIGNED
        {
            self.try_claim(partner, vertex);
        }
    }
}
