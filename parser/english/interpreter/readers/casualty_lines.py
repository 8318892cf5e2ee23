"""Lines of a casualty list with no `casualties` above them, such as those sent again because we could not read them."""

import re
from collections.abc import Iterator

from parser.english.casualties import read_casualties
from parser.english.interpreter.clauses import Clause
from parser.english.interpreter.meanings import Meaning, Text
from parser.english.interpreter.situation import Situation
from parser.readings import Mistake


def read(text: Text, situation: Situation) -> Iterator[Meaning]:
    me = situation.me
    if me is None or situation.board is None or not situation.own_battles:
        return
    lines = {line[0]: _clauses_in(line, text) for line in re.finditer(r"[^\n]+", text.typed)}
    units = {line: clauses for line, clauses in lines.items() if _is_unit(line, clauses)}
    battles = [battle for battle in situation.own_battles if situation.topic.battle in (None, battle.id)]
    asked = [
        f"casualties battle {battle.id} of {army}"
        for battle in battles
        for army, part in battle.annexes.items()
        if part.is_partial and part.by == me.name
    ]
    clauses = [clause for of_line in units.values() for clause in of_line]
    above = [one for one in text.clauses if clauses and one.start < clauses[0].start][-1:]
    headings = [one for one in above if _is_heading(one)]
    if not units or not (asked or headings or len(units) > 1):
        return
    openings = asked or [f"casualties battle {battle.id}" for battle in battles]
    orders = ["\n".join([opening, *units, "end"]) for opening in openings]
    is_doubtful = not asked or len(orders) > 1 or any(clause.is_hedged for clause in clauses)
    for order in orders[:1]:
        yield Meaning(order, headings + clauses, "casualties", "explicit", is_doubtful, orders[1:], owns_clauses=True)


def _clauses_in(line: re.Match[str], text: Text) -> list[Clause]:
    return [clause for clause in text.clauses if line.start() <= clause.start < line.end()]


def _is_heading(clause: Clause) -> bool:
    """ "I lost" is a result."""
    is_label = clause.is_heading or not clause.has("lost")
    return is_label and clause.has("losses") and not clause.strays("losses", "report", "roster")


def _is_unit(line: str, clauses: list[Clause]) -> bool:
    """ "I won, 200 points lost" has the shape of one."""
    if not clauses or any(one.has("me", "them", "won", "drew") or one.is_under_condition for one in clauses):
        return False
    try:
        return bool(read_casualties([line]).units)
    except Mistake:
        return False
