"""Lines with a date but neither an address nor "wrote": a client's attribution, or a person's own heading."""

import re

from parser.mail.clues import DATE, TIME, has_moment

_LONGEST_NAME_WORDS = 5
_WORD = re.compile(r"[^\W\d_]+")
_DATE_WORD = re.compile(
    r"""on|at|the|of|[ap]m?|m|h|st|nd|rd|th|uhr|um|le|à|gmt|utc|bst|[cemp][ds]t|ces?t|[年月日時分火水木金土]
    |(?:mon|tues?|wed(?:nes)?|thu(?:rs?)?|fri|sat(?:ur)?|sun)(?:day)?
    |jan(?:uary?)?|feb(?:ruary?)?|mar(?:ch)?|apr(?:il)?|may|june?|july?|aug(?:ust)?|(?:sept?|nov|dec)(?:ember)?
    |oct(?:ober)?""",
    re.IGNORECASE | re.VERBOSE,
)
_ORDERS = re.compile(r"\b(?:orders?|moves?|results?|befehle|züge|ordres|órdenes|ordini|ordens|rozkazy)\b", re.I)
# These may be in a name too ("The Battle for the Ford"), so they count only in front of the date or in lower case.
_HEADING_WORD = re.compile(
    r"\b(?:for|my|our|as|until|before|after|due|this|here|against|vs|turn|round|week|game|battle|plans?|report|update"
    r"|deadline|list|notes?|für|pour|para)\b"
)
_OPENING = re.compile(r"\d|(?:On|At|Am|Le|El|Em|Il|Op|Den)\b|\w+,? \d|\w+, \w+\.? \d")
_YEAR_FIRST = re.compile(r"20\d\d/\d\d?/\d\d?,? ")


def is_dated_heading(text: str) -> bool:
    """True of "Orders for Monday 4 January 2027, 18:00:", and of a date by itself."""
    words = _other_words(text)
    before_date = re.split(r"\d", text, maxsplit=1)[0].lower()
    return not words or bool(_ORDERS.search(text) or _HEADING_WORD.search(before_date) or _is_phrase(text))


def is_date_and_name(text: str) -> bool:
    """True of "2027-01-04 9:15 GMT+00:00 Bob Example", which has no colon at its end."""
    if has_moment(text) and _OPENING.match(text) and not text[0].islower():
        name_starts = max(found.end() for clue in (TIME, DATE) for found in clue.finditer(text))
    elif date := _YEAR_FIRST.match(text):
        name_starts = date.end()
    else:
        return False
    name = [word for word in _other_words(text[name_starts:]) if word not in ("from", "by")]
    is_name = 0 < len(name) <= _LONGEST_NAME_WORDS and not (name[0].islower() or name[-1].islower())
    return is_name and ": " not in text and not is_dated_heading(text)


def _is_phrase(text: str) -> bool:
    """A heading word that does not stand inside a name."""
    return any(not re.search(r"[A-Z][a-z]+ $", text[: word.start()]) for word in _HEADING_WORD.finditer(text))


def _other_words(text: str) -> list[str]:
    return [word for word in _WORD.findall(text) if not _DATE_WORD.fullmatch(word)]
