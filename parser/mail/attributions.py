"""The lines that a client writes above an earlier mail, known by their shape.

There are three: a sentence ("On 4 Jan 2027 at 09:15, Ann <ann@example.org> wrote:"), a block of header fields, and
a rule with a title. Any of them may follow another.
"""

import re

from msgspec import Struct

from parser.mail.text import Row
from parser.mail.vocabulary import FROM_LABEL, QUOTE_TITLE, SUBJECT_LABEL, WROTE

# Only this much of a line is looked at, which keeps a very long line cheap.
_LOOKED_AT = 400
_LONGEST_SENTENCE_ROWS = 4
_LONGEST_BLOCK_ROWS = 24
_LONGEST_DATE = 70
_SHORTEST_WRAP = 60
_COLONS = (":", "：")

_ADDRESS = re.compile(r"[\w+=-]@[\w-]+\.\w")
_BRACKETED_ADDRESS = re.compile(r"[<(\[] ?[^\s<>()\[\]@]{1,120}@[^\s<>()\[\]]{1,80} ?[>)\]]")
_TIME = re.compile(r"(?<![\d.,])\d\d?(?:[:：.h]| h |[時时시] ?)\d\d(?!\d|\.\d{4})")
_DATE = re.compile(
    r"(?<![\d,.])(?:19[789]|20[0-9]|25[5-9])\d(?!\d| ?(?i:pts|point))"  # Thai years are in the 2500s
    r"|(?<!\d)\d\d?(?:[/.-]|\. )(?:\d\d?|[^\W\d]{3,4}\.?)(?:[/.-]|\. )\d\d|\d ?[月월] ?\d|\d\d? \w{3,5}\.? \d\d\b"
)
_LABELLED = re.compile(r"[^\W\d] ?: |\d: ")
_GLUED_TO_QUOTE = re.compile(r"@[^\s<>]{1,80} ?>[^:<>]{0,40}[:：]")
_OPENS_WITH_DATE = re.compile(r"\d{4}[/年.-]\d")
_FIELD = re.compile(r"\*{0,2}([^\W\d_][^\d:：*@,<>()\[\]]{0,24}?)\*{0,2} ?[:：]\*{0,2}\s*(.*)")
_DASH = "[-_=‐–—─]"
_RULE = re.compile(rf"{_DASH}{{3,}}|(?:- ){{3,}}-")
_TITLED_RULE = re.compile(rf"{_DASH}{{2,}}+ ?(\w.{{0,200}}?){_DASH}{{2,}}+(.*)")


class _Field(Struct):
    row: int
    label: str
    value: str

    def has_address(self) -> bool:
        return _ADDRESS.search(self.value) is not None

    def is_date(self) -> bool:
        return len(self.value) <= _LONGEST_DATE and _has_moment(self.value)

    def is_known(self) -> bool:
        return bool(FROM_LABEL.fullmatch(self.label) or SUBJECT_LABEL.fullmatch(self.label))


class Attribution(Struct):
    end: int
    """The row after its last."""
    has_fields: bool = False
    holds_quote: bool = False
    """The earlier mail begins on the attribution's own line."""


def may_open_attribution(text: str) -> bool:
    """A quick test that most typed lines fail."""
    return ":" in text or "@" in text or not text.isascii() or text.lstrip()[:1] in "-_=" or "20" in text


def attribution_at(rows: list[Row], start: int) -> Attribution | None:
    return _under_rule(rows, start) or _fields(rows, start) or _sentence(rows, start) or _forward_intro(rows, start)


def next_filled(rows: list[Row], start: int) -> int:
    """The first row from `start` on that is not an unquoted blank, or the number of rows."""
    while start < len(rows) and not rows[start].text and rows[start].margin != "quote":
        start += 1
    return start


def is_quote(rows: list[Row], index: int) -> bool:
    return index < len(rows) and rows[index].margin == "quote"


def _text(rows: list[Row], index: int) -> str:
    return rows[index].text[:_LOOKED_AT].strip() if index < len(rows) and not is_quote(rows, index) else ""


def _has_moment(text: str) -> bool:
    return bool(_TIME.search(text) and _DATE.search(text))


def _under_rule(rows: list[Row], start: int) -> Attribution | None:
    text = _text(rows, start)
    titled = _TITLED_RULE.match(text)
    if not titled and not _RULE.fullmatch(text):
        return None
    below = next_filled(rows, start + 1)
    if found := _fields(rows, below, is_ruled=True) or _sentence(rows, below):
        return found
    if not titled:
        return None
    title, rest = titled.groups()
    if QUOTE_TITLE.search(title) or WROTE.search(title) or _ADDRESS.search(text) or _has_moment(text):
        return None if "PGP" in title else Attribution(start + 1, holds_quote=bool(rest))
    return Attribution(start + 1) if is_quote(rows, below) and not rest else None


def _field(text: str, row: int) -> _Field | None:
    """A client's label has one capital, unlike "on Friday" and "As Rust Host"."""
    found = _FIELD.match(text)
    if not found:
        return None
    field = _Field(row, found[1].strip(), found[2])
    _, *later_words = field.label.split()
    is_label = not field.label[0].islower() and len(later_words) < 3 and not any(map(str.istitle, later_words))
    return field if is_label or field.is_known() else None


def _field_run(rows: list[Row], start: int) -> list[_Field]:
    """The fields from `start` on. A value may wrap, and some clients double the line breaks."""
    fields: list[_Field] = []
    for index in range(start, min(len(rows), start + _LONGEST_BLOCK_ROWS)):
        text = _text(rows, index)
        field = _field(text, index)
        if field and all(field.label != earlier.label for earlier in fields):
            fields.append(field)
        elif field or not fields or is_quote(rows, index) or index - fields[-1].row > 2:
            break
        elif index == fields[-1].row + 1 and (
            not fields[-1].value or fields[-1].value.endswith("<") or text[:1] == "<"
        ):
            fields[-1].value += text
    return fields


def _fields(rows: list[Row], start: int, *, is_ruled: bool = False) -> Attribution | None:
    first = _field(_text(rows, start), start)
    if not first or not (_opens_block(first, _field(_text(rows, start + 1), start + 1)) or not first.value):
        return None
    fields = _field_run(rows, start)
    if not _opens_block(fields[0], fields[1] if len(fields) > 1 else None) or not _is_header_block(fields, is_ruled):
        return None
    return Attribution(fields[-1].row + 1, has_fields=True)


def _opens_block(first: _Field, second: _Field | None) -> bool:
    """Keeps a typed "Troops: Scrap Mob, 60" out of the header block under it."""
    if first.is_known() or first.has_address() or first.is_date():
        return True
    if not second or second.is_known() or second.row > first.row + 1 or any(map(str.isdigit, first.value)):
        return False
    return second.is_date()


def _is_header_block(fields: list[_Field], is_ruled: bool) -> bool:
    addresses = sum(field.has_address() for field in fields)
    is_dated = any(field.is_date() for field in fields)
    if senders := [field for field in fields if FROM_LABEL.fullmatch(field.label)]:
        has_subject = any(SUBJECT_LABEL.fullmatch(field.label) for field in fields)
        if is_dated or has_subject or senders[0].has_address() or (addresses and len(fields) > 1):
            return True
    evidence = len(fields) + is_ruled
    if is_dated:
        return evidence >= (3 if addresses else 4)
    return evidence >= 4 and (addresses > 1 or any(_BRACKETED_ADDRESS.search(field.value) for field in fields))


def _sentence(rows: list[Row], start: int) -> Attribution | None:
    text = _text(rows, start)
    glued = _GLUED_TO_QUOTE.search(text)
    if glued and glued.end() < len(text) and _is_sentence(head := text[: glued.end()]) and _has_moment(head):
        return Attribution(start + 1, holds_quote=True)
    if rows[start : start + 1] and rows[start].margin == "attribution" and text.endswith(_COLONS):
        return Attribution(start + 1)
    for end in range(start + 1, start + _LONGEST_SENTENCE_ROWS + 1):
        if _is_sentence(text):
            return Attribution(end)
        following = _text(rows, end)
        if not _wraps(text, _text(rows, end - 1), following):
            break
        text += " " + following
    return Attribution(end) if _is_bare_sentence(text, is_above_quote=is_quote(rows, next_filled(rows, end))) else None


def _is_sentence(text: str) -> bool:
    if not text.endswith(_COLONS) or _LABELLED.search(text):
        return False
    if _has_moment(text) or _BRACKETED_ADDRESS.search(text) or (_ADDRESS.search(text) and _DATE.search(text)):
        return True
    return bool(WROTE.search(text)) and (not text[0].islower() or len(text.split()) <= 3)


def _is_bare_sentence(text: str, *, is_above_quote: bool) -> bool:
    """One with no colon: "2027/1/4 Ann <ann@example.org>"."""
    if not _BRACKETED_ADDRESS.search(text) or _LABELLED.search(text):
        return False
    if _OPENS_WITH_DATE.match(text):
        return True
    return _has_moment(text) and (is_above_quote or not text[0].islower())


def _wraps(so_far: str, last: str, following: str) -> bool:
    """Whether `following` can be the rest of a sentence, and not a new one under a typed line."""
    if not following or so_far.endswith(_COLONS) or not (_DATE.search(so_far) or _BRACKETED_ADDRESS.search(so_far)):
        return False
    if last.endswith("<") or following.startswith("<"):
        return True
    if (_DATE.search(so_far) and _has_moment(following)) or (_ADDRESS.search(so_far) and _ADDRESS.search(following)):
        return False
    if not _TIME.search(so_far) and not _ADDRESS.search(so_far):
        return False
    is_tail = following.endswith(_COLONS) and len(following.split()) <= 3
    if is_tail and (WROTE.match(following) or following in _COLONS):
        return True
    is_full = len(last) + 1 + len(following.partition(" ")[0]) > _SHORTEST_WRAP
    return (is_tail and _has_moment(so_far) and bool(_ADDRESS.search(so_far))) or (
        is_full and (following.endswith((*_COLONS, "<")) or bool(_BRACKETED_ADDRESS.search(following)))
    )


def _forward_intro(rows: list[Row], start: int) -> Attribution | None:
    """A few words and a colon above a header block, quoted or not: "Begin forwarded message:"."""
    text = _text(rows, start)
    if not text.endswith(_COLONS) or len(text.split()) > 6 or text[0].islower():
        return None
    below = next_filled(rows, start + 1)
    if not is_quote(rows, below):
        return _fields(rows, below)
    unquoted = [Row(row.text.lstrip("> ")) for row in rows[below : below + _LONGEST_BLOCK_ROWS]]
    return Attribution(start + 1) if _fields(unquoted, next_filled(unquoted, 0)) else None
