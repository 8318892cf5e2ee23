"""One round of everything that `serve` does without end, for the commands that do their work and exit."""

from contextlib import closing

from gateway.app import App
from gateway.channels.console import ConsoleChannel
from gateway.channels.forum.poster import post_next
from gateway.channels.mail.outgoing.sender import Sender
from gateway.identity import Identity
from gateway.orders.receipt import Receipt
from gateway.publishing.worker import run_next_job
from gateway.service.housekeeping import do_chores, free_dead_leases
from gateway.service.inbox_worker import handle_waiting
from gateway.service.outages import keep_watch


def take_earlier_mail(app: App) -> None:
    keep_watch(app)
    handle_waiting(app)


def order_at_console(app: App, address: str, slug: str | None, text: str) -> tuple[Receipt, str]:
    """Run orders as a person, with no proof needed. Gives the confirmation's text too."""
    take_earlier_mail(app)
    console = ConsoleChannel(app)
    return console.give_orders(Identity.parse(address), slug, text), console.text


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
