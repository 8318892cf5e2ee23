"""The limits on one mail, the rate for one sender, and the caps that end a loop."""

from email.mime.multipart import MIMEMultipart
from email.mime.text import MIMEText

import pytest

from tests.support.club import compose
from tests.support.publishing import open_war


def rounds_until_silence(club, respond, most=40):
    """A responder answers each mail that it gets. How many of our answers did that take?"""
    last = club.mail("ann")[-1]
    for count in range(most):
        answers = [mail for mail in club.deliver(respond(count, last)) if mail.to.startswith("ann")]
        if not answers:
            return count
        last = answers[-1]
    pytest.fail("The loop does not end")


@pytest.mark.parametrize(
    "text",
    [
        "Thank you for your mail. Your ticket is {}.",
        "Thank you. Your ticket is {}.\nHelp",
        "I am away until Friday",
        "Your ticket is {}.\nMap",
        "Your ticket is {}.\nResign",
        "Ticket AB{}C is open.\nShould I cancel?",
        "status",
    ],
)
def test_a_loop_ends_with_a_responder_that_quotes_our_key(club, text):
    open_war(club)
    assert rounds_until_silence(club, lambda n, last: compose("ann", text.format(n), answering=last)) <= 16
    assert "Done: «I won»" in club.reply("ann", "I won")


def test_a_loop_ends_with_a_responder_that_changes_its_address(club):
    open_war(club)
    assert rounds_until_silence(club, lambda n, last: compose(f"ann{n}", "help", answering=last)) == 5


def test_a_flood_from_new_addresses_in_new_threads_ends_and_starves_no_player(make_club):
    club = open_war(make_club("[limits]\nunproven_replies_per_hour = 6"))
    assert rounds_until_silence(club, lambda n, _: compose(f"ann{n}", "help")) == 6
    assert "are held" in club.write("bo", "I won")
    club.wait(hours=1)
    assert club.write("cy", "help")


def test_forgeries_cannot_silence_a_player(make_club):
    club = open_war(make_club("[limits]\nmails_per_sender_per_hour = 3\nunproven_replies_per_hour = 10"))
    pairing = club.mail("ann")[-1]
    thread = {"References": pairing.message["References"]}
    answers = [club.write("ann", "I lost", headers=thread if n % 2 else None) for n in range(24)]
    assert 0 < len(list(filter(None, answers))) <= 10
    assert "it is a question" in club.write("ann", "I won?", answering=pairing)
    assert "Done: «I won»" in club.write("ann", "I won", answering=pairing)


def test_a_player_who_keeps_hedging_is_answered_every_time(club):
    pairing = open_war(club).mail("ann", "Battle 1")[0]
    for order in "I won", "I lost", "we drew", "random":
        for line in f"{order}?", f"{order}, I think", f"maybe {order}":
            answer = club.write("ann", line, answering=pairing)
            assert f"«{line}»" in answer or "Did you mean this?" in answer


def test_only_the_very_same_reply_is_taken_for_a_responders_and_its_sender_is_told(make_club):
    club = open_war(make_club("[limits]\nunproven_replies_per_sender_per_hour = 2"))
    for number in range(1, 4):
        assert f"Done: «give {number} ap to all»" in club.reply("ref", f"give {number} ap to all\nCheers")
    answers = [club.reply("ref", "give 9 ap to all\nCheers") for _ in range(4)]
    assert "This one was not run" in answers[2] and answers[3] is None


def test_mail_over_the_rate_is_deferred_in_order_and_its_sender_told_once(make_club):
    club = open_war(make_club("[limits]\nmails_per_sender_per_hour = 2"))
    pairing = club.mail("ann")[-1]

    def said():
        return "".join(event["text"] for event in club.events("said"))

    for letter in "abcde":
        club.write("ann", f"say to all: {letter}", answering=pairing)
    club.reply("bo", "say to all: X")
    assert said() == "abX"
    club.wait(minutes=61)
    club.write("ann", "say to all: f", answering=pairing)
    assert said() == "abXcd"
    club.wait(hours=1)
    assert said() == "abXcdef"
    assert sum("Nothing is lost" in mail for mail in club.mail("ann")) == 1


def nested(depth, parts=1):
    body = MIMEMultipart(_subparts=[MIMEText("status") for _ in range(parts)])
    for _ in range(depth - 1):
        body = MIMEMultipart(_subparts=[body])
    body["From"] = "ann@players.example"
    return body.as_bytes()


@pytest.mark.parametrize(
    ("setting", "usual", "mail"),
    [
        ("mime_depth", 20, lambda over: nested(over)),
        ("mime_parts", 200, lambda over: nested(1, over)),
        ("orders_per_mail", 200, lambda over: compose("ann", "pending\n" * over)),
    ],
)
def test_a_limit_refuses_by_name_and_is_a_setting(make_club, setting, usual, mail):
    raw = mail(usual + 1)
    (refusal,) = open_war(make_club()).deliver(raw)
    assert f"limits.{setting}" in refusal and str(usual) in refusal
    (answer,) = open_war(make_club(f"[limits]\n{setting} = {usual + 5}")).deliver(raw)
    assert f"limits.{setting}" not in answer


def test_a_mail_over_the_size_limit_is_refused_by_name(make_club):
    club = open_war(make_club("[limits]\nmail_bytes = 20000"))
    assert "20,000 bytes a mail (limits.mail_bytes)" in club.reply("ann", "I won", files={"photo.jpg": bytes(20_000)})
    assert "Done: «I won»" in club.reply("ann", "I won", files={"photo.jpg": bytes(9_000)})


@pytest.mark.parametrize(("settings", "longest"), [("", 80), ("[limits]\nname_length = 10", 10)])
def test_a_name_over_the_limit_is_refused(make_club, settings, longest):
    club = make_club(settings)
    club.create("twins", top='name = "Twins"')
    assert f"limit is {longest} (limits.name_length)" in club.is_refused("ann", f"join twins as {'x' * (longest + 1)}")
    club.does("ann", f"join twins as {'x' * longest}")
