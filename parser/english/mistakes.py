"""Why a line that was meant as an order cannot be read."""

from engine.core.facts import Reason
from parser.rosters.model import UnreadableList


class NotUnderstood(Reason, frozen=True, tag="not_understood"):
    verb: str


class Misspelt(Reason, frozen=True, tag="misspelt"):
    verb: str
    typed: str
    meant: str


class TwoOnALine(Reason, frozen=True, tag="two_on_a_line"): ...


class LineTooLong(Reason, frozen=True, tag="line_too_long"):
    longest: int


class AmbiguousDate(Reason, frozen=True, tag="ambiguous_date"):
    typed: str


class UnreadableDate(Reason, frozen=True, tag="unreadable_date"):
    typed: str


class BadList(Reason, frozen=True, tag="unreadable_list"):
    problem: UnreadableList


class UnreadableCasualty(Reason, frozen=True, tag="unreadable_casualty"):
    line: str
