"""Counting routes, and the obstacles that block a trip."""

import json
import math

import pytest

import wayfront
from wayfront import Lift, NoRouteError, Step, Trap, UndecidedError, World


def test_a_count_is_an_exact_int():
    analysis = World(200, 200).analyze((0, 0), (199, 199))
    assert analysis.count == int(json.loads(analysis.to_json())["routes"]) == math.comb(398, 199)


def test_the_routes_are_distinct_and_legal():
    world = World(4, 3)
    analysis = world.analyze((0, 0), (3, 2))
    routes = analysis.routes(1000)
    assert (len(set(routes)), analysis.routes(3)) == (10, routes[:3])
    assert all(world.check(route, (0, 0), (3, 2)) for route in routes)


def test_what_the_routes_share():
    world = World(4, 1)
    world.add_gate((2, 0), opens=4, name="door")
    analysis = world.analyze((0, 0), (3, 0), via=[(2, 0)])
    assert (analysis.stop_windows, analysis.gate_windows) == ([(4, 4)], [('gate "door"', (4, 4))])
    assert analysis.shared[-1] == (Step(3, (1, 0)), Step(5, (3, 0)))


def test_with_no_route_the_lifts_say_what_is_in_the_way():
    world = wayfront.parse("S.E")
    world.add_gate((1, 0), closes=0, name="door")
    analysis = world.analyze()
    assert (bool(analysis), analysis.status, analysis.count, analysis.routes(1)) == (False, "none", 0, [])
    assert analysis.lifts == [Lift('gate "door"', "found", 2)]
    with pytest.raises(NoRouteError):
        _ = analysis.arrival


@pytest.mark.parametrize("ask", [bool, lambda it: it.count, lambda it: it.unique, lambda it: it.routes(1)])
def test_undecided_is_not_a_count_of_zero(ask):
    with pytest.raises(UndecidedError):
        ask(wayfront.parse("S..E").analyze(horizon=1))


def test_a_survey_finds_the_traps():
    world = World(4, 1)
    world.add_junction((1, 0), exits=["west"])
    assert world.survey((2, 0), (3, 0)) == (4, 4, 2, [Trap((1, 0), None, 0)], None, [])


def test_a_survey_with_obstacles_finds_the_deadlines():
    world = World(4, 1)
    world.add_gate((2, 0), closes=10)
    survey = world.survey((0, 0), (3, 0), obstacles=True)
    assert [(state.cell, last_tick) for state, last_tick in survey.deadlines] == [((1, 0), 8), ((0, 0), 7)]


def test_pickups_give_the_order_and_the_required_keys():
    world = World(6, 1)
    world.add_gate((3, 0), key=(0, 0))
    item, key = world.analyze((1, 0), (5, 0), collect=[(4, 0)]).pickups
    assert (key.name, key.required, key.window, key.after) == ("key [0, 0]", True, (1, 1), [])
    assert (item.name, item.required, item.window, item.after) == ("item [4, 0]", True, (5, 5), [1])
