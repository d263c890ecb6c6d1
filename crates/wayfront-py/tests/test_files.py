"""Atomic writes, and formats that lose nothing."""

import errno
import json
import pickle
import subprocess
import sys

import pytest

import wayfront
from wayfront import InputError, Route, World

WRITE_PAST_SIZE_LIMIT = """
import resource, signal, sys, wayfront
world = wayfront.load("examples/warehouse.map", traffic="examples/warehouse.paths")
signal.signal(signal.SIGXFSZ, signal.{disposition})
resource.setrlimit(resource.RLIMIT_CORE, (0, 0))
resource.setrlimit(resource.RLIMIT_FSIZE, (500, 500))
try:
    {statement}
except OSError as error:
    sys.exit(error.errno)
"""


@pytest.mark.skipif(sys.platform != "linux", reason="needs RLIMIT_FSIZE and O_TMPFILE")
@pytest.mark.parametrize(("disposition", "expected_status"), [("SIG_IGN", errno.EFBIG), ("SIG_DFL", -25)])
@pytest.mark.parametrize(
    "statement", ["wayfront.write_paths(sys.argv[1], world.traffic.values())", "world.save(sys.argv[1])"]
)
def test_failed_or_killed_write_preserves_the_file(tmp_path, statement, disposition, expected_status):
    path = tmp_path / "output.svg"
    path.write_text("old")
    script = WRITE_PAST_SIZE_LIMIT.format(statement=statement, disposition=disposition)
    assert subprocess.run([sys.executable, "-B", "-c", script, path]).returncode == expected_status
    assert (list(tmp_path.iterdir()), path.read_text()) == ([path], "old")


def test_save_refuses_an_input_file_after_a_change_of_directory(tmp_path, monkeypatch):
    (tmp_path / "maze.txt").write_text("S.E")
    (tmp_path / "level.toml").write_text("map_file = 'maze.txt'")
    monkeypatch.chdir(tmp_path)
    result = wayfront.load("level.toml").copy().solve()
    monkeypatch.chdir(tmp_path.parent)
    with pytest.raises(InputError, match="would overwrite the input file"):
        result.save(tmp_path / "maze.txt")
    assert (tmp_path / "maze.txt").read_text() == "S.E"


@pytest.mark.parametrize("finish", [None, "leave", "stay"])
def test_route_survives_json_and_pickle(finish):
    result = World(4, 1).solve((0, 0), (3, 0), via=wayfront.Stop((1, 0), 2), depart=5, finish=finish)
    for route in [Route.from_json(result.to_json()), pickle.loads(pickle.dumps(result.route))]:
        assert route == result.route
        assert (route.legs, route.finish, route.parks) == ([6, 10], finish or "leave", finish != "leave")
    assert json.loads(result.to_json()).get("parks") == (True if finish is None else None)


def test_route_pickled_by_version_0_1_loads():
    route = Route._from_parts([(0, (0, 0)), (2, (1, 0))], [2], "leave")
    assert route == Route([(0, 0), (0, 0), (1, 0)], finish="leave")


@pytest.mark.parametrize("route", [Route([(0, 0), (1, 0)], depart=3), Route([(0, 0), (1, 0)], finish="leave")])
def test_only_json_plan_holds_late_or_leaving_route(tmp_path, route):
    routes = [Route([(2, 0)]), route]
    for path_format in ["by-agent", "by-tick"]:
        with pytest.raises(InputError, match=r"agent 1 .*json"):
            wayfront.write_paths(tmp_path / "plan", routes, format=path_format)
    assert list(tmp_path.iterdir()) == []
    wayfront.write_paths(tmp_path / "plan", routes, format="json")
    wayfront.write_paths(tmp_path / "plan.json", routes)
    assert wayfront.read_paths(tmp_path / "plan") == wayfront.read_paths(tmp_path / "plan.json") == routes
