"""The channel for each member's direct messages. Discord lists none, and may block a bot that opens many quickly."""

from collections.abc import Iterable

from msgspec import Struct

from gateway.channels.forum.backends.connection import Rejected, before_posting
from gateway.channels.forum.backends.discord.api import Api
from gateway.channels.forum.backends.discord.permissions import Channel
from gateway.channels.forum.backends.pace import Pace
from gateway.channels.forum.outcomes import Failed, Refused, TryLater, Unreachable

_GAP_SECONDS = 1.0
_MOST_OPENED_IN_A_POLL = 5
_REFUSAL_SECONDS = 6 * 3600


class Opened(Struct):
    """Kept in the session."""

    channels: dict[str, str] = {}  # by member
    refused: dict[str, float] = {}  # when Discord last would not open one
    latest: float = 0


class DirectChannels:
    def __init__(self, api: Api, opened: Opened, pace: Pace) -> None:
        self._api, self._opened, self._pace = api, opened, pace

    def of(self, member: str) -> str:
        opened = self._opened
        if member not in opened.channels:
            self._pace.wait_until(min(opened.latest, self._pace.now()) + _GAP_SECONDS)
            opened.latest = self._pace.now()
            try:
                with before_posting():
                    channel = self._api.call("POST", "/users/@me/channels", Channel, json={"recipient_id": member})
            except Rejected as rejected:
                if isinstance(rejected.outcome, Refused | Unreachable):
                    self.drop(member)
                    raise Failed(Unreachable(rejected.why)) from None
                raise
            opened.channels[member] = str(channel.id)
            opened.refused.pop(member, None)
        return opened.channels[member]

    def to_poll(self, members: Iterable[str]) -> dict[str, str]:
        """Those that are open, and a few more each time."""
        opened, long_ago = self._opened, self._pace.now() - _REFUSAL_SECONDS
        members = sorted(members)
        closed = [one for one in members if one not in opened.channels and opened.refused.get(one, 0) <= long_ago]
        for member in closed[:_MOST_OPENED_IN_A_POLL]:
            try:
                self.of(member)
            except Failed as failure:
                if isinstance(failure.outcome, TryLater):
                    break
                if not isinstance(failure.outcome, Unreachable):
                    raise
        return {member: opened.channels[member] for member in members if member in opened.channels}

    def drop(self, member: str) -> None:
        """Each refused request counts towards a ban, so it is not asked for again soon."""
        self._opened.channels.pop(member, None)
        self._opened.refused[member] = self._pace.now()
