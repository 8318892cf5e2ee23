import pytest

from gateway.publishing import pictures
from gateway.storage import forum_posts
from tests.support.forums.discord import DiscordStandIn
from tests.support.forums.discourse import TOPIC, DiscourseStandIn
from tests.support.forums.stand_in import OUR_NAME, PASSWORD
from tests.support.publishing import open_war

LONG_STORY = "story The Siege\n" + "Another day, another ladder against the wall.\n" * 60 + "end"


@pytest.fixture
def discord():
    with DiscordStandIn() as forum:
        yield forum


@pytest.fixture
def discourse():
    with DiscourseStandIn() as forum:
        forum.is_staff = True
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
        webhook_url = "{discord.url}{discord.webhook_path}"
        [[forums]]
        kind = "discourse"
        campaign = "ford"
        url = "{discourse.url}"
        api_key = "{PASSWORD}"
        username = "{OUR_NAME}"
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
    return [post.text.partition("\n")[0].rpartition(" ")[2] for post in forum.our_posts]


def test_each_forum_gets_the_digest_once_in_order_with_its_map(club, discord, discourse):
    club.mail()
    later(club, hours=2)
    assert numbers(discord) == ["(1/3)", "(2/3)", "(3/3)"]
    assert [list(post.pictures.values()) for post in discord.our_posts] == [[b"a picture"], [], []]
    assert numbers(discourse) == ["(1/3)", "(2/3)", "(3/3)"]
    assert "(upload://u1.png)" in discourse.our_posts[0].text
    assert [topic.posts for topic in discourse.topics.values() if topic.id != TOPIC] == [discourse.our_posts]


def test_a_429_delays_that_forum_alone_for_as_long_as_it_asks(club, discord, discourse):
    discord.mishaps[discord.webhook_path] = (429, {"retry_after": 90}, {})
    assert club.mail("ann", "week 1") and len(discourse.our_posts) == 3
    later(club, seconds=89)
    assert discord.our_posts == []
    later(club, seconds=1)
    assert numbers(discord) == ["(1/3)", "(2/3)", "(3/3)"]


def test_a_post_that_got_through_unanswered_is_not_posted_again(club, discord, discourse):
    discord.drop_after_taking = discourse.drop_after_taking = True
    club.mail()
    later(club, hours=2)
    assert numbers(discord) == ["(1/3)", "(2/3)", "(3/3)"] and numbers(discourse) == ["(1/3)", "(2/3)", "(3/3)"]
    assert len(club.mail("ref", "may not have reached Discord")) == 1


def test_a_crash_after_posting_posts_nothing_twice(club, discord, discourse, monkeypatch):
    with monkeypatch.context() as crashing:
        crashing.setattr(forum_posts, "mark_posted", lambda *_: exit())
        for _ in (discord, discourse):
            with pytest.raises(SystemExit):
                club.mail()
    assert numbers(discord) == ["(1/3)"] and numbers(discourse) == ["(1/3)"]

    later(club, minutes=11)
    assert numbers(discord) == ["(1/3)", "(2/3)", "(3/3)"] and numbers(discourse) == ["(1/3)", "(2/3)", "(3/3)"]


def test_after_a_404_posting_stops_and_the_referee_is_told_without_the_secret(club, discord):
    discord.mishaps[discord.webhook_path] = (404, {"message": f"Unknown Webhook {PASSWORD}"}, {})
    club.mail()
    later(club, hours=2)
    [told] = club.mail("ref", "not posted to Discord")
    assert discord.our_posts == [] and "404" in told and PASSWORD not in told
