"""Yes and no, in all their forms."""

from collections.abc import Iterator
from dataclasses import dataclass

from parser.english.interpreter.clauses import Clause
from parser.english.interpreter.lexicon import listed
from parser.english.interpreter.meanings import Meaning, Support, Text, is_loose
from parser.english.interpreter.situation import Situation
from parser.english.interpreter.terms import Term

YES, NO = "confirm", "no"
QUESTION = "question"
_PLACES = ("first", "second", "third")
_FOR, _AGAINST = ("approve", "correct"), ("dispute", "wrong")
_DETAILS = (*_FOR, *_AGAINST, "yes", "no", "not", "report", "game", "army", "battle_number", "unplayed", "correction")
_OF_A_BATTLE = (*_DETAILS, *listed("losses number points won lost beat drew total marginal score"))
_MOST_STRAYS = {"approve": 3, "dispute": 3, "correct": 2, "wrong": 2}


@dataclass
class Agreement:
    agrees: bool
    clauses: list[Clause]
    support: Support
    is_doubtful: bool


def agreements_in(text: Text) -> list[Agreement]:
    return [agreement for clause in text.clauses if not clause.is_signature and (agreement := _agreement(clause))]


def _agreement(clause: Clause) -> Agreement | None:
    strays = clause.strays(*_OF_A_BATTLE)
    if (leanings := clause.every("grudging", "scorn")) and not clause.strays("grudging", "scorn", "yes", "no"):
        return Agreement(leanings[0].means("grudging"), [clause], "bare", is_doubtful=True)
    if clause.terms[0].means("them") and [term.text for term in clause.terms[1:]] in (["did"], ["did", "not"]):
        return Agreement(not clause.has("not"), [clause], "bare", is_doubtful=True)
    words = [
        term
        for term in clause.every(*_FOR, *_AGAINST)
        if clause.guesses(term)
        and (_opens_as_order(clause, term) or any(term.means(k) and len(strays) <= n for k, n in _MOST_STRAYS.items()))
    ]
    if words:
        stances = {_agrees(clause, words[0]), *(term.means(*_FOR) for term in words[1:] if not clause.denies(words[0]))}
        if any(term.means("dispute") for term in words[:1]) and _opens_as_order(clause, words[0]):
            is_over = any(term.text in ("resolved", "sorted") for term in words)
            return Agreement(is_over, [clause], "plain", is_over)
        is_about_report = clause.has("report", "game") and words[-1].means("approve", "dispute")
        is_doubtful = is_loose([clause], *_OF_A_BATTLE, spare=2 * is_about_report) or len(stances) > 1
        is_doubtful |= clause.is_future(words[0]) and not clause.denies(words[0]) and not is_about_report
        is_doubtful |= clause.has("third_party") and clause.has("with")
        is_word = not any(term.means("approve", "dispute") for term in words) and len(clause.terms) == 1
        return Agreement(_agrees(clause, words[0]), [clause], "bare" if is_word else "plain", is_doubtful)
    if (unplayed := clause.every("unplayed")) and not clause.is_question:
        return Agreement(
            False,
            [clause],
            "plain",
            is_loose([clause], *_DETAILS, "later", "date") or not unplayed[0].text.startswith(("not", "never")),
        )
    for sense in ("no", "yes"):
        said = [term for term in clause.every(sense) if clause.asserts(term) and not clause.denies(term)]
        if said and not strays and (sense == "yes" or len(clause.strays("no")) == 0):
            return Agreement(sense == "yes", [clause], "bare", clause.is_hedged or clause.is_future(said[0]))
    return None


def _opens_as_order(clause: Clause, term: Term) -> bool:
    return term.text in ("dispute", "disputed") and all(one.means("me", "request") for one in clause.before(term))


def _agrees(clause: Clause, term: Term) -> bool:
    is_no_behind = [one.text for one in clause.after(term)[:2]] == [":", "no"]
    return term.means(*_FOR) != (clause.denies(term) or is_no_behind)


def read(text: Text, situation: Situation) -> Iterator[Meaning]:
    """The answer to a question of ours: yes, no, or the number of a choice."""
    if not situation.answers_question:
        return
    said = agreements_in(text)
    if not said and any(term.text == "no" for clause in text.clauses[:1] for term in clause.terms[:2]):
        yield Meaning(NO, text.clauses, QUESTION)  # to drop a question loses nothing
    for agreement in said:
        support: Support = "plain" if agreement.agrees and len(said) > 1 else agreement.support
        yield Meaning(YES if agreement.agrees else NO, agreement.clauses, QUESTION, support, agreement.is_doubtful)
    for clause in () if said else text.clauses:
        numbers = [_PLACES.index(term.text) + 1 for term in clause.terms if term.text in _PLACES]
        numbers = numbers or [term.value for term in clause.every("number")]
        if len(numbers) == 1 and 0 < numbers[0] < 10 and not clause.strays("number", "yes", "choice"):
            yield Meaning(f"{YES} {numbers[0]}", [clause], QUESTION, "bare", clause.is_question)
        elif clause.every("retraction", "undo") or clause.affirmed("throw_out", "staying"):
            yield Meaning(NO, [clause], QUESTION)
