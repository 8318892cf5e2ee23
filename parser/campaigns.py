"""A campaign file to a setup, or to a list of all its mistakes."""

import re
from collections.abc import Iterator
from datetime import UTC, date, datetime
from itertools import chain, islice
from typing import Any
from zoneinfo import ZoneInfo

import msgspec
from msgspec.structs import replace

from engine.core.days import ONE_DAY, start_of
from engine.core.names import fold
from engine.core.setup import KeyPath, Setup, SetupMistake
from engine.core.setup_checks import duplicates
from engine.node.setup import NodeSetup
from engine.rulesets import RULE_SETS
from parser.map_tables import MAP_KEYS, table_of
from parser.time_zones import zone_named, zones_meant_by
from parser.toml_files import FileMistake, Mistake, located, read_past_mistakes
from parser.toml_values import MOST_PROBLEMS, UNREAD, Salvage
from parser.toml_wording import closest

_ADDRESS = re.compile(r"[\w.+'=#-]+@[\w-]+(?:\.[\w-]+)+|(?!mail:)[a-z][a-z0-9]{0,19}:[0-9]{1,20}", re.ASCII)
_SLUG = re.compile(r"[a-z0-9][a-z0-9-]{0,31}")

Problems = Iterator[tuple[KeyPath, str]]


def read_campaign(content: bytes, file_name: str, name_length: int = 80) -> Setup:
    """Raises FileMistake, which has every mistake with its key and its fix."""
    table, mistakes = read_past_mistakes(content, file_name)
    problems = [*_settle_rules(table), *_place_dates(table), *_tidy_addresses(table)]
    return _checked(table, file_name, name_length, problems, mistakes)


def with_map(setup: Setup, map_alone: dict[str, Any], file_name: str, name_length: int) -> Setup:
    """The setup with another map, from a file that has nothing else. Raises FileMistake."""
    rest = {key: value for key, value in table_of(setup).items() if key not in MAP_KEYS}
    return _checked(rest | map_alone, file_name, name_length, [], [])


def _checked(
    table: dict[str, Any],
    file_name: str,
    name_length: int,
    problems: list[tuple[KeyPath, str]],
    mistakes: list[Mistake],
) -> Setup:
    rules = RULE_SETS[table["rules"]]
    salvage = Salvage(table, rules.setup_type)
    problems = [*problems, *salvage.problems]
    setup: Setup | None = None
    if len(salvage.problems) < MOST_PROBLEMS:
        setup = msgspec.convert(salvage.table, rules.setup_type)
        if isinstance(setup, NodeSetup):
            setup = _with_links_respelt(setup)
        found = chain(_in_names(salvage.table, name_length), _in_common(setup), rules.mistakes_in(setup))
        problems += [one[:2] for one in islice(found, MOST_PROBLEMS) if _is_certain(one, salvage.lost)]
    if setup is None or mistakes or problems:
        raise FileMistake.of(file_name, mistakes + located(problems, table))
    return setup


def _is_certain(mistake: SetupMistake, lost: set[KeyPath]) -> bool:
    """Whether it would be a mistake whatever the values that could not be read turn out to be."""
    for path in lost:
        names = [step for step in path if isinstance(step, str)]
        spellings = {".".join(names), f"{names[0]}.{names[-1]}"}  # the second skips a name of the referee's own
        if mistake.path[: len(path)] == path or spellings & set(mistake.rests_on):
            return False
    return UNREAD not in mistake.problem


def _is_told(value: object) -> bool:
    return isinstance(value, str) and value.startswith(UNREAD)


def _settle_rules(table: dict[str, Any]) -> Problems:
    """The rest of a file with no proper `rules` is checked by those that it looks most like."""
    typed = table.get("rules")
    if isinstance(typed, str) and typed in RULE_SETS:
        return
    if not _is_told(typed):
        yield ("rules",), "write one of " + ", ".join(f'rules = "{name}"' for name in RULE_SETS) + "."

    def misfit(name: str) -> int:
        return len(Salvage(table, RULE_SETS[name].setup_type).problems)

    table["rules"] = closest(str(typed or ""), RULE_SETS) or min(RULE_SETS, key=misfit)


def _place_dates(table: dict[str, Any]) -> Problems:
    """C9: times are the campaign's own. A campaign that ends on a date includes that day."""
    name = table.get("timezone", "UTC")
    zone = zone_named(str(name))
    if zone is None and not _is_told(name):
        yield ("timezone",), _zone_problem(str(name))
        table["timezone"] = "UTC"
    for key in ("starts", "ends"):
        if key in table and not _is_told(table[key]):
            try:
                table[key] = _moment(table[key], zone or ZoneInfo("UTC"), is_end=key == "ends")
            except (ValueError, TypeError, OverflowError, AttributeError):
                yield (key,), f"write the year first, as {key} = 2027-03-28, or {key} = 2027-03-28 18:00:00."
                table[key] = UNREAD


def _moment(value: Any, zone: ZoneInfo, *, is_end: bool) -> datetime:
    if isinstance(value, str):
        value = (datetime if ":" in value else date).fromisoformat(value.strip())
    if isinstance(value, datetime):
        return value.replace(tzinfo=value.tzinfo or zone).astimezone(UTC)
    return start_of(value + ONE_DAY if is_end else value, zone)


def _zone_problem(typed: str) -> str:
    *others, last = [f'"{zone}"' for zone in zones_meant_by(typed)] or [""]
    if not last:
        return f'"{typed}" is not a time zone. Write a continent and a large city near you, such as "Europe/London".'
    return f'"{typed}" is not a time zone. Did you mean {", ".join(others) + " or " if others else ""}{last}?'


def _tidy_addresses(table: dict[str, Any]) -> Problems:
    for key in ("referees", "invited"):
        if isinstance(table.get(key), list):
            table[key] = list(dict.fromkeys(str(address).strip().lower() for address in table[key]))
            for wrong in (address for address in table[key] if not _ADDRESS.fullmatch(address)):
                yield (
                    (key,),
                    (
                        f'"{wrong}" is not a mail address. Write each like "ann@club.example", in its own quotes. '
                        'A forum member is written with their id, like "smf:12".'
                    ),
                )


def _in_names(value: object, longest: int, path: KeyPath = ()) -> Iterator[SetupMistake]:
    children = value.items() if isinstance(value, dict) else enumerate(value) if isinstance(value, list) else ()
    for key, child in children:
        if key != "name" or not isinstance(child, str):
            yield from _in_names(child, longest, (*path, key))
        elif len(child) > longest or not child.strip() or re.search(r"[\x00-\x1f]", child):
            problem = f"{child[:30]!r} will not do: a name is one line of 1 to {longest} characters."
            yield SetupMistake((*path, key), problem)


def _with_links_respelt(setup: NodeSetup) -> NodeSetup:
    """A link finds its node as an order does, whatever its case, accents or apostrophes."""
    names = {fold(node.name): node.name for node in setup.nodes}
    nodes = (replace(node, links=tuple(names.get(fold(link), link) for link in node.links)) for node in setup.nodes)
    return replace(setup, nodes=tuple(nodes))


def _in_common(setup: Setup) -> Iterator[SetupMistake]:
    if not _SLUG.fullmatch(setup.slug) or setup.slug == "as":
        problem = 'players type it, so use up to 32 small letters, digits and hyphens, such as "ford".'
        yield SetupMistake(("slug",), problem)
    if setup.starts and setup.ends and setup.ends <= setup.starts:
        yield SetupMistake(("ends",), "it is not after starts. Give a later date.")
    yield from duplicates(("missions",), [mission.name for mission in setup.missions])
    for index, mission in enumerate(setup.missions):
        if not mission.suits(mission.min_points):
            yield SetupMistake(("missions", index, "max_points"), "it is less than min_points. Raise it.")
