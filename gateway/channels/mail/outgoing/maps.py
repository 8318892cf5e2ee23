"""Which mails show the map. Such a mail is stored with a header that names the state to draw."""

from digests.scenes import has_map
from gateway.messages import Message

MAP_HEADER = "X-Fieldpost-Map"

_WITH_MAP = ("start", "sheet", "turn_report")


def shows_map(message: Message) -> bool:
    is_wanted = message.kind in _WITH_MAP or any(part.facts.get("with_map") for part in message.parts)
    return is_wanted and bool(message.campaign and message.context.campaign and has_map(message.campaign.setup.rules))


def map_header(message: Message) -> str:
    """The campaign's id and the entry, or nothing."""
    campaign = message.campaign
    return f"{message.context.campaign} {campaign.last_entry}" if campaign and shows_map(message) else ""
