"""The pictures of a document: which it shows, how large they are, and where a reader finds them."""

from collections.abc import Callable, Collection, Mapping

from msgspec.structs import replace

from digests.document import Block, Bullets, Document, Icon, Image, Paragraph, Span

AddressOf = Callable[[str], str | None]
"""From a picture's file name to where a reader finds it."""


def images_in(document: Document) -> list[str]:
    return [block.name for block in document.blocks if isinstance(block, Image)]


def with_sizes(document: Document, files: Mapping[str, bytes]) -> Document:
    def sized(block: Block) -> Block:
        return replace(block, size=len(files.get(block.name, b""))) if isinstance(block, Image) else block

    return replace(document, blocks=[*map(sized, document.blocks)])


def with_addresses(document: Document, own: Collection[str], address_of: AddressOf) -> Document:
    """A picture that is not among our `own` is a club's, and is named by its address."""

    def span(old: Span) -> Span:
        return replace(old, url=address_of(old.name)) if isinstance(old, Icon) and old.name in own else old

    def block(old: Block) -> Block:
        match old:
            case Image(name):
                return replace(old, url=address_of(name) if name in own else name)
            case Paragraph(spans):
                return Paragraph([*map(span, spans)])
            case Bullets(items):
                return Bullets([[*map(span, item)] for item in items])
        return old

    return replace(document, blocks=[*map(block, document.blocks)])


def on_board(document: Document, kept: Mapping[str, str], root: str | None) -> Document:
    """With the pictures' addresses on a board, if there is one. `kept` gives their names there."""
    return with_addresses(document, kept, lambda name: root and f"{root}/pictures/{kept[name]}")
