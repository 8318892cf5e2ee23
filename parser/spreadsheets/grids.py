"""A CSV or XLSX file as rows of text, told by its content."""

import csv
import io
import warnings
import zipfile
from collections.abc import Iterator
from itertools import islice

from parser.decoding import decode_text, without_piled_accents
from parser.toml_files import FileMistake

Grid = list[list[str]]

MOST_BYTES = 5 * 1024 * 1024
MOST_ROWS = 5000

_MOST_UNPACKED_BYTES = 20 * 1024 * 1024
_MOST_MEMBERS = 500
_MOST_COLUMNS = 100
_LONGEST_CELL = 2000
_OTHER_FILES = (b"\xd0\xcf\x11\xe0", b"%PDF", b"\x89PNG", b"\xff\xd8\xff", b"{\\rtf")
_SAVE_AS = "Open it in your spreadsheet program, and save a copy as XLSX or CSV, with no password."


def grids_in(content: bytes, file_name: str) -> Iterator[Grid]:
    """Each way to read it: every sheet of a workbook, or the text with each delimiter. Raises FileMistake."""
    if len(content) > MOST_BYTES:
        raise FileMistake(file_name, "", f"It is over {MOST_BYTES >> 20} MB. Save the map's sheet alone, as CSV.")
    if content.startswith(_OTHER_FILES):
        raise FileMistake(file_name, "", f"This kind of file cannot be read. {_SAVE_AS}")
    return iter(_sheets(content, file_name)) if content.startswith(b"PK\x03\x04") else _splits(content, file_name)


def _splits(content: bytes, file_name: str) -> Iterator[Grid]:
    lines = io.StringIO(decode_text(content), newline=None).readlines()
    if lines and lines[0].strip('"').lower().startswith("sep="):  # Excel does not count it as a row
        del lines[0]
    for delimiter in "\t;,|":
        try:
            rows = islice(csv.reader(lines, delimiter=delimiter, skipinitialspace=True), MOST_ROWS + 1)
            yield [[_text(cell) for cell in row[:_MOST_COLUMNS]] for row in rows]
        except csv.Error:
            raise FileMistake(file_name, "", f"A cell's closing quote is missing. {_SAVE_AS}") from None


def _sheets(content: bytes, file_name: str) -> list[Grid]:
    """Those that are not hidden, from the one that was open when it was saved."""
    from openpyxl import load_workbook

    try:
        _check_size(content)
        with warnings.catch_warnings(action="ignore"):  # of styles and extensions that it drops
            book = load_workbook(io.BytesIO(content), read_only=True, data_only=True, keep_links=False)
            shown = [sheet for sheet in book.worksheets if sheet.sheet_state == "visible"]
            return [
                [[*map(_text, row)] for row in sheet.iter_rows(1, MOST_ROWS + 1, 1, _MOST_COLUMNS, values_only=True)]
                for sheet in sorted(shown, key=lambda sheet: sheet is not book.active)[:20]
            ]
    except Exception:  # zipfile, the XML parser and openpyxl each have their own ways to fail
        raise FileMistake(
            file_name, "", f"It is not an XLSX workbook, or is damaged or too large. {_SAVE_AS}"
        ) from None


def _check_size(content: bytes) -> None:
    if content.count(b"PK\x01\x02") > _MOST_MEMBERS:
        raise zipfile.BadZipFile
    with zipfile.ZipFile(io.BytesIO(content)) as archive:
        members = archive.infolist()
        if sum(member.file_size for member in members) > _MOST_UNPACKED_BYTES:
            raise zipfile.BadZipFile
        for member in members:  # openpyxl reads some in one go, which would inflate all of one that lies about its size
            if member.compress_type not in (zipfile.ZIP_STORED, zipfile.ZIP_DEFLATED):
                raise zipfile.BadZipFile
            with archive.open(member) as file:
                file.read(member.file_size)


def _text(cell: object) -> str:
    if isinstance(cell, float) and cell.is_integer():
        cell = int(cell)
    return "" if cell is None else without_piled_accents(str(cell)[:_LONGEST_CELL]).strip()
