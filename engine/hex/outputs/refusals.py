"""Why a hex order is refused. A sealed order that lapses stores its reason (H6)."""

from collections.abc import Sequence

from engine.core.events import Refusal
from engine.core.facts import Reason
from engine.core.ids import ArmyName
from engine.core.state import Battle, Sealed
from engine.hex.state import StepName

# The turn


class NoRoom(Reason, frozen=True, tag="no_room"): ...


class IsOut(Reason, frozen=True, tag="out"): ...


class WrongStep(Reason, frozen=True, tag="wrong_step"):
    step: StepName | None
    steps: tuple[StepName, ...]


class BattlesUnsettled(Reason, frozen=True, tag="battles_unsettled"): ...


class TurnsOver(Reason, frozen=True, tag="turns_over"): ...


class NotInTheFighting(Reason, frozen=True, tag="not_in_the_fighting"): ...


class SpoilsEarlier(Reason, frozen=True, tag="spoils_earlier"):
    sealed: Sealed
    refusal: Refusal


class OffTheBoard(Reason, frozen=True, tag="off_the_board"):
    typed: str
    last: str
    choices: Sequence[str]


class BadAmount(Reason, frozen=True, tag="bad_amount"):
    points: int
    most: int
    where: str


# Fleets


class BadSplit(Reason, frozen=True, tag="bad_split"):
    fleet: str
    points: int
    least: int


class CannotFly(Reason, frozen=True, tag="cannot_fly"):
    fleet: str
    target: str
    is_planet: bool
    speed: int
    has_split: bool
    reach: list[str]
    beside: list[str]


class NoEmbarking(Reason, frozen=True, tag="no_embarking"): ...


class LandedFirst(Reason, frozen=True, tag="landed_first"):
    army: ArmyName
    target: str


class SplitCannotLand(Reason, frozen=True, tag="split_cannot_land"):
    fleet: str


class NotAlongside(Reason, frozen=True, tag="not_alongside"):
    fleet: str
    place: str
    target: str
    beside: list[str]


# On the ground


class NotYourHex(Reason, frozen=True, tag="not_your_hex"):
    source: str
    held: list[str]


class NotAdjacent(Reason, frozen=True, tag="not_adjacent"):
    source: str
    target: str
    beside: list[str]


class AttackTooLarge(Reason, frozen=True, tag="attack_too_large"):
    most: int


class AttackTooSmall(Reason, frozen=True, tag="attack_too_small"):
    target: str
    least: int


class AlreadyInBattle(Reason, frozen=True, tag="already_in_battle"):
    place: str


class FriendlyHex(Reason, frozen=True, tag="friendly_hex"):
    target: str
    army: ArmyName


class HeldByOther(Reason, frozen=True, tag="held_by_other"):
    target: str
    army: ArmyName


# Answers and casualties


class WhichAttack(Reason, frozen=True, tag="which_attack"):
    attacked: list[str]


class TooWeakToStand(Reason, frozen=True, tag="too_weak_to_stand"):
    place: str
    refuges: list[str]


class BadStand(Reason, frozen=True, tag="bad_stand"):
    least: int
    most: int


class NoRefugeThere(Reason, frozen=True, tag="no_refuge_there"):
    place: str
    refuge: str
    refuges: list[str]


class NoCasualties(Reason, frozen=True, tag="no_casualties"): ...


class NothingLeftOff(Reason, frozen=True, tag="nothing_left_off"):
    army: ArmyName


class WhoseLosses(Reason, frozen=True, tag="whose_losses"): ...


class MoreThanFielded(Reason, frozen=True, tag="more_than_fielded"):
    army: ArmyName
    points: int
    fielded: int


class NoLossesInChallenge(Reason, frozen=True, tag="no_losses_in_challenge"):
    battle: Battle
