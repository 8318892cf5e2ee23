"""A spreadsheet's rows as nodes, with all its mistakes by row."""

import re
from collections.abc import Iterable, Iterator, Mapping
from difflib import get_close_matches

from msgspec import Struct

from engine.core.names import fold
from engine.node.node_map import BUILT_IN_KINDS, Node, Traits
from engine.node.setup import NodeSetup
from engine.node.setup_checks import mistakes_in
from parser.spreadsheets.columns import Columns, find_columns
from parser.spreadsheets.grids import MOST_ROWS, grids_in
from parser.toml_files import FileMistake, Mistake

MOST_NODES = 1000

_OTHER_SPELLINGS = {"": "ground", "cities": "city", "port": "spaceport", "starport": "spaceport"}
_SEPARATOR = re.compile(r"([,;|/+&\n•·、，]|\band\b)", re.IGNORECASE)
_NOTHING = re.compile(r"[\W_]*|none|n/?a", re.IGNORECASE)
_MOST_PIECES_IN_A_NAME = 4
_ALIKE = 0.8


class NodeSheet(Struct):
    nodes: list[Node]
    new_kinds: list[str]
    unused_columns: list[str]
    mistakes: list[Mistake]


def read_node_sheet(
    content: bytes, file_name: str, kinds: Mapping[str, Traits] | None = None, name_length: int = 80
) -> NodeSheet:
    """`kinds` are the campaign's own. Raises FileMistake only if there are no nodes to be had from it."""
    columns = find_columns(grids_in(content, file_name), file_name)
    rows = dict(_filled_rows(columns))
    if not rows:
        raise FileMistake(file_name, "", "There is nothing below the headings. Give each node a row.")
    if len(rows) > MOST_NODES or any(map(any, columns.grid[MOST_ROWS:])):
        raise FileMistake(file_name, "", f"It has over {MOST_NODES:,} rows. Make the map smaller.")
    reader = _RowReader((cells["name"] for cells in rows.values()), [*BUILT_IN_KINDS, *(kinds or {})], name_length)
    nodes = {number: node for number, cells in rows.items() if (node := reader.node(number, cells))}
    width = max(len(columns.grid[columns.heading_row]), columns.places["links"][-1] + 1)
    for number in (number for number in rows if any(columns.grid[number - 1][width:])):
        reader.problems.append((number, "", "it has more cells than there are headings. Put its links in one cell."))
    all_kinds = {**dict.fromkeys(reader.new_kinds, Traits()), **(kinds or {})}
    problems = sorted([*reader.problems, *_in_map(nodes, all_kinds)], key=lambda problem: problem[0] or MOST_ROWS)
    mistakes = [Mistake((), _place(number, nodes.get(number), column), text) for number, column, text in problems]
    return NodeSheet(list(nodes.values()), reader.new_kinds, columns.unused, mistakes)


def _filled_rows(columns: Columns) -> Iterator[tuple[int, dict[str, str]]]:
    """By the numbers that a spreadsheet shows. Blank rows, notes, totals and repeated headings are left out."""
    heading = columns.grid[columns.heading_row]
    for number, row in enumerate(columns.grid[columns.heading_row + 1 :], columns.heading_row + 2):
        cells, filled = columns.cells(row), [cell for cell in row if cell]
        is_total = cells["name"].lower().rstrip(":s") == "total" and not cells["links"]
        is_note = is_total or (len(filled) == 1 and filled[0].startswith("# "))
        if row != heading and not is_note and not all(_NOTHING.fullmatch(cell) for cell in cells.values()):
            yield number, cells


class _RowReader:
    def __init__(self, names: Iterable[str], kinds: list[str], name_length: int) -> None:
        self._names = {_link_key(name): _one_line(name) for name in reversed([*names]) if name}
        self._kinds = {_kind_key(kind): kind for kind in kinds}
        self._name_length = name_length
        self.new_kinds: list[str] = []
        self.problems: list[tuple[int, str, str]] = []  # each with its row and column

    def node(self, number: int, cells: dict[str, str]) -> Node | None:
        name = _one_line(cells["name"])
        if not name:
            self.problems.append((number, "name", "it is empty. Name the node, or remove the row."))
            return None
        if len(name) > self._name_length:
            self.problems.append((number, "name", f"it is over {self._name_length} characters. Shorten it."))
        across, down, vp = (self._number(number, column, cells.get(column, "")) for column in ("across", "down", "vp"))
        if bool(cells.get("across")) != bool(cells.get("down")):
            self.problems.append((number, "position", "give both across and down, or neither."))
        if vp is not None and not (vp.is_integer() and 0 <= vp <= 1_000_000):
            self.problems.append((number, "vp", f'"{cells["vp"]}" will not do. Write a whole number, such as 3.'))
            vp = None
        return Node(
            name=name,
            kind=self._kind(number, _one_line(cells.get("kind", ""))),
            links=tuple(dict.fromkeys(self._links(cells["links"]))),
            position=None if across is None or down is None else (across, down),
            planet=_one_line(cells.get("planet", "")) or None,
            vp=None if vp is None else int(vp),
        )

    def _number(self, number: int, column: str, cell: str) -> float | None:
        if found := re.fullmatch(r"'?(-?\d{1,9}(?:[.,]\d{1,2}|\.\d+)?)\s*%?", cell):
            return float(found[1].replace(",", "."))
        if cell:
            self.problems.append((number, column, f'"{cell}" is not a number. Write one in plain digits.'))
        return None

    def _kind(self, number: int, typed: str) -> str:
        """One that is like no other is the campaign's own."""
        key = "" if _NOTHING.fullmatch(typed) else _kind_key(typed)
        for spelling in (key, key.removesuffix("s")):
            if kind := self._kinds.get(spelling) or _OTHER_SPELLINGS.get(spelling):
                return kind
        if close := get_close_matches(key, self._kinds, 1, _ALIKE):
            meant = self._kinds[close[0]]
            self.problems.append((number, "kind", f'there is no kind named "{typed}". Did you mean "{meant}"?'))
            return meant
        self._kinds[key] = typed.lower()
        self.new_kinds.append(typed.lower())
        return typed.lower()

    def _links(self, cell: str) -> Iterator[str]:
        """A name may hold a separator, as "Salt and Ash" does: the longest that fits wins."""
        if _NOTHING.fullmatch(cell) and _link_key(cell) not in self._names:
            return
        parts = _SEPARATOR.split(cell)
        while parts:
            runs = ("".join(parts[: 2 * pieces - 1]) for pieces in range(_MOST_PIECES_IN_A_NAME, 0, -1))
            run = next((run for run in runs if _link_key(run) in self._names), parts[0])
            if name := self._names.get(_link_key(run)) or _one_line(run):
                yield name
            del parts[: len(_SEPARATOR.split(run)) + 1]


def _in_map(nodes: dict[int, Node], kinds: dict[str, Traits]) -> Iterator[tuple[int, str, str]]:
    numbers = list(nodes)
    setup = NodeSetup(slug="", name="", rules="node", referees=(), nodes=tuple(nodes.values()), kinds=kinds)
    mistakes = list(mistakes_in(setup))
    repeated = {mistake.path[1] for mistake in mistakes if mistake.path[-1] == "name"}
    for mistake in mistakes:
        match mistake.path:
            case ("nodes", index, "links") if index in repeated and "nodes.links" in mistake.rests_on:
                continue  # it is cut off only because links go to the first of its name
            case ("nodes", int(index), str(column)):
                yield numbers[index], column, mistake.problem.replace("Add that node", "Give it a row")
            case ("nodes",):
                yield (
                    0,
                    "kind",
                    "there are too few starting nodes. Give one row for each army the kind city, two at least.",
                )


def _place(number: int, node: Node | None, column: str) -> str:
    row = f"row {number}" + (f" ({node.name[:40]})" if node else "")
    return ", ".join(filter(None, (row if number else "", column)))


def _one_line(cell: str) -> str:
    return " ".join(re.sub(r"[\x00-\x1f\x7f\u200b\ufeff]", " ", cell).split())


def _link_key(name: str) -> str:
    return fold(re.sub(r"\s*,\s*", ", ", _one_line(name)))


def _kind_key(kind: str) -> str:
    return re.sub(r"[\s_-]", "", fold(kind))
