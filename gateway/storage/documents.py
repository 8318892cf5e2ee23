"""The JSON that is stored. Each document has a format number beside it.

An older one is upgraded as plain dicts, with no engine type in sight.
"""

from collections.abc import Callable
from typing import Any, Literal, TypeVar

import msgspec

from gateway.errors import UserError

FORMAT = 1

T = TypeVar("T")

Kind = Literal[
    "state",
    "events",
    "cause",
    "merit",
    "edition",
    "hold",
    "job",
    "forum post",
    "forum message",
    "forum state",
    "bookmark",
    "stored post",
    "web form",
]
UPGRADES: dict[tuple[Kind, int], Callable[[Any], Any]] = {}
"""For a kind of document, from a format to the next. One that has no entry needs no change."""


def columns(document: object) -> dict[str, object]:
    return {"document": msgspec.json.encode(document), "format": FORMAT}


def upgraded(kind: Kind, document: bytes, format: int) -> bytes:
    if format == FORMAT:
        return document
    return msgspec.json.encode(_upgraded(kind, msgspec.json.decode(document), format))


def packed(document: object) -> bytes:
    """With its format number in front, for the inbox. It is MessagePack, since it may hold photos."""
    return msgspec.msgpack.encode((FORMAT, document))


def unpacked(kind: Kind, raw: bytes, model: type[T]) -> T:
    format, plain = msgspec.msgpack.decode(raw)
    return msgspec.convert(_upgraded(kind, plain, format), model)


def _upgraded(kind: Kind, plain: Any, format: int) -> Any:
    if format > FORMAT:
        raise UserError(f"A {kind} is stored in format {format}, from a newer Fieldpost. Upgrade Fieldpost to open it.")
    for step in range(format, FORMAT):
        if (kind, step) in UPGRADES:
            plain = UPGRADES[kind, step](plain)
    return plain
