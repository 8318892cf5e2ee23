"""What a dialect must say, and the walk through a block that all of them share."""

import re
from abc import ABC, abstractmethod
from collections.abc import Iterator, Mapping
from urllib.parse import quote

from msgspec.structs import replace

from digests.document import (
    Block,
    Bullets,
    Emphasis,
    Heading,
    Icon,
    Image,
    Lines,
    Link,
    Paragraph,
    Plain,
    Quote,
    Span,
    Strong,
    Table,
)
from templates.escaping import one_line
from templates.filters import quoted

DRAWN_RULE = "─" * 20


class Dialect(ABC):
    """The patterns, `bullets`, `quote` and `join` are given text that is already escaped."""

    suffix = ".txt"
    post_limit: int | None = None
    shows_icons = True
    most_attachments: int | None = None  # in one post, as the engine is installed
    attachment_bytes: int | None = None  # of them all
    most_linked_pictures: int | None = None

    title: str
    heading: str
    strong: str
    emphasis: str
    link: str
    image: str
    rule: str
    line_break = "\n"

    def __init__(self, colours: Mapping[str, str] | None = None, *, uploads: bool = False) -> None:
        """With `uploads`, a picture that has no address is sent with the post. Otherwise a person attaches it."""
        self.colours = {one_line(army): colour for army, colour in (colours or {}).items()}
        self.uploads = uploads

    @abstractmethod
    def escape(self, text: str) -> str: ...

    @abstractmethod
    def table(self, table: Table) -> str: ...

    def bullets(self, items: list[str]) -> str:
        return "\n".join(f"- {item}" for item in items)

    def quote(self, paragraphs: list[str]) -> str:
        return "\n> \n".join(f"> {paragraph}" for paragraph in paragraphs)

    def bold(self, words: str) -> str:
        return self.strong.format(self.escape(words))

    def upload(self, image: Image) -> str:
        return self.image.format(url=_address(image.name), alt=self.escape(image.alt))

    def attachment(self, image: Image, later: int) -> str:
        """What stands for a picture that a person will attach, before `later` others in the same post."""
        return self._line([Emphasis(image.note)])

    def join(self, pieces: list[str]) -> str:
        return "".join(pieces)

    def length(self, post: str) -> int:
        """The most that an engine could count: UTF-16 units, and a browser's two characters for a line break."""
        return len(post.encode("utf-16-le")) // 2 + post.count("\n")

    def has_room_for_pictures(self, blocks: list[Block]) -> bool:
        """Any one picture has room, or it could never be posted."""
        images = [block for block in blocks if isinstance(block, Image)]
        attached = [image.size for image in attached_in(blocks)]
        spans = (span for block in blocks if isinstance(block, Paragraph) for span in block.spans)
        icons = sum(isinstance(span, Icon) and bool(span.url) for span in spans) if self.shows_icons else 0
        counts = (
            (len(attached), self.most_attachments),
            (sum(attached), self.attachment_bytes),
            (len(images) - len(attached) + icons, self.most_linked_pictures),
        )
        return len(blocks) == 1 or all(most is None or count <= most for count, most in counts)

    def render(self, blocks: list[Block]) -> list[str]:
        """The markup of each block of one post that is not empty."""
        later, parts = len(attached_in(blocks)), []
        for block in blocks:
            if isinstance(block, Image) and block.url is None:
                later -= 1
                parts.append(self.upload(block) if self.uploads else self.attachment(block, later))
            else:
                parts.append(self._block(block))
        return list(filter(None, parts))

    def _block(self, block: Block) -> str:
        match block:
            case Heading(text):
                return self.heading.format(self.escape(text)) if one_line(text) else ""
            case Paragraph(spans):
                return self._line(spans)
            case Table(header, rows):
                return self.table(_rectangular(block)) if header and rows else ""
            case Bullets(items):
                lines = [line for item in items if (line := self._line(item))]
                return self.bullets(lines) if lines else ""
            case Lines(items):
                return self.line_break.join(filter(None, map(self._line, items)))
            case Quote(paragraphs):
                # The marks keep a player's words from running as orders when they are copied out of their quote.
                lines = [quoted(line) for paragraph in paragraphs if (line := self.escape(paragraph))]
                return self.quote(lines) if lines else ""
            case Image(_, alt, url, note):
                address = _address(url or "")
                return self.image.format(url=address, alt=self.escape(alt)) if address else self._line([Emphasis(note)])
        return self.rule

    def _line(self, spans: list[Span]) -> str:
        pieces: list[str] = []
        for span in _merged(spans):
            # Spaces go outside the markup, where Markdown needs them.
            padded = one_line(f"|{span.text}|")[1:-1]
            before, after = (" " * (edge == " ") for edge in (padded[:1], padded[-1:]))
            for piece in (before, self._span(span) if padded.strip() else "", after):
                if piece.strip() or (piece and pieces and pieces[-1] != " "):
                    pieces.append(piece)
        return self.join(pieces).rstrip()

    def _span(self, span: Span) -> str:
        text = self.escape(span.text)
        match span:
            case Strong():
                return self.bold(span.text)
            case Emphasis():
                return self.emphasis.format(text)
            case Link(_, url):
                return self.link.format(text=text, url=_address(url))
            case Icon(_, _, url) if url and self.shows_icons:
                return self.image.format(url=_address(url), alt=text)
        return text


def attached_in(blocks: list[Block]) -> list[Image]:
    return [block for block in blocks if isinstance(block, Image) and block.url is None]


def _merged(spans: list[Span]) -> Iterator[Span]:
    """Neighbours of one style as one span, so that "8" and ")" are escaped as the smiley that they make."""
    held: Span = Plain("")
    for span in spans:
        if not one_line(span.text) or (isinstance(span, Link) and not _address(span.url)):
            span = Plain(span.text)
        if one_line(f"|{span.text}|") == "||":
            continue
        if replace(span, text=held.text) == held:
            held = replace(held, text=held.text + span.text)
        else:
            yield held
            held = span
    yield held


def _address(url: str) -> str:
    """A web or mail address, or a file's name, that cannot end its tag early. Empty for anything else."""
    url = one_line(url)
    return quote(url, safe="%/:?#&=@+,~") if re.match(r"https?://|mailto:|[^:]*$", url, re.IGNORECASE) else ""


def _rectangular(table: Table) -> Table:
    width = max(map(len, (table.header, *table.rows)))
    header, *rows = (row + [""] * (width - len(row)) for row in (table.header, *table.rows))
    return Table(header, rows, table.right_aligned)
