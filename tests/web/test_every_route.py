"""Every route that the site has, as each kind of visitor. A new one is tried without being listed here."""

import itertools
import re

import pytest
from starlette.routing import Mount

from gateway.channels.mail.keys import KEY
from gateway.channels.web.site import site_of
from tests.support.club import address_of
from tests.support.hex_table import HexTable
from tests.support.site import Page, running_site

VISITORS = {"stranger": None, "follower": "fay", "rival": "bo", "referee": "ref"}
SEALED = ("4321", "4,321", "Nightjar")
FILLINGS = {
    "slug": ["ridge"],
    "order": ["drop-order", "land", "move", "replace", "remove-referee"],
    "army": ["1"],
    "token": ["0" * 32],
    "post": ["1"],
    "name": ["play.js"],
    "folder": ["web"],
    "path": ["", "ridge/index.html", "ridge/armies.html", "ridge/dice.html", "ridge/record.json", "ridge/feed.xml"],
}


@pytest.fixture(scope="module")
def site(tmp_path_factory):
    """Amber (ann) has sealed orders, which she gave on the site."""
    with running_site(tmp_path_factory.mktemp("site")) as site:
        HexTable(site.club, 3, top='referees = ["ref@club.example", "ref2@club.example"]')
        site.club.does("fay", "follow ridge")
        site.club.does("ref", "invite zed@players.example\nas Bronze: challenge Cobalt")
        site.ann = site.visitor("ann").open("/play").press("Split a fleet", points=4321, name="Nightjar")
        assert all(words in site.ann for words in SEALED)
        yield site


def paths(site, method):
    def of(routes, prefix=""):
        for route in routes:
            if isinstance(route, Mount):
                yield from of(route.routes, prefix + route.path)
            elif method in route.methods:
                yield prefix + route.path

    for path in of(site_of(site.club.app, float).routes):
        pattern, names = re.sub(r":\w+}", "}", path), re.findall(r"{(\w+)", path)
        for values in itertools.product(*(FILLINGS[name] for name in names)):
            yield pattern.format_map(dict(zip(names, values, strict=True)))


def secrets_in(site, html, who):
    addresses = set(re.findall(r"[\w.]+@(?:players|club)\.example", html)) - {address_of(who or "")}
    with site.club.app.database.reading() as connection:
        dice = connection.exec_driver_sql("SELECT secret FROM campaigns").scalar()
    words = re.sub(r"[0-9a-f]{20,}", "", html)
    return [*addresses, *KEY.findall(words), *(one for one in SEALED if one in words), *[dice] * (dice in html)]


def tables(site):
    with site.club.app.database.reading() as connection:
        names = ("journal", "inbox", "outbox", "holds", "sign_ins", "members", "people")
        return [connection.exec_driver_sql(f"SELECT * FROM {name}").all() for name in names]


@pytest.mark.parametrize("kind", VISITORS)
def test_c66_no_page_acts_or_shows_anothers_orders_address_or_key(site, kind):
    who = VISITORS[kind]
    visitor, before = site.visitor(who), tables(site)
    for path in paths(site, "GET"):
        page = visitor.open(f"{path}?answer={site.ann.ticket}")
        assert page.status < 500 and not secrets_in(site, page.html, who), page
        if path.startswith(("/play", "/referee")) and who is None:
            assert page.path == "/sign-in"
        elif path.startswith("/referee"):
            assert (page.status == 403) == (kind != "referee"), page
    assert tables(site) == before
    assert secrets_in(site, site.ann.html, who)  # the search can find them


@pytest.mark.parametrize("kind", VISITORS)
def test_c66_no_form_acts_without_its_token_or_beyond_its_senders_part(site, kind):
    visitor = site.visitor(who := VISITORS[kind])
    token = visitor.open("/play").soup.select_one("[name=csrf]")["value"]
    before, entry = tables(site), site.club.campaign.last_entry
    fields = {"once": "1", "seen": entry, "who": "ann@players.example", "order": "as Amber: pending"}
    for path in paths(site, "POST"):
        assert visitor.client.post(path, data=fields).status_code == 403
        foreign = {"Origin": "https://other.example"}
        assert visitor.client.post(path, data=fields | {"csrf": token}, headers=foreign).status_code == 403
    assert tables(site) == before

    fields |= {"csrf": token, "who": "nobody@players.example"}
    for path in sorted(paths(site, "POST"), key=lambda path: path == "/sign-out"):
        for order in ("as Amber: pending", "as Amber: drop order 1", "status", "players", "history"):
            page = Page(visitor, visitor.client.post(path, data=fields | {"order": order}))
            assert page.status < 500 and not secrets_in(site, page.html, who), page
            assert page.status == 403 or kind == "referee" or not path.startswith("/referee")
            if not path.startswith("/orders"):
                break
    assert [one.army for one in site.club.campaign.sealed] == ["Amber"]


def test_a_campaign_named_like_a_route_keeps_its_board(site):
    site.club.create("cup", top='slug = "play"')
    site.club.slug = "ridge"
    visitor = site.visitor()
    assert "The Cup" in visitor.open("/play/") and "The Ridge" in visitor.open("/ridge")
    assert [visitor.open(path).status for path in ("/nowhere", "/ridge/%00.html", "/fieldpost.toml")] == [404] * 3
