"""Sends 50 robots to a shelf and on to park, among 200 that are already under way.

python examples/warehouse.py [PICTURE.gif]
"""

import random
import sys
import time

import numpy as np

import wayfront
from wayfront import Cell, Stop, Trip

Errand = tuple[Cell, Cell, Cell]


def plan(walls: np.ndarray, known: list[list[Cell]], errands: list[Errand]) -> wayfront.Fleet:
    """The job: each robot takes a tick for a quarter turn, dwells 5 ticks at its shelf, and parks."""
    world = wayfront.World.from_array(walls=walls)
    world.reserve_all(known)
    trips = [Trip(start=start, via=[Stop(shelf, dwell=5)], goal=bay) for start, shelf, bay in errands]
    return world.fleet(trips, heading="north", turn_ticks=1)


def make_up(seed: int = 0) -> tuple[np.ndarray, list[list[Cell]], list[Errand]]:
    """Its input: 100 x 60 cells with rows of shelves, 200 paths from side to side, and 50 errands."""
    y, x = np.indices((60, 100))
    walls = (x >= 10) & (x < 90) & (x % 10 >= 2) & (y % 4 >= 2) & (y < 58)
    sides = [(x, y) for x in [*range(8), *range(92, 100)] for y in range(60)]
    shelves = [(x, y) for x in range(100) for y in range(59) if walls[y + 1, x] and not walls[y, x]]

    rng = random.Random(seed)
    ends = rng.sample(sides, 500)
    starts, bays = ends[:250], ends[250:]
    earlier = wayfront.World.from_array(walls=walls)
    earlier.reserve_all([start] for start in starts[:50])  # The 200 keep clear of the 50, which have not left yet.
    known = earlier.fleet(zip(starts[50:], bays[50:], strict=True)).routes
    errands = zip(starts[:50], rng.sample(shelves, 50), bays[:50], strict=True)
    return walls, [list(route) for route in known], list(errands)


if __name__ == "__main__":
    job = make_up()
    began = time.perf_counter()
    fleet = plan(*job)
    print(f"{fleet}\nPlanned in {1000 * (time.perf_counter() - began):.0f} ms")
    for path in sys.argv[1:]:
        fleet.save(path)
