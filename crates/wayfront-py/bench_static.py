"""Times queries on static maps beside pyastar2d and tcod. Every route is returned as an array.

After `pip install '.[bench]'`: python crates/wayfront-py/bench_static.py
"""

import argparse
import math
import time
from collections.abc import Callable, Iterator, Sequence
from typing import Any, NamedTuple

import numpy as np
import pyastar2d
import tcod.path
from numpy.typing import NDArray

from wayfront import Cell, MovementOptions, World

Costs = NDArray[np.float64]
Solver = Callable[[Cell, Cell], NDArray[Any]]


class Case(NamedTuple):
    name: str
    costs: Costs
    # A diagonal move may cut corners and costs as much as a straight one: the only 8-way rule that all three have.
    allows_diagonal: bool


def generate_cases(size: int, rng: np.random.Generator) -> Iterator[Case]:
    def upscale(values: NDArray[Any], factor: int) -> NDArray[Any]:
        return values.repeat(factor, axis=0).repeat(factor, axis=1)[:size, :size]

    coarse_shape = (math.ceil(size / 8),) * 2
    digits = rng.integers(1, 10, (size, size)).astype(np.float64)
    regions = upscale(rng.choice([1, 1, 1, 2, 3, 5, 9, np.inf], coarse_shape), 8)
    yield Case("weighted, random digits", digits, False)
    yield Case("weighted, regions", regions, False)
    yield Case("weighted 8-way, regions", regions, True)
    yield Case("8-way, blocks", np.where(upscale(rng.random(coarse_shape), 8) < 0.25, np.inf, 1), True)
    yield Case("8-way, 20% noise", np.where(rng.random((size, size)) < 0.2, np.inf, 1), True)


def get_options(case: Case) -> MovementOptions:
    return MovementOptions(diagonal="always" if case.allows_diagonal else "never")


def convert_to_tcod_costs(case: Case) -> NDArray[np.int8]:
    return np.where(np.isinf(case.costs), 0, case.costs).astype(np.int8)


def create_solvers(case: Case) -> dict[str, Solver]:
    """Each solver returns rows `[x, y]`. Whatever depends only on the map is built here, outside the timing."""
    world, prepared_world, options = (
        World.from_array(costs=case.costs),
        World.from_array(costs=case.costs),
        get_options(case),
    )
    prepared_world.prepare(**options)
    weights = case.costs.astype(np.float32)
    graph = tcod.path.SimpleGraph(cost=convert_to_tcod_costs(case), cardinal=1, diagonal=int(case.allows_diagonal))

    def solve_with_pyastar2d(start: Cell, goal: Cell) -> NDArray[Any]:
        return np.asarray(pyastar2d.astar_path(weights, start[::-1], goal[::-1], case.allows_diagonal))[:, ::-1]

    def solve_with_tcod(start: Cell, goal: Cell) -> NDArray[Any]:
        pathfinder = tcod.path.Pathfinder(graph)
        pathfinder.add_root(start[::-1])
        return np.asarray(pathfinder.path_to(goal[::-1]))[:, ::-1]

    return {
        "wayfront": lambda start, goal: world.solve(start, goal, **options).route.cells,
        "prepared": lambda start, goal: prepared_world.solve(start, goal, **options).route.cells,
        "pyastar2d": solve_with_pyastar2d,
        "tcod": solve_with_tcod,
    }


def measure_microseconds(function: Callable[..., object], calls: Sequence[tuple[Any, ...]]) -> float:
    """Returns the mean over `calls` of the least CPU time of three runs."""

    def measure_call(arguments: tuple[Any, ...]) -> float:
        start_time = time.process_time()
        function(*arguments)
        return time.process_time() - start_time

    rounds = [[measure_call(arguments) for arguments in calls] for _ in range(3)]
    return 1e6 * float(np.min(rounds, axis=0).mean())


def sample_trips(case: Case, count: int, rng: np.random.Generator) -> list[tuple[Cell, Cell]]:
    """Returns random pairs of cells from the largest of five sampled connected components."""
    world, floor = World.from_array(costs=case.costs), np.argwhere(np.isfinite(case.costs))[:, ::-1]
    components = [np.isfinite(world.distances_from(cell).costs) for cell in rng.choice(floor, 5)]
    cells = [(int(x), int(y)) for y, x in rng.choice(np.argwhere(max(components, key=np.sum)), 2 * count)]
    return list(zip(cells[::2], cells[1::2], strict=True))


def time_queries(case: Case, trips: list[tuple[Cell, Cell]]) -> None:
    solvers = create_solvers(case)
    for trip in trips:
        routes = [solve(*trip)[1:] for solve in solvers.values()]
        if len({case.costs[route[:, 1], route[:, 0]].sum() for route in routes}) > 1:
            raise SystemExit(f"{case.name}: the costs of {trip} differ")
    times = {name: measure_microseconds(solve, trips) for name, solve in solvers.items()}
    peer_time = min(times["pyastar2d"], times["tcod"])
    ratios = f"{peer_time / times['wayfront']:.1f}× | {peer_time / times['prepared']:.1f}×"
    world, options = World.from_array(costs=case.costs), get_options(case)
    results = [(world.solve(*trip, **options).route,) for trip in trips]
    conversions = [measure_microseconds(convert, results) for convert in (np.asarray, list)]
    columns = " | ".join(f"{microseconds:,.1f}" for microseconds in [*times.values(), *conversions])
    print(f"| {case.name} | {columns} | {ratios} |", flush=True)


def time_distance_field(case: Case, trips: list[tuple[Cell, Cell]]) -> None:
    world, tcod_costs = World.from_array(costs=case.costs), convert_to_tcod_costs(case)

    def compute_with_wayfront(source: Cell) -> Costs:
        return world.distances_from(source, **get_options(case)).costs

    def compute_with_tcod(source: Cell) -> NDArray[Any]:
        distances = tcod.path.maxarray(case.costs.shape, dtype=np.int32)
        distances[source[::-1]] = 0
        tcod.path.dijkstra2d(distances, tcod_costs, 1, int(case.allows_diagonal), out=distances)
        return np.asarray(distances)

    sources = [(start,) for start, _ in trips[:3]]
    expected = compute_with_tcod(*sources[0])
    if not np.array_equal(compute_with_wayfront(*sources[0]), np.where(expected < 2**31 - 1, expected, np.inf)):
        raise SystemExit(f"{case.name}: the distance fields differ")
    own_time, peer_time = (measure_microseconds(it, sources) for it in (compute_with_wayfront, compute_with_tcod))
    print(f"| {case.name} | {own_time:,.0f} | {peer_time:,.0f} | {peer_time / own_time:.1f}× |", flush=True)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--size", type=int, default=512, help="the side of each map")
    parser.add_argument("--queries", type=int, default=20, help="the number of queries on each map")
    parser.add_argument("--seed", type=int, default=0)
    arguments = parser.parse_args()
    rng = np.random.default_rng(arguments.seed)
    cases = [(case, sample_trips(case, arguments.queries, rng)) for case in generate_cases(arguments.size, rng)]

    print("| Query, µs | wayfront | prepared | pyastar2d | tcod | asarray(route) | list(route) | Ratio | Prepared |")
    print("|---" + "|--:" * 8 + "|")
    for case, trips in cases:
        time_queries(case, trips)
    print("\n| Distance field, µs | wayfront | tcod.path.dijkstra2d | Ratio |\n|---|--:|--:|--:|")
    for case, trips in cases:
        time_distance_field(case, trips)


if __name__ == "__main__":
    main()
