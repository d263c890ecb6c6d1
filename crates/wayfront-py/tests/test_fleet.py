"""Fleets."""

import _thread
import doctest
import json
import math

import pytest

import wayfront
from wayfront import InputError, NoRouteError, UndecidedError, World

HEAD_ON = [((0, 0), (2, 0)), ((2, 0), (0, 0))]
# Each of 36 agents goes to the opposite side, so the plan is never optimal.
CROSSING = [((x, y), (7 - x, 7 - y)) for x in range(1, 7) for y in range(1, 7)]


def test_manual_prints_what_it_says():
    assert doctest.testfile("docs/fleets.md", False, encoding="utf-8")[:2] == (0, 6)


def test_plan_is_legal_and_world_is_unchanged():
    world = wayfront.load("examples/warehouse.map", scen="examples/warehouse.scen")
    fleet = world.fleet(range(20))
    assert (bool(fleet), fleet.status, fleet.reason) == (True, "found", None)
    assert (fleet.unplaced, fleet.partial_routes) == ([], [])
    assert world.check_plan(fleet.routes, range(20))
    assert fleet.lower_bound == sum(answer.arrival for answer in world.batch(range(20)))
    assert (json.loads(fleet.to_json())["sum_of_arrivals"], world.traffic) == (fleet.sum_of_arrivals, {})


def test_impossible_fleet_is_false_and_has_a_partial_plan():
    fleet = World(3, 1).fleet(HEAD_ON)
    assert (fleet.status, bool(fleet), fleet.lower_bound) == ("none", False, 4)
    assert sorted(route is None for route in fleet.partial_routes) == [False, True]
    with pytest.raises(NoRouteError, match="joint moves"):
        _ = fleet.routes


def test_undecided_fleet_raises_and_names_the_unsupported_rule():
    world = World(3, 1)
    world.add_gate((1, 0), pattern="#..")
    fleet = world.fleet(HEAD_ON, budget=0.01)
    [unplaced] = fleet.unplaced
    assert (fleet.status, unplaced.reason.startswith(f"agent {unplaced.agent} is blocked")) == ("undecided", True)
    with pytest.raises(UndecidedError, match="timed gates"):
        bool(fleet)


def test_agents_share_a_start_and_an_exit():
    trips = [wayfront.Trip(start=(0, 0), goal=(2, 0), depart=tick) for tick in (0, 5)]
    fleet = World(3, 1).fleet(trips, finish="leave")
    assert ([route.arrival for route in fleet.routes], fleet.optimal) == ([2, 7], True)


def test_iterations_improve_an_initial_plan_identically_on_any_threads():
    world = World(8, 8)
    first = world.fleet(CROSSING, iterations=0)
    one, two = (world.fleet(CROSSING, initial=first.routes, iterations=300, threads=count) for count in (1, 2))
    assert (one.routes, one.iterations) == (two.routes, 300)
    assert one.sum_of_arrivals < first.sum_of_arrivals
    with pytest.raises(InputError, match="initial plan is illegal"):
        world.fleet(CROSSING, initial=first.routes[::-1])


def test_ctrl_c_during_refinement_returns_the_best_plan():
    sums = []

    def record_and_interrupt(seconds, sum_of_arrivals):
        sums.append(sum_of_arrivals)
        if len(sums) == 2:
            _thread.interrupt_main()

    fleet = World(8, 8).fleet(CROSSING, time_limit=60, on_progress=record_and_interrupt)
    assert 2 <= len(sums) < 10
    assert fleet.sum_of_arrivals <= sums[-1] < sums[0]


def test_exception_of_the_callback_propagates():
    with pytest.raises(ZeroDivisionError):
        World(8, 8).fleet(CROSSING, time_limit=60, on_progress=lambda *_: 1 / 0)


@pytest.mark.parametrize("seconds", [0, -1, math.nan, math.inf])
def test_invalid_time_limit_raises(seconds):
    with pytest.raises(InputError, match="time_limit"):
        World(3, 2).fleet(HEAD_ON, time_limit=seconds)


def test_turning_robots_have_actions_and_facings(tmp_path):
    fleet = World(2, 1).fleet([((0, 0), (1, 0))], heading="north", turn_ticks=1)
    assert [action.action for action in fleet.actions[0]] == ["turn-right", "forward"]
    fleet.write_paths(tmp_path / "plan", format="by-tick")
    assert "1:(0,0,X_PLUS)," in (tmp_path / "plan").read_text()


def test_fleet_is_drawn_in_its_own_world_after_an_edit():
    world = World(3, 2)
    fleet = world.fleet(HEAD_ON)
    expected = fleet.draw("svg")
    world.add_gate((1, 0), opens=100)
    assert fleet.draw("svg") == expected
