"""A TOML text as a list of sections, each with the comments that a reader takes to be about it.

tomlkit gives the comments above a heading to the table before. So it would add a key below them, and would remove them
with the wrong table. It is therefore handed only the keys of one section at a time.
"""

import re
import tomllib
from collections import Counter
from collections.abc import Iterator
from dataclasses import dataclass

Keys = tuple[str | int, ...]
"""The way to a value, such as ("nodes", 3, "links")."""

_HEADING = re.compile(r"(?m)^[ \t]*\[.*\n")


@dataclass(eq=False)
class Section:
    gap: str = ""  # blank lines, and comments that stand apart from any heading
    heading: str = ""  # its line, with the comments directly above; the top of the file has none
    body: str = ""
    names: tuple[str, ...] = ()
    is_entry: bool = False  # of an array of tables


def split_sections(text: str) -> tuple[list[Section], str]:
    """The sections of a valid text that ends in a line break, and the comments that close it."""
    sections, start = [Section()], 0
    for line in _HEADING.finditer(text):
        if _parsed(text[start : line.start()]) is None or (table := _parsed(line[0])) is None:
            continue  # within a long string or list
        sections[-1].body, gap, comments = _split_body(text[start : line.start()])
        sections.append(Section(gap, comments + line[0], "", tuple(_names(table)), line[0].lstrip().startswith("[[")))
        start = line.end()
    sections[-1].body, gap, comments = _split_body(text[start:], before_heading=False)
    return sections, gap + comments


def with_keys(sections: list[Section]) -> Iterator[tuple[Keys, Section]]:
    entries: Counter[Keys] = Counter()
    for section in sections:
        keys: Keys = ()
        for depth, name in enumerate(section.names, 1):
            keys += (name,)
            if section.is_entry and depth == len(section.names):
                entries[keys] += 1
            if entries[keys]:
                keys += (entries[keys] - 1,)
        yield keys, section


def _split_body(text: str, *, before_heading: bool = True) -> tuple[str, str, str]:
    """The keys with the comments that touch them; what stands apart; and the comments that touch the next heading."""
    lines = re.findall(r".*\n", text)
    end = len(lines)
    while end and lines[end - 1].lstrip()[:1] in ("", "#"):
        end -= 1
    while _parsed("".join(lines[:end])) is None:  # a long string's last line began with #
        end += 1
    blanks = [number for number in range(end, len(lines)) if not lines[number].strip()]
    if not blanks:
        blanks = [end] if before_heading else [len(lines)]
        return "".join(lines[: blanks[0]]), "", "".join(lines[blanks[0] :])
    return "".join(lines[: blanks[0]]), "".join(lines[blanks[0] : blanks[-1] + 1]), "".join(lines[blanks[-1] + 1 :])


def _parsed(text: str) -> dict[str, object] | None:
    try:
        return tomllib.loads(text)
    except tomllib.TOMLDecodeError:
        return None


def _names(table: object) -> Iterator[str]:
    while isinstance(table, dict) and table:
        [(name, table)] = table.items()
        yield name
