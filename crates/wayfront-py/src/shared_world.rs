//! The mutable state behind a Python `World`, which its results share.

use std::sync::{Arc, Mutex, MutexGuard, PoisonError};

use pyo3::prelude::*;
use wayfront::{AgentId, Error, Route, Scenario};

use crate::errors::to_input_error;
use crate::search::PlannerPool;

/// A copy-on-write scenario. A search takes a snapshot, and an edit copies the scenario only while one exists, so
/// neither blocks the other.
pub struct SharedWorld {
    state: Mutex<WorldState>,
    pub planners: PlannerPool,
}

#[derive(Clone)]
struct WorldState {
    scenario: Arc<Scenario>,
    /// The number of edits other than reservations.
    edit_count: u64,
}

/// Identifies the state of the world in which a result was computed.
///
/// It holds no snapshot, or `world.reserve(world.solve().route)` would copy the world on every call.
#[derive(Clone)]
pub struct WorldVersion {
    world: Arc<SharedWorld>,
    edit_count: u64,
    agent_count: usize,
}

impl SharedWorld {
    pub fn new(scenario: Arc<Scenario>) -> Arc<Self> {
        Arc::new(Self { state: Mutex::new(WorldState { scenario, edit_count: 0 }), planners: PlannerPool::default() })
    }

    /// No Python code may run while the lock is held.
    fn lock(&self) -> MutexGuard<'_, WorldState> {
        self.state.lock().unwrap_or_else(PoisonError::into_inner)
    }

    pub fn get_snapshot(&self) -> Arc<Scenario> {
        Arc::clone(&self.lock().scenario)
    }

    /// Returns a snapshot to search, and the version to store in the result.
    pub fn get_versioned_snapshot(self: &Arc<Self>) -> (Arc<Scenario>, WorldVersion) {
        let WorldState { scenario, edit_count } = self.lock().clone();
        let agent_count = scenario.world.traffic().len();
        (scenario, WorldVersion { world: Arc::clone(self), edit_count, agent_count })
    }

    /// Applies `edit`, which must leave the world unchanged if it fails.
    pub fn edit<T>(&self, edit: impl FnOnce(&mut Scenario) -> Result<T, Error>) -> PyResult<T> {
        let mut state = self.lock();
        let result = edit(Arc::make_mut(&mut state.scenario));
        state.edit_count += u64::from(result.is_ok());
        drop(state);
        result.map_err(to_input_error)
    }

    /// Reserves `route`. This does not count as an edit, since [`WorldVersion::restore`] can undo it.
    pub fn reserve(&self, route: Route) -> Result<AgentId, Error> {
        Arc::make_mut(&mut self.lock().scenario).world.reserve(route)
    }

    /// Reserves `routes` as [`reserve`](Self::reserve) does.
    pub fn reserve_all(&self, routes: Vec<Route>) -> Result<Vec<AgentId>, Error> {
        Arc::make_mut(&mut self.lock().scenario).world.reserve_all(routes)
    }
}

impl WorldVersion {
    /// Returns the scenario as it is now. Use it only for what edits cannot change, such as its `kind`.
    pub fn get_latest(&self) -> Arc<Scenario> {
        self.world.get_snapshot()
    }

    /// Returns the scenario at this version, without the traffic reserved since. Raises after any other edit.
    pub fn restore(&self) -> PyResult<Arc<Scenario>> {
        let WorldState { mut scenario, edit_count } = self.world.lock().clone();
        if edit_count != self.edit_count {
            let help = "run the query again, or run it on `world.copy()` to keep its world";
            return Err(to_input_error(Error::new("the world was edited after this result was computed").help(help)));
        }
        // Ids increase and no agent was released, so the later agents come last.
        let later_agents: Vec<_> = scenario.world.traffic().skip(self.agent_count).map(|(agent, _)| agent).collect();
        for agent in later_agents {
            Arc::make_mut(&mut scenario).world.release(agent);
        }
        Ok(scenario)
    }
}
