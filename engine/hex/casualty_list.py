"""One side's casualties as a report part holds them, and how a later list bears on an earlier one (H19, H20)."""

from collections import Counter
from typing import Any

import msgspec
from msgspec import UNSET, Struct, UnsetType
from msgspec.structs import replace

from engine.core.names import fold
from engine.hex.actions import Casualty


class CasualtyList(Struct, frozen=True, omit_defaults=True):
    """It has units, or else the points lost, or neither if nothing came in time."""

    units: list[Casualty] = []
    points: int | UnsetType = UNSET
    unread: list[str] = []
    rest_never_came_on: bool = False

    @classmethod
    def of(cls, content: dict[str, Any]) -> "CasualtyList":
        return msgspec.convert(content, cls)

    @property
    def content(self) -> dict[str, Any]:
        content: dict[str, Any] = msgspec.to_builtins(self)
        return content

    @property
    def total(self) -> int:
        return sum(unit.points for unit in self.units) if self.points is UNSET else self.points

    def unexplained(self, fielded: int) -> int:
        """The points that were fielded, and that a list of units says nothing of."""
        return max(0, fielded - self.total) if self.units and not self.rest_never_came_on else 0

    def says_the_same(self, other: "CasualtyList") -> bool:
        """ "4/10" and "devastated" agree."""
        one, two = (replace(each, units=[replace(u, models=None) for u in each.units]) for each in (self, other))
        return one == two

    def changes_from(self, earlier: "CasualtyList") -> dict[str, Any]:
        before, now = Counter(earlier.units), Counter(self.units)
        return {
            "was": earlier.content,
            "removed": msgspec.to_builtins(list((before - now).elements())),
            "added": msgspec.to_builtins(list((now - before).elements())),
        }

    def mended_by(self, later: "CasualtyList") -> "CasualtyList":
        """Asked about some lines, a player may send only those, or the whole list again."""
        kept, asked, answers, others = list(self.units), list(self.unread), [], []
        for unit in later.units:
            line = next((line for line in asked if fold(unit.name) in fold(line)), None)
            if line is not None and (unit not in kept or len(later.units) <= len(self.unread)):
                asked.remove(line)
                answers.append(unit)
            elif namesake := next(
                (old for old in sorted(kept, key=unit.__ne__) if fold(old.name) == fold(unit.name)), None
            ):
                kept.remove(namesake)
                answers.append(unit)
            else:
                others.append(unit)
        if not kept or not later.units:
            return later
        return CasualtyList(
            units=[*kept, *answers, *others],
            unread=[*asked[len(others) + len(later.unread) :], *later.unread],
            rest_never_came_on=self.rest_never_came_on or later.rest_never_came_on,
        )
