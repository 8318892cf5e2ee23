"""Whatever a client does to a mail of ours on its way back, it holds no order. Each defence holds by itself."""

import re
import textwrap
from contextlib import closing
from pathlib import Path

import pytest

import templates
from engine.core.actions import Action
from gateway.channels.mail.intake.incoming import examine
from gateway.rendering import render
from gateway.storage.inbox import StoredMessage
from parser.english.sentences import read_line
from parser.mail.model import HIDDEN_MARK, SENTINEL
from parser.mail.reader import read_mail
from parser.orders.script import script_of_mail, script_of_text
from tests.support import every_mail
from tests.support.club import ADDRESS, Club
from tests.support.publishing import open_war

TEMPLATES = Path(templates.__file__).parent
NOT_MAILS = {"frame", "buttons"}
ATTRIBUTION = "On Mon, 4 Jan 2027 at 09:15, Fieldpost <orders@club.example> wrote:\n"
HEADER_BLOCK = "From: Fieldpost <orders@club.example>\nSent: 04 January 2027 09:15\nTo: Ann\nSubject: Battle 1\n\n"


@pytest.fixture(scope="module")
def played(tmp_path_factory):
    """A club that has sent every kind of mail, and the (rule set, kind) of every message."""
    kinds = set()

    def noting(app, connection, message, *rest):
        kinds.add((message.campaign.setup.rules if message.campaign else None, message.kind))
        return render(app, connection, message, *rest)

    with closing(Club(tmp_path_factory.mktemp("home"), drawing=True)) as club:
        with pytest.MonkeyPatch.context() as patch:
            patch.setattr("gateway.channels.mail.outgoing.text.render", noting)
            patch.setattr("gateway.orders.receipt.render", noting)
            for play in every_mail.PLAYS:
                play(club)
            club.mail()
        yield club, kinds


@pytest.fixture(scope="module")
def sent(played):
    """One mail for each different text, and the kinds."""
    club, kinds = played
    return list({re.sub(r"fp[a-z2-7]{20,}", "", mail.text): mail for mail in club.mail()}.values()), kinds


@pytest.fixture(scope="module")
def echo(played):
    """The script that the gateway reads, when a text comes back in answer to a mail."""
    club = played[0]

    def script(mail, text, subtype="plain"):
        head = f"From: {mail.to}\nSubject: Re: it\nIn-Reply-To: {mail.message['Message-ID']}\n"
        raw = f"{head}Content-Type: text/{subtype}; charset=utf-8\n\n{text}".encode()
        stored = StoredMessage(1, mail.to, None, ADDRESS, "smtp", "waiting", club.now, False, raw)
        with club.app.database.reading() as connection:
            return examine(club.app, connection, stored).script

    return script


def pieces_of(mails, *gaps):
    """Each different line or paragraph, with a mail that has it."""
    return {piece: mail for mail in mails for gap in gaps for piece in body_of(mail).split(gap)}


def body_of(mail):
    return without_sentinel(mail.exact_text.replace("\r", ""))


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
    return re.sub("[«»]", "", text)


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


def test_no_mail_holds_a_hidden_mark(sent, texts, pages):
    assert len(pages) > 5
    assert [text for text in (*texts, *pages, *(mail.subject for mail in sent[0])) if HIDDEN_MARK in text] == []


def test_the_marks_hold_alone_wherever_the_opening_is_cut_off(texts, pages):
    assert [order for page in pages for order in orders_in(without_sentinel(page), "html")] == []
    lines = {line for text in texts for line in text.splitlines()}
    assert [line for line in lines if script_of_text(line).orders] == []


def test_our_words_are_known_wherever_the_opening_is_cut_off(sent, echo):
    for mail in sent[0]:
        paragraphs = body_of(mail).split("\n\n")
        for start in range(min(len(paragraphs), 4)):
            assert echo(mail, "\n\n".join(paragraphs[start:])).orders == []


def test_our_words_are_known_when_lines_or_paragraphs_are_wrapped_again_at_any_width(sent, echo):
    pieces = pieces_of(sent[0], "\n", "\n\n").items()
    widths = range(40, 81, 3)
    wrapped = {tuple(lines): mail for piece, mail in pieces for width in widths for lines in wrappings(piece, width)}
    lines = {line for lines in wrapped for line in lines}
    runnable = {line for line in lines if isinstance(read_line(line), Action)}
    assert len(lines) > 5000 and len(runnable) > 30
    risky = {"\n".join(lines): mail for lines, mail in wrapped.items() if runnable.intersection(lines)}
    assert [text for text, mail in risky.items() if echo(mail, text).orders] == []


@pytest.mark.parametrize("width", [40, 64, 72, 78])
def test_our_words_are_known_when_the_reader_joins_wrapped_lines_up_again(sent, echo, width):
    wrapped = {textwrap.fill(paragraph, width): mail for paragraph, mail in pieces_of(sent[0], "\n\n").items()}
    assert [text for text, mail in wrapped.items() if echo(mail, text).orders] == []


def test_our_words_are_known_when_a_whole_mail_is_wrapped_as_one_paragraph(sent, echo):
    for number, mail in enumerate(sent[0]):
        text = textwrap.fill(" ".join(body_of(mail).split()), 40 + number % 41)
        assert echo(mail, text).orders == echo(mail, without_marks(text)).orders == []


def test_knowing_our_words_holds_alone_and_leaves_no_sentence_of_ours_to_interpret(sent, echo):
    for mail in sent[0]:
        forms = {"plain": body_of(mail)}
        if page := mail.message.get_body(("html",)):
            forms["html"] = without_sentinel(page.get_content())
        for subtype, text in forms.items():
            script = echo(mail, f"pending\n\n{without_marks(text)}", subtype)
            assert [line.text for line in script.source.lines if re.search(r"\w", line.text)] == ["pending"], text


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


def test_a_player_who_copies_the_marks_is_asked_whether_they_meant_it(club):
    open_war(club)
    answer = club.reply("ann", "«report win»")
    assert "Did you mean this?" in answer and "that you won" in answer
    assert club.state["battles"][0]["status"] == "open"


def test_a_name_that_is_copied_with_a_hidden_mark_is_still_the_name(club):
    open_war(club)
    assert "Not done" not in club.reply("ann", f"roster Spear{HIDDEN_MARK}")
