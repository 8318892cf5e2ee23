"""Commands that write what a club shows to others: digest, post, timelapse and publish."""

from pathlib import Path
from typing import Literal, get_args

import click

from engine.core.setup import ForumFormat
from gateway.cli.root import app_of, slug_argument
from gateway.errors import UserError

commands = click.Group()

DigestFormat = Literal[ForumFormat, "html"]

out_option = click.option(
    "--out",
    type=click.Path(file_okay=False, path_type=Path),
    default=Path(),
    show_default=True,
    metavar="DIR",
    help="The folder to write to.",
)


@commands.command()
@slug_argument
@click.option(
    "--format", type=click.Choice(get_args(DigestFormat), case_sensitive=False), default="text", show_default=True
)
@out_option
@click.option("--edition", type=int, metavar="N", help="A past edition, exactly as it went out.")
@click.pass_context
def digest(context: click.Context, slug: str, format: DigestFormat, out: Path, edition: int | None) -> None:
    """Write the current digest and its pictures as files."""
    from gateway.publishing.files import write_digest

    with app_of(context) as app:
        print(*write_digest(app, slug, format, out, edition), sep="\n")


@commands.command()
@slug_argument
@click.argument("battle", type=int)
@click.option(
    "--format", type=click.Choice(get_args(ForumFormat), case_sensitive=False), default="text", show_default=True
)
@out_option
@click.pass_context
def post(context: click.Context, slug: str, battle: int, format: ForumFormat, out: Path) -> None:
    """Write a battle's pairing or result as a forum post. BATTLE is its number."""
    from gateway.publishing.files import write_battle_post

    with app_of(context) as app:
        print(*write_battle_post(app, slug, battle, format, out), sep="\n")


@commands.command()
@slug_argument
@out_option
@click.pass_context
def timelapse(context: click.Context, slug: str, out: Path) -> None:
    """Write the campaign's maps, week by week, as an animated GIF."""
    from gateway.publishing.files import write_timelapse

    with app_of(context) as app:
        print(write_timelapse(app, slug, out))


@commands.command()
@click.option(
    "--out",
    type=click.Path(file_okay=False, path_type=Path),
    metavar="DIR",
    help="The folder. [default: folder in [board]]",
)
@click.pass_context
def publish(context: click.Context, out: Path | None) -> None:
    """Write the public board, as static files for any web host."""
    from gateway.publishing.board import publish_board

    with app_of(context) as app:
        folder = out or app.settings.board.folder
        if not folder:
            raise UserError("Say where the board goes: add --out DIR, or set folder under [board] in fieldpost.toml.")
        print(f"The board's main page is {publish_board(app, Path(folder))}")
