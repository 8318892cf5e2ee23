"""Share a document's blocks out among posts, cutting between rows, and inside one only if it is too long by itself."""

from bisect import bisect_left
from collections.abc import Callable, Iterator
from itertools import groupby

from msgspec.structs import replace

from digests.document import (
    Block,
    Bullets,
    Heading,
    Image,
    Lines,
    Link,
    Paragraph,
    Plain,
    Quote,
    Rule,
    Span,
    Strong,
    Table,
)

Fits = Callable[[list[Block]], bool]


def share_out(blocks: list[Block], fits: Fits) -> list[list[Block]]:
    """`fits` says whether some blocks make a post within the limit."""
    posts: list[list[Block]] = [[]]
    for block in blocks:
        for piece in _with_short_rows(block, fits):
            _place(piece, posts, fits)
    return posts


def _place(block: Block, posts: list[list[Block]], fits: Fits) -> None:
    while not fits([*posts[-1], block]):
        post = posts[-1]
        if isinstance(block, Rule):  # the end of the post divides just as well
            return
        heading = post[-1:] if post and isinstance(post[-1], Heading) else []
        if not fits([*heading, block]) and (count := _rows_that_fit(block, post, fits)):
            post.append(_rows(block, slice(count)))
            block = _rows(block, slice(count, None))
            posts.append([])
        elif heading and len(post) > 1 and fits([*heading, _rows(block, slice(1))]):
            posts.append([post.pop()])
        else:
            posts.append([])
    posts[-1].append(block)


def _rows_that_fit(block: Block, post: list[Block], fits: Fits) -> int:
    return longest(_row_count(block) - 1, lambda count: fits([*post, _rows(block, slice(count))]))


def longest(most: int, fits: Callable[[int], bool]) -> int:
    """The largest count up to `most` that fits, or 0."""
    return bisect_left(range(1, most + 1), True, key=lambda count: not fits(count))


def _row_count(block: Block) -> int:
    match block:
        case Table(_, rows) | Bullets(rows) | Lines(rows) | Quote(rows):
            return len(rows)
    return 1


def _rows(block: Block, part: slice) -> Block:
    match block:
        case Table():
            return replace(block, rows=block.rows[part])
        case Bullets() | Lines():
            return replace(block, items=block.items[part])
        case Quote():
            return Quote(block.paragraphs[part])
    return block


def _with_short_rows(block: Block, fits: Fits) -> Iterator[Block]:
    """The same content, as blocks of which any one row fits a post."""
    if fits([block]):
        yield block
        return
    match block:
        case Paragraph(spans):
            yield from map(Paragraph, _cut(spans, lambda part: fits([Paragraph(part)])))
        case Bullets(items) | Lines(items):
            kind = type(block)
            yield kind([part for item in items for part in _cut(item, lambda part: fits([kind([part])]))])
        case Quote(paragraphs):
            parts = (part for text in paragraphs for part in _cut([Plain(text)], lambda part: fits([_quote(part)])))
            yield Quote([part[0].text for part in parts])
        case Table():
            yield from _short_table_rows(block, fits)
        case Heading(text) | Image(note=text):
            yield from _with_short_rows(Paragraph([Strong(text)]), fits)


def _quote(spans: list[Span]) -> Quote:
    return Quote([span.text for span in spans])


def _short_table_rows(table: Table, fits: Fits) -> Iterator[Block]:
    for is_short, rows in groupby(table.rows, key=lambda row: fits([replace(table, rows=[row])])):
        if is_short:
            yield replace(table, rows=list(rows))
            continue
        for row in rows:
            items: list[list[Span]] = [
                [Strong(title), Plain(f" {cell}")] for title, cell in zip(table.header, row, strict=False)
            ]
            yield from _with_short_rows(Bullets(items), fits)


def _cut(spans: list[Span], fits: Callable[[list[Span]], bool]) -> Iterator[list[Span]]:
    """Runs of spans that fit, cut between words where there are any."""
    run: list[Span] = []
    for span in spans:
        if isinstance(span, Link) and not fits([replace(span, text="…" * 20)]):
            span = Plain(f"{span.text} {span.url}")
        while not fits([*run, span]):
            end = _break_point(run, span, fits)
            yield [*run, replace(span, text=span.text[:end])]
            run, span = [], replace(span, text=span.text[end:])
        run.append(span)
    if run:
        yield run


def _break_point(run: list[Span], span: Span, fits: Callable[[list[Span]], bool]) -> int:
    def fits_up_to(end: int) -> bool:
        return fits([*run, replace(span, text=span.text[:end])])

    end = longest(len(span.text), fits_up_to)
    word_end = span.text.rfind(" ", 0, end + 1)
    if word_end > 0 and fits_up_to(word_end):
        return word_end
    return 0 if run else max(end, 1)
