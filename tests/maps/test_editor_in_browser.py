"""The map editor in Chromium: by mouse, by keyboard alone and by touch, under `setup` and on the referee's page."""

import pytest
from playwright.sync_api import expect

from tests.maps.test_backgrounds import colour_behind, png
from tests.support.browser import DESKTOP, PHONE, axe, scrolls_sideways, tab_to
from tests.support.club import CAMPAIGNS
from tests.support.setup_pages import Organiser
from tests.support.site import running_site

FORD = (CAMPAIGNS / "ford.toml").read_text()
expect.set_options(timeout=20_000)


@pytest.fixture
def organiser(tmp_path):
    with Organiser(tmp_path) as running:
        yield running


def editing(organiser, page, text):
    (organiser.home / "ford.toml").write_text(text)
    organiser.begin()
    cookies = organiser.client.cookies.items()
    page.context.add_cookies([{"name": name, "value": value, "url": organiser.url} for name, value in cookies])
    page.route("**/map.png", lambda route: route.abort())  # drawing it takes a second
    page.goto(f"{organiser.url}/campaigns/ford/map/edit")
    return page


def button(page, name):
    return page.get_by_role("button", name=name, exact=True)


def node(page, name):
    return page.locator(f'.node[aria-label^="{name},"]')


def spot(page, across, down):
    box = page.locator("#canvas").bounding_box()
    return box["x"] + box["width"] * across / 100, box["y"] + box["height"] * down / 100


def middle(piece):
    box = piece.bounding_box()
    return box["x"] + box["width"] / 2, box["y"] + box["height"] / 2


def drag(page, start, end):
    page.mouse.move(*start)
    page.mouse.down()
    page.mouse.move(*end, steps=2)
    page.mouse.up()


def swipe(page, start, end):
    device = page.context.new_cdp_session(page)
    halfway = [(one + other) / 2 for one, other in zip(start, end, strict=True)]
    for kind, (x, y) in (("touchStart", start), ("touchMove", halfway), ("touchMove", end)):
        device.send("Input.dispatchTouchEvent", {"type": kind, "touchPoints": [{"x": x, "y": y}]})
    page.wait_for_timeout(150)  # the finger comes to rest, or Chromium would take the next tap as stopping a fling
    device.send("Input.dispatchTouchEvent", {"type": "touchEnd", "touchPoints": []})


def upload(page, words, name, content):
    with page.expect_file_chooser() as chooser:
        button(page, words).click()
    chooser.value.set_files({"name": name, "mimeType": "application/octet-stream", "buffer": content})


def saved(organiser, page):
    page.wait_for_url("**/ford/map")
    return organiser.file("ford.toml")


def test_a_map_is_drawn_over_a_picture_by_mouse_and_outlasts_a_reload(organiser, open_page):
    page = editing(organiser, open_page(DESKTOP), FORD)
    warnings = page.locator("#warnings")
    upload(page, "Upload a picture", "map.png", b"not a picture")
    expect(page.get_by_role("alert")).to_contain_text("is not a PNG, JPEG or HEIC")
    upload(page, "Upload a picture", "map.png", png("green", (600, 300)))
    expect(page.locator("#canvas")).to_have_attribute("style", "--shape: 2;")
    upload(page, "Import a spreadsheet", "map.csv", b"name;kind;links;x;y\nKarsk;city;Ford;10;10\nFord;wood;Nod;30;50")
    expect(page.locator("#sheet-report")).to_contain_text('row 3 (Ford), links: there is no node named "Nod"')
    page.mouse.click(*spot(page, 80, 20))
    page.keyboard.type("<b>Wick")
    expect(warnings).to_contain_text("cut in two: nothing links <b>Wick to the rest")
    expect(warnings).to_contain_text("Too few starts: 1")
    page.get_by_label("Kind").select_option("city")
    drag(page, middle(page.locator("#handle")), middle(node(page, "Ford")))
    expect(warnings).to_have_text("3 nodes, all linked, with starts for up to 2 armies.")
    drag(page, spot(page, 30, 50), spot(page, 50, 90))
    drag(page, spot(page, 10, 10), spot(page, 40, 40))
    button(page, "Undo").click()
    page.reload()
    expect(page.locator("#restored")).to_be_visible()
    node(page, "Ford").click()
    assert axe(page) == []
    button(page, "Save the map").click()
    file = saved(organiser, page)
    assert [(one["name"], one["kind"], one.get("links"), [*map(round, one["position"])]) for one in file["nodes"]] == [
        ("Karsk", "city", ["Ford"], [10, 10]),
        ("Ford", "wood", ["<b>Wick"], [50, 90]),
        ("<b>Wick", "city", None, [80, 20]),
    ]
    assert (organiser.home / file["background"]).read_bytes().startswith(b"\xff\xd8")
    assert 'links = ["Ford"]  # links run both ways' in (organiser.home / "ford.toml").read_text()


def test_a_map_is_made_by_keyboard_alone(organiser, open_page):
    page = editing(organiser, open_page(DESKTOP), FORD[: FORD.index("[[nodes]]")])
    press, write = page.keyboard.press, page.keyboard.type
    tab_to(page, button(page, "Add a node"))
    press("Enter")
    for name in ("Ash", "Birch"):
        write(name)
        for key in ("Tab", "c", "Shift+Tab", "Enter", "n"):
            press(key)
    press("Enter")
    press("Delete")
    expect(node(page, "Birch")).to_be_focused()
    for key in ("l", "Shift+Tab", "l", "Shift+ArrowLeft", "ArrowUp", "Delete", "Control+z"):
        press(key)
    tab_to(page, button(page, "Save the map"))
    press("Enter")
    ash, birch = saved(organiser, page)["nodes"]
    assert ash == {"name": "Ash", "kind": "city", "links": ["Birch"], "position": [45, 49]}
    assert (birch["name"], birch["kind"]) == ("Birch", "city")


def test_hexes_are_painted_by_touch_and_by_keyboard(organiser, open_page):
    page = editing(organiser, open_page(PHONE), (CAMPAIGNS / "twins.toml").read_text())
    warnings = page.locator("#warnings")

    def hex_at(column, row):
        return spot(page, (1 + 1.5 * column) / 11 * 100, (row + 0.5 + column % 2 / 2) / 4.5 * 100)

    button(page, "Add a planet").tap()
    page.keyboard.type("Wall\n")
    swipe(page, hex_at(2, 0), hex_at(2, 3))
    expect(warnings).to_contain_text("The board is cut in two")
    button(page, "Undo").tap()
    page.touchscreen.tap(*hex_at(0, 3))
    page.get_by_label("Start", exact=True).tap()
    page.touchscreen.tap(*hex_at(1, 1))
    page.touchscreen.tap(*hex_at(0, 0))
    expect(warnings).to_contain_text("must be in space and touch a planet, unlike A1")
    expect(warnings).to_contain_text("Too few starts: 1")
    assert (axe(page), scrolls_sideways(page)) == ([], False)
    tab_to(page, page.locator("#canvas"))
    for key in ("Space", "ArrowDown", "ArrowDown", "Enter"):
        page.keyboard.press(key)
    button(page, "Save the map").tap()
    assert saved(organiser, page)["board"] == {
        "rows": ". . . . . . .\n. . a a . . b\n. . a a . . b\nc . . . . . .\n",
        "planets": {"a": "Aster", "b": "Brill", "c": "Wall"},
        "starts": ["E2", "A3"],
    }


def test_c42_a_referee_changes_a_running_map_by_touch_after_a_preview(tmp_path, open_page):
    with running_site(tmp_path) as site:
        club = site.club.create(text=(CAMPAIGNS / "ford.toml").read_text())
        club.enlist("ann", "Rust Host", "Spear")
        club.enlist("bo", "Pale Court")
        club.does("ref", "start\nset battle_days to 9")
        page = site.signed_in(open_page(PHONE), "ref")
        page.goto(f"{site.url}/referee/ford")
        page.get_by_role("link", name="Map editor").tap()
        node(page, "Karsk").tap()
        page.get_by_label("Name").fill("Karst")
        button(page, "Save the map").tap()
        expect(page.get_by_role("alert")).to_contain_text('Spear stands at "Karsk", and would be stranded')
        button(page, "Undo").tap()
        upload(page, "Upload a picture", "map.png", png("blue", (300, 300)))
        expect(page.locator("#backdrop")).to_be_visible()
        page.touchscreen.tap(*spot(page, 50, 97))
        swipe(page, spot(page, 50, 97), spot(page, 97, 97))
        page.get_by_label("Link", exact=True).check()
        swipe(page, spot(page, 97, 97), middle(node(page, "Ford")))
        assert (axe(page), scrolls_sideways(page)) == ([], False)
        button(page, "Save the map").tap()
        page.wait_for_url(lambda url: "answer=" in url)
        expect(page.locator(".notice").first).to_contain_text("Node 7")
        assert "Node 7" not in club.state["control"]
        page.get_by_role("button", name="Yes").tap()
        expect(page.get_by_role("button", name="Yes")).to_have_count(0)
        setup = club.campaign.setup
        assert [*map(round, setup.nodes[-1].position)] == [97, 97]
        assert ("Node 7" in setup.nodes[2].links, setup.settings.battle_days, colour_behind(club)) == (True, 9, "blue")
