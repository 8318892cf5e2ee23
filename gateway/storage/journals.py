"""A stored campaign's past, as the engine reads it."""

from collections.abc import Iterator
from dataclasses import dataclass

from sqlalchemy import Connection

from engine.core.events import Record
from engine.core.facts import EventFacts
from engine.core.state import AnyCampaign
from gateway.storage import campaigns
from gateway.storage.campaigns import CampaignRow


@dataclass(frozen=True)
class StoredJournal:
    connection: Connection
    row: CampaignRow

    def holding(self, kind: type[EventFacts]) -> Iterator[Record]:
        tag = str(kind.__struct_config__.tag)
        records = campaigns.records(self.connection, self.row.id, newest_first=True, holding=tag)
        return (record for record in records if not record.void and any(event.is_a(kind) for event in record.events))

    def since(self, entry: int) -> list[Record]:
        return [
            record for record in campaigns.records(self.connection, self.row.id, after=entry - 1) if not record.void
        ]

    def state_after(self, entry: int) -> AnyCampaign | None:
        return campaigns.state_at(self.connection, self.row, entry)
