"""The answer to a question of ours, among the other things that a message may say."""

from dataclasses import dataclass

from parser.english.interpreter.readers.agreement import NO, QUESTION, YES
from parser.english.interpreter.situation import Situation
from parser.understanding.findings import Finding, is_same_order


@dataclass(frozen=True)
class Answer:
    choice: int  # 0 is no, and 1 is yes
    findings: list[Finding]  # that say so
    changes_the_order: bool = False  # "Yes, but with 500"


def answer_in(findings: list[Finding], situation: Situation) -> Answer | None:
    """To say again what we asked about is to say yes, except in words that a responder would also say twice."""
    said = next((finding for finding in findings if finding.meaning.subject == QUESTION), None)
    again = [one for one in findings if any(is_same_order(one.action, asked) for asked in situation.asked)]
    is_said_again = bool(again) and not any(one.exact or one.meaning.is_doubtful for one in again)
    if said is None:
        is_whole = len(again) == len(situation.asked) and all(one.meaning.subject != "away" for one in again)
        return Answer(1, again) if situation.answers_question and is_said_again and is_whole else None
    if said.meaning.order == NO:
        return Answer(0, [said])
    if is_said_again:
        said.meaning.is_doubtful, said.meaning.support = False, "plain"
    number = said.meaning.order.removeprefix(f"{YES} ")
    kinds = {type(asked) for asked in situation.asked}
    changes = any(type(one.action) in kinds for one in findings if one not in again)
    return Answer(int(number) if number.isdigit() else 1, list(dict.fromkeys([said, *again])), changes)
