"""Stating a trip, and telling the three outcomes apart."""

import json
import sys

import pytest

import wayfront
from wayfront import Found, InputError, NoRoute, NoRouteError, Stop, Undecided, UndecidedError, World

ROUTE_ATTRIBUTES = ["arrival", "legs", "route", "segments"]


def test_found():
    result = wayfront.load("examples/valley.txt").solve(trips=3)
    assert (type(result), result.status, bool(result), result.reason) == (Found, "found", True, None)
    assert result.legs == json.loads(result.to_json())["legs"] == [18, 41, 54]
    assert str(result).startswith("Earliest arrival: minute 54")


@pytest.mark.parametrize("answer", ROUTE_ATTRIBUTES)
def test_no_route(answer):
    result = wayfront.parse("S#E").solve()
    assert (type(result), result.status, bool(result)) == (NoRoute, "none", False)
    with pytest.raises(NoRouteError, match="walled off"):
        getattr(result, answer)


@pytest.mark.parametrize("answer", ROUTE_ATTRIBUTES)
def test_undecided_is_neither_true_nor_false(answer):
    result = wayfront.parse("S..E").solve(horizon=2)
    assert (type(result), result.status) == (Undecided, "undecided")
    with pytest.raises(UndecidedError, match="horizon"):
        bool(result)
    with pytest.raises(UndecidedError, match="horizon"):
        getattr(result, answer)


def test_horizon_applies_to_one_call():
    world = wayfront.parse("S..E")
    assert [world.solve(horizon=horizon).status for horizon in (2, None, 3)] == ["undecided", "found", "found"]


@pytest.mark.parametrize(
    ("options", "legs"),
    [
        ({}, [4]),
        ({"heading": None, "via": None, "depart": None}, [4]),
        ({"start": "K"}, [2]),
        ({"goal": ["E", (1, 0)]}, [1]),
        ({"via": "K"}, [2, 4]),
        ({"via": (2, 0)}, [2, 4]),
        ({"via": Stop("K", 3)}, [2, 7]),
        ({"via": [(0, 2), Stop([(2, 0), (1, 2)], dwell=1)]}, [2, 3, 5]),
        ({"depart": 10}, [14]),
        ({"trips": 2}, [4, 8]),
        ({"heading": "west", "turn_ticks": 10}, [24]),
    ],
)
def test_options(options, legs):
    assert wayfront.parse("S.K\n...\n..E").solve(**options).legs == legs


def test_turns_are_seen_from_the_heading():
    world = World(2, 2)
    assert world.solve((0, 0), (0, 1), heading="east", turns=["straight", "right"]).arrival == 1
    assert not world.solve((0, 0), (0, 1), heading="east", turns=["straight", "left"])


def test_options_override_the_file_both_ways():
    world = wayfront.parse("map = 'KS.E'\n[trip]\nvia = ['K']\n[agent]\nwait = false\n[[gate]]\nat = 'E'\nopens = 5")
    assert (world.solve().legs, world.solve(via=[]).legs, world.solve(wait=True).arrival) == ([1, 6], [6], 5)


def test_a_road_map_names_its_segments():
    maze = wayfront.load("examples/car-maze.txt")
    result = maze.solve()
    assert result.segments == json.loads(result.to_json())["segments"]
    assert maze.solve(result.segments[3]).segments[0] == result.segments[3]


def test_later_traffic_does_not_change_a_result():
    world = World(3, 3)
    result = world.solve((0, 0), (2, 0))
    before = str(result), result.to_json()
    world.reserve([(2, 2)])
    assert (str(result), result.to_json()) == before


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ({"start": (1, 1)}, r"the start \[1, 1\] is in a wall"),
        ({"goal": (-1, 0)}, r"the goal \[-1, 0\] is off"),
        ({"goal": (2**32, 0)}, "out of range"),
        ({"goal": []}, "an empty list is not a place"),
        ({"via": ["Z"]}, "no cell is marked 'Z'"),
        ({"via": [Stop("S", -1)]}, "-1 is out of range"),
        ({"via": ["S"], "trips": 3}, "cannot be combined"),
        ({"heading": "nort"}, "did you mean `north`"),
        ({"depart": 2**41}, "too large"),
        ({"trips": 0}, "invalid `trips` value 0"),
        ({"row": 1}, "no trip 1"),
        ({"horizon": -1}, "-1 is out of range"),
        ({"budget": 0}, "above 0"),
        ({"budget": float("nan")}, "above 0"),
    ],
)
def test_invalid_value_raises_input_error(options, message):
    with pytest.raises(InputError, match=message):
        wayfront.parse("S..\n.#.\n..E").solve(**options)


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ({"start": (0.5, 0)}, r"not \(0.5, 0\)"),
        ({"start": (0, 0, 0)}, r"not \(0, 0, 0\)"),
        ({"start": 3}, "not 3"),
        ({"depart": 1.5}, "float"),
        ({"wait": "no"}, "bool"),
        ({"turn_tick": 1}, "no option 'turn_tick'"),
        ({"turn_tick": None}, "no option 'turn_tick'"),
    ],
)
def test_invalid_type_raises_type_error(options, message):
    with pytest.raises(TypeError, match=message):
        wayfront.parse("S.E").solve(**options)


@pytest.mark.skipif(sys.version_info < (3, 11), reason="exceptions have no notes")
def test_an_error_notes_the_argument_at_fault():
    with pytest.raises(InputError) as raised:
        wayfront.parse("S.E").batch([0, {"depart": -1}])
    assert raised.value.__notes__ == ["while processing 'depart'", "while processing trip 1"]
