"""A home that has a forum and no mail (C62)."""

import json
import re
import threading

import pytest

from gateway.publishing import pictures
from gateway.service.server import Service
from gateway.service.startup import open_app
from gateway.settings.loader import load_settings
from parser.toml_files import FileMistake
from tests.support.forums.discourse import DiscourseStandIn
from tests.support.processes import fieldpost


@pytest.fixture
def forum():
    with DiscourseStandIn() as forum:
        forum.is_staff = True
        yield forum


@pytest.fixture
def home(tmp_path, forum):
    """What `init` wrote, with its empty keys filled in."""
    assert fieldpost(tmp_path, "init", "--forum", "discourse").status == 0
    assert "forums" in fieldpost(tmp_path, "tick").err
    file = tmp_path / "fieldpost.toml"
    text = file.read_text()
    for key, value in (forum.settings() | {"campaign": "cup"}).items():
        text = re.sub(rf'(?m)^{key} = (""|0)', f"{key} = {value!r}", text)
    file.write_text(text)
    return tmp_path


def test_c62_a_referee_with_no_address_goes_from_nothing_to_a_running_campaign(home, forum, monkeypatch):
    monkeypatch.setattr(pictures, "draw", lambda *_: b"a picture")
    referee, ann, bob = (f"discourse:{forum.add_member(name)}" for name in ("Dave", "Ann", "Bob"))
    shown = ""
    for words in (
        ["campaign", "new", home / "cup.toml", "--rules", "tournament", "--referee", referee],
        ["campaign", "create", home / "cup.toml"],
        ["order", "--as", ann, "join cup as Red"],
        ["order", "--as", bob.upper(), "join cup as Blue"],
        ["order", "--as", referee, "start\nplayers\nstatus"],
        ["options", "--as", ann],
        ["tick"],
        ["doctor"],
        ["health"],
    ):
        result = fieldpost(home, *words)
        assert result.status == 0, result
        shown += result.out
    assert "there is no mail" in shown and "outbox" not in shown and not (home / "outbox").exists()
    offered = map(json.loads, fieldpost(home, "options", "--as", referee, "--json").out.splitlines())
    (example,) = (option["example"] for option in offered if option["title"] == "add referee")
    assert fieldpost(home, "order", "--as", referee, example).status == 0
    for order in ("invite cy@players.example", "add address dave@club.example", "use mail", "link"):
        assert "There is no mail here" in fieldpost(home, "order", "--as", referee, order).out
    assert "no mailbox" in fieldpost(home, "deliver", stdin=b"From: ann@players.example\n\nstatus").err


def test_serve_opens_no_listener(home):
    app = open_app(home)
    service = Service(app)
    thread = threading.Thread(target=service.run)
    thread.start()
    is_up = service.listening.wait(30)
    service.stop()
    thread.join()
    app.close()
    assert is_up and service.port is None


@pytest.mark.parametrize(("orders", "more"), [(False, ""), (True, '[outbound]\nhost = "smtp.example"')])
def test_an_address_is_still_needed_to_send_mail_or_with_no_other_way_in(tmp_path, forum, orders, more):
    (tmp_path / "fieldpost.toml").write_text(forum.settings_toml("cup", orders=orders) + more)
    with pytest.raises(FileMistake, match="address"):
        load_settings(tmp_path)


def test_init_needs_an_address_or_a_forum(tmp_path):
    assert fieldpost(tmp_path, "init").status == 2
    assert "smf, phpbb" in fieldpost(tmp_path, "init", "--forum", "mybb").err
