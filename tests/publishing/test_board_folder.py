"""`publish` writes only what is missing, altered or out of date."""

import shutil

import pytest
from msgspec.structs import force_setattr

from gateway.publishing import board_files
from gateway.publishing.board import publish_board
from gateway.publishing.pictures import PictureCache
from tests.support.stories import clash


@pytest.fixture
def publish(club, monkeypatch, blank_pictures):
    """Gives the number of files that it made."""
    monkeypatch.setattr(PictureCache, "timelapse", lambda _, issues: b"frame" * len(issues))
    monkeypatch.setattr(board_files, "_HONOURS", {})  # they would load matplotlib
    made, content = [], board_files.BoardFiles.content
    monkeypatch.setattr(board_files.BoardFiles, "content", lambda *given: made.append(given[1]) or content(*given))

    def publish(folder="site"):
        made.clear()
        club.mail()
        publish_board(club.app, club.home / folder)
        return len(made)

    return publish


def files_in(folder):
    return {path.relative_to(folder): path.read_bytes() for path in folder.rglob("[!.]*.*")}


def test_a_board_that_is_kept_up_equals_one_that_is_written_afresh(club, publish):
    def override(name, text):
        (club.home / "templates").mkdir(exist_ok=True)
        (club.home / "templates" / name).write_text(text)

    site = club.home / "site"
    clash(club)
    sound = club.campaign.last_entry
    changes = {
        "a week": lambda: (club.does("bo", "I lost"), club.wait(days=7)),
        "another, which the last digest must link to": lambda: club.wait(days=7),
        "a rename": lambda: club.does("ann", "rename army to Rust Legion"),
        "a deleted page": (site / "cross/digest-1.html").unlink,
        "an altered page": lambda: (site / "cross/battle-1.html").write_text("Scribble"),
        "deleted pictures": lambda: shutil.rmtree(site / "pictures"),
        "a template": lambda: override("base.html", "Ours {% block content %}{% endblock %}"),
        "a rollback": lambda: club.does("ref", f"rollback to {sound}\nyes"),
        "a damaged stamp": lambda: (site / ".stamp.json").write_text("{"),
    }
    publish()
    for number, (what, change) in enumerate(changes.items()):
        change()
        assert publish() > 0 and publish() == 0, what
        publish(f"fresh-{number}")
        assert files_in(club.home / f"fresh-{number}").items() <= files_in(site).items(), what


def test_an_order_leaves_past_digests_and_battles_alone_and_new_settings_do_not(club, publish):
    clash(club)
    club.does("bo", "I lost")
    club.wait(days=7)
    publish()
    club.does("ann", "move Spear to Karsk")
    after_one_week = publish()
    club.wait(days=21)
    publish()
    club.does("ann", "move Spear to Cross")
    assert publish() == after_one_week
    force_setattr(club.app.settings, "name", "The Tuesday Club")
    publish()
    assert "The Tuesday Club" in (club.home / "site/cross/digest-1.html").read_text()
