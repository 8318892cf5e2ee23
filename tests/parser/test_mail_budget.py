"""A mail has one budget for all its parts, and no part of it costs out of proportion."""

import base64

from parser.decoding import without_piled_accents
from parser.mail.fields import decode_base64
from parser.mail.model import MailLimits
from parser.mail.reader import read_mail
from tests.support.raw_mail import multipart, raw_mail, read_html, texts

SMALL = MailLimits(text_bytes=1000)


def test_the_parts_of_a_mail_share_its_text_and_no_line_is_cut_in_half():
    line = "move Spear to Karsk North"
    mail = read_mail(multipart("mixed", *["\n" + f"{line}\n" * 15] * 5), SMALL)
    assert mail.is_cut_short and set(texts(mail)) == {line} and 30 < len(texts(mail)) < 40


def test_an_attached_text_counts_too_and_is_still_attached_whole():
    file = "Content-Disposition: attachment; filename=a.txt\n\n" + "status\n" * 500
    mail = read_mail(multipart("mixed", "\nmap", file), SMALL)
    assert mail.is_cut_short and len(mail.attached_lines) < 130 and len(mail.attachments[0].content) == 4000


def test_a_pasted_photograph_takes_none_of_it():
    mail = read_mail(raw_mail(f'<img src="data:image/png;base64,{"QUJD" * 5000}"><p>I won</p>', "text/html"), SMALL)
    assert texts(mail) == ["I won"] and not mail.is_cut_short


def test_text_behind_a_tag_of_very_many_attributes_is_read():
    assert texts(read_html(f"<p {'a=b ' * 50_000}>I won</p>")) == ["I won"]


def test_base64_may_be_padded_on_every_line_and_no_more_often():
    lines = [bytes([number % 256]) * 55 for number in range(2000)]
    assert decode_base64(b"\r\n".join(map(base64.b64encode, lines))) == b"".join(lines)
    assert decode_base64(b"QQ=" * 30_000).startswith(b"A" * 100)


def test_the_headers_of_all_parts_have_one_limit():
    assert read_mail(multipart("mixed", *["X-Pad: a\n" * 3000 + "\nI won"] * 10)).reason == "too_large"


def test_lines_that_are_nearly_a_delimiter_have_a_limit():
    assert texts(read_mail(multipart("mixed", "\nI won\n" + "--edges\n" * 100)))[0] == "I won"
    assert read_mail(multipart("mixed", "\nI won\n" + "--edges\n" * 30_000)).reason == "broken"


def test_a_pile_of_accents_is_thinned_and_a_row_of_symbols_is_not():
    assert without_piled_accents("a" + "\u0301\u0316" * 1000 + "b") == "a" + "\u0301\u0316" * 15 + "b"
    assert without_piled_accents("─" * 80 + "🐉" * 80) == "─" * 80 + "🐉" * 80


def test_a_bounce_with_odd_headers_puts_nothing_in_the_log(caplog):
    assert read_mail(b"From: MAILER-DAEMON\xff\r\n\r\nNo such user").reason == "bounce"
    assert caplog.records == []


def test_under_very_many_lines_that_may_be_attributions_nothing_is_taken_for_typed():
    near = "On 4 Jan 2027 we met at last\n"
    assert "resign" in texts(read_mail(raw_mail(near * 100 + "resign")))
    assert "resign" in texts(read_mail(raw_mail(near * 2000 + "resign")), "below")
