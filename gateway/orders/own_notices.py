"""One mail for one event: whoever gives an order gets no separate notice of what its confirmation tells them."""

from engine.core.ids import PersonId
from gateway.messages import Message

# A notice that asks for an answer or brings a calendar entry is in neither list, and stays a message of its own.
_TOLD_BY_ITS_EVENTS = (
    "start",
    "paused",
    "resumed",
    "closing",
    "rolled_back",
    "result",
    "guest_result",
    "corrected",
    "news",
)
PRINTED_WHOLE = ("welcome", "appointment")


class OwnNotices:
    """The notices that one request has caused to its own sender."""

    def __init__(self, sender: PersonId | None = None) -> None:
        self._sender = sender
        self.kept: list[Message] = []

    def keep(self, to: PersonId, notice: Message) -> bool:
        """False if the notice must be sent."""
        is_own = to == self._sender and notice.kind in (*_TOLD_BY_ITS_EVENTS, *PRINTED_WHOLE)
        if is_own:
            self.kept.append(notice)
        return is_own
