//! The swap rule of PIBT. Okumura, "Improving LaCAM for Scalable Eventually Optimal Multi-Agent Pathfinding", IJCAI
//! 2023.
//!
//! Two agents that must pass each other in a corridor would push each other back and forth for ever. If there is a
//! junction behind one of them, it retreats there instead and the other follows. Each test walks one corridor.

use super::distances::Distance;
use super::graph::{NO_CELL, Vertex};
use super::space::{JointSpace, NO_AGENT};

/// The corridors of one configuration. Cells are indexes.
pub(super) struct Corridors<'a> {
    pub space: &'a JointSpace<'a>,
    /// By agent.
    pub vertices: &'a [Vertex],
    /// By cell.
    pub occupants: &'a [u32],
}

/// What lies beyond a cell.
enum Continuation {
    DeadEnd,
    Corridor(u32),
    Junction,
}

impl Corridors<'_> {
    /// Returns the agent for which `agent`, on `cell`, should retreat instead of entering `best_cell`.
    pub fn find_swap_partner(
        &self,
        agent: usize,
        cell: u32,
        best_cell: u32,
        is_unassigned: impl Fn(usize) -> bool,
    ) -> Option<usize> {
        if cell == best_cell || cell == NO_CELL || best_cell == NO_CELL {
            return None;
        }
        if matches!(self.classify(cell, best_cell), Continuation::Junction) {
            return None;
        }
        let ahead = self.find_occupant(best_cell).filter(|&other| is_unassigned(other));
        let partner = ahead.filter(|&other| self.must_pass(agent, other, cell, best_cell)).or_else(|| {
            // An agent behind may be about to push `agent` down the corridor.
            let mut others = self.list_neighbors(cell).filter(|&neighbor| neighbor != best_cell);
            others.find_map(|neighbor| {
                self.find_occupant(neighbor).filter(|&other| self.must_pass(other, agent, cell, best_cell))
            })
        });
        partner.filter(|_| self.leads_to_junction(best_cell, cell))
    }

    fn find_occupant(&self, cell: u32) -> Option<usize> {
        Some(self.occupants[cell as usize]).filter(|&agent| agent != NO_AGENT).map(|agent| agent as usize)
    }

    fn list_neighbors(&self, cell: u32) -> impl Iterator<Item = u32> + use<> {
        let world = &self.space.instance.world;
        let offsets = world.layout().move_offsets();
        let exits = world.neighbor_masks().get(cell as usize).iter();
        exits.map(move |exit| cell.wrapping_add(offsets[exit as usize] as u32))
    }

    /// Classifies `cell` as it is entered from `previous`. A dead end of one cell on which an agent is done is no exit.
    fn classify(&self, previous: u32, cell: u32) -> Continuation {
        let is_closed = |exit: u32| {
            self.space.instance.world.neighbor_masks().get(exit as usize).len() == 1
                && self.find_occupant(exit).is_some_and(|agent| self.space.is_done(agent, self.vertices[agent]))
        };
        let mut exits = self.list_neighbors(cell).filter(|&exit| exit != previous && !is_closed(exit));
        match (exits.next(), exits.next()) {
            (None, _) => Continuation::DeadEnd,
            (Some(next), None) => Continuation::Corridor(next),
            _ => Continuation::Junction,
        }
    }

    /// Returns whether `pusher`, from `rear`, would push `pushed`, from `front`, to where that cannot step aside and
    /// needs to come back.
    fn must_pass(&self, pusher: usize, pushed: usize, mut rear: u32, mut front: u32) -> bool {
        while self.get_distance(pusher, front) < self.get_distance(pusher, rear) {
            match self.classify(rear, front) {
                Continuation::Junction => return false,
                Continuation::DeadEnd => break,
                Continuation::Corridor(next) => (rear, front) = (front, next),
            }
        }
        let rear_distance = self.get_distance(pusher, rear);
        self.get_distance(pushed, rear) < self.get_distance(pushed, front)
            && (rear_distance == 0 || self.get_distance(pusher, front) < rear_distance)
    }

    /// Returns whether the corridor that runs from `origin` through `cell` reaches a junction.
    fn leads_to_junction(&self, origin: u32, mut cell: u32) -> bool {
        let mut previous = origin;
        // After a diagonal move `origin` is no neighbor of `cell`, and the walk need not return to it.
        for _ in 0..self.occupants.len() {
            match self.classify(previous, cell) {
                Continuation::Corridor(next) if next != origin => (previous, cell) = (cell, next),
                continuation => return matches!(continuation, Continuation::Junction),
            }
        }
        false
    }

    fn get_distance(&self, agent: usize, cell: u32) -> Distance {
        self.space.get_distance_from_cell(agent, self.vertices[agent], cell)
    }
}
