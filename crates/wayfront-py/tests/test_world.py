"""Making and changing worlds."""

import copy
import pickle
from pathlib import Path

import numpy as np
import pytest

import wayfront
from wayfront import InputError, Stop, World


@pytest.mark.parametrize("name", ["valley.txt", "car-maze.txt", "vault.toml", "no-left-turn.toml", "errand.toml"])
def test_each_format_loads_and_its_route_is_legal(name):
    world = wayfront.load(Path("examples") / name)
    assert world.check(world.solve().route)


def test_a_movingai_map_takes_its_trips_and_traffic():
    paths = "examples/warehouse.paths"
    world = wayfront.load("examples/warehouse.map", scen="examples/warehouse.scen", traffic=paths)
    assert world.trip_count == 24
    assert list(world.traffic.values()) == wayfront.read_paths(paths)
    assert len(wayfront.load("examples/warehouse.map", traffic=[paths, Path(paths)]).traffic) == 48


@pytest.mark.parametrize("text", ["S..E", b"S..E", "S..E".encode("utf-16")])
def test_text_is_a_string_or_bytes(text):
    assert wayfront.parse(text).solve().arrival == 3


@pytest.mark.parametrize(
    "convert", [list, np.array, np.asfortranarray, np.float32, np.bool_, lambda a: 256 * np.array(a)]
)
def test_an_array_is_indexed_y_then_x(convert):
    rows = [[0, 1, 0], [0, 0, 0]]
    world = World.from_array(walls=convert(rows))
    assert (world.width, world.height, world.walls.tolist()) == (3, 2, rows)
    assert world.solve((0, 0), (2, 0)).arrival == 4


def test_writing_to_the_walls_fails_rather_than_doing_nothing():
    with pytest.raises(ValueError, match="read-only"):
        World(2, 2).walls[0, 0] = True


def test_keywords_mean_what_a_scenario_file_does():
    rows = "S.a..b.\n.......\n.D.J..E"
    from_file = wayfront.parse(f"""map = '''\n{rows}'''
        [[patrol]]
        name = "guard"
        route = ["a", {{ at = "b", dwell = 2 }}]
        repeat = "bounce"
        offset = 3
        [[gate]]
        at = "D"
        pattern = "#.."
        opens = 4
        closes = 30
        closed = [[10, 13]]""")
    in_code = wayfront.parse(rows)
    in_code.add_patrol(["a", Stop("b", dwell=2)], repeat="bounce", offset=3, name="guard")
    in_code.add_gate("D", pattern="#..", opens=4, closes=30, closed=[(10, 13)])

    def hazards(world):
        return [world.hazard_at((x, y), tick) for x in range(7) for y in range(3) for tick in range(40)]

    assert hazards(in_code) == hazards(from_file)
    assert len(set(hazards(in_code))) == 3


def test_junction_applies_only_to_its_arriving_heading():
    world = World(3, 1)
    world.add_junction((1, 0), exits="west", arriving="west")
    assert world.solve((0, 0), (2, 0))
    world.add_junction((1, 0), exits=["west"])
    assert not world.solve((0, 0), (2, 0))


def test_blizzard_moves_and_wraps():
    world = World(5, 3)
    world.add_blizzard((1, 1), "east")
    assert [world.hazard_at((2, 1), tick) is not None for tick in range(5)] == [False, True, False, False, True]
    assert world.hazard_at((-1, 900), 0) is None


def test_a_place_is_a_cell_a_letter_or_a_list():
    world = wayfront.parse("SaaE")
    assert world.cells("a") == world.cells(np.array([[1, 0], [2, 0]])) == [(1, 0), (2, 0)]
    assert world.cells(["S", (3, 0)]) == world.cells({(0, 0), (3, 0)}) == [(0, 0), (3, 0)]
    assert world.cells(np.array([1, 0])) == world.cells([np.int8(1), np.uint64(0)]) == [(1, 0)]


@pytest.mark.parametrize("duplicate", [World.copy, copy.copy, copy.deepcopy])
def test_copy_is_independent(duplicate):
    world = wayfront.parse("S.E")
    other = duplicate(world)
    other.add_gate((1, 0), opens=9)
    assert (world.solve().arrival, other.solve().arrival) == (2, 10)


def test_an_error_in_a_text_says_where_and_survives_a_pickle():
    with pytest.raises(ValueError, match=r"<input>:2:2: ") as raised:
        wayfront.parse("S..\n.?E")
    error = pickle.loads(pickle.dumps(raised.value))
    assert (type(error), error.line, error.column, str(error)) == (InputError, 2, 2, str(raised.value))


@pytest.mark.parametrize(
    ("call", "message"),
    [
        (lambda _: wayfront.load("no-such-file"), "no-such-file"),
        (lambda _: wayfront.parse(""), "empty"),
        (lambda _: World(0, 5), "no cells"),
        (lambda _: World(-1, 5), "-1 is out of range"),
        (lambda _: World(10**5, 10**5), "too large"),
        (lambda _: World.from_array(walls=np.broadcast_to(0, (10**6, 10**6))), "too large"),
        (lambda _: World.from_array(walls=[0, 1]), r"shape \(2,\)"),
        (lambda _: World.from_array(walls=[[0, 1], [0]]), "differ in length"),
        (lambda _: World.from_array(walls=[[]]), "no cells"),
        (lambda world: world.add_gate((9, 9), opens=1), "off the 3 x 3 map"),
        (lambda world: world.add_gate((1, 1), pattern="x"), "pattern"),
        (lambda world: world.add_gate((1, 1), opens=2**50), "too large"),
        (lambda world: world.add_patrol([(0, 0), (1, 1)]), "share no row or column"),
        (lambda world: world.add_patrol([]), "corner"),
        (lambda world: world.add_patrol([(0, 0)], repeat="bonce"), "did you mean `bounce`"),
        (lambda world: world.add_junction("Q", exits="north"), "no cell is marked 'Q'"),
        (lambda world: world.add_blizzard((0, 0), "east"), "border"),
        (lambda world: world.reserve([(0, 0), (2, 0)]), "jumps"),
        (lambda world: world.reserve([]), "empty"),
        (lambda world: world.reserve_all([[(0, 0)], [(-1, 0)]]), r"\[-1, 0\] is off"),
        (lambda world: world.release(7), "no traffic agent 7"),
        (lambda _: wayfront.generate.valley(5, 5, density=2), "density"),
    ],
)
def test_invalid_input_raises_and_preserves_the_world(call, message):
    world = World(3, 3)
    with pytest.raises(InputError, match=message):
        call(world)
    assert (world.traffic, world.analyze((0, 0), (2, 2)).count) == ({}, 6)


def test_closed_requires_a_list_of_ranges():
    with pytest.raises(TypeError, match=r"a range \(first, last\) of ticks, not 4"):
        World(3, 3).add_gate((1, 1), closed=(4, 9))


def test_character_array_is_rejected():
    with pytest.raises(TypeError, match="`parse` reads a map"):
        World.from_array(walls=[list("S.E")])


def test_generated_puzzles_follow_their_seed_and_can_be_solved():
    valleys = [wayfront.generate.valley(12, 6, seed=seed) for seed in (1, 1, 2)]
    assert valleys[0] == valleys[1] != valleys[2]
    assert len(wayfront.parse(valleys[0]).solve(trips=3).legs) == 3
    assert set(wayfront.generate.valley(4, 4, density=0)) == set("#.\n")
