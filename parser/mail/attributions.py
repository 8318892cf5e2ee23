"""The lines that a client writes above an earlier mail, known by their shape.

There are three: a sentence ("On 4 Jan 2027 at 09:15, Ann <ann@example.org> wrote:"), a block of header fields, and
a rule, which may have a title.
"""

import re

from msgspec import Struct

from parser.mail.clues import ADDRESS, BRACKETED_ADDRESS, DATE, TIME, has_moment, is_broken_off, unquoted_text
from parser.mail.datelines import is_date_and_name, is_dated_heading
from parser.mail.header_blocks import LONGEST_BLOCK_ROWS, header_block_end
from parser.mail.text import Row, is_quote, next_filled
from parser.mail.vocabulary import EARLIER_MAIL_TITLE, QUOTE_TITLE, WROTE

_LONGEST_SENTENCE_ROWS = 4
_LONGEST_BRACKETED_ROWS = 9
_LONGEST_TITLE = 120
_TITLE_DECORATION = "-_=‐–—─*~#+<>[]():.： "
_COLONS = (":", "：")

_ANY_CLUE = re.compile(r"[:：@<]|20\d\d|[-_=‐–—─] ?[-_=‐–—─]")
_INNER_COLON = re.compile(r"(\S) ?: ")
_COLON_AFTER_NAME = re.compile(rf"(?:@[^\s<>]{{1,80}} ?>|{WROTE.pattern})[^:<>]{{0,40}}[:：](?!\d)", re.IGNORECASE)
_ENDS_IN_WROTE = re.compile(rf"(?i:{WROTE.pattern})(?: [A-Z][\w-]*){{0,3}}[ .…]*$")
_OPENS_WITH_DATE = re.compile(r"\d{4}[/年.-]\d")
_DASH = "[-_=‐–—─]"
_RULE = re.compile(rf"{_DASH}{{3,}}|(?:- ){{3,}}-")
_TITLED_RULE = re.compile(rf"{_DASH}{{2,}} ?([^\W_].{{0,200}}?) ?{_DASH}{{2,}}(.*)")
_RULE_GLUED_TO_FIELD = re.compile(r"[^-]----{1,30}\s*\w{1,16} ?[:：][^@]{1,120}@")


class Attribution(Struct):
    end: int
    """The row after its last."""
    has_fields: bool = False
    is_glued: bool = False
    """Line breaks were lost, so its rows hold other text too."""


def may_open_attribution(text: str) -> bool:
    """A quick test that most typed lines fail."""
    return _ANY_CLUE.search(text) is not None or _is_title(text)


def _is_title(text: str) -> bool:
    """ "Original Message", within any decoration or none."""
    return len(text) <= _LONGEST_TITLE and EARLIER_MAIL_TITLE.fullmatch(text.strip(_TITLE_DECORATION)) is not None


def is_between_arrows(text: str) -> bool:
    """GroupWise's ">>> Ann <ann@example.org> 1/4/2027 9:15 AM >>>" looks quoted, and the quote under it does not."""
    return text.startswith(">>> ") and text.endswith(" >>>") and has_moment(text)


def attribution_at(rows: list[Row], start: int) -> Attribution | None:
    if _RULE_GLUED_TO_FIELD.search(rows[start].text):
        return Attribution(start + 1, is_glued=True)
    found = _under_rule(rows, start) or _fields(rows, start) or _sentence(rows, start) or _forward_intro(rows, start)
    return found or (Attribution(start + 1) if _is_title(rows[start].text) else None)


def _fields(rows: list[Row], start: int, *, is_ruled: bool = False) -> Attribution | None:
    end = header_block_end(rows, start, is_ruled=is_ruled)
    return Attribution(end, has_fields=True) if end else None


def _under_rule(rows: list[Row], start: int) -> Attribution | None:
    """A rule alone means nothing: people type `---` between orders, and army lists have `-- Core --`."""
    text = unquoted_text(rows, start).strip("* ")
    titled = None if _RULE.fullmatch(text) else _TITLED_RULE.match(text)
    if not titled and not _RULE.fullmatch(text):
        return None
    below = next_filled(rows, start + 1)
    found = _fields(rows, below, is_ruled=True) or _sentence(rows, below)
    if found or not titled:
        return found
    title, rest = titled.groups()
    if QUOTE_TITLE.search(title) or WROTE.search(title) or ADDRESS.search(text) or has_moment(text):
        return None if "PGP" in title else Attribution(start + 1, is_glued=bool(rest))
    return Attribution(start + 1) if is_quote(rows, below) and not rest else None


def _sentence(rows: list[Row], start: int) -> Attribution | None:
    text = unquoted_text(rows, start).strip("*_ ")  # a text part's bold and italics
    if text.endswith(_COLONS) and rows[start].margin == "attribution":
        return Attribution(start + 1)
    if found := _broken_at_bracket(rows, start, text):
        return found
    for end in range(start + 1, start + _LONGEST_SENTENCE_ROWS + 1):
        if _is_sentence(text):
            return Attribution(end)
        if _is_glued_to_quote(text):
            return Attribution(end, is_glued=True)
        following = unquoted_text(rows, end)
        if not _goes_on(text, unquoted_text(rows, end - 1), following):
            break
        text += " " + following
    return Attribution(end) if _is_loose_sentence(text, is_quote(rows, next_filled(rows, end))) else None


def _broken_at_bracket(rows: list[Row], start: int, text: str) -> Attribution | None:
    """Around a linked address, clients add line breaks and empty lines, and its closing `>` then looks like a quote."""
    if not text or text[0].islower() or text.endswith(_COLONS) or not ("<" in text or DATE.search(text)):
        return None
    for end in range(start + 1, min(start + _LONGEST_BRACKETED_ROWS, len(rows))):
        following = rows[end].text[:_LONGEST_TITLE].strip()
        is_open = text.count("<") > text.count(">")
        is_verb = text.endswith(">") and WROTE.match(following)
        if text.endswith(_COLONS) or (following and not (is_open or is_verb or following.startswith("<"))):
            return None
        text = f"{text} {following}".rstrip()
        if following and text.count("<") == text.count(">") and _is_sentence(text):
            return Attribution(end + 1)
    return None


def _is_sentence(text: str) -> bool:
    if not text.endswith(_COLONS) or _has_label(text):
        return False
    if BRACKETED_ADDRESS.search(text):
        return True
    if ADDRESS.search(text) or WROTE.search(text):
        return DATE.search(text) is not None
    return has_moment(text) and not text[0].islower() and not is_dated_heading(text)


def _has_label(text: str) -> bool:
    """True of "on 4 Jan 2027: move", but not of a colon in the writer's name ("Ford: The Return <…> wrote:")."""
    colon = _INNER_COLON.search(text)
    if not colon:
        return False
    is_in_name = has_moment(text[: colon.start()]) or WROTE.search(text, colon.end())
    return colon[1].isdigit() or not (is_in_name and ADDRESS.search(text, colon.end()))


def _is_glued_to_quote(text: str) -> bool:
    if not has_moment(text):
        return False
    colon = _COLON_AFTER_NAME.search(text)
    return colon is not None and has_moment(text[: colon.end()]) and _is_sentence(text[: colon.end()])


def _is_loose_sentence(text: str, is_above_quote: bool) -> bool:
    """One that lacks a date ("Ann wrote:") or a colon ("2027/1/4 Ann <ann@example.org>")."""
    if not text or _has_label(text):
        return False
    if text.endswith(_COLONS):
        # Above a quote, a longer sentence is better left typed: "Dispute because Bo wrote:".
        is_plausible = len(text.split()) <= 3 or not (is_above_quote or text[0].islower())
        return is_plausible and WROTE.search(text) is not None
    if not text[0].islower() and DATE.search(text) and _ENDS_IN_WROTE.search(text):
        return True
    if not ADDRESS.search(text):
        return is_date_and_name(text)
    if _OPENS_WITH_DATE.match(text):
        return True
    return has_moment(text) and not text[0].islower() and BRACKETED_ADDRESS.search(text) is not None


def _goes_on(so_far: str, last: str, following: str) -> bool:
    """Whether `following` can be the rest of a sentence, and not a new one under a typed line."""
    if not following or so_far.endswith(_COLONS) or not (DATE.search(so_far) or BRACKETED_ADDRESS.search(so_far)):
        return False
    if last.endswith("<") or following.startswith("<"):
        return True
    has_address = ADDRESS.search(so_far) is not None
    if (DATE.search(so_far) and has_moment(following)) or (has_address and ADDRESS.search(following)):
        return False
    if not has_address and not TIME.search(so_far):
        return False
    if not following.endswith(_COLONS):
        return is_broken_off(last, following) and (following.endswith("<") or ADDRESS.search(following) is not None)
    is_only_verb = len(following.split()) <= 3 and (WROTE.match(following) or (has_address and has_moment(so_far)))
    return bool(is_only_verb) or is_broken_off(last, following)


def _forward_intro(rows: list[Row], start: int) -> Attribution | None:
    """A few words and a colon above a header block, quoted or not: "Begin forwarded message:"."""
    text = unquoted_text(rows, start)
    if not text.endswith(_COLONS) or len(text.split()) > 6 or text[0].islower():
        return None
    below = next_filled(rows, start + 1)
    if not is_quote(rows, below):
        return _fields(rows, below)
    unquoted = [Row(row.text.lstrip("> ")) for row in rows[below : below + LONGEST_BLOCK_ROWS]]
    return Attribution(start + 1) if header_block_end(unquoted, next_filled(unquoted, 0)) else None
