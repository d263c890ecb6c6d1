"""Traffic, batches and path files."""

import numpy as np
import pytest

import wayfront
from wayfront import InputError, Route, Trip, World


@pytest.fixture
def warehouse():
    return wayfront.load("examples/warehouse.map", scen="examples/warehouse.scen")


def test_releasing_undoes_reserving():
    world = World(3, 2)
    first, second = world.reserve_all([[(1, 0)], np.array([(1, 1)])])
    assert not world.solve((0, 0), (2, 0))
    assert list(world.release(first)) == [(1, 0)]
    assert (list(world.traffic), world.solve((0, 0), (2, 0)).arrival) == ([second], 2)


@pytest.mark.parametrize("threads", [1, 2, None])
def test_batch_equals_solve(warehouse, threads):
    alone = [warehouse.solve(row=row, turn_ticks=1).to_json() for row in range(24)]
    assert [answer.to_json() for answer in warehouse.batch(threads=threads, turn_ticks=1)] == alone


def test_a_trip_is_a_pair_a_dict_or_a_row_and_overrides_the_keywords():
    world = wayfront.parse("S...E")
    trips = [((0, 0), (1, 0)), np.array([[0, 0], [2, 0]]), ("E", "S"), Trip(goal=(3, 0), depart=0), 0, np.int64(0)]
    assert [answer.arrival for answer in world.batch(iter(trips), depart=10)] == [11, 12, 14, 3, 14, 14]
    assert world.batch([]) == []


@pytest.mark.parametrize("method", [World.batch, World.fleet])
def test_invalid_trip_error_has_its_index(method):
    with pytest.raises(InputError, match=r"trip 1: the goal \[9, 9\] is off"):
        method(World(3, 3), [((0, 0), (1, 1)), ((1, 0), (9, 9))])
    with pytest.raises(TypeError, match="a pair"):
        method(World(3, 3), [((0, 0), (1, 1), (2, 2))])
    with pytest.raises(TypeError, match="a pair"):
        method(World(3, 3), [None])


def test_replanning_leaves_out_each_trips_own_path(warehouse):
    warehouse.reserve_all(warehouse.fleet().routes)
    assert not any(warehouse.batch())
    assert all(warehouse.batch(replan=True))


@pytest.mark.parametrize("form", ["by-agent", "by-tick"])
def test_path_files_round_trip(warehouse, tmp_path, form):
    routes = warehouse.fleet().routes
    wayfront.write_paths(tmp_path / "plan", routes, format=form)
    assert wayfront.read_paths(tmp_path / "plan") == routes


@pytest.mark.parametrize("route", [[], Route([(0, 0)], depart=10**12)])
def test_unwritable_plan_preserves_the_file(tmp_path, route):
    path = tmp_path / "plan"
    path.write_text("old")
    with pytest.raises(InputError):
        wayfront.write_paths(path, [route])
    assert path.read_text() == "old"
