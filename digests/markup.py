"""The small HTML that a digest's template is written in, to a document. Tags that it does not know are passed over."""

from html.parser import HTMLParser

from digests.document import (
    Block,
    Bullets,
    Document,
    Emphasis,
    Heading,
    Icon,
    Image,
    Link,
    Paragraph,
    Plain,
    Quote,
    Rule,
    Span,
    Strong,
    Table,
)
from templates.escaping import one_line

_INLINE = ("b", "strong", "i", "em", "a", "icon")


def read_markup(markup: str) -> Document:
    reader = _Reader()
    reader.feed(markup)
    reader.close()
    reader.end_paragraph()
    return Document(reader.title, reader.blocks)


class _Reader(HTMLParser):
    def __init__(self) -> None:
        super().__init__()
        self.title = ""
        self.blocks: list[Block] = []
        self._spans: list[Span] = []
        self._style: tuple[str, dict[str, str]] = ("", {})
        self._open: Table | Bullets | Quote | None = None

    def handle_starttag(self, tag: str, attrs: list[tuple[str, str | None]]) -> None:
        given = {name: one_line(value or "") for name, value in attrs}
        match tag, self._open:
            case _ if tag in _INLINE:
                self._style = (tag, given)
            case "tr", Table(header, rows) if header:
                rows.append([])
            case "th", Table(header, _, right_aligned) if given.get("align") == "right":
                right_aligned.append(len(header))
            case (("h1" | "h2" | "p" | "img" | "hr" | "table" | "ul" | "blockquote"), _):
                self.end_paragraph()
                self._begin(tag, given)

    def _begin(self, tag: str, given: dict[str, str]) -> None:
        if tag in ("table", "ul", "blockquote"):
            self._open = Table([], []) if tag == "table" else Bullets([]) if tag == "ul" else Quote([])
            self.blocks.append(self._open)
        elif tag == "img":
            self.blocks.append(Image(given.get("src", ""), given.get("alt", ""), None, given.get("title", "")))
        elif tag == "hr":
            self.blocks.append(Rule())

    def handle_data(self, data: str) -> None:
        text = one_line(f"|{data}|")[1:-1]
        tag, given = self._style
        match tag:
            case "b" | "strong":
                self._spans.append(Strong(text))
            case "i" | "em":
                self._spans.append(Emphasis(text))
            case "a":
                self._spans.append(Link(text, given.get("href", "")))
            case "icon":
                self._spans.append(Icon(text, given.get("src", "")))
            case _ if self._spans or text.strip():
                self._spans.append(Plain(text))

    def handle_endtag(self, tag: str) -> None:
        match tag, self._open:
            case _ if tag in _INLINE:
                self._style = ("", {})
            case "h1", _:
                self.title = self._take_text()
            case "h2", _:
                self.blocks.append(Heading(self._take_text()))
            case "th", Table(header):
                header.append(self._take_text())
            case "td", Table(_, rows) if rows:
                rows[-1].append(self._take_text())
            case "li", Bullets(items):
                items.append(self._take())
            case "p", _:
                self.end_paragraph()
            case (("table" | "ul" | "blockquote"), _):
                self.end_paragraph()
                self._open = None

    def end_paragraph(self) -> None:
        if self._spans and isinstance(self._open, Quote):
            self._open.paragraphs.append(self._take_text())
        elif self._spans:
            self.blocks.append(Paragraph(self._take()))

    def _take(self) -> list[Span]:
        spans, self._spans = self._spans, []
        return spans

    def _take_text(self) -> str:
        return one_line("".join(span.text for span in self._take()))
