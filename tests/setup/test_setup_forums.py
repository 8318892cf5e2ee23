"""The forum's pages, against stand-in forums on loopback."""

import json

import pytest

from gateway.setup.forum_links import link_to, member_id, read_link
from tests.support.forums.discord import DiscordStandIn
from tests.support.forums.discourse import DiscourseStandIn
from tests.support.forums.phpbb import PhpBBStandIn
from tests.support.forums.smf import SmfStandIn
from tests.support.processes import fieldpost


def typed_for(forum, **changes):
    keys = forum.settings() | {"link": link_to(forum.settings() | {"kind": forum.kind})} | changes
    return {key: str(value) for key, value in keys.items()}


@pytest.mark.parametrize("stand_in", [SmfStandIn, PhpBBStandIn, DiscourseStandIn, DiscordStandIn])
def test_a_forum_is_set_up_from_its_link_in_a_home_with_no_mailbox(organiser, stand_in):
    with stand_in() as forum:
        sam = forum.add_member("Sam")
        form = organiser.rehearse("cup").open(f"/campaigns/ford/forum/{forum.kind}").page
        for _ in range(2):
            organiser.page = form
            organiser.press("Save and check", typed_for(forum, referee=sam)).wait()
        assert "All is well" in organiser.text and forum.requests
    assert organiser.file()["forums"] == [{"kind": forum.kind, "campaign": "ford", "orders": True} | forum.settings()]
    assert "address" not in organiser.file()
    assert organiser.file("ford.toml")["referees"] == [f"{forum.kind}:{sam}"]


def test_a_forum_can_be_mended_follows_the_campaigns_short_name_and_can_be_removed(organiser):
    with SmfStandIn() as forum:
        organiser.rehearse("cup").follow("Forum").follow("SMF").press("Save and check", {"link": forum.url})
        assert set(organiser.errors) == {"link", "username", "password", "referee"}
        organiser.press("Save and check", typed_for(forum, password="hunter2", referee=forum.add_member("Sam")))
        assert "Correct it on the forum page" in organiser.wait().text
        tries = len(forum.logins)
        assert "--retry-login" not in organiser.press("Check again").wait().text and len(forum.logins) == tries + 1
        organiser.follow("Change the forum").follow("Change")
        assert "hunter2" not in organiser.response.text
        organiser.press("Save and check", {"password": forum.settings()["password"]}).wait()
        assert not organiser.open("/campaigns/ford").press("Save", {"slug": "war"}).errors
        assert organiser.file()["forums"][0]["campaign"] == "war"
        assert "Done" in organiser.follow("Invite").press("Create the campaign").wait().text
        assert json.loads(fieldpost(organiser.home, "show", "war", "--json").out)["status"] == "muster"
        organiser.follow("Forum").press("Remove")
    assert "forums" not in organiser.file() and organiser.open("/").response.status_code == 200


@pytest.mark.parametrize(
    ("kind", "link", "keys"),
    [
        ("smf", "https://f.example/smf/index.php?PHPSESSID=ab1&topic=12.msg40#new", ["https://f.example/smf", 12]),
        ("smf", "f.example/index.php/topic,12.15.html", ["https://f.example", 12]),
        ("smf", "https://f.example/index.php?board=3.0", None),
        ("phpbb", "http://f.example/bb/viewtopic.php?f=2&t=12&start=10", ["http://f.example/bb", 12]),
        ("phpbb", "https://f.example/viewtopic.php?p=40#p40", None),
        ("discourse", "https://f.example/t/2027-league/12/5?u=sam", ["https://f.example", 12]),
        ("discourse", "https://f.example/t/12/5", ["https://f.example", 12]),
        ("discord", "https://discord.com/channels/111/222/333", ["222"]),
    ],
)
def test_a_link_is_read_as_a_browser_shows_it(kind, link, keys):
    found = read_link(kind, link)
    assert (found and list(found.values())) == keys


@pytest.mark.parametrize("typed", ["7", "smf:7", "https://f.example/index.php?action=profile;u=7;area=summary"])
def test_a_member_is_known_by_their_number_or_profile(typed):
    assert member_id(typed) == "7"
