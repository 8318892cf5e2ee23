"""`campaign new --from`: the first starter's settings and notes, round a map from a spreadsheet."""

import re
from pathlib import Path

import msgspec

from engine.core.names import fold
from gateway.starters.files import checked_referee, starter_text, write_new
from gateway.toml_edits.file import TomlFile
from parser.spreadsheets.grids import MOST_BYTES
from parser.spreadsheets.nodes import NodeSheet, read_node_sheet
from parser.toml_files import FileMistake

_ABOUT_THE_MARCHES = re.compile(r"\A# .*\n#\n|(?<=# THE MAP\n)#\n(?:# .*\n)+|(?<=\n\n)# The eight cities(?s:.*)")
_FIRST_KEYS = ("name", "kind", "links")


def write_from_spreadsheet(source: Path, path: Path | None, referee: str | None) -> tuple[Path, NodeSheet]:
    referee = checked_referee(referee)
    with source.open("rb") as stream:
        sheet = read_node_sheet(stream.read(MOST_BYTES + 1), str(source))
    if sheet.mistakes:
        raise FileMistake.of(str(source), sheet.mistakes)
    title = " ".join(re.split(r"[\W_]+", (path or source).stem)).strip()[:80] or "Campaign"
    slug = "-".join(re.findall(r"[a-z0-9]+", fold(title)))[:32].strip("-")
    slug = slug if slug not in ("", "as") else "campaign"
    text = _ABOUT_THE_MARCHES.sub("", starter_text("marches", referee=referee)).replace("join marches", f"join {slug}")
    file = TomlFile(text.rstrip().encode())
    file.set("slug", slug)
    file.set("name", title.title() if title.islower() else title)
    file.set("description", "")
    file.set("nodes", [_table(node) for node in msgspec.to_builtins(sheet.nodes)])
    for kind in sheet.new_kinds:
        file.set(("kinds", kind), {"vp": 1})
    return write_new(path or Path(f"{slug}.toml"), file.text), sheet


def _table(node: dict[str, object]) -> dict[str, object]:
    return dict.fromkeys(_FIRST_KEYS) | {"kind": "ground"} | node
