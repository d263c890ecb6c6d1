//! The keys of a scenario file for movement and for levels.

use wayfront::{Agent, Diagonal, LoadOptions, Scenario, TripSpec};

use crate::{assert_contains, create_directory, get_error, make_spec, solve, solve_with};

fn parse_agent(keys: &str, overrides: &TripSpec) -> Agent {
    Scenario::parse(format!("map = 'SE'\n[agent]\n{keys}")).unwrap().trip_with(0, overrides).unwrap().agent
}

#[test]
fn every_movement_key_is_read() {
    let keys = "diagonal = 'always'\nstraight_ticks = 2\ndiagonal_ticks = 3\nmin_straight = 4\nmax_straight = 5";
    let expected = Agent::default().diagonal(Diagonal::Always).straight_ticks(2).diagonal_ticks(3);
    assert_eq!(parse_agent(keys, &TripSpec::default()), expected.min_straight(4).max_straight(5));
    assert_eq!(
        parse_agent("turn_ticks = 1\n[trip.agent]\nwait = false", &TripSpec::default()),
        Agent::default().turn_ticks(1).wait(false)
    );
}

#[test]
fn octile_and_the_other_metrics_override_each_other() {
    let (mut octile, mut diagonal) = (TripSpec::default(), TripSpec::default());
    (octile.agent.octile, diagonal.agent.diagonal) = (Some(true), Some(Diagonal::Always));
    assert_eq!(parse_agent("diagonal = 'always'\nstraight_ticks = 2", &octile), Agent::default().octile());
    assert_eq!(parse_agent("octile = true", &diagonal), Agent::default().diagonal(Diagonal::Always));
}

#[test]
fn octile_conflicts_with_everything_measured_in_ticks() {
    let make_text = |keys: &str| format!("map = \"S..\\n.K.\\n..E\"\nagent.octile = true\n{keys}");
    for keys in [
        "agent.turn_ticks = 1",
        "agent.diagonal = 'always'",
        "trip.depart = 1",
        "trip.via = [{ at = 'K', dwell = 1 }]",
        "gate = [{ at = 'K', opens = 1 }]",
        "patrol = [{ route = ['K'] }]",
    ] {
        assert_contains(&get_error(&make_text(keys)), "--diagonal");
    }
    assert_contains(&get_error(&make_text("").replace('K', ">")), "dynamic obstacles");
    assert_eq!(solve(make_text("gate = [{ at = 'E', key = 'K' }]")).steps().len(), 3);
}

#[test]
fn the_last_cost_of_a_cell_wins() {
    let text = "map = 'S5aE'\nlegend.cost = { a = 20, E = 300 }\nterrain = [{ at = 'E', cost = 9 }, { at = [3, 0], cost = 4000 }]";
    assert_eq!(solve(text).arrival(), 5 + 20 + 4000);
}

#[test]
fn keys_items_and_any_goal_are_read() {
    assert_eq!(solve("map = 'k.S.D.E'\ngate = [{ at = 'D', key = 'k' }]").arrival(), 2 + 6);
    let route = solve("map = 'a.S...b'\ntrip = { collect = ['b', 'a'], goal = 'any' }");
    assert_eq!((route.collected(), route.arrival()), (&[8, 2][..], 8));
    assert_eq!(solve_with("S.a", &LoadOptions::default(), &make_spec("", "a", "any")).arrival(), 2);
}

#[test]
fn sight_and_facing_are_read() {
    let corners = "{ at = 'c', dwell = 3, facing = 'north' }, { at = 'c', dwell = 3, facing = 'E' }";
    let text =
        format!("map = \"...\\n...\\nc..\"\n[[patrol]]\nroute = [{corners}]\nsight_range = 2\nsight_angle = 22.5");
    let world = Scenario::parse(text).unwrap().world;
    let seen =
        [((0, 0), 2), ((1, 1), 2), ((0, 0), 3), ((2, 2), 3)].map(|(cell, tick)| world.hazard_at(cell, tick).is_some());
    assert_eq!(seen, [true, false, false, true]);
}

#[test]
fn traffic_moves_diagonally_only_if_the_trip_may() {
    let directory = create_directory(&[("a.paths", "Agent 0:(1,0)->(2,1)->")]);
    let mut scenario = Scenario::parse("S.E\n...\n...").unwrap();
    let agents = scenario.load_traffic(directory.path().join("a.paths")).unwrap();
    assert_contains(&scenario.trip().unwrap_err(), "a.paths:1:16: at tick 1 the path jumps");
    let mut diagonal = TripSpec::default();
    diagonal.agent.diagonal = Some(Diagonal::Always);
    assert!(scenario.trip_with(0, &diagonal).is_ok());
    scenario.world.release(agents[0]);
    assert!(scenario.trip().is_ok());
}

#[test]
fn errors_are_located() {
    for (keys, expected) in [
        ("[[terrain]]\nat = 'S'\ncost = 0", ":4:8:"),
        ("[[terrain]]\nat = 'S'\ncost = 1.5", ":4:8:"),
        ("[[gate]]\nat = 'S'\nkey = 'k'", ":4:7: no cell is marked 'k'"),
        ("[trip]\ncollect = ['S', 'k']", ":3:17: no cell is marked 'k'"),
        ("[trip]\nstart = 'any'", ":3:9: the start `any` is not a place"),
        ("[trip]\nvia = [{ at = 'S', facing = 'north' }]", ":3:20: unknown key `facing`"),
        ("[[patrol]]\nroute = ['S']\nsight_angle = 90", ":4:15: `sight_angle` has no effect"),
        ("[agent]\ndiagonal = 'allways'", ":3:12:"),
        ("[agent]\nstraight_ticks = 0", ":2:1: invalid `straight_ticks`"),
    ] {
        assert_contains(&get_error(&format!("map = 'SE'\n{keys}")), expected);
    }
}
