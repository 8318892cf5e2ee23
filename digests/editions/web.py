"""A document as HTML that mail programs can show."""

from collections.abc import Iterator, Mapping
from typing import Any

from msgspec.structs import replace

from digests.document import Block, Bullets, Document, Quote, Table
from digests.editions.issue import for_web
from digests.pictures.style import THEMES, ThemeName, army_colour
from templates.wording import Wording

# Gmail cuts a mail's HTML at about 100 KB, and the transfer encoding and the frame take their share.
MAIL_HTML_BYTES = 80_000


def look_of(theme: ThemeName, armies: list[str]) -> dict[str, Any]:
    """The colours of a campaign's maps, for the pages and mails around them."""
    return {"theme": THEMES[theme], "colours": {army: army_colour(place, theme) for place, army in enumerate(armies)}}


def html_of(document: Document, wording: Wording, context: Mapping[str, Any]) -> str:
    """A whole page. A document that is too long for a mail loses the ends of its longest parts, and says so."""
    for version in _ever_shorter(document):
        facts = {"document": for_web(version), "is_cut": version != document}
        html = wording.render("digest/mail.html", {**context, **facts})
        if len(html.encode()) <= MAIL_HTML_BYTES:
            break
    return html


def _ever_shorter(document: Document) -> Iterator[Document]:
    yield document
    for rows in (64, 32, 16, 8, 4):
        yield Document(document.title, [_cut(block, rows) for block in document.blocks])
    blocks = [_cut(block, 4) for block in document.blocks]
    while blocks := blocks[: len(blocks) * 3 // 4]:
        yield Document(document.title, blocks)


def _cut(block: Block, rows: int) -> Block:
    match block:
        case Table():
            return replace(block, rows=block.rows[: rows * 4])
        case Bullets(items):
            return Bullets(items[: rows * 2])
        case Quote(paragraphs) if len(text := "\n".join(paragraphs)) > rows * 100 or len(paragraphs) > rows:
            return Quote([*text[: rows * 100].split("\n")[:rows], "…"])
    return block
