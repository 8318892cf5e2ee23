"""What is Discord's own, beyond the contract."""

import logging

import pytest
from msgspec.structs import replace

from gateway.channels.forum.backends import connection
from gateway.channels.forum.backends.discord import DiscordWebhook
from gateway.channels.forum.backends.factory import open_backend
from gateway.channels.forum.outcomes import Refused, TryLater, Unknown
from gateway.channels.forum.protocol import Draft, Member
from gateway.settings.forums import Discord
from tests.support.forums.discord import CHANNEL, OUR_ROLE, DiscordStandIn
from tests.support.forums.stand_in import PASSWORD
from tests.support.forums.visitor import Visitor, failure_of

MESSAGES = f"/api/v10/channels/{CHANNEL}/messages"


@pytest.fixture
def discord():
    with DiscordStandIn() as forum:
        yield forum


@pytest.fixture
def bot(discord):
    yield (visitor := Visitor(discord))
    visitor.backend.close()


@pytest.fixture
def webhook(discord):
    yield (
        hook := DiscordWebhook(Discord(campaign="ford", webhook_url=f"{discord.url}{discord.webhook_path}?thread_id=7"))
    )
    hook.close()


def test_pages_that_come_newest_first_are_read_oldest_first(bot, discord):
    ids = [discord.post_as(bot.ann, f"Message {number}") for number in range(260)]
    assert [post.id for post in bot.thread()] == ids


@pytest.mark.parametrize(("lack", "obstacle"), [("no_content", "no_content"), ("no_history", "no_thread")])
def test_a_channel_that_only_looks_empty_stops_the_reading_and_loses_nothing(bot, discord, lack, obstacle):
    discord.obstacles.add(lack)
    discord.post_as(bot.ann, "report win")
    assert failure_of(bot.thread).obstacle == obstacle
    assert [blocked.obstacle for blocked in bot.backend.check()] == [obstacle]
    discord.obstacles.clear()
    assert [post.source for post in bot.thread()] == ["report win"]


def test_a_deleted_last_message_is_not_taken_for_a_missing_permission(bot, discord):
    discord.delete(discord.post_as(bot.ann, "oops"))
    assert bot.thread() == []
    discord.requests.clear()
    assert bot.thread() == [] and len(discord.requests) == 2


def test_mentions_become_names_and_say_whether_we_are_meant(bot, discord):
    bob, other_bot = discord.add_member("Big Bob"), discord.add_member("Dice")
    discord.bots.add(other_bot)
    ours = bot.backend.post(bot.draft())
    discord.post_as(bot.ann, f"<@{discord.us}> invite <@!{bob}> <:skull:44>")
    discord.post_as(bot.ann, f"<@&{OUR_ROLE}> yes")
    discord.replies[discord.post_as(bot.ann, "no")] = ours
    discord.post_as(bot.ann, f"<@{bob}> <@&3> yes")
    discord.post_as(other_bot, "resign")
    _, *posts, by_bot = bot.thread()
    assert [(post.source, post.is_for_us) for post in posts] == [
        ("@Fieldpost invite @Big Bob :skull:", True),
        ("@Fieldpost yes", True),
        ("no", True),
        ("@Big Bob <@&3> yes", False),
    ]
    assert list(posts[0].mentions) == [Member(bob, "Big Bob")] and by_bot.author is None


def test_a_post_pings_no_one_and_its_nonce_stops_a_double(bot, discord):
    draft = bot.draft("@everyone to arms")
    id = bot.backend.post(draft)
    assert bot.backend.post(draft) == id and discord.payloads[id]["allowed_mentions"] == {"parse": []}


def test_a_full_length_post_with_a_long_reference_is_found_behind_much_talk(bot, discord):
    draft = Draft("fieldpost-0123456789abcdef-12-1", "", "x" * 2000)
    id = bot.backend.post(draft)
    for _ in range(120):
        discord.post_as(bot.ann, "chat")
    assert bot.backend.find(draft.reference) == id


def test_a_bucket_is_waited_for_through_a_restart_and_a_long_429_is_left_to_the_caller(bot, discord):
    for _ in range(12):
        bot.backend.post(bot.draft())
        bot.restart()
    assert discord.refusals == 0
    discord.mishaps[MESSAGES] = 429, {"retry_after": 90, "global": True}, {}
    assert failure_of(bot.backend.post, bot.draft()) == TryLater(90, "Discord answered 429.")
    discord.requests.clear()
    assert isinstance(failure_of(bot.thread), TryLater) and discord.requests == []


def test_direct_channels_are_opened_a_few_at_a_time_and_once(bot, discord):
    members = [discord.add_member(f"Player {number}") for number in range(11)]
    for member in members:
        discord.message_from(member, "status")
    place, known, counts = bot.places["inbox"], {}, []
    for _ in range(4):
        reading = bot.backend.read_inbox(place, known, [*members, "999"])
        place, known = reading.place, known | {post.id: post.version for post in reading.posts}
        counts.append(len(reading.posts))
        bot.restart()
    assert counts == [5, 5, 1, 0] and len(discord.opened) == 12


def test_a_direct_message_from_before_we_were_switched_on_is_not_read(bot, discord):
    discord.message_from(bot.ann, "resign")
    discord.clock.sleep(1)
    bot.places["inbox"] = bot.backend.end_of_inbox()
    assert bot.inbox() == []


@pytest.mark.parametrize("obstacle", ["locked", "no_attachments", "no_thread", "password"])
def test_a_refused_post_names_its_obstacle(bot, discord, obstacle):
    discord.obstacles.add(obstacle)
    assert failure_of(bot.backend.post, bot.draft(pictures={"map.png": b"PNG"})).obstacle == obstacle


def test_a_webhook_carries_pictures_to_its_thread_and_logs_no_secret(webhook, discord, caplog):
    caplog.set_level(logging.INFO)
    id = webhook.post(Draft("fp-1", "", "Week 3 🎲", {"map.png": b"PNG"}))
    assert (discord.post(id).text, discord.post(id).pictures) == ("Week 3 🎲", {"map.png": b"PNG"})
    assert "thread_id=7" in discord.requests[-1] and PASSWORD not in caplog.text and webhook.check() == []


@pytest.mark.parametrize("mishap", [None, (502, "Bad gateway", {}), (200, "<html>", {})])
def test_a_webhooks_post_that_may_have_arrived_stays_unknown(webhook, discord, mishap):
    discord.mishaps[discord.webhook_path] = mishap
    assert isinstance(failure_of(webhook.post, Draft("fp-1", "", "Hi")), Unknown)
    assert isinstance(failure_of(webhook.find, "fp-1"), Unknown)


def test_a_server_that_says_nothing_is_given_up_on(webhook, discord, monkeypatch):
    monkeypatch.setattr(connection, "TIMEOUT_SECONDS", 0.2)
    discord.mishaps[discord.webhook_path] = None
    with discord.lock:
        assert isinstance(failure_of(webhook.post, Draft("fp-1", "", "Hi")), Unknown)


def test_a_deleted_webhook_or_a_malformed_token_is_refused_without_showing_the_secret(discord):
    hook = DiscordWebhook(Discord(campaign="ford", webhook_url=f"{discord.url}/api/webhooks/2/{PASSWORD}"))
    bot = open_backend(replace(discord.forum_settings(), bot_token=f"{PASSWORD}\nx"), {}, discord.pace)
    for writer in (hook, bot):
        outcome = failure_of(writer.post, Draft("fp-1", "", "Hi"))
        assert isinstance(outcome, Refused) and PASSWORD not in outcome.why
    assert [blocked.obstacle for blocked in hook.check()] == ["no_thread"]
    hook.close()
    bot.close()
