"""Commands that move the game on: serve, deliver, order and tick."""

import logging
import sys
from pathlib import Path
from typing import Annotated

import typer

from gateway.cli.errors import TRY_AGAIN, explain
from gateway.cli.root import app_of
from gateway.errors import NotARehearsal, UserError

commands = typer.Typer()


@commands.command()
def serve(context: typer.Context) -> None:
    """Listen, poll, keep time and send, until stopped."""
    from gateway.admin.monitor import Monitor
    from gateway.service.server import Service

    logging.basicConfig(format="%(asctime)s %(message)s", level=logging.WARNING, force=True)
    logging.getLogger("gateway").setLevel(logging.INFO)
    logging.getLogger("mail.log").setLevel(logging.ERROR)  # aiosmtpd would log addresses, and so keys
    goes_on = True
    while goes_on:
        with app_of(context, serving=True) as app:
            goes_on = Service(app, Monitor(app).look).run() == "stood aside"


@commands.command()
def deliver(
    context: typer.Context,
    files: Annotated[list[Path] | None, typer.Argument(metavar="[FILE]...", exists=True, dir_okay=False)] = None,
    sender: Annotated[str | None, typer.Option(help="The envelope's sender; empty for a bounce.")] = None,
    recipient: Annotated[str, typer.Option(help="The envelope's recipient, with its +key.")] = "",
) -> None:
    """Take raw mail from files or standard input, as from a mail server's pipe."""
    from gateway.channels.mail.intake.reception import receive
    from gateway.channels.mail.transports.pipe import piped
    from gateway.service.rounds import send_everything, take_earlier_mail

    stored = False
    try:
        with app_of(context) as app:
            if not app.settings.address:
                raise UserError("This home has no mailbox. To take mail, set address in fieldpost.toml.")
            for file in [*(files or ())] or (None,):
                with file.open("rb") if file else sys.stdin.buffer as stream:
                    receive(app, piped(stream, app.settings.limits.mail_bytes, sender, recipient))
            stored = True
            take_earlier_mail(app, wait_for=())
            send_everything(app)
    except NotARehearsal:
        raise
    except Exception as error:
        print(explain(error), file=sys.stderr)
        if not stored:
            raise typer.Exit(TRY_AGAIN) from None


@commands.command()
def order(
    context: typer.Context,
    address: Annotated[str, typer.Option("--as", metavar="ADDRESS", help="The person who gives the orders.")],
    text: Annotated[str | None, typer.Argument(metavar="[TEXT]", help="One order to a line.")] = None,
    campaign: Annotated[str | None, typer.Option(metavar="SLUG")] = None,
) -> None:
    """Run orders from the argument or standard input, with no proof needed."""
    from gateway.service.rounds import order_at_console, send_everything
    from gateway.settings.model import checked_identity
    from parser.decoding import decode_text

    try:
        address = checked_identity("--as", address)
    except ValueError as error:
        raise typer.BadParameter(str(error)) from None
    with app_of(context) as app:
        typed = decode_text(sys.stdin.buffer.read() if text is None else text.encode(errors="surrogateescape"))
        receipt, confirmation = order_at_console(app, address, campaign, typed)
        print(confirmation, flush=True)
        send_everything(app)
    if receipt.failed or not receipt.lines:
        raise typer.Exit(1)


@commands.command()
def tick(context: typer.Context) -> None:
    """Poll the mailbox and the forums, fire what is due, and send the outbox."""
    from gateway.admin.health import faults_of, note_tick
    from gateway.admin.monitor import as_line, ping
    from gateway.channels.mail.intake.reception import MailboxProgress
    from gateway.channels.mail.transports.poller import Poller, PollFailed
    from gateway.publishing.board import refresh_board
    from gateway.service.daily_backups import keep_daily_backup
    from gateway.service.deadlines import fire_due
    from gateway.service.rounds import read_forums, send_everything, take_earlier_mail

    failures = []
    with app_of(context) as app:
        try:
            if app.settings.imap:
                Poller(app.settings, app.home, MailboxProgress(app)).poll_once()
        except PollFailed as error:
            failures.append(f"{error} Deadlines wait until the mailbox can be read.")
        failures += read_forums(app)
        take_earlier_mail(app, wait_for=())
        fire_due(app)
        send_everything(app)
        note_tick(app)
        keep_daily_backup(app)
        failures += refresh_board(app)
        faults = faults_of(app)
        for fault in faults:
            if fault.topic not in ("mailbox", "forum"):  # the poll's own words say more
                print(as_line(fault), file=sys.stderr)
        if not faults:
            ping(app)
    if failures:
        raise UserError("\n".join(failures))
