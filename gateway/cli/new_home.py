"""Commands for a new home: setup, init, login and demo."""

from pathlib import Path
from typing import Annotated

import typer

from gateway.cli.root import app_of

commands = typer.Typer()


@commands.command()
def setup(
    context: typer.Context,
    port: Annotated[int, typer.Option(min=0, max=65535, help="[default: any free one]", show_default=False)] = 0,
    browser: Annotated[bool, typer.Option(help="Open the page, if this computer has a screen.")] = True,
) -> None:
    """Set up the home and its campaigns in a browser."""
    from gateway.setup.command import run_setup

    if context.obj.now:
        raise typer.BadParameter("setup keeps the real time. Leave --now off.")
    run_setup(context.obj.home, port, opens_browser=browser)


@commands.command()
def init(
    context: typer.Context,
    address: Annotated[str | None, typer.Option(help="The address that players send their orders to.")] = None,
    provider: Annotated[
        str | None, typer.Option(help="gmail, fastmail or microsoft, for a domain of your own.")
    ] = None,
    forum: Annotated[
        str | None, typer.Option(metavar="KIND", help="smf, phpbb, discourse or discord, to take orders there.")
    ] = None,
) -> None:
    """Make a home, with a commented settings file."""
    from gateway.service.startup import open_app
    from gateway.settings.starter import write_starter
    from gateway.storage.marker import unmark

    if address is None and (provider or not forum):
        raise typer.BadParameter("Give --address ADDRESS, or for a home with no mailbox only --forum KIND.")
    advice = write_starter(context.obj.home, address, provider, forum)
    unmark(context.obj.home)  # a new home was asked for
    if not forum:  # whose keys are still empty
        open_app(context.obj.home).close()
    print(advice)


@commands.command()
def login(context: typer.Context) -> None:
    """Get the first OAuth2 token for the mailbox, in a browser."""
    from gateway.channels.mail.transports.oauth import authorize

    with app_of(context) as app:
        authorize(app.settings, app.home, print)


@commands.command()
def demo(
    context: typer.Context,
    home: Annotated[Path | None, typer.Option(metavar="DIR", help="Where to make its home. [default: demo]")] = None,
) -> None:
    """Play sample campaigns through the real listener, and say where to look."""
    from gateway.demo.script import run_demo

    run_demo(home or context.obj.given_home or Path("demo"))
