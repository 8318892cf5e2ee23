"""Whatever a client does to a mail of ours on its way back, it holds no order. Each defence holds by itself."""

import re
import textwrap
from contextlib import closing
from pathlib import Path

import pytest

import templates
from engine.core.actions import Action
from gateway.channels.mail.outgoing import channel
from parser.english.sentences import read_line
from parser.mail.model import HIDDEN_MARK, SENTINEL
from parser.mail.reader import read_mail
from parser.orders.script import script_of_mail, script_of_text
from tests.support import every_mail
from tests.support.club import Club
from tests.support.publishing import open_war

TEMPLATES = Path(templates.__file__).parent
NOT_MAILS = {"frame", "buttons"}
ATTRIBUTION = "On Mon, 4 Jan 2027 at 09:15, Fieldpost <orders@club.example> wrote:\n"
HEADER_BLOCK = "From: Fieldpost <orders@club.example>\nSent: 04 January 2027 09:15\nTo: Ann\nSubject: Battle 1\n\n"


@pytest.fixture(scope="module")
def sent(tmp_path_factory):
    """One mail for each different text, and the (rule set, kind) of every message."""
    kinds, mail_text = set(), channel.mail_text

    def noting(app, connection, message, *rest):
        kinds.add((message.campaign.setup.rules if message.campaign else None, message.kind))
        return mail_text(app, connection, message, *rest)

    with pytest.MonkeyPatch.context() as patch, closing(Club(tmp_path_factory.mktemp("home"), drawing=True)) as club:
        patch.setattr(channel, "mail_text", noting)
        for play in every_mail.PLAYS:
            play(club)
        return list({re.sub(r"fp[a-z2-7]{20,}", "", mail.text): mail for mail in club.mail()}.values()), kinds


@pytest.fixture(scope="module")
def texts(sent):
    return [mail.exact_text.replace("\r", "") for mail in sent[0]]


@pytest.fixture(scope="module")
def pages(sent):
    return [part.get_content() for mail in sent[0] if (part := mail.message.get_body(("html",)))]


def orders_in(text, subtype="plain"):
    head = f"From: ann@players.example\nSubject: Re: it\nContent-Type: text/{subtype}; charset=utf-8\n\n"
    return script_of_mail(read_mail((head + text).encode())).orders


def without_sentinel(text):
    return text.replace(SENTINEL, "")


def without_marks(text):
    return re.sub(f"[«»{HIDDEN_MARK}]", "", text)


def wrappings(piece, width):
    yield textwrap.wrap(piece, width)
    yield textwrap.wrap(" ".join(piece.split()), width, break_long_words=False, break_on_hyphens=False)


def test_every_kind_of_mail_is_among_those_tried(sent):
    kinds = sent[1] | {("common", kind) for _, kind in sent[1]}
    written = {(path.parts[-3], path.stem) for path in TEMPLATES.glob("*/mail/*.txt") if path.stem not in NOT_MAILS}
    assert written - kinds == set(), "Make tests/support/every_mail.py send these too"


def test_a_mail_of_ours_that_comes_back_whole_is_a_machines(sent):
    assert {read_mail(mail.raw).kind for mail in sent[0]} == {"automatic"}


def test_no_subject_of_ours_is_an_order(sent):
    assert [order for mail in sent[0] for order in script_of_text(mail.subject).orders] == []


def test_the_marks_hold_alone_wherever_the_opening_is_cut_off(texts, pages):
    assert [order for text in texts for order in orders_in(without_sentinel(text))] == []
    assert [order for page in pages for order in orders_in(without_sentinel(page), "html")] == []
    lines = {line for text in texts for line in text.splitlines()}
    assert [line for line in lines if script_of_text(line).orders] == []


def test_the_marks_hold_alone_when_lines_or_paragraphs_are_wrapped_again_at_any_width(texts):
    pieces = {piece for text in texts for gap in ("\n", "\n\n") for piece in without_sentinel(text).split(gap)}
    wrapped = {tuple(lines) for piece in pieces for width in range(40, 81) for lines in wrappings(piece, width)}
    lines = {line for lines in wrapped for line in lines}
    assert len(lines) > 5000
    assert [line for line in lines if isinstance(read_line(line), Action)] == []
    assert any(script_of_text(without_marks(line)).orders for line in lines)


@pytest.mark.parametrize("width", [40, 64, 72, 78])
def test_the_marks_hold_alone_when_the_reader_joins_wrapped_lines_up_again(texts, width):
    paragraphs = {paragraph for text in texts for paragraph in without_sentinel(text).split("\n\n")}
    assert [order for paragraph in paragraphs for order in orders_in(textwrap.fill(paragraph, width))] == []


def test_the_marks_hold_alone_when_a_whole_mail_is_wrapped_as_one_paragraph(texts):
    for number, text in enumerate(texts):
        assert orders_in(textwrap.fill(" ".join(without_sentinel(text).split()), 40 + number % 41)) == []


def test_the_sentinel_holds_alone(texts, pages):
    assert sum(bool(orders_in(without_marks(without_sentinel(text)))) for text in texts) > 10
    for form in "{}", "Thanks!{}", "Thanks\n\n{}":
        assert [order for text in texts for order in orders_in(form.format(without_marks(text)))] == []
    assert [order for page in pages for order in orders_in(without_marks(page), "html")] == []


@pytest.mark.parametrize(
    ("opening", "prefix"), [(ATTRIBUTION, "> "), ("", "> "), ("", "| "), (ATTRIBUTION, "    "), (HEADER_BLOCK, "")]
)
def test_telling_quoted_lines_from_typed_ones_holds_alone(texts, opening, prefix):
    for text in texts:
        quote = textwrap.indent(without_marks(without_sentinel(text)), prefix, lambda _: True)
        assert orders_in(f"pending\n\n{opening}{quote}") == ["pending"], text


def test_a_blockquote_holds_alone(pages):
    for page in pages:
        body = re.sub(r"(?s).*<body[^>]*>|</body>.*", "", without_marks(without_sentinel(page)))
        assert orders_in(f'<p>pending</p><blockquote type="cite">{body}</blockquote>', "html") == ["pending"]


def test_a_player_who_copies_the_marks_is_told_to_leave_them_off(club):
    open_war(club)
    answer = club.reply("ann", "«report win»")
    assert "leave off the « » marks" in answer and "«report win»" in answer and "««" not in answer
    assert club.state["battles"][0]["status"] == "open"


def test_a_name_that_is_copied_with_a_hidden_mark_is_still_the_name(club):
    open_war(club)
    assert "Not done" not in club.reply("ann", f"roster Spear{HIDDEN_MARK}")
