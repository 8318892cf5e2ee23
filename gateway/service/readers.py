"""What the inbox worker asks of a channel, and which channel each stored message belongs to."""

from typing import Any, Protocol, TypeVar, runtime_checkable

from sqlalchemy import Connection

from gateway.app import App
from gateway.identity import Contact
from gateway.orders.concerns import Concerns
from gateway.orders.transaction import GameTransaction
from gateway.storage.inbox import StoredMessage, Verdict


class Incoming(Protocol):
    @property
    def sender(self) -> Contact:
        """As they stood when the message was examined. If that has changed since, it is examined again."""


AnyIncoming = TypeVar("AnyIncoming", bound=Incoming)


class Reader(Protocol[AnyIncoming]):
    def examine(self, app: App, connection: Connection, stored: StoredMessage) -> AnyIncoming:
        """All the work that needs no lock. It writes nothing."""

    def deal_with(self, transaction: GameTransaction, incoming: AnyIncoming) -> Verdict:
        """Run and answer it. The verdict is committed with all that this does."""

    def say_parked(self, transaction: GameTransaction, stored: StoredMessage) -> None:
        """Tell its sender that a fault of ours has kept it from running."""

    def text_of(self, raw: bytes) -> str:
        """For the host to read."""


@runtime_checkable
class KnowsCampaigns(Protocol):
    """A reader may leave this out. On PostgreSQL each of its messages then has the whole home to itself."""

    def concerns(self, connection: Connection, incoming: Any) -> Concerns:
        """Usually `concerns_of` its requester and script."""


def reader_for(source: str) -> Reader[Any]:
    """A channel is imported only when one of its messages is to be read."""
    if source == "forum":
        from gateway.channels.forum.intake.reader import PostReader

        return PostReader()
    if source == "web":
        from gateway.channels.web.reader import WebReader

        return WebReader()
    from gateway.channels.mail.intake.reader import MailReader

    return MailReader()
