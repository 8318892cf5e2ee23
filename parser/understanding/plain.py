"""Telling, at no cost, that a message is only exact orders and courtesies, and so needs no interpreting."""

import re

from engine.core.actions import ActFor, Action, Away, DisputeReport, Join, PrefixAction
from engine.rulesets import declaration_of
from parser.english.courtesies import is_pleasantry, tidy, without_courtesy
from parser.orders.model import Script, Statement

_SECOND_SENTENCE = re.compile(r"[.!?;…] +\w| [-–—] |\(")
_REMARK = re.compile(r"[.!?;,…] *\w| [-–—] |\(| and ")
_TAIL_OF_A_NAME = re.compile(
    r"""(?<!\b[A-Z][a-z])(?<!\b[A-Z])[.!?;,:]\ +(?!(?:the|of|and|playing)\ [A-Z])
        (?:[a-z]|I\b|\w+['’]\w\ |\w+\ [a-z]+\ [a-z])
      | \w{3}[.;,]\ +\w | \ [-–—]\ | \ \(
      | \ (?:and|but|so|because|though|if)\ (?:I\b|(?!the\ [A-Z])[a-z]+\ \w)
      | [A-Z]\w+\ (?:as\ \w+|again|then|too|this\ \w+|for\ (?:me|now)|I\ [a-z]+|obviously|of\ course|lol|mate)$
      | \b(?:something|anything|whatever)\ [a-z]
      | (?i:\b(?:thanks|cheers|please)\ \w)""",
    re.VERBOSE,
)
_MORE_THAN_COURTESY = re.compile(r"(?i)\b(?:i|no|not|but|make|meant?|actually|wrong|rather|instead)\b")
_JOINING = re.compile(r"(?i)\b(?:join|sign(?:ing)?(?: me)? ?up|enrol|enlist|tak\w+ part|count me in|participat)")
_NO_DISPUTE = re.compile(
    r"(?i)\W*(?:is |was |now |all )*(?:resolved|sorted|settled|withdrawn|over|nothing|none|no, all|not needed)\b"
    r"|.*\bapproved?\W*$"
)


def is_plain(script: Script, own_name: str = "") -> bool:
    remarks = [line.text for line in script.ignored_lines if line.why not in ("signature", "below", "subject")]
    if remarks and any(_is_responders_phrase(statement) for statement in script.statements):
        return False
    are_courtesies = all(is_pleasantry(one, own_name) for one in remarks)
    return bool(script.statements) and are_courtesies and all(map(is_whole_order, script.statements))


def _is_responders_phrase(statement: Statement) -> bool:
    return isinstance(statement.action, Away) and not statement.text.lower().startswith("away")


def is_whole_order(statement: Statement, *, among_prose: bool = False) -> bool:
    """Whether the grammar has taken the line for just what it says, with no more words swallowed or passed over."""
    if statement.action is None or (among_prose and _is_responders_phrase(statement)):
        return False
    action = statement.action
    if isinstance(action, PrefixAction):
        army = action.army if isinstance(action, ActFor) else ""
        is_prose = _SECOND_SENTENCE.search(army) and _TAIL_OF_A_NAME.search(army)
        return not is_prose and is_whole_order(Statement(action.text, action.order))
    order = declaration_of(type(action))
    if isinstance(action, DisputeReport):
        return not _NO_DISPUTE.match(statement.text.partition(" ")[2]) and "?" not in statement.text[:12]
    if order.ending == "free text" or order.block == "prose":
        return True
    if order.ending == "new name":
        return not any(_TAIL_OF_A_NAME.search(name) for name in _names_in(action, statement.text))
    text = tidy(statement.text)
    plain = without_courtesy(text)
    is_only_courtesy = not _MORE_THAN_COURTESY.search(text[len(plain) :])
    return is_only_courtesy and not (_REMARK if order.takes_remark else _SECOND_SENTENCE).search(plain)


def _names_in(action: Action, text: str) -> list[str]:
    """Where "as" is a word of the order itself, it is no sign that a name runs on."""
    if isinstance(action, Join):
        return [action.army, action.faction or ""]
    text = without_courtesy(text)
    return (
        re.split(r"(?i) as(?= )", text, maxsplit=1)
        if declaration_of(type(action)).verb in ("copy", "split")
        else [text]
    )


def may_ask_to_join(script: Script) -> bool:
    return any(_JOINING.search(line.text[:1000]) for line in script.source.lines[:50])
