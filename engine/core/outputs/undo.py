"""What is said when a message is taken back, or cannot be (C35)."""

from typing import Literal

from engine.core.events import Event
from engine.core.facts import NoticeFacts, Reason, Reply, Untold
from engine.core.ids import ArmyName
from engine.core.state import Battle


class Undid(Untold, frozen=True, tag="undid"):
    army: ArmyName | None  # None for a referee
    entries: list[int]  # only those that published something


class TakenBack(Reply, frozen=True, tag="taken_back"):
    orders: list[str]
    anyone_told: bool
    words_passed: bool
    undone: list[Event]  # empty unless these tell of every order


class UndoneNotice(NoticeFacts, frozen=True, tag="undone"):
    army: ArmyName | None
    undone: list[Event]
    battles: list[Battle]  # the reader's own that it bore on, as they now stand


class CannotUndo(Reason, frozen=True):
    """A referee may still be able to put it right."""


class NothingToUndo(CannotUndo, frozen=True, tag="nothing_to_undo"): ...


class TooOldToUndo(CannotUndo, frozen=True, tag="too_old_to_undo"): ...


class AlreadyUndone(CannotUndo, frozen=True, tag="already_undone"): ...


class AlreadyPassedOn(CannotUndo, frozen=True, tag="already_passed_on"): ...


class DieWasRolled(CannotUndo, frozen=True, tag="die_was_rolled"): ...


class ActedOn(CannotUndo, frozen=True, tag="acted_on"): ...


class MovedOn(CannotUndo, frozen=True, tag="moved_on"):
    by: Literal["deadline", "step", "change"]
