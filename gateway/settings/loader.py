"""Reads a home's fieldpost.toml, fetches its secrets, and fills in the defaults that depend on other keys."""

import os
from pathlib import Path
from typing import Any

from msgspec.structs import replace

from gateway.errors import UserError
from gateway.settings.model import FILE_NAME, Settings
from gateway.settings.tables import SECRET_KEYS
from parser.decoding import decode_text
from parser.toml_files import FileMistake, convert, read_toml

_PATH_KEYS = [
    ("", "font"),
    ("board", "folder"),
    ("dkim", "private_key_file"),
    ("imap", "ca_file"),
    ("outbound", "ca_file"),
    ("smtp", "certificate_file"),
    ("smtp", "key_file"),
]
USUAL_PORTS = {
    "imap": {"tls": 993, "starttls": 143, "none": 143},
    "outbound": {"tls": 465, "starttls": 587, "none": 25},
}

Tables = dict[str, dict[str, Any]]


def load_settings(home: Path) -> Settings:
    """The home's settings. Every path in them is absolute, a SQLite file's too."""
    return settings_from(_read_file(home), home)


def settings_from(content: bytes, home: Path) -> Settings:
    document = read_toml(content, FILE_NAME)
    tables = _tables(document)
    for name, table in tables.items():
        _fetch_secrets(name, table, home)
    _anchor_paths(tables, home)
    _pair_ports_with_security(tables)
    _share_login(tables, str(document.get("address", "")).strip())
    if any(table.get("orders") is True for name, table in tables.items() if name.startswith("forums ")):
        document.setdefault("address", "")
    settings = convert(document, Settings, FILE_NAME)
    return replace(settings, database=_anchor_database(settings.database, home))


def _read_file(home: Path) -> bytes:
    try:
        return (home / FILE_NAME).read_bytes()
    except (FileNotFoundError, NotADirectoryError):
        raise UserError(
            f"There is no {FILE_NAME} in {home.absolute()}.\n"
            "Run `fieldpost setup` or `fieldpost init --address ADDRESS` to make one, or name your home with --home."
        ) from None
    except OSError as error:
        raise UserError(f"Cannot read {home / FILE_NAME}: {error.strerror}. Run Fieldpost as its owner.") from None


def _tables(document: dict[str, Any]) -> Tables:
    """Each table by its name in error messages. Anything of the wrong shape is left for `convert` to report."""
    found = {"": document, **document}
    if isinstance(forums := document.get("forums"), list):
        found |= {f"forums (entry {number})": forum for number, forum in enumerate(forums, 1)}
    return {name: table for name, table in found.items() if isinstance(table, dict)}


def _fetch_secrets(table_name: str, table: dict[str, Any], home: Path) -> None:
    for key in list(table):
        secret, _, source = key.rpartition("_")
        if secret not in SECRET_KEYS or source not in ("env", "file"):
            continue
        try:
            if table.get(secret):
                raise ValueError(f"Give only one of {secret}, {secret}_env and {secret}_file.")
            table[secret] = _read_secret(source, table.pop(key), home)
        except ValueError as error:
            raise FileMistake(FILE_NAME, f"{table_name}.{key}".lstrip("."), str(error)) from None


def _read_secret(source: str, name: object, home: Path) -> str:
    if not isinstance(name, str) or not name:
        raise ValueError("It must be the name of a file or an environment variable, in quotes.")
    if source == "env":
        if name not in os.environ:
            raise ValueError(f"The environment variable {name} is not set. Set it before you start Fieldpost.")
        return os.environ[name]
    path = _from_home(name, home)
    try:
        return decode_text(path.read_bytes()).strip()
    except OSError as error:
        raise ValueError(f"Cannot read {path}: {error.strerror}. Put the secret alone in that file.") from None


def _from_home(path: str, home: Path) -> Path:
    return home.absolute() / os.path.expanduser(path)  # noqa: PTH111 (pathlib's raises for an unknown ~user)


def _anchor_paths(tables: Tables, home: Path) -> None:
    for name, key in _PATH_KEYS:
        path = tables.get(name, {}).get(key)
        if isinstance(path, str):
            tables[name][key] = str(_from_home(path, home)) if path else None


def _anchor_database(database: str, home: Path) -> str:
    if not database.startswith("sqlite"):
        return database
    from sqlalchemy import make_url  # slow to import, and `--help` must not wait for it

    url = make_url(database)
    if url.database in (None, "", ":memory:"):
        raise FileMistake(FILE_NAME, "database", 'It must name a file, as in "sqlite:///fieldpost.db".')
    return url.set(database=str(_from_home(str(url.database), home))).render_as_string()


def _pair_ports_with_security(tables: Tables) -> None:
    """Either key implies the other, but encryption is never turned off by implication."""
    for name, ports in USUAL_PORTS.items():
        table = tables.get(name, {})
        for security, port in ports.items():
            if table.get("security") == security:
                table.setdefault("port", port)
            elif table.get("port") == port and security != "none":
                table.setdefault("security", security)


def _share_login(tables: Tables, address: str) -> None:
    imap, outbound = tables.get("imap"), tables.get("outbound", {})
    if imap is not None:
        outbound.setdefault("user", imap.setdefault("user", address))
        outbound.setdefault("password", imap.get("password", ""))
    elif "password" in outbound or "oauth" in tables:
        outbound.setdefault("user", address)
