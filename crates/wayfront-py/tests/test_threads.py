"""The GIL, Ctrl-C, and threads that share a world."""

import _thread
import faulthandler
import sys
import threading
from concurrent.futures import ThreadPoolExecutor

import pytest

import wayfront

UNLIMITED_BUDGET = float("inf")


@pytest.fixture
def undecidable_world():
    """Six adjacent gates, each open for one tick of a prime period. They first open in sequence after 10^12 ticks."""
    world = wayfront.parse("S......E\n.#######")
    for x, period in enumerate([101, 103, 107, 109, 113, 127], start=1):
        world.add_gate((x, 0), pattern="." + "#" * (period - 1))
    assert world.solve(budget=0.001).status == "undecided"
    # A search that ignores Ctrl-C, or keeps the GIL, would otherwise hang the tests.
    faulthandler.dump_traceback_later(120, exit=True, file=2)
    yield world
    faulthandler.cancel_dump_traceback_later()


@pytest.mark.parametrize(
    "search",
    [
        lambda world: world.solve(budget=UNLIMITED_BUDGET),
        lambda world: world.analyze(budget=UNLIMITED_BUDGET),
        lambda world: world.fleet(budget=UNLIMITED_BUDGET),
        lambda world: world.batch([0] * 50, threads=1, budget=UNLIMITED_BUDGET),
        lambda world: world.batch([0] * 50, threads=2, budget=UNLIMITED_BUDGET),
    ],
)
def test_another_thread_can_change_the_world_and_press_ctrl_c_during_a_search(undecidable_world, search):
    def edit_and_interrupt():
        undecidable_world.reserve([(0, 1)])
        _thread.interrupt_main()

    threading.Timer(0.2, edit_and_interrupt).start()
    with pytest.raises(KeyboardInterrupt):
        search(undecidable_world)
    assert undecidable_world.solve("S", (1, 0), finish="leave").arrival == 101
    assert len(undecidable_world.traffic) == 1


def test_threads_that_share_a_world_get_the_same_answers():
    world = wayfront.load("examples/warehouse.map", scen="examples/warehouse.scen", traffic="examples/warehouse.paths")
    rows = list(range(24)) * 20

    def answer(row):
        return world.solve(row=row, depart=3, finish="leave").to_json()

    with ThreadPoolExecutor(4) as pool:
        assert list(pool.map(answer, rows)) == list(map(answer, rows))


def test_reserve_all_releases_the_gil():
    world, routes = wayfront.World(500, 200), [wayfront.Route([(x, y) for x in range(500)]) for y in range(200)]
    may_run, has_run = threading.Event(), threading.Event()
    thread = threading.Thread(target=lambda: may_run.wait() and has_run.set())
    thread.start()
    switch_interval = sys.getswitchinterval()
    # With this interval, the other thread runs only if a call releases the GIL.
    sys.setswitchinterval(1000)
    try:
        may_run.set()
        assert any(world.copy().reserve_all(routes) and has_run.is_set() for _ in range(100))
    finally:
        sys.setswitchinterval(switch_interval)
        thread.join()
