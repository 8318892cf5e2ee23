"""The From/Sent/To/Subject block that Outlook writes above a quote, and most clients above a forward."""

import re

from msgspec import Struct

from parser.mail.clues import ADDRESS, BRACKETED_ADDRESS, has_moment, is_broken_off, unquoted_text
from parser.mail.text import Row, is_quote
from parser.mail.vocabulary import FROM_LABEL, SUBJECT_LABEL

LONGEST_BLOCK_ROWS = 24
_LONGEST_DATE = 70
# Stars are how Gmail and Thunderbird write a bold label.
_FIELD = re.compile(r"\*{0,2}([^\W\d_][^\d:：*@,<>()\[\]]{0,24}?)\*{0,2} ?[:：]\*{0,2}\s*(.*)")


class _Field(Struct):
    last_row: int
    label: str
    value: str

    def has_address(self) -> bool:
        return ADDRESS.search(self.value) is not None

    def is_date(self) -> bool:
        return len(self.value) <= _LONGEST_DATE and has_moment(self.value)

    def is_known(self) -> bool:
        return bool(FROM_LABEL.fullmatch(self.label) or SUBJECT_LABEL.fullmatch(self.label))


def header_block_end(rows: list[Row], start: int, *, is_ruled: bool = False) -> int | None:
    """The row after the block that opens at `start`, if one does."""
    first = _field(rows, start)
    if not first or (first.value and not _opens_block(first, _field(rows, start + 1))):
        return None
    fields = _field_run(rows, first)
    if not _opens_block(first, _field(rows, first.last_row + 1)) or not _is_header_block(fields, is_ruled):
        return None
    return fields[-1].last_row + 1


def _field(rows: list[Row], index: int) -> _Field | None:
    """A client's label has one capital, unlike "on Friday" and "As Rust Host"."""
    found = _FIELD.match(unquoted_text(rows, index))
    if not found:
        return None
    field = _Field(index, found[1].strip(), found[2])
    _, *later_words = field.label.split()
    is_label = not field.label[0].islower() and len(later_words) < 3 and not any(map(str.istitle, later_words))
    return field if is_label or field.is_known() else None


def _field_run(rows: list[Row], first: _Field) -> list[_Field]:
    """A value may wrap, and some clients double the line breaks."""
    fields = [first]
    for index in range(first.last_row + 1, min(len(rows), first.last_row + LONGEST_BLOCK_ROWS)):
        text, field, last = unquoted_text(rows, index), _field(rows, index), fields[-1]
        gap = index - last.last_row - 1
        if is_quote(rows, index) or gap > 1:
            break
        if field and (field.value or not gap) and all(field.label != other.label for other in fields):
            fields.append(field)
        elif text and not field and not gap and _wraps_into(last, unquoted_text(rows, index - 1), text):
            last.value, last.last_row = f"{last.value} {text}".strip(), index
        elif text:
            break
    return fields


def _wraps_into(field: _Field, line: str, following: str) -> bool:
    lacks_its_address = field.is_known() and not field.has_address() and BRACKETED_ADDRESS.search(following)
    return not field.value or bool(lacks_its_address) or is_broken_off(line, following)


def _opens_block(first: _Field, second: _Field | None) -> bool:
    """Keeps a typed "Troops: Scrap Mob, 60" out of the header block under it."""
    if first.is_known() or first.has_address() or first.is_date():
        return True
    return second is not None and second.is_date() and not any(map(str.isdigit, first.value))


def _is_header_block(fields: list[_Field], is_ruled: bool) -> bool:
    addresses = sum(field.has_address() for field in fields)
    is_dated = any(field.is_date() for field in fields)
    if senders := [field for field in fields if FROM_LABEL.fullmatch(field.label)]:
        has_subject = any(SUBJECT_LABEL.fullmatch(field.label) for field in fields)
        if is_dated or has_subject or senders[0].has_address() or (addresses and len(fields) > 1):
            return True
    evidence = len(fields) + is_ruled
    if is_dated:
        return evidence >= (2 if addresses else 4)
    return evidence >= 4 and (addresses > 1 or any(BRACKETED_ADDRESS.search(field.value) for field in fields))
