"""Writing a draft into the campaign file that it came from. What was not changed stays as it was typed."""

from collections.abc import Iterator
from typing import Any

from engine.core.names import fold
from gateway.channels.web.map_editor.drafts import Draft, DraftBoard, DraftNode, draft_of
from gateway.toml_edits.file import TomlFile
from parser.map_tables import MapTables


def write_draft(file: TomlFile, before: MapTables, draft: Draft) -> None:
    """All but its picture."""
    shown = draft_of(before, None)
    if draft.board and shown.board:
        _write_board(file, shown.board, draft.board)
        return
    is_as_laid_out = draft.picture is None and _places(draft) == _places(shown)
    old = file.get("nodes") or []
    links = _links_by_node(draft, old)
    entries = []
    for node in draft.nodes:
        was = old[node.id] if node.id < len(old) else {}
        position = was.get("position") if is_as_laid_out else [_brief(node.x), _brief(node.y)]
        entries.append((node.id if was else None, _entry(node, was, links[node.id], position)))
    file.set_entries("nodes", entries)
    used = {node.kind for node in draft.nodes}
    for kind in draft.kinds:
        if kind.is_new and kind.name in used and kind.name not in before.all_kinds:
            file.set(("kinds", kind.name), {"vp": 1})


def _entry(node: DraftNode, was: dict[str, Any], links: list[str], position: object) -> dict[str, Any]:
    return was | {
        "name": node.name,
        "kind": None if was and "kind" not in was and node.kind == "ground" else node.kind,
        "links": links or ([] if was.get("links") == [] else None),
        "position": position,
        "planet": node.planet or None,
        "vp": node.vp,
    }


def _links_by_node(draft: Draft, old: list[dict[str, Any]]) -> dict[int, list[str]]:
    """An old link stays at the end where it was written, as it was spelt. A new one is written at one end."""
    names = {node.id: node.name for node in draft.nodes}
    wanted = {frozenset(pair) for pair in draft.links if pair[0] != pair[1] and names.keys() >= set(pair)}
    links: dict[int, list[str]] = {id: [] for id in names}
    written = set()
    for here, there, typed in _written_links(old):
        if (pair := frozenset((here, there))) in wanted:
            links[here].append(typed if fold(typed) == fold(names[there]) else names[there])
            written.add(pair)
    for here, there in sorted(map(sorted, wanted - written)):
        links[here].append(names[there])
    return links


def _written_links(old: list[dict[str, Any]]) -> Iterator[tuple[int, int, str]]:
    ids = {fold(entry["name"]): id for id, entry in reversed([*enumerate(old)])}
    for here, entry in enumerate(old):
        yield from ((here, ids[fold(typed)], typed) for typed in entry.get("links", ()) if fold(typed) in ids)


def _write_board(file: TomlFile, shown: DraftBoard, board: DraftBoard) -> None:
    typed = (file.get(("board", "rows")) or "").splitlines()
    if board.rows != ["".join(row.split()) for row in typed if row.strip()]:
        file.set(("board", "rows"), "".join(" ".join(row) + "\n" for row in board.rows))
    if (board.rows, board.planets) != (shown.rows, shown.planets):
        painted = set("".join(board.rows))
        file.set(("board", "planets"), {mark: name for mark, name in board.planets.items() if mark in painted})
    if board.starts != shown.starts or len(board.starts) != len(file.get(("board", "starts")) or ()):
        file.set(("board", "starts"), board.starts)


def _places(draft: Draft) -> list[tuple[int, float, float]]:
    return [(node.id, node.x, node.y) for node in draft.nodes]


def _brief(percent: float) -> float:
    return int(percent) if percent.is_integer() else percent
