"""A campaign's public record, and checking its dice from that alone (C19)."""

from collections.abc import Iterator

import msgspec
from msgspec import UNSET, Struct
from sqlalchemy import Connection

from engine.core.battles.settlement import ROLLED
from engine.core.dice import Dice, dice_from, hash_of
from engine.core.events import Event, FactsT, Record
from engine.core.outputs.battle_events import BattleSettled
from engine.core.outputs.draws import ResultDraw
from engine.core.outputs.events import Roll, Started
from gateway.storage import campaigns
from gateway.storage.campaigns import CampaignRow


class PublicRecord(Struct):
    slug: str
    name: str
    secret_hash: str
    secret: str | None  # None until the campaign has ended
    entries: list[Record]

    @property
    def rolls(self) -> int:
        return sum(event.is_a(Roll) for record in self.entries for event in record.events)

    def faults(self, secret: str) -> Iterator[str]:
        """Each way in which the record differs from what its secret gives."""
        dice = dice_from(secret)
        promised = [start and start.secret_hash for record in self.entries for start in _read_all(Started, record)]
        if any(promise != hash_of(secret) for promise in (self.secret_hash, *promised)):
            yield "The secret does not have the SHA-256 that was published at the start."
        for earlier, record in zip([None, *self.entries], self.entries, strict=False):
            if earlier and record.number <= earlier.number:
                yield f"Entry {record.number} is out of order."
            yield from _false_draws(record, dice)
            yield from _false_results(record)


def _read(kind: type[FactsT], event: Event) -> FactsT | None:
    """None if it is damaged, as a record from anywhere may be."""
    try:
        return event.read(kind)
    except msgspec.ValidationError:
        return None


def _read_all(kind: type[FactsT], record: Record) -> list[FactsT | None]:
    return [_read(kind, event) for event in record.events if event.is_a(kind)]


def _false_draws(record: Record, dice: Dice) -> Iterator[str]:
    for index, roll in enumerate(_read_all(Roll, record)):
        if roll is None or (roll.index, roll.sides) != (index, len(roll.of) if roll.of else 6):
            yield f"Entry {record.number}: draw {index} is missing or damaged."
        elif roll.value != (value := dice(record.number, index, roll.sides)):
            yield f"Entry {record.number}: draw {index} shows {roll.value}, but should be {value}."


def _false_results(record: Record) -> Iterator[str]:
    """An honest die is no use if the battle was given to the other side (C15)."""
    draws = ((_read(ResultDraw, event), _read(Roll, event)) for event in record.events)
    rolls = [(draw.battle, roll.value) for draw, roll in draws if draw and roll and roll.of is UNSET]
    for battle in _read_all(BattleSettled, record):
        if battle is None:
            yield f"Entry {record.number}: the result of a battle is damaged."
        elif battle.how == "rolled":
            sides = {"attacker": battle.attacker, "draw": None, "defender": battle.defender}
            if [sides[outcome] for face, outcome in ROLLED.items() if (battle.battle, face) in rolls] != [
                battle.winner
            ]:
                yield f"Entry {record.number}: the result of battle {battle.battle} is not what was rolled."


def public_record(connection: Connection, row: CampaignRow) -> bytes:
    secret = row.secret if row.status == "ended" else None
    entries = list(campaigns.records(connection, row.id))
    return msgspec.json.encode(PublicRecord(row.slug, row.name, hash_of(row.secret), secret, entries))
