"""Lists in which a unit is a name above labelled lines, one of which is its price."""

import re

from msgspec.structs import replace

from parser.rosters import words
from parser.rosters.lines import Line, split_label

_COST = re.compile(r"(?:points? |unit )?costs?|points|pts", re.IGNORECASE)
_ROLE = re.compile(r"(?:battlefield )?roles?|category", re.IGNORECASE)


def has_records(lines: list[Line]) -> bool:
    """A single "Points:" is the whole list's."""
    labels = [line.label for line in lines if _is_cost(line)]
    return len(labels) > 1 or "Points Cost" in labels


def lift_prices(lines: list[Line]) -> list[Line]:
    """Put each unit's price and role on the line with its name.

    Sub-headings and the names of enhancements have no label either, so the name is the line above the role, if any.
    """
    lifted: list[Line] = []
    name: int | None = None
    above_role: int | None = None
    role = ""
    for above, line in zip(lines[:1] + lines, lines, strict=False):
        label, value = split_label(line.text)
        place = name if above_role is None else above_role
        if place is not None and _is_cost(line):
            lifted[place] = replace(lifted[place], text=f"{role}{lifted[place].text} ({value})")
            name, above_role, role = None, None, ""
        elif _ROLE.fullmatch(label):
            first = value.partition(",")[0]
            above_role, role = name, f"{first}: " if words.CATEGORY.fullmatch(first) else ""
        else:
            if _may_be_name(line, above):
                name = len(lifted)
            lifted.append(line)
    return lifted


def _is_cost(line: Line) -> bool:
    label, value = split_label(line.text)
    return bool(_COST.fullmatch(label)) and value[:1].isdigit()


def _may_be_name(line: Line, above: Line) -> bool:
    is_enhancement = any(words.UPGRADE.fullmatch(one.text.rstrip(":")) for one in (line, above))
    return bool(line.text) and not (line.label or line.bullet or is_enhancement)
