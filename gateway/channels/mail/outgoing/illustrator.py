"""Adding the map to a mail as it is sent. So the mail keeps its place in the outbox, and no lock is held to draw."""

import email
import email.policy
import logging
import re
from functools import lru_cache

from gateway.app import App
from gateway.channels.mail.outgoing.maps import MAP_HEADER
from gateway.channels.mail.outgoing.mime import pack
from gateway.channels.mail.outgoing.text import MailText
from gateway.messages import Attachment

log = logging.getLogger(__name__)

_WANTS_MAP = re.compile(rf"\r\n{MAP_HEADER}: (\d+(?: \d+)+)(?=\r\n)".encode())
_HEAD_END = b"\r\nMIME-Version: 1.0\r\n"
_PLACE = "<!--map-->"
_MAPS_KEPT = 8


class Illustrator:
    def __init__(self, app: App) -> None:
        self._app = app
        self._map = lru_cache(_MAPS_KEPT)(self._draw)  # once for all its readers, even if it fails

    def illustrated(self, raw: bytes) -> bytes:
        wanted = _WANTS_MAP.search(raw, 0, raw.find(_HEAD_END) + 2)
        if wanted is None:
            return raw
        raw = raw[: wanted.start()] + raw[wanted.end() :]
        picture = self._map(*map(int, wanted[1].split())) if self._app.draws_maps else None
        return self._with_picture(raw, picture) if picture else raw

    def _draw(self, campaign: int, entry: int, front_of: int | None = None) -> Attachment | None:
        try:
            from gateway.publishing.deliveries import map_at  # what draws is loaded only when it is needed

            return map_at(self._app, campaign, entry, front_of)
        except Exception as error:  # the mail matters more than its picture
            log.error("A map could not be made, so its mails go without it: %s: %s", type(error).__name__, error)
            return None

    def _with_picture(self, raw: bytes, picture: Attachment) -> bytes:
        """A mail that shows the map has a plain part, an HTML part and no other."""
        parts = email.message_from_bytes(raw, policy=email.policy.default).iter_parts()
        plain, html = (part.get_content().replace("\r\n", "\n") for part in parts)
        image = self._app.wording.render("picture.html", {"picture": picture.name})
        place = _PLACE if _PLACE in html else "</body>"  # a club's own letter may have no place for it
        text = MailText("", plain, html.replace(place, image + place, 1))
        return raw[: raw.index(_HEAD_END) + 2] + pack({}, text, [picture])
