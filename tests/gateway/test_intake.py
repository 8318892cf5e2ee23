"""From a stored mail to its answer."""

import pytest

from gateway.channels.mail.intake.reception import receive
from gateway.orders import conversation
from gateway.service.inbox_worker import handle_waiting
from gateway.storage.arrivals import Arrival
from tests.support.club import ADDRESS, ROSTER, compose
from tests.support.publishing import open_war

ODD_NODES = "".join(
    f'[[nodes]]\nname = "{name}"\nlinks = ["Karsk", "Oris"]\n'
    for name in ("Why Not?", "Now if ever", "Mount 🔥", "Mount")
)


@pytest.fixture
def war(club):
    return open_war(club)


def bounce(mail):
    head = f"From: MAILER-DAEMON@players.example\r\nX-Failed-Recipients: {mail.to}\r\nSubject: Undelivered\r\n\r\n"
    return head.encode() + mail.raw


def test_a_mail_that_comes_twice_acts_once(war):
    raw = compose("ann", "say to all: hello", answering=war.mail("ann")[-1])
    nameless = raw.replace(b"Message-ID", b"X-Id")
    for copy in raw, raw, nameless, b"Received: by another way\r\n" + nameless:
        war.deliver(copy)
    assert len(war.events("said")) == 2


def test_a_stranger_cannot_use_up_a_players_message_id(war):
    war.write("eve", "help", headers={"Message-ID": "<same@players.example>"})
    assert "Done" in war.reply("ann", "I won", headers={"Message-ID": "<same@players.example>"})


def test_an_answer_threads_under_the_mail_and_tells_machines_to_keep_quiet(war):
    pairing, own_id = war.mail("ann")[-1], f"<{'x' * 120}@players.example>"
    answer = war.reply("ann", "I won", headers={"Message-ID": own_id}).message
    assert (answer["In-Reply-To"], answer["Subject"]) == (own_id, f"Re: {pairing.subject}")
    assert answer["References"].split()[-2:] == [pairing.message["Message-ID"], own_id]
    quiet = answer["Auto-Submitted"], answer["X-Auto-Response-Suppress"], answer["x-ms-reactions"]
    assert quiet == ("auto-replied", "All", "disallow")


def test_a_failed_order_is_quoted_with_its_rule_and_stops_only_those_below_it(war):
    answer = war.reply("ann", "Hi Sam\nsay to all: one\nmove Spear to Karsk\nsay to all: two\napprove?")
    assert [event["text"] for event in war.events("said")] == ["one"]
    assert "Not done: «move Spear to Karsk»" in answer and "(rule N" in answer
    assert all(words in answer for words in ("Not tried", "«say to all: two»", "question: «approve?»"))
    assert "«Hi Sam»" not in answer


@pytest.mark.parametrize(
    ("typed", "node"),
    [
        ("Why Not?", "Why Not?"),
        ("now if ever", "Now if ever"),
        ("Mount 🔥", "Mount 🔥"),
        ("Mount 👍", "Mount"),
        ("road to ruin", None),
        ("Mount?", None),
        ("Mount if ever", None),
        ("Munt", None),
    ],
)
def test_a_question_mark_an_if_or_an_emoji_is_part_of_a_name_only_where_the_campaign_has_that_name(club, typed, node):
    club.create(more=ODD_NODES)
    club.enlist("ann", "Rust Host", "Road to Ruin")
    club.enlist("bo", "Pale Court", "Veil")
    club.does("ref", "start")
    start = club.state["forces"][0]["node"]
    answer = club.reply("ann", f"move Road to Ruin to {typed}")
    assert club.state["forces"][0]["node"] == (node or start)
    assert any(words in answer for words in ("Not run", "Not done", "Did you mean")) == (node is None)


@pytest.mark.parametrize("source", ["smtp", "imap"])
def test_a_strangers_mail_with_no_order_gets_no_reply(war, source):
    assert war.deliver(compose("eve", "Buy our dice!\nAny questions?"), source=source) == []


@pytest.mark.parametrize(
    ("who", "subject", "text"),
    [
        ("ann", "Pub?", "Are you coming on Friday?"),
        ("mum", "Sunday", "Hello dear,\nDescribe the cake to Dad\nLove, Mum"),
        ("mum", "Dispute with the council", "They have written again."),
        ("mum", "Help needed", "The printer is broken."),
        ("shop", "Your order", "Thank you for shopping with us.\nUnsubscribe\nFollow us"),
        ("mum", "Secret", "-----BEGIN PGP MESSAGE-----"),
    ],
)
def test_personal_mail_in_a_polled_mailbox_is_left_alone(war, who, subject, text):
    assert war.deliver(compose(who, text, subject=subject), source="imap") == []


@pytest.mark.parametrize("text", ["Hi!\njoin ford as Late Host\nCy", "Hi!\nhelp", "Hi!\nfollow ford", "status"])
def test_a_newcomer_is_answered_from_a_polled_mailbox(war, text):
    assert len(war.deliver(compose("cy", text), source="imap")) == 1


def test_a_members_sealed_mail_gets_the_reason(war):
    assert "encrypted" in war.write("ann", "-----BEGIN PGP MESSAGE-----")


def test_a_mail_that_raises_is_parked_both_are_told_and_the_next_is_handled(war, monkeypatch, caplog):
    def faulty(transaction, requester, script, run=conversation.run_script):
        receipt = run(transaction, requester, script)
        if requester.person.startswith("ann"):
            raise ZeroDivisionError(script.orders[0])
        return receipt

    monkeypatch.setattr(conversation, "run_script", faulty)
    for who in "ann", "bo":
        raw = compose(who, f"say to all: from {who}", answering=war.mail(who)[-1])
        receive(war.app, Arrival(raw, None, ADDRESS, None, "smtp"))
    handle_waiting(war.app)
    assert [event["text"] for event in war.events("said")] == ["from bo"]
    assert any("nothing in it was done" in mail for mail in war.mail("ann"))
    assert "ZeroDivisionError" in war.mail("ref", "parked")[0] and "from ann»" not in caplog.text


def test_an_address_that_keeps_bouncing_is_suspended_until_its_owner_writes(war):
    mails = war.mail("ann")
    for mail in mails[:3]:
        assert {answer.to for answer in war.deliver(bounce(mail), envelope_sender="")} <= {"ref@club.example"}
    assert war.mail("ref", "has bounced") and war.mail("ref", "is suspended")
    war.does("bo", "say to Rust Host: anyone there?")
    assert war.mail("ann") == mails
    war.reply("ann", "status")
    war.does("bo", "say to Rust Host: welcome back")
    assert "welcome back" in war.mail("ann")[-1]


def test_a_forged_bounce_suspends_no_one(war):
    for number in range(4):
        raw = bounce(war.mail("bo")[-1]).replace(b"bo@", b"ann@") + str(number).encode()
        assert war.deliver(raw, envelope_sender="") == []


def test_a_referee_may_run_the_gateway_from_their_own_mailbox(club):
    club.create(top=f'referees = ["{ADDRESS}"]')
    (appointment,) = club.mail(ADDRESS)
    assert club.deliver(appointment.raw, source="imap") == []
    assert "on its way" in club.write(ADDRESS, "invite ann@players.example", answering=appointment)


def test_mail_in_the_gateways_own_name_is_otherwise_left_alone(club):
    club.create()
    assert club.write(ADDRESS, "join ford as The Post Office") is None


RELAYED = {"List-Id": "<orders.club.example>", "Precedence": "list"}
OUT_OF_OFFICE = {"Subject": "Out of office: Battle 1"}


@pytest.mark.parametrize("hint", [RELAYED, OUT_OF_OFFICE])
def test_an_exact_order_runs_despite_a_hint_of_a_machine(war, hint):
    assert war.reply("ann", "say to all: hello", headers=hint) is not None
    assert [event["text"] for event in war.events("said")] == ["hello"]


def test_a_key_outweighs_a_lists_headers_but_not_a_responders_subject(war):
    assert war.write("ann", "What do I do now", headers=RELAYED) is None
    assert war.reply("ann", "I'm away until 14 January.", headers=OUT_OF_OFFICE) is None
    assert war.reply("ann", "What do I do now", headers=RELAYED) is not None


def test_every_price_that_a_list_leaves_out_is_named_however_much_chat_there_is(club):
    club.create()
    club.enlist("ann", "Rust Host")
    chat = "".join(f"and another thing, number {letter}\n" for letter in "abcdefghijklmn")
    answer = club.does("ann", f"create force Spear\n{ROSTER}\nTroops: 20 Oilers, 20\n{chat}2x Cart 70 each")
    assert "20 Oilers (Troops, 20 pts)" in answer
    assert "Not counted as a unit: «2x Cart 70 each»" in answer
