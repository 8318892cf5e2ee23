"""The time zones that someone may mean by a country, a city, an abbreviation or an offset."""

import re
import tomllib
from collections import defaultdict
from datetime import datetime, timedelta
from functools import cache
from importlib.resources import files
from zoneinfo import ZoneInfo

from engine.core.names import fold

_MOST_SUGGESTED = 4
_OFFSET = re.compile(r"(?:gmt|utc|ut|z)?\s*([+−-])\s*(\d\d?)(?:[:.]?(\d\d))?(?::00)?")
_FILLER = re.compile(r"\b(the|time ?zone|time|standard|daylight|savings?|summer)\b")


def zone_named(name: str) -> ZoneInfo | None:
    try:
        return ZoneInfo(name)
    except (KeyError, ValueError, OSError):
        return None


def zones_meant_by(typed: str) -> list[str]:
    """The likeliest first. Empty if nothing is near."""
    from rapidfuzz import fuzz, process  # slow to load, and needed only after a slip

    typed, places = fold(typed[:100]), _places()
    if offset := _OFFSET.fullmatch(typed):
        ahead = timedelta(hours=int(offset[2]), minutes=int(offset[3] or 0))
        return _zones_at(ahead if offset[1] == "+" else -ahead)
    parts = [_plain(part) for part in re.split(r"[/,()]", typed) if _plain(part)]
    exact = [places[name] for name in (_plain(typed), *parts) if name in places]
    if exact:
        return min(exact, key=len)[:_MOST_SUGGESTED]
    for part in reversed(parts):
        if near := process.extractOne(part, list(places), scorer=fuzz.ratio, score_cutoff=80):
            return places[near[0]][:_MOST_SUGGESTED]
    return []


def zones_of_places() -> list[str]:
    """One name for each inhabited place, without the aliases and bare offsets."""
    return sorted({"UTC", *(row[2] for row in _table("zone.tab"))})


def _zones_at(offset: timedelta) -> list[str]:
    """Those that keep it in winter, then those that keep it in summer. Well-known ones hide the rest."""

    def offsets(name: str) -> list[timedelta]:
        moments = (datetime(2026, month, 15, tzinfo=ZoneInfo(name)) for month in (1, 7))
        return sorted(moment.utcoffset() or timedelta() for moment in moments)

    for names in (list(_other_names()), zones_of_places()):
        if found := [name for name in names if offset in offsets(name)]:
            found.sort(key=lambda name: offsets(name)[0] != offset)
            summer = [name for name in found if offsets(name)[0] != offset][:1]
            return list(dict.fromkeys([*found[: _MOST_SUGGESTED - len(summer)], *summer]))
    return []


def _plain(name: str) -> str:
    words = re.sub(r"[\W_]+", " ", fold(name).replace(".", "").replace("&", " and "))
    return " ".join(_FILLER.sub("", words).split())


@cache
def _places() -> dict[str, list[str]]:
    usual: dict[str, list[str]] = defaultdict(list)
    for zone, names in _other_names().items():
        for name in names.split(","):
            usual[_plain(name)].append(zone)
    countries = {row[0]: row[1] for row in _table("iso3166.tab")}
    listed: dict[str, list[str]] = defaultdict(list)
    for code, _, zone, *_ in sorted(_table("zone.tab"), key=lambda row: row[2] not in _other_names()):
        for name in {zone, zone.rpartition("/")[2], code, countries[code], countries[code].partition("(")[0]}:
            listed[_plain(name)].append(zone)
    return {**listed, **usual}


@cache
def _other_names() -> dict[str, str]:
    return tomllib.loads((files("parser") / "english" / "time_zones.toml").read_text(encoding="utf-8"))


def _table(name: str) -> list[list[str]]:
    lines = (files("tzdata") / "zoneinfo" / name).read_text(encoding="utf-8").splitlines()
    return [line.split("\t") for line in lines if not line.startswith("#")]
