"""What reading an army list gives, and how it fails."""

import re
import unicodedata
from collections import defaultdict
from collections.abc import Iterable
from fractions import Fraction
from typing import Literal

from msgspec import Struct

from engine.core.units import Unit

LONGEST_NAME = 100
LONGEST_WARGEAR = 160
_TOO_MUCH = {
    "unpacked_bytes": "too_large",
    "tree_parts": "too_many_parts",
    "text_bytes": "too_long",
    "text_lines": "too_long",
    "lists": "too_much_together",
}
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
    text_lines: int = 10_000
    units: int = 1_000
    lists: int = 200


class ListBudget:
    """The lists of one message share the limits on size, since each could otherwise cost as much as a whole mail."""

    def __init__(self, limits: ListLimits) -> None:
        self.limits = limits
        self.results: dict[bytes | str, ArmyList | UnreadableList] = {}  # each reading of a sentence asks again
        self._spent: defaultdict[str, Fraction] = defaultdict(Fraction)

    def spend(
        self, limit: Literal["unpacked_bytes", "tree_parts", "text_bytes", "text_lines", "lists"], amount: int
    ) -> None:
        most = getattr(self.limits, limit)
        if amount > most:
            facts = {"megabytes": most // 2**20} if limit == "unpacked_bytes" else {}
            raise UnreadableList(_TOO_MUCH[limit], (), **facts)
        share = Fraction(amount, most)
        account = "parsing" if limit in ("tree_parts", "text_lines") else limit  # their times add up
        if self._spent[account] + share > 1:
            raise UnreadableList("too_much_together")
        self._spent[account] += share


def tidy_unit(name: str, category: str, points: int, wargear: Iterable[str] = (), models: int | None = None) -> Unit:
    gear = ", ".join(dict.fromkeys(item for item in wargear if item))
    category = unicodedata.normalize("NFKC", shorten(category)).rstrip(":. ")
    return Unit(shorten(name, LONGEST_NAME), category, points, shorten(gear, LONGEST_WARGEAR), models)


def shorten(text: str, length: int = LONGEST_NAME) -> str:
    line = " ".join(_CONTROLS.sub("", text[: length * 4]).split())
    return line if len(line) <= length else line[: length - 1].rstrip(", ") + "…"
