"""One round of everything that `serve` does without end, for the commands that do their work and exit."""

from collections.abc import Collection
from contextlib import closing

from gateway.app import App
from gateway.channels.console import ConsoleChannel
from gateway.channels.mail.outgoing.sender import Sender
from gateway.identity import Identity
from gateway.orders.receipt import Receipt
from gateway.publishing.worker import run_next_job
from gateway.service.housekeeping import do_chores, free_dead_leases
from gateway.service.inbox_worker import handle_waiting
from gateway.service.outages import keep_watch


def take_earlier_mail(app: App, wait_for: Collection[int] | None = None) -> None:
    """As `handle_waiting` has it."""
    keep_watch(app)
    handle_waiting(app, wait_for)


def order_at_console(app: App, address: str, slug: str | None, text: str) -> tuple[Receipt, str]:
    """Run orders as a person, with no proof needed. Gives the confirmation's text too."""
    take_earlier_mail(app, wait_for=())
    console, identity = ConsoleChannel(app), Identity.parse(address)
    if not app.database.is_sqlite:
        handle_waiting(app, console.campaigns_concerned(identity, slug, text))
    return console.give_orders(identity, slug, text), console.text


def send_everything(app: App) -> None:
    """Draw, send and post all that waits."""
    free_dead_leases(app)
    with closing(Sender(app)) as sender:
        sender.send_ready()
        while run_next_job(app):
            pass
        do_chores(app)
        sender.send_ready()
        if app.settings.forums:
            from gateway.channels.forum.rounds import write_to_forums  # only a home with a forum loads it

            write_to_forums(app)
            sender.send_ready()  # referees may have to hear of a forum's trouble


def read_mailbox(app: App) -> list[str]:
    """Gives why it could not be read."""
    if not app.settings.imap:
        return []
    from gateway.channels.mail.intake.reception import MailboxProgress
    from gateway.channels.mail.transports.poller import Poller, PollFailed

    try:
        Poller(app.settings, app.home, MailboxProgress(app)).poll_once()
    except PollFailed as error:
        return [f"{error} Deadlines wait until the mailbox can be read."]
    return []


def read_forums(app: App) -> list[str]:
    """Gives what could not be read, and why."""
    if not any(forum.orders for forum in app.settings.forums):
        return []
    from gateway.channels.forum.rounds import read_accounts

    return read_accounts(app)
