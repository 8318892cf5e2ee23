"""What the orders of every rule set tell their sender alone."""

from engine.core.events import Record
from engine.core.facts import Reply
from engine.core.ids import ArmyName
from engine.core.state import Battle, Sealed


class InvitationSent(Reply, frozen=True, tag="invitation_sent"):
    address: str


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
    sealed: list[Sealed]


class Dropped(Reply, frozen=True, tag="dropped"):
    sealed: Sealed


class DroppedAll(Reply, frozen=True, tag="dropped_all"):
    dropped: list[Sealed]
    kept: list[Sealed]


class Voided(Reply, frozen=True, tag="voided"):
    records: list[Record]


class ScoreDiffers(Reply, frozen=True, tag="score_differs"):
    battle: int
    score: tuple[int, int]  # the one that is kept
