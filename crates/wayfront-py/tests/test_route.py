"""Routes as sequences, and the checker."""

import itertools
import json
import pickle
from collections.abc import Sequence

import numpy as np
import pytest

import wayfront
from wayfront import Route, World

CELLS = [(0, 0), (0, 0), (1, 0), (1, 1), (1, 1), (1, 0), (2, 0)]


def call_or_get_error_type(call, *arguments):
    try:
        return call(*arguments)
    except (IndexError, ValueError) as error:
        return type(error)


@pytest.mark.parametrize("cells", [CELLS, [(3, 4)], []])
@pytest.mark.parametrize("depart", [0, 5])
def test_a_route_behaves_as_the_list_of_its_cells(cells, depart):
    route, indexes = Route(cells, depart=depart), range(-9, 10)
    assert isinstance(route, Sequence)
    assert (list(route), list(reversed(route)), len(route)) == (cells, cells[::-1], len(cells))
    assert np.asarray(route).shape == (len(cells), 2)
    assert list(map(tuple, np.asarray(route))) == cells
    for index in indexes:
        assert call_or_get_error_type(route.__getitem__, index) == call_or_get_error_type(cells.__getitem__, index)
    for cell, start, stop in itertools.product([*set(cells), (9, 9), "x"], indexes, indexes):
        assert route[start:stop:2] == cells[start:stop:2]
        assert (cell in route, route.count(cell)) == (cell in cells, cells.count(cell))
        assert call_or_get_error_type(route.index, cell, start, stop) == call_or_get_error_type(
            cells.index, cell, start, stop
        )


def test_long_wait_is_not_materialized():
    world = wayfront.parse("S.E")
    world.add_gate((1, 0), opens=10**12)
    route = world.solve().route
    assert (len(route), route[-2:], route.index((2, 0))) == (10**12 + 2, [(1, 0), (2, 0)], 10**12 + 1)
    assert (5, 5) not in route
    assert world.check(pickle.loads(pickle.dumps(route)))


def test_the_finish_decides_where_the_agent_is_afterwards():
    cells = np.array([(0, 0), (1, 0), (1, 0)])
    stays, leaves = Route(cells, depart=2), Route(cells, depart=2, finish="leave")
    assert (stays.arrival, [stays.at(tick) for tick in (1, 2, 5)]) == (3, [None, (0, 0), (1, 0)])
    assert (leaves.arrival, [leaves.at(tick) for tick in (4, 5)]) == (4, [(1, 0), None])


def test_route_round_trips_through_pickle_and_json():
    result = wayfront.load("examples/valley.txt").solve(trips=3)
    again = pickle.loads(pickle.dumps(result.route))
    assert (again, hash(again), again.legs) == (result.route, hash(result.route), [18, 41, 54])
    assert list(Route.from_json(result.to_json())) == list(result.route)


@pytest.mark.parametrize(("ticks", "arrival"), [([5, 2], 3), ([5, 6], 1), ([0, 0], 0), ([0, 9], 4)])
def test_a_route_that_goes_back_in_time_is_illegal_and_still_a_sequence(ticks, arrival):
    steps = [{"tick": tick, "x": x, "y": 0} for x, tick in enumerate(ticks)]
    route = Route.from_json(json.dumps({"arrival": arrival, "route": steps}))
    assert len(route) == len(list(route)) == len(np.asarray(route))
    assert not World(2, 1).check(route, (0, 0), (1, 0))


def test_a_verdict_names_the_rule_the_tick_and_the_cell():
    verdict = World(2, 1).check([(0, 0), (-1, 0)], (0, 0), (1, 0))
    [violation] = verdict.violations
    assert (bool(verdict), violation.rule, violation.tick, violation.cell) == (False, "wall", 1, (-1, 0))
    assert json.loads(verdict.to_json())["status"] == "illegal"
    assert str(violation) in str(verdict)


def test_a_plan_names_the_agents_at_fault():
    verdict = World(3, 1).check_plan([[(2, 0)], [(0, 0), (1, 0)], [(1, 0), (0, 0)]])
    assert [(violation.rule, violation.agents) for violation in verdict.violations] == [("swap", [1, 2])]
