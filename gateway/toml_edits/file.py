"""A person's TOML file, open for changes. Only the lines whose values change are written anew."""

import codecs
import re
import stat
import tomllib
from collections.abc import Mapping, Sequence
from pathlib import Path
from typing import Any, Self

from gateway.private_files import sync_folder, write_private
from gateway.toml_edits.sections import Keys, Section, split_sections, with_keys
from gateway.toml_edits.values import heading, with_value
from parser.decoding import decode_text
from parser.toml_files import read_toml

_USUAL_MODE = 0o644


class TomlFile:
    """A value is named by its keys, as ("forums", 0, "url"), or by the one key of a value at the top."""

    def __init__(self, content: bytes = b"", file_name: str = "") -> None:
        """Raises FileMistake if it is not TOML."""
        self.values = read_toml(content, file_name)
        self._content, text = content, decode_text(content)
        self._line_end = found[0] if (found := re.search(r"\r\n?|\n", text)) else "\n"
        text = re.sub(r"\r\n?", "\n", text)
        self._sections, self._closing = split_sections(text if text.endswith("\n") or not text else text + "\n")
        self._first_text = self.text

    @classmethod
    def open(cls, path: Path) -> Self:
        """A file that is not there yet is empty."""
        return cls(path.read_bytes() if path.exists() else b"", path.name)

    @property
    def text(self) -> str:
        return "".join(section.gap + section.heading + section.body for section in self._sections) + self._closing

    @property
    def content(self) -> bytes:
        """In UTF-8, which TOML requires, with the byte order mark and line endings that the file came with."""
        if self.text == self._first_text:
            return self._content
        mark = codecs.BOM_UTF8 if self._content.startswith(codecs.BOM_UTF8) else b""
        return mark + self.text.replace("\n", self._line_end).encode()

    def save(self, path: Path, *, private: bool = False) -> None:
        """Whole or not at all. It keeps its permissions, unless it is `private`: then only its owner can read it."""
        path = path.resolve()
        mode = stat.S_IMODE(path.stat().st_mode) if path.exists() else _USUAL_MODE
        write_private(path, self.content, path.parent)
        if not private:
            path.chmod(mode)
        sync_folder(path.parent)

    def get(self, keys: Keys | str) -> Any:
        value: Any = self.values
        try:
            for key in _as_keys(keys):
                value = value[key]
        except (LookupError, TypeError):
            return None
        return value

    def set(self, keys: Keys | str, value: object) -> None:
        """Make it so. None removes; a mapping becomes the whole table; the index after the last adds an entry.

        In a list of tables, an entry keeps the comments of the old one with its `name`, or else of that in its place.
        """
        self._set(_as_keys(keys), _plain(value))
        self.values = tomllib.loads(self.text)

    def remove(self, keys: Keys | str) -> None:
        self.set(keys, None)

    def set_entries(self, key: str, entries: Sequence[tuple[int | None, Mapping[str, object]]]) -> None:
        """Set a list of tables, where it is known which old entry each was, by its index. A new one has None."""
        if entries and self._under((key,)):
            self._set_entries((key,), [origin for origin, _ in entries], [_plain(entry) for _, entry in entries])
            self.values = tomllib.loads(self.text)
        else:
            self.set(key, [entry for _, entry in entries])

    def _set(self, keys: Keys, value: Any) -> None:
        old = self.get(keys)
        if _same(old, value):
            return
        if isinstance(old, dict) and isinstance(value, dict) and value:
            self._change_table(keys, old, value)
        elif self._under(keys) and isinstance(old, list) and _is_entries(value):
            self._set_entries(keys, _origins(old, value), value)
        elif isinstance(index := keys[-1], int):
            items = list(self.get(keys[:-1]) or [])
            items[index : index + 1] = [] if value is None else [value]
            self._set(keys[:-1], items)
        elif old is None and len(keys) > 1 and self.get(keys[:-1]) is None:
            self._set(keys[:-1], {keys[-1]: value})
        else:
            self._replace(keys, old, value)

    def _change_table(self, keys: Keys, old: dict[str, Any], new: dict[str, Any]) -> None:
        for name in [*new, *(old.keys() - new.keys())]:
            self._set((*keys, name), new.get(name))

    def _replace(self, keys: Keys, old: object, value: object) -> None:
        if removed := self._under(keys):
            self._drop(removed)
            self.values = tomllib.loads(self.text)
            old = self.get(keys)
        holder_keys, holder = self._holder(keys)
        rest, is_table = keys[len(holder_keys) :], isinstance(value, dict)
        if old is None and value is None:
            return
        if old is None and len(rest) > 1 and self._under(keys[:-1]):  # its table has only headings beneath it
            self._add(*((keys, value) if is_table else (keys[:-1], {keys[-1]: value})))
        elif len(rest) == 1 and (_is_entries(value) or (is_table and len(keys) == 1)) and not old:
            holder.body = holder.body if old is None else with_value(holder.body, rest, None)
            self._add(keys, value)
        else:
            holder.body = with_value(holder.body, rest, value)

    def _set_entries(self, keys: Keys, origins: list[int | None], entries: list[dict[str, Any]]) -> None:
        old = self.get(keys)
        for origin, entry in zip(origins, entries, strict=True):
            if origin is not None:
                self._change_table((*keys, origin), old[origin], entry)
        groups: dict[object, list[Section]] = {}
        for found, section in with_keys(self._sections):
            if found[: len(keys)] == keys:
                groups.setdefault(found[len(keys)], []).append(section)
        first = groups[0][0]
        wanted = [
            section
            for origin, entry in zip(origins, entries, strict=True)
            for section in (_new_sections(keys, [entry]) if origin is None else groups.pop(origin))
        ]
        if wanted[0] is not first:  # what introduces the list stays at its top
            wanted[0].gap, first.gap = first.gap + wanted[0].gap.lstrip("\n"), "\n"
        place = self._sections.index(first)
        self._drop([section for group in groups.values() for section in group])
        kept = [section for section in self._sections if section in wanted]
        if wanted[: len(kept)] == kept and kept:  # entries may stand apart in the file, with other tables between
            place, wanted = self._sections.index(kept[-1]) + 1, wanted[len(kept) :]
        self._sections = [section for section in self._sections if section not in wanted]
        self._sections[place:place] = wanted

    def _under(self, keys: Keys) -> list[Section]:
        return [section for found, section in with_keys(self._sections) if found[: len(keys)] == keys]

    def _holder(self, keys: Keys) -> tuple[Keys, Section]:
        above = [(found, section) for found, section in with_keys(self._sections) if keys[: len(found)] == found]
        return max(above, key=lambda pair: len(pair[0]))

    def _add(self, keys: Keys, value: object) -> None:
        added, family = _new_sections(keys, value), self._under(keys[:-1])
        if len(keys) == 1:
            added[0].gap, self._closing = self._closing + ("\n" if self.text else ""), ""
        place = self._sections.index(family[-1]) + 1
        self._sections[place:place] = added

    def _drop(self, sections: list[Section]) -> None:
        """Comments that stand apart are about more than one section, so they stay."""
        for section in sections:
            place = self._sections.index(section)
            del self._sections[place]
            if "#" in section.gap and place < len(self._sections):
                self._sections[place].gap = section.gap + self._sections[place].gap.lstrip("\n")
            elif "#" in section.gap:
                self._closing = section.gap + self._closing.lstrip("\n")


def _new_sections(keys: Keys, value: Any) -> list[Section]:
    names, is_entry = tuple(key for key in keys if isinstance(key, str)), isinstance(value, list)
    sections = []
    for table in value if is_entry else [value]:
        sections.append(section := Section("\n", heading(names, is_entry=is_entry), "", names, is_entry))
        for name, each in table.items():
            if _is_entries(each) or (isinstance(each, dict) and not is_entry and len(names) == 1):
                sections += _new_sections((*names, name), each)
            else:
                section.body = with_value(section.body, (name,), each)
    return [one for one in sections if one.body or one.is_entry or one is sections[-1] or one.names != names]


def _origins(old: list[dict[str, Any]], new: list[dict[str, Any]]) -> list[int | None]:
    unclaimed = dict(enumerate(old))
    origins: list[int | None] = []
    for entry in new:
        alike = (n for n, was in unclaimed.items() if was == entry or was.get("name", ...) == entry.get("name"))
        origins.append(origin := next(alike, None))
        unclaimed.pop(-1 if origin is None else origin, None)
    return [place if origin is None and place in unclaimed else origin for place, origin in enumerate(origins)]


def _as_keys(keys: Keys | str) -> Keys:
    return (keys,) if isinstance(keys, str) else keys


def _is_entries(value: object) -> bool:
    return isinstance(value, list) and bool(value) and all(isinstance(entry, dict) for entry in value)


def _same(old: object, new: object) -> bool:
    """To Python, True is 1."""
    if isinstance(old, dict) and isinstance(new, dict):
        return old.keys() == new.keys() and all(_same(old[name], new[name]) for name in old)
    if isinstance(old, list) and isinstance(new, list):
        return len(old) == len(new) and all(map(_same, old, new))
    return old == new and isinstance(old, bool) == isinstance(new, bool)


def _plain(value: object) -> Any:
    if isinstance(value, Mapping):
        return {name: _plain(each) for name, each in value.items() if each is not None}
    return [_plain(each) for each in value] if isinstance(value, list | tuple) else value
