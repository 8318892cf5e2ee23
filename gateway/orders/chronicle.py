"""What a campaign's journal tells of its battles and of what people have sent, in today's names."""

from functools import cached_property

from sqlalchemy import Connection

from digests.editions.battles import BattleNote, finished_battles, pending_battles
from digests.editions.briefings import Briefings
from digests.editions.contributions import Contribution, contributions_in, photos_sent
from engine.core.events import Photo, Record
from engine.core.ids import ArmyName, PersonId
from engine.core.renaming import in_todays_names
from engine.core.state import AnyCampaign
from gateway.storage import campaigns, editions


class Chronicle:
    """It reads the whole journal, so it is only for the orders that need it."""

    def __init__(self, connection: Connection, id: int, campaign: AnyCampaign) -> None:
        self._connection, self._campaign = connection, campaign
        self._records = in_todays_names(campaign, campaigns.records(connection, id))

    @cached_property
    def _standing(self) -> list[Record]:
        return [record for record in self._records if not record.void]

    @cached_property
    def _kept(self) -> set[str]:
        return editions.sent_picture_names(self._connection)

    @cached_property
    def fought(self) -> list[BattleNote]:
        return finished_battles(self._standing)

    @cached_property
    def battles(self) -> dict[int, BattleNote]:
        return {note.battle: note for note in (*self.fought, *pending_battles(self._campaign))}

    @cached_property
    def briefings(self) -> Briefings:
        return Briefings(self._campaign, self._standing)

    def battles_of(self, person: PersonId) -> list[BattleNote]:
        """Those that are over come first, the oldest of them first."""
        army = self._campaign.army_of(person)
        return [note for note in self.battles.values() if army and army.name in note.armies]

    @cached_property
    def contributions(self) -> list[Contribution]:
        return contributions_in(self._standing, self._kept)

    @cached_property
    def write_ups(self) -> list[Contribution]:
        """Void ones too, since a past digest may show them."""
        return [one for one in contributions_in(self._records, ()) if one.battle]

    @cached_property
    def photos(self) -> list[tuple[Photo, ArmyName | None]]:
        """Each that is kept, with its sender. Void ones too."""
        return [(photo, army) for photo, army in photos_sent(self._records) if photo.name in self._kept]

    @property
    def last_photo(self) -> int:
        return max((photo.number for photo, _ in photos_sent(self._records)), default=0)
