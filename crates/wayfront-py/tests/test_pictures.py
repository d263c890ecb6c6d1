"""Pictures, in files and in notebooks."""

import base64
import html

import pytest

import wayfront
from wayfront import InputError

BEGINNINGS = {"png": b"\x89PNG", "gif": b"GIF89a", "svg": b"<svg", "html": b"<!doctype html>", "txt": b"#"}


@pytest.fixture
def valley():
    return wayfront.load("examples/valley.txt")


@pytest.mark.parametrize(("form", "beginning"), BEGINNINGS.items())
def test_save_writes_what_draw_returns(valley, tmp_path, form, beginning):
    result, path = valley.solve(), tmp_path / f"picture.{form}"
    result.save(path, tick=3)
    assert path.read_bytes() == result.draw(form, tick=3).data != result.draw(form).data
    assert path.read_bytes().lower().startswith(beginning.lower())


def test_a_notebook_shows_the_world_and_each_kind_of_result(valley):
    subjects = [valley, valley.solve(), valley.solve(horizon=5), valley.analyze(trips=3), valley.fleet()]
    pictures = {subject._repr_png_() for subject in subjects}
    assert len(pictures) == len(subjects)
    assert all(picture.startswith(BEGINNINGS["png"]) for picture in pictures)


def test_a_notebook_shows_a_picture(valley):
    gif, page = valley.draw("gif", until=2), valley.draw("html")
    assert base64.b64decode(gif._repr_mimebundle_(include=None, exclude=None)["image/gif"]) == gif.data
    assert html.unescape(page._repr_mimebundle_()["text/html"].split('srcdoc="')[1].split('"')[0]) == str(page)


def test_a_bad_name_spares_the_file(valley, tmp_path):
    path = tmp_path / "notes.doc"
    path.write_text("old")
    with pytest.raises(InputError, match="not a picture format"):
        valley.save(path)
    assert path.read_text() == "old"
    with pytest.raises(FileNotFoundError, match="nowhere"):
        valley.save(tmp_path / "nowhere" / "picture.png")


@pytest.mark.parametrize("query", [wayfront.World.solve, wayfront.World.analyze])
def test_result_is_drawn_in_its_own_world_or_raises(query):
    world = wayfront.parse("S..E\n....")
    result = query(world)
    expected = result.draw("svg")
    world.reserve([(1, 0)])
    assert result.draw("svg") == expected
    assert len(world.traffic) == 1
    world.add_gate((2, 0), opens=100)
    with pytest.raises(InputError, match="edited after"):
        result.draw("svg")
    assert result._repr_png_() is None


def test_a_world_is_drawn_with_its_start_and_goal():
    world = wayfront.parse("map = '.....'\n[trip]\nstart = [0, 0]\ngoal = [4, 0]")
    assert str(world.draw("txt", ruler=True)).startswith("  01234\n0 S...G\n")


def test_scale_sets_the_pixels_per_cell(valley):
    heights = [int.from_bytes(valley.draw(scale=scale).data[20:24], "big") for scale in (20, 30)]
    assert heights[1] - heights[0] == 10 * valley.height
    with pytest.raises(InputError, match="`scale` value 0"):
        valley.draw(scale=0)
