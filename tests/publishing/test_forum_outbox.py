import pytest

from gateway.publishing import pictures
from gateway.storage import forum_posts
from tests.support.forum_servers import HANG_UP, SECRET, Discord, Discourse
from tests.support.publishing import open_war

LONG_STORY = "story The Siege\n" + "Another day, another ladder against the wall.\n" * 60 + "end"


@pytest.fixture
def discord():
    with Discord() as forum:
        yield forum


@pytest.fixture
def discourse():
    with Discourse() as forum:
        yield forum


@pytest.fixture
def club(make_club, discord, discourse, monkeypatch):
    """Its first digest is due, is too long for one post, and goes to both forums."""
    monkeypatch.setattr(pictures, "draw", lambda *_: b"a picture")
    settings = f"""
        post_limits = {{markdown = 3500}}
        [[forums]]
        kind = "discord"
        campaign = "ford"
        webhook_url = "{discord.url}{discord.path}"
        [[forums]]
        kind = "discourse"
        campaign = "ford"
        url = "{discourse.url}"
        api_key = "{SECRET}"
        username = "gateway"
        category = 4
    """
    club = open_war(make_club(settings, drawing=True))
    club.does("ann", LONG_STORY)
    club.wait(days=7)
    return club


def later(club, **duration):
    club.wait(**duration)
    club.mail()


def numbers(forum):
    return [(post.get("content") or post["raw"]).partition("\n")[0].rpartition(" ")[2] for post in forum.posts]


def test_each_forum_gets_the_digest_once_in_order_with_its_map(club, discord, discourse):
    club.mail()
    later(club, hours=2)
    assert numbers(discord) == ["(1/3)", "(2/3)", "(3/3)"]
    assert [post["files"] for post in discord.posts] == [{"files[0]": b"a picture"}, {}, {}]
    assert numbers(discourse) == ["(1/2)", "(2/2)"]
    assert "(upload://u1.png)" in discourse.posts[0]["raw"]
    assert discourse.posts[1]["topic_id"] == discourse.posts[0]["topic_id"]


def test_a_429_delays_that_forum_alone_for_as_long_as_it_asks(club, discord, discourse):
    discord.mishaps[discord.path] = (429, {"retry_after": 90}, {})
    assert club.mail("ann", "week 1") and len(discourse.posts) == 2
    later(club, seconds=89)
    assert discord.posts == []
    later(club, seconds=1)
    assert numbers(discord) == ["(1/3)", "(2/3)", "(3/3)"]


def test_a_post_that_got_through_unanswered_is_not_posted_again(club, discord, discourse):
    discord.mishaps[discord.path] = discourse.mishaps["/posts.json"] = HANG_UP
    club.mail()
    later(club, hours=2)
    assert numbers(discord) == ["(1/3)", "(2/3)", "(3/3)"] and numbers(discourse) == ["(1/2)", "(2/2)"]
    assert len(club.mail("ref", "may not have reached Discord")) == 1


def test_a_crash_after_posting_posts_nothing_twice(club, discord, discourse, monkeypatch):
    with monkeypatch.context() as crashing:
        crashing.setattr(forum_posts, "mark_posted", lambda *_: 1 / 0)
        for _ in (discord, discourse):
            with pytest.raises(ZeroDivisionError):
                club.mail()
    assert numbers(discord) == ["(1/3)"] and numbers(discourse) == ["(1/2)"]

    later(club, minutes=11)
    assert numbers(discord) == ["(1/3)", "(2/3)", "(3/3)"] and numbers(discourse) == ["(1/2)", "(2/2)"]


def test_after_a_404_posting_stops_and_the_referee_is_told_without_the_secret(club, discord):
    discord.mishaps[discord.path] = (404, {"message": f"Unknown Webhook {SECRET}"}, {})
    club.mail()
    later(club, hours=2)
    [told] = club.mail("ref", "not posted to Discord")
    assert discord.posts == [] and "404" in told and SECRET not in told
