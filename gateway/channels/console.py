"""The console as a channel. The host vouches for whoever is named, and reads the answer."""

from datetime import datetime

from msgspec.structs import replace
from sqlalchemy import Connection

from engine.core.orders.accounts import SignIn
from gateway.app import App
from gateway.identity import Contact, Identity
from gateway.messages import Message, ReplyContext
from gateway.orders.concerns import concerns_of
from gateway.orders.receipt import Line, Receipt, confirmation
from gateway.orders.request import Requester
from gateway.orders.runner import run_script
from gateway.orders.transaction import GameTransaction, in_game_transaction
from gateway.rendering import render
from gateway.storage import campaigns, locks, people
from parser.orders.script import script_of_text


class ConsoleChannel:
    is_shared = False

    def __init__(self, app: App) -> None:
        self._app = app
        self.text = ""  # to print once the transaction stands

    def deliver(self, connection: Connection, reader: Contact, message: Message, now: datetime) -> None:
        self.text = render(self._app, connection, message, reader.person.id).body

    def give_orders(self, identity: Identity, slug: str | None, text: str) -> Receipt:
        """The answer also goes to the person in whose name they were given."""
        script = script_of_text(text, self._app.list_limits)

        def run(transaction: GameTransaction) -> Receipt:
            connection = transaction.connection
            requester = _requester(connection, identity, slug)
            locks.require(connection, locks.of_people(requester.person))
            contact = people.look_up(connection, identity)
            receipt = run_script(transaction, requester, script)
            answer = confirmation(transaction, requester, receipt)
            self.deliver(connection, contact, answer, transaction.now)
            if any(map(_is_sign_in, receipt.lines)):  # the link is the host's to hand over, and may be only local
                others = replace(receipt, lines=[line for line in receipt.lines if not _is_sign_in(line)])
                if others.lines:
                    transaction.send(identity, confirmation(transaction, requester, others))
            elif not receipt.is_answered_by_jobs:
                transaction.send(identity, answer)
            return receipt

        return in_game_transaction(self._app, run)

    def campaigns_concerned(self, identity: Identity, slug: str | None, text: str) -> frozenset[int] | None:
        """None if they cannot be told."""
        with self._app.database.reading() as connection:
            script = script_of_text(text, None)
            return concerns_of(connection, _requester(connection, identity, slug), script).scope.campaigns or None


def _requester(connection: Connection, identity: Identity, slug: str | None) -> Requester:
    context = ReplyContext(campaigns.named(connection, slug).id if slug else None)
    return Requester(identity, people.look_up(connection, identity).person.id, "host", context)


def _is_sign_in(line: Line) -> bool:
    return isinstance(line.statement.action, SignIn)
