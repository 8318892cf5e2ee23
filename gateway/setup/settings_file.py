"""The home's fieldpost.toml, as these pages open, check and save it."""

from pathlib import Path

from engine.core.setup import KeyPath
from gateway.errors import UserError
from gateway.settings.loader import load_settings, settings_from
from gateway.settings.model import FILE_NAME, Limits
from gateway.setup.session import Session
from gateway.storage.marker import unmark
from gateway.toml_edits.file import TomlFile
from parser.toml_files import FileMistake, Mistake

REHEARSAL_ADDRESS = "orders@rehearsal.example"
_SOURCES = ("_env", "_file")


def has_settings(home: Path) -> bool:
    return (home / FILE_NAME).exists()


def open_settings(home: Path) -> TomlFile:
    return TomlFile.open(home / FILE_NAME)


def limits_of(home: Path) -> Limits:
    try:
        return load_settings(home).limits
    except (UserError, FileMistake):  # a campaign's file can be written before the settings are
        return Limits()


def has_mailbox(file: TomlFile) -> bool:
    """An address of the host's own choosing counts, since a mail server may hand its mail to the listener."""
    return file.get("address") not in (None, "", REHEARSAL_ADDRESS)


def mistakes_in_settings(file: TomlFile, home: Path) -> list[Mistake]:
    try:
        settings_from(file.content, home)
    except FileMistake as found:
        return found.mistakes
    return []


def save_settings(session: Session, file: TomlFile) -> None:
    """Only its owner can read it, since it holds passwords. A new home gets its database too, as from `init`."""
    is_new = not has_settings(session.home)
    file.save(session.home / FILE_NAME, private=True)
    if is_new:
        unmark(session.home)
    with session.app():
        pass


def has_secret(file: TomlFile, path: KeyPath) -> bool:
    return any(file.get((*path[:-1], f"{path[-1]}{source}")) for source in ("", *_SOURCES))


def set_secret(file: TomlFile, path: KeyPath, secret: str | None) -> None:
    """It replaces one that came from a file or the environment."""
    for source in _SOURCES:
        file.remove((*path[:-1], f"{path[-1]}{source}"))
    file.set(path, secret)


def variables_needed(file: TomlFile) -> list[str]:
    """Those of the environment that secrets come from."""
    forums = file.get("forums")
    tables = [file.values, *file.values.values(), *(forums if isinstance(forums, list) else ())]
    return [name for table in tables if isinstance(table, dict) for key, name in table.items() if key.endswith("_env")]
