"""Settings and campaign files: TOML into strict Structs, with each mistake put in words for a non-programmer."""

import copy
import re
import tomllib
from collections.abc import Iterable
from difflib import get_close_matches
from typing import Any, NamedTuple, TypeVar

import msgspec
from msgspec import inspect

from parser.decoding import decode_text

T = TypeVar("T")

_STRAIGHT_QUOTES = 'Use straight quotes ("), not the curly ones of a word processor, and edit in a plain text editor.'
# The first pattern to match "tomllib's complaint\nthe line" gives the fix. The line may hold a password: never show it.
_SYNTAX_FIXES = [
    (
        r"\A(Cannot|Duplicate).*",
        "This key or [table] is given twice. Keep one; a list's entries take [[two brackets]].",
    ),
    (r'\n[^"#]*[“”„‘’«»]|"\s*,\s*[“”„‘’«»]|\A(Illegal char|Unterminated).*\n.*[“”]', _STRAIGHT_QUOTES),
    (r'\n[^"#]*[\xa0\u200b\u202f\u3000]', "The line holds a special space from a word processor. Type it again."),
    (r"\A(Unescaped|Invalid hex|Escaped).*", r"Put text with a backslash in single quotes, as in 'C:\Club\map.png'."),
    (r"\A(Illegal char|Unterminated|Expected \"').*", "The closing quote is missing."),
    (r"\n\s*```", "Remove this line: the backticks came along when the text was copied."),
    (r"\AUnclosed array", "Put a comma between the items of the list, and ] after the last."),
    (r"\n\s*\[[^=]*$", "Write a heading alone on its line, as [name] or [[name]], in quotes if it has spaces."),
    (r"\AExpected '='", "Write key = value, with _ for a space in the key. A comment starts with #."),
    (r"(?i)=\s*(true|false|yes|no|on|off)\s*(#.*)?$", "Write true or false, in small letters."),
    (r"\AInvalid date|=\s*\d+[-/.]\d+[-/.]\d+\b(?!\.)", "Write a date as 2030-01-31 or 2030-01-31T18:00:00."),
    (r"=\s*\d[\d, ]*(#.*)?$", "Write a number as plain digits, with no comma, space or leading zero."),
    (r"=\s*(#.*)?$", "The value is missing after =."),
    (r'=\s*".*".*"', 'Put text that holds a " in single quotes: \'like "this"\'.'),
    (r"", 'Write one key = value to a line, with text in straight quotes: name = "Example".'),
]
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


class FileMistake(Exception):
    """A mistake in a file that a person wrote. `key` says where, and is empty for the file as a whole."""

    def __init__(self, file_name: str, key: str, problem: str) -> None:
        super().__init__(file_name, key, problem)
        self.file_name, self.key, self.problem = file_name, key, problem

    def __str__(self) -> str:
        return ": ".join(str(part) for part in self.args if part)


def read_toml(content: bytes, file_name: str) -> dict[str, Any]:
    """Parse a file however an editor saved it."""
    text = re.sub(r"\r\n?", "\n", decode_text(content))
    if text.startswith(("{\\rtf", "PK\x03\x04")):
        raise FileMistake(file_name, "", "This is a word processor's document. Save it as plain text.")
    try:
        return tomllib.loads(text)
    except RecursionError:
        raise FileMistake(file_name, "", "Its brackets are nested too deeply. Remove the extra ones.") from None
    except ValueError as error:
        raise _syntax_mistake(str(error), text, file_name) from None


def convert(table: dict[str, Any], into: type[T], file_name: str) -> T:
    """Check a parsed file against a Struct, and build it."""
    try:
        return msgspec.convert(table, into)
    except msgspec.ValidationError as error:
        complaint, in_key, path = _split(str(error))
        place = _follow(path, table, into, str(error))
        if error.__cause__ is not None:  # a __post_init__ has put it in its own words
            raise FileMistake(file_name, place.key, complaint) from None
        if in_key and isinstance(place.expected, inspect.DictType):
            place = place._replace(expected=place.expected.key_type)
        raise FileMistake(file_name, *_explain(complaint, place, into)) from None


def _syntax_mistake(complaint: str, text: str, file_name: str) -> FileMistake:
    lines = text.rstrip("\n").split("\n")
    position = re.search(r"at line (\d+)", complaint)
    number = min(int(position[1]), len(lines)) if position else len(lines)
    line = lines[number - 1][:500]
    fix = next(fix for pattern, fix in _SYNTAX_FIXES if re.search(pattern, f"{complaint}\n{line}"))
    key = re.match(r"\s*([\w.-]+)\s*=", line)
    return FileMistake(file_name, f"line {number} ({key[1]})" if key else f"line {number}", fix)


class _Place(NamedTuple):
    key: str
    value: Any
    expected: inspect.Type | None


def _split(message: str) -> tuple[str, bool, str]:
    found = re.fullmatch(r"(.*) - at (`key` in )?`\$(.*)`", message, re.DOTALL)
    return (found[1], bool(found[2]), found[3]) if found else (message, False, "")


def _follow(path: str, table: dict[str, Any], into: type, message: str) -> _Place:
    """Walk msgspec's path through the file and its types together."""
    table = copy.deepcopy(table)
    key, value, expected = _Place("", table, _narrow(inspect.type_info(into), table))
    for name, index in re.findall(r"\.([^.\[]+)|\[(\d+|\.\.\.)\]", path):
        if name:
            key, value, expected = _join(key, name), value.get(name), _fields(expected).get(name)
        elif index == "...":
            name = _isolate_bad_entry(value, table, into, message)
            key, value, expected = _join(key, name), value[name], getattr(expected, "value_type", None)
        else:
            value, expected = value[int(index)], getattr(expected, "item_type", None)
            label = value.get("name") if isinstance(value, dict) else None
            key += f' "{label}"' if label and isinstance(label, str) else f" (entry {int(index) + 1})"
        expected = _narrow(expected, value)
    return _Place(key, value, expected)


def _isolate_bad_entry(entries: dict[str, Any], table: dict[str, Any], into: type, message: str) -> str:
    """msgspec does not say which of a dict's entries failed, so leave one in the table at a time."""
    for name, value in list(entries.items()):
        entries.clear()
        entries[name] = value
        try:
            msgspec.convert(table, into)
        except msgspec.ValidationError as error:
            if str(error) == message:
                break
    return next(iter(entries))


def _narrow(expected: inspect.Type | None, value: Any) -> inspect.Type | None:
    """The member of a union that the value was meant to be. A union of tagged tables stays whole if none fits."""
    if isinstance(expected, inspect.Metadata):
        return _narrow(expected.type, value)
    if not isinstance(expected, inspect.UnionType):
        return expected
    members = [_narrow(member, value) for member in expected.types]
    if isinstance(value, dict):
        tables = [member for member in members if isinstance(member, inspect.StructType | inspect.DictType)]
        tagged = [t for t in tables if isinstance(t, inspect.StructType) and value.get(t.tag_field) == t.tag]
        return next(iter(tagged), tables[0] if len(tables) == 1 else expected)
    wanted = inspect.CollectionType if isinstance(value, list) else inspect.LiteralType | inspect.EnumType
    return next((member for member in members if isinstance(member, wanted)), members[0])


def _fields(expected: inspect.Type | None) -> dict[str, inspect.Type]:
    if isinstance(expected, inspect.StructType):
        return {field.encode_name: field.type for field in expected.fields}
    members = expected.types if isinstance(expected, inspect.UnionType) else (expected,)
    tables = [member for member in members if isinstance(member, inspect.StructType) and member.tag_field]
    tags = inspect.LiteralType(tuple(str(table.tag) for table in tables))
    return {str(table.tag_field): tags for table in tables}


def _choices(expected: inspect.Type | None) -> list[str]:
    if isinstance(expected, inspect.EnumType):
        return [str(member.value) for member in expected.cls]
    return [str(value) for value in expected.values] if isinstance(expected, inspect.LiteralType) else []


def _join(key: str, name: str) -> str:
    return f"{key}.{name}" if key else name


def _suggest(typed: str, known: Iterable[str]) -> str:
    by_folded = {name.casefold(): name for name in known}
    if close := get_close_matches(typed.casefold(), by_folded, n=1):
        return f'Did you mean "{by_folded[close[0]]}"?'
    return f"Use one of: {', '.join(by_folded.values())}." if by_folded else "Remove it."


def _explain(complaint: str, place: _Place, into: type) -> tuple[str, str]:
    """The key and the problem, in plain words."""
    fields = _fields(place.expected)
    if found := re.fullmatch(r"Object contains unknown field `(.*)`", complaint, re.DOTALL):
        if found[1] in _fields(inspect.type_info(into)):
            return _join(place.key, found[1]), "This key belongs at the top. Move it above the first [heading]."
        return _join(place.key, found[1]), f"There is no such key. {_suggest(found[1], fields)}"
    if found := re.fullmatch(r"Object missing required field `(.*)`", complaint):
        choices = " or ".join(f'"{choice}"' for choice in _choices(fields.get(found[1])))
        value = f": {found[1]} = {choices}" if choices else ""
        where = "" if place.key else " above the first [heading]"
        return _join(place.key, found[1]), f"This key is missing. Add it{where}{value}."
    if found := re.fullmatch(r"Invalid (?:enum )?value ['\"]?(.*?)['\"]?", complaint, re.DOTALL):
        return place.key, f'"{found[1]}" is not a choice here. {_suggest(found[1], _choices(place.expected))}'
    return place.key, _explain_value(complaint, place)


def _explain_value(complaint: str, place: _Place) -> str:
    if found := re.fullmatch(r"Expected `(.*)`, got `(.*)`", complaint):
        if found[1].startswith("array") and found[2] == "object":
            return f"It must be a list. Give each entry the heading [[{place.key}]], with two brackets."
        if choices := _choices(place.expected):
            return f"It must be one of: {', '.join(choices)}."
        return f"It must be {' or '.join(_KINDS.get(kind, kind) for kind in found[1].split(' | ') if kind != 'null')}."
    if found := re.fullmatch(r"Expected `\w+` ([<>]=?) (\S+)", complaint):
        return f"It must be {_BOUNDS[found[1]]} {found[2].removesuffix('.0')}, not {place.value}."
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
