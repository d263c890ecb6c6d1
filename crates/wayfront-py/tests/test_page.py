"""The replay page and its player module, in headless Chromium."""

import shutil

import pytest
from playwright.sync_api import expect, sync_playwright

import wayfront

CHROMIUM = shutil.which("chromium") or shutil.which("chromium-browser") or shutil.which("google-chrome")
pytestmark = pytest.mark.skipif(not CHROMIUM, reason="Chromium is not on the PATH")

PHONE = {"viewport": {"width": 390, "height": 720}, "has_touch": True, "is_mobile": True, "device_scale_factor": 2}
BLACK, BLUE, ORANGE, WHITE = "14181f", "0072b2", "e69f00", "ffffff"
NAME = "</script><b>"
LEVEL = f"""
map = '''
##a##
S...E
##b##
'''
[[patrol]]
name = "{NAME}"
route = [[2, 1], [2, 0]]
"""


@pytest.fixture(scope="module")
def browser():
    with sync_playwright() as playwright:
        yield playwright.chromium.launch(executable_path=CHROMIUM)


@pytest.fixture
def open_page(browser, tmp_path):
    """Opens the page of a result, and fails on a script error or on any request but the page's own."""
    path, pages, errors = tmp_path / "page.html", [], []

    def open_result(result, device=None, fragment="", **options):
        before, _, after = str(result.draw("html", **options)).rpartition("</script>")
        exports = "Object.assign(window, { Player, player, replayData });"
        path.write_text(f"{before}{exports}</script>{after}", encoding="utf-8")
        page = browser.new_page(**device or {})
        pages.append(page)
        page.on("pageerror", lambda error: errors.append(error))
        page.on("request", lambda request: request.url.startswith(path.as_uri()) or errors.append(request.url))
        page.goto(path.as_uri() + fragment)
        return page

    yield open_result
    for page in pages:
        page.close()
    assert errors == []


@pytest.fixture
def vault():
    return wayfront.load("examples/vault.toml").solve()


@pytest.fixture
def two_robots():
    world = wayfront.parse(("." * 40 + "\n") * 20)
    for start, goal in [((0, 2), (39, 2)), ((39, 15), (0, 15))]:
        world.reserve(world.solve(start, goal).route)
    return world


def find_part(page, name):
    return page.locator(f"[data-part={name}]")


def get_image(page):
    return page.evaluate("player.canvas.toDataURL()")


def get_view(page):
    return page.evaluate("player.view")


def to_client(page, x, y):
    """Converts a position in cells to client coordinates."""
    view, bounds = get_view(page), find_part(page, "map").bounding_box()
    return bounds["x"] + view["x"] + x * view["scale"], bounds["y"] + view["y"] + y * view["scale"]


def get_color(page, x, y):
    """Returns the canvas color at a position in cells."""
    script = """([x, y]) => {
        const { view, canvas } = player;
        const pixel = [view.x + x * view.scale, view.y + y * view.scale].map((value) => value * devicePixelRatio);
        return [...canvas.getContext("2d").getImageData(...pixel, 1, 1).data.slice(0, 3)];
    }"""
    return bytes(page.evaluate(script, [x, y])).hex()


def swipe(page, *strokes):
    """Moves one finger along each (start, end) of `strokes` at the same time."""
    session = page.context.new_cdp_session(page)
    for step in range(11):
        points = [
            {"id": index, "x": x0 + (x1 - x0) * step / 10, "y": y0 + (y1 - y0) * step / 10}
            for index, ((x0, y0), (x1, y1)) in enumerate(strokes)
        ]
        session.send("Input.dispatchTouchEvent", {"type": "touchMove" if step else "touchStart", "touchPoints": points})
    session.send("Input.dispatchTouchEvent", {"type": "touchEnd", "touchPoints": []})


def drag(page, start, end):
    page.mouse.move(*start)
    page.mouse.down()
    page.mouse.move(*end, steps=3)
    page.mouse.up()


def test_a_name_stays_text(open_page):
    page = open_page(wayfront.parse(LEVEL).solve())
    expect(find_part(page, "waits")).to_contain_text(f'waits 1 tick to avoid patrol "{NAME}"')
    assert page.locator("script").count() == 2
    assert page.locator("b").count() == find_part(page, "waits").locator("button").count() == 1


def test_time_follows_the_keys_the_slider_and_the_waits(open_page, vault):
    page = open_page(vault)
    caption = find_part(page, "caption")
    for key, tick in [("End", 104), ("ArrowLeft", 103), ("Home", 0), ("PageDown", 10)]:
        page.keyboard.press(key)
        expect(caption).to_contain_text(f"Tick {tick}:")
    find_part(page, "slider").fill("50")
    expect(caption).to_contain_text("Tick 50:")
    find_part(page, "waits").locator("button").first.click()
    expect(caption).to_contain_text("waits")


def test_it_plays_to_the_end(open_page):
    page = open_page(wayfront.parse(LEVEL).solve())
    find_part(page, "speed").select_option("100")
    find_part(page, "play").click()
    expect(find_part(page, "caption")).to_contain_text("Tick 5:")
    expect(find_part(page, "play")).to_have_text("Play")


def test_layers_zoom_and_pan_change_the_picture(open_page, vault):
    page = open_page(vault)
    page.keyboard.press("PageDown")
    images = [get_image(page)]
    for key in "hrc+":
        page.keyboard.press(key)
        images.append(get_image(page))
    drag(page, to_client(page, 20, 12), to_client(page, 15, 10))
    assert len({*images, get_image(page)}) == 6


def test_without_a_route_it_shades_the_reachable_cells_and_names_the_blocker(open_page):
    page = open_page(wayfront.parse("map = 'S...D.E'\n[[gate]]\nname = 'hatch'\nat = 'D'\ncloses = 2").solve())
    expect(find_part(page, "title")).to_contain_text('gate "hatch"')
    shaded_color = get_color(page, 2.5, 0.5)
    find_part(page, "extent").uncheck()
    assert shaded_color != get_color(page, 2.5, 0.5) == get_color(page, 5.5, 0.5)


def test_a_click_selects_a_moving_robot_where_it_is_drawn(open_page, two_robots):
    page = open_page(two_robots)
    # Run the animation callback by hand, to stop 90% of the way from tick 10 to tick 11.
    page.evaluate("""() => {
        let advance;
        window.requestAnimationFrame = (callback) => ((advance = callback), 1);
        player.seekTick(10);
        player.play();
        advance(0);
        advance(900 / document.querySelector("[data-part=speed]").value);
    }""")
    assert get_color(page, 11.7, 2.7) == BLUE
    ring_y = 3 + 4 / get_view(page)["scale"]
    assert get_color(page, 11.4, ring_y) != BLACK
    page.mouse.click(*to_client(page, 11.7, 2.5))
    expect(find_part(page, "selection")).to_have_text("Selected: robot 0")
    assert get_color(page, 11.4, ring_y) == BLACK
    page.mouse.click(*to_client(page, 20, 8))
    expect(find_part(page, "selection")).not_to_contain_text("Selected")


def test_keys_do_not_override_the_focused_control(open_page, vault):
    page = open_page(vault)
    find_part(page, "route").press(" ")
    expect(find_part(page, "route")).not_to_be_checked()
    find_part(page, "forward").press(" ")
    assert page.evaluate("player.tick") == 1
    expect(find_part(page, "play")).to_have_text("Play")
    find_part(page, "speed").press("ArrowDown")
    expect(find_part(page, "speed")).to_have_value("10")
    find_part(page, "slider").press("ArrowUp")
    assert page.evaluate("player.tick") == 2


def test_only_the_waits_within_the_ticks_are_listed(open_page):
    gates = "[[gate]]\nat = 'a'\nopens = 5\n[[gate]]\nat = 'b'\nopens = 15\n[[gate]]\nat = 'c'\nopens = 25"
    page = open_page(wayfront.parse(f"map = 'SabcE'\n{gates}").solve(), tick=8, until=12)
    expect(find_part(page, "waits").locator("b")).to_have_text(["Tick 5 at [1, 0]"])


def test_the_current_wait_is_scrolled_into_view(open_page):
    page = open_page(wayfront.parse(wayfront.generate.valley(40, 20)).solve(trips=3))
    last_button = find_part(page, "waits").locator("button").last
    expect(last_button).not_to_be_in_viewport()
    page.evaluate("player.seekTick(replayData.waits.at(-1).from)")
    expect(last_button).to_have_attribute("aria-current", "true")
    expect(last_button).to_be_in_viewport(ratio=0.9)


def test_hiding_the_route_hides_the_segment_numbers(open_page):
    page = open_page(wayfront.load("examples/car-maze.txt").solve(), fragment="#1")
    page.keyboard.press("r")
    position = page.evaluate("replayData.labels.find((label) => label.text === '20').at")
    position[1] += 6.5 / get_view(page)["scale"]
    page.keyboard.press("End")
    assert get_color(page, *position) != WHITE
    page.keyboard.press("r")
    assert get_color(page, *position) == WHITE


def test_hover_names_starts_goals_stops_and_gates(open_page, vault):
    page = open_page(vault)
    for x, y, name in [(1, 1, "start"), (2, 20, "goal"), (30, 4, "stop 1"), (21, 4, 'gate "door"')]:
        page.mouse.move(*to_client(page, x + 0.5, y + 0.5))
        expect(find_part(page, "cellInfo")).to_contain_text(f"[{x}, {y}]")
        expect(find_part(page, "cellInfo")).to_contain_text(name)


def test_the_url_opens_at_a_tick_and_follows_it(open_page, vault):
    page = open_page(vault, fragment="#43")
    expect(find_part(page, "caption")).to_contain_text("Tick 43:")
    history_length = page.evaluate("history.length")
    page.keyboard.press("PageDown")
    page.wait_for_url("**/page.html#53")
    assert page.evaluate("history.length") == history_length


def test_a_pinch_zooms_around_the_fingers(open_page, vault):
    page = open_page(vault, PHONE)
    scale, (x, y) = get_view(page)["scale"], to_client(page, 20, 12)
    swipe(page, ((x - 30, y), (x - 90, y)), ((x + 30, y), (x + 90, y)))
    assert get_view(page)["scale"] == pytest.approx(3 * scale, rel=0.02)
    assert to_client(page, 20, 12) == pytest.approx((x, y), abs=15)
    assert page.evaluate("visualViewport.scale") == 1


def test_a_tap_near_a_robot_selects_it(open_page, two_robots):
    page = open_page(two_robots, PHONE, fragment="#10")
    x, y = to_client(page, 29.5, 15)
    page.touchscreen.tap(x, y - 10)
    expect(find_part(page, "selection")).to_have_text("Selected: robot 1")


def test_a_tap_describes_the_cell(open_page, vault):
    page = open_page(vault, PHONE)
    page.touchscreen.tap(*to_client(page, 21.5, 4.5))
    expect(find_part(page, "cellInfo")).to_be_visible()
    expect(find_part(page, "cellInfo")).to_contain_text('gate "door"')


def test_a_swipe_scrolls_the_page_until_the_map_overflows(open_page, vault):
    page = open_page(vault, PHONE)
    view, (x, y) = get_view(page), to_client(page, 20, 20)
    swipe(page, ((x, y), (x, y - 120)))
    page.wait_for_function("() => scrollY > 0")
    assert get_view(page) == view

    page = open_page(vault, PHONE)
    for _ in range(3):
        find_part(page, "zoomIn").tap()
    view = get_view(page)
    swipe(page, ((x, y), (x, y - 120)))
    assert get_view(page)["y"] == pytest.approx(view["y"] - 120, abs=1)
    assert page.evaluate("scrollY") == 0


def test_the_map_cannot_be_dragged_off_the_screen(open_page, vault):
    page = open_page(vault, PHONE)
    find_part(page, "zoomIn").tap()
    _, y = to_client(page, 20, 12)
    for _ in range(3):
        swipe(page, ((370, y), (20, y)))
    assert to_client(page, 40, 0)[0] == pytest.approx(390, abs=12)


def test_on_a_phone_the_agent_does_not_cover_a_neighbor(open_page):
    rows = "\n".join(["." * 50] * 5)
    scenario = f"map = '''\n{rows}'''\n[trip]\nstart = [0, 2]\ngoal = [49, 2]\n[[patrol]]\nroute = [[20, 3]]"
    page = open_page(wayfront.parse(scenario).solve(), PHONE, fragment="#20")
    assert get_color(page, 20.5, 2.5) == BLUE
    assert get_color(page, 20.5, 3.3) == ORANGE


def test_on_a_phone_captions_fit_and_targets_are_large(open_page, vault):
    page = open_page(vault, PHONE)
    map_bounds = find_part(page, "map").bounding_box()
    page.evaluate("player.seekTick(replayData.waits[0].from)")
    caption = find_part(page, "caption")
    assert len(caption.inner_text()) > 50
    assert caption.evaluate("(p) => p.scrollWidth <= p.clientWidth && p.scrollHeight <= p.clientHeight")
    assert find_part(page, "map").bounding_box() == map_bounds
    assert page.evaluate("document.documentElement.scrollWidth") == 390
    targets = page.locator("button:visible, select:visible, label:visible, [type=range]").all()
    assert len(targets) > 10
    assert all(min(box["width"], box["height"]) >= 44 for box in (target.bounding_box() for target in targets))


def test_a_host_intercepts_gestures_draws_an_overlay_and_replaces_the_replay(open_page, vault):
    page = open_page(vault)
    page.evaluate("""() => {
        player.destroy();
        window.cells = [];
        const record = (event) => cells.push(player.getCellAt(event));
        window.player = new Player(document.body, {
            interceptGesture: (event) => (record(event), { end: record }),
            drawOverlay(context, { x, y, scale }) {
                context.fillStyle = "#ff00ff";
                context.fillRect(x + 20 * scale, y + 12 * scale, scale, scale);
            },
        });
        player.setReplay(JSON.stringify(replayData));
    }""")
    assert page.locator(".wayfront-player").count() == 1
    find_part(page, "zoomIn").click()
    view = get_view(page)
    drag(page, to_client(page, 18.5, 10.5), to_client(page, 22.5, 13.5))
    assert page.evaluate("cells") == [[18, 10], [22, 13]]
    page.evaluate("player.seekTick(30); player.setReplay({ ...replayData, title: 'Edited' })")
    expect(find_part(page, "title")).to_have_text("Edited")
    assert (get_view(page), page.evaluate("player.tick")) == (view, 30)
    assert get_color(page, 20.5, 12.5) == "ff00ff"
