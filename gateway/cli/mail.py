"""Commands that move the game on: serve, deliver, order and tick."""

import logging
import sys
from pathlib import Path

import click

from gateway.cli.errors import TRY_AGAIN, explain
from gateway.cli.root import app_of
from gateway.errors import NotARehearsal, UserError

commands = click.Group()


@commands.command()
@click.pass_context
def serve(context: click.Context) -> None:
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
@click.argument("files", type=click.Path(exists=True, dir_okay=False, path_type=Path), nargs=-1, metavar="[FILE]...")
@click.option("--sender", help="The envelope's sender; empty for a bounce.")
@click.option("--recipient", default="", help="The envelope's recipient, with its +key.")
@click.pass_context
def deliver(context: click.Context, files: tuple[Path, ...], sender: str | None, recipient: str) -> None:
    """Take raw mail from files or standard input, as from a mail server's pipe."""
    from gateway.channels.mail.intake.reception import receive
    from gateway.channels.mail.transports.pipe import piped
    from gateway.service.rounds import send_everything, take_earlier_mail

    stored = False
    try:
        with app_of(context) as app:
            if not app.settings.address:
                raise UserError("This home has no mailbox. To take mail, set address in fieldpost.toml.")
            for file in files or (None,):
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
            raise click.exceptions.Exit(TRY_AGAIN) from None


@commands.command()
@click.option("--as", "address", required=True, metavar="ADDRESS", help="The person who gives the orders.")
@click.argument("text", required=False)
@click.option("--campaign", metavar="SLUG")
@click.pass_context
def order(context: click.Context, address: str, text: str | None, campaign: str | None) -> None:
    """Run orders from the argument or standard input, with no proof needed. TEXT has one order to a line."""
    from gateway.service.rounds import order_at_console, send_everything
    from gateway.settings.model import checked_identity
    from parser.decoding import decode_text

    try:
        address = checked_identity("--as", address)
    except ValueError as error:
        raise click.BadParameter(str(error)) from None
    with app_of(context) as app:
        typed = decode_text(sys.stdin.buffer.read() if text is None else text.encode(errors="surrogateescape"))
        receipt, confirmation = order_at_console(app, address, campaign, typed)
        print(confirmation, flush=True)
        send_everything(app)
    if receipt.failed or not receipt.lines:
        raise click.exceptions.Exit(1)


@commands.command()
@click.pass_context
def tick(context: click.Context) -> None:
    """Poll the mailbox and the forums, fire what is due, and send the outbox."""
    from gateway.admin.health import faults_of, note_tick
    from gateway.admin.monitor import as_line, ping
    from gateway.service.daily_backups import keep_daily_backup
    from gateway.service.deadlines import fire_due
    from gateway.service.rounds import read_forums, read_mailbox, send_everything, take_earlier_mail

    with app_of(context) as app:
        failures = read_mailbox(app) + read_forums(app)
        take_earlier_mail(app, wait_for=())
        fire_due(app)
        send_everything(app)
        note_tick(app)
        keep_daily_backup(app)
        if app.settings.board.folder:
            from gateway.publishing.board import refresh_board

            failures += refresh_board(app)
        faults = faults_of(app)
        for fault in faults:
            if fault.topic not in ("mailbox", "forum"):  # the poll's own words say more
                print(as_line(fault), file=sys.stderr)
        if not faults:
            ping(app)
    if failures:
        raise UserError("\n".join(failures))
