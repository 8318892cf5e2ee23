"""What reading an army list gives, and how it fails."""

import re
import unicodedata
from collections.abc import Iterable

from msgspec import Struct

from engine.core.units import Unit

LONGEST_NAME = 100
LONGEST_WARGEAR = 160
_CONTROLS = re.compile(r"[\x00-\x08\x0e-\x1b\x7f-\x84\x86-\x9f]")


class ArmyList(Struct):
    units: list[Unit]
    stated_points: int | None = None
    unread: list[str] = []  # lines that gave no unit: any in a typed list, and those with a price in an export
    uncounted: list[str] = []  # those of them that have a price

    @property
    def points(self) -> int:
        return sum(unit.points for unit in self.units)


class UnreadableList(Exception):
    """`reason` names a block of templates/common/lists.txt, and `facts` are that block's variables."""

    def __init__(self, reason: str, units: Iterable[Unit] = (), **facts: str | int) -> None:
        super().__init__(reason)
        self.reason = reason
        self.facts = facts
        self.units = list(units)


class ListLimits(Struct, frozen=True):
    """Each is many times what the largest real list needs."""

    unpacked_bytes: int = 20 * 1024 * 1024
    depth: int = 64
    tree_parts: int = 200_000  # elements and attributes, or JSON values
    zip_members: int = 100
    text_bytes: int = 1024 * 1024
    text_lines: int = 20_000
    units: int = 1_000


def tidy_unit(name: str, category: str, points: int, wargear: Iterable[str] = (), models: int | None = None) -> Unit:
    gear = ", ".join(dict.fromkeys(item for item in wargear if item))
    category = unicodedata.normalize("NFKC", shorten(category)).rstrip(":. ")
    return Unit(shorten(name, LONGEST_NAME), category, points, shorten(gear, LONGEST_WARGEAR), models)


def shorten(text: str, length: int = LONGEST_NAME) -> str:
    line = " ".join(_CONTROLS.sub("", text[: length * 4]).split())
    return line if len(line) <= length else line[: length - 1].rstrip(", ") + "…"
