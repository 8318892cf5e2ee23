"""An order is declared once. Help, error hints, the reference and the checks of who and when all come from here."""

from collections.abc import Callable, Iterator
from dataclasses import dataclass, replace
from itertools import takewhile
from typing import Any, Literal

from engine.core.actions import Action
from engine.core.state import Phase

Role = Literal["anyone", "reader", "player", "combatant", "referee"]
"""A reader is a player, referee or follower. A combatant is a player, even a retired one, or a referee."""

Handler = Callable[[Any, Any], None]

MUSTER: tuple[Phase, ...] = ("muster",)
RUNNING: tuple[Phase, ...] = ("running",)
BUILDING: tuple[Phase, ...] = ("muster", "running")
BEFORE_CLOSING: tuple[Phase, ...] = ("muster", "running", "paused")
UNDER_WAY: tuple[Phase, ...] = ("running", "paused", "closing")
UNTIL_ENDED: tuple[Phase, ...] = ("muster", *UNDER_WAY)
ALWAYS: tuple[Phase, ...] = (*UNTIL_ENDED, "ended")


@dataclass(frozen=True)
class Order:
    action: type[Action]
    role: Role
    phases: tuple[Phase, ...]
    usage: str
    example: str
    help: str
    question: bool = False  # changes nothing, and takes no journal entry
    drastic: bool = False  # shows its effect, and waits for `confirm`
    personal: bool = False  # no referee may give it for a player
    run: Handler | None = None  # None where the gateway carries it out

    def __call__(self, handler: Handler) -> "Order":
        """Written above a function, a declaration takes that function as its handler."""
        return replace(self, run=handler)

    @property
    def verb(self) -> str:
        return self.example.split()[0]

    @property
    def needs_a_battle(self) -> bool:
        """Whether it acts on a battle that is under way."""
        return "battle N" in self.usage and self.role != "reader"

    @property
    def title(self) -> str:
        """The fixed words that it begins with, such as "create force"."""
        return " ".join(takewhile(lambda word: word.isalpha() and word.islower(), self.usage.split())) or self.verb


class OrderBook:
    """The orders of one rule set, by action."""

    def __init__(self, *orders: Order) -> None:
        self._orders = {order.action: order for order in orders}

    def __iter__(self) -> Iterator[Order]:
        return iter(self._orders.values())

    def get(self, action: Action) -> Order | None:
        return self._orders.get(type(action))
