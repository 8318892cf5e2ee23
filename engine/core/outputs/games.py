"""What is said of the arrangements that players make for their games (C31 to C34, C36)."""

from collections.abc import Mapping
from datetime import date, datetime
from typing import Literal

from engine.core.events import Event
from engine.core.facts import NoticeFacts, Reason, Untold
from engine.core.ids import ArmyName
from engine.core.outputs.notices import SideNotice
from engine.core.state import Battle, Proposal, Terms

Ending = Literal["declined", "withdrawn", "unanswered", "overtaken"]

# Events


class DateAgreed(Untold, frozen=True, tag="date_agreed"):
    battle: int
    army: ArmyName
    day: date
    deadline: datetime | None  # only if it had to move


class Proposed(Untold, frozen=True, tag="proposed"):
    offer: int
    army: ArmyName
    terms: Terms
    waiting: list[ArmyName]
    until: datetime


class ProposalAccepted(Untold, frozen=True, tag="proposal_accepted"):
    offer: int
    army: ArmyName
    terms: Terms
    waiting: list[ArmyName]


class ProposalEnded(Untold, frozen=True, tag="proposal_ended"):
    offer: int
    army: ArmyName | None
    terms: Terms
    why: Ending


class Resized(Untold, frozen=True, tag="resized"):
    battle: int
    points: int
    was: int


class StoodIn(Untold, frozen=True, tag="stood_in"):
    battle: int
    army: ArmyName
    side: ArmyName


class Allied(Untold, frozen=True, tag="allied"):
    battle: int
    army: ArmyName
    side: ArmyName


class LeftBattle(Untold, frozen=True, tag="left_battle"):
    battle: int
    army: ArmyName


# Notices


class ProposalNotice(NoticeFacts, frozen=True, tag="proposal"):
    proposal: Proposal
    is_reminder: bool = False


class LineUpNotice(SideNotice, frozen=True, tag="line_up"):
    """The battle as it is now to be played."""

    change: Event | None
    details: Mapping[str, object]


class DateNotice(SideNotice, frozen=True, tag="game_date"):
    change: Event


class DateReminder(SideNotice, frozen=True, tag="game_reminder"):
    is_past: bool


class GuestResultNotice(SideNotice, frozen=True, tag="guest_result"):
    """To a stand-in or an ally."""

    result: Literal["win", "draw", "loss"]


# Refusals


class DateTooLate(Reason, frozen=True, tag="date_too_late"):
    battle: Battle
    deadline: datetime


class BadSize(Reason, frozen=True, tag="bad_size"):
    least: int
    most: int


class SameSize(Reason, frozen=True, tag="same_size"):
    battle: Battle


class NoBattleOfTheirs(Reason, frozen=True, tag="no_battle_of_theirs"):
    army: ArmyName
    number: int | None


class AlreadyTakesPart(Reason, frozen=True, tag="already_takes_part"):
    army: ArmyName
    battle: Battle


class HasStandIn(Reason, frozen=True, tag="has_stand_in"):
    army: ArmyName
    battle: Battle


class AgainstOwnTeam(Reason, frozen=True, tag="against_own_team"):
    army: ArmyName
    other: ArmyName


class NoGuest(Reason, frozen=True, tag="no_guest"):
    battle: Battle


class NoChallengesLeft(Reason, frozen=True, tag="no_challenges_left"):
    army: ArmyName
    limit: int


class ChallengeNotRolled(Reason, frozen=True, tag="challenge_not_rolled"):
    battle: Battle


class AlreadyProposed(Reason, frozen=True, tag="already_proposed"):
    proposal: Proposal


class ProxyInOwnGame(Reason, frozen=True, tag="proxy_in_own_game"): ...


class WhichProposal(Reason, frozen=True, tag="which_proposal"):
    verb: str
    proposals: list[Proposal]  # none, if nothing waits
