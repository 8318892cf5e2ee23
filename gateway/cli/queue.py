"""`fieldpost queue`: mail and posts that are stuck."""

from collections.abc import Iterable
from typing import TYPE_CHECKING

import click

from gateway.cli.root import app_of
from gateway.errors import UserError

if TYPE_CHECKING:
    from gateway.admin.queue import Item

commands = click.Group()

KINDS = ("held", "waiting", "deferred", "parked", "unsent", "post")
KINDS_HELP = f"KIND is {', '.join(KINDS)}."
which_argument = click.argument("which", nargs=-1, metavar="[KIND] [ID]")


@commands.group(invoke_without_command=True)
@click.pass_context
def queue(context: click.Context) -> None:
    """List, show, retry and drop mail and posts that are stuck."""
    if context.invoked_subcommand is None:
        context.invoke(list_items, which=())


@queue.command("list", epilog=KINDS_HELP)
@which_argument
@click.pass_context
def list_items(context: click.Context, which: tuple[str, ...]) -> None:
    """List what is stuck, as `queue` alone does."""
    from gateway.admin.queue import stuck

    with app_of(context) as app, app.database.reading() as connection:
        items = _chosen(stuck(connection, app.clock()), which)
    _say([*map(_line, items)] or ["The queue is empty."])


@queue.command(epilog=KINDS_HELP)
@which_argument
@click.option("--text", is_flag=True, help="Print its text too, which may hold sealed orders.")
@click.pass_context
def show(context: click.Context, which: tuple[str, ...], text: bool) -> None:
    """Show why a mail or post is stuck."""
    from gateway.admin.queue import stuck, text_of

    with app_of(context) as app, app.database.reading() as connection:
        items = _chosen(stuck(connection, app.clock()), which)
        for item in items:
            hint = "Its text may hold sealed orders. Add --text to see it."
            _say([_line(item), *(text_of(connection, item).splitlines() if text else [hint]), ""])
    if not items:
        print("The queue is empty.")


@queue.command(epilog=KINDS_HELP)
@which_argument
@click.pass_context
def retry(context: click.Context, which: tuple[str, ...]) -> None:
    """Try one again now, or all of a kind, or all. Status 1 if any is still stuck."""
    from gateway.admin.queue import is_safe_in_bulk, release, stuck
    from gateway.service.rounds import send_everything, take_earlier_mail

    is_named = any(word.isdecimal() for word in which)
    with app_of(context) as app:
        with app.database.playing() as connection:
            now = app.clock()
            items = [item for item in _chosen(stuck(connection, now), which) if is_named or is_safe_in_bulk(item)]
            for item in items:
                release(connection, item, now)
        take_earlier_mail(app)
        send_everything(app)
        with app.database.reading() as connection:
            after = stuck(connection, app.clock())
    tried = {(item.kind, item.id) for item in items}
    left = [item for item in after if (item.kind, item.id) in tried and not item.is_in_hand]
    _say([f"Retried: {len(items)}. Still stuck: {len(left)}.", *map(_line, left)] if items else ["Nothing to retry."])
    if left:
        raise click.exceptions.Exit(1)


@queue.command(epilog=KINDS_HELP)
@which_argument
@click.pass_context
def drop(context: click.Context, which: tuple[str, ...]) -> None:
    """Throw one away for good, or all of a kind. Its sender is not told."""
    from gateway.admin import queue as admin

    if all(word.lower() == "all" for word in which):
        raise click.BadParameter("say which: a kind, a number, or both. `fieldpost queue` lists them.")
    with app_of(context) as app, app.database.playing() as connection:
        items = _chosen(admin.stuck(connection, app.clock()), which)
        for item in items:
            admin.drop(connection, item)
    _say([f"Dropped: {item.kind} {item.id}  {item.who}" for item in items] or ["Nothing to drop."])


def _chosen(items: list["Item"], which: tuple[str, ...]) -> list["Item"]:
    """The kind may be left out when the number alone says which."""
    words = [word.lower().removesuffix("s") for word in which if word.lower() != "all"]
    for word in words:
        if not (word in KINDS or word.isdecimal()):
            raise click.BadParameter(f"give a kind ({', '.join(KINDS)}), a number, or both.")
        items = [item for item in items if word in (item.kind, str(item.id))]
    if any(word.isdecimal() for word in words) and len(items) != 1:
        choices = " or ".join(f"{item.kind} {item.id}" for item in items)
        missing = f"Nothing in the queue is {' '.join(words)}. `fieldpost queue` lists what is there."
        raise UserError(f"Say which: {choices}." if items else missing)
    return items


def _line(item: "Item") -> str:
    since = f"since {item.since:%F %R %Z}" if item.since else ""
    until = (
        f"{'lapses' if item.kind == 'held' else 'next try'} {item.until:%F %R %Z}" if item.until else "needs a retry"
    )
    return "  ".join(filter(None, [f"{item.kind} {item.id}", item.who, since, until, " ".join(item.note.split())]))


def _say(lines: Iterable[str]) -> None:
    """Strangers wrote some of this, so it may neither steer the terminal nor give a key away."""
    from gateway.admin.findings import printable
    from gateway.channels.mail.keys import without_keys

    for line in lines:
        print(printable(without_keys(line)))
