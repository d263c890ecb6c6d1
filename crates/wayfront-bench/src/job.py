"""The jobs of `job.rs`, through Python. Run in a directory of inputs, it prints the named job's median seconds."""

import statistics
import sys
import time
from collections.abc import Callable
from pathlib import Path

import wayfront

WORLD, TRIPS, PLAN, ROUTE, SIZE = map(Path, ["world", "trips.scen", "plan.paths", "route.json", "size"])

Work = Callable[[], object]


def load() -> wayfront.World:
    return wayfront.load(WORLD, scen=TRIPS if TRIPS.exists() else None)


def prepare(job: str) -> Work:
    """The job, ready to be repeated. Unless it is a parser's, the files are read beforehand."""
    match job:
        case "load":
            return load
        case "generate-valley" | "generate-roads":
            width, height = map(int, SIZE.read_text().split("x"))
            generate = wayfront.generate.valley if job == "generate-valley" else wayfront.generate.roads
            return lambda: generate(width, height)
        case "three-trips":
            text = WORLD.read_bytes()
            return lambda: bool(wayfront.parse(text).solve(trips=3))
    return prepare_in_world(load(), job)


def prepare_in_world(world: wayfront.World, job: str) -> Work:
    """Converting a result to bool raises if it is undecided, so a search that gave up is never timed."""
    match job:
        case "solve":
            return lambda: bool(world.solve())
        case "distance-field":
            return lambda: world.distances_from((1, 1))
        case "analyze":
            return lambda: bool(world.analyze())
        case "check":
            route = wayfront.Route.from_json(ROUTE.read_text())
            return lambda: world.check(route)
        case "check-plan":
            routes = wayfront.read_paths(PLAN)
            return lambda: world.check_plan(routes)
        case "batch" | "batch-on-two-threads":
            return lambda: sum(map(bool, world.batch(threads=1 if job == "batch" else 2)))
        case "fleet":
            return world.fleet
        case "text":
            outcome = world.solve()
            return lambda: outcome.draw("txt")
        case "gif" | "png" | "svg" | "html":
            outcome = world.solve()
            return lambda: outcome.draw(job)
    raise SystemExit(f"there is no job {job}")


def measure_seconds(work: Work) -> float:
    """Repeats `work` for a fifth of a second."""
    start_time = time.perf_counter()
    times: list[float] = []
    while time.perf_counter() - start_time < (1 if len(times) < 3 else 0.2):
        start = time.perf_counter()
        work()
        times.append(time.perf_counter() - start)
    return statistics.median_low(times)


if __name__ == "__main__":
    print(measure_seconds(prepare(sys.argv[1])))
