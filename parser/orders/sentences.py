"""One typed line to an action, a mistake, or a reason to leave it alone."""

import re
from functools import cache

from rapidfuzz.distance import OSA

from engine.core import actions
from engine.core.actions import Action, PrefixAction
from engine.rulesets import RULE_SETS
from parser.orders.dates import read_day
from parser.orders.grammar import match_order, opening_words
from parser.orders.model import CLOSING_MARK, OPENING_MARK, Mistake, Reservation
from parser.orders.tidying import CONDITION, HEDGE, NEGATION, SENTENCE_BREAK, tidy, without_courtesy

Reading = Action | Mistake | Reservation

_LONGEST_LINE = 2000
_DEEPEST_PREFIX = 2
_ENDS_IN_FREE_TEXT = (actions.DisputeReport, actions.Story, actions.AwardVp, actions.Say)
_ENDS_IN_NEW_NAME = (actions.Join, actions.ListAction)
_TAKES_ANY_REMARK = (actions.Approve, actions.ReportResult)

# These verbs open everyday sentences too, so a line that starts with one and is no order is chat, not a mistake.
_EVERYDAY_VERBS = {
    *("add", "as", "away", "campaign", "check", "digest", "drop", "else", "end", "field", "finish", "follow", "give"),
    *("help", "history", "land", "list", "map", "new", "on", "pause", "pending", "post", "random", "ready", "remove"),
    *("resume", "rules", "say", "stand", "standings", "start", "status", "story", "team", "update"),
}
_KNOWN_PHRASES = re.compile(r"(?i)(?:add (?:to|address|referee)|away (?:until|till)|drop order|(?:give|land) \d)")
_SMALL_TALK = re.compile(
    r"(?i)(?:roster|report|casualties) (?:is |are )?(?:attached|below|to follow)|follow (?:up|me)$|end$|please$"
    r"|(?:more|mode|movie|role|aware|joint|destroy|resigned|described|states|store|storm|sorry)\b"
)


def read_line(line: str, depth: int = 0) -> Reading:
    text = tidy(line[: _LONGEST_LINE + 1])
    if text.startswith(OPENING_MARK) or text.count(CLOSING_MARK) > text.count(OPENING_MARK):
        bare = text.replace(OPENING_MARK, "").replace(CLOSING_MARK, "")
        return "chat" if read_line(bare, depth) == "chat" else "marked"
    if _SMALL_TALK.match(text):
        return "chat"
    if _first_word(text) not in opening_words():
        return _negation(text, depth) or _misspelling(text)
    if len(line) > _LONGEST_LINE:
        return Mistake("line_too_long", longest=_LONGEST_LINE) if _is_meant_as_order(text) else "chat"
    try:
        action = _understand(text, depth)
    except Mistake as mistake:
        return _reservation(text, None) or mistake
    if isinstance(action, str):
        return action
    return _reservation(text, action) or action or _negation(text, depth) or _not_understood(text)


def _first_word(text: str) -> str:
    word = re.match(r"[\w'’]*", text)
    return word[0].lower().replace("’", "'") if word else ""


def _understand(text: str, depth: int) -> Action | Reservation | None:
    plain = without_courtesy(text)
    bare = plain.rstrip(".!?:;, ")
    found = match_order(bare) or match_order(plain)
    if found is None:
        return _with_remark(text)
    kind, fields = found
    if issubclass(kind, PrefixAction):
        return _prefixed(kind, text.partition(" ")[2], depth)
    if kind in _ENDS_IN_FREE_TEXT:
        kind, fields = match_order(text.rstrip(": ")) or found
    elif issubclass(kind, _ENDS_IN_NEW_NAME):
        kind, fields = match_order(plain.rstrip(".:;, ")) or found  # "Onward!" keeps its mark
    return kind(*fields)


def _with_remark(text: str) -> Action | None:
    """After a result or an approval, any remark that does not take it back: I won, what a finish!"""
    head, *remark = SENTENCE_BREAK.split(text, maxsplit=1)
    found = match_order(head) if remark and not HEDGE.search(remark[0]) else None
    if found is None or found[0] not in _TAKES_ANY_REMARK:
        return None
    if match_order(tidy(remark[0]).rstrip(".!")):
        raise Mistake("two_on_a_line")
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
    if isinstance(action, PrefixAction):
        return None  # its inner order has been through here
    if isinstance(action, actions.DisputeReport) and action.reason:
        if re.fullmatch(r"[?!.]*\?[?!.]*", action.reason):
            return "question"
        return "condition" if re.match(r"(?i)(?:only )?(?:if|unless)\b", action.reason) else None
    if isinstance(action, (*_ENDS_IN_FREE_TEXT, actions.ListAction)):
        return None
    if without_courtesy(text).rstrip("!. ").endswith("?"):
        return "question" if action or _is_meant_as_order(text) else "chat"
    if CONDITION.search(text):
        return "condition" if action or _is_meant_as_order(re.sub(r"(?i)^(?:i|we) ", "", text)) else "chat"
    return None


def _negation(text: str, depth: int) -> Reservation | None:
    negated = NEGATION.fullmatch(text)
    return "negation" if negated and depth < _DEEPEST_PREFIX and read_line(negated[1], depth + 1) != "chat" else None


@cache
def _verbs() -> frozenset[str]:
    return frozenset(order.verb for rules in RULE_SETS.values() for order in rules.orders)


def _is_meant_as_order(text: str) -> bool:
    return _first_word(text) in _verbs() - _EVERYDAY_VERBS or bool(_KNOWN_PHRASES.match(text))


def _not_understood(text: str) -> Mistake | Reservation:
    return Mistake("not_understood", verb=_first_word(text)) if _is_meant_as_order(text) else "chat"


def _misspelling(text: str) -> Mistake | Reservation:
    """A first word one slip away from a verb that would make the line an order."""
    typed = _first_word(text)
    rest = without_courtesy(text[len(typed) :]).rstrip(".! ")
    for verb in sorted(opening_words()) if 3 <= len(typed) <= 14 and len(text) <= _LONGEST_LINE else ():
        swapped = sorted(typed) == sorted(verb)
        # A lone short word is more likely to be the sender's name, as Max, Stan or Lisa is.
        plausible = typed[0] == verb[0] and len(verb) >= (4 if rest else 6)
        slips = 2 if len(verb) >= 9 else 1
        if (swapped or plausible) and OSA.distance(typed, verb, score_cutoff=slips) <= slips:
            reading = read_line(verb + rest, _DEEPEST_PREFIX)
            if isinstance(reading, Action):
                return Mistake("misspelt", verb=verb, typed=typed, meant=verb + rest)
    return "chat"
