"""A list saved from a spreadsheet: a header row that names the columns, then a unit to a row."""

import csv
import re

from msgspec import Struct

from engine.core.units import Unit
from parser.numbers import NUMBER, read_number
from parser.rosters import words
from parser.rosters.counts import count_alone, split_count
from parser.rosters.model import ArmyList, UnreadableList, shorten, tidy_unit
from parser.rosters.prices import has_price

_HEADER_WITHIN = 30
# For each column, the headers that can name it, best first.
_HEADERS = {
    "name": (r"units? ?name", r"units?|einheit|unité|unidad|unità|datasheet", r"name|nom|nombre|nome|entry|models?"),
    "points": (
        rf"total(?: (?:{words.POINTS}|cost))?|(?:{words.POINTS}|cost) total",
        rf"(?:unit )?(?:{words.POINTS}|cost|price|kosten|coût|coste)(?: (?:{words.POINTS}|cost|value))?",
    ),
    "category": (r"(?:unit |battlefield )?(?:[ck]at[eé]gor\w+|r[oô]le|rolle|slot)", r"(?:unit )?(?:type?|tipo)|foc"),
    "models": (
        r"(?:no |number )?(?:of )?models|model count|(?:unit )?size|qty|quantity|count|anzahl|modelle|figurines",
    ),
    "wargear": (r"wargear|gear|equipment|weapons|loadout|options|upgrades|ausrüstung|équipement", r"notes?|details"),
}
_CELL_POINTS = re.compile(rf"'?({NUMBER})(?:[.,]00?)? ?(?:{words.POINTS}\.?)?", re.IGNORECASE)


class _Row(Struct):
    name: str = ""
    points: str = ""
    category: str = ""
    wargear: str = ""
    models: str = ""


def read_spreadsheet(lines: list[str]) -> ArmyList | None:
    """None when the text has no header row. Rows without one read as typed lines."""
    for number, line in enumerate(lines[:_HEADER_WITHIN]):
        for delimiter in ";\t,|":
            if columns := _columns(line[:1000].split(delimiter)):
                return _army(lines[number + 1 :], delimiter, columns)
    return None


def _columns(header: list[str]) -> dict[str, int] | None:
    titles = [" ".join(re.findall(r"[^\W_]+", cell.casefold())) for cell in header]
    columns: dict[str, int] = {}
    for column, patterns in _HEADERS.items():
        found = [index for pattern in patterns for index, title in enumerate(titles) if re.fullmatch(pattern, title)]
        if found and not (column == "models" and found[0] == columns.get("name")):
            columns[column] = found[0]
    return columns if {"name", "points"} <= columns.keys() else None


def _army(lines: list[str], delimiter: str, columns: dict[str, int]) -> ArmyList:
    try:
        table = list(csv.reader((line + "\n" for line in lines), delimiter=delimiter, skipinitialspace=True))
    except csv.Error as error:
        raise UnreadableList("damaged") from error
    army = ArmyList([])
    heading = ""
    for raw_cells in table:
        cells = [" ".join(cell.split()) for cell in raw_cells]
        filled = [cell for cell in cells if cell.strip("-:")]
        row = _Row(**{column: cells[index] for column, index in columns.items() if index < len(cells)})
        if not filled or words.SUBTOTAL.fullmatch(filled[0]) or _columns(cells[:50]):
            continue
        if words.TOTAL.fullmatch((row.name or filled[0]).rstrip(": ")) or filled == [row.points]:
            army.stated_points = _points(row.points) or _points(filled[-1])
        elif len(filled) == 1 and (row.category or words.CATEGORY.fullmatch(filled[0])):
            heading = filled[0]
        elif len(filled) == 1:
            army.unread.append(shorten(filled[0]))
            army.uncounted += army.unread[-1:] if has_price(filled[0][-200:]) else []
        else:
            army.units.append(_unit(row, heading, army.units, shorten(", ".join(filled))))
    return army


def _unit(row: _Row, heading: str, read_so_far: list[Unit], shown: str) -> Unit:
    points = _points(row.points)
    if points is None:
        raise UnreadableList("row_without_points", read_so_far, line=shown)
    if not row.name:
        raise UnreadableList("row_without_name", read_so_far, line=shown)
    in_name, name = split_count(shorten(row.name))
    in_column = count_alone(row.models) or _points(row.models)
    return tidy_unit(
        row.name if in_column else name, row.category or heading, points, [row.wargear], in_column or in_name
    )


def _points(cell: str) -> int | None:
    match = _CELL_POINTS.fullmatch(cell.replace("’", "'"))
    return read_number(match[1]) if match else None
