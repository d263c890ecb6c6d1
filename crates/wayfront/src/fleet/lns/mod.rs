//! Anytime refinement by large neighborhood search. Li, Chen, Harabor, Stuckey and Koenig, "Anytime Multi-Agent Path
//! Finding via Large Neighborhood Search", IJCAI 2021.
//!
//! An iteration removes the routes of a few agents, replans them in turn, and keeps the result unless it costs more.
//! The plan is legal between iterations. It supports every rule, and an iteration takes at most 16 searches.
//!
//! Each thread has a replica of the plan, and passes its proposals to the others through a [`Log`].

mod log;
mod neighborhood;
mod replica;

use std::sync::atomic::{AtomicU64, Ordering};

use self::log::Log;
use self::neighborhood::OperatorWeights;
use self::replica::{Proposal, Replica};
use super::instance::Instance;
use super::monitor::Monitor;
use super::outcome::sum_arrivals;
use super::tables::ReservationTable;
use crate::base::rng::SeededRng;
use crate::base::tick::Tick;

/// With [`Duration::Iterations`], iteration `i` sees the proposals before `i + 1 - PIPELINE_DEPTH`. That many can
/// therefore run at once, and the result does not depend on how many do.
const PIPELINE_DEPTH: u64 = 8;

/// When refinement ends, unless the monitor stops it or the plan reaches the lower bound.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Duration {
    /// After this many single-agent searches, on one thread.
    Searches(u64),
    Iterations(u64),
    Unlimited,
}

#[derive(Clone, Copy)]
pub(super) struct Refinement {
    pub duration: Duration,
    pub thread_count: usize,
    pub seed: u64,
    pub horizon: Tick,
}

impl Refinement {
    /// Refines the plan in `table`, and returns it with the number of iterations.
    pub fn run<T: ReservationTable>(self, instance: &Instance, table: T, monitor: &mut Monitor<'_>) -> (T, u64) {
        let cost = sum_arrivals((0..instance.agent_count()).filter_map(|agent| Some(&**table.get_route(agent)?)));
        let mut replica = Replica { instance, table, weights: OperatorWeights::new(), cost, horizon: self.horizon };
        let thread_count = match self.duration {
            Duration::Searches(_) => 1,
            Duration::Iterations(count) => self.thread_count.min(PIPELINE_DEPTH.min(count).max(1) as usize),
            Duration::Unlimited => self.thread_count,
        };
        let shared = Shared { refinement: self, log: Log::new(thread_count), next_iteration: AtomicU64::new(0) };
        let signal = monitor.signal.clone();
        let iteration_count = std::thread::scope(|scope| {
            let spawn_worker = |worker| {
                let (mut replica, shared, signal) = (replica.clone(), &shared, &signal);
                scope.spawn(move || shared.run_worker(worker, &mut replica, |_| signal.check().is_ok()))
            };
            let handles: Vec<_> = (1..thread_count).map(spawn_worker).collect();
            let own_count = shared.run_worker(0, &mut replica, |replica| {
                monitor.progress.sum_of_arrivals = Some(replica.cost);
                monitor.report().is_ok()
            });
            let counts =
                handles.into_iter().map(|it| it.join().unwrap_or_else(|panic| std::panic::resume_unwind(panic)));
            own_count + counts.sum::<u64>()
        });
        shared.apply_entries(0, &mut replica, None);
        (replica.table, iteration_count)
    }
}

struct Shared {
    refinement: Refinement,
    log: Log<Proposal>,
    next_iteration: AtomicU64,
}

impl Shared {
    /// Runs iterations while `should_continue` returns `true`, and returns their number.
    fn run_worker<T: ReservationTable>(
        &self,
        worker: usize,
        replica: &mut Replica<'_, T>,
        mut should_continue: impl FnMut(&Replica<'_, T>) -> bool,
    ) -> u64 {
        let (_guard, mut iteration_count, mut search_count) = (self.log.close_on_panic(), 0, 0);
        while should_continue(replica) && replica.cost > replica.instance.lower_bound {
            let iteration = self.next_iteration.fetch_add(1, Ordering::Relaxed);
            let visible_end = match self.refinement.duration {
                Duration::Searches(limit) if search_count >= limit => break,
                Duration::Iterations(limit) if iteration >= limit => break,
                Duration::Iterations(_) => Some((iteration + 1).saturating_sub(PIPELINE_DEPTH)),
                _ => None,
            };
            self.apply_entries(worker, replica, visible_end);
            let is_optimal = replica.cost == replica.instance.lower_bound;
            let (mut proposal, replaced) =
                replica.propose(&mut SeededRng::with_stream(self.refinement.seed, iteration));
            (iteration_count, search_count) =
                (iteration_count + u64::from(!is_optimal), search_count + proposal.search_count);
            if visible_end.is_some() {
                replica.revert(replaced);
                // How many iterations are claimed after the optimum depends on the threads, so they change nothing.
                proposal.changes.retain(|_| !is_optimal);
                self.log.write(iteration, proposal);
            } else {
                replica.weights.record(proposal.operator, proposal.gain, proposal.search_count);
                if !proposal.changes.is_empty() && !self.log.append(worker, proposal) {
                    replica.revert(replaced);
                }
            }
        }
        iteration_count
    }

    fn apply_entries<T: ReservationTable>(&self, worker: usize, replica: &mut Replica<'_, T>, end: Option<u64>) {
        for proposal in self.log.read(worker, end) {
            replica.apply(&proposal.changes);
            if end.is_some() {
                replica.weights.record(proposal.operator, proposal.gain, proposal.search_count);
            }
        }
    }
}
