"""A value of a TOML file as a field of a form: how it is shown, and how what was typed is read."""

import re
from collections.abc import Mapping
from datetime import date, datetime
from typing import Any, Literal

from msgspec import Struct

from engine.core.setup import KeyPath
from parser.address_lists import read_addresses

Kind = Literal["text", "lines", "secret", "number", "switch", "choice", "day", "addresses", "names", "counts"]

_MEMBER = re.compile(r"\b[a-z][a-z0-9]*:\d+(?![^\s,;])")  # of a forum, as smf:12
_NUMBER = re.compile(r"-?\d{1,3}(?:[,. \xa0]\d{3}){1,3}|-?\d{1,12}")


class Unreadable(Exception):
    """Its arguments are a block of templates/common/setup/notes.txt, and the words that could not be read."""


class Field(Struct, frozen=True):
    path: KeyPath
    kind: Kind = "text"
    default: Any = None  # what a file without the key means
    choices: tuple[str, ...] = ()
    is_required: bool = False
    called: str = ""  # its name in the form, where its path may change between showing and sending

    @property
    def name(self) -> str:
        return self.called or "-".join(map(str, self.path))

    @property
    def block(self) -> str:
        """Of templates/common/setup/fields.txt, which has its label and then its explanation."""
        return "_".join(step for step in self.path if isinstance(step, str))

    def show(self, value: Any) -> str:
        value = self.default if value is None else value
        if value is None or self.kind == "secret":
            return ""
        if self.kind == "switch":
            return "yes" if value is True else ""
        if isinstance(value, datetime):
            return value.replace(tzinfo=None).isoformat(timespec="minutes")
        if isinstance(value, Mapping):
            return ", ".join(f"{name} = {each}" for name, each in value.items())
        return ", ".join(map(str, value)) if isinstance(value, list) else str(value).strip()

    def input_for(self, typed: str) -> str:
        """The type of a day's <input>. A browser would empty a date input whose value is no date."""
        try:
            return "datetime-local" if typed and isinstance(_day(typed), datetime) else "date"
        except Unreadable:
            return "text"

    def read(self, typed: str) -> Any:
        """None leaves the key out. Raises Unreadable."""
        if not typed and self.is_required:
            raise Unreadable("required", "")
        match self.kind:
            case "switch":
                return bool(typed)
            case "names" | "counts":
                return {name: _number(each) if self.kind == "counts" else each for name, each in _pairs(typed)}
            case _ if not typed:
                return None
            case "number":
                return _number(typed)
            case "day":
                return _day(typed)
            case "addresses":
                return _addresses(typed)
        return typed


def _number(typed: str) -> int:
    if not _NUMBER.fullmatch(typed):
        raise Unreadable("not_a_number", typed)
    return int(re.sub(r"[^\d-]", "", typed))


def _day(typed: str) -> date:
    try:
        return (datetime if ":" in typed else date).fromisoformat(typed)
    except ValueError:
        raise Unreadable("not_a_day", typed) from None


def _addresses(typed: str) -> list[str]:
    members, found = _MEMBER.findall(typed), read_addresses(_MEMBER.sub("", typed).strip(", "))
    if found.unread or not (found.addresses or members):
        raise Unreadable("not_an_address", next(iter(found.unread), typed))
    return [*found.addresses, *members]


def _pairs(typed: str) -> list[tuple[str, str]]:
    pairs = []
    for piece in filter(None, map(str.strip, re.split(r"[,;\n]", typed))):
        name, _, value = (part.strip() for part in piece.replace(":", "=").partition("="))
        if not name or not value:
            raise Unreadable("not_a_pair", piece)
        pairs.append((name, value))
    return pairs
