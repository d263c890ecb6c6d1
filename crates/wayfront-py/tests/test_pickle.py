"""Worlds survive pickling with every rule, edit and trip."""

import pickle
from pathlib import Path

import pytest

import wayfront
from wayfront import Corner, InputError, Route, World

SCENARIO_NAMES = sorted(
    it.name for it in (Path(__file__).parents[3] / "examples").iterdir() if it.suffix in (".toml", ".tmx")
)


def round_trip(world):
    return pickle.loads(pickle.dumps(world))


def list_hazards(world):
    return [
        world.hazard_at((x, y), tick) for x in range(world.width) for y in range(world.height) for tick in range(12)
    ]


@pytest.mark.parametrize("name", [*SCENARIO_NAMES, "valley.txt", "car-maze.txt"])
def test_example_gives_the_same_answer(name):
    world = wayfront.load(f"examples/{name}")
    assert round_trip(world).solve().to_json() == world.solve().to_json()
    assert list_hazards(round_trip(world)) == list_hazards(world)


def test_trips_survive_without_their_file(tmp_path):
    scen = tmp_path / "trips.scen"
    scen.write_bytes(Path("examples/warehouse.scen").read_bytes())
    world = wayfront.load("examples/warehouse.map", scen=scen)
    scen.unlink()
    assert round_trip(world).trips == world.trips != []


def test_edits_handles_and_agent_ids_survive():
    world = wayfront.parse("S.k.D.E\n.......\n.......\n.......")
    world.set_wall((4, 1))
    world.set_cost((1, 0), 7)
    world.add_blizzard((2, 2), "east")
    world.add_patrol([Corner((6, 3), 2, "north"), Corner((6, 3), 2, "west")], sight_range=2**0.5, name="camera")
    handles = [world.add_gate("D", key="k", pattern="#.."), world.add_junction((3, 0), exits="south")]
    agents = world.reserve_all([[(0, 3)], Route([(1, 3), (2, 3)], depart=4, finish="leave"), [(3, 3)]])
    world.release(agents[0])
    world.release(agents[2])

    copy = round_trip(world)
    assert (copy.traffic, copy.costs.tolist()) == (world.traffic, world.costs.tolist())
    assert copy.reserve([(0, 3)]) == world.reserve([(0, 3)]) == 3
    for handle in handles:
        assert (copy.solve().to_json(), list_hazards(copy)) == (world.solve().to_json(), list_hazards(world))
        copy.remove(handle)
        world.remove(handle)
    assert copy.solve().to_json() == world.solve().to_json()


def test_pickle_of_another_version_is_refused():
    restore, (_, snapshot) = World(2, 2).__reduce__()
    with pytest.raises(InputError, match=r"needs wayfront 0\.0\.1"):
        restore("0.0.1", snapshot)
