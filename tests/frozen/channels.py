"""A home with a forum and the site, stopped with work in each of their queues."""

import json
import tempfile
from contextlib import closing
from pathlib import Path

import pytest

from gateway.channels.web import submissions
from gateway.identity import Identity
from gateway.service.rounds import read_forums
from gateway.storage import people
from tests.support.club import Club, address_of
from tests.support.forum_club import ForumClub
from tests.support.forums.smf import SmfStandIn
from tests.support.site import LINK

FOLDER = Path(__file__).with_name("channels-homes")
SITE = '[web]\nurl = "https://war.club.example"\n'


def freeze(format, dump):
    """Beside the dump goes what its people hold: a link to sign in with, and the forum's address."""
    FOLDER.mkdir(exist_ok=True)
    with tempfile.TemporaryDirectory() as folder, SmfStandIn() as forum, pytest.MonkeyPatch.context() as monkeypatch:
        war = ForumClub(lambda settings: Club(Path(folder), settings), forum, monkeypatch, settings=SITE)
        with closing(war.club):
            held = {"forum": forum.url, "sign_in": _play(war.open_war())}
        dump(Path(folder), FOLDER / f"home-{format}.sql")
        (FOLDER / f"home-{format}.json").write_text(json.dumps(held, indent=1) + "\n")


def _play(war):
    club = war.club
    assert "Did you mean" in war.says("cy", "@Fieldpost I think I won")
    war.forum.obstacles.add("locked")
    war.says("zed", "standings")  # its answer waits as a post
    war.says("zed", "battles")  # and this one as a message
    link = LINK.search(club.does("bo", "sign in"))[0]
    war.posts("cy", "@Fieldpost yes")
    war.pass_time(minutes=1)
    read_forums(club.app)
    with club.app.database.reading() as connection:
        bo = people.look_up(connection, Identity.parse(address_of("bo")))
    form = submissions.Submission(
        person=bo.person.id, generation=0, campaign=1, seen=club.campaign.last_entry, text="call me Beau"
    )
    submissions.submit(club.app, bo, "once", form)
    return link
