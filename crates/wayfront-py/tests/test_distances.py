"""Distance fields, the nearest reachable cell and prepared indexes."""

import math

import numpy as np
import pytest

import wayfront
from wayfront import InputError, World


@pytest.fixture
def terrain():
    rng = np.random.default_rng(1)
    costs = np.where(rng.random((7, 9)) < 0.25, np.inf, rng.integers(1, 10, (7, 9)))
    costs[3, 4] = 1
    return World.from_array(costs=costs)


@pytest.mark.parametrize("options", [{}, {"diagonal": "corner-cutting"}, {"turn_ticks": 2, "max_straight": 2}])
def test_field_equals_a_search_for_each_cell(terrain, options):
    outward, inward = terrain.distances_from((4, 3), **options), terrain.distances_to((4, 3), **options)
    for y, x in np.argwhere(~terrain.walls):
        for field, ends in [(outward, ((4, 3), (x, y))), (inward, ((x, y), (4, 3)))]:
            result, route = terrain.solve(*ends, **options), field.route((x, y))
            assert field.costs[y, x] == field.cost((x, y)) == (result.arrival if result else math.inf)
            assert terrain.check(route, *ends, **options) if result else route is None
    assert np.isinf(np.asarray(outward)[terrain.walls]).all()


def test_max_cost_bounds_the_field(terrain):
    costs = terrain.distances_from((4, 3)).costs
    assert np.array_equal(terrain.distances_from((4, 3), max_cost=9).costs, np.where(costs <= 9, costs, np.inf))
    with pytest.raises(InputError, match="max_cost"):
        terrain.distances_from((4, 3), max_cost=-1)
    with pytest.raises(TypeError, match="only movement options"):
        terrain.distances_from((4, 3), depart=1)


def test_field_is_drawn_as_a_heat_map(terrain):
    assert terrain.distances_from((4, 3)).draw("svg") != terrain.distances_from((4, 3), max_cost=3).draw("svg")


def test_octile_field_is_in_length():
    field = World(3, 2).distances_from((0, 0), octile=True, max_cost=math.sqrt(2))
    assert field.costs == pytest.approx(np.array([[0, 1, np.inf], [1, math.sqrt(2), np.inf]]))
    assert list(field.route((1, 1))) == [(0, 0), (1, 1)]


@pytest.mark.parametrize(("goal", "cell", "distance"), [("E", (2, 0), 3), ((3, 0), (2, 0), 1), ((1, 0), (1, 0), 0)])
def test_nearest_is_true_only_on_the_goal(goal, cell, distance):
    nearest = wayfront.parse("S..#.E").nearest(goal=goal)
    assert (nearest.cell, nearest.route[-1], nearest.distance, bool(nearest)) == (cell, cell, distance, distance == 0)


@pytest.mark.parametrize("options", [{}, {"octile": True}])
def test_prepare_changes_no_arrival(options):
    world = World.from_array(walls=np.indices((80, 80)).prod(axis=0) % 7 == 3)
    expected = world.solve((0, 0), (77, 77), **options).arrival
    world.prepare(**options)
    assert world.solve((0, 0), (77, 77), **options).arrival == expected


def test_ros_map_converts_between_cells_and_metres(tmp_path):
    (tmp_path / "map.pgm").write_text("P2 2 2 255 255 255 255 255\n")
    keys = "resolution: 0.5\norigin: [-1, 2, 0]\nnegate: 0\noccupied_thresh: 0.65\nfree_thresh: 0.196\n"
    (tmp_path / "map.yaml").write_text(f"image: map.pgm\n{keys}")
    world = wayfront.load(tmp_path / "map.yaml")
    assert (world.to_metres((1, 0)), world.to_cell((-0.25, 2.75))) == ((-0.25, 2.75), (1, 0))
    with pytest.raises(InputError, match="off the map"):
        world.to_cell((9, 9))
    with pytest.raises(InputError, match="not a ROS map"):
        World(1, 1).to_metres((0, 0))
