"""Changing the keys of one section, with tomlkit."""

from typing import Any

import tomlkit
from tomlkit.items import Array

from gateway.toml_edits.sections import Keys


def with_value(body: str, keys: Keys, value: object) -> str:
    """The body with that value set, or removed if it is None."""
    document = tomlkit.parse(body)
    holder: Any = document
    while len(keys) > 1 and (isinstance(keys[0], int) or keys[0] in holder):
        holder, keys = holder[keys[0]], keys[1:]
    for name in reversed(keys[1:]):
        value = {name: value}
    if value is None:
        del holder[keys[0]]
    elif isinstance(keys[0], int) or keys[0] in holder:
        _replace(holder, keys[0], value)
    else:
        holder[keys[0]] = _item(value)
    return document.as_string()


def heading(names: tuple[str, ...], *, is_entry: bool) -> str:
    dotted = ".".join(tomlkit.key(name).as_string() for name in names)
    return f"[[{dotted}]]\n" if is_entry else f"[{dotted}]\n"


def _replace(holder: Any, key: str | int, value: object) -> None:
    old = holder[key]
    if not (isinstance(old, Array) and isinstance(value, list) and "\n" in old.as_string()):
        holder[key] = _item(value)
        return
    for index in reversed(range(len(old))):  # a list of several lines may have a comment on each
        if old.unwrap()[index] not in value:
            del old[index]
    for index, wanted in enumerate(value):
        if old.unwrap()[index : index + 1] != [wanted]:
            old.insert(index, _item(wanted))
    while len(old) > len(value):
        del old[len(old) - 1]


def _item(value: Any) -> Any:
    if isinstance(value, dict):
        pairs = (f"{tomlkit.key(name).as_string()} = {_item(each).as_string()}" for name, each in value.items())
        return tomlkit.value(f"{{ {', '.join(pairs)} }}" if value else "{}")
    if isinstance(value, list):
        return tomlkit.value(f"[{', '.join(_item(each).as_string() for each in value)}]")
    if isinstance(value, str):
        return tomlkit.value(_quoted(value))
    return tomlkit.item(value)


def _quoted(text: str) -> str:
    """tomlkit writes the escape character in a form of TOML 1.1, which tomllib does not read."""
    escapes = {code: f"\\u{code:04x}" for code in (*range(32), 127) if chr(code) != "\n"}
    escaped = text.translate(escapes | {ord("\\"): "\\\\", ord('"'): '\\"'})
    return f'"""\n{escaped}"""' if "\n" in text else f'"{escaped}"'
