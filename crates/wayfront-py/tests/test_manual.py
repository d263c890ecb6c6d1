"""The manual, the docstrings and the example."""

import doctest
import inspect
import runpy

import pytest

import wayfront


def test_the_manual_prints_what_it_says():
    failed, tried = doctest.testfile("docs/python.md", False, optionflags=doctest.ELLIPSIS, encoding="utf-8")
    assert (failed, tried > 20) == (0, True)


def test_the_package_docstring_prints_what_it_says():
    assert doctest.testmod(wayfront)[:2] == (0, 4)


@pytest.mark.parametrize("name", wayfront._core.__all__)
def test_everything_compiled_has_a_docstring(name):
    item = getattr(wayfront._core, name)
    members = vars(item).items() if inspect.isclass(item) else []
    assert item.__doc__
    assert [name for name, _ in members if not name.startswith("_") and not getattr(item, name).__doc__] == []


def test_every_robot_of_the_warehouse_example_does_its_errand():
    example = runpy.run_path("examples/warehouse.py")
    walls, known, errands = example["make_up"]()
    routes = example["plan"](walls, known, errands).routes
    world = wayfront.World.from_array(walls=walls)
    assert (len(known), len(routes)) == (200, 50)
    assert world.check_plan([*known, *routes])
    for route, (start, shelf, bay) in zip(routes, errands, strict=True):
        assert world.check(route, start, bay, via=wayfront.Stop(shelf, 5), heading="north", turn_ticks=1)
