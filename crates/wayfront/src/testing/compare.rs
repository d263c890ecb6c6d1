//! Compares a planner with the oracle.

use std::panic::{AssertUnwindSafe, catch_unwind};

use super::{Answer, Oracle, Profile, Spec};
use crate::check;
use crate::check::Verdict;
use crate::grid::cell::Cell;
use crate::model::obstacle::Obstacle;
use crate::model::outcome::{Cause, Outcome, Proof};
use crate::model::route::Route;
use crate::planner::Planner;
use crate::search::tuning::Tuning;

/// Runs `test` on `case_count` random worlds, or on as many as the environment asks for.
pub(crate) fn for_each_world(profile: Profile, case_count: u64, mut test: impl FnMut(&Spec)) {
    let setting = |name| std::env::var(name).ok().map(|number| number.parse::<u64>().expect(name));
    let first = setting("WAYFRONT_SEED").unwrap_or(0);
    for seed in first..first + setting("WAYFRONT_WORLDS").unwrap_or(case_count) {
        let spec = Spec::random(seed, profile);
        let passed = catch_unwind(AssertUnwindSafe(|| test(&spec))).is_ok();
        assert!(passed, "WAYFRONT_SEED={seed} fails:\n{}\n{spec:?}", spec.rows.join("\n"));
    }
}

/// Returns a planner whose thresholds small worlds cross.
pub(crate) fn create_small_world_planner() -> Planner {
    let mut planner = Planner::new();
    planner.solver.tuning = Tuning::for_small_worlds();
    planner
}

/// Asserts that at least `min_share` of the cases, which are `true` in `cases`, exercised what `description` says.
#[track_caller]
pub(crate) fn assert_coverage(description: &str, cases: &[bool], min_share: f64) {
    let count = cases.iter().filter(|&&is_covered| is_covered).count();
    let is_single_seed = std::env::var_os("WAYFRONT_SEED").is_some();
    assert!(
        is_single_seed || count > 0 && count as f64 >= min_share * cases.len() as f64,
        "only {count} of {} cases {description}",
        cases.len()
    );
}

/// Asserts that `planner` answers as the oracle does, with a legal route or a true proof, and returns its answer.
pub(crate) fn assert_agrees(planner: &mut Planner, spec: &Spec) -> Outcome {
    let (world, trip, oracle) = (spec.world(), spec.trip(), Oracle::new(spec));
    let outcome = planner.solve(&world, &trip).unwrap();
    match (&outcome, oracle.find_answer()) {
        (Outcome::Found(route), Answer::Arrives(arrival)) => assert_eq!(route.arrival(), arrival, "{route:?}"),
        (Outcome::Found(route), Answer::NotBy(tick)) => assert!(route.arrival() > tick, "{route:?}"),
        (Outcome::None(proof), Answer::Never { leg }) => assert_proves(proof, leg, &oracle),
        (Outcome::None(_) | Outcome::Undecided(_), Answer::NotBy(_)) => {}
        (outcome, answer) => panic!("the planner says {outcome:?}, and the oracle {answer:?}"),
    }
    if let Outcome::Found(route) = &outcome {
        assert_eq!(check(&world, &trip, route).unwrap(), Verdict::Legal, "{route:?}");
        assert!(oracle.allows(&list_cells(route)), "{route:?}");
        assert_legs_are_valid(route, spec);
    }
    if let Outcome::None(Proof { blockers, .. }) = &outcome
        && !blockers.is_empty()
    {
        let is_kept = |obstacle: &Obstacle| {
            blockers.contains(obstacle)
                || matches!(obstacle, Obstacle::Patrol { index, .. } if blockers.contains(&world.identify_sight(*index)))
        };
        let relaxed =
            planner.clone().solve(&world.filter_obstacles(is_kept), &trip.clone().finish(trip.finish_in(&world)));
        assert_eq!(relaxed.unwrap().status(), "none", "{outcome:?}");
    }
    let legs = planner.clone().arrivals(&world, &trip).unwrap();
    assert_eq!(legs, outcome.clone().map(|route| route.legs), "the legs alone differ from the route's");
    outcome
}

/// A cell a tick, from departure to arrival.
pub(crate) fn list_cells(route: &Route) -> Vec<Cell> {
    (route.steps[0].tick..=route.arrival()).map(|tick| route.cell_at(tick).unwrap()).collect()
}

fn assert_proves(proof: &Proof, leg: usize, oracle: &Oracle<'_>) {
    let assert_empty_at = |tick| {
        let mut layers = oracle.layers().take_while(|(at, _)| *at <= tick);
        assert_eq!(layers.find(|(_, states)| states.is_empty()).map(|(at, _)| at), Some(tick), "{proof:?}");
    };
    match proof.cause {
        Cause::StartOccupied { tick, .. } | Cause::NoSafeCell { tick } => assert_empty_at(tick),
        // These look past the obstacles, so they may blame a later stop than the first that is missed.
        Cause::WalledOff { .. } | Cause::GoalNeverFree { .. } | Cause::Blocked => {
            return assert!(proof.leg >= leg, "{proof:?}");
        }
        Cause::FixedPoint { .. } => {}
    }
    assert_eq!(proof.leg, leg, "{proof:?}");
}

fn assert_legs_are_valid(route: &Route, spec: &Spec) {
    assert_eq!(route.legs.len(), spec.stops.len() + 1, "{route:?}");
    for ((place, dwell), ticks) in spec.stops.iter().zip(route.legs.windows(2)) {
        let cell = route.cell_at(ticks[0]);
        assert!(place.iter().any(|&(stop, _)| Some(stop) == cell), "{route:?}");
        assert!(ticks[0] + dwell <= ticks[1], "{route:?}");
        assert!((ticks[0]..=ticks[0] + dwell).all(|tick| route.cell_at(tick) == cell), "{route:?}");
    }
}
