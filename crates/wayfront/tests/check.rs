//! Each rule, broken on purpose and kept by a hair.

use wayfront::Direction::{East, North, South, West};
use wayfront::{
    Agent, Finish, Gate, Junction, Patrol, Place, Repeat, Route, Rule, Start, Step, Tick, Trip, Turn, Verdict, World,
    check, check_plan,
};

/// A route through `(tick, x, y)` steps.
fn route(steps: &[(Tick, u32, u32)], arrival: Tick) -> Route {
    Route::new(steps.iter().map(|&(tick, x, y)| Step { tick, cell: (x, y).into() }).collect(), arrival)
}

/// The rule broken, and its tick, by a route that arrives with its last step.
fn broken(world: &World, trip: &Trip, steps: &[(Tick, u32, u32)]) -> Option<(Rule, Tick)> {
    broken_by(world, trip, &route(steps, steps[steps.len() - 1].0))
}

fn broken_by(world: &World, trip: &Trip, route: &Route) -> Option<(Rule, Tick)> {
    match check(world, trip, route).unwrap() {
        Verdict::Legal => None,
        Verdict::Illegal(violation) => Some((violation.rule, violation.tick)),
    }
}

fn room() -> World {
    World::from_fn(4, 3, |cell| cell != (3, 2).into()).unwrap()
}

const STRAIGHT: [(Tick, u32, u32); 3] = [(0, 0, 0), (1, 1, 0), (2, 2, 0)];

#[test]
fn a_route_is_a_walk_over_floor_from_start_to_goal() {
    let (world, trip) = (room(), Trip::new((0, 0), (2, 0)));
    assert_eq!(broken(&world, &trip, &STRAIGHT), None);
    assert_eq!(broken(&world, &trip, &[(0, 0, 0), (1, 0, 0), (2, 1, 0), (3, 2, 0)]), None);
    assert_eq!(broken(&world, &trip, &STRAIGHT[1..]), Some((Rule::Start, 1)));
    assert_eq!(broken(&world, &trip, &[(0, 1, 0), (1, 2, 0)]), Some((Rule::Start, 0)));
    assert_eq!(broken(&world, &trip, &STRAIGHT[..2]), Some((Rule::Goal, 1)));
    assert_eq!(broken(&world, &trip, &[(0, 0, 0), (2, 2, 0)]), Some((Rule::Jump, 2)));
    assert_eq!(broken(&world, &trip, &[(0, 0, 0), (1, 1, 0), (1, 2, 0)]), Some((Rule::Jump, 1)));
    assert_eq!(broken(&world, &trip, &[(0, 0, 0), (1, u32::MAX, 0)]), Some((Rule::Wall, 1)));
    assert_eq!(broken(&world, &Trip::new((3, 0), (2, 0)), &[(0, 3, 0), (1, 4, 0)]), Some((Rule::Wall, 1)));
    assert_eq!(broken(&world, &Trip::new((3, 1), (2, 2)), &[(0, 3, 1), (1, 3, 2), (2, 2, 2)]), Some((Rule::Wall, 1)));
    assert_eq!(broken_by(&world, &trip, &route(&STRAIGHT, 1)), Some((Rule::Goal, 2)));
    assert_eq!(broken_by(&world, &trip, &route(&STRAIGHT, 9)), None);
    assert!(check(&world, &trip, &route(&[], 0)).is_err());
    assert!(check(&world, &trip, &route(&STRAIGHT, u64::MAX)).is_err());
}

#[test]
fn a_vast_wait_is_judged_at_once() {
    let (mut world, trip, late) = (room(), Trip::new((0, 0), (2, 0)), 1_000_000_000_000);
    world.add_gate(Gate::at((1, 0)).opens(late)).unwrap();
    assert_eq!(broken(&world, &trip, &[(0, 0, 0), (late, 1, 0), (late + 1, 2, 0)]), None);
    assert_eq!(broken(&world, &trip, &[(0, 0, 0), (late - 1, 1, 0), (late, 2, 0)]), Some((Rule::Collision, late - 1)));
    world.add_gate(Gate::at((0, 0)).closed(late / 2, late / 2)).unwrap();
    assert_eq!(broken(&world, &trip, &[(0, 0, 0), (late, 1, 0), (late + 1, 2, 0)]), Some((Rule::Collision, late / 2)));
}

#[test]
fn a_blizzard_may_be_passed_head_on_and_a_patrol_may_not() {
    let (trip, pass) = (Trip::new((1, 1), (2, 1)), route(&[(0, 1, 1), (1, 2, 1)], 1));
    let mut with_blizzard = room();
    with_blizzard.add_blizzard((2, 1), West).unwrap();
    assert_eq!(broken_by(&with_blizzard, &trip, &pass), None);

    let mut guarded = room();
    guarded.add_patrol(Patrol::through([(2, 1), (0, 1)]).repeat(Repeat::Vanish).named("vault")).unwrap();
    let Verdict::Illegal(swap) = check(&guarded, &trip, &pass).unwrap() else { panic!("a swap is legal") };
    assert_eq!(swap.to_string(), "at ticks 0–1 the route swaps places with patrol \"vault\", from [1, 1] to [2, 1]");
}

#[test]
fn turns_take_time_and_obey_bans() {
    let (mut world, trip) = (room(), Trip::new((0, 0), (1, 1)).agent(Agent::default().turn_ticks(2)));
    let corner = [(0, 0, 0), (1, 1, 0), (4, 1, 1)];
    assert_eq!(broken(&world, &trip, &corner), None);
    assert_eq!(broken(&world, &trip, &[(0, 0, 0), (1, 1, 0), (3, 1, 1)]), Some((Rule::Turn, 3)));
    assert_eq!(broken(&world, &trip.clone().heading(West), &[(0, 0, 0), (4, 1, 0), (7, 1, 1)]), Some((Rule::Turn, 4)));
    let no_right = trip.clone().agent(Agent::default().turns(&[Turn::Straight, Turn::Left]));
    assert_eq!(broken(&world, &no_right, &corner), Some((Rule::Turn, 4)));

    world.add_junction(Junction::new((0, 0), &[South]).arriving(East)).unwrap();
    assert_eq!(broken(&world, &trip, &corner), None);
    assert_eq!(broken(&world, &trip.heading(East), &corner), Some((Rule::Junction, 1)));
}

#[test]
fn stops_are_visited_in_order_for_their_whole_dwell() {
    let (world, trip) = (room(), Trip::new((0, 0), (2, 0)));
    assert_eq!(broken(&world, &trip.clone().via((0, 0)).via((1, 0)).via((1, 0)), &STRAIGHT), None);
    assert_eq!(broken(&world, &trip.clone().via((1, 0)).via((0, 0)), &STRAIGHT), Some((Rule::Stop, 2)));

    let twice = trip.clone().dwell_at((1, 0), 2).dwell_at((1, 0), 1);
    assert_eq!(broken(&world, &twice, &[(0, 0, 0), (1, 1, 0), (5, 2, 0)]), None);
    assert_eq!(broken(&world, &twice, &[(0, 0, 0), (1, 1, 0), (4, 2, 0)]), Some((Rule::Stop, 4)));
    assert_eq!(broken(&world, &twice, &[(0, 0, 0), (1, 1, 0), (2, 2, 0), (3, 1, 0), (7, 2, 0)]), None);

    let turning = Trip::new((0, 0), (1, 1)).dwell_at((1, 0), 2).agent(Agent::default().turn_ticks(1));
    assert_eq!(broken(&world, &turning, &[(0, 0, 0), (1, 1, 0), (5, 1, 1)]), None);
    assert_eq!(broken(&world, &turning, &[(0, 0, 0), (1, 1, 0), (4, 1, 1)]), Some((Rule::Stop, 4)));
}

#[test]
fn without_waiting_a_stay_is_exactly_its_dwells() {
    let (world, trip) = (room(), Trip::new((0, 0), (2, 0)).dwell_at((1, 0), 2).agent(Agent::default().wait(false)));
    assert_eq!(broken(&world, &trip, &[(0, 0, 0), (1, 1, 0), (4, 2, 0)]), None);
    assert_eq!(broken(&world, &trip, &[(0, 0, 0), (1, 1, 0), (5, 2, 0)]), Some((Rule::Wait, 4)));
    assert_eq!(broken(&world, &trip, &[(0, 0, 0), (1, 1, 0), (3, 2, 0)]), Some((Rule::Wait, 2)));
}

#[test]
fn any_start_on_the_cell_may_apply_and_goals_mind_headings() {
    let (world, mut trip) = (room(), Trip::new((0, 0), Place::entered((2, 0), &[East])));
    trip.starts[0].first_move = Some(South);
    assert_eq!(broken(&world, &trip, &STRAIGHT), Some((Rule::Start, 1)));
    trip.starts.push(Start::at((0, 0)));
    assert_eq!(broken(&world, &trip, &STRAIGHT), None);
    trip.goal = Place::entered((2, 0), &[North]);
    assert_eq!(broken(&world, &trip, &STRAIGHT), Some((Rule::Goal, 2)));

    let mut round = Trip::new((0, 0), (0, 0));
    assert_eq!(broken(&world, &round, &[(0, 0, 0)]), None);
    round.starts[0].first_move = Some(East);
    assert_eq!(broken(&world, &round, &[(0, 0, 0)]), Some((Rule::Start, 0)));
}

#[test]
fn staying_needs_the_goal_for_ever() {
    let (mut world, trip) = (room(), Trip::new((0, 0), (2, 0)));
    world.add_gate(Gate::at((2, 0)).closed(50, 50)).unwrap();
    assert_eq!(broken(&world, &trip, &STRAIGHT), None);
    let trip = trip.finish(Finish::Stay);
    assert_eq!(broken(&world, &trip, &STRAIGHT), Some((Rule::Stay, 50)));
    assert_eq!(broken(&world, &trip, &[(0, 0, 0), (1, 1, 0), (51, 2, 0)]), None);
}

#[test]
fn a_plan_lists_every_kind_of_fault_by_tick() {
    let mut world = room();
    world.add_gate(Gate::at((0, 2)).closes(9)).unwrap();
    let plan = [
        route(&[(0, 0, 0), (1, 1, 0)], 1),
        route(&[(0, 1, 0), (1, 0, 0), (5, 1, 0), (6, 2, 0)], 6),
        route(&[(0, 3, 1), (2, 3, 2), (3, 0, 2)], 3),
    ];
    let found: Vec<_> = check_plan(&world, &plan).into_iter().map(|v| (v.tick, v.rule, v.agents)).collect();
    let expected = [
        (1, Rule::Swap, vec![0, 1]),
        (2, Rule::Wall, vec![2]),
        (3, Rule::Jump, vec![2]),
        (5, Rule::Collision, vec![1, 0]),
        (9, Rule::Collision, vec![2]),
    ];
    assert_eq!(found, expected);
}

#[test]
fn agents_may_follow_each_other_closely_and_a_pile_up_is_listed_once_an_agent() {
    let convoy = [Route::from_cells([(1, 0), (2, 0), (3, 0)]), Route::from_cells([(0, 0), (1, 0), (2, 0)])];
    assert_eq!(check_plan(&room(), &convoy), []);
    assert_eq!(check_plan(&room(), &vec![Route::from_cells([(0, 0)]); 1000]).len(), 999);
}

#[test]
fn the_violations_of_a_plan_are_limited() {
    let plan = vec![Route::from_cells((0..1100).map(|tick| (tick % 2, 0))); 1000];
    let violations = check_plan(&room(), &plan);
    assert_eq!(violations.len(), wayfront::limits::MAX_VIOLATIONS);
    let words = wayfront::report::PlanVerdict::new(&plan, &violations).to_string();
    assert!(words.starts_with("Illegal: at least 1,000,000 violations"), "{words}");
}
