"""One line of an army list."""

from msgspec import Struct


class Unit(Struct, frozen=True, omit_defaults=True):
    name: str
    category: str  # as the list gives it, or empty
    points: int
    wargear: str = ""
