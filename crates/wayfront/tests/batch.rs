//! A batch returns the same results as sequential calls of `solve`, on any number of threads.

use std::sync::atomic::{AtomicUsize, Ordering};

use wayfront::{BatchResult, Error, Finish, Outcome, Planner, Route, Trip, World};

#[test]
fn results_are_ordered_and_an_invalid_row_fails_only_itself() {
    let mut world = World::from_fn(20, 20, |cell| (cell.x * 7 + cell.y * 3) % 11 != 5).unwrap();
    world.reserve(Route::from_cells([(0, 0), (1, 0), (1, 1)])).unwrap();
    let trips: Vec<Trip> = (0..1500).map(|i| Trip::new((i % 20, i / 20 % 20), (i % 19, i % 17))).collect();
    let mut planner = Planner::new();
    // The batch is large enough to use the index, which selects among equally early routes.
    world.prepare();
    let expected: Vec<_> = trips.iter().map(|trip| planner.solve(&world, trip)).collect();
    assert!(expected.iter().any(Result::is_err) && expected.iter().any(Result::is_ok));
    for threads in [1, 2, 7] {
        assert_eq!(planner.batch(&world).threads(threads).solve(&trips), expected);
    }
    assert_eq!(planner.batch(&world).solve(&[]), []);
}

#[test]
fn replanning_releases_only_the_rows_own_agent() {
    let mut world = World::new(4, 2).unwrap();
    world.reserve(Route::from_cells([(0, 0), (1, 0), (2, 0), (3, 0)])).unwrap();
    world.reserve(Route::from_cells([(0, 1), (1, 1)])).unwrap();
    let trips = [Trip::new((0, 0), (3, 0)), Trip::new((0, 1), (1, 1)), Trip::new((2, 1), (1, 1))];
    for threads in [1, 2] {
        let run = |replan| {
            let mut arrivals = Vec::new();
            let arrival =
                |chunk: &mut Vec<_>, row: BatchResult| chunk.push(row.answer.unwrap().found().map(|r| r.arrival()));
            let collect_chunk = |chunk: Vec<_>| {
                arrivals.extend(chunk);
                Ok::<_, ()>(())
            };
            let planner = Planner::new();
            let batch = planner.batch(&world).threads(threads).replan(replan);
            let stats = batch.stream(3, |row| Ok(trips[row].clone()), arrival, collect_chunk).unwrap();
            (arrivals, stats.found, stats.none, stats.own_path_count)
        };
        assert_eq!(run(false), (vec![None, None, None], 0, 3, 2));
        assert_eq!(run(true), (vec![Some(3), Some(1), None], 2, 1, 2));
    }
}

#[test]
fn releasing_the_only_agent_keeps_the_goal_behavior() {
    let mut world = World::new(2, 1).unwrap();
    world.reserve(Route::from_cells([(0, 0), (1, 0)])).unwrap();
    let answers = Planner::new().batch(&world).replan(true).solve(&[Trip::new((0, 0), (1, 0))]);
    assert!(matches!(&answers[0], Ok(Outcome::Found(route)) if route.finish() == Finish::Stay));
}

#[test]
fn a_delivery_error_cancels_the_workers() {
    let (world, started_count) = (World::new(2, 1).unwrap(), AtomicUsize::new(0));
    let trip = |_| {
        started_count.fetch_add(1, Ordering::Relaxed);
        Ok::<_, Error>(Trip::new((0, 0), (1, 0)))
    };
    let fail_at_row_100 = |last| if last >= 100 { Err("delivery failed") } else { Ok(()) };
    let result = Planner::new().batch(&world).threads(2).stream(
        1_000_000,
        trip,
        |last: &mut usize, row| *last = row.index,
        fail_at_row_100,
    );
    assert_eq!(result, Err("delivery failed"));
    assert!(started_count.into_inner() < 20_000);
}
