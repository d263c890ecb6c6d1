"""Times the Python package: a call beside Rust's, the warehouse job, and traffic queries beside w9-pathfinding.

After `pip install '.[bench]'`: python crates/wayfront-py/bench.py [MAP SCEN PATHS]...
"""

import argparse
import random
import runpy
import statistics
import subprocess
import time
import timeit
from collections.abc import Callable, Iterator
from pathlib import Path

import numpy as np
from numpy.typing import NDArray
from w9_pathfinding.envs import Grid
from w9_pathfinding.mapf import ReservationTable, SpaceTimeAStar

import wayfront
from wayfront import Cell, World

ROOT = Path(__file__).resolve().parents[2]
WAREHOUSE = runpy.run_path(str(ROOT / "examples/warehouse.py"))

Ends = list[tuple[Cell, Cell]]
Case = tuple[str, World, Ends]


def measure_median_seconds(work: Callable[[], object], repeats: int) -> float:
    return statistics.median(timeit.repeat(work, number=1, repeat=repeats))


def time_calls() -> None:
    valley = ROOT / "examples/valley.txt"
    command = ["cargo", "run", "--quiet", "--release", "-p", "wayfront", "--example", "time", str(valley)]
    rust = float(subprocess.check_output(command, cwd=ROOT, text=True).split("route_us=")[1])
    text, floor = valley.read_bytes(), World(8, 8)
    python = 1e6 * measure_median_seconds(lambda: wayfront.parse(text).solve(trips=3).arrival, 20_000)
    print(f"Parse and solve the example valley, two calls: {python:.1f} µs, against {rust:.1f} µs from Rust")
    short = 1e6 * measure_median_seconds(lambda: floor.solve((0, 0), (1, 0), finish="stay").route, 20_000)
    print(f"Solve a trip of one step and take its route, search included: {short:.1f} µs")


def time_warehouse() -> None:
    job = WAREHOUSE["make_up"]()
    seconds = measure_median_seconds(lambda: WAREHOUSE["plan"](*job).routes, 21)
    print(f"The job of examples/warehouse.py, from arrays and lists to routes: {1e3 * seconds:.1f} ms")


def create_traffic_case(name: str, walls: NDArray[np.bool_], agents: int, queries: int, seed: int) -> Case:
    """A world with a fleet's routes as its traffic, and more trips."""
    world = World.from_array(walls=walls)
    floor = [(int(x), int(y)) for y, x in np.argwhere(~walls)]
    middle = floor[len(floor) // 2]
    connected_cells = [
        cell for cell, answer in zip(floor, world.batch((middle, cell) for cell in floor), strict=True) if answer
    ]
    cells = random.Random(seed).sample(connected_cells, 2 * (agents + queries))
    ends = list(zip(cells[::2], cells[1::2], strict=True))
    world.reserve_all(world.fleet(ends[:agents], seed=seed).routes)
    return f"{name}, {agents} agents", world, ends[agents:]


def generate_cases(queries: int, seed: int) -> Iterator[Case]:
    rng = np.random.default_rng(seed)
    y, x = np.indices((128, 128))
    yield create_traffic_case("rubble 32 x 32", rng.random((32, 32)) < 0.2, 50, queries, seed)
    yield create_traffic_case("rubble 64 x 64", rng.random((64, 64)) < 0.1, 300, queries, seed)
    yield create_traffic_case("warehouse 100 x 60", WAREHOUSE["make_up"]()[0], 200, queries, seed)
    rooms = ((x % 16 == 15) & (y % 16 // 4 != 1)) | ((y % 16 == 15) & (x % 16 // 4 != 2))
    yield create_traffic_case("rooms 128 x 128", rooms, 200, queries, seed)
    blocks = np.kron(rng.random((32, 32)) < 0.25, np.ones((8, 8))) > 0
    yield create_traffic_case("blocks 256 x 256", blocks, 500, queries, seed)


def load_case(map_file: Path, scen: Path, paths: Path, queries: int) -> Case:
    rows = [line.split() for line in scen.read_text().splitlines()[1 : 1 + queries]]
    ends = [((int(row[4]), int(row[5])), (int(row[6]), int(row[7]))) for row in rows]
    return paths.stem, wayfront.load(map_file, traffic=paths), ends


def time_traffic(name: str, world: World, ends: Ends) -> float:
    """Prints a row, and returns the ratio. Each query is timed once, with its route, after the indexes are built."""
    # The peer proves that there is no route only by trying every length, so it is spared those trips.
    ends = [trip for trip, answer in zip(ends, world.batch(ends), strict=True) if answer]
    world.prepare()
    grid = Grid(np.where(world.walls, -1, 1).tolist(), edge_collision=True)
    table, peer = ReservationTable(grid), SpaceTimeAStar(grid)
    for route in world.traffic.values():
        table.add_path(list(route), reserve_destination=True)

    start_time = time.process_time()
    routes = [world.solve(start, goal).route for start, goal in ends]
    split_time = time.process_time()
    peer_routes = [peer.find_path(start, goal, max_length=10_000, reservation_table=table) for start, goal in ends]
    our_us, their_us = (
        1e6 * seconds / len(ends) for seconds in (split_time - start_time, time.process_time() - split_time)
    )

    if list(map(len, routes)) != list(map(len, peer_routes)):
        raise SystemExit(f"{name}: the arrivals differ")
    print(f"| {name} | {len(ends)} | {our_us:,.1f} µs | {their_us:,.0f} µs | {their_us / our_us:,.0f}× |", flush=True)
    return their_us / our_us


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("files", nargs="*", type=Path, help="MovingAI files for the traffic queries, in threes")
    parser.add_argument("--queries", type=int, default=100, help="how many on each map")
    parser.add_argument("--seed", type=int, default=0, help="of the maps that are made if no files are given")
    options = parser.parse_args()
    if len(options.files) % 3:
        parser.error("the files come in threes: MAP SCEN PATHS")

    time_calls()
    time_warehouse()
    file_triples = zip(options.files[::3], options.files[1::3], options.files[2::3], strict=True)
    stored = [load_case(map_file, scen, paths, options.queries) for map_file, scen, paths in file_triples]
    print("\n| Traffic | Queries | wayfront | w9-pathfinding | Ratio |\n|---|--:|--:|--:|--:|")
    ratios = [time_traffic(*case) for case in stored or generate_cases(options.queries, options.seed)]
    print(f"\nThe arrivals are equal. Geometric mean: {statistics.geometric_mean(ratios):,.0f}×")


if __name__ == "__main__":
    main()
