"""A digest as HTML that mail programs can show."""

from collections.abc import Iterator

from msgspec.structs import replace

from digests.document import Block, Bullets, Document, Quote, Table
from digests.editions.issue import Issue, for_web
from digests.illustration import AddressOf
from digests.pictures.style import look_of
from templates.wording import Wording

# Gmail cuts a mail's HTML at about 100 KB, and the transfer encoding and the frame take their share.
MAIL_HTML_BYTES = 80_000


def html_of(issue: Issue, address_of: AddressOf, wording: Wording, sentinel: str = "", footer: str = "") -> str:
    """A whole page. A digest that is too long for a mail loses the ends of its longest parts, and says so."""
    edition, document = issue.edition, issue.addressed(address_of)
    frame = {"headline": issue.headline, "sentinel": sentinel, "footer": footer}
    context = edition.context | look_of(edition.theme, edition.armies, edition.badges) | frame
    for version in _ever_shorter(document):
        html = wording.render(
            "digest/mail.html", context | {"document": for_web(version), "is_cut": version != document}
        )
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
