"""An edition as it went out. Its words and pictures are kept, so that no later template or font changes it."""

from collections.abc import Callable
from typing import Any

import msgspec
from msgspec import Struct
from msgspec.structs import replace

from digests.dialects.posts import render_posts
from digests.document import Block, Bullets, Document, Heading, Icon, Image, Paragraph, Span
from digests.editions.model import Edition

AddressOf = Callable[[str], str | None]
"""From a picture's file name to where a reader finds it."""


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
        shown = [block.name for block in self.document.blocks if isinstance(block, Image)]
        return [name for name in self.pictures if name in shown]

    def on_board(self, root: str | None) -> Document:
        """With the pictures' addresses on a board, if there is one."""
        return self.addressed(lambda name: root and f"{root}/pictures/{self.pictures[name]}")

    def addressed(self, address_of: AddressOf) -> Document:
        def span(old: Span) -> Span:
            return (
                replace(old, url=address_of(old.name)) if isinstance(old, Icon) and old.name in self.pictures else old
            )

        def block(old: Block) -> Block:
            match old:
                case Image(name):
                    return replace(old, url=address_of(name) if name in self.pictures else name)
                case Paragraph(spans):
                    return Paragraph([*map(span, spans)])
                case Bullets(items):
                    return Bullets([[*map(span, item)] for item in items])
            return old

        return Document(self.document.title, [*map(block, self.document.blocks)])

    def posts(self, format: str, board_url: str | None, limit: int | None) -> list[str]:
        return render_posts(self.on_board(board_url), format, limit)


def for_web(document: Document) -> Any:
    """Plain data for an HTML template, which sets the opening headline apart by itself."""
    opens_with_headline = bool(document.blocks) and isinstance(document.blocks[0], Heading)
    return msgspec.to_builtins(Document(document.title, document.blocks[opens_with_headline:]))
