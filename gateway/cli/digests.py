"""Commands that write what a club shows to others: digest, post, timelapse and publish."""

from pathlib import Path
from typing import Annotated, Literal

import typer

from engine.core.setup import ForumFormat
from gateway.cli.root import Slug, app_of
from gateway.errors import UserError

commands = typer.Typer()

DigestFormat = Literal[ForumFormat, "html"]

Out = Annotated[Path, typer.Option(metavar="DIR", help="The folder to write to.", file_okay=False)]


@commands.command()
def digest(
    context: typer.Context,
    slug: Slug,
    format: Annotated[DigestFormat, typer.Option(case_sensitive=False)] = "text",
    out: Out = Path(),
    edition: Annotated[int | None, typer.Option(metavar="N", help="A past edition, exactly as it went out.")] = None,
) -> None:
    """Write the current digest and its pictures as files."""
    from gateway.publishing.files import write_digest

    with app_of(context) as app:
        print(*write_digest(app, slug, format, out, edition), sep="\n")


@commands.command()
def post(
    context: typer.Context,
    slug: Slug,
    battle: Annotated[int, typer.Argument(help="The battle's number.", metavar="BATTLE", show_default=False)],
    format: Annotated[ForumFormat, typer.Option(case_sensitive=False)] = "text",
    out: Out = Path(),
) -> None:
    """Write a battle's pairing or result as a forum post."""
    from gateway.publishing.files import write_battle_post

    with app_of(context) as app:
        print(*write_battle_post(app, slug, battle, format, out), sep="\n")


@commands.command()
def timelapse(context: typer.Context, slug: Slug, out: Out = Path()) -> None:
    """Write the campaign's maps, week by week, as an animated GIF."""
    from gateway.publishing.files import write_timelapse

    with app_of(context) as app:
        print(write_timelapse(app, slug, out))


@commands.command()
def publish(
    context: typer.Context,
    out: Annotated[
        Path | None, typer.Option(metavar="DIR", help="The folder. [default: folder in [board]]", file_okay=False)
    ] = None,
) -> None:
    """Write the public board, as static files for any web host."""
    from gateway.publishing.board import publish_board

    with app_of(context) as app:
        folder = out or app.settings.board.folder
        if not folder:
            raise UserError("Say where the board goes: add --out DIR, or set folder under [board] in fieldpost.toml.")
        print(f"The board's main page is {publish_board(app, Path(folder))}")
