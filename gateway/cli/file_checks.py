"""Commands that show how a file would be read. They need no home."""

import json
from collections.abc import Callable
from functools import partial
from pathlib import Path
from typing import Any, get_args

import click
from msgspec.structs import asdict

from gateway.cli.root import json_option
from parser.posts.model import Markup

commands = click.Group()
files_argument = click.argument("files", type=click.Path(path_type=Path), nargs=-1, required=True, metavar="FILE...")


@commands.command()
@files_argument
@click.option(
    "--markup", type=click.Choice(get_args(Markup)), help="Each file is the source of a forum post, in this markup."
)
@json_option
def read(files: tuple[Path, ...], markup: Markup | None, as_json: bool) -> None:
    """Show how a mail or a forum post would be read, line by line."""
    _show_each(files, as_json, partial(_read_post, markup) if markup else _read_mail, "read.txt")


@commands.command()
@files_argument
@json_option
def roster(files: tuple[Path, ...], as_json: bool) -> None:
    """Show how an army list would be read."""
    _show_each(files, as_json, _read_roster, "roster.txt")


def _show_each(
    files: tuple[Path, ...], as_json: bool, reader: Callable[[bytes], dict[str, Any]], template: str
) -> None:
    from parser.mail.model import MailLimits
    from templates.wording import Wording

    failed = False
    for file in files:
        try:
            with file.open("rb") as stream:
                result = {"file": str(file), **reader(stream.read(MailLimits().mail_bytes + 1))}
        except OSError as error:
            result = {"file": str(file), "error": f"It cannot be opened: {error.strerror}."}
        failed |= "error" in result
        if as_json:
            print(json.dumps(result, default=asdict))
        else:
            print(f"{file}: {result['error']}" if "error" in result else Wording().render(template, result).strip())
    if failed:
        raise click.exceptions.Exit(1)


def _read_mail(raw: bytes) -> dict[str, Any]:
    from parser.mail.machines import weigh_hint
    from parser.mail.reader import read_mail
    from parser.orders.script import script_of_mail

    mail = read_mail(raw)
    script = script_of_mail(mail)
    mail = weigh_hint(mail, has_exact_order=bool(script.orders))
    return {
        "kind": mail.kind,
        "reason": mail.reason,
        "orders": script.orders,
        "skipped": script.skipped if mail.kind == "human" else [],
        "lines": [{"text": line.text, "role": line.role} for line in mail.lines],
    }


def _read_post(markup: Markup, content: bytes) -> dict[str, Any]:
    from parser.decoding import decode_text
    from parser.orders.posts import script_of_post
    from parser.posts.reader import read_post

    post = read_post(decode_text(content), markup)
    script = script_of_post(post)
    return {
        "kind": "human",
        "reason": "",
        "orders": script.orders,
        "skipped": script.skipped,
        "lines": [{"text": line.text, "role": line.role} for line in post.lines],
        "quotations": post.quotations,
    }


def _read_roster(content: bytes) -> dict[str, Any]:
    from parser.rosters.model import UnreadableList
    from parser.rosters.reader import read_roster
    from templates.wording import Wording

    try:
        army_list = read_roster(content)
    except UnreadableList as unreadable:
        return {"error": Wording().phrase("lists", unreadable.reason, unreadable.facts)}
    return {
        "points": army_list.points,
        "stated_points": army_list.stated_points,
        "units": army_list.units,
        "unread": army_list.unread,
        "uncounted": army_list.uncounted,
    }
