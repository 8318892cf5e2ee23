"""A hex campaign's journal, told turn by turn."""

from collections.abc import Iterable
from datetime import datetime

from msgspec import Struct

from engine.core.events import Event, Record
from engine.core.ids import ArmyName
from engine.core.outputs.battle_events import BattleLapsed, BattleSettled
from engine.core.outputs.corrections import BattleCorrected
from engine.core.outputs.events import ControlChanged
from engine.hex.outputs import events as hexes
from engine.hex.outputs.rulings import LossesCorrected


class Clash(Struct):
    """All that came of the attack on one hex."""

    place: str
    events: list[Event] = []
    battle: int | None = None


class Doings(Struct):
    """What one army did away from the fighting."""

    army: ArmyName | None
    events: list[Event] = []
    claimed: list[str] = []  # empty hexes that it moved into
    left: list[str] = []  # and that it gave up unforced


class Turn(Struct):
    number: int
    began: datetime | None = None  # None if it began before the records that are told
    initiative: list[ArmyName] = []
    clashes: list[Clash] = []
    doings: list[Doings] = []
    losses: dict[ArmyName, int] = {}  # in points

    @property
    def is_quiet(self) -> bool:
        return not (self.clashes or self.doings)

    def clash_at(self, place: str) -> Clash:
        if not self.has_clash_at(place):
            self.clashes.append(Clash(place))
        return next(clash for clash in self.clashes if clash.place == place)

    def has_clash_at(self, place: str) -> bool:
        return any(clash.place == place for clash in self.clashes)

    def doings_of(self, army: ArmyName | None) -> Doings:
        if all(one.army != army for one in self.doings):
            self.doings.append(Doings(army))
        return next(one for one in self.doings if one.army == army)


def turns_in(records: Iterable[Record], present: int) -> list[Turn]:
    """Oldest first. The records must not be void, and must run up to now, which is in the turn `present`."""
    turns = [Turn(present)]
    for record in records:
        for event in record.events:
            if began := event.read(hexes.TurnBegan):
                turns[-1].number = began.turn - 1
                turns.append(Turn(began.turn, record.at, began.initiative))
            else:
                _note(turns[-1], event)
    return [turn for turn in turns if turn.number and (turn.began or not turn.is_quiet)]


def _note(turn: Turn, event: Event) -> None:
    match facts := event.typed:
        case hexes.Attacked(target=place) | hexes.Withdrew(source=place) | hexes.FellBack(source=place):
            turn.clash_at(place).events.append(event)
        case hexes.HeldOn(place=place) | hexes.CalledOff(place=place):
            turn.clash_at(place).events.append(event)
        case BattleSettled() | BattleLapsed() | BattleCorrected() if facts.is_challenge is not True:
            clash = turn.clash_at(facts.place)
            clash.battle = facts.battle
            clash.events.append(event)
        case hexes.PointsChanged(why="start"):
            turn.doings_of(facts.army).events.append(event)
        case hexes.PointsChanged():
            _note_loss(turn, event, facts.army, -facts.change, facts.battle or None, facts.place)
        case LossesCorrected():
            _note_loss(turn, event, facts.army, facts.now - facts.was, facts.battle, None)
        case ControlChanged():
            _note_control(turn, event, facts)
        case hexes.MovedIn(target=place) if turn.has_clash_at(place):
            turn.clash_at(place).events.append(event)
        case hexes.MovedIn() | hexes.WipedOut():
            turn.doings_of(facts.army).events.append(event)
        case _ if facts and facts.section == "manoeuvre":
            turn.doings_of(event.facts.get("army")).events.append(event)


def _note_loss(turn: Turn, event: Event, army: ArmyName, points: int, battle: int | None, place: str | None) -> None:
    """An attacker's losses are taken from the hex that it came from, so a battle's go by its number."""
    clash = next((one for one in turn.clashes if (one.battle == battle if battle else one.place == place)), None)
    (clash or turn.doings_of(army)).events.append(event)
    turn.losses[army] = turn.losses.get(army, 0) + points


def _note_control(turn: Turn, event: Event, change: ControlChanged) -> None:
    if change.army and change.loser:
        turn.clash_at(change.place).events.append(event)
    elif any(change.place == told.facts.get("target") != one.place for one in turn.clashes for told in one.events):
        return  # a garrison's refuge is told with its fight
    elif change.army:
        doings = turn.doings_of(change.army)
        _add_or_cancel(change.place, doings.claimed, doings.left)
    elif not turn.has_clash_at(change.place):
        doings = turn.doings_of(change.loser)
        _add_or_cancel(change.place, doings.left, doings.claimed)


def _add_or_cancel(place: str, places: list[str], opposite: list[str]) -> None:
    if place in opposite:
        opposite.remove(place)
    else:
        places.append(place)
