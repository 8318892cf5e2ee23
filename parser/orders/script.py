"""A mail's lines to a script: the orders to try, top to bottom, and the lines to list as not read."""

import re
from collections.abc import Iterable, Iterator
from itertools import dropwhile, pairwise

from engine.core.actions import Action, Away, DisputeReport, ListAction
from parser.english.blocks import (
    END,
    BlockEnds,
    BlockFiller,
    one_line_message,
    opens_block,
    reads_as_prose,
    takes_list,
    texts_of,
)
from parser.english.sentences import LONGEST_LINE, read_line, read_literally
from parser.mail.model import SENTINEL, Line, Mail
from parser.mail.quote_tags import with_tagged_quotes
from parser.mail.text import Row, may_be_wrapped, visible
from parser.mail.vocabulary import FORWARD_PREFIX
from parser.orders.model import Script, Source, Statement
from parser.readings import OPENING_MARK, IgnoredLine, IgnoreReason, Mistake, Reading
from parser.rosters.model import ListBudget, ListLimits

DEFAULT_LIMITS = ListLimits()
_MOST_LINES_BELOW = 300  # of a signature or an unmarked quote, that are searched for orders to report
_MOST_DIFFERENT_LINES = 12_000  # more than the longest list that may be pasted
_COST_OF_AN_ORDER = 4  # in lines of chat
_USUAL_LINE = 80
_MOST_REJOINED = 10
_LONGEST_BROKEN_ORDER = 240


def script_of_text(text: str, limits: ListLimits | None = DEFAULT_LIMITS) -> Script:
    rows = with_tagged_quotes([Row(line) for line in visible(text).splitlines()])
    return read_script(Source([Line(row.text, "typed") for row in rows if not row.margin]), limits)


def script_of_order(first_line: str, block: str | None, source: Source) -> Script:
    """One order from a form. Nothing in its block can end that block, or be another order. No list is opened."""
    opening = [" ".join(visible(first_line).split()), *(() if block is None else ("end",))]
    script = read_script(
        Source([Line(text, "typed") for text in opening], source.attachments, extras=source.extras), None
    )
    for statement in script.statements if block is not None else ():
        statement.block = [line.strip() for line in visible(block or "").splitlines()]
        if statement.action and opens_block(statement.action) and not takes_list(statement.action):
            filler = BlockFiller((), ListBudget(DEFAULT_LIMITS))
            _fill(statement, filler)
            script.ignored_lines += filler.unread
    return script


def script_of_mail(mail: Mail, limits: ListLimits | None = DEFAULT_LIMITS) -> Script:
    """The body's orders; or, if it has none, those of an attached text file, or the one in a new mail's Subject.

    A mail with only a hint of a machine has a script too, since an order in it shows that a person wrote it.
    """
    if mail.kind != "human" and mail.hint is None:
        return Script(Source([]))
    typed, attached = _typed(mail.lines), _typed(mail.attached_lines)
    subject = [] if mail.headers.is_reply else [Line(mail.headers.subject, "typed")]
    stock = dict.fromkeys(filter(_is_responders_phrase, typed[:_MOST_LINES_BELOW] + subject if mail.hint else ()))
    if stock:
        typed, subject = ([line for line in lines if line not in stock] for lines in (typed, subject))
    script = read_script(Source(typed, mail.attachments), limits)
    if not script.statements:
        order = [line for line in subject if _may_be_subject(read_line(line.text))]
        if order and isinstance(read_line(order[0].text), ListAction):
            script = read_script(Source([*order, *typed], mail.attachments), limits)
        else:
            in_file, attached = ([], attached) if FORWARD_PREFIX.match(mail.headers.subject) else (attached, [])
            lists = [file for file in mail.attachments if not file.name.lower().endswith(".txt")]
            script = read_script(Source(order + typed + in_file, lists if in_file else mail.attachments), limits)
    script.source.is_hinted = mail.hint is not None
    tried = {text.casefold() for text in script.orders}
    script.ignored_lines += _order_like((line for line in subject if line.text.casefold() not in tried), "subject")
    script.ignored_lines += _order_like(attached, "attached")
    script.ignored_lines += unrun_orders(mail.lines)
    script.ignored_lines += _order_like(stock, "roundabout")
    script.is_cut_short |= mail.is_cut_short
    return script


def unrun_orders(lines: list[Line]) -> list[IgnoredLine]:
    """Those that stand where nothing is run, though their sender may have typed them."""
    return [
        *_order_like((line for line in lines if line.role == "signature"), "signature"),
        *_order_like((line for line in lines if line.role in ("below", "attribution")), "below"),
        *_order_like(_within_our_mail(lines), "below"),
    ]


def _is_responders_phrase(line: Line) -> bool:
    """ "I'm away until 14 March" is an order, and what every responder says. None says it in our own lower case."""
    return not line.text.lstrip().startswith("away") and isinstance(read_line(line.text), Away)


def _within_our_mail(lines: list[Line]) -> Iterator[Line]:
    """No line of ours is an order, so one among them was typed there, unless a client's wrapping made it."""
    for above, line in pairwise(dropwhile(lambda line: SENTINEL not in line.text, lines)):
        text = line.text.lstrip("> ")
        if line.role == "quoted" and text and OPENING_MARK not in text and not may_be_wrapped(above.text, text):
            yield Line(text, line.role)


def _typed(lines: list[Line]) -> list[Line]:
    """A line that wraps on from a quoted one may be the quote's own overflow, so it follows an empty line of chat."""
    typed = []
    for earlier, line in zip([None, *lines], lines, strict=False):
        if line.role == "typed":
            typed += [Line("", "typed"), line] if line.wrapped and earlier and earlier.role != "typed" else [line]
    return typed


def _may_be_subject(reading: Reading) -> bool:
    return isinstance(reading, ListAction) or (isinstance(reading, Action) and not opens_block(reading))


def _order_like(lines: Iterable[Line], why: IgnoreReason) -> list[IgnoredLine]:
    texts = (line.text.strip() for line, _ in zip(lines, range(_MOST_LINES_BELOW), strict=False))
    return [IgnoredLine(text, why) for text in texts if isinstance(read_line(text), Action)]


def read_script(source: Source, limits: ListLimits | None) -> Script:
    """Without limits, no army list is opened: its order has no units until `open_lists` gives it them."""
    script = _ScriptReader(source).read()
    for statement in script.statements:
        statement.is_interpreted = source.is_interpreted
    if limits is not None:
        open_lists(script, ListBudget(limits))
    return script


def open_lists(script: Script, budget: ListBudget) -> None:
    filler = BlockFiller(script.source.attachments, budget)
    for statement in script.statements:
        if takes_list(statement.action):
            _fill(statement, filler)
    script.ignored_lines += filler.unread


def _fill(statement: Statement, filler: BlockFiller) -> None:
    assert statement.action is not None
    try:
        statement.action = filler.fill(statement.action, [Line(text, "typed") for text in statement.block])
    except Mistake as mistake:
        statement.mistake = mistake


def _readings_of(lines: list[Line]) -> list[Reading]:
    """Reading stops short where a mail has more to say than any player has."""
    known: dict[str, Reading] = {"": "chat"}
    readings, room = [], _MOST_DIFFERENT_LINES
    for line in lines:
        if line.text not in known:
            if room <= 0:
                break
            known[line.text] = read_line(line.text)
            cost = 1 if known[line.text] == "chat" else _COST_OF_AN_ORDER
            room -= cost + min(len(line.text), LONGEST_LINE) // _USUAL_LINE
        readings.append(known[line.text])
    return readings


class _ScriptReader:
    def __init__(self, source: Source) -> None:
        self._lines, self._readings = source.lines, _readings_of(source.lines)
        self._script = Script(source, is_cut_short=len(self._readings) < len(source.lines))
        self._ends = BlockEnds(self._lines, self._readings)
        self._filler = BlockFiller((), ListBudget(DEFAULT_LIMITS))
        self._place = 0

    def read(self) -> Script:
        script, order_like = self._script, 0
        while self._place < len(self._readings) and order_like < _MOST_DIFFERENT_LINES:
            start, count = self._place, len(script.statements)
            text, reading = self._next_sentence()
            order_like += reading != "chat"
            if isinstance(reading, Mistake):
                script.statements.append(Statement(text, mistake=reading, literal=read_literally(text)))
            elif isinstance(reading, str):
                self._ignore(text, reading)
            elif opens_block(reading):
                self._take_block(text, reading)
            else:
                script.statements.append(Statement(text, reading, literal=read_literally(text)))
            if len(script.statements) > count:
                script.statements[-1].span = start, self._place
        script.is_cut_short |= self._place < len(self._readings)
        script.ignored_lines += self._filler.unread
        return script

    def _ignore(self, text: str, why: IgnoreReason) -> None:
        if re.search(r"\w", text) and not END.fullmatch(text):
            literal = read_literally(text) if why in ("question", "condition") else None
            self._script.ignored_lines.append(IgnoredLine(text, why, literal, len(self._script.statements)))

    def _next_sentence(self) -> tuple[str, Reading]:
        """The next line, joined again with what a client's hard wrap cut off it."""
        start = self._place
        text, reading = self._lines[start].text.strip(), self._readings[start]
        self._place += 1
        if reading != "chat" and self._may_be_a_tail(start):
            return text, "wrapped"
        while reading != "chat" and self._place - start <= _MOST_REJOINED and self._goes_on(text, reading):
            text = f"{text} {self._lines[self._place].text.strip()}"
            reading = read_line(text)
            self._place += 1
        return text, reading

    def _goes_on(self, text: str, reading: Reading) -> bool:
        place = self._place
        if place == len(self._readings) or not self._lines[place].wrapped or opens_block(reading):
            return False
        is_worth_mending = not isinstance(reading, Mistake) or len(text) <= _LONGEST_BROKEN_ORDER
        is_no_order = self._readings[place] in ("chat", "roundabout", "negation")
        return is_worth_mending and is_no_order and not END.fullmatch(self._lines[place].text)

    def _may_be_a_tail(self, place: int) -> bool:
        """Whether the line may be only the end of a wrapped sentence. Clients do not put a capital on a tail."""
        line = self._lines[place]
        if not (line.wrapped and place) or (line.text[:1].isupper() and not line.text.startswith("I ")):
            return False
        before = self._readings[place - 1]
        return isinstance(before, str) or (isinstance(before, DisputeReport) and line.text.count(" ") < 3)

    def _take_block(self, text: str, action: Action) -> None:
        stop, closed = self._ends.find(action, self._place)
        lines = self._lines[self._place : stop]
        has_text = any(line.text for line in lines)
        if not (closed and has_text) and (message := one_line_message(action)):
            self._script.statements.append(Statement(text, message))
            return
        if not closed and reads_as_prose(text) and not isinstance(action, ListAction):
            self._ignore(text, "unclosed")
            return
        statement = Statement(text, action, block=texts_of(lines), unclosed=not closed and has_text)
        if not takes_list(action):
            _fill(statement, self._filler)
        self._script.statements.append(statement)
        self._place = stop + closed
