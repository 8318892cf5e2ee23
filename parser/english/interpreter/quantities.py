"""Numbers, lengths of time and dates, as people give them. Each reader gives how many words it took, and the value."""

import re
from collections.abc import Sequence
from contextlib import suppress
from datetime import date, timedelta
from functools import cache

from parser.english.dates import MONTHS, WEEKDAYS
from parser.english.interpreter.lexicon import spelling
from parser.numbers import read_number

_VAGUE_COUNTS = {("a", "couple", "of"): 2, ("a", "couple"): 2, ("couple", "of"): 2, ("a", "few"): 3, ("few",): 3}
_ONE = ("a", "an", "another", "the")
_MORE = ("more", "extra", "further", "additional", "full", "whole")


@cache
def _number_words() -> dict[str, int]:
    numbers = spelling()["numbers"]
    tens = {word: 20 + 10 * place for place, word in enumerate(numbers["tens"].split())}
    return {word: value for value, word in enumerate(numbers["small"].split())} | tens


def _word(words: Sequence[str], place: int) -> str:
    return words[place] if place < len(words) else ""


def number_at(words: Sequence[str], start: int) -> tuple[int, int] | None:
    """ "1,200", "2.5k", "fifteen hundred", "a thousand" or "two hundred and fifty"."""
    scales, first = spelling()["numbers"]["scales"], words[start]
    if re.fullmatch(r"\d[\d,.]{0,10}", first):
        if scale := scales.get(_word(words, start + 1)):
            with suppress(ValueError):
                return 2, round(float(first.replace(",", ".")) * scale)
        is_spaced = len(first) == 1 and re.fullmatch(r"\d\d0", _word(words, start + 1))
        return (2, int(first + words[start + 1])) if is_spaced else (1, read_number(first))
    thousands, rest, place = 0, 0, start
    while word := _word(words, place):
        following, value = _word(words, place + 1), _number_words().get(word)
        if value is not None and (rest % 100 == 0 or (value < 10 and rest % 10 == 0 and rest % 100 >= 20)):
            rest += value
        elif word in scales and place > start:
            thousands, rest = (
                (thousands + max(rest, 1) * 1000, 0) if scales[word] == 1000 else (thousands, max(rest, 1) * 100)
            )
        elif not (
            (word == "a" and place == start and following in ("hundred", "thousand", "grand"))
            or (word == "and" and place > start and words[place - 1] in scales and following in _number_words())
        ):
            break
        place += 1
    return (place - start, thousands + rest) if place > start else None


def days_at(words: Sequence[str], start: int) -> tuple[int, int] | None:
    """ "3 more days", "another week" or "a couple of weeks"."""
    vague = next(((len(k), n) for k, n in _VAGUE_COUNTS.items() if tuple(words[start : start + len(k)]) == k), None)
    length, count = vague or number_at(words, start) or (int(words[start] in _ONE), 1)
    if words[start] == "another" and (number := number_at(words, start + 1) if _word(words, start + 1) else None):
        length, count = 1 + number[0], number[1]
    length += _word(words, start + length) in _MORE
    if _word(words, start + length) in ("hours", "hrs", "h") and count % 24 == 0:
        return length + 1, count // 24
    days = spelling()["numbers"]["days_in"].get(_word(words, start + length))
    is_counted = (length and words[start] != "the") or days == 14
    return (length + 1 + (_word(words, start + length + 1) == "more"), count * days) if days and is_counted else None


def date_at(words: Sequence[str], start: int, today: date) -> tuple[int, date] | None:
    """The next such day: "Friday", "the 14th", "Fri 5 March", "March the ninth" or "2027-03-14"."""
    with suppress(ValueError):
        if words[start].count("-") == 2:
            return 1, date.fromisoformat(words[start])
    if words[start] == "tomorrow":
        return 1, today + timedelta(days=1)
    place = start + (words[start] in ("next", "this"))
    weekday = _among(_word(words, place), WEEKDAYS, but=("sat", "sun", "wed", "mon"))
    place += weekday is not None
    if found := _day_of_month(words, place, today):
        return place - start + found[0], found[1]
    if weekday is None:
        return None
    return place - start, today + timedelta(days=(weekday - today.weekday() - 1) % 7 + 1)


def _among(word: str, names: Sequence[str], but: Sequence[str] = ()) -> int | None:
    is_short_form = len(word) >= 3 and word not in but
    return next((place for place, name in enumerate(names) if is_short_form and name.startswith(word)), None)


def _day_of_month(words: Sequence[str], start: int, today: date) -> tuple[int, date] | None:
    month = _among(_word(words, start), MONTHS)
    place = start + (month is not None)
    has_article = _word(words, place) == "the"
    place += has_article
    length, day, is_ordinal = _day_at(words, place)
    place += length
    behind = place + (_word(words, place) == "of")
    if month is None and (month := _among(_word(words, behind), MONTHS)) is not None:
        place = behind + 1
    is_spelt_out = length and not words[place - 1][0].isdigit()
    is_date = month is not None or (is_ordinal and (not is_spelt_out or (has_article and day > 3)))
    if not (1 <= day <= 31 and is_date):
        return None
    candidates = (today + timedelta(days=ahead) for ahead in range(367))
    found = next((one for one in candidates if one.day == day and month in (None, one.month - 1)), None)
    return (place - start + (_word(words, place) == str(found.year)), found) if found else None


def _day_at(words: Sequence[str], start: int) -> tuple[int, int, bool]:
    """Also whether it is an ordinal."""
    word, ordinals = _word(words, start), spelling()["numbers"]["ordinals"].split()
    if digits := re.fullmatch(r"(\d\d?)(st|nd|rd|th)?", word):
        return 1, int(digits[1]), bool(digits[2])
    tens = _number_words().get(word, 0) if word in ("twenty", "thirty") else 0
    if (unit := _word(words, start + bool(tens))) in ordinals:
        return 1 + bool(tens), tens + ordinals.index(unit) + 1, True
    return 0, 0, False
