"""What is wrong with a key or a value of a TOML file, in words for a non-programmer."""

import re
from collections.abc import Iterable
from difflib import get_close_matches
from typing import Any

from msgspec import inspect

_KINDS = {
    "str": 'text in quotes, "like this"',
    "int": "a whole number without quotes",
    "float": "a number without quotes",
    "bool": "true or false without quotes",
    "array": "a list in [square brackets]",
    "object": "a table of key = value lines",
    "datetime": "a date and time such as 2030-01-31T18:00:00",
    "date": "a date such as 2030-01-31",
    "time": "a time such as 18:00:00",
}
_BOUNDS = {">=": "at least", "<=": "at most", ">": "more than", "<": "less than"}


def choices_of(annotation: Any) -> list[str]:
    expected = inspect.type_info(annotation)
    members = expected.types if isinstance(expected, inspect.UnionType) else (expected,)
    return [str(value) for member in members if isinstance(member, inspect.LiteralType) for value in member.values]


def closest(typed: str, known: Iterable[str]) -> str | None:
    by_folded = {name.casefold(): name for name in known}
    close = get_close_matches(typed[:100].casefold(), by_folded, n=1)
    return by_folded[close[0]] if close else None


def suggest(typed: str, known: list[str]) -> str:
    if close := closest(typed, known):
        return f'Did you mean "{close}"?'
    return f"Use one of: {', '.join(known)}." if known else "Remove it."


def missing_key(name: str, choices: list[str], *, at_top: bool) -> str:
    value = f": {name} = " + " or ".join(f'"{choice}"' for choice in choices) if choices else ""
    return f"This key is missing. Add it{' above the first [heading]' if at_top else ''}{value}."


def wrong_value(complaint: str, value: object, choices: list[str], heading: str) -> str:
    """Put msgspec's complaint in plain words."""
    if choices and isinstance(value, str):
        return f'"{value}" is not a choice here. {suggest(value, choices)}'
    if choices:
        return f"It must be one of: {', '.join(choices)}."
    if found := re.fullmatch(r"Expected `(.*)`, got `(.*)`", complaint):
        if found[1].startswith("array") and found[2] == "object":
            return f"It must be a list. Give each entry the heading [[{heading}]], with two brackets."
        return f"It must be {' or '.join(_KINDS.get(kind, kind) for kind in found[1].split(' | ') if kind != 'null')}."
    if found := re.fullmatch(r"Expected `\w+` ([<>]=?) (\S+)", complaint):
        return f"It must be {_BOUNDS[found[1]]} {found[2].removesuffix('.0')}, not {value}."
    if found := re.fullmatch(r"Expected `(\w+)` of length (?:([<>]=) )?(\d+)(?:, got \d+)?", complaint):
        if found.group(2, 3) == (">=", "1"):
            return "It must not be empty."
        unit = "characters" if found[1] == "str" else "entries"
        return f"It must have {_BOUNDS.get(found[2], 'exactly')} {found[3]} {unit}."
    if found := re.fullmatch(r"Invalid RFC3339 encoded (\w+)", complaint):
        return f"It must be {_KINDS[found[1]]}."
    if found := re.fullmatch(r"Expected `str` matching regex (.*)", complaint):
        return f"It has a character or form that is not allowed here. It must fit the pattern {found[1]}."
    if "timezone component" in complaint:
        return f"It must be written {'without' if ' no ' in complaint else 'with'} an offset such as +01:00."
    return f"{complaint}."
