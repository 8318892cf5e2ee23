"""What the public knows of each battle, gathered from the journal and the state."""

from collections.abc import Iterable
from datetime import date, datetime
from typing import Literal

from msgspec import Struct

from engine.core.events import Record
from engine.core.outputs.battle_events import BattleLapsed, BattleSettled, arrangements
from engine.core.outputs.corrections import BattleCorrected
from engine.core.outputs.draws import ResultDraw
from engine.core.outputs.events import Roll
from engine.core.results import GameScore, HowSettled
from engine.core.state import AnyCampaign, Battle


class BattleNote(Struct, kw_only=True, omit_defaults=True):
    battle: int
    place: str
    attacker: str
    defender: str
    mission: str
    points: int
    status: Literal["open", "reported", "disputed", "with_referees", "settled", "lapsed"]
    deadline: datetime | None = None
    ended: datetime | None = None
    winner: str | None = None
    how: HowSettled | None = None
    total: bool = False
    score: GameScore | None = None
    die: int | None = None
    is_corrected: bool = False
    playing_on: date | None = None
    paired_points: int | None = None
    stand_ins: dict[str, str] = {}
    allies: dict[str, str] = {}
    is_challenge: bool = False

    @property
    def armies(self) -> list[str]:
        return [self.attacker, self.defender, *self.stand_ins, *self.allies]

    @property
    def loser(self) -> str | None:
        return self.winner and (self.defender if self.winner == self.attacker else self.attacker)


def pending_battles(campaign: AnyCampaign) -> list[BattleNote]:
    return [_pending(battle, paused=campaign.status == "paused") for battle in campaign.battles.values()]


def _pending(battle: Battle, paused: bool) -> BattleNote:
    return BattleNote(
        battle=battle.id,
        place=battle.place,
        attacker=battle.attacker,
        defender=battle.defender,
        mission=battle.mission.name,
        points=battle.points,
        status="with_referees" if battle.overdue and not battle.dispute else battle.status,
        deadline=None if paused else battle.deadline,  # C7: resuming will move it
        playing_on=battle.playing_on,
        **arrangements(battle),
    )


def finished_battles(records: Iterable[Record]) -> list[BattleNote]:
    """Oldest first. The records must not be void."""
    notes: dict[int, BattleNote] = {}
    dice = {}
    for record in records:
        for event in record.events:
            if (draw := event.read(ResultDraw)) and (roll := event.read(Roll)):
                dice[draw.battle] = roll.value
            elif over := event.read(BattleSettled) or event.read(BattleLapsed):
                status: Literal["settled", "lapsed"] = "settled" if isinstance(over, BattleSettled) else "lapsed"
                notes[over.battle] = BattleNote(**over.facts, status=status, ended=record.at, die=dice.get(over.battle))
            elif right := event.read(BattleCorrected):
                facts = {key: value for key, value in right.facts.items() if not key.startswith("was_")}
                ended = notes[right.battle].ended if right.battle in notes else None  # before these records
                notes[right.battle] = BattleNote(**facts, status="settled", ended=ended, is_corrected=True)
    return list(notes.values())
