"""When a pause is to end: "Pause for a fortnight", "Stop the clocks, back on the 15th", "Start again on Monday"."""

from collections.abc import Iterator
from dataclasses import replace
from datetime import timedelta

from parser.english.interpreter.clauses import Clause
from parser.english.interpreter.lexicon import listed
from parser.english.interpreter.meanings import Meaning, Text, is_loose
from parser.english.interpreter.situation import Situation

_ENDS_A_PAUSE = ("until", "resume", "start")
_DETAILS = (*_ENDS_A_PAUSE, *listed("pause date days campaign extend yes"))


def with_its_end(pause: Meaning, text: Text, situation: Situation) -> Meaning:
    (own,) = pause.clauses
    said = [clause for clause in text.clauses if _gives_the_end(clause) or (clause is own and clause.has("days"))]
    if not said:
        return replace(pause, is_doubtful=pause.is_doubtful or own.has("date"))
    clauses = list(dict.fromkeys([own, *said]))
    is_doubtful = pause.is_doubtful or len(clauses) > 1 or len(own.every("date", "days")) > 1
    return replace(pause, order=_order(said[-1], situation), clauses=clauses, is_doubtful=is_doubtful)


def read(text: Text, situation: Situation) -> Iterator[Meaning]:
    """In a pause, which is given a last day or another one."""
    for clause in text.clauses if situation.is_referee and situation.campaign.status == "paused" else ():
        if _gives_the_end(clause):
            is_doubtful = not (clause.has("pause") and clause.has("until")) or is_loose([clause], *_DETAILS, spare=1)
            yield Meaning(_order(clause, situation), [clause], "phase", "anchored", is_doubtful, reads=("date", "days"))


def _gives_the_end(clause: Clause) -> bool:
    is_dated = bool(clause.affirmed("date", "days")) and len(clause.strays(*_DETAILS)) <= 2
    is_length = clause.has("days") and not clause.strays(*_DETAILS)
    return (
        is_dated
        and (clause.has(*_ENDS_A_PAUSE, "extend") or is_length)
        and not clause.has("army", "node", "game", "away")
    )


def _order(clause: Clause, situation: Situation) -> str:
    dates, lengths = ([term.value for term in clause.every(sense)] for sense in ("date", "days"))
    is_ahead = clause.has("pause") and bool(dates) and len(dates + lengths) > 1  # "Pause on Friday for a week"
    start, dates = (dates[0], dates[1:]) if is_ahead else (situation.today, dates)
    return f"on {start}: " * is_ahead + f"pause until {dates[-1] if dates else start + timedelta(days=lengths[-1])}"
