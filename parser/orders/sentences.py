"""One typed line to an action, a mistake, or a reason to leave it alone."""

import re
from functools import cache, lru_cache

from rapidfuzz.distance import OSA

from engine.core import actions
from engine.core.actions import Action, PrefixAction
from engine.rulesets import every_order
from parser.mail.model import HIDDEN_MARK
from parser.orders import hedges
from parser.orders.dates import read_day
from parser.orders.grammar import coins_a_name, match_order, opening_words
from parser.orders.model import CLOSING_MARK, OPENING_MARK, Mistake, Reservation
from parser.orders.tidying import first_word, tidy, without_courtesy, without_courtesy_after_name

Reading = Action | Mistake | Reservation

LONGEST_LINE = 2000
_DEEPEST_PREFIX = 2
_ENDS_IN_FREE_TEXT = (actions.DisputeReport, actions.Story, actions.AwardVp, actions.Say)
_TAKES_ANY_REMARK = ("approve", "report", "confirm")
_OTHER_MARKS = re.compile(r"(?:<<|[\"“„'‘`]) ?(.*?) ?(?:>>|[\"”“'’`])[.!]?")

# These verbs open everyday sentences too, so a line that starts with one and is no order is chat, not a mistake.
_EVERYDAY_VERBS = {
    *("add", "as", "away", "campaign", "check", "digest", "drop", "else", "end", "field", "finish", "follow", "give"),
    *("help", "history", "land", "list", "map", "new", "on", "pause", "pending", "post", "random", "ready", "remove"),
    *("resume", "rules", "say", "stand", "standings", "start", "status", "story", "team", "update"),
}
_KNOWN_PHRASES = re.compile(
    r"(?i)add (?:to|address|referee)|away (?:until|till)|drop (?:order|#?\d)|give .*\d ?ap\b"
    r"|land (?:\d|.* [a-z]\d+\W*$)|stand with|else,? attack"
)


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
        return Mistake("line_too_long", longest=LONGEST_LINE) if _is_meant_as_order(text) else "chat"
    try:
        action = _understand(text, depth)
    except Mistake as mistake:
        return _reservation(text, None) or mistake
    if isinstance(action, str):
        return action
    return _reservation(text, action) or action or _talked_about(text, depth) or _not_understood(text)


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
    return found[0](*found[1]) if found and found[0] in _orders_of_known_names() else None


@cache
def _orders_of_known_names() -> frozenset[type[Action]]:
    return frozenset(
        order.action
        for order in every_order()
        if re.search("FORCE|FLEET|ARMY", order.usage)
        and not (order.drastic or "ADDRESS" in order.usage or _may_say_anything(order.action))
        and not issubclass(order.action, PrefixAction)
    )


def _may_say_anything(kind: type[Action]) -> bool:
    return kind in _ENDS_IN_FREE_TEXT or _ends_in_name(kind)


def _ends_in_name(kind: type[Action]) -> bool:
    """Whose last words are taken as typed: a name that is being made up, or the one that opens a block."""
    return coins_a_name(kind) or issubclass(kind, actions.BlockAction | actions.ListAction)


def _without_marks(text: str) -> str | None:
    """None if the line has neither our marks, nor what a client or a person would put in their place."""
    if text.startswith(OPENING_MARK) or text.count(CLOSING_MARK) > text.count(OPENING_MARK):
        return text.replace(OPENING_MARK, "").replace(CLOSING_MARK, "")
    return found[1] if (found := _OTHER_MARKS.fullmatch(text)) else None


def _understand(text: str, depth: int) -> Action | Reservation | None:
    plain = without_courtesy(text)
    found = match_order(plain.rstrip(".!?？:;,… ")) or (match_order(text) if not text[-1].isdigit() else None)
    if found is None:
        return _with_remark(text)
    kind, fields = found
    if issubclass(kind, PrefixAction):
        return _prefixed(kind, text.partition(" ")[2], depth)
    if hedges.PROSE.match(text) and len(fields) == 1 and first_word(text) in ("roster", "campaign"):
        return "chat"
    if kind in _ENDS_IN_FREE_TEXT and kind is not actions.Say:
        kind, fields = match_order(text.rstrip(": ")) or found
    elif _ends_in_name(kind):
        kind, fields = match_order(without_courtesy_after_name(text) if ": " not in text else text) or found
    return kind(*fields)


def _with_remark(text: str) -> Action | Reservation | None:
    """After a result or an approval, any remark that does not take it back: I won, what a finish!"""
    head, *remark = hedges.SENTENCE_BREAK.split(text, maxsplit=1)
    found = match_order(head) if remark else None
    if found is None:
        return None
    if match_order(without_courtesy(tidy(remark[0])).rstrip(".!")):
        raise Mistake("two_on_a_line")
    if _verb_of(found[0]) not in _TAKES_ANY_REMARK:
        return None
    if hedges.DOUBT.search(remark[0]) or text.startswith(" and ", len(head)):
        return "question" if hedges.is_question(text) else "condition"
    return found[0](*found[1])


def _prefixed(kind: type[PrefixAction], text: str, depth: int) -> Action | Reservation:
    """ARMY: ORDER, or DATE: ORDER. A name may hold a colon, so the first one with an order behind it counts."""
    for colon in list(re.finditer(":", text))[:3] if depth < _DEEPEST_PREFIX else ():
        prefix, rest = text[: colon.start()].strip(), text[colon.end() :].strip()
        inner = read_line(rest, depth + 1)
        if isinstance(inner, Mistake):
            raise inner
        if isinstance(inner, Action):
            fields = [prefix if kind is actions.ActFor else read_day(prefix)]
            return kind(*fields, order=inner, text=rest)
        if inner != "chat":
            return inner
    return "chat"


def _reservation(text: str, action: Action | None) -> Reservation | None:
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


def _talked_about(text: str, depth: int) -> Reservation | None:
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
def _verb_of(kind: type[Action]) -> str:
    return next(order.verb for order in every_order() if order.action is kind)


@cache
def _plain_verbs() -> frozenset[str]:
    return frozenset(order.verb for order in every_order()) - _EVERYDAY_VERBS | {"approved", "confirmed", "redeploy"}


def _is_meant_as_order(text: str) -> bool:
    return not hedges.PROSE.match(text) and (first_word(text) in _plain_verbs() or bool(_KNOWN_PHRASES.match(text)))


def _not_understood(text: str) -> Mistake | Reservation:
    return Mistake("not_understood", verb=first_word(text)) if _is_meant_as_order(text) else "chat"


def _misspelling(text: str) -> Mistake | Reservation:
    """A first word one slip away from a verb that would make the line an order."""
    typed = first_word(text)
    if not 3 <= len(typed) <= 14 or len(text) > LONGEST_LINE or (typed.endswith("s") and hedges.PROSE.match(text)):
        return "chat"
    for verb in _verbs_like(typed):
        rest = without_courtesy(text[len(typed) :]).rstrip(".! ")
        # A lone short word is more likely to be the sender's name, as Max, Stan or Lisa is.
        is_plausible = sorted(typed) == sorted(verb) or len(verb) >= (4 if rest else 6)
        if is_plausible and isinstance(read_line(verb + rest, _DEEPEST_PREFIX), Action):
            return Mistake("misspelt", verb=verb, typed=typed, meant=verb + rest)
    return "chat"


@lru_cache(maxsize=4096)
def _verbs_like(typed: str) -> list[str]:
    """A slip in the first letter counts only in a long verb: "love" is not "move"."""
    near = (verb for verb in opening_words() if OSA.distance(typed, verb) <= (2 if len(verb) >= 9 else 1))
    return sorted(verb for verb in near if typed[0] == verb[0] or len(verb) >= 7 or sorted(typed) == sorted(verb))
