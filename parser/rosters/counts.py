"""How many models a unit has, in the ways that lists say it."""

import re

from parser.rosters import words
from parser.rosters.lines import Line

_IN_FRONT = re.compile(r"(\d{1,3})(?: ?[x×] | ?×|x(?=[A-Z])| (?=[^\W\d]))|[x×](\d{1,3}) ")
_SIZE = r"[x×] ?(\d{1,3})|(\d{1,3}) ?(?:[x×]|models?|strong|men|figures?|minis|modelle|figurines)"
_BEHIND = re.compile(rf" (?:{_SIZE})$| ?[(\[](?:{_SIZE}|(\d{{1,3}}))[)\]]$", re.IGNORECASE)
_ALONE = re.compile(rf"{_SIZE}|(?:models|(?:unit )?size): ?(\d{{1,3}})", re.IGNORECASE)


def count_in_front(text: str) -> tuple[int | None, str]:
    found = _IN_FRONT.match(text)
    return (_number(found), text[found.end() :].strip()) if found else (None, text)


def split_count(name: str) -> tuple[int | None, str]:
    """Of "20 Scrappers", "20x Scrappers", "Scrappers x20" and "Scrappers (20)". "Scrappers[2]" is the second such."""
    models, rest = count_in_front(name)
    if models is None and (found := _BEHIND.search(name)) and found.start() and not found[0].startswith("["):
        return _number(found), name[: found.start()]
    return models, rest


def count_alone(text: str) -> int | None:
    """Of "10 models", "x10" and "Unit Size: 10"."""
    found = _ALONE.fullmatch(text)
    return _number(found) if found else None


def count_below(lines: list[Line]) -> int | None:
    """From the bullets under a unit. They count weapons in the same way, but only a model has wargear of its own."""
    bulleted = [line for line in lines if line.bullet and not words.UPGRADE.fullmatch(line.label)]
    if not bulleted:
        return None
    first = bulleted[0]
    outer = [line for line in bulleted if line.bullet == first.bullet and line.indent <= first.indent]
    counts = [count_in_front(line.text)[0] or int(line.bullet == "." and ":" in line.text) for line in outer]
    has_wargear = len(outer) < len(bulleted) or any(
        count and ":" in line.text for count, line in zip(counts, outer, strict=True)
    )
    return (sum(counts) or None) if has_wargear else None


def _number(found: re.Match[str]) -> int | None:
    return int(next(filter(None, found.groups()))) or None
