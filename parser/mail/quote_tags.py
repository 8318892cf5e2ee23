"""A forum's `[quote]` in plain text, where someone has pasted a post into a mail, a code box or the console."""

import re

from msgspec.structs import replace

from parser.mail.text import Row

# An opening tag counts even without its last bracket, and the name in it may hold brackets of its own.
QUOTE_TAG = (
    r"(?P<unquote>\[ ?/ ?(?:block)?quote(?::\w{1,12})? ?\])"
    r'|\[ ?(?:block)?quote\b(?P<quoting>(?:"[^"\n]{0,200}"|\[[^\[\]\n/]{0,40}\]|[^\[\]\n]){0,400}+)\]?'
)
_QUOTE_TAG = re.compile(QUOTE_TAG, re.IGNORECASE)
_ONLY_TAGS = re.compile(r"(?:\s|\[[^\[\]]{1,40}\])*+")


def with_tagged_quotes(rows: list[Row], *, must_close: bool = False) -> list[Row]:
    """The rows, cut at the edges of each quote. One that is never closed runs to the end, unless it `must_close`.

    A name may hold anything, so a tag in the middle of a line opens a quote only if a later line closes it.
    """
    tags = {n: found for n, row in enumerate(rows) if not row.margin and (found := _tags_in(row.text))}
    if not tags:
        return rows
    last_closed = max((n for n, found in tags.items() if any(tag["unquote"] for tag in found)), default=-1)
    cut: list[Row] = []
    depth, first_quote, last_stray = 0, None, 0
    for n, row in enumerate(rows):
        start = 0
        for tag in _counted(row.text, tags.get(n, []), depth, last_closed - n, must_close):
            if not tag["unquote"]:
                if not depth:
                    cut += _piece(row, start, tag.start(), is_quoted=False)
                    start, first_quote = tag.start(), len(cut) if first_quote is None else first_quote
                depth += 1
            elif depth == 1:
                cut += _piece(row, start, tag.end(), is_quoted=True)
                start, depth = tag.end(), 0
            elif depth:
                depth -= 1
            elif first_quote is not None:  # the words that were quoted had a closing tag in them
                cut += _piece(row, start, tag.end(), is_quoted=True)
                start, last_stray = tag.end(), len(cut)
        cut += _piece(row, start, len(row.text), is_quoted=depth > 0) if start or depth else [row]
    for n in range(first_quote or 0, last_stray):
        cut[n] = replace(cut[n], margin="quote")
    return cut


def _tags_in(text: str) -> list[re.Match[str]]:
    return list(_QUOTE_TAG.finditer(text)) if "[" in text else []


def _counted(
    text: str, tags: list[re.Match[str]], depth: int, rows_to_last_close: int, must_close: bool
) -> list[re.Match[str]]:
    if depth or not tags or tags[0]["unquote"]:
        return tags
    if _ONLY_TAGS.fullmatch(text, 0, tags[0].start()):
        return [] if must_close and rows_to_last_close < 0 else tags
    is_left_open = 2 * sum(not tag["unquote"] for tag in tags) > len(tags)
    return tags if is_left_open and rows_to_last_close > 0 else []


def _piece(row: Row, start: int, stop: int, *, is_quoted: bool) -> list[Row]:
    text = row.text[start:stop].strip()
    return [Row(text, "quote" if is_quoted else row.margin)] if text else []
