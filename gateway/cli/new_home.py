"""Commands for a new home: setup, init, login and demo."""

from pathlib import Path

import click

from gateway.cli.root import app_of

commands = click.Group()


@commands.command()
@click.option("--port", type=click.IntRange(min=0, max=65535), default=0, help="[default: any free one]")
@click.option(
    "--browser/--no-browser", default=True, show_default=True, help="Open the page, if this computer has a screen."
)
@click.pass_context
def setup(context: click.Context, port: int, browser: bool) -> None:
    """Set up the home and its campaigns in a browser."""
    from gateway.setup.command import run_setup

    if context.obj.now:
        raise click.BadParameter("setup keeps the real time. Leave --now off.")
    run_setup(context.obj.home, port, opens_browser=browser)


@commands.command()
@click.option("--address", help="The address that players send their orders to.")
@click.option("--provider", help="gmail, fastmail or microsoft, for a domain of your own.")
@click.option("--forum", metavar="KIND", help="smf, phpbb, discourse or discord, to take orders there.")
@click.pass_context
def init(context: click.Context, address: str | None, provider: str | None, forum: str | None) -> None:
    """Make a home, with a commented settings file."""
    from gateway.service.startup import open_app
    from gateway.settings.starter import write_starter
    from gateway.storage.marker import unmark

    if address is None and (provider or not forum):
        raise click.BadParameter("Give --address ADDRESS, or for a home with no mailbox only --forum KIND.")
    advice = write_starter(context.obj.home, address, provider, forum)
    unmark(context.obj.home)  # a new home was asked for
    if not forum:  # whose keys are still empty
        open_app(context.obj.home).close()
    print(advice)


@commands.command()
@click.pass_context
def login(context: click.Context) -> None:
    """Get the first OAuth2 token for the mailbox, in a browser."""
    from gateway.channels.mail.transports.oauth import authorize

    with app_of(context) as app:
        authorize(app.settings, app.home, print)


@commands.command()
@click.option("--home", type=click.Path(path_type=Path), metavar="DIR", help="Where to make its home. [default: demo]")
@click.pass_context
def demo(context: click.Context, home: Path | None) -> None:
    """Play sample campaigns through the real listener, and say where to look."""
    from gateway.demo.script import run_demo

    run_demo(home or context.obj.given_home or Path("demo"))
