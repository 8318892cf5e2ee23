"""Finding our own words among the typed lines of a mail, where a responder or a client put them back unquoted.

The unquoted lines are one stream of words. A line is ours if it lies wholly within a stretch of that stream that a
mail of ours has too, and that holds some of our prose. So an example that a player copies still counts, however long.
"""

import re
from collections.abc import Callable, Iterable, Iterator
from itertools import groupby

from msgspec import Struct
from msgspec.structs import replace

from parser.english.blocks import END, takes_list
from parser.mail.fingerprints import MOST_WORDS, PROSE, RUN, found_in, hashes_of, words_of
from parser.mail.model import SENTINEL, Line, Mail
from parser.mail.vocabulary import SIGN_OFF
from parser.orders.model import Script
from parser.readings import CLOSING_MARK, OPENING_MARK

_GREETING = re.compile(r"(?:(?i:hi|hello|hey|dear) )?(?:[A-Z][^\W\d]*)?\W*")  # or a name by itself
_LONGEST_GREETING = 40
_LONGEST_LINE = 100_000


class Echo(Struct):
    mail: Mail
    """With the lines that are ours as quoted ones."""
    lines: list[str]


class _Placed(Struct):
    line: Line
    start: int  # in the stream of words
    stop: int


def find_echo(mail: Mail, script: Script, sent: Callable[[], Iterable[bytes]]) -> Echo | None:
    """`sent` gives the fingerprints of our mails. It is not called for exact orders, greetings and blank lines."""
    ours = echoed_lines([*mail.lines, *mail.attached_lines], script, sent)
    if not ours:
        return None
    mail = replace(mail, lines=requoted(mail.lines, ours), attached_lines=requoted(mail.attached_lines, ours))
    return Echo(mail, [line.text.strip() for line in ours])


def echoed_lines(lines: list[Line], script: Script, sent: Callable[[], Iterable[bytes]]) -> list[Line]:
    # A sentence of ours can pass for an attribution or a signature, so the stream goes on through those.
    unquoted = [line for line in lines if line.role != "quoted" and line.text]
    if _is_all_exact(unquoted, script) and not _has_unknown_quote(lines):
        return []
    words, placed = _stream(unquoted)
    hashes = hashes_of(words)
    return list(_our_lines(placed, hashes, found_in(sent(), hashes), script)) if hashes else []


def requoted(lines: list[Line], ours: list[Line]) -> list[Line]:
    places = {id(line) for line in ours}  # an equal line elsewhere may be the player's own
    return [Line(line.text, "quoted") if id(line) in places else line for line in lines]


def _is_all_exact(lines: list[Line], script: Script) -> bool:
    exact = _exact_lines(script)
    return all(line.text.strip() in exact or _is_greeting(line.text) for line in lines if line.role == "typed")


def _has_unknown_quote(lines: list[Line]) -> bool:
    """Then the mail that it quotes may have begun above the place where the reader saw it begin."""
    return any(line.role == "below" for line in lines) and not any(SENTINEL in line.text for line in lines)


def _exact_lines(script: Script) -> set[str]:
    """With their blocks, so that a player may paste a roster or a passage from our mail into one."""
    exact = {""}
    for statement in script.statements:
        if statement.action:
            exact.add(statement.text)
            exact.update(map(str.strip, () if statement.unclosed else statement.block))
    return exact


def _lines_of_open_lists(script: Script) -> set[str]:
    """A roster of ours may be pasted without an `end`, under an order that is the player's own."""
    lists = (one for one in script.statements if takes_list(one.action))
    return {line.strip() for one in lists if one.unclosed for line in one.block}


def _is_greeting(text: str) -> bool:
    text = text.strip()
    return len(text) <= _LONGEST_GREETING and any(form.fullmatch(text) for form in (_GREETING, SIGN_OFF, END))


def _stream(lines: list[Line]) -> tuple[list[str], list[_Placed]]:
    words: list[str] = []
    placed = []
    for line in lines[:MOST_WORDS]:
        start = len(words)
        words += words_of(line.text[:_LONGEST_LINE], MOST_WORDS - start)
        if len(words) == MOST_WORDS:
            break
        if len(words) > start and len(line.text) <= _LONGEST_LINE:
            placed.append(_Placed(line, start, len(words)))
    return words, placed


def _our_lines(placed: list[_Placed], hashes: list[int], known: set[int], script: Script) -> Iterator[Line]:
    """An exact order is no evidence against itself: our prose may well have put it in the same words."""
    exact, listed = _exact_lines(script), _lines_of_open_lists(script)
    marked = {ignored.text for ignored in script.ignored_lines if ignored.why == "marked"}
    first = 0
    for start, stop, has_prose in _stretches(hashes, known):
        while first < len(placed) and placed[first].stop <= start:
            first += 1
        last = first
        while last < len(placed) and placed[last].start < stop:
            last += 1
        touched = placed[first:last]
        loose = [one.line.text for one in touched if one.line.text.strip() not in exact]
        if all(one.line.text.strip() in listed for one in touched):
            continue
        within = [one.line for one in touched if start <= one.start and one.stop <= stop]
        if has_prose and not all(map(END.fullmatch, loose)):
            yield from within
        elif any(text.count(OPENING_MARK) != text.count(CLOSING_MARK) for text in loose):
            # A quotation was wrapped with its marks on. Whoever copied them is still told to leave them off.
            yield from (line for line in within if line.text.strip() not in marked)


def _stretches(hashes: list[int], known: set[int]) -> Iterator[tuple[int, int, bool]]:
    """Where each stretch of known words starts and stops, and whether it has prose."""
    start = 0
    for is_known, group in groupby(hashes, lambda hashed: hashed in known or hashed | PROSE in known):
        runs = list(group)
        if is_known:
            yield start, start + len(runs) + RUN - 1, any(hashed | PROSE in known for hashed in runs)
        start += len(runs)
