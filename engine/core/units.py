"""One line of an army list."""

from msgspec import Struct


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
