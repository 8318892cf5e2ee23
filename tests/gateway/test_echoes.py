"""Our own words are known when they come back, and a player's are not mistaken for them."""

import textwrap
from datetime import timedelta

import pytest
from sqlalchemy import func, select

from gateway.service.housekeeping import do_chores
from gateway.storage import sent_words, tables
from parser.mail.model import HIDDEN_MARK, SENTINEL
from tests.support.club import compose
from tests.support.publishing import open_war

LONG_ORDER = "dispute we stopped on turn four when the shop closed and agreed to call it a draw"


@pytest.fixture
def war(club):
    return open_war(club)


def stripped(mail):
    return mail.text.replace(SENTINEL, "").replace("«", "").replace("»", "")


def unquoted(club, who, text, mail, **options):
    """Write to the mail's Reply-To address, with no other sign of what is answered."""
    return club.write(who, text, headers={"To": mail.message["Reply-To"].addresses[0].addr_spec}, **options)


def test_an_echo_of_a_challenge_without_sentinel_or_marks_runs_nothing(war):
    challenge, before = war.write("ann", "I lost\nconfirm"), war.campaign
    assert "\nI lost" in stripped(challenge)
    unquoted(war, "ann", f"We have received your message:\n{stripped(challenge)}", challenge)
    unquoted(war, "ann", "See the file", challenge, files={"original.txt": stripped(challenge).encode()})
    assert war.campaign.battles == before.battles


def test_an_order_above_or_below_an_echo_runs_though_the_echo_has_the_same_line(war):
    challenge = war.write("ann", "I won")
    unquoted(war, "ann", f"{stripped(challenge)}\nI won", challenge)
    assert war.state["battles"][0]["status"] == "reported"
    report = war.mail("bo")[-1]
    unquoted(war, "bo", f"approve\n\n{stripped(report)}", report)
    assert war.events("battle_settled")


@pytest.mark.parametrize("width", [50, 200])
def test_a_long_example_that_is_copied_among_chat_still_counts(war, width):
    war.does("ann", "I won")
    assert LONG_ORDER in war.write("bo", LONG_ORDER)
    war.reply("bo", f"Here it is again, as you asked me.\n\n{textwrap.fill(LONG_ORDER, width)}")
    assert war.campaign.battles[1].dispute.reason.startswith("we stopped on turn four")


def test_several_lines_that_are_copied_among_chat_still_count(war):
    lines = "story The Ford\nWe came down to the river at dawn, and found it held.\nend\nI won"
    assert "«We came down" in war.write("ann", lines)
    war.reply("ann", f"Here it is again, as you asked me.\n{lines}")
    assert war.state["battles"][0]["status"] == "reported"


def test_our_prose_may_be_pasted_into_a_block(war):
    passage = max(stripped(war.mail("ann", "Battle 1")[0]).splitlines()[:-1], key=len)
    war.reply("ann", f"Could you pass this on for me please.\nsay to Pale Court\n{passage}\nend")
    assert passage in stripped(war.mail("bo")[-1])


def test_one_sentence_of_ours_is_left_and_its_sender_is_told(war):
    sentence = " ".join(max(stripped(war.mail("ann", "Battle 1")[0]).splitlines(), key=len).split()[:5])
    assert "copied" in war.reply("ann", sentence)


def test_exact_orders_and_greetings_cost_no_look_up(war, monkeypatch):
    asked = []
    monkeypatch.setattr(sent_words, "that_may_come_back", lambda *args: asked.append(args) or [])
    war.reply("ann", "Hi Dave,\n\nreport battle 1 win\nstory The Ford\nIt was a long day.\nend\n\nThanks,\nAnn")
    assert war.state["battles"][0]["status"] == "reported" and not asked
    war.reply("ann", "It was a long day at the ford.")
    assert asked


def test_the_hidden_marks_of_older_mail_still_hold_and_are_not_sent_back(war):
    answer = war.reply("ann", f"report{HIDDEN_MARK} win")
    assert war.state["battles"][0]["status"] == "open"
    assert "copied" in answer and HIDDEN_MARK not in answer.exact_text


def test_a_mail_of_very_many_words_is_matched_only_so_far(war):
    text = "I won\n" + "\n".join(f"I sang la {number} la" for number in range(12_000))
    war.deliver(compose("ann", text, answering=war.mail("ann")[-1]))
    assert war.state["battles"][0]["status"] == "reported"


def test_fingerprints_are_pruned_with_the_mail(war):
    def kept():
        with war.app.database.reading() as connection:
            return connection.scalar(select(func.count()).select_from(tables.sent_words))

    do_chores(war.app)
    assert kept() == len(war.mail()) > 0
    war.now += timedelta(days=war.app.settings.retention.mail_days + 8)
    do_chores(war.app)
    assert kept() == 0
