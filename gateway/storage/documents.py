"""The format of stored states and events. An older one is upgraded as plain dicts, with no engine type in sight."""

import zlib
from collections.abc import Callable
from typing import Any

import msgspec

from gateway.errors import UserError

FORMAT = 1

Upgrade = Callable[[Any], Any]
STATE_UPGRADES: dict[int, Upgrade] = {}
EVENT_UPGRADES: dict[int, Upgrade] = {}
EDITION_UPGRADES: dict[int, Upgrade] = {}
"""From each format to the next. A format that has no entry needs no change."""


def pack(state: object) -> bytes:
    return zlib.compress(msgspec.json.encode(state), 1)


def unpack(state: bytes, format: int) -> bytes:
    return upgraded(zlib.decompress(state), format, STATE_UPGRADES)


def upgraded(document: bytes, format: int, upgrades: dict[int, Upgrade]) -> bytes:
    if format == FORMAT:
        return document
    if format > FORMAT:
        raise UserError(
            f"A campaign is stored in format {format}, from a newer Fieldpost. Upgrade Fieldpost to open it."
        )
    plain = msgspec.json.decode(document)
    for step in range(format, FORMAT):
        if step in upgrades:
            plain = upgrades[step](plain)
    return msgspec.json.encode(plain)
