"""What a whole message comes to: orders in exact words, whether to ask first, and words for a person."""

from dataclasses import dataclass, field

from parser.english.interpreter.readers.agreement import NO, QUESTION, YES
from parser.english.interpreter.readers.joining import asks_to_join
from parser.english.interpreter.situation import Situation
from parser.english.interpreter.words import phrase_of
from parser.orders.model import Script
from parser.readings import IgnoredLine
from parser.understanding.audience import Words, words_in
from parser.understanding.doubts import is_in_doubt, is_retracted, remarks_beside
from parser.understanding.findings import Finding, findings_in, is_same_order
from parser.understanding.message import Message, message_of

_MOST_CHOICES = 6
_NOT_IN_THE_BODY = ("signature", "below", "attached", "subject", "copied")


@dataclass(frozen=True)
class Understanding:
    choices: list[list[str]] = field(default_factory=list)
    """Each way to read the message, as its orders. The likeliest is first."""
    fallback: list[str] = field(default_factory=list)  # with the exact orders read as sentences too, if that is clear
    is_exact: bool = False  # the one choice is just what the grammar made of it
    is_doubtful: bool = False
    choice: int | None = None  # the answer to our question: 0 is no, and 1 is yes
    is_retracted: bool = False  # it had orders, and then took them back
    words: Words | None = None
    ignored_lines: list[IgnoredLine] = field(default_factory=list)  # those of the script's that are still unread
    is_courtesy: bool = False  # it says thanks, and nothing else
    asks_to_join: bool = False
    names_campaign: bool = False


def understand(script: Script, situation: Situation) -> Understanding:
    if _has_odd_name(script, situation):
        return Understanding(
            [[one.text for one in script.statements]], is_exact=True, ignored_lines=script.ignored_lines
        )
    message = message_of(script, situation)
    findings = findings_in(message, situation)
    if situation.answers_person:
        findings = [one for one in findings if one.exact or not (one.is_enquiry or one.meaning.support == "bare")]
    remarks = remarks_beside(findings, message.text.clauses)
    ignored = _still_ignored(script, message, findings)
    choice, orders = _answer(findings, situation)
    acts = [one for one in findings if not one.is_enquiry and (one.action is not None or one not in orders)]
    if acts and is_retracted(acts, remarks):
        return Understanding(choice=None if choice is None else 0, is_retracted=True, ignored_lines=ignored)
    if (
        choice == 1
        and any(one.meaning.subject == "away" for one in acts)
        and not any(one.meaning.subject == QUESTION for one in acts)
    ):
        choice, orders = None, findings  # a responder says it twice as readily as once
    weighed = [one for one in acts if one in orders or one.meaning.subject == QUESTION] or acts
    is_doubtful = any(is_in_doubt(finding, findings, remarks) for finding in weighed)
    if any(not finding.exact for finding in acts):
        is_doubtful |= message.is_cut_short or script.source.is_hinted or situation.answers_person
    return Understanding(
        choices=_choices(orders),
        fallback=[
            (one.instead if one.instead and not one.instead.is_doubtful else one.meaning).order for one in orders
        ],
        is_exact=choice is None and [finding.exact for finding in findings] == message.statements,
        is_doubtful=is_doubtful
        or any(one.action and type(one.action) in map(type, situation.asked) for one in orders if choice),
        choice=choice,
        words=words_in(message, findings, remarks, situation),
        ignored_lines=ignored,
        is_courtesy=bool(message.text.every("courtesy", "sign_off")) and not (findings or remarks),
        asks_to_join=situation.me is None and not situation.is_referee and asks_to_join(message.text),
        names_campaign=any(term.value or "campaign" in term.text for term in message.text.every("campaign")),
    )


def _has_odd_name(script: Script, situation: Situation) -> bool:
    """What looks like a question or a condition is part of a name, as in "move Spear to Why Not?"."""
    literals = [one.literal for one in script.statements if one.literal]
    literals += [line.literal for line in script.ignored_lines if line.literal]
    phrases = [
        phrase_of(str(getattr(one, one.__struct_fields__[-1]))) for one in literals[:20] if one.__struct_fields__
    ]
    endings = [phrase[start:] for phrase in phrases for start in range(len(phrase) - 1)]
    return any((name := situation.names.at(ending, 0)) and name[0] == len(ending) for ending in endings)


def _answer(findings: list[Finding], situation: Situation) -> tuple[int | None, list[Finding]]:
    """The choice that is made, and the orders besides. To say again what we asked about is to say yes."""
    answer = next((finding for finding in findings if finding.meaning.subject == QUESTION), None)
    again = [one for one in findings if any(is_same_order(one.action, asked) for asked in situation.asked)]
    if answer is None:
        is_yes = len(again) == len(situation.asked) > 0 and not any(
            one.exact or one.meaning.is_doubtful for one in again
        )
        return (
            (1, [one for one in findings if one not in again])
            if is_yes and situation.answers_question
            else (None, findings)
        )
    said = answer.meaning.order
    if again and not any(one.meaning.is_doubtful or one.exact for one in again):
        answer.meaning.is_doubtful, answer.meaning.support = said == NO, "plain"
    choice = 0 if said == NO else int(said[-1]) if said.startswith(f"{YES} ") and said[-1].isdigit() else 1
    return choice, [one for one in findings if one is not answer and (choice == 0 or one not in again)]


def _choices(findings: list[Finding]) -> list[list[str]]:
    """One question at a time, so only the first order that could be several is varied."""
    orders = [finding.meaning.order for finding in findings]
    place = next((place for place, finding in enumerate(findings) if finding.meaning.others), 0)
    others = findings[place].meaning.others[: _MOST_CHOICES - 1] if findings else []
    return [orders, *([*orders[:place], other, *orders[place + 1 :]] for other in others)] if orders else []


def _still_ignored(script: Script, message: Message, findings: list[Finding]) -> list[IgnoredLine]:
    read = [
        message.text.of([clause]) for finding in findings if not finding.exact for clause in finding.meaning.clauses
    ]
    return [
        line
        for line in script.ignored_lines
        if line.why in _NOT_IN_THE_BODY or not any(words in " ".join(line.text.split()) for words in read[:100])
    ]
