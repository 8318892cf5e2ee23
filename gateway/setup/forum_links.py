"""A link to a topic or channel, as a browser shows it, to and from the settings that name it."""

import re
from collections.abc import Mapping
from typing import Any

_SITE = r"(?P<url>https?://[^\s?#]+?)"
_PATTERNS = {
    "smf": [rf"{_SITE}/?(?:index\.php)?(?:\?(?:\S*?[;&])?topic=|/topic,)(?P<topic_id>\d+)"],
    "phpbb": [rf"{_SITE}/viewtopic\.php\?(?:\S*?&(?:amp;)?)?t=(?P<topic_id>\d+)"],
    "discourse": [
        rf"{_SITE}/t/(?:(?!\d+(?:[/?#]|$))[^/]+/)?(?P<topic_id>\d+)",
        rf"{_SITE}/c/(?:(?!\d+(?:[/?#]|$))[^/]+/)*(?P<category>\d+)",
    ],
    "discord": [r"(?:https://[\w.]*discord(?:app)?\.com/channels/\d+/)?(?P<channel_id>\d+)(?:/|$)"],
}
LINK_KEYS = ("url", "topic_id", "category", "channel_id")
KINDS = tuple(_PATTERNS)


def read_link(kind: str, link: str) -> dict[str, str | int] | None:
    if "://" not in link and not link.isdecimal():
        link = f"https://{link}"
    for pattern in _PATTERNS[kind]:
        if found := re.match(pattern, link[:2000], re.IGNORECASE):
            keys = found.groupdict().items()
            return {key: int(value) if key in ("topic_id", "category") else value for key, value in keys}
    return None


def member_id(typed: str) -> str | None:
    """From the number itself, or from a link to the member's profile."""
    found = re.search(r"(?:^|^\w+:|[?;&]u=|/users/)0*([1-9][0-9]{0,19})(?:[;&#/].*)?$", typed)
    return found[1] if found else None


def link_to(entry: Mapping[str, Any]) -> str:
    url, topic = str(entry.get("url", "")).rstrip("/"), entry.get("topic_id")
    match entry.get("kind"):
        case "smf" if topic:
            return f"{url}/index.php?topic={topic}.0"
        case "phpbb" if topic:
            return f"{url}/viewtopic.php?t={topic}"
        case "discourse" if url:
            return f"{url}/t/{topic}" if topic else f"{url}/c/{entry.get('category', '')}"
    return str(entry.get("channel_id", ""))
