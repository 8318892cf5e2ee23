"""One fixture for each client's oddity. The mails are invented, and their answers model-labelled."""

from pathlib import Path

import pytest

from parser.mail.reader import read_mail
from tests.support.raw_mail import texts

FIXTURES = Path(__file__).parent / "mail"
MOVE = "move First Spear to Karsk"
DEPLOY = "deploy Third Spear to Oris"
LONG_MOVE = "move The Emperor's Own Seventeenth Armoured Regiment to Ford, Road to Ruin, Ford, Karsk"
ONE_MOVE = """attribution-over-three-lines gmail-reply gmx-html-only iphone-reply order-below-signature
    outlook-desktop-html outlook-german outlook-mac outlook-text outlook-text-no-rule outlook-web pgp-signed proton
    unknown-charset yahoo-android"""
TYPED = {name: [MOVE] for name in ONE_MOVE.split()} | {
    "apple-text-photo-text": ["report win", MOVE],
    "approve-with-courtesy": ["Approved, good game!"],
    "dashes-between-orders": [MOVE, "---", DEPLOY],
    "external-sender-banner": ["CAUTION: This email originated from outside the organisation.", MOVE],
    "forward-as-attachment": ["status"],
    "gmail-forward": ["FYI"],
    "gmail-wraps-a-long-order": [LONG_MOVE],
    "invisible-characters": ["move First Spear to St. Ama’s Gate"],
    "latin-1": ["move Jäger to Köln"],
    "mutt-inline": ["dispute it was a draw", MOVE],
    "orders-attached": ["See attached."],
    "phone-capitals-and-full-stop": [f"Please {MOVE}."],
    "samsung": [MOVE, DEPLOY],
    "speech-block": ["say to Rust Host", "My advice to you:", "resign", "end", MOVE],
    "thanks-above-the-orders": ["Thanks", MOVE],
    "thunderbird-flowed-below": [LONG_MOVE],
    "utf-8-labelled-ascii": ["move Jäger to Köln"],
}
NOT_READ = {
    "gmail-reaction": ("automatic", "reaction"),
    "outlook-reaction": ("automatic", "reaction"),
    "vacation": ("automatic", "auto_reply"),
    "vacation-icloud": ("automatic", "auto_reply"),
    "pgp-encrypted": ("unreadable", "encrypted"),
    "winmail-only": ("unreadable", "winmail"),
}


def fixture(name):
    return (FIXTURES / f"{name}.eml").read_bytes()


@pytest.mark.parametrize("line_end", [b"\r\n", b"\n", b"\r"])
@pytest.mark.parametrize("name", TYPED)
def test_only_what_the_person_typed_is_typed(name, line_end):
    mail = read_mail(line_end.join(fixture(name).splitlines()))
    assert (mail.kind, texts(mail)) == ("human", TYPED[name])


@pytest.mark.parametrize("name", NOT_READ)
def test_a_machines_or_a_sealed_mail_has_a_reason_and_no_lines(name):
    mail = read_mail(fixture(name))
    assert (mail.kind, mail.reason, mail.lines) == (*NOT_READ[name], [])


def test_an_order_below_a_signature_is_kept_to_be_reported():
    assert texts(read_mail(fixture("order-below-signature")), "signature") == ["--", "Ann", DEPLOY]


def test_an_attached_text_file_gives_lines_and_stays_an_attachment():
    mail = read_mail(fixture("orders-attached"))
    assert [(line.text, line.role) for line in mail.attached_lines] == [(MOVE, "typed"), (DEPLOY, "typed")]
    assert [attachment.name for attachment in mail.attachments] == ["orders.txt"]


@pytest.mark.parametrize("name", ["apple-text-photo-text", "forward-as-attachment", "pgp-signed"])
def test_photos_attached_mails_and_signatures_are_not_attachments(name):
    assert read_mail(fixture(name)).attachments == []
