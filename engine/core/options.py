"""An option is one thing that a person can order now, with its subject fixed and blanks for what is left to choose."""

import re
from collections.abc import Iterable, Mapping
from dataclasses import dataclass
from datetime import date
from itertools import count
from typing import Literal, get_args

from msgspec import Struct

from engine.core.names import match
from engine.core.order_book import Order

Value = str | int | date
NameKind = Literal["army", "force", "node", "deed", "name"]
BlankKind = (
    NameKind
    | Literal["colour", "person"]
    | Literal["hex", "unit", "result", "points", "number", "date", "text", "address", "roster", "units", "casualties"]
)

_NEEDS_QUOTES = re.compile(
    r"[^\w '’-]|(?<!\S)(?:if|unless|provided|assuming|as long as|when|once|maybe|perhaps|i think|or not"
    r"|please|pls|thanks|thank you|cheers|gg|good game)(?!\S)",
    re.IGNORECASE,
)


class Blank(Struct, frozen=True, omit_defaults=True):
    """What fits is one of `values`, or lies from `least` to `most`, or with neither is anything of its kind.

    A roster, units and casualties are the lines of a block, and `most` limits the sum of their points.
    """

    kind: BlankKind
    example: Value | None  # None if nothing fits, and then the offer is not made
    field: str = ""  # of the action
    values: tuple[Value, ...] = ()
    labels: tuple[str, ...] = ()  # one for each value, where the values are only numbers
    least: int | date | None = None
    most: int | date | None = None
    costs: tuple[int, ...] = ()  # one for each value, where choosing it is paid for in action points

    @property
    def can_be_filled(self) -> bool:
        return self.example is not None

    @property
    def placeholder(self) -> str:
        return {"number": "N", "person": "NAME"}.get(self.kind, self.kind.upper())

    def spell(self, value: Value) -> str:
        return spell_name(str(value)) if self.kind in get_args(NameKind) else str(value)


class Offer:
    """An option, less its order. The pattern names the action's fields, and each part is a fixed value or a Blank."""

    def __init__(self, pattern: str, inner: "Option | None" = None, /, **parts: Value | Blank) -> None:
        self.pattern = pattern
        self.inner = inner
        self.parts = parts


@dataclass(frozen=True)
class Option:
    order: Order
    pattern: str
    fixed: Mapping[str, Value]  # by the action's field
    own_blanks: tuple[Blank, ...]
    inner: "Option | None" = None  # what stands behind a prefix such as `as ARMY:`

    @property
    def title(self) -> str:
        return self.order.title

    @property
    def blanks(self) -> tuple[Blank, ...]:
        return self.own_blanks + (self.inner.blanks if self.inner else ())

    @property
    def battle(self) -> int | None:
        number = self.inner.battle if self.inner else self.fixed.get("battle")
        return number if isinstance(number, int) else None

    @property
    def form(self) -> str:
        """On one line, with its blanks in capitals."""
        first_line, _, block = self.fill().partition("\n")
        return f"{first_line} … end" if block else first_line

    @property
    def example(self) -> str:
        return self.fill(**{blank.field: blank.example for blank in self.blanks if blank.example is not None})

    def blank(self, field: str) -> Blank:
        return {blank.field: blank for blank in self.blanks}[field]

    def fill(self, **values: Value) -> str:
        """The order as it is typed. A blank that is given no value stays in capitals."""
        words = {field: spell_name(str(value)) for field, value in self.fixed.items()}
        for blank in self.own_blanks:
            words[blank.field] = blank.spell(values[blank.field]) if blank.field in values else blank.placeholder
        return self.pattern.format_map(words) + (self.inner.fill(**values) if self.inner else "")


def spell_name(name: str) -> str:
    """In quotes, if it could make its line read as a question, a condition or a courtesy."""
    return f'"{name}"' if _NEEDS_QUOTES.search(name) else name


def one_of(kind: BlankKind, values: Iterable[Value], labels: Iterable[str] = ()) -> Blank:
    fitting = tuple(values)
    return Blank(kind, fitting[0] if fitting else None, values=fitting, labels=tuple(labels))


def between(kind: BlankKind, least: int | date, most: int | date, example: int | date | None = None) -> Blank:
    is_empty = most < least  # type: ignore[operator]
    return Blank(kind, None if is_empty else least if example is None else example, least=least, most=most)


def new_name(example: str, taken: Iterable[str] = ()) -> Blank:
    names = list(taken)
    candidates = (example if number == 1 else f"{example} {number}" for number in count(1))
    return Blank("name", next(name for name in candidates if match(name, names) is None))
