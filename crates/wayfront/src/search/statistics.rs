//! Which engines ran for a query, and how much each expanded.

use std::fmt;

use crate::base::keyword::keyword_enum;

keyword_enum! {
    /// A search algorithm.
    pub enum Engine is "an engine" {
        /// Jump point search.
        Jps = "jps",
        /// Jump point search on a precomputed graph, with landmarks.
        JumpGraph = "jump-graph",
        /// Breadth-first search over cell and heading.
        Bfs = "bfs",
        /// A* on weighted terrain, with dense arrays and Dial's buckets.
        Dial = "dial",
        /// A* over inventories, on the map contracted to its keys, items and locked gates.
        PickupGraph = "pickup-graph",
        /// A*, without the dynamic obstacles.
        AStar = "astar",
        /// A depth-first search for a variant of the static route that avoids the dynamic obstacles.
        RouteRepair = "route-repair",
        /// Safe Interval Path Planning with a limit on its expansions.
        SippProbe = "sipp-probe",
        /// Safe Interval Path Planning.
        Sipp = "sipp",
        /// Bit-parallel breadth-first search on the time-expanded grid.
        Wavefront = "wavefront",
    }
}

/// One run of one engine.
#[derive(Clone, Copy, Debug, PartialEq, Eq, serde::Serialize)]
#[non_exhaustive]
pub struct Attempt {
    /// The algorithm.
    pub engine: Engine,
    /// The states that it expanded. The wavefront counts words of up to 64 states.
    pub expanded_states: u64,
}

/// The engine runs of one query. `Display` gives one line.
#[derive(Clone, Debug, Default, PartialEq, Eq, serde::Serialize)]
#[non_exhaustive]
pub struct Statistics {
    /// Every run, in order.
    pub attempts: Vec<Attempt>,
    /// The engine whose result is the outcome, or `None` if no search was needed.
    pub engine: Option<Engine>,
}

impl Statistics {
    /// The states that all attempts expanded together.
    pub fn expanded_states(&self) -> u64 {
        self.attempts.iter().map(|attempt| attempt.expanded_states).sum()
    }
}

impl fmt::Display for Statistics {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let attempts: Vec<_> =
            self.attempts.iter().map(|run| format!("{}:{}", run.engine, run.expanded_states)).collect();
        let engine = self.engine.map_or("none", Engine::word);
        write!(f, "engine={engine} expanded_states={} attempts={}", self.expanded_states(), attempts.join(","))
    }
}
