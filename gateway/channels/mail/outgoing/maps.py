"""Which mails show the map. Such a mail is stored with a header that names the state to draw."""

from digests.scenes import has_many_nodes, has_map
from engine.core.ids import PersonId
from gateway.messages import Message

MAP_HEADER = "X-Fieldpost-Map"

_WITH_FRONT = ("sheet", "attack")
_WITH_MAP = ("start", "turn_report", "orders_resolved", *_WITH_FRONT)


def shows_map(message: Message) -> bool:
    is_wanted = message.kind in _WITH_MAP or any(part.facts.get("with_map") for part in message.parts)
    return is_wanted and bool(message.campaign and message.context.campaign and has_map(message.campaign.setup.rules))


def map_header(message: Message, reader: PersonId) -> str:
    """The campaign's id and the entry, or nothing. Then, for the reader's own front, their army's place in joining."""
    campaign = message.campaign
    if campaign is None or not shows_map(message):
        return ""
    army = campaign.army_of(reader) if message.kind in _WITH_FRONT or has_many_nodes(campaign) else None
    return f"{message.context.campaign} {campaign.last_entry}" + (
        f" {list(campaign.armies).index(army.name)}" if army else ""
    )
