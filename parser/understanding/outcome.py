"""What a whole message comes to: orders in exact words, whether to ask first, and words for a person."""

from parser.english.interpreter.readers.joining import asks_to_join
from parser.english.interpreter.situation import Situation
from parser.orders.model import Script
from parser.readings import IgnoredLine
from parser.understanding.answers import answer_in
from parser.understanding.audience import words_in
from parser.understanding.doubts import is_in_doubt, is_retracted
from parser.understanding.findings import Finding, findings_in
from parser.understanding.message import Message, message_of
from parser.understanding.model import Understanding
from parser.understanding.odd_names import ends_in_odd_name
from parser.understanding.remarks import remarks_beside

_MOST_CHOICES = 6
_NOT_IN_THE_BODY = ("signature", "below", "attached", "subject", "copied")


def understand(script: Script, situation: Situation) -> Understanding:
    if ends_in_odd_name(script, situation):
        return Understanding(is_exact=True, ignored_lines=script.ignored_lines)
    message = message_of(script, situation)
    findings = findings_in(message, situation)
    remarks = remarks_beside(findings, message.text.clauses)
    answer = answer_in(findings, situation)
    orders = [finding for finding in findings if not (answer and finding in answer.findings)]
    acts = [one for one in orders if one.action is not None and not one.is_enquiry] + (
        answer.findings[:1] if answer else []
    )
    ignored = _still_ignored(script, message, findings)
    if acts and is_retracted(acts, remarks):
        return Understanding(choice=0 if answer else None, is_retracted=True, ignored_lines=ignored)
    is_suspect = message.is_cut_short or script.source.is_hinted or situation.answers_person
    is_doubtful = any(is_in_doubt(one, findings, remarks) or (is_suspect and not one.exact) for one in acts)
    return Understanding(
        choices=_choices(orders),
        fallback=[finding.as_a_sentence for finding in orders],
        is_exact=answer is None and [finding.exact for finding in findings] == message.statements,
        is_doubtful=is_doubtful or bool(answer and answer.changes_the_order),
        choice=answer.choice if answer else None,
        words=words_in(message, findings, remarks, situation),
        ignored_lines=ignored,
        is_courtesy=bool(message.text.every("courtesy", "sign_off")) and not (findings or remarks),
        asks_to_join=situation.me is None and not situation.is_referee and asks_to_join(message.text, situation),
        names_campaign=any(term.value or "campaign" in term.text for term in message.text.every("campaign")),
    )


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
