"""The plain text of one of our messages as a document, so that it reads well on a forum."""

import re
from collections.abc import Collection, Iterator, Mapping
from itertools import groupby

from digests.document import Block, Bullets, Document, Emphasis, Heading, Lines, Link, Plain, Rule, Span, Strong, Table

_SMALL_PRINT = "· · ·"
_ITEM = re.compile(r" *[-•] +| {2,}")
_LABEL = re.compile(r"[^\W\d_](?:[^\W\d_]| ){0,12}:(?= )")
_HEADING = re.compile(r"== (.+) ==")
_UNDERLINE = re.compile(r"-*(?:  -*)+")
_GAP = re.compile(r"(?<=\S) {2,}")
_LONGEST_CAPTION = 60


def document_of_text(
    text: str, title: str = "", *, colours: Mapping[str, str] | None = None, links: Collection[str] = ()
) -> Document:
    """`colours` has the armies. An address becomes a link only if it starts with one of `links`: a name can be one."""
    spans = _Spans(colours or {}, links)
    words, _, small_print = text.partition(f"\n{_SMALL_PRINT}\n")
    blocks = [block for part in re.split(r"\n\s*\n", words) for block in _blocks(part.splitlines(), spans)]
    if small_print.strip():
        blocks += [Rule(), Lines([list(spans.of(line, Emphasis)) for line in small_print.splitlines()])]
    return Document(title, blocks, dict(colours or {}))


class _Spans:
    def __init__(self, armies: Collection[str], links: Collection[str]) -> None:
        self._pattern = re.compile(
            rf"«.*?(?:»(?![^«]*»)|$)|(?<!\S)(?P<link>{_any_of(links)}(?:[/?#][\w/?#&=%~+.-]*?)?)(?=[.,;:]?(?:\s|$))"
            rf"|(?<!\w)(?P<army>{_any_of(armies)})(?!\w)"
        )

    def of(self, line: str, style: type[Plain | Emphasis] = Plain) -> Iterator[Span]:
        """What stands between « » marks is an example or someone's own words, and is left as it is."""
        place = 0
        for found in self._pattern.finditer(line):
            if found.lastgroup:
                yield style(line[place : found.start()])
                yield Link(found[0], found[0]) if found["link"] else Strong(found[0])
                place = found.end()
        yield style(line[place:])

    def of_line(self, line: str, *, is_caption: bool) -> list[Span]:
        if is_caption:
            return [Strong(line)]
        label = _LABEL.match(line)
        return [Strong(label[0]), *self.of(line[label.end() :])] if label else list(self.of(line))


def _any_of(words: Collection[str]) -> str:
    return f"(?:{'|'.join(map(re.escape, sorted(filter(None, words), key=len, reverse=True))) or '(?!)'})"


def _blocks(lines: list[str], spans: _Spans) -> Iterator[Block]:
    if len(lines) == 1 and (heading := _HEADING.fullmatch(lines[0])):
        yield Heading(heading[1])
    elif len(lines) > 2 and _UNDERLINE.fullmatch(lines[1]) and (table := _table(lines)):
        yield table
    else:
        caption = lines[0] if len(lines) > 1 and _is_caption(lines[0]) else None
        for is_item, group in groupby(lines, key=lambda line: _ITEM.match(line) is not None):
            if is_item:
                yield Bullets([list(spans.of(_GAP.sub(" · ", _ITEM.sub("", line, count=1)))) for line in group])
            else:
                yield Lines([spans.of_line(_GAP.sub(" · ", line), is_caption=line == caption) for line in group])


def _is_caption(line: str) -> bool:
    return line.endswith(":") and len(line) <= _LONGEST_CAPTION and "«" not in line


def _table(lines: list[str]) -> Table | None:
    """None if a row does not keep to the columns of the dashes, as one with wide letters does not."""
    columns = [dashes.span() for dashes in re.finditer("-+", lines[1])]
    header, _, *rows = ([line[start:stop] for start, stop in columns] for line in lines)
    if any(" ".join(row).split() != line.split() for row, line in zip(rows, lines[2:], strict=True)):
        return None
    right = [
        n for n in range(len(columns)) if any(row[n].startswith(" ") and row[n].strip() for row in (header, *rows))
    ]
    return Table([cell.strip() for cell in header], [[cell.strip() for cell in row] for row in rows], right)
