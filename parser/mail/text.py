"""Plain text to rows: the lines of a body before they are classified."""

import re
from typing import Literal

from msgspec import Struct

from parser.decoding import without_piled_accents

# What a row's surroundings say about it:
#   quote        behind `>` or in a blockquote; people answer below these
#   boxed        in a container for a whole earlier mail
#   cut          the first row of an earlier mail whose end is not marked
#   indented     in a blockquote that may be only an indent
#   attribution  in the element where a client writes its attribution
#   signature    in a signature container
Margin = Literal["", "quote", "boxed", "cut", "indented", "attribution", "signature"]
Link = Literal["", "part", "whole"]  # how much of a row's text is a link to a web page

_EMOJI = "[\u2190-\u2bff\ufe0f\U0001f300-\U0001faff]"
# Controls, soft hyphens, zero-width characters, direction marks and Apple's stand-in for a picture.
_INVISIBLE = re.compile(
    "[\0-\x08\x0e-\x1f\x7f-\x84\x86-\x9f\xad\u061c\u180e\u200b\u200c\u200e\u200f\u202a-\u202e\u2060-\u206f\ufeff\ufffc]"
    f"|\u200d(?!(?<={_EMOJI}\u200d){_EMOJI})"  # a joiner stays where it makes one emoji of two
    "|\u034f(?<![\\w\u0300-\u034e]\u034f)"  # the hidden mark of our older mail stays, behind a word
)
_ODD_SPACE = re.compile("[\xa0\u2000-\u200a\u202f\u205f]")
_ASCII_CONTROLS = dict.fromkeys([*range(9), *range(14, 32), 127])

# Clients wrap at 70 to 80 columns. A longer line shows that this one does not.
_NARROWEST_WRAP = 70
_WIDEST_WRAP = 80


class Row(Struct, gc=False):
    text: str
    margin: Margin = ""
    wrapped: bool = False
    link: Link = ""


def is_quote(rows: list[Row], index: int) -> bool:
    return index < len(rows) and rows[index].margin == "quote"


def next_filled(rows: list[Row], start: int) -> int:
    """The first row from `start` on that is not an unquoted blank, or the number of rows."""
    while start < len(rows) and not rows[start].text and rows[start].margin != "quote":
        start += 1
    return start


def visible(text: str) -> str:
    if text.isascii():
        return text.translate(_ASCII_CONTROLS)
    return without_piled_accents(_ODD_SPACE.sub(" ", _INVISIBLE.sub("", text)))


def one_line(text: str) -> str:
    return " ".join(visible(text).split())


def prefix_margin(line: str) -> Margin:
    """A `>` or a `|` in front quotes a line, unless the bar opens a table row."""
    first = line.lstrip()[:1]
    return "quote" if first in (">", "＞") or (first == "|" and not _is_table_row(line)) else ""


def _is_table_row(line: str) -> bool:
    return line.endswith("|") and line.count("|") > 2


def split_lines(text: str) -> list[str]:
    """Clients put `>` only after a line feed, so what follows a rarer kind of break in a quote is still the quote."""
    lines = text.splitlines()
    if not text or ("\n" not in text and "\r" in text) or len(lines) == text.count("\n") + (not text.endswith("\n")):
        return lines
    lines = []
    for line in text.removesuffix("\n").split("\n"):
        pieces = line.splitlines() or [""]
        lines += [" ".join(pieces)] if prefix_margin(pieces[0]) else pieces
    return lines


def plain_rows(text: str) -> list[Row]:
    rows = []
    before = ""
    for line in split_lines(visible(text)):
        line = line.rstrip()
        margin = prefix_margin(line)
        rows.append(Row(line, margin, not margin and may_be_wrapped(before, line)))
        before = line
    return rows


def may_be_wrapped(before: str, line: str) -> bool:
    if not line or not _NARROWEST_WRAP // 2 < len(before) <= _WIDEST_WRAP or line[0] in " \t":
        return False
    is_unfinished = before[-1].isalnum() or before[-1] in ",;'’\"”&"
    return is_unfinished and len(before) + 1 + len(line.partition(" ")[0]) > _NARROWEST_WRAP


def flowed_rows(text: str, *, delete_space: bool) -> list[Row]:
    """Undo `format=flowed` (RFC 3676): a line that ends in a space goes on in the next one of its quote depth."""
    paragraphs: list[list[str]] = []
    open_depth = None
    for line in split_lines(visible(text)):
        content = line.lstrip(">")
        depth = len(line) - len(content)
        content = content.removeprefix(" ")
        is_signature_mark = content == "-- "
        if depth != open_depth or is_signature_mark:
            paragraphs.append([">" * depth + " " if depth else ""])
        flows = content.endswith(" ") and not is_signature_mark
        paragraphs[-1].append(content[:-1] if flows and delete_space else content)
        open_depth = depth if flows else None
    lines = ("".join(pieces).rstrip() for pieces in paragraphs)
    return [Row(line, prefix_margin(line)) for line in lines]
