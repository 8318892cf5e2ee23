"""Carrying a change of name into whatever was stored under the old one (C51).

Names are found by the types of their fields, so new state needs nothing but `ArmyName` or `ForceName`.
"""

import re
from collections.abc import Iterable, Iterator, Mapping
from functools import cache
from types import UnionType
from typing import Annotated, Any, TypeVar, Union, get_args, get_origin, get_type_hints

from msgspec import Struct, structs

from engine.core.actions import Action
from engine.core.events import Event, Record
from engine.core.ids import ArmyName, ForceName
from engine.core.names import fold
from engine.core.state import AnyCampaign, NameChange

T = TypeVar("T")

_MARKS: dict[str, object] = {"army": ArmyName, "force": get_args(ForceName)[1]}

# Where there is no type to go by: in a stored order, a roll's details, or a refusal's facts.
_FIELDS = {
    "army": ("army", "armies", "army_and_reason", "attacker", "defender", "loser", "opponent", "other", "winner", "of"),
    "force": ("fleet", "force", "mover", "source", "of"),
}


def changes_since(campaign: AnyCampaign, entry: int) -> list[NameChange]:
    return [change for change in campaign.renames if change.entry > entry]


def renamed(value: T, changes: Iterable[NameChange]) -> T:
    """A copy of a state, an event, an order or any struct, with these changes made in turn."""
    for change in changes:
        value = _Renamer(change).walk(value, None)
    return value


def in_todays_names(campaign: AnyCampaign, records: Iterable[Record]) -> list[Record]:
    """The journal itself keeps each name as it was."""
    return [renamed(record, changes_since(campaign, record.number - 1)) for record in records]


def present_name(campaign: AnyCampaign, typed: str, what: str) -> str:
    """What an army or a force that once had this name is called now."""
    for change in campaign.renames:
        if change.what == what and fold(change.old) == fold(typed):
            typed = change.new
    return typed


def undoing(changes: Iterable[NameChange], entry: int) -> list[NameChange]:
    return [structs.replace(change, entry=entry, old=change.new, new=change.old) for change in changes][::-1]


class _Renamer:
    def __init__(self, change: NameChange) -> None:
        self._change = change
        self._in_words = re.compile(rf"(?<!\w){re.escape(change.old)}(?!\w)", re.IGNORECASE)
        self._in_list = re.compile(rf"(?:^|(?<=, )|(?<= and )){re.escape(change.old)}(?=$|,| and | for )", re.I)

    def walk(self, value: Any, hint: object) -> Any:
        kinds = list(_kinds(hint))
        if isinstance(value, str):
            return self._change.new if value == self._change.old and _MARKS[self._change.what] in kinds else value
        if isinstance(value, Event):
            return structs.replace(value, facts=self._fields(value.facts, _hints(value.facts_class)))
        if isinstance(value, Struct):
            hints = {} if isinstance(value, Action) else _hints(type(value))
            return structs.replace(value, **self._fields(structs.asdict(value), hints))
        if isinstance(value, Mapping):
            return self._mapping(value, kinds)
        if isinstance(value, list | tuple | set | frozenset):
            items = next((get_args(kind) for kind in kinds if get_origin(kind)), (None,))
            is_fixed = len(items) == len(value) and ... not in items
            return type(value)(self.walk(item, items[place if is_fixed else 0]) for place, item in enumerate(value))
        return value

    def _mapping(self, value: Mapping[Any, Any], kinds: list[object]) -> dict[Any, Any]:
        key, item = next((get_args(kind) for kind in kinds if len(get_args(kind)) == 2), (str, Any))
        if key is str and item in (Any, object):
            struct = next((kind for kind in kinds if isinstance(kind, type) and issubclass(kind, Struct)), None)
            return self._fields(value, _hints(struct))
        changed: dict[Any, Any] = {}
        for name, one in value.items():  # going back, the older of two armies that have had one name is the one meant
            changed.setdefault(self.walk(name, key), self.walk(one, item))
        return changed

    def _fields(self, fields: Mapping[str, Any], hints: Mapping[str, object]) -> dict[str, Any]:
        change, owner = self._change, fields.get("army")
        if change.what == "force" and "army" in hints and owner not in (None, change.owner):
            return dict(fields)  # two armies can plan fleets of one name
        changed = {
            name: self.walk(value, hints[name]) if name in hints and name != "of" else self._untyped(name, value)
            for name, value in fields.items()
        }
        order = "action" if "action" in fields else "order"
        if isinstance(fields.get("text"), str) and changed.get(order) != fields.get(order):
            changed["text"] = self._in_words.sub(lambda _: change.new, fields["text"], count=1)
        return changed

    def _untyped(self, field: str, value: Any) -> Any:
        change = self._change
        if field not in _FIELDS[change.what]:
            return self.walk(value, None)
        if not isinstance(value, str):
            return self.walk(value, list[ArmyName] if change.what == "army" else list[ForceName])
        if fold(value) == fold(change.old):
            return change.new
        return self._in_list.sub(lambda _: change.new, value) if field.startswith("arm") else value


@cache
def _hints(struct: type | None) -> dict[str, object]:
    return get_type_hints(struct, include_extras=True) if struct else {}


def _kinds(hint: object) -> Iterator[object]:
    if get_origin(hint) in (Union, UnionType, Annotated):
        for part in get_args(hint):
            yield from _kinds(part)
    else:
        yield hint
