"""TOML's syntax errors in plain words, read past one by one so that a person hears of them all at once."""

import re
import tomllib
from typing import Any

from parser.toml_values import UNREAD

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
_RETYPED = str.maketrans("“”„«»\xa0\u202f\u3000", '"""""   ', "\u200b")
_ASSIGNMENT = re.compile(r"\s*(\w[\w .-]*?)\s*[=:]\s*(.*)")
_MOST_ERRORS = 30
_MOST_CHARACTERS_TO_RETRY = 200_000


def parse(text: str) -> tuple[dict[str, Any] | None, list[tuple[str, str]]]:
    """The table, if one can be made out, and the place and fix of each line that is wrong."""
    lines = text.rstrip("\n").split("\n")
    errors: dict[int, tuple[str, str]] = {}
    table, number, complaint = _attempt(lines)
    while table is None:
        errors[number] = _explain(complaint, number, lines[number - 1][:500])
        if len(errors) >= _MOST_ERRORS or len(text) > _MOST_CHARACTERS_TO_RETRY:
            break
        for mended in _mendings(lines, number, complaint):
            trial = [*lines[: number - 1], mended, *lines[number:]]
            table, later, next_complaint = _attempt(trial)
            if table is not None or later > number:
                lines, number, complaint = trial, later, next_complaint
                break
        else:
            break
    return table, list(errors.values())


def _attempt(lines: list[str]) -> tuple[dict[str, Any] | None, int, str]:
    try:
        return tomllib.loads("\n".join([*lines, ""])), 0, ""
    except ValueError as error:
        position = re.search(r"at line (\d+)", str(error))
        return None, min(int(position[1]), len(lines)) if position else len(lines), str(error)


def _mendings(lines: list[str], number: int, complaint: str) -> list[str]:
    """What may stand in for a wrong line. Nothing does if that would make the lines below it seem wrong."""
    line = lines[number - 1]
    retyped = line.translate(_RETYPED)
    assignment = _ASSIGNMENT.fullmatch(retyped)
    if line.lstrip().startswith("```") or (assignment and complaint.startswith("Cannot overwrite")):
        return [""]
    if assignment is None or assignment[2].count("[") > assignment[2].count("]"):
        return [retyped]
    value = assignment[2].partition(" #")[0].strip()
    bare = "" if re.search(r"""["\\\[{\x00-\x1f\x7f]""", value) else value
    return [retyped, f'{assignment[1].replace(" ", "_")} = "{UNREAD}{bare}"']


def _explain(complaint: str, number: int, line: str) -> tuple[str, str]:
    fix = next(fix for pattern, fix in _SYNTAX_FIXES if re.search(pattern, f"{complaint}\n{line}"))
    key = re.match(r"\s*([\w.-]+)\s*=", line)
    return f"line {number} ({key[1]})" if key else f"line {number}", fix
