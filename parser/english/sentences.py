"""One typed line to an action, a mistake, or a reason to leave it alone."""

import re
from functools import cache, lru_cache

from engine.core import actions
from engine.core.actions import Action, PrefixAction
from engine.rulesets import declaration_of, every_order
from parser.english import hedges, mistakes
from parser.english.courtesies import first_word, tidy, without_courtesy, without_courtesy_after_name
from parser.english.dates import read_day
from parser.english.grammar import match_order, opening_words
from parser.mail.model import HIDDEN_MARK
from parser.readings import CLOSING_MARK, OPENING_MARK, IgnoreReason, Mistake, Reading

LONGEST_LINE = 2000
_DEEPEST_PREFIX = 2
_OTHER_MARKS = re.compile(r"(?:<<|[\"“„'‘`]) ?(.*?) ?(?:>>|[\"”“'’`])[.!]?")


def read_line(line: str, depth: int = 0) -> Reading:
    text = tidy(line[: LONGEST_LINE + 1])
    if HIDDEN_MARK in text:
        reading = read_line(line.replace(HIDDEN_MARK, ""), depth)
        return "copied" if reading != "chat" and HIDDEN_MARK in text.partition(" ")[0] else reading
    if (bare := _without_marks(text)) is not None:
        return "marked" if depth < _DEEPEST_PREFIX and read_line(bare, depth + 1) != "chat" else "chat"
    if hedges.SMALL_TALK.match(text):
        return "chat"
    if first_word(text) not in opening_words():
        return _talked_about(text, depth) or _misspelling(text)
    if len(line) > LONGEST_LINE:
        return Mistake(mistakes.LineTooLong(longest=LONGEST_LINE)) if _is_meant_as_order(text) else "chat"
    try:
        action = _understand(text, depth)
    except Mistake as mistake:
        return _reason_to_ignore(text, None) or mistake
    if isinstance(action, str):
        return action
    return _reason_to_ignore(text, action) or action or _talked_about(text, depth) or _not_understood(text)


@lru_cache(maxsize=256)
def action_of(order: str) -> Action | None:
    reading = read_line(order.partition("\n")[0])
    return reading if isinstance(reading, Action) else None


@lru_cache(maxsize=256)
def read_literally(line: str) -> Action | None:
    """The order that a line would be if its question mark, "if", courtesy or emoji were part of a name.

    Only the campaign can say whether there is such a name.
    """
    text = tidy(line[:LONGEST_LINE].replace(HIDDEN_MARK, ""))
    if without_courtesy(text) == text and not hedges.is_question(text) and not hedges.has_condition(text):
        return None
    try:
        found = match_order(text)
    except Mistake:
        return None
    return found[0](*found[1]) if found and declaration_of(found[0]).ending == "known name" else None


def _ends_in_name(kind: type[Action]) -> bool:
    """Whose last words are taken as typed: a name that is being made up, or the one that opens a block."""
    order = declaration_of(kind)
    return order.ending == "new name" or order.block is not None


def _without_marks(text: str) -> str | None:
    """None if the line has neither our marks, nor what a client or a person would put in their place."""
    if text.startswith(OPENING_MARK) or text.count(CLOSING_MARK) > text.count(OPENING_MARK):
        return text.replace(OPENING_MARK, "").replace(CLOSING_MARK, "")
    return found[1] if (found := _OTHER_MARKS.fullmatch(text)) else None


def _understand(text: str, depth: int) -> Action | IgnoreReason | None:
    plain = without_courtesy(text)
    found = match_order(plain.rstrip(".!?？:;,… ")) or (match_order(text) if not text[-1].isdigit() else None)
    if found is None:
        return _with_remark(text)
    kind, fields = found
    if issubclass(kind, PrefixAction):
        return _prefixed(kind, text.partition(" ")[2], depth)
    order = declaration_of(kind)
    if order.may_be_prose and order.block is None and hedges.PROSE.match(text):
        return "chat"
    if order.ending == "free text" and kind is not actions.Say:
        kind, fields = match_order(text.rstrip(": ")) or found
    elif _ends_in_name(kind):
        kind, fields = match_order(without_courtesy_after_name(text) if ": " not in text else text) or found
    return kind(*fields)


def _with_remark(text: str) -> Action | IgnoreReason | None:
    """After a result or an approval, any remark that does not take it back: I won, what a finish!"""
    head, *remark = hedges.SENTENCE_BREAK.split(text, maxsplit=1)
    found = match_order(head) if remark else None
    if found is None:
        return None
    if match_order(without_courtesy(tidy(remark[0])).rstrip(".!")):
        raise Mistake(mistakes.TwoOnALine())
    if not declaration_of(found[0]).takes_remark:
        return None
    if hedges.DOUBT.search(remark[0]) or text.startswith(" and ", len(head)):
        return "question" if hedges.is_question(text) else "condition"
    return found[0](*found[1])


def _prefixed(kind: type[PrefixAction], text: str, depth: int) -> Action | IgnoreReason:
    """ARMY: ORDER, or DATE: ORDER. A name may hold a colon, so the first one with an order behind it counts."""
    for colon in list(re.finditer(":", text))[:3] if depth < _DEEPEST_PREFIX else ():
        prefix, rest = text[: colon.start()].strip(), text[colon.end() :].strip()
        inner = read_line(rest, depth + 1)
        if isinstance(inner, Mistake):
            raise inner
        if isinstance(inner, Action):
            fields = [prefix if kind is actions.ActFor else read_day(prefix)]
            if kind is not actions.ActFor and declaration_of(type(inner)).role == "referee":
                kind = actions.Schedule
            return kind(*fields, order=inner, text=rest)
        if inner != "chat":
            return inner
    return "chat"


def _reason_to_ignore(text: str, action: Action | None) -> IgnoreReason | None:
    """A question or a condition is never run, though a reason, a title or a new name may say anything."""
    if isinstance(action, PrefixAction | actions.Say | actions.Story | actions.AwardVp):
        return None  # a prefix's inner order has been through here
    if isinstance(action, actions.DisputeReport) and action.reason:
        if re.fullmatch(r"(?i)(?:it|this|that)?[?!. ]*[?？][?!.]*", action.reason):
            return "question"
        return (
            "condition" if re.match(r"(?i)(?:(?:it|this|that),? )?(?:only )?(?:if|unless)\b", action.reason) else None
        )
    if action and _ends_in_name(type(action)) and _has_name(action):
        return "condition" if hedges.has_clause(text) else None
    if hedges.is_question(text):
        return "question" if action or _is_meant_as_order(text) else None
    if hedges.has_condition(text):
        return "condition" if action or _is_meant_as_order(re.sub(r"(?i)^(?:i|we) ", "", text)) else None
    return None


def _has_name(action: Action) -> bool:
    return any(isinstance(getattr(action, field), str) for field in action.__struct_fields__)


def _talked_about(text: str, depth: int) -> IgnoreReason | None:
    """An order inside a sentence is reported, so that whoever meant it learns how to give it."""
    if depth >= _DEEPEST_PREFIX:
        return None
    if (negated := hedges.NEGATED.fullmatch(text)) and read_line(negated[1], depth + 1) != "chat":
        return "negation"
    if inner := hedges.ROUNDABOUT.fullmatch(text):
        reading = read_line(inner[1].rstrip("?"), depth + 1)
        if isinstance(reading, Action) or (isinstance(reading, Mistake) and reading.reason == "misspelt"):
            return "question" if hedges.is_question(text) else "roundabout"
    return "roundabout" if hedges.NEARLY_AN_ORDER.match(text) else None


@cache
def _telltales() -> re.Pattern[str]:
    orders = every_order()
    openings = [*(order.verb for order in orders if not order.everyday), *(order.telltale for order in orders)]
    return re.compile(rf"(?:{'|'.join(filter(None, openings))})(?![\w'’])", re.IGNORECASE)


def _is_meant_as_order(text: str) -> bool:
    return not hedges.PROSE.match(text) and _telltales().match(text) is not None


def _not_understood(text: str) -> Mistake | IgnoreReason:
    return Mistake(mistakes.NotUnderstood(verb=first_word(text))) if _is_meant_as_order(text) else "chat"


def _misspelling(text: str) -> Mistake | IgnoreReason:
    """A first word one slip away from a verb that would make the line an order."""
    typed = first_word(text)
    if not 3 <= len(typed) <= 14 or len(text) > LONGEST_LINE or (typed.endswith("s") and hedges.PROSE.match(text)):
        return "chat"
    for verb in _verbs_like(typed):
        rest = without_courtesy(text[len(typed) :]).rstrip(".! ")
        # A lone short word is more likely to be the sender's name, as Max, Stan or Lisa is.
        is_plausible = sorted(typed) == sorted(verb) or len(verb) >= (4 if rest else 6)
        if is_plausible and isinstance(read_line(verb + rest, _DEEPEST_PREFIX), Action):
            return Mistake(mistakes.Misspelt(verb=verb, typed=typed, meant=verb + rest))
    return "chat"


@lru_cache(maxsize=4096)
def _verbs_like(typed: str) -> list[str]:
    """A slip in the first letter counts only in a long verb: "love" is not "move"."""
    from rapidfuzz.distance import OSA  # slow to load, and exact orders do without it

    near = (verb for verb in opening_words() if OSA.distance(typed, verb) <= (2 if len(verb) >= 9 else 1))
    return sorted(verb for verb in near if typed[0] == verb[0] or len(verb) >= 7 or sorted(typed) == sorted(verb))
