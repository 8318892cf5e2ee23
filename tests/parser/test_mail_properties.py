"""Mangled MIME and HTML never raise, and never let a quote through."""

from pathlib import Path

import msgspec
from hypothesis import given, settings
from hypothesis import strategies as st

from parser.mail.headers import read_headers
from parser.mail.model import SENTINEL
from parser.mail.reader import read_mail
from tests.support.raw_mail import read_html, read_text, texts

seeded = settings(derandomize=True, deadline=None, database=None, max_examples=200)
FIXTURES = [path.read_bytes() for path in sorted((Path(__file__).parent / "mail").glob("*.eml"))]
MIME_SCRAPS = [b"", b"\0", b"\r", b"\n", b"\n\n", b"\xff", b"=?", b"?=", b'"', b"(", b"<", b"=", b";", b"--", b"*="]
HTML_SCRAPS = [
    *(f"<{slash}{tag}>" for tag in ("div", "p", "br", "pre", "table", "tr", "td", "style") for slash in ("", "/")),
    *("<blockquote>", "<span hidden>", "</span>", "<div class=gmail_quote>", '<a href="', "word"),
    *("<!--", "-->", "<![", "<", "</", ">", '"', "&#", "&#xD800;", "&nbsp;"),
]
TEXT_SCRAPS = ["word", "From: ", "a@x.example", "4 Jan 2027", "09:15", "wrote", "-----", "-- ", *"\n<>:： *\t\u2028"]


def soup(scraps):
    return st.lists(st.sampled_from(scraps), max_size=30).map("".join)


@st.composite
def mangled_mails(draw):
    raw = bytearray(draw(st.sampled_from(FIXTURES)))
    for _ in range(draw(st.integers(1, 6))):
        start = draw(st.integers(0, len(raw)))
        raw[start : start + draw(st.integers(0, 20))] = draw(st.sampled_from(MIME_SCRAPS) | st.binary(max_size=4))
    return bytes(raw)


@seeded
@given(mangled_mails())
def test_a_mangled_mail_gives_storable_text_and_the_same_headers(raw):
    mail = read_mail(raw)
    assert mail.headers == read_headers(raw)
    assert (mail.kind == "human") == (mail.reason == "")
    assert not any(set(line.text) & set("\0\r\n") for line in mail.lines)
    assert msgspec.json.encode(mail)  # refuses lone surrogates


@seeded
@given(soup(HTML_SCRAPS))
def test_no_markup_inside_a_blockquote_ends_it(inside):
    assert texts(read_html(f"<div>approve<blockquote>{inside}<p>resign</p></blockquote></div>")) == ["approve"]


@seeded
@given(soup(TEXT_SCRAPS), soup(TEXT_SCRAPS))
def test_nothing_after_the_sentinel_is_typed(before, after):
    assert "resign" not in texts(read_text(f"{before}\n{SENTINEL}{after}\nresign"))


@seeded
@given(soup(TEXT_SCRAPS))
def test_every_word_of_plain_text_is_kept(text):
    assert [word for line in read_text(text).lines for word in line.text.split()] == text.split()
