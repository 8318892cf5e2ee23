import logging
import socket

import pytest

from gateway.channels.forum.backends import connection
from gateway.channels.forum.backends.discord import post_to_discord
from gateway.channels.forum.outcomes import Posted, Refused, TryLater, Unknown
from tests.support.forum_servers import HANG_UP, SECRET, STALL, Discord


@pytest.fixture
def discord():
    with Discord() as server:
        yield server


def test_a_post_carries_its_pictures_pings_no_one_and_logs_no_secret(discord, caplog):
    caplog.set_level(logging.INFO)
    assert post_to_discord(f"{discord.url}{discord.path}?thread_id=7", "Week 3 🎲", {"map.png": b"PNG"}) == Posted("1")
    [post] = discord.posts
    assert (post["content"], post["allowed_mentions"]) == ("Week 3 🎲", {"parse": []})
    assert (post["files"], post["query"]["thread_id"]) == ({"files[0]": b"PNG"}, ["7"])
    assert SECRET not in caplog.text


def test_a_rate_limit_says_how_long_to_wait(discord):
    discord.mishaps[discord.path] = (429, {"retry_after": 1.5}, {})
    assert post_to_discord(discord.url + discord.path, "Hi", {}) == TryLater(1.5, "Discord answered 429.")
    assert post_to_discord(discord.url + discord.path, "Hi", {}) == Posted("1")


@pytest.mark.parametrize("mishap", [HANG_UP, STALL, (502, "Bad gateway", {}), (200, "<html>", {})])
def test_a_post_that_may_have_arrived_is_unknown(discord, mishap, monkeypatch):
    monkeypatch.setattr(connection, "TIMEOUT_SECONDS", 0.3)
    discord.mishaps[discord.path] = mishap
    assert isinstance(post_to_discord(discord.url + discord.path, "Hi", {}), Unknown)


def test_a_deleted_webhook_or_a_malformed_address_is_refused_without_showing_the_secret(discord):
    for url in (f"{discord.url}/api/webhooks/2/{SECRET}", f"webhooks/{SECRET}"):
        outcome = post_to_discord(url, "Hi", {})
        assert isinstance(outcome, Refused)
        assert SECRET not in outcome.why


def test_a_server_that_is_down_is_tried_later():
    with socket.socket() as deaf:
        deaf.bind(("127.0.0.1", 0))
        outcome = post_to_discord(f"http://127.0.0.1:{deaf.getsockname()[1]}/{SECRET}", "Hi", {})
    assert outcome == TryLater(None, "Discord could not be reached (ConnectError).")
