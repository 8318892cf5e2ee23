"""Why an order of any rule set is refused."""

from collections.abc import Sequence
from datetime import date, datetime

from engine.core.facts import Reason
from engine.core.ids import ArmyName
from engine.core.state import Battle, Phase, Scripted, Sealed

# Who, and when


class NotInTheseRules(Reason, frozen=True, tag="not_in_these_rules"):
    rules: str


class NotAPlayer(Reason, frozen=True, tag="not_a_player"): ...


class NotAReader(Reason, frozen=True, tag="not_a_reader"): ...


class NotAReferee(Reason, frozen=True, tag="not_a_referee"): ...


class NotByProxy(Reason, frozen=True, tag="not_by_proxy"): ...


class IsRetired(Reason, frozen=True, tag="retired"):
    army: ArmyName


class WrongPhase(Reason, frozen=True, tag="wrong_phase"):
    phases: tuple[Phase, ...]


# Joining and starting


class NotInvited(Reason, frozen=True, tag="not_invited"): ...


class AlreadyJoined(Reason, frozen=True, tag="already_joined"):
    army: ArmyName


class HasAnArmy(Reason, frozen=True, tag="has_an_army"):
    army: ArmyName


class TooManyAtOnce(Reason, frozen=True, tag="too_many_at_once"):
    most: int


class AlreadyReferee(Reason, frozen=True, tag="already_referee"):
    address: str


class CannotRemoveReferee(Reason, frozen=True, tag="cannot_remove_referee"): ...


class TooFewPlaces(Reason, frozen=True, tag="too_few_places"):
    places: int
    armies: int


class TooFewArmies(Reason, frozen=True, tag="too_few_armies"): ...


class TeammatesAtWar(Reason, frozen=True, tag="teammates_at_war"):
    armies: tuple[ArmyName, ArmyName]
    place: str


class NoRivalsLeft(Reason, frozen=True, tag="no_rivals_left"): ...


class EndHasPassed(Reason, frozen=True, tag="end_has_passed"):
    ends: datetime


# Names, text and numbers


class UnknownName(Reason, frozen=True, tag="unknown_name"):
    what: str
    typed: str
    suggestion: str | None
    choices: Sequence[str] | None


class Ambiguous(Reason, frozen=True, tag="ambiguous"):
    keyword: str
    readings: list[tuple[str, str]]


class NameTooLong(Reason, frozen=True, tag="name_too_long"):
    what: str
    length: int
    longest: int


class NameIsPlaceholder(Reason, frozen=True, tag="name_is_placeholder"):
    what: str
    name: str


class NameTaken(Reason, frozen=True, tag="name_taken"):
    what: str
    name: str


class EmptyBlock(Reason, frozen=True, tag="empty_block"): ...


class TextTooLong(Reason, frozen=True, tag="text_too_long"):
    length: int
    longest: int


class ZeroAward(Reason, frozen=True, tag="zero"): ...


class NoSuchSealedOrder(Reason, frozen=True, tag="no_such_sealed_order"):
    number: int
    sealed: list[Sealed | Scripted]


# Dates and absence


class NoSuchDate(Reason, frozen=True, tag="no_such_date"): ...


class WrongWeekday(Reason, frozen=True, tag="wrong_weekday"):
    day: date


class DateOutOfReach(Reason, frozen=True, tag="date_out_of_reach"):
    day: date


class AlreadyAway(Reason, frozen=True, tag="already_away"):
    until: datetime


class NoAbsenceLeft(Reason, frozen=True, tag="no_absence_left"):
    allowance: int


# Battles


class NoBattle(Reason, frozen=True, tag="no_battle"): ...


class NoSuchBattle(Reason, frozen=True, tag="no_such_battle"):
    id: int


class BattleOver(Reason, frozen=True, tag="battle_over"):
    id: int


class WhichBattle(Reason, frozen=True, tag="which_battle"):
    battles: list[Battle]


class NotYourBattle(Reason, frozen=True, tag="not_your_battle"):
    battle: Battle


class OwnBattle(Reason, frozen=True, tag="own_battle"):
    battle: Battle


class ProxyInOwnBattle(Reason, frozen=True, tag="proxy_in_own_battle"):
    battle: Battle


class NotReported(Reason, frozen=True, tag="not_reported"):
    battle: Battle


class OwnReport(Reason, frozen=True, tag="own_report"):
    battle: Battle


class ReportChanged(Reason, frozen=True, tag="report_changed"):
    battle: Battle


class NothingToDispute(Reason, frozen=True, tag="nothing_to_dispute"):
    battle: Battle


class AlreadyPlayed(Reason, frozen=True, tag="already_played"):
    battle: Battle


class AlreadyAsked(Reason, frozen=True, tag="already_asked"):
    battle: Battle


class BadExtension(Reason, frozen=True, tag="bad_extension"):
    longest: int
