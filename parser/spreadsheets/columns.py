"""Finding a map's heading row, and what each column holds."""

import re
from collections.abc import Iterable
from typing import NamedTuple

from engine.core.names import fold
from parser.spreadsheets.grids import Grid
from parser.toml_files import FileMistake

_HEADING_WITHIN = 30
# For each column, the headings that can name it, best first.
_HEADINGS = {
    "name": (r"(?:(?:node|place|location) )?names?", r"nodes?|places?|locations?|territor(?:y|ies)"),
    "kind": (r"(?:node |place )?kinds?", r"(?:node |place )?types?"),
    "links": (r"(?:link(?:s|ed)?|connect(?:s|ed|ions?)|neighbou?rs?|adjacent|roads?)(?: to| with)?(?: ?\d+)?",),
    "planet": (r"planets?", r"regions?|provinces?"),
    "vp": (r"vps?|victory points",),
    "across": (r"across|x",),
    "down": (r"down|y",),
}


class Columns(NamedTuple):
    grid: Grid
    heading_row: int  # counted from 0
    places: dict[str, list[int]]  # only links can have more than one

    @property
    def unused(self) -> list[str]:
        used = {place for places in self.places.values() for place in places}
        return [title for place, title in enumerate(self.grid[self.heading_row]) if title and place not in used]

    def cells(self, row: list[str]) -> dict[str, str]:
        return {
            column: "\n".join(row[place] for place in places if place < len(row)).strip()
            for column, places in self.places.items()
        }


def find_columns(grids: Iterable[Grid], file_name: str) -> Columns:
    """In the first grid that has a row naming both name and links."""
    nearest: list[str] = []
    for grid in grids:
        for number, row in enumerate(grid[:_HEADING_WITHIN]):
            places = _places(row, width=max(map(len, grid)))
            if {"name", "links"} <= places.keys():
                return Columns(grid, number, places)
            nearest = max(nearest, list(places), key=len)
    missing = " and ".join(column for column in ("name", "kind", "links") if column not in nearest)
    lack = f"There is no column headed {missing}." if nearest else "No row of headings was found."
    raise FileMistake(file_name, "", f"{lack} Head three columns name, kind and links, and give each node a row below.")


def _places(row: list[str], width: int) -> dict[str, list[int]]:
    titles = [" ".join(re.findall(r"[^\W_]+", re.sub(r"\(.*", "", fold(cell[:100])))) for cell in row]
    places: dict[str, list[int]] = {}
    for column, patterns in _HEADINGS.items():
        found = [place for pattern in patterns for place, title in enumerate(titles) if re.fullmatch(pattern, title)]
        if found:
            places[column] = found if column == "links" else found[:1]
    links = places.get("links", [])
    while links and links[-1] + 1 < width and not any(titles[links[-1] + 1 : links[-1] + 2]):
        links.append(links[-1] + 1)  # links often run on into the columns beside, which have no heading
    return places
