"""A campaign file to a setup."""

import re
from datetime import UTC, date, datetime
from typing import Any
from zoneinfo import ZoneInfo, available_timezones

from msgspec.structs import replace

from engine.core.days import ONE_DAY, start_of
from engine.core.names import fold, nearest
from engine.core.setup import Setup, SetupError
from engine.core.setup_checks import check_unique
from engine.node.setup import NodeSetup
from engine.rulesets import RULE_SETS
from parser.toml_files import FileMistake, convert, read_toml

_ADDRESS = re.compile(r"[\w.+'=#-]+@[\w-]+(?:\.[\w-]+)+", re.ASCII)
_SLUG = re.compile(r"[a-z0-9][a-z0-9-]{0,31}")


def read_campaign(content: bytes, file_name: str, name_length: int = 80) -> Setup:
    """Raises FileMistake, which names the file, the key and the fix."""
    table = read_toml(content, file_name)
    try:
        rules = table.get("rules")
        if not isinstance(rules, str) or rules not in RULE_SETS:
            raise SetupError("rules", "write one of " + ", ".join(f'rules = "{name}"' for name in RULE_SETS) + ".")
        _place_dates(table, _zone(table.get("timezone", "UTC")))
        _tidy_addresses(table)
        _check_names(table, name_length)
        setup: Setup = convert(table, RULE_SETS[rules].setup_type, file_name)
        if isinstance(setup, NodeSetup):
            setup = _with_links_respelt(setup)
        _check_common(setup)
        RULE_SETS[rules].check_setup(setup)
    except SetupError as error:
        raise FileMistake(file_name, error.key, error.problem) from None
    return setup


def _zone(name: object) -> ZoneInfo:
    try:
        return ZoneInfo(str(name))
    except (KeyError, ValueError, OSError):
        guess = nearest(str(name), sorted(available_timezones())) or "Europe/London"
        raise SetupError("timezone", f'"{name}" is not a time zone. Write one such as "{guess}".') from None


def _place_dates(table: dict[str, Any], zone: ZoneInfo) -> None:
    """C9: times are the campaign's own. A campaign that ends on a date includes that day."""
    for key in {"starts", "ends"} & table.keys():
        value = table[key]
        try:
            if isinstance(value, str):
                value = (datetime if ":" in value else date).fromisoformat(value.strip())
            if isinstance(value, datetime):
                table[key] = value.replace(tzinfo=value.tzinfo or zone).astimezone(UTC)
            else:
                table[key] = start_of(value + ONE_DAY if key == "ends" else value, zone)
        except (ValueError, TypeError, OverflowError):
            raise SetupError(
                key, f"write the year first, as {key} = 2027-03-28, or {key} = 2027-03-28 18:00:00."
            ) from None


def _tidy_addresses(table: dict[str, Any]) -> None:
    for key in ("referees", "invited"):
        if isinstance(table.get(key), list):
            table[key] = list(dict.fromkeys(str(address).strip().lower() for address in table[key]))
            if wrong := [address for address in table[key] if not _ADDRESS.fullmatch(address)]:
                raise SetupError(
                    key, f'"{wrong[0]}" is not a mail address. Write each like "ann@club.example", in its own quotes.'
                )


def _check_names(value: object, longest: int) -> None:
    children = value.values() if isinstance(value, dict) else value if isinstance(value, list) else ()
    for child in children:
        _check_names(child, longest)
    name = value.get("name") if isinstance(value, dict) else None
    if isinstance(name, str) and (len(name) > longest or not name.strip() or re.search(r"[\x00-\x1f]", name)):
        raise SetupError("name", f"{name[:30]!r} will not do: a name is one line of 1 to {longest} characters.")


def _with_links_respelt(setup: NodeSetup) -> NodeSetup:
    """A link finds its node as an order does, whatever its case, accents or apostrophes."""
    names = {fold(node.name): node.name for node in setup.nodes}
    nodes = (replace(node, links=tuple(names.get(fold(link), link) for link in node.links)) for node in setup.nodes)
    return replace(setup, nodes=tuple(nodes))


def _check_common(setup: Setup) -> None:
    if not _SLUG.fullmatch(setup.slug) or setup.slug == "as":
        raise SetupError("slug", 'players type it, so use up to 32 small letters, digits and hyphens, such as "ford".')
    if setup.starts and setup.ends and setup.ends <= setup.starts:
        raise SetupError("ends", "it is not after starts. Give a later date.")
    check_unique("missions", [mission.name for mission in setup.missions])
    for mission in setup.missions:
        if not mission.suits(mission.min_points):
            raise SetupError(f'missions "{mission.name}" max_points', "it is less than min_points. Raise it.")
