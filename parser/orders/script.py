"""A mail's lines to a script: the orders to try, top to bottom, and the lines to list as not read."""

import re

from engine.core.actions import Action, ListAction
from parser.mail.model import Line, Mail
from parser.orders.blocks import END, BlockFiller, find_end, one_line_message, opens_block
from parser.orders.model import Aside, Mistake, Reservation, Script, Source, Statement
from parser.orders.sentences import Reading, read_line
from parser.rosters.model import ListLimits

_REPLY_PREFIX = re.compile(r"(?i)\s*(?:re|aw|sv|antw|odp|res|r)\s*:")
_MOST_LINES_BELOW = 300  # of a signature or an unmarked quote, that are searched for orders to report


def script_of_text(text: str, limits: ListLimits = ListLimits()) -> Script:  # noqa: B008 (frozen)
    return read_script(Source([Line(line, "typed") for line in text.splitlines()]), limits)


def script_of_mail(mail: Mail, limits: ListLimits = ListLimits()) -> Script:  # noqa: B008 (frozen)
    """The body's orders; or, if it has none, those of an attached text file, or the one in a new mail's Subject."""
    if mail.kind != "human":
        return Script(Source([]))
    typed = _typed(mail.lines)
    script = read_script(Source(typed, mail.attachments), limits)
    attached = _typed(mail.attached_lines)
    is_forward = mail.headers.is_reply and not _REPLY_PREFIX.match(mail.headers.subject)
    if not script.statements:
        subject = [] if mail.headers.is_reply else _subject_order(mail.headers.subject)
        if subject and isinstance(read_line(subject[0].text), ListAction):
            script = read_script(Source(subject + typed, mail.attachments), limits)
        else:
            lines = subject + ([] if is_forward else attached)
            script = read_script(Source(lines), limits, script.asides)
            attached = attached if is_forward else []
    script.asides += _order_like(attached, "attached")
    script.asides += _order_like([line for line in mail.lines if line.role == "signature"], "signature")
    script.asides += _order_like([line for line in mail.lines if line.role in ("below", "attribution")], "below")
    return script


def _typed(lines: list[Line]) -> list[Line]:
    """A line that wraps on from a quoted one may be the quote's own overflow, so it follows an empty line of chat."""
    typed = []
    for earlier, line in zip([None, *lines], lines, strict=False):
        if line.role == "typed":
            typed += [Line("", "typed"), line] if line.wrapped and earlier and earlier.role != "typed" else [line]
    return typed


def _subject_order(subject: str) -> list[Line]:
    reading = read_line(subject)
    is_order = isinstance(reading, ListAction) or (isinstance(reading, Action) and not opens_block(reading))
    return [Line(subject, "typed")] if is_order else []


def _order_like(lines: list[Line], why: Reservation) -> list[Aside]:
    texts = (line.text.strip() for line in lines[:_MOST_LINES_BELOW])
    return [Aside(text, why) for text in texts if isinstance(read_line(text), Action)]


def read_script(source: Source, limits: ListLimits, asides: list[Aside] | None = None) -> Script:
    script = Script(source, asides=asides or [])
    texts = [line.text for line in source.lines]
    readings = [read_line(text) if text.strip() else "chat" for text in texts]
    filler = BlockFiller(source.attachments, limits)
    place = 0
    while place < len(texts):
        text, reading, place = _next_sentence(source.lines, readings, place)
        if isinstance(reading, Mistake):
            script.statements.append(Statement(text, mistake=reading))
        elif isinstance(reading, str):
            if re.search(r"\w", text) and not END.fullmatch(text):
                script.asides.append(Aside(text, reading))
        elif opens_block(reading):
            stop, closed = find_end(texts, readings, place)
            script.statements.append(_block(text, reading, texts[place:stop], closed, filler))
            place = stop + closed if script.statements[-1].block or closed else place
        else:
            script.statements.append(Statement(text, reading))
    script.asides += filler.unread
    return script


def _next_sentence(lines: list[Line], readings: list[Reading], place: int) -> tuple[str, Reading, int]:
    """The line at `place`, joined again with what a client's hard wrap cut off it; and the place after it."""
    text, reading = lines[place].text.strip(), readings[place]
    after = place + 1
    if lines[place].wrapped and reading != "chat" and _follows_chat(lines, readings, place):
        return text, "wrapped", after
    while reading != "chat" and not opens_block(reading) and after < len(lines) and lines[after].wrapped:
        if readings[after] != "chat" or after - place > 10:
            break
        text = f"{text} {lines[after].text.strip()}"
        reading, after = read_line(text), after + 1
    return text, reading, after


def _follows_chat(lines: list[Line], readings: list[Reading], place: int) -> bool:
    """Whether the line may be only the tail of a wrapped sentence. Clients do not put a capital on a tail."""
    return place > 0 and isinstance(readings[place - 1], str) and not lines[place].text.lstrip()[:1].isupper()


def _block(text: str, action: Action, lines: list[str], closed: bool, filler: BlockFiller) -> Statement:
    if not (closed and any(lines)) and (message := one_line_message(action)):
        return Statement(text, message)
    statement = Statement(text, action, block=lines, unclosed=not closed and any(lines))
    try:
        statement.action = filler.fill(action, lines)
    except Mistake as mistake:
        statement.mistake = mistake
    return statement
