"""The JSON that is stored. Each document has a format number beside it.

An older one is upgraded as plain dicts, with no engine type in sight.
"""

from collections.abc import Callable
from typing import Any, Literal

import msgspec

from gateway.errors import UserError

FORMAT = 1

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
]
UPGRADES: dict[tuple[Kind, int], Callable[[Any], Any]] = {}
"""For a kind of document, from a format to the next. One that has no entry needs no change."""


def columns(document: object) -> dict[str, object]:
    return {"document": msgspec.json.encode(document), "format": FORMAT}


def upgraded(kind: Kind, document: bytes, format: int) -> bytes:
    if format == FORMAT:
        return document
    if format > FORMAT:
        raise UserError(f"A {kind} is stored in format {format}, from a newer Fieldpost. Upgrade Fieldpost to open it.")
    plain = msgspec.json.decode(document)
    for step in range(format, FORMAT):
        if (kind, step) in UPGRADES:
            plain = UPGRADES[kind, step](plain)
    return msgspec.json.encode(plain)
