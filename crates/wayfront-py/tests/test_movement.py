"""Legends, costs, movement options, level rules and live edits."""

import math
import pickle

import numpy as np
import pytest

import wayfront
from wayfront import Corner, InputError, Route, World


@pytest.mark.parametrize(
    ("options", "arrival"),
    [({"floor": "X-"}, 3), ({"wall": ["X", "-"]}, 5), ({"cost": {"X": 2, "-": 1}, "wall": None}, 4)],
)
def test_legend_keywords(tmp_path, options, arrival):
    (tmp_path / "map").write_text("SX-E\n....")
    assert wayfront.load(tmp_path / "map", **options).solve().arrival == arrival
    assert wayfront.parse("SX-E\n....", **options).solve().arrival == arrival


def test_number_grid_takes_integer_symbols():
    assert wayfront.parse("0,1,0\n0,7,0", wall=1, cost={7: 2}).solve((0, 0), (2, 0)).arrival == 5
    with pytest.raises(TypeError, match="no option 'walls'"):
        wayfront.parse("S.E", walls="X")


def test_start_in_a_wall_of_an_array_suggests_inversion():
    with pytest.raises(InputError, match="inverted"):
        World.from_array(walls=[[1, 1, 1], [0, 0, 1]]).solve((0, 0), (2, 0))


@pytest.mark.parametrize("dtype", [np.float16, np.float32, np.float64, ">f8"])
def test_cost_array_round_trips(dtype):
    costs = np.array([[1, 9, 1], [1, 2, 1], [np.inf, 1000, 1]], dtype).T
    world = World.from_array(costs=costs)
    assert np.array_equal(world.costs, costs)
    assert np.array_equal(world.walls, np.isinf(costs))
    assert world.solve((0, 0), (0, 2)).arrival == 5


@pytest.mark.parametrize("cost", [0, -1, 1.5, 65536, 65537, np.nan, -np.inf])
def test_invalid_cost_is_located_unless_it_is_under_a_wall(cost):
    with pytest.raises(InputError, match=r"invalid cost .* at \[1, 0\]"):
        World.from_array(costs=[[1, cost]])
    assert World.from_array(costs=[[65535, cost]], walls=[[0, 1]]).costs.tolist() == [[65535, np.inf]]


@pytest.mark.parametrize(
    ("options", "arrival"),
    [
        ({"diagonal": "always"}, 3),
        ({"straight_ticks": 2}, 10),
        ({"diagonal": "always", "straight_ticks": 2, "diagonal_ticks": 3}, 8),
        ({"heading": "east", "max_straight": 1, "turn_ticks": 10}, 45),
        ({"goal": (1, 0), "min_straight": 2}, 5),
    ],
)
def test_movement_options(options, arrival):
    world = wayfront.parse("S...\n....\n...E")
    result = world.solve(**options)
    assert result.arrival == arrival
    assert world.check(result.route, **options)


def test_octile_route_has_one_element_per_cell():
    result = World(4, 3).solve((0, 0), (3, 2), octile=True)
    assert result.length == pytest.approx(1 + 2 * math.sqrt(2))
    for route in [result.route, pickle.loads(pickle.dumps(result.route)), Route.from_json(result.to_json())]:
        assert (len(route), route[-1], route[::-1]) == (4, (3, 2), list(reversed(route)))
        assert np.asarray(route).tolist() == route.cells.tolist() == [list(cell) for cell in route]


def test_costly_cell_repeats_in_the_sequence_but_not_in_cells():
    route = wayfront.parse("S3E").solve().route
    assert list(route) == [(0, 0), (0, 0), (0, 0), (1, 0), (2, 0)]
    assert (route.cells.tolist(), route.ticks.tolist()) == ([[0, 0], [1, 0], [2, 0]], [0, 3, 4])
    assert np.asarray(route, np.int16).dtype == np.int16


def test_later_cost_edit_does_not_change_a_result():
    world = wayfront.parse("S3.E")
    result = world.solve()
    expected = result.actions, str(result), result.to_json()
    world.set_cost((1, 0), 1)
    world.set_cost((2, 0), 5)
    assert (result.actions, str(result), result.to_json()) == expected
    assert world.costs.tolist() == [[1, 1, 5, 1]]


def test_edited_world_answers_as_a_fresh_one():
    rng = np.random.default_rng(0)
    world = World(12, 9)
    for _ in range(100):
        cell = (int(rng.integers(1, 11)), int(rng.integers(9)))
        if rng.random() < 0.5:
            world.set_wall(cell, rng.random() < 0.6)
        else:
            world.set_cost(cell, int(rng.integers(1, 9)))
        results = [it.solve((0, 0), (11, 8)) for it in (world, World.from_array(costs=world.costs))]
        assert len({result.arrival if result else None for result in results}) == 1


@pytest.mark.parametrize(
    "add_rule",
    [
        lambda world: world.add_gate((1, 0), closes=0),
        lambda world: world.add_patrol([(1, 0)]),
        lambda world: world.add_junction((1, 0), exits="west"),
    ],
)
def test_handle_removes_its_rule_once(add_rule):
    world = wayfront.parse("S.E")
    world.add_gate("E", opens=5)
    handle = add_rule(world)
    assert not world.solve()
    world.remove(pickle.loads(pickle.dumps(handle)))
    assert world.solve().arrival == 5
    with pytest.raises(InputError, match="no patrol, gate or junction"):
        world.remove(handle)


def test_keys_and_items():
    world = wayfront.parse("k.S.D.c")
    world.add_gate("D", key="k")
    result = world.solve(goal="any", collect=["c", (1, 0)])
    assert result.collected == result.route.collected == [8, 1]
    assert pickle.loads(pickle.dumps(result.route)) == Route.from_json(result.to_json()) == result.route


def test_camera_sees_along_its_facing():
    world = World(7, 7)
    world.add_patrol([Corner((3, 3), 2, "north"), Corner((3, 3), 2, "east")], sight_range=2, sight_angle=10)
    assert [world.hazard_at((3, 1), tick) is not None for tick in range(5)] == [True, True, False, False, True]
    assert [world.hazard_at((5, 3), tick) is not None for tick in range(5)] == [False, False, True, True, False]
    with pytest.raises(InputError, match="needs a `sight_range`"):
        world.add_patrol([(0, 0)], sight_angle=10)


def test_robots_planned_one_by_one_with_defaults_do_not_collide():
    world = World(3, 2)
    trips = [((2, 0), (1, 0)), ((0, 0), (2, 0))]
    agents = [world.reserve(world.solve(*trip).route) for trip in trips]
    assert [world.agent_at(cell, 9) for cell in [(1, 0), (2, 0), (0, 0), (-1, 0)]] == [*agents, None, None]
    assert World(3, 2).check_plan(world.traffic.values(), trips)


def test_plan_is_checked_against_its_trips():
    world, idle_plan = World(3, 1), [[(0, 0)]]
    assert world.check_plan(idle_plan)
    assert [violation.rule for violation in world.check_plan(idle_plan, [((0, 0), (2, 0))]).violations] == ["goal"]


@pytest.mark.parametrize(("name", "scen"), [("warehouse.map", "examples/warehouse.scen"), ("car-maze.txt", None)])
def test_listed_trips_can_be_passed_back(name, scen):
    world = wayfront.load(f"examples/{name}", scen=scen)
    assert len(world.trips) == world.trip_count
    assert [it.route for it in world.batch(world.trips)] == [it.route for it in world.batch()]
    assert World(2, 2).trips == []


def test_statistics_name_the_engine():
    stats = wayfront.load("examples/vault.toml").solve().stats
    assert stats.engine in [engine for engine, _ in stats.attempts]
    assert stats.expanded_states == sum(count for _, count in stats.attempts) > 0
