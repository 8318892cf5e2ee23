"""What one mail may make us read, and what strangers' mail may make us keep. `benchmarks.hostile` has the costs."""

import smtplib

import pytest
from sqlalchemy import func, select

from gateway.storage import tables
from parser.rosters import reader
from tests.support.club import ROSTER, compose
from tests.support.listening import ANY_PORT, listening
from tests.support.publishing import digest_text, open_war

LIMITS = (
    "[limits]\nwaiting_bytes = 500_000\nstrangers_bytes_per_day = 300_000\nlist_bytes = 200\nheld_bytes = 300_000\n"
)
LARGE = {"scan.pdf": bytes(150_000)}


@pytest.fixture
def post(make_club):
    with listening(open_war(make_club(ANY_PORT + LIMITS))) as post:
        yield post


def bytes_in(post, column):
    with post.club.app.database.reading() as connection:
        return connection.scalar(select(func.sum(func.length(column)))) or 0


def test_no_list_is_opened_before_its_sender_is_proven(post, monkeypatch):
    opened, read_within = [], reader.read_within
    monkeypatch.setattr(reader, "read_within", lambda *given: opened.append(given[0]) or read_within(*given))
    text = f"create force Pike\nend\ncreate force Bill\n{ROSTER}\nend"
    post.send(compose("bo", text, files={"pike.csv": ROSTER.encode()}))
    post.club.wait(days=4)
    (challenge,) = post.send(compose("ann", text, files={"pike.csv": ROSTER.encode()}))
    assert post.club.mail("bo", "lapsed") and opened == []
    post.send(compose("ann", "confirm", answering=challenge))
    assert opened == [ROSTER.encode(), ROSTER]


def test_the_lists_of_a_mail_have_one_budget(post):
    files = {f"{name}.csv": f"{ROSTER}\nTroops: {name}, 5".encode() for name in "abc"}
    text = "check\n" + "".join(f"create force {name}\nend\n" for name in ("Pike", "Bill", "Bow"))
    post.club.does("ref", "give 100 ap to all")
    (answer,) = post.send(compose("ann", text, files=files, answering=post.club.mail("ann")[-1]))
    assert "in a message of its own" in answer


@pytest.mark.parametrize("filler", ["1 " * 2000, "so\n" * 1000], ids=["terms", "clauses"])
def test_a_sentence_among_very_many_short_words_is_not_run_unasked(post, filler):
    pairing = post.club.mail("ann", "Battle 1")[0]
    assert post.send(compose("ann", f"Pale Court beat me.\n\n{filler}", answering=pairing))
    assert post.club.state["battles"][0]["status"] == "open"
    post.send(compose("ann", "Pale Court beat me.", answering=pairing))
    assert post.club.events("battle_settled")


def test_strangers_mail_is_kept_only_up_to_a_days_allowance_and_a_players_always(post):
    mails = [compose(f"eve{number}", "help", files=LARGE) for number in range(5)]
    assert [len(post.send(raw)) for raw in mails] == [1] * 5
    assert 0 < (kept := bytes_in(post, tables.inbox.c.raw)) <= 300_000
    assert post.send(mails[-1]) == []
    own = compose("ann", "status", files=LARGE, answering=post.club.mail("ann")[-1])
    post.send(own)
    assert bytes_in(post, tables.inbox.c.raw) == kept + len(own)


def test_large_mail_must_come_again_later_while_too_much_waits(post):
    post.store(*(compose(f"eve{number}", "help", files=LARGE) for number in range(3)))
    late = compose("eve", "help", files=LARGE)
    with pytest.raises(smtplib.SMTPDataError) as refusal:
        post.store(late)
    assert refusal.value.smtp_code == 451
    assert len(post.send(compose("newcomer", "help"), compose("ann", "status", files=LARGE))) == 5
    assert len(post.send(late)) == 1


def test_large_holds_have_a_limit_beyond_which_the_sender_is_asked_to_reply(post):
    text = "create force Pike\nend"
    answers = [post.send(compose(who, text, files=LARGE))[0] for who in ("eve", "ann")]
    assert "scan.pdf" in answers[0] and "too large for me to hold" in answers[1]
    assert "Did you send this?" in post.send(compose("ann", "I lost", files=LARGE))[0]
    assert 200_000 < bytes_in(post, tables.holds.c.document) < 205_000
    post.send(compose("ann", "I won", answering=answers[1]))
    assert post.club.state["battles"][0]["status"] == "reported"


def test_stories_share_a_digests_room_and_no_one_is_crowded_out(make_club):
    club = open_war(make_club("[limits]\nstory_characters_per_digest = 5000"))
    for number in range(6):
        club.does("ann", f"story Part {number}\n{'We marched on. ' * 200}\nend")
    club.does("bo", "story Brief\nWe waited for them.\nend")
    club.does("ref", "announce\nThe hall is shut.\nend")
    text = " ".join(digest_text(club).split())
    assert "We waited for them." in text and "The hall is shut." in text
    assert 250 < text.count("We marched on.") < 330 and "[…]" in text and "no room for 4 more" in text
