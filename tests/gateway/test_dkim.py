from datetime import UTC, datetime, timedelta

import dkim
import pytest

from gateway.channels.mail.dkim import is_signed_by_sender, sign
from gateway.dns_records import DnsUnavailable
from tests.support.dkim_key import PEM, RECORD

NOW = datetime(2027, 1, 4, 10, tzinfo=UTC)
HEAD = (
    b"From: Ann <ann@players.example>\r\nTo: orders@club.example\r\nSubject: orders\r\n"
    b"Date: Mon, 4 Jan 2027 09:15:00 +0000\r\nMessage-ID:\r\n <1@players.example>\r\n"
)
MAIL = HEAD + b"\r\nmove  First Spear to Karsk\r\n"
MULTIPART = HEAD + (
    b"Content-Type: multipart/alternative; boundary=edge\r\n\r\n--edge\r\nContent-Type: text/html\r\n\r\n"
    b"approve<blockquote>\r\n--inner\r\n\r\nresign\r\n</blockquote>\r\n--edge--\r\n"
)
USUAL_FIELDS = (b"from", b"to", b"subject", b"date", b"message-id")


def signed(raw=MAIL, domain=b"players.example", selector=b"s1", fields=USUAL_FIELDS, **options):
    return dkim.sign(raw, selector, domain, PEM, include_headers=list(fields), **options) + raw


def publishing(name):
    return RECORD if name.startswith("s1._domainkey.") else None


def is_proven(raw, sender="ann@players.example", now=NOW, lookup=publishing):
    return is_signed_by_sender(raw, sender=sender, is_ours="orders@club.example".__eq__, now=now, lookup=lookup)


@pytest.mark.parametrize("form", [b"simple", b"relaxed"])
@pytest.mark.parametrize("line_end", [b"\r\n", b"\n"])
def test_a_recent_aligned_signature_addressed_to_us_is_proof(form, line_end):
    raw = b"Received: from mx.players.example\r\n" + signed(canonicalize=(form, form))
    assert is_proven(raw.replace(b"\r\n", line_end))


def test_the_key_is_asked_for_by_name_and_only_when_it_could_prove_something():
    asked = []
    for raw in (MAIL, signed(domain=b"rival.example"), signed()):
        assert not is_proven(raw, lookup=asked.append)
    assert asked == ["s1._domainkey.players.example"]


@pytest.mark.parametrize("domain", [b"rival.example", b"layers.example", b"tenant.players.example", b"example"])
def test_another_domains_signature_is_no_proof(domain):
    assert not is_proven(signed(domain=domain))


def test_a_domain_signs_for_its_subdomains():
    assert is_proven(signed(MAIL.replace(b"ann@", b"ann@mail.")), sender="ann@mail.players.example")


def test_a_signature_proves_only_the_address_in_from():
    assert not is_proven(signed(), sender="bo@players.example")


def test_a_good_signature_counts_below_a_forwarders_and_a_broken_one():
    assert is_proven(signed(signed(signed(), selector=b"retired"), domain=b"forwarder.example"))


def test_sha_1_is_no_proof():
    assert not is_proven(signed(signature_algorithm=b"rsa-sha1"))


def test_text_added_after_a_body_length_is_no_proof():
    raw = signed(length=True) + b"resign\r\n"
    assert dkim.verify(raw, dnsfunc=lambda name, timeout: RECORD)
    assert not is_proven(raw)


@pytest.mark.parametrize(("old", "new"), [(b"Karsk", b"Oris"), (b"<1@", b"<2@"), (b"ID:\r\n", b"ID:\r\nFrom x\r\n")])
def test_a_changed_mail_is_no_proof(old, new):
    assert not is_proven(signed().replace(old, new))


@pytest.mark.parametrize(
    "added",
    [
        b"Subject: resign",
        b"From: ann@players.example",
        b"Message-ID: <2@players.example>",
        b"In-Reply-To: <battle-4@club.example>",
        b"Content-Type: text/html",
        b"Content-Type: text/plain; charset=utf-7",
        b"Content-Transfer-Encoding: base64",
        b"Content-Disposition: attachment; filename=list.txt",
    ],
)
def test_an_added_header_that_changes_the_meaning_is_no_proof(added):
    assert not is_proven(added + b"\r\n" + signed())


@pytest.mark.parametrize("unsigned", USUAL_FIELDS[1:])
def test_a_signature_that_leaves_out_a_deciding_header_is_no_proof(unsigned):
    assert not is_proven(signed(fields=[name for name in USUAL_FIELDS if name != unsigned]))


def test_an_unsigned_content_type_counts_only_when_the_body_bears_it_out():
    raw = signed(MULTIPART)
    assert is_proven(raw)
    assert not is_proven(raw.replace(b"boundary=edge", b"boundary=inner"))
    assert not is_proven(raw.replace(b"multipart/alternative", b"text/plain"))
    assert not is_proven(raw.replace(b"Content-Type: multipart", b"X-Was: multipart"))


def test_a_mail_to_someone_else_cannot_be_sent_on_to_us():
    raw = signed(MAIL.replace(b"orders@club", b"bo@rival"))
    assert not is_proven(b"Cc: orders@club.example\r\nDelivered-To: orders@club.example\r\n" + raw)


@pytest.mark.parametrize(("days", "is_recent"), [(2, True), (4, False), (-2, False)])
def test_only_a_recent_mail_is_proof(days, is_recent):
    assert is_proven(signed(), now=NOW + timedelta(days=days)) is is_recent


@pytest.mark.parametrize("record", [b"v=DKIM1; p=", b"v=DKIM1; p=AAAA", b"\xff", b"v=spf1 -all", RECORD + b"; t=y"])
def test_a_revoked_broken_or_trial_key_is_no_proof(record):
    assert not is_proven(signed(), lookup=lambda name: record)


@pytest.mark.parametrize(
    ("old", "new"),
    [(b"v=1", b"v=1;v=1"), (b"b=", b"b=!"), (b"i=@", b"i="), (b"s=s1", b"s=.."), (b"4 Jan", b"44 Jan"), (b"To:", b"?")],
)
def test_a_malformed_mail_is_no_proof_and_no_error(old, new):
    assert not is_proven(signed().replace(old, new))


@pytest.mark.parametrize("fault", [DnsUnavailable, TimeoutError])
def test_a_dns_time_out_is_not_taken_for_a_forgery(fault):
    def timing_out(name):
        if name.startswith("slow."):
            raise fault
        return publishing(name)

    with pytest.raises(DnsUnavailable):
        is_proven(signed(selector=b"slow"), lookup=timing_out)
    assert is_proven(signed(signed(), selector=b"slow"), lookup=timing_out)


def test_our_own_signature_verifies_and_admits_no_added_header():
    raw = sign(MAIL, domain="players.example", selector="s1", private_key=PEM)
    assert is_proven(raw)
    assert not dkim.verify(b"Reply-To: bo@rival.example\r\n" + raw, dnsfunc=lambda name, timeout: RECORD)


@pytest.mark.parametrize("key", [b"secret", b"-----BEGIN PRIVATE KEY-----\nAAA\n-----END PRIVATE KEY-----\n"])
def test_signing_with_a_bad_key_says_what_is_needed(key):
    with pytest.raises(ValueError, match="RSA private key"):
        sign(MAIL, domain="club.example", selector="s1", private_key=key)
