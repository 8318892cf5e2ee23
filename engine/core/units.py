"""One line of an army list."""

from collections.abc import Collection

from msgspec import Struct
from msgspec.structs import replace


class Unit(Struct, frozen=True, omit_defaults=True):
    name: str
    category: str  # as the list gives it, or empty
    points: int
    wargear: str = ""
    models: int | None = None  # None where the list does not say

    @property
    def counted_name(self) -> str:
        """As in "20 Scrappers". A single model goes by its name."""
        return f"{self.models} {self.name}" if self.models and self.models > 1 else self.name


def are_alike(units: Collection[Unit]) -> bool:
    """Whether nothing that their lists say tells them apart. A list need not say how many models a unit has."""
    counts = {unit.models for unit in units if unit.models}
    return len(counts) <= 1 and len({replace(unit, models=None) for unit in units}) <= 1
