"""Matching typed names to the campaign's own. A near miss is suggested, never acted on."""

import re
import unicodedata
from collections.abc import Callable, Iterable
from functools import lru_cache
from typing import TypeVar

from engine.core.events import Refusal
from engine.core.outputs.refusals import Ambiguous, NameIsPlaceholder, NameTaken, NameTooLong, UnknownName

T = TypeVar("T")
NameT = TypeVar("NameT", bound=str)

_PLAIN = str.maketrans("‘’‚`´ʼ“”„–—øłđı", "''''''\"\"\"--oldi")
_MOST_CHOICES_SHOWN = 12
_COMMA = re.compile(r"\s*,\s*")
_AND_THEN = re.compile(r" (?:and then|and|then) ", re.IGNORECASE)


@lru_cache(maxsize=16384)
def fold(name: str) -> str:
    """The form in which two spellings of one name are equal."""
    letters = unicodedata.normalize("NFKD", name.casefold().translate(_PLAIN))
    bare = " ".join("".join(c for c in letters if unicodedata.category(c) not in ("Mn", "Cf")).split())
    return bare.strip("\"' ").rstrip(".!\"' ") or bare


def match(typed: str, names: Iterable[NameT]) -> NameT | None:
    wanted = fold(typed)
    return next((name for name in names if fold(name) == wanted), None)


def nearest(typed: str, names: Iterable[str], *, likeness: int = 65) -> str | None:
    from rapidfuzz import fuzz, process  # slow to load, and needed only after a slip

    best = process.extractOne(typed, list(names), scorer=fuzz.WRatio, processor=fold, score_cutoff=likeness)
    return best[0] if best else None


def find(typed: str, names: Iterable[NameT], what: str, rule: str | None = None) -> NameT:
    known = list(names)
    if (name := match(typed, known)) is not None:
        return name
    choices = known if len(known) <= _MOST_CHOICES_SHOWN else None
    raise Refusal(rule, UnknownName(what=what, typed=typed, suggestion=nearest(typed, known), choices=choices))


def read_pair(left: str, keyword: str, right: str, read: Callable[[str, str], T]) -> T:
    """Read "LEFT keyword RIGHT" where either name may hold the keyword too, as "Road to Ruin to Karsk" does."""
    text = f"{left} {keyword} {right}"
    readings: list[tuple[tuple[str, str], T]] = []
    refusals: list[Refusal] = []
    for gap in re.finditer(rf" {keyword}(?= )", text, re.IGNORECASE):
        halves = text[: gap.start()], text[gap.end() + 1 :]
        try:
            readings.append((halves, read(*halves)))
        except Refusal as refusal:
            refusals.append(refusal)
    if len(readings) > 1:
        raise Refusal(None, Ambiguous(keyword=keyword, readings=[halves for halves, _ in readings]))
    if readings:
        return readings[0][1]
    raise max(refusals, key=_closeness)


def _closeness(refusal: Refusal) -> float:
    """The best refusal to show comes from the reading that was closest to right."""
    from rapidfuzz import fuzz

    if not isinstance(refusal.cause, UnknownName):
        return 101
    return fuzz.ratio(fold(refusal.cause.typed), fold(refusal.cause.suggestion or ""))


def find_each(text: str, names: Iterable[NameT], what: str, rule: str | None = None) -> list[NameT]:
    """Read names with commas, "and" or "then" between them. A name may hold those too: the longest that fits wins."""
    known = {fold(_COMMA.sub(", ", name) if "," in name else name): name for name in names}
    widest = max((name.count(",") for name in known), default=0) + 1
    pieces = [piece.strip() for piece in text.split(",") if piece.strip()] or [text]
    found = []
    while pieces:
        width = next((n for n in range(widest, 1, -1) if fold(", ".join(pieces[:n])) in known), 1)
        typed = ", ".join(pieces[:width])
        bare = re.sub(r"(?i)^(and then|and|then) ", "", typed)
        if name := known.get(fold(typed)) or known.get(fold(bare)):
            found.append(name)
        else:
            found += [find(part, known.values(), what, rule) for part in _AND_THEN.split(bare)]
        del pieces[:width]
    return found


_PLACEHOLDERS = frozenset({"ARMY", "FACTION", "NAME", "FORCE", "TITLE"})


def validate_new_name(typed: str, taken: Iterable[str], what: str, longest: int) -> str:
    """Check a name that a player has just made up (C2)."""
    name = re.sub(r'^["“](.+)["”]$', r"\1", typed).strip()
    if len(name) > longest:
        raise Refusal("C2", NameTooLong(what=what, length=len(name), longest=longest))
    if name.removeprefix("YOUR ").removesuffix(" NAME") in _PLACEHOLDERS:
        raise Refusal("C2", NameIsPlaceholder(what=what, name=name))
    if not fold(name) or match(name, taken) is not None:
        raise Refusal("C2", NameTaken(what=what, name=name))
    return name
