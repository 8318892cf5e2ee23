"""`fieldpost queue`: mail and posts that are stuck."""

from collections.abc import Iterable
from typing import TYPE_CHECKING, Annotated

import typer

from gateway.cli.root import app_of
from gateway.errors import UserError

if TYPE_CHECKING:
    from gateway.admin.queue import Item

commands = typer.Typer()
queue = typer.Typer(rich_markup_mode=None)
commands.add_typer(queue, name="queue")

KINDS = ("held", "waiting", "deferred", "parked", "unsent", "post")
Which = Annotated[
    list[str] | None, typer.Argument(metavar="[KIND] [ID]", help=f"KIND is {', '.join(KINDS)}.", show_default=False)
]


@queue.callback(invoke_without_command=True)
def bare(context: typer.Context) -> None:
    """List, show, retry and drop mail and posts that are stuck."""
    if context.invoked_subcommand is None:
        list_items(context)


@queue.command("list")
def list_items(context: typer.Context, which: Which = None) -> None:
    """List what is stuck, as `queue` alone does."""
    from gateway.admin.queue import stuck

    with app_of(context) as app, app.database.reading() as connection:
        items = _chosen(stuck(connection, app.clock()), which)
    _say([*map(_line, items)] or ["The queue is empty."])


@queue.command()
def show(
    context: typer.Context,
    which: Which = None,
    text: Annotated[bool, typer.Option("--text", help="Print its text too, which may hold sealed orders.")] = False,
) -> None:
    """Show why a mail or post is stuck."""
    from gateway.admin.queue import stuck, text_of

    with app_of(context) as app, app.database.reading() as connection:
        items = _chosen(stuck(connection, app.clock()), which)
        for item in items:
            hint = "Its text may hold sealed orders. Add --text to see it."
            _say([_line(item), *(text_of(connection, item).splitlines() if text else [hint]), ""])
    if not items:
        print("The queue is empty.")


@queue.command()
def retry(context: typer.Context, which: Which = None) -> None:
    """Try one again now, or all of a kind, or all. Status 1 if any is still stuck."""
    from gateway.admin.queue import is_safe_in_bulk, release, stuck
    from gateway.service.rounds import send_everything, take_earlier_mail

    is_named = any(word.isdecimal() for word in which or ())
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
        raise typer.Exit(1)


@queue.command()
def drop(context: typer.Context, which: Which = None) -> None:
    """Throw one away for good, or all of a kind. Its sender is not told."""
    from gateway.admin import queue as admin

    if all(word.lower() == "all" for word in which or ()):
        raise typer.BadParameter("say which: a kind, a number, or both. `fieldpost queue` lists them.")
    with app_of(context) as app, app.database.playing() as connection:
        items = _chosen(admin.stuck(connection, app.clock()), which)
        for item in items:
            admin.drop(connection, item)
    _say([f"Dropped: {item.kind} {item.id}  {item.who}" for item in items] or ["Nothing to drop."])


def _chosen(items: list["Item"], which: list[str] | None) -> list["Item"]:
    """The kind may be left out when the number alone says which."""
    words = [word.lower().removesuffix("s") for word in which or () if word.lower() != "all"]
    for word in words:
        if not (word in KINDS or word.isdecimal()):
            raise typer.BadParameter(f"give a kind ({', '.join(KINDS)}), a number, or both.")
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
    from gateway.channels.mail.keys import without_keys

    for line in lines:
        print("".join(letter if letter.isprintable() else " " for letter in without_keys(line)))
