"""What a newcomer needs to know: where a campaign stands, whether it has room, and how to get in (C1)."""

from datetime import datetime

from msgspec import Struct

from engine.core.state import AnyCampaign, Phase
from engine.rulesets import rules_of


class Thread(Struct, frozen=True):
    """A forum's thread, or a chat's channel, where orders are read."""

    kind: str
    url: str | None


class Channels(Struct, frozen=True):
    """Where a campaign takes orders. Its mail address is left out, since a public page would bring it spam."""

    mail: bool = True
    threads: tuple[Thread, ...] = ()


class Joining(Struct, kw_only=True):
    slug: str
    status: Phase
    starts: datetime | None  # as planned in muster, and afterwards as it happened
    ends: datetime | None
    by_invitation: bool
    places_left: int | None  # None if there is no limit
    contact: str
    channels: Channels

    @property
    def takes_armies(self) -> bool:
        return self.status in ("muster", "running")

    @property
    def has_room(self) -> bool:
        """For anyone who asks."""
        return self.takes_armies and not self.by_invitation and self.places_left != 0


def joining_of(campaign: AnyCampaign, channels: Channels) -> Joining:
    setup, places = campaign.setup, rules_of(campaign).capacity(campaign.setup)
    ends = campaign.timers.get("finish") or campaign.timers.get("end")
    return Joining(
        slug=setup.slug,
        status=campaign.status,
        starts=campaign.started or campaign.timers.get("start"),
        ends=campaign.clock if campaign.status == "ended" else ends if campaign.started else setup.ends,
        by_invitation=not setup.open,
        places_left=None if places is None else max(0, places - len(campaign.active_armies)),
        contact=setup.contact,
        channels=channels,
    )
