"""Dates in orders: ISO, a weekday, or with the month in words."""

import re

from engine.core.days import Day
from parser.english import mistakes
from parser.readings import Mistake

WEEKDAYS = ("monday", "tuesday", "wednesday", "thursday", "friday", "saturday", "sunday")
MONTHS = (
    *("january", "february", "march", "april", "may", "june"),
    *("july", "august", "september", "october", "november", "december"),
)
_FILLERS = {"the", "of", "this", "next", "st", "nd", "rd", "th"}


def read_day(text: str) -> Day:
    if iso := re.fullmatch(r"(\d{4})-(\d\d?)-(\d\d?)", text):
        return Day(year=int(iso[1]), month=int(iso[2]), day=int(iso[3]))
    if re.search(r"\d[/.-]\d", text):
        raise Mistake(mistakes.AmbiguousDate(typed=text))
    if text.lower() == "tomorrow":
        return Day()
    words = [word for word in re.findall(r"\d{1,9}|[^\W\d]+", text.lower()) if word not in _FILLERS]
    parts = dict(_part(word, text) for word in words)
    if not parts or len(parts) < len(words) or (parts.keys() != {"weekday"} and not {"day", "month"} <= parts.keys()):
        raise Mistake(mistakes.UnreadableDate(typed=text))
    return Day(**parts)


def _part(word: str, text: str) -> tuple[str, int]:
    if word.isdecimal():
        return "year" if len(word) == 4 else "day", int(word)
    for part, names, first in (("weekday", WEEKDAYS, 0), ("month", MONTHS, 1)):
        for number, name in enumerate(names, first):
            if len(word) >= 3 and name.startswith(word):
                return part, number
    raise Mistake(mistakes.UnreadableDate(typed=text))
