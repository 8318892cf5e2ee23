"""One neutral document, which each forum's dialect turns into its own markup. All text in it is literal."""

from msgspec import Struct


class Plain(Struct, frozen=True, tag="plain"):
    text: str


class Strong(Struct, frozen=True, tag="strong"):
    text: str


class Emphasis(Struct, frozen=True, tag="emphasis"):
    text: str


class Link(Struct, frozen=True, tag="link"):
    text: str
    url: str


class Icon(Struct, frozen=True, tag="icon"):
    text: str  # a symbol, shown where the picture cannot be
    name: str  # of the picture's file
    url: str | None = None


Span = Plain | Strong | Emphasis | Link | Icon


class Heading(Struct, frozen=True, tag="heading"):
    text: str


class Paragraph(Struct, frozen=True, tag="paragraph"):
    spans: list[Span]


class Table(Struct, frozen=True, tag="table"):
    header: list[str]
    rows: list[list[str]]
    right_aligned: list[int] = []  # columns, counted from 0


class Bullets(Struct, frozen=True, tag="bullets"):
    items: list[list[Span]]


class Lines(Struct, frozen=True, tag="lines"):
    """A paragraph whose line breaks matter."""

    items: list[list[Span]]


class Quote(Struct, frozen=True, tag="quote"):
    """A player's story."""

    paragraphs: list[str]


class Image(Struct, frozen=True, tag="image"):
    name: str  # of the picture's file
    alt: str
    url: str | None
    note: str  # shown in the picture's place when it has no address
    size: int = 0  # of its file, in bytes


class Rule(Struct, frozen=True, tag="rule"):
    pass


Block = Heading | Paragraph | Table | Bullets | Lines | Quote | Image | Rule


class Document(Struct, frozen=True):
    title: str
    blocks: list[Block]
    colours: dict[str, str] = {}  # of the armies, as `#rrggbb`. A strong span or a cell that is one's name takes it
