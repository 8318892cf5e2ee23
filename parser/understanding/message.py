"""A script's lines as one text, in clauses, and where its exact orders lie in that text."""

from dataclasses import dataclass

from engine.core.actions import Accept, BlockAction, Decline
from engine.core.orders.requests import Confirm, Undo
from engine.rulesets import declaration_of
from parser.english.interpreter.clauses import Clause, clauses_of
from parser.english.interpreter.meanings import Text
from parser.english.interpreter.situation import Situation
from parser.english.interpreter.terms import Term, terms_of
from parser.mail.model import HIDDEN_MARK
from parser.orders.model import Script, Statement
from parser.understanding.plain import is_whole_order

LONGEST_TEXT = 6000
"""Characters of prose. The rest of a longer message is not read, so nothing in it is run unasked."""

# Readers compare terms and clauses in pairs. Prose of that length has fewer than these.
_MOST_TERMS = 1500
_MOST_CLAUSES = 300


@dataclass(frozen=True)
class Placed:
    statement: Statement
    lines: str  # with its block
    start: int
    end: int
    is_whole: bool

    def holds(self, clause: Clause) -> bool:
        return self.start <= clause.start < self.end


@dataclass(frozen=True)
class Message:
    text: Text
    statements: list[Placed]
    is_cut_short: bool


def message_of(script: Script, situation: Situation) -> Message:
    lines = script.source.lines
    opening = {statement.span[0] for statement in script.statements}
    within = {place for statement in script.statements for place in range(*statement.span)}
    joints = [
        " " if line.wrapped and line.text and place not in opening and place - 1 not in within else "\n"
        for place, line in enumerate(lines)
    ]
    typed = "".join(joint + line.text for joint, line in zip(joints, lines, strict=True))[1:] + "\n"
    starts = [0]
    for line in lines:
        starts.append(starts[-1] + len(line.text) + 1)
    statements = [
        Placed(
            statement,
            "\n".join(line.text for line in lines[slice(*statement.span)]) if statement.block else statement.text,
            starts[statement.span[0]],
            starts[statement.span[1]] - 1,
            is_whole_order(statement, among_prose=bool(script.ignored_lines)) and _fits(statement, situation),
        )
        for statement in script.statements
    ]
    spans = _spans_of_prose(script, statements, starts)
    terms: list[Term] = []
    room = LONGEST_TEXT
    for start, end in spans:
        if room <= 0:
            break
        terms += terms_of(typed, situation, start, min(end, start + room))
        room -= end - start
    every_clause = clauses_of(terms[:_MOST_TERMS])
    clauses = every_clause[:_MOST_CLAUSES]
    is_too_long = room < 0 or len(terms) > _MOST_TERMS or len(every_clause) > _MOST_CLAUSES
    _mark_quotations(typed, clauses)
    return Message(Text(typed, clauses), statements, is_too_long or script.is_cut_short)


def _fits(statement: Statement, situation: Situation) -> bool:
    if isinstance(statement.action, Confirm):
        return situation.answers_question or bool(situation.asked)
    title = declaration_of(type(statement.action)).title if statement.action else ""
    if title in ("accept", "faction") and situation.me is None and not situation.is_referee:
        return False  # it is about joining
    return not (isinstance(statement.action, Undo | Accept | Decline) and situation.answers_question)


def _spans_of_prose(script: Script, statements: list[Placed], starts: list[int]) -> list[tuple[int, int]]:
    """All but the blocks of exact orders, and lines copied from a mail of ours. Chat under a roster is prose."""
    chat = {line.text for line in script.ignored_lines if not line.has_price}
    blocks = [one.statement for one in statements if one.is_whole and _carries_text(one.statement)]
    in_blocks = {place for statement in blocks for place in range(*statement.span)}
    spans: list[tuple[int, int]] = []
    for place, line in enumerate(script.source.lines):
        if HIDDEN_MARK in line.text or (place in in_blocks and line.text.strip() not in chat):
            continue
        start = spans.pop()[0] if spans and spans[-1][1] == starts[place] else starts[place]
        spans.append((start, starts[place + 1]))
    return spans


def _carries_text(statement: Statement) -> bool:
    return bool(statement.block) or isinstance(statement.action, BlockAction)


def _mark_quotations(typed: str, clauses: list[Clause]) -> None:
    for clause in clauses:
        line = typed[typed.rfind("\n", 0, clause.start) + 1 : typed.find("\n", clause.end)].strip()
        clause.is_in_marks = "«" in line or "»" in line or (line[0] in "\"“'‘" and line.rstrip(".!")[-1] in "\"”'’")
