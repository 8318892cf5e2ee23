"""A campaign's public record, and checking its dice from that alone (C19)."""

from collections.abc import Iterator
from typing import Any

import msgspec
from msgspec import Struct
from sqlalchemy import Connection

from engine.core.battles.settlement import ROLLED
from engine.core.dice import Dice, dice_from, hash_of
from engine.core.events import Record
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
        return sum(event.kind == "roll" for record in self.entries for event in record.events)

    def faults(self, secret: str) -> Iterator[str]:
        """Each way in which the record differs from what its secret gives."""
        dice = dice_from(secret)
        promised = [e.facts.get("secret_hash") for record in self.entries for e in record.events if e.kind == "started"]
        if any(promise != hash_of(secret) for promise in (self.secret_hash, *promised)):
            yield "The secret does not have the SHA-256 that was published at the start."
        for earlier, record in zip([None, *self.entries], self.entries, strict=False):
            if earlier and record.number <= earlier.number:
                yield f"Entry {record.number} is out of order."
            yield from _false_draws(record, dice)
            yield from _false_results(record)


def _facts(record: Record, kind: str) -> list[dict[str, Any]]:
    return [event.facts for event in record.events if event.kind == kind]


def _false_draws(record: Record, dice: Dice) -> Iterator[str]:
    for index, roll in enumerate(_facts(record, "roll")):
        options = roll.get("of")
        sides = len(options) if isinstance(options, list) and options else 6
        if (roll.get("index"), roll.get("sides")) != (index, sides):
            yield f"Entry {record.number}: draw {index} is missing or damaged."
        elif roll.get("value") != (value := dice(record.number, index, sides)):
            yield f"Entry {record.number}: draw {index} shows {roll.get('value')}, but should be {value}."


def _false_results(record: Record) -> Iterator[str]:
    """An honest die is no use if the battle was given to the other side (C15)."""
    rolls = [(roll.get("battle"), roll.get("value")) for roll in _facts(record, "roll") if "of" not in roll]
    for battle in _facts(record, "battle_settled"):
        winners = [battle.get(outcome) for face, outcome in ROLLED.items() if (battle.get("battle"), face) in rolls]
        if battle.get("how") == "rolled" and winners != [battle.get("winner")]:
            yield f"Entry {record.number}: the result of battle {battle.get('battle')} is not what was rolled."


def public_record(connection: Connection, row: CampaignRow) -> bytes:
    secret = row.secret if row.status == "ended" else None
    entries = list(campaigns.records(connection, row.id))
    return msgspec.json.encode(PublicRecord(row.slug, row.name, hash_of(row.secret), secret, entries))
