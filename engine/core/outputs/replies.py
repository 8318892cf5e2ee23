"""What the orders of every rule set tell their sender alone."""

from engine.core.events import Record
from engine.core.facts import Reply
from engine.core.ids import ArmyName
from engine.core.state import Battle, Scripted, Sealed


class InvitationSent(Reply, frozen=True, tag="invitation_sent"):
    address: str


class NotInvitedAgain(Reply, frozen=True, tag="not_invited_again"):
    address: str
    army: ArmyName


class TooManyInvited(Reply, frozen=True, tag="too_many_invited"):
    places: int
    people: int


class NoPlaceYet(Reply, frozen=True, tag="no_place_yet"):
    places: int
    armies: int


class MessageSent(Reply, frozen=True, tag="message_sent"):
    army: ArmyName


class AbsenceCut(Reply, frozen=True, tag="absence_cut"):
    allowance: int


class NewDeadline(Reply, frozen=True, tag="new_deadline"):
    battle: Battle


class AlreadyReported(Reply, frozen=True, tag="already_reported"):
    battle: int


class StillNeeded(Reply, frozen=True, tag="still_needed"):
    battle: Battle


class PendingOrders(Reply, frozen=True, tag="pending"):
    sealed: list[Sealed | Scripted]


class Dropped(Reply, frozen=True, tag="dropped"):
    sealed: Sealed | Scripted


class DroppedAll(Reply, frozen=True, tag="dropped_all"):
    dropped: list[Sealed | Scripted]
    kept: list[Sealed | Scripted]


class Voided(Reply, frozen=True, tag="voided"):
    records: list[Record]


class ScoreDiffers(Reply, frozen=True, tag="score_differs"):
    battle: int
    score: tuple[int, int]  # the one that is kept
