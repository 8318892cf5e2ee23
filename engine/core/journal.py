"""What an order may read of the past. The gateway supplies it, and reads only what is asked for."""

from collections.abc import Iterable
from typing import Protocol

from engine.core.events import Record
from engine.core.facts import EventFacts
from engine.core.state import AnyCampaign


class JournalReader(Protocol):
    def holding(self, kind: type[EventFacts]) -> Iterable[Record]:
        """The entries that stand and hold such an event, newest first."""

    def since(self, entry: int) -> list[Record]:
        """That entry and the later ones that stand, oldest first."""

    def state_after(self, entry: int) -> AnyCampaign | None:
        """None if it is no longer kept."""
