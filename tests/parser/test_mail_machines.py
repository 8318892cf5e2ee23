import pytest

from parser.mail.machines import weigh_hint
from parser.mail.model import MailLimits
from parser.mail.reader import read_mail
from parser.orders.script import script_of_mail
from tests.support.raw_mail import multipart, raw_mail, texts


def delivery_status(action, status):
    return (
        "Content-Type: message/delivery-status\n\nReporting-MTA: dns; mx.example\n\n"
        f"Final-Recipient: rfc822; Bo@gone.example\nAction: {action}\nStatus: {status}\n"
    )


def report(action="failed", status="5.1.1"):
    raw = multipart("report", "\nIt did not arrive.", delivery_status(action, status))
    return raw.replace(b"multipart/report;", b"multipart/report; report-type=delivery-status;")


@pytest.mark.parametrize(
    ("header", "reason"),
    [
        ("Auto-Submitted: auto-generated (campaign)", "auto_reply"),
        ("X-Autoreply: yes", "auto_reply"),
        ("X-Autorespond: away", "auto_reply"),
        ("Precedence: Bulk", "list"),
        ("List-Id: <club.lists.example>", "list"),
        ("Return-Path: <>", "bounce"),
        ("X-MS-Exchange-Message-Is-Ndr:", "bounce"),
        ("Auto-Submitted: no", ""),
        ("Precedence: first-class", ""),
        ("Disposition-Notification-To: ann@players.example", ""),
        ("X-Auto-Response-Suppress: DR, OOF, AutoReply", ""),
    ],
)
def test_one_header_can_show_a_machine(header, reason):
    mail = read_mail(raw_mail("approve", extra=f"{header}\n"))
    assert (mail.kind, mail.reason) == ("automatic" if reason else "human", reason)


@pytest.mark.parametrize(
    ("sender", "reason"),
    [
        ("MAILER-DAEMON", "bounce"),
        ("<>", "bounce"),
        ("Postmaster@x.example", "bounce"),
        ("do-not-reply@x.example", "no_reply"),
        ("club-bounces@x.example", "list"),
        ("daemon.prince@x.example", ""),
        ("Postmaster General <bruno.reply@x.example>", ""),
    ],
)
def test_a_sender_can_show_a_machine(sender, reason):
    assert read_mail(f"From: {sender}\n\napprove".encode()).reason == reason


@pytest.mark.parametrize(
    ("subject", "reason"),
    [
        ("Automatic reply: Battle 3", "auto_reply"),
        ("Réponse automatique : Battle 3", "auto_reply"),
        ("Undeliverable: Battle 3", "bounce"),
        ("Read: Battle 3", "receipt"),
        ("Fwd: Undeliverable: Battle 3", ""),
        ("Out of office next week, so here are my orders", ""),
        ("Autocannons", ""),
    ],
)
def test_a_subject_prefix_can_show_a_machine(subject, reason):
    assert read_mail(raw_mail("approve", subject=subject)).reason == reason


def test_the_null_sender_is_a_machine_and_an_unknown_one_is_not():
    kinds = [read_mail(raw_mail("approve"), envelope_sender=sender).kind for sender in ("", None, "ann@x.example")]
    assert kinds == ["automatic", "human", "human"]


def test_a_bounce_names_the_address_that_failed_for_good():
    assert read_mail(report()).bounced == ["bo@gone.example"]
    assert read_mail(report().partition(b"\n")[2]).bounced == ["bo@gone.example"]
    assert read_mail(raw_mail("", extra="X-Failed-Recipients: bo@gone.example\n")).bounced == ["bo@gone.example"]


def test_a_report_with_broken_mime_still_names_the_address():
    assert read_mail(report().replace(b'boundary="edge"', b'boundary="lost"')).bounced == ["bo@gone.example"]


def test_a_delay_is_no_failure():
    mail = read_mail(report("delayed", "4.4.1"))
    assert (mail.kind, mail.bounced) == ("automatic", [])


def test_a_read_receipt_is_no_bounce():
    assert read_mail(raw_mail("", "multipart/report; report-type=disposition-notification")).reason == "receipt"


def test_a_bounce_over_the_size_limit_is_still_never_answered():
    assert read_mail(report(), MailLimits(mail_bytes=10)).kind == "automatic"


@pytest.mark.parametrize(
    "forwarded", [f"Content-Type: message/rfc822\n\n{report().decode()}", delivery_status("failed", "5.1.1")]
)
def test_a_person_who_forwards_a_bounce_is_a_person(forwarded):
    mail = read_mail(multipart("mixed", "\nstatus", forwarded, boundary="outer", subject="Fwd: failure notice"))
    assert (mail.kind, texts(mail), mail.bounced) == ("human", ["status"], [])


SUBJECT_HINTS = ["Subject: Out of office: orders", "Subject: Read: me first", "Subject: Automatische Antwort: Zug 3"]
OTHER_HINTS = [
    "Precedence: junk",
    "List-Unsubscribe: <mailto:leave@groups.example>",
    "Return-Path: <bounces@groups.example>",
    "From: shop-owner@x.example",
    "From: postmaster@ann.example",
    "From: noreply.ann@x.example",
]


def weighed(header, body, *, has_valid_key=False):
    sender = "" if "From:" in header else "From: ann@x.example\n"
    mail = read_mail(f"{sender}{header}\n\n{body}".encode())
    return weigh_hint(mail, has_exact_order=bool(script_of_mail(mail).orders), has_valid_key=has_valid_key)


@pytest.mark.parametrize("hint", SUBJECT_HINTS + OTHER_HINTS)
def test_an_exact_order_outweighs_any_hint_and_a_key_any_but_the_subjects(hint):
    mail = weighed(hint, "approve")
    assert (mail.kind, mail.reason, mail.hint.is_in_subject) == ("human", "", hint in SUBJECT_HINTS)
    assert weighed(hint, "Back on Monday.").kind == "automatic"
    assert weighed(hint, "Fine by me", has_valid_key=True).kind == ("automatic" if hint in SUBJECT_HINTS else "human")


@pytest.mark.parametrize(
    "sign",
    [
        "Auto-Submitted: auto-replied",
        "Return-Path: <>",
        "X-Autoreply: yes",
        "From: MAILER-DAEMON@x.example",
        "From: postmaster@x.example\nSubject: Undeliverable: Battle 3",
        "Content-Type: text/vnd.google.email-reaction+json",
    ],
)
def test_nothing_outweighs_a_sure_sign_even_beside_a_hint(sign):
    mail = weighed(f"List-Id: <club.example>\n{sign}", "approve", has_valid_key=True)
    assert (mail.kind, mail.hint, mail.lines) == ("automatic", None, [])


@pytest.mark.parametrize("text", ["I'm away until 14 March.", "Away until 14 March"])
def test_a_responders_words_are_no_order_in_a_hinted_mail(text):
    assert weighed("Subject: Automatic reply: Battle 3", text).kind == "automatic"
    script = script_of_mail(weighed("Precedence: bulk", text, has_valid_key=True))
    assert (script.orders, script.skipped, script.source.is_hinted) == ([], [text], True)
    assert weighed("Subject: Out of office", "away until 14 March").kind == "human"


def test_a_sealed_mail_through_a_group_is_unreadable_once_it_is_a_persons():
    header, body = "List-Id: <club.example>", "-----BEGIN PGP MESSAGE-----"
    assert weighed(header, body).kind == "automatic"
    mail = weighed(header, body, has_valid_key=True)
    assert (mail.kind, mail.reason) == ("unreadable", "encrypted")
