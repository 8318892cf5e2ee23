"""One round of everything that `serve` does without end, for the commands that do their work and exit."""

from contextlib import closing

from gateway.app import App
from gateway.channels.forum.poster import post_next
from gateway.channels.mail.intake.worker import handle_waiting
from gateway.channels.mail.keys import ReplyContext
from gateway.channels.mail.outgoing.sender import Sender
from gateway.orders.receipt import Receipt, confirm
from gateway.orders.runner import run_script
from gateway.orders.transaction import game_transaction
from gateway.orders.workspace import Requester
from gateway.publishing.worker import run_next_job
from gateway.service.housekeeping import do_chores, free_dead_leases
from gateway.service.outages import keep_watch
from gateway.storage import campaigns, people
from parser.orders.script import script_of_text


def take_earlier_mail(app: App) -> None:
    keep_watch(app)
    handle_waiting(app)


def order_at_console(app: App, address: str, slug: str | None, text: str) -> tuple[Receipt, str]:
    """Run orders as a person, with no proof needed. Gives the confirmation's text too."""
    script = script_of_text(text, app.list_limits)
    take_earlier_mail(app)
    with game_transaction(app) as transaction:
        context = ReplyContext(campaigns.named(transaction.connection, slug).id if slug else None)
        requester = Requester(
            address, people.look_up(transaction.connection, address).person.address, "console", context
        )
        receipt = run_script(transaction, requester, script)
        return receipt, confirm(transaction, requester, receipt).body


def send_everything(app: App) -> None:
    """Draw, send and post all that waits."""
    free_dead_leases(app)
    with closing(Sender(app)) as sender:
        sender.send_ready()
        while run_next_job(app):
            pass
        do_chores(app)
        sender.send_ready()
    while post_next(app):
        pass
