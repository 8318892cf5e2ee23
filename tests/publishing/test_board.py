import threading
from contextlib import closing
from functools import partial
from http.server import SimpleHTTPRequestHandler, ThreadingHTTPServer
from random import Random
from xml.etree import ElementTree

import pytest
from playwright.sync_api import expect

from engine.core.dice import dice_from, hash_of
from gateway.channels.mail.keys import KEY
from gateway.publishing.board import publish_board, refresh_board
from gateway.storage import campaigns
from tests.support.browser import DESKTOP, axe, new_page, scrolls_sideways, tab_to
from tests.support.club import Club
from tests.support.publishing import digest_of, open_war
from tests.support.stories import clash, muster

AWKWARD = "</textarea><script>alert(1)</script> & " + "W" * 40


class StrictHandler(SimpleHTTPRequestHandler):
    def log_message(self, *_):
        pass

    def end_headers(self):
        self.send_header("Content-Security-Policy", "default-src 'self'")
        super().end_headers()


@pytest.fixture(scope="module")
def published(tmp_path_factory):
    """A finished campaign, whose board is in its home."""
    with closing(Club(tmp_path_factory.mktemp("home"), drawing=True)) as club:
        open_war(club, second=AWKWARD).does("bo", "I lost")
        club.wait(days=7)
        club.does("ann", "move Spear to Oris")
        club.does("ref", "end campaign\nfinish")
        club.mail()
        publish_board(club.app, club.home / "board")
        yield club


@pytest.fixture(scope="module")
def address(published):
    with ThreadingHTTPServer(("127.0.0.1", 0), partial(StrictHandler, directory=published.home)) as server:
        threading.Thread(target=server.serve_forever, args=(0.01,), daemon=True).start()
        yield f"http://127.0.0.1:{server.server_port}/board"
        server.shutdown()


WORDS_ON_TWO_LINES = """() => [...document.querySelectorAll(":is(.name, .side):not(.long) > :is(a, b)")].flatMap(
    ({ firstChild: text }) => [...text.data.matchAll(/\\S+/g)].filter((word) => {
        const range = new Range();
        range.setStart(text, word.index);
        range.setEnd(text, word.index + word[0].length);
        return range.getClientRects().length > 1;
    }).map((word) => word[0]))"""


def test_every_link_works_and_every_page_fits_each_screen_under_a_strict_policy(browser, address):
    page = new_page(browser, DESKTOP)
    page.on("dialog", lambda dialog: pytest.fail("A name ran as a script."))
    waiting, seen = {f"{address}/index.html"}, set()
    while waiting:
        seen.add(url := waiting.pop())
        if not url.endswith(".html"):
            assert page.request.get(url).ok, url
            continue
        assert page.goto(url).ok, url
        for width in (1280, 390, 320):
            page.set_viewport_size({"width": width, "height": 800})
            assert not scrolls_sideways(page) and page.evaluate(WORDS_ON_TWO_LINES) == [], (url, width)
        assert page.faults == [], url
        found = page.eval_on_selector_all("[href], [src]", "all => all.map(it => (it.href || it.src).split('#')[0])")
        waiting |= set(found) - seen
    names = {url.rpartition("/")[2].partition("?")[0] for url in seen}
    assert names >= {"rules.html", "dice.html", "digest-2.html", "feed.xml", "record.json", "timelapse.gif", "map.png"}
    assert names >= {"map.html", "battle-1.html"}


@pytest.mark.parametrize("name", ["index", "battle-1", "dice", "digest-1"])
def test_axe_finds_nothing_wrong(browser, address, name):
    page = new_page(browser)
    page.goto(f"{address}/ford/{name}.html")
    assert axe(page) == []


def test_the_map_zooms_and_moves_by_keyboard_from_a_file(browser, published):
    page = new_page(browser, DESKTOP)
    page.goto((published.home / "board/ford/map.html").as_uri())
    picture, view = page.locator(".zoom img"), page.locator(".zoom-view")
    whole = picture.bounding_box()
    tab_to(page, page.get_by_role("button", name="Zoom in"))
    page.keyboard.press("Enter")
    zoomed = picture.bounding_box()
    assert zoomed["width"] > 1.5 * whole["width"] and view.bounding_box()["height"] < whole["height"] + 5
    tab_to(page, view)
    page.keyboard.press("ArrowRight")
    page.wait_for_function(
        "left => document.querySelector('.zoom img').getBoundingClientRect().x < left", arg=zoomed["x"]
    )
    page.get_by_role("button", name="Fit").click()
    assert picture.bounding_box()["width"] == whole["width"] and page.faults == []


def test_the_dice_checker_agrees_with_the_engine(browser, address):
    page, random = new_page(browser), Random(19)
    page.goto(f"{address}/ford/dice.html")
    cases = [
        (
            "".join(random.choices("0123456789abcdefé☃", k=length)),
            {"entry": length**3, "index": length % 7, "sides": sides},
        )
        for length in range(140)
        for sides in (2, 6, 997)
    ]
    rolled = page.evaluate("cases => cases.map(([secret, asked]) => roll(secret, asked))", cases)
    assert rolled == [dice_from(secret)(*asked.values()) for secret, asked in cases]

    secret, verdict = page.get_by_label("Secret").input_value(), page.get_by_role("status")
    page.get_by_label("Sides").fill("20")
    page.keyboard.press("Enter")
    expect(verdict).to_have_text(f"Roll 12.0 on 20 sides is {dice_from(secret)(12, 0, 20)}.")
    for row in page.locator("tr[data-value]").all():  # the club's dice are scripted
        entry, index = map(int, row.locator("td").first.inner_text().split("."))
        value = dice_from(secret)(entry, index, int(row.get_attribute("data-sides")))
        row.evaluate("(row, value) => row.dataset.value = value", value)
    check = page.get_by_role("button", name="Check every roll")
    check.click()
    expect(verdict).to_contain_text("every roll is right")
    page.eval_on_selector("tr[data-value]", "row => row.dataset.value = row.dataset.value % row.dataset.sides + 1")
    check.click()
    expect(verdict).to_contain_text("but 1 of the")
    expect(page.locator(".mark").first).to_contain_text("Should be")
    page.get_by_label("Secret").fill("guess")
    check.click()
    expect(verdict).to_contain_text(f"not this campaign's secret: its SHA-256 is {hash_of('guess')}")


@pytest.mark.parametrize("has_clipboard", [True, False], ids=["https", "plain http"])
def test_the_copy_button_copies_the_exact_post(browser, address, published, has_clipboard):
    page = browser.new_context(permissions=["clipboard-read", "clipboard-write"]).new_page()
    page.goto(f"{address}/ford/digest-1.html")
    if not has_clipboard:
        page.evaluate("navigator.clipboard.writeText = undefined")
    format = "smf" if has_clipboard else "phpbb"
    button = page.locator(f"[data-copy={format}-1]")
    button.click()
    expect(button).to_have_text("Copied")
    post = digest_of(published, format, edition=1)[f"ford-1-{format}.txt"].decode()
    assert page.evaluate("navigator.clipboard.readText()").replace("\u00a0", " ") == post.replace("\u00a0", " ")


def test_the_feed_is_atom_with_the_newest_digest_first(published):
    feed = ElementTree.parse(published.home / "board/ford/feed.xml")
    entries = feed.findall("{http://www.w3.org/2005/Atom}entry")
    assert [entry.find("{*}link").get("href") for entry in entries] == ["digest-2.html", "digest-1.html"]
    assert "<b>Rust Host</b> beat &lt;/textarea&gt;" in entries[1].find("{*}content").text


def test_the_main_page_rates_people_by_their_armies_names(published):
    front = (published.home / "board/index.html").read_text()
    assert front.index("<b>1116</b>") < front.index("<b>1084</b>")
    assert 'src="honours/campaign_winner.png" alt="Campaign Winner"' in front


def test_a_running_board_is_refreshed_only_on_change_and_shows_nothing_private(make_club):
    club = make_club('[board]\nfolder = "site"\nurl = "https://club.example/war/"', drawing=True)
    open_war(club).does("bo", "I lost\non Friday: move Veil to Road to Ruin\nsay to Rust Host\nA secret truce?\nend")
    post = digest_of(club, "smf")
    refresh_board(club.app)

    site = club.home / "site"
    picture = post["ford-1-smf.txt"].decode().partition("[img]https://club.example/war/")[2].partition("[")[0]
    assert (site / picture).read_bytes() == post["ford-1-map.png"]
    with club.app.database.reading() as connection:
        secret = campaigns.named(connection, "ford").secret
    text = "".join(path.read_text() for path in site.rglob("*.*") if path.suffix != ".png")
    assert "Rivet Guard" in text and not KEY.search(text)
    assert not [
        private for private in ("players.example", "ref@", "truce", "to Road to Ruin", secret) if private in text
    ]

    (site / "ford/armies.html").unlink()
    refresh_board(club.app)
    assert not (site / "ford/armies.html").exists()
    club.does("ann", "move Spear to Road to Ruin")
    refresh_board(club.app)
    assert "at Road to Ruin" in (site / "ford/armies.html").read_text()
    assert (site / picture).read_bytes() == post["ford-1-map.png"] != (site / "ford/map.png").read_bytes()


def test_the_board_and_the_public_state_give_each_units_models(club):
    muster(club, 1, roster="HQ: Gear Baron, 400\nTroops: 20 Scrappers, 300\nTroops: Rivet Guard, 300")
    publish_board(club.app, club.home / "board")
    assert [unit["models"] for unit in club.state["forces"][0]["units"]] == [None, 20, None]
    assert ">20 Scrappers <" in pages_of(club) and ">Gear Baron <" in pages_of(club)


def test_the_board_and_its_digests_leave_out_what_was_undone(make_club):
    clash(club := make_club(drawing=True))
    club.does("bo", "story The Long Night\nIt was long.\nend")
    club.does("ann", "story The Great Rout\nWe ran.\nend\nI lost")
    club.does("ann", "undo")
    club.wait(days=7)
    club.mail()
    publish_board(club.app, club.home / "board")
    assert "The Long Night" in pages_of(club)
    assert "The Great Rout" not in pages_of(club) and "Pale Court beat" not in pages_of(club)


def pages_of(club):
    return "\n".join(page.read_text() for page in (club.home / "board").rglob("*.html"))
