"""Who can open `fieldpost setup`."""

import re
import threading
from unittest.mock import patch

import httpx

from gateway.setup.application import ROUTES
from tests.support.loopback import wait_until
from tests.support.processes import fieldpost


def test_without_the_token_no_route_shows_or_does_anything(organiser):
    organiser.rehearse()
    files = {path: path.read_bytes() for path in organiser.home.glob("*.toml")}
    organiser.client.cookies.clear()
    csrf = organiser.open("/").values()["csrf"]
    for route in ROUTES:
        path = re.sub(r"{\w+}", "ford", getattr(route, "path", ""))
        for method in {"GET", "POST"} & set(getattr(route, "methods", None) or {"GET", "POST"}):
            answer = organiser.client.request(method, path, data={"csrf": csrf})
            assert (answer.status_code, "Ford" in answer.text) == (403, False), path
    assert files == {path: path.read_bytes() for path in organiser.home.glob("*.toml")}


def test_looking_does_not_use_the_token_up_and_beginning_does(organiser):
    link = organiser.link
    assert httpx.get(link, trust_env=False).status_code == 200
    assert "one address" in organiser.begin().text
    organiser.client.cookies.clear()
    assert "used or mistyped" in organiser.open(link).text
    assert "used or mistyped" in organiser.press("Begin", {"token": link}).text
    assert "one address" in organiser.press("Begin", {"token": organiser.tokens[0]}).text


def test_a_form_needs_its_csrf_token_and_no_address_opens_the_settings_as_a_campaign(organiser):
    organiser.rehearse()
    assert organiser.press("Save", {"csrf": "", "name": "Other"}).response.status_code == 403
    for name in ("fieldpost", "..%2Fford", "absent"):
        assert organiser.open(f"/campaigns/{name}/text").response.status_code == 404


def test_the_command_prints_a_link_on_loopback_and_ends_when_setup_is_closed(tmp_path, organiser):
    printed, results = [], []
    command = threading.Thread(target=lambda: results.append(fieldpost(tmp_path / "new", "setup")), daemon=True)
    with patch("gateway.setup.command.print", lambda words, **_: printed.append(words), create=True):
        command.start()
        wait_until(lambda: printed, seconds=30)
        link = printed[0].split()[-1]
        assert link.startswith("http://127.0.0.1:")
        organiser.client.base_url = link.partition("/begin")[0]
        organiser.open(link).press("Begin").press("Skip the mailbox").open("/").press("Close setup")
        command.join(30)
    assert "Setup has closed" in organiser.page.h1.text and results[0].status == 0
    assert (tmp_path / "new" / "fieldpost.db").exists()
