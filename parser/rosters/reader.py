"""Tell a list's format by its content, and hand it to that format's reader."""

import io
import re
import zipfile
import zlib

from parser.decoding import decode_text, without_piled_accents
from parser.rosters.model import ArmyList, ListBudget, ListLimits, UnreadableList
from parser.rosters.spreadsheet import read_spreadsheet
from parser.rosters.text import read_text
from parser.rosters.trees import read_json, read_xml

DEFAULT_LIMITS = ListLimits()

_OTHER_FILES = (b"%PDF", b"\x89PNG", b"\xff\xd8\xff", b"GIF8", b"RIFF", b"\xd0\xcf\x11\xe0", b"{\\rtf", b"\x1f\x8b")
_XML = re.compile(rb"\s*<(?:[?!]|(?:\w+:)?(?:roster|html|catalogue|gameSystem)\b)")
_JSON = re.compile(rb'\s*(?:\{\s*["}]|\[\s*[\[{])')


def read_roster(content: bytes | str, limits: ListLimits = DEFAULT_LIMITS) -> ArmyList:
    """Read an attached file (bytes) or pasted lines (str). Raises only `UnreadableList`."""
    return read_within(content, ListBudget(limits))


def read_within(content: bytes | str, budget: ListBudget) -> ArmyList:
    if content not in budget.results:
        try:
            budget.results[content] = _read_anew(content, budget)
        except UnreadableList as error:  # a copy, since its traceback would keep the unpacked file
            budget.results[content] = UnreadableList(error.reason, error.units, **error.facts)
    result = budget.results[content]
    if isinstance(result, UnreadableList):
        raise result
    return result


def _read_anew(content: bytes | str, budget: ListBudget) -> ArmyList:
    budget.spend("lists", 1)
    if isinstance(content, str):
        budget.spend("unpacked_bytes", len(content))
    data = content.encode(errors="replace") if isinstance(content, str) else _file_as_utf8(content, budget)
    army = _read(data.removeprefix(b"\xef\xbb\xbf"), budget)
    if not army.units:
        raise UnreadableList("no_units")
    if len(army.units) > budget.limits.units:
        raise UnreadableList("too_many_units", limit=budget.limits.units)
    return army


def _read(data: bytes, budget: ListBudget) -> ArmyList:
    if _XML.match(data):
        return read_xml(data.lstrip(), budget)
    if _JSON.match(data):
        return read_json(data, budget)
    if b"\0" in data:
        raise UnreadableList("other_file")
    budget.spend("text_bytes", len(data))
    lines = without_piled_accents(data.decode(errors="replace")).splitlines()
    budget.spend("text_lines", len(lines))
    return read_spreadsheet(lines) or read_text(lines)


def _file_as_utf8(content: bytes, budget: ListBudget) -> bytes:
    if content.startswith((b"PK\x03\x04", b"PK\x05\x06")):
        content = _unzip(content, budget)
    else:
        budget.spend("unpacked_bytes", len(content))
    if content.startswith(_OTHER_FILES):
        raise UnreadableList("other_file")
    # Decoding can take several times a file's size. Only builders write files this large, and they write UTF-8.
    if len(content) > 4 * budget.limits.text_bytes:
        return content
    return decode_text(content).encode(errors="replace")


def _unzip(content: bytes, budget: ListBudget) -> bytes:
    # Opening a zip builds an object for each entry of its directory, so count them first.
    if content.count(b"PK\x01\x02") > budget.limits.zip_members:
        raise UnreadableList("not_one_list")
    try:
        with zipfile.ZipFile(io.BytesIO(content)) as archive:
            budget.spend("unpacked_bytes", sum(member.file_size for member in archive.infolist()))
            member = _list_in(archive)
            with archive.open(member) as file:
                return file.read(member.file_size)  # a bare read() would inflate all of a member that lies about it
    except (zipfile.BadZipFile, zlib.error, EOFError, RuntimeError, ValueError, OverflowError) as error:
        raise UnreadableList("damaged") from error


def _list_in(archive: zipfile.ZipFile) -> zipfile.ZipInfo:
    if {"[Content_Types].xml", "mimetype"} & set(archive.namelist()):  # an office document
        raise UnreadableList("other_file")
    files = [member for member in archive.infolist() if member.file_size and "__MACOSX" not in member.filename]
    lists = [member for member in files if member.filename.lower().endswith(".ros")] or files
    if len(lists) != 1:
        raise UnreadableList("not_one_list")
    # zipfile bounds its output for these two methods only.
    if lists[0].compress_type not in (zipfile.ZIP_STORED, zipfile.ZIP_DEFLATED):
        raise UnreadableList("damaged")
    return lists[0]
