"""An order is declared once. Help, error hints, the reference and the checks of who and when all come from here."""

from collections.abc import Callable, Collection, Iterator
from dataclasses import KW_ONLY, dataclass, replace
from typing import Any, Literal

import msgspec

from engine.core.actions import Action, PrefixAction
from engine.core.state import Phase

Role = Literal["anyone", "reader", "player", "combatant", "referee"]
"""A reader is a player, referee or follower. A combatant is a player, even a retired one, or a referee."""

Handler = Callable[[Any, Any], None]

MUSTER: tuple[Phase, ...] = ("muster",)
RUNNING: tuple[Phase, ...] = ("running",)
BUILDING: tuple[Phase, ...] = ("muster", "running")
BEFORE_CLOSING: tuple[Phase, ...] = ("muster", "running", "paused")
UNDER_WAY: tuple[Phase, ...] = ("running", "paused", "closing")
SINCE_START: tuple[Phase, ...] = (*UNDER_WAY, "ended")
UNTIL_ENDED: tuple[Phase, ...] = ("muster", *UNDER_WAY)
ALWAYS: tuple[Phase, ...] = (*UNTIL_ENDED, "ended")


Privacy = Literal["open", "private", "sealed"]
Ending = Literal["fixed", "known name", "new name", "free text"]
"""What an order's last words are. A name or a text may hold a "?", an "if" or a courtesy that is no doubt about it."""


@dataclass(frozen=True)
class Order:
    action: type[Action]
    role: Role
    phases: tuple[Phase, ...]
    _: KW_ONLY
    title: str  # the fixed words that it begins with, such as "create force"

    # For people to read. Nothing is decided by these.
    usage: str
    example: str
    help: str

    # How it is carried out.
    question: bool = False  # changes nothing, and takes no journal entry
    drastic: bool = False  # shows its effect, and waits for `confirm`
    for_good: bool = False  # `undo` cannot take it back, so its answer does not offer that
    personal: bool = False  # no referee may give it for a player
    referees_too: bool = False  # a player's order that a referee with no army may give
    needs_a_battle: bool = False  # acts on a battle that is under way
    takes_photos: bool = False  # those that come with it are kept (C54)
    # Where others can read along, a private order is answered in private, and a sealed one is not repeated either.
    privacy: Privacy = "open"
    run: Handler | None = None  # None where the gateway carries it out

    # How it is told from chat.
    everyday: bool = True  # its verb opens ordinary sentences too, so a line that is no order is chat, not a mistake
    telltale: str = ""  # a pattern for the opening of a line that is meant as this order, whatever its verb
    ending: Ending = "fixed"
    block: Literal["prose", "list"] | None = None  # what its lines are, if they run on to `end`
    may_be_prose: bool = False  # "Story of my life!" fits its grammar, and is chat
    # "Open tables on Friday" fits its grammar. From a player it is chat, unless this finds that it names something.
    names_something: Callable[[Any, Any], bool] | None = None
    takes_remark: bool = False  # "I won, what a finish!" is still this order

    def __call__(self, handler: Handler) -> "Order":
        """Written above a function, a declaration takes that function as its handler."""
        return replace(self, run=handler)

    @property
    def verb(self) -> str:
        return self.title.split()[0]

    @property
    def may_be_by_proxy(self) -> bool:
        return self.role in ("player", "combatant") and not self.personal and self.run is not None


class OrderBook:
    """The orders of one rule set, by action."""

    def __init__(self, *orders: Order) -> None:
        self._orders = {order.action: order for order in orders}
        self.by_title: dict[str, list[Order]] = {}  # two orders may share one
        for order in self:
            self.by_title.setdefault(order.title, []).append(order)

    def __iter__(self) -> Iterator[Order]:
        return iter(self._orders.values())

    def action_of(self, stored: dict[str, Any]) -> Action:
        return load_action(stored, self._orders)

    def get(self, action: Action) -> Order | None:
        return self._orders.get(type(action))


def load_action(stored: dict[str, Any], kinds: Collection[type[Action]]) -> Action:
    """An action from the form that `msgspec.to_builtins` gave it."""
    kind = next(kind for kind in kinds if kind.__struct_config__.tag == stored["type"])
    if issubclass(kind, PrefixAction):
        prefix = msgspec.convert({**stored, "order": {}}, kind)  # its type does not say which action it holds
        return msgspec.structs.replace(prefix, order=load_action(stored["order"], kinds))
    return msgspec.convert(stored, kind)
