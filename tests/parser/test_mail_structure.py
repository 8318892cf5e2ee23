"""Headers, charsets, MIME parts and limits."""

import pytest

from parser.decoding import decode_text
from parser.mail.headers import read_headers
from parser.mail.model import Attachment, Headers, MailLimits
from parser.mail.reader import read_mail
from tests.support.raw_mail import HEAD, multipart, raw_mail, texts


@pytest.mark.parametrize(
    ("text", "encoding", "label"),
    [
        *(("Jäger’s", codec, None) for codec in ["utf-8", "utf-8-sig", "utf-16", "utf-16-le", "utf-16-be", "utf-32"]),
        *(("Jäger’s", "cp1252", label) for label in [None, "iso-8859-1", "utf-8", "unknown-8bit", "zlib", "a\0"]),
        ("Jäger’s", "utf-8", "iso-8859-1"),
        ("Jäger’s", "utf-8", "utf-16"),
        ("שלום", "iso8859-8", "ISO-8859-8-I"),
        ("สวัสดี", "cp874", "windows-874"),
        ("привет", "koi8-r", '"KOI8-R"'),
        ("進軍", "iso2022_jp", "iso-2022-jp"),
        ("進軍①", "cp932", "Shift_JIS"),
    ],
)
def test_text_is_decoded_whatever_its_label(text, encoding, label):
    assert decode_text(text.encode(encoding), label) == text


def test_one_bad_byte_does_not_spoil_the_rest_of_utf_8():
    assert decode_text("Jäger Köln".encode() + b"\xff", "utf-8") == "Jäger Köln\ufffd"


def test_decoded_text_can_be_stored_in_any_database():
    assert decode_text(b"long enough\0 +2AA-", "utf-7") == "long enough ?"


def test_headers_are_unfolded_decoded_and_made_bare():
    raw = (
        b"From ann Mon Jan  4 09:15:00 2027\nFROM: Ann <Ann@Players.example>\n"
        b'To: "Club, The" <Orders+K1@club.example>,\n bo@x.example (Bo)\nCc: friends: cy@x.example;\n'
        b"Delivered-To: orders+k1@club.example\nSubject: =?utf-8?q?J=C3?=\n =?utf-8?b?pGdlcg?= =?x?q?=0A?= go\n"
        b"Message-ID:\n <A@x>\nIn-Reply-To: <b@x> (Bo's mail)\nReferences: <c@x>\n\t<b@x>\n\nTo: body@x.example"
    )
    recipients = ["orders+k1@club.example", "bo@x.example", "cy@x.example"]
    expected = Headers("ann@players.example", "Jäger go", "<A@x>", "<b@x>", ["<c@x>", "<b@x>"], recipients, True, "Ann")
    expected.addressed = recipients
    assert read_headers(raw) == expected


@pytest.mark.parametrize(
    ("value", "sender"),
    [
        ("Doe, Ann <ann@x.example>", "ann@x.example"),
        ('"bo@x.example <bo@x.example>" <ann@x.example>', "ann@x.example"),
        ("bo@x.example <ann@x.example>", "ann@x.example"),
        ("ann@x.example (Bo <bo@x.example>)", "ann@x.example"),
        ("a@", ""),
        ("ann@x.example, bo@x.example", ""),
        ("<ann@x.example> <bo@x.example>", ""),
        ("ann@x.example\nFrom: bo@x.example", ""),
        ("ann@x.example@y.example", ""),
    ],
)
def test_the_sender_is_the_one_real_from_address(value, sender):
    assert read_headers(f"From: {value}\n\n".encode()).sender == sender


@pytest.mark.parametrize("prefix", ["Re:", "AW:", "TR :", "回复：", "Re[2]:", "[EXT] Fwd:", "İLT:", "Redir.:"])
def test_a_subject_prefix_in_any_language_makes_a_reply(prefix):
    assert read_headers(raw_mail("", subject=f"{prefix} resign")).is_reply


@pytest.mark.parametrize("subject", ["resign", "report: win", "on Friday: status"])
def test_an_order_in_the_subject_is_no_prefix(subject):
    assert not read_headers(raw_mail("", subject=subject)).is_reply


def test_a_body_with_no_blank_line_above_it_is_not_lost():
    assert texts(read_mail(f"{HEAD}approve\n".encode())) == ["approve"]


def test_the_text_part_is_read_when_the_html_is_empty():
    assert texts(read_mail(multipart("alternative", "\napprove", "Content-Type: text/html\n\n<br>"))) == ["approve"]


def test_a_mail_that_was_cut_short_is_read_as_far_as_it_goes():
    assert texts(read_mail(multipart("mixed", "\napprove\n--edgeways").removesuffix(b"--edge--\r\n"))) == [
        "approve",
        "--edgeways",
    ]


@pytest.mark.parametrize(
    "parameter",
    [
        'filename="C:\\lists\\Jäger list.ros"',
        "filename*=utf-8''J%C3%A4ger%20list.ros",
        "filename*1*=ger%20list.ros; filename*0*=iso-8859-1'de'J%E4",
        'filename="=?utf-8?q?../J=C3=A4ger_list.ros?="',
    ],
)
def test_an_attachment_has_its_decoded_name_without_folders(parameter):
    part = f"Content-Disposition: attachment; {parameter}\nContent-Transfer-Encoding: BASE64\n\nPHJv\nc3Rlci8+P"
    assert read_mail(multipart("mixed", part)).attachments == [Attachment("Jäger list.ros", b"<roster/>")]


@pytest.mark.parametrize(
    ("raw", "reason"),
    [
        (raw_mail("MIAG", "application/pkcs7-mime; smime-type=enveloped-data; name=smime.p7m"), "encrypted"),
        (raw_mail("MIAG", "application/x-pkcs7-mime; smime-type=signed-data"), "opaque"),
        (raw_mail("-----BEGIN PGP MESSAGE-----\n\nhQEM\n-----END PGP MESSAGE-----"), "encrypted"),
        (multipart("mixed", "\n", "Content-Type: application/octet-stream; name=winmail.dat\n\nx"), "winmail"),
        (raw_mail("approve", "multipart/mixed; boundary=absent"), "broken"),
        (b"", "broken"),
        (b"\x89PNG", "broken"),
    ],
)
def test_a_mail_that_cannot_be_read_says_why(raw, reason):
    mail = read_mail(raw)
    assert (mail.kind, mail.reason) == ("unreadable", reason)


def test_text_beside_a_winmail_file_is_read():
    assert texts(read_mail(multipart("mixed", "\napprove", "Content-Type: application/ms-tnef\n\nx"))) == ["approve"]


def nested(depth):
    levels = "".join(f"Content-Type: multipart/mixed; boundary={n}x\n\n--{n}x\n" for n in range(depth))
    return f"{HEAD}{levels}\napprove".encode()


def test_each_limit_admits_its_own_number_and_refuses_one_more():
    assert [read_mail(nested(depth)).reason for depth in (20, 21)] == ["", "too_deep"]
    assert [read_mail(multipart("mixed", *["\nx"] * n)).reason for n in (200, 201)] == ["", "too_many_parts"]
    raw = raw_mail("approve")
    assert [read_mail(raw, MailLimits(mail_bytes=len(raw) - n)).reason for n in (0, 1)] == ["", "too_large"]


def test_limits_set_beyond_pythons_own_still_give_an_answer():
    assert read_mail(nested(1500), MailLimits(mime_depth=9999, mime_parts=9999)).reason == "too_deep"


def test_a_refused_mail_still_names_its_sender():
    mail = read_mail(raw_mail("approve", extra="X-Padding: x\n" * 30_000))
    assert (mail.reason, mail.headers.sender) == ("too_large", "ann@players.example")


@pytest.mark.parametrize(
    ("sender", "name"),
    [
        ("Ann Reed <ann@x.example>", "Ann Reed"),
        ('"Reed, Ann" <ann@x.example>', "Ann Reed"),
        ("Reed, Ann <ann@x.example>", "Ann Reed"),
        ('"REED, ANN (Sales) [EXT]" <ann@x.example>', "ANN REED"),
        ('"Ann Reed, PhD" <ann@x.example>', "Ann Reed"),
        ('"Ann \\"Red\\" O\'Neil" <ann@x.example>', "Ann Red O'Neil"),
        ("=?utf-8?q?M=C3=BCller=2C_J=C3=B6rg?= <j@x.example>", "Jörg Müller"),
        ("=?utf-8?q?Ann=0D=0A?=\n =?utf-8?q?Reed?= <ann@x.example>", "Ann Reed"),
        ("Ann via Club list <club@x.example>", "Ann"),
        ("\"'Reed, Ann' via Club\" <club@x.example>", "Ann Reed"),
        ("ann@x.example (Ann Reed)", "Ann Reed"),
        ('"ann@x.example" <ann@x.example>', ""),
        ("<ann@x.example>", ""),
        ("ann@x.example", ""),
        ("Ann <ann@x.example>, Bo <bo@x.example>", ""),
    ],
)
def test_the_senders_name_is_as_they_would_say_it(sender, name):
    assert read_mail(f"From: {sender}\n\nstatus".encode()).headers.sender_name == name


@pytest.mark.parametrize(
    ("head", "body", "charset"),
    [
        ("Content-Type: text/plain", "move 第一隊 to 東京", "iso2022_jp"),
        ("Content-Type: text/plain; charset=utf-8", "move 第一隊 to 東京", "iso2022_jp"),
        ("Content-Type: text/plain; charset=us-ascii", "move 일대 to 서울", "iso2022_kr"),
        ("Content-Type: text/html", "<meta charset=shift_jis>move 第一隊 to 東京", "shift_jis"),
        ("Content-Type: text/html", '<META content="text/html; charset=koi8-r">move Копьё to Омск', "koi8-r"),
        ("Subject: =?windows-1251?B?1e7k?=", "move Копьё to Омск", "cp1251"),
        ("Subject: =?utf-8?q?Zug?=", "move Jäger to Köln", "cp1252"),
    ],
)
def test_a_charset_that_the_part_does_not_name_is_found_elsewhere(head, body, charset):
    mail = read_mail(f"From: ann@x.example\n{head}\n\n".encode() + body.encode(charset))
    assert texts(mail) == [body.rpartition(">")[2]]
