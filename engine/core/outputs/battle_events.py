"""The events of a battle, from its pairing to its settlement."""

from datetime import datetime
from typing import Any

from msgspec import UNSET, UnsetType

from engine.core.facts import RefereeAct, Untold
from engine.core.ids import ArmyName, ForceName
from engine.core.results import GameScore, HowSettled
from engine.core.state import Battle


class _AsArranged(Untold, frozen=True, kw_only=True):
    """What the players made of a battle (C32 to C34). Each is left out unless they did."""

    paired_points: int | UnsetType = UNSET
    stand_ins: dict[ArmyName, ArmyName] | UnsetType = UNSET
    allies: dict[ArmyName, ArmyName] | UnsetType = UNSET
    is_challenge: bool | UnsetType = UNSET


def arrangements(battle: Battle) -> dict[str, Any]:
    """The further fields of a BattleEvent."""
    return {name: value for name in _AsArranged.__struct_fields__ if (value := getattr(battle, name))}


class BattleEvent(_AsArranged, frozen=True):
    """It describes the whole battle, since a settled one is kept nowhere but in the journal."""

    is_news = True
    battle: int
    place: str
    attacker: ArmyName
    defender: ArmyName
    mission: str
    points: int


def describe(battle: Battle) -> tuple[int, str, ArmyName, ArmyName, str, int]:
    """The fields of a BattleEvent."""
    return battle.id, battle.place, battle.attacker, battle.defender, battle.mission.name, battle.points


class BattleOpened(BattleEvent, frozen=True, tag="battle_opened"):
    deadline: datetime | None
    forces: list[ForceName] | UnsetType = UNSET  # that met, where a rule set has forces on a map


class BattleResult(BattleEvent, frozen=True):
    winner: ArmyName | None
    how: HowSettled
    total: bool
    score: GameScore | UnsetType = UNSET


class BattleSettled(BattleResult, frozen=True, tag="battle_settled"): ...


class BattleLapsed(BattleEvent, frozen=True, tag="battle_lapsed"): ...


class BattleCalledOff(BattleEvent, frozen=True, tag="battle_called_off"): ...


class Reported(Untold, frozen=True, tag="reported"):
    battle: int
    army: ArmyName
    winner: ArmyName | None
    total: bool
    score: GameScore | UnsetType = UNSET


class Approved(Untold, frozen=True, tag="approved"):
    battle: int
    army: ArmyName


class Disputed(Untold, frozen=True, tag="disputed"):
    battle: int
    army: ArmyName


class Unanswered(Untold, frozen=True, tag="unanswered"):
    battle: int


class ReportStands(Untold, frozen=True, tag="stands"):
    battle: int


class RandomAsked(Untold, frozen=True, tag="random_asked"):
    battle: int
    army: ArmyName


class SoleRefereeRuled(RefereeAct, frozen=True, tag="sole_referee"):
    battle: int


class Upheld(RefereeAct, frozen=True, tag="upheld"):
    battle: int


class Cancelled(RefereeAct, frozen=True, tag="cancelled"):
    battle: int
    deadline: datetime | None


class Ruled(RefereeAct, frozen=True, tag="ruled"):
    battle: int
    winner: ArmyName | None
    total: bool
    score: GameScore | UnsetType = UNSET


class Forfeited(RefereeAct, frozen=True, tag="forfeit"):
    battle: int
    army: ArmyName


class Extended(RefereeAct, frozen=True, tag="extended"):
    battle: int
    days: int
    deadline: datetime | None
