"""Nothing private goes in a thread (C58), over whole campaigns that are played from `options` by every way in."""

import random
import re
from functools import cache

import pytest

from engine import steps
from engine.core.transition import Actor
from gateway.channels.mail.keys import without_keys
from gateway.storage import forum_messages
from tests.support.club import address_of

NOTE = "zanzibar"
NOT_TRIED = ("resign", "retire army", "end campaign", "pause", "pause until", "away until", "replace", "remove referee")
ALWAYS_TRIED = (
    "status",
    "pending",
    "players",
    "battles",
    "undo",
    "link",
    "approve",
    "report win",
    "report draw",
    f"dispute he moved {NOTE} twice",
    "add address spare@elsewhere.example",
    "invite newcomer@elsewhere.example",
    "@Fieldpost mail me at spare@elsewhere.example?",
    "@Fieldpost yes",
)


def test_c58_a_sealed_order_in_the_open_is_taken_with_a_warning_and_repeated_in_private(make_forum_club):
    war = make_forum_club(campaign="twins")
    fleet, _ = war.open_hex_war()
    answer = war.says("cy", f"land 2750 from {fleet} on C2\nready")
    assert "are taken" in answer and "Warning" in answer and "Rust Host is ready" in answer
    assert "2,750" in war.inbox("cy")[-1] and not re.search("2,?750|C2", answer)
    assert [sealed.army for sealed in war.club.campaign.sealed] == ["Rust Host"]


def test_c58_a_disputes_note_stays_out_of_an_answer_that_shows_the_report(war):
    war.says("cy", "report win")
    war.posts("cy", "@Fieldpost approve")
    war.club.does("bo", f"dispute {NOTE}")
    war.club.does("bo", "report win")
    war.tick()
    war.says("cy", "report draw")
    assert NOTE in "".join(war.inbox("cy")) and NOTE not in "".join(war.thread)


def test_c58_an_address_in_an_announcement_stays_out_of_the_news(war):
    war.club.does("ref", "announce\nSend your lists to ref@club.example\nend")
    (news,) = war.tick()
    assert "Send your lists" in news and "@club" not in news


@pytest.mark.parametrize(("name", "seed"), [("ford", 1), ("twins", 2)])
def test_c58_no_secret_reaches_the_thread_in_a_whole_campaign(make_forum_club, name, seed):
    war, chance = make_forum_club(campaign=name, settings="limits.mails_per_sender_per_hour = 999"), random.Random(seed)
    club, leaks, sealed_seen = war.club, [], set()
    club.create(name, top=f'referees = ["{war.identity("ref")}"]')
    war.tick()
    war.says("cy", f"join {name} as Rust Host")
    club.enlist("bo", "Pale Court")
    war.says("ref", "start")
    people = {"cy": war.identity("cy"), "ref": war.identity("ref"), "bo": address_of("bo")}

    @cache
    def pools_of(who, _turn):
        campaign = club.campaign
        options = [
            one for one in steps.options(campaign, Actor(people[who]), campaign.clock) if one.title not in NOT_TRIED
        ]
        acts = [one for one in options if not one.order.question and one.order.run]
        sealing = [one for one in acts if one.order.privacy == "sealed"]
        return [ALWAYS_TRIED, *([one.example for one in some] for some in (acts, sealing, sealing) if some)]

    for turn in range(14):
        for who in chance.choices(["cy", "cy", "bo", "ref"], k=4):
            text = "\n".join(chance.choice(chance.choice(pools_of(who, turn))) for _ in range(chance.choice((1, 2))))
            if who == "bo":
                club.send("bo", text)
            else:
                (war.posts if chance.random() < 0.6 else lambda w, t: war.forum.message_from(war.id(w), t))(who, text)
        posted = "\n".join([*war.tick(), war.standing])
        secrets = {one.text for one in (*club.campaign.sealed, *club.campaign.scripted)}
        sealed_seen |= secrets
        leaks += [secret for secret in secrets if secret in posted]
        leaks += re.findall(
            r"will (?:fly|land|attack|split|take|withdraw|stand)[^\n]*|Sealed (?:as|until)[^\n]*", posted
        )
        war.pass_time(days=turn % 3)
    war.says("ref", "end campaign")
    war.says("ref", "@Fieldpost yes")

    thread = "\n".join(post.post.text for post in war.thread)
    assert leaks == [] and len(sealed_seen) > 3 and "Play is over" in thread
    assert NOTE not in thread and not re.search(r"\w@\w+\.example", thread) and without_keys(thread) == thread
    with club.app.database.reading() as connection:
        assert forum_messages.waiting(connection, "smf") == []
