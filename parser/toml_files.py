"""Settings and campaign files: TOML into strict Structs, with every mistake put in words for a non-programmer."""

import re
from collections.abc import Iterable, Sequence
from typing import Any, NamedTuple, TypeVar

import msgspec

from engine.core.setup import KeyPath
from parser import toml_syntax
from parser.decoding import decode_text
from parser.toml_values import UNREAD, Salvage

T = TypeVar("T")

_MOST_LISTED = 50
_LONGEST_LINE = 600


class Mistake(NamedTuple):
    path: KeyPath  # for a program, as ("nodes", 3, "links"); empty if it is no one key's
    key: str  # for a person, as 'nodes "Karsk".links' or "line 7"
    problem: str


class FileMistake(Exception):
    """The mistakes in a file that a person wrote, one to a line."""

    def __init__(self, file_name: str, key: str, problem: str, mistakes: Sequence[Mistake] = ()) -> None:
        super().__init__(file_name, key, problem)
        self.file_name = file_name
        self.mistakes = list(mistakes) or [Mistake(tuple(key.split(".")) if key else (), key, problem)]

    @classmethod
    def of(cls, file_name: str, mistakes: Sequence[Mistake]) -> "FileMistake":
        return cls(file_name, mistakes[0].key, mistakes[0].problem, mistakes)

    def __str__(self) -> str:
        listed = self.mistakes[:_MOST_LISTED]
        lines = [": ".join(filter(None, (self.file_name, key, problem)))[:_LONGEST_LINE] for _, key, problem in listed]
        if len(self.mistakes) > len(listed):
            lines.append(f"{self.file_name}: There are more. Mend these, and check it again.")
        return "\n".join(lines)


def read_toml(content: bytes, file_name: str) -> dict[str, Any]:
    """Parse a file however an editor saved it."""
    table, mistakes = read_past_mistakes(content, file_name)
    if mistakes:
        raise FileMistake.of(file_name, mistakes)
    return table


def read_past_mistakes(content: bytes, file_name: str) -> tuple[dict[str, Any], list[Mistake]]:
    """As much as can be read, and the lines that are wrong. Raises FileMistake if nothing can be made of it."""
    text = re.sub(r"\r\n?", "\n", decode_text(content)).replace(UNREAD, "")
    if text.startswith(("{\\rtf", "PK\x03\x04")):
        raise FileMistake(file_name, "", "This is a word processor's document. Save it as plain text.")
    try:
        table, errors = toml_syntax.parse(text)
    except RecursionError:
        raise FileMistake(file_name, "", "Its brackets are nested too deeply. Remove the extra ones.") from None
    mistakes = [Mistake((), line, fix) for line, fix in errors]
    if table is None:
        raise FileMistake.of(file_name, mistakes)
    return table, mistakes


def convert(table: dict[str, Any], into: type[T], file_name: str) -> T:
    """Check a parsed file against a Struct, and build it."""
    try:
        return msgspec.convert(table, into)
    except msgspec.ValidationError as error:
        problems = Salvage(table, into).problems or [((), f"{error}.")]
        raise FileMistake.of(file_name, located(problems, table)) from None


def located(problems: Iterable[tuple[KeyPath, str]], table: dict[str, Any]) -> list[Mistake]:
    """In the order of the file, each with its key as a person would look for it."""
    placed = [(*_follow(path, table), path, problem) for path, problem in dict.fromkeys(problems)]
    return [Mistake(path, key, problem) for _, key, path, problem in sorted(placed, key=lambda one: one[0])]


def _follow(path: KeyPath, value: Any) -> tuple[list[int], str]:
    order, key = [], ""
    for step in path:
        if isinstance(step, str):
            keys = list(value) if isinstance(value, dict) else []
            order.append(keys.index(step) if step in keys else len(keys))
            key, value = f"{key}.{step}" if key else step, value[step] if step in keys else None
        else:
            order.append(step)
            value = value[step] if isinstance(value, list) and step < len(value) else None
            label = value.get("name") if isinstance(value, dict) else None
            label = " ".join(label.replace(UNREAD, "").split())[:80] if isinstance(label, str) else ""
            key += f' "{label}"' if label else f" (entry {step + 1})"
    return order, key
