"""An edition as it went out. Its words and pictures are kept, so that no later template or font changes it."""

from collections.abc import Collection
from typing import Any

import msgspec
from msgspec import Struct
from msgspec.structs import replace

from digests.dialects.posts import render_posts
from digests.document import Document, Heading, Image, Paragraph, Quote
from digests.editions.model import Edition
from digests.illustration import AddressOf, images_in, on_board, with_addresses
from templates.escaping import one_line


class Issue(Struct):
    edition: Edition
    document: Document
    pictures: dict[str, str]  # from each file name to a name that is made from its content, and so never reused

    @property
    def headline(self) -> str:
        return next((block.text for block in self.document.blocks if isinstance(block, Heading)), "")

    @property
    def attachments(self) -> list[str]:
        """The pictures that a post without addresses asks for."""
        shown = images_in(self.document)
        return [name for name in self.pictures if name in shown]

    def on_board(self, root: str | None) -> Document:
        return on_board(self.document, self.pictures, root)

    def addressed(self, address_of: AddressOf) -> Document:
        return with_addresses(self.document, self.pictures, address_of)

    def without_pictures(self, gone: Collection[str]) -> "Issue":
        """By the names that they were kept under. A photo's caption is the block below it."""
        pictures = {name: kept for name, kept in self.pictures.items() if kept not in gone}
        blocks, files = self.document.blocks, self.pictures.keys() - pictures.keys()
        places = [place for place, block in enumerate(blocks) if isinstance(block, Image) and block.name in files]
        return replace(self._without_blocks(places, 1), pictures=pictures)

    def without_write_up(self, text: str) -> "Issue":
        """Its byline is the block above it."""
        paragraphs, blocks = [line for line in map(one_line, text.splitlines()) if line], self.document.blocks
        places = [
            n for n, b in enumerate(blocks) if isinstance(b, Quote) and list(filter(None, b.paragraphs)) == paragraphs
        ]
        left = [replace(one, text="") if one.battle and one.text == text else one for one in self.edition.contributions]
        return replace(self._without_blocks(places, -1), edition=replace(self.edition, contributions=left))

    def _without_blocks(self, places: list[int], label_offset: int) -> "Issue":
        labels = {place + label_offset for place in places}
        blocks = [
            block
            for place, block in enumerate(self.document.blocks)
            if place not in places and not (place in labels and isinstance(block, Paragraph))
        ]
        return replace(self, document=replace(self.document, blocks=blocks))

    def posts(self, format: str, board_url: str | None, limit: int | None) -> list[str]:
        return render_posts(self.on_board(board_url), format, limit)


def for_web(document: Document) -> Any:
    """Plain data for an HTML template, which sets the opening headline apart by itself."""
    opens_with_headline = bool(document.blocks) and isinstance(document.blocks[0], Heading)
    return msgspec.to_builtins(Document(document.title, document.blocks[opens_with_headline:]))
